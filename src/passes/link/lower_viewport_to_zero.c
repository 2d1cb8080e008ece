/* If the last stage before the rasteriser chooses no viewport, the fragment shader sees the first.
 */
#include "analysis/built_in_accesses.h"
#include "passes/link/built_ins.h"
#include "passes/passes.h"

bool burin_lower_viewport_to_zero(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_module *fragment = burin_consumer_of(c);
    return fragment && c->stage->consumer->kind == BURIN_STAGE_FRAGMENT &&
           !burin_writes_built_in(m, c->stage->entry, BURIN_BUILT_IN_VIEWPORT_INDEX) &&
           !burin_writes_built_in(m, c->stage->entry, BURIN_BUILT_IN_VIEWPORT_MASK_NV) &&
           !burin_writes_built_in(m, c->stage->entry, BURIN_BUILT_IN_VIEWPORT_MASK_PER_VIEW_NV) &&
           !burin_failed(m) &&
           burin_fix_built_in(c->stage->consumer, BURIN_BUILT_IN_VIEWPORT_INDEX, 0);
}
