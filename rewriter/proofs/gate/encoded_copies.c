/* Copies of a kernel in hexadecimal digits or Base64, which cannot be edited and would keep the old signature. */
#include "model/file_name.h"
#include "proofs/gate/stops.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

/* The words "kernel " and "global " in hexadecimal, then in Base64 at each of its three phases. */
static const char ENCODED_WORDS[] = "(?i:6b65726e656c20|676c6f62616c20)"
                                    "|a2VybmVsI|tlcm5lbC|rZXJuZWwg|Z2xvYmFsI|dsb2JhbC|nbG9iYWwg";

static bool may_be_built_in(const char *path)
{
    const char *ending = strrchr(path_base_name(path), '.');
    return file_kind(path) != FILE_OTHER || (ending && strstr(".b64.base64.hex.dat.txt.enc.", ending));
}

/* The digits from a place on, over the quotes and line ends between literals. */
static GString *digits_from(const char *at, const char *limit, bool is_hexadecimal)
{
    GString *digits = g_string_new(NULL);
    for (; at < limit; at++) {
        if (is_hexadecimal ? g_ascii_isxdigit(*at) : g_ascii_isalnum(*at) || *at == '+' || *at == '/')
            g_string_append_c(digits, *at);
        else if (*at == '\\' && at[1] == 'n')
            at++;
        else if (!g_ascii_isspace(*at) && !strchr("\",\\", *at))
            break;
    }
    return digits;
}

/* Decodes at each phase, as the place may lie inside a group of digits. */
static void append_decoded(GString *text, const GString *digits, bool is_hexadecimal)
{
    for (size_t i = 0; is_hexadecimal && i + 1 < digits->len; i += 2)
        g_string_append_c(text,
                          (char)(g_ascii_xdigit_value(digits->str[i]) * 16 + g_ascii_xdigit_value(digits->str[i + 1])));
    for (size_t phase = 0; !is_hexadecimal && phase < MIN(digits->len, 4); phase++) {
        gsize size;
        g_autofree guchar *bytes = g_base64_decode(digits->str + phase, &size);
        g_string_append_len(text, (char *)bytes, (gssize)size);
    }
}

static bool declares(const GString *text, const char *name)
{
    const char *end = text->str + text->len;
    for (const char *at = text->str; (at = memmem(at, end - at, name, strlen(name))); at++) {
        const char *after = at + strlen(name);
        if (at > text->str && g_ascii_isspace(at[-1]) && after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

/* A file that no program compiles may be read by any. */
static bool may_serve(const struct project *project, const struct source *file, const struct kernel *kernel)
{
    bool is_compiled = false;
    FOR_EACH (const struct unit *, unit, project->hosts) {
        if (!list_has(unit->sources, file))
            continue;
        if (lists_meet(unit->programs, kernel->text->programs))
            return true;
        is_compiled = true;
    }
    return !is_compiled;
}

static void search_file(struct stops *stops, struct search *words, struct source *file)
{
    const GString whole = {(char *)file->bytes, file->size, 0};
    g_autoptr(GString) text = g_string_new(NULL);
    struct span first = {0};
    for (size_t next = 0; search_next(words, &whole, &next);) {
        const char *at = file->bytes + search_begin(words, 0);
        bool is_hexadecimal = *at == '6';
        if (!first.source)
            first = (struct span){file, search_begin(words, 0), search_end(words, 0)};
        g_autoptr(GString) digits = digits_from(at, file->bytes + file->size, is_hexadecimal);
        append_decoded(text, digits, is_hexadecimal);
        next = MAX(next, search_begin(words, 0) + digits->len);
    }
    FOR_EACH (const struct kernel *, kernel, stops->project->kernels)
        if (declares(text, kernel->name) && may_serve(stops->project, file, kernel))
            stop_kernel(stops, kernel,
                        obstacle_new(stops->arena, "kept-signature", first,
                                     "list that file under `vouch` in .clmigrate.yaml, and make it again from the "
                                     "migrated text",
                                     "%s holds an encoded copy of the kernel `%s`, which cannot be edited", file->name,
                                     kernel->name));
}

void stop_for_encoded_copies(struct stops *stops)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) searches = g_ptr_array_new();
    FOR_EACH (char *, path, inventory_paths(stops->project->inventory))
        if (may_be_built_in(path))
            g_ptr_array_add(paths, path);
    g_ptr_array_add(searches, search_new(stops->arena, ENCODED_WORDS));
    FOR_EACH (struct source *, file, scan_sift(stops->project, paths, searches, NULL))
        search_file(stops, searches->pdata[0], file);
}
