/* Finds or makes a value of any type, and makes values matter. */
#include "generator.h"

burin_ref emit(generator *g, burin_op op, burin_ref type, burin_ref a, burin_ref b)
{
    return burin_build_array(builder_at(g, 0), op, type, (const burin_ref[]){a, b}, 2);
}

burin_ref emit3(generator *g, burin_op op, burin_ref type, burin_ref a, burin_ref b, burin_ref c)
{
    burin_ref ref = emit(g, op, type, a, b);
    burin_append(g->m, ref, c);
    return ref;
}

burin_ref keep(generator *g, burin_ref value)
{
    push(&g->values, value);
    return value;
}

burin_ref scalar_of(const generator *g, burin_ref type)
{
    while (burin_member_type(g->m, type, 0))
        type = burin_member_type(g->m, type, 0);
    return type;
}

static burin_ref filled_with(generator *g, burin_ref type, burin_ref scalar)
{
    if (burin_is_scalar(burin_info(g->m, type)))
        return scalar;
    burin_ref member = filled_with(g, burin_member_type(g->m, type, 0), scalar);
    return burin_const_composite(g->m, type, (burin_ref[]){member, member, member, member},
                                 burin_member_count(g->m, type));
}

burin_ref number(generator *g, burin_ref type, double real)
{
    burin_type_info info = burin_info(g->m, type);
    uint64_t bits = burin_from_real(BURIN_SCALAR(info.kind, (info.bits + 7) / 8), real);
    return filled_with(g, type, burin_const(g->m, scalar_of(g, type), bits));
}

burin_ref any_type(generator *g)
{
    burin_ref scalar = g->scalars[below(g, g->scalar_count)];
    return burin_vector_type(g->m, scalar, one_in(g, 3) ? 2 + below(g, 3) : 1);
}

/* Those that rules look for. */
static burin_ref scalar_constant(generator *g, burin_ref type)
{
    static const double reals[] = {0, 1,  -1,   2, 0.5, 0,   1,   -0.0,
                                   4, -2, 0.25, 3, 255, 0.1, 1.5, -0.5};
    static const uint64_t wholes[] = {0,  1,  2,  3, 4, 0,   1,      8,     16,
                                      24, 31, 32, 7, 5, 255, 0xffff, 0xff00};
    unsigned bits = burin_info(g->m, type).bits;
    if (burin_info(g->m, type).kind == BURIN_CLASS_FLOAT)
        return number(g, type, PICK(g, reals));
    uint64_t power = UINT64_C(1) << below(g, bits);
    uint64_t top = UINT64_C(1) << (bits - 1);
    const uint64_t edges[] = {UINT64_MAX, power, power - 1, 0 - power, top, top - 1, g->dice};
    return burin_const(g->m, type, one_in(g, 3) ? PICK(g, edges) : PICK(g, wholes));
}

burin_ref constant_of(generator *g, burin_ref type)
{
    burin_type_info info = burin_info(g->m, type);
    burin_ref members[2 * BURIN_MAX_COMPONENTS];
    uint32_t count = burin_member_count(g->m, type);
    if (burin_is_scalar(info) || (info.rows && !one_in(g, 3)))
        return filled_with(g, type, scalar_constant(g, scalar_of(g, type)));
    if (!count || count > COUNT(members))
        return burin_const_null(g->m, type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = constant_of(g, burin_member_type(g->m, type, i));
    return burin_const_composite(g->m, type, members, count);
}

/* Mostly the latest, so that operations chain up. 0 if there is none. */
static burin_ref find(generator *g, burin_ref type, bool is_holder)
{
    burin_ref found = 0;
    for (uint32_t i = g->values.count; i-- > 0;) {
        burin_ref value_type = burin_type_of(g->m, g->values.items[i]);
        if (is_holder
                ? !burin_is_vector(burin_info(g->m, value_type)) || scalar_of(g, value_type) != type
                : value_type != type)
            continue;
        found = g->values.items[i];
        if (below(g, 5) < 2)
            break;
    }
    return found;
}

static burin_ref swizzle(generator *g, burin_ref type, burin_ref vector)
{
    burin_module *m = g->m;
    uint32_t components = burin_value_info(m, vector).rows;
    if (burin_is_scalar(burin_info(m, type)))
        return emit(g, BURIN_OP_EXTRACT, type, vector, burin_literal(m, below(g, components)));
    burin_ref other = one_in(g, 2) ? vector : find(g, scalar_of(g, type), true);
    other = other ? other : vector;
    burin_ref shuffle = emit(g, BURIN_OP_SHUFFLE, type, vector, other);
    components += burin_value_info(m, other).rows;
    for (uint32_t i = 0; i < burin_member_count(m, type); i++)
        burin_append(m, shuffle,
                     burin_literal(m, one_in(g, 2) ? i % components : below(g, components)));
    return shuffle;
}

static burin_ref construct(generator *g, burin_ref type)
{
    burin_ref members[2 * BURIN_MAX_COMPONENTS];
    uint32_t count = burin_member_count(g->m, type);
    bool repeats = burin_info(g->m, type).rows && one_in(g, 4);
    if (!count || count > COUNT(members))
        return burin_const_null(g->m, type);
    for (uint32_t i = 0; i < count; i++)
        members[i] = i && repeats ? members[0] : value_of(g, burin_member_type(g->m, type, i));
    if (one_in(g, 6)) {
        burin_ref filled = burin_undef(g->m, type);
        for (uint32_t i = 0; i < count; i++)
            filled = emit3(g, BURIN_OP_INSERT, type, members[i], filled, burin_literal(g->m, i));
        return filled;
    }
    burin_ref whole = emit(g, BURIN_OP_CONSTRUCT, type, 0, 0);
    for (uint32_t i = 0; i < count; i++)
        burin_append(g->m, whole, members[i]);
    return whole;
}

static burin_ref new_scalar(generator *g, burin_ref type)
{
    burin_type_info info = burin_info(g->m, type);
    if (info.kind == BURIN_CLASS_BOOL)
        return condition(g);
    burin_ref source = info.kind == BURIN_CLASS_FLOAT  ? g->f32
                       : info.kind == BURIN_CLASS_SINT ? g->i32
                                                       : g->u32;
    burin_ref value = load_input(g, source);
    if (source != g->f32 && one_in(g, 3))
        value = emit(g, BURIN_OP_IMUL, source, value, burin_const(g->m, source, g->dice | 1));
    burin_op op = source == g->f32 ? BURIN_OP_F2F : source == g->i32 ? BURIN_OP_S2S : BURIN_OP_U2U;
    return type == source ? value : emit(g, op, type, value, 0);
}

burin_ref value_of(generator *g, burin_ref type)
{
    burin_type_info info = burin_info(g->m, type);
    burin_ref found = one_in(g, 8) ? 0 : find(g, type, false);
    if (one_in(g, 12))
        return constant_of(g, type);
    if (found)
        return found;
    burin_ref vector = info.rows && !info.columns ? find(g, scalar_of(g, type), true) : 0;
    if (vector && !one_in(g, 3))
        return keep(g, swizzle(g, type, vector));
    return keep(g, burin_is_scalar(info) ? new_scalar(g, type) : construct(g, type));
}

/* Often one that has been tested before, which a pass may know. */
burin_ref condition(generator *g)
{
    static const burin_op tests[] = {BURIN_OP_ULT, BURIN_OP_IEQ, BURIN_OP_INE,
                                     BURIN_OP_SGE, BURIN_OP_UGT, BURIN_OP_SLT};
    burin_ref known = one_in(g, 3) ? find(g, g->boolean, false) : 0;
    if (known)
        return known;
    burin_ref type = g->features & FLOATS && one_in(g, 4) ? g->f32 : g->u32;
    burin_ref a = value_of(g, type);
    if (type == g->f32) {
        burin_ref b = value_of(g, type);
        return keep(g, emit(g, one_in(g, 2) ? BURIN_OP_FLT : BURIN_OP_FGE, g->boolean, a, b));
    }
    burin_ref low = emit(g, BURIN_OP_IAND, type, a, number(g, type, 3));
    burin_op test = PICK(g, tests);
    return keep(g, emit(g, test, g->boolean, low, number(g, type, 1 + below(g, 2))));
}

static void choose(generator *g, burin_ref type)
{
    burin_type_info info = burin_info(g->m, type);
    burin_ref test = info.rows > 1 && (g->m->version < MODERN_VERSION || one_in(g, 2))
                         ? value_of(g, burin_vector_type(g->m, g->boolean, info.rows))
                         : condition(g);
    burin_ref yes = value_of(g, type);
    burin_ref no = value_of(g, type);
    keep(g, emit3(g, BURIN_OP_SELECT, type, test, yes, no));
}

static void reinterpret(generator *g, burin_ref from)
{
    burin_type_info info = burin_value_info(g->m, from);
    burin_ref scalar = g->scalars[below(g, g->scalar_count)];
    burin_type_info to = burin_info(g->m, scalar);
    unsigned bits = (unsigned)info.bits * info.rows;
    if (!burin_is_integer(info) || !burin_is_integer(to) || bits % to.bits || bits / to.bits > 4)
        return;
    burin_ref type = burin_vector_type(g->m, scalar, bits / to.bits);
    if (type != burin_type_of(g->m, from))
        keep(g, emit(g, BURIN_OP_BITCAST, type, from, 0));
}

static void change_member(generator *g, burin_ref whole)
{
    burin_module *m = g->m;
    burin_ref type = burin_type_of(m, whole);
    uint32_t count = burin_member_count(m, type);
    uint32_t index = below(g, count);
    burin_ref member = burin_member_type(m, type, index);
    burin_ref part = one_in(g, 2) ? value_of(g, member) : 0;
    if (!burin_is_vector(burin_info(m, type)) || !one_in(g, 4)) {
        keep(g, part ? emit3(g, BURIN_OP_INSERT, type, part, whole, burin_literal(m, index))
                     : emit(g, BURIN_OP_EXTRACT, member, whole, burin_literal(m, index)));
        return;
    }
    burin_ref wide = value_of(g, g->u32);
    burin_ref at = emit(g, BURIN_OP_UMOD, g->u32, wide, burin_const_u32(m, count));
    keep(g, part ? emit3(g, BURIN_OP_INSERT_DYNAMIC, type, whole, part, at)
                 : emit(g, BURIN_OP_EXTRACT_DYNAMIC, member, whole, at));
}

/* The same operation on each component in turn, which could be one on the vector. */
static void work_by_lanes(generator *g, burin_ref vector)
{
    burin_ref scalar = scalar_of(g, burin_type_of(g->m, vector));
    burin_class kind = burin_info(g->m, scalar).kind;
    burin_op op = kind == BURIN_CLASS_FLOAT  ? BURIN_OP_FMUL
                  : kind == BURIN_CLASS_BOOL ? BURIN_OP_OR
                                             : BURIN_OP_IADD;
    for (uint32_t i = 0; i < burin_value_info(g->m, vector).rows; i++) {
        burin_ref component = emit(g, BURIN_OP_EXTRACT, scalar, vector, burin_literal(g->m, i));
        burin_ref result = keep(g, emit(g, op, scalar, component, constant_of(g, scalar)));
        burin_set_flag(g->m, result, g->is_portable && op == BURIN_OP_FMUL ? BURIN_EXACT : 0);
    }
}

void rearrange(generator *g)
{
    burin_ref type = any_type(g);
    burin_ref value = one_in(g, 2) ? value_of(g, type) : g->values.items[below(g, g->values.count)];
    burin_ref value_type = burin_type_of(g->m, value);
    if (one_in(g, 4))
        choose(g, type);
    else if (one_in(g, 5))
        reinterpret(g, value);
    else if (burin_is_vector(burin_info(g->m, value_type)) && one_in(g, 2))
        keep(g,
             swizzle(g, burin_vector_type(g->m, scalar_of(g, value_type), 1 + below(g, 4)), value));
    else if (burin_is_vector(burin_info(g->m, value_type)) && one_in(g, 4))
        work_by_lanes(g, value);
    else if (burin_member_count(g->m, value_type))
        change_member(g, value);
    else
        keep(g, construct(g, burin_vector_type(g->m, scalar_of(g, type), 2 + below(g, 3))));
}

/* A driver may lose the sign of a zero or the bits of a NaN, so these count as 0. */
static burin_ref bits_of_float(generator *g, burin_ref value)
{
    burin_ref zero = number(g, g->f32, 0);
    burin_ref is_plain = emit(g, BURIN_OP_FNE, g->boolean, value, zero);
    burin_ref bits = emit(g, BURIN_OP_BITCAST, g->u32, value, 0);
    return emit3(g, BURIN_OP_SELECT, g->u32, is_plain, bits, number(g, g->u32, 0));
}

static burin_ref as_word(generator *g, burin_ref value)
{
    burin_ref type = burin_type_of(g->m, value);
    burin_type_info info = burin_info(g->m, type);
    if (info.kind == BURIN_CLASS_FLOAT)
        return bits_of_float(g, value);
    if (info.kind == BURIN_CLASS_BOOL)
        return emit3(g, BURIN_OP_SELECT, g->u32, value, number(g, g->u32, 5), number(g, g->u32, 2));
    if (info.bits == 64) {
        burin_ref high = emit(g, BURIN_OP_USHR, type, value, number(g, g->u32, 32));
        value = emit(g, BURIN_OP_IADD, type, value, high);
    }
    return type == g->u32
               ? value
               : emit(g, info.bits == 32 ? BURIN_OP_BITCAST : BURIN_OP_U2U, g->u32, value, 0);
}

static void sink(generator *g, burin_ref value)
{
    burin_ref sinks = g->sinks;
    if (!g->is_fragment)
        sinks = point(g, point(g, sinks, burin_const_u32(g->m, 0)), g->item);
    uint32_t index = g->sink_count++ % burin_member_count(g->m, burin_pointee_of(g->m, sinks));
    store_to(g, point(g, sinks, burin_const_u32(g->m, index)), value);
}

void observe(generator *g, burin_ref value)
{
    burin_module *m = g->m;
    burin_ref type = burin_type_of(m, value);
    uint32_t count = burin_member_count(m, type);
    if (count) {
        for (uint32_t i = below(g, count); i < count; i += 1 + below(g, 3))
            observe(g, emit(g, BURIN_OP_EXTRACT, burin_member_type(m, type, i), value,
                            burin_literal(m, i)));
        return;
    }
    burin_type_info info = burin_info(m, type);
    if (info.kind == BURIN_CLASS_FLOAT && info.bits != 32)
        value = emit(g, BURIN_OP_F2F, g->f32, value, 0);
    if (info.kind == BURIN_CLASS_FLOAT && g->sinks) {
        sink(g, value);
    } else if (info.rows) {
        burin_ref word = as_word(g, value);
        burin_ref old = load_from(g, g->checksum);
        burin_ref scaled = emit(g, BURIN_OP_IMUL, g->u32, old, burin_const_u32(m, 0x01000193));
        store_to(g, g->checksum, emit(g, BURIN_OP_IADD, g->u32, scaled, word));
    }
}
