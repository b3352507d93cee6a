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
    .explanation =
        "The file holds a part of the group, or may set the arguments of one of its kernels. Changing the rest\n"
        "would leave that file behind. An `input-` message names the cause; remove it and run again. If the\n"
        "file is no part of the program, list it under `exclude` in `.clmigrate.yaml`.\n",
    .apply = apply,
};

const struct rule kept_signature = {
    .name = "kept-signature",
    .level = LEVEL_WARNING,
    .summary = "Code that cannot be brought along depends on the kernel's signature",
    .explanation =
        "An offset is one more argument. A host in another language, or outside the files that are rewritten, would\n"
        "not set it. A host that asks for the arguments' names or number would get other answers. An encoded copy of\n"
        "the kernel would not have it.\n\n"
        "If the file that the message names is not affected, or you will bring it up to date yourself, vouch for "
        "it:\n\n"
        "```yaml\n"
        "vouch: [python/bench.py]\n"
        "```\n",
    .apply = apply,
};
