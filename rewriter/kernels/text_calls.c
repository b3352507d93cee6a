#include "kernels/text_calls.h"

#include "model/token.h"

#include <string.h>

enum { NONE = -1 };

static const struct {
    enum text_effect effect;
    const char *names;
    int target, file;
} ROWS[] = {
    {TEXT_IGNORED,
     "free g_free munmap printf fprintf puts fputs perror fwrite write fclose close feof ferror fileno fstat "
     "vprintf vfprintf fputc fflush clearerr setbuf setvbuf imbue peek setf unsetf precision setw setprecision setfill "
     "clear reserve shrink_to_fit empty is_open good fail bad eof exceptions flush what operator! __assert_fail "
     "__builtin_va_start __builtin_va_end clGetProgramBuildInfo",
     NONE, NONE},
    {TEXT_MEASURED, "strlen __builtin_strlen strnlen size length capacity ftell ftello tellg gcount", NONE, NONE},
    {TEXT_PASSED,
     "c_str data str string view release get value begin end cbegin cend front back at rdbuf move forward ref cref "
     "make_pair make_tuple make_shared make_unique back_inserter to_string format malloc calloc realloc alloca "
     "__builtin_alloca strdup _strdup strndup g_strdup g_strconcat g_strdup_printf g_malloc g_malloc0 operator+ "
     "operator[] operator* operator-> operator basic_string_view",
     NONE, NONE},
    {TEXT_STORED,
     "strcpy strncpy strcat strncat stpcpy memcpy memmove memset sprintf snprintf vsprintf vsnprintf asprintf append "
     "assign push_back push_front emplace_back emplace_front emplace resize reset operator= operator+= operator<<",
     0, NONE},
    {TEXT_STORED, "copy copy_n", 2, NONE},
    {TEXT_SEARCHED, "find rfind", NONE, NONE},
    {TEXT_REPLACED, "replace insert erase", 0, NONE},
    {TEXT_OPENED, "fopen fopen_s fdopen open basic_ifstream basic_fstream", NONE, NONE},
    {TEXT_SOUGHT, "fseek fseeko lseek rewind seekg ignore", NONE, NONE},
    {TEXT_READ, "fread", 0, 3},
    {TEXT_READ, "read pread g_file_get_contents", 1, 0},
    {TEXT_READ, "fgetc getc", NONE, 0},
    {TEXT_READ, "mmap", NONE, 4},
    {TEXT_READ_LINE, "fgets", 0, 2},
};

bool calls_any(const struct node *call, const char *names)
{
    return node_is(call, NODE_CALL) && call->symbol && call->symbol->is_system &&
           name_is_any(call->symbol->name, names);
}

static bool is_stream(const struct node *node)
{
    return node && strstr(type_referent(node->type)->name, "stream");
}

static struct text_call with_roles(enum text_effect effect, const struct node *call, int target, int file)
{
    return (struct text_call){effect, target == NONE ? NULL : call_argument_at(call, target),
                              file == NONE ? NULL : call_argument_at(call, file)};
}

/* As `std::string(text, from)` and `text.begin() + from`, which look like a copy and a join. */
static bool takes_part(const struct node *call)
{
    const struct symbol *callee = call->symbol;
    if (name_is_any(callee->name, "operator+ operator+="))
        return strstr(type_referent(call->type)->name, "iterator");
    const unsigned first = call_has_receiver(call);
    const struct node *text = call_argument_at(call, first), *from = call_argument_at(call, first + 1);
    return from && name_is_any(callee->name, "basic_string assign append") &&
           strstr(type_referent(text->type)->name, "basic_string") && type_referent(from->type)->kind == TYPE_INTEGER &&
           !node_is_null(from);
}

struct text_call text_call_of(const struct node *call)
{
    const struct symbol *callee = call->symbol;
    if (!callee || !callee->is_system || takes_part(call))
        return (struct text_call){TEXT_UNKNOWN, NULL, NULL};
    const char *name = callee->name;
    const bool is_on_stream = is_stream(call_argument_at(call, 0));
    if (strcmp(name, "getline") == 0)
        return is_on_stream ? with_roles(TEXT_READ_LINE, call, 1, 0) : with_roles(TEXT_READ_LINE, call, 0, 2);
    if (strcmp(name, "get") == 0 && is_on_stream)
        return with_roles(call_argument_count(call) > 2 ? TEXT_READ_LINE : TEXT_READ, call, 1, 0);
    if (strcmp(callee->qualified, "std::hash::operator()") == 0)
        return (struct text_call){TEXT_HASHED, NULL, NULL};
    /* A loop steps from one whole text of a list to the next. */
    if (strcmp(name, "operator++") == 0 && node_is(call->parent, NODE_FOR) &&
        !type_holds_characters(call_argument_at(call, 0)->type))
        return (struct text_call){TEXT_IGNORED, NULL, NULL};
    /* A map is searched for its keys, not within its texts. */
    if (name_is_any(name, "find count contains insert erase") && strstr(callee->qualified, "map::"))
        return *name == 'i' ? with_roles(TEXT_STORED, call, 0, NONE) : with_roles(TEXT_PASSED, call, NONE, NONE);
    if (strstr(callee->qualified, "basic_string") ? name_is_any(name, "copy")
                                                  : name_is_any(name, "find rfind replace insert erase"))
        return (struct text_call){TEXT_UNKNOWN, NULL, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (name_is_any(name, ROWS[i].names))
            return with_roles(ROWS[i].effect, call, ROWS[i].target, ROWS[i].file);
    if (callee->is_destructor || strcmp(name, "operator bool") == 0)
        return (struct text_call){TEXT_IGNORED, NULL, NULL};
    bool copies = callee->is_constructor && g_str_has_prefix(callee->qualified, "std::") && !strstr(name, "regex") &&
                  strcmp(name, "istream_iterator") != 0;
    return (struct text_call){copies ? TEXT_PASSED : TEXT_UNKNOWN, NULL, NULL};
}

bool ends_range(const struct node *sum)
{
    const struct node *call = node_user(sum);
    return node_is(call, NODE_CALL) && text_call_of(call).effect != TEXT_UNKNOWN && call->symbol->is_method &&
           node_within(sum, call_argument_at(call, 1 + call_has_receiver(call))) &&
           call_argument_at(call, call_has_receiver(call))->type->kind == TYPE_POINTER;
}

bool type_is_file(const struct type *type)
{
    while (type->element)
        type = type->element;
    return name_is_any(type->name, "_IO_FILE std::basic_ifstream std::basic_fstream");
}

bool type_is_character(const struct type *type)
{
    type = type_referent(type);
    return type->kind == TYPE_INTEGER && type->size == 1 && strcmp(type->name, "bool") != 0;
}

bool type_holds_characters(const struct type *type)
{
    type = type_referent(type);
    const struct type *element = type->kind == TYPE_RECORD && type->arguments && type->arguments->len
                                     ? type->arguments->pdata[0]
                                     : type->element;
    return element &&
           (type_is_character(element) || (type->kind == TYPE_RECORD && element->element &&
                                           strstr(type->name, "iterator") && type_holds_characters(element)));
}
