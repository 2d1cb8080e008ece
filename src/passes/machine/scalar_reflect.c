/* Spells out reflect on scalars. The rule for reflect goes through dot, which takes no scalars. */
#include "ir/ir.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

static unsigned components_if_scalar_reflect(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_REFLECT && burin_value_info(m, ref).rows == 1;
}

bool burin_lower_scalar_reflect(burin_pass_context *c)
{
    return burin_scalarize_where(c, components_if_scalar_reflect);
}
