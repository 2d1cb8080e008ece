#include "formats/dxil/container.h"

#include <string.h>

/* The header is the magic, the digest, and a word each for the version, the size and the number of
 * parts. Each part starts with its name and size. */
enum { DIGEST_START = 4, DIGEST_END = 20, HEADER_SIZE = 32, PART_HEADER_SIZE = 8, VERSION = 1 };

void burin_dxil_put_bytes(burin_dxil_container *c, const void *bytes, size_t count)
{
    if (!count || !burin_reserve(c->arena, c->bytes, count))
        return;
    memcpy(c->bytes.items + c->bytes.count, bytes, count);
    c->bytes.count += (uint32_t)count;
}

void burin_dxil_put_zeros(burin_dxil_container *c, size_t count)
{
    if (!count || !burin_reserve(c->arena, c->bytes, count))
        return;
    memset(c->bytes.items + c->bytes.count, 0, count);
    c->bytes.count += (uint32_t)count;
}

void burin_dxil_put_byte(burin_dxil_container *c, uint32_t byte)
{
    burin_push(c->arena, c->bytes, (uint8_t)byte);
}

void burin_dxil_set_word(burin_dxil_container *c, uint32_t position, uint32_t word)
{
    /* It may not be there, if memory ran out. */
    if (c->bytes.count >= 4 && position <= c->bytes.count - 4)
        burin_dxil_store_word(c->bytes.items + position, word);
}

static void end_part(burin_dxil_container *c)
{
    if (!c->part_count)
        return;
    const uint32_t start = c->starts[c->part_count - 1];
    burin_dxil_put_zeros(c, (0 - c->bytes.count) % 4);
    burin_dxil_set_word(c, start + 4, c->bytes.count - start - PART_HEADER_SIZE);
}

void burin_dxil_begin_part(burin_dxil_container *c, const char *name)
{
    assert(c->part_count < BURIN_DXIL_MAX_PARTS && strlen(name) == 4);
    end_part(c);
    c->starts[c->part_count++] = c->bytes.count;
    burin_dxil_put_bytes(c, name, 4);
    burin_dxil_put_word(c, 0);
}

const uint8_t *burin_dxil_finish_container(burin_dxil_container *c, burin_arena *output,
                                           size_t *size)
{
    end_part(c);
    const uint32_t parts = HEADER_SIZE + 4 * c->part_count;
    *size = (size_t)parts + c->bytes.count;
    uint8_t *bytes =
        c->arena->report->status == BURIN_OK ? burin_arena_allocate(output, *size, 1) : NULL;
    if (!bytes)
        return NULL;
    memcpy(bytes, (const uint8_t[]){'D', 'X', 'B', 'C'}, DIGEST_START);
    burin_dxil_store_word(bytes + DIGEST_END, VERSION);
    burin_dxil_store_word(bytes + DIGEST_END + 4, (uint32_t)*size);
    burin_dxil_store_word(bytes + DIGEST_END + 8, c->part_count);
    for (size_t i = 0; i < c->part_count; i++)
        burin_dxil_store_word(bytes + HEADER_SIZE + 4 * i, parts + c->starts[i]);
    memcpy(bytes + parts, c->bytes.items, c->bytes.count);
    burin_dxil_digest(bytes + DIGEST_END, *size - DIGEST_END, bytes + DIGEST_START);
    return bytes;
}

void burin_dxil_put_words(burin_dxil_container *c, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        burin_dxil_put_word(c, words[i]);
}
