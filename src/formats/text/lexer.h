/* Splits text into tokens. A token is also a position: reading can resume from any earlier one. */
#ifndef BURIN_FORMATS_TEXT_LEXER_H
#define BURIN_FORMATS_TEXT_LEXER_H

#include "support/decimal.h"

#include <stdbool.h>
#include <stddef.h>

/* Punctuation and the newline are their own kinds, and a name's kind is its sigil. */
enum {
    BURIN_TOKEN_END = 0,
    BURIN_TOKEN_LOCAL = '%',
    BURIN_TOKEN_GLOBAL = '@',
    BURIN_TOKEN_TYPE = '$',
    BURIN_TOKEN_LABEL = '^',
    BURIN_TOKEN_STRING = '"',
    BURIN_TOKEN_WORD = 256, /* Numbers too, since an enumerant may start with a digit. */
    BURIN_TOKEN_ARROW,
    BURIN_TOKEN_OPEN_STRING,
    BURIN_TOKEN_INVALID,
};

typedef struct burin_token {
    const char *text;
    size_t length;
    size_t line;
    int kind;
} burin_token;

/* Returns the first token of the text that ends at `end`. */
burin_token burin_first_token(const char *text, const char *end);

/* Returns the token after `previous`. */
burin_token burin_next_token(burin_token previous, const char *end);

/* Returns true if the token is this bare word. */
bool burin_is_word(burin_token token, const char *word);

/* The value of a hexadecimal digit, or 16. */
unsigned burin_digit_value(char c);

/* Returns the length of a name without the suffix, such as `.2`, that makes it unique. */
size_t burin_stem_length(const char *name, size_t length);

/* May this name be written without quotes? */
bool burin_is_bare_name(const char *name, size_t length);

#endif
