/* The reasons for keeping a site that come from the signature gate. */
#include "rule.h"

extern const struct rule kept_unparsed;

/* Every reason for keeping a site is reported in one way, under the name of the rule that is running. */
static void apply(struct pass *pass)
{
    kept_unparsed.apply(pass);
}

const struct rule kept_input = {
    .name = "kept-input",
    .level = LEVEL_WARNING,
    .summary = "A site is kept because a file that it depends on cannot be read",
    .explanation = "Changing the rest would leave that file behind. An `input-` message names the cause.\n",
    .apply = apply,
};

const struct rule kept_signature = {
    .name = "kept-signature",
    .level = LEVEL_WARNING,
    .summary = "Code that cannot be brought along depends on the kernel's signature",
    .explanation =
        "An offset is one more argument, which [such code](kernels.md#the-signature-gate) would miss. If the\n"
        "file that the message names is not affected, or you will bring it up to date, list it under `vouch`\n"
        "in `.clmigrate.yaml`.\n"
        "\n"
        "```yaml\n"
        "vouch: [python/bench.py]\n"
        "```\n",
    .apply = apply,
};
