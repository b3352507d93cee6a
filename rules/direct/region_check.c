/* The functions that stand in for a creation, and the calls of them.
 *
 * A file gets each just above the first code that needs it. That may lie under an #if or in a header, so each has a
 * guard, and a later user that the first copy does not surely serve gets another. */
#include "direct/writers.h"
#include "edit/layout.h"
#include "edit/spelling.h"
#include "model/directive.h"
#include "model/handle.h"

#include <string.h>

enum { TYPE_POSITION = 2 };

static const char VARIABLES[] = " whole use part outer own room verdict found ";

/* In a text, a tab is one level and `@` the storage class. */
struct stand_in {
    const char *guard, *text;
    bool is_for_bindings;
};

static const struct stand_in CHECK = {
    "CLM_CHECK_REGION",
    "/* The driver's checks of a sub-buffer, except that any origin will do. */\n"
    "@ cl_int clm_check_region(\n"
    "\tcl_mem whole, cl_mem_flags use, const cl_buffer_region *part)\n"
    "{\n"
    "\tcl_mem outer = whole;\n"
    "\tcl_mem_flags own = 0;\n"
    "\tsize_t room = 0;\n"
    "\tclGetMemObjectInfo(whole, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof outer, &outer, NULL);\n"
    "\tclGetMemObjectInfo(whole, CL_MEM_FLAGS, sizeof own, &own, NULL);\n"
    "\tclGetMemObjectInfo(whole, CL_MEM_SIZE, sizeof room, &room, NULL);\n"
    "\tif (!whole || outer)\n"
    "\t\treturn CL_INVALID_MEM_OBJECT;\n"
    "\tif (part && part->size == 0)\n"
    "\t\treturn CL_INVALID_BUFFER_SIZE;\n"
    "\tif (!part || part->origin > room || part->size > room - part->origin)\n"
    "\t\treturn CL_INVALID_VALUE;\n"
    "\town &= CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;\n"
    "\treturn use && own && use != own ? CL_INVALID_VALUE : CL_SUCCESS;\n"
    "}\n",
    false};

static const struct stand_in RETAIN = {
    "CLM_RETAIN_REGION",
    "/* The whole buffer, retained, or NULL. Use it with the region's origin. */\n"
    "@ cl_mem clm_retain_region(\n"
    "\tcl_mem whole, cl_mem_flags use, const cl_buffer_region *part, cl_int *verdict)\n"
    "{\n"
    "\tcl_int found = clm_check_region(whole, use, part);\n"
    "\tif (found == CL_SUCCESS)\n"
    "\t\tfound = clRetainMemObject(whole);\n"
    "\tif (verdict)\n"
    "\t\t*verdict = found;\n"
    "\treturn found == CL_SUCCESS ? whole : NULL;\n"
    "}\n",
    false};

static const struct stand_in CHECK_BUFFER = {
    "CLM_CHECK_BUFFER_REGION",
    "/* Throws if the bindings do. */\n"
    "@ cl_int clm_check_region(\n"
    "\tconst cl::Buffer &whole, cl_mem_flags use, const cl_buffer_region *part)\n"
    "{\n"
    "\treturn cl::detail::errHandler(clm_check_region(whole(), use, part), \"clCreateSubBuffer\");\n"
    "}\n",
    true};

static const struct stand_in RETAIN_BUFFER = {
    "CLM_RETAIN_BUFFER_REGION",
    "/* The whole buffer, or an empty one. Use it with the region's origin. */\n"
    "@ cl::Buffer clm_retain_region(\n"
    "\tconst cl::Buffer &whole, cl_mem_flags use, const cl_buffer_region *part,\n"
    "\tcl_int *verdict = NULL)\n"
    "{\n"
    "\tcl_int found = clm_check_region(whole, use, part);\n"
    "\tif (verdict)\n"
    "\t\t*verdict = found;\n"
    "\treturn found == CL_SUCCESS ? whole : cl::Buffer();\n"
    "}\n",
    true};

/* The first token of the declaration at file scope that holds a node. Overloads cannot stand in `extern "C" {`. */
static const struct token *outermost_declaration(const struct node *node, bool is_overloaded)
{
    const struct token *start = NULL;
    unsigned depth = 0;
    FOR_EACH_TOKEN_IN (token, ((struct span){node->expansion.source, 0, node->expansion.begin + 1})) {
        if (token->in_directive)
            continue;
        start = start ? start : token;
        if (!token_is_any(token, "{ } ;") || token->span.begin >= node->expansion.begin ||
            (depth && unit_skips(node->unit, token->span)))
            continue;
        bool is_linkage =
            !is_overloaded && depth == 0 && token_previous(token) && token_previous(token)->kind == TOKEN_STRING;
        if (token_is(token, "{") && !is_linkage && !unit_skips(node->unit, token->span))
            depth++;
        else if (token_is(token, "}") && depth)
            depth--;
        start = depth ? start : NULL;
    }
    return start;
}

/* Above a declaration and its comment, and outside any #if that the creation is not in too. */
static struct span place_above(const struct node *creation, bool is_overloaded)
{
    size_t count;
    const struct token *tokens = source_tokens(creation->expansion.source, &count);
    const struct token *first = outermost_declaration(creation, is_overloaded);
    for (const struct branch *branch;
         !branch_is_within(branch_around(creation->expansion), branch = branch_around(first->span));) {
        while (branch->earlier)
            branch = branch->earlier;
        first = branch->directive->hash;
    }
    while (first > tokens && first[-1].kind == TOKEN_COMMENT && layout_starts_line(first[-1].span) &&
           span_position(span_finish(first[-1].span)).line + 1 >= span_position(first->span).line)
        first--;
    return span_start(layout_starts_line(first->span) ? span_line(first->span) : first->span);
}

static bool is_served(const GPtrArray *copies, const struct node *creation)
{
    FOR_EACH (const struct span *, copy, copies)
        if (copy->begin <= creation->expansion.begin &&
            branch_is_within(branch_around(creation->expansion), branch_around(*copy)))
            return true;
    return false;
}

/* The places (struct span) of the copies in a source: those that it has, and those that this run gives it. */
static GPtrArray *copies_in(struct arena *arena, GHashTable *table, struct source *source,
                            const struct stand_in *stand_in)
{
    const char *key = arena_printf(arena, "%s %s", stand_in->guard, source->path);
    bool is_new = !g_hash_table_contains(table, key);
    GPtrArray *copies = table_list(arena, table, key);
    FOR_EACH (const struct macro *, macro, is_new ? source_macros_named(source, stand_in->guard) : NULL)
        if (macro->directive->within)
            g_ptr_array_add(copies, (void *)&macro->directive->within->directive->span);
    return copies;
}

static bool is_global_name(const struct unit *unit, const char *word)
{
    FOR_EACH (struct source *, source, unit->sources)
        if (source_macros_named(source, word))
            return true;
    const char *name = g_intern_string(word);
    FOR_EACH (const struct symbol *, symbol, unit->symbols)
        if (symbol->name == name && (symbol->kind == SYMBOL_GLOBAL || symbol->kind == SYMBOL_ENUMERATOR))
            return true;
    return false;
}

/* A variable of a stand-in may not shadow one of the program's, nor be one of its macros. */
static void append_stand_in(GString *text, const struct stand_in *stand_in, const struct unit *unit)
{
    const char *code = strchr(stand_in->text, '@');
    g_string_append_len(text, stand_in->text, code - stand_in->text);
    while (*code) {
        size_t length = MAX(strspn(code, G_CSET_a_2_z G_CSET_A_2_Z "_"), 1);
        g_autofree char *word = g_strndup(code, length), *padded = g_strconcat(" ", word, " ", NULL);
        bool is_taken = strstr(VARIABLES, padded) && is_global_name(unit, word);
        g_string_append_printf(text, "%s%s", is_taken ? "clm_" : "", word);
        code += length;
    }
}

static bool may_be_c89(const struct unit *unit)
{
    FOR_EACH (struct source *, source, unit->sources)
        if (word_from(source, 0, "inline"))
            return false;
    return unit->language == LANGUAGE_C;
}

static void define(struct finding *finding, const struct stand_in *stand_in, const struct node *creation,
                   GHashTable *table)
{
    struct source *source = creation->expansion.source;
    GPtrArray *copies = copies_in(finding->arena, table, source, stand_in);
    if (is_served(copies, creation))
        return;
    struct span *at = ARENA_NEW(finding->arena, struct span);
    *at = place_above(creation, call_is_binding(creation));
    g_ptr_array_add(copies, at);

    /* A build that leaves the creation out may have no OpenCL. C89 has no `inline`, which only silences a warning. */
    bool is_always_used = branch_around(*at) == branch_around(creation->expansion);
    bool is_plain = is_always_used && creation->unit->language == LANGUAGE_C && g_str_has_suffix(source->path, ".c");
    g_autoptr(GString) text = g_string_new(layout_starts_line(*at) ? "" : "\n");
    if (is_always_used)
        g_string_append_printf(text, "#ifndef %s\n", stand_in->guard);
    else
        g_string_append_printf(text, "#if defined(%s) && !defined(%s)\n",
                               stand_in->is_for_bindings ? "CL_HPP_" : "CL_VERSION_1_1", stand_in->guard);
    g_string_append_printf(text, "#define %s\n", stand_in->guard);
    append_stand_in(text, stand_in, creation->unit);
    g_string_append(text, "#endif\n\n");
    g_string_replace(text, "@",
                     is_plain                     ? "static"
                     : may_be_c89(creation->unit) ? "static __inline"
                                                  : "static inline",
                     0);
    g_string_replace(text, "\t", layout_unit(source), 0);
    edit_before(finding, *at, arena_copy(finding->arena, text->str, text->len));
}

/* With the comma before it, or with the one after it if a comment stands in the way. */
static void delete_argument(struct finding *finding, const struct node *argument)
{
    const struct token *first = token_from(argument->spelling.source, argument->spelling.begin);
    const struct token *next = token_from(argument->spelling.source, argument->spelling.end);
    bool has_comment = first[-1].kind == TOKEN_COMMENT || first[-2].kind == TOKEN_COMMENT;
    struct span span = has_comment && token_is(next, ",")
                           ? span_join(argument->spelling, next->span)
                           : span_join(span_finish(token_previous(token_previous(first))->span), argument->spelling);
    span.end += has_comment && span.source->bytes[span.end] == ' ' && !layout_ends_line(span);
    span_replace_keeping_comments(finding, span, "");
}

static void rename_call(struct finding *finding, const struct node *creation, const char *name)
{
    if (!call_is_binding(creation)) {
        edit_replace(finding, creation->name, name);
        return;
    }
    const struct token *dot = token_before(creation->name.source, creation->name.begin);
    const struct token *open = token_from(creation->name.source, creation->name.end);
    edit_wrap(finding, creation->spelling, arena_printf(finding->arena, "%s(%s", name, token_is(dot, "->") ? "*" : ""),
              "");
    span_replace_keeping_comments(finding, span_join(span_finish(token_previous(dot)->span), open->span),
                                  layout_ends_line(open->span) ? "," : ", ");
}

/* `cl_mem tile = create(..., &err);` becomes `err = check(...);` */
static void keep_only_status(struct finding *finding, const struct node *creation)
{
    const struct node *status = call_argument(creation, ROLE_STATUS), *variable = node_address_of(status);
    struct span head = span_join(span_start(statement_of(creation).span), span_start(creation->spelling));
    span_replace_keeping_comments(finding, head,
                                  variable ? arena_printf(finding->arena, "%s = ", expression_text(variable)) : "");
    if (variable)
        delete_argument(finding, status);
}

void write_region_check(struct finding *finding, const struct local_slice *slice, const struct node *creation,
                        GHashTable *copies)
{
    define(finding, &CHECK, creation, copies);
    if (call_is_binding(creation))
        define(finding, &CHECK_BUFFER, creation, copies);
    if (slice->needless)
        keep_only_status(finding, creation);
    else
        define(finding, call_is_binding(creation) ? &RETAIN_BUFFER : &RETAIN, creation, copies);
    rename_call(finding, creation, slice->needless ? "clm_check_region" : "clm_retain_region");
    delete_argument(finding, call_argument_at(creation, TYPE_POSITION));
}
