/* A check is a name, an explanation, and the notices that it wants. It knows nothing of interception.
 *
 * To add one, write a file here that defines a Check, and add its row to CHECKS. Notices arrive with
 * the shim's lock held, so a check may keep state and must not call the driver. Those that end in
 * "-ing" come before the driver is called, so their findings outlive a crash inside it. */
#ifndef SHIM_CHECK_H
#define SHIM_CHECK_H

#include "trace/snapshot.h"

/* clang-format off */
#define CHECKS(X)           \
    X(offset_unset)         \
    X(offset_stale)         \
    X(offset_range)         \
    X(offset_alignment)     \
    X(stale_binary)         \
    X(stale_table)          \
    X(view_in_driver)       \
    X(buffer_released)      \
    X(outside_slice)        \
    X(sub_buffer_created)   \
    X(sub_buffer_origin)    \
    X(sub_buffer_invalid)   \
    X(slice_alignment_bits) \
    X(sub_buffer_emulated)  \
    X(emulation_limit)      \
    X(used_while_mapped)    \
    X(never_unmapped)       \
    X(unmapped_twice)       \
    X(read_map_written)     \
    X(unmap_unordered)      \
    X(maps_overlap)         \
    X(host_memory)          \
    X(svm_wrong_setter)     \
    X(svm_unmapped_write)   \
    X(svm_freed_in_flight)  \
    X(svm_capability)       \
    X(call_refused)         \
    X(command_stalled)      \
    X(command_failed)       \
    X(object_leaked)

#define NOTICES(X)                                                                                            \
    X(passing_handle, cl_mem handle)                                                                          \
    X(creating_sub_buffer, const cl_buffer_region *region, size_t device_alignment)                           \
    /* It is `expected` if it is emulated, or is the guarded form's. */                                       \
    X(sub_buffer_created, const Memory *memory, bool expected)                                                \
    X(sub_buffer_tolerated, const char *cause)                                                                \
    X(alignment_queried, size_t bits)                                                                         \
    /* These three come from the emulation. */                                                                \
    X(sliced, const Site *made, const cl_buffer_region *region)                                               \
    X(copied, const Site *made, size_t bytes)                                                                 \
    X(emulation_fell_short, bool refused, const char *reason)                                                 \
    X(kernel_created, const Kernel *kernel)                                                                   \
    X(setting_argument, const Setting *setting)                                                               \
    X(argument_refused, const Setting *setting, cl_int status)                                                \
    /* The support header has just set a view, and says what it is. */                                        \
    X(view_set, const Kernel *kernel, int index)                                                              \
    /* For each parameter of a launch that has an offset slot. */                                             \
    X(launching_offset, const Kernel *kernel, int index)                                                      \
    /* For each memory that a command touches; `clock` is what the command follows. */                        \
    X(using_memory, const Command *command, const Use *use, const Clock *clock)                               \
    /* The same once it is enqueued, if the root is wrapped. */                                               \
    X(memory_used, const Use *use, Stamp stamp)                                                               \
    /* The root was made with CL_MEM_USE_HOST_PTR. */                                                         \
    X(wrapped, Memory *root, const void *host)                                                                \
    X(destructor_set, const Memory *root)                                                                     \
    /* The program has released the root and all its children. */                                             \
    X(root_ended, Memory *root)                                                                               \
    /* For the target of a transfer that is given by its address. */                                          \
    X(writing_to_host, const void *pointer, size_t size)                                                      \
    X(launch_inspected, const Inspection *inspection)                                                         \
    X(mapped, Map *map)                                                                                       \
    /* `map` is NULL if no open map has the pointer. */                                                       \
    X(unmapping, const Memory *memory, Map *map)                                                              \
    X(unmapped, Memory *memory)                                                                               \
    /* The root was freed, or the process is exiting, with maps open. */                                      \
    X(maps_abandoned, const Memory *root)                                                                     \
    /* `setting` is NULL unless a kernel's argument needs the capabilities. */                                \
    X(needing_svm, cl_device_svm_capabilities needed, cl_device_svm_capabilities had, const Setting *setting) \
    X(svm_allocated, Memory *memory)                                                                          \
    /* `clock` is what an enqueued free follows, or NULL for clSVMFree. */                                    \
    X(freeing_svm, Memory *memory, const Clock *clock)                                                        \
    X(host_waited, const Clock *clock)                                                                        \
    X(gate_opened, uint64_t gate)                                                                             \
    X(refused, cl_int status)                                                                                 \
    /* It comes from another thread, and the process ends after it. */                                        \
    X(stalled, const Command *command, unsigned seconds)                                                      \
    X(failed, const Failure *failure)                                                                         \
    X(exiting, const Object *oldest)
/* clang-format on */

#define NOTICE_FIELD(name, ...) void (*(name))(__VA_ARGS__);
typedef struct {
    const char *name;
    Level level;
    const char *summary, *explanation;
    NOTICES(NOTICE_FIELD)
} Check;

#define CHECK_DECLARATION(name) extern const Check name##_check;
CHECKS(CHECK_DECLARATION)

#define CHECK_NUMBER(name) name##_number,
enum { CHECKS(CHECK_NUMBER) CHECK_COUNT };
extern const Check *const checks[CHECK_COUNT];

/* NULL if no check has the first `length` characters of `name` as its name. */
const Check *check_named(const char *name, size_t length);

/* Notes which checks the settings ignore. */
void checks_start(void);
extern bool checks_ignored[CHECK_COUNT];

/* Unrolled over the constant table, an optimised build is left with direct calls to the checks that want it. */
#define NOTIFY(notice, ...)                                                           \
    do {                                                                              \
        _Pragma("GCC unroll 64") for (int check_ = 0; check_ < CHECK_COUNT; check_++) \
        {                                                                             \
            if (checks[check_]->notice && !checks_ignored[check_])                    \
                checks[check_]->notice(__VA_ARGS__);                                  \
        }                                                                             \
    } while (0)

/* What a finding is about. Start from one of the functions below. */
typedef struct {
    const Layout *kernel; /* optional */
    int argument;
    const Site *site;    /* NULL: the call being handled */
    const Site *related; /* optional: an earlier call that takes part */
    bool doubtful;       /* it is wrong only if the kernel does what it is allowed to: a warning */
} Subject;

static inline Subject about_argument(const Layout *kernel, int argument)
{
    return (Subject){.kernel = kernel, .argument = argument};
}

static inline Subject about_site(const Site *site)
{
    return (Subject){.argument = NO_ARGUMENT, .site = site};
}

static inline Subject about_this_call(void)
{
    return about_site(NULL);
}

static inline Subject about_use(const Command *command, const Use *use)
{
    return about_argument(command_layout(command), use->argument);
}

/* Repeats with the same check and subject are counted, and keep the first text. */
void report(const Check *check, Subject subject, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Adds copied bytes to a finding that was reported with this subject, which must have a site. */
void report_bytes(const Check *check, Subject subject, size_t bytes);

#endif
