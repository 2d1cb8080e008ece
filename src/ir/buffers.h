/* Storage buffers that hold one array, as passes declare them. */
#ifndef BURIN_IR_BUFFERS_H
#define BURIN_IR_BUFFERS_H

#include "ir/module.h"

/* A variable that has no binding yet. It is for the entry points that use `beside`, or for all. */
burin_ref burin_declare_array_buffer(burin_module *m, burin_ref element, uint32_t stride,
                                     burin_ref beside);

burin_ref burin_emit_element_pointer(burin_module *m, burin_ref before, burin_ref buffer,
                                     burin_ref index);

#endif
