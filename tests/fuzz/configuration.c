/* A configuration is either accepted, with settings that can be used, or refused with a one-line message. */
#include "cli/configuration.h"
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct settings *settings = settings_new(arena);
    settings->root = "/absent";
    const char *fault = configuration_parse(arena, settings, "/absent/.clmigrate.yaml", (const char *)data, size);
    g_assert(!fault || (strstr(fault, ": error: ") && !strchr(fault, '\n') && g_utf8_validate(fault, -1, NULL)));
    FOR_EACH (const struct parameter_setting *, setting, fault ? NULL : settings->alignments) {
        g_assert(setting->alignment && !(setting->alignment & (setting->alignment - 1)));
        pattern_matches(setting->kernel, "blur");
    }
    FOR_EACH (const struct wrapper_setting *, setting, fault ? NULL : settings->wrappers)
        g_assert(setting->function && *setting->roles);
    arena_free(arena);
    return 0;
}
