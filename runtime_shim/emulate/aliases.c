#include "emulate/aliases.h"

#include <stdatomic.h>

static atomic_size_t alias_count;

static void alias_released(Object *object)
{
    release_event_later(((Alias *)object)->command);
    alias_count--;
}

void alias_add(cl_event merge, cl_event command)
{
    Alias *alias = table_add(&records, OBJECT_EVENT, merge, sizeof *alias);
    alias->object.released = alias_released;
    alias->command = command;
    alias_count++;
}

bool aliases_exist(void)
{
    return alias_count != 0;
}
