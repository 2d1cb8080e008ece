/* Integers as linear forms: a constant plus a sum of values times coefficients, modulo 2^width. Two
 * addresses with the same terms are a known distance apart, however each was computed. */
#ifndef BURIN_PASSES_MACHINE_LINEAR_FORMS_H
#define BURIN_PASSES_MACHINE_LINEAR_FORMS_H

#include "ir/side_table.h"

enum { BURIN_MAX_LINEAR_TERMS = 8 };

typedef struct burin_linear_form {
    uint64_t constant;
    uint64_t coefficients[BURIN_MAX_LINEAR_TERMS];
    burin_ref values[BURIN_MAX_LINEAR_TERMS]; /* In rising order. */
    uint32_t count;
} burin_linear_form;

/* Remembers the forms that it has found. Start with `{m}`. */
typedef struct burin_linear_forms {
    const burin_module *m;
    BURIN_VECTOR(burin_linear_form) forms;
    burin_side_table numbers; /* A value's position in `forms`, from 1. */
} burin_linear_forms;

/* Returns the form of a value. One that is no sum or product is its own only term. */
burin_linear_form burin_linear_form_of(burin_linear_forms *known, burin_ref value);

/* True if two forms differ at most in their constants. */
bool burin_same_terms(const burin_linear_form *a, const burin_linear_form *b);

/* Returns the largest power of two, up to `limit`, that is known to divide the sum of the terms. */
uint32_t burin_alignment_of_terms(const burin_module *m, const burin_linear_form *form,
                                  uint32_t limit);

/* Returns which source of a memory intrinsic varies between neighbouring accesses: the address if
 * it has one and its offset is constant, and otherwise the offset. */
uint32_t burin_varying_source(const burin_module *m, burin_ref access);

#endif
