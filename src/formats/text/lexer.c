/* The lexer of the text form. */
#include "formats/text/lexer.h"

#include "support/report.h"

#include <stdint.h>

enum {
    LETTER = 1 << 0,
    DIGIT = 1 << 1, /* Or a dot. */
    BLANK = 1 << 2,
    SIGIL = 1 << 3,
    PUNCTUATION = 1 << 4,
    CONTINUES = 1 << 5,  /* A line that ends with it goes on. */
    STOPS_SKIP = 1 << 6, /* A brace, or the start of something that could hide one. */
};

/* clang-format off */
#define L LETTER
#define D DIGIT
static const uint8_t classes[UINT8_MAX + 1] = {
    ['A'] = L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L,
    ['a'] = L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L,
    ['0'] = D, D, D, D, D, D, D, D, D, D,
    ['_'] = LETTER, ['.'] = DIGIT,
    [' '] = BLANK, ['\t'] = BLANK, ['\r'] = BLANK,
    ['%'] = SIGIL, ['@'] = SIGIL, ['$'] = SIGIL, ['^'] = SIGIL,
    ['\n'] = PUNCTUATION, ['='] = PUNCTUATION, [':'] = PUNCTUATION, ['!'] = PUNCTUATION,
    [')'] = PUNCTUATION, [']'] = PUNCTUATION, ['>'] = PUNCTUATION,
    [','] = PUNCTUATION | CONTINUES, ['|'] = PUNCTUATION | CONTINUES,
    ['('] = PUNCTUATION | CONTINUES, ['['] = PUNCTUATION | CONTINUES,
    ['<'] = PUNCTUATION | CONTINUES,
    ['{'] = PUNCTUATION | STOPS_SKIP, ['}'] = PUNCTUATION | STOPS_SKIP,
    ['"'] = STOPS_SKIP, [';'] = STOPS_SKIP,
};
#undef L
#undef D
/* clang-format on */

static inline bool is(char c, unsigned wanted)
{
    return classes[(uint8_t)c] & wanted;
}

static inline bool is_letter(char c)
{
    return is(c, LETTER);
}

static inline bool is_word_character(char c)
{
    return is(c, LETTER | DIGIT);
}

unsigned burin_digit_value(char c)
{
    if (burin_is_digit(c))
        return (unsigned)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

size_t burin_stem_length(const char *name, size_t length)
{
    size_t digits = length;
    while (digits && burin_is_digit(name[digits - 1]))
        digits--;
    return digits && digits < length && name[digits - 1] == '.' ? digits - 1 : length;
}

bool burin_is_bare_name(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!is_word_character(name[i]))
            return false;
    return length && is_letter(name[0]) && burin_stem_length(name, length) == length;
}

static inline const char *after_name(const char *at, const char *end)
{
    while (at < end && is_word_character(*at))
        at++;
    return at;
}

static inline const char *after_word(const char *start, const char *end)
{
    const char *at = after_name(start + 1, end);
    bool has_signed_exponent = !is_letter(*start) && at < end && (at[-1] == 'e' || at[-1] == 'E') &&
                               (*at == '+' || *at == '-');
    return has_signed_exponent ? after_name(at + 1, end) : at;
}

/* NULL if the line ends first. */
static const char *after_string(const char *quote, const char *end)
{
    bool escaped = false;
    for (const char *at = quote + 1; at < end && *at != '\n'; at++) {
        if (*at == '"' && !escaped)
            return at + 1;
        escaped = *at == '\\' && !escaped;
    }
    return NULL;
}

/* Sets the kind of a token that is no plain name, word or punctuation, and returns its end. */
BURIN_NOINLINE static const char *scan_rare(const char *at, const char *end, int *kind)
{
    const char second = (char)(end - at > 1 ? at[1] : 0);
    if (*at == '-' && is_word_character(second)) {
        *kind = BURIN_TOKEN_WORD;
        return after_word(at, end);
    }
    if (*at == '-' && second == '>') {
        *kind = BURIN_TOKEN_ARROW;
        return at + 2;
    }
    const bool is_quoted = *at == '"' || (is(*at, SIGIL) && second == '"');
    const char *after = is_quoted ? after_string(at + (*at != '"'), end) : NULL;
    if (after)
        return *at == '"' ? after : after_name(after, end);
    *kind = is_quoted ? BURIN_TOKEN_OPEN_STRING : BURIN_TOKEN_INVALID;
    return at + 1;
}

/* Sets the kind of the token that starts at `at`, and returns its end. */
static inline const char *scan(const char *at, const char *end, int *kind)
{
    *kind = (unsigned char)*at;
    if (is(*at, PUNCTUATION))
        return at + 1;
    if (is_word_character(*at)) {
        *kind = BURIN_TOKEN_WORD;
        return after_word(at, end);
    }
    if (is(*at, SIGIL) && end - at > 1 && is_word_character(at[1]))
        return after_name(at + 2, end);
    return scan_rare(at, end, kind);
}

static bool line_goes_on(int kind)
{
    return kind < BURIN_TOKEN_WORD && is((char)kind, CONTINUES);
}

/* Returns the start of the next token, past any comments and continued lines, which it counts. */
static inline const char *skip_space(burin_token *token, const char *end)
{
    for (const char *at = token->text + token->length;; at++) {
        while (at < end && is(*at, BLANK))
            at++;
        if (at < end && *at == ';')
            while (at < end && *at != '\n')
                at++;
        if (at == end || *at != '\n' || !line_goes_on(token->kind))
            return at;
        token->line++;
    }
}

void burin_advance_token(burin_token *token, const char *end)
{
    token->line += token->kind == '\n';
    const char *at = skip_space(token, end);
    token->text = at;
    if (at < end) {
        token->length = (size_t)(scan(at, end, &token->kind) - at);
        return;
    }
    if (token->line > 1 && at[-1] == '\n' && token->kind != BURIN_TOKEN_END)
        token->line--; /* A final newline starts no line. */
    token->length = 0;
    token->kind = BURIN_TOKEN_END;
}

void burin_advance_to_brace(burin_token *token, const char *end)
{
    size_t line = token->line + (token->kind == '\n');
    const char *at = token->text + token->length;
    for (; at < end && !is(*at, STOPS_SKIP); at++)
        line += *at == '\n';
    *token = (burin_token){at, 0, line, BURIN_TOKEN_WORD};
    burin_advance_token(token, end);
}

burin_token burin_first_token(const char *text, const char *end)
{
    bool has_byte_order_mark = end - text >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    burin_token token = {text, has_byte_order_mark ? 3 : 0, 1, BURIN_TOKEN_WORD};
    burin_advance_token(&token, end);
    return token;
}
