#include "stage.h"

int main()
{
    return Reader().first;
}
