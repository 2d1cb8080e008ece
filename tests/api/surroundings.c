/* Nothing that the library gives depends on other threads, or on the caller's locale or
 * floating-point mode. `make threads` runs this under ThreadSanitizer. */
#include "harness.h"

#include <burin/ir.h>
#include <burin/link.h>
#include <burin/target.h>

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

enum { THREADS = 8, FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };

/* It reads and prints decimals, and tells a denormal from zero. */
#define STORING(value)                                                                             \
    "entry_point Fragment, @main, \"main\", @in, @out\n"                                           \
    "@in: ptr<Input, f32> = var [Location(0)]\n"                                                   \
    "@out: ptr<Output, f32> = var [Location(0)]\n"                                                 \
    "func @main() {\n%x = load @in\n%y = fmul %x, " value "\nstore @out, %y\n}\n"

static const char *const targets[] = {"vulkan", "portable", "scalar", "vec4"};
enum { TARGET_COUNT = sizeof targets / sizeof *targets };

/* What all threads share. The first two modules are a pipeline's stages. */
static burin_options *choices[TARGET_COUNT];
static burin_pipeline *pipeline;
static burin_shader *shader;
static uint64_t usual;

static uint64_t with_text(uint64_t digest, const char *text)
{
    return digest_of(digest, text, strlen(text));
}

static uint64_t with_forms(uint64_t digest, burin_ir *ir)
{
    for (burin_ir_form form = BURIN_IR_SPIRV; form <= BURIN_IR_BINARY; form++) {
        const void *bytes = NULL;
        size_t size = 0;
        burin_ir_save(ir, form, &bytes, &size);
        digest = digest_of(digest, bytes, size);
    }
    return digest;
}

static uint64_t through_the_ir(uint64_t digest)
{
    static const char *const texts[] = {STORING("1234.5678"), STORING("1e-40")};
    burin_ir *sides[] = {burin_ir_create(NULL), burin_ir_create(NULL)};
    for (const module *input = modules; input->name; input++)
        for (size_t i = 0; i < TARGET_COUNT; i++) {
            burin_ir_load(sides[0], input->words, input->count * sizeof *input->words);
            burin_ir_run(sides[0], choices[i], NULL, NULL);
            digest = with_forms(digest, sides[0]);
        }
    for (size_t i = 0; i < 2; i++) {
        burin_ir_load(sides[i], texts[i], strlen(texts[i]));
        digest = with_forms(digest, sides[i]);
    }
    bool same = true;
    const bool differs = burin_ir_compare(sides[1], sides[0], &same) == BURIN_OK && !same;
    digest = differs ? with_text(digest, burin_ir_message(sides[1])) : 0;
    burin_ir_destroy(sides[0]);
    burin_ir_destroy(sides[1]);
    return digest;
}

/* A digest of all the outputs, or 0. It may run on any thread, and so asserts nothing. */
static uint64_t work(void)
{
    burin_context *context = burin_context_create(NULL);
    burin_options *options = burin_options_create(NULL);
    const uint32_t *words = NULL;
    size_t count = 0;
    burin_options_set_constant_text(options, "GAIN", "0.1");
    bool works = burin_specialize(context, options, shader, &words, &count) == BURIN_OK;
    uint64_t digest = digest_of(0, words, count * sizeof *words);
    works &= burin_link(context, choices[0], pipeline) == BURIN_OK;
    words = burin_linked_stage(context, BURIN_STAGE_FRAGMENT, &count);
    digest = digest_of(digest, words, count * sizeof *words);
    burin_options_destroy(options);
    burin_context_destroy(context);
    return works ? through_the_ir(digest) : 0;
}

static int set_up(void **state)
{
    (void)state;
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        burin_target *target = NULL;
        choices[i] = burin_options_create(NULL);
        assert_int_equal(burin_target_create(NULL, targets[i], &target), BURIN_OK);
        assert_int_equal(burin_options_set_target(choices[i], target), BURIN_OK);
        burin_target_destroy(target);
    }
    pipeline = burin_pipeline_create(NULL);
    for (size_t i = 0; i < 2; i++)
        burin_pipeline_add(pipeline, NULL, modules[i].words, modules[i].count, NULL);
    burin_context *context = burin_context_create(NULL);
    burin_shader_create(context, NULL, modules[2].words, modules[2].count, &shader);
    burin_context_destroy(context);
    usual = work();
    return !usual;
}

static int tear_down(void **state)
{
    (void)state;
    for (size_t i = 0; i < TARGET_COUNT; i++)
        burin_options_destroy(choices[i]);
    burin_pipeline_destroy(pipeline);
    burin_shader_destroy(shader);
    return 0;
}

static void *work_into(void *digest)
{
    *(uint64_t *)digest = work();
    return NULL;
}

static void many_threads(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    uint64_t digests[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_into, &digests[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(digests[i], usual);
}

/* It has a decimal comma, and its own idea of which letters go with I and i. */
static void turkish_locale(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_ALL, "tr_TR"));
    assert_string_equal(localeconv()->decimal_point, ",");
    const uint64_t digest = work();
    setlocale(LC_ALL, "C");
    assert_int_equal(digest, usual);
}

static void expect_no_difference(void)
{
    const int rounding = fegetround();
    const int traps = fegetexcept();
    const uint64_t digest = work();
    const bool is_kept = fegetround() == rounding && fegetexcept() == traps;
    fesetenv(FE_DFL_ENV);
    assert_true(is_kept);
    assert_int_equal(digest, usual);
}

static void other_roundings(void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)state;
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        assert_int_equal(fesetround(modes[i]), 0);
        expect_no_difference();
    }
}

static void denormals_flushed(void **state)
{
    (void)state;
#if defined(__SSE__)
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
    expect_no_difference();
#else
    skip();
#endif
}

static void exceptions_trapped(void **state)
{
    (void)state;
    feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(FE_ALL_EXCEPT) < 0)
        skip();
    expect_no_difference();
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads),       cmocka_unit_test(turkish_locale),
        cmocka_unit_test(other_roundings),    cmocka_unit_test(denormals_flushed),
        cmocka_unit_test(exceptions_trapped),
    };
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, set_up, tear_down);
    free_modules();
    return failures;
}
