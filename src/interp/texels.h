/* Format hardware, as the reference for the code that lowering builds in its place. A channel's
 * code is its bits in a texel, and its value is a scalar of 32 bits. */
#ifndef BURIN_INTERP_TEXELS_H
#define BURIN_INTERP_TEXELS_H

#include "interp/machine.h"
#include "ir/formats.h"

/* The type of the values. */
burin_scalar burin_texel_scalar(const burin_texel_layout *layout);

/* Returns the code that is nearest to a number of any width. It is undefined if the format holds
 * floats and the number is an integer, or the reverse. */
burin_cell burin_code_of(const burin_texel_layout *layout, unsigned channel, burin_scalar scalar,
                         burin_cell cell);

/* Returns the value of a code, or for a channel that the format lacks, 0 or 1. */
burin_cell burin_value_of_code(const burin_texel_layout *layout, unsigned channel, burin_cell code);

/* The same as a shader reads it, with the run's jitter if the conversion rounds. */
burin_cell burin_read_code(const burin_machine *x, const burin_texel_layout *layout,
                           unsigned channel, burin_cell code);

/* Returns one word of a texel. Bits that no channel has are 0. */
burin_cell burin_word_of_codes(const burin_texel_layout *layout, const burin_cell codes[4],
                               unsigned word);

burin_cell burin_code_in_words(const burin_texel_layout *layout, const burin_cell words[4],
                               unsigned channel);

#endif
