/* Store merging: combines a store to one component of a vector with earlier stores, if together
 * they write every component. A gap is never filled by loading, since another invocation may be
 * writing that component. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "passes/opt/simplify/memory_log.h"

typedef struct group {
    burin_ref whole; /* What was stored to the vector before the components, or 0. */
    burin_ref components[BURIN_MAX_COMPONENTS];
    uint32_t stores[BURIN_MAX_COMPONENTS], store_count;
} group;

static bool find_group(burin_lookback *look, group *found, uint32_t width)
{
    const burin_module *m = look->w->m;
    while (found->store_count + 1 < width && !found->whole) {
        uint32_t component = 0;
        if (!burin_look_back(look) || !look->found.store || !look->found.value ||
            burin_access_mask(m, look->found.store) ||
            burin_is_only_for_storing(m, look->found.value))
            return false;
        if (look->overlap == BURIN_SAME_PLACE)
            found->whole = look->found.value;
        else if (look->overlap == BURIN_INSIDE &&
                 burin_ends_in_component(m, &look->found_path, &component) &&
                 !found->components[component])
            found->components[component] = look->found.value;
        else
            return false;
        found->stores[found->store_count++] = look->index;
    }
    return true;
}

bool burin_combine_stores_at(burin_lookback *look)
{
    burin_walk *w = look->w;
    burin_module *m = w->m;
    const burin_ref store = look->ref;
    group found = {0};
    uint32_t component = 0;
    if (look->path.mode & w->robust_modes || !burin_ends_in_component(m, &look->path, &component) ||
        burin_access_mask(m, store) || burin_is_only_for_storing(m, burin_arg(m, store, 1)))
        return false;
    found.components[component] = burin_arg(m, store, 1);
    burin_lookback near = burin_look_for_stores(look);
    near.path.length--;
    const burin_ref type = burin_type_along(m, &near.path, near.path.length);
    if (!find_group(&near, &found, burin_info(m, type).rows))
        return false;

    for (uint32_t i = 0; i < found.store_count; i++)
        burin_drop_store(w, found.stores[i]);
    burin_builder builder = burin_builder_before(m, store), *b = &builder;
    burin_ref pointer = burin_deref_path(b, &near.path, near.path.length);
    if (near.path.length)
        pointer = burin_simplify_value(w, pointer);
    burin_set_arg(m, store, 0, pointer);
    burin_set_arg(m, store, 1,
                  burin_insert_components(w, store,
                                          found.whole ? found.whole : burin_undef(m, type),
                                          found.components));
    return true;
}
