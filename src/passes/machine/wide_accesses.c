/* Combines adjacent loads, or stores, into one of up to four components and 16 bytes. Scalars of
 * less than 32 bits travel in words when there are more than four, or when their widths differ.
 *
 * A buffer's end must not come between the members of a merged access, or those that were in bounds
 * would be lost. So it stays within an aligned granule, unless each word is checked by itself. */
#include "passes/machine/wide_accesses.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/machine/linear_forms.h"
#include "support/sort.h"

enum { MAX_BYTES = 16, WORD_BYTES = 4, UNIFORM_GRANULE = 16 };

/* Accesses in the order of their addresses. */
typedef struct run {
    const burin_neighbor *members;
    uint32_t count;
    uint32_t size;
    uint32_t unit; /* The bytes in each component of the merged access. */
} run;

static uint32_t scalar_size(const burin_module *m, burin_ref access)
{
    return burin_value_info(m, burin_data_of_access(m, access)).bits / 8U;
}

/* True if `size` bytes from the start of this access lie within an aligned block of `block`. */
static bool stays_in_block(const burin_module *m, const burin_neighbor *first, uint32_t size,
                           uint32_t block)
{
    if (burin_op_of(m, first->ref) == BURIN_OP_LOAD_UBO_ROW)
        return (uint64_t)first->position % BURIN_ROW_BYTES + size <= BURIN_ROW_BYTES;
    const uint32_t stated = burin_index(m, first->ref, BURIN_INDEX_ALIGN);
    const uint32_t align = stated < block ? stated : block;
    return align && burin_index(m, first->ref, BURIN_INDEX_ALIGN_OFFSET) % align + size <= align;
}

static bool starts_at_word(const burin_module *m, const burin_neighbor *first)
{
    return stays_in_block(m, first, WORD_BYTES, WORD_BYTES);
}

/* An offset that has wrapped is out of bounds, even if its base then leads next to another's. */
static bool offsets_wrap_alike(const run *r)
{
    const uint64_t block = ~(uint64_t)(r->members->term_alignment - 1);
    for (uint32_t i = 1; i < r->count; i++)
        if (((uint64_t)r->members[i].addend ^ (uint64_t)r->members->addend) & block)
            return false;
    return true;
}

static bool is_bounds_safe(const burin_module *m, const burin_merge_accesses_options *options,
                           const run *r)
{
    const burin_op op = burin_op_of(m, r->members->ref);
    const unsigned mode = burin_intrinsic_mode(op);
    if (!(mode & BURIN_ROBUST_MODES) || (options->word_bounds && op != BURIN_OP_LOAD_UBO_ROW))
        return true;
    const uint32_t granule =
        mode == BURIN_MODE_UNIFORM ? UNIFORM_GRANULE : options->granule & (0 - options->granule);
    return stays_in_block(m, r->members, r->size, granule) && offsets_wrap_alike(r);
}

/* Returns the size of the merged access's components, or 0 if none will do. */
static uint32_t choose_unit(const burin_module *m, const run *r)
{
    const uint32_t first = scalar_size(m, r->members->ref);
    const bool is_at_word = starts_at_word(m, r->members);
    bool are_alike = true;
    bool fit_words = is_at_word && r->size % WORD_BYTES == 0;
    for (uint32_t i = 0; i < r->count; i++) {
        const uint32_t size = scalar_size(m, r->members[i].ref);
        if ((r->members[i].position - r->members->position) % size)
            return 0;
        are_alike &= size == first;
        fit_words &= size <= WORD_BYTES;
    }
    /* Few machines access memory across a word's boundary from within a word. */
    if (!is_at_word && !stays_in_block(m, r->members, r->size, WORD_BYTES))
        return 0;
    if (are_alike && r->size / first <= BURIN_MAX_COMPONENTS)
        return first;
    return fit_words ? WORD_BYTES : 0;
}

/* Returns the longest run from the first access on that can be merged. */
static run longest_run(const burin_module *m, const burin_merge_accesses_options *options,
                       const burin_neighbor *accesses, uint32_t count)
{
    /* What lies between two members is in bounds, and harmless to read if nothing writes it. */
    const bool allows_gaps =
        burin_is_reorderable(m, accesses->ref) || burin_loads_fixed_state(m, accesses->ref);
    run best = {accesses, 1, accesses->size, 0};
    for (run r = best; r.count < count;) {
        const burin_neighbor *next = &accesses[r.count++];
        const int64_t start = next->position - accesses->position;
        if (start + next->size > MAX_BYTES || (start > r.size && !allows_gaps))
            break;
        r.size = start + next->size > r.size ? (uint32_t)start + next->size : r.size;
        /* Of accesses at one address, only the last is worth a try. */
        if (r.count < count && next[1].position == next->position && next[1].size == next->size)
            continue;
        r.unit = choose_unit(m, &r);
        if (r.unit && (r.size == accesses->size || is_bounds_safe(m, options, &r)))
            best = r;
    }
    return best;
}

/* The members' scalar type if they agree on one of that size, and otherwise unsigned. */
static burin_ref merged_type(burin_module *m, const run *r)
{
    burin_ref scalar = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        const burin_ref data = burin_data_of_access(m, r->members[i].ref);
        const burin_ref type = burin_resized_type(m, burin_type_of(m, data), 1);
        if (burin_info(m, type).bits != 8 * r->unit || (scalar && scalar != type))
            return burin_uint_type(m, 8 * r->unit, r->size / r->unit);
        scalar = type;
    }
    return burin_resized_type(m, scalar, r->size / r->unit);
}

static void merge_ranges(burin_module *m, burin_ref wide, const run *r)
{
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    bool is_known = true;
    for (uint32_t i = 0; i < r->count; i++) {
        const uint64_t base = burin_index(m, r->members[i].ref, BURIN_INDEX_RANGE_BASE);
        const uint32_t range = burin_index(m, r->members[i].ref, BURIN_INDEX_RANGE);
        is_known &= range != 0;
        start = base < start ? base : start;
        end = base + range > end ? base + range : end;
    }
    is_known &= end <= UINT32_MAX;
    burin_set_index(m, wide, BURIN_INDEX_RANGE_BASE, is_known ? (uint32_t)start : 0);
    burin_set_index(m, wide, BURIN_INDEX_RANGE, is_known ? (uint32_t)(end - start) : 0);
}

static const burin_neighbor *find_anchor(const run *r, bool is_last)
{
    const burin_neighbor *anchor = r->members;
    for (uint32_t i = 1; i < r->count; i++)
        anchor = (r->members[i].order > anchor->order) == is_last ? &r->members[i] : anchor;
    return anchor;
}

/* Builds an access like the lowest member. Its own offset may be computed too late, so it takes the
 * anchor's and adds the difference. */
static burin_ref build_like_lowest(burin_builder *b, const run *r, const burin_neighbor *anchor)
{
    burin_module *m = b->m;
    const burin_neighbor *lowest = r->members;
    const uint32_t source = burin_varying_source(m, lowest->ref);
    burin_ref offset = burin_arg(m, lowest->ref, source);
    if (lowest->order > anchor->order && burin_op_of(m, offset) != BURIN_OP_CONST) {
        offset = burin_arg(m, anchor->ref, source);
        if (lowest->addend != anchor->addend)
            offset = burin_iadd(
                b, offset, burin_int_like(b, offset, (uint64_t)(lowest->addend - anchor->addend)));
    }
    const burin_ref wide = burin_duplicate(m, lowest->ref);
    burin_set_arg(m, wide, source, offset);
    burin_at(m, wide)->name = 0;
    burin_at(m, wide)->flags &= (uint16_t)~BURIN_RELAXED;
    merge_ranges(m, wide, r);
    burin_insert_before(m, wide, b->before);
    return wide;
}

/* Returns the scalar of `type` that lies `start` bytes into a merged value. */
static burin_ref take_scalar(burin_builder *b, burin_ref wide, uint32_t unit, uint32_t start,
                             burin_ref type)
{
    const uint32_t size = burin_info(b->m, type).bits / 8U;
    const burin_ref component = burin_extract(b, wide, start / unit);
    const burin_ref split = burin_cast(b, burin_resized_type(b->m, type, unit / size), component);
    return burin_extract(b, split, start % unit / size);
}

static void merge_loads(burin_module *m, const run *r)
{
    const burin_neighbor *anchor = find_anchor(r, false);
    const burin_ref wide_type = merged_type(m, r);
    burin_builder builder = burin_builder_before(m, anchor->ref), *b = &builder;
    const burin_ref wide = build_like_lowest(b, r, anchor);
    burin_at(m, wide)->type = wide_type;
    for (uint32_t i = 0; i < r->count && !burin_failed(m); i++) {
        const burin_ref load = r->members[i].ref;
        const burin_ref type = burin_type_of(m, load);
        const burin_ref scalar = burin_resized_type(m, type, 1);
        const uint32_t start = (uint32_t)(r->members[i].position - r->members->position);
        const uint32_t count = burin_info(m, type).rows;
        burin_ref components[BURIN_MAX_COMPONENTS] = {0};
        burin_move_builder(b, load);
        for (uint32_t k = 0; k < count; k++)
            components[k] = take_scalar(b, wide, r->unit, start + k * scalar_size(m, load), scalar);
        const burin_ref value = burin_construct_array(b, type, components, count);
        /* Accesses that are still to be merged may use it, so it stays, as a copy. */
        burin_morph(m, load, BURIN_OP_COPY);
        burin_append(m, load, value);
    }
}

/* Returns the bytes from `start` on as one scalar of `type`. `scalars` has each by its first byte.
 */
static burin_ref pack_bytes(burin_builder *b, const burin_ref *scalars, uint32_t start,
                            burin_ref type)
{
    burin_module *m = b->m;
    const uint32_t size = burin_info(m, type).bits / 8U;
    if (burin_failed(m) || burin_value_info(m, scalars[start]).bits == 8 * size)
        return burin_cast(b, type, scalars[start]);
    bool are_bytes = true;
    for (uint32_t i = 0; i < size; i++)
        are_bytes &= scalars[start + i] != 0;
    const uint32_t count = are_bytes ? size : 2;
    const uint32_t step = are_bytes ? 1 : 2;
    burin_ref pieces[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = pack_bytes(b, scalars, start + i * step, burin_uint_type(m, 8 * step, 1));
    return burin_cast(b, type, burin_construct_array(b, 0, pieces, count));
}

static void merge_stores(burin_module *m, const run *r)
{
    const burin_neighbor *anchor = find_anchor(r, true);
    const burin_ref type = merged_type(m, r);
    burin_builder builder = burin_builder_before(m, anchor->ref), *b = &builder;
    burin_ref scalars[MAX_BYTES] = {0};
    for (uint32_t i = 0; i < r->count; i++) {
        const burin_ref store = r->members[i].ref;
        const burin_ref data = burin_data_of_access(m, store);
        const uint32_t start = (uint32_t)(r->members[i].position - r->members->position);
        for (uint32_t k = 0; k < burin_value_info(m, data).rows; k++)
            scalars[start + k * scalar_size(m, store)] = burin_extract(b, data, k);
    }
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < r->size / r->unit; k++)
        components[k] = pack_bytes(b, scalars, k * r->unit, burin_resized_type(m, type, 1));
    const burin_ref data = burin_construct_array(b, type, components, r->size / r->unit);
    const burin_ref wide = build_like_lowest(b, r, anchor);
    burin_set_arg(m, wide, burin_offset_source(burin_op_of(m, r->members->ref)) + 1, data);
    for (uint32_t i = 0; i < r->count; i++)
        burin_remove(m, r->members[i].ref);
}

/* By address, and the widest first. */
static int compare_neighbors(const void *first, const void *second)
{
    const burin_neighbor *a = first;
    const burin_neighbor *b = second;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

bool burin_combine_accesses(burin_module *m, const burin_merge_accesses_options *options,
                            burin_neighbor *accesses, uint32_t count)
{
    bool changed = false;
    burin_sort(accesses, count, sizeof *accesses, compare_neighbors);
    for (uint32_t i = 0; i + 1 < count && !burin_failed(m);) {
        const run r = longest_run(m, options, accesses + i, count - i);
        if (r.count > 1)
            (burin_is_value(m, accesses[i].ref) ? merge_loads : merge_stores)(m, &r);
        changed |= r.count > 1;
        i += r.count;
    }
    return changed;
}
