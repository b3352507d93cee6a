/* Why the driver refused a call, where the call's own values show it. Each returns NULL if they do not, and
 * else text that lasts until the thread's next call of any. */
#ifndef SHIM_CAUSES_H
#define SHIM_CAUSES_H

#include "intercept/enqueue.h"

/* It queries the driver. */
const char *cause_of_sub_buffer(cl_int status, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region);

/* Why the driver should have refused a sub-buffer. It needs the lock. */
const char *cause_in_parent(const Memory *parent, cl_mem_flags flags);

/* It needs the lock. */
const char *cause_of_command(cl_int status, const Request *request, const Command *command);

#endif
