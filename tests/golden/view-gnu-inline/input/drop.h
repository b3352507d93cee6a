/* With gnu_inline, `extern inline` is the definition that may not call a static function, and emits no symbol. */
#include "setup.h"

extern inline __attribute__((gnu_inline, always_inline)) void drop(cl_mem buffer)
{
    clReleaseMemObject(buffer);
}
