/* Shadow memory, as an open-addressing hash table of 8-byte entries. */
#include "interp/shadow_memory.h"

#include "interp/host_floats.h"

#include <float.h>
#include <string.h>

enum { MIN_TABLE = 256 };

static burin_format format_of(burin_scalar scalar)
{
    unsigned bytes = burin_scalar_bytes(scalar);
    return bytes == 2 ? BURIN_FLOAT16 : bytes == 4 ? BURIN_FLOAT32 : BURIN_FLOAT64;
}

double burin_to_real(burin_scalar scalar, uint64_t bits)
{
    if (burin_scalar_class(scalar) == BURIN_CLASS_SINT)
        return (double)(int64_t)burin_sign_extend(bits, UINT64_C(8) * burin_scalar_bytes(scalar));
    if (burin_scalar_class(scalar) != BURIN_CLASS_FLOAT)
        return (double)bits;
    /* No mode of the host changes the widening of a normal number. */
    if (scalar == BURIN_F32 && bits <= UINT32_MAX && burin_is_in_range(BURIN_FLOAT32, bits))
        return burin_float_of_bits(bits);
    if (burin_scalar_bytes(scalar) == 8 && burin_is_in_range(BURIN_FLOAT64, bits))
        return burin_double_of_bits(bits);
    return burin_double_of_bits(
        burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT64, format_of(scalar), bits));
}

/* Rounds a double in the range of normal floats to the nearest, whatever the host's mode is. */
static uint64_t narrowed(uint64_t bits)
{
    enum { DROPPED_BITS = 52 - 23, EXTRA_BIAS = 1023 - 127 };
    const uint64_t magnitude = burin_float_abs(BURIN_FLOAT64, bits) - ((uint64_t)EXTRA_BIAS << 52);
    const uint64_t nudge = (1 << (DROPPED_BITS - 1)) - 1 + (magnitude >> DROPPED_BITS & 1);
    return bits >> 63 << 31 | (magnitude + nudge) >> DROPPED_BITS;
}

uint64_t burin_from_real(burin_scalar scalar, double real)
{
    const uint64_t bits = burin_bits_of_double(real);
    if (scalar == BURIN_F32 && fabs(real) >= FLT_MIN && fabs(real) <= FLT_MAX)
        return narrowed(bits);
    if (scalar == BURIN_SCALAR(BURIN_CLASS_FLOAT, 8) && burin_is_in_range(BURIN_FLOAT64, bits))
        return bits;
    burin_float_state state = {0};
    if (burin_scalar_class(scalar) == BURIN_CLASS_FLOAT)
        return burin_float_convert(&state, format_of(scalar), BURIN_FLOAT64, bits);
    return burin_float_to_integer(&state, BURIN_FLOAT64, bits) & burin_scalar_mask(scalar);
}

uint64_t burin_nan_payload(burin_scalar scalar)
{
    burin_format format = format_of(scalar);
    return burin_float_negate(format, burin_truncate_bits(UINT64_MAX, format.fraction_bits));
}

bool burin_is_some_nan(burin_scalar scalar, burin_cell cell)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
           !(cell.unknown & ~burin_nan_payload(scalar)) &&
           burin_float_is_nan(format_of(scalar), cell.bits);
}

bool burin_is_some_zero(burin_scalar scalar, burin_cell cell)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_FLOAT &&
           !burin_float_abs(format_of(scalar), cell.bits | cell.unknown);
}

bool burin_is_definite(burin_scalar scalar, burin_cell cell)
{
    return !cell.unknown || burin_is_some_zero(scalar, cell) || burin_is_some_nan(scalar, cell);
}

#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

static uint64_t hash_space(burin_space space)
{
    const uint64_t place = (uint64_t)space.kind << 56 ^ (uint64_t)space.set << 40 ^
                           (uint64_t)space.binding << 24 ^ space.item;
    return (place ^ place >> 29) * UINT64_C(0xD6E8FEB86659FD93);
}

static uint64_t bit_of_space(burin_space space)
{
    return UINT64_C(1) << (hash_space(space) >> 58);
}

/* Holds the entry's number plus one, or 0 where it would go. */
static inline uint32_t *find_slot(const burin_shadow_memory *memory, burin_space space,
                                  uint64_t address)
{
    const uint64_t key = (address / BURIN_ENTRY_BYTES + hash_space(space)) * GOLDEN_RATIO;
    for (uint64_t at = (key ^ key >> 32) * GOLDEN_RATIO >> 32;; at++) {
        uint32_t *slot = &memory->table[at & (memory->table_size - 1)];
        if (!*slot)
            return slot;
        const burin_entry *entry = &memory->entries.items[*slot - 1];
        if (entry->address == address && burin_same_space(entry->space, space))
            return slot;
    }
}

static bool make_room(burin_shadow_memory *memory, burin_arena *arena)
{
    if (memory->entries.count < memory->table_size / 2)
        return true;
    size_t size = memory->table_size ? 4 * (size_t)memory->table_size : MIN_TABLE;
    uint32_t *table = burin_arena_zeroed(arena, size <= INT32_MAX ? size : SIZE_MAX, sizeof *table);
    if (!table)
        return false;
    memory->table = table;
    memory->table_size = (uint32_t)size;
    burin_for_items(i, memory->entries)
        *find_slot(memory, memory->entries.items[i].space, memory->entries.items[i].address) =
            i + 1;
    return true;
}

static bool straddles(burin_place place)
{
    return place.address % BURIN_ENTRY_BYTES + burin_scalar_bytes(place.scalar) > BURIN_ENTRY_BYTES;
}

static burin_place byte_of(burin_place place, unsigned byte)
{
    return (burin_place){place.space, place.address + byte, BURIN_SCALAR(BURIN_CLASS_UINT, 1)};
}

static void overlay(burin_cell *cell, burin_cell over, uint64_t mask)
{
    cell->bits = (cell->bits & ~mask) | (over.bits & mask);
    cell->unknown = (cell->unknown & ~mask) | (over.unknown & mask);
}

static burin_cell raised(burin_cell cell, unsigned bytes)
{
    return (burin_cell){cell.bits << 8 * bytes, cell.unknown << 8 * bytes};
}

static burin_cell lowered(burin_cell cell, unsigned bytes)
{
    return (burin_cell){cell.bits >> 8 * bytes, cell.unknown >> 8 * bytes};
}

uint64_t burin_shadow_memory_read(const burin_shadow_memory *memory, burin_place place,
                                  burin_cell *cell)
{
    uint64_t mask = 0;
    if (!(memory->spaces & bit_of_space(place.space)))
        return 0;
    if (straddles(place)) {
        for (unsigned i = 0; i < burin_scalar_bytes(place.scalar); i++) {
            burin_cell byte = {0};
            uint64_t found = burin_shadow_memory_read(memory, byte_of(place, i), &byte) << 8 * i;
            overlay(cell, raised(byte, i), found);
            mask |= found;
        }
        return mask;
    }
    unsigned first = place.address % BURIN_ENTRY_BYTES;
    uint32_t number = *find_slot(memory, place.space, place.address - first);
    if (!number)
        return 0;
    const burin_entry *entry = &memory->entries.items[number - 1];
    mask = entry->present >> 8 * first & burin_scalar_mask(place.scalar);
    overlay(cell, lowered(entry->cell, first), mask);
    return mask;
}

void burin_shadow_memory_write(burin_shadow_memory *memory, burin_arena *arena, burin_place place,
                               burin_cell cell, burin_ref variable)
{
    if (straddles(place)) {
        for (unsigned i = 0; i < burin_scalar_bytes(place.scalar); i++)
            burin_shadow_memory_write(memory, arena, byte_of(place, i), lowered(cell, i), variable);
        return;
    }
    if (!make_room(memory, arena))
        return;
    unsigned first = place.address % BURIN_ENTRY_BYTES;
    uint32_t *slot = find_slot(memory, place.space, place.address - first);
    if (!*slot) {
        burin_entry fresh = {.space = place.space, .address = place.address - first};
        if (!burin_push(arena, memory->entries, fresh))
            return;
        *slot = memory->entries.count;
        memory->spaces |= bit_of_space(place.space);
    }
    burin_entry *entry = &memory->entries.items[*slot - 1];
    entry->variable = variable;
    const uint64_t mask = burin_scalar_mask(place.scalar) << 8 * first;
    overlay(&entry->cell, raised(cell, first), mask);
    entry->present |= mask;
    memset(entry->scalars + first, place.scalar, burin_scalar_bytes(place.scalar));
}
