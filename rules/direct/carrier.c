/* Gives a function of one file a parameter for the offset, straight after the buffer's. Every call passes one:
 *
 *     run(queue, kernel, tile, items);      run(queue, kernel, image, tile_offset, items);
 *     run(queue, kernel, image, items);     run(queue, kernel, image, 0, items);
 *
 * The calls and prototypes are found by token, so one in an inactive branch rules the function out. */
#include "direct/expression.h"
#include "direct/slice.h"
#include "facts/link/link.h"
#include "model/token.h"

static const struct node *call_named_by(struct project *project, const struct node *function, struct span name)
{
    FOR_EACH (struct node *, call, link_callers(project, function))
        if (span_equal(call->name, name))
            return call;
    return NULL;
}

static bool is_declarator(const struct unit *unit, const struct token *name)
{
    FOR_EACH (struct node *, root, unit->roots)
        if (span_contains(root->expansion, name->span))
            return span_equal(root->name, name->span);
    return !unit_skips(unit, name->span) && !name->in_directive;
}

/* The end of a parameter or argument in the list that follows a function's name; no place if the list is not plain. */
static struct span end_of_entry(const struct token *name, const struct symbol *parameter)
{
    const struct token *open = token_next(name);
    g_autoptr(GArray) entries = token_is(open, "(") && !name->in_directive ? token_arguments(open) : NULL;
    if (!entries || entries->len != function_parameter_count(parameter->definition->parent) ||
        span_has_directive(span_join(open->span, token_partner(open)->span)))
        return (struct span){0};
    return span_finish(
        token_before(name->span.source, g_array_index(entries, struct span, parameter->index).end)->span);
}

static bool is_named_elsewhere(const struct project *project, const struct node *function)
{
    FOR_EACH (struct source *, source, function->symbol->key ? project->sources : function->unit->sources)
        if (source != function->unit->source &&
            span_has_word((struct span){source, 0, source->size}, function->symbol->name))
            return true;
    return false;
}

bool carrier_fits(struct project *project, const struct symbol *parameter)
{
    const struct node *function = parameter->definition->parent;
    const struct symbol *symbol = function->symbol;
    if (function->name.source != function->unit->source || symbol->is_instance || symbol->is_variadic ||
        symbol->is_virtual || symbol->is_constructor || !type_is_memory(parameter->type) ||
        node_child(parameter->definition, 0) || link_is_address_taken(project, function) ||
        is_named_elsewhere(project, function) || !span_is(function->name, symbol->name))
        return false;
    unsigned calls = 0;
    FOR_EACH_TOKEN (token, function->name.source) {
        if (!token_is(token, symbol->name))
            continue;
        bool is_call = call_named_by(project, function, token->span) != NULL;
        calls += is_call;
        if ((!is_call && !is_declarator(function->unit, token)) || !end_of_entry(token, parameter).source)
            return false;
    }
    /* An overload would be taken for a prototype. */
    FOR_EACH (struct symbol *, other, function->unit->symbols)
        if (other != symbol && other->kind == SYMBOL_FUNCTION && other->name == symbol->name && !other->is_system)
            return false;
    return calls == link_callers(project, function)->len;
}

const char *carrier_offset(const struct symbol *parameter)
{
    struct arena *arena = parameter->definition->expansion.source->arena;
    return name_unused(parameter->definition, arena_printf(arena, "%s_offset", parameter->name));
}

static const char *offset_passed_with(const GPtrArray *slices, const GPtrArray *carriers, const struct node *buffer)
{
    const struct slice *slice = slice_named(slices, buffer);
    const struct symbol *variable = node_variable(handle_inside(buffer));
    return slice ? slice->offset : list_has(carriers, variable) ? carrier_offset(variable) : "0";
}

static void widen(const struct slice *slice, const GPtrArray *slices, const GPtrArray *carriers,
                  const struct symbol *parameter)
{
    const struct node *function = parameter->definition->parent;
    FOR_EACH_TOKEN (token, function->name.source) {
        if (!token_is(token, function->symbol->name))
            continue;
        const struct node *call = call_named_by(slice->pass->project, function, token->span);
        const char *name =
            call ? offset_passed_with(slices, carriers,
                                      call_argument_at(call, (unsigned)parameter->index + call_has_receiver(call)))
                 : carrier_offset(parameter);
        edit_after(slice->finding, end_of_entry(token, parameter),
                   arena_printf(slice->pass->arena, ", %s%s", call ? "" : "cl_ulong ", name));
    }
}

void carriers_widen(struct pass *pass, const GPtrArray *slices)
{
    GPtrArray *carriers = arena_list(pass->arena), *done = arena_list(pass->arena);
    FOR_EACH (struct slice *, slice, slices)
        FOR_EACH (struct operand *, operand, slice->operands)
            list_merge(carriers, operand->carriers);
    FOR_EACH (struct slice *, slice, slices)
        FOR_EACH (struct operand *, operand, slice->operands)
            FOR_EACH (struct symbol *, parameter, operand->carriers)
                if (list_add_once(done, parameter))
                    widen(slice, slices, carriers, parameter);
}
