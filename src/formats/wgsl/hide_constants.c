/* WGSL evaluates expressions of constants and overrides when it compiles, and a fault there is an
 * error even in dead code. Such an operand goes through a copy, which is spelled as a `var`. A
 * `let` would satisfy the specification, but naga evaluates through one.
 *
 * A value's mark says whether its expression would be constant. */
#include "formats/wgsl/writer.h"
#include "ir/builder.h"

enum { WORD_BITS = 32 };

static bool is_constant(const burin_module *m, burin_ref value)
{
    if (!burin_is_ref(value))
        return true;
    return burin_has_flag(m, value, BURIN_GLOBAL) ? burin_op_of(m, value) != BURIN_OP_VAR
                                                  : burin_at(m, value)->mark;
}

static void hide(burin_module *m, burin_ref inst, uint32_t index)
{
    const burin_ref value = burin_arg(m, inst, index);
    if (!is_constant(m, value))
        return;
    burin_builder builder = burin_builder_before(m, inst);
    burin_set_arg(m, inst, index,
                  burin_build(&builder, BURIN_OP_COPY, burin_type_of(m, value), value));
}

/* Component `index` of a plain constant; a scalar is all of its components. */
static bool read_component(const burin_module *m, burin_ref value, uint32_t index, uint64_t *bits)
{
    if (burin_op_of(m, value) == BURIN_OP_CONST_COMPOSITE && index < burin_arg_count(m, value))
        value = burin_arg(m, value, index);
    *bits = burin_const_bits(m, value);
    return burin_op_of(m, value) == BURIN_OP_CONST;
}

/* Hides the operand unless it is known to lie from `least` to `most`. */
static void keep_within(burin_module *m, burin_ref inst, uint32_t index, uint64_t least,
                        uint64_t most)
{
    const burin_ref value = burin_arg(m, inst, index);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < burin_value_info(m, value).rows && is_constant(m, value); i++)
        if (!read_component(m, value, i, &bits) || bits < least || bits > most) {
            hide(m, inst, index);
            return;
        }
}

/* A number that orders integers or finite floats as the operation does. */
static int64_t rank(uint64_t bits, burin_type_info info, bool is_signed)
{
    const uint64_t sign = UINT64_C(1) << (info.bits - 1);
    if (info.kind == BURIN_CLASS_FLOAT)
        return bits & sign ? -(int64_t)(bits & (sign - 1)) : (int64_t)bits;
    return is_signed ? (int32_t)(uint32_t)bits : (int64_t)(uint32_t)bits;
}

/* Hides the first of two constant bounds unless it is known to be below the second. */
static void keep_ordered(burin_module *m, burin_ref inst, uint32_t first)
{
    const burin_ref low = burin_arg(m, inst, first);
    const burin_ref high = burin_arg(m, inst, first + 1);
    const burin_type_info info = burin_value_info(m, low);
    const bool is_signed = burin_op_of(m, inst) == BURIN_OP_SCLAMP;
    uint64_t a = 0;
    uint64_t b = 0;
    for (uint32_t i = 0; i < info.rows && is_constant(m, high); i++)
        if (!read_component(m, low, i, &a) || !read_component(m, high, i, &b) ||
            rank(a, info, is_signed) >= rank(b, info, is_signed)) {
            hide(m, inst, first);
            return;
        }
}

static void keep_field_inside(burin_module *m, burin_ref inst, uint32_t offset)
{
    uint64_t count = WORD_BITS + 1;
    if (!is_constant(m, burin_arg(m, inst, offset + 1)))
        return;
    if (read_component(m, burin_arg(m, inst, offset + 1), 0, &count) && count <= WORD_BITS)
        keep_within(m, inst, offset, 0, WORD_BITS - count);
    else
        hide(m, inst, offset + 1);
}

static void keep_index_inside(burin_module *m, burin_ref inst, uint32_t index, burin_ref type)
{
    const uint32_t count = burin_member_count(m, type);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
        keep_within(m, inst, index, 0, INT32_MAX);
    else
        keep_within(m, inst, index, 0, count ? count - 1 : 0);
}

static void keep_path_inside(burin_module *m, burin_ref deref)
{
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    for (uint32_t i = 1; i < burin_arg_count(m, deref) && type; i++) {
        uint32_t member = 0;
        if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
            burin_known_index(m, burin_arg(m, deref, i), &member);
        else
            keep_index_inside(m, deref, i, type);
        type = burin_member_type(m, type, member);
    }
}

static void hide_operands(burin_module *m, burin_ref inst)
{
    switch (burin_op_of(m, inst)) {
    case BURIN_OP_UDIV:
    case BURIN_OP_SDIV:
    case BURIN_OP_UMOD:
    case BURIN_OP_SREM:
        keep_within(m, inst, 1, 1, UINT32_MAX);
        break;
    case BURIN_OP_SHL:
    case BURIN_OP_USHR:
    case BURIN_OP_SSHR:
    case BURIN_OP_SUBGROUP_SHUFFLE:
    case BURIN_OP_SUBGROUP_SHUFFLE_XOR:
    case BURIN_OP_SUBGROUP_SHUFFLE_UP:
    case BURIN_OP_SUBGROUP_SHUFFLE_DOWN:
    case BURIN_OP_SUBGROUP_BROADCAST:
        keep_within(m, inst, burin_arg_count(m, inst) - 1, 0, WORD_BITS - 1);
        break;
    case BURIN_OP_LDEXP:
        keep_within(m, inst, 1, 0, 15);
        break;
    case BURIN_OP_FCLAMP:
    case BURIN_OP_NCLAMP:
    case BURIN_OP_SCLAMP:
    case BURIN_OP_UCLAMP:
        keep_ordered(m, inst, 1);
        break;
    case BURIN_OP_SMOOTHSTEP:
        keep_ordered(m, inst, 0);
        break;
    case BURIN_OP_BITFIELD_SEXTRACT:
    case BURIN_OP_BITFIELD_UEXTRACT:
    case BURIN_OP_BITFIELD_INSERT:
        keep_field_inside(m, inst, burin_arg_count(m, inst) - 2);
        break;
    case BURIN_OP_EXTRACT_DYNAMIC:
    case BURIN_OP_INSERT_DYNAMIC:
        keep_index_inside(m, inst, burin_arg_count(m, inst) - 1,
                          burin_type_of(m, burin_arg(m, inst, 0)));
        break;
    case BURIN_OP_DEREF:
        keep_path_inside(m, inst);
        break;
    default:
        break;
    }
}

/* These cannot fail on any constants. */
static bool is_total(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    const burin_type_info info = burin_value_info(m, inst);
    return op == BURIN_OP_CONSTRUCT || op == BURIN_OP_EXTRACT || op == BURIN_OP_SHUFFLE ||
           op == BURIN_OP_SELECT || info.kind == BURIN_CLASS_BOOL ||
           (op == BURIN_OP_BITCAST && burin_is_integer(info));
}

static bool has_only_constants(const burin_module *m, burin_ref inst)
{
    burin_for_args(arg, m, inst)
        if (!is_constant(m, *arg))
            return false;
    return burin_arg_count(m, inst) > 0;
}

/* One copy of an override, at the start of the function, serves all its arithmetic. The override's
 * mark is that copy. */
static bool hide_override(burin_module *m, burin_ref func, burin_ref inst, burin_refs *hidden)
{
    for (uint32_t i = 0; i < burin_arg_count(m, inst); i++) {
        const burin_ref value = burin_arg(m, inst, i);
        if (!burin_is_ref(value) || burin_op_of(m, value) != BURIN_OP_SPEC_CONST)
            continue;
        if (!burin_at(m, value)->mark && burin_push(m->scratch, *hidden, value)) {
            burin_builder start = burin_builder_at_start(m, func);
            const burin_ref copy =
                burin_build(&start, BURIN_OP_COPY, burin_type_of(m, value), value);
            burin_at(m, copy)->name = burin_at(m, value)->name;
            burin_at(m, value)->mark = copy;
        }
        if (!burin_failed(m))
            burin_set_arg(m, inst, i, burin_at(m, value)->mark);
        return true;
    }
    return false;
}

void burin_wgsl_hide_constants(burin_module *m)
{
    burin_refs hidden = {0};
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = 0;
    burin_for_functions(func, m) {
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            burin_at(m, ref)->mark = false;
            hide_operands(m, ref);
            const bool computes = burin_op_table[op].signature || op == BURIN_OP_CONSTRUCT ||
                                  op == BURIN_OP_EXTRACT || op == BURIN_OP_SHUFFLE;
            if (!computes || !has_only_constants(m, ref))
                continue;
            if (is_total(m, ref))
                burin_at(m, ref)->mark = true;
            else if (!hide_override(m, func, ref, &hidden))
                hide(m, ref, 0);
        }
        while (hidden.count)
            burin_at(m, burin_pop(hidden))->mark = 0;
    }
}
