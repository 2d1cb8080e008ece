/* Logs the loads and stores that the forward walk meets, and runs the memory sub-passes on each.
 * memory_log.h describes the log. */
#include "passes/opt/simplify/memory_log.h"

#include "analysis/pointers.h"
#include "ir/builder.h"
#include "support/bits.h"
#include "support/hash.h"

enum { MAX_STEPS = 16, FIRST_CHAIN_SLOTS = 64 };
enum { FIXED_MODES = BURIN_MODE_INPUT | BURIN_MODE_UNIFORM | BURIN_MODE_PUSH };

static burin_chain *find_chain(burin_chain *chains, uint32_t size, burin_ref root)
{
    uint32_t slot = burin_hash(0, root);
    while (chains[slot & (size - 1)].root && chains[slot & (size - 1)].root != root)
        slot++;
    return &chains[slot & (size - 1)];
}

static bool grow_chains(burin_walk *w)
{
    const uint32_t size = w->chain_slots ? 4 * w->chain_slots : FIRST_CHAIN_SLOTS;
    burin_chain *chains = burin_arena_zeroed(w->m->scratch, size, sizeof *chains);
    if (!chains)
        return false;
    for (uint32_t i = 0; i < w->chain_slots; i++)
        if (w->chains[i].root)
            *find_chain(chains, size, w->chains[i].root) = w->chains[i];
    w->chains = chains;
    w->chain_slots = size;
    return true;
}

/* Returns the head of an access's chain. Memory that may alias shares one chain, and every other
 * variable has its own. If chains collided in the table, the reach of a search would depend on
 * refs, and so on names and debug info. */
static uint32_t *chain_of(burin_walk *w, const burin_path *path)
{
    bool is_private_chain =
        !(path->mode & (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL)) && burin_is_unaliased(w->m, path);
    is_private_chain |= path->mode == BURIN_MODE_UNIFORM;
    if (!is_private_chain || (2 * w->chain_count >= w->chain_slots && !grow_chains(w)))
        return &w->common_chain;
    burin_chain *chain = find_chain(w->chains, w->chain_slots, path->root);
    w->chain_count += !chain->root;
    chain->root = path->root;
    return &chain->last;
}

void burin_clobber(burin_walk *w, unsigned modes)
{
    for (; modes; modes &= modes - 1)
        w->horizons[burin_count_trailing_zeros(modes)] = w->accesses.count;
}

void burin_forget_accesses(burin_walk *w, uint32_t count)
{
    while (w->remembered.count > count)
        w->accesses.items[burin_pop(w->remembered) - 1].value = 0;
}

/* True if the search has any access left to look at. */
static bool has_history(const burin_lookback *look)
{
    return look->next > look->horizon;
}

bool burin_look_back(burin_lookback *look)
{
    const burin_walk *w = look->w;
    while (has_history(look) && look->steps++ < MAX_STEPS) {
        const burin_access *access = &w->accesses.items[look->next - 1];
        look->index = look->next;
        look->next = access->previous;
        if (!access->pointer || burin_leads_apart(access->lead, look->lead))
            continue;
        /* One load matters to another only if it can supply its value. */
        if (look->is_load && !access->store && !burin_may_cover(access->lead, look->lead))
            continue;
        look->found = *access;
        burin_find_path(w->m, look->found.pointer, &look->found_path);
        look->overlap = burin_compare_paths(w->m, &look->found_path, &look->path);
        if (look->overlap != BURIN_DISJOINT)
            return true;
    }
    return false;
}

burin_lookback burin_look_for_stores(const burin_lookback *look)
{
    const burin_walk *w = look->w;
    burin_lookback near = *look;
    uint32_t region_start = burin_top(w->open).accesses;
    near.horizon = near.horizon > region_start ? near.horizon : region_start;
    near.horizon = near.horizon > w->last_exit ? near.horizon : w->last_exit;
    return near;
}

void burin_drop_store(burin_walk *w, uint32_t index)
{
    burin_remove(w->m, w->accesses.items[index - 1].store);
    w->accesses.items[index - 1].pointer = 0;
}

bool burin_ends_in_component(const burin_module *m, const burin_path *path, uint32_t *component)
{
    if (path->length - 1 >= BURIN_MAX_PATH_LENGTH ||
        !burin_known_index(m, path->indices[path->length - 1], component))
        return false;
    burin_ref vector = burin_type_along(m, path, path->length - 1);
    return burin_is_vector(burin_info(m, vector)) && burin_is_plain_data(m, vector) &&
           *component < burin_info(m, vector).rows;
}

burin_ref burin_insert_components(burin_walk *w, burin_ref before, burin_ref vector,
                                  const burin_ref *components)
{
    burin_module *m = w->m;
    for (uint32_t i = 0; i < BURIN_MAX_COMPONENTS && !burin_failed(m); i++) {
        if (!components[i])
            continue;
        burin_builder builder = burin_builder_before(m, before), *b = &builder;
        const burin_ref insert = burin_insert(b, components[i], vector, i);
        burin_set_flag(m, insert, burin_at(m, before)->flags & BURIN_RELAXED);
        vector = burin_simplify_value(w, insert);
    }
    return vector;
}

static void log_access(const burin_lookback *look, burin_access access)
{
    burin_walk *w = look->w;
    uint32_t *chain = look->chain;
    access.lead = look->lead;
    access.previous = *chain;
    if (!burin_push(w->m->scratch, w->accesses, access))
        return;
    *chain = w->accesses.count;
    burin_push(w->m->scratch, w->remembered, *chain);
}

/* True if the access's target is known, and no other invocation may observe or change it. */
static bool is_tracked(const burin_module *m, burin_ref ref, const burin_path *path, bool is_fixed)
{
    const unsigned plain = BURIN_MEMORY_ACCESS_ALIGNED | BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER;
    if (path->mode == BURIN_MODE_OTHER || burin_access_mask(m, ref) & ~plain ||
        (path->mode != BURIN_MODE_GLOBAL && burin_op_of(m, path->root) != BURIN_OP_VAR) ||
        burin_op_of(m, burin_type_of(m, path->root)) != BURIN_OP_TYPE_POINTER ||
        burin_info(m, burin_pointee_of(m, burin_arg(m, ref, 0))).traits & BURIN_HOLDS_HANDLE)
        return false;
    if (path->mode & FIXED_MODES)
        return is_fixed;
    return !burin_is_volatile(m, ref) &&
           !(path->mode & BURIN_BUFFER_MODES && burin_is_coherent(m, ref));
}

static bool start_look(burin_walk *w, burin_ref ref, bool is_fixed, burin_lookback *look)
{
    burin_find_path(w->m, burin_arg(w->m, ref, 0), &look->path);
    if (!(look->path.mode & w->modes) || !is_tracked(w->m, ref, &look->path, is_fixed))
        return false;
    look->w = w;
    look->ref = ref;
    look->is_load = burin_op_of(w->m, ref) == BURIN_OP_LOAD;
    look->lead = burin_lead_of(w->m, &look->path);
    look->chain = chain_of(w, &look->path);
    look->next = *look->chain;
    look->horizon = look->path.mode & FIXED_MODES
                        ? 0
                        : w->horizons[burin_count_trailing_zeros(look->path.mode)];
    look->steps = 0;
    return true;
}

/* An image can be a view of any buffer. */
static unsigned modes_read(const burin_module *m, burin_ref read)
{
    const unsigned mode = burin_op_of(m, read) == BURIN_OP_LOAD
                              ? burin_mode_of(m, burin_arg(m, read, 0))
                              : BURIN_MODE_STORAGE;
    return mode & BURIN_BUFFER_MODES ? BURIN_BUFFER_MODES : mode;
}

void burin_log_effects(burin_walk *w, burin_ref ref)
{
    const burin_module *m = w->m;
    if (burin_is(m, ref, BURIN_ELIMINABLE) &&
        !burin_is(m, ref,
                  BURIN_READS_POINTEE | BURIN_READS_IMAGES | BURIN_READS_ALL |
                      BURIN_READS_FIXED_STATE))
        return;
    const bool reads =
        burin_is(m, ref, BURIN_READS_POINTEE | BURIN_READS_IMAGES | BURIN_READS_ALL) ||
        (burin_is(m, ref, BURIN_READS_FIXED_STATE) && burin_reads_changing_state(m, ref));
    burin_clobber(w, burin_modes_written(m, ref));
    if (reads && burin_is(m, ref, BURIN_ELIMINABLE) && burin_arg_count(m, ref) > 1 &&
        burin_makes_visible(m, ref))
        burin_clobber(w, modes_read(m, ref));
    if (reads || burin_is(m, ref, BURIN_IS_TERMINATOR))
        w->last_exit = w->accesses.count;
}

burin_ref burin_log_load(burin_walk *w, burin_ref load, bool is_fixed)
{
    burin_module *m = w->m;
    /* The fast path: textures and samplers are not tracked, and loading one has no effect. */
    if (BURIN_HAS_ALL_FAST_PATHS && burin_value_info(m, load).traits & BURIN_HOLDS_HANDLE &&
        burin_storage_of(m, burin_arg(m, load, 0)) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        return 0;
    burin_lookback look;
    if (!start_look(w, load, is_fixed, &look)) {
        if (look.path.mode != BURIN_MODE_UNIFORM ||
            (burin_storage_of(m, look.path.root) == BURIN_STORAGE_CLASS_UNIFORM && !is_fixed))
            burin_log_effects(w, load);
        return 0;
    }
    burin_ref known =
        has_history(&look) && w->sub_passes & BURIN_COPY_PROP_VARS ? burin_recall_value(&look) : 0;
    /* A scalar in constant memory has no members to forward, and GVN finds equal loads of it. */
    if (!known && !(look.path.mode & FIXED_MODES && burin_is_scalar(burin_value_info(m, load))))
        log_access(&look, (burin_access){.pointer = burin_arg(m, load, 0), .value = load});
    return known;
}

void burin_log_store(burin_walk *w, burin_ref store)
{
    burin_module *m = w->m;
    burin_lookback look;
    if (!start_look(w, store, false, &look)) {
        burin_log_effects(w, store);
        return;
    }
    if (has_history(&look) && w->sub_passes & BURIN_COMBINE_STORES &&
        burin_combine_stores_at(&look)) {
        w->changed = true;
        if (burin_failed(m) || !start_look(w, store, false, &look))
            return;
    }
    if (has_history(&look) && w->sub_passes & BURIN_DEAD_WRITES)
        w->changed |= burin_remove_overwritten(&look);
    log_access(&look, (burin_access){.pointer = burin_arg(m, store, 0),
                                     .value = burin_arg(m, store, 1),
                                     .store = store});
}
