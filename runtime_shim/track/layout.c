/* Builds a layout from the driver's answers, finds its slots, and shares it. */
#include "track/layout.h"

#include "track/state.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 256 };

typedef struct Shared {
    struct Shared *next;
    Layout *layout;
} Shared;

static Shared *shared[BUCKETS];
static AbiRow *rows;
static size_t row_count;

void layouts_start(void)
{
    char path[PATH_MAX];
    if (!settings.folder || snprintf(path, sizeof path, "%s/abi", settings.folder) >= PATH_MAX)
        return;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return;
    for (AbiRow row; fread(&row, sizeof row, 1, file) == 1; rows[row_count++] = row)
        rows = reallocate(rows, (row_count + 1) * sizeof row);
    fclose(file);
}

static void query_parameter(cl_kernel kernel, cl_uint index, Parameter *parameter)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_access_qualifier access = 0;
    parameter->slot = NO_ARGUMENT;
    if (driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL))
        return;
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, NAME_SIZE - 1, parameter->name, NULL);
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, NAME_SIZE - 1, parameter->type, NULL);
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    driver.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    bool constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter->kind = constant || space == CL_KERNEL_ARG_ADDRESS_GLOBAL ? PARAMETER_MEMORY : PARAMETER_VALUE;
    parameter->read_only =
        constant || (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

/* A vector counts as its scalar, since its accesses may have been rewritten; a typedef or struct as a byte. */
static uint64_t scalar_size(const char *type)
{
    static const struct {
        const char *name;
        uint64_t size;
    } scalars[] = {{"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}};
    type += !strncmp(type, "unsigned ", strlen("unsigned ")) ? strlen("unsigned ") : *type == 'u';
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        size_t length = strlen(scalars[i].name);
        if (!strncmp(type, scalars[i].name, length) && !type[length + strspn(type + length, "0123468 *")])
            return scalars[i].size;
    }
    return 1;
}

static bool is_slot_of(const Parameter *slot, const Parameter *buffer)
{
    size_t length = strlen(buffer->name);
    if (buffer->kind != PARAMETER_MEMORY || slot->kind != PARAMETER_VALUE || length <= strlen("_raw"))
        return false;
    size_t stem = length - strlen("_raw");
    return !strcmp(buffer->name + stem, "_raw") && !strncmp(slot->name, buffer->name, stem) &&
           !strcmp(slot->name + stem, "_offset") &&
           (!strcmp(slot->type, "ulong") || !strcmp(slot->type, "unsigned long"));
}

static void find_slots_by_name(Layout *layout)
{
    for (Parameter *buffer = layout->parameters; buffer < layout->parameters + layout->count; buffer++)
        for (int slot = 0; slot < layout->count; slot++)
            if (is_slot_of(&layout->parameters[slot], buffer)) {
                buffer->slot = slot;
                buffer->alignment = scalar_size(buffer->type);
            }
}

static void apply_row(Layout *layout, const AbiRow *row)
{
    Parameter *buffer = &layout->parameters[row->index], *slot = &layout->parameters[row->slot];
    if (buffer->kind == PARAMETER_VALUE || slot->kind == PARAMETER_MEMORY)
        return; /* another program's kernel of the same name */
    buffer->kind = PARAMETER_MEMORY;
    buffer->slot = row->slot;
    buffer->alignment = row->alignment;
    buffer->unit = row->unit;
    slot->kind = PARAMETER_VALUE;
    if (!*buffer->name)
        memcpy(buffer->name, row->parameter, NAME_SIZE);
}

static void find_slots_in_abi(Layout *layout)
{
    bool known = false;
    for (const AbiRow *row = rows; row < rows + row_count; row++) {
        if (strcmp(row->kernel, layout->name) != 0)
            continue;
        known |= row->arguments == layout->count;
        if (row->arguments == layout->count && row->index != NO_ARGUMENT)
            apply_row(layout, row);
        if (layout->count < row->arguments && layout->count >= row->arguments - row->offsets)
            layout->migrated_count = row->arguments;
    }
    layout->described |= known || layout->migrated_count;
    if (known)
        layout->migrated_count = 0;
}

static const Layout *share(Layout *layout, size_t size)
{
    Shared **link = &shared[digest(0, layout->name, strlen(layout->name)) % BUCKETS];
    for (; *link; link = &(*link)->next)
        if ((*link)->layout->count == layout->count && !memcmp((const char *)(*link)->layout, layout, size)) {
            free(layout);
            return (*link)->layout;
        }
    *link = allocate(sizeof **link);
    return (*link)->layout = layout;
}

const Layout *layout_query(cl_kernel kernel)
{
    cl_uint count;
    if (driver.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
        return NULL;
    size_t size = sizeof(Layout) + count * sizeof(Parameter);
    Layout *layout = allocate(size);
    layout->count = (int)count;
    if (driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, NAME_SIZE - 1, layout->name, NULL))
        snprintf(layout->name, NAME_SIZE, "(name too long)");
    for (cl_uint i = 0; i < count; i++)
        query_parameter(kernel, i, &layout->parameters[i]);
    layout->described = !count || *layout->parameters[0].name;
    find_slots_by_name(layout);
    if (rows)
        find_slots_in_abi(layout);
    shim_lock();
    const Layout *result = share(layout, size);
    shim_unlock();
    return result;
}
