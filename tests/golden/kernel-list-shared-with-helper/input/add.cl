#define OPERANDS __global int *restrict x, \
                 int amount

void add_at(OPERANDS, size_t i)
{
    x[i] += amount;
}

__kernel void add(OPERANDS)
{
    add_at(x, amount, get_global_id(0));
}
