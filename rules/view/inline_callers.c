/* C forbids an inline definition to name a static function, as a twin is. So the caller becomes static too. */
#include "facts/link/link.h"
#include "view/view.h"

/* What makes a C function's definition an inline one: `inline` alone, or with `gnu_inline` its `extern`; or NULL. */
static const struct token *inline_keyword(const struct node *function)
{
    const struct token *found = NULL, *storage = NULL;
    bool is_gnu = false;
    if (function->kind != NODE_FUNCTION || function->unit->language != LANGUAGE_C || !function->symbol->key ||
        function->place != PLACE_FILE || !span_contains(function->spelling, function->name))
        return NULL;
    FOR_EACH_TOKEN_IN (token, span_join(span_start(function->spelling), function->name)) {
        storage = token_is(token, "extern") ? token : storage;
        is_gnu |= token_is_any(token, "gnu_inline __gnu_inline__");
        found = token_is_any(token, "inline __inline __inline__") ? token : found;
    }
    return !found || !storage ? found : is_gnu ? storage : NULL;
}

/* Whether all that may call it is compiled together with its definition, and so needs no symbol. */
static bool is_seen_by_callers(struct project *project, const struct node *function)
{
    FOR_EACH (struct source *, source, project->sources) {
        bool is_parsed = false;
        if (!word_from(source, 0, function->symbol->name))
            continue;
        FOR_EACH (const struct unit *, unit, project->hosts) {
            if (!list_has(unit->sources, source))
                continue;
            if (!list_has(unit->sources, function->name.source))
                return false;
            is_parsed = true;
        }
        if (!is_parsed)
            return false;
    }
    return !unit_is_in_library(function->unit);
}

static void make_static(struct finding *finding, const struct token *keyword)
{
    if (token_is(keyword, "extern"))
        edit_replace(finding, keyword->span, "static");
    else
        edit_before(finding, keyword->span, "static ");
}

void make_inline_callers_static(struct pass *pass, struct finding *finding, const GPtrArray *needs)
{
    const struct source *source = ((struct support_need *)needs->pdata[0])->at.source;
    GPtrArray *done = arena_list(pass->arena);
    FOR_EACH (const struct unit *, unit, pass->project->hosts) {
        FOR_EACH (const struct node *, root, list_has(unit->sources, source) ? unit->roots : NULL) {
            const struct token *keyword = root->spelling.source == source ? inline_keyword(root) : NULL;
            FOR_EACH (const struct support_need *, need, keyword ? needs : NULL)
                if (span_contains(root->spelling, need->at) && !list_has(done, keyword) &&
                    is_seen_by_callers(pass->project, root) && list_add_once(done, keyword))
                    make_static(finding, keyword);
        }
    }
}
