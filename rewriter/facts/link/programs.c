/* Tells the programs of a tree apart. There is no link command to read, so a program is what its `main` reaches. */
#include "facts/link/symbols.h"

struct survey {
    struct project *project;
    GHashTable *needs;   /* unit -> units that define what it names */
    GHashTable *choices; /* unit -> lists of rival definitions, of which a program can hold only one */
};

static void survey_unit(struct survey *survey, struct unit *unit)
{
    struct project *project = survey->project;
    GPtrArray *needs = table_list(project->arena, survey->needs, unit);
    unit->programs = arena_list(project->arena);
    FOR_EACH (struct unit *, build, unit->builds)
        build->programs = unit->programs;
    FOR_EACH (const struct symbol *, symbol, unit->symbols) {
        if (symbol->definition && unit_base(symbol->definition->unit) != unit)
            list_add_once(needs, unit_base(symbol->definition->unit));
        if (!symbol->key || symbol->definition)
            continue;
        const GPtrArray *definitions = first_definitions(project, unit, symbol);
        FOR_EACH (const struct node *, definition, definitions)
            if (definition->expansion.source == definition->unit->source)
                list_add_once(needs, unit_base(definition->unit));
        if (definitions->len > 1) {
            g_ptr_array_add(table_list(project->arena, survey->choices, unit), (void *)definitions);
            g_hash_table_add(project->link->ambiguous, (void *)symbol->key);
        }
    }
}

/* Adds what the program's units need, but for those that are barred and any other `main`. */
static void close_over(const struct survey *survey, struct program *program, GHashTable *barred)
{
    GHashTable *mains = survey->project->link->mains;
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (struct unit *, needed, g_hash_table_lookup(survey->needs, unit))
            if (!g_hash_table_contains(mains, needed) && !(barred && g_hash_table_contains(barred, needed)))
                list_add_once(program->units, needed);
}

static struct program *start_program(struct project *project, struct unit *unit)
{
    struct program *program = ARENA_NEW(project->arena, struct program);
    program->units = arena_list(project->arena);
    program->main = g_hash_table_lookup(project->link->mains, unit);
    g_ptr_array_add(program->units, unit);
    return program;
}

static void enrol(struct project *project, struct program *program)
{
    list_add_once(project->programs, program);
    FOR_EACH (struct unit *, unit, program->units)
        list_add_once(unit->programs, program);
}

static const GPtrArray *widest_choice(const struct survey *survey, const struct program *program)
{
    const GPtrArray *widest = NULL;
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (const GPtrArray *, rivals, g_hash_table_lookup(survey->choices, unit)) {
            unsigned inside = 0;
            FOR_EACH (const struct node *, rival, rivals)
                inside +=
                    list_has(program->units, unit_base(rival->unit)) && unit_base(rival->unit) != program->main->unit;
            if (inside == rivals->len && (!widest || rivals->len > widest->len))
                widest = rivals;
        }
    return widest;
}

/* A test framework has one `main` and a definition of its entry point in each test: each makes a program. */
static void add_programs_of(const struct survey *survey, struct unit *unit)
{
    struct project *project = survey->project;
    struct program *whole = start_program(project, unit);
    close_over(survey, whole, NULL);
    const GPtrArray *rivals = widest_choice(survey, whole);
    if (!rivals) {
        enrol(project, whole);
        return;
    }
    g_autoptr(GHashTable) barred = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct node *, rival, rivals)
        g_hash_table_add(barred, unit_base(rival->unit));
    FOR_EACH (const struct node *, rival, rivals) {
        struct program *program = start_program(project, unit);
        list_add_once(program->units, unit_base(rival->unit));
        close_over(survey, program, barred);
        enrol(project, program);
    }
}

/* A unit that no `main` reaches joins a program whose own file it calls into, or else the tree's library. */
static void place_leftover(const struct survey *survey, struct unit *unit, struct program **library)
{
    struct project *project = survey->project;
    g_autoptr(GPtrArray) homes = g_ptr_array_new();
    FOR_EACH (const struct unit *, needed, g_hash_table_lookup(survey->needs, unit))
        if (g_hash_table_contains(project->link->mains, needed))
            list_merge(homes, needed->programs);
    if (homes->len == 0) {
        if (!*library)
            *library = start_program(project, unit);
        g_ptr_array_add(homes, *library);
    }
    FOR_EACH (struct program *, home, homes) {
        list_add_once(home->units, unit);
        if (home != *library) {
            close_over(survey, home, NULL);
            enrol(project, home);
        }
    }
}

struct unit *component_of(const struct link *link, const struct unit *unit)
{
    unit = unit_base(unit);
    for (const struct unit *next; (next = g_hash_table_lookup(link->components, unit));)
        unit = next;
    return (struct unit *)unit;
}

static void unite(struct link *link, const struct unit *a, const struct unit *b)
{
    struct unit *first = component_of(link, a), *second = component_of(link, b);
    if (first != second)
        g_hash_table_insert(link->components, second, first);
}

/* A library may be loaded at run time or called through a table, so a header in common is enough to share data. */
static void find_components(struct project *project, const struct program *library)
{
    g_autoptr(GHashTable) library_sources = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct program *, program, project->programs)
        FOR_EACH (const struct unit *, unit, program->units)
            unite(project->link, program->units->pdata[0], unit);
    FOR_EACH (const struct unit *, unit, library ? library->units : NULL)
        FOR_EACH (struct source *, source, unit->sources)
            g_hash_table_add(library_sources, source);
    FOR_EACH (const struct unit *, unit, library ? project->hosts : NULL)
        FOR_EACH (const struct source *, source, unit->sources)
            if (g_hash_table_contains(library_sources, source))
                unite(project->link, library->units->pdata[0], unit);
}

void find_programs(struct project *project)
{
    struct survey survey = {project, arena_table(project->arena), arena_table(project->arena)};
    struct program *library = NULL;
    project->programs = arena_list(project->arena);
    FOR_EACH (struct unit *, unit, project->hosts)
        survey_unit(&survey, unit);
    FOR_EACH (struct unit *, unit, project->hosts)
        if (g_hash_table_contains(project->link->mains, unit))
            add_programs_of(&survey, unit);

    FOR_EACH (struct unit *, unit, project->hosts)
        if (unit->programs->len == 0)
            place_leftover(&survey, unit, &library);
    if (library) {
        close_over(&survey, library, NULL);
        enrol(project, library);
    }
    find_components(project, library);
    mark_shipped_units(project);
}
