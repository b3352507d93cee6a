/* Blocks are compared whole, and only one that differs is looked at byte by byte. */
#include "command/bytes.h"

#include "track/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 4096, HALF_SIZE = 2 };

/* "float4*" names float; "floating*" does not. */
static bool names_type(const char *type, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    return length && !strncmp(type, name, length) && !type[length + strspn(type + length, "0123468 *")];
}

void note_reals(Contents *parent, const TraceSlice *slice, const Tolerance *tolerance)
{
    if (names_type(slice->type, "float") || names_type(slice->type, tolerance->float_type))
        parent->real_size = sizeof(float);
    else if (names_type(slice->type, "double") || names_type(slice->type, tolerance->double_type))
        parent->real_size = sizeof(double);
    else if (names_type(slice->type, "half"))
        parent->real_size = HALF_SIZE;
    else
        return;
    parent->real_phase = slice->start % parent->real_size;
}

static double half_value(uint16_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024.0 + fraction) * (1u << exponent) / (1 << 25) : (double)fraction / (1 << 24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double real_at(const unsigned char *bytes, size_t size)
{
    union {
        uint16_t half;
        float single;
        double whole;
    } real = {0};
    memcpy(&real, bytes, size);
    return size == HALF_SIZE ? half_value(real.half) : size == sizeof(float) ? real.single : real.whole;
}

static bool tolerated(const Contents *reference, const Contents *other, size_t at, double limit)
{
    size_t size = reference->real_size;
    if (limit <= 0 || !size || at < reference->real_phase)
        return false;
    size_t start = at - (at - reference->real_phase) % size;
    if (size > reference->size - start)
        return false;
    double a = real_at(reference->bytes + start, size), b = real_at(other->bytes + start, size);
    if (!isfinite(a) || !isfinite(b))
        return isnan(a) && isnan(b);
    double scale = fabs(a) > fabs(b) ? fabs(a) : fabs(b);
    return fabs(a - b) <= limit * (scale > 1 ? scale : 1);
}

static bool untouched(const Contents *contents, size_t at)
{
    return contents->created && contents->created[at] == contents->bytes[at];
}

static bool differs(const Contents *reference, const Contents *other, size_t at, double limit)
{
    return reference->bytes[at] != other->bytes[at] && !(reference->unstable && reference->unstable[at]) &&
           !(untouched(reference, at) && untouched(other, at)) && !tolerated(reference, other, at, limit);
}

Mismatch find_mismatch(const Contents *reference, const Contents *other, size_t start, size_t end,
                       const Tolerance *tolerance)
{
    Mismatch mismatch = {0};
    for (size_t block = start; block < end; block += BLOCK) {
        size_t stop = end - block < BLOCK ? end : block + BLOCK;
        if (!memcmp(reference->bytes + block, other->bytes + block, stop - block))
            continue;
        for (size_t at = block; at < stop; at++)
            if (differs(reference, other, at, tolerance->limit))
                mismatch = (Mismatch){mismatch.count ? mismatch.first : at, at, mismatch.count + 1};
    }
    return mismatch;
}

void mark_unstable(Contents *reference, size_t start, size_t end)
{
    if (!reference->unstable)
        reference->unstable = allocate(reference->size);
    memset(reference->unstable + start, 1, (end < reference->size ? end : reference->size) - start);
}

void mark_stable(Contents *reference)
{
    free(reference->unstable);
    reference->unstable = NULL;
}
