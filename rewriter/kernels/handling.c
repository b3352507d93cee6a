/* What follows for a text from what its hosts do with it. A text that is not proven to reach the driver whole gets
 * edits that stand by themselves. The constants that it is worked on with can only forbid more. */
#include "facts/link/link.h"
#include "kernels/custody.h"
#include "kernels/survey.h"
#include "kernels/text_calls.h"
#include "model/file_name.h"
#include "model/handle.h"
#include "model/ignore.h"

#include <string.h>

enum {
    SHORTEST_NEEDLE = 3,
    LEAST_CHECKSUM = 256, /* a smaller number is a status or a character */
    SHORTEST_CHECKSUM = 8,
};

static bool is_loop(const struct node *node)
{
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR_RANGE;
}

/* A counter that is tested, and is no position in the text or in a list of its lines. */
static bool decides_by_count(const struct node *loop, const struct symbol *counter)
{
    bool is_tested = false;
    FOR_EACH_NODE (node, loop) {
        if (node->kind != NODE_NAME || node->symbol != counter)
            continue;
        const struct node *user = node_is_step(node_user(node)) ? node_user(node_user(node)) : node_user(node);
        if (user->kind == NODE_INDEX ||
            (user->kind == NODE_CALL && text_call_of(user).effect == TEXT_PASSED && call_has_receiver(user)))
            return false;
        is_tested |= (user->kind == NODE_BINARY && user->op >= OP_AND && user->op <= OP_GREATER_EQUAL) ||
                     (user->kind == NODE_UNARY && user->op == OP_NOT) ||
                     ((is_loop(user) || user->kind == NODE_IF) && !node_is_statement(node_user(node)) &&
                      !node_within(node, user->kind == NODE_FOR ? user->children[2] : NULL));
    }
    return is_tested;
}

static bool counts_in(struct project *project, const struct node *line_end, int levels)
{
    for (const struct node *loop = line_end; loop; loop = loop->parent) {
        FOR_EACH_NODE (node, is_loop(loop) ? loop : NULL) {
            /* A flag such as `is_first` counts to one. */
            bool steps = node_is_step(node) ||
                         (node->kind == NODE_ASSIGN &&
                          (node->children[1]->has_value || (node->op != OP_NONE && node_within(line_end, node))));
            const struct symbol *counter = steps ? node_variable(node->children[0]) : NULL;
            if (counter && counter->type->kind == TYPE_INTEGER && decides_by_count(loop, counter))
                return true;
        }
        if (is_loop(loop))
            return false;
    }
    const struct node *function = node_function(line_end);
    FOR_EACH (const struct node *, call, function && levels > 0 ? link_callers(project, function) : NULL)
        if (counts_in(project, call, levels - 1))
            return true;
    return false;
}

static bool is_repeated(struct project *project, const struct node *node, int levels)
{
    for (const struct node *outer = node; outer; outer = outer->parent)
        if (is_loop(outer))
            return true;
    const struct node *function = node_function(node);
    FOR_EACH (const struct node *, call, function && levels > 0 ? link_callers(project, function) : NULL)
        if (is_repeated(project, call, levels - 1))
            return true;
    return false;
}

/* A line that is read once is passed over by its number, and another program may pick any. */
static bool picks_lines(struct project *project, const struct node *line_end)
{
    return calls_any(line_end, "popen") || counts_in(project, line_end, 1) ||
           (line_end->kind == NODE_CALL && text_call_of(line_end).effect == TEXT_READ_LINE &&
            !is_repeated(project, line_end, 1));
}

static bool is_in_lines(const struct candidate *candidate, const struct custody *custody)
{
    return custody->line_ends->len > 0 || (candidate->literal && candidate->literal->is_list);
}

/* Where a host may pick a text's lines by their numbers, or NULL. */
static const struct node *line_count_of(struct project *project, const struct candidate *candidate,
                                        const struct custody *custody)
{
    FOR_EACH (const struct node *, line_end, custody->line_ends)
        if (picks_lines(project, line_end))
            return line_end;
    FOR_EACH (const struct node *, index, is_in_lines(candidate, custody) ? custody->constants[BEARING_ELEMENT] : NULL)
        if (index->value > 1)
            return index;
    return NULL;
}

/* Whether a number of bytes ends the text, or ends a line or a declaration outside functions and after a kernel. */
static bool is_boundary(const struct candidate *candidate, int64_t position)
{
    struct source *text = candidate->text.source;
    const struct signature *first = candidate->signatures->len ? candidate->signatures->pdata[0] : NULL;
    if (!first || position < first->whole.end || position > text->size + 1)
        return false;
    if (position >= text->size)
        return true;
    int depth = 0;
    const struct token *last = NULL;
    FOR_EACH_TOKEN_IN (token, ((struct span){text, 0, position})) {
        depth += token_is(token, "{") - token_is(token, "}");
        last = token;
    }
    return depth == 0 && last && (token_is_any(last, "} ;") || last->in_directive) && last->span.end <= position &&
           (last->span.end == position || text->bytes[position - 1] == '\n' || text->bytes[position] == '\n');
}

static bool is_checksum(const struct node *constant)
{
    if (constant->kind == NODE_STRING)
        return constant->text_size >= SHORTEST_CHECKSUM &&
               !constant->text[strspn(constant->text, "0123456789abcdefABCDEF")];
    if (constant->kind == NODE_LIST)
        return constant->count > 1;
    return (constant->value >= LEAST_CHECKSUM && constant->value != UINT32_MAX) || constant->value < -UINT16_MAX;
}

static void forbid_edits(struct kernel_survey *survey, struct candidate *candidate, const struct node *constant,
                         const char *what)
{
    struct span at = node_place(constant);
    if (at.source && !ignore_covers(survey->project->settings->vouched, at.source->path, false))
        limits_of(survey, candidate)->veto =
            arena_printf(survey->arena, "%s:%u has %s of the text, which would no longer hold", at.source->name,
                         span_position(at).line, what);
}

static bool has_lengths(const struct kernel_text *text)
{
    return text->source->embedding && text->source->embedding->lengths->len > 0;
}

/* sizes.c keeps some numbers up to date, also those of a header that was generated from a file. */
static bool is_updated(const struct candidate *candidate)
{
    FOR_EACH (const struct kernel_text *, copy, candidate->text.copies)
        if (has_lengths(copy))
            return true;
    return has_lengths(&candidate->text);
}

/* A size that the compiler works out grows with the text. */
static bool is_measured(const struct node *constant)
{
    FOR_EACH_NODE (node, constant) {
        const struct symbol *variable = node->kind == NODE_NAME ? node_variable(node) : NULL;
        if (node->kind == NODE_SIZEOF || node->kind == NODE_CALL ||
            (variable && variable->definition && node->has_value && is_measured(variable->definition)))
            return true;
    }
    return false;
}

static bool is_fixed_number(const struct candidate *candidate, const struct node *constant)
{
    const int64_t beyond = constant->value - candidate->text.source->size;
    return constant->kind != NODE_STRING && !is_measured(constant) &&
           !((beyond == 0 || beyond == 1) && is_updated(candidate));
}

static void read_numbers(struct kernel_survey *survey, struct candidate *candidate, const struct custody *custody)
{
    const int64_t size = candidate->text.source->size;
    FOR_EACH (const struct node *, position, custody->constants[BEARING_POSITION])
        if (is_boundary(candidate, position->value) && is_fixed_number(candidate, position))
            forbid_edits(survey, candidate, position, "a size or a position");
    FOR_EACH (const struct node *, length, custody->constants[BEARING_LENGTH]) {
        if (length->value == size && is_fixed_number(candidate, length))
            forbid_edits(survey, candidate, length, "a size or a position");
        else if (is_tight(length->value, size) && is_fixed_number(candidate, length))
            embedding_limit(limits_of(survey, candidate), length->value);
    }
    FOR_EACH (const struct node *, constant, custody->constants[BEARING_DIGEST])
        if (is_checksum(constant))
            forbid_edits(survey, candidate, constant, "a checksum");
}

/* As "__global float", which the local that stands in for a parameter repeats. */
static bool is_type_only(const char *needle)
{
    g_auto(GStrv) words = g_strsplit_set(needle, " *", -1);
    for (char **word = words; *word; word++)
        if (**word && !is_type_name(*word) && !name_is_any(*word, "__global global const unsigned restrict"))
            return false;
    return true;
}

/* A search for part of a parameter list finds something else afterwards, unless it is for a single word of a type. */
static bool lies_in_list(const struct candidate *candidate, const char *needle)
{
    const struct source *text = candidate->text.source;
    const size_t size = strlen(needle);
    if (size < SHORTEST_NEEDLE || !needle[strspn(needle, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
        return false;
    FOR_EACH (const struct signature *, signature, candidate->signatures) {
        const struct token *close = signature->open ? token_partner(signature->open) : NULL;
        if (!close)
            continue;
        const uint32_t begin = signature->open->span.end, end = (signature->body ? signature->body : close)->span.end;
        const char *from = text->bytes + (begin >= size ? begin - size + 1 : 0), *found = strstr(from, needle);
        if (found && found < text->bytes + end && found + size <= text->bytes + signature->whole.end &&
            !is_type_only(needle))
            return true;
    }
    return false;
}

/* The constant with which a host may take a parameter list apart, or NULL. */
static const struct node *inspection_of(const struct candidate *candidate, const struct custody *custody)
{
    const struct node *divider = NULL;
    bool finds_kernels = false;
    FOR_EACH (const struct node *, needle, custody->constants[BEARING_NEEDLE]) {
        const char letter[] = {(char)needle->value, '\0'}, *text = needle->kind == NODE_STRING ? needle->text : letter;
        if (list_has(candidate->text.carriers, needle))
            continue;
        if (lies_in_list(candidate, text))
            return needle;
        const char *bracket = strstr(text, "\\(");
        if ((strpbrk(text, ",)") && !text[strspn(text, ",() ")]) || (bracket && strchr(bracket + 2, '(')))
            divider = needle;
        FOR_EACH (const struct signature *, signature, candidate->signatures)
            finds_kernels |= strstr(text, "kernel") || strstr(text, "void") ||
                             (signature->name && strstr(text, token_name(signature->name)));
    }
    return finds_kernels ? divider : NULL;
}

/* A text stays whole when placeholders are replaced, but a search for less than a word would find new code too.
 * A search in one of its lines may decide which lines are kept. */
static const struct node *first_break(const struct candidate *candidate, const struct custody *custody)
{
    if (!custody->break_in && custody->search && is_in_lines(candidate, custody))
        return custody->search;
    FOR_EACH (const struct node *, needle, custody->break_in ? NULL : custody->constants[BEARING_NEEDLE])
        if (needle->kind != NODE_STRING || strpbrk(needle->text, "\n\t\r#") ||
            name_is_any(needle->text, "/ // /* */ \\ \"") || needle->text[strspn(needle->text, " ")] == '\0')
            return needle;
    return custody->break_in ? custody->break_in : custody->test;
}

static void apply_custody(struct kernel_survey *survey, struct candidate *candidate, const struct custody *custody,
                          bool is_built)
{
    struct kernel_text *text = &candidate->text;
    const struct node *line_count = is_built ? line_count_of(survey->project, candidate, custody) : NULL;
    const struct node *inspection = inspection_of(candidate, custody);
    const struct node *broken = line_count ? line_count : first_break(candidate, custody);
    if (is_built && broken && !text->may_be_cut) {
        struct span at = node_place(broken);
        project_explain(survey->project, "%s:%u: the text of %s may not stay whole here", at.source->name,
                        span_position(at).line, candidate->home->name);
        text->may_be_cut = true;
    }
    text->is_searched |=
        is_built && broken && (custody->picks_characters || custody->constants[BEARING_NEEDLE]->len > 0);
    text->may_lose_parts |= is_built && broken && (custody->break_in || !custody->test || custody->line_ends->len > 0);
    text->inspection = inspection ? node_place(inspection) : text->inspection;
    if (line_count)
        limits_of(survey, candidate)->keeps_lines = true;
    if (is_built && custody->line_ends->len > 0 && !candidate->literal && !text_needs_line_ends(candidate->home))
        limits_of(survey, candidate)->loses_line_ends = true;
    read_numbers(survey, candidate, custody);
}

static void follow_names(struct kernel_survey *survey, const struct node *root)
{
    FOR_EACH_NODE (node, root) {
        const struct custody *custody = NULL;
        FOR_EACH (struct candidate *, file,
                  node->kind == NODE_STRING && strchr(node->text, '.') ? survey->candidates : NULL) {
            if (file->literal || !file->is_named || !g_str_has_suffix(node->text, path_base_name(file->home->path)) ||
                !lists_meet(file->text.programs, node->unit->programs))
                continue;
            custody = custody ? custody : custody_after(survey->project, node, true);
            apply_custody(survey, file, custody, false);
        }
    }
}

void read_handling(struct kernel_survey *survey)
{
    struct project *project = survey->project;
    g_autoptr(GPtrArray) builders = g_ptr_array_new();
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_CREATE_PROGRAM)
            continue;
        const struct custody *custody = custody_before(project, call);
        list_merge(builders, call->unit->programs);
        FOR_EACH (struct candidate *, candidate, survey->candidates)
            if (lists_meet(candidate->text.programs, call->unit->programs))
                apply_custody(survey, candidate, custody, true);
    }
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        /* Then code that is not seen builds it. */
        candidate->text.may_be_cut |=
            candidate->text.programs->len > 0 && !lists_meet(candidate->text.programs, builders);
        FOR_EACH (const struct node *, carrier, candidate->may_hold_kernels ? candidate->text.carriers : NULL)
            apply_custody(survey, candidate, custody_after(project, carrier, false),
                          !lists_meet(carrier->unit->programs, builders));
    }
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (const struct node *, root, unit->roots)
            follow_names(survey, root);
}
