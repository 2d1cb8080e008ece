#ifndef BURIN_TESTS_FUZZ_TOKENS_H
#define BURIN_TESTS_FUZZ_TOKENS_H

#include <stddef.h>
#include <stdint.h>

/* Gives a word that the text may lack. */
typedef const char *word_source(uint64_t *random);

/* Changes a word or a line of a text, and returns its new size. */
size_t mutate_tokens(uint8_t *text, size_t size, size_t room, unsigned seed, word_source *any_word);

#endif
