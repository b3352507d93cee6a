/* The parent takes the handle's place, so it must be alive, and be named by the same words, wherever the handle was
 * used. */
#include "direct/expression.h"
#include "direct/slice.h"
#include "direct/writes.h"
#include "facts/link/link.h"
#include "model/token.h"

/* The argument that names the parent. For `pointer->createSubBuffer` that is the pointer. */
static struct node *parent_of(const struct node *creation, bool *is_pointer)
{
    struct node *parent = node_unparen(call_argument(creation, ROLE_MEMORY));
    *is_pointer = call_is_binding(creation) && parent->type->kind == TYPE_POINTER;
    if (*is_pointer && expression_is_accessor(parent) && g_str_equal(parent->symbol->name, "operator->"))
        return call_argument_at(parent, 0);
    return parent;
}

/* One of a set that may run after a creation and before a node, while the handle still holds that slice. */
static const struct node *between(const struct slice *slice, const struct node *creation, const struct node *node,
                                  GHashTable *set, const GPtrArray *ends)
{
    FOR_EACH_NODE (other, slice->function)
        if (other != node && g_hash_table_contains(set, other) && !node_within(node, other) &&
            control_reaches(slice->control, creation, other, ends) &&
            control_reaches(slice->control, other, node, ends))
            return other;
    return NULL;
}

static bool is_visible_at(const struct slice *slice, const struct symbol *variable, const struct node *node)
{
    bool is_own = variable->definition && node_function(variable->definition) == slice->function;
    return (!is_own || node_within(node, variable_scope(variable))) && !variable_is_hidden_at(variable, node);
}

/* A field is looked up like a variable only when no object is written before it. */
static bool is_unqualified(const struct node *name)
{
    return name->kind == NODE_NAME || name->spelling.begin == name->name.begin;
}

/* An inactive branch between the creation and a node may change the variable. */
static bool is_mentioned_unseen(const struct symbol *variable, const struct node *creation, const struct node *node)
{
    FOR_EACH (struct span *, skipped, node->unit->skipped)
        if (span_contains(span_join(creation->expansion, node->expansion), *skipped) &&
            span_has_word(*skipped, variable->name))
            return true;
    return false;
}

/* Whether the words that named the parent at a creation still do at a node. */
static bool parent_holds(const struct slice *slice, const struct node *creation, const struct node *node)
{
    bool is_pointer;
    const struct node *parent = parent_of(creation, &is_pointer);
    FOR_EACH_NODE (part, parent) {
        if ((part->kind != NODE_NAME && part->kind != NODE_MEMBER) || !part->symbol ||
            part->symbol->kind == SYMBOL_FUNCTION)
            continue;
        if ((is_unqualified(part) && !is_visible_at(slice, part->symbol, node)) ||
            is_mentioned_unseen(part->symbol, creation, node))
            return slice_refuse(slice, node_place(node), "`%s` may mean something else here", part->symbol->name);
    }
    const struct node *write = between(slice, creation, node, writes_to(slice->pass, parent), slice->creations);
    return !write || slice_refuse(slice, node_place(write), "the parent `%s` may change while `%s` is in use",
                                  expression_text(parent), slice->handle->name);
}

static const char *parent_text(struct arena *arena, const struct node *creation, const struct node *reference)
{
    bool is_pointer;
    const struct node *parent = parent_of(creation, &is_pointer);
    const char *text = is_pointer ? arena_printf(arena, "*%s", expression_postfix(parent)) : expression_text(parent);
    bool is_unwrapped = expression_is_accessor(reference->parent) && call_has_receiver(reference->parent);
    return *text == '*' && is_unwrapped ? arena_printf(arena, "(%s)", text) : text;
}

const char *parent_at(const struct slice *slice, const struct node *node)
{
    const char *text = NULL;
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!control_reaches(slice->control, creation, node, slice->creations))
            continue;
        const char *other = parent_text(slice->pass->arena, creation, node);
        if (!parent_holds(slice, creation, node))
            return NULL;
        if (text && !g_str_equal(text, other)) {
            slice_refuse(slice, node_place(node), "`%s` may be part of `%s` or of `%s`", slice->handle->name, text,
                         other);
            return NULL;
        }
        text = other;
    }
    /* A branch that a constant rules out here may run in another build. */
    if (!text)
        slice_refuse(slice, node_place(node), "`%s` is used in code that never runs here", slice->handle->name);
    return text;
}

static GHashTable *releases_of(struct project *project, const GPtrArray *values)
{
    g_autoptr(GPtrArray) releases = g_ptr_array_new();
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_RELEASE &&
            lists_meet(values, flow_values(project, NULL, call_argument(call, ROLE_MEMORY))))
            g_ptr_array_add(releases, call);
    return calls_leading_to(project, releases);
}

/* The nodes after which the handle no longer keeps its parent alive. */
static GPtrArray *ends_of(const struct slice *slice)
{
    GPtrArray *ends = arena_list(slice->pass->arena);
    list_merge(ends, slice->creations);
    list_merge(ends, slice->resets);
    FOR_EACH (struct use *, use, slice->group->uses) {
        const struct frame *frame = use->frame;
        struct node *call = use->call;
        for (; node_function(call) != slice->function && frame && frame->call; frame = frame->caller)
            call = frame->call;
        FOR_EACH_NODE (argument, call_kind(use->call) == CALL_RELEASE ? call : NULL)
            if (node_variable(argument) == slice->handle)
                list_add_once(ends, call);
    }
    return ends;
}

/* The operands, and the launches that may still have the handle as an argument. */
static GPtrArray *moments_of_use(const struct slice *slice, const GPtrArray *ends)
{
    GPtrArray *moments = arena_list(slice->pass->arena);
    FOR_EACH (struct operand *, operand, slice->operands) {
        bool is_launched = !operand->setter.binding;
        list_add_once(moments, operand->carriers->len ? operand->entry : operand->reference);
        FOR_EACH_NODE (node, operand->setter.binding ? variable_scope(slice->handle) : NULL) {
            if (!pairing_launches(pass_pairing(slice->pass), node) ||
                (node != operand->entry && !control_reaches(slice->control, operand->entry, node, ends)))
                continue;
            list_add_once(moments, node);
            is_launched = true;
        }
        if (!is_launched) {
            slice_refuse(slice, node_place(operand->entry), "`%s` is not launched while it lives here",
                         slice->handle->name);
            return NULL;
        }
    }
    return moments;
}

static bool is_usable_parent(const struct slice *slice, const struct node *creation)
{
    bool is_pointer;
    const struct node *parent = parent_of(creation, &is_pointer);
    bool is_place = parent->kind == NODE_NAME && node_variable(parent);
    if (!(is_place || expression_selected_from(parent)) || !expression_is_pure(parent) || !expression_text(parent) ||
        (!is_pointer && !type_is_memory(parent->type)))
        return slice_refuse(slice, node_place(parent), "the parent is computed, not named");
    if (values_have(flow_values(slice->pass->project, NULL, call_argument(creation, ROLE_MEMORY)), VALUE_SLICE))
        return slice_refuse(slice, node_place(parent), "the parent may itself be a sub-buffer");
    return true;
}

bool parent_outlives(const struct slice *slice)
{
    struct project *project = slice->pass->project;
    const GPtrArray *ends = ends_of(slice), *moments = moments_of_use(slice, ends);
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!moments || !is_usable_parent(slice, creation))
            return false;
        GHashTable *releases = releases_of(project, flow_values(project, NULL, call_argument(creation, ROLE_MEMORY)));
        FOR_EACH (struct node *, moment, moments) {
            const struct node *release =
                g_hash_table_contains(releases, moment) ? moment : between(slice, creation, moment, releases, ends);
            if (release)
                return slice_refuse(slice, node_place(release), "the parent may be released while `%s` is in use",
                                    slice->handle->name);
            /* In the bindings, to overwrite the parent or leave its scope is to release it. */
            if (call_is_binding(creation) && control_reaches(slice->control, creation, moment, ends) &&
                !parent_holds(slice, creation, moment))
                return false;
        }
    }
    return true;
}
