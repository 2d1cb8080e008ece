/* Computes the decision tree keys and prefilter bits of an instruction. prefilter.h explains
 * them. */
#include "passes/opt/algebra/prefilter.h"

#include "ir/arith/ieee.h"
#include "ir/constants.h"
#include "passes/opt/algebra/view.h"
#include "support/hash.h"

static burin_ref source_behind(const burin_module *m, burin_ref value)
{
    const burin_op op = burin_op_of(m, value);
    const burin_ref *args = burin_args(m, value);
    if (op == BURIN_OP_EXTRACT && !burin_is_vector(burin_value_info(m, args[0])))
        return value;
    if (op == BURIN_OP_BITCAST && !burin_only_changes_sign(m, value))
        return value;
    if (op == BURIN_OP_INSERT || op == BURIN_OP_CONSTRUCT ||
        (op == BURIN_OP_SHUFFLE &&
         (args[0] != args[1] || !burin_is_vector(burin_value_info(m, args[0])))))
        return 0;
    const burin_op inner = burin_op_of(m, args[0]);
    return burin_moves_components(inner) || burin_only_changes_sign(m, args[0]) ? 0 : args[0];
}

/* Returns the source that every view of the value has, or 0 if that takes a full view to find. */
static inline burin_ref plain_source(const burin_module *m, burin_ref value)
{
    const burin_op op = burin_op_of(m, value);
    return burin_moves_components(op) || op == BURIN_OP_BITCAST ? source_behind(m, value) : value;
}

burin_op burin_key_of(const burin_module *m, burin_ref value)
{
    const burin_ref source = plain_source(m, value);
    if (source)
        return burin_rule_op(burin_op_of(m, source));
    if (!burin_is_viewable(burin_value_info(m, value)))
        return burin_rule_op(burin_op_of(m, value));
    burin_view view;
    burin_view_whole(m, value, &view);
    return view.source ? burin_rule_op(burin_op_of(m, view.source)) : BURIN_OP_CONST;
}

static unsigned number_of(const burin_module *m, burin_ref constant)
{
    const burin_type_info info = burin_value_info(m, constant);
    uint64_t bits = burin_const_bits(m, constant);
    uint64_t one = 1;
    uint64_t minus_one = burin_truncate_bits(UINT64_MAX, info.bits);
    if (info.kind == BURIN_CLASS_FLOAT) {
        const burin_format format = burin_ieee_format(info.bits);
        one = (uint64_t)burin_float_bias(format) << format.fraction_bits;
        minus_one = burin_float_negate(format, one);
        bits = burin_float_abs(format, bits) ? bits : 0;
    }
    return !bits               ? BURIN_ZERO
           : bits == one       ? BURIN_ONE
           : bits == minus_one ? BURIN_MINUS_ONE
                               : BURIN_OTHER_NUMBER;
}

/* Hashes a source to a set of bits, as in a Bloom filter. The low 16 are for constants, by
 * value. */
static uint64_t as_set(const burin_module *m, burin_ref value, burin_ref source)
{
    if (burin_op_of(m, source) != BURIN_OP_CONST)
        return UINT64_C(0x10000) << source % 48;
    return value == source ? UINT64_C(1) << burin_hash(0, burin_at(m, source)->bits.low) % 16
                           : 0xFFFF;
}

typedef struct search {
    uint64_t prefilter;
    uint64_t operands, inner; /* The sources at each depth. */
} search;

static uint64_t any_key_in(unsigned i)
{
    return BURIN_PREFILTER_KEY(i, BURIN_OP_CONST) * ((1U << BURIN_PREFILTER_KEYS) - 1);
}

static void look_inside(const burin_module *m, burin_ref operand, unsigned i, search *s)
{
    const burin_ref *args = burin_args(m, operand);
    const uint32_t count = burin_arg_count(m, operand);
    for (unsigned j = 0; j < count && j < BURIN_PREFILTER_OPERANDS && burin_is_ref(args[j]); j++) {
        const burin_ref source = plain_source(m, args[j]);
        const uint64_t set = source ? as_set(m, args[j], source) : UINT64_MAX;
        s->prefilter |=
            source ? BURIN_PREFILTER_KEY(i, burin_rule_op(burin_op_of(m, source))) : any_key_in(i);
        s->prefilter |= s->inner & set ? BURIN_PREFILTER_REPEAT(4) : 0;
        s->inner |= set;
    }
}

static uint64_t all_bits_for(unsigned i)
{
    return BURIN_PREFILTER_NUMBER(i, 0) * ((1U << BURIN_NUMBERS) - 1) | any_key_in(i) |
           BURIN_PREFILTER_REPEAT(2) | BURIN_PREFILTER_REPEAT(3) | BURIN_PREFILTER_REPEAT(4);
}

uint64_t burin_prefilter_bits(const burin_module *m, burin_ref ref)
{
    const burin_ref *args = burin_args(m, ref);
    const uint32_t count = burin_arg_count(m, ref);
    search s = {0};
    for (unsigned i = 0; i < count && i < BURIN_PREFILTER_OPERANDS && burin_is_ref(args[i]); i++) {
        const burin_ref source = plain_source(m, args[i]);
        if (!source) {
            s.prefilter |= all_bits_for(i);
            continue;
        }
        const uint64_t set = as_set(m, args[i], source);
        s.prefilter |= s.operands & set ? BURIN_PREFILTER_REPEAT(2) : 0;
        s.operands |= set;
        if (burin_op_of(m, source) == BURIN_OP_CONST)
            s.prefilter |= BURIN_PREFILTER_NUMBER(i, number_of(m, source));
        else if (burin_op_table[burin_op_of(m, source)].signature)
            look_inside(m, source, i, &s);
    }
    return s.prefilter | (s.operands & s.inner ? BURIN_PREFILTER_REPEAT(3) : 0);
}
