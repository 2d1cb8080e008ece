/* Shadow memory: a sparse map of bytes, each with its type and a mask of its undefined bits. All
 * that a shader reads or writes has an address in one: buffers, texels and varyings alike. */
#ifndef BURIN_INTERP_SHADOW_MEMORY_H
#define BURIN_INTERP_SHADOW_MEMORY_H

#include "interp/cells.h"

typedef enum burin_space_kind {
    BURIN_SPACE_BUFFER,
    BURIN_SPACE_IMAGE, /* Samplers too. */
    BURIN_SPACE_PUSH,
    BURIN_SPACE_DEVICE,
    BURIN_SPACE_SHARED, /* Where it has an explicit layout. */
    BURIN_SPACE_INPUT,
    BURIN_SPACE_OUTPUT,
    BURIN_SPACE_SCRATCH, /* Of one invocation. */
} burin_space_kind;

typedef struct burin_space {
    uint16_t kind;
    uint16_t set; /* For an output, the stage's place in its chain. */
    uint32_t binding;
    uint32_t item; /* Which of an array of descriptors; or a vertex, primitive or pixel. */
} burin_space;

/* Returns all of a space but its item, as one number. */
static inline uint64_t burin_space_word(burin_space space)
{
    return space.kind | (uint64_t)space.set << 16 | (uint64_t)space.binding << 32;
}

static inline bool burin_same_space(burin_space a, burin_space b)
{
    return burin_space_word(a) == burin_space_word(b) && a.item == b.item;
}

typedef struct burin_place {
    burin_space space;
    uint64_t address;
    burin_scalar scalar;
} burin_place;

enum { BURIN_ENTRY_BYTES = 8, BURIN_PAGE_ENTRIES = 16 };

typedef struct burin_entry {
    burin_space space;
    burin_ref variable; /* The last to write here, if any did. */
    uint64_t address;
    burin_cell cell;
    uint64_t present; /* The bits of `cell` that have been written. */
    uint64_t scalars; /* In each byte, its burin_scalar; 0 if it is absent. */
} burin_entry;

static inline burin_scalar burin_scalar_of_byte(const burin_entry *entry, unsigned byte)
{
    return (burin_scalar)(entry->scalars >> 8 * byte);
}

/* The entries for a range of addresses. Shaders mostly access neighbours, which this keeps
 * together. */
typedef struct burin_page {
    burin_space space;
    uint64_t number;
    uint32_t entries[BURIN_PAGE_ENTRIES]; /* The number of each plus one, or 0. */
} burin_page;

/* All zeros is empty. */
typedef struct burin_shadow_memory {
    BURIN_VECTOR(burin_entry) entries; /* In the order of their first writes. */
    burin_page **table;                /* A hash table, with open addressing. */
    burin_page *last_written;
    uint32_t table_size, page_count;
    uint64_t spaces; /* A Bloom filter of those that have entries. */
} burin_shadow_memory;

/* Hashes two words, well enough to serve as a source of random numbers. */
static inline uint64_t burin_mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a ^ a >> 29) * UINT64_C(0xD6E8FEB86659FD93) + b + UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

/* Hashes a seed with a space. */
static inline uint64_t burin_mix_space(uint64_t seed, burin_space space)
{
    uint64_t where = (uint64_t)space.kind << 60 | (uint64_t)space.set << 44;
    return burin_mix(seed ^ where, (uint64_t)space.binding << 32 | space.item);
}

static inline uint64_t burin_hash_space(burin_space space)
{
    return burin_space_word(space) * UINT64_C(0xD6E8FEB86659FD93) +
           space.item * UINT64_C(0xC2B2AE3D27D4EB4F);
}

static inline uint64_t burin_bit_of_space(burin_space space)
{
    return UINT64_C(1) << (burin_hash_space(space) >> 58);
}

/* Returns the slot of the table that holds a page, or the empty one where it would go. */
static inline burin_page **burin_page_slot(const burin_shadow_memory *memory, burin_space space,
                                           uint64_t number)
{
    const uint64_t hash = (burin_hash_space(space) + number) * UINT64_C(0x9E3779B97F4A7C15);
    for (uint64_t at = (hash >> 32) * memory->table_size >> 32;; at++) {
        burin_page **slot = &memory->table[at & (memory->table_size - 1)];
        if (!*slot || ((*slot)->number == number && burin_same_space((*slot)->space, space)))
            return slot;
    }
}

/* Returns the entry that holds an address, or NULL. */
static inline burin_entry *burin_find_entry(const burin_shadow_memory *memory, burin_space space,
                                            uint64_t address)
{
    if (!(memory->spaces & burin_bit_of_space(space)))
        return NULL;
    const uint64_t index = address / BURIN_ENTRY_BYTES;
    const burin_page *page = *burin_page_slot(memory, space, index / BURIN_PAGE_ENTRIES);
    const uint32_t number = page ? page->entries[index % BURIN_PAGE_ENTRIES] : 0;
    return number ? &memory->entries.items[number - 1] : NULL;
}

/* Sets `*cell` to a scalar at `address`, if the entry, which may be NULL, has all its bytes. */
static inline bool burin_read_whole(const burin_entry *entry, uint64_t address, burin_scalar scalar,
                                    burin_cell *cell)
{
    const uint64_t mask = burin_scalar_mask(scalar);
    const unsigned shift = 8 * (address % BURIN_ENTRY_BYTES);
    if (!entry || (entry->present >> shift & mask) != mask)
        return false;
    *cell = (burin_cell){entry->cell.bits >> shift & mask, entry->cell.unknown >> shift & mask};
    return true;
}

/* Copies the bytes that `memory` has at `place` into `*cell`, and returns the mask of their bits.
 * The other bits of `*cell` are unchanged. */
uint64_t burin_shadow_memory_read(const burin_shadow_memory *memory, burin_place place,
                                  burin_cell *cell);

static inline bool burin_straddles_entries(uint64_t address, burin_scalar scalar)
{
    return address % BURIN_ENTRY_BYTES + burin_scalar_bytes(scalar) > BURIN_ENTRY_BYTES;
}

/* Stores a cell at a place, growing in `arena`. `variable` names it in messages, and may be 0. */
void burin_write_at(burin_shadow_memory *memory, burin_arena *arena, burin_space space,
                    uint64_t address, burin_scalar scalar, burin_cell cell, burin_ref variable);

/* The same. It is inline so that the place is not passed in memory. */
static inline void burin_shadow_memory_write(burin_shadow_memory *memory, burin_arena *arena,
                                             burin_place place, burin_cell cell, burin_ref variable)
{
    burin_write_at(memory, arena, place.space, place.address, place.scalar, cell, variable);
}

#endif
