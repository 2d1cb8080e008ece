/* Finds the descriptors that share a binding, which WebGPU allows only in different entry points.
 */
#include "analysis/resource_uses.h"
#include "ir/edit_decorations.h"
#include "passes/lower/legalize/memory.h"
#include "passes/lower/variables.h"
#include "support/sort.h"

typedef BURIN_VECTOR(burin_descriptor) descriptors;

static int compare_places(const burin_descriptor *a, const burin_descriptor *b)
{
    const int found = burin_compare_numbers(burin_point_key(a->at), burin_point_key(b->at));
    return found ? found : burin_compare_numbers(a->type, b->type);
}

static int compare_descriptors(const void *left, const void *right)
{
    const burin_descriptor *a = left;
    const burin_descriptor *b = right;
    int found = compare_places(a, b);
    found = found ? found : burin_compare_numbers(a->element, b->element);
    return found ? found : burin_compare_numbers(a->var, b->var);
}

static bool drop_access(burin_module *m, burin_ref copy, const void *user)
{
    (void)user;
    return burin_decoration_kind(m, copy) != BURIN_DECORATION_NON_WRITABLE &&
           burin_decoration_kind(m, copy) != BURIN_DECORATION_NON_READABLE;
}

void burin_allow_any_access(burin_module *m, burin_ref var)
{
    burin_edit_decorations(m, var, drop_access, NULL);
}

void burin_list_with(burin_module *m, burin_ref var, burin_ref listed)
{
    if (m->version >= BURIN_LISTS_ALL_GLOBALS)
        burin_for_entry_points(entry, m)
            if (burin_interface_has(m, entry, listed))
                burin_add_to_interface(m, entry, var);
}

/* Drops from the list each that has the type of the one before, whose uses it joins. */
static bool merge_equals(burin_module *m, descriptors *all)
{
    burin_ref *kept_for = NULL;
    burin_refs merged = {0};
    uint32_t count = 0;
    burin_for_items(i, *all) {
        const burin_descriptor own = all->items[i];
        const burin_ref kept = count ? all->items[count - 1].var : 0;
        if (!kept || compare_places(&all->items[count - 1], &own) ||
            burin_type_of(m, kept) != burin_type_of(m, own.var)) {
            all->items[count++] = own;
            continue;
        }
        kept_for = kept_for ? kept_for : burin_arena_zeroed(m->scratch, m->count, sizeof *kept_for);
        if (kept_for && burin_push(m->scratch, merged, own.var))
            kept_for[own.var] = kept;
    }
    all->count = count;
    if (!merged.count)
        return false;
    burin_substitute_variables(m, kept_for, m->count);
    burin_for_items(i, merged) {
        burin_allow_any_access(m, kept_for[merged.items[i]]);
        burin_list_with(m, kept_for[merged.items[i]], merged.items[i]);
    }
    burin_forget_variables(m, &merged);
    return true;
}

static void find_aliases(burin_module *m, const burin_resource_uses *uses,
                         burin_binding_group *groups)
{
    burin_variable_uses used = {0};
    burin_for_entry_points(entry, m) {
        burin_list_entry_uses(uses, entry, &used);
        burin_for_items(i, used) {
            burin_binding_group *group = &groups[groups[used.items[i].var].first];
            group->is_aliased |= group->last_entry == entry;
            group->last_entry = entry;
        }
    }
}

const burin_binding_group *burin_merge_equal_aliases(burin_module *m, bool *changed)
{
    burin_resource_uses uses;
    descriptors all = {0};
    burin_descriptor found;
    if (!burin_find_resource_uses(m, &uses))
        return NULL;
    burin_for_declarations(var, m)
        if (uses.by_ref[var] && burin_find_descriptor(m, var, &found))
            burin_push(m->scratch, all, found);
    burin_sort(all.items, all.count, sizeof *all.items, compare_descriptors);
    *changed = merge_equals(m, &all);
    burin_binding_group *groups = burin_arena_zeroed(m->scratch, m->count, sizeof *groups);
    if (!groups || (*changed && !burin_find_resource_uses(m, &uses)))
        return NULL;
    bool shares_any = false;
    burin_for_items(i, all) {
        const burin_descriptor *own = &all.items[i];
        const bool shares = i && !compare_places(own - 1, own);
        groups[own->var].first = shares ? groups[own[-1].var].first : own->var;
        shares_any |= shares;
    }
    if (shares_any)
        find_aliases(m, &uses, groups);
    return groups;
}
