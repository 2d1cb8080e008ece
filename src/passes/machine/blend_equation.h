/* What the hardware that blends would compute, as code. */
#ifndef BURIN_PASSES_MACHINE_BLEND_EQUATION_H
#define BURIN_PASSES_MACHINE_BLEND_EQUATION_H

#include "passes/lower/texels.h"

/* Builds the words that replace a sample of an attachment. `sources` are the shader's two colours,
 * and `old` is the sample's words, which may be 0 unless burin_reads_destination(). */
burin_ref burin_build_new_texel(burin_pass_context *c, burin_builder *b,
                                const burin_attachment *attachment,
                                burin_ref sources[2][BURIN_CHANNELS], burin_ref old);

bool burin_reads_destination(const burin_attachment *attachment);

/* check_formats.c. Each returns a bit for each location: whose colour the instruction may access,
 * and whose format is known. */
uint32_t burin_color_locations(const burin_module *m, burin_ref inst);
uint32_t burin_formatted_locations(const burin_state *state);

#endif
