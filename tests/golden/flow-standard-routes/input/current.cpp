#include "closed.h"

void run_current()
{
    closed_run(current());
}
