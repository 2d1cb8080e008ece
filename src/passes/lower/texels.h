/* Conversions between colours and the bits of a format, for every pass that does the work of format
 * hardware. A channel is an f32, or a u32 if the format holds integers of either sign. */
#ifndef BURIN_PASSES_LOWER_TEXELS_H
#define BURIN_PASSES_LOWER_TEXELS_H

#include "ir/builder.h"
#include "ir/formats.h"
#include "passes/context.h"

/* Builds the float that an integer of `bits` stands for, which is already sign-extended. */
burin_ref burin_from_normalized(burin_builder *b, burin_ref integer, unsigned bits, bool is_signed);

/* Builds the nearest such integer, of `type`. A NaN gives 0. */
burin_ref burin_to_normalized(burin_builder *b, burin_ref type, burin_ref x, unsigned bits,
                              bool is_signed);

/* Builds the nearest integer that fits in `bits`, as a u32. */
burin_ref burin_saturate_integer(burin_builder *b, burin_ref x, unsigned bits, bool is_signed);

/* Returns what a channel reads as when its format lacks it: 0, or 1 for alpha. */
burin_ref burin_missing_channel(burin_module *m, burin_ref type, uint32_t channel);

/* Converts a scalar or vector to another width. An integer is extended by its type's sign. */
burin_ref burin_resize_channels(burin_builder *b, burin_ref value, unsigned bits);

burin_ref burin_channel_type(burin_module *m, const burin_texel_layout *layout);

/* Builds a value of `type` from the channels, from `first` on, of the texel in `words`. */
burin_ref burin_unpack_texel(burin_pass_context *c, burin_builder *b,
                             const burin_texel_layout *layout, burin_ref words, burin_ref type,
                             uint32_t first);

/* Builds the words of a texel from the channels in `mask`. The other bits are 0. */
burin_ref burin_pack_texel(burin_pass_context *c, burin_builder *b,
                           const burin_texel_layout *layout, const burin_ref channels[4],
                           unsigned mask);

/* True if it accesses a storage image whose format is in this set of
 * BURIN_IMAGE_FORMAT_CLASS_NAMES. */
bool burin_accesses_format_in(const burin_module *m, burin_ref inst, uint32_t classes);

#endif
