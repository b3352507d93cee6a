/* How the hosts read kernel files, where the new text could break that or not be the one that is read.
 *
 * Which file a call reads is not followed. A read counts for a file if it is near the making of a program, or near the
 * file's name; and an array counts if it has room for the text, and not much more. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
#include "kernels/survey.h"
#include "kernels/text_calls.h"
#include "model/directive.h"
#include "model/file_name.h"
#include "model/handle.h"
#include "scan/scan.h"

#include <string.h>

enum {
    AMPLE_ROOM = 64 << 10, /* no migration adds this much to a file */
    NEAR = 2,              /* calls between a read and the making of a program, or an array and the read */
    FAR = 6,               /* steps between an array and the making of a program from it */
    ROOM_FOR_VALUES = 48,  /* what a host may print before a text */
    SHORTEST_BLOB = 48,
};

/* A function that reads files, or that makes a program. */
struct loader {
    struct node *function;
    GPtrArray *names; /* char *: the strings in it and in its near callers */
    bool makes_program;
    GArray *capacities; /* int64_t: of what it may put a whole text in */
    GPtrArray *rooms;   /* for each of those, the array or the count that it is the size of; or NULL */
    int64_t line_room;  /* of what it reads one line into, if a longer line would be cut or broken; else 0 */
    int64_t most_lines; /* the length of an array of lines, or 0 */
    bool reads_lines, reads_characters;
    bool joins; /* what it makes a program from is put together of several texts */
};

static int64_t constant_of(const struct node *node)
{
    return node && (node->has_value || node->is_unsettled) && node->value > 0 && node->value < INT32_MAX ? node->value
                                                                                                         : 0;
}

static void add_capacity(struct loader *loader, int64_t bytes, const struct node *room)
{
    if (bytes <= 0)
        return;
    g_array_append_val(loader->capacities, bytes);
    g_ptr_array_add(loader->rooms, (void *)room);
}

/* An array that is as long as its initialiser makes it grows with that. */
static bool is_filled_at_run_time(const struct node *array, const struct node *definition)
{
    const struct node *start = node_is(definition, NODE_VARIABLE) ? node_bare(node_child(definition, 0)) : NULL;
    bool is_full = start && (start->kind == NODE_STRING ? start->text_size + 1 >= array->type->size : start->count > 1);
    return !is_full && !array->type->is_const && !array->type->element->is_const;
}

static bool is_joined_in(struct project *project, const struct node *name, const struct symbol *array)
{
    unsigned parts = 0;
    FOR_EACH (const struct node *, use, link_references(project, name->unit, array)) {
        const struct node *call = node_user(use);
        call = node_is(call, NODE_BINARY) ? node_user(call) : call;
        if (!calls_any(call, "strcpy strncpy strcat strncat memcpy sprintf snprintf") ||
            !node_within(use, call_argument_at(call, 0)))
            continue;
        const struct symbol *callee = call->symbol;
        parts += callee->is_variadic ? call_argument_count(call) - callee->type->arguments->len + 1
                                     : 1 + (strstr(callee->name, "cat") != NULL);
    }
    return parts > 1;
}

static void add_extents(struct project *project, struct loader *loader, const struct node *node, int levels);

static void add_results(struct project *project, struct loader *loader, const struct node *call, int levels)
{
    if (call->symbol && call->symbol->is_system && call->symbol->is_constructor && call_argument_at(call, 0) &&
        call_argument_at(call, 0)->type->element)
        add_extents(project, loader, call_argument_at(call, 0), levels);
    FOR_EACH (const struct node *, callee, call->type->kind == TYPE_POINTER ? link_callees(project, call) : NULL)
        FOR_EACH_NODE (node, callee)
            if (node->kind == NODE_RETURN)
                add_extents(project, loader, node->children[0], levels - 1);
}

static void add_allocation(struct project *project, struct loader *loader, const struct node *call, int levels)
{
    const struct node *count = call_argument_at(call, 0), *size = call_argument_at(call, 1);
    if (constant_of(count) && (!size || constant_of(size)))
        add_capacity(loader, constant_of(count) * MAX(1, constant_of(size)), count);
    else if (!size || constant_of(size) == 1 || constant_of(count) == 1)
        add_extents(project, loader, constant_of(count) ? size : count, levels);
}

/* A count that is set in several places may be one that grows with the text. */
static const struct node *only_value(struct project *project, const struct node *name, const struct symbol *count)
{
    const struct node *value = node_is(count->definition, NODE_VARIABLE) ? node_child(count->definition, 0) : NULL;
    FOR_EACH (const struct write *, write, writes_of(project, name->unit, count)->all) {
        if (value && value != write->value)
            return NULL;
        value = write->value;
        if (!value)
            return NULL;
    }
    return value;
}

/* The size of the array or allocation that a pointer lies in, or the value of a count, also out of the near callers. */
static void add_extents(struct project *project, struct loader *loader, const struct node *node, int levels)
{
    node = node_bare(node_address_of(node) ? node_address_of(node) : node);
    if (!node || levels < 0)
        return;
    const struct symbol *variable = node->kind == NODE_MEMBER ? node->symbol : node_variable(node);
    const struct node *definition = variable ? variable->definition : NULL;
    bool holds_pointers = node->type->kind == TYPE_ARRAY && node->type->element->kind == TYPE_POINTER;
    loader->joins |= variable && is_joined_in(project, node, variable);
    if (node->kind == NODE_LIST) {
        for (unsigned i = 0; holds_pointers && i < node->count; i++)
            add_extents(project, loader, node->children[i], levels);
    } else if (node->type->kind == TYPE_ARRAY && node->kind != NODE_STRING && !holds_pointers) {
        add_capacity(loader, is_filled_at_run_time(node, definition) ? node->type->size : 0, node);
    } else if (constant_of(node)) {
        add_capacity(loader, constant_of(node) + 1, node);
    } else if (calls_any(node, "malloc alloca calloc")) {
        add_allocation(project, loader, node, levels);
    } else if (node->kind == NODE_CALL) {
        add_results(project, loader, node, levels);
    } else if (node->kind == NODE_NEW && node->count > 0) {
        add_capacity(loader, constant_of(node->children[node->count - 1]), node->children[node->count - 1]);
    } else if (node->kind == NODE_INDEX || (node->kind == NODE_BINARY && node->op != OP_MULTIPLY) ||
               node_is_step(node) || node->op == OP_DEREFERENCE) {
        add_extents(project, loader, node->children[0], levels);
    } else if (definition && variable->kind == SYMBOL_PARAMETER) {
        FOR_EACH (const struct node *, call, link_callers(project, definition->parent))
            add_extents(project, loader, call_argument_for(call, definition), levels - 1);
    } else if (variable && (node->type->kind == TYPE_POINTER || holds_pointers)) {
        add_extents(project, loader, node_child(definition, 0), levels - 1);
        FOR_EACH (const struct write *, write, writes_of(project, node->unit, variable)->all)
            add_extents(project, loader, write->kind == WRITE_ASSIGN ? write->value : NULL, levels - 1);
    } else if (variable && node->type->kind == TYPE_INTEGER) {
        add_extents(project, loader, only_value(project, node, variable), levels - 1);
    }
}

static bool handles_line_ends(const struct node *function)
{
    FOR_EACH_NODE (node, function)
        if ((node->kind == NODE_STRING && strlen(node->text) <= strlen("\r\n") && strchr(node->text, '\n')) ||
            (node->kind == NODE_NUMBER && node->value == '\n' && *span_text(node->spelling) == '\''))
            return true;
    return false;
}

static void read_call(struct project *project, struct loader *loader, const struct node *call)
{
    unsigned first = call_has_receiver(call) || calls_any(call, "read");
    const struct node *target = node_bare(call_argument_at(call, first)), *size = call_argument_at(call, first + 1);
    if (calls_any(call, "fread") && constant_of(size) > 1) {
        add_capacity(loader, constant_of(size) * MAX(1, constant_of(call_argument_at(call, 2))) + 1, NULL);
    } else if (calls_any(call, "fread read")) {
        add_extents(project, loader, first ? size : call_argument_at(call, 2), NEAR);
        add_extents(project, loader, target, NEAR);
    } else if (calls_any(call, "fgets getline fscanf operator>>")) {
        loader->reads_lines = true;
        if (calls_any(call, "fgets") && target && target->kind != NODE_NAME)
            add_extents(project, loader, target, NEAR);
        else if (constant_of(size) && (first || handles_line_ends(loader->function)))
            loader->line_room = constant_of(size);
    }
    loader->reads_characters |= calls_any(call, "fgetc getc get") && call->type->kind == TYPE_INTEGER;
}

/* Where what was read piece by piece is put together. */
static void read_store(struct project *project, struct loader *loader, const struct node *node)
{
    const struct node *target = node->kind == NODE_ASSIGN ? node_bare(node->children[0]) : NULL;
    const struct node *list = node_is(target, NODE_INDEX) ? node_bare(target->children[0]) : NULL;
    if (loader->reads_lines && calls_any(node, "strcat strncat strcpy memcpy sprintf snprintf"))
        add_extents(project, loader, call_argument_at(node, 0), NEAR);
    else if (loader->reads_characters && target && target->kind != NODE_NAME && target->type->size == 1)
        add_extents(project, loader, target, NEAR);
    else if (loader->reads_lines && list && list->type->kind == TYPE_ARRAY && target->type->kind == TYPE_POINTER)
        loader->most_lines = list->type->count;
}

static void read_surroundings(struct project *project, struct loader *loader, const struct node *function, int levels,
                              GHashTable *seen)
{
    if (!function || !g_hash_table_add(seen, (void *)function))
        return;
    FOR_EACH_NODE (node, function) {
        loader->makes_program |= call_kind(node) == CALL_CREATE_PROGRAM;
        if (node->kind == NODE_STRING)
            g_ptr_array_add(loader->names, (void *)node->text);
    }
    FOR_EACH (const struct node *, call, levels > 0 ? link_callers(project, function) : NULL)
        read_surroundings(project, loader, node_function(call), levels - 1, seen);
}

static struct loader *loader_new(struct arena *arena, struct node *function)
{
    struct loader *loader = ARENA_NEW(arena, struct loader);
    *loader = (struct loader){.function = function, .names = arena_list(arena)};
    loader->capacities = arena_adopt(arena, g_array_new(false, false, sizeof(int64_t)), (GDestroyNotify)g_array_unref);
    loader->rooms = arena_list(arena);
    return loader;
}

static struct loader *loader_of(struct project *project, struct node *function)
{
    struct loader *loader = NULL;
    FOR_EACH_NODE (node, function) {
        if (!calls_any(node, "fread read fgets getline fscanf fgetc getc get rdbuf istreambuf_iterator operator>>") ||
            (calls_any(node, "get operator>>") && !strstr(node->symbol->qualified, "stream") &&
             !(call_argument_at(node, 0) && strstr(type_referent(call_argument_at(node, 0)->type)->name, "stream"))))
            continue;
        loader = loader ? loader : loader_new(project->arena, function);
        read_call(project, loader, node);
    }
    if (!loader)
        return NULL;
    FOR_EACH_NODE (node, function)
        read_store(project, loader, node);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    read_surroundings(project, loader, function, NEAR, seen);
    return loader;
}

static bool is_near_name(const struct loader *loader, const struct candidate *file)
{
    FOR_EACH (const char *, name, loader->names)
        if (g_str_has_suffix(name, path_base_name(file->home->path)))
            return true;
    return false;
}

static bool may_load(const struct loader *loader, const struct candidate *file)
{
    return !file->literal && lists_meet(loader->function->unit->programs, file->text.programs) &&
           (loader->makes_program || is_near_name(loader, file));
}

struct embedding *limits_of(struct kernel_survey *survey, struct candidate *file)
{
    if (!file->text.source->embedding) {
        file->text.source = map_whole(survey, file->home);
        file->signatures = find_signatures(survey->macros, file->text.source);
    }
    return file->text.source->embedding;
}

bool is_tight(int64_t room, int64_t needed)
{
    return room > needed && room - needed <= MIN(AMPLE_ROOM, 4 * needed + 1024);
}

/* Files that are named together may go into one array, and then each may grow by its share of what is left. */
static void limit_size(struct kernel_survey *survey, const struct loader *loader, struct candidate *file, int64_t room)
{
    int64_t total = 0, growing = 0, size = file->home->size;
    FOR_EACH (const struct candidate *, other, survey->candidates) {
        bool is_joined = other == file || (other->is_named && is_near_name(loader, other) && may_load(loader, other));
        total += is_joined ? other->home->size : 0;
        growing += is_joined && other->may_hold_kernels;
    }
    if (!is_tight(room, total))
        total = size, growing = 1;
    if (is_tight(room, total))
        embedding_limit(limits_of(survey, file), size + 1 + (room - 1 - total) / MAX(growing, 1));
}

/* However a text gets into the array that a program is made from, it must still fit, with those that may be joined. */
static void limit_by_array(struct kernel_survey *survey, const struct loader *maker, struct candidate *own,
                           int64_t room)
{
    int64_t size = own->text.source->size, total = size, growing = 1, of_kernels = 0, kernels = 0;
    FOR_EACH (const struct candidate *, other, maker->joins ? survey->candidates : NULL) {
        if (other == own || list_has(own->text.copies, &other->text) ||
            !lists_meet(other->text.programs, own->text.programs))
            continue;
        kernels += other->may_hold_kernels;
        if (other->may_hold_kernels)
            of_kernels += other->text.source->size;
        else if (total + other->text.source->size < room)
            total += other->text.source->size;
    }
    if (total + of_kernels < room)
        total += of_kernels, growing += kernels;
    if (is_tight(room, total))
        embedding_limit(limits_of(survey, own),
                        size + 1 + MAX(room - 1 - total - maker->joins * ROOM_FOR_VALUES, 0) / growing);
}

static void read_maker(struct kernel_survey *survey, const struct node *call)
{
    struct loader *maker = loader_new(survey->arena, node_function(call));
    add_extents(survey->project, maker, call_argument(call, ROLE_TEXT), FAR);
    for (unsigned i = 0; i < maker->capacities->len; i++)
        FOR_EACH (struct candidate *, candidate, survey->candidates)
            if (candidate->may_hold_kernels && lists_meet(candidate->text.programs, call->unit->programs) &&
                !is_sized_by_text(maker->rooms->pdata[i], candidate))
                limit_by_array(survey, maker, candidate, g_array_index(maker->capacities, int64_t, i));
}

static void limit_file(struct kernel_survey *survey, const struct loader *loader, struct candidate *file)
{
    const GString text = {(char *)file->home->bytes, file->home->size, 0};
    for (unsigned i = 0; i < loader->capacities->len; i++)
        limit_size(survey, loader, file, g_array_index(loader->capacities, int64_t, i));
    /* A text that needs its line ends shows that they get through. */
    if (loader->reads_lines && !text_needs_line_ends(file->home))
        limits_of(survey, file)->loses_line_ends = true;
    if (loader->line_room > text_longest_line(&text))
        limits_of(survey, file)->line_room = loader->line_room;
    if (loader->most_lines >= text_line_count(&text))
        limits_of(survey, file)->most_lines = loader->most_lines;
}

static bool holds_string(const struct node *expression)
{
    FOR_EACH_NODE (node, expression)
        if (node->kind == NODE_STRING && *node->text)
            return true;
    return false;
}

/* Whether a file's name is only a default: `argc > 1 ? argv[1] : "blur.cl"`, or a variable that is also given that. */
static bool is_default(struct project *project, const struct node *name)
{
    const struct node *user = node_user(name);
    while (node_is(user, NODE_CALL) && user->symbol && user->symbol->is_constructor && user->symbol->is_system)
        user = node_user(user);
    if (node_is(user, NODE_CHOICE))
        return !holds_string(user->children[1]) || !holds_string(user->children[2]);
    const struct node *target = assignment_target(user);
    const struct symbol *holder = node_is(user, NODE_VARIABLE) || node_is(user, NODE_ENTRY) ? user->symbol
                                  : target                                                  ? node_bare(target)->symbol
                                                                                            : NULL;
    const struct node *start = holder ? node_child(holder->definition, 0) : NULL;
    if (start && !holds_string(start) && !node_is_null(start) && start->type->kind == TYPE_POINTER)
        return true;
    FOR_EACH (const struct write *, write, holder ? writes_of(project, name->unit, holder)->all : NULL)
        if (write->kind == WRITE_ASSIGN && write->value && !holds_string(write->value) && !node_is_null(write->value))
            return true;
    return false;
}

/* Bytes that are no text, or text without a blank, may be a kernel that is compressed or encrypted. */
static bool is_blob(const struct literal *literal)
{
    const struct piece *first = &g_array_index(literal->pieces, struct piece, 0);
    return literal->extent.end - literal->extent.begin >= SHORTEST_BLOB &&
           (first->style == PIECE_BYTES ? !strstr(literal->bytes, "kernel ") : !strpbrk(literal->bytes, " ._"));
}

static bool is_held_or_named(const struct kernel_survey *survey, const struct candidate *file)
{
    const char *name = path_base_name(file->home->path);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    FOR_EACH (const struct kernel_text *, copy, file->text.copies)
        if (copy->carriers->len > 0)
            return true;
    return file->is_named || (g_hash_table_contains(survey->mentions, stem) && makes_file_names(survey));
}

/* A program that is not seen to load a file gets its text from somewhere else, if it reads files or holds a blob. */
static bool may_come_from_elsewhere(const struct kernel_survey *survey, const struct candidate *file,
                                    const GPtrArray *loaders)
{
    bool is_read = false;
    if (is_held_or_named(survey, file))
        return false;
    FOR_EACH (const struct loader *, loader, loaders) {
        if (may_load(loader, file) && is_near_name(loader, file))
            return false;
        is_read |= may_load(loader, file);
    }
    FOR_EACH (const struct literal *, literal, is_read ? NULL : survey->literals)
        is_read |= is_blob(literal) && serves_programs(survey, literal->extent.source, file->text.programs);
    return is_read;
}

/* As `#include "blur.inc"`, which the build makes from blur.cl. */
static bool is_included_generated(const struct kernel_survey *survey, const struct candidate *file)
{
    const char *name = path_base_name(file->home->path);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    FOR_EACH (struct source *, host, survey->hosts)
        FOR_EACH (const struct directive *, inclusion, source_inclusions(host))
            if (strstr(inclusion->name, stem) && serves_programs(survey, host, file->text.programs) &&
                !scan_find_include(survey->project, host->path, inclusion->name))
                return true;
    return false;
}

/* A file that a program builds and does not read gets there through a step of the build, which is not seen. Such a
 * step is only known to cope with what the text holds already. */
static void note_quoting(const struct kernel_survey *survey, struct candidate *file, bool is_read)
{
    struct kernel_text *text = &file->text;
    is_read |= file->is_named;
    text->may_be_quoted = text->programs->len > 0 && (!is_read || is_included_generated(survey, file));
    text->may_be_joined = text->may_be_quoted && !text_needs_line_ends(file->home);
    FOR_EACH (const struct kernel_text *, copy, text->copies)
        text->may_be_joined &= !(copy->carriers->len > 0 && strchr(copy->source->bytes, '\n'));
}

static void note_defaults(struct kernel_survey *survey, const struct node *root)
{
    FOR_EACH_NODE (node, root) {
        const char *ending = node->kind == NODE_STRING ? strrchr(node->text, '.') : NULL;
        if (!ending || !g_ascii_isalpha(ending[1]) || strchr(node->text, ' ') || !is_default(survey->project, node))
            continue;
        FOR_EACH (struct candidate *, file, survey->candidates)
            file->text.may_be_replaced |= !file->literal &&
                                          g_str_has_suffix(node->text, path_base_name(file->home->path)) &&
                                          lists_meet(file->text.programs, node->unit->programs);
    }
}

void read_loaders(struct kernel_survey *survey)
{
    g_autoptr(GPtrArray) loaders = g_ptr_array_new();
    FOR_EACH (const struct unit *, unit, survey->project->hosts) {
        FOR_EACH (struct node *, root, unit->roots) {
            struct loader *loader = root->kind == NODE_FUNCTION ? loader_of(survey->project, root) : NULL;
            if (loader)
                g_ptr_array_add(loaders, loader);
            note_defaults(survey, root);
        }
    }
    FOR_EACH (const struct node *, call, link_known_calls(survey->project))
        if (call_kind(call) == CALL_CREATE_PROGRAM)
            read_maker(survey, call);
    FOR_EACH (struct candidate *, file, survey->candidates) {
        if (file->literal || !file->may_hold_kernels)
            continue;
        bool is_read = false;
        FOR_EACH (const struct loader *, loader, loaders) {
            if (!may_load(loader, file))
                continue;
            is_read = true;
            limit_file(survey, loader, file);
        }
        note_quoting(survey, file, is_read);
        file->text.may_be_replaced |= may_come_from_elsewhere(survey, file, loaders);
    }
}
