/* kernel-offset: gives each new offset of the plan its place in the kernel.
 *
 * One stretch of text may spell many kernels, and one kernel may be spelled in several #if branches. So the rule first
 * gathers what each list and each body is to gain, and then edits each of them once. */
#include "kernel/abi.h"
#include "kernels/sharing_header.h"
#include "kernels/signatures.h"
#include "proofs/gate/gate.h"

#include <string.h>

struct target {
    struct outline outline;
    GPtrArray *additions;
    bool is_body;
    bool is_use; /* a call or a prototype */
};

struct work {
    struct pass *pass;
    GPtrArray *targets;
    GHashTable *by_bracket;
    GHashTable *uses; /* by kernel */
};

/* Counted from the first new offset. */
static int rank_of(const struct offset *offset)
{
    return offset->slot - (int)offset->parameter->kernel->parameters->len;
}

static bool is_spelled_elsewhere(const struct kernel_parameter *parameter, struct span name)
{
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        if (!span_equal(declaration->name, name))
            return true;
    return false;
}

/* Whether several #if branches spell a parameter of this name, so that every variant of the kernel has one, with its
 * offset in the same place. */
static bool is_in_all_variants(const struct pass *pass, const struct offset *offset, struct span name)
{
    const struct kernel *own = offset->parameter->kernel;
    bool is_repeated = is_spelled_elsewhere(offset->parameter, name);
    FOR_EACH (const struct kernel *, kernel, own->has_conditional_parameters ? pass->project->kernels : NULL) {
        bool has_it = kernel->text != own->text || kernel->name != own->name;
        FOR_EACH (const struct kernel_parameter *, parameter, has_it ? NULL : kernel->parameters) {
            const struct offset *other =
                parameter->name == offset->parameter->name ? plan_offset(pass->plan, parameter) : NULL;
            has_it |= other && other->is_new && rank_of(other) == rank_of(offset);
            is_repeated |= other && is_spelled_elsewhere(parameter, name);
        }
        if (!has_it)
            return false;
    }
    return is_repeated;
}

static const char *wrapped(struct pass *pass, const struct addition *addition, bool is_body, const char *code)
{
    return addition->is_shared ? arena_printf(pass->arena, "%s(%s)", is_body ? SHARED_ONLY : SHARED_ALSO, code) : code;
}

/* Whether the target has this addition already: from another parse, or from another kernel with the same spelling. */
static bool absorb(struct pass *pass, const struct target *target, const struct addition *addition)
{
    const struct kernel_parameter *parameter = addition->offset->parameter;
    FOR_EACH (struct addition *, other, target->additions) {
        const struct kernel_parameter *earlier = other->offset->parameter;
        bool is_common = other->is_in_all_variants && addition->is_in_all_variants && earlier->name == parameter->name;
        if (is_common && strcmp(other->code, addition->code) != 0 && target->is_body)
            other->code =
                wrapped(pass, other, true, alias_of_any_type(pass->arena, parameter->name, pair_stem(pass, parameter)));
        bool is_same_argument =
            target->is_use && earlier->kernel != parameter->kernel && list_has(earlier->tied, parameter);
        if (is_common || is_same_argument || span_equal(other->parameter, addition->parameter))
            return true;
    }
    return false;
}

static void add(struct work *work, const struct outline *outline, bool is_body, struct addition addition)
{
    const struct token *bracket = is_body ? outline->body : outline->close;
    struct target *target = g_hash_table_lookup(work->by_bracket, bracket);
    if (!target) {
        target = ARENA_NEW(work->pass->arena, struct target);
        *target = (struct target){*outline, arena_list(work->pass->arena), is_body, !outline->body};
        g_hash_table_insert(work->by_bracket, (void *)bracket, target);
        g_ptr_array_add(work->targets, target);
    }
    addition.is_shared = parameter_is_shared(addition.offset->parameter);
    addition.code = wrapped(work->pass, &addition, is_body, addition.code);
    addition.is_in_all_variants = is_in_all_variants(work->pass, addition.offset, addition.parameter);
    if (!absorb(work->pass, target, &addition))
        g_ptr_array_add(target->additions,
                        memcpy(ARENA_NEW(work->pass->arena, struct addition), &addition, sizeof addition));
}

static const char *offset_declaration(struct pass *pass, const struct kernel_parameter *parameter)
{
    return arena_printf(pass->arena, "const ulong %s_offset", pair_stem(pass, parameter));
}

static const char *raw_name(struct pass *pass, const struct kernel_parameter *parameter, struct span name)
{
    const char *raw = arena_printf(pass->arena, "%s_raw", pair_stem(pass, parameter));
    return parameter_is_shared(parameter) ? arena_printf(pass->arena, SHARED_EITHER "(%s, %s)", raw, span_text(name))
                                          : raw;
}

/* A macro's text on one line, with the names that a kernel's parameters are to have. */
static const char *written_out(struct pass *pass, const struct macro *macro, const struct kernel *kernel)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_TOKEN_IN (token, macro->body) {
        const char *word = span_text(token->span);
        FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters) {
            const struct offset *offset = plan_offset(pass->plan, parameter);
            FOR_EACH (const struct node *, declaration, offset && offset->is_new ? parameter->declarations : NULL)
                if (span_equal(declaration->name, token->span))
                    word = raw_name(pass, parameter, token->span);
        }
        bool is_apart = text->len && token_previous(token)->span.end < token->span.begin;
        g_string_append_printf(text, "%s%s", is_apart ? " " : "", word);
    }
    return arena_copy(pass->arena, text->str, text->len);
}

static void add_definition(struct work *work, struct finding *finding, const struct outline *outline, struct span name,
                           const struct node *parsed)
{
    struct pass *pass = work->pass;
    const struct offset *offset = finding->offset;
    const char *stem = pair_stem(pass, offset->parameter);
    const char *alias = alias_declaration(pass->project, outline, token_from(name.source, name.begin), parsed, stem);
    if (parameter_is_shared(offset->parameter)) {
        struct source *header = sharing_header(pass->project, outline);
        struct source *const users[] = {name.source, outline->close->span.source, outline->body->span.source};
        for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
            define_sharing_macros(finding, header ? header : users[i]);
    }
    const struct macro *macro = parsed ? gate_macro_to_write_out(pass->project, parsed) : NULL;
    struct span place = macro ? parsed->expansion : name;
    bool is_renamed = false;
    FOR_EACH (const struct edit *, edit, finding->edits)
        is_renamed |= span_equal(edit->span, place);
    if (!is_renamed)
        edit_replace(finding, place,
                     macro ? written_out(pass, macro, offset->parameter->kernel)
                           : raw_name(pass, offset->parameter, name));
    add(work, outline, false,
        (struct addition){offset_declaration(pass, offset->parameter), name, offset, finding, false, false});
    add(work, outline, true, (struct addition){alias, name, offset, finding, false, false});
}

/* A caller passes a pointer that has its offset already, so the callee's is 0. */
static void add_uses(struct work *work, struct finding *finding)
{
    const struct kernel_parameter *parameter = finding->offset->parameter;
    if (!g_hash_table_contains(work->uses, parameter->kernel))
        g_hash_table_insert(work->uses, parameter->kernel, kernel_uses(work->pass, parameter->kernel));
    /* The parameters that one macro gives are all at its use. */
    const struct node *declaration = parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
    const struct span name = declaration && declaration->place != PLACE_FILE ? declaration->name : parameter->at;
    FOR_EACH (const struct outline *, use, g_hash_table_lookup(work->uses, parameter->kernel)) {
        bool is_prototype = use_is_prototype(use);
        if (is_prototype && !parameter_is_shared(parameter))
            rename_in_prototype(finding, use, parameter->index, pair_stem(work->pass, parameter));
        if (parameter_is_shared(parameter))
            define_sharing_macros(finding, use->close->span.source);
        const char *code = is_prototype ? offset_declaration(work->pass, parameter) : "0";
        add(work, use, false, (struct addition){code, name, finding->offset, finding, false, false});
    }
}

static void add_offset(struct work *work, const struct offset *offset)
{
    const struct kernel_parameter *parameter = offset->parameter;
    const struct kernel *kernel = parameter->kernel;
    struct finding *finding = report(work->pass, parameter->at, "`%s` of kernel `%s` needs an offset parameter",
                                     parameter->name, kernel->name);
    struct outline outline;
    finding->offset = offset;
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        if (outline_of_function(declaration->parent, &outline))
            add_definition(work, finding, &outline, declaration->name, declaration);
    if (kernel->definitions->len == 0 &&
        outline_after_name(NULL, token_from(kernel->at.source, kernel->at.begin), &outline) && outline.body)
        add_definition(work, finding, &outline, parameter->at, NULL);
    add_uses(work, finding);
}

/* Where a parameter stands in its list, also if a macro spells it elsewhere. */
static struct span place_in_list(const struct addition *addition)
{
    FOR_EACH (const struct node *, declaration, addition->offset->parameter->declarations)
        if (span_equal(declaration->name, addition->parameter))
            return span_start(declaration->expansion);
    return span_start(addition->parameter);
}

/* The order of the slots, which the text must keep for each #if variant. */
static int compare_additions(gconstpointer left, gconstpointer right)
{
    const struct addition *a = *(struct addition *const *)left, *b = *(struct addition *const *)right;
    if (!a->offset->parameter->kernel->has_conditional_parameters)
        return rank_of(a->offset) - rank_of(b->offset);
    int order = span_compare(place_in_list(a), place_in_list(b));
    return order ? order : span_compare(a->parameter, b->parameter);
}

static void apply(struct pass *pass)
{
    struct work work = {pass, arena_list(pass->arena), arena_table(pass->arena), arena_table(pass->arena)};
    FOR_EACH (const struct offset *, offset, pass->plan->offsets)
        if (offset->is_new)
            add_offset(&work, offset);
    FOR_EACH (struct target *, target, work.targets) {
        g_ptr_array_sort(target->additions, compare_additions);
        const struct addition *failed = target->is_body ? insert_in_body(&target->outline, target->additions)
                                                        : insert_in_list(&target->outline, target->additions);
        if (failed)
            failed->finding->obstacle = obstacle_new(
                pass->arena, "kept-kernel", failed->offset->parameter->at, "put the #if inside the kernel's text",
                "kernel `%s` cannot take an offset for `%s`: the parameter depends on an #if of the host",
                failed->offset->parameter->kernel->name, failed->offset->parameter->name);
    }
}

const struct rule kernel_offset = {
    .name = "kernel-offset",
    .level = LEVEL_WARNING,
    .summary = "A kernel parameter that a sub-buffer may reach takes a byte offset",
    .explanation =
        "The host now passes the parent buffer, so the kernel must be told where the region begins. Its copies, "
        "`#if` variants, prototypes and callers [change with it](kernels.md#the-abi).\n\n"
        "```diff\n"
        "-__kernel void scale(__global float *row, float factor)\n"
        "+__kernel void scale(__global float *row_raw, float factor, const ulong row_offset)\n"
        " {\n"
        "+    __global float *row = (__global float *)((__global char *)row_raw + row_offset);\n"
        "```\n",
    .apply = apply,
};
