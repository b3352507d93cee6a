/* Functions of extensions, which programs reach by address and the emulation does not see.
 *
 * Once one that enqueues or makes events has been looked up, nothing is deferred. One that records a command for
 * later is given a guard, which refuses slices. */
#include "emulate/bindings.h"
#include "emulate/deferral.h"

#include <string.h>

/* The signatures differ between versions of the extensions. In all, the result is a status and each parameter is
 * an integer or a pointer, so a guard passes on more words than any takes. */
typedef uintptr_t Word;
#define WORDS                                                                                                       \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n, \
        Word o, Word p, Word q
typedef cl_int (*Recorder)(WORDS);

/* clang-format off */
#define GUARDS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
/* clang-format on */
enum { GUARD_COUNT = 32 };

static Recorder guarded[GUARD_COUNT];

static bool involves_slice(Word word)
{
    const Area *area = area_of((cl_mem)word);
    BoundKernel *kernel = bound_kernel_of((cl_kernel)word);
    for (cl_uint i = 0; kernel && i < kernel->count; i++)
        if (binding_use(kernel, i) && kernel->bindings[i].area->emulated)
            return true;
    return area && area->emulated;
}

/* A recorded command has its kernel or memory objects among its third to fifth parameters. */
static cl_int check_recording(Word third, Word fourth, Word fifth)
{
    emulation_lock();
    cl_int status = CL_SUCCESS;
    if (involves_slice(third) || involves_slice(fourth) || involves_slice(fifth))
        status = refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a slice cannot be recorded in a command buffer");
    emulation_unlock();
    return status;
}

#define DEFINE_GUARD(number)                                                                         \
    static cl_int guard_##number(WORDS)                                                              \
    {                                                                                                \
        cl_int status = check_recording(c, d, e);                                                    \
        return status ? status : guarded[number](a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q); \
    }
GUARDS(DEFINE_GUARD)

/* NULL, as for an extension that is missing, when the guards have run out. */
static void *guard_for(Recorder recorder)
{
#define GUARD_ROW(number) guard_##number,
    static const Recorder guards[GUARD_COUNT] = {GUARDS(GUARD_ROW)};
    for (int i = 0; i < GUARD_COUNT; i++)
        if (!guarded[i] || guarded[i] == recorder) {
            guarded[i] = recorder;
            return (void *)guards[i];
        }
    return NULL;
}

static bool starts_with(const char *name, const char *prefix)
{
    return !strncmp(name, prefix, strlen(prefix));
}

static void *note_function(const char *name, void *address)
{
    if (!address)
        return NULL;
    emulation_lock();
    if (starts_with(name, "clEnqueue") || starts_with(name, "clCreateEvent"))
        deferral_stop();
    if (starts_with(name, "clCommand"))
        address = guard_for((Recorder)address);
    emulation_unlock();
    return address;
}

void *emulate_clGetExtensionFunctionAddress(const char *name)
{
    return note_function(name, below.clGetExtensionFunctionAddress(name));
}

void *emulate_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return note_function(name, below.clGetExtensionFunctionAddressForPlatform(platform, name));
}
