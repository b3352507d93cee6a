/* Tokens lie in order inside their source, and whatever reads them copes with any sequence. */
#include "facts/suppression/baseline.h"
#include "facts/suppression/suppression.h"
#include "fuzz.h"
#include "model/token.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct settings *settings = settings_new(arena);
    settings->root = "/tree";
    struct project project = {.arena = arena, .settings = settings};
    struct source *source = source_new(arena, "/tree/host.c", "host.c", (const char *)data, size);
    size_t count;
    const struct token *tokens = source_tokens(source, &count);
    for (size_t i = 0; i < count; i++) {
        struct span span = tokens[i].span;
        g_assert(span.begin < span.end && span.end <= size && (i == 0 || tokens[i - 1].span.end <= span.begin));
        if (i % (count / 4 + 1) != 0)
            continue;
        token_partner(&tokens[i]);
        rule_is_suppressed(&project, SITE_RULE, span);
        g_assert(!strchr(baseline_fingerprint(arena, settings, SITE_RULE, span), '\n'));
    }
    arena_free(arena);
    return 0;
}
