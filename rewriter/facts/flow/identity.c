/* A kernel is a name within a program's text. Where either is unsure, the candidates widen. */
#include "facts/flow/identity.h"

#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "facts/values/values.h"

/* The texts that a kernel's program is built from. */
struct provenance {
    GPtrArray *texts;
    const GPtrArray *hosts; /* struct program */
    bool is_open;           /* some of the text is not a literal, so any text of those programs may be it */
    bool from_source, from_binary;
};

static GPtrArray *reachable_from(struct project *project, struct occurrence at)
{
    GPtrArray *values = arena_list(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct cell *cell = evaluate(project->flow, at);
    solve(project->flow);
    collect_reachable(cell, seen, values);
    return values;
}

/* A kernel that is constructed in place has no row: its arguments end with the program and the name. */
static struct occurrence argument_of(const struct value *value, enum role role)
{
    struct node *argument = call_argument(value->origin, role);
    for (unsigned i = 0; !call_known(value->origin) && i < call_argument_count(value->origin); i++)
        if (type_is_class(call_argument_at(value->origin, i)->type, "cl::Program"))
            argument = call_argument_at(value->origin, i + (role == ROLE_TEXT));
    return (struct occurrence){argument, value->frame};
}

static void add_source_texts(struct project *project, const struct value *program, struct provenance *provenance)
{
    bool has_text = false;
    FOR_EACH (const struct value *, piece, reachable_from(project, argument_of(program, ROLE_TEXT))) {
        const GPtrArray *texts =
            piece->kind == VALUE_STRING ? g_hash_table_lookup(project->flow->carriers, piece->origin) : NULL;
        list_merge(provenance->texts, texts);
        has_text |= texts != NULL;
        provenance->is_open |= !texts && piece->kind != VALUE_ADDRESS;
    }
    provenance->is_open |= !has_text;
}

static struct provenance provenance_of(struct project *project, const struct value *kernel)
{
    struct provenance provenance = {.texts = arena_list(project->arena),
                                    .hosts = programs_served(kernel->frame, kernel->origin)};
    const GPtrArray *programs = flow_values(project, kernel->frame, argument_of(kernel, ROLE_PROGRAM).node);
    provenance.is_open = programs->len == 0;
    FOR_EACH (const struct value *, program, programs) {
        enum call_kind kind = program->kind == VALUE_PROGRAM ? call_kind(program->origin) : CALL_NONE;
        provenance.from_binary |= kind == CALL_LOAD_PROGRAM;
        provenance.from_source |= kind != CALL_LOAD_PROGRAM;
        if (kind == CALL_CREATE_PROGRAM)
            add_source_texts(project, program, &provenance);
        else if (kind != CALL_LOAD_PROGRAM)
            provenance.is_open = true;
    }
    return provenance;
}

static bool may_come_from(const struct provenance *provenance, const struct kernel_text *text)
{
    return list_has(provenance->texts, text) || (provenance->is_open && lists_meet(text->programs, provenance->hosts));
}

static bool add_kernels(struct project *project, const struct provenance *provenance, const char *name,
                        GPtrArray *kernels)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH (struct kernel *, kernel, name ? g_hash_table_lookup(project->flow->kernel_names, name) : project->kernels)
        if (may_come_from(provenance, kernel->text))
            g_ptr_array_add(found, kernel);
    list_merge(kernels, found);
    return found->len;
}

static void mark_unseen(struct identity *identity, const struct node *at, const char *why)
{
    if (!identity->unseen) {
        identity->unseen = why;
        identity->unseen_at = node_place(at);
    }
}

static void add_named(struct project *project, struct provenance provenance, const struct value *kernel,
                      const char *name, struct identity *identity)
{
    if (add_kernels(project, &provenance, name, identity->kernels))
        return;
    /* The literal may only include the file that holds the kernel. */
    provenance.is_open = true;
    if (!add_kernels(project, &provenance, name, identity->kernels))
        mark_unseen(identity, kernel->origin,
                    name ? arena_printf(project->arena, "the text of the kernel `%s` was not found", name)
                         : "neither the kernel's name nor its text was found");
}

static struct identity *identify_value(struct project *project, const struct value *kernel)
{
    struct identity *identity = g_hash_table_lookup(project->flow->identities, kernel);
    if (identity)
        return identity;
    g_hash_table_insert(project->flow->identities, (void *)kernel,
                        identity = ARENA_NEW(project->arena, struct identity));
    identity->kernels = arena_list(project->arena);
    struct provenance provenance = provenance_of(project, kernel);
    identity->may_be_binary = provenance.from_binary;
    if (provenance.from_binary && !provenance.from_source) {
        mark_unseen(identity, kernel->origin, "the kernel comes from a binary, which may not follow its source");
        provenance.is_open = true;
    }
    GPtrArray *names = reachable_from(project, argument_of(kernel, ROLE_TEXT));
    identity->is_guessed = !values_have(names, VALUE_STRING) || values_have(names, VALUE_UNKNOWN);
    FOR_EACH (const struct value *, name, identity->is_guessed ? NULL : values_of_kind(project, names, VALUE_STRING))
        add_named(project, provenance, kernel, g_intern_string(name->origin->text), identity);
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        if (text->is_fragment &&
            (list_has(provenance.texts, text) || (identity->is_guessed && may_come_from(&provenance, text))))
            mark_unseen(identity, kernel->origin, "the kernel's text is put together at run time");
    if (identity->is_guessed)
        add_named(project, provenance, kernel, NULL, identity);
    return identity;
}

/* The name of a kernel that is asked of a program whose other kernels were found: a slip that fails when it is run. */
static const char *missing_name(struct project *project, const struct value *kernel)
{
    const GPtrArray *names = reachable_from(project, argument_of(kernel, ROLE_TEXT));
    const struct identity *identity = identify_value(project, kernel);
    if (identity->kernels->len || identity->is_guessed || values_of_kind(project, names, VALUE_STRING)->len != 1)
        return NULL;
    const GPtrArray *programs = flow_made_from(project, kernel, ROLE_PROGRAM);
    FOR_EACH (const struct node *, call, link_known_calls(project))
        FOR_EACH (const struct value *, other,
                  call_kind(call) == CALL_CREATE_KERNEL ? g_hash_table_lookup(project->flow->origins, call) : NULL)
            if (!identify_value(project, other)->unseen &&
                lists_meet(programs, flow_made_from(project, other, ROLE_PROGRAM)))
                return ((struct value *)values_of_kind(project, names, VALUE_STRING)->pdata[0])->origin->text;
    return NULL;
}

/* Whether a kernel is made below a call, under a name that the call was given. */
static bool is_asked_for(struct project *project, const struct value *kernel, struct occurrence call)
{
    const struct frame *frame = kernel->kind == VALUE_KERNEL ? kernel->frame : NULL;
    while (frame && (frame->call != call.node || frame->caller != call.frame))
        frame = frame->caller;
    const GPtrArray *names = frame ? flow_values(project, kernel->frame, argument_of(kernel, ROLE_TEXT).node) : NULL;
    if (!names || names->len != 1 || !values_have(names, VALUE_STRING))
        return false;
    for (unsigned i = 0; i < call_argument_count(call.node); i++)
        if (lists_meet(names, flow_values(project, call.frame, call_argument_at(call.node, i))))
            return true;
    return false;
}

/* Whether a kernel is one that the same function made for another of its calls. */
static bool is_cached_beside(const struct value *other, const struct value *asked, struct occurrence call)
{
    const struct frame *own = asked->frame, *frame = other->kind == VALUE_KERNEL ? other->frame : NULL;
    while (own->call != call.node || own->caller != call.frame)
        own = own->caller;
    while (frame && frame->function != own->function)
        frame = frame->caller;
    return frame && frame != own && other->origin == asked->origin;
}

/* A cache holds every kernel, but a function that makes the named kernel when it lacks it gives no other of its own
 * making. One that it was given, or makes as a fallback, it may well give. */
static const GPtrArray *handle_values(struct project *project, struct occurrence handle)
{
    const GPtrArray *values = flow_values(project, handle.frame, handle.node);
    struct occurrence source =
        values->len > 1 ? value_origin(project, handle.frame, handle.node) : (struct occurrence){0};
    if (node_variable(source.node))
        source.node = node_bare(value_given(project, source.node));
    const struct value *asked = NULL;
    FOR_EACH (const struct value *, value, node_is(source.node, NODE_CALL) ? values : NULL)
        if (!asked && is_asked_for(project, value, source))
            asked = value;
    if (!asked)
        return values;
    GPtrArray *given = arena_list(project->arena);
    FOR_EACH (struct value *, value, values)
        if (value->kind == VALUE_KERNEL && !is_cached_beside(value, asked, source))
            g_ptr_array_add(given, value);
    return given;
}

static bool is_in_dead_code(struct project *project, const struct frame *frame)
{
    while (frame && frame->caller)
        frame = frame->caller;
    return frame && frame->function && function_is_dead(project->flow, frame->function);
}

static void add_identity(struct project *project, struct identity *all, const struct value *value, GHashTable *listed)
{
    const struct identity *one = identify_value(project, value);
    FOR_EACH (struct kernel *, kernel, one->kernels)
        if (g_hash_table_add(listed, kernel))
            g_ptr_array_add(all->kernels, kernel);
    all->is_guessed |= one->is_guessed;
    all->may_be_binary |= one->may_be_binary;
    if (!one->unseen || (all->unseen && !all->missing))
        return;
    const char *missing = missing_name(project, value);
    if (!all->unseen || g_strcmp0(all->missing, missing) != 0) {
        all->missing = all->unseen ? NULL : missing;
        all->unseen = one->unseen;
        all->unseen_at = one->unseen_at;
    }
}

/* Where kernels are kept in a cache, thousands of handles hold the same thousands of values. */
static const struct identity *identify_values(struct project *project, const GPtrArray *values)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, list_stamp(values)});
    if (*slot)
        return *slot;
    struct identity *all = ARENA_NEW(project->arena, struct identity);
    all->kernels = arena_list(project->arena);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct value *, value, values)
        if (value->kind == VALUE_KERNEL)
            add_identity(project, all, value, listed);
    return *slot = all;
}

/* Every handle of unseen making in the same programs has the same candidates. */
static GPtrArray *with_any_kernel(struct project *project, const GPtrArray *seen, const GPtrArray *programs)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, seen, NULL, list_stamp(programs)});
    if (!*slot) {
        g_ptr_array_extend(*slot = arena_list(project->arena), (GPtrArray *)seen, NULL, NULL);
        add_kernels(project, &(struct provenance){.hosts = programs, .is_open = true}, NULL, *slot);
    }
    return *slot;
}

struct identity identify_kernel(struct project *project, struct occurrence handle)
{
    const GPtrArray *values = handle_values(project, handle);
    struct identity all = *identify_values(project, values);
    if (!handle.node || (values_have(values, VALUE_KERNEL) && !values_have(values, VALUE_UNKNOWN)))
        return all;
    all.missing = NULL;
    mark_unseen(&all, handle.node, "the kernel is made in code that was not seen");
    all.is_guessed = true;
    if (values->len || !is_in_dead_code(project, handle.frame))
        all.kernels = with_any_kernel(project, all.kernels, programs_served(handle.frame, handle.node));
    return all;
}

GPtrArray *kernels_of(struct project *project, const struct frame *frame, const struct node *handle)
{
    GPtrArray *kernels = arena_list(project->arena);
    FOR_EACH (struct frame *, each, handle ? flow_frames(project, handle) : NULL)
        if (!frame || frame == each)
            list_merge(kernels, identify_kernel(project, (struct occurrence){(struct node *)handle, each}).kernels);
    return kernels;
}

const GPtrArray *kernels_made_as(struct project *project, const struct value *value)
{
    return value->kind == VALUE_KERNEL ? identify_value(project, value)->kernels : NULL;
}
