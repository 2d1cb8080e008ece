/* Finds the oldest version of ESSL that has a module's operations. */
#include "analysis/language_level.h"

#include "target/target.h"

/* Each table ends with a row of zeros. */
typedef struct op_level {
    uint16_t op, level;
} op_level;

/* A module that has one of these needs its level. */
static const op_level native_ops[] = {
    {BURIN_OP_INOT, BURIN_ESSL_300},
    {BURIN_OP_IAND, BURIN_ESSL_300},
    {BURIN_OP_IOR, BURIN_ESSL_300},
    {BURIN_OP_IXOR, BURIN_ESSL_300},
    {BURIN_OP_SHL, BURIN_ESSL_300},
    {BURIN_OP_USHR, BURIN_ESSL_300},
    {BURIN_OP_SSHR, BURIN_ESSL_300},
    {BURIN_OP_UDIV, BURIN_ESSL_300},
    {BURIN_OP_UMOD, BURIN_ESSL_300},
    {BURIN_OP_UMIN, BURIN_ESSL_300},
    {BURIN_OP_UMAX, BURIN_ESSL_300},
    {BURIN_OP_UCLAMP, BURIN_ESSL_300},
    {BURIN_OP_PACK_HALF2X16, BURIN_ESSL_300},
    {BURIN_OP_UNPACK_HALF2X16, BURIN_ESSL_300},
    {BURIN_OP_BIT_REVERSE, BURIN_ESSL_310},
    {BURIN_OP_BIT_COUNT, BURIN_ESSL_310},
    {BURIN_OP_BITFIELD_INSERT, BURIN_ESSL_310},
    {BURIN_OP_BITFIELD_SEXTRACT, BURIN_ESSL_310},
    {BURIN_OP_BITFIELD_UEXTRACT, BURIN_ESSL_310},
    {BURIN_OP_FIND_LSB, BURIN_ESSL_310},
    {BURIN_OP_FIND_SMSB, BURIN_ESSL_310},
    {BURIN_OP_FIND_UMSB, BURIN_ESSL_310},
    {BURIN_OP_LDEXP, BURIN_ESSL_310},
    {0},
};

/* A translator may emulate these, or take an unsigned number for a signed one, so they prove
 * nothing of a module. No shading language has the last six: translators write them as the
 * comparison that gives the opposite answer for a NaN. */
static const op_level emulated_ops[] = {
    {BURIN_OP_SREM, BURIN_ESSL_300},
    {BURIN_OP_SMOD, BURIN_ESSL_300},
    {BURIN_OP_IABS, BURIN_ESSL_300},
    {BURIN_OP_ISIGN, BURIN_ESSL_300},
    {BURIN_OP_SMIN, BURIN_ESSL_300},
    {BURIN_OP_SMAX, BURIN_ESSL_300},
    {BURIN_OP_SCLAMP, BURIN_ESSL_300},
    {BURIN_OP_UGT, BURIN_ESSL_300},
    {BURIN_OP_UGE, BURIN_ESSL_300},
    {BURIN_OP_ULT, BURIN_ESSL_300},
    {BURIN_OP_ULE, BURIN_ESSL_300},
    {BURIN_OP_U2F, BURIN_ESSL_300},
    {BURIN_OP_F2U, BURIN_ESSL_300},
    {BURIN_OP_U2U, BURIN_ESSL_300},
    {BURIN_OP_TRUNC, BURIN_ESSL_300},
    {BURIN_OP_ROUND, BURIN_ESSL_300},
    {BURIN_OP_ROUND_EVEN, BURIN_ESSL_300},
    {BURIN_OP_IS_NAN, BURIN_ESSL_300},
    {BURIN_OP_IS_INF, BURIN_ESSL_300},
    {BURIN_OP_FMA, BURIN_ESSL_320},
    {BURIN_OP_FNE, BURIN_ONLY_SPIRV},
    {BURIN_OP_FUEQ, BURIN_ONLY_SPIRV},
    {BURIN_OP_FULT, BURIN_ONLY_SPIRV},
    {BURIN_OP_FULE, BURIN_ONLY_SPIRV},
    {BURIN_OP_FUGT, BURIN_ONLY_SPIRV},
    {BURIN_OP_FUGE, BURIN_ONLY_SPIRV},
    {0},
};

static unsigned level_in(const op_level *row, burin_op op)
{
    while (row->op && row->op != op)
        row++;
    return row->level;
}

burin_language_level burin_level_of_op(burin_op op)
{
    return (burin_language_level)(level_in(native_ops, op) | level_in(emulated_ops, op));
}

bool burin_allows_level(const burin_module *m, const burin_target *target,
                        burin_language_level level)
{
    if (level == BURIN_ESSL_100 || target->all_operations || target->machine)
        return true;
    for (const op_level *row = native_ops; row->op; row++)
        if (row->level >= level && burin_may_contain(m, (burin_op)row->op))
            return true;
    return false;
}
