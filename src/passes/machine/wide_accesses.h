/* What the two halves of merge-accesses share. merge_accesses.c finds the accesses that may be
 * brought together, and wide_accesses.c combines them. */
#ifndef BURIN_PASSES_MACHINE_WIDE_ACCESSES_H
#define BURIN_PASSES_MACHINE_WIDE_ACCESSES_H

#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { BURIN_ROW_BYTES = 16 };

/* A load or store, among others whose addresses have the same terms. */
typedef struct burin_neighbor {
    burin_ref ref;
    uint32_t order;   /* Its place in the code. */
    int64_t addend;   /* The constant of its varying source. */
    int64_t position; /* Its distance in bytes from the sum of the terms. */
    uint32_t size;
    uint32_t term_alignment; /* Of that sum. */
} burin_neighbor;

/* Replaces runs of adjacent accesses by wider ones. A merged load stands where the first of its
 * members did, and a merged store where the last did. Sorts `accesses`, and returns true if any
 * were merged. */
bool burin_combine_accesses(burin_module *m, const burin_merge_accesses_options *options,
                            burin_neighbor *accesses, uint32_t count);

/* Returns the value that an access loads or stores. */
static inline burin_ref burin_data_of_access(const burin_module *m, burin_ref access)
{
    return burin_is_value(m, access)
               ? access
               : burin_arg(m, access, burin_offset_source(burin_op_of(m, access)) + 1);
}

#endif
