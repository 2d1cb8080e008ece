/* Copy propagation through local variables. The search goes back from the load to the last store
 * that covers the part, and from there through what moves data to a load. Where a dynamic index
 * meets separate elements, each is searched for, and they must be the same elements of one array.
 */
#include "analysis/origins.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

enum {
    STEPS_PER_INSTRUCTION = 256,
    MAX_TRIPS = 4096,
    MAX_REPEATS = 6,
    DEEPEST_SEARCH = 2 * BURIN_MAX_PATH_LENGTH
};

/* A part of a value, or of the variable if that is 0. */
typedef struct subject {
    burin_ref value;
    burin_path part;
    uint32_t since; /* The position of the loop that copied it, or UINT32_MAX. */
    uint32_t depth;
} subject;

static bool find(burin_origin_search *s, subject wanted, burin_origin *found);

static bool take_step(burin_origin_search *s)
{
    s->budget -= s->budget > 0;
    return s->budget > 0 && !burin_failed(s->regions.m);
}

static uint32_t position_of(const burin_origin_search *s, burin_ref ref)
{
    return burin_position_of(&s->regions, ref);
}

static bool are_same_index(const burin_module *m, burin_ref a, burin_ref b)
{
    uint32_t value = 0;
    return a == b || (burin_known_index(m, a, &value) && burin_is_index_of(m, b, value));
}

static void drop_first(burin_path *path, uint32_t count)
{
    path->length -= count;
    for (uint32_t i = 0; i < path->length; i++)
        path->indices[i] = path->indices[i + count];
}

static bool is_within_reach(const burin_origin_search *s, burin_ref value, uint32_t *repeats)
{
    const burin_module *m = s->regions.m;
    if (burin_is_in_scope(&s->regions, value, s->load))
        return true;
    if (!*repeats || !(burin_is_reorderable(m, value) || burin_loads_fixed_state(m, value)) ||
        burin_is(m, value, BURIN_READS_FIXED_STATE))
        return false;
    --*repeats;
    burin_for_args(arg, m, value)
        if (!is_within_reach(s, *arg, repeats))
            return false;
    return true;
}

/* Is a value that the shader has computed in scope at the load, or cheap to compute again there? */
static bool is_available(const burin_origin_search *s, burin_ref value)
{
    uint32_t repeats = MAX_REPEATS;
    return is_within_reach(s, value, &repeats);
}

/* False if it is not assumed either way. */
static bool decide(burin_origin_search *s, burin_ref condition, bool *holds)
{
    for (uint32_t i = 0; i < s->assumption_count; i++) {
        *holds = s->assumptions[i].holds;
        if (s->assumptions[i].condition == condition)
            return true;
    }
    if (is_available(s, condition))
        s->undecided = condition;
    return false;
}

static bool lies_beyond(const burin_module *m, burin_ref index, burin_ref first, uint32_t distance)
{
    uint64_t offsets[2];
    return burin_split_index(m, first, &offsets[0]) == burin_split_index(m, index, &offsets[1]) &&
           offsets[1] - offsets[0] == distance;
}

/* Does the element's origin differ from the first's only in lying `number` further at `*hole`? */
static bool continues_array(const burin_module *m, const burin_origin *first,
                            const burin_origin *element, uint32_t number, uint32_t *hole)
{
    if (element->path.root != first->path.root || element->path.length != first->path.length ||
        element->compared != first->compared || element->addend != first->addend ||
        element->shifted_level != first->shifted_level)
        return false;
    for (uint32_t i = 0; i < first->path.length; i++) {
        if (are_same_index(m, first->path.indices[i], element->path.indices[i]))
            continue;
        if (*hole != UINT32_MAX && *hole != i)
            return false;
        *hole = i;
    }
    return *hole != UINT32_MAX &&
           lies_beyond(m, element->path.indices[*hole], first->path.indices[*hole], number);
}

/* The index counts from `start`, which may be nothing. */
static bool put_index(const burin_module *m, burin_origin *origin, uint32_t level, burin_ref index,
                      burin_ref start)
{
    origin->path.indices[level] = index;
    origin->own_length = level < origin->own_length ? level : origin->own_length;
    if (!start || burin_is_index_of(m, start, 0))
        return true;
    if (origin->addend || burin_value_info(m, index).bits != 32 ||
        burin_value_info(m, start).bits != 32)
        return false;
    origin->addend = start;
    origin->shifted_level = level;
    return true;
}

/* The part's index at `level` is dynamic, and picks from a `type`. */
static bool find_each(burin_origin_search *s, subject wanted, uint32_t level, burin_ref type,
                      burin_origin *found)
{
    burin_module *m = s->regions.m;
    const burin_ref index = wanted.part.indices[level];
    const uint32_t count = burin_member_count(m, type);
    uint32_t hole = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        burin_origin element;
        wanted.part.indices[level] = burin_const_u32(m, i);
        if (!find(s, wanted, &element) || (i && !continues_array(m, found, &element, i, &hole)))
            return false;
        if (!i)
            *found = element;
        found->path.is_non_uniform |= element.path.is_non_uniform;
        if (element.alignment < found->alignment)
            found->alignment = element.alignment;
    }
    return hole == UINT32_MAX ? count == 1
                              : put_index(m, found, hole, index, found->path.indices[hole]);
}

static bool is_read_only(const burin_module *m, const burin_path *path)
{
    uint32_t level = 0;
    uint32_t member = 0;
    if (burin_is_decorated(m, path->root, BURIN_DECORATION_NON_WRITABLE))
        return true;
    while (level < path->length &&
           burin_op_of(m, burin_type_along(m, path, level)) != BURIN_OP_TYPE_STRUCT)
        level++;
    if (level == path->length || !burin_known_index(m, path->indices[level], &member))
        return false;
    burin_for_decorations(decoration, m, burin_type_along(m, path, level))
        if (burin_is_member_decoration(m, decoration) &&
            burin_literal_arg(m, decoration, 1) == member &&
            burin_decoration_kind(m, decoration) == BURIN_DECORATION_NON_WRITABLE)
            return true;
    return false;
}

/* Does the place that `source` read hold the same from the position `since` until the load? */
static bool stays_unchanged(const burin_origin_search *s, burin_ref source, const burin_path *path,
                            uint32_t since)
{
    const burin_module *m = s->regions.m;
    if (burin_loads_fixed_state(m, source))
        return true;
    if (burin_is_volatile(m, source) || burin_is_coherent(m, source) ||
        (path->mode != BURIN_MODE_GLOBAL && burin_op_of(m, path->root) != BURIN_OP_VAR))
        return false;
    if (path->mode == BURIN_MODE_LOCAL) {
        const burin_local *local = s->facts[position_of(s, path->root)].local;
        return local && !local->has_other_uses &&
               (!local->stores.count || position_of(s, burin_top(local->stores)) < since);
    }
    /* A buffer that this name cannot write may still be written under another. */
    const burin_ref loop = burin_loop_since(&s->regions, since, s->load);
    const uint32_t until = position_of(s, loop ? burin_end_of(m, loop) : s->load);
    return path->mode & (BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL) && is_read_only(m, path) &&
           s->facts[since].buffer_writes == s->facts[until].buffer_writes;
}

static bool arrive(const burin_origin_search *s, const subject *wanted, burin_origin *found)
{
    const burin_module *m = s->regions.m;
    const burin_ref source = wanted->value;
    burin_path *path = &found->path;
    burin_find_path(m, burin_arg(m, source, 0), path);
    if (path->length + wanted->part.length > BURIN_MAX_PATH_LENGTH ||
        burin_op_of(m, burin_type_of(m, path->root)) != BURIN_OP_TYPE_POINTER)
        return false;
    found->own_length = path->length;
    for (uint32_t i = 0; i < wanted->part.length; i++)
        path->indices[path->length++] = wanted->part.indices[i];
    found->compared = found->addend = 0;
    found->shifted_level = 0;
    found->source_type = burin_type_of(m, source);
    found->alignment = burin_access_mask(m, source) & BURIN_MEMORY_ACCESS_ALIGNED
                           ? burin_literal_arg(m, source, 2)
                           : 0;
    const uint32_t read_at = position_of(s, source);
    return stays_unchanged(s, source, path, read_at < wanted->since ? read_at : wanted->since);
}

static bool pass_extract(burin_module *m, subject *wanted)
{
    burin_path *part = &wanted->part;
    const uint32_t count = burin_arg_count(m, wanted->value) - 1;
    if (part->length + count > BURIN_MAX_PATH_LENGTH)
        return false;
    for (uint32_t i = part->length; i-- > 0;)
        part->indices[i + count] = part->indices[i];
    for (uint32_t i = 0; i < count; i++)
        part->indices[i] = burin_const_u32(m, burin_literal_arg(m, wanted->value, i + 1));
    part->length += count;
    wanted->value = burin_arg(m, wanted->value, 0);
    return true;
}

/* On failure, `*level` is that of an index that is not known, or the part's length. */
static bool pass_insert(const burin_module *m, subject *wanted, uint32_t *level)
{
    const burin_ref insert = wanted->value;
    const uint32_t count = burin_arg_count(m, insert) - 2;
    for (*level = 0; *level < count; ++*level) {
        uint32_t index = 0;
        if (*level == wanted->part.length ||
            !burin_known_index(m, wanted->part.indices[*level], &index))
            return false;
        if (index != burin_literal_arg(m, insert, *level + 2)) {
            wanted->value = burin_arg(m, insert, 1);
            return true;
        }
    }
    drop_first(&wanted->part, count);
    wanted->value = burin_arg(m, insert, 0);
    return true;
}

/* Likewise. */
static bool pass_construct(const burin_module *m, subject *wanted, uint32_t *level)
{
    const uint32_t count = burin_arg_count(m, wanted->value);
    uint32_t index = 0;
    *level = wanted->part.length;
    if (!wanted->part.length || count != burin_member_count(m, burin_type_of(m, wanted->value)))
        return false;
    if (!burin_known_index(m, wanted->part.indices[0], &index)) {
        *level = 0;
        return false;
    }
    if (index >= count)
        return false;
    drop_first(&wanted->part, 1);
    wanted->value = burin_arg(m, wanted->value, index);
    return true;
}

static bool pass_choice(burin_origin_search *s, subject *wanted)
{
    const burin_module *m = s->regions.m;
    bool holds = false;
    if (burin_op_of(m, wanted->value) == BURIN_OP_SELECT) {
        const burin_ref condition = burin_arg(m, wanted->value, 0);
        if (!burin_is_scalar(burin_value_info(m, condition)) || !decide(s, condition, &holds))
            return false;
        wanted->value = burin_arg(m, wanted->value, holds ? 1 : 2);
        return true;
    }
    uint32_t index = 0;
    burin_ref end = burin_prev(m, wanted->value);
    for (; burin_op_of(m, end) == BURIN_OP_PARAM && take_step(s); end = burin_prev(m, end))
        index++;
    if (burin_op_of(m, end) != BURIN_OP_END)
        return false;
    /* The numbering knows nothing of a construct that has been made since. */
    const burin_ref opener = burin_peer(m, end);
    if (position_of(s, opener) == position_of(s, end))
        return false;
    const bool is_plain = burin_is_simple_if(&s->regions, opener);
    if (is_plain && decide(s, burin_arg(m, opener, 0), &holds)) {
        const burin_ref yield = burin_prev(m, holds ? burin_peer(m, opener) : end);
        wanted->value = burin_edge_value(m, yield, index);
        return true;
    }
    if (is_plain || burin_op_of(m, opener) == BURIN_OP_LOOP ||
        burin_jumps_to(&s->regions, end) != 2 || !decide(s, end, &holds))
        return false;
    wanted->value = burin_edge_value(m, burin_first_jumps_to(&s->regions, end)[!holds], index);
    return true;
}

static bool find_boolean(burin_origin_search *s, subject wanted, burin_origin *found)
{
    const burin_module *m = s->regions.m;
    const burin_ref compared = burin_arg(m, wanted.value, 1);
    wanted.value = burin_arg(m, wanted.value, 0);
    if (wanted.part.length || !burin_is(m, compared, BURIN_IS_CONSTANT) || !find(s, wanted, found))
        return false;
    found->compared = compared;
    return true;
}

static burin_ref type_within(const burin_module *m, const subject *wanted, uint32_t length)
{
    burin_ref type = burin_type_of(m, wanted->value);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t member = 0;
        burin_known_index(m, wanted->part.indices[i], &member);
        type = burin_member_type(m, type, member);
    }
    return type;
}

static bool find_in_value(burin_origin_search *s, subject wanted, burin_origin *found)
{
    burin_module *m = s->regions.m;
    for (bool goes_on = true; goes_on && take_step(s);) {
        uint32_t level = UINT32_MAX;
        switch (burin_op_of(m, wanted.value)) {
        case BURIN_OP_LOAD:
            return arrive(s, &wanted, found);
        case BURIN_OP_INE:
            return find_boolean(s, wanted, found);
        case BURIN_OP_COPY:
        case BURIN_OP_COPY_LOGICAL:
            wanted.value = burin_arg(m, wanted.value, 0);
            break;
        case BURIN_OP_EXTRACT:
            goes_on = pass_extract(m, &wanted);
            break;
        case BURIN_OP_INSERT:
            goes_on = pass_insert(m, &wanted, &level);
            break;
        case BURIN_OP_CONSTRUCT:
            goes_on = pass_construct(m, &wanted, &level);
            break;
        case BURIN_OP_SELECT:
        case BURIN_OP_PARAM:
            goes_on = pass_choice(s, &wanted);
            break;
        default:
            return false;
        }
        if (!goes_on && level < wanted.part.length)
            return find_each(s, wanted, level, type_within(m, &wanted, level), found);
    }
    return false;
}

/* How often the body of the loop comes to `ref`, or BURIN_UNKNOWN_TRIPS. */
static uint32_t count_visits(burin_origin_search *s, burin_ref loop, burin_ref ref)
{
    const burin_module *m = s->regions.m;
    const burin_ref continuing = burin_peer(m, loop);
    const burin_ref last = burin_prev(m, continuing);
    if (burin_jumps_to(&s->regions, burin_end_of(m, loop)) != 1 ||
        burin_jumps_to(&s->regions, continuing) != 1 || burin_op_of(m, last) != BURIN_OP_JUMP ||
        burin_arg(m, last, 0) != continuing)
        return BURIN_UNKNOWN_TRIPS;
    burin_origin_facts *facts = &s->facts[position_of(s, loop)];
    if (!facts->are_trips_known)
        facts->trips = burin_count_trips(m, loop, MAX_TRIPS);
    facts->are_trips_known = true;
    if (!facts->trips.test)
        return BURIN_UNKNOWN_TRIPS;
    return facts->trips.repeats + (position_of(s, ref) < position_of(s, facts->trips.test));
}

/* The level of the store's path whose every element the loop writes, each on an iteration of its
 * own; or UINT32_MAX. */
static uint32_t swept_level(burin_origin_search *s, burin_ref loop, uint32_t store)
{
    const burin_module *m = s->regions.m;
    const burin_refs *stores = &s->local->stores;
    const burin_path *target = &s->targets[store];
    const uint32_t visits = count_visits(s, loop, stores->items[store]);
    if (!visits || visits == BURIN_UNKNOWN_TRIPS)
        return UINT32_MAX;
    uint32_t level = 0;
    while (level < target->length && !burin_counts_through(m, loop, target->indices[level], visits))
        level++;
    if (level == target->length ||
        visits != burin_member_count(m, burin_type_along(m, target, level)))
        return UINT32_MAX;
    const uint32_t end = position_of(s, burin_end_of(m, loop));
    burin_for_items(i, *stores) {
        const uint32_t at = position_of(s, stores->items[i]);
        const burin_path *other = &s->targets[i];
        if (!take_step(s) ||
            (at > position_of(s, loop) && at < end &&
             (other->length <= level || other->indices[level] != target->indices[level])))
            return UINT32_MAX;
    }
    return level;
}

typedef enum fate { HAS_RUN, HAS_NOT_RUN, MAY_HAVE_RUN } fate;

/* Of a store, as seen from the load. */
typedef struct history {
    uint32_t swept; /* A bit for each level of its path that a loop has swept. */
    uint32_t since; /* As in `subject`. */
} history;

static fate find_fate(burin_origin_search *s, uint32_t store, history *found)
{
    const burin_regions *r = &s->regions;
    *found = (history){0, UINT32_MAX};
    for (const burin_region *region = burin_region_of(r, s->local->stores.items[store]);
         !burin_region_holds(r, region, s->load); region = &r->regions.items[region->parent]) {
        /* This meets inner conditions first, so one that is out of scope may not have been run. */
        bool holds = false;
        if (!take_step(s) ||
            position_of(s, burin_end_of(r->m, region->opener)) > position_of(s, s->load))
            return burin_op_of(r->m, region->opener) == BURIN_OP_IF ? HAS_NOT_RUN : MAY_HAVE_RUN;
        if (burin_op_of(r->m, region->marker) == BURIN_OP_LOOP) {
            const uint32_t level = swept_level(s, region->opener, store);
            if (level == UINT32_MAX)
                return MAY_HAVE_RUN;
            *found = (history){found->swept | 1U << level, position_of(s, region->opener)};
        } else if (!burin_is_simple_if(r, region->opener) ||
                   !burin_is_in_scope(r, burin_arg(r->m, region->opener, 0), s->load) ||
                   !decide(s, burin_arg(r->m, region->opener, 0), &holds)) {
            return MAY_HAVE_RUN;
        } else if (holds != (region->marker == region->opener)) {
            return HAS_NOT_RUN;
        }
    }
    return HAS_RUN;
}

static bool are_disjoint(const burin_module *m, const burin_path *a, const burin_path *b)
{
    for (uint32_t i = 0, x = 0, y = 0; i < a->length && i < b->length; i++)
        if (burin_known_index(m, a->indices[i], &x) && burin_known_index(m, b->indices[i], &y) &&
            x != y)
            return true;
    return false;
}

/* May an earlier iteration of a loop around the load have stored to the variable since this store?
 */
static bool may_be_stale(burin_origin_search *s, uint32_t store)
{
    const burin_refs *stores = &s->local->stores;
    const burin_ref loop =
        burin_loop_since(&s->regions, position_of(s, stores->items[store]), s->load);
    for (uint32_t i = store + 1; loop && i < stores->count; i++) {
        const uint32_t at = position_of(s, stores->items[i]);
        if (!take_step(s) || at > position_of(s, loop))
            return !s->budget || at < position_of(s, burin_end_of(s->regions.m, loop));
    }
    return false;
}

/* Any other use of the counter stays, and is then found to be out of scope. */
static bool replace_counter(const burin_module *m, burin_origin *origin, burin_ref counter,
                            burin_ref index)
{
    for (uint32_t i = 0; i < origin->path.length; i++) {
        const burin_ref old = origin->path.indices[i];
        burin_ref start = 0;
        if (burin_op_of(m, old) == BURIN_OP_IADD)
            for (uint32_t side = 0; side < 2; side++)
                start = burin_arg(m, old, side) == counter ? burin_arg(m, old, !side) : start;
        if ((old == counter || start) && !put_index(m, origin, i, index, start))
            return false;
    }
    return true;
}

static bool find_in_store(burin_origin_search *s, const subject *wanted, uint32_t store,
                          history past, burin_origin *found)
{
    const burin_module *m = s->regions.m;
    const burin_path *target = &s->targets[store];
    const burin_path *part = &wanted->part;
    for (uint32_t i = 0; i < target->length && i < part->length; i++) {
        if (past.swept >> i & 1 || are_same_index(m, target->indices[i], part->indices[i]))
            continue;
        return burin_op_of(m, target->indices[i]) == BURIN_OP_CONST &&
               burin_op_of(m, part->indices[i]) != BURIN_OP_CONST &&
               find_each(s, *wanted, i, burin_type_along(m, target, i), found);
    }
    if (target->length > part->length || may_be_stale(s, store))
        return false;
    subject stored = {burin_arg(m, s->local->stores.items[store], 1), *part, past.since,
                      wanted->depth};
    drop_first(&stored.part, target->length);
    if (!find(s, stored, found))
        return false;
    for (uint32_t i = 0; i < target->length; i++)
        if (past.swept >> i & 1 && !replace_counter(m, found, target->indices[i], part->indices[i]))
            return false;
    return true;
}

static bool find_in_variable(burin_origin_search *s, const subject *wanted, burin_origin *found)
{
    const burin_refs *stores = &s->local->stores;
    for (uint32_t i = stores->count; i-- > 0 && take_step(s);) {
        if (position_of(s, stores->items[i]) > position_of(s, s->load) ||
            are_disjoint(s->regions.m, &s->targets[i], &wanted->part))
            continue;
        history past;
        const fate outcome = find_fate(s, i, &past);
        if (outcome != HAS_NOT_RUN)
            return outcome == HAS_RUN && find_in_store(s, wanted, i, past, found);
    }
    return false;
}

static bool find(burin_origin_search *s, subject wanted, burin_origin *found)
{
    if (++wanted.depth > DEEPEST_SEARCH || !take_step(s))
        return false;
    return wanted.value ? find_in_value(s, wanted, found) : find_in_variable(s, &wanted, found);
}

bool burin_find_origin(burin_origin_search *s, const burin_path *part, burin_origin *found)
{
    s->undecided = 0;
    if (!find(s, (subject){.part = *part, .since = UINT32_MAX}, found) || !take_step(s))
        return false;
    for (uint32_t i = 0; i < found->path.length; i++)
        if (!is_available(s, found->path.indices[i]))
            return false;
    return burin_is_in_scope(&s->regions, found->path.root, s->load) &&
           (!found->addend || is_available(s, found->addend));
}

/* May a read-only buffer read differently after it? */
static bool disturbs_buffers(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_ELIMINABLE))
        return burin_is(m, ref, BURIN_READS_POINTEE | BURIN_READS_IMAGES) &&
               burin_makes_visible(m, ref);
    if (burin_is(m, ref, BURIN_ENDS_INVOCATION) || op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION ||
        !(burin_modes_written(m, ref) & BURIN_BUFFER_MODES))
        return false;
    if (op != BURIN_OP_STORE)
        return true;
    burin_path target;
    burin_find_path(m, burin_arg(m, ref, 0), &target);
    return !burin_is_unaliased(m, &target);
}

burin_origin_search burin_start_origin_search(burin_module *m, burin_ref func,
                                              const burin_locals *locals)
{
    burin_origin_search s = {.regions = burin_find_regions(m, func)};
    const uint32_t count = s.regions.positions.count;
    s.budget = (uint64_t)count * STEPS_PER_INSTRUCTION;
    s.facts = burin_arena_zeroed(m->scratch, count, sizeof *s.facts);
    if (burin_failed(m))
        return s;
    for (uint32_t i = 2; i < count; i++)
        s.facts[i].buffer_writes = s.facts[i - 1].buffer_writes +
                                   disturbs_buffers(m, s.regions.positions.items[i - 1].ref);
    burin_for_items(i, *locals) {
        const burin_local *local = &locals->items[i];
        s.facts[position_of(&s, local->var)].local = local;
        if (local->stores.count)
            s.facts[position_of(&s, burin_top(local->stores))].local = local;
    }
    return s;
}
