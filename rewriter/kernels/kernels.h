/* Finds the kernel texts and their build options, parses them, and lists their kernels. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include "model/kernel.h"
#include "model/project.h"

/* Fills project->kernel_texts and project->kernels, in source order. Needs the linked hosts, but no flow. */
void find_kernels(struct project *project);

#endif
