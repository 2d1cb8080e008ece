/* Writes a shader that computes a rule's pattern, as text IR, from the tables of the library. */
#ifndef TESTS_RULES_EXAMPLE_H
#define TESTS_RULES_EXAMPLE_H

#include "passes/opt/algebra/rules.h"

typedef struct example_options {
    const burin_variant *variant;
    unsigned widths; /* Which of the rule's choices. */
    uint64_t seed;   /* Of the constants and the numbers of components. */
    uint64_t signs;  /* The seed of which integers are signed; 0 for none. */
} example_options;

/* Valid until the next call. It need not parse, since not every operation takes every size. */
const char *example_of(example_options given);

#endif
