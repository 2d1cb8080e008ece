/* Syntax highlighting for text IR. It styles the parser's own tokens by their kind and their place
 * in the line. */
#include "highlight.h"

#include "formats/text/lexer.h"
#include "output.h"
#include "platform.h"
#include "report.h"
#include "text.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The terminal's own colours, so that they suit its background. */
static const char *const terminal_palette[STYLE_COUNT] = {
    [STYLE_PLAIN] = "\033[0m",  [STYLE_KEYWORD] = "\033[1;35m", [STYLE_OPERATION] = "\033[1m",
    [STYLE_LOCAL] = "\033[34m", [STYLE_GLOBAL] = "\033[1;34m",  [STYLE_LABEL] = "\033[35m",
    [STYLE_TYPE] = "\033[36m",  [STYLE_CONSTANT] = "\033[33m",  [STYLE_STRING] = "\033[32m",
    [STYLE_ASIDE] = "\033[2m",
};

static const char *const keywords[] = {
    "func",
    "if",
    "else",
    "switch",
    "case",
    "default",
    "loop",
    "block",
    "yield",
    "return",
    "break",
    "break_if",
    "repeat",
    "break_unless",
    "unreachable",
    "continue",
    "continue_if",
    "kill",
    "continue_unless",
    "fallthrough",
    "fallthrough_if",
    "fallthrough_unless",
    "struct",
    NULL,
};
static const char *const constants[] = {"true", "false", "undef", "null", "inf", "nan", NULL};
static const char *const types[] = {"bool", "void", "sampler", NULL};

typedef struct line_state {
    bool wants_operation;
    bool is_aside;    /* To its end. */
    bool in_location; /* Which has no end but its parenthesis. */
    unsigned open_brackets;
} line_state;

static bool is_among(burin_token token, const char *const *words)
{
    while (*words && !burin_is_word(token, *words))
        words++;
    return *words;
}

/* As in f32x4, u8, bf16, boolx2, or ptr with its `<`; but not f2u. A printed line ends with a
 * newline, at which every search here stops. */
static bool is_type_word(burin_token token)
{
    const char *width = token.text;
    while (*width == 'b' || *width == 'f' || *width == 'i' || *width == 'u')
        width++;
    return is_among(token, types) || (*token.text == 'b' && starts_with(token.text, "boolx")) ||
           token.text[token.length] == '<' ||
           (width > token.text && burin_is_digit(*width) && *width != '2');
}

static token_style style_of_word(burin_token token, line_state *line)
{
    const bool leads = line->wants_operation;
    if (!isalpha((unsigned char)*token.text) || is_among(token, constants))
        return STYLE_CONSTANT;
    line->wants_operation = false;
    line->is_aside = leads && burin_is_word(token, "debug");
    if (line->is_aside)
        return STYLE_ASIDE;
    if (is_among(token, keywords))
        return STYLE_KEYWORD;
    if (is_type_word(token))
        return STYLE_TYPE;
    return leads && token.text[token.length] != ':' ? STYLE_OPERATION : STYLE_PLAIN;
}

static token_style style_of(burin_token token, line_state *line)
{
    if (token.kind == '\n')
        *line = (line_state){.wants_operation = true};
    line->open_brackets += token.kind == '[';
    line->in_location |= token.kind == '!';
    if (line->is_aside || line->open_brackets || line->in_location) {
        line->open_brackets -= token.kind == ']' && line->open_brackets;
        line->in_location &= token.kind != ')';
        return STYLE_ASIDE;
    }
    line->wants_operation |= token.kind == '=';
    switch (token.kind) {
    case BURIN_TOKEN_LOCAL:
        return STYLE_LOCAL;
    case BURIN_TOKEN_GLOBAL:
        return STYLE_GLOBAL;
    case BURIN_TOKEN_LABEL:
        return STYLE_LABEL;
    case BURIN_TOKEN_TYPE:
        return STYLE_TYPE;
    case BURIN_TOKEN_STRING:
        return STYLE_STRING;
    case BURIN_TOKEN_WORD:
        return style_of_word(token, line);
    default:
        return STYLE_PLAIN;
    }
}

/* Appends the text from `*done` to `until`, and then what changes the style. */
static void append_styled(byte_buffer *out, const char **done, const char *until, const char *style)
{
    append_bytes(out, *done, (size_t)(until - *done));
    append_text(out, style);
    *done = until;
}

void highlight(byte_buffer *out, const char *text, size_t length,
               const char *const palette[STYLE_COUNT])
{
    const char *end = text + length;
    const char *done = text;
    const char *previous_end = text;
    line_state line = {.wants_operation = true};
    token_style current = STYLE_PLAIN;
    assert(!length || end[-1] == '\n');
    for (burin_token token = burin_first_token(text, end);; burin_advance_token(&token, end)) {
        const token_style next =
            token.kind == BURIN_TOKEN_END ? STYLE_PLAIN : style_of(token, &line);
        /* Each name stands alone, so that a page can pick it out. */
        const bool goes_on = current == STYLE_ASIDE && next == STYLE_ASIDE;
        if (current != STYLE_PLAIN && !goes_on)
            append_styled(out, &done, previous_end, palette[STYLE_PLAIN]);
        if (next != STYLE_PLAIN && !goes_on)
            append_styled(out, &done, token.text, palette[next]);
        if (token.kind == BURIN_TOKEN_END)
            break;
        previous_end = token.text + token.length;
        current = next;
    }
    append_bytes(out, done, (size_t)(end - done));
}

static bool wants_color(void)
{
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && platform_takes_escapes(STANDARD_OUTPUT);
}

bool show_text(const char *text, size_t length)
{
    if (!wants_color())
        return write_output("-", (output){text, length, true});
    byte_buffer colored = {0};
    highlight(&colored, text, length, terminal_palette);
    const bool written = write_output("-", (output){colored.bytes, colored.size, true});
    free(colored.bytes);
    return written;
}
