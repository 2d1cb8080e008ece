/* Dead store elimination: removes a store that a later one always overwrites before anything can
 * read it. */
#include "passes/opt/simplify/memory_log.h"

bool burin_remove_overwritten(burin_lookback *look)
{
    burin_lookback near = burin_look_for_stores(look);
    /* With robust access, a store of an aggregate may be dropped as out of bounds while a store to
     * its member was not. */
    const bool covers_parts = !(near.path.mode & near.w->robust_modes);
    bool changed = false;
    while (burin_look_back(&near) && near.found.store) {
        if (near.overlap == BURIN_SAME_PLACE || (near.overlap == BURIN_INSIDE && covers_parts)) {
            burin_drop_store(near.w, near.index);
            changed = true;
        }
    }
    return changed;
}
