/* Parses the candidates in rounds. Each round is one batch for the frontend: the variants that are new, and those
 * whose errors showed something to add. Most texts need one round. */
#include "frontend/frontend.h"
#include "kernels/variant.h"

#include <string.h>

enum { MOST_ATTEMPTS = 6 }; /* of one variant */

struct variant *variant_new(struct text_job *job, const struct variant *model)
{
    struct arena *arena = job->survey->arena;
    struct variant *variant = ARENA_NEW(arena, struct variant);
    *variant = (struct variant){job,
                                arena_list(arena),
                                arena_list(arena),
                                arena_list(arena),
                                arena_within(job->survey->project->kernel_trees),
                                NULL,
                                0};
    if (model) {
        g_ptr_array_extend(variant->defines, model->defines, NULL, NULL);
        g_ptr_array_extend(variant->undefined, model->undefined, NULL, NULL);
        FOR_EACH (struct define *, stand_in, model->stand_ins)
            if (!list_has(job->conditional_names, stand_in->name))
                g_ptr_array_add(variant->stand_ins, stand_in);
    }
    g_ptr_array_add(job->variants, variant);
    return variant;
}

void variant_define(struct variant *variant, const struct define *define)
{
    g_ptr_array_remove(variant->defines, (void *)define_named(variant->defines, define->name));
    g_ptr_array_remove(variant->undefined, (void *)define->name);
    g_ptr_array_add(variant->defines, (void *)define);
}

void offer_define(struct text_job *job, struct define *define)
{
    struct build_options *options = ARENA_NEW(job->survey->arena, struct build_options);
    *options = (struct build_options){arena_list(job->survey->arena), arena_list(job->survey->arena), NULL};
    g_ptr_array_add(options->defines, define);
    g_ptr_array_add(job->options, options);
}

const struct define *offered_define(const struct text_job *job, const char *name)
{
    FOR_EACH (const struct build_options *, options, job->options) {
        const struct define *define = define_named(options->defines, name);
        if (define && define->value)
            return define;
    }
    return NULL;
}

bool is_mentioned_option(const struct text_job *job, const char *name)
{
    FOR_EACH (const struct build_options *, options, job->options)
        if (define_named(options->defines, name))
            return true;
    return false;
}

/* Build options that a host spells, and the file that the same call or table row names, if any. */
struct offer {
    struct build_options *options;
    const struct source *host;
    const char *file;
};

/* "-DT=float" + std::to_string(width) says what "-DT=float%d" says. */
static const char *with_appended_width(struct arena *arena, const struct literal *literal)
{
    const struct token *sign = token_from(literal->extent.source, literal->extent.end);
    const char *value = strrchr(literal->bytes, '=');
    if (!value || !is_scalar_name(value + 1) || !token_is_any(sign, "+ <<"))
        return literal->bytes;
    const struct token *operand = token_next(sign);
    if (token_is(sign, "+") && token_is(operand, "std"))
        operand = token_next(token_next(operand));
    bool is_number = token_is(sign, "+") ? token_is(operand, "to_string") : operand && operand->kind == TOKEN_WORD;
    return is_number ? arena_printf(arena, "%s%%d", literal->bytes) : literal->bytes;
}

static GPtrArray *find_offers(struct kernel_survey *survey)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct literal *, literal, survey->literals) {
        const struct token *before = token_previous(literal->bracket);
        bool is_block = token_is(literal->bracket, "{") && !token_is(before, "{") && !token_is(before, ",");
        if (literal->bracket && !is_block && g_str_has_suffix(literal->bytes, ".cl") && !strchr(literal->bytes, '%'))
            g_hash_table_insert(files, (void *)literal->bracket,
                                g_hash_table_contains(files, literal->bracket) ? NULL : (void *)literal->bytes);
    }
    GPtrArray *offers = arena_list(survey->arena);
    FOR_EACH (const struct literal *, literal, survey->literals) {
        struct build_options *options = build_options_read(survey->arena, with_appended_width(survey->arena, literal));
        if (!options)
            continue;
        struct offer *offer = ARENA_NEW(survey->arena, struct offer);
        *offer = (struct offer){options, literal->extent.source, g_hash_table_lookup(files, literal->bracket)};
        g_ptr_array_add(offers, offer);
    }
    return offers;
}

static bool is_meant_for(const struct offer *offer, const struct candidate *candidate)
{
    if (!offer->file || candidate->literal || !candidate->is_named)
        return true;
    const char *slash = strrchr(offer->file, '/');
    return strcmp(slash ? slash + 1 : offer->file, strrchr(candidate->home->path, '/') + 1) == 0;
}

/* An option is given only to texts that ask for it: -DN=4 for one kernel would break another's `int N`. The names
 * that a text's includes need come to light as errors. */
static void define_what_is_used(struct variant *variant)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    struct source *text = variant->job->candidate->text.source;
    for (int is_defining = 0; is_defining <= 1; is_defining++) {
        FOR_EACH_TOKEN (token, text) {
            const char *name = token->kind == TOKEN_WORD ? token_name(token) : NULL;
            const struct define *define = name ? offered_define(variant->job, name) : NULL;
            const struct token *before = token_previous(token);
            if (define && !is_defining && is_type_keyword(before) && before->in_directive == token->in_directive)
                g_hash_table_add(declared, (void *)name);
            else if (define && is_defining && g_hash_table_add(declared, (void *)name))
                variant_define(variant, define);
        }
    }
}

static void define_what_is_tested(struct variant *variant, struct source *source)
{
    FOR_EACH (const struct branch *, branch, source_branches(source))
        FOR_EACH_TOKEN_IN (token, branch->directive->operands)
            if (token->kind == TOKEN_WORD && offered_define(variant->job, token_name(token)))
                variant_define(variant, offered_define(variant->job, token_name(token)));
}

static void note_options(const struct text_job *job)
{
    /* The host may put any of its texts before this one, and so take a name that a pair would have. */
    FOR_EACH (const struct candidate *, other, job->survey->candidates)
        FOR_EACH (const struct macro *, macro, source_macros(other->text.source))
            if ((g_str_has_suffix(macro->name, "_offset") || g_str_has_suffix(macro->name, "_raw")) &&
                lists_meet(other->text.programs, job->candidate->text.programs))
                list_add_once(job->candidate->text.options, macro->name);
    FOR_EACH (const struct build_options *, options, job->options) {
        FOR_EACH (const struct define *, define, options->defines) {
            list_add_once(job->candidate->text.options, define->name);
            if (!define->value)
                list_add_once(job->candidate->open_options, define->name);
        }
    }
}

static struct text_job *job_new(struct kernel_survey *survey, struct candidate *candidate, const GPtrArray *offers,
                                const GPtrArray *replacements)
{
    struct arena *arena = survey->arena;
    struct text_job *job = ARENA_NEW(arena, struct text_job);
    *job = (struct text_job){.survey = survey,
                             .candidate = candidate,
                             .options = arena_list(arena),
                             .folders = arena_list(arena),
                             .variants = arena_list(arena),
                             .conditional_names = arena_list(arena),
                             .guessed_names = arena_list(arena),
                             .defaulted_names = arena_list(arena),
                             .linked = arena_list(arena),
                             .tried = arena_table(arena)};
    FOR_EACH (const struct offer *, offer, offers)
        if (serves_programs(survey, offer->host, candidate->text.programs) && is_meant_for(offer, candidate))
            g_ptr_array_add(job->options, offer->options);
    FOR_EACH (const struct replacement *, replacement, replacements) {
        struct build_options *options = replacement_as_options(arena, replacement, candidate->text.source);
        if (options && serves_programs(survey, replacement->host, candidate->text.programs))
            g_ptr_array_add(job->options, options);
    }
    note_options(job);
    struct variant *first = variant_new(job, NULL);
    if (job->options->len > 0)
        define_what_is_used(first);
    FOR_EACH (struct source *, prelude, job->options->len > 0 ? candidate->preludes : NULL)
        define_what_is_tested(first, prelude);
    return job;
}

static bool is_configured(const struct settings *settings, const char *name)
{
    size_t size = strlen(name);
    FOR_EACH (const char *, flag, settings->kernel_flags)
        if ((g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U")) && strncmp(flag + 2, name, size) == 0 &&
            strchr("=(", flag[2 + size]))
            return true;
    return false;
}

static struct source *write_stand_ins(const struct variant *variant)
{
    struct arena *arena = variant->job->survey->arena;
    const struct source *text = variant->job->candidate->text.source;
    g_autoptr(GString) bytes = g_string_new("#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable\n");
    FOR_EACH (const struct define *, stand_in, variant->stand_ins)
        g_string_append_printf(bytes, "#ifndef %s\n%s\n#endif\n", stand_in->name, stand_in->value);
    const char *path = arena_printf(arena, "%s#stand-ins-%08x.h", text->path, g_string_hash(bytes));
    return source_new(arena, path, text->name, bytes->str, bytes->len);
}

static void add_include(struct parse_request *request, struct source *source, bool is_extra)
{
    g_ptr_array_add(request->flags, "-include");
    g_ptr_array_add(request->flags, (void *)source->path);
    if (is_extra)
        g_ptr_array_add(request->extras, source);
}

/* The parser defines these, and a device may not. */
static bool is_device_macro(const char *name)
{
    return g_str_has_prefix(name, "cl_") || strcmp(name, "__ENDIAN_LITTLE__") == 0 ||
           strcmp(name, "__IMAGE_SUPPORT__") == 0;
}

/* The option that gives __OPENCL_C_VERSION__ about the value that a branch asks for. */
static const char *standard_for(const char *version)
{
    int64_t number = g_ascii_strtoll(version, NULL, 10);
    if (number >= 300 || strstr(version, "3_0"))
        return "-cl-std=CL3.0";
    return number > 120 || strstr(version, "2_0") || strstr(version, "1_2 +") ? "-cl-std=CL2.0" : "-cl-std=CL1.1";
}

static void add_macro_flags(const struct variant *variant, struct parse_request *request)
{
    struct arena *arena = variant->job->survey->arena;
    const struct settings *settings = variant->job->survey->project->settings;
    /* A driver defines this, and headers that the host shares test it. */
    if (!is_configured(settings, "__OPENCL_VERSION__") &&
        !define_named(variant->defines, g_intern_string("__OPENCL_VERSION__")))
        g_ptr_array_add(request->flags, "-D__OPENCL_VERSION__=__OPENCL_C_VERSION__");
    FOR_EACH (const struct define *, define, variant->defines)
        if (strcmp(define->name, "__OPENCL_C_VERSION__") == 0)
            g_ptr_array_add(request->flags, (void *)standard_for(define->value));
        else if (!is_configured(settings, define->name))
            g_ptr_array_add(request->flags,
                            arena_printf(arena, "-D%s%s=%s", define->name, define->parameters, define->value));
    FOR_EACH (const char *, name, variant->undefined)
        if (is_device_macro(name) && !is_configured(settings, name))
            g_ptr_array_add(request->flags, arena_printf(arena, "-U%s", name));
}

static struct parse_request *request_for(const struct variant *variant)
{
    const struct text_job *job = variant->job;
    struct arena *arena = job->survey->arena;
    const struct settings *settings = job->survey->project->settings;
    struct parse_request *request = ARENA_NEW(arena, struct parse_request);
    *request = (struct parse_request){job->candidate->text.source, LANGUAGE_OPENCL, arena_list(arena),
                                      arena_list(arena), variant->arena};
    /* An unused parameter becomes an unused local, and some builds may not call a generated function. No driver warns
     * of those unless it is asked to. */
    g_ptr_array_add(request->flags, "-Wno-unused-function");
    g_ptr_array_add(request->flags, "-Wno-unused-variable");
    g_ptr_array_add(request->flags, "-Wno-unused-but-set-variable");
    g_ptr_array_add(request->flags, "-Wno-error=implicit-int"); /* drivers only warn */
    const char *standard = NULL;
    FOR_EACH (const struct build_options *, options, job->options)
        standard = standard ? standard : options->standard;
    if (standard)
        g_ptr_array_add(request->flags, (void *)standard);
    FOR_EACH (char *, flag, settings->kernel_flags)
        g_ptr_array_add(request->flags, flag);
    FOR_EACH (const char *, folder, job->folders)
        g_ptr_array_add(request->flags, arena_printf(arena, "-I%s", folder));
    add_macro_flags(variant, request);
    if (variant->stand_ins->len > 0)
        add_include(request, write_stand_ins(variant), true);
    FOR_EACH (struct source *, prelude, job->candidate->preludes)
        add_include(request, prelude, prelude->embedding);
    return request;
}

static void parse_round(struct kernel_survey *survey, const GPtrArray *variants)
{
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    FOR_EACH (const struct variant *, variant, variants)
        g_ptr_array_add(requests, request_for(variant));
    const GPtrArray *units = frontend_parse(survey->project, requests);
    for (unsigned i = 0; i < variants->len; i++) {
        struct variant *variant = variants->pdata[i];
        const struct parse_request *request = requests->pdata[i];
        variant->unit = units->pdata[i];
        if (variant->stand_ins->len > 0)
            forget_stand_ins(variant->unit, request->extras->pdata[0]);
        if (supply_bodies(variant) ||
            (++variant->attempts < settings_budget(survey->project->settings, MOST_ATTEMPTS) &&
             supply_unknowns(variant))) {
            variant->unit = NULL;
            arena_clear(variant->arena);
        }
    }
}

static void add_pending(const struct text_job *job, GPtrArray *pending)
{
    FOR_EACH (struct variant *, variant, job->variants)
        if (!variant->unit)
            g_ptr_array_add(pending, variant);
}

static void parse_jobs(struct kernel_survey *survey, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) active = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_extend(active, (GPtrArray *)jobs, NULL, NULL);
    while (active->len > 0) {
        g_ptr_array_set_size(pending, 0);
        for (unsigned i = active->len; i-- > 0;) {
            unsigned before = pending->len;
            add_pending(active->pdata[i], pending);
            if (pending->len > before)
                continue;
            add_variants(active->pdata[i]);
            add_pending(active->pdata[i], pending);
            if (pending->len == before)
                g_ptr_array_remove_index(active, i);
        }
        if (pending->len > 0)
            parse_round(survey, pending);
    }
}

/* A file that another includes is read through that one, which may define what it needs; unless a host names it. */
static GHashTable *included_names(struct kernel_survey *survey)
{
    GHashTable *names = arena_text_table(survey->arena);
    FOR_EACH (const struct candidate *, candidate, survey->candidates) {
        if (!candidate->may_hold_kernels)
            continue;
        FOR_EACH (const struct directive *, inclusion, source_inclusions(candidate->text.source)) {
            const char *slash = strrchr(inclusion->name, '/');
            g_hash_table_add(names, (void *)(slash ? slash + 1 : inclusion->name));
        }
    }
    return names;
}

static bool meets_error_directive(const struct unit *unit)
{
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics) {
        const struct directive *directive = directive_holding(diagnostic->at);
        if (diagnostic->is_error && directive && directive->kind == DIRECTIVE_ERROR)
            return true;
    }
    return false;
}

/* No host builds a text in a way that it rejects with #error, so such a parse counts only if there is no other. */
static void drop_rejected_variants(struct text_job *job)
{
    for (unsigned i = job->variants->len; i-- > 0 && job->variants->len > 1;)
        if (meets_error_directive(((struct variant *)job->variants->pdata[i])->unit))
            arena_clear(((struct variant *)g_ptr_array_remove_index(job->variants, i))->arena);
}

static void keep_units(const GPtrArray *jobs, GHashTable *read)
{
    FOR_EACH (struct text_job *, job, jobs) {
        drop_rejected_variants(job);
        FOR_EACH (const struct variant *, variant, job->variants) {
            g_ptr_array_add(job->candidate->text.units, variant->unit);
            FOR_EACH (struct source *, source, variant->unit->sources)
                if (!list_has(job->candidate->preludes, source))
                    g_hash_table_add(read, source);
        }
    }
}

void parse_candidates(struct kernel_survey *survey)
{
    const GPtrArray *offers = find_offers(survey), *replacements = find_replacements(survey);
    struct project *project = survey->project;
    project->kernel_trees = project->kernel_trees ? project->kernel_trees : arena_within(project->arena);
    arena_clear(project->kernel_trees);
    GHashTable *included = included_names(survey), *read = arena_table(survey->arena);
    for (int is_last = 0; is_last <= 1; is_last++) {
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        FOR_EACH (struct candidate *, candidate, survey->candidates) {
            bool waits = !candidate->literal && !candidate->is_named &&
                         g_hash_table_contains(included, strrchr(candidate->home->path, '/') + 1);
            if (candidate->may_hold_kernels && waits == is_last &&
                !(waits && g_hash_table_contains(read, candidate->home)))
                g_ptr_array_add(jobs, job_new(survey, candidate, offers, replacements));
        }
        parse_jobs(survey, jobs);
        keep_units(jobs, read);
    }
}
