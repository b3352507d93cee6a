/* Where a node ends. In plain text libclang knows, but for a closing bracket or a `;`. Inside a macro the end follows
 * from the node's kind and its children's ends. Every function here gives NOWHERE rather than a guess. */
#include "frontend/worker/lowering.h"

static int after(int index, int count)
{
    return index == NOWHERE ? NOWHERE : index + count;
}

static int child_end(const struct node_draft *draft, unsigned index)
{
    const struct node_draft *child = index < draft->node.count ? draft_of(draft->node.children[index]) : NULL;
    return child && child->run.stream == draft->run.stream ? child->run.last : NOWHERE;
}

/* The closing bracket of a group that opens at the index. */
static int group_end(const struct node_draft *draft, int open)
{
    int close = stream_partner(draft->run.stream, open);
    return close > open ? close : NOWHERE;
}

/* The end of the last child that is written, or `otherwise` if there is none. */
static int tail_end(const struct node_draft *draft, int otherwise)
{
    int end = otherwise;
    for (unsigned i = 0; i < draft->node.count; i++) {
        const struct node_draft *child = draft_of(draft->node.children[i]);
        if (!child->run.stream)
            continue;
        if (child_end(draft, i) == NOWHERE && i + 1 == draft->node.count)
            return NOWHERE;
        end = child_end(draft, i) == NOWHERE ? NOWHERE : MAX(end, child_end(draft, i));
    }
    return end;
}

/* The `>` of the template arguments that open at the index. */
static int angle_end(const struct node_draft *draft, int open)
{
    const struct stream *stream = draft->run.stream;
    int depth = 0;
    for (int i = open; stream_at(stream, i) && !stream_has(stream, i, ";"); i = MAX(i, group_end(draft, i)) + 1) {
        depth += stream_has(stream, i, "<") - stream_has(stream, i, ">") - 2 * stream_has(stream, i, ">>");
        if (depth <= 0)
            return depth == 0 ? i : NOWHERE;
    }
    return NOWHERE;
}

static int name_end(const struct node_draft *draft)
{
    const struct symbol *symbol = draft->node.symbol;
    if (stream_has(draft->run.stream, draft->name, "operator") || stream_has(draft->run.stream, draft->name, "~"))
        return NOWHERE;
    bool has_arguments = symbol && symbol->kind == SYMBOL_FUNCTION && symbol->is_instance &&
                         stream_has(draft->run.stream, after(draft->name, 1), "<");
    return has_arguments ? angle_end(draft, draft->name + 1) : draft->name;
}

static int string_end(const struct node_draft *draft)
{
    int last = draft->run.first;
    while (stream_at(draft->run.stream, last + 1) && stream_at(draft->run.stream, last + 1)->kind == TOKEN_STRING)
        last++;
    return last;
}

/* The brackets after a type's or a variable's name, as in `cl::Buffer(...)` and `buffer{...}`. */
static int construction_end(const struct node_draft *draft)
{
    const struct stream *stream = draft->run.stream;
    int next = draft->run.first;
    while (stream_at(stream, next) && (stream_at(stream, next)->kind == TOKEN_WORD || stream_has(stream, next, "::")))
        next = stream_has(stream, next + 1, "<") ? after(angle_end(draft, next + 1), 1) : next + 1;
    return stream_has(stream, next, "[") ? NOWHERE : group_end(draft, next);
}

static int call_end(const struct node_draft *draft)
{
    const struct node *node = &draft->node;
    bool starts_with_operand = node->count > 1 && draft_of(node->children[1])->run.first == draft->run.first;
    if (node->children[0]->kind == NODE_EMPTY)
        return starts_with_operand ? tail_end(draft, NOWHERE) : construction_end(draft);
    const char *name = node->symbol ? node->symbol->name : "";
    if (g_str_equal(name, "operator()") || g_str_equal(name, "operator[]"))
        return group_end(draft, after(child_end(draft, 1), 1));
    if (g_str_has_prefix(name, "operator") && name[8] != '_' && !g_ascii_isalnum(name[8]))
        return tail_end(draft, NOWHERE);
    return group_end(draft, after(child_end(draft, 0), 1));
}

static int variable_end(const struct node_draft *draft)
{
    const struct stream *stream = draft->run.stream;
    int last = draft->name;
    while (last != NOWHERE && group_end(draft, last + 1) != NOWHERE)
        last = group_end(draft, last + 1);
    if (last != NOWHERE && stream_has(stream, last + 1, "="))
        return tail_end(draft, NOWHERE);
    return last != NOWHERE && stream_has(stream, last + 1, ")") && draft->node.type->kind == TYPE_POINTER &&
                   stream_at(stream, last)->enclosing > draft->run.first
               ? NOWHERE
               : last;
}

static int list_end(const struct node_draft *draft)
{
    int close = group_end(draft, draft->run.first);
    if (node_starts_with(&draft->node, "{"))
        return close;
    return close == NOWHERE ? construction_end(draft) : group_end(draft, close + 1);
}

static int end_in_macro(const struct node_draft *draft)
{
    const struct node *node = &draft->node;
    int first = draft->run.first;
    switch (node->kind) {
    case NODE_UNKNOWN:
    case NODE_NEW:
        return NOWHERE;
    case NODE_NAME:
    case NODE_MEMBER:
        return name_end(draft);
    case NODE_STRING:
        return string_end(draft);
    case NODE_NUMBER:
        return stream_at(draft->run.stream, first)->kind == TOKEN_WORD ? MAX(first, construction_end(draft)) : first;
    case NODE_PAREN:
    case NODE_BLOCK:
    case NODE_STATEMENTS:
        return group_end(draft, first);
    case NODE_LIST:
        return list_end(draft);
    case NODE_SIZEOF:
        return MAX(group_end(draft, first + 1), tail_end(draft, NOWHERE));
    case NODE_VA_ARG:
        return group_end(draft, first + 1);
    case NODE_CALL:
        return call_end(draft);
    case NODE_INDEX:
        return group_end(draft, after(child_end(draft, 0), 1));
    case NODE_SWIZZLE:
        return after(child_end(draft, 0), 2);
    case NODE_UNARY:
        return after(child_end(draft, 0), node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT);
    case NODE_GOTO:
        return node->symbol ? first + 1 : NOWHERE;
    case NODE_VARIABLE:
        return variable_end(draft);
    case NODE_LAMBDA:
        return draft->run.last;
    case NODE_FUNCTION:
        return child_end(draft, node->count - 1);
    case NODE_THIS:
    case NODE_EMPTY:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
    case NODE_THROW:
        return tail_end(draft, first);
    default:
        return tail_end(draft, NOWHERE);
    }
}

/* libclang leaves out the `;` of a statement, and so of any statement that ends with it. */
static bool lacks_semicolon(const struct node *node, bool ends_in_brace)
{
    if (node->kind == NODE_DO || node->kind == NODE_DECLARATION ||
        (node->kind >= NODE_GOTO && node->kind <= NODE_RETURN))
        return true;
    if (node->kind < NODE_IF || node->kind > NODE_LABEL)
        return false;
    const struct node *last = node->children[node->count - 1];
    if (node->kind == NODE_IF && !draft_of(last)->run.stream)
        last = node->children[2];
    return !ends_in_brace || last->kind >= NODE_NAME || last->kind == NODE_UNKNOWN;
}

static int node_end(const struct node_draft *draft, int reported)
{
    struct lexeme_run run = draft->run;
    const struct lexeme *lexeme = stream_at(run.stream, reported);
    run.last = lexeme && !lexeme->origin->inner ? reported : end_in_macro(draft);
    if (run.last < run.first)
        return NOWHERE;
    for (unsigned i = 0; i < draft->node.count && draft->node.kind != NODE_BLOCK; i++)
        run.last = MAX(run.last, child_end(draft, i));
    int last = run_closed(run);
    if (last == NOWHERE || stream_has(run.stream, last, ";") ||
        !lacks_semicolon(&draft->node, stream_has(run.stream, last, "}")))
        return last;
    return stream_has(run.stream, last + 1, ";") ? last + 1 : NOWHERE;
}

static void widen(struct span *span, const struct lexeme *lexeme)
{
    if (lexeme && lexeme->origin->written.source == span->source)
        span->end = MAX(span->end, lexeme->origin->written.end);
}

void place_node(struct parse *parse, struct node_draft *draft)
{
    struct lexeme_run *run = &draft->run;
    if (!run->stream)
        return;
    struct node *node = &draft->node;
    struct span end = location_expanded(parse, clang_getRangeEnd(draft->extent));
    bool ends_here = end.source == run->stream->source;
    bool ends_in_argument = clang_getRangeEnd(draft->extent).int_data != run->stream->base + end.end;
    int reported = ends_here ? stream_before(parse, run->stream, end.end + ends_in_argument) : NOWHERE;
    run->last = run->first != NOWHERE && ends_here ? node_end(draft, reported) : NOWHERE;
    /* The branch that `if constexpr` discards becomes an empty block, whatever its text. */
    if (run->last != NOWHERE && (node->kind != NODE_BLOCK || node_starts_with(node, "{")))
        node->place = run_spelling(*run, &node->spelling);

    node->expansion = location_expanded(parse, clang_getRangeStart(draft->extent));
    if (run->first != NOWHERE)
        node->expansion = stream_at(run->stream, run->first)->origin->written;
    widen(&node->expansion, stream_at(run->stream, run->last != NOWHERE ? run->last : reported));
}
