/* Confirms that no blending or conversion is left to a target that lacks the hardware. What the
 * state leaves dynamic is the driver's to convert, and gets a warning. */
#include "analysis/refusal.h"
#include "passes/link/stage.h"
#include "passes/machine/blend_equation.h"
#include "passes/machine/machine.h"
#include "passes/machine/missing_state.h"

uint32_t burin_color_locations(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    if (op != BURIN_OP_STORE_OUTPUT && op != BURIN_OP_LOAD_OUTPUT && op != BURIN_OP_EXPORT_COLOR)
        return 0;
    const uint32_t first = burin_index(m, inst, BURIN_INDEX_LOCATION);
    const uint32_t slots = burin_index(m, inst, BURIN_INDEX_SLOTS);
    uint32_t found = 0;
    for (uint32_t i = first; i < BURIN_MAX_ATTACHMENTS && i - first < slots + !slots; i++)
        found |= UINT32_C(1) << i;
    return found;
}

uint32_t burin_formatted_locations(const burin_state *state)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < BURIN_MAX_ATTACHMENTS; i++)
        found |= state->color_formats[i] ? UINT32_C(1) << i : 0;
    return found;
}

static bool converts_attribute(const burin_pass_context *c, burin_ref inst)
{
    const burin_op op = burin_op_of(c->m, inst);
    if (op != BURIN_OP_LOAD_INPUT && op != BURIN_OP_LOAD_ATTRIBUTE)
        return false;
    const uint32_t location = burin_index(c->m, inst, BURIN_INDEX_LOCATION);
    const burin_color_format format = burin_describe_format(
        location < BURIN_MAX_ATTRIBUTES ? c->state->vertex_formats[location] : 0);
    return format.channels && format.bits < 32;
}

static const char *fault_of(const burin_pass_context *c, burin_ref inst, burin_ref entry)
{
    const burin_module *m = c->m;
    const burin_target *target = c->target;
    if (burin_accesses_format_in(m, inst, target->lacks_image_formats))
        return "the target lacks the image's format";
    if (!c->state)
        return NULL;
    if (!target->blending && burin_color_locations(m, inst) &&
        burin_entry_has_model(m, entry, BURIN_EXECUTION_MODEL_FRAGMENT) &&
        burin_color_locations(m, inst) & burin_formatted_locations(c->state))
        return "the target cannot write a colour to its attachment";
    if (!target->attribute_conversion && converts_attribute(c, inst) &&
        burin_entry_has_model(m, entry, BURIN_EXECUTION_MODEL_VERTEX))
        return "the target cannot convert the attribute from its format";
    return NULL;
}

/* Once the passes have run, these accesses are left only where the state gives no format. */
static void warn_if_dynamic(const burin_pass_context *c, burin_ref inst, burin_ref entry)
{
    const burin_module *m = c->m;
    const uint32_t ignored = c->state ? c->state->ignored_attachments : 0;
    if (!c->target->blending && burin_color_locations(m, inst) & ~ignored &&
        burin_entry_has_model(m, entry, BURIN_EXECUTION_MODEL_FRAGMENT))
        burin_warn_of_missing_state(m->report, BURIN_MISSING_COLOR_FORMATS);
    if (c->target->attribute_conversion || burin_op_of(m, inst) != BURIN_OP_LOAD_INPUT ||
        !burin_entry_has_model(m, entry, BURIN_EXECUTION_MODEL_VERTEX))
        return;
    const uint32_t location = burin_index(m, inst, BURIN_INDEX_LOCATION);
    if (location < BURIN_MAX_ATTRIBUTES && !(c->state && c->state->vertex_formats[location]))
        burin_warn_of_missing_state(m->report, BURIN_MISSING_VERTEX_FORMATS);
}

void burin_check_formats(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!c->target->lacks_image_formats && c->target->blending && c->target->attribute_conversion)
        return;
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return;
    burin_for_functions(func, m)
        burin_for_body(inst, m, func) {
            warn_if_dynamic(c, inst, entries[func]);
            const char *fault = fault_of(c, inst, entries[func]);
            if (fault)
                burin_refuse_to(m, "lower", inst, fault);
        }
}
