/* Pointers into memory with an explicit layout, as sums of bytes. */
#ifndef BURIN_ANALYSIS_ADDRESS_H
#define BURIN_ANALYSIS_ADDRESS_H

#include "ir/module.h"

enum { BURIN_MAX_TERMS = 4 };

/* From the root: `offset`, and each index times its stride. All wrap at 32 bits. */
typedef struct burin_address {
    burin_ref root;
    uint32_t offset;
    uint32_t term_count;
    burin_ref indices[BURIN_MAX_TERMS];
    uint32_t strides[BURIN_MAX_TERMS];
} burin_address;

/* False if the way leads through a matrix, an array of descriptors or a 64-bit index. */
bool burin_find_address(const burin_module *m, burin_ref pointer, burin_address *address);

/* Do they differ only in their offsets? */
bool burin_share_base(const burin_address *a, const burin_address *b);

/* A power of two that the distance from the root is sure to be a multiple of. */
uint32_t burin_alignment_of(const burin_module *m, const burin_address *address);

#endif
