#include "kernels/kernels.h"

#include "kernels/survey.h"

void find_kernels(struct project *project)
{
    struct kernel_survey survey = {.project = project, .arena = project->arena};
    find_candidates(&survey);
    find_owners(&survey);
    read_loaders(&survey);
    read_handling(&survey);
    parse_candidates(&survey);
    list_kernels(&survey);
    tie_parameters(&survey);
}
