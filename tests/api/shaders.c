/* Specialisation through the library, on specialisable.comp, variants.frag, reach.frag,
 * operands.comp and branches.frag. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TAPS_ID = 1, DOUBLED_ID = 2, GAIN_ID = 3, THREADS = 4, MAX_TAPS = 12 };
enum { FIRST_SPEC_CONSTANT = 48, LAST_SPEC_CONSTANT = 50, OP_CONSTANT = 43 };

typedef struct fixture {
    burin_context *context;
    burin_options *options;
    burin_shader *shader;
} fixture;

/* The shader outlives the context that made it. */
static int set_up(void **state)
{
    static fixture fresh;
    fresh = (fixture){burin_context_create(NULL), burin_options_create(NULL), NULL};
    burin_context *maker = burin_context_create(NULL);
    burin_shader_create(maker, NULL, modules->words, modules->count, &fresh.shader);
    burin_context_destroy(maker);
    *state = &fresh;
    return fresh.shader ? 0 : -1;
}

static int tear_down(void **state)
{
    const fixture *used = *state;
    burin_shader_destroy(used->shader);
    burin_options_destroy(used->options);
    burin_context_destroy(used->context);
    return 0;
}

static module specialised(const fixture *test)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    if (burin_specialize(test->context, test->options, test->shader, &words, &count) != BURIN_OK)
        fail_msg("%s", burin_context_message(test->context));
    return copy_of("specialised", words, count);
}

static size_t count_spec_constants(const fixture *test)
{
    module output = specialised(test);
    size_t found = 0;
    for (size_t at = HEADER_WORDS; at < output.count; at += output.words[at] >> 16)
        found += (output.words[at] & 0xffff) - FIRST_SPEC_CONSTANT <=
                 LAST_SPEC_CONSTANT - FIRST_SPEC_CONSTANT;
    free(output.words);
    return found;
}

static bool has_constant(const fixture *test, uint32_t bits)
{
    module output = specialised(test);
    bool found = false;
    for (size_t at = HEADER_WORDS; at < output.count; at += output.words[at] >> 16)
        found |= (output.words[at] & 0xffff) == OP_CONSTANT && output.words[at + 3] == bits;
    free(output.words);
    return found;
}

static void set_word(const fixture *test, uint32_t id, uint32_t value)
{
    assert_int_equal(burin_options_set_constant(test->options, id, &value, sizeof value), BURIN_OK);
}

static void expect_refusal(const fixture *test, const char *part)
{
    const uint32_t *words = modules->words;
    size_t count = 1;
    assert_int_equal(burin_specialize(test->context, test->options, test->shader, &words, &count),
                     BURIN_ERROR_INVALID_ARGUMENT);
    assert_true(!words && !count);
    assert_non_null(strstr(burin_context_message(test->context), part));
    assert_non_null(strstr(burin_context_message(test->context),
                           "1 TAPS (i32), 2 DOUBLED (bool), 3 GAIN (f32)"));
}

static void any_subset_is_fixed_and_the_shader_stays(void **state)
{
    const fixture *test = *state;
    const size_t all = count_spec_constants(test);
    assert_true(all >= 4);
    set_word(test, TAPS_ID, 77);
    assert_int_equal(count_spec_constants(test), all - 1);
    assert_true(has_constant(test, 77));
    assert_int_equal(burin_options_set(test->options, BURIN_OPTION_FREEZE, true), BURIN_OK);
    assert_int_equal(count_spec_constants(test), 0);
    assert_true(has_constant(test, 8 + 77));

    burin_options_clear_constants(test->options);
    assert_int_equal(burin_options_set(test->options, BURIN_OPTION_FREEZE, false), BURIN_OK);
    assert_int_equal(count_spec_constants(test), all);
    assert_false(has_constant(test, 77));
}

static void bytes_and_text_agree_and_the_last_wins(void **state)
{
    const fixture *test = *state;
    const float gain = 0.1F;
    set_word(test, DOUBLED_ID, 1);
    assert_int_equal(burin_options_set_constant(test->options, GAIN_ID, &gain, sizeof gain),
                     BURIN_OK);
    module expected = specialised(test);

    set_word(test, GAIN_ID, 0);
    assert_int_equal(burin_options_set_constant_text(test->options, "GAIN", "0.1"), BURIN_OK);
    assert_int_equal(burin_options_set_constant_text(test->options, "2", "true"), BURIN_OK);
    module output = specialised(test);
    assert_true(has_words(&expected, output.words, output.count));
    free(expected.words);
    free(output.words);
}

static void load(fixture *test, const module *input)
{
    burin_shader_destroy(test->shader);
    assert_int_equal(
        burin_shader_create(test->context, NULL, input->words, input->count, &test->shader),
        BURIN_OK);
}

/* With no lights, none of the other constants matters. */
static void equal_variants_have_equal_bytes(void **state)
{
    enum { SWITCHES = 4, UNUSED_ID = 4, LIGHTS_ID = 5 };
    fixture *test = *state;
    load(test, &modules[1]);
    set_word(test, LIGHTS_ID, 0);
    module first = {0};
    for (uint32_t variant = 0; variant < 1 << SWITCHES; variant++) {
        for (uint32_t id = 0; id < SWITCHES; id++)
            set_word(test, id, variant >> id & 1);
        set_word(test, UNUSED_ID, 2 + variant % 3);
        if (!variant)
            first = specialised(test);
        module output = specialised(test);
        assert_true(has_words(&first, output.words, output.count));
        free(output.words);
    }
    free(first.words);
}

/* burin_optimize() looks at all of the code, and so finds whatever a shader wrongly skips. */
static void constants_are_followed_as_far_as_they_reach(void **state)
{
    enum { SWITCHES = 5, LENGTH_ID = 5 };
    fixture *test = *state;
    load(test, &modules[2]);
    module once = optimised(NULL, &modules[2]);
    for (uint32_t variant = 0; variant < 1 << SWITCHES; variant++) {
        for (uint32_t id = 0; id < SWITCHES; id++)
            set_word(test, id, variant >> id & 1);
        set_word(test, LENGTH_ID, 1 + variant % 3);
        module expected = optimised(test->options, &once);
        module output = specialised(test);
        assert_int_equal(output.count, expected.count);
        free(expected.words);
        free(output.words);
    }
    free(once.words);
}

static size_t count_opcode(const fixture *test, uint32_t opcode)
{
    module output = specialised(test);
    size_t found = 0;
    for (size_t at = HEADER_WORDS; at < output.count; at += output.words[at] >> 16)
        found += (output.words[at] & 0xffff) == opcode;
    free(output.words);
    return found;
}

static void set_float(const fixture *test, uint32_t id, float value)
{
    assert_int_equal(burin_options_set_constant(test->options, id, &value, sizeof value), BURIN_OK);
}

/* Ordinary numbers need only be put in, and each of the others needs a later pass. */
static void each_value_gets_the_passes_that_it_needs(void **state)
{
    enum { SCALE_ID, TRIPS_ID, WIDTH_ID, HEIGHT_ID, OP_FMUL = 133, OP_LOOP_MERGE = 246 };
    fixture *test = *state;
    load(test, &modules[3]);
    set_float(test, SCALE_ID, 3);
    set_word(test, TRIPS_ID, 100);
    set_word(test, WIDTH_ID, 1);
    assert_int_equal(count_opcode(test, OP_LOOP_MERGE), 1);
    set_word(test, HEIGHT_ID, 1);
    set_word(test, WIDTH_ID, 64);
    assert_true(has_constant(test, 0x41100000)); /* 9.0 */
    assert_int_equal(count_opcode(test, OP_FMUL), 1);
    assert_int_equal(count_opcode(test, OP_LOOP_MERGE), 2);
    set_word(test, WIDTH_ID, 1);
    assert_int_equal(count_opcode(test, OP_LOOP_MERGE), 1);
    set_word(test, WIDTH_ID, 64);
    set_word(test, TRIPS_ID, 8);
    assert_int_equal(count_opcode(test, OP_LOOP_MERGE), 1);
    set_word(test, TRIPS_ID, 100);
    set_float(test, SCALE_ID, -1);
    assert_int_equal(count_opcode(test, OP_FMUL), 0);
}

static void assert_same_variant(const fixture *test, const uint32_t values[2][4])
{
    module outputs[2];
    for (unsigned i = 0; i < 2; i++) {
        for (uint32_t id = 0; id < 4; id++)
            set_word(test, id, values[i][id]);
        outputs[i] = specialised(test);
    }
    assert_true(has_words(&outputs[0], outputs[1].words, outputs[1].count));
    free(outputs[0].words);
    free(outputs[1].words);
}

static void different_branches_can_give_equal_bytes(void **state)
{
    fixture *test = *state;
    load(test, &modules[4]);
    assert_same_variant(test, (const uint32_t[2][4]){{1, 0, 0, 0}, {0, 1, 0, 0}});
    assert_same_variant(test, (const uint32_t[2][4]){{0, 0, 0, 1}, {0, 0, 1, 1}});
}

static void mistakes_list_the_constants(void **state)
{
    const fixture *test = *state;
    set_word(test, 9, 1);
    expect_refusal(test, "no specialisation constant has the id 9");
    burin_options_clear_constants(test->options);
    const uint8_t byte = 1;
    assert_int_equal(burin_options_set_constant(test->options, TAPS_ID, &byte, 1), BURIN_OK);
    expect_refusal(test, "1 bytes are no value");
}

static void null_arguments_are_refused(void **state)
{
    const fixture *test = *state;
    const burin_status refused = BURIN_ERROR_INVALID_ARGUMENT;
    const uint32_t *words = NULL;
    size_t count = 0;
    burin_shader *shader = test->shader;
    assert_int_equal(burin_shader_create(NULL, NULL, modules->words, modules->count, &shader),
                     refused);
    assert_null(shader);
    assert_int_equal(burin_shader_create(test->context, NULL, modules->words, modules->count, NULL),
                     refused);
    assert_int_equal(burin_specialize(test->context, NULL, NULL, &words, &count), refused);
    assert_int_equal(burin_options_set_constant(test->options, 0, NULL, 4), refused);
    assert_int_equal(burin_options_set_constant(test->options, 0, modules->words, 9), refused);
    assert_int_equal(burin_options_set_constant_text(test->options, "TAPS", NULL), refused);
    burin_options_clear_constants(NULL);
    burin_shader_destroy(NULL);
}

typedef struct race {
    const burin_shader *shader;
    module expected[MAX_TAPS];
} race;

/* cmocka's assertions are for the main thread, so this returns its argument for success. */
static void *run_race(void *user)
{
    const race *shared = user;
    burin_context *context = burin_context_create(NULL);
    burin_options *options = burin_options_create(NULL);
    bool agrees = true;
    for (uint32_t round = 0; agrees && round < 5 * MAX_TAPS; round++) {
        const uint32_t taps = round % MAX_TAPS + 1;
        const uint32_t *words = NULL;
        size_t count = 0;
        agrees = burin_options_set_constant(options, TAPS_ID, &taps, sizeof taps) == BURIN_OK &&
                 burin_specialize(context, options, shared->shader, &words, &count) == BURIN_OK &&
                 has_words(&shared->expected[taps - 1], words, count);
    }
    burin_options_destroy(options);
    burin_context_destroy(context);
    return agrees ? user : NULL;
}

static void threads_share_a_shader(void **state)
{
    const fixture *test = *state;
    race shared = {.shader = test->shader};
    for (uint32_t i = 0; i < MAX_TAPS; i++) {
        set_word(test, TAPS_ID, i + 1);
        shared.expected[i] = specialised(test);
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_race, &shared), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, &shared);
    }
    for (uint32_t i = 0; i < MAX_TAPS; i++)
        free(shared.expected[i].words);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(any_subset_is_fixed_and_the_shader_stays),
        TEST(bytes_and_text_agree_and_the_last_wins),
        TEST(equal_variants_have_equal_bytes),
        TEST(constants_are_followed_as_far_as_they_reach),
        TEST(each_value_gets_the_passes_that_it_needs),
        TEST(different_branches_can_give_equal_bytes),
        TEST(mistakes_list_the_constants),
        TEST(null_arguments_are_refused),
        TEST(threads_share_a_shader),
    };
    load_modules(count, arguments);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
