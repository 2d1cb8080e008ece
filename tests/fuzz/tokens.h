#ifndef BURIN_TESTS_FUZZ_TOKENS_H
#define BURIN_TESTS_FUZZ_TOKENS_H

#include <stddef.h>
#include <stdint.h>

/* Changes a word or a line of a text, and returns its new size. */
size_t mutate_tokens(uint8_t *text, size_t size, size_t room, unsigned seed);

#endif
