#include "proofs/alignment/varying.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/open_words.h"

unsigned word_variations(struct spellings *spellings, const struct unit *unit, const struct token *word)
{
    unsigned flags = token_flags(words_of(spellings, unit), word);
    return flags & IS_QUALIFIER ? 0 : flags;
}

struct node *pointer_source(const struct node *pointer)
{
    for (;;) {
        pointer = node_unparen(pointer);
        if (pointer->kind != NODE_BINARY || (pointer->op != OP_ADD && pointer->op != OP_SUBTRACT))
            return (struct node *)pointer;
        pointer = node_child(pointer, node_child(pointer, 0)->type->kind == TYPE_INTEGER);
    }
}

struct span cast_type_span(const struct node *cast)
{
    const struct token *open =
        cast->place == PLACE_NONE ? NULL : token_from(cast->spelling.source, cast->spelling.begin);
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    if (!close || close->span.end >= cast->spelling.end)
        return (struct span){0};
    return span_join(token_next(open)->span, token_previous(close)->span);
}

struct span declared_type_span(const struct symbol *symbol)
{
    const struct token *last = symbol ? token_before(symbol->at.source, symbol->at.begin) : NULL, *first = NULL;
    for (const struct token *token = last; token && token->in_directive == last->in_directive;
         token = token_previous(token)) {
        bool ends_list = token_is(token, ",") && symbol->kind == SYMBOL_PARAMETER;
        if (ends_list || (token_is(token, "(") && !token_is(token_next(token), "*")) || token_is(token, ";") ||
            token_is(token, "{") || token_is(token, "}") || token_is(token, "define"))
            break;
        if (token_is(token, ")") && !(token = token_partner(token)))
            return (struct span){0};
        first = token;
    }
    return first ? span_join(first->span, last->span) : (struct span){0};
}

/* The cast, name, member or call that says what a pointer expression points at. */
static const struct node *type_giver(const struct node *pointer)
{
    for (;;) {
        pointer = pointer_source(pointer);
        if (pointer->kind == NODE_CAST || pointer->symbol || !pointer->count)
            return pointer;
        bool is_last = pointer->kind == NODE_CHOICE || pointer->op == OP_COMMA;
        pointer = node_child(pointer, is_last ? pointer->count - 1 : 0);
    }
}

static bool is_macro_parameter(const struct token *token)
{
    const struct directive *directive = directive_of(token);
    return directive && directive->macro && macro_parameter(directive->macro, token, &(bool){false}) >= 0;
}

static void add_word(struct written_type *type, const struct token *word, unsigned flags)
{
    if (flags & MAY_MOVE)
        type->variations |= MAY_CHANGE | MAY_MOVE;
    if (!flags || flags & IS_QUALIFIER)
        return;
    type->variations |= flags;
    type->word = type->word ? type->word : token_name(word);
}

/* Where a macro writes the type, any varying word that the invocation holds may choose it, except in a number. */
static void read_invocation(struct written_type *type, GHashTable *words, const struct node *giver)
{
    const struct node *written = giver->kind == NODE_CAST || !giver->symbol ? giver : giver->symbol->definition;
    if (!written)
        return;
    FOR_EACH_TOKEN_IN (token, written->expansion) {
        bool is_number = false;
        for (const struct node *node = written; node && token_flags(words, token); node = node_next(node, written))
            is_number |= node->type && node->type->kind == TYPE_INTEGER && span_contains(node->spelling, token->span);
        add_word(type, token, is_number ? 0 : token_flags(words, token));
    }
}

/* Reads the words before the first `*` or `[`. A built-in type's name among them settles the matter.
 * Says whether a macro's parameter has a part in the type. */
static bool read_type(struct written_type *type, GHashTable *words)
{
    bool has_parameter = false;
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, type->at) {
        if (depth == 0 && token_is_any(token, "* ["))
            break;
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 0 && builtin_type_size(token->span) && !token_flags(words, token) &&
            !token_is(token_next(token), "##")) {
            *type = (struct written_type){type->at, type->variations & MAY_MOVE ? MAY_CHANGE | MAY_MOVE : 0, NULL};
            return false;
        }
        has_parameter |= is_macro_parameter(token);
        add_word(type, token, is_macro_parameter(token) ? 0 : token_flags(words, token));
    }
    return has_parameter;
}

/* `__typeof__(p)` and `__auto_type` vary as the variable or the value does that they take their type from. */
static unsigned borrowed_variations(struct spellings *spellings, const struct node *giver, struct span type)
{
    const struct node *own = giver->kind == NODE_CAST || !giver->symbol ? giver : giver->symbol->definition;
    const struct node *function = node_function(own);
    if (span_has_word(type, "__auto_type") || span_has_word(type, "auto")) {
        const struct node *value = node_child(own, 0);
        return value && value->type && type_giver(value)->symbol != own->symbol
                   ? written_pointee(spellings, value, (struct span){0}).variations
                   : 0;
    }
    unsigned variations = 0;
    if (span_has_word(type, "__typeof__") || span_has_word(type, "__typeof") || span_has_word(type, "typeof"))
        FOR_EACH_NODE (node, function)
            if (node->kind == NODE_VARIABLE && node->symbol && node->symbol->at.source == type.source &&
                node->symbol->at.end <= type.begin && span_has_word(type, node->symbol->name))
                variations |= written_pointee(spellings, node, (struct span){0}).variations;
    return variations;
}

struct written_type written_pointee(struct spellings *spellings, const struct node *pointer, struct span place)
{
    GHashTable *words = words_of(spellings, pointer->unit);
    const struct node *giver = type_giver(pointer);
    struct written_type type = {.at = giver->kind == NODE_CAST ? cast_type_span(giver)
                                                               : declared_type_span(giver->symbol)};
    bool has_parameter = type.at.source && read_type(&type, words);
    if (has_parameter || !type.at.source)
        read_invocation(&type, words, giver);
    if (type.at.source)
        type.variations |= borrowed_variations(spellings, giver, type.at);
    if (has_parameter && span_contains(macro_around(type.at), place))
        type.variations |= MAY_CHANGE;
    if (pointer->type->element && is_stand_in(pointer->type->element))
        type.variations |= IS_UNKNOWN;
    return type;
}

bool record_may_widen(struct spellings *spellings, const struct unit *unit, const struct type *record)
{
    while (record->kind == TYPE_ARRAY && record->element)
        record = record->element;
    FOR_EACH (const struct symbol *, field, record->fields) {
        struct written_type type = {.at = declared_type_span(field)};
        if (field->type->kind == TYPE_POINTER)
            continue;
        if (type.at.source)
            read_type(&type, words_of(spellings, unit));
        if (type.variations & MAY_WIDEN || is_stand_in(field->type) || record_may_widen(spellings, unit, field->type))
            return true;
    }
    return false;
}
