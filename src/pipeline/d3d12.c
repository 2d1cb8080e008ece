/* The order that takes an optimised module to the machine level that DXIL can spell. A driver
 * optimises DXIL again for its own GPU, so this leaves out what only an instruction set needs:
 * unrolling, flattening, hoisting, immediate offsets and placement. */
#include "analysis/census.h"
#include "ir/capabilities.h"
#include "ir/ops_seen.h"
#include "passes/lower/exits.h"
#include "passes/lower/numeric/numeric.h"
#include "passes/machine/machine.h"
#include "passes/opt/returns.h"
#include "pipeline/machine.h"
#include "pipeline/manager.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* Reflection and the registers come from the variables that are left after this. */
static void settle_resources(burin_pass_context *c)
{
    if (burin_may_contain(c->m, BURIN_OP_IMAGE_READ) ||
        burin_find_capability(c->m, BURIN_CAPABILITY_INPUT_ATTACHMENT))
        burin_run_lower_input_attachments(c);
    if (c->declared && !burin_failed(c->m))
        burin_module_clone(c->declared, c->m);
}

static void lower_with_variables(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (burin_may_contain(m, BURIN_OP_EXT_INST))
        burin_run_strip_nonsemantic(c);
    if (burin_may_contain_category(m, BURIN_CATEGORY_IMAGE_ACCESS) ||
        burin_may_contain_category(m, BURIN_CATEGORY_DERIVATIVE))
        burin_lower_texturing(c);
    burin_return_stored_results(c);
    burin_run_round_halves(c);
    if (burin_widths_in(m) & burin_lacking_widths(c->target) && burin_lower_numbers(c))
        burin_clean_up(c);
    if (burin_find_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL))
        burin_run_lower_memory_model(c);
    burin_lower_invocations(c);
    burin_prepare_d3d12_stage(c);
    burin_lower_indexing(c);
}

static void lower_variables(burin_pass_context *c)
{
    const bool has_atomics = burin_may_contain_category(c->m, BURIN_CATEGORY_ATOMIC);
    burin_lower_memory(c);
    burin_lower_d3d12_io(c);
    burin_run_lower_descriptors(c);
    if (has_atomics)
        burin_run_lower_atomics(c);
    /* A function that returns a pointer can be inlined now that that is a number. */
    if (burin_may_contain(c->m, BURIN_OP_CALL) &&
        !(burin_steps_done(c->m) & BURIN_DID_PATCH_FUNCTION))
        burin_run_inline(c, .all = true);
}

/* The writer takes vectors and aggregates apart for nothing, so they stay whole. */
static void lower_arithmetic(burin_pass_context *c)
{
    const burin_module *m = c->m;
    /* Lowering has given the main rules nothing new but offsets and the pieces of accesses. */
    const bool simplifies = burin_fit_accesses(c) || burin_take_census(m).has_integers;
    if (simplifies)
        burin_run_simplify(c);
    bool changed = burin_may_contain(m, BURIN_OP_AMUL) && burin_run_lower_amul(c);
    /* Constants in the immediates become constants added to an index, which drivers see through. */
    if (burin_may_contain(m, BURIN_OP_LOAD_SHARED)) {
        changed |= burin_run_reassociate_offsets(c);
        changed |= burin_run_fold_offsets(c);
    }
    changed |= burin_lower_numbers(c);
    const bool tidies = changed || !simplifies;
    changed = burin_apply_late_rules(c, tidies) && !tidies;
    if (burin_lower_lacking_math(c) || changed)
        burin_run_simplify_values(c);
    burin_run_sweep(c);
}

/* DXIL has no merge annotations, so a driver finds the constructs again in the graph. One that a
 * jump leaves other than by its end is the hard case, and vkd3d-proton miscompiles some. So the
 * function gets one return, as DXC's have, and jumps leave one loop or switch at a time. */
static void lower_exits(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_LOOP) && !burin_may_contain(m, BURIN_OP_SWITCH) &&
        !burin_may_contain(m, BURIN_OP_BLOCK))
        return;
    if (burin_may_contain(m, BURIN_OP_UNREACHABLE))
        burin_run_lower_unreachable(c);
    burin_run_lower_returns(c);
    burin_for_functions(func, m)
        if (burin_can_merge_returns(m, func))
            burin_lower_exits_for_graph(m, func);
    burin_check_after(m, "lowering exits");
}

void burin_lower_for_d3d12(burin_pass_context *c)
{
    settle_resources(c);
    if (burin_has_all_variables(c->m))
        lower_with_variables(c);
    lower_variables(c);
    lower_arithmetic(c);
    lower_exits(c);
    burin_check_machine_level(c);
}
