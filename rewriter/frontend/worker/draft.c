/* Building nodes, and listing cursors. */
#include "frontend/worker/lowering.h"

#include <string.h>

struct node *node_implicit(struct lowering *lowering, enum node_kind kind, struct type *type)
{
    struct node_draft *draft = ARENA_NEW(lowering->arena, struct node_draft);
    draft->node = (struct node){.kind = kind, .type = type ? type : lowering->unknown_type, .unit = lowering->unit};
    draft->run = (struct lexeme_run){NULL, NOWHERE, NOWHERE};
    draft->name = NOWHERE;
    return &draft->node;
}

struct node *node_implicit_member(struct lowering *lowering, struct node *object, struct symbol *field)
{
    struct node *member = node_implicit(lowering, NODE_MEMBER, field->type);
    member->symbol = field;
    node_add(lowering, member, object);
    return member;
}

struct node *node_implicit_this(struct lowering *lowering, struct type *record)
{
    return node_implicit(lowering, NODE_THIS, type_pointer_to(lowering, record ? record : lowering->unknown_type));
}

static int floor_in(const struct lowering *lowering, const struct stream *stream)
{
    return lowering->floor.stream == stream ? lowering->floor.first : 0;
}

struct node *node_open(struct lowering *lowering, enum node_kind kind, CXCursor cursor)
{
    struct type *type = clang_isExpression(cursor.kind) ? lower_type(lowering, clang_getCursorType(cursor)) : NULL;
    struct node_draft *draft = draft_of(node_implicit(lowering, kind, type));
    draft->extent = clang_getCursorExtent(cursor);
    draft->outer = lowering->floor;
    CXSourceLocation begin = clang_getRangeStart(draft->extent);
    struct stream *stream = draft->run.stream = stream_of(lowering->parse, begin);
    if (stream)
        draft->run.first = stream_find(lowering->parse, stream, begin, floor_in(lowering, stream));
    if (draft->run.first != NOWHERE)
        lowering->floor = draft->run;
    return &draft->node;
}

struct node *node_close(struct lowering *lowering, struct node *node)
{
    place_node(lowering->parse, draft_of(node));
    lowering->floor = draft_of(node)->outer;
    return node;
}

void node_add(struct lowering *lowering, struct node *parent, struct node *child)
{
    struct node_draft *draft = draft_of(parent);
    if (!parent->children || parent->count == draft->capacity) {
        draft->capacity = MAX(2, draft->capacity * 2);
        struct node **children = ARENA_ARRAY(lowering->arena, struct node *, draft->capacity);
        if (parent->children)
            memcpy((void *)children, (void *)parent->children, parent->count * sizeof *children);
        parent->children = children;
    }
    parent->children[parent->count++] = child ? child : node_implicit(lowering, NODE_EMPTY, NULL);
}

void node_name_at(struct lowering *lowering, struct node *node, CXSourceLocation name)
{
    struct node_draft *draft = draft_of(node);
    struct stream *stream = draft->run.stream;
    if (stream && stream_of(lowering->parse, name) == stream)
        draft->name = stream_find(lowering->parse, stream, name, floor_in(lowering, stream));
    node->name = location_token(lowering->parse, name);
}

const char *lexeme_text(struct lowering *lowering, const struct node *node, int index)
{
    const struct lexeme *lexeme = stream_at(draft_of(node)->run.stream, index);
    return lexeme ? g_intern_string(arena_copy(lowering->arena, lexeme->text, lexeme->size)) : NULL;
}

bool node_followed_by(const struct node *node, const char *text)
{
    struct lexeme_run run = draft_of(node)->run;
    return run.last != NOWHERE && stream_has(run.stream, run.last + 1, text);
}

bool node_starts_with(const struct node *node, const char *text)
{
    return stream_has(draft_of(node)->run.stream, draft_of(node)->run.first, text);
}

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData cursors)
{
    (void)parent;
    g_array_append_val(cursors, cursor);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult collect_operand(CXCursor cursor, CXCursor parent, CXClientData cursors)
{
    bool is_operand = clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind);
    return is_operand ? collect(cursor, parent, cursors) : CXChildVisit_Continue;
}

static GArray *collected(CXCursor cursor, CXCursorVisitor visitor)
{
    GArray *cursors = g_array_sized_new(false, false, sizeof(CXCursor), 4);
    clang_visitChildren(cursor, visitor, cursors);
    return cursors;
}

GArray *cursor_children(CXCursor cursor)
{
    return collected(cursor, collect);
}

GArray *cursor_operands(CXCursor cursor)
{
    return collected(cursor, collect_operand);
}

CXCursor cursor_at(const GArray *cursors, unsigned index)
{
    return index < cursors->len ? g_array_index(cursors, CXCursor, index) : clang_getNullCursor();
}

CXCursor cursor_last_operand(CXCursor cursor)
{
    g_autoptr(GArray) operands = cursor_operands(cursor);
    return cursor_at(operands, operands->len - 1);
}
