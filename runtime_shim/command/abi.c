/* One function for each level of the file. Keys may come in any order, and unknown ones are skipped. */
#include "command/abi.h"

#include "command/command.h"
#include "command/json.h"
#include "track/state.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_SIZE = 32, MOST_ARGUMENTS = 65536, LARGEST_FILE = 64 << 20 };

static AbiRow *add_row(Abi *abi)
{
    abi->rows = reallocate(abi->rows, (abi->count + 1) * sizeof *abi->rows);
    abi->rows[abi->count] = (AbiRow){.index = NO_ARGUMENT, .slot = NO_ARGUMENT, .alignment = 1};
    return &abi->rows[abi->count++];
}

static int32_t read_index(Json *json)
{
    uint64_t value = json_natural(json);
    json->failed |= value > MOST_ARGUMENTS;
    return json->failed ? 0 : (int32_t)value;
}

static void raise_alignment(Json *json, AbiRow *row)
{
    uint64_t alignment = json_natural(json);
    json->failed |= (alignment & (alignment - 1)) != 0;
    if (alignment > row->alignment)
        row->alignment = alignment;
}

static void read_offset(Json *json, AbiRow *row)
{
    char key[KEY_SIZE];
    for (int n = 0; json_member(json, n, key, sizeof key); n++) {
        if (!strcmp(key, "parameter"))
            json_string(json, row->parameter, NAME_SIZE);
        else if (!strcmp(key, "index"))
            row->index = read_index(json);
        else if (!strcmp(key, "slot"))
            row->slot = read_index(json);
        else if (!strcmp(key, "alignment") || !strcmp(key, "declared_alignment"))
            raise_alignment(json, row);
        else if (!strcmp(key, "unit"))
            row->unit = (uint64_t)read_index(json);
        else if (!strcmp(key, "size"))
            row->unit += json_natural(json) && !row->unit;
        else
            json_skip(json);
    }
    json->failed |= row->index == NO_ARGUMENT || row->slot == NO_ARGUMENT || row->index == row->slot;
}

static void read_kernel(Json *json, Abi *abi)
{
    char key[KEY_SIZE], name[NAME_SIZE] = "";
    size_t first = abi->count;
    int32_t arguments = 0;
    for (int n = 0; json_member(json, n, key, sizeof key); n++) {
        if (!strcmp(key, "name"))
            json_string(json, name, sizeof name);
        else if (!strcmp(key, "arguments"))
            arguments = read_index(json);
        else if (!strcmp(key, "offsets"))
            for (int i = 0; json_element(json, i); i++)
                read_offset(json, add_row(abi));
        else
            json_skip(json);
    }
    int32_t offsets = 0;
    for (size_t i = first; i < abi->count; i++)
        offsets += !abi->rows[i].unit;
    if (abi->count == first)
        add_row(abi);
    for (size_t i = first; i < abi->count; i++) {
        AbiRow *row = &abi->rows[i];
        memcpy(row->kernel, name, NAME_SIZE);
        row->arguments = arguments;
        row->offsets = offsets;
        json->failed |= !*name || row->index >= arguments || row->slot >= arguments;
    }
}

const char *abi_parse(Abi *abi, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (!strncmp(text, "\xFF\xFE", 2) || !strncmp(text, "\xFE\xFF", 2))
        return "it is UTF-16; save it as UTF-8";
    Json json = {.at = strncmp(text, byte_order_mark, 3) ? text : text + 3};
    char key[KEY_SIZE];
    uint64_t version = 0;
    for (int n = 0; json_member(&json, n, key, sizeof key); n++) {
        if (!strcmp(key, "version"))
            version = json_natural(&json);
        else if (!strcmp(key, "kernels"))
            for (int i = 0; json_element(&json, i); i++)
                read_kernel(&json, abi);
        else
            json_skip(&json);
    }
    if (!json_ended(&json))
        return "it is not the output of `clmigrate abi`";
    return version == 1 ? NULL : "its version is not 1";
}

bool abi_read(Abi *abi, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return complain("cannot read %s: %s", path, strerror(errno));
    char *text = reallocate(NULL, LARGEST_FILE + 1);
    size_t size = fread(text, 1, LARGEST_FILE, file);
    text[size] = '\0';
    const char *problem = ferror(file)           ? strerror(errno)
                          : size == LARGEST_FILE ? "it is 64 MiB or more"
                                                 : abi_parse(abi, text);
    fclose(file);
    free(text);
    return !problem || complain("cannot use %s: %s", path, problem);
}
