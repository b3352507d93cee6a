#include "kernels/own_offsets.h"

static const struct type *declared_type(const struct kernel_parameter *parameter)
{
    return parameter->declarations->len ? ((const struct node *)parameter->declarations->pdata[0])->type : NULL;
}

static struct own_offset pair_by(const struct parameter_setting *setting, const struct kernel_parameter *buffer)
{
    FOR_EACH (const struct kernel_parameter *, scalar, buffer->kernel->parameters) {
        const struct type *type = declared_type(scalar);
        if (scalar->kind == PARAMETER_SCALAR && type && type->kind == TYPE_INTEGER &&
            pattern_matches(setting->offset, scalar->name))
            return (struct own_offset){scalar, setting->unit, (uint32_t)type->size};
    }
    return (struct own_offset){0};
}

struct own_offset own_offset_of(const struct settings *settings, const struct kernel_parameter *buffer)
{
    struct own_offset found = {0};
    bool may_have = buffer->kind == PARAMETER_GLOBAL && !buffer->partner;
    FOR_EACH (const struct parameter_setting *, setting, may_have ? settings->own_offsets : NULL)
        if (!found.parameter && parameter_setting_names(setting, buffer->kernel->name, buffer->name))
            found = pair_by(setting, buffer);
    return found;
}

bool is_own_offset(const struct settings *settings, const struct kernel_parameter *scalar)
{
    FOR_EACH (const struct kernel_parameter *, buffer, settings->own_offsets->len ? scalar->kernel->parameters : NULL)
        if (own_offset_of(settings, buffer).parameter == scalar)
            return true;
    return false;
}
