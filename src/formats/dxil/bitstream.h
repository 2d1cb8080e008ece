/* LLVM's bitstream: records of numbers in nested blocks, packed from the lowest bit of each byte.
 */
#ifndef BURIN_FORMATS_DXIL_BITSTREAM_H
#define BURIN_FORMATS_DXIL_BITSTREAM_H

#include "formats/dxil/container.h"

/* All zeros but for `out` is the start of a stream, which must be at a whole word there. */
typedef struct burin_bitstream {
    burin_dxil_container *out;
    uint32_t pending, pending_count; /* The bits of an unfinished byte. */
    uint32_t depth;
} burin_bitstream;

/* Returns what burin_bitstream_leave() needs, to fill in the block's length. */
uint32_t burin_bitstream_enter(burin_bitstream *s, uint32_t block_id);
void burin_bitstream_leave(burin_bitstream *s, uint32_t block);

/* Adds a record of some numbers, and then the characters of `text` unless that is NULL. */
void burin_bitstream_record(burin_bitstream *s, uint32_t code, const uint32_t *numbers,
                            uint32_t count, const char *text);

/* Adds a record of one number of any size. */
void burin_bitstream_wide_record(burin_bitstream *s, uint32_t code, uint64_t number);

/* Returns a signed number as records hold it, with the sign in the lowest bit. */
static inline uint64_t burin_bitstream_signed(int64_t number)
{
    return number < 0 ? (0 - (uint64_t)number) << 1 | 1 : (uint64_t)number << 1;
}

#endif
