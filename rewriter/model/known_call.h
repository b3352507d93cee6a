/* The OpenCL calls that the tool understands: the C API, its `clm` twins and the C++ bindings.
 * Each is one row of known_calls.def. */
#ifndef MODEL_KNOWN_CALL_H
#define MODEL_KNOWN_CALL_H

#include "model/tree.h"

enum call_kind {
    CALL_NONE,
    CALL_CREATE_CONTEXT,
    CALL_CREATE_QUEUE,
    CALL_CREATE_BUFFER,
    CALL_CREATE_SLICE,
    CALL_CREATE_IMAGE,
    CALL_CREATE_PROGRAM,
    CALL_LOAD_PROGRAM,
    CALL_LINK_PROGRAM,
    CALL_BUILD_PROGRAM,
    CALL_CREATE_KERNEL,
    CALL_CREATE_KERNELS,
    CALL_CLONE_KERNEL,
    CALL_CREATE_USER_EVENT,
    CALL_SET_ARGUMENT,
    CALL_SET_SVM_ARGUMENT,
    CALL_LAUNCH,
    CALL_FUNCTOR, /* sets every argument, from argument 2 on, and launches */
    CALL_READ,
    CALL_WRITE,
    CALL_COPY,
    CALL_FILL,
    CALL_READ_RECT,
    CALL_WRITE_RECT,
    CALL_COPY_RECT,
    CALL_IMAGE_TRANSFER,
    CALL_RECORD, /* into a command buffer; it runs whenever that is enqueued */
    CALL_MAP,
    CALL_MAP_IMAGE,
    CALL_UNMAP,
    CALL_MIGRATE,
    CALL_RETAIN,
    CALL_RELEASE,
    CALL_QUERY_MEMORY,
    CALL_ON_DESTROY,
    CALL_QUERY_DEVICE,
    CALL_QUERY_KERNEL,
    CALL_QUERY_QUEUE,
    CALL_BARRIER,
    CALL_MARKER,
    CALL_WAIT,
    CALL_FLUSH,
    CALL_FINISH,
    CALL_RELEASE_EVENT,
    CALL_RELEASE_QUEUE,
    CALL_SVM_ALLOCATE,
    CALL_SVM_FREE,
    CALL_SVM_ENQUEUE_FREE,
    CALL_SVM_MAP,
    CALL_SVM_UNMAP,
    CALL_SVM_TRANSFER,
};

/* What an argument is for. A row spells its arguments with these letters, receiver first; '-' is any other. */
enum role {
    ROLE_CONTEXT = 'c',
    ROLE_QUEUE = 'q',
    ROLE_PROGRAM = 'p',
    ROLE_KERNEL = 'k',
    ROLE_MEMORY = 'm', /* the buffer; a copy's source; a slice's parent */
    ROLE_OFFSET = 'o', /* into it: bytes, or a Rect origin */
    ROLE_TARGET = 'M', /* a copy's destination */
    ROLE_TARGET_OFFSET = 'O',
    ROLE_MEMORY_LIST = 'l',
    ROLE_SIZE = 's',
    ROLE_FLAGS = 'f',
    ROLE_BLOCKING = 'b',
    ROLE_REGION = 'r',
    ROLE_POINTER = 'h', /* host, mapped or SVM memory; an SVM copy's source; a fill's pattern */
    ROLE_TARGET_POINTER = 'H',
    ROLE_INDEX = 'i',
    ROLE_VALUE = 'v',  /* a kernel argument's address */
    ROLE_OBJECT = 'V', /* a kernel argument itself */
    ROLE_TEXT = 't',   /* a kernel's name, a program's source, or build options */
    ROLE_COUNT = 'n',  /* of the wait list, the devices or the other list */
    ROLE_WAIT_LIST = 'w',
    ROLE_EVENT = 'e',
    ROLE_STATUS = 'x',
    ROLE_DEVICES = 'd',
    ROLE_QUERY = 'y',
    ROLE_RESULT = 'z',
};

struct known_call {
    const char *name; /* qualified; a twin goes by its original's row */
    enum call_kind kind;
    const char *roles;
};

/* Also knows a call through a pointer or a loader's macro that bears the function's name. NULL for any other node. */
const struct known_call *call_known(const struct node *call);
const struct known_call *known_call_named(const char *name); /* of the C API or a twin */
enum call_kind call_kind(const struct node *call);
bool call_is_twin(const struct node *call);    /* clmCreateView, clmSetKernelArg, or anything in namespace clm */
bool call_is_binding(const struct node *call); /* of the C++ bindings */

struct node *call_argument(const struct node *call, enum role role); /* NULL if the call has none */
struct node *known_argument(const struct known_call *known, const struct node *call, enum role role);

/* A call through a pointer of any name, which the flow has shown to hold a function of the API. */
bool call_is_resolved(const struct node *call);

/* Files that the tool generates are known by their symbols, like system headers. */
#define SUPPORT_HEADER "clmigrate_view.h"
#define TABLE_HEADER "clmigrate_kernels.h"

#endif
