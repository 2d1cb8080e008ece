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

#define EACH_BYTE UINT64_C(0x0101010101010101)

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
    ['='] = PUNCTUATION, [':'] = PUNCTUATION, ['!'] = PUNCTUATION,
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

static inline const char *after_name(const char *at)
{
    while (is_word_character(*at))
        at++;
    return at;
}

static const char *after_number(const char *start)
{
    const char *at = after_name(start + 1);
    bool has_signed_exponent = (at[-1] == 'e' || at[-1] == 'E') && (*at == '+' || *at == '-');
    return has_signed_exponent ? after_name(at + 1) : at;
}

/* NULL if the line ends first. */
static const char *after_string(const char *quote)
{
    bool escaped = false;
    for (const char *at = quote + 1; *at != '\n'; at++) {
        if (*at == '"' && !escaped)
            return at + 1;
        escaped = *at == '\\' && !escaped;
    }
    return NULL;
}

static inline void set_token(burin_token *token, int kind, const char *start, const char *end)
{
    token->kind = kind;
    token->text = start;
    token->length = (size_t)(end - start);
}

/* For a token that is no plain name, word or punctuation. */
BURIN_NOINLINE static void scan_rare(burin_token *token, const char *at)
{
    const bool is_quoted = *at == '"' || (is(*at, SIGIL) && at[1] == '"');
    const char *after = is_quoted ? after_string(at + (*at != '"')) : NULL;
    if (after)
        set_token(token, *at, at, *at == '"' ? after : after_name(after));
    else if (*at == '-' && is_word_character(at[1]))
        set_token(token, BURIN_TOKEN_WORD, at, after_number(at));
    else if (*at == '-' && at[1] == '>')
        set_token(token, BURIN_TOKEN_ARROW, at, at + 2);
    else
        set_token(token, is_quoted ? BURIN_TOKEN_OPEN_STRING : BURIN_TOKEN_INVALID, at, at + 1);
}

static bool line_goes_on(int kind)
{
    return kind < BURIN_TOKEN_WORD && is((char)kind, CONTINUES);
}

BURIN_NOINLINE void burin_advance_token(burin_token *token, const char *end)
{
    const char *at = token->text + token->length;
    for (bool starts_line = token->kind == '\n'; at != end; at++, starts_line = true) {
        token->line += starts_line;
        while (is(*at, BLANK))
            at++;
        if (is(*at, SIGIL) && is_word_character(at[1]))
            set_token(token, *at, at, after_name(at + 2));
        else if (is(*at, PUNCTUATION))
            set_token(token, *at, at, at + 1);
        else if (is_letter(*at))
            set_token(token, BURIN_TOKEN_WORD, at, after_name(at + 1));
        else if (is(*at, DIGIT))
            set_token(token, BURIN_TOKEN_WORD, at, after_number(at));
        else if (*at != '\n' && *at != ';')
            scan_rare(token, at);
        else {
            while (*at != '\n')
                at++;
            if (line_goes_on(token->kind))
                continue;
            set_token(token, '\n', at, at + 1);
        }
        return;
    }
    set_token(token, BURIN_TOKEN_END, at, at);
}

/* Returns 1 in each byte of `bytes` that equals `wanted`, and 0 in the others. */
static inline uint64_t bytes_equal(uint64_t bytes, char wanted)
{
    const uint64_t others = bytes ^ EACH_BYTE * (uint8_t)wanted, low_bits = EACH_BYTE * 0x7f;
    return ~(((others & low_bits) + low_bits) | others) >> 7 & EACH_BYTE;
}

void burin_advance_to_brace(burin_token *token, const char *end)
{
    size_t line = token->line + (token->kind == '\n');
    const char *at = token->text + token->length;
    if (token->kind == BURIN_TOKEN_END)
        return;
    for (uint64_t bytes = 0; (size_t)(end - at) >= sizeof bytes; at += sizeof bytes) {
        memcpy(&bytes, at, sizeof bytes);
        /* `{` differs from `;` in one bit. */
        if (bytes_equal(bytes | EACH_BYTE * ('{' ^ ';'), '{') | bytes_equal(bytes, '}') |
            bytes_equal(bytes, '"'))
            break;
        line += (size_t)(bytes_equal(bytes, '\n') * EACH_BYTE >> 56);
    }
    for (; at < end && !is(*at, STOPS_SKIP); at++)
        line += *at == '\n';
    line -= at == end; /* A final newline starts no line. */
    *token = (burin_token){at, 0, line, BURIN_TOKEN_WORD};
    burin_advance_token(token, end);
}

size_t burin_length_with_angles(burin_token word)
{
    const char *at = word.text + word.length;
    if (*at != '<')
        return word.length;
    do
        at++;
    while (is(*at, LETTER | DIGIT | BLANK | SIGIL) || *at == ',');
    return *at == '>' ? (size_t)(at + 1 - word.text) : word.length;
}

burin_token burin_first_token(const char *text, const char *end)
{
    bool has_byte_order_mark = end - text >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    burin_token token = {text, has_byte_order_mark ? 3 : 0, 1, BURIN_TOKEN_WORD};
    burin_advance_token(&token, end);
    return token;
}
