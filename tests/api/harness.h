/* What the API tests share: the modules named on the command line, and ways to optimise them. */
#ifndef BURIN_TESTS_API_HARNESS_H
#define BURIN_TESTS_API_HARNESS_H

#include <burin/burin.h>

/* cmocka.h includes nothing itself. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HEADER_WORDS = 5 };

/* Owns its words, in a block of exactly their size, so that ASan sees a read past the end. */
typedef struct module {
    const char *name;
    uint32_t *words;
    size_t count;
} module;

/* Ends with a module that has no name. */
extern module *modules;

/* Ends the program if there is no module, or one cannot be read. */
void load_modules(int count, char **arguments);
void free_modules(void);

/* Under ASan each piece of an arena is an allocation of its own: too many to take one by one. */
static inline size_t next_allocation(size_t nth)
{
#if defined(__SANITIZE_ADDRESS__)
    nth += nth / 4;
#endif
    return nth + 1;
}

module copy_of(const char *name, const uint32_t *words, size_t count);

/* Fails the test unless the call succeeds. The caller frees the words. */
module optimised_in(burin_context *context, const burin_options *options, const module *input);

/* The same, in a context of its own. */
module optimised(const burin_options *options, const module *input);

/* Continues a hash, which may start from 0. */
uint64_t digest_of(uint64_t digest, const void *bytes, size_t size);

bool has_words(const module *expected, const uint32_t *words, size_t count);

/* Fails the test unless the context turns `input` into `expected`. */
void expect_output(burin_context *context, const burin_options *options, const module *input,
                   const module *expected);

/* A cmocka fixture that keeps a context in `*state`. */
int create_context(void **state);
int destroy_context(void **state);

#endif
