/* A sub-buffer that this driver made although the specification forbids it. Where it is refused, that is call-refused.
 */
#include "checks/check.h"

static void sub_buffer_tolerated(const char *cause)
{
    report(&sub_buffer_invalid_check, about_this_call(), "this driver accepts a sub-buffer that others refuse: %s",
           cause);
}

const Check sub_buffer_invalid_check = {
    .name = "sub-buffer-invalid",
    .level = LEVEL_WARNING,
    .summary = "The driver accepts a sub-buffer that the specification forbids",
    .explanation =
        "A sub-buffer's parent must be a whole buffer (else -38), and its flags may only narrow the parent's\n"
        "(else -30). Cut it from the whole buffer with the two origins added, or pass 0 to inherit the flags.\n",
    .sub_buffer_tolerated = sub_buffer_tolerated,
};
