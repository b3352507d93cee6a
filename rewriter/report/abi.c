/* `clmigrate abi`: what a host in any language must know to launch a migrated kernel. */
#include "analysis/alignment/alignment.h"
#include "edit/embedding.h"
#include "report/json_text.h"
#include "report/report.h"

enum { ABI_VERSION = 1 };

static json_t *describe_kernel(struct project *project, const struct kernel *kernel, struct span at)
{
    json_t *offsets = json_array();
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters) {
        const struct kernel_parameter *buffer = parameter->partner;
        if (parameter->kind == PARAMETER_OFFSET && buffer)
            json_array_append_new(offsets, json_pack("{so si si si}", "parameter", json_text(buffer->name), "index",
                                                     buffer->index, "slot", parameter->index, "alignment",
                                                     (int)required_alignment(project, buffer)));
    }
    return json_pack("{so so si si so}", "name", json_text(kernel->name), "file", json_text(at.source->name), "line",
                     span_position(at).line, "arguments", kernel->parameters->len, "offsets", offsets);
}

void report_abi(GString *out, struct project *project)
{
    json_t *kernels = json_array();
    FOR_EACH (const struct kernel *, kernel, project->kernels) {
        struct span at = embedding_locate(kernel->at);
        if (at.source && settings_may_write(project->settings, at.source->path))
            json_array_append_new(kernels, describe_kernel(project, kernel, at));
    }
    json_append(out, json_pack("{si so}", "version", ABI_VERSION, "kernels", kernels));
}
