/* Which programs may build each text, and which texts are copies of each other.
 *
 * A program owns the texts that it holds, and the files that its strings name. Where several files fit a name, the
 * nearest are meant, which keeps apart the samples of one tree. What is left is shared out generously: a text too
 * many only makes the diff larger, whereas a text too few would keep its old signature. */
#include "kernels/survey.h"
#include "model/path.h"

#include <string.h>

bool serves_programs(const struct kernel_survey *survey, const struct source *host, const GPtrArray *programs)
{
    const GPtrArray *own = g_hash_table_lookup(survey->host_programs, host);
    return !own || own->len == 0 || programs->len == 0 || lists_meet(own, programs);
}

static const char *base_name(const struct candidate *candidate)
{
    return strrchr(candidate->home->path, '/') + 1;
}

/* Shared files, such as a common set-up header, say nothing about where a program lives; its `main` does. */
static unsigned closeness_to(const struct program *program, const struct candidate *candidate)
{
    unsigned best = 0;
    FOR_EACH (const struct unit *, unit, program->units)
        if (!program->main || program->main->unit == unit)
            best = MAX(best, path_closeness(unit->source->path, candidate->home->path));
    return best;
}

/* A written folder that matches outweighs any nearness. */
static unsigned fit(const struct program *program, const struct literal *literal, const struct candidate *candidate)
{
    enum { MATCH = 1000 };
    const char *written = literal->bytes + strspn(literal->bytes, "./");
    bool matches = strchr(written, '/') && g_str_has_suffix(candidate->home->path, written);
    return 1 + MATCH * matches +
           MAX(closeness_to(program, candidate), path_closeness(literal->extent.source->path, candidate->home->path));
}

/* Gives each program that spells the name the best of the texts that answer to it, unless it has one of the `others`
 * that would explain the name. */
static void claim(struct kernel_survey *survey, const char *name, const GPtrArray *rivals, const GPtrArray *others,
                  bool names_file)
{
    FOR_EACH (const struct literal *, literal, g_hash_table_lookup(survey->mentions, name)) {
        FOR_EACH (const struct program *, program, g_hash_table_lookup(survey->host_programs, literal->extent.source)) {
            unsigned best = 0;
            bool is_served = false;
            FOR_EACH (const struct candidate *, rival, rivals) {
                best = MAX(best, fit(program, literal, rival));
                is_served |= !names_file && list_has(rival->text.programs, program);
            }
            FOR_EACH (const struct candidate *, other, others)
                is_served |= list_has(other->text.programs, program);
            FOR_EACH (struct candidate *, rival, rivals) {
                if (is_served || fit(program, literal, rival) < best)
                    continue;
                list_add_once(rival->text.programs, program);
                rival->is_named |= names_file;
            }
        }
    }
}

struct index {
    GHashTable *lists; /* of candidates */
    GPtrArray *keys;   /* in the order first added */
};

static void index_add(struct kernel_survey *survey, struct index *index, const char *key,
                      const struct candidate *candidate)
{
    if (!index->lists)
        *index = (struct index){arena_text_table(survey->arena), arena_list(survey->arena)};
    if (!g_hash_table_contains(index->lists, key))
        g_ptr_array_add(index->keys, (void *)key);
    list_add_once(table_list(survey->arena, index->lists, key), candidate);
}

bool makes_file_names(const struct kernel_survey *survey)
{
    return g_hash_table_contains(survey->mentions, "%s.cl") || g_hash_table_contains(survey->mentions, ".cl");
}

static void claim_files(struct kernel_survey *survey, const struct index *kernels)
{
    struct index files = {0};
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        const char *name = base_name(candidate);
        if (candidate->literal) {
            list_merge(candidate->text.programs, g_hash_table_lookup(survey->host_programs, candidate->home));
            FOR_EACH (const struct node *, carrier, candidate->text.carriers)
                list_merge(candidate->text.programs, carrier->unit->programs);
            continue;
        }
        for (const char *end = name + strlen(name); end; end = memrchr(name, '.', end - name))
            index_add(survey, &files, arena_copy(survey->arena, name, end - name), candidate);
    }
    FOR_EACH (const char *, name, files.keys)
        if (strchr(name, '.'))
            claim(survey, name, g_hash_table_lookup(files.lists, name), NULL, true);
    FOR_EACH (const char *, stem, files.keys)
        if (*stem && !strchr(stem, '.'))
            claim(survey, stem, g_hash_table_lookup(files.lists, stem),
                  kernels->lists && !makes_file_names(survey) ? g_hash_table_lookup(kernels->lists, stem) : NULL,
                  false);
}

/* A file that holds text and no functions, as a generator writes it. */
static bool looks_generated(const struct candidate *candidate)
{
    if (!candidate->literal)
        return false;
    FOR_EACH_TOKEN (token, candidate->home)
        if (token_is(token, ")") && token_is(token_next(token), "{") &&
            !span_contains(candidate->literal->extent, token->span))
            return false;
    return true;
}

static void make_copies(struct candidate *a, struct candidate *b)
{
    list_add_once(a->text.copies, &b->text);
    list_add_once(b->text.copies, &a->text);
}

/* Among texts that spell the same kernel: those of one program are copies. So is a text that nobody owns of its
 * nearest neighbour, and a generated header of the nearest file. */
static void pair_copies(struct candidate *candidate, const GPtrArray *alike)
{
    bool is_unowned = candidate->text.programs->len == 0;
    bool seeks_file = alike->len > 1 && !is_unowned && looks_generated(candidate);
    unsigned best = 0;
    for (int is_choosing = 0; is_choosing <= 1; is_choosing++) {
        FOR_EACH (struct candidate *, other, alike) {
            unsigned closeness = path_closeness(candidate->home->path, other->home->path);
            bool is_eligible = is_unowned || (seeks_file && !other->literal);
            if (other == candidate)
                continue;
            best = is_eligible ? MAX(best, closeness) : best;
            if (is_choosing &&
                ((is_eligible && closeness == best) || lists_meet(candidate->text.programs, other->text.programs)))
                make_copies(candidate, other);
        }
    }
}

/* A generated header that is out of date has no file with the same parameters, but one that nothing else accounts for.
 */
static void pair_stale_copy(struct candidate *header, const GPtrArray *namesakes)
{
    struct candidate *nearest = NULL;
    FOR_EACH (struct candidate *, file, namesakes) {
        if (!file->literal && list_has(header->text.copies, &file->text))
            return;
        if (!file->literal && !file->is_named && file->text.copies->len == 0 &&
            (!nearest || path_closeness(header->home->path, file->home->path) >
                             path_closeness(header->home->path, nearest->home->path)))
            nearest = file;
    }
    if (nearest && looks_generated(header))
        make_copies(header, nearest);
}

static void share_among_copies(struct kernel_survey *survey)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (struct candidate *, candidate, survey->candidates)
            FOR_EACH (struct kernel_text *, copy, candidate->text.copies)
                FOR_EACH (const struct program *, program, candidate->text.programs)
                    has_grown |= list_add_once(copy->programs, program);
    }
}

/* A program that owns nothing, or that makes file names ("%s.cl"), may build any file. */
static bool builds_any_file(struct kernel_survey *survey, const struct program *program, const GPtrArray *name_makers)
{
    bool owns_text = false;
    FOR_EACH (const struct candidate *, candidate, survey->candidates)
        owns_text |= candidate->may_hold_kernels && list_has(candidate->text.programs, program);
    return !owns_text || list_has(name_makers, program);
}

static bool is_shadowed(struct kernel_survey *survey, const struct program *program, const struct candidate *file)
{
    FOR_EACH (const struct candidate *, other, survey->candidates)
        if (!other->literal && strcmp(base_name(other), base_name(file)) == 0 &&
            closeness_to(program, other) > closeness_to(program, file))
            return true;
    return false;
}

static void give_to_nearest(struct kernel_survey *survey, struct candidate *candidate, const GPtrArray *eligible)
{
    unsigned best = 0;
    FOR_EACH (const struct program *, program, survey->project->programs)
        best = MAX(best, closeness_to(program, candidate));
    FOR_EACH (const struct program *, program, eligible)
        if (closeness_to(program, candidate) == best)
            list_add_once(candidate->text.programs, program);
}

static GPtrArray *find_runners(struct kernel_survey *survey)
{
    g_autoptr(GPtrArray) name_makers = g_ptr_array_new();
    GPtrArray *runners = arena_list(survey->arena);
    FOR_EACH (const struct literal *, literal, survey->literals)
        if (g_str_has_suffix(literal->bytes, "%s.cl") || strcmp(literal->bytes, ".cl") == 0)
            list_merge(name_makers, g_hash_table_lookup(survey->host_programs, literal->extent.source));
    FOR_EACH (struct program *, program, survey->project->programs)
        if (builds_any_file(survey, program, name_makers))
            g_ptr_array_add(runners, program);
    return runners;
}

static void share_the_rest(struct kernel_survey *survey, const GPtrArray *runners)
{
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        if (candidate->text.programs->len == 0)
            give_to_nearest(survey, candidate, survey->project->programs);
        FOR_EACH (const struct program *, program, candidate->literal ? NULL : runners)
            if (!is_shadowed(survey, program, candidate))
                list_add_once(candidate->text.programs, program);
    }
}

void find_owners(struct kernel_survey *survey)
{
    struct index names = {0}, shapes = {0};
    FOR_EACH (const struct candidate *, candidate, survey->candidates) {
        FOR_EACH (const struct signature *, signature, candidate->signatures) {
            if (signature->name && signature->body)
                index_add(survey, &names, token_name(signature->name), candidate);
            if (signature->body)
                index_add(survey, &shapes, signature_shape(signature), candidate);
        }
    }
    claim_files(survey, &names);
    FOR_EACH (const char *, name, names.keys)
        claim(survey, name, g_hash_table_lookup(names.lists, name), NULL, false);
    const GPtrArray *runners = find_runners(survey);
    FOR_EACH (struct candidate *, candidate, survey->candidates)
        if (!candidate->literal && candidate->text.programs->len == 0)
            give_to_nearest(survey, candidate, runners);
    FOR_EACH (const char *, shape, shapes.keys) {
        const GPtrArray *alike = g_hash_table_lookup(shapes.lists, shape);
        FOR_EACH (struct candidate *, candidate, alike)
            pair_copies(candidate, alike);
    }
    FOR_EACH (const char *, name, names.keys)
        FOR_EACH (struct candidate *, candidate, g_hash_table_lookup(names.lists, name))
            if (candidate->literal)
                pair_stale_copy(candidate, g_hash_table_lookup(names.lists, name));
    share_among_copies(survey);
    share_the_rest(survey, runners);
}
