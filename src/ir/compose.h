/* Small pieces of code that many passes need. Each goes just ahead of `before`. */
#ifndef BURIN_IR_COMPOSE_H
#define BURIN_IR_COMPOSE_H

#include "ir/types.h"

#define BURIN_COMPONENTS_IN_ORDER ((const uint32_t[]){0, 1, 2, 3})

/* How a vector is made narrower. */
typedef struct burin_narrowing {
    uint32_t count;
    uint32_t kept[BURIN_MAX_COMPONENTS];   /* For each new component, the old. */
    uint32_t source[BURIN_MAX_COMPONENTS]; /* For each old component, the new. */
} burin_narrowing;

/* Turns `ref` into a shuffle or construct that rebuilds its old vector from `narrow`. */
void burin_widen_narrowed(burin_module *m, burin_ref ref, burin_ref narrow,
                          const burin_narrowing *plan);

#endif
