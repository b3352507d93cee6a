/* The macros for accesses that no call can replace, or whose type may change. They take the type from their pointer, so
 * they are right in builds that no parse shows. They need `__typeof__`, statement expressions, and `aligned` lowering a
 * typedef's alignment, as compilers built on clang have. */
#include "proofs/alignment/placement.h"
#include "vector/writer.h"

/* The alignment that a value has, at least. `vec_step` takes no struct, and a cap must not raise an alignment. */
static const char *unit_of(const struct writer *writer, const char *value)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    if (!rewrite->is_capped)
        return arena_printf(arena, "sizeof(%s) / vec_step(%s)", value, value);
    return rewrite->unit == 1
               ? "1"
               : arena_printf(arena, "__alignof__(__typeof__(%s)) < %u ? 1 : %u", value, rewrite->unit, rewrite->unit);
}

/* `stem` where the unit is a lane; else `capped_stem` and the number of bytes. */
static const char *macro_name(const struct writer *writer, const char *stem, const char *capped_stem)
{
    const struct rewrite *rewrite = writer->rewrite;
    return rewrite->is_capped ? arena_printf(writer->pass->arena, GENERATED_PREFIX "%s%u", capped_stem, rewrite->unit)
                              : arena_printf(writer->pass->arena, GENERATED_PREFIX "%s", stem);
}

/* clang-format off */
static const char LOOSEN[] =
    "/* The pointer p, taken to be aligned to no more than %s. */\n"
    "#define " NAME "(p) ({ \\\n"
    TAB "typedef __typeof__(*(p)) \\\n"
    TAB TAB "__attribute__((aligned(%s))) " LOOSE_TYPE "; \\\n"
    TAB "(" LOOSE_TYPE " *)(p); })\n";
/* clang-format on */

static const char *loosening_macro(const struct writer *writer)
{
    const struct rewrite *rewrite = writer->rewrite;
    struct arena *arena = writer->pass->arena;
    const char *unit = !rewrite->is_capped  ? "one lane"
                       : rewrite->unit == 1 ? "one byte"
                                            : arena_printf(arena, "%u bytes", rewrite->unit);
    return definition_require(writer, macro_name(writer, "unaligned", "aligned"),
                              arena_printf(arena, LOOSEN, unit, unit_of(writer, "*(p)")));
}

struct wrapping loosening(const struct writer *writer)
{
    struct arena *arena = writer->pass->arena;
    if (source_takes_directives(writer->pass->project, writer->rewrite->target.source))
        return (struct wrapping){arena_printf(arena, "%s(", loosening_macro(writer)), ")"};
    return (struct wrapping){"({ __auto_type clm_p = (",
                             arena_printf(arena,
                                          "); typedef __typeof__(*clm_p) __attribute__((aligned(%s))) " LOOSE_TYPE
                                          "; (" LOOSE_TYPE " *)clm_p; })",
                                          unit_of(writer, "*clm_p"))};
}

const char *macro_lanes(const struct writer *writer)
{
    struct arena *arena = writer->pass->arena;
    return definition_require(
        writer, function_name(writer, "lanes"),
        arena_printf(arena, "/* A pointer to the lanes of the vector at p. */\n#define " NAME "(p) ((%s)(p))\n",
                     pointer_name(arena, writer->rewrite->type->space, false, "__typeof__((+*(p)).x)")));
}

/* clang-format off */
#define IF_NVIDIA_C "#if defined(__NV_CL_C_VERSION) && !defined(__cplusplus)\n"

/* What a load and a store share; moves.c has the reasons. `clm_whole` is the carrier. */
static const char PARTS[] =
    "/* For NVIDIA's compiler: moves p[i] whole if p is aligned, and else in lanes that it can join. */\n"
    "#define " NAME "(i, p, unit) \\\n"
    TAB "typedef __typeof__(((void)0, *(p))) clm_value; \\\n"
    TAB "enum { clm_unit = unit }; \\\n"
    TAB "enum { clm_size = sizeof(clm_value), clm_count = clm_size / clm_unit, \\\n"
    TAB TAB "clm_is_wide = clm_count > 4 || clm_size > 16, \\\n"
    TAB TAB "clm_span = !clm_is_wide ? clm_unit : clm_unit < 4 ? 4 * clm_unit : 16, \\\n"
    TAB TAB "clm_is_packed = clm_unit < 4 && (__alignof__(clm_value) & 24) == clm_size }; \\\n"
    TAB "typedef struct { char bytes[clm_unit]; } __attribute__((aligned(clm_unit))) clm_lane; \\\n"
    TAB "typedef uint __attribute__((ext_vector_type(clm_size > 8 ? 4 : 2))) clm_words; \\\n"
    TAB "typedef __typeof__(__builtin_choose_expr(clm_is_packed, (clm_words)0, \\\n"
    TAB TAB "((void)0, *(p)))) clm_whole; \\\n"
    TAB "union { clm_value value; clm_whole whole; clm_lane lanes[clm_count]; } clm_v; \\\n"
    TAB "__global clm_whole *clm_p = (__global clm_whole *)(p); \\\n"
    TAB "const size_t clm_i = (i), clm_at = (size_t)clm_p; \\\n"
    TAB "__global clm_lane *clm_start = (__global clm_lane *)(clm_at & -clm_span); \\\n"
    TAB "const bool clm_is_aligned = (clm_at & (__alignof__(clm_value) - 1)) == 0\n"
    "#define clm_each_lane \\\n"
    TAB "_Pragma(\"unroll\") for (uint clm_skew = 0; clm_skew < clm_span / clm_unit; clm_skew++) \\\n"
    TAB TAB "if ((clm_at & (clm_span - clm_unit)) == clm_unit * clm_skew) \\\n"
    TAB TAB TAB "_Pragma(\"unroll\") for (uint clm_k = 0; clm_k < clm_count; clm_k++)\n";

static const char LOAD[] =
    "/* Loads p[i]. */\n"
    IF_NVIDIA_C
    "#define " NAME "(i, p) ({ \\\n"
    TAB "%s(i, p, %s); \\\n"
    TAB "clm_whole clm_result; \\\n"
    TAB "if (clm_is_aligned && (clm_unit < 8 || !clm_is_wide)) clm_result = clm_p[clm_i]; \\\n"
    TAB "else { \\\n"
    TAB TAB "clm_each_lane clm_v.lanes[clm_k] = clm_start[clm_skew + clm_count * clm_i + clm_k]; \\\n"
    TAB TAB "clm_result = clm_v.whole; \\\n"
    TAB "} \\\n"
    TAB "clm_v.whole = clm_result; clm_v.value; })\n"
    "#else\n"
    "#define " NAME "(i, p) (%s(p)[i])\n"
    "#endif\n";

static const char STORE[] =
    "/* Stores v in p[i]. */\n"
    IF_NVIDIA_C
    "#define " NAME "(v, i, p) ({ \\\n"
    TAB "%s(i, p, %s); \\\n"
    TAB "clm_v.value = (v); \\\n"
    TAB "if (clm_is_aligned && (clm_size > 4 || clm_count != 2)) clm_p[clm_i] = clm_v.whole; \\\n"
    TAB "else clm_each_lane clm_start[clm_skew + clm_count * clm_i + clm_k] = clm_v.lanes[clm_k]; })\n"
    "#else\n"
    "#define " NAME "(v, i, p) (void)(%s(p)[i] = (v))\n"
    "#endif\n";
/* clang-format on */

const char *macro_move(const struct writer *writer, bool is_load)
{
    const char *parts = definition_require(writer, GENERATED_PREFIX "parts", PARTS);
    const char *text = arena_printf(writer->pass->arena, is_load ? LOAD : STORE, parts, unit_of(writer, "clm_value"),
                                    loosening_macro(writer));
    return definition_require(
        writer, is_load ? macro_name(writer, "load", "load_by") : macro_name(writer, "store", "store_by"), text);
}
