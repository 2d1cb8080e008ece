/* The spvOptimizer calls take no allocator, so the linker sends their malloc and calloc here, where
 * each fails in turn. A run gives the usual module, or fails and says why. */
#include "harness.h"

#include <burin/spirv_opt.h>

#include <stdlib.h>
#include <string.h>

void *real_malloc(size_t size) __asm__("__real_malloc");
void real_free(void *memory) __asm__("__real_free");
void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void counting_free(void *memory) __asm__("__wrap_free");

static size_t calls, failing_call, live;

void *failing_malloc(size_t size)
{
    if (++calls == failing_call)
        return NULL;
    live++;
    return real_malloc(size);
}

void *failing_calloc(size_t count, size_t size)
{
    void *memory = failing_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void counting_free(void *memory)
{
    live -= memory != NULL;
    real_free(memory);
}

static void hear(void *user, spv_message_level_t level, const char *message)
{
    assert_int_equal(level, SPV_MSG_ERROR);
    assert_non_null(strstr(message, "out of memory"));
    *(bool *)user = true;
}

static bool register_passes(spv_optimizer_t *optimizer)
{
    const char *flags[] = {"--strip-debug", "--canonicalize-ids"};
    spvOptimizerRegisterPerformancePasses(optimizer);
    spvOptimizerRegisterSizePasses(optimizer);
    return spvOptimizerRegisterPassFromFlag(optimizer, "--set-spec-const-default-value=0:1") &&
           spvOptimizerRegisterPassesFromFlags(optimizer, flags, 1) &&
           spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(optimizer, flags + 1, 1);
}

/* Returns a digest of the output, or 0 for a failure. */
static uint64_t optimise(void)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_binary out = NULL;
    bool has_heard = false;
    if (optimizer && options) {
        spvOptimizerOptionsSetPreserveBindings(options, true);
        spvOptimizerOptionsSetPreserveSpecConstants(options, true);
        spvOptimizerOptionsSetRunValidator(options, true);
        spvOptimizerOptionsSetValidatorOptions(options, NULL);
        spvOptimizerOptionsSetMaxIdBound(options, UINT32_MAX);
        spvOptimizerSetMessageConsumer(optimizer, NULL);
        burin_optimizer_set_consumer(optimizer, hear, &has_heard);
        const bool has_run =
            register_passes(optimizer) && spvOptimizerRun(optimizer, modules->words, modules->count,
                                                          &out, options) == SPV_SUCCESS;
        assert_true(has_run != has_heard && has_run == (out != NULL));
        spvOptimizerRegisterLegalizationPasses(optimizer);
    }
    const uint64_t digest = out ? digest_of(0, out->code, out->wordCount * sizeof *out->code) : 0;
    spvBinaryDestroy(out);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return digest;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    const size_t held = live;
    calls = 0;
    assert_int_not_equal(optimise(), 0);
    const size_t count = calls;
    assert_true(count > 5);
    for (failing_call = 1; failing_call <= count; failing_call++) {
        calls = 0;
        assert_int_equal(optimise(), 0);
        assert_int_equal(live, held);
    }
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_allocation_may_fail)};
    load_modules(count, arguments);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
