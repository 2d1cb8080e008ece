/* Direct3D's container: a header with a digest, and then parts that have four-letter names. All
 * numbers are little-endian. */
#ifndef BURIN_FORMATS_DXIL_CONTAINER_H
#define BURIN_FORMATS_DXIL_CONTAINER_H

#include "support/arena.h"

enum { BURIN_DXIL_MAX_PARTS = 8, BURIN_DXIL_DIGEST_SIZE = 16 };

/* All zeros but for `arena` is an empty container. */
typedef struct burin_dxil_container {
    burin_arena *arena;
    BURIN_VECTOR(uint8_t) bytes; /* Of the parts so far, with their headers. */
    uint32_t starts[BURIN_DXIL_MAX_PARTS];
    uint32_t part_count;
} burin_dxil_container;

static inline void burin_dxil_store_word(uint8_t *bytes, uint32_t word)
{
    bytes[0] = (uint8_t)word;
    bytes[1] = (uint8_t)(word >> 8);
    bytes[2] = (uint8_t)(word >> 16);
    bytes[3] = (uint8_t)(word >> 24);
}

/* Pads the part before to whole words, and starts one that is called, for example, "PSV0". */
void burin_dxil_begin_part(burin_dxil_container *c, const char *name);

/* These add to the current part. */
void burin_dxil_put_bytes(burin_dxil_container *c, const void *bytes, size_t count);
void burin_dxil_put_words(burin_dxil_container *c, const uint32_t *words, size_t count);
void burin_dxil_put_zeros(burin_dxil_container *c, size_t count);
void burin_dxil_put_byte(burin_dxil_container *c, uint32_t byte);

static inline void burin_dxil_put_word(burin_dxil_container *c, uint32_t word)
{
    if (!burin_reserve(c->arena, c->bytes, 4))
        return;
    burin_dxil_store_word(c->bytes.items + c->bytes.count, word);
    c->bytes.count += 4;
}

/* Changes the word that was put when `c->bytes.count` was `position`. */
void burin_dxil_set_word(burin_dxil_container *c, uint32_t position, uint32_t word);

/* Returns the finished container, with its digest, in `output`; or NULL when out of memory. */
const uint8_t *burin_dxil_finish_container(burin_dxil_container *c, burin_arena *output,
                                           size_t *size);

/* Computes the digest of the bytes that follow the digest's own place. */
void burin_dxil_digest(const uint8_t *bytes, size_t size, uint8_t digest[BURIN_DXIL_DIGEST_SIZE]);

#endif
