#include "proofs/view/ranges.h"

#include "proofs/view/call_text.h"
#include "proofs/view/library_call.h"

#include <string.h>

/* A call that holds a CLM_RANGE, as it is spelled. */
struct ranged_call {
    struct project *project;
    struct range *range;
    const struct token *name;
    GArray *arguments;
    unsigned index; /* of the range's buffer */
};

static bool has_operand_from_range(const struct node *call)
{
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct node *argument = call_argument_at(call, i);
        if (argument->kind == NODE_CALL && argument->symbol && strcmp(argument->symbol->name, "clmFitOffset") == 0)
            return true;
    }
    return false;
}

static GPtrArray *parsed_calls(struct project *project)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question});
    if (*known)
        return *known;
    GPtrArray *calls = *known = arena_list(project->arena);
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_CALL && node->symbol && has_operand_from_range(node))
                    g_ptr_array_add(calls, node);
    return calls;
}

static bool reads_as(struct arena *arena, struct span written, const char *text)
{
    const struct token *expected = token_from(source_new(arena, "", "", text, strlen(text)), 0);
    FOR_EACH_TOKEN_IN (token, written) {
        if (!token_is(expected, span_text(token->span)))
            return false;
        expected = token_next(expected);
    }
    return !expected;
}

/* False if the parsed call does not tell. A sibling has its own unit; the parsed call itself has none. */
static bool compare_with(const struct ranged_call *call, const struct node *parsed, uint32_t sibling_unit)
{
    struct arena *arena = call->project->arena;
    struct range *range = call->range;
    struct library_operand operand;
    bool may_repeat = false;
    const char *extent =
        call->arguments->len <= call_argument_count(parsed) &&
                library_operand(call->project, parsed, call_argument_at(parsed, call->index), &operand)
            ? library_extent(call->project, parsed, &operand, sibling_unit ? call->arguments : NULL, &may_repeat)
            : NULL;
    if (!extent)
        return false;
    const char *unit = sibling_unit ? arena_printf(arena, "%u", sibling_unit) : operand.unit_text;
    range->right_unit = reads_as(arena, range->unit, unit) ? NULL : unit;
    range->right_extent = !*extent || reads_as(arena, range->extent, extent) ? NULL : extent;
    range->obstacle =
        may_repeat || (sibling_unit && !range->right_extent)
            ? NULL
            : obstacle_new(arena, "kept-library", range->extent, "pass the offset and the sizes as plain variables",
                           "arguments of `%s` are named twice, and may have effects", token_name(call->name));
    return true;
}

/* A macro's body has a parsed call for each expansion. An inactive branch goes by the same routine in any precision. */
static bool check_call(const struct ranged_call *call)
{
    bool is_parsed = false, is_checked = false;
    FOR_EACH (const struct node *, parsed, parsed_calls(call->project)) {
        if (!span_equal(parsed->name, call->name->span) || call->range->obstacle)
            continue;
        if (!compare_with(call, parsed, 0))
            return false;
        is_parsed = true;
    }
    FOR_EACH (const struct node *, parsed, is_parsed ? NULL : parsed_calls(call->project)) {
        uint32_t unit = call_argument_count(parsed) == call->arguments->len && call->index < call->arguments->len
                            ? library_unit_in_sibling(parsed, call->index, token_name(call->name))
                            : 0;
        if (unit && (!is_checked || call->range->obstacle))
            is_checked |= compare_with(call, parsed, unit);
    }
    return is_parsed || is_checked;
}

static struct range *read_range(struct project *project, const struct token *name, const GArray *operands)
{
    struct range *range = ARENA_NEW(project->arena, struct range);
    *range = (struct range){.name = name,
                            .unit = g_array_index(operands, struct span, 2),
                            .extent = g_array_index(operands, struct span, 3)};
    const struct token *callee = enclosing_callee(name);
    g_autoptr(GArray) arguments = spelled_arguments(callee);
    for (unsigned i = 0; arguments && i < arguments->len; i++)
        if (span_equal(g_array_index(arguments, struct span, i), g_array_index(operands, struct span, 0)) &&
            check_call(&(struct ranged_call){project, range, callee, arguments, i}))
            return range;
    range->obstacle = obstacle_new(project->arena, "kept-library", name->span,
                                   "give the -D and -I options that the call needs, or pass `clmRequireBuffer(buffer)` "
                                   "and the offset",
                                   "it is in no parsed call of a routine whose range is known");
    return range;
}

GPtrArray *find_ranges(struct project *project)
{
    GPtrArray *ranges = arena_list(project->arena);
    FOR_EACH (struct source *, source, project->sources) {
        for (const struct token *name = word_from(source, 0, "CLM_RANGE"); name;
             name = word_from(source, name->span.end, "CLM_RANGE")) {
            bool is_used = token_is_any(token_previous(name), "( ,") && token_is(token_next(name), "(");
            g_autoptr(GArray) operands = is_used ? token_arguments(token_next(name)) : NULL;
            if (operands && operands->len == 4)
                g_ptr_array_add(ranges, read_range(project, name, operands));
        }
    }
    return ranges;
}
