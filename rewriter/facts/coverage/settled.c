/* Constants and sizes that depend on the build. */
#include "facts/coverage/settled.h"

#include "facts/coverage/coverage.h"
#include "facts/coverage/rivals.h"
#include "model/known_call.h"
#include "scan/scan.h"

static void unsettle(struct node *node)
{
    for (; node && (node->has_value || node->kind == NODE_STRING); node = node->parent) {
        node->has_value = false;
        node->is_unsettled = true;
    }
}

/* The arguments of a known call stay, since a macro that only wraps one does not change them. */
static void unsettle_all(struct node *root, bool in_known_calls)
{
    for (struct node *node = root; node;
         node = !in_known_calls && call_known(node) ? node_after(node, root) : node_next(node, root))
        unsettle(node);
}

static bool type_varies(struct rivalry *rivalry, const struct type *type)
{
    for (; type; type = type->kind == TYPE_ARRAY ? type->element : NULL)
        if ((type->alias && name_varies(rivalry, type->alias)) ||
            (type->kind == TYPE_RECORD && name_varies(rivalry, type->name)))
            return true;
    return false;
}

/* A variable's own name does not matter to its size, but the text of its declaration does. */
static bool size_varies(struct rivalry *rivalry, const struct node *size)
{
    const struct node *operand = node_unparen(node_child(size, 0));
    if (!operand)
        return text_varies(rivalry, size->spelling.source ? size->spelling : size->expansion);
    FOR_EACH_NODE (part, operand) {
        const struct node *declaration =
            part->symbol && !type_is_memory(operand->type) ? part->symbol->definition : NULL;
        if (!node_is(declaration, NODE_VARIABLE))
            continue;
        struct span text =
            node_is(declaration->parent, NODE_DECLARATION) ? declaration->parent->expansion : declaration->expansion;
        if (declaration->count && declaration->children[0]->expansion.source == text.source)
            text.end = declaration->children[0]->expansion.begin;
        if (text_varies(rivalry, text))
            return true;
    }
    return type_varies(rivalry, operand->type);
}

/* A handle's size counts too: it is given to OpenCL, which expects that of the target. */
static bool has_one_size_everywhere(const struct node *size)
{
    static const char FIXED[] = "sizeof const signed unsigned char short int float double int8_t uint8_t int16_t "
                                "uint16_t int32_t uint32_t int64_t uint64_t";
    const struct type *type = size->count ? type_referent(size->children[0]->type) : NULL;
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    if (type)
        return type_is_memory(type) || name_is_any(type->alias ? type->alias : "", FIXED) ||
               g_str_has_prefix(type->alias ? type->alias : "", "cl_") || name_is_any(type->name, FIXED);
    FOR_EACH_TOKEN_IN (token, size->spelling)
        if (!token_is_any(token, FIXED) && !token_is_any(token, "( )") && !g_str_has_prefix(token_name(token), "cl_"))
            return false;
    return size->spelling.source != NULL;
}

/* The macro whose use spells exactly this expression, or NULL. */
static const char *macro_spelling(const struct node *node)
{
    struct span text = node->spelling;
    bool is_plain = node->place == PLACE_FILE && (node->count ? node->children[node->count - 1]->place == PLACE_FILE
                                                              : !node->has_value && node->kind != NODE_STRING);
    if (is_plain || !text.source || g_ascii_isdigit(text.source->bytes[text.begin]))
        return NULL;
    const struct token *name = token_from(text.source, text.begin), *last = name;
    if (name && name->span.end < text.end)
        last = token_is(token_next(name), "(") ? token_partner(token_next(name)) : NULL;
    return last && last->span.end == text.end && name->kind == TOKEN_WORD ? token_name(name) : NULL;
}

static void judge_expression(struct rivalry *rivalry, struct node *node)
{
    const char *macro = macro_spelling(node);
    if (macro && !node_is_statement(node) &&
        (node->has_value || node->kind == NODE_STRING ? name_varies : name_has_rival)(rivalry, macro))
        unsettle_all(node, false);
    if (!node->has_value)
        return;
    bool is_named = node->symbol && !node->symbol->is_system && node->kind != NODE_CALL;
    if (node->kind == NODE_SIZEOF ? size_varies(rivalry, node)
        : is_named                ? name_varies(rivalry, node->symbol->name)
                                  : node->place == PLACE_NONE && !node->count && node->kind != NODE_DEFAULT &&
                         text_varies(rivalry, node->expansion))
        unsettle(node);
}

/* A statement with an #if inside may be another expression altogether, and store something else. */
static void tear(struct project *project, struct node *statement)
{
    struct node *function = node_function(statement);
    unsettle_all(statement, true);
    if (!function)
        return;
    struct node *unseen = unseen_new(project, statement->unit, statement->expansion, "a statement with an #if inside");
    GPtrArray *mentions = arena_list(project->arena);
    FOR_EACH_NODE (node, statement) {
        bool is_target = node->kind == NODE_VARIABLE ||
                         ((node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node_may_be_written(node));
        if (!is_target || !node->symbol || node->symbol->kind > SYMBOL_FIELD)
            continue;
        struct node *mention = ARENA_NEW(project->arena, struct node);
        *mention = (struct node){.kind = NODE_NAME,
                                 .is_parsed_elsewhere = true,
                                 .type = type_referent(node->symbol->type),
                                 .symbol = node->symbol,
                                 .spelling = node_place(node),
                                 .expansion = node_place(node),
                                 .parent = unseen,
                                 .unit = node->unit};
        g_ptr_array_add(mentions, mention);
    }
    unseen->children = (struct node **)mentions->pdata;
    unseen->count = mentions->len;
    unseen->is_parsed_elsewhere = true;
    if (!unseen->count)
        return;
    unseen_insert(project->arena, function, unseen);
    g_ptr_array_add(unit_base(statement->unit)->unseen, unseen);
}

static bool holds_conditional(struct span text)
{
    FOR_EACH_TOKEN_IN (token, text)
        if (token->starts_directive && directive_of(token)->branch)
            return true;
    return false;
}

static bool is_simple_statement(const struct node *node)
{
    if (!node->parent)
        return node->kind == NODE_VARIABLE;
    bool is_simple = node->kind >= NODE_NAME || node->kind == NODE_DECLARATION || node->kind == NODE_RETURN;
    return is_simple && node->parent->kind < NODE_NAME && node->parent->kind != NODE_VARIABLE &&
           node->parent->kind != NODE_RETURN;
}

void unsettle_constants(struct project *project, struct unit *unit)
{
    struct rivalry *rivalry = rivalry_of(project, unit);
    g_autoptr(GPtrArray) torn = g_ptr_array_new();
    bool has_other_sizes = scan_has_other_sizes(project, unit);
    FOR_EACH (struct node *, root, unit->roots) {
        bool has_branches = root->unit == unit && holds_conditional(root->expansion);
        FOR_EACH_NODE (node, root->unit == unit ? root : NULL) {
            if (node->kind >= NODE_NAME)
                judge_expression(rivalry, node);
            if (has_other_sizes && node->kind == NODE_SIZEOF && !has_one_size_everywhere(node))
                unsettle(node);
            if (!has_branches || !is_simple_statement(node))
                continue;
            /* An expression ends before its `;`, and a branch may lie between the two. */
            const struct token *after = token_from(node->expansion.source, node->expansion.end);
            bool is_open = node->kind >= NODE_NAME && !macro_spelling(node) && after && after->starts_directive;
            if (is_open || span_has_directive(node->expansion))
                g_ptr_array_add(torn, node);
        }
    }
    FOR_EACH (struct node *, statement, torn)
        tear(project, statement);
}

struct answer value_is_settled(const struct node *expression)
{
    FOR_EACH_NODE (node, expression)
        if (node->is_unsettled)
            return answer_unknown(node_place(node), "another build gives it another value");
    return answer_of(true);
}
