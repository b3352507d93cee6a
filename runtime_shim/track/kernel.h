/* Programs, and kernels with the arguments that they hold now. */
#ifndef SHIM_KERNEL_H
#define SHIM_KERNEL_H

#include "track/layout.h"
#include "track/memory.h"

typedef struct {
    Object object;
    bool from_source;
    char *options; /* as the program gave them, once the shim has added to them */
} Program;

typedef struct {
    Memory *memory;                  /* held */
    uint64_t value;                  /* its first 8 bytes; for SVM, the distance from the allocation's start */
    uint64_t view_offset, view_size; /* as told by the support header, else 0 */
    uint64_t set_at, set_before_at;  /* the last two times it was set, in the kernel's ticks; 0 for never */
} Argument;

typedef struct {
    Object object;
    const Layout *layout;
    bool has_system_memory; /* it has been given a pointer of the host's own */
    bool from_source;
    uint64_t ticks, launched_at;
    Memory **indirect; /* held: SVM that clSetKernelExecInfo named */
    size_t indirect_count;
    Argument arguments[];
} Kernel;

/* An argument on its way to the driver. The index may be past the kernel's last. */
typedef struct {
    Kernel *kernel;
    cl_uint index;
    size_t size;
    const void *address; /* as passed */
    uint64_t value;      /* the first 8 bytes there, or the SVM pointer */
    bool by_svm_setter;
} Setting;

Program *program_add(cl_program handle, bool from_source, Site made);
Kernel *kernel_add(cl_kernel handle, const Layout *layout, Site made);
void kernel_copy_arguments(Kernel *clone, const Kernel *original);

/* An argument is recorded before the driver sees it, so that the usual case takes the lock once.
 * If the driver refuses it, give kernel_unset what kernel_set left in `undo`. */
typedef struct {
    Argument argument;
    ObjectKind kind;
    void *handle; /* of the argument's memory, whose record may be gone by then */
} Undo;

void kernel_set(const Setting *setting, Undo *undo);
void kernel_unset(const Setting *setting, const Undo *undo);

/* Call these once the driver has accepted the same. */
void kernel_set_indirect(Kernel *kernel, void *const *pointers, size_t count);
void kernel_launched(Kernel *kernel);

/* The bytes by which the kernel will move a memory argument, and its view's size, or 0 if it has none. */
uint64_t kernel_offset(const Kernel *kernel, int index);
uint64_t kernel_view_size(const Kernel *kernel, int index);

/* PARAMETER_VALUE for an index past the last. */
ParameterKind setting_kind(const Setting *setting);

#endif
