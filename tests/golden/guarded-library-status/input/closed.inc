#include <stdio.h>

int inspect(void *buffer)
{
    printf("the library runs on %p\n", buffer);
    return 0;
}
