#include "ir/pass_options.h"

#include "support/decimal.h"

#include <string.h>

typedef struct span {
    const char *start;
    int length;
} span;

/* Longer than any sensible word, and short enough to quote. */
enum { LONGEST_TEXT = 1000 };

static span span_of(const char *text)
{
    return (span){text, (int)strlen(text)};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Takes the part before the first `divider` off the front, and trims it. */
static span take(span *rest, char divider)
{
    const char *stop = memchr(rest->start, divider, (size_t)rest->length);
    span part = {rest->start, stop ? (int)(stop - rest->start) : rest->length};
    int taken = part.length + (stop != NULL);
    *rest = (span){rest->start + taken, rest->length - taken};
    while (part.length && is_blank(*part.start))
        part = (span){part.start + 1, part.length - 1};
    while (part.length && is_blank(part.start[part.length - 1]))
        part.length--;
    return part;
}

static bool same(span a, span b)
{
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

/* The index of the option, or -1. `*kind` is what follows its `=`. */
static int find_option(const char *declared, span name, span *kind)
{
    span rest = span_of(declared ? declared : "");
    for (int index = 0; rest.length; index++) {
        *kind = take(&rest, ' ');
        if (same(take(kind, '='), name))
            return index;
    }
    return -1;
}

static bool find_word(span words, char divider, span word, uint32_t *index)
{
    for (*index = 0; words.length; ++*index)
        if (same(take(&words, divider), word))
            return true;
    return false;
}

static bool parse_number(span text, uint32_t *value)
{
    uint64_t number = 0;
    for (int i = 0; i < text.length; i++) {
        number = 10 * number + (uint64_t)(text.start[i] - '0');
        if (text.start[i] < '0' || text.start[i] > '9' || number > UINT32_MAX)
            return false;
    }
    *value = (uint32_t)number;
    return text.length > 0;
}

/* Only a finite number will do. */
static bool parse_float(span text, uint32_t *value)
{
    const uint64_t exponent = 0x7f800000;
    uint64_t bits = 0;
    if (!burin_read_decimal((burin_float_format){8, 23, false}, text.start, (size_t)text.length,
                            &bits))
        return false;
    *value = (uint32_t)bits;
    return (bits & exponent) != exponent;
}

static bool parse_set(span kind, span text, uint32_t *value)
{
    *value = 0;
    for (uint32_t index = 0; text.length && !same(text, span_of("none"));
         *value |= UINT32_C(1) << index)
        if (!find_word(kind, '+', take(&text, '+'), &index))
            return false;
    return true;
}

static bool parse_value(span kind, span text, uint32_t *value)
{
    if (!kind.length)
        return find_word(span_of("off|on"), '|', text.length ? text : span_of("on"), value);
    if (same(kind, span_of("N")))
        return parse_number(text, value);
    if (same(kind, span_of("X")))
        return parse_float(text, value);
    if (memchr(kind.start, '+', (size_t)kind.length))
        return text.length && parse_set(kind, text, value);
    return find_word(kind, '|', text, value);
}

bool burin_parse_option_value(const char *kind, const char *text, uint32_t *value)
{
    if (strlen(text) > LONGEST_TEXT)
        return false;
    span whole = span_of(text);
    return parse_value(span_of(kind), take(&whole, '\0'), value);
}

bool burin_parse_pass_options(burin_pass_options *options, const char *text, size_t length,
                              burin_report *report)
{
    const burin_status mistake = BURIN_ERROR_INVALID_ARGUMENT;
    if (length > LONGEST_TEXT)
        return burin_report_failure(report, mistake, "a pass's options are too long");
    for (span rest = {text, (int)length}; rest.length;) {
        span setting = take(&rest, ',');
        span name = take(&setting, '=');
        span value = take(&setting, ',');
        span kind;
        int index = find_option(options->declared, name, &kind);
        if (index < 0)
            return burin_report_failure(report, mistake,
                                        "there is no option '%.*s'; the pass takes %s", name.length,
                                        name.start, options->declared ? options->declared : "none");
        if (!parse_value(kind, value, &options->values[index])) {
            span wanted = kind.length ? kind : span_of("on|off");
            if (same(kind, span_of("X")))
                wanted = span_of("a finite number");
            return burin_report_failure(report, mistake, "the option '%.*s' takes %.*s, not '%.*s'",
                                        name.length, name.start, wanted.length, wanted.start,
                                        value.length, value.start);
        }
        options->given |= UINT32_C(1) << index;
    }
    return true;
}
