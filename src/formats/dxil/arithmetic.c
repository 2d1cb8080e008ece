/* Arithmetic. The table holds the operations that are one instruction or call for each component,
 * and the functions after it those whose spelling takes a constant or a cast besides. */
#include "formats/dxil/code.h"

typedef enum form {
    ABSENT,
    BINARY,
    COMPARE,
    CAST,
    CALL,
    PRECISE_CALL,
    COUNTING_CALL,
    SHIFT,
    RESIZE
} form;

#define BINARY(op, code) [BURIN_OP_##op] = {BINARY, BURIN_LLVM_##code}
#define COMPARE(op, code) [BURIN_OP_##op] = {COMPARE, BURIN_LLVM_##code}
#define CAST(op, code) [BURIN_OP_##op] = {CAST, BURIN_LLVM_##code}
#define CALL(op, code) [BURIN_OP_##op] = {CALL, BURIN_DX_##code}
/* What it does with a NaN is the reason for it. */
#define PRECISE_CALL(op, code) [BURIN_OP_##op] = {PRECISE_CALL, BURIN_DX_##code}
/* It gives an i32 at every width. */
#define COUNTING_CALL(op, code) [BURIN_OP_##op] = {COUNTING_CALL, BURIN_DX_##code}
#define SHIFT(op, code) [BURIN_OP_##op] = {SHIFT, BURIN_LLVM_##code}
#define RESIZE(op, is_signed) [BURIN_OP_##op] = {RESIZE, is_signed}

/* clang-format off */
static const struct spelling {
    uint8_t form, code;
} spellings[BURIN_OP_COUNT] = {
    BINARY(IADD, ADD), BINARY(ISUB, SUB), BINARY(IMUL, MUL), BINARY(AMUL, MUL),
    BINARY(UDIV, UDIV), BINARY(SDIV, SDIV), BINARY(UMOD, UREM), BINARY(SREM, SREM),
    BINARY(IAND, AND), BINARY(IOR, OR), BINARY(IXOR, XOR),
    SHIFT(SHL, SHL), SHIFT(USHR, LSHR), SHIFT(SSHR, ASHR),
    SHIFT(SHL_WRAP, SHL), SHIFT(USHR_WRAP, LSHR), SHIFT(SSHR_WRAP, ASHR),
    CALL(UMIN, UMIN), CALL(UMAX, UMAX), CALL(SMIN, IMIN), CALL(SMAX, IMAX),
    CALL(BIT_REVERSE, BFREV), COUNTING_CALL(BIT_COUNT, COUNTBITS),
    COUNTING_CALL(FIND_LSB, FIRSTBIT_LO), CALL(FIND_UMSB_REVERSED, FIRSTBIT_HI),

    BINARY(FADD, ADD), BINARY(FSUB, SUB), BINARY(FMUL, MUL), BINARY(FDIV, SDIV),
    CALL(FABS, FABS), CALL(FMIN, FMIN), CALL(FMAX, FMAX), CALL(FSAT, SATURATE),
    PRECISE_CALL(NMIN, FMIN), PRECISE_CALL(NMAX, FMAX),
    CALL(ROUND, ROUND_NE), CALL(ROUND_EVEN, ROUND_NE), CALL(TRUNC, ROUND_Z), CALL(FLOOR, ROUND_NI),
    CALL(CEIL, ROUND_PI), CALL(FRACT, FRC),
    CALL(SIN, SIN), CALL(COS, COS), CALL(TAN, TAN), CALL(ASIN, ASIN), CALL(ACOS, ACOS),
    CALL(ATAN, ATAN), CALL(EXP2, EXP), CALL(LOG2, LOG), PRECISE_CALL(IEEE_LOG2, LOG),
    CALL(SQRT, SQRT), CALL(RSQRT, RSQRT),

    BINARY(AND, AND), BINARY(OR, OR), BINARY(BNE, XOR), COMPARE(BEQ, EQ),
    COMPARE(IEQ, EQ), COMPARE(INE, NE),
    COMPARE(ULT, ULT), COMPARE(ULE, ULE), COMPARE(UGT, UGT), COMPARE(UGE, UGE),
    COMPARE(SLT, SLT), COMPARE(SLE, SLE), COMPARE(SGT, SGT), COMPARE(SGE, SGE),
    COMPARE(FEQ, FOEQ), COMPARE(FNE, FONE), COMPARE(FUEQ, FUEQ), COMPARE(FUNE, FUNE),
    COMPARE(FLT, FOLT), COMPARE(FLE, FOLE), COMPARE(FGT, FOGT), COMPARE(FGE, FOGE),
    COMPARE(FULT, FULT), COMPARE(FULE, FULE), COMPARE(FUGT, FUGT), COMPARE(FUGE, FUGE),

    CAST(F2U, FPTOUI), CAST(F2S, FPTOSI), CAST(U2F, UITOFP), CAST(S2F, SITOFP), CAST(B2F, UITOFP),
    CAST(F2F, FPEXT), CAST(F2MP, FPTRUNC),
    RESIZE(U2U, false), RESIZE(S2S, true), RESIZE(I2MP, true), RESIZE(B2I, false),
};
/* clang-format on */

/* One component of an instruction. */
typedef struct scalar_op {
    burin_dxil_writer *w;
    burin_llvm_value args[4];
    burin_llvm_type type, result; /* Of the first operand, and of the result. */
} scalar_op;

static burin_llvm_value constant_like(const scalar_op *s, uint64_t bits)
{
    return burin_llvm_constant(s->w->llvm, s->type, bits);
}

static burin_llvm_value binary(const scalar_op *s, burin_llvm_binary_op op, burin_llvm_value a,
                               burin_llvm_value b)
{
    return burin_llvm_binary(s->w->llvm, op, a, b, !s->w->is_precise);
}

/* No comparison is `fast`. That would gain next to nothing, and `!(x < y)` can be a test for NaN.
 */
static burin_llvm_value compare(const scalar_op *s, burin_llvm_predicate predicate,
                                burin_llvm_value b)
{
    return burin_llvm_compare(s->w->llvm, predicate, s->args[0], b);
}

/* The validator refuses a few operations on a constant infinity, so they get it from a bitcast. */
burin_llvm_value burin_dxil_call_unary(burin_dxil_writer *w, burin_dx_op op, burin_llvm_value value)
{
    const burin_llvm_type type = burin_llvm_type_of(w->llvm, value);
    uint64_t bits = 0;
    if ((type == BURIN_LLVM_F16 || type == BURIN_LLVM_F32) &&
        burin_llvm_known(w->llvm, value, &bits) &&
        burin_dxil_is_special(bits, burin_llvm_bits(type)))
        value = burin_llvm_cast(
            w->llvm, BURIN_LLVM_BITCAST,
            burin_llvm_constant(w->llvm, type == BURIN_LLVM_F16 ? BURIN_LLVM_I16 : BURIN_LLVM_I32,
                                bits),
            type);
    return burin_dxil_call(w, op, type, value);
}

static burin_llvm_value write_binary(const scalar_op *s, burin_llvm_binary_op op)
{
    uint64_t divisor = 1;
    if (op == BURIN_LLVM_SDIV && s->type == BURIN_LLVM_F64)
        burin_dxil_require(s->w, BURIN_DXIL_USES_DOUBLE_EXTENSIONS);
    /* The validator refuses a division by a constant 0. This is what Direct3D gives at run time. */
    if (op >= BURIN_LLVM_UDIV && op <= BURIN_LLVM_SREM && !burin_llvm_is_float(s->type) &&
        burin_llvm_known(s->w->llvm, s->args[1], &divisor) && !divisor)
        return constant_like(s, UINT64_MAX);
    return binary(s, op, s->args[0], s->args[1]);
}

/* LLVM's shifts are poison beyond the width, where GPUs wrap the count, and shaders rely on that.
 */
static burin_llvm_value write_shift(const scalar_op *s, burin_llvm_binary_op op)
{
    const uint64_t mask = burin_llvm_bits(s->type) - 1;
    const burin_llvm_value count = burin_dxil_resize(s->w, s->args[1], s->type, false);
    uint64_t known = 0;
    return binary(s, op, s->args[0],
                  burin_llvm_known(s->w->llvm, count, &known)
                      ? constant_like(s, known & mask)
                      : binary(s, BURIN_LLVM_AND, count, constant_like(s, mask)));
}

static burin_llvm_value write_cast(const scalar_op *s, burin_llvm_cast_op op)
{
    if (burin_get_decoration(s->w->m, s->w->current, BURIN_DECORATION_FP_ROUNDING_MODE, 0))
        burin_dxil_refuse(s->w, "Direct3D rounds this conversion only to the nearest even number");
    if (op == BURIN_LLVM_FPEXT && s->result < s->type)
        op = BURIN_LLVM_FPTRUNC;
    if (op < BURIN_LLVM_FPTRUNC && (s->type == BURIN_LLVM_F64 || s->result == BURIN_LLVM_F64))
        burin_dxil_require(s->w, BURIN_DXIL_USES_DOUBLE_EXTENSIONS);
    return burin_llvm_cast(s->w->llvm, op, s->args[0], s->result);
}

static burin_llvm_value write_call(const scalar_op *s, burin_dx_op op)
{
    return s->args[1] ? burin_dxil_call_with(s->w, op, s->type, s->args, 4)
                      : burin_dxil_call_unary(s->w, op, s->args[0]);
}

static burin_llvm_value write_listed(const scalar_op *s, struct spelling spelling)
{
    switch (spelling.form) {
    case BINARY:
        return write_binary(s, spelling.code);
    case COMPARE:
        return compare(s, spelling.code, s->args[1]);
    case CAST:
        return write_cast(s, spelling.code);
    case SHIFT:
        return write_shift(s, spelling.code);
    case RESIZE:
        return burin_dxil_resize(s->w, s->args[0], s->result, spelling.code);
    case COUNTING_CALL:
        return burin_dxil_resize(s->w, write_call(s, spelling.code), s->result, true);
    default:
        s->w->is_precise |= spelling.form == PRECISE_CALL;
        return write_call(s, spelling.code);
    }
}

/* The calls that test a float do not take a double. */
static burin_llvm_value write_float_test(const scalar_op *s, bool wants_nan)
{
    const uint64_t infinity = UINT64_C(0x7ff) << 52;
    if (s->type != BURIN_LLVM_F64) {
        const burin_llvm_value wide =
            burin_llvm_cast(s->w->llvm, BURIN_LLVM_FPEXT, s->args[0], BURIN_LLVM_F32);
        return burin_dxil_call(s->w, wants_nan ? BURIN_DX_IS_NAN : BURIN_DX_IS_INF, BURIN_LLVM_F32,
                               wide);
    }
    if (wants_nan)
        return compare(s, BURIN_LLVM_FUNE, s->args[0]);
    return burin_llvm_compare(s->w->llvm, BURIN_LLVM_FOEQ, write_call(s, BURIN_DX_FABS),
                              constant_like(s, infinity));
}

/* Returns 0 if DXIL has no such operation. */
static burin_llvm_value write_other(const scalar_op *s, burin_op op)
{
    burin_dxil_writer *w = s->w;
    const burin_llvm_value *args = s->args;
    switch (op) {
    case BURIN_OP_INEG:
        return binary(s, BURIN_LLVM_SUB, constant_like(s, 0), args[0]);
    case BURIN_OP_FNEG:
        return binary(s, BURIN_LLVM_SUB,
                      constant_like(s, UINT64_C(1) << (burin_llvm_bits(s->type) - 1) % 64),
                      args[0]);
    case BURIN_OP_INOT:
    case BURIN_OP_NOT:
        return binary(s, BURIN_LLVM_XOR, args[0], constant_like(s, UINT64_MAX));
    case BURIN_OP_I2B:
        return compare(s, BURIN_LLVM_NE, constant_like(s, 0));
    case BURIN_OP_IS_NAN:
    case BURIN_OP_IS_INF:
        return write_float_test(s, op == BURIN_OP_IS_NAN);
    case BURIN_OP_FMA:
        return write_call(s, BURIN_DX_FMAD);
    case BURIN_OP_FFMA:
        return s->type == BURIN_LLVM_F64 ? write_call(s, BURIN_DX_FMA) : 0;
    case BURIN_OP_UBFE:
    case BURIN_OP_IBFE:
        return burin_dxil_call(w, op == BURIN_OP_UBFE ? BURIN_DX_UBFE : BURIN_DX_IBFE, s->type,
                               args[2], args[1], args[0]);
    case BURIN_OP_BFM:
        return burin_dxil_call(w, BURIN_DX_BFI, s->type, args[0], args[1],
                               constant_like(s, UINT32_MAX), constant_like(s, 0));
    default:
        return 0;
    }
}

static void write_componentwise(burin_dxil_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const uint32_t count = burin_arg_count(m, inst);
    scalar_op s = {w, .type = burin_dxil_type_of(w, burin_arg(m, inst, 0)),
                   .result = burin_dxil_type_of(w, inst)};
    for (uint32_t i = 0, rows = burin_value_info(m, inst).rows; i < rows; i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        for (uint32_t k = 0; k < count; k++) {
            const burin_ref arg = burin_arg(m, inst, k);
            s.args[k] = burin_dxil_get(w, arg, i && burin_value_info(m, arg).rows > 1 ? i : 0);
        }
        const burin_llvm_value result =
            spellings[op].form ? write_listed(&s, spellings[op]) : write_other(&s, op);
        if (!result)
            burin_dxil_refuse(w, "Direct3D has no such operation");
        burin_dxil_set(w, inst, i, result);
    }
}

static void write_dot(burin_dxil_writer *w, burin_ref inst)
{
    static const burin_dx_op ops[] = {BURIN_DX_DOT2, BURIN_DX_DOT3, BURIN_DX_DOT4};
    const uint32_t rows = burin_value_info(w->m, burin_arg(w->m, inst, 0)).rows;
    burin_llvm_value args[2 * BURIN_MAX_COMPONENTS];
    if (rows < 2) {
        burin_dxil_refuse(w, "Direct3D has it only for two to four components");
        return;
    }
    for (uint32_t i = 0; i < 2 * rows; i++)
        args[i] = burin_dxil_arg(w, inst, i / rows, i % rows);
    burin_dxil_set(
        w, inst, 0,
        burin_dxil_call_with(w, ops[rows - 2], burin_dxil_type_of(w, inst), args, 2 * rows));
}

static void write_packed_dot(burin_dxil_writer *w, burin_ref inst)
{
    const burin_llvm_value a = burin_dxil_arg(w, inst, 0, 0);
    const burin_dx_op op = burin_op_of(w->m, inst) == BURIN_OP_SDOT ? BURIN_DX_DOT4_ADD_I8_PACKED
                                                                    : BURIN_DX_DOT4_ADD_U8_PACKED;
    if (burin_value_info(w->m, burin_arg(w->m, inst, 0)).rows > 1)
        burin_dxil_refuse(w, "Direct3D has it only for bytes that are packed in a word");
    burin_dxil_set(w, inst, 0,
                   burin_dxil_call(w, op, burin_dxil_type_of(w, inst), burin_dxil_i32(w, 0), a,
                                   burin_dxil_arg(w, inst, 1, 0)));
}

static void write_pack_halves(burin_dxil_writer *w, burin_ref inst)
{
    burin_llvm_value halves[2];
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = burin_dxil_call(w, BURIN_DX_LEGACY_F32_TO_F16, BURIN_LLVM_VOID,
                                    burin_dxil_arg(w, inst, 0, i));
    const burin_llvm_value high =
        burin_llvm_binary(w->llvm, BURIN_LLVM_SHL, halves[1], burin_dxil_i32(w, 16), false);
    burin_dxil_set(w, inst, 0, burin_llvm_binary(w->llvm, BURIN_LLVM_OR, halves[0], high, false));
}

/* The call reads only the low 16 bits. */
static void write_unpack_halves(burin_dxil_writer *w, burin_ref inst)
{
    const burin_llvm_value word = burin_dxil_arg(w, inst, 0, 0);
    for (uint32_t i = 0; i < 2; i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value half =
            i ? burin_llvm_binary(w->llvm, BURIN_LLVM_LSHR, word, burin_dxil_i32(w, 16), false)
              : word;
        burin_dxil_set(w, inst, i,
                       burin_dxil_call(w, BURIN_DX_LEGACY_F16_TO_F32, BURIN_LLVM_VOID, half));
    }
}

bool burin_dxil_write_arithmetic(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    if (!burin_op_table[op].signature)
        return false;
    if (burin_op_is(op, BURIN_COMPONENTWISE) && burin_value_info(w->m, inst).rows)
        write_componentwise(w, inst);
    else if (op == BURIN_OP_DOT)
        write_dot(w, inst);
    else if (op == BURIN_OP_SDOT || op == BURIN_OP_UDOT)
        write_packed_dot(w, inst);
    else if (op == BURIN_OP_PACK_HALF2X16)
        write_pack_halves(w, inst);
    else if (op == BURIN_OP_UNPACK_HALF2X16)
        write_unpack_halves(w, inst);
    else
        burin_dxil_refuse(w, "Direct3D has no such operation");
    return true;
}
