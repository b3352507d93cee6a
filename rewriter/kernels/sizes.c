/* What a host assumes about the size of a kernel text that it holds, which the migration makes longer.
 *
 * A number that states the size is kept up to date. An array that the text is read, copied or printed into becomes
 * its capacity, and edits that would overflow that are refused. */
#include "facts/link/link.h"
#include "kernels/survey.h"
#include "model/known_call.h"

#include <string.h>

enum {
    NO_ROOM = 1,          /* a capacity that no edit fits */
    ROOM_FOR_VALUES = 32, /* what the other conversions of a format may add */
    LENGTHS_ARGUMENT = 3, /* of clCreateProgramWithSource */
};

static bool calls(const struct node *call, const char *name)
{
    return node_is(call, NODE_CALL) && call->symbol && strcmp(call->symbol->name, name) == 0;
}

/* The argument that a call takes as a printf format and prints into a string, or NULL. */
static const struct node *format_argument(const struct node *call)
{
    const struct symbol *callee = node_is(call, NODE_CALL) ? call->symbol : NULL;
    if (!callee || !callee->is_variadic || !callee->type->arguments || callee->type->arguments->len == 0)
        return NULL;
    bool prints = strstr(callee->name, "sprintf") || strstr(callee->name, "snprintf") ||
                  strstr(callee->name, "_printf") || strcasestr(callee->name, "format");
    return prints ? node_bare(call_argument_at(call, callee->type->arguments->len - 1)) : NULL;
}

/* The variable or field that a pointer is taken from: `text` in `text + used` and in `text.data()`. */
static const struct node *base_of(const struct node *pointer)
{
    FOR_EACH_NODE (node, pointer)
        if ((node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node->symbol &&
            node->symbol->kind != SYMBOL_FUNCTION)
            return node;
    return NULL;
}

/* What a function gives a variable or field. */
static GPtrArray *values_given(struct kernel_survey *survey, const struct node *name)
{
    GPtrArray *values = arena_list(survey->arena);
    if (name->symbol->kind == SYMBOL_LOCAL && node_child(name->symbol->definition, 0))
        g_ptr_array_add(values, node_child(name->symbol->definition, 0));
    FOR_EACH (const struct node *, reference, link_references(survey->project, name->unit, name->symbol))
        if (node_function(reference) == node_function(name) && node_is(reference->parent, NODE_ASSIGN) &&
            node_position(reference) == 0)
            g_ptr_array_add(values, node_child(reference->parent, 1));
    return values;
}

struct measuring {
    struct kernel_survey *survey;
    const GPtrArray *uses; /* of the text */
    GPtrArray *seen;       /* struct symbol */
};

static bool grows_with_text(struct measuring *search, const struct node *size)
{
    FOR_EACH_NODE (node, size) {
        const struct node *user = node_user(node);
        if (list_has(search->uses, node) && (node_is(user, NODE_SIZEOF) || calls(user, "strlen") ||
                                             (calls(user, "snprintf") && node_is_null(call_argument_at(user, 0)))))
            return true;
        FOR_EACH (const struct node *, value,
                  node == base_of(node) && list_add_once(search->seen, node->symbol)
                      ? values_given(search->survey, node)
                      : NULL)
            if (grows_with_text(search, value))
                return true;
    }
    return false;
}

/* Whether the memory behind a pointer is allocated by the text's own length. */
static bool is_made_to_measure(struct measuring *search, const struct node *pointer)
{
    const struct node *base = base_of(pointer);
    FOR_EACH (const struct node *, value,
              base && list_add_once(search->seen, base->symbol) ? values_given(search->survey, base) : NULL) {
        bool allocates = node_is(node_bare(value), NODE_CALL) || node_is(node_bare(value), NODE_NEW);
        if (allocates ? grows_with_text(search, value) : is_made_to_measure(search, value))
            return true;
    }
    return false;
}

/* Whether a word, in a function or outside all, is the array or the macro that holds a text. */
static bool names_text(const struct token *word, const struct node *function, const struct candidate *candidate)
{
    const struct node *holder = candidate->text.carriers->len ? node_user(candidate->text.carriers->pdata[0]) : NULL;
    const GPtrArray *macros = word ? source_macros_named(candidate->home, token_name(word)) : NULL;
    if (macros)
        return macros->len == 1 && span_contains(((struct macro *)macros->pdata[0])->body, candidate->literal->extent);
    if (!node_is(holder, NODE_VARIABLE) || !token_is(word, holder->symbol->name) || holder->type->kind != TYPE_ARRAY ||
        holder->type->element->size != 1)
        return false;
    FOR_EACH_NODE (node, function)
        if (node->kind == NODE_VARIABLE && node->symbol->name == holder->symbol->name)
            return span_equal(node->name, holder->name);
    return !node_function(holder);
}

/* Whether a size is a sum with the text's `sizeof` as a term, or as a factor of one. */
static bool adds_size_of(struct span size, const struct node *function, const struct candidate *candidate)
{
    bool is_added = false, is_subtracted = false;
    FOR_EACH_TOKEN_IN (token, size) {
        if (token->kind == TOKEN_PUNCTUATION && !token_is_any(token, "+ - * ( )"))
            return false;
        is_subtracted = token_is(token, "-") || (is_subtracted && !token_is(token, "+"));
        if (token_is(token, "sizeof") && !is_subtracted) {
            const struct token *operand = token_next(token);
            bool is_enclosed = token_is(operand, "(") && token_is(token_next(token_next(operand)), ")");
            is_added |= names_text(is_enclosed ? token_next(operand) : operand, function, candidate);
        } else if (token_is(token, "(") && token_partner(token)) {
            token = token_partner(token);
        }
    }
    return is_added;
}

bool is_sized_by_text(const struct node *room, const struct candidate *candidate)
{
    if (!room || !candidate->literal)
        return false;
    const struct symbol *array = node_variable(room->kind == NODE_SIZEOF ? node_child(room, 0) : room);
    if (!array || array->type->kind != TYPE_ARRAY || !array->definition)
        return room->place == PLACE_FILE && room->type->kind == TYPE_INTEGER &&
               adds_size_of(room->spelling, node_function(room), candidate);
    const struct token *open = array->at.source ? token_from(array->at.source, array->at.end) : NULL;
    const struct token *close = token_is(open, "[") ? token_partner(open) : NULL;
    return close && adds_size_of((struct span){array->at.source, open->span.end, close->span.begin},
                                 node_function(array->definition), candidate);
}

/* The room that a call has for the string that it writes: 0 if there is no fixed limit. */
static int64_t room_of(struct kernel_survey *survey, const struct node *call, const struct candidate *candidate,
                       const GPtrArray *uses)
{
    const struct node *target = node_bare(call_argument_at(call, 0)), *bound = call_argument_at(call, 1);
    if (calls(call, "snprintf") && bound && bound->has_value && !is_sized_by_text(node_bare(bound), candidate))
        return bound->value;
    bool writes = calls(call, "snprintf") || calls(call, "sprintf") || calls(call, "strcpy") || calls(call, "strcat") ||
                  calls(call, "strncpy") || calls(call, "strncat");
    if (!writes || !target || node_is_null(target))
        return 0;
    if (target->type->kind == TYPE_ARRAY)
        return is_sized_by_text(target, candidate) ? 0 : target->type->size;
    return is_made_to_measure(&(struct measuring){survey, uses, arena_list(survey->arena)}, target) ? 0 : NO_ROOM;
}

static GPtrArray *uses_of(struct kernel_survey *survey, const struct node *carrier)
{
    const struct node *holder = node_user(carrier);
    while (node_is(holder, NODE_LIST) ||
           (node_is(holder, NODE_CALL) && holder->symbol && holder->symbol->is_constructor))
        holder = node_user(holder);
    GPtrArray *uses = arena_list(survey->arena);
    g_ptr_array_add(uses, (void *)carrier);
    if (node_is(holder, NODE_VARIABLE))
        list_merge(uses, link_references(survey->project, holder->unit, holder->symbol));
    return uses;
}

static void read_uses(struct kernel_survey *survey, struct candidate *candidate)
{
    struct source *decoded = candidate->text.source;
    const GPtrArray *uses = uses_of(survey, candidate->text.carriers->pdata[0]);
    FOR_EACH (const struct node *, use, uses) {
        const struct node *call = node_user(use), *format = format_argument(call);
        if (format == use && candidate->text.source == decoded)
            candidate->text.source = mask_conversions(survey, decoded, uses->len <= 2 ? call : NULL);
        int64_t room = node_is(call, NODE_CALL) && node_bare(call_argument_at(call, 0)) != use
                           ? room_of(survey, call, candidate, uses)
                           : 0;
        if (room > 0 && format && format != use)
            room = MAX(NO_ROOM, room - format->text_size - ROOM_FOR_VALUES);
        embedding_limit((format == use ? candidate->text.source : decoded)->embedding, room);
    }
}

static bool states_size(const struct token *token, const struct source *text)
{
    if (!token || token->kind != TOKEN_NUMBER)
        return false;
    uint64_t value = g_ascii_strtoull(token->span.source->bytes + token->span.begin, NULL, 0);
    return value == text->size || value == text->size + 1;
}

static void add_length(struct source *text, const struct token *number)
{
    GArray *lengths = text->embedding->lengths;
    for (unsigned i = 0; i < lengths->len; i++)
        if (span_equal(g_array_index(lengths, struct span, i), number->span))
            return;
    g_array_append_val(lengths, number->span);
}

/* The name that the statement around a literal declares, and the bound of that array if one is written. */
static const struct token *declared_name(const struct literal *literal, const struct token **bound)
{
    const struct token *token = token_previous(token_from(literal->extent.source, literal->extent.begin));
    token = token_is(token, "{") ? token_previous(token) : token;
    token = token_is(token, "=") ? token_previous(token) : token;
    *bound = token_is(token, "]") && !token_is(token_previous(token), "[") ? token_previous(token) : NULL;
    token = token_is(token, "]") ? token_previous(token_partner(token)) : token;
    return token && token->kind == TOKEN_WORD ? token : NULL;
}

static bool is_measured(struct source *host, const char *name)
{
    FOR_EACH_TOKEN (token, host) {
        const struct token *operand =
            token_is(token_next(token), "(") ? token_next(token_next(token)) : token_next(token);
        if (token_is(token, "sizeof") && token_is(operand, name))
            return true;
    }
    return false;
}

/* The array's bound, and constants that are named after it, such as xxd's NAME_len. */
static void read_declaration(const struct literal *literal, struct source *text)
{
    const struct token *bound, *name = declared_name(literal, &bound);
    struct embedding *embedding = text->embedding;
    /* An array of lines may grow only if the host counts them with sizeof. */
    embedding->adds_elements = literal->is_list && name && !bound && is_measured(name->span.source, token_name(name));
    embedding->splits_literals = !literal->is_list || embedding->adds_elements;
    FOR_EACH_TOKEN (token, name ? name->span.source : NULL) {
        if (!states_size(token, text) || span_contains(literal->extent, token->span))
            continue;
        const struct token *owner =
            token_previous(token_is(token_previous(token), "=") ? token_previous(token) : token);
        if (token == bound || (owner && strcasestr(token_name(owner), token_name(name))))
            add_length(text, token);
    }
    if (bound && bound->kind == TOKEN_NUMBER && !literal->is_list && !states_size(bound, text))
        embedding_limit(text->embedding, (int64_t)g_ascii_strtoull(span_text(bound->span), NULL, 0));
}

/* The constants that a variable is given, directly or through another variable. */
static void add_constants(struct kernel_survey *survey, const struct node *use, GPtrArray *constants, bool goes_on)
{
    const struct symbol *variable = node_variable(node_address_of(use) ? node_address_of(use) : use);
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    if (variable && variable->definition)
        g_ptr_array_add(writes, variable->definition);
    FOR_EACH (const struct node *, reference, variable ? link_references(survey->project, use->unit, variable) : NULL)
        if (node_is(node_user(reference), NODE_ASSIGN))
            g_ptr_array_add(writes, node_user(reference));
    FOR_EACH (const struct node *, write, writes) {
        const struct node *value = write->count ? node_bare(write->children[write->count - 1]) : NULL;
        for (unsigned i = 0; value && i < (value->kind == NODE_LIST ? value->count : 1); i++) {
            const struct node *item = value->kind == NODE_LIST ? node_bare(value->children[i]) : value;
            if (item->kind == NODE_NUMBER && item->value > 0)
                g_ptr_array_add(constants, (void *)item);
            else if (goes_on)
                add_constants(survey, item, constants, false);
        }
    }
}

/* Lengths that are written out for clCreateProgramWithSource. Those of single lines cannot be followed. */
static void read_written_lengths(struct kernel_survey *survey, const struct candidate *candidate,
                                 const GPtrArray *constants)
{
    struct source *text = candidate->text.source;
    FOR_EACH (const struct node *, constant, constants) {
        const struct token *token = token_from(constant->spelling.source, constant->spelling.begin);
        const struct macro *macro = token ? macro_nearest(survey->macros, token) : NULL;
        token = macro ? token_from(macro->body.source, macro->body.begin) : token;
        if (!serves_programs(survey, candidate->home, constant->unit->programs))
            continue;
        if (states_size(token, text))
            add_length(text, token);
        FOR_EACH (const struct literal *, line, candidate->literal->parts)
            if ((int64_t)strlen(line->bytes) == constant->value)
                embedding_limit(text->embedding, NO_ROOM);
    }
}

void limit_embedded_sizes(struct kernel_survey *survey)
{
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    FOR_EACH (const struct node *, call, link_known_calls(survey->project))
        if (calls(call, "clCreateProgramWithSource"))
            add_constants(survey, call_argument_at(call, LENGTHS_ARGUMENT), constants, true);
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        if (candidate->literal && strchr(candidate->literal->bytes, '{')) {
            read_declaration(candidate->literal, candidate->text.source);
            read_written_lengths(survey, candidate, constants);
        }
        if (candidate->text.carriers->len > 0)
            read_uses(survey, candidate);
    }
}
