/* Gives each call that may receive a view its twin.
 *
 * Calls are chosen by token, so macros, inactive branches and tables of function pointers are served too, and a
 * token is left alone only with a proof. Last, each call that the analysis saw a view reach must have been served. */
#include "facts/link/link.h"
#include "proofs/view/api_access.h"
#include "proofs/view/harmless_calls.h"
#include "proofs/view/retyping.h"
#include "view/view.h"

#include <string.h>

static const char NOT_NAMED[] = "this call cannot be given its twin, as the function is not named in plain text";
static const char NAME_IT[] = "call the OpenCL function by its own name";

/* What the analysis knows of the calls that take their name from one token. */
struct sighting {
    GPtrArray *calls, *bindings;
    bool is_reached; /* by a view, or it is a setter whose duty is a twin's */
    bool has_twin;
    bool is_namesake; /* it names a method, or a function in a namespace, of the program's own */
};

struct twin_search {
    struct pass *pass;
    const struct program *program;
    GHashTable *sightings;         /* by the token's span */
    GHashTable *given_views;       /* the bindings that a view may reach */
    GHashTable *pasted_addresses;  /* lists of NODE_NAME, by the function's name */
    GPtrArray *namesakes;          /* char *, interned: the API's names that the program has given to such functions */
    GPtrArray *template_arguments; /* likewise: those that have got their twins where they may be such */
    bool has_bindings, has_view_class;
};

static struct sighting *sighting_at(const struct twin_search *search, const struct span *token)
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

static bool is_in_program(const struct twin_search *search, const struct node *call)
{
    return list_has(call->unit->programs, search->program);
}

static bool must_be_twin(const struct twin_search *search, const struct binding *binding)
{
    return plan_duty(search->pass->plan, binding) == DUTY_TWIN || g_hash_table_contains(search->given_views, binding);
}

static void read_groups(struct twin_search *search)
{
    FOR_EACH (const struct group *, group, search->pass->plan->groups) {
        FOR_EACH (struct binding *, binding, group_has_views(group) ? group->bindings : NULL)
            g_hash_table_add(search->given_views, binding);
        if (group_has_views(group) && list_has(group->programs, search->program))
            search->has_view_class |= retyping_of(search->pass->project, group)->nodes->len > 0;
    }
    FOR_EACH (const struct source *, source, program_files(search->pass->project, search->program))
        search->has_view_class |= strstr(source->bytes, "clm::View") || strstr(source->bytes, "clm::createView") ||
                                  strstr(source->bytes, "clm::createSubBuffer");
}

static void gather_sightings(struct twin_search *search)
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
        FOR_EACH (const struct use *, use, group_has_views(group) ? group->uses : NULL)
            sighting_at(search, name_of(use->call))->is_reached |= is_in_program(search, use->call);
}

static void gather_namesakes(struct twin_search *search, const struct unit *unit)
{
    FOR_EACH (const struct node *, root, unit->language == LANGUAGE_C ? NULL : unit->roots) {
        FOR_EACH_NODE (node, root) {
            const struct symbol *function = node->symbol;
            if (!function || function->kind != SYMBOL_FUNCTION || !g_str_has_prefix(function->name, "cl") ||
                !known_call_named(function->name) || known_call_named(function->qualified) || call_known(node) ||
                link_definitions(search->pass->project, unit, function)->len == 0)
                continue;
            list_add_once(search->namesakes, function->name);
            if (node->name.source)
                sighting_at(search, &node->name)->is_namesake = true;
        }
    }
}

/* A macro or template may be given other arguments in a configuration that was not seen. */
static bool is_generic(const struct token *name, const struct node *call)
{
    const struct node *function = node_function(call);
    return name->in_directive || (function && function->symbol->is_instance);
}

static bool setter_needs_twin(const struct twin_search *search, const struct token *name,
                              const struct sighting *sighting)
{
    if (spells_scalar_argument(name))
        return false;
    bool needs = sighting->calls->len == 0;
    FOR_EACH (const struct binding *, binding, sighting->bindings) {
        if (plan_duty(search->pass->plan, binding) == DUTY_DIRECT)
            return false;
        if (!name->in_directive && is_declared_scalar(binding->argument))
            continue;
        needs |= is_generic(name, binding->call) || (binding->may_be_memory && !call_is_binding(binding->call) &&
                                                     !is_whole_buffer(search->pass->project, binding->argument));
    }
    return needs;
}

static bool takes_whole_buffers(const struct twin_search *search, const struct token *name, const struct node *call)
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

static bool function_needs_twin(const struct twin_search *search, const char *function, const struct token *name,
                                const struct sighting *sighting)
{
    const struct known_call *row = known_call_named(function);
    enum call_kind kind = row ? row->kind : CALL_NONE;
    if (kind == CALL_CREATE_SLICE || kind == CALL_CREATE_KERNEL || kind == CALL_CREATE_KERNELS)
        return false;
    if (kind == CALL_QUERY_KERNEL)
        return asks_argument_count(name);
    if (sighting->is_reached)
        return true;
    if (kind == CALL_SET_ARGUMENT || kind == CALL_SET_SVM_ARGUMENT)
        return setter_needs_twin(search, name, sighting);
    /* These twins can only make a sub-buffer or fail, which pays where a view may come unseen. */
    bool is_last_resort =
        kind == CALL_CREATE_IMAGE || kind == CALL_ON_DESTROY || strcmp(function, "clGetImageInfo") == 0;
    if (is_last_resort && !list_has(search->pass->plan->guarded_programs, search->program))
        return sighting->calls->len == 0 && token_is(token_next(name), "(");
    FOR_EACH (const struct node *, call, sighting->calls)
        if (!takes_whole_buffers(search, name, call))
            return true;
    return sighting->calls->len == 0;
}

/* The members that the analysis saw are renamed with the types, in creation.c; here only setters and unseen ones. */
static bool member_needs_twin(const struct twin_search *search, const struct token *name,
                              const struct sighting *sighting)
{
    if (token_is(name, "setArg") && sighting->calls->len)
        return sighting->is_reached || setter_needs_twin(search, name, sighting);
    if (link_covers(search->pass->project, name->span) || sighting->calls->len)
        return false;
    return token_is(name, "setArg") ? !spells_scalar_argument(name) : search->has_view_class;
}

static struct finding *report_twin(const struct twin_search *search, const struct token *name, const char *twin)
{
    return report_call(search->pass, search->program, name->span,
                       arena_printf(search->pass->arena,
                                    "%s may be given a view or leave a stale offset; it must be %s",
                                    span_text(name->span), twin));
}

static void refuse_call(const struct twin_search *search, struct span at)
{
    cannot_spell(report_call(search->pass, search->program, at, "this call may be given a view"), at, NOT_NAMED,
                 NAME_IT);
}

/* NULL if the function has none. */
static const char *twin_of(const struct twin_search *search, const char *function)
{
    g_autofree char *twin = g_strconcat("clm", function + strlen("cl"), NULL);
    bool is_api = known_call_named(function) || strcmp(function, "clEnqueueNativeKernel") == 0;
    return is_api ? support_section_named(search->pass->project, twin) : NULL;
}

/* The macro takes the twin's name, and so does every call that may go through it. */
static void move_wrapper(const struct twin_search *search, const struct token *name, const char *twin)
{
    const struct token *before = token_previous(name);
    bool names_macro = token_is_any(before, "define undef ifdef ifndef defined") ||
                       (token_is(before, "(") && token_is(token_previous(before), "defined"));
    if (!(name->in_directive && names_macro) &&
        (!names_the_api(name) || name_is_quoted(search->pass->project, search->program, name)))
        return;
    sighting_at(search, &name->span)->has_twin = true;
    edit_replace(report_twin(search, name, twin), name->span, twin);
}

static void serve_function(const struct twin_search *search, const struct token *name)
{
    struct project *project = search->pass->project;
    const char *function = span_text(name->span), *twin = twin_of(search, function);
    const struct macro *wrapper = twin ? wrapper_macro(project, search->program, function) : NULL;
    /* A use of a macro that has moved must keep to it too. */
    bool is_wrapped = wrapper || (twin && wrapper_macro(project, search->program, twin));
    if (is_wrapped && !token_is(name, "clCreateSubBuffer") && wrappers_can_move(project, search->program, function)) {
        move_wrapper(search, name, twin);
        return;
    }
    if (!twin || !names_the_api(name) || link_is_loader_call(project, name->span))
        return;
    struct sighting *sighting = sighting_at(search, &name->span);
    if ((sighting->is_namesake && sighting->calls->len == 0) || !function_needs_twin(search, function, name, sighting))
        return;
    if (list_has(search->namesakes, token_name(name)) && !token_is(token_previous(name), "::") &&
        (sighting->is_namesake || sighting->calls->len == 0))
        cannot_spell(report_twin(search, name, twin), name->span,
                     "this may name OpenCL's function, or the program's own of that name",
                     "write `::` or `this->` before it");
    if (wrapper)
        report_twin(search, name, twin)->obstacle = macro_is_bypassed(project->arena, wrapper);
    FOR_EACH (const struct node *, call, sighting->calls)
        if (call_is_behind_macro(search->pass->project, search->program, call))
            refuse_call(search, name->span);
    sighting->has_twin = !name_is_quoted(search->pass->project, search->program, name);
    if (sighting->has_twin && token_is_any(token_next(name), ", > >>"))
        list_add_once(search->template_arguments, token_name(name));
    if (sighting->has_twin)
        edit_replace(report_twin(search, name, twin), name->span, twin);
    else if (name_gives_address(search->pass->project, name))
        refuse_call(search, name->span);
}

/* NULL if the function is no setter of an extension. */
static const char *extension_twin(const char *function)
{
    if (strcmp(function, "clSetKernelArgMemPointerINTEL") == 0 || strcmp(function, "clSetKernelArgSVMPointerARM") == 0)
        return "clmSetKernelPointer";
    return strcmp(function, "clSetKernelArgDevicePointerEXT") == 0 ? "clmSetKernelAddress" : NULL;
}

/* An extension's function is the program's to look up, so its twin is given it. */
static void serve_extension_setter(const struct twin_search *search, const struct token *name, const char *twin,
                                   struct sighting *sighting)
{
    struct span setter = postfix_ending_with(name);
    const struct token *open = token_next(name);
    if (sighting->has_twin || !setter.source || !token_is_called(name) ||
        !(sighting->is_reached || setter_needs_twin(search, name, sighting)))
        return;
    sighting->has_twin = true;
    struct finding *finding = report_twin(search, name, twin);
    edit_before(finding, setter, arena_printf(search->pass->arena, "%s(", twin));
    edit_replace(finding, open->span, ", ");
}

/* A function that was looked up at run time is the one that its twin calls. */
static void serve_pointer(const struct twin_search *search, const struct node *call)
{
    const char *function = call_known(call)->name, *twin = twin_of(search, function);
    const struct token *name = token_from(name_of(call)->source, name_of(call)->begin);
    struct sighting *sighting = sighting_at(search, name_of(call));
    if (name && extension_twin(function))
        serve_extension_setter(search, name, extension_twin(function), sighting);
    struct span pointer = replaceable_pointer(search->pass->project, call);
    if (!name || !twin || !pointer.source || sighting->has_twin || pointer_holds_named(search->pass->project, call))
        return;
    sighting->has_twin = function_needs_twin(search, function, name, sighting);
    if (sighting->has_twin)
        edit_replace(report_twin(search, name, twin), pointer, twin);
}

static void serve_member(const struct twin_search *search, const struct token *name)
{
    const struct token *before = token_previous(name);
    bool is_member = token_is(before, ".") || token_is(before, "->") || token_is(before, "template") ||
                     is_called_on_this(search->pass->project, name);
    bool is_free = token_is(before, "::") && token_is(token_previous(before), "cl");
    struct sighting *sighting = sighting_at(search, &name->span);
    if (!(token_is(name, "copy") ? is_free : is_member || is_free) || !member_needs_twin(search, name, sighting))
        return;
    const char *function = span_text(name->span);
    struct finding *finding = report_twin(search, name, arena_printf(search->pass->arena, "clm::%s", function));
    sighting->has_twin = true;
    if (is_member && sighting->calls->len == 0 && program_declares(search->pass->project, search->program, function))
        cannot_spell(finding, name->span,
                     "this call is not parsed, and the program has a function of its own by that name",
                     "give the -D and -I options that the code around it needs");
    rename_member(search->pass, finding, name, function);
}

/* Functors may be assigned to each other or hidden in a std::function, so all of a program's change together. */
static void serve_functor(const struct twin_search *search, const struct token *name)
{
    struct span whole = qualified_name(name);
    if (!whole.source || !token_is(token_next(name), "<") ||
        (span_equal(whole, name->span) &&
         program_declares(search->pass->project, search->program, span_text(name->span))))
        return;
    edit_replace(report_twin(search, name, "clm::KernelFunctor"), whole, "clm::KernelFunctor");
}

static void serve_token(const struct twin_search *search, const struct token *token)
{
    const char *text = token->span.source->bytes + token->span.begin;
    if (g_str_has_prefix(text, "cl") && extension_twin(span_text(token->span)))
        serve_extension_setter(search, token, extension_twin(span_text(token->span)),
                               sighting_at(search, &token->span));
    else if (g_str_has_prefix(text, "cl"))
        serve_function(search, token);
    if (!search->has_bindings)
        return;
    if (has_member_twin(token))
        serve_member(search, token);
    else if (token_is(token, "KernelFunctor") || token_is(token, "make_kernel"))
        serve_functor(search, token);
    else if (token_is(token, "getInfo") && asks_argument_count(token))
        rename_member(search->pass, report_twin(search, token, "clm::getKernelInfo"), token, "getKernelInfo");
}

static void gather_pasted_addresses(struct twin_search *search, const struct unit *unit)
{
    FOR_EACH (struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (node->kind == NODE_NAME && name_is_pasted(node) && node_is_evaluated(node) &&
                !(node_is(node->parent, NODE_CALL) && node_position(node) == 0) && twin_of(search, node->symbol->name))
                g_ptr_array_add(table_list(search->pass->arena, search->pasted_addresses, node->symbol->name), node);
}

/* The flow knows a function by one of the places that name it, so all of them are looked at. */
static bool serve_pasted_addresses(const struct twin_search *search, const struct symbol *function)
{
    FOR_EACH (const struct node *, name, g_hash_table_lookup(search->pasted_addresses, function->name))
        if (!redirect_pasted(search->pass, search->program, name))
            return false;
    return true;
}

/* As `Release(handle)` in an instance of `Holder<cl_mem, clReleaseMemObject>`, whose argument has just got its twin.
 * Only these two twins are the same function in every file. If the argument was pasted, the check of the result finds
 * that. */
static bool is_served_by_template_argument(const struct twin_search *search, const struct node *call)
{
    const struct node *function = node_function(call);
    return (call_kind(call) == CALL_RETAIN || call_kind(call) == CALL_RELEASE) && call->symbol && function &&
           function->symbol->is_instance && call->place == PLACE_FILE &&
           list_has(search->template_arguments, call->symbol->name);
}

/* A call through a pointer is served if the pointer only holds functions that were named, as those have twins now. */
static bool is_served(const struct twin_search *search, const struct node *call)
{
    if (call_is_twin(call) || sighting_at(search, name_of(call))->has_twin ||
        is_served_by_template_argument(search, call))
        return true;
    if (call_is_binding(call) || call_kind(call) == CALL_FUNCTOR)
        return call_kind(call) != CALL_SET_ARGUMENT;
    if (!pointer_holds_named(search->pass->project, call))
        return false;
    FOR_EACH (const struct value *, value, flow_values(search->pass->project, NULL, node_child(call, 0)))
        if (value->kind == VALUE_FUNCTION && !serve_pasted_addresses(search, value->origin->symbol))
            return false;
    return true;
}

/* Where only an image will do, a run that worked gave no slice. A use that needs a real one is given one. */
static bool needs_serving(const struct twin_search *search, const struct use *use)
{
    return use->known && use->known->kind != CALL_CREATE_SLICE && is_in_program(search, use->call) &&
           twin_of(search, use->known->name);
}

static void refuse_unserved(const struct twin_search *search)
{
    FOR_EACH (struct group *, group, search->pass->plan->groups) {
        FOR_EACH (const struct use *, use, group_has_views(group) ? group->uses : NULL) {
            if (!needs_serving(search, use) || is_served(search, use->call) ||
                redirect_pasted(search->pass, search->program, use->call))
                continue;
            struct finding *finding = report(search->pass, node_place(use->call), "this call may be given a view");
            finding->group = group;
            cannot_spell(finding, finding->at, NOT_NAMED, NAME_IT);
        }
    }
    FOR_EACH (const struct binding *, binding, search->pass->project->bindings)
        if (is_in_program(search, binding->call) && must_be_twin(search, binding) &&
            !is_served(search, binding->call) && !redirect_pasted(search->pass, search->program, binding->call))
            refuse_call(search, node_place(binding->call));
}

static bool may_paste_unserved(const struct twin_search *search, const struct token *word)
{
    FOR_EACH (const char *, function, functions_pasted_from(search->pass->project, search->program, word))
        if (!is_redirected_at(word->span, function))
            return true;
    const char *function = token_is(token_previous(word), "(") && token_is(token_next(word), ",")
                               ? arena_printf(search->pass->arena, "cl%s", span_text(word->span))
                               : NULL;
    return function && twin_of(search, function) && !is_redirected_at(word->span, function);
}

/* CALL(ReleaseMemObject, buffer) pastes its name together. Where that was parsed, refuse_unserved has judged it. */
static void refuse_pasted(const struct twin_search *search, const struct unit *unit)
{
    FOR_EACH (const struct span *, skipped, unit->skipped)
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (token->kind == TOKEN_WORD && may_paste_unserved(search, token))
                refuse_call(search, token->span);
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct program *, program, pass->plan->view_programs) {
        struct twin_search search = {.pass = pass,
                                     .program = program,
                                     .sightings = span_table(pass->arena),
                                     .given_views = arena_table(pass->arena),
                                     .pasted_addresses = arena_table(pass->arena),
                                     .namesakes = arena_list(pass->arena),
                                     .template_arguments = arena_list(pass->arena)};
        read_groups(&search);
        gather_sightings(&search);
        FOR_EACH (const struct unit *, unit, program->units) {
            gather_namesakes(&search, unit);
            gather_pasted_addresses(&search, unit);
        }
        FOR_EACH (struct source *, source, program_files(pass->project, program))
            FOR_EACH_TOKEN (token, source)
                if (token->kind == TOKEN_WORD)
                    serve_token(&search, token);
        FOR_EACH (const struct node *, call, link_known_calls(pass->project))
            if (!call->symbol && is_in_program(&search, call))
                serve_pointer(&search, call);
        if (list_has(pass->plan->guarded_programs, program))
            clear_new_kernels(pass, program);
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
        "The driver crashes on a view, and a plain `clSetKernelArg` leaves the last offset in place. A twin\n"
        "has the same signature, and takes plain buffers too.\n"
        "\n"
        "```diff\n"
        "-    clSetKernelArg(kernel, 0, sizeof(cl_mem), &part.mem);\n"
        "+    clmSetKernelArg(kernel, 0, sizeof(cl_mem), &part.mem);\n"
        "     clSetKernelArg(kernel, 1, sizeof factor, &factor);\n"
        "```\n",
    .apply = apply,
};
