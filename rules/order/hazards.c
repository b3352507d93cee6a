#include "order/hazards.h"

#include "analysis/order/action.h"
#include "edit/layout.h"

enum { MAX_QUOTED = 40 };

static GPtrArray *grouped(struct arena *arena, const GPtrArray *hazards, bool by_cause)
{
    GPtrArray *groups = arena_list(arena);
    GHashTable *by_place = span_table(arena);
    FOR_EACH (struct hazard *, hazard, hazards) {
        struct span *place = ARENA_NEW(arena, struct span);
        *place = node_place(by_cause ? hazard->cause.node : hazard->effect.node);
        GPtrArray *group = table_list(arena, by_place, place);
        if (!group->len)
            g_ptr_array_add(groups, group);
        g_ptr_array_add(group, hazard);
    }
    return groups;
}

GPtrArray *hazards_by_cause(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, true);
}

GPtrArray *hazards_by_effect(struct arena *arena, const GPtrArray *hazards)
{
    return grouped(arena, hazards, false);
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

const char *quote(struct pass *pass, struct moment expression, const char *fallback)
{
    const struct node *node = node_bare(expression.node);
    if (!node || (node->place != PLACE_FILE && node->place != PLACE_ARGUMENT))
        return fallback;
    bool is_short = layout_is_one_line(node->spelling) && node->spelling.end - node->spelling.begin <= MAX_QUOTED;
    return is_short ? arena_printf(pass->arena, "`%s`", span_text(node->spelling)) : fallback;
}

const char *quote_memory(struct pass *pass, struct moment command)
{
    struct node *buffer = call_argument(command.node, ROLE_MEMORY);
    return quote(pass, moment_beside(command, buffer ? buffer : call_argument(command.node, ROLE_POINTER)),
                 buffer ? "the buffer" : "the memory");
}

const char *quote_accessed(struct pass *pass, struct moment access)
{
    return quote(pass, moment_beside(access, action_of(pass->project->ordering, access.node).operand), "the pointer");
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
    case CALL_SVM_UNMAP:
        return "an unmap";
    case CALL_NONE:
        return "a library call";
    default:
        return "a transfer";
    }
}
