typedef REAL real;

typedef struct {
    real x, y;
} point;

KERNEL void run(GLOBAL real *RESTRICT a, GLOBAL point *b, GLOBAL short *c)
{
    local int tile[WIDTH];
    tile[0] = weigh(a, b, WIDTH);
    *c = tile[0];
}

kernel void hidden(MORE_PARAMS global int *a)
{
    *a = 0;
}
