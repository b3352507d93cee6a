typedef struct {
    float4 position, speed;
} body;

__kernel void twice(__global body *bodies)
{
    bodies[get_global_id(0)].position *= 2.0f;
    bodies[get_global_id(0)].speed *= 2.0f;
}
