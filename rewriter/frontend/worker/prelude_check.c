/* Whether a parse that took a short cut can be trusted to say what a plain one would. */
#include "frontend/worker/prelude.h"

#include <string.h>

enum error_kind { ERROR_HARMLESS, ERROR_EXPLAINING, ERROR_OTHER, ERROR_CLASH, ERROR_KINDS };

/* A prelude declares more than the file asked for. Only names that depend on a library's settings can be lost. */
static bool lacks_own_name(const char *message)
{
    if (!g_str_has_prefix(message, "unknown type name '") &&
        !g_str_has_prefix(message, "use of undeclared identifier '"))
        return false;
    const char *name = strchr(message, '\'') + 1;
    return name[0] != '_' && g_ascii_strncasecmp(name, "cl", 2) != 0;
}

static enum error_kind kind_of(struct parse *parse, CXDiagnostic diagnostic)
{
    static const char *const clashes[] = {"ambiguous", "redefinition", "redeclaration",
                                          "conflicts", "different",    "overloaded"};
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error ||
        g_str_has_prefix(intern_string(clang_getDiagnosticOption(diagnostic, NULL)), "-W"))
        return ERROR_HARMLESS;
    const char *message = intern_string(clang_getDiagnosticSpelling(diagnostic));
    bool is_own = location_expanded(parse, clang_getDiagnosticLocation(diagnostic)).source;
    bool is_refusal = strcmp(intern_string(clang_getDiagnosticCategoryText(diagnostic)), "User-Defined Issue") == 0;
    if (!is_own)
        return is_refusal ? ERROR_EXPLAINING : ERROR_CLASH;
    if (strstr(message, "file not found") || lacks_own_name(message))
        return ERROR_EXPLAINING;
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++)
        if (strstr(message, clashes[i]))
            return ERROR_CLASH;
    return ERROR_OTHER;
}

/* A header that is missing or is for another machine explains further errors, and is common: it must not cost a second
 * parse. */
bool has_suspect_errors(struct parse *parse)
{
    if (!parse->translation)
        return true;
    bool seen[ERROR_KINDS] = {0};
    CXDiagnosticSet diagnostics = clang_getDiagnosticSetFromTU(parse->translation);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(diagnostics); i < count; i++)
        seen[kind_of(parse, clang_getDiagnosticInSet(diagnostics, i))] = true;
    return seen[ERROR_CLASH] || (seen[ERROR_OTHER] && !seen[ERROR_EXPLAINING]);
}

/* Whether the type is or holds a class of the project's that has templates left to instantiate. */
static bool mentions_generic_class(const struct parse *parse, const struct type *type, unsigned depth)
{
    enum { DEEPEST = 6 };
    while (type->element && type->kind != TYPE_FUNCTION)
        type = type->element;
    if (type->kind != TYPE_RECORD || depth > DEEPEST)
        return false;
    if (!type->is_system)
        return list_has(parse->generic_classes, type->name);
    FOR_EACH (struct type *, argument, type->arguments)
        if (mentions_generic_class(parse, argument, depth + 1))
            return true;
    return false;
}

bool needs_library_bodies(const struct parse *parse)
{
    FOR_EACH (struct symbol *, symbol, parse->generic_classes->len ? parse->unit->symbols : NULL) {
        if (!symbol->is_system || !symbol->is_instance || symbol->type->kind != TYPE_FUNCTION)
            continue;
        if (mentions_generic_class(parse, symbol->type->element, 0) ||
            (symbol->owner && mentions_generic_class(parse, symbol->owner, 0)))
            return true;
        FOR_EACH (struct type *, parameter, symbol->type->arguments)
            if (mentions_generic_class(parse, parameter, 0))
                return true;
    }
    return false;
}

bool needs_intrinsics(const struct parse *parse)
{
    FOR_EACH (struct header_search *, search, parse->searches)
        if (strstr(search->written, "intrin") &&
            !(search->includer && g_str_has_suffix(search->includer->name, "/cl_platform.h")))
            return true;
    bool lacks_header = false;
    FOR_EACH (struct inclusion *, inclusion, parse->unit->inclusions)
        lacks_header |= !inclusion->path;
    /* They also bring <stdlib.h>, on which programs rely unawares. */
    FOR_EACH (struct diagnostic *, diagnostic, parse->unit->diagnostics)
        if (diagnostic->is_error &&
            (!lacks_header || strstr(diagnostic->message, "'_") || strstr(diagnostic->message, "library function")))
            return true;
    return false;
}
