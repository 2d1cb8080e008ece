/* The steps of the order for Direct3D 12 that take away the inputs and outputs of stages. */
#include "ir/built_ins.h"
#include "pipeline/machine.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"

/* Direct3D can say that an invocation has been demoted only from model 6.6. */
static bool asks_if_demoted(const burin_module *m)
{
    const burin_ref entry = burin_single_entry_point(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    return burin_may_contain(m, BURIN_OP_IS_HELPER_INVOCATION_EXT) ||
           (entry && burin_may_contain(m, BURIN_OP_DEMOTE_TO_HELPER_INVOCATION) &&
            burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT,
                                    BURIN_BUILT_IN_HELPER_INVOCATION));
}

void burin_lower_d3d12_io(burin_pass_context *c)
{
    if (!(burin_steps_done(c->m) & BURIN_DID_IO) &&
        c->m->stages_seen != burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE))
        burin_run_declare_interface(c);
    burin_lower_mesh_stages(c);
    burin_run_assign_io_locations(c);
    burin_run_lower_io(c, .split_64_bits = true);
    if (burin_may_contain(c->m, BURIN_OP_LOAD_OUTPUT) && burin_run_shadow_outputs(c))
        burin_clean_up(c);
}

/* A control shader loses its outputs early, since splitting it makes local variables. */
void burin_prepare_d3d12_stage(burin_pass_context *c)
{
    const burin_module *m = c->m;
    if (burin_has_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT) && asks_if_demoted(m))
        burin_run_lower_system_values(c, .lacks = BURIN_LACKS_HELPER);
    if (!burin_single_entry_point(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL))
        return;
    burin_run_lower_patch_initializers(c);
    burin_run_globals_to_locals(c);
    burin_run_lower_indirect(c);
    burin_lower_d3d12_io(c);
    if (burin_run_split_patch_function(c))
        burin_clean_up(c);
}
