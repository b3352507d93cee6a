/* Finds the prototypes of a kernel and the calls to it. They are found by token, so those in macro definitions and in
 * inactive branches are not missed. */
#include "kernel/abi.h"
#include "kernels/signatures.h"

#include <string.h>

bool use_is_prototype(const struct outline *use)
{
    const struct token *before = token_previous(token_previous(use->open));
    while (token_is(before, ")") && token_is(token_previous(token_partner(before)), "__attribute__"))
        before = token_previous(token_previous(token_partner(before)));
    return before && before->kind == TOKEN_WORD && before->in_directive == use->open->in_directive &&
           !token_is_any(before, "else do return") && !token_is(token_previous(before), "define");
}

static bool defines_namesake(const struct unit *unit, const struct kernel *kernel)
{
    FOR_EACH (const struct node *, root, unit->roots) {
        if (root->kind != NODE_FUNCTION || root->symbol->name != kernel->name || !function_body(root))
            continue;
        bool is_same = false;
        FOR_EACH (const struct node *, definition, kernel->definitions)
            is_same |= span_equal(definition->expansion, root->expansion);
        return !is_same;
    }
    return false;
}

/* Another text of the program may use the kernel: it is put after this one, or linked with it. */
static bool may_use(const struct kernel_text *text, const struct kernel *kernel)
{
    if (text == kernel->text)
        return true;
    if (!lists_meet(text->programs, kernel->text->programs) || list_has(text->copies, kernel->text))
        return false;
    FOR_EACH (const struct unit *, unit, text->units)
        if (defines_namesake(unit, kernel))
            return false;
    return true;
}

/* Whether an #if branch that the kernel's parses all skip holds the use, so that it belongs to another variant. */
static bool is_for_other_variant(const struct project *project, const struct kernel *kernel, struct span at)
{
    if (!kernel->has_conditional_parameters)
        return false;
    FOR_EACH (const struct node *, definition, kernel->definitions)
        if (!unit_skips(definition->unit, at))
            return false;
    FOR_EACH (const struct kernel *, other, project->kernels)
        FOR_EACH (const struct node *, definition,
                  other->text == kernel->text && other->name == kernel->name ? other->definitions : NULL)
            if (!unit_skips(definition->unit, at))
                return true;
    return false;
}

struct name_index {
    GHashTable *readers; /* by source: the texts whose parses read it */
    GHashTable *words;   /* by a kernel's name: the tokens that spell it */
};

static void index_source(struct name_index *index, struct source *source)
{
    FOR_EACH_TOKEN (word, source) {
        const struct token *next = word->kind == TOKEN_WORD ? token_next(word) : NULL;
        GPtrArray *words = next && (next->starts_directive || token_is(next, "("))
                               ? g_hash_table_lookup(index->words, token_name(word))
                               : NULL;
        if (words && !token_is_any(token_previous(word), "define ##"))
            g_ptr_array_add(words, (void *)word);
    }
}

static const struct name_index *index_of(struct project *project)
{
    static const char question;
    struct arena *arena = project->arena;
    void **memo = project_memo(project, (struct memo_key){.question = &question});
    if (*memo)
        return *memo;
    struct name_index *index = *memo = ARENA_NEW(arena, struct name_index);
    *index = (struct name_index){arena_table(arena), arena_table(arena)};
    FOR_EACH (const struct kernel *, kernel, project->kernels)
        table_list(arena, index->words, kernel->name);
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts) {
        FOR_EACH (const struct unit *, unit, text->units) {
            FOR_EACH (struct source *, source, unit->sources) {
                if (!g_hash_table_contains(index->readers, source))
                    index_source(index, source);
                list_add_once(table_list(arena, index->readers, source), text);
            }
        }
    }
    return index;
}

static bool is_read_with(const struct name_index *index, const struct source *source, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_text *, text, g_hash_table_lookup(index->readers, source))
        if (may_use(text, kernel))
            return true;
    return false;
}

GPtrArray *kernel_uses(struct pass *pass, const struct kernel *kernel)
{
    const struct name_index *index = index_of(pass->project);
    const struct node *definition = kernel->definitions->len ? kernel->definitions->pdata[0] : NULL;
    GPtrArray *uses = arena_list(pass->arena);
    FOR_EACH (const struct token *, name, g_hash_table_lookup(index->words, kernel->name)) {
        struct outline outline;
        if (!outline_after_name(definition ? definition->unit : NULL, name, &outline) || outline.body)
            continue;
        bool is_head =
            use_is_prototype(&outline) && !token_is(skip_attributes(active_next(outline.unit, outline.close)), ";");
        if (!is_head && is_read_with(index, name->span.source, kernel) &&
            !is_for_other_variant(pass->project, kernel, name->span))
            g_ptr_array_add(uses, memcpy(ARENA_NEW(pass->arena, struct outline), &outline, sizeof outline));
    }
    return uses;
}

void rename_in_prototype(struct finding *finding, const struct outline *prototype, unsigned position, const char *stem)
{
    g_autoptr(GArray) parameters = token_arguments(prototype->open);
    if (!parameters || position >= parameters->len ||
        span_has_directive(span_join(prototype->open->span, prototype->close->span)))
        return;
    const struct token *name = parameter_name_token(g_array_index(parameters, struct span, position));
    const char *raw = arena_printf(prototype->open->span.source->arena, "%s_raw", stem);
    if (token_is(name, stem))
        edit_replace(finding, name->span, raw);
}
