/* A condition is split at `||`, `&&` and `!` into tests. A test that must come out one way is a demand, which is met
 * by trying a few values, taken from the numbers in it, for one of its free names. */
#include "model/condition.h"

#include <string.h>

enum { LONGEST_CONDITION = 4096 }; /* in bytes; it bounds the recursion */

/* The tokens [first, end). `end` is NULL at the end of the source. */
struct clause {
    const struct token *first, *end;
    bool asks_if_defined; /* the operand of #ifdef */
};

struct demand {
    struct clause test;
    bool holds;
};

struct solver {
    struct arena *arena;
    const struct fixed_macros *fixed;
    GPtrArray *switches;
    GArray *demands;
};

struct truth {
    bool is_known;
    bool is_true; /* even if its value is not known */
    int64_t value;
};

struct evaluation {
    const struct solver *solver;
    const struct token *at, *end;
};

static const struct truth UNDECIDED = {0};

static struct truth truth_of(int64_t value)
{
    return (struct truth){true, value != 0, value};
}

static bool is_false(struct truth truth)
{
    return truth.is_known && !truth.is_true;
}

static struct truth negation(struct truth truth)
{
    return truth.is_true || truth.is_known ? truth_of(!truth.is_true) : UNDECIDED;
}

static enum verdict fixed_state(const struct solver *solver, const char *name)
{
    return solver->fixed ? solver->fixed->state(name, solver->fixed->context) : VERDICT_UNKNOWN;
}

static struct macro_switch *switch_named(const struct solver *solver, const char *name)
{
    FOR_EACH (struct macro_switch *, choice, solver->switches)
        if (choice->name == name)
            return choice;
    return NULL;
}

static struct truth name_value(const struct solver *solver, const struct token *word, bool asks_if_defined)
{
    const char *name = token_name(word);
    const struct macro_switch *choice = switch_named(solver, name);
    enum verdict state = choice ? answer_of(choice->value).verdict : fixed_state(solver, name);
    if (state != VERDICT_YES)
        return state == VERDICT_NO ? truth_of(0) : UNDECIDED;
    if (asks_if_defined)
        return truth_of(1);
    if (choice)
        return g_ascii_isdigit(choice->value[choice->value[0] == '-'])
                   ? truth_of(g_ascii_strtoll(choice->value, NULL, 0))
                   : UNDECIDED;
    return (struct truth){.is_true = true};
}

static const struct token *take(struct evaluation *evaluation)
{
    const struct token *token = evaluation->at == evaluation->end ? NULL : evaluation->at;
    if (token)
        evaluation->at = token_next(token);
    return token;
}

static bool takes(struct evaluation *evaluation, const char *text)
{
    return evaluation->at != evaluation->end && token_is(evaluation->at, text) && take(evaluation);
}

static struct truth evaluate_from(struct evaluation *evaluation, int lowest);

static struct truth evaluate_operand(struct evaluation *evaluation)
{
    if (takes(evaluation, "!"))
        return negation(evaluate_operand(evaluation));
    if (takes(evaluation, "(")) {
        struct truth inner = evaluate_from(evaluation, 1);
        return takes(evaluation, ")") ? inner : UNDECIDED;
    }
    bool asks_if_defined = takes(evaluation, "defined"), is_bracketed = asks_if_defined && takes(evaluation, "(");
    const struct token *token = take(evaluation);
    if (token && token->kind == TOKEN_NUMBER)
        return truth_of(g_ascii_strtoll(span_text(token->span), NULL, 0));
    if (!token || token->kind != TOKEN_WORD || (is_bracketed && !takes(evaluation, ")")))
        return UNDECIDED;
    if (!takes(evaluation, "("))
        return name_value(evaluation->solver, token, asks_if_defined);
    for (int depth = 1; depth > 0 && (token = take(evaluation));)
        depth += token_is(token, "(") - token_is(token, ")");
    return UNDECIDED;
}

static int precedence(const struct token *sign)
{
    static const char *const LEVELS[] = {"||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    for (int level = 0; level < (int)G_N_ELEMENTS(LEVELS); level++)
        if (token_is_any(sign, LEVELS[level]))
            return level + 1;
    return 0;
}

static struct truth combine(struct truth left, const struct token *sign, struct truth right)
{
    if (token_is(sign, "||") && (left.is_true || right.is_true))
        return truth_of(1);
    if (token_is(sign, "&&") && (is_false(left) || is_false(right) || (left.is_true && right.is_true)))
        return truth_of(left.is_true && right.is_true);
    int64_t a = left.value, b = right.value;
    if (!left.is_known || !right.is_known || MAX(a, b) > INT32_MAX || MIN(a, b) < INT32_MIN ||
        (b == 0 && token_is_any(sign, "/ %")))
        return UNDECIDED;
    const struct {
        const char *sign;
        int64_t value;
    } results[] = {{"||", 0},    {"==", a == b}, {"!=", a != b}, {"<", a < b},         {"<=", a <= b},
                   {">", a > b}, {">=", a >= b}, {"+", a + b},   {"-", a - b},         {"*", a * b},
                   {"&", a & b}, {"|", a | b},   {"^", a ^ b},   {"/", b ? a / b : 0}, {"%", b ? a % b : 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
        if (token_is(sign, results[i].sign))
            return truth_of(results[i].value);
    return UNDECIDED;
}

static struct truth evaluate_from(struct evaluation *evaluation, int lowest)
{
    struct truth left = evaluate_operand(evaluation);
    while (evaluation->at != evaluation->end && precedence(evaluation->at) >= lowest) {
        const struct token *sign = take(evaluation);
        left = combine(left, sign, evaluate_from(evaluation, precedence(sign) + 1));
    }
    return left;
}

static struct truth evaluate(const struct solver *solver, struct clause test)
{
    if (test.asks_if_defined)
        return name_value(solver, test.first, true);
    struct evaluation evaluation = {solver, test.first, test.end};
    struct truth truth = evaluate_from(&evaluation, 1);
    return evaluation.at == test.end ? truth : UNDECIDED;
}

static bool is_refuted(const struct solver *solver, struct demand demand)
{
    struct truth truth = evaluate(solver, demand.test);
    return demand.holds ? is_false(truth) : truth.is_true;
}

/* Gives a name a value, unless that refutes one of the demands so far. */
static bool try_value(struct solver *solver, const char *name, const char *value, bool takes_any_value)
{
    GPtrArray *before = solver->switches;
    solver->switches = arena_list(solver->arena);
    FOR_EACH (struct macro_switch *, other, before)
        if (other->name != name)
            g_ptr_array_add(solver->switches, other);
    struct macro_switch *choice = ARENA_NEW(solver->arena, struct macro_switch);
    *choice = (struct macro_switch){name, value, value && takes_any_value};
    g_ptr_array_add(solver->switches, choice);
    for (unsigned i = solver->demands->len; i-- > 0;) {
        if (is_refuted(solver, g_array_index(solver->demands, struct demand, i))) {
            solver->switches = before;
            return false;
        }
    }
    return true;
}

static bool try_near(struct solver *solver, const char *name, int64_t number)
{
    static const int ODD_FIRST[2][4] = {{1, -1, 0, 2}, {0, 2, -2, -1}};
    number = CLAMP(number, 0, INT32_MAX - 2);
    for (size_t i = 0; i < G_N_ELEMENTS(ODD_FIRST[0]); i++) {
        int64_t value = number + ODD_FIRST[number % 2][i];
        if (value >= 0 && try_value(solver, name, arena_printf(solver->arena, "%" G_GINT64_FORMAT, value), false))
            return true;
    }
    return false;
}

/* In `KIND == KIND_FLOAT`, the second name is taken for a constant. */
static const char *value_beside(struct arena *arena, const struct token *sign, bool holds)
{
    const char *other = span_text(token_next(sign)->span);
    if (token_is_any(sign, holds ? "== >= <=" : "!= > <"))
        return other;
    bool goes_up = token_is_any(sign, "== !=") || token_is_any(sign, "> >=") == holds;
    return arena_printf(arena, "(%s %c 1)", other, goes_up ? '+' : '-');
}

static bool meet_with(struct solver *solver, struct demand demand, const struct token *word)
{
    const char *name = token_name(word);
    struct clause test = demand.test;
    const struct token *sign = token_next(word), *other = sign == test.end ? test.end : token_next(sign);
    bool asks_if_defined = test.asks_if_defined || token_is(test.first, "defined");
    if (asks_if_defined || (word == test.first && sign == test.end))
        return try_value(solver, name, demand.holds ? "1" : NULL, asks_if_defined) ||
               (!asks_if_defined && !demand.holds && try_value(solver, name, "0", false));
    if (other != test.end && other->kind == TOKEN_WORD && token_is_any(sign, "== != < <= > >="))
        return switch_named(solver, name) ||
               try_value(solver, name, value_beside(solver->arena, sign, demand.holds), false);
    for (const struct token *token = test.first; token && token != test.end; token = token_next(token))
        if (token->kind == TOKEN_NUMBER && try_near(solver, name, g_ascii_strtoll(span_text(token->span), NULL, 0)))
            return true;
    return try_near(solver, name, 1);
}

static bool meet_test(struct solver *solver, struct demand demand)
{
    g_array_append_val(solver->demands, demand);
    struct clause test = demand.test;
    for (const struct token *token = test.first; token && token != test.end; token = token_next(token)) {
        if (token->kind != TOKEN_WORD || token_is(token, "defined"))
            continue;
        if (token_next(token) != test.end && token_is(token_next(token), "("))
            break;
        struct macro_switch *chosen = switch_named(solver, token_name(token));
        bool asks_for_value = !test.asks_if_defined && !token_is(test.first, "defined");
        if (chosen && !(chosen->takes_any_value && asks_for_value) && !is_refuted(solver, demand))
            return true;
        if (fixed_state(solver, token_name(token)) == VERDICT_UNKNOWN)
            return meet_with(solver, demand, token);
    }
    return !is_refuted(solver, demand);
}

/* The first such sign outside brackets, or NULL. */
static const struct token *outer_sign(struct clause test, const char *sign)
{
    int depth = 0;
    for (const struct token *token = test.first; token && token != test.end; token = token_next(token)) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 0 && token_is(token, sign))
            return token;
    }
    return NULL;
}

static bool meet(struct solver *solver, struct clause test, bool holds)
{
    if (test.first == test.end)
        return true;
    const struct token *sign = outer_sign(test, "||") ? outer_sign(test, "||") : outer_sign(test, "&&");
    if (sign) {
        struct clause left = {test.first, sign, false}, right = {token_next(sign), test.end, false};
        if (token_is(sign, "&&") == holds)
            return meet(solver, left, holds) && meet(solver, right, holds);
        GPtrArray *switches = solver->switches;
        unsigned demands = solver->demands->len;
        if (meet(solver, left, holds))
            return true;
        solver->switches = switches;
        g_array_set_size(solver->demands, demands);
        return meet(solver, right, holds);
    }
    const struct token *close = token_is(test.first, "(") ? outer_sign(test, ")") : NULL;
    if (close && token_next(close) == test.end)
        return meet(solver, (struct clause){token_next(test.first), close, false}, holds);
    if (token_is(test.first, "!") && !outer_sign(test, "==") && !outer_sign(test, "!="))
        return meet(solver, (struct clause){token_next(test.first), test.end, false}, !holds);
    return meet_test(solver, (struct demand){test, holds});
}

/* What must come out how for a branch's condition to hold. An empty test for #else, and for one that is too long. */
static struct demand demand_of(const struct branch *branch)
{
    struct span operands = branch->directive->operands;
    const struct token *keyword = token_next(branch->directive->hash);
    if (!token_is_any(keyword, "if ifdef ifndef elif elifdef elifndef") || operands.begin == operands.end ||
        operands.end - operands.begin > LONGEST_CONDITION)
        return (struct demand){.holds = true};
    const struct token *first = token_next(keyword);
    bool asks_if_defined = !token_is_any(keyword, "if elif");
    const struct token *end = asks_if_defined ? token_next(first) : token_from(operands.source, operands.end);
    return (struct demand){{first, end, asks_if_defined}, !token_is_any(keyword, "ifndef elifndef")};
}

struct answer condition_holds(const struct branch *branch, const struct fixed_macros *fixed)
{
    if (branch->directive->kind == DIRECTIVE_ELSE)
        return answer_of(true);
    struct demand demand = demand_of(branch);
    struct truth truth = evaluate(&(struct solver){.fixed = fixed}, demand.test);
    if (!truth.is_true && !truth.is_known)
        return answer_unknown(branch->directive->span, "the build chooses whether this #if holds");
    return answer_of(truth.is_true == demand.holds);
}

static bool meet_branch(struct solver *solver, const struct branch *branch)
{
    for (const struct branch *level = branch; level && !level->is_guard; level = level->parent) {
        for (const struct branch *tested = level; tested; tested = tested->earlier) {
            struct demand demand = demand_of(tested);
            if (!meet(solver, demand.test, demand.holds == (tested == level)))
                return false;
        }
    }
    return true;
}

GPtrArray *joint_switches(struct arena *arena, const GPtrArray *branches, const struct fixed_macros *fixed)
{
    g_autoptr(GArray) demands = g_array_new(false, false, sizeof(struct demand));
    struct solver solver = {arena, fixed, arena_list(arena), demands};
    FOR_EACH (const struct branch *, branch, branches)
        if (!meet_branch(&solver, branch))
            return NULL;
    return solver.switches;
}

GPtrArray *branch_switches(struct arena *arena, const struct branch *branch, const struct fixed_macros *fixed)
{
    return joint_switches(arena, &(GPtrArray){(void **)&branch, 1}, fixed);
}

/* Where a test only compares names with numbers, the values next to those stand for all others. */
static void add_plain_demand(GArray *demands, struct demand demand, GArray *numbers)
{
    for (const struct token *token = demand.test.first; token != demand.test.end; token = token_next(token)) {
        int64_t number = token->kind == TOKEN_NUMBER ? g_ascii_strtoll(span_text(token->span), NULL, 0) : 0;
        if (number == INT64_MAX ||
            (token->kind == TOKEN_PUNCTUATION && !token_is_any(token, "( ) ! || && == != < <= > >=")))
            return;
        if (number > 0)
            g_array_append_val(numbers, number);
    }
    g_array_append_val(demands, demand);
}

static void add_plain_demands(GArray *demands, const struct branch *branch, GArray *numbers)
{
    for (const struct branch *level = branch; level && !level->is_guard; level = level->parent) {
        for (const struct branch *tested = level; tested; tested = tested->earlier) {
            struct demand demand = demand_of(tested);
            add_plain_demand(demands, (struct demand){demand.test, demand.holds == (tested == level)}, numbers);
        }
    }
}

static bool has_fitting_value(struct solver solver, const char *name, const GArray *numbers)
{
    for (unsigned i = 0; i < numbers->len; i++) {
        for (int step = -1; step <= 1; step++) {
            int64_t value = g_array_index(numbers, int64_t, i) + step;
            if (try_value(&solver, name, arena_printf(solver.arena, "%" G_GINT64_FORMAT, value), false))
                return true;
        }
    }
    return try_value(&solver, name, NULL, false);
}

static bool is_changed_in(struct span text, const char *name)
{
    for (const struct token *word = word_from(text.source, text.begin, name); word && word->span.begin < text.end;
         word = word_from(text.source, word->span.end, name))
        if (word->in_directive && directive_of(word)->name == name)
            return true;
    return false;
}

static bool are_alternatives(const struct branch *a, const struct branch *b)
{
    for (; a; a = a->parent)
        for (const struct branch *other = a->later; other; other = other->later)
            if (branch_is_within(b, other))
                return true;
    return false;
}

/* Where the first of the conditions that lead to a branch is tested. */
static uint32_t first_test(const struct branch *branch)
{
    while (branch->parent && !branch->parent->is_guard)
        branch = branch->parent;
    return branch->code.begin;
}

bool branches_exclude_each_other(const struct branch *a, const struct branch *b)
{
    if (are_alternatives(a, b) || are_alternatives(b, a))
        return true;
    struct arena *arena = arena_new();
    g_autoptr(GArray) demands = g_array_new(false, false, sizeof(struct demand));
    g_autoptr(GArray) numbers = g_array_new(false, true, sizeof(int64_t));
    g_array_set_size(numbers, 1);
    add_plain_demands(demands, a, numbers);
    add_plain_demands(demands, b, numbers);
    struct span between = {a->code.source, MIN(first_test(a), first_test(b)), MAX(a->code.begin, b->code.begin)};
    bool excludes = false;
    for (unsigned i = 0; i < demands->len; i++) {
        struct clause test = g_array_index(demands, struct demand, i).test;
        for (const struct token *word = test.first; word != test.end && !excludes; word = token_next(word))
            excludes = word->kind == TOKEN_WORD &&
                       !has_fitting_value((struct solver){arena, NULL, NULL, demands}, token_name(word), numbers) &&
                       !(a->code.source == b->code.source && is_changed_in(between, token_name(word)));
    }
    arena_free(arena);
    return excludes;
}

const char *switch_flag(struct arena *arena, const struct macro_switch *choice)
{
    return choice->value ? arena_printf(arena, "-D%s=%s", choice->name, choice->value)
                         : arena_printf(arena, "-U%s", choice->name);
}
