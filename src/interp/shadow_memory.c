/* Shadow memory, as a hash table of pages that lead to 8-byte entries. */
#include "interp/shadow_memory.h"

enum { MIN_TABLE = 128 };

static bool grow_table(burin_shadow_memory *memory, burin_arena *arena)
{
    const burin_shadow_memory old = *memory;
    const size_t size = old.table_size ? 4 * (size_t)old.table_size : MIN_TABLE;
    burin_page **table =
        burin_arena_zeroed(arena, size <= INT32_MAX ? size : SIZE_MAX, sizeof(burin_page *));
    if (!table)
        return false;
    memory->table = table;
    memory->table_size = (uint32_t)size;
    for (uint32_t i = 0; i < old.table_size; i++)
        if (old.table[i])
            *burin_page_slot(memory, old.table[i]->space, old.table[i]->number) = old.table[i];
    return true;
}

static burin_page *add_page(burin_shadow_memory *memory, burin_arena *arena, burin_space space,
                            uint64_t number)
{
    burin_page *page = burin_arena_allocate(arena, 1, sizeof *page);
    if (!page || (memory->page_count >= memory->table_size / 2 && !grow_table(memory, arena)))
        return NULL;
    page->space = space;
    page->number = number;
    memset(page->entries, 0, sizeof page->entries);
    memory->page_count++;
    memory->spaces |= burin_bit_of_space(space);
    return *burin_page_slot(memory, space, number) = page;
}

/* Returns a page, adding it if need be; or NULL when out of memory. */
static burin_page *page_to_write(burin_shadow_memory *memory, burin_arena *arena, burin_space space,
                                 uint64_t number)
{
    burin_page *page = memory->last_written;
    if (page && page->number == number && burin_same_space(page->space, space))
        return page;
    page = page ? *burin_page_slot(memory, space, number) : NULL;
    page = page ? page : add_page(memory, arena, space, number);
    memory->last_written = page ? page : memory->last_written;
    return page;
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
    if (burin_straddles_entries(place.address, place.scalar)) {
        for (unsigned i = 0; i < burin_scalar_bytes(place.scalar); i++) {
            burin_cell byte = {0};
            uint64_t found = burin_shadow_memory_read(memory, byte_of(place, i), &byte) << 8 * i;
            overlay(cell, raised(byte, i), found);
            mask |= found;
        }
        return mask;
    }
    const burin_entry *entry = burin_find_entry(memory, place.space, place.address);
    if (!entry)
        return 0;
    const unsigned first = place.address % BURIN_ENTRY_BYTES;
    mask = entry->present >> 8 * first & burin_scalar_mask(place.scalar);
    overlay(cell, lowered(entry->cell, first), mask);
    return mask;
}

static void write_bytes(burin_shadow_memory *memory, burin_arena *arena, burin_place place,
                        burin_cell cell, burin_ref variable)
{
    for (unsigned i = 0; i < burin_scalar_bytes(place.scalar); i++)
        burin_shadow_memory_write(memory, arena, byte_of(place, i), lowered(cell, i), variable);
}

void burin_write_at(burin_shadow_memory *memory, burin_arena *arena, burin_space space,
                    uint64_t address, burin_scalar scalar, burin_cell cell, burin_ref variable)
{
    if (BURIN_RARELY(burin_straddles_entries(address, scalar))) {
        write_bytes(memory, arena, (burin_place){space, address, scalar}, cell, variable);
        return;
    }
    const uint64_t index = address / BURIN_ENTRY_BYTES;
    burin_page *page = page_to_write(memory, arena, space, index / BURIN_PAGE_ENTRIES);
    if (!page)
        return;
    uint32_t *number = &page->entries[index % BURIN_PAGE_ENTRIES];
    const unsigned shift = 8 * (address % BURIN_ENTRY_BYTES);
    uint64_t present = burin_scalar_mask(scalar) << shift;
    uint64_t scalars = UINT64_MAX / UINT8_MAX * scalar & present;
    cell = (burin_cell){cell.bits << shift & present, cell.unknown << shift & present};
    if (*number) {
        const burin_entry *old = &memory->entries.items[*number - 1];
        overlay(&cell, old->cell, ~present);
        scalars |= old->scalars & ~present;
        present |= old->present;
    } else if (burin_reserve(arena, memory->entries, 1)) {
        *number = ++memory->entries.count;
    } else {
        return;
    }
    memory->entries.items[*number - 1] =
        (burin_entry){space, variable, index * BURIN_ENTRY_BYTES, cell, present, scalars};
}
