/* The reader checks the types of the operations that -O looks into, and only carries the rest.
 * Lowerings take image, atomic and subgroup operations apart, and rewrite some built-ins, so
 * they check those first. */
#include "analysis/texture_access.h"
#include "ir/capabilities.h"
#include "ir/location.h"
#include "passes/lower/legalize/legalize.h"
#include "passes/lower/subgroups/subgroups.h"

typedef enum kind { ANY_NUMBER, BOOL, INTEGER, FLOAT } kind;

/* An operand that is 0 is left out, and so suits. */
static bool is(const burin_module *m, burin_ref value, kind wanted, uint32_t least, uint32_t most)
{
    if (!value)
        return true;
    if (!burin_is_ref(value) || !burin_is_value(m, value))
        return false;
    const burin_type_info info = burin_value_info(m, value);
    const kind own = burin_is_integer(info)           ? INTEGER
                     : info.kind == BURIN_CLASS_FLOAT ? FLOAT
                                                      : BOOL;
    return info.kind != BURIN_CLASS_OTHER && !info.columns && info.rows >= least &&
           info.rows <= most &&
           (wanted == ANY_NUMBER || (wanted == own && info.kind != BURIN_CLASS_ENCODED_FLOAT));
}

static bool are_alike(const burin_module *m, burin_ref a, burin_ref b)
{
    const burin_type_info x = burin_value_info(m, a);
    const burin_type_info y = burin_value_info(m, b);
    return is(m, a, ANY_NUMBER, y.rows, y.rows) && is(m, b, ANY_NUMBER, 1, 4) && x.bits == y.bits &&
           (x.kind == y.kind || (burin_is_integer(x) && burin_is_integer(y)));
}

static bool are_offsets(const burin_module *m, burin_ref offsets, uint32_t axes)
{
    const burin_ref type = burin_type_of(m, offsets);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_ARRAY || burin_member_count(m, type) != 4)
        return false;
    const burin_type_info info = burin_info(m, burin_arg(m, type, 0));
    return burin_is_integer(info) && info.rows == axes && !info.columns;
}

static bool suits_image(const burin_module *m, burin_ref inst, const burin_texture_access *a)
{
    const uint32_t axes = a->type.axes;
    const kind coordinates = a->sampler ? FLOAT : INTEGER;
    const bool holds_layer = a->type.is_arrayed && (a->sampler || a->type.dim != BURIN_DIM_CUBE);
    const bool gives_one = a->reference && a->action == BURIN_TEXTURE_SAMPLE;
    const uint32_t least = a->action == BURIN_TEXTURE_READ || gives_one ? 1 : 4;
    const burin_type_info texel = burin_value_info(m, a->texel ? a->texel : inst);
    return a->coordinate &&
           (a->is_sparse || (texel.bits == 64) == (burin_info(m, a->type.texel).bits == 64)) &&
           is(m, a->coordinate, coordinates, axes + holds_layer + a->is_projective, 4) &&
           is(m, a->reference, FLOAT, 1, 1) && is(m, a->component, INTEGER, 1, 1) &&
           is(m, a->bias, FLOAT, 1, 1) && is(m, a->lod, coordinates, 1, 1) &&
           is(m, a->dx, FLOAT, axes, axes) && is(m, a->dy, FLOAT, axes, axes) &&
           is(m, a->offset, INTEGER, axes, axes) && is(m, a->sample, INTEGER, 1, 1) &&
           is(m, a->min_lod, FLOAT, 1, 1) &&
           (!a->offsets ||
            (a->action == BURIN_TEXTURE_GATHER && are_offsets(m, a->offsets, axes))) &&
           (a->texel ? is(m, a->texel, ANY_NUMBER, 1, 4)
                     : a->is_sparse || is(m, inst, ANY_NUMBER, least, gives_one ? 1 : 4));
}

static bool suits_atomic(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    const burin_ref pointer = burin_arg(m, inst, 0);
    if (!burin_is_pointer(m, pointer) || !burin_pointee_of(m, pointer))
        return burin_is_pointer(m, pointer);
    const burin_type_info held = burin_info(m, burin_pointee_of(m, pointer));
    const bool exchanges =
        op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE || op == BURIN_OP_ATOMIC_COMPARE_EXCHANGE_WEAK;
    const bool moves =
        op == BURIN_OP_ATOMIC_LOAD || op == BURIN_OP_ATOMIC_STORE || op == BURIN_OP_ATOMIC_EXCHANGE;
    const bool takes_floats = op == BURIN_OP_ATOMIC_FADD_EXT || op == BURIN_OP_ATOMIC_FMIN_EXT ||
                              op == BURIN_OP_ATOMIC_FMAX_EXT;
    const kind wanted = held.kind == BURIN_CLASS_FLOAT ? FLOAT : INTEGER;
    bool suits =
        (moves || takes_floats == (wanted == FLOAT)) && (burin_is_integer(held) || wanted == FLOAT);
    for (uint32_t i = 3U + exchanges; i <= burin_arg_count(m, inst) && suits; i++) {
        const burin_ref value = i < burin_arg_count(m, inst) ? burin_arg(m, inst, i) : inst;
        suits =
            !burin_is(m, value, BURIN_HAS_TYPE) || (is(m, value, wanted, held.rows, held.rows) &&
                                                    burin_value_info(m, value).bits == held.bits);
    }
    return suits;
}

static bool is_ballot(const burin_module *m, burin_ref value)
{
    return is(m, value, INTEGER, 4, 4) && burin_value_info(m, value).bits == 32;
}

static bool is_word(const burin_module *m, burin_ref value)
{
    return is(m, value, INTEGER, 1, 1) && burin_value_info(m, value).bits == 32;
}

/* `first` is the first operand after the scope, which the older instructions lack. */
static bool suits_subgroup(const burin_module *m, burin_ref inst, uint32_t first)
{
    const burin_op op = burin_op_of(m, inst);
    const uint32_t count = burin_arg_count(m, inst);
    first += first < count && !burin_is_ref(burin_arg(m, inst, first));
    const burin_ref x = first < count ? burin_arg(m, inst, first) : 0;
    const burin_ref y = first + 1 < count ? burin_arg(m, inst, first + 1) : 0;
    if (!is(m, y, INTEGER, 1, 1))
        return false;
    switch (op) {
    case BURIN_OP_SUBGROUP_ELECT:
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
    case BURIN_OP_SUBGROUP_ALL_KHR:
    case BURIN_OP_SUBGROUP_ANY_KHR:
        return is(m, inst, BOOL, 1, 1) && is(m, x, BOOL, 1, 1);
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
    case BURIN_OP_SUBGROUP_ALL_EQUAL_KHR:
        return is(m, inst, BOOL, 1, 1) && is(m, x, ANY_NUMBER, 1, 4);
    case BURIN_OP_SUBGROUP_BALLOT:
    case BURIN_OP_SUBGROUP_BALLOT_KHR:
        return is_ballot(m, inst) && is(m, x, BOOL, 1, 1);
    case BURIN_OP_SUBGROUP_INVERSE_BALLOT:
    case BURIN_OP_SUBGROUP_BALLOT_BIT_EXTRACT:
        return is(m, inst, BOOL, 1, 1) && is_ballot(m, x);
    case BURIN_OP_SUBGROUP_BALLOT_BIT_COUNT:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_LSB:
    case BURIN_OP_SUBGROUP_BALLOT_FIND_MSB:
        return is(m, inst, INTEGER, 1, 1) && is_ballot(m, x);
    case BURIN_OP_SUBGROUP_LOGICAL_AND:
    case BURIN_OP_SUBGROUP_LOGICAL_OR:
    case BURIN_OP_SUBGROUP_LOGICAL_XOR:
        return is(m, inst, BOOL, 1, 4) && are_alike(m, inst, x) && (!y || is_word(m, y));
    case BURIN_OP_SUBGROUP_FADD:
    case BURIN_OP_SUBGROUP_FMUL:
    case BURIN_OP_SUBGROUP_FMIN:
    case BURIN_OP_SUBGROUP_FMAX:
        return is(m, inst, FLOAT, 1, 4) && are_alike(m, inst, x) && (!y || is_word(m, y));
    default:
        if (burin_category_of(op) == BURIN_CATEGORY_SUBGROUP_ARITHMETIC &&
            (!is(m, inst, INTEGER, 1, 4) || (y && !is_word(m, y))))
            return false;
        return x && are_alike(m, inst, x);
    }
}

static bool suits(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    burin_texture_access access;
    if (burin_category_of(op) == BURIN_CATEGORY_ATOMIC)
        return suits_atomic(m, inst);
    if (burin_category_of(op) == BURIN_CATEGORY_DERIVATIVE)
        return is(m, inst, FLOAT, 1, 4) && are_alike(m, inst, burin_arg(m, inst, 0));
    if (burin_is_core_subgroup_op(op) || burin_core_subgroup_form(op) != BURIN_OP_NONE)
        return suits_subgroup(m, inst, burin_is_core_subgroup_op(op));
    return !burin_read_any_texture_access(m, inst, &access) || suits_image(m, inst, &access);
}

bool burin_check_carried_operands(burin_module *m, burin_ref inst)
{
    if (burin_is_arithmetic(burin_op_of(m, inst)) || suits(m, inst))
        return true;
    char place[BURIN_MAX_LOCATION_LENGTH];
    burin_format_location(m, inst, place, sizeof place);
    return burin_fail_invalid(m, "%sthe operands of %s do not suit it", place,
                              burin_op_name(m, inst));
}

static bool suits_built_in(uint32_t built_in, burin_type_info info)
{
    const bool has_floats = info.kind == BURIN_CLASS_FLOAT && info.bits == 32 && !info.columns;
    switch (built_in) {
    case BURIN_BUILT_IN_POSITION:
    case BURIN_BUILT_IN_FRAG_COORD:
        return has_floats && info.rows == 4;
    case BURIN_BUILT_IN_POINT_COORD:
        return has_floats && info.rows == 2;
    case BURIN_BUILT_IN_POINT_SIZE:
    case BURIN_BUILT_IN_CLIP_DISTANCE:
    case BURIN_BUILT_IN_CULL_DISTANCE:
        return has_floats && info.rows == 1;
    case BURIN_BUILT_IN_FRONT_FACING:
    case BURIN_BUILT_IN_HELPER_INVOCATION:
        return info.kind == BURIN_CLASS_BOOL && info.rows == 1;
    default:
        return true;
    }
}

/* `type` is 0 for a member that does not exist. */
static void check_built_in(burin_module *m, uint32_t built_in, burin_ref type)
{
    if (built_in == BURIN_BUILT_IN_CLIP_DISTANCE || built_in == BURIN_BUILT_IN_CULL_DISTANCE)
        type = burin_without_arrays(m, type);
    if (!type || !suits_built_in(built_in, burin_info(m, type)))
        burin_fail_invalid(m, "a built-in has the wrong type, or is a member that does not exist");
}

static void check_built_ins(burin_module *m, burin_ref var)
{
    /* Some stages have an array of vertices. */
    const burin_ref block = burin_without_arrays(m, burin_pointee_of(m, var));
    check_built_in(m, burin_built_in_of(m, var), block);
    burin_for_decorations(decoration, m, block)
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_DECORATE &&
            burin_decoration_kind(m, decoration) == BURIN_DECORATION_BUILT_IN)
            check_built_in(m, burin_literal_arg(m, decoration, 3),
                           burin_member_type(m, block, burin_literal_arg(m, decoration, 1)));
}

static bool counts_for_mesh(burin_op op)
{
    return op == BURIN_OP_EMIT_MESH_TASKS_EXT || op == BURIN_OP_SET_MESH_OUTPUTS_EXT ||
           op == BURIN_OP_WRITE_PACKED_PRIMITIVE_INDICES4X8NV;
}

/* A payload may follow the counts. */
static void check_mesh_counts(burin_module *m, burin_ref ref)
{
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && i < 3; i++) {
        const burin_type_info info = burin_value_info(m, burin_arg(m, ref, i));
        if (!burin_is_integer(info) || !burin_is_scalar(info) || info.bits != 32)
            burin_fail_invalid(m, "%s takes 32-bit integers", burin_op_name(m, ref));
    }
}

static void check_instruction(burin_module *m, burin_ref ref, bool has_extended_subgroups)
{
    const burin_op op = burin_op_of(m, ref);
    if (counts_for_mesh(op))
        check_mesh_counts(m, ref);
    else if (burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS ||
             (burin_is(m, ref, BURIN_CONVERGENT) && !has_extended_subgroups))
        burin_check_carried_operands(m, ref);
}

void burin_check_before_lowering(burin_module *m)
{
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT ||
            burin_storage_of(m, var) == BURIN_STORAGE_CLASS_INPUT)
            check_built_ins(m, var);
    /* These allow more than suits_subgroup() does. */
    const bool is_extended = burin_find_capability(m, BURIN_CAPABILITY_LONG_VECTOR_EXT) ||
                             burin_find_capability(m, BURIN_CAPABILITY_SUBGROUP_PARTITIONED_EXT);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            check_instruction(m, ref, is_extended);
}
