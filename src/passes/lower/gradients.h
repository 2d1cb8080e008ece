/* The forms of the sampling operations. */
#ifndef BURIN_PASSES_LOWER_GRADIENTS_H
#define BURIN_PASSES_LOWER_GRADIENTS_H

#include "ir/module.h"

/* Gives a sample with an implicit level of detail the gradients that it would have worked out, so
 * that it no longer needs its quad. False for any other instruction. */
bool burin_take_gradients(burin_module *m, burin_ref sample);

/* The type of the image that a texture operation samples. */
burin_ref burin_image_type_of(const burin_module *m, burin_ref sample);

/* Of an operation that takes an implicit or an explicit level of detail. */
bool burin_is_projective(burin_op op);

#endif
