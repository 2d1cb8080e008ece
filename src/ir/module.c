/* A module's storage: its two arrays and its intern table. */
#include "ir/module.h"

#include "support/hash.h"

#include <string.h>

enum { RESERVED_INSTS = BURIN_DECLARATIONS + 1, MIN_INTERNED = 256, MAX_GUESSED = 8192 };

static void release(burin_module *m, void *memory)
{
    if (memory)
        m->scratch->allocator.release(m->scratch->allocator.user, memory);
}

static void *allocate(burin_module *m, size_t count, size_t size)
{
    const burin_allocator *allocator = &m->scratch->allocator;
    bool possible = count <= BURIN_MAX_NODES && count <= SIZE_MAX / size && !burin_failed(m);
    void *memory = possible ? allocator->allocate(allocator->user, count * size) : NULL;
    if (!memory)
        burin_report_failure(m->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
    return memory;
}

static size_t grown_capacity(size_t capacity, size_t wanted)
{
    return wanted > 2 * capacity ? wanted : 2 * capacity;
}

/* An array with room for `wanted` items that starts with the `used` old ones, or NULL. */
static void *enlarge(burin_module *m, void *items, uint32_t used, uint32_t *capacity, size_t wanted,
                     size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    wanted = grown_capacity(*capacity, wanted);
    void *larger = allocate(m, wanted, size);
    if (!larger)
        return NULL;
    if (items)
        memcpy(larger, items, used * size);
    release(m, items);
    *capacity = (uint32_t)wanted;
    return larger;
}

/* The allocator knows nothing of cache lines, so the block has one node to spare. */
static bool reserve_insts(burin_module *m, size_t wanted)
{
    if (wanted <= m->capacity)
        return true;
    wanted = grown_capacity(m->capacity, wanted + 1);
    char *block = allocate(m, wanted, sizeof *m->insts);
    if (!block)
        return false;
    void *aligned = block + -(uintptr_t)block % sizeof *m->insts;
    if (m->insts)
        memcpy(aligned, m->insts, m->count * sizeof *m->insts);
    release(m, m->insts_block);
    m->insts = aligned;
    m->insts_block = block;
    m->capacity = (uint32_t)wanted - 1;
    return true;
}

bool burin_grow_insts(burin_module *m)
{
    return reserve_insts(m, (size_t)m->count + 1);
}

bool burin_create_empty(burin_module *m, uint32_t count)
{
    if (!reserve_insts(m, (size_t)m->count + count))
        return false;
    memset(m->insts + m->count, 0, count * sizeof *m->insts);
    m->count += count;
    return true;
}

bool burin_grow_pool(burin_module *m, size_t words)
{
    uint32_t *pool =
        enlarge(m, m->pool, m->pool_count, &m->pool_capacity, m->pool_count + words, sizeof *pool);
    if (pool)
        m->pool = pool;
    return pool != NULL;
}

static bool clear_interned(burin_module *m, uint32_t size)
{
    burin_intern_slot *slots =
        enlarge(m, m->interned, 0, &m->interned_capacity, size, sizeof *slots);
    if (!slots)
        return false;
    m->interned = memset(slots, 0, size * sizeof *slots);
    m->interned_size = size;
    return true;
}

BURIN_NOINLINE static bool grow_interned(burin_module *m)
{
    burin_arena_mark mark = m->scratch->top;
    uint32_t old_size = m->interned_size;
    burin_intern_slot *old = burin_arena_allocate(m->scratch, old_size, sizeof *old);
    bool grown =
        old && (memcpy(old, m->interned, old_size * sizeof *old), clear_interned(m, 4 * old_size));
    for (uint32_t i = 0; grown && i < old_size; i++) {
        if (!old[i].ref)
            continue;
        uint32_t at = old[i].hash;
        while (m->interned[at & (m->interned_size - 1)].ref)
            at++;
        m->interned[at & (m->interned_size - 1)] = old[i];
    }
    burin_arena_release(m->scratch, mark);
    return grown;
}

/* Unused inline operands are zero, and a constant's bits share their room. */
static bool same_content(const burin_module *m, burin_ref a, burin_ref b)
{
    const burin_inst *x = burin_at(m, a);
    const burin_inst *y = burin_at(m, b);
    if (x->op != y->op || x->type != y->type || x->count != y->count ||
        x->decorations != y->decorations || x->flags != y->flags)
        return false;
    return x->count <= BURIN_INLINE_ARGS
               ? !memcmp(x->args, y->args, sizeof x->args)
               : !memcmp(burin_args(m, a), burin_args(m, b), x->count * sizeof(burin_ref));
}

/* Takes back the room of a node that nothing refers to yet. */
static void discard(burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    if (ref + 1 != m->count)
        return;
    if (inst->count > BURIN_INLINE_ARGS &&
        inst->spilled.start + inst->spilled.capacity == m->pool_count)
        m->pool_count = inst->spilled.start;
    m->count--;
}

burin_ref burin_intern(burin_module *m, burin_ref ref)
{
    const bool is_full = BURIN_SLOTS_PER_INTERNED * m->interned_count >= m->interned_size;
    if (burin_failed(m) || (is_full && !grow_interned(m)))
        return BURIN_POISON;

    burin_inst *inst = burin_at(m, ref);
    inst->flags |= BURIN_GLOBAL | BURIN_INTERNED;
    const burin_ref *words = burin_args(m, ref);
    uint32_t hash =
        burin_hash_six(words, inst->op + (inst->decorations << 10) + (inst->type << 20));
    for (uint32_t i = BURIN_INLINE_ARGS; i < inst->count; i++)
        hash = burin_hash(hash, words[i]);

    for (uint32_t at = hash;; at++) {
        burin_intern_slot *slot = &m->interned[at & (m->interned_size - 1)];
        if (!slot->ref) {
            *slot = (burin_intern_slot){hash, ref};
            m->interned_count++;
            return ref;
        }
        if (slot->hash == hash && same_content(m, slot->ref, ref)) {
            discard(m, ref);
            return slot->ref;
        }
    }
}

bool burin_module_reset(burin_module *m, uint32_t expected)
{
    *m = (burin_module){
        .insts = m->insts,
        .insts_block = m->insts_block,
        .capacity = m->capacity,
        .pool = m->pool,
        .pool_capacity = m->pool_capacity,
        .interned = m->interned,
        .interned_capacity = m->interned_capacity,
        .scratch = m->scratch,
        .report = m->report,
        .storage_only = BURIN_HOLDS_INT8 | BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16,
    };
    if (!reserve_insts(m, (size_t)expected + RESERVED_INSTS) || !burin_grow_pool(m, expected + 1) ||
        !clear_interned(
            m, burin_table_size(expected < MAX_GUESSED ? expected + MIN_INTERNED : MAX_GUESSED)))
        return false;

    /* Text that could not be made starts here, and so reads as empty. */
    m->pool[m->pool_count++] = 0;
    for (burin_ref ref = 0; ref < RESERVED_INSTS; ref++)
        m->insts[ref] = burin_blank_inst(BURIN_GLOBAL);
    m->insts[BURIN_DECLARATIONS].prev = m->insts[BURIN_DECLARATIONS].next = BURIN_DECLARATIONS;
    m->count = RESERVED_INSTS;
    return true;
}

bool burin_module_clone(burin_module *copy, const burin_module *m)
{
    if (!burin_module_reset(copy, m->count) || !burin_grow_pool(copy, m->pool_count) ||
        !clear_interned(copy, m->interned_size))
        return false;
    burin_module own = *copy;
    *copy = *m;
    copy->insts = memcpy(own.insts, m->insts, m->count * sizeof *m->insts);
    copy->insts_block = own.insts_block;
    copy->capacity = own.capacity;
    copy->pool = memcpy(own.pool, m->pool, m->pool_count * sizeof *m->pool);
    copy->pool_capacity = own.pool_capacity;
    copy->interned = memcpy(own.interned, m->interned, m->interned_size * sizeof *m->interned);
    copy->interned_capacity = own.interned_capacity;
    copy->scratch = own.scratch;
    copy->report = own.report;
    return true;
}

void burin_module_destroy(burin_module *m)
{
    release(m, m->insts_block);
    release(m, m->pool);
    release(m, m->interned);
}
