typedef struct {
    long value, weight;
} cell;
