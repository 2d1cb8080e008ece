/* The operations that are one operator or one built-in function. */
#include "formats/wgsl/writer.h"
#include "ir/scopes.h"

#include <stddef.h>

#define CALL(op, form, signs) [BURIN_OP_##op] = {form, signs, BURIN_WGSL_PRIMARY}
#define MATH_1(op, name) CALL(op, name "($0)", "rr")
#define MATH_2(op, name) CALL(op, name "($0, $1)", "rrr")
#define MATH_3(op, name) CALL(op, name "($0, $1, $2)", "rrrr")
#define PREFIX(op, form, signs) [BURIN_OP_##op] = {form, signs, BURIN_WGSL_UNARY}
#define INFIX(op, symbol, signs, level)                                                            \
    [BURIN_OP_##op] = {"@0 " symbol " @1", signs, BURIN_WGSL_##level}
#define ATOMIC(op, name) CALL(op, name "(&$0, $3)", "r...r")
#define GROUP(op, form, signs) CALL(SUBGROUP_##op, form, signs)

/* clang-format off */
static const burin_wgsl_spelling spellings[BURIN_OP_COUNT] = {
    PREFIX(INEG, "-@0", "ss"),
    PREFIX(FNEG, "-@0", "rr"),
    PREFIX(INOT, "~@0", "rr"),
    PREFIX(NOT, "!@0", "rr"),
    INFIX(IADD, "+", "rrr", SUM),
    INFIX(ISUB, "-", "rrr", SUM),
    INFIX(FADD, "+", "rrr", SUM),
    INFIX(FSUB, "-", "rrr", SUM),
    INFIX(IMUL, "*", "rrr", PRODUCT),
    INFIX(UDIV, "/", "uuu", PRODUCT),
    INFIX(SDIV, "/", "sss", PRODUCT),
    INFIX(UMOD, "%", "uuu", PRODUCT),
    INFIX(SREM, "%", "sss", PRODUCT),
    INFIX(FMUL, "*", "rrr", PRODUCT),
    INFIX(FDIV, "/", "rrr", PRODUCT),
    INFIX(FREM, "%", "rrr", PRODUCT),
    INFIX(VECTOR_TIMES_SCALAR, "*", "rrr", PRODUCT),
    INFIX(MATRIX_TIMES_SCALAR, "*", "rrr", PRODUCT),
    INFIX(VECTOR_TIMES_MATRIX, "*", "rrr", PRODUCT),
    INFIX(MATRIX_TIMES_VECTOR, "*", "rrr", PRODUCT),
    INFIX(MATRIX_TIMES_MATRIX, "*", "rrr", PRODUCT),
    INFIX(SHL, "<<", "rru", SHIFT),
    INFIX(USHR, ">>", "uuu", SHIFT),
    INFIX(SSHR, ">>", "ssu", SHIFT),
    INFIX(IAND, "&", "rrr", LOOSE),
    INFIX(IOR, "|", "rrr", LOOSE),
    INFIX(IXOR, "^", "rrr", LOOSE),
    INFIX(AND, "&", "rrr", LOOSE),
    INFIX(OR, "|", "rrr", LOOSE),

    INFIX(BEQ, "==", "r..", COMPARISON),
    INFIX(BNE, "!=", "r..", COMPARISON),
    INFIX(IEQ, "==", "rcc", COMPARISON),
    INFIX(INE, "!=", "rcc", COMPARISON),
    INFIX(ULT, "<", "ruu", LESS),
    INFIX(SLT, "<", "rss", LESS),
    INFIX(FLT, "<", "r..", LESS),
    INFIX(UGT, ">", "ruu", COMPARISON),
    INFIX(SGT, ">", "rss", COMPARISON),
    INFIX(FGT, ">", "r..", COMPARISON),
    INFIX(ULE, "<=", "ruu", COMPARISON),
    INFIX(SLE, "<=", "rss", COMPARISON),
    INFIX(FLE, "<=", "r..", COMPARISON),
    INFIX(UGE, ">=", "ruu", COMPARISON),
    INFIX(SGE, ">=", "rss", COMPARISON),
    INFIX(FGE, ">=", "r..", COMPARISON),
    INFIX(FEQ, "==", "r..", COMPARISON),
    INFIX(FUNE, "!=", "r..", COMPARISON),

    CALL(SELECT, "select($2, $1, $0)", "r.rr"),
    CALL(EXTRACT_DYNAMIC, "@0[$1]", "c.."),
    CALL(BIT_COUNT, "countOneBits($0)", "cc"),
    CALL(FIND_LSB, "firstTrailingBit($0)", "cc"),
    CALL(FIND_SMSB, "firstLeadingBit($0)", "ss"),
    CALL(FIND_UMSB, "firstLeadingBit($0)", "uu"),
    CALL(BITFIELD_INSERT, "insertBits($0, $1, $2, $3)", "rrruu"),
    CALL(BITFIELD_SEXTRACT, "extractBits($0, $1, $2)", "ssuu"),
    CALL(BITFIELD_UEXTRACT, "extractBits($0, $1, $2)", "uuuu"),
    CALL(IABS, "abs($0)", "ss"),
    CALL(ISIGN, "sign($0)", "ss"),
    CALL(UMIN, "min($0, $1)", "uuu"),
    CALL(SMIN, "min($0, $1)", "sss"),
    CALL(UMAX, "max($0, $1)", "uuu"),
    CALL(SMAX, "max($0, $1)", "sss"),
    CALL(UCLAMP, "clamp($0, $1, $2)", "uuuu"),
    CALL(SCLAMP, "clamp($0, $1, $2)", "ssss"),
    CALL(LDEXP, "ldexp($0, $1)", "rrs"),
    CALL(MODF, "$T(modf($0).fract, modf($0).whole)", "r."),
    CALL(F2U, "$T($0)", "u."),
    CALL(F2S, "$T($0)", "s."),
    CALL(U2F, "$T($0)", "ru"),
    CALL(S2F, "$T($0)", "rs"),
    CALL(F2F, "$T($0)", "r."),
    CALL(BITCAST, "bitcast<$T>($0)", "r."),
    CALL(PACK_SNORM4X8, "pack4x8snorm($0)", "u."),
    CALL(PACK_UNORM4X8, "pack4x8unorm($0)", "u."),
    CALL(PACK_SNORM2X16, "pack2x16snorm($0)", "u."),
    CALL(PACK_UNORM2X16, "pack2x16unorm($0)", "u."),
    CALL(PACK_HALF2X16, "pack2x16float($0)", "u."),
    CALL(UNPACK_SNORM4X8, "unpack4x8snorm($0)", "ru"),
    CALL(UNPACK_UNORM4X8, "unpack4x8unorm($0)", "ru"),
    CALL(UNPACK_SNORM2X16, "unpack2x16snorm($0)", "ru"),
    CALL(UNPACK_UNORM2X16, "unpack2x16unorm($0)", "ru"),
    CALL(UNPACK_HALF2X16, "unpack2x16float($0)", "ru"),

    MATH_1(BIT_REVERSE, "reverseBits"), MATH_1(QUANTIZE_TO_F16, "quantizeToF16"),
    MATH_1(ROUND, "round"), MATH_1(ROUND_EVEN, "round"), MATH_1(TRUNC, "trunc"),
    MATH_1(FABS, "abs"), MATH_1(FSIGN, "sign"), MATH_1(FLOOR, "floor"), MATH_1(CEIL, "ceil"),
    MATH_1(FRACT, "fract"), MATH_1(RADIANS, "radians"), MATH_1(DEGREES, "degrees"),
    MATH_1(SIN, "sin"), MATH_1(COS, "cos"), MATH_1(TAN, "tan"),
    MATH_1(ASIN, "asin"), MATH_1(ACOS, "acos"), MATH_1(ATAN, "atan"),
    MATH_1(SINH, "sinh"), MATH_1(COSH, "cosh"), MATH_1(TANH, "tanh"),
    MATH_1(ASINH, "asinh"), MATH_1(ACOSH, "acosh"), MATH_1(ATANH, "atanh"),
    MATH_1(EXP, "exp"), MATH_1(LOG, "log"), MATH_1(EXP2, "exp2"), MATH_1(LOG2, "log2"),
    MATH_1(SQRT, "sqrt"), MATH_1(RSQRT, "inverseSqrt"), MATH_1(LENGTH, "length"),
    MATH_1(NORMALIZE, "normalize"), MATH_1(TRANSPOSE, "transpose"),
    MATH_1(DETERMINANT, "determinant"), MATH_1(ANY, "any"), MATH_1(ALL, "all"),
    MATH_2(ATAN2, "atan2"), MATH_2(POW, "pow"), MATH_2(STEP, "step"),
    MATH_2(FMIN, "min"), MATH_2(FMAX, "max"), MATH_2(NMIN, "min"), MATH_2(NMAX, "max"),
    MATH_2(DOT, "dot"), MATH_2(DISTANCE, "distance"), MATH_2(CROSS, "cross"),
    MATH_2(REFLECT, "reflect"),
    MATH_3(FCLAMP, "clamp"), MATH_3(FMIX, "mix"), MATH_3(SMOOTHSTEP, "smoothstep"),
    MATH_3(FMA, "fma"), MATH_3(FACE_FORWARD, "faceForward"), MATH_3(REFRACT, "refract"),
    MATH_1(DPDX, "dpdx"), MATH_1(DPDX_FINE, "dpdxFine"), MATH_1(DPDX_COARSE, "dpdxCoarse"),
    MATH_1(DPDY, "dpdy"), MATH_1(DPDY_FINE, "dpdyFine"), MATH_1(DPDY_COARSE, "dpdyCoarse"),
    MATH_1(FWIDTH, "fwidth"), MATH_1(FWIDTH_FINE, "fwidthFine"),
    MATH_1(FWIDTH_COARSE, "fwidthCoarse"),

    CALL(ATOMIC_LOAD, "atomicLoad(&$0)", "r."),
    CALL(ATOMIC_IINCREMENT, "atomicAdd(&$0, 1)", "r."),
    CALL(ATOMIC_IDECREMENT, "atomicSub(&$0, 1)", "r."),
    ATOMIC(ATOMIC_EXCHANGE, "atomicExchange"),
    ATOMIC(ATOMIC_IADD, "atomicAdd"), ATOMIC(ATOMIC_ISUB, "atomicSub"),
    ATOMIC(ATOMIC_SMIN, "atomicMin"), ATOMIC(ATOMIC_UMIN, "atomicMin"),
    ATOMIC(ATOMIC_SMAX, "atomicMax"), ATOMIC(ATOMIC_UMAX, "atomicMax"),
    ATOMIC(ATOMIC_AND, "atomicAnd"), ATOMIC(ATOMIC_OR, "atomicOr"), ATOMIC(ATOMIC_XOR, "atomicXor"),

    GROUP(ELECT, "subgroupElect()", "r"),
    GROUP(ALL, "subgroupAll($1)", "r.."),
    GROUP(ANY, "subgroupAny($1)", "r.."),
    GROUP(BALLOT, "subgroupBallot($1)", "u.."),
    GROUP(BROADCAST_FIRST, "subgroupBroadcastFirst($1)", "r.r"),
    GROUP(BROADCAST, "subgroupShuffle($1, $2)", "r.ru"),
    GROUP(SHUFFLE, "subgroupShuffle($1, $2)", "r.ru"),
    GROUP(SHUFFLE_XOR, "subgroupShuffleXor($1, $2)", "r.ru"),
    GROUP(SHUFFLE_UP, "subgroupShuffleUp($1, $2)", "r.ru"),
    GROUP(SHUFFLE_DOWN, "subgroupShuffleDown($1, $2)", "r.ru"),
    GROUP(QUAD_BROADCAST, "quadBroadcast($1, $2)", "r.ru"),
    GROUP(IADD, "subgroupAdd($2)", "r..r"), GROUP(FADD, "subgroupAdd($2)", "r..r"),
    GROUP(IMUL, "subgroupMul($2)", "r..r"), GROUP(FMUL, "subgroupMul($2)", "r..r"),
    GROUP(SMIN, "subgroupMin($2)", "s..s"), GROUP(SMAX, "subgroupMax($2)", "s..s"),
    GROUP(UMIN, "subgroupMin($2)", "u..u"), GROUP(UMAX, "subgroupMax($2)", "u..u"),
    GROUP(FMIN, "subgroupMin($2)", "r..r"), GROUP(FMAX, "subgroupMax($2)", "r..r"),
    GROUP(BITWISE_AND, "subgroupAnd($2)", "r..r"), GROUP(BITWISE_OR, "subgroupOr($2)", "r..r"),
    GROUP(BITWISE_XOR, "subgroupXor($2)", "r..r"),
};
/* clang-format on */

burin_op burin_wgsl_operation(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    return op == BURIN_OP_SPEC_OP ? (burin_op)burin_literal_arg(m, inst, 0) : op;
}

burin_ref burin_wgsl_operand(const burin_module *m, burin_ref inst, uint32_t index)
{
    return burin_arg(m, inst, index + (burin_op_of(m, inst) == BURIN_OP_SPEC_OP));
}

/* Only sums and products have scans, and nothing is clustered. */
static const char *scan_form(burin_op op, uint32_t operation)
{
    static const char *const forms[2][2] = {
        {"subgroupInclusiveAdd($2)", "subgroupExclusiveAdd($2)"},
        {"subgroupInclusiveMul($2)", "subgroupExclusiveMul($2)"},
    };
    const bool adds = op == BURIN_OP_SUBGROUP_IADD || op == BURIN_OP_SUBGROUP_FADD;
    const bool multiplies = op == BURIN_OP_SUBGROUP_IMUL || op == BURIN_OP_SUBGROUP_FMUL;
    return (adds || multiplies) && operation <= 2 ? forms[multiplies][operation - 1] : NULL;
}

static const char *swap_form(const burin_module *m, burin_ref inst)
{
    static const char *const forms[] = {"quadSwapX($1)", "quadSwapY($1)", "quadSwapDiagonal($1)"};
    uint32_t direction = 0;
    const bool is_known = burin_known_index(m, burin_arg(m, inst, 2), &direction);
    return is_known && direction < 3 ? forms[direction] : NULL;
}

/* The exponent is signed in WGSL, and may not be in the struct. */
static const char *frexp_form(const burin_module *m, burin_ref inst)
{
    static const char *const forms[] = {
        "$T(frexp($0).fract, frexp($0).exp)",        "$T(frexp($0).fract, u32(frexp($0).exp))",
        "$T(frexp($0).fract, vec2u(frexp($0).exp))", "$T(frexp($0).fract, vec3u(frexp($0).exp))",
        "$T(frexp($0).fract, vec4u(frexp($0).exp))",
    };
    const burin_type_info exponent = burin_info(m, burin_member_type(m, burin_type_of(m, inst), 1));
    return forms[exponent.kind == BURIN_CLASS_UINT ? exponent.rows : 0];
}

burin_wgsl_spelling burin_wgsl_spelling_of(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_wgsl_operation(m, inst);
    burin_wgsl_spelling found = spellings[op];
    if (op == BURIN_OP_AND || op == BURIN_OP_OR) {
        if (burin_is_scalar(burin_value_info(m, inst)))
            found.form = op == BURIN_OP_AND ? "@0 && @1" : "@0 || @1";
    } else if (op == BURIN_OP_SUBGROUP_QUAD_SWAP) {
        found = (burin_wgsl_spelling){swap_form(m, inst), "r.r", BURIN_WGSL_PRIMARY};
    } else if (op == BURIN_OP_FREXP) {
        found = (burin_wgsl_spelling){frexp_form(m, inst), "r.", BURIN_WGSL_PRIMARY};
    } else if (found.form && burin_is(m, inst, BURIN_CONVERGENT) && burin_arg_count(m, inst) > 2 &&
               !burin_is_ref(burin_arg(m, inst, 1)) &&
               burin_literal_arg(m, inst, 1) != BURIN_GROUP_REDUCE) {
        found.form = scan_form(op, burin_literal_arg(m, inst, 1));
    }
    return found;
}

/* An ordered comparison of floats has no opposite. */
burin_wgsl_spelling burin_wgsl_negated_spelling(const burin_module *m, burin_ref inst)
{
    static const burin_op opposites[][2] = {
        {BURIN_OP_BEQ, BURIN_OP_BNE}, {BURIN_OP_IEQ, BURIN_OP_INE}, {BURIN_OP_FEQ, BURIN_OP_FUNE},
        {BURIN_OP_ULT, BURIN_OP_UGE}, {BURIN_OP_SLT, BURIN_OP_SGE}, {BURIN_OP_UGT, BURIN_OP_ULE},
        {BURIN_OP_SGT, BURIN_OP_SLE},
    };
    for (size_t i = 0; i < sizeof opposites / sizeof *opposites; i++)
        for (unsigned side = 0; side < 2; side++)
            if (opposites[i][side] == burin_op_of(m, inst))
                return spellings[opposites[i][!side]];
    return (burin_wgsl_spelling){0};
}
