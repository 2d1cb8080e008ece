/* Shared by the handlers of intrinsics. Besides executing an intrinsic, they check what it claims,
 * such as an alignment or a count, and report a false claim as a fault. */
#ifndef BURIN_INTERP_LOWERED_H
#define BURIN_INTERP_LOWERED_H

#include "interp/machine.h"
#include "ir/intrinsics.h"

/* Returns the first cell of one lane's operand. */
static inline burin_cell burin_source_cell(const burin_machine *x, const burin_fact *f,
                                           uint32_t index, uint64_t lane)
{
    return burin_get(x, burin_operand(x, f, index), lane, 0);
}

/* assumptions.c */

/* Reads the declarations of a lowered module. Returns false after a failure. */
bool burin_plan_lowered(burin_machine *x);

/* Returns true if the inputs assume any of these burin_step_done flags. */
bool burin_assumes(const burin_machine *x, uint32_t step);

/* Returns a component of a vertex attribute, converted from its format as Vulkan would. */
burin_cell burin_fetch_attribute(burin_machine *x, uint32_t vertex, burin_piece piece);

/* Returns a channel of a vertex attribute, as it lies in memory. */
burin_cell burin_fetch_channel(burin_machine *x, uint32_t vertex, burin_piece piece);

/* Returns a word of a vertex attribute, as it lies in memory. */
burin_cell burin_fetch_word(burin_machine *x, uint32_t vertex, burin_piece piece);

/* Converts a colour output to the format of its attachment, if the inputs assume one. */
void burin_convert_color(const burin_machine *x, burin_piece *piece, burin_cell *cell);

/* Returns the channel in one half of a word that export_color was given, and sets `*scalar` to its
 * type. */
burin_cell burin_unpack_color(burin_packing packing, burin_cell word, unsigned half,
                              burin_scalar *scalar);

/* tiles.c */

/* Keeps a colour whose attachment is in tile memory. Returns false for any other output. */
bool burin_hold_for_blending(burin_machine *x, burin_output output);

/* Blends the colours that one fragment has given since the last call. */
void burin_blend_held_colors(burin_machine *x, uint64_t lane, uint32_t item);

/* bindings.c */

/* Finds the place in a buffer that an address from buffer_address refers to. Returns false for any
 * other address. */
bool burin_find_window(const burin_machine *x, uint64_t address, bool is_narrow,
                       burin_place *place);

/* addresses.c */

/* Executes one lane's atomic intrinsic on a buffer or image. `place` is NULL if it is out of
 * bounds. */
void burin_update_atomically(burin_machine *x, const burin_fact *f, uint64_t lane,
                             const burin_place *place);

/* slots.c. A row is an invocation's number in its group; one more holds a patch's own outputs. In a
 * mesh, it is the number of a vertex and of a primitive. */

/* Allocates `count` rows of outputs. Returns false after a failure. */
bool burin_allocate_rows(burin_machine *x, uint64_t count);

/* Marks every output in a row as unwritten. */
void burin_clear_row(burin_machine *x, uint32_t row);

/* Writes a row's outputs to the trace as those of `item`; as undefined if `is_faulted`. */
void burin_export_row(burin_machine *x, uint32_t row, uint32_t item, bool is_faulted);

#endif
