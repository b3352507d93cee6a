#include "kernels/text_calls.h"

#include "model/token.h"

#include <string.h>

enum { RESULT = -1 };

static const struct {
    enum text_effect effect;
    const char *names;
    int target, file;
} ROWS[] = {
    {TEXT_IGNORED,
     "free g_free munmap printf fprintf puts fputs perror fwrite write fclose close feof ferror fileno fstat memset "
     "clear reserve shrink_to_fit empty is_open good fail bad eof exceptions flush what operator! __assert_fail",
     0, 0},
    {TEXT_MEASURED, "strlen __builtin_strlen strnlen size length capacity ftell ftello tellg gcount", 0, 0},
    {TEXT_PASSED,
     "c_str data str string view release get value begin end cbegin cend front back at rdbuf move forward ref cref "
     "make_pair make_tuple make_shared make_unique back_inserter to_string format malloc calloc realloc alloca "
     "__builtin_alloca strdup _strdup strndup g_strdup g_strconcat g_strdup_printf g_malloc g_malloc0 operator+ "
     "operator[] operator* operator-> operator basic_string_view",
     0, 0},
    {TEXT_STORED,
     "strcpy strncpy strcat strncat stpcpy memcpy memmove sprintf snprintf vsprintf vsnprintf asprintf append assign "
     "push_back emplace_back emplace resize reset swap operator= operator+= operator<<",
     0, 0},
    {TEXT_SEARCHED, "find rfind", 0, 0},
    {TEXT_REPLACED, "replace insert erase", 0, 0},
    {TEXT_OPENED, "fopen fopen_s fdopen open basic_ifstream basic_fstream", 0, 0},
    {TEXT_SOUGHT, "fseek fseeko lseek rewind seekg ignore", 0, 0},
    {TEXT_READ, "fread", 0, 3},
    {TEXT_READ, "read pread g_file_get_contents", 1, 0},
    {TEXT_READ, "fgetc getc", RESULT, 0},
    {TEXT_READ, "mmap", RESULT, 4},
    {TEXT_READ_LINE, "fgets", 0, 2},
};

static bool is_stream(const struct node *node)
{
    return node && strstr(type_referent(node->type)->name, "stream");
}

static struct text_call reading(enum text_effect effect, const struct node *call, int target, int file)
{
    return (struct text_call){effect, target == RESULT ? NULL : call_argument_at(call, target),
                              call_argument_at(call, file)};
}

struct text_call text_call_of(const struct node *call)
{
    const struct symbol *callee = call->symbol;
    if (!callee || !callee->is_system)
        return (struct text_call){TEXT_UNKNOWN, NULL, NULL};
    const char *name = callee->name;
    const bool is_on_stream = is_stream(call_argument_at(call, 0));
    if (strcmp(name, "getline") == 0)
        return is_on_stream ? reading(TEXT_READ_LINE, call, 1, 0) : reading(TEXT_READ_LINE, call, 0, 2);
    if (strcmp(name, "get") == 0 && is_on_stream)
        return reading(call_argument_count(call) > 2 ? TEXT_READ_LINE : TEXT_READ, call, 1, 0);
    /* A map is searched for its keys, not within its texts. */
    if (name_is_any(name, "find count contains insert erase") && strstr(callee->qualified, "map::"))
        return (struct text_call){*name == 'i' ? TEXT_STORED : TEXT_PASSED, NULL, NULL};
    if (name_is_any(name, "find rfind replace insert erase") && !strstr(callee->qualified, "basic_string"))
        return (struct text_call){TEXT_UNKNOWN, NULL, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        if (name_is_any(name, ROWS[i].names))
            return ROWS[i].effect >= TEXT_READ ? reading(ROWS[i].effect, call, ROWS[i].target, ROWS[i].file)
                                               : (struct text_call){ROWS[i].effect, NULL, NULL};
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
