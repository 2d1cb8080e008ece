/* The order that takes an optimised module to machine level. What needs variables goes first, then
 * what takes them away, and arithmetic last, since addresses are arithmetic too. The main rules
 * undo the late ones, and numbering values undoes placement, so those end it. */
#include "passes/machine/machine.h"
#include "analysis/census.h"
#include "ir/capabilities.h"
#include "ir/ops_seen.h"
#include "passes/driver_hooks.h"
#include "passes/link/stage.h"
#include "passes/lower/math/math.h"
#include "passes/lower/numeric/numeric.h"
#include "passes/machine/access_shapes.h"
#include "passes/machine/addresses.h"

#include "pipeline/machine.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* Unrolling one loop may fix the trip count of another. */
enum { MAX_UNROLL_ROUNDS = 4, MAX_UNROLLED_TRIPS = 32, MAX_HINTED_SIZE = 2048 };

/* Flattening or lifting one branch may uncover another. */
enum { MAX_BRANCH_ROUNDS = 4 };

/* What one waterfall loop loads is all live at its end. */
enum { MAX_WATERFALL_COMPONENTS = 32 };

static bool has_variables(const burin_module *m, uint32_t storage)
{
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_storage_of(m, var) == storage)
            return true;
    return false;
}

/* Unlike burin_may_contain(), this forgets the instructions that have gone. */
static bool contains(const burin_module *m, burin_op op)
{
    if (burin_may_contain(m, op))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                if (burin_op_of(m, ref) == op)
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
static void admit_narrow_types(burin_pass_context *c)
{
    burin_module *m = c->m;
    const unsigned widths = burin_widths_in(m) & ~burin_lacking_widths(c->target);
    if (widths & BURIN_INT8)
        burin_require_capability(m, BURIN_CAPABILITY_INT8);
    if (widths & BURIN_INT16)
        burin_require_capability(m, BURIN_CAPABILITY_INT16);
    if (widths & BURIN_HALF)
        burin_require_capability(m, BURIN_CAPABILITY_FLOAT16);
}

void burin_prepare_for_machine(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_run_inline(c, .all = true);
    if (burin_steps_done(m) & BURIN_DID_IO)
        return;
    admit_narrow_types(c);
    if (has_variables(m, BURIN_STORAGE_CLASS_OUTPUT)) {
        burin_run_lower_initializers(c, .modes = BURIN_MODE_OUTPUT);
        burin_run_io_to_temporaries(c, .modes = BURIN_MODE_OUTPUT);
    }
    if (c->target->subgroup_size)
        burin_run_fix_subgroup_size(c);
    if (c->target->lacks_built_ins)
        burin_run_lower_system_values(c);
}

/* Small arrays become searches among values, and large ones scratch memory. */
static void lower_locals(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (!m->may_have_locals && !has_variables(m, BURIN_STORAGE_CLASS_PRIVATE))
        return;
    burin_run_vars_to_scratch(c);
    bool changed = burin_run_globals_to_locals(c);
    changed |= burin_run_lower_vector_index(c, .modes = BURIN_MODE_LOCAL);
    changed |= burin_run_lower_indirect(c, .modes = BURIN_MODE_LOCAL,
                                        .tree = BURIN_LOWER_INDIRECT_TREE_SELECT);
    /* An array whose last dynamic index died late has not been promoted yet. */
    if (changed || m->may_have_locals)
        burin_clean_up(c);
}

static bool unroll_small_loops(burin_pass_context *c, uint32_t size)
{
    const bool changed =
        burin_run_loop_unroll(c, .trips = MAX_UNROLLED_TRIPS, .size = size, .peel = true);
    return (c->m->may_have_locals &&
            burin_run_loop_unroll(c, .trips = MAX_UNROLLED_TRIPS / 8, .size = size / 4,
                                  .direct = BURIN_MODE_LOCAL)) ||
           changed;
}

/* Unrolling makes constants of the indices into local arrays, which can then stay in registers. */
static void unroll_loops(burin_pass_context *c)
{
    const uint32_t size = c->prefers_small ? 0 : c->target->largest_unrolled_loop;
    for (unsigned round = 0; round < MAX_UNROLL_ROUNDS && contains(c->m, BURIN_OP_LOOP); round++) {
        /* Fresh copies are mostly about to fold away, so the other loops wait a round. */
        if (!burin_run_loop_unroll(c, .hinted = true, .size = MAX_HINTED_SIZE, .peel = true) &&
            !(size && unroll_small_loops(c, size)))
            return;
        burin_finish(c);
    }
}

void burin_return_stored_results(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (burin_may_contain(m, BURIN_OP_MODF_STORE) || burin_may_contain(m, BURIN_OP_FREXP_STORE)) {
        burin_run_split_stored_results(c);
        burin_clean_up(c);
    }
}

void burin_lower_indexing(burin_pass_context *c)
{
    burin_run_lower_vector_index(c);
    burin_run_lower_indirect(c);
    if (burin_may_contain(c->m, BURIN_OP_PARAM))
        burin_run_limit_aggregate_phis(c);
    if (burin_run_make_copy_loops(c))
        burin_run_dce(c);
    lower_locals(c);
}

/* These make subgroup operations, and read the flags of barriers, that later passes take away. */
static void optimize_cooperation(burin_pass_context *c)
{
    const uint32_t wanted = c->target->optimizations;
    const bool scans = wanted & BURIN_OPTIMIZES_UNIFORM_SCANS;
    const bool atomics = wanted & BURIN_OPTIMIZES_UNIFORM_ATOMICS;
    if (wanted & BURIN_OPTIMIZES_BARRIERS)
        burin_run_opt_barriers(c);
    /* Joined atomics ask which fragments are helpers. */
    if ((scans || atomics) &&
        burin_run_opt_uniform_subgroup(c, .scans = scans, .atomics = atomics) &&
        c->target->lacks_built_ins)
        burin_run_lower_system_values(c);
}

static void lower_with_variables(burin_pass_context *c)
{
    const burin_module *m = c->m;
    unroll_loops(c);
    if (c->target->relaxed_at_16_bits && burin_run_lower_mediump(c))
        burin_clean_up(c);
    if (burin_has_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL))
        burin_run_lower_patch_initializers(c);
    if (c->target->input_attachments)
        burin_run_lower_input_attachments(c);
    if (c->state && c->state->has_multiview)
        burin_run_lower_multiview(c);
    if (burin_has_stage(m, BURIN_EXECUTION_MODEL_GEOMETRY) &&
        burin_run_lower_gs(c, .per_stream = true, .primitives = true, .vertices = true,
                           .overwrite = true))
        burin_clean_up(c);
    if (burin_has_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) &&
        burin_run_vectorize_tess_levels(c))
        burin_run_combine_stores(c);
    burin_return_stored_results(c);
    if (c->target->lacks_image_formats)
        burin_run_lower_image_formats(c);
    if (burin_may_contain(m, BURIN_OP_KILL) ||
        burin_may_contain(m, BURIN_OP_TERMINATE_INVOCATION) ||
        burin_may_contain(m, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION))
        burin_run_opt_discard(c);
    if (burin_widths_in(m) & burin_lacking_widths(c->target) && burin_lower_numbers(c))
        burin_clean_up(c);
    burin_run_infer_access(c);
    optimize_cooperation(c);
    if (burin_find_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL))
        burin_run_lower_memory_model(c);
    if (burin_may_contain(m, BURIN_OP_AMUL))
        burin_run_lower_amul(c);
    burin_run_shrink_stores(c, .images = c->target->partial_texels);
    if (may_be_non_uniform(m))
        burin_run_lower_non_uniform(c, .shared_loads = MAX_WATERFALL_COMPONENTS);
    burin_lower_texturing(c);
    burin_lower_invocations(c);
    burin_lower_indexing(c);
}

void burin_lower_memory(burin_pass_context *c)
{
    burin_run_explicit_layout(c);
    burin_run_lower_explicit_io(
        c,
        .modes = BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE | BURIN_MODE_SHARED | BURIN_MODE_UNIFORM |
                 BURIN_MODE_PUSH | BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL,
        .format = burin_needs_bounded_addresses(c) ? BURIN_BOUNDED : BURIN_OMITTED);
}

void burin_lower_mesh_stages(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (!burin_has_stage(m, BURIN_EXECUTION_MODEL_TASK_EXT) &&
        !burin_has_stage(m, BURIN_EXECUTION_MODEL_MESH_EXT) &&
        !burin_has_stage(m, BURIN_EXECUTION_MODEL_TASK_NV) &&
        !burin_has_stage(m, BURIN_EXECUTION_MODEL_MESH_NV))
        return;
    if (burin_may_contain(m, BURIN_OP_CALL))
        burin_run_inline(c, .all = true);
    if (!(burin_steps_done(m) & BURIN_DID_MESH))
        burin_run_lower_mesh(c);
}

static void lower_variables(burin_pass_context *c)
{
    burin_lower_memory(c);
    burin_lower_mesh_stages(c);
    burin_run_assign_io_locations(c);
    burin_run_lower_io(c, .split_64_bits = true);
    if (c->state) {
        burin_run_lower_vertex_fetch(c);
        if (c->target->blending)
            burin_run_lower_color_export(c);
        else if (burin_has_stage(c->m, BURIN_EXECUTION_MODEL_FRAGMENT))
            burin_run_lower_blend(c);
    }
    if (burin_has_stage(c->m, BURIN_EXECUTION_MODEL_FRAGMENT))
        burin_run_lower_fs_intrinsics(c);
    if (c->target->varying_built_ins)
        burin_run_built_ins_to_varyings(c);
    if (c->target->input_deltas)
        burin_run_lower_interpolation(c);
    if (c->target->rounded_conversions)
        burin_run_lower_rounding_modes(c);
    if (c->target->flat_textures)
        burin_run_lower_samplers(c);
    burin_run_lower_descriptors(c);
}

/* For after passes that leave branches alone. Scalar code then has no dead components or params. */
static void remove_dead_values(burin_pass_context *c)
{
    if (c->target->machine == BURIN_SCALAR_MACHINE)
        burin_run_trivial_dce(c);
    else
        burin_run_sweep(c);
}

static void tidy_values(burin_pass_context *c)
{
    burin_run_simplify_values(c);
    remove_dead_values(c);
}

static bool has_16_bits(const burin_module *m)
{
    return ~m->storage_only & (BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16);
}

static void simplify(burin_pass_context *c)
{
    burin_run_simplify(c);
    if (burin_may_branch(c->m))
        burin_run_sweep(c);
    else
        remove_dead_values(c);
}

static bool simplify_branches(burin_pass_context *c)
{
    const uint32_t limit = c->target->largest_flattened_if;
    const bool changed =
        limit && burin_run_peephole_select(c, .limit = limit, .expensive = true, .switches = true);
    return burin_run_opt_if(c, .conditions = false, .exits = true) || changed;
}

/* The rules for floats in this phase fire too rarely to pay for a walk of their own. */
static bool simplify_integers(burin_pass_context *c)
{
    const bool has_folded = burin_run_range_analysis(c);
    return burin_run_algebraic_before_fma(c, .repeat = false) || has_folded;
}

/* With the loads out of their way, more branches flatten; and that makes longer blocks, in which
 * more accesses merge. Moving and merging give the rules nothing new, so this does not simplify
 * after them, but returns true if the values need tidying. */
static bool optimize_scalars(burin_pass_context *c, burin_census found)
{
    const uint32_t wanted = c->target->optimizations;
    bool is_untidy = found.has_branches && burin_run_hoist_uniform_loads(c);
    bool changed = found.has_branches && simplify_branches(c);
    changed |= found.has_integers && simplify_integers(c);
    for (unsigned round = 1; changed; round++) {
        simplify(c);
        is_untidy = false;
        changed = found.has_branches && round < MAX_BRANCH_ROUNDS && simplify_branches(c);
    }
    if (found.has_branches && wanted & BURIN_OPTIMIZES_NARROW_PHIS && burin_run_narrow_phis(c))
        simplify(c);
    if (found.has_loops && !(wanted & BURIN_OPTIMIZES_CODE_MOTION))
        is_untidy |= burin_run_hoist_invariants(c);
    return burin_run_merge_accesses(c) || is_untidy;
}

bool burin_fit_accesses(burin_pass_context *c)
{
    const bool changed = burin_limits_accesses(c->target) && burin_run_legalize_accesses(c);
    return (c->target->scalar_io && burin_run_scalarize_io_intrinsics(c)) || changed;
}

static bool fold_into_accesses(burin_pass_context *c, bool has_integers)
{
    const burin_module *m = c->m;
    bool changed = burin_may_contain(m, BURIN_OP_AMUL) && burin_run_lower_amul(c);
    changed |= has_integers && burin_run_reassociate_offsets(c);
    changed |= m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE) &&
               burin_run_fold_io_offsets(c);
    if (burin_may_contain(m, BURIN_OP_LOAD_GLOBAL) || burin_may_contain(m, BURIN_OP_STORE_GLOBAL) ||
        burin_may_contain(m, BURIN_OP_LOAD_GLOBAL_CONSTANT) ||
        burin_may_contain(m, BURIN_OP_GLOBAL_ATOMIC))
        changed |= burin_run_lower_global_access(c);
    changed |= burin_run_fold_offsets(c);
    return (has_16_bits(m) && burin_run_fold_16bit_texture(c)) || changed;
}

/* One walk of the rules leaves such an operation if an expansion was too long for it. */
static bool has_lacking_operation(const burin_pass_context *c)
{
    const burin_module *m = c->m;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_lacks_feature_for(c, burin_op_of(m, ref)))
                return true;
    return false;
}

/* The main rules form fmix again, and the late ones do not know what each width lacks. */
bool burin_apply_late_rules(burin_pass_context *c, bool tidies)
{
    const burin_module *m = c->m;
    bool changed = burin_may_contain(m, BURIN_OP_REFLECT) && burin_run_lower_scalar_reflect(c);
    changed |= contains(m, BURIN_OP_FMIX) && burin_run_lower_flrp(c);
    if (burin_run_algebraic_late(c, .repeat = false, .values = tidies)) {
        changed = true;
        if (has_lacking_operation(c))
            burin_run_algebraic_late(c, .values = tidies);
    }
    if (!(burin_widths_in(m) & BURIN_WIDE_WIDTHS && burin_lower_numbers(c)))
        return changed;
    burin_run_algebraic_late(c, .values = tidies);
    return true;
}

static void scalarize_values(burin_pass_context *c)
{
    if (c->target->vector_size < burin_plain_vulkan.vector_size &&
        (burin_may_contain(c->m, BURIN_OP_EXTRACT_DYNAMIC) ||
         burin_may_contain(c->m, BURIN_OP_INSERT_DYNAMIC)))
        burin_run_lower_vector_index(c, .modes = BURIN_MODE_LOCAL);
    burin_run_lower_flrp(c);
    const burin_census found = burin_take_census(c->m);
    if (found.moves_aggregates)
        burin_run_split_aggregates(c);
    if (found.has_wide_params)
        burin_run_scalarize_phis(c, .all = true);
    /* This goes last, since it doubles the code. */
    burin_run_scalarize_alu(c);
}

static void lower_arithmetic(burin_pass_context *c)
{
    const burin_module *m = c->m;
    scalarize_values(c);
    /* Wide numbers wait for the addresses, but one walk can serve for this too. */
    if (!c->target->integer_division)
        burin_lower_division(c);
    simplify(c);
    const burin_census found = burin_take_census(m);
    bool changed = optimize_scalars(c, found);
    /* Merging has found the alignments, and packed narrow neighbours into words. */
    const bool has_fitted = burin_fit_accesses(c);
    if (has_fitted)
        simplify(c);
    changed |= fold_into_accesses(c, found.has_integers || has_fitted);
    if (burin_lower_numbers(c))
        simplify(c);
    changed |= burin_apply_late_rules(c, true);
    bool has_expanded = burin_run_scalarize_alu(c);
    has_expanded |= burin_lower_lacking_math(c);
    if (has_expanded)
        tidy_values(c);
    else if (changed)
        remove_dead_values(c);
    if (has_16_bits(m) && c->target->vector_size_16 > c->target->vector_size &&
        burin_run_vectorize_alu(c, .lanes = 2, .bits = 16, .min_bits = 16))
        tidy_values(c);
}

/* It must follow the last removal of dead code, which makes unused operands undefined. */
static void define_values(burin_pass_context *c)
{
    if (!c->target->undefined_values)
        burin_run_undef_to_zero(c);
}

void burin_lower_to_machine(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_reach_point(c, BURIN_POINT_BEFORE_LOWERING);
    if (burin_has_all_variables(m))
        lower_with_variables(c);
    lower_variables(c);
    /* A function that returns a pointer can be inlined now that that is a number. */
    if (burin_may_contain(m, BURIN_OP_CALL))
        burin_run_inline(c, .all = true);
    burin_reach_point(c, BURIN_POINT_AFTER_VARIABLES);
    lower_arithmetic(c);
    burin_reach_point(c, BURIN_POINT_AFTER_ARITHMETIC);
    if (c->target->preamble_size && burin_run_extract_preamble(c))
        burin_run_dce(c);
    if (c->target->optimizations & BURIN_OPTIMIZES_CODE_MOTION)
        burin_run_global_code_motion(c);
    const bool has_registers = c->target->machine == BURIN_VEC4_MACHINE;
    if (has_registers)
        burin_run_distribute_source_mods(c);
    define_values(c);
    if (!has_registers)
        burin_run_scalarize_constants(c);
    burin_run_sink(c);
    burin_run_move(c);
    if (c->target->booleans)
        burin_run_lower_bools(c);
    if (has_registers) {
        burin_run_vec_uses_to_dest(c);
        burin_run_out_of_ssa(c);
        burin_run_vec_to_moves(c);
        define_values(c);
    }
    burin_check_machine_level(c);
}
