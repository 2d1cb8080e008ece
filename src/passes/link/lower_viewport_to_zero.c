/* If the last stage before the rasteriser chooses no viewport, the fragment shader sees the first.
 */
#include "analysis/built_in_accesses.h"
#include "passes/link/built_ins.h"
#include "passes/passes.h"

static bool may_write(burin_link_stage *stage, uint32_t built_in)
{
    const burin_built_in_accesses uses = burin_find_built_in_accesses(
        &stage->module, stage->entry, BURIN_STORAGE_CLASS_OUTPUT, built_in);
    return uses.stores.count || uses.has_others;
}

bool burin_lower_viewport_to_zero(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_module *fragment = burin_consumer_of(c);
    return fragment && c->stage->consumer->kind == BURIN_STAGE_FRAGMENT &&
           !may_write(c->stage, BURIN_BUILT_IN_VIEWPORT_INDEX) &&
           !may_write(c->stage, BURIN_BUILT_IN_VIEWPORT_MASK_NV) &&
           !may_write(c->stage, BURIN_BUILT_IN_VIEWPORT_MASK_PER_VIEW_NV) && !burin_failed(m) &&
           burin_fix_built_in(c->stage->consumer, BURIN_BUILT_IN_VIEWPORT_INDEX, 0);
}
