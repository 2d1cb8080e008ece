/* Runs a compute shader, whose every invocation makes one result of its own operands. */
#ifndef BURIN_TESTS_WIDTHS_MACHINES_H
#define BURIN_TESTS_WIDTHS_MACHINES_H

#include "operations.h"

#include <stddef.h>

/* As many as the test device's buffers hold. */
enum { BATCH = 32 };

/* One of interpreter.c and lavapipe.c defines these. */
extern const bool is_interpreter;
void load_shader(const uint32_t *words, size_t count);
void run_batch(uint64_t (*operands)[MAX_OPERANDS], uint64_t *results);

#endif
