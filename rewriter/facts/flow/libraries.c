#include "facts/flow/libraries.h"

#include "edit/spelling.h"
#include "model/token.h"

#include <string.h>

struct routines {
    const char *prefix, *names;
    uint32_t first, rest;
    bool is_template;
};

static const struct routines ROUTINES[] = {
#define ROUTINES(prefix, first, rest, names) {prefix, names, first, rest, false},
#define TEMPLATES(first, rest, names) {"clblast::", names, first, rest, true},
#define EXTENTS(stems, extents)
#include "facts/flow/library_routines.def"
#undef ROUTINES
#undef TEMPLATES
#undef EXTENTS
};

static const struct {
    const char *stems, *extents;
} EXTENTS[] = {
#define ROUTINES(prefix, first, rest, names)
#define TEMPLATES(first, rest, names)
#define EXTENTS(stems, extents) {stems, extents},
#include "facts/flow/library_routines.def"
#undef ROUTINES
#undef TEMPLATES
#undef EXTENTS
};

static const struct routines *row_of(const char *name)
{
    for (const struct routines *row = ROUTINES; row < ROUTINES + G_N_ELEMENTS(ROUTINES); row++)
        if (g_str_has_prefix(name, row->prefix) && name_is_any(name + strlen(row->prefix), row->names))
            return row;
    return NULL;
}

static unsigned buffers_before(const struct node *call, unsigned index)
{
    unsigned count = 0;
    for (unsigned i = 0; i < index; i++)
        count += type_is_memory(call_parameter_type(call, i));
    return count;
}

/* NULL if the table has none. */
static const char *extent_of(struct arena *arena, const struct routines *row, const struct node *call, unsigned index)
{
    const char *name = call->symbol->qualified + strlen(row->prefix);
    g_autofree char *stem = g_strdup(row->is_template ? name : name + (*name == 'i') + 1);
    *stem = g_ascii_tolower(*stem);
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENTS); i++) {
        g_auto(GStrv) extents = name_is_any(stem, EXTENTS[i].stems) ? g_strsplit(EXTENTS[i].extents, ";", 0) : NULL;
        if (extents && buffers_before(call, index) < g_strv_length(extents))
            return arena_printf(arena, "%s", extents[buffers_before(call, index)]);
    }
    return NULL;
}

uint32_t library_unit_in_sibling(const struct node *call, unsigned index, const char *sibling)
{
    const struct routines *own = row_of(call->symbol->qualified), *row = row_of(sibling);
    if (!own || !row || own->is_template || strcmp(own->prefix, row->prefix) != 0 ||
        strcmp(call->symbol->qualified + strlen(own->prefix) + 1, sibling + strlen(row->prefix) + 1) != 0)
        return 0;
    return buffers_before(call, index) ? row->rest : row->first;
}

/* The first template argument, as it is written; NULL if there is none. */
static const char *written_element(const struct node *call)
{
    const struct token *open = token_from(call->name.source, call->name.end), *end = token_next(open);
    if (!token_is(open, "<"))
        return NULL;
    while (end && (end->kind == TOKEN_WORD || token_is(end, "::")))
        end = token_next(end);
    if (token_is(end, "<") && token_is_any(token_next(token_next(end)), "> >>"))
        return arena_printf(open->span.source->arena, "%s>",
                            span_text(span_join(token_next(open)->span, token_next(end)->span)));
    return token_is_any(end, "> ,") && end != token_next(open)
               ? span_text(span_join(token_next(open)->span, token_previous(end)->span))
               : NULL;
}

/* Else the element is the type of `alpha`, which may be a half. */
static const struct node *scalar_argument(const struct node *call)
{
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct type *type = call_parameter_type(call, i);
        if (type && (type->kind == TYPE_FLOAT || type_is_class(type, "std::complex") ||
                     (type->kind == TYPE_INTEGER && type->size == 2)))
            return call_argument_at(call, i);
    }
    return NULL;
}

/* A typedef, a macro or a template may choose another precision in another build, so the size is left to the compiler.
 */
static bool size_element(struct arena *arena, const struct node *call, uint32_t multiple,
                         struct library_operand *operand)
{
    const char *element = written_element(call);
    const struct node *scalar = element ? NULL : scalar_argument(call);
    if (scalar && scalar->kind == NODE_NUMBER && g_ascii_isdigit(*span_text(scalar->expansion)))
        element = scalar->type->name;
    else if (scalar && !token_is(token_from(call->name.source, call->name.end), "<"))
        element = expression_text(scalar);
    if (!element)
        return false;
    operand->unit = multiple * (strcmp(element, "float") == 0 ? 4 : strcmp(element, "double") == 0 ? 8 : 0);
    operand->unit_text = arena_printf(arena, "%ssizeof(%s)", multiple == 2 ? "2 * " : "", element);
    return true;
}

static bool takes_offset(const struct node *call, unsigned index)
{
    const struct type *type = call_parameter_type(call, index);
    return type && type->kind == TYPE_INTEGER && !type->is_signed && type->size == sizeof(size_t);
}

/* A macro that stands for the routine's name may stand for another's in another build. */
static bool is_called_by_name(const struct node *call)
{
    const struct token *name = token_from(call->name.source, call->name.begin);
    return token_is(name, call->symbol->name) && token_is_any(token_next(name), "( <") &&
           token_next(name)->in_directive == name->in_directive;
}

static bool find_operand(const struct project *project, const struct node *call, unsigned index,
                         struct library_operand *operand)
{
    unsigned receivers = call_has_receiver(call);
    FOR_EACH (const struct library_setting *, library, project->settings->libraries) {
        if (library->buffer + receivers == index && pattern_matches(library->function, call->symbol->qualified)) {
            *operand =
                (struct library_operand){call_argument_at(call, library->offset + receivers), library->unit, NULL, ""};
            return operand->offset != NULL;
        }
    }
    const struct routines *row = row_of(call->symbol->qualified);
    if (!row || !type_is_memory(call_parameter_type(call, index)) || !takes_offset(call, index + 1))
        return false;
    *operand = (struct library_operand){call_argument_at(call, index + 1),
                                        buffers_before(call, index) ? row->rest : row->first, NULL,
                                        extent_of(project->arena, row, call, index)};
    /* Gemm may end with a scratch buffer, whose size follows from the offsets. */
    const struct node *last = call_argument_at(call, call_argument_count(call) - 1);
    if (type_is_memory(call_parameter_type(call, call_argument_count(call) - 1)) && last->kind != NODE_DEFAULT &&
        !node_is_null(last))
        return false;
    return operand->unit && operand->extent &&
           (!row->is_template || size_element(project->arena, call, operand->unit, operand));
}

bool library_operand(const struct project *project, const struct node *call, const struct node *buffer,
                     struct library_operand *operand)
{
    while (buffer && buffer->parent != call)
        buffer = buffer->parent;
    if (!buffer || !call->symbol || !is_called_by_name(call) ||
        !find_operand(project, call, node_position(buffer) - 1, operand))
        return false;
    if (operand->unit)
        operand->unit_text = arena_printf(project->arena, "%u", operand->unit);
    return true;
}
