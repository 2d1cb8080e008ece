/* Damaged text and failing allocators give an error, never a crash or a leak. An argument sets the
 * number of mutants of each sample, for a longer run. */
#include "pipeline/pipeline.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MAX_BYTES = 1 << 14, MAX_EDITS = 3 };

typedef struct text {
    char bytes[MAX_BYTES];
    size_t length;
} text;

typedef struct span {
    size_t start, end;
} span;

static const char *const samples[] = {"format-1.bir", "format-1-rare.bir"};
enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };

static unsigned long mutants = 700;

static void read_sample(const char *name, text *sample)
{
    FILE *file = fopen(name, "rb");
    assert_non_null(file);
    sample->length = fread(sample->bytes, 1, sizeof sample->bytes, file);
    fclose(file);
    assert_in_range(sample->length, 1, MAX_BYTES / 2);
}

/* From a block of just that size, so that a sanitizer sees a read beyond the end. */
static burin_status load(burin_context *context, const char *bytes, size_t length)
{
    char *copy = malloc(length ? length : 1);
    assert_non_null(copy);
    burin_status status = burin_load_text(context, memcpy(copy, bytes, length), length);
    free(copy);
    return status;
}

/* Either the text is refused by line, or it prints as a text that prints as itself. */
static bool is_handled(burin_context *first, burin_context *second, const text *input)
{
    if (load(first, input->bytes, input->length) != BURIN_OK) {
        const char *message = burin_context_message(first);
        return strncmp(message, "line ", 5) == 0 && message[5] != '0';
    }
    const char *printed[2] = {NULL};
    size_t lengths[2] = {0};
    const uint32_t *words = NULL;
    size_t count = 0;
    return burin_store_text(first, &printed[0], &lengths[0]) == BURIN_OK &&
           load(second, printed[0], lengths[0]) == BURIN_OK &&
           burin_store_text(second, &printed[1], &lengths[1]) == BURIN_OK &&
           lengths[0] == lengths[1] && memcmp(printed[0], printed[1], lengths[0]) == 0 &&
           burin_store_spirv(first, &words, &count) != BURIN_ERROR_INTERNAL;
}

static void check(const text *input)
{
    burin_context *first = burin_context_create(NULL);
    burin_context *second = burin_context_create(NULL);
    if (!is_handled(first, second, input)) {
        fwrite(input->bytes, 1, input->length, stderr);
        fail_msg("'%s', then '%s'", burin_context_message(first), burin_context_message(second));
    }
    burin_context_destroy(first);
    burin_context_destroy(second);
}

static size_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(*seed >> 33) % bound;
}

static bool is_in_line(char c)
{
    return c != '\n';
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("%@$^_.-", c));
}

/* A random byte, with the run of such bytes that it lies in. */
static span random_span(uint64_t *seed, const text *from, bool (*belongs)(char))
{
    size_t at = random_below(seed, from->length);
    span run = {at, at + 1};
    if (!belongs(from->bytes[at]))
        return run;
    while (run.start && belongs(from->bytes[run.start - 1]))
        run.start--;
    while (run.end < from->length && belongs(from->bytes[run.end]))
        run.end++;
    return run;
}

static void replace(text *mutant, span old, const char *bytes, size_t length)
{
    memmove(mutant->bytes + old.start + length, mutant->bytes + old.end, mutant->length - old.end);
    memcpy(mutant->bytes + old.start, bytes, length);
    mutant->length += length - (old.end - old.start);
}

/* Most edits move the sample's own words and lines, and so get past the lexer. */
static void mutate(uint64_t *seed, text *mutant, const text *sample)
{
    bool (*unit)(char) = random_below(seed, 3) ? is_in_word : is_in_line;
    span old = random_span(seed, mutant, unit);
    span fresh = random_span(seed, sample, unit);
    switch (random_below(seed, 8)) {
    case 0:
        mutant->bytes[old.start] = (char)random_below(seed, 256);
        return;
    case 1:
        fresh.end = fresh.start;
        break;
    case 2:
        old.start = old.end;
        break;
    case 3:
        break;
    default:
        for (int i = 0; i < 100 && sample->bytes[fresh.start] != mutant->bytes[old.start]; i++)
            fresh = random_span(seed, sample, unit);
    }
    replace(mutant, old, sample->bytes + fresh.start, fresh.end - fresh.start);
}

static void test_mutants(void **state)
{
    (void)state;
    uint64_t seed = mutants;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        text sample;
        read_sample(samples[i], &sample);
        for (unsigned long n = 0; n < mutants; n++) {
            text mutant = sample;
            for (size_t edits = 1 + random_below(&seed, MAX_EDITS); edits; edits--)
                mutate(&seed, &mutant, &sample);
            check(&mutant);
        }
    }
}

static void test_truncation(void **state)
{
    (void)state;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        text sample;
        for (read_sample(samples[i], &sample); sample.length--;)
            check(&sample);
    }
}

typedef struct budget {
    long allowed; /* Exactly one request fails: the one that finds this at 0. */
    long live;
} budget;

static void *allocate(void *user, size_t size)
{
    budget *left = user;
    if (left->allowed-- == 0)
        return NULL;
    left->live++;
    return malloc(size);
}

static void release(void *user, void *memory)
{
    ((budget *)user)->live--;
    free(memory);
}

/* True if it needed no more than the allocations allowed. */
static bool round_trip_within(long allowed, const char *bytes, size_t length)
{
    budget left = {allowed, 0};
    burin_context *context = burin_context_create(&(burin_allocator){allocate, release, &left});
    if (!context)
        return false;
    const char *printed = NULL;
    size_t printed_length = 0;
    burin_status status = load(context, bytes, length);
    if (status == BURIN_OK)
        status = burin_store_text(context, &printed, &printed_length);
    assert_int_equal(status, left.allowed < 0 ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK);
    burin_context_destroy(context);
    assert_int_equal(left.live, 0);
    return status == BURIN_OK;
}

/* Arrays grow seldom, so ever more records go ahead of the sample's, to move that moment along. */
static void test_out_of_memory(void **state)
{
    (void)state;
    enum { MAX_PADDING = 1200, PADDING_STEP = 7 };
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        text sample;
        read_sample(samples[i], &sample);
        sample.bytes[sample.length] = '\0';
        const char *header = strstr(sample.bytes, "\nspirv");
        assert_non_null(header);
        span gap = {(size_t)(header - sample.bytes), (size_t)(header - sample.bytes)};
        const char opening[] = "\n@padding: runtime_array<u32> = const_composite 0";
        replace(&sample, gap, opening, strlen(opening));
        gap.start = gap.end += strlen(opening);
        for (int padding = 1; padding < MAX_PADDING; padding++) {
            char member[sizeof ",-2147483648"];
            replace(&sample, gap, member, (size_t)snprintf(member, sizeof member, ",%d", padding));
            for (long allowed = 0; padding % PADDING_STEP == 0; allowed++)
                if (round_trip_within(allowed, sample.bytes, sample.length))
                    break;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        mutants = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mutants),
        cmocka_unit_test(test_truncation),
        cmocka_unit_test(test_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
