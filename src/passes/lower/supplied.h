/* A number that the application supplies to a lowered shader: in the push constants, or as a
 * specialization constant. */
#ifndef BURIN_PASSES_LOWER_SUPPLIED_H
#define BURIN_PASSES_LOWER_SUPPLIED_H

#include "ir/builder.h"
#include "passes/context.h"

typedef struct burin_supplied {
    burin_ref source; /* A constant, or the variable of the push constants. 0 if there is none. */
    uint32_t member;
} burin_supplied;

/* Declares a 32-bit scalar of this type: the push constant at offset `push`, or the specialization
 * constant with ID `constant`. Exactly one of the two must be BURIN_OMITTED. On failure it changes
 * nothing, reports what the pass needs, and returns a `source` of 0. */
burin_supplied burin_supply(burin_pass_context *c, burin_ref entry, burin_ref type, uint32_t push,
                            uint32_t constant);

/* The same for a push constant. */
burin_supplied burin_supply_push_constant(burin_pass_context *c, burin_ref entry, burin_ref type,
                                          uint32_t offset);

/* Returns the supplied value, and builds its load if it is a push constant. */
burin_ref burin_read_supplied(burin_builder *b, burin_supplied supplied);

#endif
