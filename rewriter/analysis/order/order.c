#include "analysis/order/order.h"

void analyse_ordering(struct project *project)
{
    (void)project;
}

const char *needs_distinct_objects(struct project *project, const struct site *site, GPtrArray *chain)
{
    (void)project, (void)site, (void)chain;
    return NULL;
}
