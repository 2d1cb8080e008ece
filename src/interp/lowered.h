/* What the parts that run machine level share. Besides doing what an intrinsic says, they hold it
 * to what it claims, such as an alignment or a count, and a false claim is a fault. */
#ifndef BURIN_INTERP_LOWERED_H
#define BURIN_INTERP_LOWERED_H

#include "interp/machine.h"
#include "ir/intrinsics.h"

static inline burin_cell burin_source(const burin_machine *x, const burin_fact *f, uint32_t index,
                                      uint64_t lane)
{
    return burin_get(x, burin_operand(x, f, index), lane, 0);
}

/* assumptions.c */
bool burin_plan_lowered(burin_machine *x); /* Reads the module's declarations. */
bool burin_assumes(const burin_machine *x, uint32_t step);

/* A component of a vertex attribute as Vulkan gives it, or a channel as it lies in memory. */
burin_cell burin_fetch_attribute(burin_machine *x, uint32_t vertex, burin_piece piece);
burin_cell burin_fetch_channel(burin_machine *x, uint32_t vertex, burin_piece piece);

/* Makes a colour what its attachment would be sent, or leaves it alone. */
void burin_convert_color(const burin_machine *x, burin_piece *piece, burin_cell *cell);
burin_cell burin_unpack_color(burin_packing packing, burin_cell word, unsigned half,
                              burin_scalar *scalar);

/* bindings.c: false unless buffer_address gave the address. */
bool burin_find_window(const burin_machine *x, uint64_t address, bool is_narrow,
                       burin_place *place);

/* addresses.c: does the atomic, image or not, at a place; or at none, for NULL. */
void burin_update_atomically(burin_machine *x, const burin_fact *f, uint64_t lane,
                             const burin_place *place);

/* slots.c. A row is an invocation's number in its group; one more holds a patch's own outputs. */
bool burin_allocate_rows(burin_machine *x, uint64_t count);
void burin_clear_row(burin_machine *x, uint32_t row);
void burin_export_row(burin_machine *x, uint32_t row, uint32_t item, bool is_lost);

#endif
