/* Address decomposition: a pointer into memory with an explicit layout, as a sum of byte
 * offsets. */
#ifndef BURIN_ANALYSIS_ADDRESS_H
#define BURIN_ANALYSIS_ADDRESS_H

#include "ir/module.h"

enum { BURIN_MAX_TERMS = 4 };

/* The address is `root` + `offset` + the sum of each index times its stride, modulo 2^32. */
typedef struct burin_address {
    burin_ref root;
    uint32_t offset;
    uint32_t term_count;
    burin_ref indices[BURIN_MAX_TERMS];
    uint32_t strides[BURIN_MAX_TERMS];
} burin_address;

/* Decomposes `pointer` into `*address`. Returns false if the path leads through a matrix, an array
 * of descriptors or a 64-bit index. */
bool burin_find_address(const burin_module *m, burin_ref pointer, burin_address *address);

/* True if two addresses differ only in their constant offsets. */
bool burin_share_base(const burin_address *a, const burin_address *b);

/* Returns a power of two that is known to divide the address's distance from its root. */
uint32_t burin_alignment_of(const burin_module *m, const burin_address *address);

#endif
