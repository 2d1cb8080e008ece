/* Small pieces of code that many passes need. Each goes just ahead of `before`. */
#ifndef BURIN_IR_COMPOSE_H
#define BURIN_IR_COMPOSE_H

#include "ir/module.h"

#define BURIN_LANES_IN_ORDER ((const uint32_t[]){0, 1, 2, 3})

/* These components of a vector: an extract for one, a shuffle for more. */
burin_ref burin_emit_swizzle(burin_module *m, burin_ref before, burin_ref vector,
                             const uint32_t *lanes, uint32_t count);

/* A pointer to one member, element or component of what a typed pointer leads to. */
burin_ref burin_emit_member_pointer(burin_module *m, burin_ref before, burin_ref pointer,
                                    uint32_t index);

#endif
