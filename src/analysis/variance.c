/* The sources of divergence. Where divergence starts and stops. Being reorderable does not make an
 * operation uniform, since each invocation has fixed state of its own; so what is not listed here
 * diverges. */
#include "analysis/alias.h"
#include "analysis/divergence.h"
#include "analysis/pointers.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/scopes.h"

enum { IMAGE_DIM = 1, DIM_SUBPASS_DATA = 6 };

static burin_variance follows_if(bool holds)
{
    return holds ? BURIN_VARIES_WITH_OPERANDS : BURIN_ALWAYS_DIVERGENT;
}

static bool shades_one_primitive(const burin_module *m, const burin_divergence_query *query)
{
    return query->has_one_primitive && !query->spans_group &&
           m->stages_seen == burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT);
}

/* `built_in` is BURIN_NO_DECORATION for an input that is none. */
static bool is_uniform_input(const burin_module *m, const burin_divergence_query *query,
                             uint32_t built_in, bool is_flat)
{
    const bool has_one_primitive = shades_one_primitive(m, query);
    switch (built_in) {
    case BURIN_BUILT_IN_NUM_WORKGROUPS:
    case BURIN_BUILT_IN_WORKGROUP_SIZE:
    case BURIN_BUILT_IN_WORKGROUP_ID:
    case BURIN_BUILT_IN_NUM_SUBGROUPS:
    case BURIN_BUILT_IN_DRAW_INDEX:
    case BURIN_BUILT_IN_DEVICE_INDEX:
    case BURIN_BUILT_IN_PATCH_VERTICES:
    case BURIN_BUILT_IN_LAUNCH_SIZE_KHR:
        return true;
    case BURIN_BUILT_IN_SUBGROUP_ID:
    case BURIN_BUILT_IN_SUBGROUP_SIZE:
    case BURIN_BUILT_IN_BASE_VERTEX:
    case BURIN_BUILT_IN_BASE_INSTANCE:
        return !query->spans_group;
    case BURIN_BUILT_IN_PRIMITIVE_ID:
    case BURIN_BUILT_IN_FRONT_FACING:
    case BURIN_BUILT_IN_LAYER:
    case BURIN_BUILT_IN_VIEWPORT_INDEX:
    case BURIN_BUILT_IN_VIEW_INDEX:
        return has_one_primitive;
    case BURIN_NO_DECORATION:
        return has_one_primitive && is_flat;
    default:
        return false;
    }
}

/* Invocations that read one place together get one answer, or else there is a race. */
static bool reads_alike(const burin_module *m, const burin_divergence_query *query, burin_ref read)
{
    return !query->spans_group && !burin_is_volatile(m, read);
}

static bool loads_alike(const burin_module *m, const burin_divergence_query *query, burin_ref load)
{
    const burin_ref pointer = burin_arg(m, load, 0);
    const burin_ref root = burin_root_of(m, pointer);
    switch (burin_mode_of(m, pointer)) {
    case BURIN_MODE_INPUT:
        return burin_op_of(m, root) == BURIN_OP_VAR &&
               is_uniform_input(
                   m, query, burin_built_in_of(m, root),
                   burin_is_decorated(m, root, BURIN_DECORATION_FLAT) ||
                       burin_is_decorated(m, root, BURIN_DECORATION_PER_PRIMITIVE_EXT));
    case BURIN_MODE_UNIFORM:
        return burin_storage_of(m, pointer) != BURIN_STORAGE_CLASS_UNIFORM ||
               burin_op_of(m, root) != BURIN_OP_VAR || burin_loads_fixed_state(m, load) ||
               reads_alike(m, query, load);
    case BURIN_MODE_PUSH:
        return true;
    case BURIN_MODE_STORAGE:
    case BURIN_MODE_GLOBAL:
    case BURIN_MODE_SHARED:
        return burin_loads_fixed_state(m, load) || reads_alike(m, query, load);
    default:
        return false;
    }
}

/* An attachment is read at the fragment's own place. */
static bool is_plain_image(const burin_module *m, burin_ref image)
{
    const burin_ref type = burin_type_of(m, image);
    return burin_op_of(m, type) == BURIN_OP_TYPE_IMAGE &&
           burin_literal_arg(m, type, IMAGE_DIM) < DIM_SUBPASS_DATA;
}

static bool gives_one_answer(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_category_of(op) == BURIN_CATEGORY_SUBGROUP_ARITHMETIC)
        return burin_literal_arg(m, ref, 1) == BURIN_GROUP_REDUCE;
    switch (op) {
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
    case BURIN_OP_SUBGROUP_BALLOT:
    case BURIN_OP_SUBGROUP_ALL_KHR:
    case BURIN_OP_SUBGROUP_ANY_KHR:
    case BURIN_OP_SUBGROUP_ALL_EQUAL_KHR:
    case BURIN_OP_SUBGROUP_FIRST_INVOCATION_KHR:
    case BURIN_OP_SUBGROUP_BALLOT_KHR:
        return true;
    case BURIN_OP_SUBGROUP_SHUFFLE:
        return burin_has_flag(m, burin_arg(m, ref, 2), BURIN_GLOBAL);
    default:
        return false;
    }
}

static bool depends_only_on_operands(burin_op op)
{
    const burin_op_row *row = &burin_op_table[op];
    if (row->signature || burin_op_is(op, BURIN_MOVES_DATA) ||
        burin_category_of(op) == BURIN_CATEGORY_IMAGE_HANDLE)
        return true;
    switch (op) {
    case BURIN_OP_VAR:
    case BURIN_OP_DEREF:
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case BURIN_OP_CONVERT_PTR_TO_U:
    case BURIN_OP_CONVERT_U_TO_PTR:
    case BURIN_OP_ARRAY_LENGTH:
    case BURIN_OP_IMAGE_TEXEL_POINTER:
    case BURIN_OP_IMAGE_FETCH:
    case BURIN_OP_IMAGE_QUERY_SIZE:
    case BURIN_OP_IMAGE_QUERY_SIZE_LOD:
    case BURIN_OP_IMAGE_QUERY_LEVELS:
    case BURIN_OP_IMAGE_QUERY_SAMPLES:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_LSB:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_MSB:
        return true;
    default:
        /* A derivative is undefined in just those quads that are not whole. */
        return row->properties & BURIN_IS_TEXTURE && row->properties & BURIN_REORDERABLE;
    }
}

/* Each invocation holds other elements of it. */
static bool is_spread_out(const burin_module *m, burin_ref type)
{
    const burin_op op = burin_op_of(m, burin_without_arrays(m, type));
    return op == BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR || op == BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV;
}

/* Its callback says whether uniform sources give a uniform result, or any sources do. */
static burin_variance of_foreign(const burin_module *m, const burin_divergence_query *query,
                                 burin_ref ref)
{
    for (uint64_t given = 0; given < 2 && !query->spans_group; given++) {
        uint64_t facts[BURIN_MAX_CALLBACK_INPUTS];
        uint64_t is_uniform = 0;
        for (unsigned i = 0; i < BURIN_MAX_SOURCES; i++)
            facts[i] = given;
        if (burin_ask_hook(m, ref, BURIN_CALLBACK_UNIFORM, facts, &is_uniform) && is_uniform)
            return given ? BURIN_VARIES_WITH_OPERANDS : BURIN_ALWAYS_UNIFORM;
    }
    return BURIN_ALWAYS_DIVERGENT;
}

static burin_variance of_intrinsic(const burin_module *m, const burin_divergence_query *query,
                                   burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    switch (burin_intrinsic_row_of(op)->divergence) {
    case BURIN_DIVERGENCE_NEVER:
        return BURIN_ALWAYS_UNIFORM;
    case BURIN_DIVERGENCE_WITH_SOURCES:
        return BURIN_VARIES_WITH_OPERANDS;
    case BURIN_DIVERGENCE_WITH_MEMORY:
        return follows_if(burin_is_reorderable(m, ref) || burin_loads_fixed_state(m, ref) ||
                          reads_alike(m, query, ref));
    case BURIN_DIVERGENCE_WITH_PRIMITIVE:
        return follows_if(
            shades_one_primitive(m, query) &&
            (op != BURIN_OP_LOAD_INPUT ||
             burin_index(m, ref, BURIN_INDEX_IO) & (BURIN_IO_FLAT | BURIN_IO_PER_PRIMITIVE)));
    case BURIN_DIVERGENCE_BY_BUILT_IN:
        return follows_if(
            is_uniform_input(m, query, burin_index(m, ref, BURIN_KIND_BUILT_IN), false));
    default:
        return BURIN_ALWAYS_DIVERGENT;
    }
}

burin_variance burin_variance_of(const burin_module *m, const burin_divergence_query *query,
                                 burin_ref ref)
{
    const burin_variance told =
        query->variance_of ? query->variance_of(query->user, m, ref) : BURIN_NO_OPINION;
    if (told != BURIN_NO_OPINION)
        return told;
    if (is_spread_out(m, burin_type_of(m, ref)))
        return BURIN_ALWAYS_DIVERGENT;
    if (gives_one_answer(m, ref))
        return query->spans_group ? BURIN_ALWAYS_DIVERGENT : BURIN_ALWAYS_UNIFORM;
    if (burin_is_custom(burin_op_of(m, ref)))
        return of_foreign(m, query, ref);
    if (burin_is_intrinsic(burin_op_of(m, ref)))
        return of_intrinsic(m, query, ref);
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_REGISTER:
        return follows_if(!query->spans_group &&
                          burin_is_decorated(m, ref, BURIN_DECORATION_UNIFORM));
    case BURIN_OP_LOAD_REGISTER:
        return BURIN_VARIES_WITH_OPERANDS;
    case BURIN_OP_LOAD:
        return follows_if(loads_alike(m, query, ref));
    case BURIN_OP_IMAGE_READ:
        return follows_if(is_plain_image(m, burin_arg(m, ref, 0)) && reads_alike(m, query, ref));
    case BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT:
        return follows_if(!query->spans_group &&
                          burin_literal_arg(m, ref, 1) == BURIN_GROUP_REDUCE);
    default:
        return follows_if(depends_only_on_operands(burin_op_of(m, ref)) &&
                          (!burin_is(m, ref, BURIN_READS_FIXED_STATE) ||
                           !burin_reads_changing_state(m, ref) || reads_alike(m, query, ref)));
    }
}
