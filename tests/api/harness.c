/* Loads the API tests' modules, and optimises them with every result checked. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 1 << 20 };

module *modules;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "cannot get %s\n", what);
    exit(EXIT_FAILURE);
}

module copy_of(const char *name, const uint32_t *words, size_t count)
{
    module copy = {name, malloc(count ? count * sizeof *words : 1), count};
    require(copy.words, "memory");
    memcpy(copy.words, words, count * sizeof *words);
    return copy;
}

void load_modules(int count, char **arguments)
{
    static uint32_t words[MAX_WORDS];
    require(count > 1, "a module from the command line");
    modules = calloc((size_t)count, sizeof *modules);
    require(modules, "memory");
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(arguments[i], "rb");
        require(file, arguments[i]);
        size_t length = fread(words, sizeof *words, MAX_WORDS, file);
        require(feof(file) && length > HEADER_WORDS, arguments[i]);
        fclose(file);
        modules[i - 1] = copy_of(arguments[i], words, length);
    }
}

void free_modules(void)
{
    for (module *each = modules; each->name; each++)
        free(each->words);
    free(modules);
}

module optimised_in(burin_context *context, const burin_options *options, const module *input)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    if (burin_optimize(context, options, input->words, input->count, &words, &count) != BURIN_OK)
        fail_msg("%s: %s", input->name, burin_context_message(context));
    assert_string_equal(burin_context_message(context), "");
    assert_true(count > HEADER_WORDS);
    return copy_of(input->name, words, count);
}

module optimised(const burin_options *options, const module *input)
{
    burin_context *context = burin_context_create(NULL);
    assert_non_null(context);
    module output = optimised_in(context, options, input);
    burin_context_destroy(context);
    return output;
}

uint64_t digest_of(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = (digest + 1 + ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return digest;
}

bool has_words(const module *expected, const uint32_t *words, size_t count)
{
    return count == expected->count && memcmp(words, expected->words, count * sizeof *words) == 0;
}

void expect_output(burin_context *context, const burin_options *options, const module *input,
                   const module *expected)
{
    module output = optimised_in(context, options, input);
    bool is_same = has_words(expected, output.words, output.count);
    free(output.words);
    if (!is_same)
        fail_msg("%s: the output differs", input->name);
}

int create_context(void **state)
{
    *state = burin_context_create(NULL);
    return !*state;
}

int destroy_context(void **state)
{
    burin_context_destroy(*state);
    return 0;
}
