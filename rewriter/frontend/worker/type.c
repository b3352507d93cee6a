/* Types. Kinds and qualifiers come from the canonical type; names of typedefs and alignments from the written one. */
#include "frontend/worker/lowering.h"

static enum type_kind kind_of(enum CXTypeKind kind)
{
    if ((kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum)
        return TYPE_INTEGER;
    if ((kind >= CXType_OCLImage1dRO && kind <= CXType_OCLImage3dRW) || kind == CXType_Pipe)
        return TYPE_IMAGE;
    switch (kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Half:
    case CXType_Float16:
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
    case CXType_Float128:
        return TYPE_FLOAT;
    case CXType_Pointer:
    case CXType_BlockPointer:
    case CXType_MemberPointer:
    case CXType_NullPtr:
        return TYPE_POINTER;
    case CXType_LValueReference:
    case CXType_RValueReference:
        return TYPE_REFERENCE;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return TYPE_ARRAY;
    case CXType_Vector:
    case CXType_ExtVector:
        return TYPE_VECTOR;
    case CXType_Record:
        return TYPE_RECORD;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return TYPE_FUNCTION;
    default:
        return TYPE_OTHER;
    }
}

/* Takes off the outer typedefs only, so that those of an element stay. */
static CXType unwrapped(CXType type)
{
    for (;;) {
        if (type.kind == CXType_Elaborated)
            type = clang_Type_getNamedType(type);
        else if (type.kind == CXType_Typedef)
            type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
        else if (type.kind == CXType_Attributed)
            type = clang_Type_getModifiedType(type);
        else
            return kind_of(type.kind) == TYPE_OTHER ? clang_getCanonicalType(type) : type;
    }
}

static enum address_space space_of(CXType canonical)
{
    static const enum address_space spaces[] = {SPACE_PRIVATE,  SPACE_GLOBAL,  SPACE_LOCAL,
                                                SPACE_CONSTANT, SPACE_PRIVATE, SPACE_GENERIC};
    unsigned number = clang_getAddressSpace(canonical);
    return number < G_N_ELEMENTS(spaces) ? spaces[number] : SPACE_PRIVATE;
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields)
{
    g_array_append_val(fields, field);
    return CXVisit_Continue;
}

GArray *record_fields(CXType record)
{
    GArray *fields = g_array_new(false, false, sizeof(CXCursor));
    clang_Type_visitFields(clang_getCanonicalType(record), collect_field, fields);
    return fields;
}

/* libclang shows no children of an instantiation, so its bases are those that its template names. */
static void add_bases(struct lowering *lowering, struct type *type, CXCursor declaration)
{
    g_autoptr(GArray) children = cursor_children(declaration);
    CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
    if (!children->len && !clang_Cursor_isNull(pattern)) {
        g_array_unref(children);
        children = cursor_children(clang_getCursorDefinition(pattern));
    }
    for (unsigned i = 0; i < children->len; i++) {
        if (cursor_at(children, i).kind != CXCursor_CXXBaseSpecifier)
            continue;
        struct type *base = lower_type(lowering, clang_getCursorType(cursor_at(children, i)));
        if (base->kind == TYPE_RECORD && base->name != type->name)
            g_ptr_array_add(type->bases, base);
    }
}

static void fill_record(struct lowering *lowering, struct type *type, CXType canonical)
{
    CXCursor declaration = clang_getTypeDeclaration(canonical);
    type->name = qualified_name(declaration);
    type->is_union = declaration.kind == CXCursor_UnionDecl;
    type->is_system = !cursor_in_project(lowering->parse, declaration) || type->name == g_intern_string("_cl_mem");
    type->arguments = arena_list(lowering->arena);
    type->fields = arena_list(lowering->arena);
    type->bases = arena_list(lowering->arena);
    for (int i = 0; i < clang_Type_getNumTemplateArguments(canonical); i++) {
        CXType argument = clang_Type_getTemplateArgumentAsType(canonical, i);
        if (argument.kind != CXType_Invalid)
            g_ptr_array_add(type->arguments, lower_type(lowering, argument));
    }
    if (lowering->unit->language == LANGUAGE_CXX && !g_str_has_prefix(type->name, "std::"))
        add_bases(lowering, type, declaration);
    if (type->is_system)
        return;
    g_autoptr(GArray) fields = record_fields(canonical);
    for (unsigned i = 0; i < fields->len; i++)
        g_ptr_array_add(type->fields, lower_symbol(lowering, cursor_at(fields, i)));
}

/* A record's qualified and renamed forms share the lists of its plain form, which may still be growing. */
static void share_record(struct lowering *lowering, struct type *type, CXType written, CXType canonical)
{
    CXType plain = clang_getUnqualifiedType(canonical);
    if (clang_equalTypes(written, plain)) {
        fill_record(lowering, type, plain);
        return;
    }
    const struct type *record = lower_type(lowering, plain);
    type->name = record->name;
    type->is_union = record->is_union;
    type->is_system = record->is_system;
    type->arguments = record->arguments;
    type->fields = record->fields;
    type->bases = record->bases;
}

static void fill_function(struct lowering *lowering, struct type *type, CXType function)
{
    type->element = lower_type(lowering, clang_getResultType(function));
    type->arguments = arena_list(lowering->arena);
    for (int i = 0; i < clang_getNumArgTypes(function); i++)
        g_ptr_array_add(type->arguments, type_decayed(lowering, lower_type(lowering, clang_getArgType(function, i))));
}

static void fill_scalar(struct type *type, CXType canonical)
{
    CXType integer = canonical;
    if (canonical.kind == CXType_Enum) {
        CXCursor declaration = clang_getTypeDeclaration(canonical);
        type->name = qualified_name(declaration);
        integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration));
    } else {
        type->name = intern_string(clang_getTypeSpelling(clang_getUnqualifiedType(canonical)));
    }
    type->is_signed = (integer.kind >= CXType_Char_S && integer.kind <= CXType_Int128) || type->kind == TYPE_FLOAT;
}

/* Asking for the size of a type that has none can crash libclang. */
static void measure(struct type *type, CXType written, CXType canonical)
{
    if (type->kind == TYPE_OTHER || type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION ||
        clang_isInvalidDeclaration(clang_getTypeDeclaration(canonical)))
        return;
    type->size = MAX(0, clang_Type_getSizeOf(written));
    type->alignment = MAX(0, clang_Type_getAlignOf(written));
}

static void fill(struct lowering *lowering, struct type *type, CXType written, CXType canonical)
{
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_REFERENCE:
        type->element = lower_type(lowering, clang_getPointeeType(unwrapped(written)));
        break;
    case TYPE_ARRAY:
    case TYPE_VECTOR:
        type->element = lower_type(lowering, clang_getElementType(unwrapped(written)));
        type->count = MAX(0, clang_getNumElements(canonical));
        break;
    case TYPE_RECORD:
        share_record(lowering, type, written, canonical);
        break;
    case TYPE_FUNCTION:
        fill_function(lowering, type, unwrapped(written));
        break;
    default:
        fill_scalar(type, canonical);
    }
}

struct type *lower_type(struct lowering *lowering, CXType written)
{
    if (written.kind == CXType_Invalid)
        return lowering->unknown_type;
    struct type *type = g_hash_table_lookup(lowering->types, written.data[0]);
    if (type)
        return type;
    CXType canonical = clang_getCanonicalType(written);
    const char *alias = intern_string(clang_getTypedefName(written));
    type = ARENA_NEW(lowering->arena, struct type);
    *type = (struct type){.kind = kind_of(canonical.kind),
                          .name = lowering->unknown_type->name,
                          .alias = alias[0] ? alias : NULL,
                          .space = space_of(canonical),
                          .is_const = clang_isConstQualifiedType(canonical),
                          .is_volatile = clang_isVolatileQualifiedType(canonical)};
    g_hash_table_insert(lowering->types, written.data[0], type);
    measure(type, written, canonical);
    fill(lowering, type, written, canonical);
    return type;
}

struct type *type_pointer_to(struct lowering *lowering, struct type *element)
{
    struct type *pointer = g_hash_table_lookup(lowering->pointers, element);
    if (pointer)
        return pointer;
    pointer = ARENA_NEW(lowering->arena, struct type);
    *pointer = (struct type){.kind = TYPE_POINTER,
                             .name = lowering->unknown_type->name,
                             .element = element,
                             .size = sizeof(void *),
                             .alignment = sizeof(void *)};
    g_hash_table_insert(lowering->pointers, element, pointer);
    return pointer;
}

/* libclang gives a parameter the type that it was written with, even where that is an array or a function. */
struct type *type_decayed(struct lowering *lowering, struct type *type)
{
    if (type->kind == TYPE_FUNCTION)
        return type_pointer_to(lowering, type);
    return type->kind == TYPE_ARRAY && type->element ? type_pointer_to(lowering, type->element) : type;
}
