/* Writes a shader that computes a rule's pattern, as text IR, from the tables of the library. */
#ifndef TESTS_RULES_EXAMPLE_H
#define TESTS_RULES_EXAMPLE_H

#include "passes/opt/algebra/rules.h"

typedef struct shader_options {
    const burin_variant *variant;
    unsigned widths; /* Which of the rule's choices. */
    uint64_t seed;   /* Of the constants and the numbers of lanes. */
    uint64_t signs;  /* The seed of which integers are signed; 0 for none. */
} shader_options;

/* Valid until the next call. It need not parse, since not every operation takes every size. */
const char *example_of(recipe given);

#endif
