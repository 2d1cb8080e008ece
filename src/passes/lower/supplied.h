/* A number that the application supplies to a lowered shader: in the push constants, or as a
 * specialisation constant. */
#ifndef BURIN_PASSES_LOWER_SUPPLIED_H
#define BURIN_PASSES_LOWER_SUPPLIED_H

#include "passes/context.h"
#include "passes/lower/site.h"

typedef struct burin_supplied {
    burin_ref source; /* A constant, or the variable of the push constants. 0 if there is none. */
    uint32_t member;
} burin_supplied;

/* Each declares what it must, for a scalar of 32 bits. One that cannot changes nothing, and says
 * what the pass needs. Of the options `push` and `constant`, just one must be BURIN_OMITTED. */
burin_supplied burin_supply(burin_pass_context *c, burin_ref entry, burin_ref type, uint32_t push,
                            uint32_t constant);
burin_supplied burin_supply_pushed(burin_pass_context *c, burin_ref entry, burin_ref type,
                                   uint32_t offset);

burin_ref burin_read_supplied(const burin_site *s, burin_supplied supplied);

#endif
