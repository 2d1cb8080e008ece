/* What burin.h promises of each call. */
#include "harness.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { OP_NAME = 5, OP_FUNCTION_CALL = 57, THREADS = 4 };

typedef struct fixture {
    burin_context *context;
    burin_options *options;
} fixture;

static int set_up(void **state)
{
    static fixture fresh;
    fresh = (fixture){burin_context_create(NULL), burin_options_create(NULL)};
    *state = &fresh;
    return fresh.context && fresh.options ? 0 : -1;
}

static int tear_down(void **state)
{
    const fixture *used = *state;
    burin_context_destroy(used->context);
    burin_options_destroy(used->options);
    return 0;
}

/* How many instructions with this opcode the first module has after optimisation. */
static size_t count_in_output(const fixture *test, uint32_t opcode)
{
    module output = optimised_in(test->context, test->options, modules);
    size_t found = 0;
    for (size_t at = HEADER_WORDS; at < output.count; at += output.words[at] >> 16)
        found += (output.words[at] & 0xffff) == opcode;
    free(output.words);
    return found;
}

static void expect_failure(const fixture *test, const module *input, burin_status expected)
{
    static const uint32_t stale = 1;
    const uint32_t *words = &stale;
    size_t count = 1;
    assert_int_equal(
        burin_optimize(test->context, test->options, input->words, input->count, &words, &count),
        expected);
    assert_null(words);
    assert_int_equal(count, 0);
    assert_string_not_equal(burin_context_message(test->context), "");
}

static void version_is_the_projects(void **state)
{
    (void)state;
    assert_string_equal(burin_version(), BURIN_VERSION);
}

static void new_options_mean_the_same_as_none(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        module expected = optimised(NULL, input);
        expect_output(test->context, test->options, input, &expected);
        free(expected.words);
    }
}

static void output_keeps_the_version_and_input_is_not_written(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        module copy = copy_of(input->name, input->words, input->count);
        module output = optimised_in(test->context, NULL, &copy);
        assert_true(has_words(input, copy.words, copy.count));
        assert_int_equal(output.words[0], 0x07230203);
        assert_int_equal(output.words[1], input->words[1]);
        free(copy.words);
        free(output.words);
    }
}

static void earlier_calls_leave_no_trace(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        module expected = optimised(NULL, input);
        for (const module *earlier = modules; earlier->name; earlier++) {
            free(optimised_in(test->context, NULL, earlier).words);
            expect_output(test->context, NULL, input, &expected);
            module half = {earlier->name, earlier->words, earlier->count / 2};
            expect_failure(test, &half, BURIN_ERROR_INVALID_MODULE);
            expect_output(test->context, NULL, input, &expected);
        }
        free(expected.words);
    }
}

static void output_may_be_the_next_input(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        module once = optimised(NULL, input);
        module twice = optimised(NULL, &once);
        const uint32_t *words = input->words;
        size_t count = input->count;
        for (int round = 0; round < 2; round++)
            assert_int_equal(burin_optimize(test->context, NULL, words, count, &words, &count),
                             BURIN_OK);
        assert_true(has_words(&twice, words, count));
        free(once.words);
        free(twice.words);
    }
}

static void byte_order_makes_no_difference(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        module swapped = copy_of(input->name, input->words, input->count);
        for (size_t i = 0; i < swapped.count; i++) {
            uint32_t word = swapped.words[i];
            swapped.words[i] =
                word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
        }
        module expected = optimised(NULL, input);
        expect_output(test->context, NULL, &swapped, &expected);
        free(swapped.words);
        free(expected.words);
    }
}

static void rounding_mode_makes_no_difference(void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const fixture *test = *state;
    module expected = optimised(NULL, modules);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        assert_int_equal(fesetround(modes[i]), 0);
        expect_output(test->context, NULL, modules, &expected);
        assert_int_equal(fegetround(), modes[i]);
    }
    fesetround(FE_TONEAREST);
    free(expected.words);
}

typedef struct race {
    const burin_options *options;
    const module *input;
    module expected;
} race;

/* cmocka's assertions are for the main thread, so this returns its argument for success. */
static void *run_race(void *user)
{
    const race *shared = user;
    burin_context *context = burin_context_create(NULL);
    bool agrees = context;
    for (int round = 0; agrees && round < 10; round++) {
        const uint32_t *words = NULL;
        size_t count = 0;
        agrees = burin_optimize(context, shared->options, shared->input->words,
                                shared->input->count, &words, &count) == BURIN_OK &&
                 has_words(&shared->expected, words, count);
    }
    burin_context_destroy(context);
    return agrees ? user : NULL;
}

static void threads_share_options_and_input(void **state)
{
    const fixture *test = *state;
    for (const module *input = modules; input->name; input++) {
        race shared = {test->options, input, optimised(NULL, input)};
        pthread_t threads[THREADS];
        void *results[THREADS] = {0};
        for (int i = 0; i < THREADS; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, run_race, &shared), 0);
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], &results[i]);
        for (int i = 0; i < THREADS; i++)
            assert_ptr_equal(results[i], &shared);
        free(shared.expected.words);
    }
}

static void pass_list_replaces_the_default_until_it_is_null(void **state)
{
    const fixture *test = *state;
    assert_int_equal(burin_options_set_passes(test->options, ""), BURIN_OK);
    assert_int_equal(count_in_output(test, OP_FUNCTION_CALL), 3);
    assert_int_equal(burin_options_set_passes(test->options, NULL), BURIN_OK);
    assert_int_equal(count_in_output(test, OP_FUNCTION_CALL), 0);
}

static void pass_list_is_copied(void **state)
{
    const fixture *test = *state;
    char passes[] = "lower-returns,inline";
    assert_int_equal(burin_options_set_passes(test->options, passes), BURIN_OK);
    memset(passes, 'x', strlen(passes));
    assert_int_equal(count_in_output(test, OP_FUNCTION_CALL), 0);
}

static void unknown_pass_is_named(void **state)
{
    const fixture *test = *state;
    assert_int_equal(burin_options_set_passes(test->options, "dce,polish,cse"), BURIN_OK);
    expect_failure(test, modules, BURIN_ERROR_INVALID_ARGUMENT);
    assert_non_null(strstr(burin_context_message(test->context), "polish"));
}

static void option_goes_on_and_off(void **state)
{
    const fixture *test = *state;
    assert_int_equal(burin_options_set(test->options, BURIN_OPTION_STRIP_DEBUG, true), BURIN_OK);
    assert_int_equal(count_in_output(test, OP_NAME), 0);
    assert_int_equal(burin_options_set(test->options, BURIN_OPTION_STRIP_DEBUG, false), BURIN_OK);
    assert_int_not_equal(count_in_output(test, OP_NAME), 0);
}

static void option_from_a_later_release_is_refused(void **state)
{
    const fixture *test = *state;
    assert_int_equal(burin_options_set(test->options, (burin_option)1000, true),
                     BURIN_ERROR_INVALID_ARGUMENT);
}

static void null_arguments_are_refused(void **state)
{
    const fixture *test = *state;
    const burin_status refused = BURIN_ERROR_INVALID_ARGUMENT;
    const uint32_t *in = modules->words;
    const uint32_t *out = NULL;
    size_t count = 0;
    assert_int_equal(burin_optimize(NULL, NULL, in, modules->count, &out, &count), refused);
    assert_int_equal(burin_optimize(test->context, NULL, in, modules->count, NULL, &count),
                     refused);
    assert_int_equal(burin_optimize(test->context, NULL, in, modules->count, &out, NULL), refused);
    expect_failure(test, &(module){"null", NULL, modules->count}, refused);
    assert_int_equal(burin_options_set(NULL, BURIN_OPTION_TRIM, true), refused);
    assert_int_equal(burin_options_set_passes(NULL, ""), refused);
    burin_context_destroy(NULL);
    burin_options_destroy(NULL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(version_is_the_projects),
        TEST(new_options_mean_the_same_as_none),
        TEST(output_keeps_the_version_and_input_is_not_written),
        TEST(earlier_calls_leave_no_trace),
        TEST(output_may_be_the_next_input),
        TEST(byte_order_makes_no_difference),
        TEST(rounding_mode_makes_no_difference),
        TEST(threads_share_options_and_input),
        TEST(pass_list_replaces_the_default_until_it_is_null),
        TEST(pass_list_is_copied),
        TEST(unknown_pass_is_named),
        TEST(option_goes_on_and_off),
        TEST(option_from_a_later_release_is_refused),
        TEST(null_arguments_are_refused),
    };
    load_modules(count, arguments);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
