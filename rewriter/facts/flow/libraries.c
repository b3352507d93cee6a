/* CLBlast and clBLAS follow each buffer with an offset in elements, and name the element's type by a letter. */
#include "facts/flow/libraries.h"

#include "model/token.h"

#include <string.h>

static const char *const PREFIXES[] = {"CLBlast", "clblas"};

/* By the start of the routine's name; the first row that fits counts. The first buffer of some routines holds a result
 * of another type; 0 means that the libraries differ on its unit. */
static const struct {
    const char *start;
    uint32_t first_unit, unit;
} ROUTINES[] = {
    {"iS", 4, 4},     {"iD", 4, 8},    {"iC", 4, 8},      {"iZ", 4, 16},     {"iH", 4, 2},     {"Scnrm2", 0, 8},
    {"Scasum", 0, 8}, {"Scsum", 0, 8}, {"Dznrm2", 0, 16}, {"Dzasum", 0, 16}, {"Dzsum", 0, 16}, {"Crotg", 0, 0},
    {"Zrotg", 0, 0},  {"S", 4, 4},     {"D", 8, 8},       {"C", 8, 8},       {"Z", 16, 16},    {"H", 2, 2},
};

/* CLBlast's templates. */
static const char *const INDEX_ROUTINES[] = {"Amax", "Amin", "Max", "Min", NULL};
static const char *const REAL_SCALAR_ROUTINES[] = {"Her", "Hpr", "Herk", NULL};
static const struct {
    const char *name;
    uint32_t size;
} ELEMENTS[] = {{"float", 4}, {"cl_float", 4}, {"double", 8}, {"cl_double", 8}, {"half", 2}, {"cl_half", 2}};

static bool is_first_buffer(const struct node *call, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (type_is_memory(call_parameter_type(call, i)))
            return false;
    return true;
}

static uint32_t lettered_unit(const char *name, bool is_first)
{
    for (size_t p = 0; p < G_N_ELEMENTS(PREFIXES); p++)
        for (size_t r = 0; g_str_has_prefix(name, PREFIXES[p]) && r < G_N_ELEMENTS(ROUTINES); r++)
            if (g_str_has_prefix(name + strlen(PREFIXES[p]), ROUTINES[r].start))
                return is_first ? ROUTINES[r].first_unit : ROUTINES[r].unit;
    return 0;
}

/* The element is the type of `alpha`, or else the template argument as it is written. */
static uint32_t templated_unit(const struct node *call, bool is_first)
{
    const char *name = call->symbol->name;
    if (is_first && g_strv_contains(INDEX_ROUTINES, name))
        return sizeof(uint32_t);
    FOR_EACH (const struct type *, parameter,
              g_strv_contains(REAL_SCALAR_ROUTINES, name) ? NULL : call->symbol->type->arguments)
        if (parameter->kind == TYPE_FLOAT || type_is_class(parameter, "std::complex"))
            return (uint32_t)parameter->size;
    const struct token *open = token_from(call->name.source, call->name.end), *element = token_next(open);
    for (size_t i = 0; token_is(open, "<") && token_is(token_next(element), ">") && i < G_N_ELEMENTS(ELEMENTS); i++)
        if (token_is(element, ELEMENTS[i].name))
            return ELEMENTS[i].size;
    return 0;
}

static bool takes_offset(const struct node *call, unsigned index)
{
    const struct type *type = call_parameter_type(call, index);
    return type && type->kind == TYPE_INTEGER && !type->is_signed && type->size == sizeof(size_t);
}

bool library_operand(const struct project *project, const struct node *call, const struct node *buffer,
                     struct library_operand *operand)
{
    while (buffer && buffer->parent != call)
        buffer = buffer->parent;
    if (!buffer || !call->symbol)
        return false;
    unsigned index = node_position(buffer) - 1, receivers = call_has_receiver(call);
    const char *name = call->symbol->qualified;
    FOR_EACH (const struct library_setting *, library, project->settings->libraries) {
        if (library->buffer + receivers == index && pattern_matches(library->function, name)) {
            *operand = (struct library_operand){call_argument_at(call, library->offset + receivers), library->unit};
            return operand->offset != NULL;
        }
    }
    if (!type_is_memory(call_parameter_type(call, index)) || !takes_offset(call, index + 1))
        return false;
    bool is_first = is_first_buffer(call, index);
    *operand = (struct library_operand){call_argument_at(call, index + 1), g_str_has_prefix(name, "clblast::")
                                                                               ? templated_unit(call, is_first)
                                                                               : lettered_unit(name, is_first)};
    return operand->unit != 0;
}
