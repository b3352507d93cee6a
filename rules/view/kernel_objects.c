/* In a guarded program each kernel object starts with its offsets at 0. A run in which the driver accepts every origin
 * then needs nothing of any setter, seen or not. */
#include "facts/link/link.h"
#include "proofs/view/api_access.h"
#include "view/view.h"

#include <string.h>

struct kernel_makers {
    struct pass *pass;
    const struct program *program;
    GHashTable *names;  /* of the kernels that have offsets, in quotes */
    GHashTable *served; /* the brackets that open the arguments of the creations that need no more */
};

static struct finding *report_maker(const struct kernel_makers *makers, struct span at)
{
    return report_call(makers->pass, makers->program, at, "this kernel must start with its offsets at 0");
}

/* Claims the argument list behind a bracket. False if it is done, or plainly names a kernel with no offset. */
static bool claim(const struct kernel_makers *makers, const struct token *open)
{
    g_autoptr(GArray) arguments = token_is_any(open, "( {") ? token_arguments(open) : NULL;
    if (!g_hash_table_add(makers->served, (void *)open))
        return false;
    struct span name = arguments && arguments->len > 1 ? g_array_index(arguments, struct span, 1) : (struct span){0};
    const struct token *first = token_from(name.source, name.begin);
    bool is_literal = first && first->kind == TOKEN_STRING && span_equal(first->span, name) && *span_text(name) == '"';
    return !is_literal || g_hash_table_contains(makers->names, span_text(name));
}

/* The arguments of a cl::Kernel's constructor, or of something that passes them on to one. */
static void serve_constructor(const struct kernel_makers *makers, const struct token *open)
{
    const struct token *before = token_previous(open), *close = token_partner(open);
    if (!open || !close || !claim(makers, open))
        return;
    struct span type = token_is(before, "Kernel") && token_is(open, "(") ? qualified_name(before) : (struct span){0};
    if (type.source && type.begin < before->span.begin &&
        !token_is_any(token_before(type.source, type.begin), "new : ,"))
        edit_replace(report_maker(makers, type), type, "clm::createKernel");
    else
        edit_wrap(report_maker(makers, open->span), span_join(token_next(open)->span, token_previous(close)->span),
                  "clm::createKernel(", ")");
}

/* `cl::Kernel kernel(program, "name")` and `cl::Kernel(program, #name)`, wherever they stand. */
static void serve_spelled_constructor(const struct kernel_makers *makers, const struct token *type)
{
    const struct token *open = token_next(type);
    open = open && open->kind == TOKEN_WORD ? token_next(open) : open;
    g_autoptr(GArray) arguments = token_is_any(open, "( {") ? token_arguments(open) : NULL;
    if (!arguments || arguments->len < 2 || arguments->len > 3 || !token_is(token_previous(type), "::") ||
        !qualified_name(type).source)
        return;
    const struct token *name = token_from(type->span.source, g_array_index(arguments, struct span, 1).begin);
    if (name->kind == TOKEN_STRING || token_is(name, "#"))
        serve_constructor(makers, open);
}

static void serve_token(const struct kernel_makers *makers, const struct token *token)
{
    if (token_is_any(token, "clCreateKernel clCreateKernelsInProgram")) {
        struct project *project = makers->pass->project;
        if (!names_the_api(token) || link_is_loader_call(project, token->span) ||
            name_is_quoted(project, makers->program, token) || !claim(makers, token_next(token)))
            return;
        struct finding *finding = report_maker(makers, token->span);
        const struct macro *wrapper = wrapper_macro(project, makers->program, token_name(token));
        if (wrapper && !wrappers_can_move(project, makers->program, token_name(token)))
            finding->obstacle = macro_is_bypassed(project->arena, wrapper);
        edit_replace(finding, token->span,
                     arena_printf(makers->pass->arena, "clm%s", span_text(token->span) + strlen("cl")));
    } else if (token_is(token, "Kernel")) {
        serve_spelled_constructor(makers, token);
    }
}

/* The bracket before the cl::Program that a call is given first, unless that is a macro's. */
static const struct token *bracket_of(const struct node *call)
{
    const struct node *program = call_argument_at(call, call_has_receiver(call));
    if (!program || !program->spelling.source || !type_is_class(type_referent(program->type), "cl::Program"))
        return NULL;
    const struct token *open = token_before(program->spelling.source, program->spelling.begin);
    if (!token_is_any(open, "( {"))
        return NULL;
    FOR_EACH (const struct macro_use *, use, call->unit->macro_uses)
        if (use->invocation.source == open->span.source && use->invocation.begin == token_previous(open)->span.begin)
            return NULL;
    return open;
}

/* `kernels.try_emplace(key, program, name)` */
static bool serve_last_arguments(const struct kernel_makers *makers, const struct node *call)
{
    unsigned count = call_argument_count(call);
    const struct node *program = count > 2 ? call_argument_at(call, count - 2) : NULL;
    const struct node *name = program ? call_argument_at(call, count - 1) : NULL;
    if (!program || program->place != PLACE_FILE || name->place != PLACE_FILE ||
        !type_is_class(type_referent(program->type), "cl::Program"))
        return false;
    edit_wrap(report_maker(makers, program->spelling), span_join(program->spelling, name->spelling),
              "clm::createKernel(", ")");
    return true;
}

static bool serve_call(const struct kernel_makers *makers, const struct node *call)
{
    struct project *project = makers->pass->project;
    const struct known_call *known = call_known(call);
    const struct token *name = token_from(call->name.source, call->name.begin);
    if (!known || strcmp(known->name, "cl::Kernel::Kernel") == 0) {
        if (bracket_of(call))
            serve_constructor(makers, bracket_of(call));
        else if (!known && serve_last_arguments(makers, call))
            return true;
        const struct token *macro =
            call->place == PLACE_MACRO ? token_from(call->spelling.source, call->spelling.end - 1) : NULL;
        return bracket_of(call) || (macro && g_hash_table_contains(makers->served, token_partner(macro)));
    }
    if (token_is(name, "createKernels")) {
        if (claim(makers, token_next(name)))
            rename_member(makers->pass, report_maker(makers, name->span), name, "createKernels");
        return true;
    }
    /* A functor sets every argument at each launch. */
    if (strchr(known->name, ':') || pointer_holds_named(project, call))
        return true;
    const struct node *callee = node_child(call, 0);
    const struct token *open = token_from(callee->spelling.source, callee->spelling.end);
    if (g_hash_table_contains(makers->served, open) ||
        (name && g_hash_table_contains(makers->served, token_next(name))))
        return true;
    struct span pointer = replaceable_pointer(project, call);
    if (pointer.source && claim(makers, open))
        edit_replace(report_maker(makers, pointer), pointer,
                     arena_printf(makers->pass->arena, "clm%s", known->name + strlen("cl")));
    return pointer.source != NULL;
}

/* Those that the API knows, and those that construct a cl::Kernel in place. */
static GPtrArray *find_creations(struct project *project)
{
    GPtrArray *calls = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project))
        if ((call_kind(call) == CALL_CREATE_KERNEL || call_kind(call) == CALL_CREATE_KERNELS) && !call_is_twin(call) &&
            known_call_named(call_known(call)->name))
            g_ptr_array_add(calls, call);
    FOR_EACH (const struct binding *, binding, project->bindings)
        FOR_EACH (const struct value *, kernel,
                  flow_values(project, binding->frame, call_argument(binding->call, ROLE_KERNEL)))
            if (kernel->kind == VALUE_KERNEL && call_kind(binding->call) != CALL_FUNCTOR && !call_known(kernel->origin))
                list_add_once(calls, kernel->origin);
    return calls;
}

void clear_new_kernels(struct pass *pass, const struct program *program)
{
    struct kernel_makers makers = {pass, program, arena_text_table(pass->arena), arena_table(pass->arena)};
    FOR_EACH (const struct offset *, offset, pass->plan->offsets)
        g_hash_table_add(makers.names, arena_printf(pass->arena, "\"%s\"", offset->parameter->kernel->name));
    if (g_hash_table_size(makers.names) == 0)
        return;
    FOR_EACH (struct source *, source, program_files(pass->project, program))
        FOR_EACH_TOKEN (token, source)
            if (token->kind == TOKEN_WORD)
                serve_token(&makers, token);
    FOR_EACH (const struct node *, call, find_creations(pass->project))
        if (list_has(call->unit->programs, program) && !serve_call(&makers, call))
            cannot_spell(
                report_maker(&makers, node_place(call)), node_place(call),
                "this kernel cannot be made to start with its offsets at 0, as its creation is not in plain text",
                "call the OpenCL function by its own name");
}
