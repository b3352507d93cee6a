/* Programs that share a header with twins in it share one table, where kernels of one name may clash. If no file is
 * compiled for two of them, each file can define a macro that chooses its program's rows. */
#include "model/path.h"
#include "scan/scan.h"
#include "view/header_family.h"

#include <string.h>

static const char MARK_PREFIX[] = "CLM_PROGRAM_";

/* In any configuration. */
static bool reads_any(struct project *project, struct source *source, const GPtrArray *wanted, GPtrArray *seen)
{
    if (!source || !list_add_once(seen, source))
        return false;
    FOR_EACH (const struct source *, file, wanted)
        if (strcmp(file->path, source->path) == 0)
            return true;
    FOR_EACH (const struct directive *, inclusion, source_inclusions(source)) {
        const char *path = scan_find_include(project, source->path, inclusion->name);
        if (path && reads_any(project, overlay_read(project->overlay, path), wanted, seen))
            return true;
    }
    return false;
}

/* A header that is forced in or precompiled is read before anything that the file defines. */
static bool may_start_late(const struct unit *unit)
{
    FOR_EACH (const char *, flag, unit->flags)
        if (g_str_has_prefix(flag, "-include"))
            return true;
    FOR_EACH (const struct directive *, inclusion, source_inclusions(unit->source))
        if (g_regex_match_simple("stdafx|pch|precomp", inclusion->name, G_REGEX_RAW | G_REGEX_CASELESS, 0))
            return true;
    return false;
}

/* The files to mark (struct unit); NULL if one of them serves a rival too. */
static GPtrArray *units_to_mark(struct pass *pass, const struct header_family *family, const struct program *program,
                                const GPtrArray *rivals)
{
    GPtrArray *units = arena_list(pass->arena);
    FOR_EACH (struct unit *, unit, program->units) {
        if (!lists_meet(unit->sources, family->sources) &&
            !reads_any(pass->project, unit->source, family->sources, arena_list(pass->arena)))
            continue;
        FOR_EACH (const struct program *, rival, rivals)
            if (rival != program && list_has(program_files(pass->project, rival), unit->source))
                return NULL;
        if (may_start_late(unit))
            return NULL;
        g_ptr_array_add(units, unit);
    }
    return units;
}

static const char *macro_for(struct pass *pass, const struct header_family *family, const struct unit *first)
{
    g_autofree char *folder = g_path_get_dirname(family->header), *way = path_relative(folder, first->source->path);
    char *ending = strrchr(way, '.');
    if (ending)
        *ending = '\0';
    g_strcanon(way, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_intern_string(arena_printf(pass->arena, "%s%s", MARK_PREFIX, way + strspn(way, "_")));
}

/* A file that was copied from another program has that one's mark. */
static void define_mark(struct pass *pass, const struct header_family *family, struct source *source, const char *macro)
{
    struct span first = token_from(source, 0)->span;
    struct finding *finding = report(pass, first, "this file must define `%s`, to choose its program's kernels", macro);
    FOR_EACH (const struct program *, program, family->programs) {
        if (!finding->program && list_has(pass->plan->view_programs, program))
            finding->program = program;
        finding->is_quiet |= program_gains_views(pass, program);
    }
    bool is_marked = false;
    FOR_EACH (const struct macro *, mark, source_macros(source)) {
        if (!g_str_has_prefix(mark->name, MARK_PREFIX))
            continue;
        if (mark->name != macro)
            edit_replace(finding, token_from(source, mark->whole.begin)->span, macro);
        is_marked = true;
    }
    if (!is_marked)
        edit_before(
            finding, first,
            arena_printf(pass->arena, "#define %s /* chooses this program's kernels in %s */\n", macro, TABLE_HEADER));
    withdraw_if_idle(pass, finding);
}

void mark_programs(struct pass *pass, struct header_family *family)
{
    const GPtrArray *rivals = family->programs->len > 1 ? programs_that_clash(pass, family->programs) : NULL;
    GPtrArray *marks = arena_list(pass->arena), *macros = arena_list(pass->arena);
    FOR_EACH (const struct program *, program, rivals) {
        const GPtrArray *units = units_to_mark(pass, family, program, rivals);
        if (!units)
            return;
        if (units->len == 0)
            continue;
        struct program_mark *mark = ARENA_NEW(pass->arena, struct program_mark);
        *mark = (struct program_mark){program, macro_for(pass, family, units->pdata[0])};
        if (!list_add_once(macros, mark->macro))
            return;
        g_ptr_array_add(marks, mark);
    }
    family->marks = marks->len ? marks : NULL;
    FOR_EACH (const struct program_mark *, mark, marks)
        FOR_EACH (const struct unit *, unit, units_to_mark(pass, family, mark->program, rivals))
            define_mark(pass, family, unit->source, mark->macro);
}
