/* Operations to lower, each with what native C makes of it. */
#ifndef BURIN_TESTS_WIDTHS_OPERATIONS_H
#define BURIN_TESTS_WIDTHS_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_OPERANDS = 4 };

typedef struct operation {
    /* Text IR for the result, from %a to %d. A line for each further step may come first, and $P is
     * a pair of the operands' type. */
    const char *code;
    const char *result; /* Its type, or NULL for the operands'. */
    unsigned operand_count;
    /* Brings the operands into range if it can, and returns false where the result is undefined. */
    bool (*compute)(unsigned width, uint64_t *operands, uint64_t *result);
} operation;

/* Each ends with one that has no code. */
extern const operation integer_operations[], divisions[], half_operations[], float_operations[],
    double_operations[], approximate_operations[], math_operations[], packing_operations[];

/* For lists of X(name, code, result type, operands, is it defined, value). */
#define DEFINE(name, code, type, operands, is_defined, value)                                      \
    static bool compute_##name(unsigned width, uint64_t *x, uint64_t *result)                      \
    {                                                                                              \
        (void)width;                                                                               \
        return (is_defined) && (*result = (uint64_t)(value), true);                                \
    }
#define ROW(name, code, type, operands, ...) {code, type, operands, compute_##name},

#endif
