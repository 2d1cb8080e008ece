/* An allocator that counts, and fails on demand. */
#ifndef BURIN_TESTS_API_HEAP_H
#define BURIN_TESTS_API_HEAP_H

#include <burin/burin.h>

typedef struct heap {
    size_t calls;
    size_t live;
    size_t refusals;
    size_t first_failure; /* The calls from this one to `last_failure` fail. They count from 1. */
    size_t last_failure;
    size_t failing_size; /* So does any call for just this much, unless it is 0. */
} heap;

burin_allocator allocator_of(heap *self);

#endif
