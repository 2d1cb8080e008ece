/* Turns the fragment outputs that reach no attachment into temporaries. One that is written in part
 * stays whole, since blending can read channels that are masked off. A second source for blending
 * has the location of the first, and so shares its action. */
#include "passes/link/interface.h"
#include "passes/link/stage.h"
#include "passes/passes.h"

bool burin_remove_color_outputs(burin_pass_context *c)
{
    if (!c->stage || c->stage->kind != BURIN_STAGE_FRAGMENT)
        return false;
    /* Coverage takes its alpha from location 0, attached or not. */
    const burin_state *state = c->stage->state;
    const uint32_t covering = state->lacks_alpha_to_coverage ? 0 : 1;
    const uint64_t ignored = state->ignored_attachments & ~covering;
    burin_interface out;
    if (!ignored || !burin_open_interface(&out, c, c->stage->entry, BURIN_STORAGE_CLASS_OUTPUT) ||
        !burin_find_uses(&out, false))
        return false;
    burin_for_varyings(varying, &out)
        if (!(varying->locations & ~ignored) && burin_can_shadow(&out, varying))
            varying->action = BURIN_VARYING_REPLACED;
    return burin_demote_varyings(&out);
}
