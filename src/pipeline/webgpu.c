/* The order that makes an optimised module legal for WebGPU. The passes that reshape memory and
 * interfaces come first, since the walks of -O tidy what they leave. Those that spell out
 * operations come after every pass that could form them again. */
#include "passes/lower/legalize/legalize.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

static bool lower_functions(burin_pass_context *c)
{
    bool changed = burin_needs_inlining(c->m) && burin_run_inline(c, .all = true);
    if (burin_may_contain(c->m, BURIN_OP_EXT_INST))
        changed |= burin_run_strip_nonsemantic(c);
    if (burin_has_computed_initializer(c->m))
        changed |= burin_run_lower_initializers(c, .modes = BURIN_MODE_PRIVATE);
    if (burin_may_contain(c->m, BURIN_OP_COPY_MEMORY))
        changed |= burin_run_lower_copies(c, .members = true, .limit = 0);
    if (burin_may_contain(c->m, BURIN_OP_COPY_LOGICAL))
        changed |= burin_run_lower_copies(c, .members = true, .limit = BURIN_MAX_CONSTITUENTS);
    return changed;
}

static bool lower_subgroups(burin_pass_context *c)
{
    return burin_run_lower_subgroups(c, .lacks = BURIN_RARER_SUBGROUP_CLASSES |
                                                 c->target->lacks_subgroup);
}

static bool lower_resources(burin_pass_context *c)
{
    bool changed = burin_run_lower_draw_parameters(c);
    changed |= burin_run_lower_input_attachments(c);
    changed |= burin_run_lower_tex(c);
    changed |= burin_run_lower_spec_ops(c);
    changed |= burin_run_split_descriptor_arrays(c);
    changed |= burin_run_split_comparison_samplers(c);
    changed |= lower_subgroups(c);
    return burin_run_legalize_memory(c) || changed;
}

void burin_lower_for_webgpu(burin_pass_context *c)
{
    const bool drops_point_size = burin_run_check_webgpu(c);
    bool changed = lower_functions(c);
    if (changed || drops_point_size) {
        burin_run_globals_to_locals(c);
        burin_clean_up(c);
    }
    changed = lower_resources(c);
    if (burin_run_flatten_io(c)) {
        burin_run_globals_to_locals(c);
        changed = true;
    }
    if (changed) {
        c->gains = BURIN_SURE_GAIN;
        burin_clean_up(c);
    }
    burin_lower_operations(c);
    burin_expand_internal_arithmetic(c);
    changed = lower_subgroups(c);
    if (burin_run_lower_math(c, .operations = 0, .wgsl = true) || changed) {
        burin_run_copy_prop(c);
        burin_run_cse(c);
        burin_run_dce(c);
    }
    burin_run_lower_fallthrough(c);
    burin_run_legalize_barriers(c);
}
