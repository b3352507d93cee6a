#define WIDE_ALIGNED __attribute__((aligned(16)))

typedef struct {
    half scale;
    uchar bits[16];
} block;

typedef union {
    __global float *one;
    __global float4 *four;
} either;

/* The host says nothing of these offsets and pitches. */
__kernel void rows(__global char *table, ulong start, ulong pitch, __global float *totals)
{
    __global float *row = (__global float *)(table + start + get_global_id(0) * pitch);
    totals[get_global_id(0)] = row[0] + ((__global float4 *)row)[1].y + dot(*(__global float4 *)row, 1);
}

__kernel void through_union(__global float *a, uint a_start, __global float *b)
{
    either first, second;
    first.one = a + a_start;
    second.one = b;
    second.four[0] = first.four[0];
}

__kernel void fields(__global const block *blocks, __global uint4 *out, __global const uchar *pixels)
{
    out[0] = *(__global const uint4 *)blocks[get_global_id(0)].bits;
    out[1].x = *(__global const uint *)(pixels + 3 * get_global_id(0));
}

__kernel void arrays(__global float4 *out, __local float *given, int at)
{
    __local float tile[64], ready[64] WIDE_ALIGNED;
    float own[8] = {0};
    out[0] = *(__local float4 *)(tile + 4 * at);
    out[1] = *(__local float4 *)(ready + 4 * at);
    out[2] = *(__local float4 *)(ready + at);
    out[3] = *(__local float4 *)given;
    out[4] = ((float4 *)own)[1];
    out[5] = *(volatile __local float4 *)(ready + at);
}

/* All of these stay. */
__kernel void proven(__global float *data, int pitch, int at, __global float *promised)
{
    *(__global float4 *)(data + 4 * get_global_id(0) + pitch) = 1;
    *(__global float4 *)(promised + at) = 2;
    if (at % 4 == 0)
        *(__global float4 *)(data + at) = 3;
    if (((size_t)(data + at) & 15) == 0)
        *(__global float4 *)(data + at) = 4;
    *(__global float4 *)(data + at) = 5; /* clmigrate: ignore vector-access */
}

/* A test vouches for the address that it tests, in the branch where it holds, as far as its mask goes. */
__kernel void tested(__global float *a, __global float *b, int at, int other)
{
    a += at;
    b += at;
    const bool both = (((size_t)a | (size_t)b) & 15) == 0;
    if (both)
        ((__global float4 *)a)[other] = *(__global float4 *)(b + 4);
    if ((size_t)a % 16 != 0)
        *(__global float4 *)a = 1;
    if ((size_t)a % 16 == 0)
        *(__global float4 *)b = 2;
    if ((size_t)a % 8 == 0)
        *(__global float4 *)a = 3;
    if ((size_t)a % 16 == 0)
        *(__global float4 *)(a + other) = 4;
    __global float *moving = a;
    if ((size_t)moving % 16 == 0) {
        moving++;
        *(__global float4 *)moving = 5;
    }
}

__kernel void tested_rows(__global char *bytes, ulong plane, ulong pitch, ulong other, int row)
{
    const ulong first_row = (ulong)(bytes + 2 * plane);
    if ((first_row & 15) == 0 && (pitch & 15) == 0) {
        const ulong at = row * pitch + 2 * plane;
        *(__global float4 *)(bytes + at) = 0;
        *(__global float4 *)(bytes + at + other) = 1;
        *(__global float4 *)(bytes + row * pitch) = 2;
        *(__global float4 *)((__global float *)(bytes + row * pitch) + 2 * plane) = 3;
    }
    const ulong stale = (ulong)(bytes + other * 2 + row);
    row++;
    if ((stale & 15) == 0)
        *(__global float4 *)(bytes + other * 2 + row) = 4;
}

__kernel void as_integers(__global float4 *out, __global float *in, ulong bytes)
{
    __local float wide[8] WIDE_ALIGNED, narrow[8];
    out[0] = *(__global float4 *)((size_t)in + bytes);
    out[1] = *(__global float4 *)(((size_t)in + bytes + 15) & ~(size_t)15);
    out[2] = *(__local float4 *)wide + *(__local float4 *)narrow;
}

__kernel void walk(__global float *p, int rows)
{
    int done = 0;
    if ((size_t)p % 16 == 0) {
        for (int r = 0; r < rows; r++) {
            __global float *row = p + done;
            *(__global float4 *)row = 0;
            done = row - p + 5;
        }
    }
}
