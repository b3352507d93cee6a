typedef struct {
    int steps[254];
} table;

__kernel void add(__global int *data, table step)
{
    data[get_global_id(0)] += step.steps[0];
}
