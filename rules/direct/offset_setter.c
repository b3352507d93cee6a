/* Writes an offset's setter.
 *
 * Where it can, it repeats the buffer's setter with another index, size and value, so that the project's own wrappers
 * and checks are used. A wrapper or macro that only takes buffers is followed by a plain OpenCL call,
 * provided that it can be checked in the same way. */
#include "direct/writers.h"
#include "edit/layout.h"
#include "edit/spelling.h"
#include "facts/status/quiet.h"
#include "model/directive.h"
#include "model/handle.h"

#include <string.h>

enum { MOST_REPLACEMENTS = 3 };

struct substitution {
    struct span span;
    const char *text;
};

struct setter_draft {
    struct pass *pass;
    struct finding *finding;
    const struct setter *setter;
    struct span outer; /* the call, or the macro invocation that makes it */
    const char *slot, *variable;
    struct surroundings macros;
};

/* Zero needs a variable only where its address is taken. Under an #if it is declared there, or another build
 * would leave it unused. */
static const char *value_text(const struct setter_draft *w, bool is_object)
{
    if (w->variable)
        return w->variable;
    if (!node_function(w->setter->call))
        return NULL;
    if (is_object && w->setter->depth == 0)
        return "cl_ulong(0)";
    const struct node *call = w->setter->call;
    bool is_optional = branch_around(call->expansion) != branch_around(node_function(call)->expansion);
    const char *name =
        (is_optional ? name_fresh : name_unused)(w->pass->names, call, is_optional ? "zero_offset" : "no_offset");
    const char *declaration = arena_printf(w->pass->arena, "cl_ulong %s = 0;", name);
    if (!is_optional)
        return statement_declare_first(w->finding, call, declaration) ? name : NULL;
    struct statement statement = statement_of(call);
    if (!statement.span.source || !statement_admits_declaration(statement))
        return NULL;
    statement_insert_before(w->finding, statement, declaration);
    return name;
}

static struct span written_within(const struct setter_draft *w, const struct node *node)
{
    node = expression_written(node);
    return node && span_contains(w->outer, node->spelling) && !span_equal(w->outer, node->spelling) ? node->spelling
                                                                                                    : (struct span){0};
}

/* Whether what is copied would do anything a second time but set the argument. */
static bool repeats_effects(const struct setter_draft *w)
{
    const struct setter *setter = w->setter;
    for (unsigned position = 0; position < call_argument_count(setter->call); position++) {
        const struct node *argument = call_argument_at(setter->call, position);
        bool is_replaced =
            (argument == setter->index && written_within(w, argument).source) || argument == setter->value;
        if (!is_replaced && !expression_is_pure(argument))
            return true;
    }
    return w->macros.stores;
}

static int compare_replacements(const void *a, const void *b)
{
    return span_compare(((const struct substitution *)a)->span, ((const struct substitution *)b)->span);
}

static const char *copy_replacing(const struct setter_draft *w, struct substitution *replacements, unsigned count)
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
static const char *repeated_call(const struct setter_draft *w)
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
    struct substitution replacements[MOST_REPLACEMENTS] = {
        {index, w->slot},
        {replaces_pointer ? pointer : object, replaces_pointer ? arena_printf(w->pass->arena, "&%s", value) : value},
        {size, "sizeof(cl_ulong)"}};
    return copy_replacing(w, replacements, size.source ? 3 : 2);
}

static const char *plain_call(const struct setter_draft *w)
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
static const char *checker_of(struct project *project, const struct setter *setter)
{
    struct span call = setter->binding->call->spelling;
    const struct token *open = call.source ? token_before(call.source, call.begin) : NULL,
                       *checker = token_previous(open);
    if (!token_is(open, "(") || !checker || checker->kind != TOKEN_WORD ||
        token_partner(open) != token_from(call.source, call.end) || !token_is(token_next(token_partner(open)), ";"))
        return NULL;
    const struct statement check = statement_of(setter->binding->call);
    if (!check.first || !is_quiet_on_success(project, check.first, check.last, setter->binding->call, 0))
        return NULL;
    if (setter->depth > 0)
        for (const struct node *node = check.first, *root = node; node; node = node_next(node, root))
            if (node->kind == NODE_RETURN || node->kind == NODE_GOTO)
                return NULL;
    const char *word = span_text(checker->span);
    const struct token *use =
        word_from(setter->call->expansion.source, node_function(setter->call)->expansion.begin, word);
    return setter->depth == 0 || (use && span_contains(node_function(setter->call)->expansion, use->span)) ? word
                                                                                                           : NULL;
}

/* Whether the outer text yields the call's result, and someone takes it. */
static bool yields_result(const struct setter_draft *w)
{
    const struct node *node = w->setter->call;
    while (!span_equal(node->spelling, w->outer) &&
           (node_is(node->parent, NODE_PAREN) || node_is(node->parent, NODE_CAST)))
        node = node->parent;
    return span_equal(node->spelling, w->outer) && !node_is_statement(node) && node->type &&
           node->type->kind == TYPE_INTEGER;
}

static struct statement whole_statement(const struct setter_draft *w)
{
    struct statement statement = statement_of(w->setter->call);
    const struct token *after = token_from(w->outer.source, w->outer.end);
    bool is_whole = statement.span.begin == w->outer.begin &&
                    (statement.span.end <= w->outer.end || after->span.end == statement.span.end);
    return is_whole ? statement : (struct statement){0};
}

/* A call as a statement, checked like the one inside the wrapper or macro; NULL if that cannot be done from here. */
static const char *checked(const struct setter_draft *w, struct statement statement, const char *call)
{
    const struct node *user = node_user(w->setter->call);
    const struct symbol *sum =
        node_is(user, NODE_ASSIGN) && user->op == OP_BIT_OR ? node_variable(user->children[0]) : NULL;
    const char *checker = checker_of(w->pass->project, w->setter);
    if (sum && !w->setter->checks && !statement_holds(statement, sum->definition))
        return arena_printf(w->pass->arena, "%s |= %s;", sum->name, call);
    if (checker)
        return arena_printf(w->pass->arena, "%s(%s);", checker, call);
    bool is_ignored = !w->setter->checks && !w->macros.checks && !node_is(user, NODE_ASSIGN);
    return is_ignored ? arena_printf(w->pass->arena, "%s;", call) : NULL;
}

static const char *follow_plainly(const struct setter_draft *w)
{
    const struct setter *setter = w->setter;
    const char *call = plain_call(w);
    if (!call)
        return "the wrapper or macro that sets it can only set a buffer";
    if (yields_result(w) && setter->success != SUCCESS_UNKNOWN) {
        call = setter->success == SUCCESS_ZERO ? call : arena_printf(w->pass->arena, "(%s == CL_SUCCESS)", call);
        return statement_follow(w->pass->names, w->finding,
                                (struct follower){setter->call, call, w->outer, setter->success, true, w->pass->project,
                                                  is_quiet_on_success});
    }
    struct statement statement = whole_statement(w);
    const char *text = statement.span.source ? checked(w, statement, call) : NULL;
    if (!text)
        return "the offset's setter could not be checked like the buffer's";
    statement_insert_after(w->finding, statement, text);
    return NULL;
}

const char *write_offset_setter(struct pass *pass, struct finding *finding, const struct setter *setter, int slot,
                                const char *variable)
{
    struct setter_draft w = {pass,
                             finding,
                             setter,
                             setter_text(setter),
                             arena_printf(pass->arena, "%d", slot),
                             variable,
                             macros_around(pass->project, setter->call)};
    if (call_kind(setter->call) == CALL_FUNCTOR)
        return "a functor sets the arguments";
    if (!statement_of(setter->call).first)
        return "no statement can be added beside the buffer's setter";
    if (w.macros.acts || (w.macros.stores && expression_is_written(setter->call)))
        return "a macro does more than set the argument";
    const char *call = repeated_call(&w);
    if (!call)
        return follow_plainly(&w);
    return statement_follow(
        pass->names, finding,
        (struct follower){setter->call, call, w.outer, setter->success, true, pass->project, is_quiet_on_success});
}

char *setter_identity(struct arena *arena, const struct setter *setter, int slot)
{
    const char *kernel = expression_text(setter->kernel);
    struct span text = setter_text(setter);
    return arena_printf(arena, "%s:%u:%d:%s", text.source->path, text.begin, slot, kernel ? kernel : "");
}

int offset_slot_of(const struct plan *plan, const struct binding *binding, const char **why)
{
    int slot = -1;
    *why = NULL;
    FOR_EACH (struct kernel_parameter *, parameter, binding->parameters) {
        const struct offset *offset = plan_offset(plan, parameter);
        if (parameter->kernel->has_conditional_parameters)
            *why = "the kernel's parameters depend on an #if";
        else if (!offset || (slot >= 0 && offset->slot != slot))
            *why = "the call serves kernels whose offsets are not in one place";
        else
            slot = offset->slot;
    }
    if (binding->index < 0)
        *why = "the argument's index is not known here";
    else if (binding->unseen || (slot < 0 && !*why))
        *why = "the kernel is not known here";
    else if (binding->may_be_binary)
        *why = "the kernel may come from a binary that has no offsets";
    return *why ? -1 : slot;
}
