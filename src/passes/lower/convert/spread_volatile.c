/* Makes the built-ins volatile that can change while an invocation runs. Vulkan's memory model says
 * so on each load, and the older one on the variable. A load is always allowed to be volatile, so a
 * variable that several entry points share is volatile for them all. */
#include "analysis/pointers.h"
#include "ir/access_operands.h"
#include "ir/built_ins.h"
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/passes.h"

enum { SPIRV_1_6 = 0x10600 };

static bool must_be_volatile(const burin_module *m, uint32_t model, uint32_t built_in)
{
    if (built_in == BURIN_BUILT_IN_HELPER_INVOCATION)
        return m->version >= SPIRV_1_6;
    if (built_in == BURIN_BUILT_IN_RAY_TMAX_KHR)
        return model == BURIN_EXECUTION_MODEL_INTERSECTION_KHR;
    /* An any-hit shader calls no other shader, so it is never rescheduled. */
    return model >= BURIN_EXECUTION_MODEL_RAY_GENERATION_KHR &&
           model <= BURIN_EXECUTION_MODEL_CALLABLE_KHR &&
           model != BURIN_EXECUTION_MODEL_ANY_HIT_KHR &&
           (built_in == BURIN_BUILT_IN_SMIDNV || built_in == BURIN_BUILT_IN_WARP_IDNV ||
            burin_describes_subgroup(built_in));
}

static burin_ref mark_load(burin_builder *b, burin_ref load, void *is_volatile)
{
    burin_module *m = b->m;
    if (!burin_side_get(is_volatile, burin_root_of(m, burin_arg(m, load, 0))) ||
        burin_access_mask(m, load) & BURIN_MEMORY_ACCESS_VOLATILE)
        return 0;
    burin_set_access_bit(m, load, BURIN_MEMORY_ACCESS_VOLATILE, 0);
    return load;
}

bool burin_spread_volatile(burin_pass_context *c)
{
    burin_module *m = c->m;
    const bool marks_loads = burin_find_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL);
    burin_side_table is_volatile = {0};
    bool changed = false;
    burin_for_entry_points(entry, m)
        for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
            const burin_ref var = burin_arg(m, entry, i);
            if (!must_be_volatile(m, burin_entry_model(m, entry), burin_built_in_of(m, var)) ||
                burin_is_decorated(m, var, BURIN_DECORATION_VOLATILE))
                continue;
            if (marks_loads)
                burin_side_set(m, &is_volatile, var, true);
            else
                burin_decorate(m, var, BURIN_DECORATION_VOLATILE);
            changed |= !marks_loads;
        }
    return is_volatile.count ? burin_replace_each_op(m, BURIN_OP_LOAD, mark_load, &is_volatile)
                             : changed;
}
