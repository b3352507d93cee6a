/* A function may stamp out kernels: it puts its arguments into a text that is otherwise written out. If every call is
 * seen and gives literals, the text is read once for each call, with those in place. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
#include "kernels/survey.h"

#include <string.h>

enum { MOST_INSTANCES = 64 };

static const struct node *operand_of(const struct node *function, const struct piece *piece)
{
    if (piece->style != PIECE_FIXED || piece->operand)
        return piece->operand;
    FOR_EACH_NODE (node, piece->value ? NULL : function)
        if (node->kind == NODE_NAME && span_equal(node->spelling, piece->span))
            return node;
    return NULL;
}

/* Without the conversions to and from std::string. */
static const struct node *plain_string(const struct node *node)
{
    for (node = node_bare(node); node_is(node, NODE_CALL) && node->symbol && node->symbol->is_system &&
                                 (node->symbol->is_constructor || strcmp(node->symbol->name, "c_str") == 0);) {
        if (call_argument_count(node) > 1 && call_argument_at(node, 1)->kind != NODE_DEFAULT)
            break;
        node = node_bare(call_argument_at(node, 0));
    }
    return node;
}

static const char *text_given(struct project *project, const struct node *operand, const struct node *call)
{
    operand = plain_string(operand);
    const struct symbol *parameter = node_variable(operand);
    if (parameter && parameter->kind == SYMBOL_PARAMETER && variable_is_fixed(project, operand->unit, parameter))
        operand = plain_string(call_argument_for(call, parameter->definition));
    return node_is(operand, NODE_STRING) && !operand->is_unsettled ? operand->text : NULL;
}

static bool has_masked_name(const struct kernel_survey *survey, struct source *text)
{
    FOR_EACH (const struct signature *, signature,
              strstr(text->bytes, MASK_PREFIX) ? find_signatures(survey->macros, text) : NULL)
        if (signature->name && strstr(token_name(signature->name), MASK_PREFIX))
            return true;
    return false;
}

static struct source *instance_for(struct kernel_survey *survey, const struct source *text, const struct node *function,
                                   const struct node *call, unsigned number)
{
    GArray *pieces = g_array_copy(text->embedding->pieces);
    for (unsigned i = 0; i < pieces->len; i++) {
        struct piece *piece = &g_array_index(pieces, struct piece, i);
        const char *value = text_given(survey->project, operand_of(function, piece), call);
        piece->value = value ? value : piece->value;
    }
    struct source *instance =
        embedding_decode(survey->arena, pieces, arena_printf(survey->arena, "%s#%u.cl", text->path, number));
    struct embedding own = *instance->embedding;
    *instance->embedding = *text->embedding;
    instance->embedding->pieces = own.pieces;
    instance->embedding->segments = own.segments;
    return instance;
}

static void instantiate(struct kernel_survey *survey, struct candidate *model, GPtrArray *added)
{
    struct project *project = survey->project;
    const struct node *function = model->text.carriers->len ? node_function(model->text.carriers->pdata[0]) : NULL;
    if (!function || !has_masked_name(survey, model->text.source) || !surely(callers_are_seen(project, function)))
        return;
    const GPtrArray *calls = link_callers(project, function);
    if (!calls || calls->len > settings_budget(project->settings, MOST_INSTANCES))
        return;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    FOR_EACH (const struct node *, call, calls) {
        g_ptr_array_add(texts, instance_for(survey, model->text.source, function, call, texts->len));
        if (has_masked_name(survey, texts->pdata[texts->len - 1]))
            return;
    }
    FOR_EACH (struct source *, text, texts) {
        struct candidate *instance = text == texts->pdata[0] ? model : candidate_new(survey, model->home, text);
        instance->literal = model->literal;
        instance->text.source = text;
        instance->text.carriers = model->text.carriers;
        if (instance != model)
            g_ptr_array_add(added, instance);
    }
}

void add_instances(struct kernel_survey *survey)
{
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    FOR_EACH (struct candidate *, candidate, survey->candidates)
        if (candidate->literal)
            instantiate(survey, candidate, added);
    g_ptr_array_extend(survey->candidates, added, NULL, NULL);
}
