/* Converts samples with an implicit level of detail to explicit gradients. */
#ifndef BURIN_PASSES_LOWER_GRADIENTS_H
#define BURIN_PASSES_LOWER_GRADIENTS_H

#include "analysis/texture_access.h"
#include "ir/builder.h"

/* Gives an access with an implicit level the gradients that it stands for, in place of its bias. */
void burin_take_gradients(burin_builder *b, burin_texture_access *access);

/* Gives a sample with an implicit level of detail the gradients that it would have computed, so
 * that it no longer needs its quad. Returns false, and changes nothing, for any other instruction.
 */
bool burin_make_gradients_explicit(burin_module *m, burin_ref sample);

/* Returns the type of the image that a texture operation samples. */
burin_ref burin_image_type_of(const burin_module *m, burin_ref sample);

/* True for a sample that divides its coordinate by the last component. */
bool burin_is_projective(burin_op op);

#endif
