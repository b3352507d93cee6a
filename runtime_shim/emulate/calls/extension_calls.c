/* Functions of extensions, which programs reach by address and the emulation does not see.
 *
 * Once one that enqueues or makes events has been looked up, nothing is deferred. One that would give a slice's own
 * handle to a command, or that replaces a kernel's argument, is given a guard. */
#include "emulate/bindings.h"
#include "emulate/deferral.h"

#include <string.h>

/* The signatures differ between versions of the extensions. In all, the result is a status and each parameter is
 * an integer or a pointer, so a guard passes on more words than any takes. */
typedef uintptr_t Word;
#define WORDS                                                                                                       \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, Word n, \
        Word o, Word p, Word q
#define PASSED a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q
typedef cl_int (*Extension)(WORDS);

/* It gets the first words, under the lock, and returns the status so far. */
typedef cl_int Hook(const Word *words);

typedef struct {
    const char *prefix;
    Hook *before, *after; /* optional; the second is run if the call succeeds */
} Family;

/* clang-format off */
#define GUARDS(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
    X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31) \
    X(32) X(33) X(34) X(35) X(36) X(37) X(38) X(39) X(40) X(41) X(42) X(43) X(44) X(45) X(46) X(47)
/* clang-format on */
enum { GUARD_COUNT = 48 };

static struct {
    Extension function;
    const Family *family;
} guarded[GUARD_COUNT];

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
static cl_int check_recording(const Word *words)
{
    if (involves_slice(words[2]) || involves_slice(words[3]) || involves_slice(words[4]))
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a slice cannot be recorded in a command buffer");
    return CL_SUCCESS;
}

/* The new arguments lie in structures that differ between versions, so any of them may be a slice. */
static cl_int check_update(const Word *words)
{
    (void)words;
    if (sharings_first())
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a command buffer cannot be changed while a buffer has slices");
    return CL_SUCCESS;
}

static cl_int check_content_size(const Word *words)
{
    if (involves_slice(words[0]) || involves_slice(words[1]))
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a slice cannot have or hold a content size");
    return CL_SUCCESS;
}

static cl_int forget_argument(const Word *words)
{
    binding_set(bound_kernel_of((cl_kernel)words[0]), (cl_uint)words[1], NULL);
    return CL_SUCCESS;
}

static const Family families[] = {
    {"clCommand", check_recording, NULL},
    {"clUpdateMutableCommands", check_update, NULL},
    {"clSetContentSizeBuffer", check_content_size, NULL},
    {"clSetKernelArgSVMPointer", NULL, forget_argument},
    {"clSetKernelArgMemPointer", NULL, forget_argument},
    {"clSetKernelArgDevicePointer", NULL, forget_argument},
};

static cl_int run_hook(Hook *hook, const Word *words)
{
    emulation_lock();
    cl_int status = hook ? hook(words) : CL_SUCCESS;
    emulation_unlock();
    return status;
}

static cl_int run_guarded(int number, WORDS)
{
    const Word words[] = {a, b, c, d, e};
    const Family *family = guarded[number].family;
    cl_int status = run_hook(family->before, words);
    status = status ? status : guarded[number].function(PASSED);
    return status ? status : run_hook(family->after, words);
}

#define DEFINE_GUARD(number)                \
    static cl_int guard_##number(WORDS)     \
    {                                       \
        return run_guarded(number, PASSED); \
    }
GUARDS(DEFINE_GUARD)

/* NULL, as for an extension that is missing, when the guards have run out. */
static void *guard_for(Extension function, const Family *family)
{
#define GUARD_ROW(number) guard_##number,
    static const Extension guards[GUARD_COUNT] = {GUARDS(GUARD_ROW)};
    for (int i = 0; i < GUARD_COUNT; i++) {
        if (!guarded[i].function) {
            guarded[i].function = function;
            guarded[i].family = family;
        }
        if (guarded[i].function == function)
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
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (starts_with(name, families[i].prefix))
            address = guard_for((Extension)address, &families[i]);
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
