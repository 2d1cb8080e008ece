/* The text that is being written, and the errors that end it. */
#include "analysis/refusal.h"
#include "formats/wgsl/writer.h"
#include "support/decimal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MIN_ROOM = 512 };

/* Nothing that a browser would compile comes near this. */
#define MAX_TEXT (UINT32_C(1) << 30)

static BURIN_COLD bool make_room(burin_wgsl_writer *w, size_t count)
{
    if (w->out.count > MAX_TEXT)
        burin_wgsl_refuse(w, "the text would be over 1 GiB");
    return !burin_failed(w->m) && burin_reserve(w->m->scratch, w->out, count + MIN_ROOM);
}

void burin_wgsl_put_bytes(burin_wgsl_writer *w, const char *bytes, size_t count)
{
    if (!count || (w->out.count + count > w->out.capacity && !make_room(w, count)))
        return;
    char *end = w->out.items + w->out.count;
    for (size_t i = 0; i < count; i++)
        end[i] = bytes[i];
    w->out.count += (uint32_t)count;
}

static void put_string(burin_wgsl_writer *w, const char *text)
{
    burin_wgsl_put_bytes(w, text, strlen(text));
}

static void put_number(burin_wgsl_writer *w, uint32_t number)
{
    char digits[10];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    burin_wgsl_put_bytes(w, digits + first, sizeof digits - first);
}

static void put_field(burin_wgsl_writer *w, char letter, uint32_t argument)
{
    if (letter == 'n')
        argument = burin_wgsl_name_of(w, argument);
    if (burin_failed(w->m))
        return;
    if (letter == 'u')
        put_number(w, argument);
    else if (letter == 't')
        burin_wgsl_put_type(w, argument, false);
    else if (letter == 'n' || letter == 'i')
        put_string(w, w->spellings.items + argument);
    else if (letter == 'p')
        burin_wgsl_put_value(w, argument, BURIN_CLASS_OTHER, BURIN_WGSL_PRIMARY);
    else
        burin_wgsl_put_value(w, argument, BURIN_CLASS_OTHER,
                             letter == 'a' ? BURIN_WGSL_LESS : BURIN_WGSL_LOOSE);
}

void burin_wgsl_put(burin_wgsl_writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        const char *end = format;
        while (*end && *end != '%')
            end++;
        if (end != format)
            burin_wgsl_put_bytes(w, format, (size_t)(end - format));
        if (!*end)
            break;
        if (end[1] == 's')
            put_string(w, va_arg(arguments, const char *));
        else
            put_field(w, end[1], va_arg(arguments, uint32_t));
        format = end + 2;
    }
    va_end(arguments);
}

void burin_wgsl_start_line(burin_wgsl_writer *w)
{
    static const char spaces[] = "\n                                                            ";
    const size_t length = 1 + 2 * (size_t)w->indent;
    burin_wgsl_put_bytes(w, spaces, length < sizeof spaces ? length : sizeof spaces - 1);
}

static bool is_word_character(char c)
{
    return burin_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool would_fuse(char before, char after)
{
    if (is_word_character(before) && is_word_character(after))
        return true;
    return (before == after && (before == '-' || before == '&' || before == '>')) ||
           (before == '/' && after == '*') || (before == '>' && after == '=');
}

size_t burin_wgsl_minify(char *text, size_t length)
{
    size_t kept = 0;
    bool follows_space = false;
    for (size_t i = 0; i < length; i++) {
        const char c = text[i];
        if (c == ' ' || c == '\n') {
            follows_space = true;
            continue;
        }
        if (kept && follows_space && would_fuse(text[kept - 1], c))
            text[kept++] = ' ';
        if (kept && text[kept - 1] == ',' && (c == '}' || c == ')'))
            kept--;
        text[kept++] = c;
        follows_space = false;
    }
    return kept;
}

void burin_wgsl_refuse(burin_wgsl_writer *w, const char *why)
{
    burin_refuse(w->m, w->current, why);
}

const char *burin_wgsl_feature_name(burin_wgsl_feature feature)
{
    static const char *const names[BURIN_WGSL_FEATURE_COUNT] = {
        "shader-f16",      "subgroups",   "clip-distances",        "dual-source-blending",
        "primitive-index", "subgroup_id", "texture-formats-tier1", "texture-formats-tier2",
    };
    return names[feature];
}

/* The bits of the key `lacks_extensions`. Halves have a key of their own, and are lowered. */
static bool is_lacking(const burin_target *target, burin_wgsl_feature feature)
{
    return feature != BURIN_WGSL_F16 && target->lacks_extensions >> (feature - 1) & 1;
}

void burin_wgsl_require(burin_wgsl_writer *w, burin_wgsl_feature feature)
{
    if (w->features >> feature & 1)
        return;
    w->features |= 1U << feature;
    if (!is_lacking(w->request->target, feature))
        return;
    char why[160];
    snprintf(why, sizeof why,
             "it needs the feature '%s'; do without it, or take it out of the target's "
             "lacks_extensions",
             burin_wgsl_feature_name(feature));
    burin_wgsl_refuse(w, why);
}
