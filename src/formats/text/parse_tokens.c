/* The parser's token stream, and its reading of numbers and strings. */
#include "formats/text/parser.h"

void burin_seek(burin_parser *p, burin_token token)
{
    p->token = token;
    p->m->report->position = token.line;
}

burin_token burin_peek(const burin_parser *p)
{
    burin_token next = p->token;
    burin_advance_token(&next, p->end);
    return next;
}

burin_ref burin_expected(burin_parser *p, const char *what)
{
    burin_token found = p->token;
    if (found.kind == BURIN_TOKEN_OPEN_STRING)
        burin_fail_at_token(p, found, "a string has no closing quote");
    else if (found.kind == BURIN_TOKEN_END || found.kind == '\n')
        burin_fail_at_token(p, found, "expected %s, but the line ends", what);
    else if (*found.text < ' ' || *found.text > '~')
        burin_fail_at_token(p, found, "expected %s, but found the byte 0x%02x", what,
                            (unsigned char)*found.text);
    else
        burin_fail_at_token(p, found, "expected %s, but found '%.*s'", what, BURIN_QUOTE(found));
    return BURIN_POISON;
}

bool burin_start_statement(burin_parser *p)
{
    while (burin_accept(p, '\n'))
        continue;
    return p->token.kind != BURIN_TOKEN_END && p->token.kind != '}' && !burin_failed(p->m);
}

void burin_end_statement(burin_parser *p)
{
    if (p->token.kind != BURIN_TOKEN_END && p->token.kind != '}' && p->token.kind != '\n')
        burin_expected(p, "the end of the line");
}

void burin_skip_group(burin_parser *p, int closer)
{
    burin_token opener = burin_take(p);
    for (size_t open = 1; open && !burin_failed(p->m);) {
        int kind = p->token.kind;
        if (kind == BURIN_TOKEN_OPEN_STRING)
            burin_expected(p, "a string");
        else if (kind == BURIN_TOKEN_END || (kind == '\n' && closer != '}'))
            burin_fail_at_token(p, opener, "'%c' has no matching '%c'", opener.kind, closer);
        open += kind == opener.kind;
        open -= kind == closer;
        if (open && closer == '}')
            burin_advance_to_brace(&p->token, p->end);
        else
            burin_advance(p);
    }
}

bool burin_read_integer(burin_token word, unsigned width, uint64_t *bits)
{
    const char *at = word.text;
    const char *end = at + word.length;
    if (word.kind != BURIN_TOKEN_WORD || !width || width > 64)
        return false;
    bool negative = *at == '-';
    at += negative;
    unsigned base = end - at > 2 && at[0] == '0' && at[1] == 'x' ? 16 : 10;
    at += base == 16 ? 2 : 0;

    uint64_t all_ones = UINT64_MAX >> (64 - width);
    uint64_t max = negative ? all_ones / 2 + 1 : all_ones;
    const uint64_t max_prefix = base == 16 ? max / 16 : max / 10;
    uint64_t value = 0;
    for (const char *c = at; c < end; c++) {
        unsigned digit = burin_digit_value(*c);
        if (digit >= base || value > max_prefix || digit > max - value * base)
            return false;
        value = value * base + digit;
    }
    *bits = (negative ? 0 - value : value) & all_ones;
    return at < end;
}

BURIN_NOINLINE uint32_t burin_parse_number(burin_parser *p)
{
    uint64_t value = 0;
    if (!burin_read_integer(p->token, 32, &value))
        burin_expected(p, "a number of up to 32 bits");
    burin_take(p);
    return (uint32_t)value;
}

/* The byte that the escape at `*at` stands for, or 0. Leaves `*at` on its last character. */
static char unescape(const char **at)
{
    const char *letter = ++*at;
    switch (*letter) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case '\\':
    case '"':
        return *letter;
    case 'x':
        /* The closing quote is no digit, so this stays inside the string. */
        if (burin_digit_value(letter[1]) > 15 || burin_digit_value(letter[2]) > 15)
            return 0;
        *at += 2;
        return (char)(burin_digit_value(letter[1]) << 4 | burin_digit_value(letter[2]));
    default:
        return 0;
    }
}

BURIN_NOINLINE burin_ref burin_text_of_token(burin_parser *p, burin_token token)
{
    if (burin_failed(p->m))
        return BURIN_POISON;
    if (*token.text != '"')
        return burin_text(p->m, token.text, token.length);
    p->bytes.count = 0;
    if (!burin_reserve(p->m->scratch, p->bytes, token.length))
        return BURIN_POISON;
    const char *at = token.text + 1;
    for (; *at != '"'; at++) {
        char byte = (char)(*at == '\\' ? unescape(&at) : *at);
        if (!byte) {
            burin_fail_at_token(p, token, "a string holds a zero byte, or an escape that is not %s",
                                "\\n, \\r, \\t, \\\\, \\\" or \\x and two digits");
            return BURIN_POISON;
        }
        p->bytes.items[p->bytes.count++] = byte;
    }
    if (at + 1 != token.text + token.length)
        burin_fail_at_token(p, token, "only a dot and a number may follow a quoted name");
    return burin_text(p->m, p->bytes.items, p->bytes.count);
}

void burin_set_line(burin_parser *p, burin_ref ref, size_t line)
{
    const uint32_t count = p->m->count;
    if (count > p->lines.count && !burin_reserve(p->m->scratch, p->lines, count - p->lines.count))
        return;
    for (; p->lines.count < count; p->lines.count++)
        p->lines.items[p->lines.count] = (uint32_t)line;
    p->lines.items[ref] = (uint32_t)line;
}
