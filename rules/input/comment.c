#include "rule.h"

#include "facts/suppression/suppression.h"
#include "model/token.h"

#include <string.h>

static void check_comment(struct pass *pass, const struct token *token)
{
    struct directions directions = comment_directions(token);
    for (char **selector = directions.selectors; selector && *selector; selector++)
        if (!selector_is_known(*selector))
            report(pass, token->span, "this comment names `%s`, which is no rule", *selector)->advice =
                "`clmigrate explain` lists the rules";
    g_strfreev(directions.selectors);
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct source *, source, pass->project->sources) {
        size_t count = 0;
        const struct token *tokens = strstr(source->bytes, COMMENT_MARKER) ? source_tokens(source, &count) : NULL;
        for (size_t i = 0; i < count; i++)
            if (tokens[i].kind == TOKEN_COMMENT)
                check_comment(pass, &tokens[i]);
    }
}

const struct rule input_comment = {
    .name = "input-comment",
    .level = LEVEL_WARNING,
    .summary = "A suppression comment names a rule that does not exist",
    .explanation = "Such a comment suppresses nothing. Its brackets hold rules' names, separated by commas.\n",
    .apply = apply,
};
