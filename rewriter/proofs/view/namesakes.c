#include "proofs/view/namesakes.h"

#include "facts/flow/sites.h"

static struct span named_in_fragment(struct project *project, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts) {
        bool is_rival = text->is_fragment && text != kernel->text && lists_meet(text->programs, kernel->text->programs);
        const struct token *name = is_rival ? word_from(text->source, 0, kernel->name) : NULL;
        if (name && token_is(token_next(name), "(") && !token_is_called(name))
            return name->span;
    }
    return (struct span){0};
}

static bool is_named(const GPtrArray *strings, const char *name)
{
    FOR_EACH (const struct value *, string, strings)
        if (string->kind == VALUE_STRING && g_strcmp0(string->origin->text, name) == 0)
            return true;
    return false;
}

static bool has_fragment_beside(const struct project *project, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        if (text->is_fragment && lists_meet(text->programs, kernel->text->programs))
            return true;
    return false;
}

/* The name is asked of a program whose text was not all seen. A binary is taken to be built from the text. */
static struct span asked_of_unseen_text(struct project *project, const struct kernel *kernel)
{
    FOR_EACH (const struct binding *, binding, has_fragment_beside(project, kernel) ? project->bindings : NULL) {
        if (!binding->unseen || binding->may_be_binary || !list_has(binding->kernels, kernel))
            continue;
        FOR_EACH (const struct value *, made,
                  flow_values(project, binding->frame, call_argument(binding->call, ROLE_KERNEL)))
            if (made->kind == VALUE_KERNEL && span_equal(node_place(made->origin), binding->unseen_at) &&
                list_has(kernels_made_as(project, made), kernel) &&
                is_named(flow_made_from(project, made, ROLE_TEXT), kernel->name))
                return binding->unseen_at;
    }
    return (struct span){0};
}

struct obstacle *find_namesake(struct project *project, const struct kernel *kernel)
{
    struct span at = named_in_fragment(project, kernel);
    at = at.source ? at : asked_of_unseen_text(project, kernel);
    return at.source
               ? obstacle_new(
                     project->arena, "kept-kernel", at, "rename one of them",
                     "another kernel named `%s` may be put together at run time, and a view could not tell them apart",
                     kernel->name)
               : NULL;
}
