/* Records of programs and kernels. Arguments hold memory records, so a released buffer stays known. */
#include "track/kernel.h"

#include "track/state.h"

#include <stdlib.h>

static void program_destroy(Object *object)
{
    free(((Program *)object)->options);
}

Program *program_add(cl_program handle, bool from_source, Site made)
{
    Program *program = object_add(OBJECT_PROGRAM, handle, sizeof *program, made);
    program->object.destroy = program_destroy;
    program->from_source = from_source;
    return program;
}

static void drop_indirect(Kernel *kernel)
{
    while (kernel->indirect_count)
        object_drop(kernel->indirect[--kernel->indirect_count]);
    free(kernel->indirect);
}

static void kernel_destroy(Object *object)
{
    Kernel *kernel = (Kernel *)object;
    for (int i = 0; i < kernel->layout->count; i++)
        object_drop(kernel->arguments[i].memory);
    drop_indirect(kernel);
}

Kernel *kernel_add(cl_kernel handle, const Layout *layout, Site made)
{
    Kernel *kernel = object_add(OBJECT_KERNEL, handle, sizeof *kernel + layout->count * sizeof(Argument), made);
    kernel->object.destroy = kernel_destroy;
    kernel->layout = layout;
    return kernel;
}

void kernel_copy_arguments(Kernel *clone, const Kernel *original)
{
    clone->from_source = original->from_source;
    clone->ticks = original->ticks;
    clone->launched_at = original->launched_at;
    for (int i = 0; i < original->layout->count; i++) {
        clone->arguments[i] = original->arguments[i];
        object_hold(clone->arguments[i].memory);
    }
    clone->indirect = allocate(original->indirect_count * sizeof *clone->indirect);
    for (size_t i = 0; i < original->indirect_count; i++)
        clone->indirect[clone->indirect_count++] = object_hold(original->indirect[i]);
}

ParameterKind setting_kind(const Setting *setting)
{
    const Layout *layout = setting->kernel->layout;
    return setting->index < (cl_uint)layout->count ? layout->parameters[setting->index].kind : PARAMETER_VALUE;
}

static Memory *memory_in(const Setting *setting)
{
    if (setting->by_svm_setter)
        return svm_holding(setting->address);
    if (setting_kind(setting) == PARAMETER_VALUE || setting->size != sizeof(cl_mem))
        return NULL;
    return object_find(OBJECT_MEMORY, (void *)(uintptr_t)setting->value);
}

void kernel_set(const Setting *setting, Undo *undo)
{
    Kernel *kernel = setting->kernel;
    if (setting->index >= (cl_uint)kernel->layout->count)
        return;
    Argument *argument = &kernel->arguments[setting->index];
    Memory *memory = object_hold(memory_in(setting));
    const Object *old = (const Object *)argument->memory;
    *undo = (Undo){*argument, old ? old->kind : OBJECT_MEMORY, old ? old->handle : NULL};
    object_drop(argument->memory);
    *argument = (Argument){memory, setting->value, .set_at = ++kernel->ticks, .set_before_at = argument->set_at};
    if (memory && memory_is_svm(memory))
        argument->value -= (uintptr_t)memory->object.handle;
}

void kernel_unset(const Setting *setting, const Undo *undo)
{
    if (setting->index >= (cl_uint)setting->kernel->layout->count)
        return;
    Argument *argument = &setting->kernel->arguments[setting->index];
    object_drop(argument->memory);
    *argument = undo->argument;
    argument->memory = object_hold(object_find(undo->kind, undo->handle));
}

void kernel_set_indirect(Kernel *kernel, void *const *pointers, size_t count)
{
    drop_indirect(kernel);
    kernel->indirect = allocate(count * sizeof *kernel->indirect);
    for (size_t i = 0; i < count; i++) {
        Memory *memory = svm_holding(pointers[i]);
        if (memory)
            kernel->indirect[kernel->indirect_count++] = object_hold(memory);
    }
}

void kernel_launched(Kernel *kernel)
{
    kernel->launched_at = ++kernel->ticks;
}

uint64_t kernel_offset(const Kernel *kernel, int index)
{
    const Argument *argument = &kernel->arguments[index];
    int slot = kernel->layout->parameters[index].slot;
    uint64_t unit = kernel->layout->parameters[index].unit;
    uint64_t offset = slot == NO_ARGUMENT ? argument->view_offset : kernel->arguments[slot].value * (unit ? unit : 1);
    return argument->memory && memory_is_svm(argument->memory) ? offset + argument->value : offset;
}

uint64_t kernel_view_size(const Kernel *kernel, int index)
{
    const Argument *argument = &kernel->arguments[index];
    return argument->view_offset == kernel_offset(kernel, index) ? argument->view_size : 0;
}
