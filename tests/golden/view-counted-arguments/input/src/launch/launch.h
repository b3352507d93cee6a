#pragma once
#include "../../setup.h"

struct argument {
    size_t size;
    const void *value;
};

void launch(cl_command_queue queue, cl_kernel kernel, size_t items, const struct argument *arguments);
