#include <stdio.h>

void inspect(void *buffer)
{
    printf("the library runs on %p\n", buffer);
}
