/* Scalars in a buffer that is an array of words. A store to part of a word clears and sets its bits
 * atomically, since another invocation may own the rest. */
#include "ir/capabilities.h"
#include "passes/lower/legalize/memory.h"

enum { WORD = 4, ROW = 16, BYTE_BITS = 8 };

burin_ref burin_word_block(burin_module *m, burin_ref old_block, bool is_uniform, uint32_t size)
{
    const burin_ref element = burin_uint_type(m, 32, is_uniform ? ROW / WORD : 1);
    const burin_ref length = burin_const_u32(m, size ? (size + ROW - 1) / ROW : 1);
    burin_ref array =
        burin_create(m, is_uniform ? BURIN_OP_TYPE_ARRAY : BURIN_OP_TYPE_RUNTIME_ARRAY, 0);
    burin_append(m, array, element);
    if (is_uniform)
        burin_append(m, array, length);
    burin_decorate_with(m, array, BURIN_DECORATION_ARRAY_STRIDE, is_uniform ? ROW : WORD);
    array = burin_finish_type(m, array);
    const burin_ref block = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append_member(m, block, array, burin_name_text(m, "words"), 0);
    burin_copy_block_kind(m, block, old_block);
    return burin_finish_type(m, block);
}

static burin_ref scaled(burin_builder *b, burin_ref value, uint32_t factor)
{
    return factor == 1 ? value : burin_imul(b, value, burin_u32(b, factor));
}

/* The address in steps of `unit` bytes, which divides its own unit. */
static burin_ref in_steps_of(burin_builder *b, const burin_word_address *at, uint32_t unit)
{
    if (!at->index)
        return burin_u32(b, at->offset / unit);
    const burin_ref steps = scaled(b, at->index, at->unit / unit);
    return at->offset / unit ? burin_iadd(b, steps, burin_u32(b, at->offset / unit)) : steps;
}

void burin_advance_address(burin_builder *b, burin_word_address *at, burin_ref index,
                           uint32_t stride)
{
    burin_module *m = b->m;
    const burin_ref word = burin_uint_type(m, 32, 1);
    uint32_t known = 0;
    if (burin_known_index(m, index, &known) || !stride) {
        at->offset += known * stride;
        return;
    }
    index = burin_value_info(m, index).bits == 32 ? burin_cast(b, word, index)
                                                  : burin_s2s(b, word, index);
    uint32_t unit = at->index ? at->unit : at->is_uniform ? ROW : WORD;
    while (stride % unit)
        unit /= 2;
    index = scaled(b, index, stride / unit);
    at->index = at->index ? burin_iadd(b, scaled(b, at->index, at->unit / unit), index) : index;
    at->unit = unit;
}

static bool is_aligned(const burin_word_address *at, uint32_t unit)
{
    return !at->index || at->unit >= unit;
}

static burin_ref word_index(burin_builder *b, const burin_word_address *at)
{
    if (is_aligned(at, WORD))
        return in_steps_of(b, at, WORD);
    return burin_udiv(b, in_steps_of(b, at, at->unit), burin_u32(b, WORD / at->unit));
}

/* Of the scalar's first bit in its word; 0 for none. */
static burin_ref bit_index(burin_builder *b, const burin_word_address *at)
{
    if (is_aligned(at, WORD))
        return at->offset % WORD ? burin_u32(b, at->offset % WORD * BYTE_BITS) : 0;
    return scaled(b, burin_iand(b, in_steps_of(b, at, at->unit), burin_u32(b, WORD / at->unit - 1)),
                  at->unit * BYTE_BITS);
}

burin_ref burin_word_pointer(burin_builder *b, const burin_word_address *at)
{
    const burin_ref zero = burin_u32(b, 0);
    if (!at->is_uniform)
        return burin_deref(b, at->buffer, zero, word_index(b, at));
    if (is_aligned(at, ROW))
        return burin_deref(b, at->buffer, zero, in_steps_of(b, at, ROW),
                           burin_u32(b, at->offset % ROW / WORD));
    const burin_ref word = word_index(b, at);
    const burin_ref four = burin_u32(b, ROW / WORD);
    return burin_deref(b, at->buffer, zero, burin_udiv(b, word, four), burin_umod(b, word, four));
}

/* A module that only stored the type now computes with it, until lower-bit-size takes it away. */
static void allow_arithmetic(burin_module *m, burin_type_info info)
{
    if (info.kind == BURIN_CLASS_FLOAT)
        burin_require_capability(m, BURIN_CAPABILITY_FLOAT16);
    else
        burin_require_capability(m,
                                 info.bits == 8 ? BURIN_CAPABILITY_INT8 : BURIN_CAPABILITY_INT16);
}

burin_ref burin_load_from_words(burin_builder *b, const burin_word_address *at,
                                burin_ref scalar_type)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_info(m, scalar_type);
    burin_ref word = burin_load(b, burin_word_pointer(b, at));
    if (info.bits == 64) {
        burin_word_address next = *at;
        next.offset += WORD;
        word = burin_vec(b, word, burin_load(b, burin_word_pointer(b, &next)));
    }
    if (info.bits >= 32)
        return burin_cast(b, scalar_type, word);
    if (m->storage_only)
        allow_arithmetic(m, info);
    if (info.kind == BURIN_CLASS_FLOAT && is_aligned(at, WORD))
        return burin_f2f(b, scalar_type,
                         burin_extract(b, burin_unpack_half2x16(b, word), at->offset % WORD / 2));
    const burin_ref shift = bit_index(b, at);
    word = shift ? burin_ushr(b, word, shift) : word;
    if (info.kind == BURIN_CLASS_FLOAT)
        return burin_f2f(b, scalar_type, burin_extract(b, burin_unpack_half2x16(b, word), 0));
    return burin_cast(b, scalar_type, burin_u2u(b, burin_uint_type(m, info.bits, 1), word));
}

static void store_bits(burin_builder *b, burin_word_store *pending, burin_ref pointer,
                       burin_ref mask, burin_ref bits)
{
    burin_write_atomically(b, BURIN_OP_ATOMIC_AND, pointer, burin_inot(b, mask));
    burin_write_atomically(b, BURIN_OP_ATOMIC_OR, pointer, bits);
    pending->used_atomics = true;
}

void burin_flush_words(burin_builder *b, burin_word_store *pending)
{
    if (pending->mask == UINT32_MAX)
        burin_store(b, burin_word_pointer(b, &pending->address), pending->value);
    else if (pending->mask)
        store_bits(b, pending, burin_word_pointer(b, &pending->address),
                   burin_u32(b, pending->mask), pending->value);
    pending->mask = 0;
}

/* The scalar's bits, with zeros above. */
static burin_ref to_bits(burin_builder *b, burin_ref scalar)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_value_info(m, scalar);
    const burin_ref word = burin_uint_type(m, 32, 1);
    if (info.bits == 32)
        return burin_cast(b, word, scalar);
    if (m->storage_only)
        allow_arithmetic(m, info);
    if (info.kind != BURIN_CLASS_FLOAT)
        return burin_u2u(b, word, scalar);
    const burin_ref wide = burin_f2f(b, burin_float_type(m, 32, 1), scalar);
    return burin_pack_half2x16(b, burin_vec(b, wide, burin_float_like(b, wide, 0)));
}

void burin_store_to_words(burin_builder *b, burin_word_store *pending, const burin_word_address *at,
                          burin_ref scalar)
{
    const unsigned width = burin_value_info(b->m, scalar).bits;
    if (width == 64) {
        const burin_ref words = burin_cast(b, burin_uint_type(b->m, 32, 2), scalar);
        burin_word_address next = *at;
        next.offset += WORD;
        burin_store_to_words(b, pending, at, burin_extract(b, words, 0));
        burin_store_to_words(b, pending, &next, burin_extract(b, words, 1));
        return;
    }
    const uint32_t mask = UINT32_MAX >> (32 - width);
    const burin_ref shift = width < 32 ? bit_index(b, at) : 0;
    burin_ref bits = to_bits(b, scalar);
    bits = shift ? burin_shl(b, bits, shift) : bits;
    if (width < 32 && !is_aligned(at, WORD)) {
        const burin_ref pointer = burin_word_pointer(b, at);
        store_bits(b, pending, pointer, burin_shl(b, burin_u32(b, mask), shift), bits);
        return;
    }
    if (width == 32 || pending->address.offset / WORD != at->offset / WORD)
        burin_flush_words(b, pending);
    pending->value = pending->mask ? burin_ior(b, pending->value, bits) : bits;
    pending->mask |= width < 32 ? mask << at->offset % WORD * BYTE_BITS : mask;
    pending->address = *at;
}
