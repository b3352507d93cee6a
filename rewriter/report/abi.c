/* `clmigrate abi`: what a host in any language must know to launch a migrated kernel. */
#include "edit/embedding.h"
#include "kernels/own_offsets.h"
#include "proofs/alignment/alignment.h"
#include "report/json_text.h"
#include "report/report.h"

enum { ABI_VERSION = 1 };

static uint32_t declared_alignment(const struct settings *settings, const struct kernel_parameter *buffer)
{
    uint32_t declared = 1;
    FOR_EACH (const struct parameter_setting *, setting, settings->alignments)
        if (parameter_setting_names(setting, buffer->kernel->name, buffer->name))
            declared = MAX(declared, setting->alignment);
    return declared;
}

static json_t *describe_offset(struct project *project, const struct kernel_parameter *buffer, int slot)
{
    return json_pack("{so si si si si}", "parameter", json_text(buffer->name), "index", buffer->index, "slot", slot,
                     "alignment", (int)required_alignment(project, buffer), "declared_alignment",
                     (int)declared_alignment(project->settings, buffer));
}

static json_t *describe_kernel(struct project *project, const struct kernel *kernel, struct span at)
{
    json_t *offsets = json_array();
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        if (parameter->kind == PARAMETER_OFFSET && parameter->partner)
            json_array_append_new(offsets, describe_offset(project, parameter->partner, parameter->index));
    FOR_EACH (const struct kernel_parameter *, buffer, kernel->parameters) {
        const struct own_offset own = own_offset_of(project->settings, buffer);
        if (!own.parameter)
            continue;
        json_t *row = describe_offset(project, buffer, own.parameter->index);
        json_object_update_new(row, json_pack("{si si}", "unit", (int)own.unit, "size", (int)own.size));
        json_array_append_new(offsets, row);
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
