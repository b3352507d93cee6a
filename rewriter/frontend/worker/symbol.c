/* Symbols: one for each declared entity, whichever of its declarations is met first. */
#include "frontend/worker/lowering.h"

#include <string.h>

bool is_function_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_Constructor ||
           kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction;
}

static bool is_record_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl;
}

static const char *plain_name(CXCursor declaration)
{
    const char *name = intern_string(clang_getCursorSpelling(declaration));
    bool is_special = declaration.kind == CXCursor_Constructor || declaration.kind == CXCursor_Destructor;
    if (!is_special || !strchr(name, '<'))
        return name;
    g_autofree char *bare = g_strndup(name, strcspn(name, "<"));
    return g_intern_string(bare);
}

static bool qualifies(CXCursor scope)
{
    if (scope.kind == CXCursor_Namespace)
        return !clang_Cursor_isInlineNamespace(scope) && !clang_Cursor_isAnonymous(scope);
    if (scope.kind == CXCursor_EnumDecl)
        return clang_EnumDecl_isScoped(scope);
    return (is_record_kind(scope.kind) && !clang_Cursor_isAnonymousRecordDecl(scope)) ||
           scope.kind == CXCursor_ClassTemplate;
}

const char *qualified_name(CXCursor declaration)
{
    g_autoptr(GString) name = g_string_new(plain_name(declaration));
    for (CXCursor scope = clang_getCursorSemanticParent(declaration);
         clang_isDeclaration(scope.kind) && !is_function_kind(scope.kind); scope = clang_getCursorSemanticParent(scope))
        if (qualifies(scope))
            g_string_prepend(g_string_prepend(name, "::"), plain_name(scope));
    return g_intern_string(name->str);
}

static bool kind_of(CXCursor declaration, enum symbol_kind *kind)
{
    if (is_function_kind(declaration.kind) || declaration.kind == CXCursor_FunctionTemplate)
        *kind = SYMBOL_FUNCTION;
    else if (declaration.kind == CXCursor_ParmDecl)
        *kind = SYMBOL_PARAMETER;
    else if (declaration.kind == CXCursor_FieldDecl)
        *kind = SYMBOL_FIELD;
    else if (declaration.kind == CXCursor_EnumConstantDecl)
        *kind = SYMBOL_ENUMERATOR;
    else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_UnexposedDecl)
        *kind = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 ? SYMBOL_GLOBAL : SYMBOL_LOCAL;
    else
        return false;
    return true;
}

static bool is_instance(CXCursor declaration)
{
    for (; clang_isDeclaration(declaration.kind); declaration = clang_getCursorSemanticParent(declaration))
        if (!clang_Cursor_isNull(clang_getSpecializedCursorTemplate(declaration)))
            return true;
    return false;
}

/* libclang shows `__kernel` and `noreturn` only in print. */
static void read_attributes(struct lowering *lowering, struct symbol *symbol, CXCursor declaration)
{
    if (symbol->type->element && symbol->type->element->kind == TYPE_VOID) {
        CXString type = clang_getTypeSpelling(clang_getCursorType(declaration));
        symbol->is_noreturn = g_pattern_match_simple("*) __attribute__((noreturn))", clang_getCString(type)) ||
                              g_pattern_match_simple("*) __attribute__((noreturn)) ?*", clang_getCString(type));
        clang_disposeString(type);
    }
    if (!clang_Cursor_hasAttrs(declaration))
        return;
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    CXString printed = clang_getCursorPrettyPrinted(declaration, policy);
    g_auto(GStrv) words = g_strsplit_set(clang_getCString(printed), " ()[]:,", 0);
    const char *const *list = (const char *const *)words;
    symbol->is_noreturn |= g_strv_contains(list, "noreturn") || g_strv_contains(list, "_Noreturn");
    symbol->is_kernel |= lowering->unit->language == LANGUAGE_OPENCL &&
                         (g_strv_contains(list, "__kernel") || g_strv_contains(list, "kernel"));
    clang_disposeString(printed);
    clang_PrintingPolicy_dispose(policy);
}

static void add_overridden(struct lowering *lowering, struct symbol *symbol, CXCursor method)
{
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count; i++)
        if (list_add_once(symbol->overridden, lower_symbol(lowering, overridden[i])))
            add_overridden(lowering, symbol, overridden[i]);
    if (count)
        clang_disposeOverriddenCursors(overridden);
}

/* A built-in function, or one that C code calls undeclared, is declared by the compiler at its first use. */
static bool is_implied(CXCursor function)
{
    CXSourceLocation name = clang_getCursorLocation(function);
    CXSourceLocation begin = clang_getRangeStart(clang_getCursorExtent(function));
    return function.kind == CXCursor_FunctionDecl && !clang_isCursorDefinition(function) &&
           (clang_equalLocations(name, begin) || clang_equalLocations(begin, clang_getNullLocation()));
}

static void fill_function(struct lowering *lowering, struct symbol *symbol, CXCursor first, CXCursor best)
{
    symbol->is_method = symbol->owner && !clang_CXXMethod_isStatic(first);
    symbol->is_constructor = first.kind == CXCursor_Constructor;
    symbol->is_destructor = first.kind == CXCursor_Destructor;
    symbol->is_virtual = clang_CXXMethod_isVirtual(first);
    symbol->is_variadic = clang_Cursor_isVariadic(best);
    symbol->is_instance = lowering->unit->language == LANGUAGE_CXX && is_instance(first);
    read_attributes(lowering, symbol, best);
    if (symbol->is_virtual) {
        symbol->overridden = arena_list(lowering->arena);
        add_overridden(lowering, symbol, first);
    }
    if (!symbol->is_system && is_implied(first) && !clang_isCursorDefinition(best)) {
        symbol->is_system = lowering->unit->language == LANGUAGE_OPENCL || g_str_has_prefix(symbol->name, "__");
        symbol->at = (struct span){0};
    }
}

static void fill_field(struct lowering *lowering, struct symbol *symbol, CXCursor field)
{
    CXCursor record = clang_getCursorSemanticParent(field);
    g_autoptr(GArray) fields = record_fields(clang_getCursorType(record));
    for (unsigned i = 0; i < fields->len; i++)
        if (clang_equalCursors(cursor_at(fields, i), field))
            symbol->index = (int)i;
    if (symbol->is_system)
        return;
    struct lexeme_run floor = lowering->floor;
    lowering->floor = (struct lexeme_run){0};
    struct node *declaration = node_open(lowering, NODE_VARIABLE, field);
    node_name_at(lowering, declaration, clang_getCursorLocation(field));
    symbol->declaration = node_close(lowering, declaration)->spelling;
    lowering->floor = floor;
}

/* A pasted name is placed at the invocation that makes it. */
static struct span name_place(struct lowering *lowering, CXCursor declaration)
{
    CXSourceLocation location = clang_getCursorLocation(declaration);
    struct span at = location_token(lowering->parse, location);
    if (at.source)
        return at;
    at = location_expanded(lowering->parse, location);
    const struct token *token = at.source ? token_from(at.source, at.begin) : NULL;
    return token ? token->span : at;
}

static void fill(struct lowering *lowering, struct symbol *symbol, CXCursor first)
{
    CXCursor definition = clang_getCursorDefinition(first), scope = clang_getCursorSemanticParent(first);
    CXCursor best = definition.kind == first.kind ? definition : first;
    bool is_local = symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER;
    symbol->name = plain_name(first);
    symbol->qualified = is_local ? symbol->name : qualified_name(first);
    symbol->is_system = !is_local && !cursor_in_project(lowering->parse, first);
    if (!symbol->is_system)
        symbol->at = name_place(lowering, best);
    if ((symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_GLOBAL) &&
        clang_getCursorLinkage(first) == CXLinkage_External)
        symbol->key = intern_string(clang_getCursorUSR(first));
    if (symbol->key && !symbol->key[0])
        symbol->key = NULL;
    symbol->type = lower_type(lowering, clang_getCursorType(best));
    if (is_record_kind(scope.kind) && !is_local)
        symbol->owner = lower_type(lowering, clang_getCanonicalType(clang_getCursorType(scope)));
    if (symbol->kind == SYMBOL_PARAMETER)
        symbol->type = type_decayed(lowering, symbol->type);
    else if (symbol->kind == SYMBOL_FUNCTION)
        fill_function(lowering, symbol, first, best);
    else if (symbol->kind == SYMBOL_FIELD)
        fill_field(lowering, symbol, first);
}

static struct symbol *new_symbol(struct lowering *lowering, enum symbol_kind kind, GHashTable *table, const void *key)
{
    struct symbol *symbol = ARENA_NEW(lowering->arena, struct symbol);
    *symbol = (struct symbol){.kind = kind, .type = lowering->unknown_type};
    g_hash_table_insert(table, (void *)key, symbol);
    g_ptr_array_add(lowering->unit->symbols, symbol);
    return symbol;
}

struct symbol *lower_symbol(struct lowering *lowering, CXCursor declaration)
{
    enum symbol_kind kind;
    if (!kind_of(declaration, &kind))
        return NULL;
    CXCursor first = clang_getCanonicalCursor(declaration);
    struct symbol *symbol = g_hash_table_lookup(lowering->symbols, first.data[0]);
    if (!symbol) {
        symbol = new_symbol(lowering, kind, lowering->symbols, first.data[0]);
        fill(lowering, symbol, first);
    }
    return symbol;
}

struct symbol *label_symbol(struct lowering *lowering, CXCursor label)
{
    struct symbol *symbol = g_hash_table_lookup(lowering->labels, label.data[1]);
    if (!symbol) {
        symbol = new_symbol(lowering, SYMBOL_LABEL, lowering->labels, label.data[1]);
        symbol->name = symbol->qualified = plain_name(label);
        symbol->at = name_place(lowering, label);
    }
    return symbol;
}

struct symbol *undeclared_function(struct lowering *lowering, const char *name)
{
    struct symbol *symbol = g_hash_table_lookup(lowering->undeclared, name);
    if (!symbol) {
        symbol = new_symbol(lowering, SYMBOL_FUNCTION, lowering->undeclared, name);
        symbol->name = symbol->qualified = name;
        symbol->key = g_intern_string(arena_printf(lowering->arena, "c:@F@%s", name));
    }
    return symbol;
}
