/* Damaged modules get an answer, never a crash: cut at every word, and changed at random. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum { MUTANTS_PER_MODULE = 4000 };

static bool is_one_printable_line(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            return false;
    return true;
}

/* `serial` tells this damage from the rest in a failure's message. */
static bool is_accepted(burin_context *context, const module *input, size_t serial)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    burin_status status = burin_optimize(context, NULL, input->words, input->count, &words, &count);
    const char *message = burin_context_message(context);
    if (status == BURIN_OK) {
        assert_true(count > HEADER_WORDS);
        return true;
    }
    bool blames_input = status == BURIN_ERROR_INVALID_MODULE || status == BURIN_ERROR_UNSUPPORTED;
    bool gives_place = strncmp(message, "word ", strlen("word ")) == 0;
    if (!blames_input || !gives_place || !is_one_printable_line(message) || words || count)
        fail_msg("%s: case %zu: status %d, '%s'", input->name, serial, status, message);
    return false;
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    burin_context *context = burin_context_create(NULL);
    for (const module *whole = modules; whole->name; whole++)
        for (size_t count = 0; count < whole->count; count++) {
            module cut = copy_of(whole->name, whole->words, count);
            bool accepted = is_accepted(context, &cut, count);
            free(cut.words);
            if (accepted)
                fail_msg("%s: the first %zu words pass for a module", whole->name, count);
        }
    burin_context_destroy(context);
}

/* A linear congruential generator, so that every host tries the same cases. */
static uint32_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*seed >> 32) % limit);
}

/* Most random words fail the first check, so most changes are to something plausible. */
static void mutate(module *victim, uint32_t id_bound, uint64_t *seed)
{
    static const uint32_t edges[] = {0, 1, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    uint32_t *word = &victim->words[random_below(seed, victim->count)];
    switch (random_below(seed, 6)) {
    case 0:
        *word ^= 1u << random_below(seed, 32);
        break;
    case 1:
        *word = edges[random_below(seed, sizeof edges / sizeof *edges)];
        break;
    case 2:
        *word = random_below(seed, id_bound);
        break;
    case 3:
        *word += random_below(seed, 9) - 4;
        break;
    case 4:
        *word = (*word & 0xffff0000) | random_below(seed, 400); /* Another opcode. */
        break;
    default:
        *word = victim->words[random_below(seed, victim->count)];
    }
}

static void mutants_get_an_answer(void **state)
{
    (void)state;
    burin_context *context = burin_context_create(NULL);
    for (const module *whole = modules; whole->name; whole++) {
        size_t accepted = 0;
        for (size_t serial = 0; serial < MUTANTS_PER_MODULE; serial++) {
            uint64_t seed = serial * 0x9e3779b97f4a7c15u;
            module mutant = copy_of(whole->name, whole->words, whole->count);
            for (size_t i = 0; i <= serial % 2; i++)
                mutate(&mutant, whole->words[3], &seed);
            accepted += is_accepted(context, &mutant, serial);
            free(mutant.words);
        }
        /* Both the checks and the passes behind them have had their share. */
        assert_in_range(accepted, MUTANTS_PER_MODULE / 50, MUTANTS_PER_MODULE * 9 / 10);

        module expected = optimised(NULL, whole);
        expect_output(context, NULL, whole, &expected);
        free(expected.words);
    }
    burin_context_destroy(context);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(mutants_get_an_answer),
    };
    load_modules(count, arguments);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
