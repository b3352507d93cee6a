#define JOIN(a, b) a##b

#if ROWS == 2
#define CLEAR(p) { p[0] = p[1] = 0; }
#elif ROWS == 3
#define CLEAR(p) { p[0] = p[1] = p[2] = 0; }
#else
#define CLEAR(p) { p[0] = 0; }
#endif
#define RESET(p) CLEAR(p)

#ifdef WIDE
#define STORE_4(p) { *(__global int4 *)p = 1; }
#else
#define STORE_4(p) { vstore4(1, 0, p); }
#endif
