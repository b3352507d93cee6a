/* Writes an offset's setter.
 *
 * Where it can, it repeats the buffer's setter with another index, size and value, so that the project's own wrappers
 * and checks are used. A wrapper or macro that only takes buffers is followed by a plain OpenCL call. */
#include "direct/expression.h"
#include "direct/setter.h"
#include "edit/layout.h"
#include "model/token.h"

#include <string.h>

enum { MOST_REPLACEMENTS = 3 };

struct replacement {
    struct span span;
    const char *text;
};

struct writing {
    struct pass *pass;
    struct finding *finding;
    const struct setter *setter;
    struct span outer; /* the call, or the macro invocation that makes it */
    const char *slot, *variable;
};

/* Zero needs a variable only where its address is taken. */
static const char *value_text(const struct writing *w, bool is_object)
{
    if (w->variable)
        return w->variable;
    if (is_object && w->setter->depth == 0)
        return "cl_ulong(0)";
    const char *name = name_unused(w->setter->call, "no_offset");
    const char *declaration = arena_printf(w->pass->arena, "cl_ulong %s = 0;", name);
    return statement_declare_first(w->finding, w->setter->call, declaration) ? name : NULL;
}

static struct span written_within(const struct writing *w, const struct node *node)
{
    node = expression_written(node);
    return node && span_contains(w->outer, node->spelling) && !span_equal(w->outer, node->spelling) ? node->spelling
                                                                                                    : (struct span){0};
}

static const struct node *next_inside(const struct writing *w, const struct node *node)
{
    const struct node *function = node_function(w->setter->call);
    for (node = node ? node_next(node, function) : function; node; node = node_next(node, function)) {
        struct span place = expression_is_written(node) ? node->spelling : node->expansion;
        if (span_contains(w->outer, place) || node_within(node, w->setter->call))
            return node;
    }
    return NULL;
}

/* Whether what is copied would do anything a second time but set the argument. */
static bool repeats_effects(const struct writing *w)
{
    const struct setter *setter = w->setter;
    for (const struct node *node = next_inside(w, NULL); node; node = next_inside(w, node)) {
        if (node_within(setter->call, node) || node_within(node, setter->index) || node_within(node, setter->value))
            continue;
        bool is_operand = expression_is_written(node) || node_within(node, setter->call);
        bool is_opencl = call_known(node) || pairing_sets(pass_pairing(w->pass), node);
        if ((is_opencl && !span_equal(node->spelling, setter->call->spelling)) || node_is_step(node) ||
            (is_operand && !expression_is_pure(node)))
            return true;
    }
    return false;
}

static int compare_replacements(const void *a, const void *b)
{
    return span_compare(((const struct replacement *)a)->span, ((const struct replacement *)b)->span);
}

static const char *copy_replacing(const struct writing *w, struct replacement *replacements, unsigned count)
{
    g_autoptr(GString) text = g_string_new("");
    struct span rest = w->outer;
    qsort(replacements, count, sizeof *replacements, compare_replacements);
    for (unsigned index = 0; index < count; index++) {
        g_string_append(text, layout_copy((struct span){rest.source, rest.begin, replacements[index].span.begin}));
        g_string_append(text, replacements[index].text);
        rest.begin = replacements[index].span.end;
    }
    g_string_append(text, layout_copy(rest));

    /* One line, which is wrapped again if it has to be. */
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_string_truncate(text, 0);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "%s%s", line == lines || g_str_has_suffix(text->str, "(") ? "" : " ",
                               g_strstrip(*line));
    return arena_copy(w->pass->arena, text->str, text->len);
}

/* A macro's `sizeof(x)` follows its argument. */
static bool size_follows(const struct setter *setter, struct span value)
{
    const struct node *size = node_bare(setter->size);
    const struct node *operand = node_is(size, NODE_SIZEOF) ? expression_written(node_child(size, 0)) : NULL;
    return !size || (operand && span_equal(operand->spelling, value));
}

/* The buffer's setter again; NULL if it cannot be given an offset. */
static const char *repeated_call(const struct writing *w)
{
    const struct setter *setter = w->setter;
    struct span index = written_within(w, setter->index), size = written_within(w, setter->size);
    struct span object = written_within(w, setter_buffer(setter)), pointer = written_within(w, setter->value);
    bool replaces_pointer = setter->takes_address && pointer.source;
    if (!setter->is_generic || !index.source || (!replaces_pointer && !object.source) ||
        (!size.source && !size_follows(setter, object)) || span_has_directive(w->outer) || repeats_effects(w))
        return NULL;
    const struct token *callee_end =
        token_before(w->outer.source, MIN(index.begin, replaces_pointer ? pointer.begin : object.begin));
    FOR_EACH_TOKEN_IN (token, span_join(w->outer, callee_end->span))
        if (token_is(token, "<"))
            return NULL; /* an explicit template argument names the buffer's type */

    const char *value = value_text(w, !setter->takes_address);
    if (!value)
        return NULL;
    struct replacement replacements[MOST_REPLACEMENTS] = {
        {index, w->slot},
        {replaces_pointer ? pointer : object, replaces_pointer ? arena_printf(w->pass->arena, "&%s", value) : value},
        {size, "sizeof(cl_ulong)"}};
    return copy_replacing(w, replacements, size.source ? 3 : 2);
}

static const char *plain_call(const struct writing *w)
{
    const struct node *kernel = handle_inside(w->setter->kernel);
    const struct type *type = kernel ? type_referent(kernel->type) : NULL;
    if (!kernel || !expression_is_pure(kernel) || !expression_text(kernel))
        return NULL;
    const struct symbol *variable = node_variable(kernel);
    if (variable && variable->definition && span_contains(w->outer, variable->definition->expansion))
        return NULL;
    bool is_handle = type_is_handle(type, "_cl_kernel");
    const char *value = is_handle || type_is_class(type, "cl::Kernel") ? value_text(w, !is_handle) : NULL;
    if (!value)
        return NULL;
    if (is_handle)
        return arena_printf(w->pass->arena, "clSetKernelArg(%s, %s, sizeof(cl_ulong), &%s)", expression_text(kernel),
                            w->slot, value);
    return arena_printf(w->pass->arena, "%s.setArg(%s, %s)", expression_postfix(kernel), w->slot, value);
}

/* The checker that the OpenCL call is the one argument of, as in CHECK(call), if the function here uses it too. */
static const char *checker_of(const struct setter *setter)
{
    struct span name = setter->binding->call->name;
    const struct token *callee = name.source ? token_from(name.source, name.begin) : NULL;
    const struct token *open = token_previous(callee), *checker = token_previous(open);
    if (!token_is(open, "(") || !checker || checker->kind != TOKEN_WORD || !token_is(token_next(callee), "(") ||
        token_partner(open) != token_next(token_partner(token_next(callee))) ||
        !token_is(token_next(token_partner(open)), ";"))
        return NULL;
    if (setter->depth > 0)
        for (const struct node *node = statement_of(setter->binding->call).first, *root = node; node;
             node = node_next(node, root))
            if (node->kind == NODE_RETURN || node->kind == NODE_GOTO)
                return NULL;
    const char *word = span_text(checker->span);
    return setter->depth == 0 || span_has_word(node_function(setter->call)->expansion, word) ? word : NULL;
}

/* Whether a macro may skip the call. */
static bool is_conditional(const struct writing *w)
{
    for (const struct node *node = w->setter->call; node->parent && span_contains(w->outer, node->parent->expansion);
         node = node->parent) {
        enum node_kind kind = node->parent->kind;
        bool is_shortcut = kind == NODE_CHOICE || node->parent->op == OP_AND || node->parent->op == OP_OR;
        if ((kind == NODE_IF && node_position(node) > 1) || (is_shortcut && node_position(node) > 0) ||
            kind == NODE_FOR || kind == NODE_WHILE || kind == NODE_SWITCH)
            return true;
    }
    return false;
}

/* Whether the outer text yields the call's result, and someone takes it. */
static bool yields_result(const struct writing *w)
{
    const struct node *node = w->setter->call;
    while (!span_equal(node->spelling, w->outer) &&
           (node_is(node->parent, NODE_PAREN) || node_is(node->parent, NODE_CAST)))
        node = node->parent;
    return span_equal(node->spelling, w->outer) && !node_is_statement(node) && node->type &&
           node->type->kind == TYPE_INTEGER;
}

static struct statement whole_statement(const struct writing *w)
{
    struct statement statement = statement_of(w->setter->call);
    const struct token *after = token_from(w->outer.source, w->outer.end);
    bool is_whole = statement.span.begin == w->outer.begin &&
                    (statement.span.end <= w->outer.end || after->span.end == statement.span.end);
    return is_whole ? statement : (struct statement){0};
}

/* A call as a statement, checked like the one inside the wrapper or macro if that can be done from here. */
static const char *checked(const struct writing *w, struct statement statement, const char *call)
{
    const struct node *user = node_user(w->setter->call);
    const struct symbol *sum =
        node_is(user, NODE_ASSIGN) && user->op == OP_BIT_OR ? node_variable(user->children[0]) : NULL;
    const char *checker = checker_of(w->setter);
    if (sum && !statement_holds(statement, sum->definition))
        return arena_printf(w->pass->arena, "%s |= %s;", sum->name, call);
    return checker ? arena_printf(w->pass->arena, "%s(%s);", checker, call) : arena_printf(w->pass->arena, "%s;", call);
}

static const char *follow_plainly(const struct writing *w)
{
    const struct setter *setter = w->setter;
    const char *call = is_conditional(w) ? NULL : plain_call(w);
    if (!call)
        return "the wrapper or macro that sets it can only set a buffer";
    if (yields_result(w) && setter->success != SUCCESS_UNKNOWN) {
        call = setter->success == SUCCESS_ZERO ? call : arena_printf(w->pass->arena, "(%s == CL_SUCCESS)", call);
        return statement_follow(w->pass->names, w->finding,
                                (struct follower){setter->call, call, w->outer, setter->success, true});
    }
    struct statement statement = whole_statement(w);
    if (!statement.span.source)
        return "the result of the wrapper that sets it is not understood";
    statement_insert_after(w->finding, statement, checked(w, statement, call));
    return NULL;
}

/* A macro that goes on to launch the kernel has the offset set before it. */
static const char *precede(const struct writing *w)
{
    struct statement statement = whole_statement(w);
    const char *call = statement.span.source && !is_conditional(w) ? plain_call(w) : NULL;
    if (!call)
        return "one macro sets the argument and launches the kernel";
    statement_insert_before(w->finding, statement, checked(w, statement, call));
    return NULL;
}

static const char *write_setter(const struct writing *w, bool launches)
{
    const struct setter *setter = w->setter;
    const char *call = launches ? NULL : repeated_call(w);
    if (call)
        return statement_follow(w->pass->names, w->finding,
                                (struct follower){setter->call, call, w->outer, setter->success, true});
    return launches ? precede(w) : follow_plainly(w);
}

/* What is written already: a header is seen once from each includer, and a macro may expand its argument twice. */
static GHashTable *written_setters(struct pass *pass)
{
    static const char key;
    if (!g_hash_table_contains(pass->shared, &key))
        g_hash_table_insert(pass->shared, (void *)&key, arena_text_table(pass->arena));
    return g_hash_table_lookup(pass->shared, &key);
}

static char *identity_of(const struct writing *w)
{
    const char *kernel = expression_text(w->setter->kernel);
    return arena_printf(w->pass->arena, "%s:%u:%s:%s", w->outer.source->path, w->outer.begin, w->slot,
                        kernel ? kernel : "");
}

const char *setter_follow(struct pass *pass, struct finding *finding, const struct setter *setter, int slot,
                          const char *variable)
{
    if (call_kind(setter->call) == CALL_FUNCTOR)
        return "a functor sets the arguments";
    struct span outer = expression_is_written(setter->call) ? setter->call->spelling : setter->call->expansion;
    struct writing w = {pass, finding, setter, outer, arena_printf(pass->arena, "%d", slot), variable};
    bool is_set = false, launches = false;
    for (const struct node *node = next_inside(&w, NULL); node; node = next_inside(&w, node)) {
        is_set |= node == setter->call;
        launches |= pairing_launches(pass_pairing(pass), node);
        if (launches && !is_set)
            return "one macro launches the kernel and then sets the argument";
    }
    if (g_hash_table_contains(written_setters(pass), identity_of(&w)))
        return NULL;

    const char *why = write_setter(&w, launches);
    if (!why)
        g_hash_table_add(written_setters(pass), identity_of(&w));
    return why;
}
