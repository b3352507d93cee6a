/* A kernel's record, then what a kernel may do through each argument. */
#include "emulate/bindings.h"

#include "emulate/job.h"

static void bound_kernel_destroy(Object *object)
{
    BoundKernel *kernel = (BoundKernel *)object;
    for (cl_uint i = 0; i < kernel->count; i++)
        object_drop(kernel->bindings[i].area);
}

BoundKernel *bound_kernel_add(cl_kernel handle)
{
    cl_uint count;
    if (below.clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) != CL_SUCCESS)
        return NULL;
    BoundKernel *kernel = table_add(&records, OBJECT_KERNEL, handle, sizeof *kernel + count * sizeof(Binding));
    kernel->object.destroy = bound_kernel_destroy;
    kernel->count = count;
    return kernel;
}

void binding_set(BoundKernel *kernel, cl_uint index, Area *area)
{
    if (!kernel || index >= kernel->count)
        return;
    object_hold(area);
    object_drop(kernel->bindings[index].area);
    kernel->bindings[index].area = area;
}

static unsigned declared_use(const BoundKernel *kernel, cl_uint index)
{
    cl_kernel handle = kernel->object.handle;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_access_qualifier access = 0;
    if (below.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL))
        return READS | WRITES;
    below.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    below.clGetKernelArgInfo(handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT || access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return READS;
    if (space != CL_KERNEL_ARG_ADDRESS_GLOBAL && access == CL_KERNEL_ARG_ACCESS_NONE)
        return 0;
    return READS | WRITES | (qualifiers & CL_KERNEL_ARG_TYPE_CONST ? SAYS_CONST : 0);
}

unsigned binding_use(BoundKernel *kernel, cl_uint index)
{
    Binding *binding = &kernel->bindings[index];
    if (!binding->area)
        return 0;
    if (!binding->asked)
        binding->use = declared_use(kernel, index);
    binding->asked = true;
    return binding->area->access & CL_MEM_READ_ONLY ? binding->use & READS : binding->use;
}
