/* Gives each call that may receive a view its twin.
 *
 * Calls are chosen by token, so macros, inactive branches and tables of function pointers are served too, and a
 * token is left alone only with a proof. Last, each call that the analysis saw a view reach must have been served. */
#include "facts/link/link.h"
#include "view/relevance.h"

static const char NOT_NAMED[] = "this call cannot be given its twin, as the function is not named in plain text";
static const char NAME_IT[] = "call the OpenCL function by its own name";

/* What the analysis knows of the calls that take their name from one token. */
struct sighting {
    GPtrArray *calls, *bindings;
    bool is_reached; /* by a view, or it is a setter whose duty is a twin's */
    bool has_twin;
};

struct search {
    struct pass *pass;
    const struct program *program;
    GHashTable *sightings; /* by the token's span */
    bool is_quiet, has_bindings;
};

static struct sighting *sighting_at(const struct search *search, const struct span *token)
{
    struct sighting *sighting = g_hash_table_lookup(search->sightings, token);
    if (!sighting) {
        struct arena *arena = search->pass->arena;
        sighting = ARENA_NEW(arena, struct sighting);
        *sighting = (struct sighting){.calls = arena_list(arena), .bindings = arena_list(arena)};
        g_hash_table_insert(search->sightings, (void *)token, sighting);
    }
    return sighting;
}

/* A loader may define the API's names as macros; the token to rename is then the macro's. */
static const struct span *name_of(const struct node *call)
{
    const struct node *callee = node_child(call, 0);
    return !call->symbol && callee && known_call_named(span_text(callee->spelling)) ? &callee->spelling : &call->name;
}

static bool is_in_program(const struct search *search, const struct node *call)
{
    return list_has(call->unit->programs, search->program);
}

static bool must_be_twin(const struct search *search, const struct binding *binding)
{
    if (plan_duty(search->pass->plan, binding) == DUTY_TWIN)
        return true;
    FOR_EACH (const struct group *, group, search->pass->plan->groups)
        if (group->form == FORM_VIEW && list_has(group->bindings, binding))
            return true;
    return false;
}

static void gather_sightings(struct search *search)
{
    struct project *project = search->pass->project;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        g_ptr_array_add(sighting_at(search, name_of(call))->calls, call);
        search->has_bindings |= call_is_binding(call) && is_in_program(search, call);
    }
    FOR_EACH (struct binding *, binding, project->bindings) {
        struct sighting *sighting = sighting_at(search, name_of(binding->call));
        g_ptr_array_add(sighting->bindings, binding);
        sighting->is_reached |= is_in_program(search, binding->call) && must_be_twin(search, binding);
    }
    FOR_EACH (const struct group *, group, search->pass->plan->groups)
        FOR_EACH (const struct use *, use, group->form == FORM_VIEW ? group->uses : NULL)
            sighting_at(search, name_of(use->call))->is_reached |= is_in_program(search, use->call);
}

/* A macro or template may be given other arguments in a configuration that was not seen. */
static bool is_generic(const struct token *name, const struct node *call)
{
    const struct node *function = node_function(call);
    return name->in_directive || (function && function->symbol->is_instance);
}

static bool setter_needs_twin(const struct search *search, const struct token *name, const struct sighting *sighting)
{
    if (spells_scalar_argument(name))
        return false;
    bool needs = sighting->calls->len == 0;
    FOR_EACH (const struct binding *, binding, sighting->bindings) {
        if (plan_duty(search->pass->plan, binding) == DUTY_DIRECT)
            return false;
        needs |= is_generic(name, binding->call) || (binding->may_be_memory && !call_is_binding(binding->call) &&
                                                     !is_whole_buffer(search->pass->project, binding->argument));
    }
    return needs;
}

static bool takes_whole_buffers(const struct search *search, const struct token *name, const struct node *call)
{
    const struct node *target = call_argument(call, ROLE_TARGET);
    return !is_generic(name, call) && is_whole_buffer(search->pass->project, call_argument(call, ROLE_MEMORY)) &&
           (!target || is_whole_buffer(search->pass->project, target));
}

static bool asks_argument_count(const struct token *name)
{
    const struct token *open = after_template_arguments(name),
                       *close = token_is(open, "(") ? token_partner(open) : NULL;
    return close && span_has_word(span_join(name->span, close->span), "CL_KERNEL_NUM_ARGS");
}

static bool function_needs_twin(const struct search *search, const struct token *name, const struct sighting *sighting)
{
    if (token_is(name, "clGetKernelInfo"))
        return asks_argument_count(name);
    if (sighting->is_reached)
        return true;
    if (g_str_has_prefix(span_text(name->span), "clSetKernelArg"))
        return setter_needs_twin(search, name, sighting);
    FOR_EACH (const struct node *, call, sighting->calls) {
        /* These twins can only make a sub-buffer, so a view that was seen to reach one would not be a view. */
        bool is_last_resort = call_kind(call) == CALL_CREATE_IMAGE || call_kind(call) == CALL_ON_DESTROY;
        if (!is_last_resort && !takes_whole_buffers(search, name, call))
            return true;
    }
    /* In LOAD(clFinish) the name is quoted or pasted, and calls nothing. */
    bool is_quoted = token_is(token_previous(name), "(") && token_is(token_next(name), ")") &&
                     !link_covers(search->pass->project, name->span);
    return sighting->calls->len == 0 && !is_quoted;
}

/* The members that the analysis saw are renamed with the types, in classes.c; here only setters and unseen ones. */
static bool member_needs_twin(const struct search *search, const struct token *name, const struct sighting *sighting)
{
    if (token_is(name, "setArg") && sighting->calls->len)
        return sighting->is_reached || setter_needs_twin(search, name, sighting);
    if (link_covers(search->pass->project, name->span) || sighting->calls->len)
        return false;
    return token_is(name, "setArg") ? !spells_scalar_argument(name) : has_view_class(search->pass, search->program);
}

static struct finding *report_twin(const struct search *search, const struct token *name, const char *twin)
{
    struct finding *finding =
        report(search->pass, name->span, "%s may be given a view or leave a stale offset; it must be %s",
               span_text(name->span), twin);
    finding->program = search->program;
    finding->is_quiet = search->is_quiet;
    return finding;
}

static void refuse(const struct search *search, struct span at, const char *reason, const char *advice)
{
    plan_refuse_views(search->pass->plan, search->program, view_obstacle(at, reason, advice));
}

static void serve_function(const struct search *search, const struct token *name)
{
    const char *twin = twin_name(search->pass, name);
    if (!is_support_section(twin) || !names_the_api(name))
        return;
    struct sighting *sighting = sighting_at(search, &name->span);
    if (!function_needs_twin(search, name, sighting))
        return;
    sighting->has_twin = true;
    edit_replace(report_twin(search, name, twin), name->span, twin);
    need_support(search->pass, name->span, twin);
}

static void serve_member(const struct search *search, const struct token *name)
{
    const struct token *before = token_previous(name);
    bool is_member = token_is(before, ".") || token_is(before, "->") || token_is(before, "template");
    bool is_free = token_is(before, "::") && token_is(token_previous(before), "cl");
    struct sighting *sighting = sighting_at(search, &name->span);
    if (!(token_is(name, "copy") ? is_free : is_member || is_free) || !member_needs_twin(search, name, sighting))
        return;
    const char *function = span_text(name->span);
    struct finding *finding = report_twin(search, name, arena_printf(search->pass->arena, "clm::%s", function));
    sighting->has_twin = rename_member(search->pass, finding, name, function);
    if (!sighting->has_twin)
        refuse(search, name->span, "the object of this call could not be made out", "call it on a plain variable");
}

/* Functors may be assigned to each other or hidden in a std::function, so all of a program's change together. */
static void serve_functor(const struct search *search, const struct token *name)
{
    struct span whole = qualified_name(name);
    if (!whole.source || !token_is(token_next(name), "<"))
        return;
    edit_replace(report_twin(search, name, "clm::KernelFunctor"), whole, "clm::KernelFunctor");
    need_support(search->pass, whole, "KernelFunctor");
}

static void serve_argument_count(const struct search *search, const struct token *name)
{
    if (!rename_member(search->pass, report_twin(search, name, "clm::getKernelInfo"), name, "getKernelInfo"))
        refuse(search, name->span, "the program counts a kernel's arguments, which offsets would change",
               "ask with clGetKernelInfo, whose twin leaves the offsets out");
}

static void serve_token(const struct search *search, const struct token *token)
{
    const char *text = token->span.source->bytes + token->span.begin;
    if (g_str_has_prefix(text, "cl") && g_ascii_isupper(text[2]))
        serve_function(search, token);
    else if (!search->has_bindings)
        return;
    else if (has_member_twin(token))
        serve_member(search, token);
    else if (token_is(token, "KernelFunctor") || token_is(token, "make_kernel"))
        serve_functor(search, token);
    else if (token_is(token, "getInfo") && asks_argument_count(token))
        serve_argument_count(search, token);
}

/* A call through a pointer is served if the pointer only holds functions that were named, as those have twins now. */
static bool is_served(const struct search *search, const struct node *call)
{
    if (call_is_twin(call) || sighting_at(search, name_of(call))->has_twin)
        return true;
    if (call_is_binding(call) || call_kind(call) == CALL_FUNCTOR)
        return call_kind(call) != CALL_SET_ARGUMENT;
    const GPtrArray *targets = call->symbol ? NULL : flow_values(search->pass->project, NULL, node_child(call, 0));
    return values_have(targets, VALUE_FUNCTION) && !values_have(targets, VALUE_UNKNOWN);
}

static void refuse_unserved(const struct search *search)
{
    struct plan *plan = search->pass->plan;
    FOR_EACH (struct group *, group, plan->groups)
        FOR_EACH (const struct use *, use, group->form == FORM_VIEW ? group->uses : NULL)
            if (use->known && use->known->kind != CALL_CREATE_SLICE && is_in_program(search, use->call) &&
                !is_served(search, use->call))
                plan_refuse_group(plan, group, view_obstacle(node_place(use->call), NOT_NAMED, NAME_IT));
    FOR_EACH (const struct binding *, binding, search->pass->project->bindings)
        if (is_in_program(search, binding->call) && must_be_twin(search, binding) && !is_served(search, binding->call))
            refuse(search, node_place(binding->call), NOT_NAMED, NAME_IT);
}

/* CALL(ReleaseMemObject, buffer) pastes its name together. Where that was parsed, refuse_unserved has judged it. */
static void refuse_pasted(const struct search *search, const struct unit *unit)
{
    FOR_EACH (const struct span *, skipped, unit->skipped)
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (token->kind == TOKEN_WORD && token_is(token_previous(token), "(") && token_is(token_next(token), ",") &&
                is_support_section(arena_printf(search->pass->arena, "clm%s", span_text(token->span))))
                refuse(search, token->span, NOT_NAMED, NAME_IT);
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct program *, program, pass->plan->view_programs) {
        struct search search = {.pass = pass,
                                .program = program,
                                .sightings = span_table(pass->arena),
                                .is_quiet = program_gains_views(pass, program)};
        gather_sightings(&search);
        FOR_EACH (struct source *, source, program_sources(pass, program))
            FOR_EACH_TOKEN (token, source)
                if (token->kind == TOKEN_WORD)
                    serve_token(&search, token);
        refuse_unserved(&search);
        FOR_EACH (const struct unit *, unit, program->units)
            refuse_pasted(&search, unit);
    }
}

const struct rule view_twin = {
    .name = "view-twin",
    .level = LEVEL_ERROR,
    .summary = "A call that may be given a view must be that call's twin",
    .explanation =
        "The driver crashes on a view, and a plain `clSetKernelArg` leaves the previous view's offset in place. So in "
        "a program with views, each call that takes a `cl_mem` becomes its twin, which has the same signature and "
        "takes plain buffers too. That holds in macros, inactive `#if` branches and tables of function pointers.\n"
        "\n"
        "```diff\n"
        "-    clSetKernelArg(kernel, 0, sizeof(cl_mem), &part.mem);\n"
        "+    clmSetKernelArg(kernel, 0, sizeof(cl_mem), &part.mem);\n"
        "     clSetKernelArg(kernel, 1, sizeof factor, &factor);\n"
        "```\n"
        "\n"
        "Scalar arguments are left alone, and so are calls on a local variable that only ever holds a whole buffer.\n",
    .apply = apply,
};
