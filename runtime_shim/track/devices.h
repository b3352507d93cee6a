/* What all the devices of a context allow. Each function queries the driver. */
#ifndef SHIM_DEVICES_H
#define SHIM_DEVICES_H

#include "driver.h"

/* NULL if the handle is no context. */
cl_device_id context_first_device(cl_context context);

/* The strictest base address alignment, in bytes; at least 1. */
size_t context_alignment(cl_context context);

/* The SVM capabilities that every device has. */
cl_device_svm_capabilities context_svm(cl_context context);

#endif
