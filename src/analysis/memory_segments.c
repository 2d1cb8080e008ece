#include "analysis/memory_segments.h"

#include "analysis/type_layout.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "support/sort.h"

enum { WORD = 4 };

typedef struct access {
    burin_segment segment;
    burin_ref ref;
} access;

bool burin_may_have_segments(const burin_module *m)
{
    return burin_may_contain(m, BURIN_OP_LOAD_SHARED) ||
           burin_may_contain(m, BURIN_OP_STORE_SHARED) ||
           burin_may_contain(m, BURIN_OP_SHARED_ATOMIC) ||
           burin_may_contain(m, BURIN_OP_SHARED_ATOMIC_SWAP) ||
           burin_may_contain(m, BURIN_OP_LOAD_SCRATCH) ||
           burin_may_contain(m, BURIN_OP_STORE_SCRATCH) ||
           burin_may_contain(m, BURIN_OP_LOAD_CONSTANT);
}

bool burin_is_in_segment(burin_op op)
{
    return burin_is_memory_intrinsic(op) &&
           burin_intrinsic_mode(op) & (BURIN_MODE_SHARED | BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE);
}

static uint32_t size_of_memory(const burin_module *m, uint32_t mode)
{
    if (mode != BURIN_MODE_PRIVATE)
        return burin_declared_number(m, mode == BURIN_MODE_SHARED ? BURIN_OP_SHARED_SIZE
                                                                  : BURIN_OP_SCRATCH_SIZE);
    uint32_t size = 0;
    burin_for_declared(table, m, BURIN_OP_CONSTANT_DATA) {
        const uint32_t end = burin_literal_arg(m, table, 0) + 4 * (burin_arg_count(m, table) - 1);
        size = end > size ? end : size;
    }
    return size;
}

/* Its end is UINT32_MAX if it may be anywhere. */
static burin_segment segment_of(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref data = burin_is(m, ref, BURIN_HAS_TYPE) ? ref : burin_arg(m, ref, 1);
    const burin_type_info info = burin_value_info(m, data);
    const uint32_t range = burin_index(m, ref, BURIN_INDEX_RANGE);
    const uint32_t start = range ? burin_index(m, ref, BURIN_INDEX_RANGE_BASE) : 0;
    const uint64_t end = burin_round_up((uint64_t)start + range, WORD);
    const uint32_t align = burin_index(m, ref, BURIN_INDEX_ALIGN);
    const uint32_t residue = burin_index(m, ref, BURIN_INDEX_ALIGN_OFFSET);
    return (burin_segment){
        .mode = burin_intrinsic_mode(op),
        .start = start / WORD * WORD,
        .end = range && end < UINT32_MAX ? (uint32_t)end : UINT32_MAX,
        .widths = info.bits,
        .has_integers = info.kind != BURIN_CLASS_FLOAT,
        .is_misaligned = (align | residue | start) & (info.bits / 8U - 1),
    };
}

static int compare_places(const void *first, const void *second)
{
    const burin_segment *a = &((const access *)first)->segment;
    const burin_segment *b = &((const access *)second)->segment;
    return burin_compare_numbers((uint64_t)a->mode << 32 | a->start,
                                 (uint64_t)b->mode << 32 | b->start);
}

static void join(burin_segment *segment, const burin_segment *other)
{
    segment->end = other->end > segment->end ? other->end : segment->end;
    segment->widths |= other->widths;
    segment->is_misaligned |= other->is_misaligned;
    segment->has_integers |= other->has_integers;
}

bool burin_find_segments(const burin_module *m, burin_ref func, burin_segments *segments)
{
    BURIN_VECTOR(access) accesses = {0};
    *segments = (burin_segments){0};
    if (!burin_may_have_segments(m))
        return true;
    burin_for_functions(each, m)
        if (!func || each == func)
            burin_for_body(ref, m, each)
                if (burin_is_in_segment(burin_op_of(m, ref)))
                    burin_push(m->scratch, accesses, (access){segment_of(m, ref), ref});
    if (accesses.count)
        segments->by_ref = burin_arena_allocate(m->scratch, m->count, sizeof *segments->by_ref);
    burin_sort(accesses.items, accesses.count, sizeof *accesses.items, compare_places);
    for (uint32_t i = 0; i < accesses.count && !burin_failed(m); i++) {
        const burin_segment *next = &accesses.items[i].segment;
        burin_segment *last = segments->all.count ? &burin_top(segments->all) : NULL;
        if (last && last->mode == next->mode && next->start < last->end)
            join(last, next);
        else
            burin_push(m->scratch, segments->all, *next);
        segments->by_ref[accesses.items[i].ref] = segments->all.count - 1;
    }
    burin_for_items(i, segments->all) {
        burin_segment *segment = &segments->all.items[i];
        if (segment->end == UINT32_MAX) {
            const uint32_t size = size_of_memory(m, segment->mode);
            segment->end = size > segment->start ? size : segment->start;
        }
    }
    return !burin_failed(m);
}
