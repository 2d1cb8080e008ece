/* What the soak does to a shader. */
#ifndef BURIN_TESTS_PIPELINES_H
#define BURIN_TESTS_PIPELINES_H

#include "interp/verify/verify.h"

typedef struct pipeline {
    char passes[1024];
    bool has_passes; /* Otherwise it is -O or -Os. */
    bool small, exact, freezes;
    uint32_t length; /* For specialisation constant 0, unless it is 0. */
} pipeline;

/* -O, one pass, or several, with options; from the registry, so a new pass joins by itself. With
 * `only`, that pass is always among them. */
pipeline choose_pipeline(uint64_t seed, const char *only);

/* The flags that have `burin opt` do the same. */
void print_pipeline(const pipeline *chosen);

#endif
