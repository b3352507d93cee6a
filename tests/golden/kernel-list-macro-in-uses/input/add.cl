#define OPERANDS __global int *x, int amount, __global const int *y

__kernel void add(OPERANDS);

void add_at(OPERANDS, size_t i)
{
    x[i] += amount + (y[i] - x[i]);
}

__kernel void add_twice(OPERANDS)
{
    add(x, 2 * amount, y);
}

__kernel void add(OPERANDS)
{
    add_at(x, amount, y, get_global_id(0));
}
