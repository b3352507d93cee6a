#include "proofs/alignment/linked.h"
#include "edit/embedding.h"
#include "proofs/alignment/describe.h"

/* Each unit has symbols of its own for fields and globals, so a pointer in one would be lost on the way. */
static bool may_hold_pointer(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return !type->element || may_hold_pointer(type->element);
    FOR_EACH (const struct symbol *, field, type->fields)
        if (may_hold_pointer(field->type))
            return true;
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

/* Private memory of no type, or of bytes, may be any record. */
bool may_bring_pointer(const struct type *type)
{
    const struct type *target = type->kind == TYPE_POINTER ? type->element : NULL;
    if (!target)
        return may_hold_pointer(type);
    return may_hold_pointer(target) ||
           (target->space != SPACE_GLOBAL && (target->kind == TYPE_VOID || target->size == 1));
}

static bool can_be_followed(const struct node *body, const struct node *call)
{
    if (function_parameter_count(body) != call_argument_count(call) || may_hold_pointer(call->type))
        return false;
    for (unsigned i = 0; i < function_parameter_count(body); i++) {
        const struct type *type = body->children[i]->type;
        if (!body->children[i]->symbol || may_hold_pointer(type->kind == TYPE_POINTER ? type->element : type))
            return false;
    }
    FOR_EACH (const struct node *, root, body->unit->roots)
        if (root->kind == NODE_VARIABLE && may_hold_pointer(root->type))
            return false;
    return true;
}

static const struct kernel_text *text_of(const struct project *project, const struct unit *unit)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        if (list_has(text->units, unit))
            return text;
    return NULL;
}

/* Another build may have a body that no parse shows. */
static bool hides_name(const struct spellings *spellings, const struct unit *unit, const char *name)
{
    FOR_EACH (struct source *, source, unit->sources)
        for (const struct token *word = word_from(source, 0, name); word;
             word = word_from(source, word->span.end, name))
            if (word->in_directive || !spellings_cover(spellings, word->span))
                return true;
    return false;
}

/* So may a file or a string that is not parsed at all. */
static bool has_other_body(const struct project *project, const char *name, const GPtrArray *bodies)
{
    g_autofree char *pattern = g_strdup_printf("\\b%s\\s*\\([^(){};]*\\)(\\s|\"|\\\\n?)*+\\{", name);
    g_autoptr(GRegex) definition = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH (struct source *, source, definition ? project->sources : NULL) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(definition, source->bytes, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            int begin = 0;
            bool is_known = false;
            g_match_info_fetch_pos(match, 0, &begin, NULL);
            FOR_EACH (const struct node *, body, bodies) {
                const struct span at = body->name.source ? embedding_locate(body->name) : body->name;
                is_known |= at.source == source && at.begin == (uint32_t)begin;
            }
            if (!is_known)
                return true;
        }
    }
    return !definition;
}

static GPtrArray *find_bodies(const struct spellings *spellings, const struct node *call)
{
    const struct kernel_text *caller = text_of(spellings->project, call->unit);
    GPtrArray *bodies = arena_list(spellings->project->arena);
    FOR_EACH (const struct kernel_text *, text, caller ? spellings->project->kernel_texts : NULL) {
        FOR_EACH (const struct unit *, unit, lists_meet(text->programs, caller->programs) ? text->units : NULL) {
            if (hides_name(spellings, unit, call->symbol->name))
                return NULL;
            FOR_EACH (struct node *, root, unit->roots) {
                if (root->kind != NODE_FUNCTION || root->symbol->name != call->symbol->name || !function_body(root))
                    continue;
                if (text == caller || text->may_be_replaced || !can_be_followed(root, call))
                    return NULL;
                g_ptr_array_add(bodies, root);
            }
        }
    }
    return bodies->len && !has_other_body(spellings->project, call->symbol->name, bodies) ? bodies : NULL;
}

const GPtrArray *linked_bodies(const struct spellings *spellings, const struct node *call)
{
    static const char QUESTION;
    const struct symbol *callee = call->kind == NODE_CALL ? call->symbol : NULL;
    /* A function that nothing declares may be a macro. */
    if (!callee || callee->is_system || is_generated(callee) || function_body(callee->definition) ||
        !list_has(call->unit->sources, callee->at.source) || span_equal(callee->at, call->name))
        return NULL;
    const struct memo_key key = {&QUESTION, callee, NULL, call_argument_count(call)};
    if (!*project_memo(spellings->project, key)) {
        GPtrArray *bodies = find_bodies(spellings, call);
        *project_memo(spellings->project, key) = bodies ? bodies : (void *)&QUESTION;
    }
    const void *found = *project_memo(spellings->project, key);
    return found == &QUESTION ? NULL : found;
}

static void join_lists(GHashTable *lists, const struct unit *a, const struct unit *b)
{
    GPtrArray *kept = g_hash_table_lookup(lists, a), *emptied = g_hash_table_lookup(lists, b);
    if (!emptied || kept == emptied)
        return;
    FOR_EACH (struct unit *, unit, emptied) {
        g_ptr_array_add(kept, unit);
        g_hash_table_insert(lists, unit, kept);
    }
}

GPtrArray *linked_units(const struct spellings *spellings)
{
    struct arena *arena = spellings->project->arena;
    GHashTable *lists = arena_table(arena);
    FOR_EACH (struct unit *, unit, spellings->units)
        list_add_once(table_list(arena, lists, unit), unit);
    FOR_EACH (const struct unit *, unit, spellings->units)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                FOR_EACH (const struct node *, body, linked_bodies(spellings, node))
                    join_lists(lists, unit, body->unit);
    GPtrArray *all = arena_list(arena);
    FOR_EACH (const struct unit *, unit, spellings->units) {
        GPtrArray *list = g_hash_table_lookup(lists, unit);
        if (list->pdata[0] == unit)
            g_ptr_array_add(all, list);
    }
    return all;
}
