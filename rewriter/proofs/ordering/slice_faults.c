/* From each creation of a slice to the call that made its parent, in each chain of calls that it takes to find that. */
#include "proofs/ordering/slice_faults.h"

#include "facts/link/link.h"
#include "facts/status/status.h"
#include "facts/values/flags.h"
#include "proofs/ordering/command.h"
#include "proofs/ordering/searches.h"

static const struct {
    uint64_t parent, slice;
    const char *fault;
} CONFLICTS[] = {
    {0, MEM_USE_HOST_PTR | MEM_ALLOC_HOST_PTR | MEM_COPY_HOST_PTR,
     "has a HOST_PTR flag, which only its parent may have"},
    {MEM_READ_ONLY, MEM_READ_WRITE, "asks for CL_MEM_READ_WRITE, and its parent is CL_MEM_READ_ONLY"},
    {MEM_READ_ONLY, MEM_WRITE_ONLY, "asks for CL_MEM_WRITE_ONLY, and its parent is CL_MEM_READ_ONLY"},
    {MEM_WRITE_ONLY, MEM_READ_WRITE, "asks for CL_MEM_READ_WRITE, and its parent is CL_MEM_WRITE_ONLY"},
    {MEM_WRITE_ONLY, MEM_READ_ONLY, "asks for CL_MEM_READ_ONLY, and its parent is CL_MEM_WRITE_ONLY"},
    {MEM_HOST_READ_ONLY, MEM_HOST_WRITE_ONLY,
     "asks for CL_MEM_HOST_WRITE_ONLY, and its parent is CL_MEM_HOST_READ_ONLY"},
    {MEM_HOST_WRITE_ONLY, MEM_HOST_READ_ONLY,
     "asks for CL_MEM_HOST_READ_ONLY, and its parent is CL_MEM_HOST_WRITE_ONLY"},
    {MEM_HOST_NO_ACCESS, MEM_HOST_READ_ONLY | MEM_HOST_WRITE_ONLY,
     "asks for host access, and its parent is CL_MEM_HOST_NO_ACCESS"},
};

static uint64_t flags_at(struct project *project, struct moment call)
{
    return call.node ? flags_surely_set(project, moment_beside(call, call_argument(call.node, ROLE_FLAGS))) : 0;
}

const char *slice_flags_fault(struct project *project, struct moment slice, struct moment parent)
{
    uint64_t own = flags_at(project, slice), parents = flags_at(project, parent);
    for (size_t i = 0; i < G_N_ELEMENTS(CONFLICTS); i++)
        if (own & CONFLICTS[i].slice && (parents & CONFLICTS[i].parent) == CONFLICTS[i].parent)
            return CONFLICTS[i].fault;
    return NULL;
}

/* The call that surely made a slice's parent; or no node. */
static struct moment parent_creation(struct project *project, struct moment slice)
{
    struct moment argument = moment_beside(slice, call_argument(slice.node, ROLE_MEMORY)),
                  source = moment_source(project, argument);
    if (call_kind(source.node) == CALL_CREATE_BUFFER || call_kind(source.node) == CALL_CREATE_SLICE)
        return source;
    const struct object *parent = object_at(project, argument);
    const struct value *only = parent->values->len == 1 && !parent->may_be_unknown ? parent->values->pdata[0] : NULL;
    bool is_made = only && (only->kind == VALUE_BUFFER || only->kind == VALUE_SLICE) && node_function(only->origin);
    return is_made ? (struct moment){activation_of(project, only->frame), only->origin} : (struct moment){0};
}

/* Whether the chain so far leaves open a fault that some caller may bring. */
static bool may_be_faulty(struct project *project, struct moment slice)
{
    uint64_t own = flags_of(project, slice.activation->frame, call_argument(slice.node, ROLE_FLAGS)).bits, parents = 0;
    FOR_EACH (struct value *, parent, command_at(project, slice)->memory->values) {
        if (parent->kind == VALUE_SLICE)
            return true;
        parents |= flags_of_value(project, parent).bits;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CONFLICTS); i++)
        if (own & CONFLICTS[i].slice && (parents & CONFLICTS[i].parent) == CONFLICTS[i].parent)
            return true;
    return false;
}

static bool is_conditional(struct moment at, struct moment other)
{
    for (; at.node && !moment_seen_from(other, at.activation).node; at = moment_of_call(at))
        FOR_EACH_NODE (node, node_function(at.node))
            if ((node->kind == NODE_IF || node->kind == NODE_CHOICE) && node_within(at.node, node) &&
                !node_within(at.node, node->children[node->kind == NODE_IF]))
                return true;
    return false;
}

static void judge_slice(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    if (!may_be_faulty(project, start))
        return;
    struct moment parent = parent_creation(project, start);
    bool is_nested = call_kind(parent.node) == CALL_CREATE_SLICE;
    if (!is_nested && !slice_flags_fault(project, start, parent)) {
        inquiry->needs_callers = true;
        return;
    }
    /* A helper may look at what it is given, and cut it only if it can. */
    add_hazard(inquiry, is_nested ? HAZARD_SLICE_OF_SLICE : HAZARD_SLICE_FLAGS, start, parent)->is_certain =
        !call_is_meant_to_fail(start.node) && !(parent.node && is_conditional(start, parent));
}

void find_slice_faults(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_CREATE_SLICE)
            inquire_for_hazards(project, call, judge_slice, hazards);
}
