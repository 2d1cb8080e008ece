/* Lowers what a target lacks, as far as SPIR-V can express the result. Each lowering follows all
 * that can make its operations. */
#include "passes/lower/numeric/numeric.h"
#include "pipeline/registry.h"

/* Narrow numbers may be converted from doubles, which become 64-bit integers, which divide by
 * dividing words. */
bool burin_lower_numbers(const burin_manager *manager)
{
    const burin_target *target = manager->m->target;
    const unsigned lacking = burin_lacking_widths(target);
    bool changed = lacking & BURIN_NARROW_WIDTHS && burin_run(manager, BURIN_PASS_LOWER_BIT_SIZE);
    if (lacking & BURIN_DOUBLE || target->lacks_float64)
        changed |= burin_run(manager, BURIN_PASS_LOWER_FP64);
    if (lacking & BURIN_INT64 || target->lacks_int64)
        changed |= burin_run(manager, BURIN_PASS_LOWER_INT64);
    if (!target->integer_division)
        changed |= burin_run_list(manager, "div-by-constant,lower-idiv");
    return changed;
}

static void lower_arithmetic(const burin_manager *manager)
{
    const burin_target *target = manager->m->target;
    if (burin_lower_numbers(manager))
        burin_clean_up(manager);
    if (target->features)
        burin_run(manager, BURIN_PASS_ALGEBRAIC_LATE);
    /* The rules know which types there are, but not which operations each lacks. */
    const bool is_partial =
        target->lacks_float64 || target->lacks_int64 || !target->integer_division;
    bool changed = is_partial && burin_lower_numbers(manager);
    if (target->vector_size != burin_plain_vulkan.vector_size ||
        target->vector_size_16 != burin_plain_vulkan.vector_size_16)
        changed |= burin_run_list(manager, "scalarize-alu,scalarize-phis");
    if (changed)
        burin_run_list(manager, "copy-prop,cse,dce");
}

/* These make integer arithmetic, and the searches need constant folding. */
static bool lower_accesses(const burin_manager *manager)
{
    const burin_target *target = manager->m->target;
    bool changed = target->lacks_built_ins && burin_run(manager, BURIN_PASS_LOWER_SYSTEM_VALUES);
    if (!target->availability)
        changed |= burin_run(manager, BURIN_PASS_LOWER_MEMORY_MODEL);
    if (target->indirect != BURIN_ALL_MODES)
        changed |= burin_run(manager, BURIN_PASS_LOWER_INDIRECT);
    if (target->non_uniform != BURIN_ALL_RESOURCES)
        changed |= burin_run(manager, BURIN_PASS_LOWER_NON_UNIFORM);
    return changed;
}

/* The clean-up would turn a vector's extracts back into loads of its components. */
void burin_lower_for_target(const burin_manager *manager)
{
    if (lower_accesses(manager))
        burin_clean_up(manager);
    lower_arithmetic(manager);
    if (manager->m->target->component_access != BURIN_ALL_MODES)
        burin_run(manager, BURIN_PASS_LOWER_VECTOR_INDEX);
    if (burin_run(manager, BURIN_PASS_MATCH_SIGNEDNESS))
        burin_run_list(manager, "constant-fold,cse,dce");
}
