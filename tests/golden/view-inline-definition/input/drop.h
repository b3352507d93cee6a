/* C forbids an inline definition to call a static function, as a twin is. */
#include "setup.h"

inline void drop(cl_mem buffer)
{
    clReleaseMemObject(buffer);
}
