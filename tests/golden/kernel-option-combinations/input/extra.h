#ifdef SHIFTED
#define EXTRA , int shift
#else
#define EXTRA
#endif
