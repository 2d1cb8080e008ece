/* The lexer of the text form. */
#include "formats/text/lexer.h"

#include <string.h>

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_word_character(char c)
{
    return is_letter(c) || burin_is_digit(c) || c == '.';
}

static bool is_one_of(int c, const char *set)
{
    return c > 0 && c < 128 && strchr(set, c);
}

unsigned burin_digit_value(char c)
{
    if (burin_is_digit(c))
        return (unsigned)(c - '0');
    char lower = (char)(c | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool burin_is_word(burin_token token, const char *word)
{
    return token.kind == BURIN_TOKEN_WORD && strncmp(word, token.text, token.length) == 0 &&
           !word[token.length];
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

static const char *after_name(const char *at, const char *end)
{
    while (at < end && is_word_character(*at))
        at++;
    return at;
}

static const char *after_word(const char *start, const char *end)
{
    const char *at = after_name(start + 1, end);
    bool has_signed_exponent =
        !is_letter(*start) && at < end && is_one_of(at[-1], "eE") && is_one_of(*at, "+-");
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

/* Sets the kind of the token that starts at `at`, and returns its end. */
static const char *scan(const char *at, const char *end, int *kind)
{
    char second = (char)(end - at > 1 ? at[1] : 0);
    *kind = (unsigned char)*at;
    if (is_word_character(*at) || (*at == '-' && is_word_character(second))) {
        *kind = BURIN_TOKEN_WORD;
        return after_word(at, end);
    }
    if (is_one_of(*at, "%@$^") && is_word_character(second))
        return after_name(at + 1, end);
    if (*at == '"' || (is_one_of(*at, "%@$^") && second == '"')) {
        const char *after = after_string(at + (*at != '"'), end);
        if (after)
            return *at == '"' ? after : after_name(after, end);
        *kind = BURIN_TOKEN_OPEN_STRING;
    } else if (*at == '-' && second == '>') {
        *kind = BURIN_TOKEN_ARROW;
        return at + 2;
    } else if (!is_one_of(*at, "\n,=:()[]{}<>|!")) {
        *kind = BURIN_TOKEN_INVALID;
    }
    return at + 1;
}

burin_token burin_next_token(burin_token previous, const char *end)
{
    burin_token token = {.line = previous.line + (previous.kind == '\n')};
    bool line_goes_on = is_one_of(previous.kind, ",([<|");
    bool in_comment = false;
    const char *at = previous.text + previous.length;
    for (; at < end; at++) {
        in_comment = *at == ';' || (in_comment && *at != '\n');
        if (*at == '\n' && line_goes_on)
            token.line++;
        else if (!in_comment && *at != ' ' && *at != '\t' && *at != '\r')
            break;
    }
    token.text = at;
    if (at < end)
        token.length = (size_t)(scan(at, end, &token.kind) - at);
    else if (token.line > 1 && at[-1] == '\n' && previous.kind != BURIN_TOKEN_END)
        token.line--; /* A final newline starts no line. */
    return token;
}

burin_token burin_first_token(const char *text, const char *end)
{
    bool has_byte_order_mark = end - text >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0;
    burin_token start = {text, has_byte_order_mark ? 3 : 0, 1, BURIN_TOKEN_WORD};
    return burin_next_token(start, end);
}
