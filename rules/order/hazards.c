#include "order/hazards.h"

#include "edit/layout.h"
#include "facts/suppression/suppression.h"
#include "proofs/ordering/action.h"

enum { MAX_QUOTED = 40 };

const GPtrArray *hazards_for(struct pass *pass, enum hazard_kind kind)
{
    return rule_is_deselected(pass->project->settings, pass->rule->name) ? arena_list(pass->arena)
                                                                         : hazards_of(pass->project, kind);
}

static GPtrArray *grouped(struct arena *arena, const GPtrArray *hazards, struct node *(*key)(const struct hazard *))
{
    GPtrArray *groups = arena_list(arena);
    GHashTable *by_place = span_table(arena);
    FOR_EACH (struct hazard *, hazard, hazards) {
        struct span *place = ARENA_NEW(arena, struct span);
        *place = node_place(key(hazard));
        GPtrArray *group = table_list(arena, by_place, place);
        if (!group->len)
            g_ptr_array_add(groups, group);
        g_ptr_array_add(group, hazard);
    }
    return groups;
}

static struct node *cause_of(const struct hazard *hazard)
{
    return hazard->cause.node;
}

static struct node *effect_of(const struct hazard *hazard)
{
    return hazard->effect.node;
}

static struct node *caller_of(const struct hazard *hazard)
{
    return (hazard->owner ? moment_seen_from(hazard->cause, hazard->owner)
                          : moment_seen_with(hazard->cause, hazard->effect))
        .node;
}

static struct node *access_of(const struct hazard *hazard)
{
    return moment_seen_with(hazard->effect, hazard->cause).node;
}

GPtrArray *hazards_by_access(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, access_of);
}

GPtrArray *hazards_by_caller(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, caller_of);
}

GPtrArray *hazards_by_cause(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, cause_of);
}

GPtrArray *hazards_by_effect(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, effect_of);
}

struct hazard *hazard_to_show(const GPtrArray *hazards)
{
    FOR_EACH (struct hazard *, hazard, hazards)
        if (hazard->is_certain)
            return hazard;
    return hazards->pdata[0];
}

struct finding *weigh(struct finding *finding, const struct hazard *hazard)
{
    if (!hazard->is_certain)
        finding->level = LEVEL_NOTE;
    return finding;
}

void chain_moment(struct finding *finding, struct moment moment, struct moment other, const char *text)
{
    if (text)
        chain_add(finding->arena, finding->chain, node_place(moment.node), text);
    for (; moment.activation->caller && !moment_seen_from(other, moment.activation).node;
         moment = moment_of_call(moment))
        chain_add(
            finding->arena, finding->chain, node_place(moment.activation->call),
            arena_printf(finding->arena, "in this call of `%s`", moment.activation->frame->function->symbol->name));
}

void chain_refusal(struct finding *finding, struct doubt doubt)
{
    if (doubt.reason)
        chain_add(finding->arena, finding->chain, doubt.at,
                  arena_printf(finding->arena, "not fixed: %s", doubt.reason));
}

struct finding *report_effect(struct pass *pass, const struct hazard *hazard, const char *message,
                              const char *at_effect, const char *at_cause)
{
    struct moment seen = moment_seen_with(hazard->effect, hazard->cause);
    struct finding *finding = weigh(report(pass, node_place(seen.node), "%s", message), hazard);
    if (seen.node != hazard->effect.node)
        chain_add(pass->arena, finding->chain, node_place(hazard->effect.node), at_effect);
    chain_moment(finding, hazard->cause, hazard->effect, at_cause);
    return finding;
}

void report_mistakes(struct pass *pass, const struct mistake *mistake)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_for(pass, mistake->kind))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *message = mistake->describe(pass, hazard);
        report_effect(pass, hazard, message, mistake->at_effect, mistake->at_cause)->advice = mistake->advice;
    }
}

static struct moment argument_as_given(struct moment expression, struct moment other)
{
    while (expression.node && !moment_seen_from(other, expression.activation).node) {
        const struct symbol *variable = node_variable(expression.node);
        struct moment given = variable && variable->kind == SYMBOL_PARAMETER
                                  ? moment_argument(expression.activation, variable)
                                  : (struct moment){0};
        if (!given.node)
            break;
        expression = given;
    }
    return expression;
}

const char *quote(struct pass *pass, const struct node *expression, const char *fallback)
{
    const struct node *node = node_bare(expression);
    if (!node || (node->place != PLACE_FILE && node->place != PLACE_ARGUMENT))
        return fallback;
    bool is_short = layout_is_one_line(node->spelling) && node->spelling.end - node->spelling.begin <= MAX_QUOTED;
    return is_short ? arena_printf(pass->arena, "`%s`", span_text(node->spelling)) : fallback;
}

const char *quote_memory(struct pass *pass, struct moment command, struct moment other)
{
    struct node *buffer = call_argument(command.node, ROLE_MEMORY);
    struct moment named = moment_beside(command, buffer ? buffer : call_argument(command.node, ROLE_POINTER));
    return quote(pass, argument_as_given(named, other).node, buffer ? "the buffer" : "the memory");
}

const char *quote_accessed(struct pass *pass, struct moment access, struct moment other)
{
    struct moment pointer = moment_beside(access, action_of(pass->project, access.node).operand);
    return quote(pass, argument_as_given(pointer, other).node, "a pointer");
}

const char *command_noun(const struct node *call)
{
    switch (call_kind(call)) {
    case CALL_LAUNCH:
    case CALL_FUNCTOR:
        return "a kernel";
    case CALL_MAP:
    case CALL_MAP_IMAGE:
    case CALL_SVM_MAP:
        return "a map";
    case CALL_UNMAP:
    case CALL_SVM_UNMAP:
        return "an unmap";
    case CALL_NONE:
        return "a library call";
    default:
        return "a transfer";
    }
}
