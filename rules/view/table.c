/* The table that tells clmSetKernelArg which parameters are buffers and where their offsets go.
 * At run time a kernel is known only by its name and its number of arguments, so those must lead to one row. */
#include "edit/embedding.h"
#include "proofs/alignment/alignment.h"
#include "proofs/offsets/pairing.h"
#include "view/view.h"

#include <string.h>

static const char HEAD[] =
    "/* clang-format off */\n"
    "/* The kernels that clmigrate_view.h knows. Written by clmigrate: run it again when a kernel's parameters "
    "change.\n"
    " * The file is yours, to use under any terms and with no notice. */\n"
    "#if CLM_FORMAT != %d\n"
    "#error \"this file and clmigrate_view.h are from different releases of clmigrate; run it again\"\n"
    "#endif\n"
    "\n"
    "typedef struct clm_kernel {\n"
    "    const char *name;\n"
    "    cl_uint count_before, count; /* of arguments, without and with the offsets */\n"
    "    clm_parameter buffers[%u];\n"
    "} clm_kernel;\n"
    "\n"
    "/* Sorted by name. A buffer is {its index, its offset's index or 0, the alignment that the offset needs}. */\n"
    "static const clm_kernel clm_kernels[] = {\n";

/* The kernels that cannot be told apart at run time. */
struct table_row {
    const char *name;
    int count;
    GPtrArray *kernels;
};

/* What a row's kernels make of one index. */
struct table_cell {
    int slot;
    uint32_t alignment;
    bool is_ambiguous, is_mixed; /* the offsets differ; only some of them have a buffer there */
};

static int compare_rows(gconstpointer left, gconstpointer right)
{
    const struct table_row *a = *(struct table_row *const *)left, *b = *(struct table_row *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->count - b->count;
}

static struct table_row *row_for(struct arena *arena, GPtrArray *rows, GHashTable *by_key, const char *name, int count)
{
    char *key = arena_printf(arena, "%s %d", name, count);
    struct table_row *row = g_hash_table_lookup(by_key, key);
    if (!row) {
        row = ARENA_NEW(arena, struct table_row);
        *row = (struct table_row){name, count, arena_list(arena)};
        g_hash_table_insert(by_key, key, row);
        g_ptr_array_add(rows, row);
    }
    return row;
}

static GPtrArray *gather_rows(struct pass *pass, const GPtrArray *programs)
{
    GPtrArray *rows = arena_list(pass->arena);
    GHashTable *by_key = arena_text_table(pass->arena);
    FOR_EACH (struct kernel *, kernel, pass->project->kernels)
        if (lists_meet(kernel->text->programs, programs))
            g_ptr_array_add(
                row_for(pass->arena, rows, by_key, kernel->name, plan_argument_count(pass->plan, kernel))->kernels,
                kernel);
    g_ptr_array_sort(rows, compare_rows);
    return rows;
}

static const struct kernel_parameter *buffer_at(const struct kernel *kernel, int index)
{
    const struct kernel_parameter *parameter =
        index < (int)kernel->parameters->len ? kernel->parameters->pdata[index] : NULL;
    return parameter && (parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT) ? parameter
                                                                                                       : NULL;
}

static bool is_reached_by_view(const struct plan *plan, const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct group *, group, plan->groups)
        FOR_EACH (const struct binding *, binding, group_has_views(group) ? group->bindings : NULL)
            if (list_has(binding->parameters, parameter))
                return true;
    return false;
}

static int slot_at(const struct plan *plan, const struct kernel *kernel, int index)
{
    const struct offset *offset = buffer_at(kernel, index) ? plan_offset(plan, buffer_at(kernel, index)) : NULL;
    return offset ? offset->slot : 0;
}

static struct table_cell read_cell(struct pass *pass, const struct table_row *row, int index)
{
    struct table_cell cell = {.alignment = 1};
    FOR_EACH (const struct kernel *, kernel, row->kernels) {
        const struct kernel_parameter *buffer = buffer_at(kernel, index);
        int slot = slot_at(pass->plan, kernel, index);
        cell.is_ambiguous |= kernel != row->kernels->pdata[0] && slot != cell.slot;
        cell.is_mixed |= !buffer;
        cell.slot = slot;
        if (slot)
            cell.alignment = MAX(cell.alignment, required_alignment(pass->project, buffer));
    }
    return cell;
}

static struct obstacle *describe_clash(struct pass *pass, const struct table_row *row, int index)
{
    const struct kernel *first = row->kernels->pdata[0], *second = first;
    for (unsigned i = 1; slot_at(pass->plan, second, index) == slot_at(pass->plan, first, index); i++)
        second = row->kernels->pdata[i];
    struct span other = embedding_locate(first->at);
    return obstacle_new(pass->arena, "kept-uneditable", second->at, "rename one of them",
                        "two kernels named `%s` would have %d arguments each, in different layouts, and a view could "
                        "not tell them apart; the other is at %s:%u",
                        row->name, row->count, other.source->name, span_position(other).line);
}

/* Without it, its kernel has one argument fewer, and a row of its own. */
static const struct offset *last_new_offset(const struct plan *plan, const struct table_row *row)
{
    const struct offset *last = NULL;
    FOR_EACH (const struct kernel *, kernel, row->kernels)
        FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
            if (plan_offset(plan, parameter) && plan_offset(plan, parameter)->is_new &&
                is_reached_by_view(plan, parameter))
                last = plan_offset(plan, parameter);
    return last;
}

/* A cell that is left out suits a kernel with no offset there. A program without views may share a file of twins, and
 * needs nothing of them where it sets its offsets itself. */
static bool cell_is_needed(struct pass *pass, const struct table_row *row, int index)
{
    FOR_EACH (const struct kernel *, kernel, row->kernels)
        if (slot_at(pass->plan, kernel, index) && lists_meet(kernel->text->programs, pass->plan->view_programs))
            return true;
    FOR_EACH (const struct binding *, binding, pass->project->bindings)
        FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
            if (list_has(row->kernels, parameter->kernel) && plan_duty(pass->plan, binding) == DUTY_TWIN &&
                pairing_of(pass->project, binding) < PAIRING_KEPT)
                return true;
    return false;
}

/* The first index at which a row is needed and has no one answer; or -1. */
static int clash_in(struct pass *pass, const struct table_row *row)
{
    for (int index = 0; row->kernels->len > 1 && index < row->count; index++)
        if (read_cell(pass, row, index).is_ambiguous && cell_is_needed(pass, row, index))
            return index;
    return -1;
}

struct obstacle *kernel_table_clash(struct pass *pass, const GPtrArray *programs, const struct offset **culprit)
{
    FOR_EACH (const struct table_row *, row, gather_rows(pass, programs)) {
        int index = clash_in(pass, row);
        if (index < 0)
            continue;
        if (culprit)
            *culprit = last_new_offset(pass->plan, row);
        return describe_clash(pass, row, index);
    }
    return NULL;
}

static struct table_row row_of_program(struct pass *pass, const struct table_row *row, const struct program *program)
{
    struct table_row own = {row->name, row->count, arena_list(pass->arena)};
    FOR_EACH (struct kernel *, kernel, row->kernels)
        if (list_has(kernel->text->programs, program))
            g_ptr_array_add(own.kernels, kernel);
    return own;
}

GPtrArray *programs_that_clash(struct pass *pass, const GPtrArray *programs)
{
    GPtrArray *found = arena_list(pass->arena);
    FOR_EACH (const struct table_row *, row, gather_rows(pass, programs)) {
        FOR_EACH (const struct program *, program, clash_in(pass, row) >= 0 ? programs : NULL) {
            struct table_row own = row_of_program(pass, row, program);
            if (clash_in(pass, &own) >= 0)
                return NULL;
            if (own.kernels->len)
                list_add_once(found, program);
        }
    }
    return found;
}

/* Only offsets that end the list can be missing from an old copy without moving any other argument. */
static int count_before(struct pass *pass, const struct table_row *row)
{
    int count = row->count;
    for (bool shrank = true; shrank && count > 1;) {
        shrank = false;
        for (int index = 0; index < count && !shrank; index++) {
            struct table_cell cell = read_cell(pass, row, index);
            shrank = !cell.is_ambiguous && cell.slot == count - 1;
        }
        count -= shrank;
    }
    return count;
}

/* Returns how many buffers the row lists. */
static unsigned append_row(struct pass *pass, GString *text, const struct table_row *row)
{
    unsigned buffers = 0;
    g_autofree char *name = g_strescape(row->name, NULL);
    g_string_append_printf(text, "    {\"%s\", %d, %d, {", name, count_before(pass, row), row->count);
    for (int index = 0; index < row->count; index++) {
        struct table_cell cell = read_cell(pass, row, index);
        if (!cell.is_ambiguous && !cell.is_mixed)
            g_string_append_printf(text, "%s{%d, %d, %u}", buffers++ ? ", " : "", index, cell.slot, cell.alignment);
    }
    g_string_append(text, buffers ? "}},\n" : "{0, 0, 0}}},\n");
    return buffers;
}

static unsigned append_marked_rows(struct pass *pass, GString *text, const struct table_row *row,
                                   const GPtrArray *marks)
{
    unsigned most = 0;
    FOR_EACH (const struct program_mark *, mark, marks) {
        struct table_row own = row_of_program(pass, row, mark->program);
        if (own.kernels->len == 0)
            continue;
        g_string_append_printf(text, "#ifdef %s\n", mark->macro);
        unsigned buffers = append_row(pass, text, &own);
        most = MAX(most, buffers);
        g_string_append(text, "#endif\n");
    }
    return most;
}

const char *kernel_table_text(struct pass *pass, const GPtrArray *programs, const GPtrArray *marks)
{
    static const char EMPTY_ROW[] = "    {\"\", 0, 0, {{0, 0, 0}}},\n";
    g_autoptr(GString) rows = g_string_new(marks ? EMPTY_ROW : NULL);
    unsigned most = 1;
    FOR_EACH (const struct table_row *, row, gather_rows(pass, programs)) {
        unsigned buffers = marks && clash_in(pass, row) >= 0 ? append_marked_rows(pass, rows, row, marks)
                                                             : append_row(pass, rows, row);
        most = MAX(most, buffers);
    }
    return arena_printf(pass->arena, "%s%s};\n", arena_printf(pass->arena, HEAD, SUPPORT_FORMAT, most),
                        rows->len ? rows->str : EMPTY_ROW);
}
