/* Runs the code with only the status known. Both sides of any other test are run. */
#include "facts/status/quiet.h"

#include "facts/calls/calls.h"
#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "model/handle.h"
#include "model/token.h"

enum { USUAL_STEPS = 5000, DEEPEST_CHECKER = 6 };

struct number {
    bool is_known;
    bool is_status; /* it stems from the subject, so storing it twice is as good as once */
    int64_t value;
};

struct rehearsal {
    struct project *project;
    const struct node *subject;
    const struct node *copy; /* the outer variable or field that was last given the status, or a test of it */
    struct number success, copied, result;
    GHashTable *locals; /* struct number by symbol, for each that the code declares */
    unsigned steps, depth;
    unsigned doubts;     /* the tests around this point whose outcome is not known */
    enum node_kind jump; /* the NODE_RETURN or NODE_BREAK that is under way, else NODE_EMPTY */
    bool may_have_returned, is_noisy;
};

static const struct number ANY;

static struct number rehearse(struct rehearsal *run, const struct node *node);

static void set_local(struct rehearsal *run, const struct symbol *local, struct number number)
{
    g_hash_table_insert(run->locals, (void *)local, g_memdup2(&number, sizeof number));
}

static struct number rehearse_from(struct rehearsal *run, const struct node *parent, unsigned first)
{
    struct number last = ANY;
    for (unsigned i = first; i < parent->count; i++)
        last = rehearse(run, parent->children[i]);
    return last;
}

static struct number rehearse_perhaps(struct rehearsal *run, const struct node *parent, unsigned first)
{
    run->doubts++;
    rehearse_from(run, parent, first);
    run->doubts--;
    return ANY;
}

static struct number rehearse_choice(struct rehearsal *run, const struct node *choice)
{
    const unsigned test = choice->kind == NODE_IF;
    rehearse(run, test ? choice->children[0] : NULL);
    const struct number condition = rehearse(run, choice->children[test]);
    if (!condition.is_known)
        return rehearse_perhaps(run, choice, test + 1);
    const struct node *branch = node_child(choice, test + 1 + !condition.value);
    struct number chosen = rehearse(run, branch);
    chosen.is_status |= condition.is_status && (chosen.is_known || node_variable(branch));
    return chosen;
}

/* The position in a switch's block at which a value enters, or its count. */
static unsigned entry_of(const struct node *block, int64_t value)
{
    unsigned entry = block->count;
    for (unsigned i = 0; i < block->count; i++) {
        for (const struct node *label = block->children[i]; label->kind == NODE_CASE; label = label->children[1]) {
            if (label->children[0]->kind == NODE_EMPTY)
                entry = i;
            else if (label->children[0]->value == value)
                return i;
        }
    }
    return entry;
}

/* Runs a loop up to its first test, and returns whether that ends it. */
static bool ends_at_once(struct rehearsal *run, const struct node *loop)
{
    if (loop->kind != NODE_WHILE && loop->kind != NODE_FOR)
        return false;
    rehearse(run, loop->kind == NODE_FOR ? loop->children[0] : NULL);
    const struct number condition = rehearse(run, loop->children[loop->kind == NODE_FOR]);
    return condition.is_known && !condition.value;
}

static void rehearse_breakable(struct rehearsal *run, const struct node *node)
{
    const struct number selector = node->kind == NODE_SWITCH ? rehearse(run, node->children[0]) : ANY;
    if (selector.is_known && node->children[1]->kind == NODE_BLOCK)
        rehearse_from(run, node->children[1], entry_of(node->children[1], selector.value));
    else if (node->kind == NODE_DO && node_is_null(node->children[1]))
        rehearse(run, node->children[0]);
    else if (!ends_at_once(run, node))
        for (int round = 0; round < 2; round++) /* the second forgets what the first has changed */
            rehearse_perhaps(run, node, 0);
    run->jump = run->jump == NODE_BREAK ? NODE_EMPTY : run->jump;
}

static struct number compared(enum operator_kind op, struct number a, struct number b)
{
    const bool is_status = a.is_status || b.is_status;
    if (op < OP_EQUAL || op > OP_GREATER_EQUAL)
        return (struct number){false, is_status && (op == OP_BIT_OR || op == OP_BIT_AND), 0};
    const bool outcome = a.value == b.value  ? op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL
                         : a.value < b.value ? op == OP_NOT_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL
                                             : op == OP_NOT_EQUAL || op == OP_GREATER || op == OP_GREATER_EQUAL;
    return (struct number){a.is_known && b.is_known, is_status, outcome};
}

static struct number rehearse_binary(struct rehearsal *run, const struct node *node)
{
    const struct number left = rehearse(run, node->children[0]);
    const bool is_shortcut = node->op == OP_AND || node->op == OP_OR, decisive = node->op == OP_OR;
    if (is_shortcut && left.is_known && (left.value != 0) == decisive)
        return (struct number){true, left.is_status, decisive};
    run->doubts += is_shortcut && !left.is_known;
    const struct number right = rehearse(run, node->children[1]);
    run->doubts -= is_shortcut && !left.is_known;
    if (is_shortcut)
        return (struct number){right.is_known && (left.is_known || (right.value != 0) == decisive),
                               left.is_status || right.is_status, right.value != 0};
    /* `all | status` is the same a second time, and `all << 1 | status` is not. */
    const struct node *other = node_bare(node->children[left.is_status]);
    if (other->kind == NODE_BINARY && other->op != node->op && node->op != OP_COMMA &&
        !(left.is_known && right.is_known))
        return ANY;
    return node->op == OP_COMMA ? right : compared(node->op, left, right);
}

static struct number rehearse_store(struct rehearsal *run, const struct node *node)
{
    const struct number given = rehearse(run, node_child(node, 1));
    const struct symbol *target = node_variable(node->children[0]);
    const bool is_plain = node->kind == NODE_ASSIGN && node->op == OP_NONE;
    const bool is_neutral = given.is_known && node->kind == NODE_ASSIGN &&
                            (node->op == OP_BIT_AND ? given.value == 1 : given.value == 0 && node->op != OP_MULTIPLY);
    if (target && target->type->kind != TYPE_REFERENCE && g_hash_table_contains(run->locals, target))
        set_local(run, target, is_plain && !run->doubts ? given : ANY);
    else if (!(is_plain ? given.is_status : is_neutral) || node_has_effects(node->children[0]))
        run->is_noisy = true;
    else if (is_plain)
        run->copy = node->children[0], run->copied = run->doubts ? ANY : given;
    return is_plain ? given : ANY;
}

/* It makes or changes nothing but values of its own, such as a message that is not printed. */
static bool is_harmless_library_call(const struct rehearsal *run, const struct node *call)
{
    const struct symbol *receiver = call_has_receiver(call) ? node_variable(call_argument_at(call, 0)) : NULL;
    const struct symbol *callee = call->symbol;
    return expression_is_accessor(call) ||
           name_is_any(callee->name, "operator+ to_string c_str strlen strrchr current") ||
           ((g_str_has_prefix(callee->qualified, "std::basic_string") ||
             g_str_has_prefix(callee->qualified, "std::basic_ostringstream")) &&
            (callee->is_constructor ||
             (receiver && receiver->type->kind == TYPE_RECORD && g_hash_table_contains(run->locals, receiver))));
}

static struct number rehearse_callee(struct rehearsal *run, const struct node *call, const struct node *callee,
                                     const struct number *arguments)
{
    struct rehearsal inner = *run;
    inner.depth++, inner.doubts = 0, inner.result = ANY, inner.may_have_returned = false;
    for (unsigned i = 0; i < function_parameter_count(callee); i++) {
        const struct node *argument = call_argument_for(call, callee->children[i]);
        set_local(run, callee->children[i]->symbol, argument ? arguments[node_position(argument) - 1] : ANY);
    }
    rehearse(&inner, function_body(callee));
    run->steps = inner.steps;
    run->copy = inner.copy, run->copied = inner.copied;
    run->is_noisy |= inner.is_noisy;
    return inner.may_have_returned ? ANY : inner.result;
}

static struct number rehearse_call(struct rehearsal *run, const struct node *call)
{
    struct number *arguments = ARENA_ARRAY(project_scratch(run->project), struct number, call->count);
    for (unsigned i = 0; i < call_argument_count(call); i++)
        arguments[i] = rehearse(run, call_argument_at(call, i));
    const char *name = call->symbol ? call->symbol->qualified : "";
    if (name_is_any(name, "__builtin_expect cl::detail::errHandler testing::AssertionResult::AssertionResult"))
        return arguments[0];
    if (name_is_any(name, "testing::internal::EqHelper::Compare") && call_argument_count(call) == 4)
        return compared(OP_EQUAL, arguments[2], arguments[3]);
    if (name_is_any(name, "__builtin_va_start __builtin_va_end __va_list_tag::__va_list_tag"))
        return ANY;
    if (call->symbol && call->symbol->is_system && is_harmless_library_call(run, call))
        return ANY;
    const GPtrArray *callees = run->depth < DEEPEST_CHECKER ? link_callees(run->project, call) : NULL;
    struct number result = ANY;
    run->is_noisy |= !callees || callees->len == 0;
    FOR_EACH (const struct node *, callee, callees)
        result = rehearse_callee(run, call, callee, arguments);
    return callees && callees->len == 1 ? result : ANY;
}

/* The end of a local or a temporary. */
static void rehearse_end(struct rehearsal *run, const struct node *object)
{
    const struct symbol *destructor = type_destructor(object->unit, object->type);
    if (destructor && destructor->definition && run->depth < DEEPEST_CHECKER)
        rehearse_callee(run, object, destructor->definition, &ANY);
    else
        run->is_noisy |= destructor != NULL;
}

static void rehearse_jump(struct rehearsal *run, const struct node *jump)
{
    const struct number result = rehearse(run, node_child(jump, 0));
    if (run->doubts) {
        run->may_have_returned |= jump->kind == NODE_RETURN;
        return;
    }
    run->result = jump->kind == NODE_RETURN ? result : run->result;
    run->jump = jump->kind == NODE_RETURN ? NODE_RETURN : NODE_BREAK;
}

static struct number rehearse(struct rehearsal *run, const struct node *node)
{
    if (!node || run->is_noisy || run->jump != NODE_EMPTY || node->kind == NODE_SIZEOF)
        return ANY;
    run->is_noisy = run->steps-- == 0;
    if (run->copy && nodes_alike(node, run->copy))
        return run->copied;
    if (node == run->subject || (node_variable(node) && node_variable(node) == node_variable(run->subject)))
        return run->success;
    if (node->has_value)
        return (struct number){true, false, node->value};
    const struct number *local = node->kind == NODE_NAME ? g_hash_table_lookup(run->locals, node->symbol) : NULL;
    struct number number = local ? *local : ANY;
    switch (node->kind) {
    case NODE_VARIABLE:
        if (node->symbol->kind != SYMBOL_LOCAL) /* a static one is made only once */
            return ANY;
        number = rehearse(run, node_child(node, 0));
        set_local(run, node->symbol, number);
        rehearse_end(run, node);
        return number;
    case NODE_IF:
    case NODE_CHOICE:
        return rehearse_choice(run, node);
    case NODE_SWITCH:
    case NODE_DO:
    case NODE_WHILE:
    case NODE_FOR:
    case NODE_FOR_RANGE:
        rehearse_breakable(run, node);
        return ANY;
    case NODE_RETURN:
    case NODE_BREAK:
    case NODE_CONTINUE:
        rehearse_jump(run, node);
        return ANY;
    case NODE_BINARY:
        return rehearse_binary(run, node);
    case NODE_ASSIGN:
        return rehearse_store(run, node);
    case NODE_UNARY:
        if (node_is_step(node))
            return rehearse_store(run, node);
        number = rehearse(run, node->children[0]);
        if (node->op == OP_NOT)
            return (struct number){number.is_known, number.is_status, !number.value};
        return node->op == OP_NEGATE && number.value == 0 ? number : ANY;
    case NODE_CALL:
        number = rehearse_call(run, node);
        rehearse_end(run, node);
        return number;
    case NODE_PAREN:
    case NODE_CAST:
    case NODE_BLOCK:
    case NODE_STATEMENTS:
        return rehearse_from(run, node, 0);
    case NODE_UNKNOWN:
    case NODE_UNSEEN:
    case NODE_GOTO:
    case NODE_NEW:
    case NODE_DELETE:
    case NODE_THROW:
        run->is_noisy = true;
        return ANY;
    default:
        rehearse_from(run, node, 0);
        return number;
    }
}

bool is_quiet_on_success(struct project *project, const struct node *first, const struct node *last,
                         const struct node *subject, int64_t success)
{
    g_autoptr(GHashTable) locals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct rehearsal run = {project,
                            subject,
                            .success = {true, true, success},
                            .locals = locals,
                            .steps = settings_budget(project->settings, USUAL_STEPS),
                            .jump = NODE_EMPTY};
    for (unsigned i = node_position(first); i <= node_position(last); i++)
        rehearse(&run, first->parent->children[i]);
    const bool leaves = run.jump != NODE_EMPTY || run.may_have_returned;
    return !run.is_noisy && (!leaves || first->parent->kind == NODE_FUNCTION);
}
