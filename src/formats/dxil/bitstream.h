/* LLVM's bitstream: records of numbers in nested blocks, packed from the lowest bit of each word.
 */
#ifndef BURIN_FORMATS_DXIL_BITSTREAM_H
#define BURIN_FORMATS_DXIL_BITSTREAM_H

#include "formats/dxil/container.h"

/* What a block can hold. A record with an abbreviation starts with that one's number instead. */
enum {
    BURIN_BITS_END_BLOCK,
    BURIN_BITS_ENTER_BLOCK,
    BURIN_BITS_DEFINE_ABBREVIATION,
    BURIN_BITS_RECORD,
    BURIN_BITS_FIRST_ABBREVIATION,
};

/* The width of those numbers outside all blocks, and in each of ours. */
enum { BURIN_BITS_OUTER_WIDTH = 2, BURIN_BITS_INNER_WIDTH = 3 };

typedef struct burin_bitstream {
    burin_dxil_container *out;
    uint64_t pending; /* Less than a word, between calls. */
    unsigned pending_count;
} burin_bitstream;

/* `value` fits in `width` bits, which are at most 32. */
static inline void burin_put_bits(burin_bitstream *s, uint32_t value, unsigned width)
{
    s->pending |= (uint64_t)value << s->pending_count;
    s->pending_count += width;
    if (s->pending_count < 32)
        return;
    burin_dxil_put_word(s->out, (uint32_t)s->pending);
    s->pending >>= 32;
    s->pending_count -= 32;
}

/* A number of any size, five bits at a time. The sixth says that more follow. */
static inline void burin_put_vbr(burin_bitstream *s, uint64_t value)
{
    for (; value >= 32; value >>= 5)
        burin_put_bits(s, (value & 31) | 32, 6);
    burin_put_bits(s, (uint32_t)value, 6);
}

/* The sign goes in the lowest bit. */
static inline void burin_put_signed_vbr(burin_bitstream *s, int64_t value)
{
    burin_put_vbr(s, value < 0 ? (0 - (uint64_t)value) << 1 | 1 : (uint64_t)value << 1);
}

static inline void burin_align_bits(burin_bitstream *s)
{
    burin_put_bits(s, 0, (32 - s->pending_count) % 32);
}

/* `count` numbers must follow. */
static inline void burin_begin_record(burin_bitstream *s, uint32_t code, uint32_t count)
{
    burin_put_bits(s, BURIN_BITS_RECORD, BURIN_BITS_INNER_WIDTH);
    burin_put_vbr(s, code);
    burin_put_vbr(s, count);
}

/* Returns where the block's contents start. `width` is that of the block around it. */
static inline uint32_t burin_enter_block(burin_bitstream *s, uint32_t id, unsigned width)
{
    burin_put_bits(s, BURIN_BITS_ENTER_BLOCK, width);
    burin_put_bits(s, id, 8);
    burin_put_bits(s, BURIN_BITS_INNER_WIDTH, 4);
    burin_align_bits(s);
    burin_put_bits(s, 0, 32);
    return s->out->bytes.count;
}

/* The word ahead of a block's contents is their length. */
static inline void burin_leave_block(burin_bitstream *s, uint32_t start)
{
    burin_put_bits(s, BURIN_BITS_END_BLOCK, BURIN_BITS_INNER_WIDTH);
    burin_align_bits(s);
    burin_dxil_set_word(s->out, start - 4, (s->out->bytes.count - start) / 4);
}

#endif
