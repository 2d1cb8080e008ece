/* The order that takes an optimised module to machine level. What needs variables goes first, then
 * what takes them away, and arithmetic last, since addresses are arithmetic too. The main rules
 * undo the late ones, and numbering values undoes placement, so those end it. */
#include "passes/machine/machine.h"
#include "ir/capabilities.h"
#include "passes/link/stage.h"
#include "passes/lower/numeric/numeric.h"
#include "passes/lower/scalarize.h"
#include "passes/opt/simplify/simplify.h"
#include "pipeline/registry.h"

#include <stdio.h>

static bool has_stage(const burin_module *m, uint32_t model)
{
    return m->stages_seen & burin_stage_bit(model);
}

static bool has_variables(const burin_module *m, uint32_t storage)
{
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_storage_of(m, var) == storage)
            return true;
    return false;
}

/* Far quicker than the analysis that lower-non-uniform starts with. */
static bool may_be_non_uniform(const burin_module *m)
{
    unsigned flags = 0;
    for (burin_ref ref = 0; ref < m->count; ref++)
        flags |= burin_at(m, ref)->flags;
    return flags & (BURIN_NON_UNIFORM | BURIN_NON_UNIFORM_TEXTURE);
}

/* What may only be stored in SPIR-V can be computed with here, if the target has its width. */
static void admit_narrow_types(burin_module *m)
{
    const unsigned widths = burin_widths_in(m) & ~burin_lacking_widths(m->target);
    if (widths & BURIN_INT8)
        burin_require_capability(m, BURIN_CAPABILITY_INT8);
    if (widths & BURIN_INT16)
        burin_require_capability(m, BURIN_CAPABILITY_INT16);
    if (widths & BURIN_HALF)
        burin_require_capability(m, BURIN_CAPABILITY_FLOAT16);
}

void burin_prepare_for_machine(const burin_manager *manager)
{
    burin_module *m = manager->m;
    burin_run_list(manager, "inline(all)");
    if (burin_steps_done(m) & BURIN_DID_IO)
        return;
    admit_narrow_types(m);
    if (has_variables(m, BURIN_STORAGE_CLASS_OUTPUT))
        burin_run_list(manager, "lower-initializers(modes=output),io-to-temporaries(modes=output)");
    if (m->target->lacks_built_ins)
        burin_run(manager, BURIN_PASS_LOWER_SYSTEM_VALUES);
}

/* Small arrays become searches among values, and large ones scratch memory. */
static void lower_locals(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    if (!m->may_have_locals && !has_variables(m, BURIN_STORAGE_CLASS_PRIVATE))
        return;
    burin_run(manager, BURIN_PASS_VARS_TO_SCRATCH);
    if (burin_run_list(manager, "globals-to-locals,lower-vector-index(modes=local),lower-indirect("
                                "modes=local,tree=select)"))
        burin_clean_up(manager);
}

static void merge_accesses(const burin_manager *manager)
{
    char pass[sizeof "vectorize-memory(granule=4294967295)"];
    snprintf(pass, sizeof pass, "vectorize-memory(granule=%u)", manager->m->target->buffer_granule);
    if (burin_run_list(manager, pass))
        burin_run_list(manager, "copy-prop,shrink-stores");
}

static void lower_with_variables(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    if (m->state && m->state->has_multiview)
        burin_run(manager, BURIN_PASS_LOWER_MULTIVIEW);
    if (has_stage(m, BURIN_EXECUTION_MODEL_GEOMETRY) &&
        burin_run_list(manager, "lower-gs(per-stream,primitives,vertices,overwrite)"))
        burin_clean_up(manager);
    if (has_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) &&
        burin_run(manager, BURIN_PASS_VECTORIZE_TESS_LEVELS))
        burin_run(manager, BURIN_PASS_COMBINE_STORES);
    if (burin_may_contain(m, BURIN_OP_MODF_STORE) || burin_may_contain(m, BURIN_OP_FREXP_STORE)) {
        burin_run_part(manager, BURIN_PASS_SCALARIZE_ALU, burin_split_stored_results);
        burin_clean_up(manager);
    }
    if (burin_may_contain(m, BURIN_OP_KILL) ||
        burin_may_contain(m, BURIN_OP_TERMINATE_INVOCATION) ||
        burin_may_contain(m, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION))
        burin_run(manager, BURIN_PASS_OPT_DISCARD);
    if (burin_widths_in(m) & burin_lacking_widths(m->target) && burin_lower_numbers(manager))
        burin_clean_up(manager);
    burin_run(manager, BURIN_PASS_INFER_ACCESS);
    if (burin_find_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL))
        burin_run(manager, BURIN_PASS_LOWER_MEMORY_MODEL);
    if (burin_may_contain(m, BURIN_OP_AMUL))
        burin_run(manager, BURIN_PASS_LOWER_AMUL);
    merge_accesses(manager);
    if (may_be_non_uniform(m))
        burin_run(manager, BURIN_PASS_LOWER_NON_UNIFORM);
    burin_run(manager, BURIN_PASS_LOWER_VECTOR_INDEX);
    burin_run(manager, BURIN_PASS_LOWER_INDIRECT);
    if (burin_may_contain(m, BURIN_OP_PARAM))
        burin_run_part(manager, BURIN_PASS_SCALARIZE_PHIS, burin_limit_aggregate_phis);
    lower_locals(manager);
}

static void lower_variables(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    burin_run_list(
        manager,
        "explicit-layout,lower-explicit-io(modes=local+private+shared+uniform+push+storage+global),"
        "assign-io-locations,lower-io(64-to-32)");
    if (m->state)
        burin_run_list(manager, "lower-vertex-fetch,lower-color-export");
    if (has_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT))
        burin_run(manager, BURIN_PASS_LOWER_FS_INTRINSICS);
    if (m->target->flat_textures)
        burin_run(manager, BURIN_PASS_LOWER_SAMPLERS);
    burin_run(manager, BURIN_PASS_LOWER_DESCRIPTORS);
}

static bool tidy_without_rules(burin_module *m)
{
    return burin_walk_module(m,
                             BURIN_COPY_PROP | BURIN_CONSTANT_FOLD | BURIN_CSE | BURIN_REMOVE_PHIS,
                             (burin_rewriter){0});
}

static void tidy(const burin_manager *manager)
{
    burin_run_part(manager, BURIN_PASS_SIMPLIFY, tidy_without_rules);
    burin_run(manager, BURIN_PASS_DCE);
}

static bool has_16_bits(const burin_module *m)
{
    return ~m->storage_only & (BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16);
}

static bool fold_into_accesses(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    bool changed = m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE) &&
                   burin_run(manager, BURIN_PASS_FOLD_IO_OFFSETS);
    if (burin_may_contain(m, BURIN_OP_LOAD_GLOBAL) || burin_may_contain(m, BURIN_OP_STORE_GLOBAL) ||
        burin_may_contain(m, BURIN_OP_LOAD_GLOBAL_CONSTANT) ||
        burin_may_contain(m, BURIN_OP_GLOBAL_ATOMIC))
        changed |= burin_run(manager, BURIN_PASS_LOWER_GLOBAL_ACCESS);
    changed |= burin_run(manager, BURIN_PASS_FOLD_OFFSETS);
    return (has_16_bits(m) && burin_run(manager, BURIN_PASS_FOLD_16BIT_TEXTURE)) || changed;
}

/* The rule for reflect goes through dot, which takes no scalars. */
static unsigned lanes_if_lone_reflection(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_REFLECT && burin_value_info(m, ref).rows == 1;
}

static bool expand_lone_reflections(burin_module *m)
{
    return burin_scalarize_where(m, lanes_if_lone_reflection);
}

/* The main rules form fmix again, and the late ones do not know what each width lacks. */
static bool apply_late_rules(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    bool changed = burin_may_contain(m, BURIN_OP_REFLECT) &&
                   burin_run_part(manager, BURIN_PASS_SCALARIZE_ALU, expand_lone_reflections);
    changed |= burin_run(manager, BURIN_PASS_LOWER_FLRP);
    changed |= burin_run(manager, BURIN_PASS_ALGEBRAIC_LATE);
    if (!(burin_widths_in(m) & BURIN_WIDE_WIDTHS && burin_lower_numbers(manager)))
        return changed;
    burin_run(manager, BURIN_PASS_ALGEBRAIC_LATE);
    return true;
}

static void lower_arithmetic(const burin_manager *manager)
{
    const burin_module *m = manager->m;
    burin_run_list(manager, "lower-flrp,scalarize-alu");
    burin_run_part(manager, BURIN_PASS_SCALARIZE_PHIS, burin_split_aggregates);
    if (burin_may_contain(m, BURIN_OP_PARAM))
        burin_run_list(manager, "scalarize-phis(all)");
    /* Wide numbers wait for the addresses, but one walk can serve for this too. */
    if (!m->target->integer_division)
        burin_run_list(manager, "div-by-constant,lower-idiv");
    burin_run_list(manager, "simplify,sweep");
    bool changed = fold_into_accesses(manager);
    if (burin_lower_numbers(manager))
        burin_run_list(manager, "simplify,sweep");
    changed |= apply_late_rules(manager);
    changed |= burin_run(manager, BURIN_PASS_SCALARIZE_ALU);
    if (changed)
        tidy(manager);
    if (has_16_bits(m) && m->target->vector_size_16 > m->target->vector_size &&
        burin_run_list(manager, "vectorize-alu(lanes=2,bits=16)"))
        tidy(manager);
}

void burin_lower_to_machine(const burin_manager *manager)
{
    burin_module *m = manager->m;
    if (!(burin_steps_done(m) &
          (BURIN_DID_IO | BURIN_DID_EXPLICIT_IO | BURIN_DID_SAMPLERS | BURIN_DID_DESCRIPTORS)))
        lower_with_variables(manager);
    lower_variables(manager);
    /* A function that returns a pointer can be inlined now that that is a number. */
    if (burin_may_contain(m, BURIN_OP_CALL))
        burin_run_list(manager, "inline(all)");
    lower_arithmetic(manager);
    if (m->target->machine == BURIN_VEC4_MACHINE)
        burin_run_list(manager,
                       "distribute-source-mods,sink,move,vec-uses-to-dest,out-of-ssa,vec-to-moves");
    else
        burin_run_list(manager, "scalarize-constants,sink,move");
    burin_check_machine_level(m);
}
