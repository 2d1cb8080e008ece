/* No record is abbreviated. A number takes six bits for each five of its own, of which the last
 * says whether more follow. */
#include "formats/dxil/bitstream.h"

#include <string.h>

/* A call would put the cursor in memory. */
#ifdef __GNUC__
#define ALWAYS_INLINE inline __attribute__((__always_inline__))
#else
#define ALWAYS_INLINE inline
#endif

/* What comes next in a block, and the width of that choice outside all blocks and in each of ours.
 */
enum { END_BLOCK = 0, ENTER_BLOCK = 1, RECORD = 3, OUTER_WIDTH = 2, INNER_WIDTH = 3 };

/* In bytes. A 32-bit number takes up to 42 bits, and the rest covers a header and a last store. */
enum { MAX_NUMBER_SIZE = 6, SLACK = 40 };

/* The end of the stream while something is being added, which compilers keep in registers. */
typedef struct cursor {
    uint8_t *next;
    uint64_t pending;
    unsigned count;
} cursor;

static inline bool resume(burin_bitstream *s, size_t numbers, cursor *c)
{
    burin_dxil_container *out = s->out;
    if (!burin_reserve(out->arena, out->bytes, numbers * MAX_NUMBER_SIZE + SLACK))
        return false;
    *c = (cursor){out->bytes.items + out->bytes.count, s->pending, s->pending_count};
    return true;
}

static inline void drain(cursor *c)
{
    burin_dxil_store_word(c->next, (uint32_t)c->pending);
    burin_dxil_store_word(c->next + 4, (uint32_t)(c->pending >> 32));
    c->next += c->count / 8;
    c->pending >>= c->count / 8 * 8;
    c->count %= 8;
}

static inline void finish(burin_bitstream *s, cursor c)
{
    drain(&c);
    s->out->bytes.count = (uint32_t)(c.next - s->out->bytes.items);
    s->pending = (uint32_t)c.pending;
    s->pending_count = c.count;
}

/* `width` is at most 12. */
static inline void put_bits(cursor *c, uint32_t bits, unsigned width)
{
    c->pending |= (uint64_t)bits << c->count;
    c->count += width;
    if (c->count >= 48)
        drain(c);
}

/* Takes and returns the cursor by value, so that its callers' can stay in registers. */
static BURIN_NOINLINE cursor put_large_number(cursor c, uint64_t number)
{
    for (; number >= 32; number >>= 5)
        put_bits(&c, (number & 31) | 32, 6);
    put_bits(&c, (uint32_t)number, 6);
    return c;
}

static ALWAYS_INLINE void put_number(cursor *c, uint32_t number)
{
    if (number < 32)
        put_bits(c, number, 6);
    else if (number < 1024)
        put_bits(c, number + (number & ~31U) + 32, 12);
    else
        *c = put_large_number(*c, number);
}

static ALWAYS_INLINE void put_header(cursor *c, uint32_t code, size_t count)
{
    put_bits(c, RECORD, INNER_WIDTH);
    put_number(c, code);
    put_number(c, (uint32_t)count);
}

void burin_bitstream_record(burin_bitstream *s, uint32_t code, const uint32_t *numbers,
                            uint32_t count, const char *text)
{
    const size_t length = text ? strlen(text) : 0;
    cursor c;
    if (!resume(s, count + length, &c))
        return;
    put_header(&c, code, count + length);
    for (uint32_t i = 0; i < count; i++)
        put_number(&c, numbers[i]);
    for (size_t i = 0; i < length; i++)
        put_number(&c, (uint8_t)text[i]);
    finish(s, c);
}

void burin_bitstream_wide_record(burin_bitstream *s, uint32_t code, uint64_t number)
{
    cursor c;
    if (!resume(s, 2, &c))
        return;
    put_header(&c, code, 1);
    finish(s, put_large_number(c, number));
}

static void finish_word(burin_bitstream *s, cursor c)
{
    c.count = (c.count + 7) / 8 * 8;
    finish(s, c);
    burin_dxil_put_zeros(s->out, (0 - s->out->bytes.count) % 4);
}

/* The word ahead of a block's contents is their length in words. */
uint32_t burin_bitstream_enter(burin_bitstream *s, uint32_t block_id)
{
    cursor c;
    if (!resume(s, 0, &c))
        return 0;
    put_bits(&c, ENTER_BLOCK, s->depth++ ? INNER_WIDTH : OUTER_WIDTH);
    put_bits(&c, block_id, 8);
    put_bits(&c, INNER_WIDTH, 4);
    finish_word(s, c);
    burin_dxil_put_word(s->out, 0);
    return s->out->bytes.count;
}

void burin_bitstream_leave(burin_bitstream *s, uint32_t block)
{
    cursor c;
    if (!resume(s, 0, &c))
        return;
    put_bits(&c, END_BLOCK, INNER_WIDTH);
    finish_word(s, c);
    s->depth--;
    burin_dxil_set_word(s->out, block - 4, (s->out->bytes.count - block) / 4);
}
