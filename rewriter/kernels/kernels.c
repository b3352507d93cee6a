#include "kernels/kernels.h"

#include "kernels/search.h"

void find_kernels(struct project *project)
{
    struct search search = {.project = project, .arena = project->arena};
    find_candidates(&search);
    find_owners(&search);
    limit_file_sizes(&search);
    parse_candidates(&search);
    list_kernels(&search);
    tie_parameters(&search);
}
