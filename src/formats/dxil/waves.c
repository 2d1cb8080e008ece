/* What invocations do together: wave and quad operations, derivatives and barriers; and the system
 * values that say where an invocation is among the others. */
#include "formats/dxil/code.h"
#include "ir/scopes.h"

enum barrier_mode { SYNC_GROUP = 1, FENCE_UAVS = 2, FENCE_GROUP_UAVS = 4, FENCE_SHARED = 8 };

enum { HELPERS_MODEL = 7 };

/* The constant arguments of the reductions. */
enum { SUM, PRODUCT, MINIMUM, MAXIMUM };
enum { BIT_AND, BIT_OR, BIT_XOR };
enum { SIGNED, UNSIGNED };

/* The scope of a subgroup operation is its first operand. */
enum { VALUE = 1, SCAN_KIND = 1, SCANNED_VALUE = 2 };

/* Calls `op` for each component of an operand, with up to two more arguments. */
static void call_for_each(burin_dxil_writer *w, burin_ref inst, uint32_t operand, burin_dx_op op,
                          burin_llvm_value second, burin_llvm_value third)
{
    const burin_llvm_type type = burin_dxil_type_of(w, inst);
    for (uint32_t i = 0; i < burin_value_info(w->m, inst).rows; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(
                w, inst, i,
                burin_dxil_call(w, op, type, burin_dxil_arg(w, inst, operand, i), second, third));
}

static void reduce(burin_dxil_writer *w, burin_ref inst, burin_dx_op op, uint32_t kind,
                   uint32_t sign)
{
    const uint32_t scan = burin_literal_arg(w->m, inst, SCAN_KIND);
    const bool is_prefix =
        scan == BURIN_GROUP_EXCLUSIVE_SCAN && op == BURIN_DX_WAVE_ACTIVE_OP && kind <= PRODUCT;
    if (scan != BURIN_GROUP_REDUCE && !is_prefix)
        burin_dxil_refuse(w, "Direct3D has no such scan");
    call_for_each(w, inst, SCANNED_VALUE, is_prefix ? BURIN_DX_WAVE_PREFIX_OP : op,
                  burin_dxil_i8(w, kind), burin_dxil_i8(w, sign));
}

static bool write_reduction(burin_dxil_writer *w, burin_ref inst)
{
    static const struct {
        uint16_t op;
        uint8_t call, kind, sign;
    } reductions[] = {
        {BURIN_OP_SUBGROUP_IADD, BURIN_DX_WAVE_ACTIVE_OP, SUM, UNSIGNED},
        {BURIN_OP_SUBGROUP_FADD, BURIN_DX_WAVE_ACTIVE_OP, SUM, SIGNED},
        {BURIN_OP_SUBGROUP_IMUL, BURIN_DX_WAVE_ACTIVE_OP, PRODUCT, UNSIGNED},
        {BURIN_OP_SUBGROUP_FMUL, BURIN_DX_WAVE_ACTIVE_OP, PRODUCT, SIGNED},
        {BURIN_OP_SUBGROUP_SMIN, BURIN_DX_WAVE_ACTIVE_OP, MINIMUM, SIGNED},
        {BURIN_OP_SUBGROUP_UMIN, BURIN_DX_WAVE_ACTIVE_OP, MINIMUM, UNSIGNED},
        {BURIN_OP_SUBGROUP_FMIN, BURIN_DX_WAVE_ACTIVE_OP, MINIMUM, SIGNED},
        {BURIN_OP_SUBGROUP_SMAX, BURIN_DX_WAVE_ACTIVE_OP, MAXIMUM, SIGNED},
        {BURIN_OP_SUBGROUP_UMAX, BURIN_DX_WAVE_ACTIVE_OP, MAXIMUM, UNSIGNED},
        {BURIN_OP_SUBGROUP_FMAX, BURIN_DX_WAVE_ACTIVE_OP, MAXIMUM, SIGNED},
        {BURIN_OP_SUBGROUP_BITWISE_AND, BURIN_DX_WAVE_ACTIVE_BIT, BIT_AND, 0},
        {BURIN_OP_SUBGROUP_BITWISE_OR, BURIN_DX_WAVE_ACTIVE_BIT, BIT_OR, 0},
        {BURIN_OP_SUBGROUP_BITWISE_XOR, BURIN_DX_WAVE_ACTIVE_BIT, BIT_XOR, 0},
    };
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++)
        if (reductions[i].op == burin_op_of(w->m, inst)) {
            reduce(w, inst, reductions[i].call, reductions[i].kind, reductions[i].sign);
            return true;
        }
    return false;
}

static void write_all_equal(burin_dxil_writer *w, burin_ref inst)
{
    const burin_ref value = burin_arg(w->m, inst, VALUE);
    const burin_llvm_type type = burin_dxil_type_of(w, value);
    burin_llvm_value all = 0;
    for (uint32_t i = 0; i < burin_value_info(w->m, value).rows; i++) {
        const burin_llvm_value equal =
            burin_dxil_call(w, BURIN_DX_WAVE_ACTIVE_ALL_EQUAL, type, burin_dxil_get(w, value, i));
        all = i ? burin_llvm_binary(w->llvm, BURIN_LLVM_AND, all, equal, false) : equal;
    }
    burin_dxil_set(w, inst, 0, all);
}

static void write_ballot(burin_dxil_writer *w, burin_ref inst)
{
    const burin_llvm_value words = burin_dxil_call(w, BURIN_DX_WAVE_ACTIVE_BALLOT, BURIN_LLVM_VOID,
                                                   burin_dxil_arg(w, inst, VALUE, 0));
    for (uint32_t i = 0; i < burin_value_info(w->m, inst).rows; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i, burin_llvm_extract(w->llvm, words, i));
}

static void read_lane(burin_dxil_writer *w, burin_ref inst, burin_dx_op op)
{
    call_for_each(
        w, inst, VALUE, op,
        burin_dxil_resize(w, burin_dxil_arg(w, inst, VALUE + 1, 0), BURIN_LLVM_I32, false), 0);
}

static uint32_t constant_operand(burin_dxil_writer *w, burin_ref inst, uint32_t operand)
{
    uint64_t known = 0;
    if (!burin_llvm_known(w->llvm, burin_dxil_arg(w, inst, operand, 0), &known))
        burin_dxil_refuse(w, "an operand that must be a constant is not one");
    return (uint32_t)known;
}

static void set_to_call(burin_dxil_writer *w, burin_ref inst, burin_dx_op op,
                        burin_llvm_value argument)
{
    burin_dxil_set(w, inst, 0, burin_dxil_call(w, op, BURIN_LLVM_VOID, argument));
}

static void write_derivative(burin_dxil_writer *w, burin_ref inst)
{
    static const burin_dx_op ops[2][2] = {{BURIN_DX_DERIV_COARSE_X, BURIN_DX_DERIV_COARSE_Y},
                                          {BURIN_DX_DERIV_FINE_X, BURIN_DX_DERIV_FINE_Y}};
    const unsigned variant = burin_op_table[burin_op_of(w->m, inst)].variant;
    const burin_dx_op op =
        ops[(variant & BURIN_VARIANT_FINE) != 0][(variant & BURIN_VARIANT_ALONG_Y) != 0];
    if (variant & BURIN_VARIANT_ALONG_X && variant & BURIN_VARIANT_ALONG_Y)
        burin_dxil_refuse(w, "Direct3D has no such operation");
    for (uint32_t i = 0; i < burin_value_info(w->m, inst).rows; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i, burin_dxil_call_unary(w, op, burin_dxil_arg(w, inst, 0, i)));
}

/* The lanes of a wave run in step, so a barrier among them is only its fence. Outside workgroups
 * there is one kind of fence, and a hull shader's phases are ordered without any. */
static void write_barrier(burin_dxil_writer *w, burin_ref inst)
{
    const uint32_t first = burin_op_of(w->m, inst) == BURIN_OP_CONTROL_BARRIER;
    const uint32_t scope = constant_operand(w, inst, first);
    const uint32_t semantics =
        scope == BURIN_SCOPE_INVOCATION ? 0 : constant_operand(w, inst, first + 1);
    const bool in_group = burin_dxil_has_workgroups(w);
    uint32_t mode = 0;
    if (semantics & (BURIN_SEMANTICS_BUFFERS | BURIN_SEMANTICS_IMAGES))
        mode |= in_group && (scope == BURIN_SCOPE_WORKGROUP || scope == BURIN_SCOPE_SUBGROUP)
                    ? FENCE_GROUP_UAVS
                    : FENCE_UAVS;
    if (in_group && semantics & (BURIN_SEMANTICS_WORKGROUP | BURIN_SEMANTICS_OUTPUTS))
        mode |= FENCE_SHARED;
    /* A barrier must have some fence. */
    if (in_group && first && constant_operand(w, inst, 0) <= BURIN_SCOPE_WORKGROUP)
        mode |= SYNC_GROUP | (mode ? 0 : FENCE_SHARED);
    if (mode)
        burin_dxil_call(w, BURIN_DX_BARRIER, BURIN_LLVM_VOID, burin_dxil_i32(w, mode));
}

/* DXIL has no volatile accesses, and a driver may merge loads or hoist one out of a loop that
 * waits for it. None moves across a fence. */
void burin_dxil_fence_volatile(burin_dxil_writer *w, bool is_volatile, bool is_shared)
{
    if (is_volatile)
        burin_dxil_call(w, BURIN_DX_BARRIER, BURIN_LLVM_VOID,
                        burin_dxil_i32(w, is_shared ? FENCE_SHARED : FENCE_UAVS));
}

static void write_id(burin_dxil_writer *w, burin_ref inst, burin_dx_op op, burin_llvm_type overload)
{
    const burin_llvm_type type = burin_dxil_type_of(w, inst);
    for (uint32_t i = 0; i < burin_value_info(w->m, inst).rows; i++)
        if (burin_dxil_is_read(w, inst, i))
            burin_dxil_set(w, inst, i,
                           burin_dxil_resize(w,
                                             burin_dxil_call(w, op, overload, burin_dxil_i32(w, i)),
                                             type, false));
}

static bool write_system_value(burin_dxil_writer *w, burin_ref inst)
{
    static const struct {
        uint16_t built_in;
        uint8_t call, overload;
    } ids[] = {
        {BURIN_BUILT_IN_SUBGROUP_SIZE, BURIN_DX_WAVE_GET_LANE_COUNT, BURIN_LLVM_VOID},
        {BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID, BURIN_DX_WAVE_GET_LANE_INDEX,
         BURIN_LLVM_VOID},
        {BURIN_BUILT_IN_GLOBAL_INVOCATION_ID, BURIN_DX_THREAD_ID, BURIN_LLVM_I32},
        {BURIN_BUILT_IN_WORKGROUP_ID, BURIN_DX_GROUP_ID, BURIN_LLVM_I32},
        {BURIN_BUILT_IN_LOCAL_INVOCATION_ID, BURIN_DX_THREAD_ID_IN_GROUP, BURIN_LLVM_I32},
        {BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX, BURIN_DX_FLATTENED_THREAD_ID_IN_GROUP,
         BURIN_LLVM_I32},
    };
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
        if (ids[i].built_in == burin_literal_arg(w->m, inst, 0) &&
            (!ids[i].overload || burin_dxil_has_workgroups(w))) {
            write_id(w, inst, ids[i].call, ids[i].overload);
            return true;
        }
    return false;
}

static bool leaves_helpers_out(burin_op op)
{
    const burin_category category = burin_category_of(op);
    return op == BURIN_OP_SUBGROUP_ELECT || (category >= BURIN_CATEGORY_SUBGROUP_VOTE &&
                                             category <= BURIN_CATEGORY_SUBGROUP_ARITHMETIC);
}

/* Vulkan promises that they take part only under maximal reconvergence. */
burin_llvm_attributes burin_dxil_include_helpers(burin_dxil_writer *w,
                                                 burin_llvm_attributes attributes)
{
    const burin_module *m = w->m;
    if (w->kind != BURIN_DXIL_PIXEL ||
        !burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_MAXIMALLY_RECONVERGES_KHR))
        return attributes;
    burin_for_body(inst, m, burin_entry_function(m, w->request->entry)) {
        if (!leaves_helpers_out(burin_op_of(m, inst)))
            continue;
        w->current = inst;
        burin_dxil_require_model(w, HELPERS_MODEL);
        w->current = 0;
        return attributes == BURIN_LLVM_KEEP_DENORMALS    ? BURIN_LLVM_KEEP_DENORMALS_WITH_HELPERS
               : attributes == BURIN_LLVM_FLUSH_DENORMALS ? BURIN_LLVM_FLUSH_DENORMALS_WITH_HELPERS
                                                          : BURIN_LLVM_WITH_HELPERS;
    }
    return attributes;
}

bool burin_dxil_write_wave_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    switch (op) {
    case BURIN_OP_SYSTEM_VALUE:
        return write_system_value(w, inst);
    case BURIN_OP_CONTROL_BARRIER:
    case BURIN_OP_MEMORY_BARRIER:
        write_barrier(w, inst);
        return true;
    case BURIN_OP_SUBGROUP_ELECT:
        set_to_call(w, inst, BURIN_DX_WAVE_IS_FIRST_LANE, 0);
        return true;
    case BURIN_OP_SUBGROUP_ALL:
    case BURIN_OP_SUBGROUP_ANY:
        set_to_call(w, inst,
                    op == BURIN_OP_SUBGROUP_ALL ? BURIN_DX_WAVE_ALL_TRUE : BURIN_DX_WAVE_ANY_TRUE,
                    burin_dxil_arg(w, inst, VALUE, 0));
        return true;
    case BURIN_OP_SUBGROUP_ALL_EQUAL:
        write_all_equal(w, inst);
        return true;
    case BURIN_OP_SUBGROUP_BALLOT:
        write_ballot(w, inst);
        return true;
    case BURIN_OP_SUBGROUP_BROADCAST_FIRST:
        call_for_each(w, inst, VALUE, BURIN_DX_WAVE_READ_LANE_FIRST, 0, 0);
        return true;
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_SHUFFLE:
        read_lane(w, inst, BURIN_DX_WAVE_READ_LANE_AT);
        return true;
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
        read_lane(w, inst, BURIN_DX_QUAD_READ_LANE_AT);
        return true;
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        call_for_each(w, inst, VALUE, BURIN_DX_QUAD_OP,
                      burin_dxil_i8(w, constant_operand(w, inst, VALUE + 1)), 0);
        return true;
    default:
        break;
    }
    if (burin_category_of(op) != BURIN_CATEGORY_DERIVATIVE)
        return burin_category_of(op) == BURIN_CATEGORY_SUBGROUP_ARITHMETIC &&
               write_reduction(w, inst);
    write_derivative(w, inst);
    return true;
}
