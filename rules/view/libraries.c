/* Gives a library that takes offsets the parent of a view, and adds the view's offset to the one that it is given. */
#include "facts/flow/libraries.h"
#include "edit/layout.h"
#include "facts/link/link.h"
#include "view/view.h"

static bool is_repeatable(struct project *project, const struct node *expression, int depth);

/* An accessor of the standard library or the bindings, or a function that only returns something repeatable. */
static bool is_getter(struct project *project, const struct node *call, int depth)
{
    static const char *const ACCESSORS[] = {"operator()", "operator[]", "operator*", "operator->", "get",
                                            "at",         "front",      "back",      "data",       NULL};
    if (!call->symbol)
        return false;
    if (call->symbol->is_system)
        return g_strv_contains(ACCESSORS, call->symbol->name) &&
               !g_str_has_prefix(call->symbol->qualified, "std::function");
    const GPtrArray *callees = link_callees(project, call);
    FOR_EACH (const struct node *, callee, callees) {
        const struct node *body = function_body(callee);
        if (!body || body->count != 1 || !node_is(body->children[0], NODE_RETURN) ||
            !is_repeatable(project, body, depth + 1))
            return false;
    }
    return callees && callees->len > 0;
}

static bool is_repeatable(struct project *project, const struct node *expression, int depth)
{
    enum { DEEPEST = 4 };
    FOR_EACH_NODE (node, expression) {
        if (node->kind == NODE_ASSIGN || node->kind == NODE_VA_ARG || node->kind == NODE_UNKNOWN || node_is_step(node))
            return false;
        if (node->kind == NODE_CALL && (depth == DEEPEST || !is_getter(project, node, depth)))
            return false;
    }
    return true;
}

/* By tokens, so that a call in a macro is edited in terms of the macro's own parameters. */
static struct span spelled_argument(const struct node *call, const struct node *argument)
{
    const struct token *name = token_from(call->name.source, call->name.begin);
    g_autoptr(GArray) arguments = name ? token_arguments(after_template_arguments(name)) : NULL;
    unsigned written = 0;
    for (unsigned i = call_has_receiver(call); i < call_argument_count(call); i++)
        written += !node_is(call_argument_at(call, i), NODE_DEFAULT);
    while (argument->parent != call)
        argument = argument->parent;
    unsigned index = node_position(argument) - 1 - call_has_receiver(call);
    if (!arguments || arguments->len != written || index >= written)
        return (struct span){0};
    return g_array_index(arguments, struct span, index);
}

static bool needs_parentheses(const struct node *offset, struct span spelled)
{
    if (token_from(spelled.source, spelled.begin)->in_directive || offset->place == PLACE_NONE)
        return true;
    return offset->kind == NODE_CHOICE || offset->kind == NODE_ASSIGN ||
           (offset->kind == NODE_BINARY && offset->op > OP_REMAINDER);
}

static const char *pass_offset(struct pass *pass, struct finding *finding, const struct use *use)
{
    struct library_operand operand;
    if (!library_operand(pass->project, use->call, use->argument, &operand))
        return "the library takes no offset for this buffer";
    struct span buffer = spelled_argument(use->call, use->argument),
                offset = spelled_argument(use->call, operand.offset);
    if (!buffer.source || !offset.source)
        return "the library's buffer and offset are not both written out in the call";
    if (!is_repeatable(pass->project, use->argument, 0))
        return "the buffer would be named twice in the call to the library, and it has side effects";

    const char *start = arena_printf(pass->arena, "clmOffset(%s, %u)", layout_copy(buffer), operand.unit);
    edit_wrap(finding, buffer, "clmBase(", arena_printf(pass->arena, ", %u)", operand.unit));
    if (span_is(offset, "0"))
        edit_replace(finding, offset, start);
    else if (needs_parentheses(operand.offset, offset))
        edit_wrap(finding, offset, arena_printf(pass->arena, "%s + (", start), ")");
    else
        edit_before(finding, offset, arena_printf(pass->arena, "%s + ", start));
    need_support(pass, buffer, "clmBase");
    need_support(pass, offset, "clmOffset");
    return NULL;
}

void pass_offsets_to_libraries(struct pass *pass, struct group *group, struct finding *finding)
{
    GHashTable *done = span_table(pass->arena);
    FOR_EACH (const struct use *, use, group->uses) {
        if (use->known)
            continue;
        struct span *spelled = ARENA_NEW(pass->arena, struct span);
        *spelled = spelled_argument(use->call, use->argument);
        struct library_operand operand = {0};
        library_operand(pass->project, use->call, use->argument, &operand);
        uint32_t earlier = GPOINTER_TO_UINT(g_hash_table_lookup(done, spelled));
        const char *failure = !earlier                  ? pass_offset(pass, finding, use)
                              : earlier != operand.unit ? "one call to the library serves elements of several sizes"
                                                        : NULL;
        g_hash_table_insert(done, spelled, GUINT_TO_POINTER(operand.unit));
        if (failure)
            plan_refuse_group(
                pass->plan, group,
                view_obstacle(node_place(use->argument), failure, "pass the buffer and its offset as plain variables"));
    }
}
