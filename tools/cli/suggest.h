/* Finds the known word that a mistyped one was meant to be. */
#ifndef BURIN_CLI_SUGGEST_H
#define BURIN_CLI_SUGGEST_H

#include <stddef.h>

/* Set `typed` and `length`, offer every known word, and then complain. */
typedef struct suggestion {
    const char *typed;
    size_t length;
    const char *nearest; /* NULL until a word is near enough. */
    size_t distance;
} suggestion;

/* Keeps this word if it is the nearest so far. */
void suggestion_offer(suggestion *search, const char *known);

/* Names the nearest word, or else `listing`, the command that lists them all. */
void complain_of_unknown(const char *kind, const suggestion *search, const char *listing);

#endif
