/* Finds, by token, setters that no syntax tree holds. No offset can be written beside one, so it would go stale. */
#include "direct/expression.h"
#include "direct/setter.h"
#include "facts/link/link.h"
#include "model/token.h"

/* A function or macro that sets an argument. */
struct setter_name {
    int index, size; /* positions among its arguments, or -1 */
};

struct hidden_setter {
    const struct token *callee;
    const struct setter_name *name;
};

static const struct setter_name ANY = {-1, -1};

static const struct setter_name *listed(GHashTable *names, const struct token *token)
{
    if (token->kind != TOKEN_WORD)
        return NULL;
    g_autofree char *word =
        g_strndup(token->span.source->bytes + token->span.begin, token->span.end - token->span.begin);
    return g_hash_table_lookup(names, word);
}

static bool are_linked(const struct unit *a, const struct unit *b)
{
    return a == b || lists_meet(a->programs, b->programs);
}

static void add_macros(GHashTable *names, struct source *source)
{
    const struct token *macro = NULL;
    FOR_EACH_TOKEN (token, source) {
        if (token->starts_directive)
            macro = token_is(token_next(token), "define") ? token_next(token_next(token)) : NULL;
        else if (macro && token->in_directive && token > macro && listed(names, token))
            g_hash_table_insert(names, (void *)span_text(macro->span), (void *)&ANY);
    }
}

static void add_wrappers(struct pass *pass, GHashTable *names, const struct binding *binding)
{
    const struct node *index = call_argument(binding->call, ROLE_INDEX), *passed;
    for (const struct frame *frame = binding->frame; (passed = expression_passed(pass->project, frame, index));
         frame = frame->caller) {
        struct setter_name *name = ARENA_NEW(pass->arena, struct setter_name);
        *name = (struct setter_name){node_variable(handle_inside(index))->index, -1};
        g_hash_table_insert(names, (void *)frame->function->symbol->name, name);
        index = passed;
    }
}

/* The OpenCL calls, a program's wrappers that are told the index, and its macros that invoke either. */
static GHashTable *setter_names(struct pass *pass, const struct unit *unit, const GPtrArray *sources)
{
    static const struct setter_name PLAIN = {1, 2}, SVM = {1, -1}, METHOD = {0, 1};
    GHashTable *names = arena_text_table(pass->arena);
    FOR_EACH (struct binding *, binding, pass->project->bindings)
        if (are_linked(unit, binding->call->unit))
            add_wrappers(pass, names, binding);
    g_hash_table_insert(names, "clSetKernelArg", (void *)&PLAIN);
    g_hash_table_insert(names, "clSetKernelArgSVMPointer", (void *)&SVM);
    g_hash_table_insert(names, "setArg", (void *)&METHOD);
    FOR_EACH (struct source *, source, sources)
        add_macros(names, source);
    return names;
}

static bool invokes_macro(const struct project *project, struct span token)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        if (list_has(unit->sources, token.source))
            FOR_EACH (struct macro_use *, use, unit->macro_uses)
                if (use->invocation.source == token.source && use->invocation.begin == token.begin)
                    return true;
    return false;
}

/* A template that nothing instantiates sets nothing. */
static bool is_in_template(const struct project *project, struct span token)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        FOR_EACH (struct span *, template, unit->templates)
            if (span_contains(*template, token))
                return !unit_skips(unit, token);
    return false;
}

static GPtrArray *find_hidden_setters(struct pass *pass, const struct unit *unit)
{
    struct project *project = pass->project;
    GPtrArray *sources = arena_list(pass->arena), *hidden = arena_list(pass->arena);
    FOR_EACH (struct unit *, other, project->hosts)
        list_merge(sources, are_linked(unit, other) ? other->sources : NULL);
    GHashTable *names = setter_names(pass, unit, sources);
    FOR_EACH (struct source *, source, sources) {
        FOR_EACH_TOKEN (token, source) {
            const struct setter_name *name =
                !token->in_directive && token_is(token_next(token), "(") ? listed(names, token) : NULL;
            if (!name || link_covers(project, token->span) || invokes_macro(project, token->span) ||
                is_in_template(project, token->span))
                continue;
            struct hidden_setter *setter = ARENA_NEW(pass->arena, struct hidden_setter);
            *setter = (struct hidden_setter){token, name};
            g_ptr_array_add(hidden, setter);
        }
    }
    return hidden;
}

static bool is_size_of_scalar(struct span size)
{
    return g_regex_match_simple(
        "^\\s*sizeof\\s*\\(\\s*(cl_|unsigned )?u?(char|short|int|long|float|double|size_t)\\d*\\s*\\)\\s*$",
        span_text(size), G_REGEX_RAW, 0);
}

static struct span argument_at(const GArray *arguments, int position)
{
    return arguments && (unsigned)position < arguments->len ? g_array_index(arguments, struct span, position)
                                                            : (struct span){0};
}

/* A literal index or a scalar's size may show that it sets something else. */
static bool may_set(const struct hidden_setter *setter, int index)
{
    g_autoptr(GArray) arguments = token_arguments(token_next(setter->callee));
    g_autofree char *written = g_strstrip(g_strdup(span_text(argument_at(arguments, setter->name->index))));
    gint64 number;
    if (g_ascii_string_to_signed(written, 10, 0, G_MAXINT, &number, NULL) && number != index)
        return false;
    return !is_size_of_scalar(argument_at(arguments, setter->name->size));
}

struct span setter_hidden(struct pass *pass, const struct binding *binding)
{
    static const char key;
    if (!g_hash_table_contains(pass->shared, &key))
        g_hash_table_insert(pass->shared, (void *)&key, arena_table(pass->arena));
    GHashTable *by_unit = g_hash_table_lookup(pass->shared, &key);
    struct unit *unit = pairing_place(pass_pairing(pass), binding)->unit;
    if (!g_hash_table_contains(by_unit, unit))
        g_hash_table_insert(by_unit, unit, find_hidden_setters(pass, unit));
    FOR_EACH (struct hidden_setter *, setter, g_hash_table_lookup(by_unit, unit))
        if (may_set(setter, binding->index))
            return setter->callee->span;
    return (struct span){0};
}
