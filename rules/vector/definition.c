/* Puts generated functions and macros into a program: once, just above the first function that uses them.
 *
 * Texts may be joined into one program at run time. So a definition has a guard; and where there can be no directive,
 * as in a stringify macro, its name has a number that no other text uses. */
#include "edit/embedding.h"
#include "edit/layout.h"
#include "proofs/alignment/placement.h"
#include "proofs/alignment/versions.h"
#include "vector/writer.h"

#include <string.h>

/* One function's need of one definition. */
struct wanted_definition {
    struct memo_key key;
    const char *name, *text;
    const struct node *function;
    struct span anchor;  /* where the definition would go */
    GPtrArray *findings; /* NULL if an earlier run has put it there */
};

struct definitions {
    struct pass *pass;
    GPtrArray *needs;
    GHashTable *known;    /* all that were asked for */
    GHashTable *numbered; /* the text that has each numbered name */
    bool links_programs;
};

struct definitions *definitions_new(struct pass *pass)
{
    struct definitions *definitions = ARENA_NEW(pass->arena, struct definitions);
    *definitions = (struct definitions){pass, arena_list(pass->arena),
                                        arena_adopt(pass->arena, memo_table_new(), (GDestroyNotify)g_hash_table_unref),
                                        arena_text_table(pass->arena), links_programs(pass->project)};
    return definitions;
}

/* Whether every build that gets to `to` has been through the branch of a place before it. */
static bool leads_to(struct span from, const struct branch *branch, struct span to)
{
    return from.source == to.source && from.begin <= to.begin && branch_is_within(branch_around(to), branch);
}

/* Whether an earlier run's definition serves here. It has a guard of its name in capitals, or is its first mention. */
static bool is_defined(const char *name, struct span anchor)
{
    g_autofree char *guard = g_ascii_strup(name, -1);
    FOR_EACH (const struct macro *, macro, source_macros_named(anchor.source, guard))
        if (macro->directive->within && leads_to(macro->whole, macro->directive->within->parent, anchor))
            return true;
    const struct token *first = source_macros_named(anchor.source, guard) ? NULL : word_from(anchor.source, 0, name);
    return first && !first->in_directive && leads_to(first->span, branch_around(first->span), anchor);
}

static bool is_numbered_elsewhere(const struct definitions *definitions, const char *name, struct source *source)
{
    const struct project *project = definitions->pass->project;
    const struct kernel_text *owner = g_hash_table_lookup(definitions->numbered, name),
                             *text = text_of_source(project, source);
    if (owner)
        return owner != text && !list_has(owner->copies, text);
    FOR_EACH (const struct kernel_text *, other, project->kernel_texts)
        if (span_has_word((struct span){other->source, 0, other->source->size}, name))
            return true;
    return false;
}

static const char *numbered_name(struct definitions *definitions, const char *stem, struct span anchor)
{
    for (unsigned number = 1;; number++) {
        char *name = arena_printf(definitions->pass->arena, "%s_%u", stem, number);
        if (is_defined(name, anchor))
            return name;
        if (is_numbered_elsewhere(definitions, name, anchor.source))
            continue;
        g_hash_table_insert(definitions->numbered, name,
                            (void *)text_of_source(definitions->pass->project, anchor.source));
        return name;
    }
}

static struct wanted_definition *need_of(struct definitions *definitions, const char *name, const char *text,
                                         const struct node *function)
{
    struct arena *arena = definitions->pass->arena;
    const struct memo_key key = {name, function, NULL, 0};
    struct wanted_definition *need = g_hash_table_lookup(definitions->known, &key);
    if (need)
        return need;
    need = ARENA_NEW(arena, struct wanted_definition);
    *need = (struct wanted_definition){
        key, name, text, function, definition_anchor(definitions->pass->project, function), NULL};
    g_hash_table_add(definitions->known, need);
    if (!is_defined(name, need->anchor)) {
        need->findings = arena_list(arena);
        g_ptr_array_add(definitions->needs, need);
    }
    return need;
}

const char *definition_require(const struct writer *writer, const char *name, const char *text)
{
    struct project *project = writer->pass->project;
    if (!source_takes_directives(project, writer->rewrite->target.source))
        name =
            numbered_name(writer->definitions, name, definition_anchor(project, writer->rewrite->functions->pdata[0]));
    name = g_intern_string(name);
    FOR_EACH (const struct node *, function, writer->rewrite->functions) {
        GPtrArray *findings = need_of(writer->definitions, name, text, function)->findings;
        if (findings && (!findings->len || findings->pdata[findings->len - 1] != writer->finding))
            g_ptr_array_add(findings, writer->finding);
    }
    return name;
}

/* Programs that are linked must not both export a function, but OpenCL C has had `static` only since it has had a
 * linker, in version 1.2. */
static bool is_static(const struct definitions *definitions, const struct wanted_definition *need)
{
    FOR_EACH (const struct node *, root, need->function->unit->roots)
        if (root->kind == NODE_FUNCTION && !root->symbol->definition)
            return true;
    const struct token *keyword = word_from(need->anchor.source, 0, "static");
    return definitions->links_programs || (keyword && !keyword->in_directive &&
                                           branch_is_within(branch_around(need->anchor), branch_around(keyword->span)));
}

static void avoid_escapes(const struct project *project, const struct source *source, GString *text)
{
    for (const char *end; !source_takes_byte(project, source, '\\') && (end = strstr(text->str, "\\\n"));)
        g_string_erase(text, end - text->str, (gssize)(strlen("\\\n") + strspn(end + strlen("\\\n"), TAB)));
    if (!source_takes_byte(project, source, '"') &&
        g_string_replace(text, "_Pragma(\"unroll\")", GENERATED_PREFIX "pragma(unroll)", 0))
        g_string_append(text, "#define " GENERATED_PREFIX "pragma(words) _Pragma(#words)\n");
}

static const char *definition_text(const struct definitions *definitions, const struct wanted_definition *need)
{
    struct arena *arena = definitions->pass->arena;
    g_autoptr(GString) text = g_string_new(without_macro_names(definitions->pass->project, need->text));
    avoid_escapes(definitions->pass->project, need->anchor.source, text);
    g_string_replace(text, NAME, need->name, 0);
    g_string_replace(text, INLINE, is_static(definitions, need) ? "static inline " : "", 0);
    g_string_replace(text, TAB, layout_unit(need->anchor.source), 0);
    if (source_takes_directives(definitions->pass->project, need->anchor.source)) {
        g_autofree char *guard = g_ascii_strup(need->name, -1);
        /* The comment comes first, so the guard starts a line even if the text before this one lacks a line end. */
        g_string_insert(text, strchr(text->str, '\n') - text->str,
                        arena_printf(arena, "\n#ifndef %s\n#define %s", guard, guard));
        g_string_append(text, "#endif\n");
    }
    bool is_stringified = !embedding_allows_directives(need->anchor.source);
    g_string_append_c(text, '\n');
    const char *indentation = layout_indentation(is_stringified ? embedding_locate(need->anchor) : need->anchor);
    g_string_replace(text, "\n", arena_printf(arena, "\n%s", indentation), 0);
    g_string_replace(text, arena_printf(arena, "\n%s\n", indentation), "\n\n", 0);
    return arena_copy(arena, text->str, text->len);
}

static bool is_included(const struct unit *unit, const struct source *source)
{
    FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
        if (inclusion->source == source && inclusion->directive.source)
            return true;
    return false;
}

/* A header that is included first may bring the definition. A text that was only parsed first may be compiled apart. */
static bool is_included_earlier(const struct definitions *definitions, const struct wanted_definition *provider,
                                const struct wanted_definition *need)
{
    const struct unit *unit = need->function->unit;
    if (definitions->links_programs && !is_included(unit, provider->anchor.source))
        return false;
    const struct branch *branch = branch_around(provider->anchor);
    unsigned provided, needed;
    return provider->function->unit == unit && provider->anchor.source != need->anchor.source &&
           need->anchor.source == unit->source && (!branch || branch->is_guard) &&
           g_ptr_array_find(unit->roots, provider->function, &provided) &&
           g_ptr_array_find(unit->roots, need->function, &needed) && provided < needed;
}

static int compare_needs(gconstpointer left, gconstpointer right)
{
    const struct wanted_definition *a = *(struct wanted_definition *const *)left,
                                   *b = *(struct wanted_definition *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : span_compare(a->anchor, b->anchor);
}

static const struct wanted_definition *provider_of(const struct definitions *definitions,
                                                   const struct wanted_definition *need)
{
    const GPtrArray *needs = definitions->needs;
    FOR_EACH (const struct wanted_definition *, other, need->function->unit->sources->len > 1 ? needs : NULL)
        if (other->name == need->name && is_included_earlier(definitions, other, need))
            return provider_of(definitions, other);
    FOR_EACH (const struct wanted_definition *, other, needs)
        if (other->name == need->name && leads_to(other->anchor, branch_around(other->anchor), need->anchor))
            return other;
    return need;
}

static bool inserts_at(const struct finding *finding, struct span anchor, const char *text)
{
    FOR_EACH (const struct edit *, edit, finding->edits)
        if (span_equal(edit->span, anchor) && strcmp(edit->text, text) == 0)
            return true;
    return false;
}

/* Every finding that needs a definition carries the same edit, so that it stands whichever of the others is dropped. */
void definitions_place(struct definitions *definitions)
{
    g_ptr_array_sort(definitions->needs, compare_needs);
    int rank = -(int)definitions->needs->len;
    const char *previous = NULL;
    FOR_EACH (const struct wanted_definition *, need, definitions->needs) {
        const struct wanted_definition *provider = provider_of(definitions, need);
        const char *text = definition_text(definitions, provider);
        rank += previous != need->name;
        previous = need->name;
        FOR_EACH (struct finding *, finding, need->findings)
            if (!inserts_at(finding, provider->anchor, text))
                edit_before(finding, provider->anchor, text)->rank = rank;
    }
}
