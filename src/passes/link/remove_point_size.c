/* Drops the stores to the point size if no stage reads it, nothing captures it, and the state rules
 * out points. The declaration stays, since blocks of built-ins must match. */
#include "analysis/built_in_accesses.h"
#include "ir/ir.h"
#include "passes/link/stage.h"
#include "passes/lower/last_stage.h"
#include "passes/passes.h"

static bool has_mode(const burin_link_stage *stage, uint32_t mode)
{
    return burin_find_execution_mode(&stage->module, 0, mode);
}

static bool may_be_read(const burin_built_in_accesses *uses)
{
    return uses->loads.count || uses->has_others;
}

static bool is_used_downstream(const burin_link_stage *stage)
{
    if (stage->consumer->kind == BURIN_STAGE_FRAGMENT)
        return burin_may_draw_points(&stage->context, stage->entry);
    const burin_built_in_accesses uses =
        burin_find_built_in_accesses(&stage->consumer->module, stage->consumer->entry,
                                     BURIN_STORAGE_CLASS_INPUT, BURIN_BUILT_IN_POINT_SIZE);
    return may_be_read(&uses);
}

bool burin_remove_point_size(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_consumer_of(c) || (!c->stage->state->topology && !c->stage->state->polygon_mode) ||
        has_mode(c->stage, BURIN_EXECUTION_MODE_XFB) || is_used_downstream(c->stage))
        return false;
    const burin_built_in_accesses uses = burin_find_built_in_accesses(
        m, c->stage->entry, BURIN_STORAGE_CLASS_OUTPUT, BURIN_BUILT_IN_POINT_SIZE);
    if (may_be_read(&uses) || burin_failed(m))
        return false;
    burin_for_items(i, uses.stores)
        burin_remove(m, uses.stores.items[i]);
    return uses.stores.count;
}
