/* The pass order of HLSL legalisation. */
#include "ir/capabilities.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

void burin_legalize_values(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (m->may_hold_resources)
        burin_run_promote_resources(c);
    if (burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_CENTROID) ||
        burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_SAMPLE) ||
        burin_may_contain(m, BURIN_OP_INTERPOLATE_AT_OFFSET))
        burin_run_fix_interpolation(c);
}

void burin_legalize_offsets(burin_pass_context *c)
{
    if (burin_find_capability(c->m, BURIN_CAPABILITY_IMAGE_GATHER_EXTENDED))
        burin_run_constant_offsets(c, .gathers = false);
}
