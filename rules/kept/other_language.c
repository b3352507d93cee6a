#include "rule.h"

#include "facts/suppression/suppression.h"
#include "scan/scan.h"

static void apply(struct pass *pass)
{
    FOR_EACH (const struct span *, site, scan_foreign_sites(pass->project))
        if (!rule_is_suppressed(pass->project, SITE_RULE, *site))
            report(pass, *site, "this sub-buffer is kept: only hosts in C and C++ are rewritten")->advice =
                "run the program under `clmigrate run --emulate`; or give the kernels `offsets` in .clmigrate.yaml, "
                "and "
                "pass what `clmigrate abi` prints";
}

const struct rule kept_language = {
    .name = "kept-language",
    .level = LEVEL_WARNING,
    .summary = "The site is in Python, Rust, Java or another language that is not rewritten",
    .explanation = "[Emulation](emulation.md) serves it as it is. PyOpenCL's `buffer[a:b]` is counted where its file\n"
                   "shows that the name is a `Buffer`; `clmigrate run` sees every site.\n",
    .apply = apply,
};
