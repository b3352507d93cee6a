/* No offset can be written beside a setter that no parse shows, so the sub-buffer's would stay behind there. */
#include "facts/coverage/coverage.h"
#include "proofs/direct/steps.h"
#include "proofs/offsets/pairing.h"

#include <string.h>

static const struct known_call ROWS[] = {
#define CALL(name, kind, roles) {name, CALL_##kind, roles},
#include "model/known_calls.def"
#undef CALL
};

static bool names_functor(const struct node *unseen)
{
    FOR_EACH_NODE (name, unseen)
        if (type_is_class(name->type, "cl::KernelFunctor") || g_str_has_suffix(name->type->name, "make_kernel"))
            return true;
    return false;
}

static const struct span *setter_in(struct project *project, const struct unit *unit)
{
    FOR_EACH (const struct node *, unseen, unit->unseen)
        if (!unseen->is_parsed_elsewhere && (node_may_set(project, unseen) || names_functor(unseen)))
            return &unseen->spelling;
    for (const struct known_call *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++) {
        bool sets = row->kind == CALL_SET_ARGUMENT || row->kind == CALL_SET_SVM_ARGUMENT;
        const char *method = strrchr(row->name, ':');
        FOR_EACH (const struct span *, word, sets ? unseen_mentions(project, method ? method + 1 : row->name) : NULL)
            if (list_has(unit->sources, word->source))
                return word;
    }
    return NULL;
}

struct span unseen_setter(struct project *project, const struct binding *binding)
{
    static const char question;
    static const struct span NONE;
    const struct unit *own = binding_place(project, binding)->unit;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = own});
    FOR_EACH (const struct unit *, unit, *slot ? NULL : project->hosts)
        if (!*slot && (unit->source == own->source || lists_meet(unit->programs, own->programs)))
            *slot = (void *)setter_in(project, unit);
    *slot = *slot ? *slot : (void *)&NONE;
    return *(const struct span *)*slot;
}
