/* The edits and findings that the rules of this folder have in common. */
#include "facts/link/link.h"
#include "view/view.h"

void cannot_spell(struct finding *finding, struct span at, const char *reason, const char *advice)
{
    if (!finding->obstacle)
        finding->obstacle = obstacle_new(finding->arena, "kept-uneditable", at, advice, "%s", reason);
}

void withdraw_if_idle(struct pass *pass, struct finding *finding)
{
    if (finding->edits->len == 0 && !finding->obstacle)
        g_ptr_array_remove(pass->findings, finding);
}

bool program_gains_views(const struct pass *pass, const struct program *program)
{
    /* A direct site brings the first twins too, if another setter of its kernel needs one. */
    bool are_first = plan_adds_views(pass->plan, program);
    FOR_EACH (const struct group *, group, pass->plan->groups)
        FOR_EACH (const struct site *, site,
                  group_has_views(group) || (are_first && group->form == FORM_DIRECT) ? group->sites : NULL)
            FOR_EACH (const struct node *, call, site->is_view ? NULL : site->calls)
                if (list_has(call->unit->programs, program))
                    return true;
    return false;
}

struct finding *report_call(struct pass *pass, const struct program *program, struct span at, const char *message)
{
    struct finding *finding = report(pass, at, "%s", message);
    finding->program = program;
    finding->is_quiet = program_gains_views(pass, program);
    return finding;
}

static bool rename_free_function(struct pass *pass, struct finding *finding, const struct token *name,
                                 const char *function)
{
    const struct token *open = after_template_arguments(name);
    g_autoptr(GArray) arguments = token_arguments(open);
    struct span whole = qualified_name(name);
    if (!whole.source || !arguments || !has_member_twin(name) || token_is_any(name, "setArg setDestructorCallback"))
        return false;
    edit_replace(finding, whole, arena_printf(pass->arena, "clm::%s", function));
    if (!token_is(name, "copy") || arguments->len < 4)
        edit_after(finding, open->span, "cl::CommandQueue::getDefault(), ");
    return true;
}

/* The object becomes the first argument. In a class that is derived from the bindings, it may not be written. */
static bool rename_method(struct pass *pass, struct finding *finding, const struct token *name, const char *function)
{
    const struct token *dot = member_operator(name), *open = after_template_arguments(name);
    struct span receiver = dot ? postfix_ending_with(token_previous(dot)) : span_start(name->span);
    if (!receiver.source)
        return false;
    struct span arguments = {receiver.source, name->span.end, open->span.begin};
    /* The type may be written out to convert the argument, so it cannot be left to deduction. */
    const char *type = span_has_word(arguments, "Buffer") ? "<clm::View>" : span_text(arguments);
    const char *opening = arena_printf(pass->arena, "clm::%s%s(%s", function, type, token_is(dot, "->") ? "*" : "");
    bool breaks = span_line(token_next(open)->span).begin != span_line(open->span).begin;
    const char *comma = token_is(token_next(open), ")") ? "" : breaks ? "," : ", ";
    struct span rest = {receiver.source, receiver.end, open->span.end};
    if (!dot) {
        edit_replace(finding, rest, arena_printf(pass->arena, "%s*this%s", opening, comma));
        return true;
    }
    struct edit *edit = edit_before(finding, receiver, opening);
    edit->side = EDIT_OPENING;
    edit->rank = (int)(open->span.end - receiver.begin);
    edit_replace(finding, rest, comma);
    return true;
}

bool is_called_on_this(struct project *project, const struct token *name)
{
    bool is_alone = !member_operator(name) && !token_is(token_previous(name), "::");
    FOR_EACH (const struct node *, call, is_alone ? link_known_calls(project) : NULL)
        if (span_equal(call->name, name->span) && call->symbol && call->symbol->is_method)
            return true;
    return false;
}

void rename_member(struct pass *pass, struct finding *finding, const struct token *name, const char *function)
{
    const struct token *open = after_template_arguments(name);
    bool is_method = member_operator(name) || is_called_on_this(pass->project, name);
    if (!token_is(open, "(") || !token_next(open) ||
        !(is_method ? rename_method : rename_free_function)(pass, finding, name, function))
        cannot_spell(finding, name->span, "the object of this call could not be made out",
                     "call it on a plain variable");
}
