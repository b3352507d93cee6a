/* Initialiser lists. libclang shows them as written, so this file does what the compiler does: it follows designators
 * and puts back the braces that were left out. */
#include "frontend/worker/lowering.h"

/* One value as written, and the fields that its designators name. */
struct item {
    struct node *value;
    GArray *path; /* CXCursor: a field's reference or an index; NULL without designators */
    unsigned step;
};

struct items {
    struct item *all;
    unsigned count, next;
};

static void fill(struct lowering *lowering, struct node *list, CXType type, struct items *items, bool is_braced);

static bool is_designated(CXCursor cursor)
{
    if (cursor.kind != CXCursor_UnexposedExpr || clang_getCursorType(cursor).kind != CXType_Void)
        return false;
    g_autoptr(GArray) children = cursor_children(cursor);
    return children->len > 1;
}

static struct item lower_item(struct lowering *lowering, CXCursor cursor)
{
    if (!is_designated(cursor))
        return (struct item){.value = lower(lowering, cursor)};
    GArray *path = arena_adopt(lowering->arena, cursor_children(cursor), (GDestroyNotify)g_array_unref);
    struct item item = {.value = lower(lowering, cursor_at(path, path->len - 1)), .path = path};
    g_array_set_size(path, path->len - 1);
    return item;
}

static CXCursor designator_of(const struct item *item)
{
    return item->path ? cursor_at(item->path, item->step) : clang_getNullCursor();
}

static bool is_inside(const struct item *item)
{
    return !clang_Cursor_isNull(designator_of(item));
}

/* Whether the value begins the members of an object of this type, rather than being all of it. */
static bool elides_braces(const struct type *type, CXType written, const struct node *value)
{
    if (value->kind == NODE_LIST && (node_starts_with(value, "{") || value->type->kind == type->kind))
        return false;
    if (type->kind == TYPE_ARRAY)
        return value->kind != NODE_STRING || type->element->kind != TYPE_INTEGER;
    if (type->kind != TYPE_RECORD || value->type->name == type->name || value->type->kind == TYPE_OTHER)
        return false;
    bool is_library_class = type->is_system && !clang_isPODType(written);
    return !is_library_class || type->name == g_intern_string("std::array");
}

static struct node *take_value(struct lowering *lowering, CXType written, struct items *items)
{
    struct item *item = &items->all[items->next];
    struct type *type = lower_type(lowering, written);
    unsigned before = items->next;
    if (is_inside(item) || elides_braces(type, written, item->value)) {
        struct node *list = node_implicit(lowering, NODE_LIST, type);
        list->expansion = item->value->expansion;
        fill(lowering, list, written, items, false);
        if (items->next > before)
            return list;
    }
    items->next++;
    return item->value;
}

/* A list without braces ends at the next designator that is not meant for it. */
static bool has_item(const struct items *items, const struct node *list, bool is_braced)
{
    return items->next < items->count && (is_braced || !list->count || !items->all[items->next].path);
}

static int64_t designated_index(CXCursor designator)
{
    CXEvalResult result = clang_isExpression(designator.kind) ? clang_Cursor_Evaluate(designator) : NULL;
    int64_t index = result ? clang_EvalResult_getAsLongLong(result) : 0;
    clang_EvalResult_dispose(result);
    return index;
}

/* Elements that a designator passes over are NODE_EMPTY, as long as the gap is small. */
static void fill_array(struct lowering *lowering, struct node *list, CXType type, struct items *items, bool is_braced)
{
    enum { WIDEST_GAP = 4096 };
    while (has_item(items, list, is_braced) && (is_braced || list->count < list->type->count)) {
        struct item *item = &items->all[items->next];
        int64_t index = is_inside(item) ? designated_index(designator_of(item)) : list->count;
        item->step += is_inside(item);
        struct node *value = take_value(lowering, clang_getElementType(type), items);
        while (index > list->count && index - list->count < WIDEST_GAP)
            node_add(lowering, list, NULL);
        if (index >= 0 && index < list->count && list->children[index]->kind == NODE_EMPTY)
            list->children[index] = value;
        else
            node_add(lowering, list, value);
    }
}

/* Steps over the item's designator, which may name a field of an anonymous member. */
static CXCursor take_designated_field(struct lowering *lowering, struct item *item, struct node *entry)
{
    CXCursor designator = designator_of(item);
    item->step++;
    entry->name = location_token(lowering->parse, clang_getCursorLocation(designator));
    return clang_getCursorReferenced(designator);
}

static void fill_record(struct lowering *lowering, struct node *list, CXType type, struct items *items, bool is_braced)
{
    g_autoptr(GArray) fields = record_fields(type);
    unsigned next = 0, bases = is_braced && list->type->bases ? list->type->bases->len : 0;
    while (has_item(items, list, is_braced)) {
        struct item *item = &items->all[items->next];
        struct node *entry = node_implicit(lowering, NODE_ENTRY, NULL);
        while (clang_Cursor_isBitField(cursor_at(fields, next)) &&
               !lower_symbol(lowering, cursor_at(fields, next))->name[0])
            next++;
        CXCursor field = is_inside(item) ? take_designated_field(lowering, item, entry) : cursor_at(fields, next);
        bool is_base = list->count < bases && !item->path;
        if (field.kind != CXCursor_FieldDecl && !is_braced)
            return;
        if (field.kind != CXCursor_FieldDecl || is_base) {
            entry->kind = NODE_UNKNOWN;
            node_add(lowering, entry, items->all[items->next++].value);
        } else {
            entry->symbol = lower_symbol(lowering, field);
            entry->type = entry->symbol->type;
            node_add(lowering, entry, take_value(lowering, clang_getCursorType(field), items));
            next = list->type->is_union ? fields->len : (unsigned)entry->symbol->index + 1;
        }
        entry->expansion = entry->children[0]->expansion;
        node_add(lowering, list, entry);
    }
}

static void fill(struct lowering *lowering, struct node *list, CXType type, struct items *items, bool is_braced)
{
    type = clang_getCanonicalType(type);
    if (list->type->kind == TYPE_RECORD)
        fill_record(lowering, list, type, items, is_braced);
    else if (list->type->kind == TYPE_ARRAY)
        fill_array(lowering, list, type, items, is_braced);
    while (is_braced && items->next < items->count)
        node_add(lowering, list, items->all[items->next++].value);
}

static enum CXChildVisitResult count_literals(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    int64_t *count = data;
    if (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_UnaryOperator ||
        cursor.kind == CXCursor_InitListExpr)
        return CXChildVisit_Recurse;
    bool is_literal = cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_FloatingLiteral ||
                      cursor.kind == CXCursor_CharacterLiteral;
    *count = is_literal ? *count + 1 : 0;
    return is_literal ? CXChildVisit_Continue : CXChildVisit_Break;
}

/* Weights, images and tables: a node for each number would cost a hundred times their size and tell nothing. */
static bool is_bulk_data(const struct type *type, CXCursor braces)
{
    enum { MOST_LITERALS = 4096 };
    const struct type *element = type;
    while (element->kind == TYPE_ARRAY)
        element = element->element;
    int64_t count = 0;
    if (type->kind == TYPE_ARRAY && (element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT))
        clang_visitChildren(braces, count_literals, &count);
    return count > MOST_LITERALS;
}

struct node *lower_list(struct lowering *lowering, CXCursor whole, CXCursor braces)
{
    struct node *node = node_open(lowering, NODE_LIST, whole);
    g_autoptr(GArray) operands = cursor_operands(braces);
    if (is_bulk_data(node->type, braces)) {
        node_add(lowering, node, lower(lowering, cursor_at(operands, 0)));
        node_add(lowering, node, node_implicit(lowering, NODE_UNKNOWN, node->type->element));
        return node_close(lowering, node);
    }
    struct item *all = ARENA_ARRAY(lowering->arena, struct item, operands->len + 1);
    struct items items = {all, operands->len, 0};
    for (unsigned i = 0; i < items.count; i++)
        all[i] = lower_item(lowering, cursor_at(operands, i));
    bool is_copy = items.count == 1 && !all[0].path && node->type->kind == TYPE_RECORD &&
                   all[0].value->type->name == node->type->name;
    if (is_copy) {
        node->kind = NODE_PAREN;
        node_add(lowering, node, all[0].value);
    } else {
        fill(lowering, node, clang_getCursorType(whole), &items, true);
    }
    return node_close(lowering, node);
}
