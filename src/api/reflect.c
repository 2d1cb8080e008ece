/* The public calls of reflection. */
#include "analysis/reflect.h"

#include "api/call.h"
#include "pipeline/resources.h"

static bool begin(burin_context *context, bool has_input, const burin_reflection **reflection,
                  const char *function)
{
    if (reflection)
        *reflection = NULL;
    return burin_begin_call(context, has_input && reflection, function) && reflection;
}

burin_status burin_reflect(burin_context *context, const uint32_t *words, size_t count,
                           const burin_reflection **reflection)
{
    if (!begin(context, words || !count, reflection, "burin_reflect"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    burin_module *m = burin_module_of(context);
    if (burin_load_spirv(context, words, count) == BURIN_OK)
        *reflection = burin_reflect_in_context(context, &m, 1);
    return context->report.status;
}

burin_status burin_reflect_output(burin_context *context, const burin_reflection **reflection)
{
    if (!begin(context, true, reflection, "burin_reflect_output"))
        return BURIN_ERROR_INVALID_ARGUMENT;
    *reflection = burin_reflect_last_output(context);
    return context->report.status;
}

burin_reflection_kind burin_reflection_kind_of(const burin_reflection *part)
{
    return part ? part->kind : BURIN_REFLECTION_NONE;
}

size_t burin_reflection_count(const burin_reflection *part)
{
    return part ? part->count : 0;
}

const burin_reflection *burin_reflection_at(const burin_reflection *part, size_t index)
{
    return index < burin_reflection_count(part) ? part->fields[index].value : NULL;
}

const char *burin_reflection_key(const burin_reflection *record, size_t index)
{
    const char *key = index < burin_reflection_count(record) ? record->fields[index].key : NULL;
    return key ? key : "";
}

const burin_reflection *burin_reflection_get(const burin_reflection *part, const char *key)
{
    return key ? burin_find_field(part, key) : part;
}

uint64_t burin_reflection_number(const burin_reflection *part, const char *key)
{
    part = burin_reflection_get(part, key);
    return part && part->kind != BURIN_REFLECTION_RECORD ? part->number : 0;
}

const char *burin_reflection_text(const burin_reflection *part, const char *key)
{
    part = burin_reflection_get(part, key);
    return part && part->kind == BURIN_REFLECTION_TEXT ? part->text : "";
}
