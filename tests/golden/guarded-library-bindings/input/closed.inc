#include <stdio.h>

extern "C" void inspect(void *buffer)
{
    printf("the library runs on %p\n", buffer);
}
