/* The host's side of an embedded text: the nodes that hold it, and what limits its size or states it. */
#include "analysis/kernels/search.h"
#include "analysis/link/link.h"

#include <string.h>

static bool spans_overlap(struct span a, struct span b)
{
    return a.source == b.source && a.begin < b.end && b.begin < a.end;
}

static bool holds_kernel(const struct node *node)
{
    return node->kind == NODE_STRING && (strstr(node->text, "__kernel void") || strstr(node->text, "kernel void "));
}

static bool carries(const struct node *node, const struct candidate *candidate)
{
    bool is_plain = node->place == PLACE_FILE || node->place == PLACE_ARGUMENT;
    struct span place = is_plain ? node->spelling : node->expansion;
    const struct piece *first = &g_array_index(candidate->literal->pieces, struct piece, 0);
    if (node->kind == NODE_LIST)
        return first->style == PIECE_BYTES && node->count > 0 &&
               spans_overlap(node->children[0]->expansion, first->span);
    return spans_overlap(place, candidate->literal->extent) ||
           spans_overlap(node->spelling, candidate->literal->extent);
}

/* A kernel that the compiler sees in a string and the tokens did not show can be parsed, though not edited. */
static void add_orphan(struct search *search, struct node *node, GHashTable *by_home)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    struct piece piece = {.style = PIECE_FIXED, .span = node->expansion, .value = node->text};
    g_array_append_val(pieces, piece);
    struct candidate *orphan = candidate_of_literal(search, literal_new(search->arena, node->expansion, NULL, pieces));
    g_ptr_array_add(orphan->text.carriers, node);
    g_ptr_array_add(table_list(search->arena, by_home, orphan->home), orphan);
}

static void match_node(struct search *search, struct node *node, GHashTable *by_home)
{
    bool is_matched = false;
    const struct source *place =
        node->kind == NODE_LIST && node->count ? node->children[0]->expansion.source : node->expansion.source;
    FOR_EACH (struct candidate *, candidate, g_hash_table_lookup(by_home, place))
        if (carries(node, candidate))
            is_matched |= list_add_once(candidate->text.carriers, node);
    if (is_matched || !holds_kernel(node))
        return;
    FOR_EACH (struct candidate *, candidate, search->candidates)
        if (candidate->literal && (carries(node, candidate) || strstr(node->text, candidate->literal->bytes)))
            is_matched |= list_add_once(candidate->text.carriers, node) && strstr(candidate->literal->bytes, "kernel");
    if (!is_matched)
        add_orphan(search, node, by_home);
}

static const struct node *holding_variable(const struct node *carrier)
{
    const struct node *user = node_user(carrier);
    while (node_is(user, NODE_LIST) || (node_is(user, NODE_CALL) && user->symbol && user->symbol->is_constructor))
        user = node_user(user);
    return node_is(user, NODE_VARIABLE) ? user : NULL;
}

/* The call that uses an expression as its printf format, or NULL. */
static const struct node *formatting_call(const struct node *format)
{
    const struct node *call = node_user(format);
    const struct symbol *callee = node_is(call, NODE_CALL) ? call->symbol : NULL;
    if (!callee || !callee->is_variadic || !callee->type->arguments || callee->type->arguments->len == 0 ||
        !(strstr(callee->name, "sprintf") || strstr(callee->name, "snprintf") || strcasestr(callee->name, "format") ||
          strstr(callee->name, "_printf")))
        return NULL;
    return node_bare(call_argument_at(call, callee->type->arguments->len - 1)) == format ? call : NULL;
}

static bool measures_a_string(const struct node *function)
{
    FOR_EACH_NODE (node, function) {
        const char *callee = node->kind == NODE_CALL && node->symbol ? node->symbol->name : "";
        if (strcmp(callee, "strlen") == 0 ||
            (strcmp(callee, "snprintf") == 0 && node_is_null(call_argument_at(node, 0))))
            return true;
    }
    return false;
}

/* The room that a formatting call has for its result: 0 if it finds what it needs, 1 if that is not known. */
static uint32_t room_of(const struct node *call)
{
    const struct node *target = node_bare(call_argument_at(call, 0)), *limit = call_argument_at(call, 1);
    bool is_bounded = strcmp(call->symbol->name, "snprintf") == 0;
    if (!is_bounded && strcmp(call->symbol->name, "sprintf") != 0)
        return 0;
    if (is_bounded && limit->has_value)
        return (uint32_t)MIN(limit->value, UINT32_MAX);
    if (!is_bounded && target->type->kind == TYPE_ARRAY)
        return (uint32_t)MIN(target->type->size, UINT32_MAX);
    return measures_a_string(node_function(call)) ? 0 : 1;
}

static void read_format_uses(struct search *search, struct candidate *candidate, const struct node *carrier)
{
    const struct node *variable = holding_variable(carrier);
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    g_ptr_array_add(uses, (void *)carrier);
    if (variable)
        list_merge(uses, link_references(search->project, variable->unit, variable->symbol));
    struct source *format = candidate->text.source;
    FOR_EACH (const struct node *, use, uses) {
        const struct node *call = formatting_call(use);
        if (!call)
            continue;
        if (candidate->text.source == format)
            candidate->text.source = mask_conversions(search, format);
        uint32_t *capacity = &candidate->text.source->embedding->capacity, room = room_of(call);
        *capacity = room && (!*capacity || room < *capacity) ? room : *capacity;
    }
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

/* The bound of the array and constants such as xxd's NAME_len, where they equal the size with or without a NUL. */
static void find_lengths(const struct literal *literal, struct source *text)
{
    const struct token *bound, *name = declared_name(literal, &bound);
    bool is_measured = false;
    if (!name)
        return;
    FOR_EACH_TOKEN (token, literal->extent.source) {
        is_measured |= token_is(token, "sizeof") &&
                       token_is(token_is(token_next(token), "(") ? token_next(token_next(token)) : token_next(token),
                                token_name(name));
        uint64_t value =
            token->kind == TOKEN_NUMBER ? g_ascii_strtoull(token->span.source->bytes + token->span.begin, NULL, 0) : 0;
        if (value == 0 || (value != text->size && value != text->size + 1) ||
            span_contains(literal->extent, token->span))
            continue;
        const struct token *owner =
            token_previous(token_is(token_previous(token), "=") ? token_previous(token) : token);
        if (token == bound || (owner && strcasestr(token_name(owner), token_name(name))))
            g_array_append_val(text->embedding->lengths, token->span);
    }
    if (bound && bound->kind == TOKEN_NUMBER && !literal->is_list && text->embedding->lengths->len == 0)
        text->embedding->capacity = (uint32_t)g_ascii_strtoull(span_text(bound->span), NULL, 0);
    /* An array of lines may grow only if the host counts them with sizeof. */
    text->embedding->adds_elements = literal->is_list && !bound && is_measured;
    text->embedding->splits_literals = !literal->is_list || text->embedding->adds_elements;
}

void find_carriers(struct search *search)
{
    g_autoptr(GHashTable) by_home = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct candidate *, candidate, search->candidates)
        if (candidate->literal)
            g_ptr_array_add(table_list(search->arena, by_home, candidate->home), candidate);
    FOR_EACH (const struct unit *, unit, search->project->hosts)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                if (node->kind == NODE_STRING || node->kind == NODE_LIST)
                    match_node(search, node, by_home);

    FOR_EACH (struct candidate *, candidate, search->candidates) {
        if (candidate->literal && strchr(candidate->literal->bytes, '{'))
            find_lengths(candidate->literal, candidate->text.source);
        if (candidate->text.carriers->len > 0)
            read_format_uses(search, candidate, candidate->text.carriers->pdata[0]);
    }
}
