/* Storage buffers that hold one array, as passes declare them. */
#ifndef BURIN_IR_BUFFERS_H
#define BURIN_IR_BUFFERS_H

#include "ir/module.h"

/* Declares and returns a storage buffer that holds an array of `element`, and has no binding yet.
 * It joins the interface of each entry point that lists `beside`, or of all if that is 0. */
burin_ref burin_declare_array_buffer(burin_module *m, burin_ref element, uint32_t stride,
                                     burin_ref beside);

#endif
