/* A text that is changed by whole words and lines often still parses, and so gets further. */
#include "tokens.h"

#include "fuzz.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_PIECE = 256 };

typedef struct span {
    size_t start, length;
} span;

static int is_in_word(int c)
{
    return isalnum(c) || c == '_' || c == '%' || c == '^' || c == '@' || c == '$';
}

static int is_in_line(int c)
{
    return c != '\n';
}

static span any_span(const uint8_t *text, size_t size, int (*is_inside)(int), uint64_t *random)
{
    size_t start = random_below(random, size);
    while (start < size && !is_inside(text[start]))
        start++;
    size_t end = start;
    while (start && is_inside(text[start - 1]))
        start--;
    while (end < size && is_inside(text[end]))
        end++;
    return (span){start, end - start};
}

static size_t replace(uint8_t *text, size_t size, size_t room, span old, const void *piece,
                      size_t length)
{
    uint8_t copy[LONGEST_PIECE];
    if (length > sizeof copy || size - old.length + length > room)
        return size;
    memcpy(copy, piece, length);
    memmove(text + old.start + length, text + old.start + old.length,
            size - old.start - old.length);
    memcpy(text + old.start, copy, length);
    return size - old.length + length;
}

/* Words of a kind start alike: with the same sigil, a digit or a letter. */
static int kind_of(const uint8_t *text, span word)
{
    const int first = word.length ? text[word.start] : 0;
    return isdigit(first) ? '0' : isalpha(first) ? 'a' : first;
}

static size_t change_word(uint8_t *text, size_t size, size_t room, uint64_t *random)
{
    static const char *const edges[] = {"0",     "1",        "2",          "3",          "4",
                                        "5",     "8",        "31",         "64",         "255",
                                        "65536", "16777216", "2147483648", "4294967295", "-1"};
    const span old = any_span(text, size, is_in_word, random);
    if (kind_of(text, old) == '0' && random_below(random, 2)) {
        const char *edge = edges[random_below(random, sizeof edges / sizeof *edges)];
        return replace(text, size, room, old, edge, strlen(edge));
    }
    span other = any_span(text, size, is_in_word, random);
    for (int i = 0; i < 8 && kind_of(text, other) != kind_of(text, old); i++)
        other = any_span(text, size, is_in_word, random);
    return replace(text, size, room, old, text + other.start, other.length);
}

static size_t change_line(uint8_t *text, size_t size, size_t room, uint64_t *random)
{
    const span old = any_span(text, size, is_in_line, random);
    const span other = any_span(text, size, is_in_line, random);
    const bool has_break = other.start + other.length < size;
    switch (random_below(random, 3)) {
    case 0:
        return replace(text, size, room, old, "", 0);
    case 1:
        return replace(text, size, room, old, text + other.start, other.length);
    default:
        return replace(text, size, room, (span){old.start, 0}, text + other.start,
                       other.length + has_break);
    }
}

size_t mutate_tokens(uint8_t *text, size_t size, size_t room, unsigned seed, word_source *any_word)
{
    uint64_t random = seed;
    const uint32_t kind = random_below(&random, 6);
    if (!size || kind == 0)
        return LLVMFuzzerMutate(text, size, room);
    if (kind == 2) {
        const char *word = any_word(&random);
        span old = any_span(text, size, is_in_word, &random);
        for (int i = 0; i < 8 && kind_of(text, old) != 'a'; i++)
            old = any_span(text, size, is_in_word, &random);
        return replace(text, size, room, old, word, strlen(word));
    }
    return (kind == 1 ? change_line : change_word)(text, size, room, &random);
}
