/* The spvOptimizer calls, on shaders/interface.frag. */
#include "harness.h"

#include <burin/spirv_opt.h>

#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 256 };

static char heard[LONGEST_MESSAGE];

static void hear(spv_message_level_t level, const char *source, const spv_position_t *position,
                 const char *message)
{
    assert_int_equal(level, SPV_MSG_ERROR);
    assert_non_null(source);
    assert_non_null(position);
    snprintf(heard, sizeof heard, "%s", message);
}

static int set_up(void **state)
{
    heard[0] = '\0';
    *state = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    spvOptimizerSetMessageConsumer(*state, hear);
    return *state == NULL;
}

static int tear_down(void **state)
{
    spvOptimizerDestroy(*state);
    return 0;
}

/* Is this name anywhere in the output? */
static bool keeps(spv_optimizer_t *optimizer, spv_optimizer_options options, const char *name)
{
    spv_binary out = NULL;
    assert_int_equal(spvOptimizerRun(optimizer, modules->words, modules->count, &out, options),
                     SPV_SUCCESS);
    assert_int_equal(out->code[0], modules->words[0]);
    bool is_found = false;
    for (size_t i = 0; i * sizeof *out->code + strlen(name) < out->wordCount * sizeof *out->code;
         i++)
        is_found |= memcmp(out->code + i, name, strlen(name) + 1) == 0;
    spvBinaryDestroy(out);
    return is_found;
}

static void expect_failure(spv_optimizer_t *optimizer, size_t count, const char *message)
{
    spv_binary out = &(spv_binary_t){0};
    assert_int_equal(spvOptimizerRun(optimizer, modules->words, count, &out, NULL),
                     SPV_ERROR_INTERNAL);
    assert_null(out);
    assert_non_null(strstr(heard, message));
}

static void no_pass_gives_a_copy(void **state)
{
    spv_binary out = NULL;
    assert_int_equal(spvOptimizerRun(*state, modules->words, modules->count, &out, NULL),
                     SPV_SUCCESS);
    assert_ptr_not_equal(out->code, modules->words);
    assert_true(has_words(modules, out->code, out->wordCount));
    spvBinaryDestroy(out);
}

static void options_hold_for_one_run(void **state)
{
    spvOptimizerRegisterPerformancePasses(*state);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetMaxIdBound(options, 1 << 23);
    spvOptimizerOptionsSetValidatorOptions(options, NULL);
    assert_false(keeps(*state, options, "idle_texture"));
    spvOptimizerOptionsSetPreserveBindings(options, true);
    assert_true(keeps(*state, options, "idle_texture"));
    assert_false(keeps(*state, options, "idle_count"));
    spvOptimizerOptionsSetPreserveSpecConstants(options, true);
    assert_true(keeps(*state, options, "idle_count"));
    spvOptimizerOptionsDestroy(options);
    assert_false(keeps(*state, NULL, "idle_texture"));
    assert_string_equal(heard, "");
}

static void size_passes_trim_too(void **state)
{
    spvOptimizerRegisterSizePasses(*state);
    assert_false(keeps(*state, NULL, "idle_input"));
    assert_true(keeps(*state, NULL, "used_input"));
}

static void flags_are_copied(void **state)
{
    char flag[] = "--set-spec-const-default-value=1:x";
    assert_true(spvOptimizerRegisterPassFromFlag(*state, flag));
    flag[sizeof flag - 2] = '5';
    expect_failure(*state, modules->count, "'x' is no value");
}

static void flags_may_preserve_the_interface(void **state)
{
    const char *flags[] = {"--merge-return", "-O"};
    assert_true(spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(*state, flags, 2));
    assert_true(keeps(*state, NULL, "idle_input"));
    assert_false(keeps(*state, NULL, "idle_texture"));
}

static void a_bad_flag_is_named_and_leaves_no_trace(void **state)
{
    const char *flags[] = {"--unheard-of", "--struct-packing", "-O2", "", NULL};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        assert_false(spvOptimizerRegisterPassesFromFlags(*state, flags + i, 1));
        assert_non_null(strstr(heard, flags[i] ? flags[i] : "unknown"));
    }
    assert_false(spvOptimizerRegisterPassFromFlag(*state, "--set-spec-const-default-value=1:x 2"));
    no_pass_gives_a_copy(state);
}

static void legalization_is_its_flag(void **state)
{
    spvOptimizerRegisterLegalizationPasses(*state);
    spv_optimizer_t *by_flag = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
    assert_true(spvOptimizerRegisterPassFromFlag(by_flag, "--legalize-hlsl"));
    spv_binary a = NULL;
    spv_binary b = NULL;
    assert_int_equal(spvOptimizerRun(*state, modules->words, modules->count, &a, NULL),
                     SPV_SUCCESS);
    assert_int_equal(spvOptimizerRun(by_flag, modules->words, modules->count, &b, NULL),
                     SPV_SUCCESS);
    assert_true(a->wordCount < modules->count);
    assert_int_equal(a->wordCount, b->wordCount);
    assert_memory_equal(a->code, b->code, a->wordCount * sizeof *a->code);
    spvBinaryDestroy(a);
    spvBinaryDestroy(b);
    spvOptimizerDestroy(by_flag);
}

static void a_bad_module_leaves_the_optimizer_usable(void **state)
{
    spvOptimizerRegisterPerformancePasses(*state);
    expect_failure(*state, modules->count - 2, "word ");
    assert_true(keeps(*state, NULL, "used_input"));
}

static void hear_with_user(void *user, spv_message_level_t level, const char *message)
{
    *(int *)user += level == SPV_MSG_ERROR && strstr(message, "too new for vulkan1.0");
}

static void the_environment_holds_unless_validation_is_off(void **state)
{
    (void)state;
    int complaints = 0;
    spv_binary out = NULL;
    spv_optimizer_t *old = spvOptimizerCreate(SPV_ENV_VULKAN_1_0);
    burin_optimizer_set_consumer(old, hear_with_user, &complaints);
    assert_int_equal(spvOptimizerRun(old, modules->words, modules->count, &out, NULL),
                     SPV_ERROR_INTERNAL);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, false);
    assert_true(keeps(old, options, "idle_input"));
    assert_int_equal(complaints, 1);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(old);
}

static void missing_arguments_are_refused(void **state)
{
    spv_binary out = NULL;
    assert_null(spvOptimizerCreate((spv_target_env)(SPV_ENV_VULKAN_1_4 + 1)));
    assert_int_equal(spvOptimizerRun(NULL, modules->words, 1, &out, NULL), SPV_ERROR_INTERNAL);
    assert_int_equal(spvOptimizerRun(*state, NULL, 1, &out, NULL), SPV_ERROR_INTERNAL);
    assert_int_equal(spvOptimizerRun(*state, modules->words, 1, NULL, NULL), SPV_ERROR_INTERNAL);
    spvBinaryDestroy(NULL);
    spvOptimizerOptionsDestroy(NULL);
    spvOptimizerDestroy(NULL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        TEST(no_pass_gives_a_copy),
        TEST(options_hold_for_one_run),
        TEST(size_passes_trim_too),
        TEST(flags_are_copied),
        TEST(flags_may_preserve_the_interface),
        TEST(a_bad_flag_is_named_and_leaves_no_trace),
        TEST(legalization_is_its_flag),
        TEST(a_bad_module_leaves_the_optimizer_usable),
        TEST(the_environment_holds_unless_validation_is_off),
        TEST(missing_arguments_are_refused),
    };
    load_modules(count, arguments);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
