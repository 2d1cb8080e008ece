/* The pass order of HLSL legalisation. */
#include "ir/capabilities.h"
#include "passes/lower/hlsl/check.h"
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

bool burin_unroll_marked(burin_pass_context *c)
{
    return burin_run_loop_unroll(c, .hinted = true, .trips = 65536, .size = 65536);
}

void burin_legalize_declarations(burin_pass_context *c)
{
    burin_run_drop_illegal_declarations(c);
    burin_run_scalarize_descriptors(c, .arrays = false);
    burin_run_flatten_descriptor_arrays(c);
    burin_run_check_legalized(c);
}

/* OpenGL allows the declarations that Vulkan forbids, so they are changed only in HLSL. */
void burin_legalize_rest(burin_pass_context *c)
{
    const burin_hlsl_survey survey = burin_survey_hlsl(c->m);
    bool is_suspect = survey.has_illegal_declaration;
    if (survey.has_several_functions)
        burin_run_fix_call_arguments(c);
    if (burin_find_capability(c->m, BURIN_CAPABILITY_IMAGE_GATHER_EXTENDED)) {
        const bool has_varying_offset = survey.is_hlsl && burin_has_varying_offset(c->m);
        for (unsigned i = 0;
             i < BURIN_MAX_UNROLLINGS && has_varying_offset && burin_unroll_marked(c); i++)
            burin_clean_up(c);
        burin_run_constant_offsets(c, .gathers = false);
        is_suspect |= has_varying_offset;
    }
    if (is_suspect)
        burin_legalize_declarations(c);
}
