/* Makes a load or store of any size and alignment from aligned words, which every memory has.
 *
 * No word is touched that holds none of the accessed bytes, so an access that was in bounds stays
 * so. Another invocation may be storing the rest of a word, so part of one is stored by an atomic
 * `and` and an atomic `or`. */
#include "ir/scopes.h"
#include "passes/machine/access_shapes.h"
#include "passes/machine/addresses.h"

enum { WORD = 4, MAX_UNITS = 2 * BURIN_MAX_COMPONENTS, MAX_WORDS = MAX_UNITS + 1 };

static burin_ref as_word(burin_builder *b, burin_ref value)
{
    return burin_cast(b, burin_uint_type(b->m, 32, 1), value);
}

/* Moves the last two bits of a device address into the offset, which can then be rounded down. */
static void align_address(burin_builder *b, burin_ref ref)
{
    burin_module *m = b->m;
    const burin_ref address = burin_arg(m, ref, 0);
    const burin_type_info info = burin_value_info(m, address);
    const uint32_t count = info.bits / 32U * info.rows;
    const burin_ref words = burin_cast(b, burin_uint_type(m, 32, count), address);
    const burin_ref low = burin_extract(b, words, 0);
    const burin_ref excess = burin_iand(b, low, burin_u32(b, WORD - 1));
    burin_ref aligned = burin_ixor(b, low, excess);
    if (count > 1)
        aligned = burin_vec(b, aligned, burin_extract(b, words, 1));
    burin_set_arg(m, ref, 0, burin_cast(b, burin_type_of(m, address), aligned));
    burin_set_arg(m, ref, 1, burin_iadd(b, excess, as_word(b, burin_arg(m, ref, 1))));
}

/* Returns a number whose last two bits are those of the address plus `distance`. */
static burin_ref byte_offset(burin_builder *b, const burin_sized_access *a, uint32_t distance)
{
    return burin_add_constant(b, as_word(b, burin_offset_of_access(b->m, a->ref)),
                              burin_index(b->m, a->ref, BURIN_INDEX_BASE) % WORD + distance);
}

/* Returns how many bits of its word come before the byte at `distance`. */
static burin_ref shift_at(burin_builder *b, const burin_sized_access *a, uint32_t distance)
{
    if (a->align >= WORD)
        return burin_u32(b, (a->residue + distance) % WORD * 8);
    return burin_shl(b, burin_iand(b, byte_offset(b, a, distance), burin_u32(b, WORD - 1)),
                     burin_u32(b, 3));
}

/* Loads the word that holds the byte at `distance`, or stores `value` there. */
static burin_ref access_word(burin_builder *b, const burin_sized_access *a, uint32_t distance,
                             burin_ref value)
{
    burin_module *m = b->m;
    const burin_ref word = burin_uint_type(m, 32, 1);
    if (a->align >= WORD)
        return burin_access_at_distance(b, a->target, a->ref,
                                        (int32_t)(distance - (a->residue + distance) % WORD), word,
                                        value);
    const burin_ref offset = burin_iand(b, byte_offset(b, a, distance), burin_u32(b, 0U - WORD));
    const burin_ref piece = burin_copy_access(b, a->ref, offset, word, value);
    burin_set_index(m, piece, BURIN_INDEX_BASE,
                    burin_index(m, a->ref, BURIN_INDEX_BASE) / WORD * WORD);
    burin_set_index(m, piece, BURIN_INDEX_ALIGN, WORD);
    burin_set_index(m, piece, BURIN_INDEX_ALIGN_OFFSET, 0);
    return piece;
}

/* Loads the words around an address whose place in its word is not known, and shifts the bytes down
 * to start a word. The last byte's word is the one before it if the address turns out aligned, and
 * what is shifted in from it is then not used. */
static void load_realigned(burin_builder *b, const burin_sized_access *a, burin_ref *words)
{
    const uint32_t size = a->scalar_size * a->count;
    const burin_ref shift = shift_at(b, a, 0);
    burin_ref low = access_word(b, a, 0, 0);
    for (uint32_t at = 0; at < size; at += WORD) {
        words[at / WORD] = burin_ushr(b, low, shift);
        if (a->residue + size - at <= a->align)
            return;
        low = access_word(b, a, at + WORD < size ? at + WORD : size - 1, 0);
        /* Two shifts, since one by 32 is undefined. */
        const burin_ref upper = burin_shl(b, burin_shl(b, low, burin_u32(b, 1)),
                                          burin_ixor(b, shift, burin_u32(b, 31)));
        words[at / WORD] = burin_ior(b, words[at / WORD], upper);
    }
}

static burin_ref shifted_down(burin_builder *b, burin_ref word, int32_t bytes)
{
    return bytes > 0   ? burin_ushr(b, word, burin_u32(b, 8 * (uint32_t)bytes))
           : bytes < 0 ? burin_shl(b, word, burin_u32(b, 8 * (uint32_t)-bytes))
                       : word;
}

static burin_ref load_through_words(burin_builder *b, const burin_sized_access *a)
{
    burin_module *m = b->m;
    const uint32_t size = a->scalar_size * a->count;
    const uint32_t unit = a->scalar_size < WORD ? a->scalar_size : WORD;
    const uint32_t lead = a->align >= WORD ? a->residue % WORD : 0;
    burin_ref words[MAX_WORDS] = {0};
    burin_ref units[MAX_UNITS] = {0};
    if (a->align >= WORD)
        burin_move_scalars(b, a, -(int32_t)lead, burin_uint_type(m, 32, 1), words,
                           (lead + size + WORD - 1) / WORD);
    else
        load_realigned(b, a, words);
    for (uint32_t k = 0, at = lead; k < size / unit; k++, at += unit) {
        const int32_t within = (int32_t)(at % WORD);
        units[k] = shifted_down(b, words[at / WORD], within);
        if (at % WORD + unit > WORD)
            units[k] = burin_ior(b, units[k], shifted_down(b, words[at / WORD + 1], within - WORD));
    }
    return burin_value_from_units(b, burin_type_of(m, a->ref), units);
}

static uint32_t mask_of(uint32_t bytes)
{
    return (uint32_t)((UINT64_C(1) << 8 * bytes) - 1);
}

/* Returns `length` bytes of the stored value from `start` on, extended with zeros to a word. */
static burin_ref gather_bytes(burin_builder *b, const burin_sized_access *a, uint32_t start,
                              uint32_t length)
{
    const uint32_t unit = a->scalar_size < WORD ? a->scalar_size : WORD;
    burin_ref word = 0;
    for (uint32_t k = start / unit; k * unit < start + length; k++) {
        const burin_ref part =
            shifted_down(b, burin_unit_as_word(b, a->data, k), (int32_t)(start - k * unit));
        word = word ? burin_ior(b, word, part) : part;
    }
    return (start + length) % unit ? burin_iand(b, word, burin_u32(b, mask_of(length))) : word;
}

/* Returns the load from the memory that `store` writes. */
static burin_op load_for(burin_op store)
{
    burin_op op = BURIN_OP_LOAD_SSBO;
    while (burin_intrinsic_row_of(op)->store != store)
        op++;
    return op;
}

/* Builds `op` at the place of `store`, with `value` as its data if it takes any. */
static burin_ref access_like(burin_builder *b, burin_ref store, burin_op op, burin_ref value)
{
    static const int kept[] = {BURIN_INDEX_BASE, BURIN_INDEX_ALIGN, BURIN_INDEX_ALIGN_OFFSET,
                               BURIN_INDEX_RANGE_BASE, BURIN_INDEX_RANGE};
    burin_module *m = b->m;
    burin_ref sources[] = {burin_arg(m, store, 0), burin_arg(m, store, 1), 0};
    sources[burin_offset_source(op) + 1] = value;
    const burin_ref ref = burin_intrinsic(b, op, burin_uint_type(m, 32, 1), sources);
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        burin_set_index(m, ref, kept[i], burin_index(m, store, kept[i]));
    burin_set_index(m, ref, BURIN_INDEX_ACCESS,
                    burin_index(m, store, BURIN_INDEX_ACCESS) &
                        ~(unsigned)BURIN_ACCESS_NON_READABLE);
    burin_set_index(m, ref, BURIN_KIND_SCOPE,
                    burin_offset_source(op) ? BURIN_SCOPE_DEVICE : BURIN_SCOPE_WORKGROUP);
    burin_set_flag(m, ref, burin_at(m, store)->flags & BURIN_NON_UNIFORM);
    return ref;
}

/* The `and` clears only the bits that are to be 0, so that storing what is there already changes
 * nothing at any time. */
static void store_within_word(burin_builder *b, const burin_sized_access *a, uint32_t start,
                              uint32_t length)
{
    burin_module *m = b->m;
    const burin_ref shift = shift_at(b, a, start);
    const burin_ref bits = burin_shl(b, gather_bytes(b, a, start, length), shift);
    const burin_ref others = burin_inot(b, burin_shl(b, burin_u32(b, mask_of(length)), shift));
    const burin_ref store = access_word(b, a, start, bits);
    const burin_op load = load_for(burin_op_of(m, a->ref));
    const burin_op atomic = (burin_op)burin_intrinsic_row_of(load)->atomic;
    burin_builder ahead = burin_builder_before(m, store);
    if (atomic == BURIN_OP_NONE) {
        const burin_ref rest = burin_iand(&ahead, access_like(&ahead, store, load, 0), others);
        burin_set_arg(m, store, 1, burin_ior(&ahead, rest, bits));
        return;
    }
    const burin_ref keep = burin_ior(&ahead, bits, others);
    burin_set_index(m, access_like(&ahead, store, atomic, keep), BURIN_INDEX_OPERATION,
                    BURIN_ATOMIC_IAND);
    burin_set_index(m, access_like(&ahead, store, atomic, bits), BURIN_INDEX_OPERATION,
                    BURIN_ATOMIC_IOR);
    burin_remove(m, store);
}

static void store_through_words(burin_builder *b, const burin_sized_access *a)
{
    const uint32_t size = a->scalar_size * a->count;
    const uint32_t block = a->align < WORD ? a->align : WORD;
    for (uint32_t at = 0, length = 0; at < size && !burin_failed(b->m); at += length) {
        length = block - (a->residue + at) % block;
        length = length < size - at ? length : size - at;
        if (length < WORD) {
            store_within_word(b, a, at, length);
            continue;
        }
        burin_ref words[MAX_WORDS] = {0};
        length = (size - at) / WORD * WORD;
        for (uint32_t k = 0; k < length / WORD; k++)
            words[k] = gather_bytes(b, a, at + k * WORD, WORD);
        burin_move_scalars(b, a, (int32_t)at, burin_uint_type(b->m, 32, 1), words, length / WORD);
    }
}

/* The last word of the memory must be whole. */
static void round_up_size(burin_module *m, unsigned mode)
{
    const burin_op op = mode == BURIN_MODE_SHARED  ? BURIN_OP_SHARED_SIZE
                        : mode == BURIN_MODE_LOCAL ? BURIN_OP_SCRATCH_SIZE
                                                   : BURIN_OP_NONE;
    if (op != BURIN_OP_NONE)
        burin_declare_number(m, op, (uint32_t)burin_round_up(burin_declared_number(m, op), WORD));
}

burin_ref burin_move_through_words(burin_builder *b, const burin_sized_access *a)
{
    burin_module *m = b->m;
    const unsigned mode = burin_intrinsic_mode(burin_op_of(m, a->ref));
    if (mode == BURIN_MODE_GLOBAL &&
        (a->align < WORD || a->residue % WORD > burin_index(m, a->ref, BURIN_INDEX_BASE)))
        align_address(b, a->ref);
    round_up_size(m, mode);
    burin_widen_range(m, a->ref, WORD);
    burin_at(m, a->ref)->flags &= (uint16_t)~BURIN_RELAXED;
    if (a->data == a->ref)
        return load_through_words(b, a);
    store_through_words(b, a);
    return 0;
}
