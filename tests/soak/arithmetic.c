/* Any operation that has a signature, so a new one joins by itself. Its operands are first brought
 * into the range where it is defined. */
#include "generator.h"

#include "ir/arith/meaning.h"

#include <string.h>

enum { SLOT = 4, SUBGROUP_SCOPE = 3, TRIES = 20 };

/* Each list has a space at either end. A guard has a letter for each operand:
 *
 *   d  a divisor        s  a shift        h  under half the width    b  0 or 1     n  below 128
 *   p  from 1/2 to 8    u  within 1/2     o  not below the last      m  from 0 to 100 */
static const struct {
    const char *names, *letters;
} guards[] = {
    {" udiv sdiv umod srem smod ", ".d"},
    {" shl ushr sshr ", ".s"},
    {" bitfield_insert ", "..hh"},
    {" bitfield_uextract bitfield_sextract ", ".hh"},
    {" uclamp sclamp fclamp nclamp ", "..o"},
    {" fdiv frem fmod ", ".p"},
    {" sqrt rsqrt log log2 normalize ", "p"},
    {" pow atan2 ", "pp"},
    {" asin acos atanh exp exp2 sinh cosh tan ", "u"},
    {" smoothstep ", "up."},
    {" f2u f2s quantize_to_f16 ", "m"},
    {" ldexp ", "ub"},
    {" extract_u8 extract_i8 extract_u16 extract_i16 ", ".b"},
    {" imul24 amul ", "nn"},
};

/* They need a capability, are made elsewhere, or are undefined too often. */
static const char left_out[] = " sdot udot sudot sdot_acc_sat udot_acc_sat sudot_acc_sat ffma "
                               "extract_dynamic insert_dynamic acosh matrix_inverse "
                               "pack_double2x32 unpack_double2x32 unpack_half2x16 low_half "
                               "high_half f2mp i2mp ";
static const char only_32_bits[] = " bit_reverse bit_count find_lsb find_smsb find_umsb "
                                   "bitfield_insert bitfield_uextract bitfield_sextract "
                                   "quantize_to_f16 extract_u8 extract_i8 extract_u16 extract_i16 ";
static const char unsigned_only[] = " udiv umod u2u f2u ";
static const char converters[] = " u2u s2s f2f ";
static const char for_vectors[] = " vector_times_scalar any all dot dot_replicated outer_product ";

/* What drivers may choose, such as which way a half rounds. */
static const char not_portable[] = " round fract f2f ldexp ";

static bool is_listed(const char *list, burin_op op)
{
    const char *name = burin_op_table[op].name;
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name))
        if (at[-1] == ' ' && at[strlen(name)] == ' ')
            return true;
    return false;
}

static burin_ref clamped(generator *g, burin_ref value, double low, double high)
{
    burin_ref type = burin_type_of(g->m, value);
    burin_ref least = number(g, type, low);
    return emit3(g, BURIN_OP_NCLAMP, type, value, least, number(g, type, high));
}

static burin_ref masked(generator *g, burin_ref value, double mask)
{
    burin_ref type = burin_type_of(g->m, value);
    return emit(g, BURIN_OP_IAND, type, value, number(g, type, mask));
}

static burin_ref guarded(generator *g, burin_op op, char letter, const burin_ref *operands,
                         uint32_t i)
{
    burin_ref value = operands[i];
    burin_ref type = burin_type_of(g->m, value);
    unsigned bits = burin_value_info(g->m, operands[0]).bits;
    burin_op most = op == BURIN_OP_UCLAMP   ? BURIN_OP_UMAX
                    : op == BURIN_OP_SCLAMP ? BURIN_OP_SMAX
                                            : BURIN_OP_NMAX;
    switch (letter) {
    case 'd':
        if (one_in(g, 2))
            return number(g, type, one_in(g, 2) ? 1U << below(g, 6) : 1 + below(g, 100));
        value = masked(g, value, 63);
        return emit(g, BURIN_OP_IOR, type, value, number(g, type, 1));
    case 's':
    case 'h':
        bits /= letter == 'h' ? 2 : 1;
        return one_in(g, 2) ? number(g, type, below(g, bits)) : masked(g, value, bits - 1);
    case 'b':
        return number(g, type, below(g, 2));
    case 'n':
        return masked(g, value, 127);
    case 'p':
        return one_in(g, 3) ? number(g, type, 1 + below(g, 4)) : clamped(g, value, 0.75, 8);
    case 'u':
        return clamped(g, value, -0.5, 0.5);
    case 'm':
        return clamped(g, value, 0.25, 100);
    case 'o':
        return emit(g, most, type, value, operands[i - 1]);
    default:
        return value;
    }
}

/* What the letters of one signature stand for. */
typedef struct letters {
    burin_ref wide; /* The scalar of the slots whose width is `w`. */
    uint32_t sizes[3];
} letters;

static bool suits(const generator *g, burin_op op, const char *slot, burin_ref scalar)
{
    burin_type_info info = burin_info(g->m, scalar);
    unsigned bits = slot[1] == 's' ? 32 : slot[1] == 'd' ? 64 : slot[1] == 'h' ? 16 : info.bits;
    bool is_narrow_only = burin_meaning_of(op).precision == BURIN_PRECISION_TRANSCENDENTAL ||
                          op == BURIN_OP_RADIANS || op == BURIN_OP_DEGREES;
    if (info.bits != bits || (bits == 64 && is_narrow_only) ||
        (bits != 32 && is_listed(only_32_bits, op)))
        return false;
    if (slot[0] == 'i')
        return is_listed(unsigned_only, op) ? info.kind == BURIN_CLASS_UINT
                                            : burin_is_integer(info);
    return info.kind == (slot[0] == 'f' ? BURIN_CLASS_FLOAT : BURIN_CLASS_BOOL);
}

static uint32_t size_for(const letters *chosen, char letter)
{
    static const char names[] = "nmk";
    return strchr(names, letter) ? chosen->sizes[strchr(names, letter) - names]
           : letter == '*'       ? 1
                                 : (uint32_t)(letter - '0');
}

/* 0 if the shader has no such type. */
static burin_ref type_for(generator *g, burin_op op, const char *slot, letters *chosen)
{
    burin_ref scalar = slot[1] == 'w' ? chosen->wide : 0;
    for (unsigned i = 0; i < TRIES && (!scalar || !suits(g, op, slot, scalar)); i++)
        scalar = slot[1] == 'w' && chosen->wide ? scalar : g->scalars[below(g, g->scalar_count)];
    if (!suits(g, op, slot, scalar))
        return 0;
    chosen->wide = slot[1] == 'w' ? scalar : chosen->wide;
    burin_ref column = burin_vector_type(g->m, scalar, size_for(chosen, slot[2]));
    return slot[3] == '.' ? column : matrix_type(g, column, size_for(chosen, slot[3]));
}

static bool has_matrix(const char *signature)
{
    for (; *signature; signature += SLOT)
        if (signature[3] != '.')
            return true;
    return false;
}

static burin_op choose_operation(generator *g)
{
    static const burin_op common[] = {
        BURIN_OP_IADD, BURIN_OP_IADD, BURIN_OP_ISUB, BURIN_OP_IMUL, BURIN_OP_IAND, BURIN_OP_IOR,
        BURIN_OP_IXOR, BURIN_OP_SHL,  BURIN_OP_USHR, BURIN_OP_INEG, BURIN_OP_INOT, BURIN_OP_NOT,
        BURIN_OP_AND,  BURIN_OP_OR,   BURIN_OP_FADD, BURIN_OP_FMUL, BURIN_OP_FADD, BURIN_OP_FMUL,
        BURIN_OP_FSUB, BURIN_OP_FNEG, BURIN_OP_FABS, BURIN_OP_FMIN, BURIN_OP_FMAX, BURIN_OP_DOT};
    for (;;) {
        burin_op op = one_in(g, 6) ? PICK(g, common) : (burin_op)below(g, BURIN_OP_COUNT);
        const char *signature = burin_op_table[op].signature;
        if (!signature || strchr(signature + SLOT, '?') || is_listed(left_out, op) ||
            (*signature == '?' && signature[SLOT] != 'i') ||
            (*signature != '?' && has_matrix(signature) && !(g->features & MATRICES)))
            continue;
        if (!g->is_portable ||
            (burin_meaning_of(op).precision <= BURIN_PRECISION_CORRECTLY_ROUNDED &&
             !is_listed(not_portable, op)))
            return op;
    }
}

static bool choose_types(generator *g, burin_op op, burin_ref *types)
{
    const char *signature = burin_op_table[op].signature;
    bool gives_pair = *signature == '?';
    bool needs_vectors = (!gives_pair && has_matrix(signature)) || is_listed(for_vectors, op);
    letters chosen = {.wide = gives_pair ? g->u32 : 0};
    for (unsigned i = 0; i < COUNT(chosen.sizes); i++)
        chosen.sizes[i] = needs_vectors || i || one_in(g, 3) ? 2 + below(g, 3) : 1;
    for (size_t i = gives_pair; i <= burin_operand_count(op); i++) {
        types[i] = type_for(g, op, signature + SLOT * i, &chosen);
        if (!types[i])
            return false;
    }
    if (gives_pair)
        types[0] = struct_type(g, (burin_ref[]){types[1], types[1]}, 2);
    return !is_listed(converters, op) ||
           burin_info(g->m, types[0]).bits != burin_info(g->m, types[1]).bits;
}

static void set_precision(generator *g, burin_ref result)
{
    burin_type_info info = burin_value_info(g->m, result);
    if (info.kind != BURIN_CLASS_FLOAT)
        return;
    if (g->is_portable || (g->features & PRECISIONS && one_in(g, 5)))
        burin_set_flag(g->m, result, BURIN_EXACT);
    else if (g->features & PRECISIONS && info.bits == 32 && one_in(g, 3))
        burin_set_flag(g->m, result, BURIN_RELAXED);
}

void calculate(generator *g)
{
    burin_ref types[1 + BURIN_MAX_OPERANDS] = {0};
    burin_ref operands[BURIN_MAX_OPERANDS];
    burin_op op = choose_operation(g);
    while (!choose_types(g, op, types))
        op = choose_operation(g);
    const char *guard = "....";
    for (uint32_t i = 0; i < COUNT(guards); i++)
        guard = is_listed(guards[i].names, op) ? guards[i].letters : guard;
    /* Vulkan does not define the remainder of a negative number. */
    if (g->is_portable && (op == BURIN_OP_SMOD || op == BURIN_OP_SREM))
        guard = "nd";
    uint32_t count = burin_operand_count(op);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = i && one_in(g, 3) ? constant_of(g, types[i + 1]) : value_of(g, types[i + 1]);
        operands[i] = guarded(g, op, guard[i], operands, i);
    }
    burin_ref result = emit(g, op, types[0], 0, 0);
    for (uint32_t i = 0; i < count; i++)
        burin_append(g->m, result, operands[i]);
    set_precision(g, result);

    /* Infinities leave little that is defined after them. */
    burin_type_info info = burin_info(g->m, types[0]);
    bool may_overflow = info.kind == BURIN_CLASS_FLOAT && !info.columns &&
                        (info.bits == 16 || op == BURIN_OP_U2F || op == BURIN_OP_S2F);
    keep(g, may_overflow && one_in(g, 2) ? clamped(g, result, -16, 16) : result);
}

void use_subgroup(generator *g)
{
    static const burin_op reductions[] = {BURIN_OP_SUBGROUP_IADD, BURIN_OP_SUBGROUP_UMIN,
                                          BURIN_OP_SUBGROUP_SMAX, BURIN_OP_SUBGROUP_BITWISE_XOR};
    burin_module *m = g->m;
    burin_ref all = burin_const_u32(m, SUBGROUP_SCOPE);
    burin_ref value = value_of(g, g->u32);
    burin_ref test = condition(g);
    burin_ref result = 0;
    switch (below(g, is_uniform(g) ? 8 : 6)) {
    case 0:
        result = emit(g, BURIN_OP_SUBGROUP_BALLOT, burin_vector_type(m, g->u32, 4), all, test);
        break;
    case 1:
        result = emit(g, one_in(g, 2) ? BURIN_OP_SUBGROUP_ANY : BURIN_OP_SUBGROUP_ALL, g->boolean,
                      all, test);
        break;
    case 2:
        result = one_in(g, 2) ? emit(g, BURIN_OP_SUBGROUP_ELECT, g->boolean, all, 0)
                              : emit(g, BURIN_OP_SUBGROUP_BROADCAST_FIRST, g->u32, all, value);
        break;
    case 6:
    case 7:
        result = emit(g, one_in(g, 2) ? BURIN_OP_SUBGROUP_SHUFFLE_XOR : BURIN_OP_SUBGROUP_QUAD_SWAP,
                      g->u32, all, value);
        burin_append(m, result, burin_const_u32(m, below(g, 3)));
        break;
    default:
        result = emit(g, PICK(g, reductions), g->u32, all, 0);
        burin_append(m, result, burin_literal(m, below(g, 3)));
        burin_append(m, result, value);
    }
    keep(g, result);
}

/* Derivatives need the whole quad. */
void use_quad(generator *g)
{
    static const burin_op slopes[] = {BURIN_OP_DPDX, BURIN_OP_DPDY, BURIN_OP_FWIDTH};
    burin_module *m = g->m;
    burin_ref at = value_of(g, burin_vector_type(m, g->f32, 2));
    if (is_uniform(g) && one_in(g, 2)) {
        keep(g, emit(g, PICK(g, slopes), burin_type_of(m, at), at, 0));
        return;
    }
    burin_ref texture = load_from(g, g->texture);
    burin_op op =
        is_uniform(g) ? BURIN_OP_IMAGE_SAMPLE_IMPLICIT_LOD : BURIN_OP_IMAGE_SAMPLE_EXPLICIT_LOD;
    burin_ref texel = keep(g, emit3(g, op, burin_vector_type(m, g->f32, 4), texture, texture, at));
    if (is_uniform(g))
        return;
    burin_append(m, texel, burin_literal(m, BURIN_IMAGE_OPERANDS_LOD));
    burin_append(m, texel, number(g, g->f32, below(g, 3)));
}
