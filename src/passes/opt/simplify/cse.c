/* Global value numbering (GVN): replaces an instruction that depends only on its operands and on
 * constant memory by an equivalent one that dominates it. Scope is lexical, so the hash table is a
 * stack. Subgroup operations are left alone, since their results depend on control flow. */
#include "passes/opt/simplify/simplify.h"
#include "support/hash.h"

/* The instruction that remains inherits these flags. Any other flag keeps two instructions
 * apart. */
enum {
    MERGED_FLAGS = BURIN_EXACT | BURIN_INVARIANT | BURIN_NON_UNIFORM | BURIN_NON_UNIFORM_TEXTURE
};

enum { WINDOW = 4096 };
#define LOCAL_BITS UINT32_C(0xFFFFFF)

/* Returns the larger ref. Literals compare as negative, so they lose to any node. */
static burin_ref later(burin_ref a, burin_ref b)
{
    return (int32_t)a > (int32_t)b ? a : b;
}

/* Unused inline operands are zero. The order of the first two makes no difference, which spares a
 * test for commutativity. */
static uint32_t hash_of(const burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    const burin_ref *args = burin_args(m, ref);
    const burin_ref second = later(args[0], args[1]);
    const uint32_t words[] = {args[0] + args[1], second, args[2], args[3], args[4], args[5]};
    uint32_t hash = burin_hash_six(words, inst->op + (inst->type << 10));
    /* Nearby code gets nearby buckets, which keeps a huge function's lookups in the cache. */
    if (inst->count <= BURIN_INLINE_ARGS)
        return (hash & ~LOCAL_BITS) + later(second, args[2]) + hash % WINDOW;
    for (uint32_t i = BURIN_INLINE_ARGS; i < inst->count; i++)
        hash = burin_hash(hash, args[i]);
    return hash;
}

static bool are_equal(const burin_module *m, burin_ref a, burin_ref b)
{
    const burin_inst *x = burin_at(m, a);
    const burin_inst *y = burin_at(m, b);
    if (x->op != y->op || x->type != y->type || x->count != y->count ||
        x->decorations != y->decorations || (x->flags ^ y->flags) & ~MERGED_FLAGS)
        return false;
    /* Invariant code must not take on the precision or the operand order of other code. */
    const bool is_invariant = (x->flags | y->flags) & BURIN_INVARIANT;
    if (is_invariant && (x->flags ^ y->flags) & BURIN_EXACT)
        return false;
    const burin_ref *left = burin_args(m, a);
    const burin_ref *right = burin_args(m, b);
    bool are_swapped = !is_invariant && burin_is(m, a, BURIN_COMMUTATIVE) && left[0] == right[1] &&
                       left[1] == right[0];
    for (uint32_t i = are_swapped ? 2 : 0; i < x->count; i++)
        if (left[i] != right[i])
            return false;
    return true;
}

/* Searches a bucket, from entry `first` on. */
static BURIN_NOINLINE burin_ref search_bucket(burin_walk *w, burin_ref ref, uint32_t hash,
                                              uint32_t first)
{
    burin_module *m = w->m;
    for (uint32_t i = first; i; i = w->numbered.items[i - 1].previous) {
        const burin_numbered *earlier = &w->numbered.items[i - 1];
        if (earlier->hash == hash && are_equal(m, earlier->ref, ref)) {
            burin_set_flag(m, earlier->ref, burin_at(m, ref)->flags & MERGED_FLAGS);
            return earlier->ref;
        }
    }
    return 0;
}

void burin_start_numbering(burin_walk *w, uint32_t size)
{
    /* A sparse table has fewer collisions, and a small one fewer cache misses. */
    w->bucket_count = burin_table_size(size <= WINDOW / 2 ? 2 * size : size / 2);
    w->buckets = burin_arena_zeroed(w->m->scratch, w->bucket_count, sizeof *w->buckets);
    (void)burin_reserve(w->m->scratch, w->numbered, size / 2);
}

burin_ref burin_find_equivalent(burin_walk *w, burin_ref ref, uint32_t *hash)
{
    *hash = hash_of(w->m, ref);
    const uint32_t first = w->buckets[*hash & (w->bucket_count - 1)];
    return first ? search_bucket(w, ref, *hash, first) : 0;
}

void burin_remember_value(burin_walk *w, burin_ref ref, uint32_t hash)
{
    uint32_t *bucket = &w->buckets[hash & (w->bucket_count - 1)];
    if (burin_push(w->m->scratch, w->numbered, (burin_numbered){ref, hash, *bucket}))
        *bucket = w->numbered.count;
}

void burin_forget_values(burin_walk *w, uint32_t count)
{
    while (w->numbered.count > count) {
        burin_numbered last = burin_pop(w->numbered);
        w->buckets[last.hash & (w->bucket_count - 1)] = last.previous;
    }
}
