/* dump-tree FILE... [FLAG...]: prints what the frontend makes of each file. The project is the current folder.
 * --put=PATH=TEXT puts a file in the overlay, --twice parses twice in one run, and --no-cache leaves the disk alone.
 *
 * A line is a node: kind, operator, symbol, value, <type>, then its text. The text is `plain`, argument`...` or
 * macro`...`; in`...` is the expansion of a node that has no spelling. name@line:column is where its name is spelled.
 */
#include "frontend/frontend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = {
    "unknown", "empty",     "function", "variable", "block",   "declaration", "if",        "while",    "do",
    "for",     "for-range", "switch",   "case",     "label",   "goto",        "break",     "continue", "return",
    "try",     "name",      "member",   "this",     "number",  "string",      "paren",     "cast",     "unary",
    "binary",  "assign",    "choice",   "index",    "swizzle", "sizeof",      "call",      "default",  "list",
    "entry",   "lambda",    "new",      "delete",   "throw",   "va-arg",      "statements"};
static const char *const operators[] = {"",   "+",  "-", "*",  "/",   "%",   "<<",  ">>",  "&",    "|", "^",
                                        "&&", "||", ",", "==", "!=",  "<",   "<=",  ">",   ">=",   "&", "*",
                                        "+",  "-",  "!", "~",  "++x", "--x", "x++", "x--", "other"};
_Static_assert(G_N_ELEMENTS(kinds) == NODE_STATEMENTS + 1, "a name for each kind");
_Static_assert(G_N_ELEMENTS(operators) == OP_OTHER + 1, "a name for each operator");

static void print_type(const struct type *type)
{
    static const char *const spaces[] = {"", "global ", "local ", "constant ", "generic "};
    printf("%s%s%s", spaces[type->space], type->is_const ? "const " : "", type->is_volatile ? "volatile " : "");
    if (type->alias)
        printf("%s=", type->alias);
    if (type->element)
        print_type(type->element);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        printf(type->kind == TYPE_ARRAY ? "[%ld]" : " x%ld", (long)type->count);
    else if (type->element)
        fputs(type->kind == TYPE_POINTER ? " *" : type->kind == TYPE_REFERENCE ? " &" : " ()", stdout);
    else
        fputs(type->name[0] == '(' ? "(unnamed)" : type->name, stdout);
    if (type->kind == TYPE_RECORD && type->arguments->len) {
        putchar('<');
        print_type(type->arguments->pdata[0]);
        fputs(type->arguments->len > 1 ? ",...>" : ">", stdout);
    }
}

static void print_text(const char *label, struct span span)
{
    enum { EDGE = 30 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = span.begin; i < span.end; i++) {
        char byte = span.source->bytes[i];
        if (!g_ascii_isspace(byte) || (text->len && text->str[text->len - 1] != ' '))
            g_string_append_c(text, g_ascii_isspace(byte) ? ' ' : byte);
    }
    if (text->len > 2 * EDGE + 3)
        g_string_insert(g_string_erase(text, EDGE, (gssize)text->len - 2 * EDGE), EDGE, "...");
    printf(" %s`%s`", label, text->str);
}

static void print_symbol(const struct symbol *symbol)
{
    printf(" %s%s%s%s%s", strstr(symbol->qualified, "(lambda") ? "(lambda)" : symbol->qualified,
           symbol->is_system ? " system" : "", symbol->is_kernel ? " kernel" : "",
           symbol->is_instance ? " instance" : "", symbol->is_noreturn ? " noreturn" : "");
}

static void print_node(const struct node *node, int depth)
{
    static const char *const places[] = {"in", "", "argument", "macro"};
    printf("%*s%s%s%s", 2 * depth, "", kinds[node->kind], node->op ? " " : "", operators[node->op]);
    if (node->symbol)
        print_symbol(node->symbol);
    if (node->has_value)
        printf(" =%ld", (long)node->value);
    if (node->text) {
        g_autofree char *escaped = g_strescape(node->text, NULL);
        printf(" %u:\"%.40s\"", node->text_size, escaped);
    }
    if (node->type->kind != TYPE_OTHER) {
        fputs(" <", stdout);
        print_type(node->type);
        putchar('>');
    }
    if (node->place != PLACE_NONE || node->kind != NODE_EMPTY)
        print_text(places[node->place], node->place == PLACE_NONE ? node->expansion : node->spelling);
    if (node->name.source)
        printf(" name@%u:%u", span_position(node->name).line, span_position(node->name).column);
    putchar('\n');
    for (unsigned i = 0; i < node->count; i++)
        print_node(node->children[i], depth + 1);
}

static void print_spans(const char *label, const GPtrArray *spans)
{
    FOR_EACH (struct span *, span, spans) {
        fputs(label, stdout);
        print_text("", *span);
        putchar('\n');
    }
}

static void print_unit(const struct unit *unit)
{
    if (unit->failure)
        printf("failure: %s: %s\n", unit->source->name, unit->failure);
    FOR_EACH (struct inclusion *, inclusion, unit->inclusions)
        printf("include %s: %s\n", inclusion->written,
               inclusion->source ? "project"
               : inclusion->path ? "system"
                                 : "missing");
    FOR_EACH (struct node *, root, unit->roots)
        print_node(root, 0);
    print_spans("skipped", unit->skipped);
    print_spans("template", unit->templates);
    print_spans("omitted", unit->omitted);
    FOR_EACH (struct diagnostic *, diagnostic, unit->diagnostics)
        printf("%s at line %u: %s\n", diagnostic->is_error ? "error" : "warning",
               diagnostic->at.source ? span_position(diagnostic->at).line : 0, diagnostic->message);
}

static enum language language_of(const char *path)
{
    if (g_str_has_suffix(path, ".cl"))
        return LANGUAGE_OPENCL;
    return g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h") ? LANGUAGE_C : LANGUAGE_CXX;
}

static void put_file(struct project *project, const char *assignment)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    const char *text = parts[0] && parts[1] ? parts[1] : "";
    overlay_put(project->overlay, arena_printf(project->arena, "%s/%s", project->settings->root, parts[0]), text,
                strlen(text));
}

static GPtrArray *read_requests(struct project *project, char **arguments)
{
    GPtrArray *requests = arena_list(project->arena), *flags = arena_list(project->arena);
    for (; *arguments; arguments++) {
        struct source *source = **arguments == '-' || flags->len ? NULL : overlay_read(project->overlay, *arguments);
        if (source) {
            struct parse_request *request = ARENA_NEW(project->arena, struct parse_request);
            *request = (struct parse_request){.source = source, .language = language_of(*arguments), .flags = flags};
            g_ptr_array_add(requests, request);
        } else if (g_str_has_prefix(*arguments, "--put=")) {
            put_file(project, *arguments + strlen("--put="));
        } else if (!g_str_has_prefix(*arguments, "--")) {
            g_ptr_array_add(flags, *arguments);
        }
    }
    return requests;
}

int main(int count, char **arguments)
{
    g_autofree char *root = realpath(".", NULL);
    const char *const *words = (const char *const *)arguments;
    struct settings settings = {
        .root = root, .jobs = 1, .use_cache = !g_strv_contains(words, "--no-cache"), .verbose = true};
    struct project project = {.arena = arena_new(), .settings = &settings};
    project.frontend = frontend_open(project.arena, &settings);
    project.overlay = overlay_new(project.arena);
    GPtrArray *requests = read_requests(&project, arguments + MIN(count, 1));
    int status = requests->len ? EXIT_SUCCESS : EXIT_FAILURE;
    if (!requests->len)
        fputs("usage: dump-tree FILE... [FLAG...] [--no-cache] [--twice] [--put=PATH=TEXT]...\n", stderr);
    if (g_strv_contains(words, "--twice"))
        frontend_parse(&project, requests);
    FOR_EACH (struct unit *, unit, frontend_parse(&project, requests))
        print_unit(unit);
    arena_free(project.arena);
    return status;
}
