/* The operands that qualify an access: its Memory Access or Image Operands mask, and the scope and
 * semantics of a barrier or an atomic. */
#ifndef BURIN_IR_ACCESS_OPERANDS_H
#define BURIN_IR_ACCESS_OPERANDS_H

#include "ir/module.h"

typedef struct burin_access_operands {
    int kind;          /* BURIN_KIND_MEMORY_ACCESS, BURIN_KIND_IMAGE_OPERANDS, or 0 for neither. */
    uint32_t position; /* Where the mask stands, or would stand. */
    uint32_t mask;     /* 0 if it is left out. */
} burin_access_operands;

/* Finds the first mask that an instruction has or could have. */
burin_access_operands burin_find_access_operands(const burin_module *m, burin_ref access);

/* Returns where the parameter of one bit of the mask stands, or would stand. */
uint32_t burin_access_parameter(burin_access_operands operands, uint32_t bit);

/* Sets one bit of the mask. `parameter` is its one parameter, or 0 if it takes none. */
void burin_set_access_bit(burin_module *m, burin_ref access, uint32_t bit, burin_ref parameter);

/* Returns the position of an instruction's first Memory Semantics, which directly follows its
 * memory scope; or 0 if it has none. */
uint32_t burin_first_semantics(const burin_module *m, burin_ref inst);

/* Returns the position after its last Memory Semantics. */
uint32_t burin_end_of_semantics(const burin_module *m, burin_ref inst);

#endif
