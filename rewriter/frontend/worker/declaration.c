/* Finds the unit's functions and variables, and lowers each.
 *
 * An index that excludes precompiled declarations lists the top-level ones as the compiler finished them. That list
 * also holds every function that it instantiated, so destructors and constructors that no project code names are there
 * too. */
#include "frontend/worker/lowering.h"

void lower_later(struct lowering *lowering, CXCursor declaration)
{
    g_array_append_val(lowering->pending, declaration);
}

static struct node *open_declared(struct lowering *lowering, enum node_kind kind, CXCursor cursor)
{
    struct symbol *symbol = lower_symbol(lowering, cursor);
    struct node *node = node_open(lowering, kind, cursor);
    node->symbol = symbol;
    node->type = symbol->type;
    if (symbol->name[0])
        node_name_at(lowering, node, clang_getCursorLocation(cursor));
    if (draft_of(node)->name != NOWHERE)
        lowering->floor = (struct lexeme_run){draft_of(node)->run.stream, draft_of(node)->name, NOWHERE};
    return node;
}

struct node *lower_uninitialised(struct lowering *lowering, CXCursor variable)
{
    struct node *node = open_declared(lowering, NODE_VARIABLE, variable);
    node->symbol->definition = node;
    CXSourceLocation name = clang_getCursorLocation(variable);
    struct node_draft *draft = draft_of(node);
    draft->extent = clang_getRange(clang_getRangeStart(draft->extent), name);
    draft->run.last = draft->name;
    lowering->floor = draft->outer;
    if (draft->run.first != NOWHERE && draft->name >= draft->run.first)
        node->place = run_spelling(draft->run, &node->spelling);
    if (node->place == PLACE_FILE)
        node->expansion = node->spelling;
    return node;
}

struct node *lower_variable(struct lowering *lowering, CXCursor cursor)
{
    struct node *node = open_declared(lowering, NODE_VARIABLE, cursor);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(cursor);
    if (!clang_Cursor_isNull(initialiser))
        node_add(lowering, node, lower(lowering, initialiser));
    if (node->count || (!node->symbol->definition && clang_Cursor_hasVarDeclExternalStorage(cursor) != 1))
        node->symbol->definition = node;
    return node_close(lowering, node);
}

/* A structured binding is a reference to a field of the unnamed variable, or to all of it where it is a container. */
void add_bindings(struct lowering *lowering, struct node *declaration, CXCursor decomposition)
{
    struct symbol *whole = lower_symbol(lowering, decomposition);
    g_autoptr(GArray) fields = record_fields(clang_getNonReferenceType(clang_getCursorType(decomposition)));
    g_autoptr(GArray) children = cursor_children(decomposition);
    for (unsigned i = 0; cursor_at(children, i).kind == CXCursor_UnexposedDecl; i++) {
        struct node *value = node_implicit(lowering, NODE_NAME,
                                           whole->type->kind == TYPE_REFERENCE ? whole->type->element : whole->type);
        value->symbol = whole;
        struct symbol *field = lower_symbol(lowering, cursor_at(fields, i));
        struct node *binding = lower_uninitialised(lowering, cursor_at(children, i));
        struct type *reference = ARENA_NEW(lowering->arena, struct type);
        *reference =
            (struct type){.kind = TYPE_REFERENCE, .name = lowering->unknown_type->name, .element = binding->type};
        binding->type = binding->symbol->type = reference;
        node_add(lowering, binding, field ? node_implicit_member(lowering, value, field) : value);
        node_add(lowering, declaration, binding);
    }
}

static struct node *lower_body(struct lowering *lowering, CXCursor function)
{
    CXCursor body = cursor_last_operand(function);
    if (!clang_isStatement(body.kind))
        body = clang_getNullCursor();
    if (function.kind == CXCursor_Constructor)
        return lower_constructor_body(lowering, function, body);
    if (body.kind != CXCursor_CXXTryStmt)
        return clang_Cursor_isNull(body) ? NULL : lower(lowering, body);
    struct node *block = node_implicit(lowering, NODE_BLOCK, NULL);
    node_add(lowering, block, lower(lowering, body));
    return block;
}

static void lower_function(struct lowering *lowering, CXCursor cursor)
{
    bool is_definition = clang_isCursorDefinition(cursor);
    if (!is_definition && lowering->unit->language != LANGUAGE_OPENCL)
        return;
    /* The compiler's own copies and assignments have no text; analyses treat them as they treat C's. */
    bool is_generated = clang_CXXMethod_isDefaulted(cursor) && !clang_CXXConstructor_isDefaultConstructor(cursor);
    if (is_generated || clang_CXXMethod_isDeleted(cursor) ||
        (is_definition && lower_symbol(lowering, cursor)->definition))
        return;
    struct node *node = open_declared(lowering, NODE_FUNCTION, cursor);
    g_ptr_array_add(lowering->unit->roots, node);
    if (is_definition)
        node->symbol->definition = node;
    if (node->symbol->key && !node->symbol->is_instance && !clang_Cursor_isFunctionInlined(cursor))
        g_hash_table_add(lowering->parse->exported, node->symbol);
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        struct node *parameter = lower_variable(lowering, clang_Cursor_getArgument(cursor, i));
        parameter->symbol->index = i;
        node_add(lowering, node, parameter);
    }
    node_add(lowering, node, is_definition ? lower_body(lowering, cursor) : NULL);
    node_close(lowering, node);
}

void note_template(struct lowering *lowering, CXCursor cursor)
{
    struct span *span = ARENA_NEW(lowering->arena, struct span);
    *span = range_in_file(lowering->parse, clang_getCursorExtent(cursor));
    if (span->source)
        g_ptr_array_add(lowering->unit->templates, span);
}

/* A library template that is given such a class can instantiate its constructors, destructor and operators. */
void note_generic_class(struct lowering *lowering, CXCursor template)
{
    bool is_member = template.kind == CXCursor_FunctionTemplate;
    bool is_special = clang_getTemplateCursorKind(template) == CXCursor_Constructor ||
                      g_str_has_prefix(intern_string(clang_getCursorSpelling(template)), "operator");
    CXCursor record = is_member ? clang_getCursorSemanticParent(template) : template;
    if (!is_member || is_special)
        list_add_once(lowering->parse->generic_classes, qualified_name(record));
}

static bool is_template(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor))
        if (cursor.kind == CXCursor_FunctionTemplate || cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return true;
    return false;
}

static bool holds_declarations(enum CXCursorKind kind)
{
    return kind == CXCursor_Namespace || kind == CXCursor_LinkageSpec || kind == CXCursor_StructDecl ||
           kind == CXCursor_ClassDecl || kind == CXCursor_UnionDecl || kind == CXCursor_FriendDecl;
}

static void lower_global(struct lowering *lowering, CXCursor cursor)
{
    bool has_initialiser = !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor));
    bool is_tentative = lowering->unit->language != LANGUAGE_CXX && clang_Cursor_hasVarDeclExternalStorage(cursor) != 1;
    const struct node *known = lower_symbol(lowering, cursor)->definition;
    if (known ? has_initialiser && !known->count : has_initialiser || is_tentative || clang_isCursorDefinition(cursor))
        g_ptr_array_add(lowering->unit->roots, lower_variable(lowering, cursor));
}

static void lower_declaration(struct lowering *lowering, CXCursor cursor)
{
    if (!clang_isDeclaration(cursor.kind) || !cursor_in_project(lowering->parse, cursor))
        return;
    lowering->floor = (struct lexeme_run){0};
    if (is_template(cursor)) {
        note_template(lowering, cursor);
        note_generic_class(lowering, cursor);
    } else if (is_function_kind(cursor.kind)) {
        lower_function(lowering, cursor);
    } else if (cursor.kind == CXCursor_VarDecl) {
        lower_global(lowering, cursor);
    } else if (holds_declarations(cursor.kind)) {
        g_autoptr(GArray) children = cursor_children(cursor);
        for (unsigned i = 0; i < children->len; i++)
            lower_declaration(lowering, cursor_at(children, i));
        if (lowering->unit->language == LANGUAGE_CXX &&
            (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_ClassDecl))
            g_array_append_val(lowering->classes, cursor);
    }
}

static void lower_pending(struct lowering *lowering)
{
    for (unsigned i = 0; i < lowering->pending->len; i++)
        lower_declaration(lowering, cursor_at(lowering->pending, i));
    g_array_set_size(lowering->pending, 0);
}

/* What is implicit lies where its parent does. */
static void inherit_expansions(struct node *node, struct span around)
{
    if (!node->expansion.source)
        node->expansion = around;
    for (unsigned i = 0; i < node->count; i++)
        inherit_expansions(node->children[i], node->expansion);
}

void lower_unit(struct parse *parse)
{
    struct arena *arena = parse->arena;
    struct type *unknown = ARENA_NEW(arena, struct type);
    unknown->name = g_intern_string("");
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(CXCursor));
    g_autoptr(GArray) classes = g_array_new(false, false, sizeof(CXCursor));
    struct lowering lowering = {.parse = parse,
                                .arena = arena,
                                .unit = parse->unit,
                                .types = arena_table(arena),
                                .pointers = arena_table(arena),
                                .symbols = arena_table(arena),
                                .undeclared = arena_table(arena),
                                .labels = arena_table(arena),
                                .unknown_type = unknown,
                                .pending = pending,
                                .classes = classes,
                                .lambdas = arena_list(arena)};
    g_autoptr(GArray) declarations = read_records(parse);
    for (unsigned i = 0; i < declarations->len && !parse->unit->failure; i++) {
        lower_declaration(&lowering, cursor_at(declarations, i));
        lower_pending(&lowering);
    }
    add_unused_constructors(&lowering);
    lower_pending(&lowering);
    join_lambdas(&lowering);
    FOR_EACH (struct node *, root, parse->unit->roots)
        inherit_expansions(root, (struct span){parse->unit->source, 0, 0});
}
