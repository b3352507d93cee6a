#define CAT2(a, b) a##b
#define CAT(a, b) CAT2(a, b)
#define BODY(op) data[get_global_id(0)] op step;
#define ONE(name, T, op)                                    \
    __kernel void CAT(name, _##T)(__global T *data, int step) \
    {                                                       \
        BODY(op)                                            \
    }
#define ALL(name, op) ONE(name, int, op) ONE(name, float, op)
ALL(add, +=)
ALL(subtract, -=)
