/* The trees hold no attributes of variables, so those are read from tokens. */
#include "proofs/alignment/variables.h"
#include "edit/embedding.h"
#include "proofs/alignment/access.h"
#include "proofs/alignment/varying.h"

/* An attribute whose value is not a plain number is taken to be enough: its author has seen to it. */
static uint32_t asked_alignment(const struct unit *unit, struct span text, bool reads_macros)
{
    uint32_t most = 1;
    FOR_EACH_TOKEN_IN (token, text) {
        const struct token *value = token_next(token_next(token));
        if (token_is_any(token, "aligned __aligned__ _Alignas alignas")) {
            bool is_number = value && value->kind == TOKEN_NUMBER && token_is(token_next(value), ")");
            uint32_t asked =
                is_number ? multiple_of_constant(g_ascii_strtoll(span_text(value->span), NULL, 0)) : WIDEST_ALIGNMENT;
            most = MAX(most, asked);
        }
        FOR_EACH (struct source *, source, reads_macros && token->kind == TOKEN_WORD ? unit->sources : NULL) {
            FOR_EACH (const struct macro *, macro, source_macros_named(source, token_name(token))) {
                uint32_t asked = asked_alignment(unit, macro->body, false);
                most = MAX(most, asked);
            }
        }
    }
    return most;
}

/* From a variable's name to the last token before its initialiser, or before the next declarator. */
static struct span declarator_of(const struct node *variable)
{
    const struct token *last = token_from(variable->name.source, variable->name.begin);
    for (const struct token *next; (next = token_next(last)) && !token_is_any(next, "= , ; )");) {
        last = token_is_any(next, "[ (") ? token_partner(next) : next;
        if (!last || next->starts_directive)
            return (struct span){0};
    }
    return span_join(variable->name, last->span);
}

uint32_t variable_alignment(const struct node *variable)
{
    const struct node *first = node_is(variable->parent, NODE_DECLARATION) ? variable->parent->children[0] : variable;
    const struct span before = declared_type_span(first->symbol);
    const struct span after = variable->name.source ? declarator_of(variable) : variable->name;
    uint32_t leading = before.source ? asked_alignment(variable->unit, before, true) : 1;
    uint32_t trailing = after.source ? asked_alignment(variable->unit, after, true) : 1;
    uint32_t own = variable->type->alignment ? (uint32_t)variable->type->alignment : WIDEST_ALIGNMENT;
    return MAX(own, MAX(leading, trailing));
}

struct span variable_attribute_place(const struct node *variable)
{
    if (variable->symbol->kind == SYMBOL_PARAMETER || variable->place != PLACE_FILE ||
        !span_contains(variable->spelling, variable->name))
        return (struct span){0};
    const struct span declarator = declarator_of(variable);
    return declarator.source && !embedding_is_fixed(declarator) ? declarator : (struct span){0};
}

static int64_t round_up(int64_t size, int64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Fields are taken to lie one after another if that gives the record its size; else its alignment is all that is
 * known. */
uint32_t field_alignment(const struct symbol *field)
{
    const struct type *record = field->owner;
    if (record->is_union)
        return FULLY_ALIGNED;
    int64_t end = 0, place = 0;
    FOR_EACH (const struct symbol *, other, record->fields) {
        end = round_up(end, MAX(other->type->alignment, 1));
        place = other == field ? end : place;
        end += other->type->size;
    }
    bool is_plain = record->alignment && round_up(end, record->alignment) == record->size;
    return multiple_of_constant(is_plain ? place : MAX(field->type->alignment, 1));
}
