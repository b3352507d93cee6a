/* Sub-buffers that are spaced by the answer to CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits.
 *
 * A run shows the spacing and not how it was computed, so this is a note. One origin that is no multiple of the answer
 * shows that the program knows better. */
#include "checks/check.h"

enum { BITS = 8 };

static size_t answer;
static bool knows_better;

static void alignment_queried(size_t bits)
{
    answer = bits > answer ? bits : answer;
}

static size_t round_up(size_t bytes, size_t step)
{
    return (bytes + step - 1) / step * step;
}

/* A parent's first sub-buffer is taken to follow one byte: its origin may be the least that the program thinks valid.
 */
static void sub_buffer_created(const Memory *memory, bool expected)
{
    (void)expected;
    size_t origin = memory->range.start, used = memory->root->last_child_end ? memory->root->last_child_end : 1;
    memory->root->last_child_end = memory->range.end;
    if (answer < BITS)
        return;
    knows_better |= origin % answer != 0;
    if (!knows_better && origin == round_up(used, answer) && origin != round_up(used, answer / BITS))
        report(&slice_alignment_bits_check, about_site(&memory->object.made),
               "origin %zu may be rounded up to %zu bytes, but CL_DEVICE_MEM_BASE_ADDR_ALIGN answers in bits: %zu "
               "would do",
               origin, answer, round_up(used, answer / BITS));
}

const Check slice_alignment_bits_check = {
    .name = "slice-alignment-bits",
    .level = LEVEL_NOTE,
    .summary = "The device's base alignment may be taken for bytes",
    .explanation =
        "The program asked for CL_DEVICE_MEM_BASE_ADDR_ALIGN, and leaves just the gap before a sub-buffer that\n"
        "rounding to that many bytes would. The answer is in bits: divide it by 8. If the gap has another\n"
        "reason, there is nothing to do.\n",
    .alignment_queried = alignment_queried,
    .sub_buffer_created = sub_buffer_created,
};
