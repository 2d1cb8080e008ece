/* Shadow memory, as an open-addressing hash table of 8-byte entries. */
#include "interp/shadow_memory.h"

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
    double real;
    bits = burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT64, format_of(scalar), bits);
    memcpy(&real, &bits, sizeof real);
    return real;
}

uint64_t burin_from_real(burin_scalar scalar, double real)
{
    uint64_t bits;
    burin_float_state state = {0};
    memcpy(&bits, &real, sizeof bits);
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

/* Holds the entry's number plus one, or 0 where it would go. */
static uint32_t *find_slot(const burin_shadow_memory *memory, burin_space space, uint64_t address)
{
    for (uint64_t at = burin_mix_space(address, space);; at++) {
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
    if (!memory->entries.count)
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
    for (unsigned i = 0; i < burin_scalar_bytes(place.scalar); i++)
        mask |= entry->scalars[first + i] ? UINT64_C(0xff) << 8 * i : 0;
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
    }
    burin_entry *entry = &memory->entries.items[*slot - 1];
    entry->variable = variable;
    overlay(&entry->cell, raised(cell, first), burin_scalar_mask(place.scalar) << 8 * first);
    memset(entry->scalars + first, place.scalar, burin_scalar_bytes(place.scalar));
}
