/* Lowers what a target lacks, as far as SPIR-V can express the result. Each lowering follows all
 * that can make its operations. */
#include "ir/ops_seen.h"
#include "passes/lower/numeric/numeric.h"
#include "passes/lower/subgroups/subgroups.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

enum { COUNTED_IDS = BURIN_SUBGROUP_IDS | BURIN_SUBGROUP_ORDER };

static bool lower_subgroup_operations(burin_pass_context *c, uint32_t lacks)
{
    return lacks && burin_run_lower_subgroups(c, .lacks = lacks);
}

bool burin_lower_division(burin_pass_context *c)
{
    if (!burin_may_contain_category(c->m, BURIN_CATEGORY_INTEGER_DIVISION))
        return false;
    const bool changed = burin_run_div_by_constant(c);
    return burin_run_lower_idiv(c) || changed;
}

/* Narrow numbers may be converted from doubles, which become 64-bit integers, which divide by
 * dividing words. */
bool burin_lower_numbers(burin_pass_context *c)
{
    const burin_target *target = c->target;
    const unsigned lacking = burin_lacking_widths(target);
    bool changed = lacking & BURIN_NARROW_WIDTHS && burin_run_lower_bit_size(c);
    if (lacking & BURIN_DOUBLE || target->lacks_float64)
        changed |= burin_run_lower_fp64(c);
    if (lacking & BURIN_INT64 || target->lacks_int64)
        changed |= burin_run_lower_int64(c);
    if (!target->integer_division)
        changed |= burin_lower_division(c);
    /* A subgroup operation on wide numbers has become others. */
    if (changed)
        lower_subgroup_operations(c, target->lacks_subgroup & ~(uint32_t)COUNTED_IDS);
    return changed;
}

/* Each may read a built-in that the target lacks. */
bool burin_lower_invocations(burin_pass_context *c)
{
    const burin_target *target = c->target;
    bool changed = (!target->terminate || target->helpers_write) && burin_run_lower_terminate(c);
    /* A counter may number the subgroups otherwise, so --verify can check only the second run. */
    if ((target->lacks_subgroup & COUNTED_IDS) == COUNTED_IDS && burin_read_of_tiled_id(c->m))
        changed |= burin_run_lower_subgroups(c, .lacks = COUNTED_IDS);
    changed |=
        lower_subgroup_operations(c, target->lacks_subgroup & ~(uint32_t)BURIN_SUBGROUP_ORDER);
    if (changed && target->lacks_built_ins)
        burin_run_lower_system_values(c);
    return changed;
}

/* Wide numbers and division each expand into what the other lowering replaces. */
bool burin_lower_lacking_math(burin_pass_context *c)
{
    if (!c->target->lacks_math || !burin_run_lower_math(c))
        return false;
    if (burin_widths_in(c->m) & BURIN_WIDE_WIDTHS && burin_lower_numbers(c))
        burin_run_lower_math(c);
    return true;
}

static void lower_arithmetic(burin_pass_context *c)
{
    const burin_target *target = c->target;
    if (burin_lower_numbers(c))
        burin_clean_up(c);
    if (target->features)
        burin_run_algebraic_late(c);
    /* The rules know which types there are, but not which operations each lacks. */
    const bool is_partial =
        target->lacks_float64 || target->lacks_int64 || !target->integer_division;
    bool changed = is_partial && burin_lower_numbers(c);
    changed |= burin_lower_lacking_math(c);
    if (target->vector_size != burin_plain_vulkan.vector_size ||
        target->vector_size_16 != burin_plain_vulkan.vector_size_16) {
        changed |= burin_run_scalarize_alu(c);
        changed |= burin_run_scalarize_phis(c);
    }
    if (changed) {
        burin_run_copy_prop(c);
        burin_run_cse(c);
        burin_run_dce(c);
    }
}

/* These make integer arithmetic, and the searches need constant folding. */
static bool lower_accesses(burin_pass_context *c)
{
    const burin_target *target = c->target;
    bool changed = target->lacks_built_ins && burin_run_lower_system_values(c);
    if (!target->availability)
        changed |= burin_run_lower_memory_model(c);
    if (target->indirect != BURIN_ALL_MODES)
        changed |= burin_run_lower_indirect(c);
    if (target->non_uniform != BURIN_ALL_RESOURCES)
        changed |= burin_run_lower_non_uniform(c);
    if (target->input_attachments)
        changed |= burin_run_lower_input_attachments(c);
    changed |= burin_lower_texturing(c);
    return burin_lower_invocations(c) || changed;
}

/* The clean-up would turn a vector's extracts back into loads of its components. */
void burin_lower_operations(burin_pass_context *c)
{
    if (lower_accesses(c))
        burin_clean_up(c);
    lower_arithmetic(c);
    if (c->target->component_access != BURIN_ALL_MODES)
        burin_run_lower_vector_index(c);
}

void burin_lower_for_target(burin_pass_context *c)
{
    if (c->target->lacks_image_formats && burin_run_lower_image_formats(c))
        burin_clean_up(c);
    burin_lower_operations(c);
    if (!c->target->undefined_values)
        burin_run_undef_to_zero(c);
    if (burin_run_match_signedness(c)) {
        burin_run_constant_fold(c);
        burin_run_cse(c);
        burin_run_dce(c);
    }
}
