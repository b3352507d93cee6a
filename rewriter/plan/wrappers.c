/* Macros and functions that stand between a program and the calls that make, hold and release its slices. */
#include "facts/link/link.h"
#include "model/directive.h"
#include "plan/obstacles.h"
#include "proofs/view/api_access.h"
#include "proofs/view/program_files.h"

#include <string.h>

static const struct occurrence NOWHERE;

/* The direct form drops a slice's retains and releases, and with them what a macro of their name adds. A creation that
 * stands outside its macro would go around it in any form. */
static void hear_macro(struct hearing *hearing, const struct program *program, const struct macro *macro)
{
    struct project *project = hearing->project;
    const struct known_call *known = known_call_named(macro->name);
    if (!known || !wrapper_macro(project, program, macro->name))
        return;
    const struct branch *branch = macro->directive->within;
    if (branch && !branch->is_guard && (strchr(known->roles, ROLE_MEMORY) || known->kind == CALL_SET_ARGUMENT))
        object_to(hearing, FORM_GUARDED,
                  obstacle_new(project->arena, "kept-unparsed", macro->whole, NULL,
                               "some builds pass it through a macro that wraps `%s`", known->name),
                  NOWHERE);
    if (hearing->site->is_view ||
        (known->kind != CALL_CREATE_SLICE && known->kind != CALL_RETAIN && known->kind != CALL_RELEASE))
        return;
    bool is_served = wrappers_can_move(project, program, macro->name) &&
                     (known->kind != CALL_CREATE_SLICE || span_contains(macro->body, hearing->site->at));
    object_to(hearing, is_served ? FORM_VIEW : FORM_KEPT, macro_is_bypassed(project->arena, macro), NOWHERE);
}

static struct obstacle *interception(struct project *project, struct span at, const char *call)
{
    return obstacle_new(project->arena, "kept-library", at, NULL,
                        "the program intercepts `%s`, and may keep count of the driver's objects", call);
}

/* The atomic operations of C have no node of their own. */
static bool may_count(const struct node *node)
{
    if (node->kind == NODE_ASSIGN) {
        const struct symbol *target = node_variable(node->children[0]);
        return node->op != OP_NONE ||
               (node->type->kind == TYPE_INTEGER && node_bare(node->children[1])->kind == NODE_BINARY &&
                !(target && target->kind == SYMBOL_LOCAL));
    }
    if (node->kind == NODE_CALL && node->symbol)
        return g_regex_match_simple("^operator(\\+\\+|--|[-+]=)$|fetch|Interlocked", node->symbol->name, G_REGEX_RAW,
                                    0);
    return node_is_step(node) || node->kind == NODE_UNKNOWN;
}

/* A loader's stub passes its buffer on, and does nothing else with it. */
static bool only_forwards(const struct node *function)
{
    unsigned uses = 0;
    FOR_EACH_NODE (node, function_body(function)) {
        if (may_count(node))
            return false;
        uses += node->kind == NODE_NAME && node->symbol && node->symbol->kind != SYMBOL_GLOBAL &&
                type_is_memory(node->type);
    }
    return uses <= 1;
}

/* The direct form and views make fewer of these calls, or make them on the parent. */
static void hear_interceptors(struct hearing *hearing, const struct program *program)
{
    static const char *const CALLS[] = {"clCreateSubBuffer", "clRetainMemObject", "clReleaseMemObject"};
    struct project *project = hearing->project;
    void **found = project_memo(project, (struct memo_key){.question = CALLS, .first = program});
    for (size_t i = 0; !*found && i < G_N_ELEMENTS(CALLS); i++) {
        /* The linker's --wrap reaches it from any file. */
        g_autofree char *wrapped = g_strconcat("__wrap_", CALLS[i], NULL);
        FOR_EACH (struct source *, source, project->sources)
            if (word_from(source, 0, wrapped))
                *found = interception(project, word_from(source, 0, wrapped)->span, CALLS[i]);
        FOR_EACH (const struct unit *, unit, program->units)
            FOR_EACH (const struct node *, root, unit->roots)
                if (root->kind == NODE_FUNCTION && g_str_equal(root->symbol->qualified, CALLS[i]) &&
                    !only_forwards(root))
                    *found = interception(project, node_place(root), CALLS[i]);
    }
    *found = *found ? *found : project;
    object_to(hearing, FORM_GUARDED, *found == project ? NULL : *found, NOWHERE);
}

/* Generated code needs the real API. */
static void hear_stand_in(struct hearing *hearing, const struct program *program)
{
    const struct token *name =
        hearing->site->is_view ? NULL : api_stub_for(hearing->project, program, "clCreateSubBuffer");
    if (name)
        object_to(
            hearing, FORM_KEPT,
            obstacle_new(hearing->project->arena, "kept-uneditable", name->span,
                         "leave the OpenCL calls out of that build, and remove the stand-ins",
                         "a build without the OpenCL headers declares its own `clCreateSubBuffer`, and would lack "
                         "what the migrated code calls"),
            NOWHERE);
}

void hear_wrappers(struct hearing *hearing)
{
    FOR_EACH (const struct program *, program, hearing->project->programs) {
        const GPtrArray *files = program_files(hearing->project, program);
        if (!list_has(files, hearing->site->at.source))
            continue;
        hear_stand_in(hearing, program);
        hear_interceptors(hearing, program);
        FOR_EACH (struct source *, source, files)
            FOR_EACH (const struct macro *, macro, source_macros(source))
                hear_macro(hearing, program, macro);
    }
}
