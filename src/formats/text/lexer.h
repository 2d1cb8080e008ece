/* Splits text into tokens. A token is also a position: reading can resume from any earlier one. */
#ifndef BURIN_FORMATS_TEXT_LEXER_H
#define BURIN_FORMATS_TEXT_LEXER_H

#include "support/decimal.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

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

/* Returns the first token of the text that ends at `end`. The text must be empty or end with a
 * newline, which stops every scan, so that those need not look for its end. */
burin_token burin_first_token(const char *text, const char *end);

/* Changes a token into the one after it. */
void burin_advance_token(burin_token *token, const char *end);

/* The same, but may pass over tokens other than braces and strings. */
void burin_advance_to_brace(burin_token *token, const char *end);

/* Returns the length of a word together with any `<...>` that directly follows it, if that has
 * nothing nested and ends on its line. Otherwise returns the word's own length. */
size_t burin_length_with_angles(burin_token word);

/* Returns true if the token is this bare word. */
static inline bool burin_is_word(burin_token token, const char *word)
{
    return token.kind == BURIN_TOKEN_WORD && *token.text == *word && token.length == strlen(word) &&
           memcmp(token.text, word, token.length) == 0;
}

/* The value of a hexadecimal digit, or 16. */
unsigned burin_digit_value(char c);

/* Returns the length of a name without the suffix, such as `.2`, that makes it unique. */
size_t burin_stem_length(const char *name, size_t length);

/* May this name be written without quotes? */
bool burin_is_bare_name(const char *name, size_t length);

#endif
