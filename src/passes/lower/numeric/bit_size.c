/* Bit size lowering: runs narrow operations at a greater width: operands are extended as the
 * operation reads them, and the result is narrowed. A float has over twice a half's digits, so
 * rounding to it first does not change a half's sum, product, quotient or root. */
#include "analysis/divergence.h"
#include "ir/capabilities.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

typedef struct lowering {
    burin_expander expander;
    unsigned widths;
    unsigned byte_width;         /* What 8 bits become. */
    burin_divergence divergence; /* If it is computed, only uniform values are lowered. */
} lowering;

bool burin_reads_signed(burin_op op, uint32_t operand)
{
    switch (op) {
    case BURIN_OP_SUDOT:
    case BURIN_OP_SSHR:
        return operand == 0;
    case BURIN_OP_SUDOT_ACC_SAT:
        return operand != 1;
    case BURIN_OP_SDIV:
    case BURIN_OP_SREM:
    case BURIN_OP_SMOD:
    case BURIN_OP_SMUL_EXTENDED:
    case BURIN_OP_FIND_SMSB:
    case BURIN_OP_IABS:
    case BURIN_OP_ISIGN:
    case BURIN_OP_SMIN:
    case BURIN_OP_SMAX:
    case BURIN_OP_SCLAMP:
    case BURIN_OP_SDOT:
    case BURIN_OP_SDOT_ACC_SAT:
    case BURIN_OP_LDEXP:
    case BURIN_OP_SGT:
    case BURIN_OP_SGE:
    case BURIN_OP_SLT:
    case BURIN_OP_SLE:
    case BURIN_OP_S2F:
    case BURIN_OP_S2S:
    case BURIN_OP_SUBGROUP_SMIN:
    case BURIN_OP_SUBGROUP_SMAX:
        return true;
    default:
        return false;
    }
}

/* True if, given halves, its float result is already representable as a half. */
static bool is_exact_on_halves(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_EXACT_FLOAT;
}

static bool is_narrow(const lowering *self, burin_ref type)
{
    return burin_width_of(self->expander.m, type) & self->widths;
}

static burin_ref wide_type(const lowering *self, burin_ref type)
{
    burin_module *m = self->expander.m;
    const burin_type_info info = burin_info(m, type);
    if (!is_narrow(self, type))
        return type;
    if (burin_is_integer(info))
        return burin_uint_type(m, info.bits == 8 ? self->byte_width : 32, info.rows);
    return burin_float_type_like(m, type);
}

/* A conversion takes a matrix by its columns. */
static burin_ref convert(burin_builder *b, burin_op op, burin_ref value, burin_ref type)
{
    burin_module *m = b->m;
    const unsigned count = burin_info(m, type).columns;
    if (!count)
        return burin_build(b, op, type, value);
    burin_ref columns[BURIN_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < count; i++)
        columns[i] = convert(b, op, burin_extract(b, value, i), burin_arg(m, type, 0));
    return burin_construct_array(b, type, columns, count);
}

static burin_ref extend(const lowering *self, burin_builder *b, burin_ref value, bool is_signed)
{
    burin_module *m = self->expander.m;
    const burin_ref type = wide_type(self, burin_type_of(m, value));
    if (burin_is_integer(burin_info(m, type)))
        return burin_resize_integer(self->expander.c, b, value, burin_info(m, type).bits,
                                    is_signed);
    return convert(b, BURIN_OP_F2F, value, type);
}

/* f2mp need not round, and so costs nothing once the type has gone. */
static burin_ref narrow(burin_builder *b, burin_ref ref, burin_ref value, burin_ref type)
{
    burin_module *m = b->m;
    if (burin_type_of(m, value) == type)
        return value;
    const burin_op op = burin_is_integer(burin_info(m, type))     ? BURIN_OP_S2S
                        : is_exact_on_halves(burin_op_of(m, ref)) ? BURIN_OP_F2MP
                                                                  : BURIN_OP_F2F;
    return convert(b, op, value, type);
}

/* Corrects what depends on the width: the order of bits, saturation, and a scan's identity. */
static burin_ref fit_width(burin_builder *b, burin_ref ref, burin_ref value)
{
    burin_module *m = b->m;
    const unsigned bits = burin_value_info(m, ref).bits;
    const uint64_t max = (UINT64_C(1) << (bits - 1)) - 1;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_BIT_REVERSE:
        return burin_ushr(b, value,
                          burin_int_like(b, value, burin_value_info(m, value).bits - bits));
    case BURIN_OP_UDOT_ACC_SAT:
        return burin_umin(b, value, burin_int_like(b, value, 2 * max + 1));
    case BURIN_OP_SDOT_ACC_SAT:
    case BURIN_OP_SUDOT_ACC_SAT:
    case BURIN_OP_SUBGROUP_SMIN:
    case BURIN_OP_SUBGROUP_SMAX:
        value = burin_smin(b, value, burin_int_like(b, value, max));
        return burin_smax(b, value, burin_int_like(b, value, ~max));
    default:
        return value;
    }
}

/* The wide result has the carry or the high half in it. */
static burin_ref split_whole_result(const lowering *self, burin_builder *b, burin_ref ref,
                                    const burin_ref *operands)
{
    burin_module *m = self->expander.m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_arg(m, burin_type_of(m, ref), 0);
    const bool is_product = op == BURIN_OP_UMUL_EXTENDED || op == BURIN_OP_SMUL_EXTENDED;
    const burin_op whole_op = is_product                  ? BURIN_OP_IMUL
                              : op == BURIN_OP_IADD_CARRY ? BURIN_OP_IADD
                                                          : BURIN_OP_ISUB;
    const burin_ref whole =
        burin_build(b, whole_op, wide_type(self, type), operands[0], operands[1]);
    burin_ref high = burin_ushr(b, whole, burin_int_like(b, whole, burin_info(m, type).bits));
    high = is_product ? high : burin_iand(b, high, burin_int_like(b, high, 1));
    return burin_construct(b, burin_type_of(m, ref), narrow(b, ref, whole, type),
                           narrow(b, ref, high, type));
}

/* The result of modf or frexp. */
static burin_ref narrow_pair(const lowering *self, burin_builder *b, burin_ref ref, burin_ref wide)
{
    burin_module *m = self->expander.m;
    const burin_ref type = burin_type_of(m, ref);
    burin_ref pair = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    for (uint32_t i = 0; i < 2; i++)
        burin_append(m, pair, wide_type(self, burin_arg(m, type, i)));
    pair = burin_finish_type(m, pair);
    burin_at(m, wide)->type = pair;
    burin_ref members[2];
    for (uint32_t i = 0; i < 2; i++)
        members[i] = narrow(b, ref, burin_extract(b, wide, i), burin_arg(m, type, i));
    return burin_construct_array(b, type, members, 2);
}

/* Hardware takes a shift count modulo the width, and shaders have come to count on that. */
static burin_ref extend_operand(const lowering *self, burin_builder *b, burin_ref ref,
                                uint32_t index)
{
    burin_module *m = self->expander.m;
    const burin_op op = burin_op_of(m, ref);
    burin_ref value = burin_arg(m, ref, index);
    if (burin_is_ref(value) && burin_is(m, value, BURIN_HAS_TYPE) &&
        is_narrow(self, burin_type_of(m, value)))
        value = extend(self, b, value, burin_reads_signed(op, index));
    if (index == 1 && burin_category_of(op) == BURIN_CATEGORY_SHIFT &&
        is_narrow(self, burin_type_of(m, ref)))
        value = burin_iand(b, value, burin_int_like(b, value, burin_value_info(m, ref).bits - 1U));
    return value;
}

/* A fused sum is rounded to odd first, which keeps the second rounding from erring. */
static bool must_round_once(const burin_pass_context *c, burin_ref ref)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_FFMA || (op == BURIN_OP_FMA && burin_is_exact(c, ref));
}

/* Conversions to and from the wider width are what the others are made of. */
static burin_ref lower_conversion(lowering *self, burin_builder *b, burin_ref ref)
{
    burin_module *m = self->expander.m;
    burin_ref value = burin_arg(m, ref, 0);
    const burin_ref from = burin_type_of(m, value);
    const burin_ref to = burin_type_of(m, ref);
    const bool starts_narrow = is_narrow(self, from);
    const burin_ref middle = wide_type(self, starts_narrow ? from : to);
    if (burin_width_of(m, starts_narrow ? to : from) == burin_width_of(m, middle))
        return 0;
    if (starts_narrow)
        value = extend(self, b, value, burin_op_of(m, ref) == BURIN_OP_S2S);
    else if (burin_width_of(m, from) == BURIN_DOUBLE)
        value = burin_build_expansion(&self->expander, b, &burin_expansion_rounded_to_odd, &value);
    else
        value = burin_build(b, burin_op_of(m, ref), middle, value);
    burin_set_arg(m, ref, 0, value);
    return ref;
}

static bool is_lowered(const lowering *self, burin_ref ref)
{
    const burin_module *m = self->expander.m;
    const burin_op op = burin_op_of(m, ref);
    const bool is_on_subgroup = (burin_is_core_subgroup_op(op) && op != BURIN_OP_SUBGROUP_ELECT &&
                                 op != BURIN_OP_SUBGROUP_ALL && op != BURIN_OP_SUBGROUP_ANY) ||
                                op == BURIN_OP_SUBGROUP_ALL_EQUAL_KHR || burin_is_subgroup_move(op);
    /* A conversion could change the bits that it moves. */
    if (burin_is_subgroup_move(op) && burin_width_of(m, burin_type_of(m, ref)) == BURIN_HALF)
        return false;
    const bool only_moves = op == BURIN_OP_TRANSPOSE || op == BURIN_OP_EXTRACT_DYNAMIC ||
                            op == BURIN_OP_INSERT_DYNAMIC || op == BURIN_OP_F2MP;
    if ((!burin_is_arithmetic(op) && !is_on_subgroup) || only_moves ||
        !(burin_widths_at(m, ref) & self->widths))
        return false;
    /* Cooperative matrices have no rows. */
    return burin_value_info(m, burin_arg(m, ref, 0)).rows &&
           !(self->divergence.count && burin_is_divergent(&self->divergence, ref));
}

static bool is_integer_dot(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_INTEGER_DOT;
}

static burin_ref lower_operation(lowering *self, burin_builder *b, burin_ref ref)
{
    burin_module *m = self->expander.m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    const burin_ref wide = burin_duplicate(m, ref);
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        burin_set_arg(m, wide, i, extend_operand(self, b, ref, i));
    const burin_inst extended = *burin_at(m, wide);
    if (burin_category_of(op) == BURIN_CATEGORY_DOUBLE_WIDTH)
        return split_whole_result(self, b, ref, extended.args);
    if (must_round_once(self->expander.c, ref))
        return narrow(
            b, ref,
            burin_build_expansion(&self->expander, b, &burin_expansion_fma_to_odd, extended.args),
            type);
    if (is_integer_dot(op) && burin_is_vector(burin_value_info(m, burin_arg(m, ref, 0))))
        burin_require_capability(m, BURIN_CAPABILITY_DOT_PRODUCT_INPUT_ALL);
    /* The module may have asked nothing of floats. A comparison must see a NaN too. */
    if (m->float_modes.preserve_specials & 16 && burin_widths_at(m, ref) & BURIN_HALF)
        burin_make_exact(m, wide);
    burin_insert_before(m, wide, ref);
    if (op == BURIN_OP_MODF || op == BURIN_OP_FREXP)
        return narrow_pair(self, b, ref, wide);
    const burin_ref result_type = wide_type(self, type);
    burin_at(m, wide)->type = result_type;
    return result_type == type ? wide : narrow(b, ref, fit_width(b, ref, wide), type);
}

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    lowering *self = state;
    const burin_op op = burin_op_of(m, ref);
    if (!is_lowered(self, ref))
        return 0;
    if (op == BURIN_OP_U2U || op == BURIN_OP_S2S || op == BURIN_OP_F2F)
        return lower_conversion(self, b, ref);
    if (!is_integer_dot(op))
        return lower_operation(self, b, ref);
    /* Its result must be as wide as its operands become, even if that width is one that stays. */
    lowering both = *self;
    both.widths |= BURIN_INT16;
    return lower_operation(&both, b, ref);
}

/* modf_store and frexp_store. */
static unsigned limit_for_halves(const burin_module *m, burin_ref ref)
{
    return !burin_is_arithmetic(burin_op_of(m, ref)) && burin_widths_at(m, ref) & BURIN_HALF
               ? BURIN_MAX_COMPONENTS
               : 0;
}

static unsigned chosen_widths(unsigned set)
{
    return (set & (BURIN_INT8 | BURIN_INT16)) |
           (set & BURIN_LOWER_BIT_SIZE_WIDTHS_F16 ? BURIN_HALF : 0);
}

/* Returns the widths that the module may only store, and so has no arithmetic on. */
static unsigned stored_widths(const burin_module *m)
{
    unsigned widths = 0;
    for (unsigned width = 1; width <= BURIN_HALF; width *= 2)
        widths |= m->storage_only & burin_traits_of_widths(width) ? width : 0;
    return widths;
}

bool burin_lower_bit_size(burin_pass_context *c, const burin_lower_bit_size_options *options)
{
    burin_module *m = c->m;
    lowering self = {.expander = {.c = c, .m = m},
                     .widths = chosen_widths(options->widths) & ~stored_widths(m),
                     .byte_width = 32};
    const bool only_uniform = options->uniform;
    if (options->to == BURIN_LOWER_BIT_SIZE_TO_16) {
        self.widths &= BURIN_INT8 | BURIN_HALF;
        self.byte_width = 16;
    }
    if (self.widths & BURIN_HALF && !burin_require_default_rounding(c, BURIN_HALF))
        self.widths &= ~(unsigned)BURIN_HALF;
    if (!self.widths)
        return false;
    const bool keeps_types = only_uniform || self.byte_width == 16;
    bool changed = burin_expand_internal_at(c, self.widths);
    changed |= !keeps_types && burin_prepare_operands(c, self.widths);
    if (self.widths & BURIN_HALF &&
        (burin_may_contain(m, BURIN_OP_MODF_STORE) || burin_may_contain(m, BURIN_OP_FREXP_STORE)))
        changed |= burin_scalarize_where(c, limit_for_halves);
    if (only_uniform)
        self.divergence = burin_find_divergence(m, (burin_divergence_query){0});
    changed |= burin_replace_each(m, lower, &self, BURIN_LEGALIZE);
    if (changed && self.byte_width == 16 && self.widths & BURIN_INT8)
        burin_require_capability(m, BURIN_CAPABILITY_INT16);
    if (changed && !burin_failed(m))
        burin_dce(c);
    return (!keeps_types && burin_remove_types(c, self.widths)) || changed;
}
