#include "model/project.h"

#include "model/file_name.h"

#include <stdio.h>
#include <xxhash.h>

static guint memo_hash(const void *item)
{
    const struct memo_key *key = item;
    uint64_t hash = (uintptr_t)key->question;
    hash = hash * 0x9e3779b97f4a7c15U + (uintptr_t)key->first;
    hash = hash * 0x9e3779b97f4a7c15U + (uintptr_t)key->second;
    hash = hash * 0x9e3779b97f4a7c15U + (uint64_t)key->number;
    return (guint)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static gboolean memo_equal(const void *a, const void *b)
{
    const struct memo_key *x = a, *y = b;
    return x->question == y->question && x->first == y->first && x->second == y->second && x->number == y->number;
}

int64_t list_stamp(const GPtrArray *list)
{
    return (int64_t)XXH3_64bits(list->pdata, list->len * sizeof *list->pdata);
}

GHashTable *memo_table_new(void)
{
    return g_hash_table_new(memo_hash, memo_equal);
}

struct arena *project_scratch(struct project *project)
{
    if (!project->scratch)
        project->scratch = arena_within(project->arena);
    return project->scratch;
}

void **project_memo(struct project *project, struct memo_key key)
{
    if (!project->memory)
        project->memory = arena_adopt(project_scratch(project), memo_table_new(), (GDestroyNotify)g_hash_table_unref);
    struct memo {
        struct memo_key key;
        void *answer;
    } *memo = g_hash_table_lookup(project->memory, &key);
    if (!memo) {
        memo = ARENA_NEW(project->scratch, struct memo);
        memo->key = key;
        g_hash_table_add(project->memory, memo);
    }
    return &memo->answer;
}

void project_forget(struct project *project)
{
    arena_clear(project_scratch(project));
    project->memory = project->controls = NULL;
}

void project_fault(struct project *project, struct span at, const char *cause)
{
    struct input_fault *fault = ARENA_NEW(project->arena, struct input_fault);
    *fault = (struct input_fault){at, cause};
    g_ptr_array_add(project->faults, fault);
}

G_GNUC_PRINTF(1, 0) static void say(const char *format, va_list arguments)
{
    struct arena *scratch = arena_new();
    fprintf(stderr, "clmigrate: %s\n",
            printable(scratch, arena_adopt(scratch, g_strdup_vprintf(format, arguments), g_free)));
    arena_free(scratch);
}

void project_explain(const struct project *project, const char *format, ...)
{
    /* The analysis of a result would only say it all again. */
    if (!project->settings->verbose || (project->overlay && overlay_changes(project->overlay)->len))
        return;
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void project_note(const struct settings *settings, const char *format, ...)
{
    if (!settings->verbose)
        return;
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}
