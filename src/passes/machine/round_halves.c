/* round-halves: where a shader says how a conversion to halves must round, this rounds the operand
 * by arithmetic first. The conversion is then exact, whichever way the hardware rounds. */
#include "ir/rewrite.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/passes.h"

/* SPIR-V's FP Rounding Mode. */
enum { NEAREST_EVEN, TOWARD_ZERO, UP, DOWN, ANY_ROUNDING };

typedef struct rounder {
    burin_expander expander;
    uint32_t default_mode;
} rounder;

static burin_ref expand(rounder *self, burin_builder *b, const burin_expansion *expansion,
                        burin_ref value)
{
    return burin_build_expansion(&self->expander, b, expansion, &value);
}

static burin_ref round_operand(burin_builder *b, burin_ref inst, void *state)
{
    static const burin_expansion *const roundings[ANY_ROUNDING] = {
        &burin_expansion_nearest_half, &burin_expansion_truncated_half, &burin_expansion_half_above,
        &burin_expansion_half_below};
    rounder *self = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (op != BURIN_OP_PACK_HALF2X16 &&
        (op != BURIN_OP_F2F || burin_width_of(m, burin_type_of(m, inst)) != BURIN_HALF))
        return 0;
    const uint32_t mode =
        burin_get_decoration(m, inst, BURIN_DECORATION_FP_ROUNDING_MODE, self->default_mode);
    burin_ref value = burin_arg(m, inst, 0);
    const unsigned width = burin_width_of(m, burin_type_of(m, value));
    if (mode >= ANY_ROUNDING || !(width & (BURIN_FLOAT | BURIN_DOUBLE)))
        return 0;
    if (width == BURIN_DOUBLE)
        value = expand(self, b, &burin_expansion_rounded_to_odd, value);
    const burin_ref exact =
        burin_build(b, op, burin_type_of(m, inst), expand(self, b, roundings[mode], value));
    burin_make_exact(m, exact);
    return exact;
}

bool burin_round_halves(burin_pass_context *c)
{
    burin_module *m = c->m;
    rounder self = {{.c = c, .m = m}, ANY_ROUNDING};
    burin_for_declared(mode, m, BURIN_OP_EXECUTION_MODE)
        if (burin_literal_arg(m, mode, 1) == BURIN_EXECUTION_MODE_ROUNDING_MODE_RTE &&
            burin_literal_arg(m, mode, 2) == 16)
            self.default_mode = NEAREST_EVEN;
    /* Another entry point may share the code. */
    if (m->float_modes.round_to_zero & 16)
        self.default_mode = ANY_ROUNDING;
    return (self.default_mode != ANY_ROUNDING ||
            burin_may_be_decorated(m, BURIN_DECORATION_FP_ROUNDING_MODE)) &&
           burin_replace_each(m, round_operand, &self, BURIN_INHERIT_NO_FLAGS);
}
