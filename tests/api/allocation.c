/* Fails the caller's allocator at each allocation in turn. The call that meets the failure must
 * return out-of-memory, and the context must then give the usual bytes and leak nothing. */
#include "burin/target.h"
#include "harness.h"
#include "heap.h"
#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS_TO_STARVE = 5000 };

typedef burin_status job_function(burin_context *, const burin_options *, const uint32_t *, size_t,
                                  const uint32_t **, size_t *);

typedef struct trial {
    job_function *job;
    const burin_options *options;
    const module *warm_up; /* Goes through the context first, unless it is NULL. */
    bool stays_exhausted;  /* Every allocation after the failed one fails too. */
} trial;

static burin_status run(const trial *plan, burin_context *context, const module *input,
                        const module *expected)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    burin_status status =
        plan->job(context, plan->options, input->words, input->count, &words, &count);
    assert_true(status == BURIN_OK ? has_words(expected, words, count) : !words && !count);
    return status;
}

/* Returns false once the job makes fewer than `nth` allocations. */
static bool fail_nth(const trial *plan, const module *input, const module *expected, size_t nth)
{
    heap memory = {0};
    burin_allocator allocator = allocator_of(&memory);
    burin_context *context = burin_context_create(&allocator);
    assert_non_null(context);
    if (plan->warm_up)
        free(optimised_in(context, NULL, plan->warm_up).words);

    memory.first_failure = memory.calls + nth;
    memory.last_failure = plan->stays_exhausted ? SIZE_MAX : memory.first_failure;
    burin_status status = run(plan, context, input, expected);
    bool has_failed = memory.calls >= memory.first_failure;
    const char *message = burin_context_message(context);
    if (status != (has_failed ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK) ||
        (has_failed && !strstr(message, "out of memory")))
        fail_msg("%s: allocation %zu: status %d, '%s'", input->name, nth, status, message);

    memory.last_failure = 0;
    assert_int_equal(run(plan, context, input, expected), BURIN_OK);
    burin_context_destroy(context);
    assert_int_equal(memory.live, 0);
    return has_failed;
}

static module usual_output(const trial *plan, const module *input)
{
    burin_context *context = burin_context_create(NULL);
    const uint32_t *words = NULL;
    size_t count = 0;
    if (plan->job(context, plan->options, input->words, input->count, &words, &count) != BURIN_OK)
        fail_msg("%s: %s", input->name, burin_context_message(context));
    module output = copy_of(input->name, words, count);
    burin_context_destroy(context);
    return output;
}

static void fail_each_allocation(trial plan)
{
    size_t failures = 0;
    for (const module *input = modules; input->name; input++) {
        module expected = usual_output(&plan, input);
        for (size_t nth = 1; fail_nth(&plan, input, &expected, nth); nth = next_allocation(nth))
            failures++;
        free(expected.words);
    }
    print_message("failed %zu allocations\n", failures);
    assert_int_not_equal(failures, 0);
}

static void one_allocation_fails(void **state)
{
    (void)state;
    fail_each_allocation((trial){.job = burin_optimize});
}

static void memory_stays_exhausted(void **state)
{
    (void)state;
    fail_each_allocation((trial){.job = burin_optimize, .stays_exhausted = true});
}

static void used_context_has_to_grow(void **state)
{
    (void)state;
    fail_each_allocation((trial){.job = burin_optimize, .warm_up = modules});
}

static void small_and_stripped(void **state)
{
    (void)state;
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_options_set(options, BURIN_OPTION_SMALL, true), BURIN_OK);
    assert_int_equal(burin_options_set(options, BURIN_OPTION_STRIP_DEBUG, true), BURIN_OK);
    fail_each_allocation((trial){.job = burin_optimize, .options = options});
    burin_options_destroy(options);
}

static burin_options *every_pass(void)
{
    char list[4096] = "";
    size_t length = 0;
    for (size_t i = 0; i < burin_pass_count(); i++) {
        /* That check changes nothing, and fails on what other passes of the list add. */
        if (burin_pass_at(i)->level == BURIN_LEVEL_MACHINE ||
            strcmp(burin_pass_at(i)->name, "check-webgpu") == 0)
            continue;
        length +=
            (size_t)snprintf(list + length, sizeof list - length, ",%s", burin_pass_at(i)->name);
        assert_true(length < sizeof list);
    }
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_options_set_passes(options, list + 1), BURIN_OK);
    return options;
}

static void every_pass_by_name(void **state)
{
    (void)state;
    burin_options *options = every_pass();
    fail_each_allocation((trial){.job = burin_optimize, .options = options});
    burin_options_destroy(options);
}

static burin_status by_way_of_text(burin_context *context, const burin_options *options,
                                   const uint32_t *words, size_t count, const uint32_t **out,
                                   size_t *out_count)
{
    const char *text = NULL;
    size_t length = 0;
    burin_status status = burin_load_spirv(context, words, count);
    if (status == BURIN_OK)
        status = burin_store_text(context, &text, &length);
    if (status != BURIN_OK)
        return status;

    char *copy = test_malloc(length);
    status = burin_load_text(context, memcpy(copy, text, length), length);
    test_free(copy);
    if (status == BURIN_OK)
        status = burin_transform(context, options, NULL);
    return status == BURIN_OK ? burin_store_spirv(context, out, out_count) : status;
}

static void text_is_printed_and_parsed(void **state)
{
    (void)state;
    fail_each_allocation((trial){.job = by_way_of_text});
}

static burin_status by_way_of_a_shader(burin_context *context, const burin_options *options,
                                       const uint32_t *words, size_t count, const uint32_t **out,
                                       size_t *out_count)
{
    burin_shader *shader = NULL;
    burin_status status = burin_shader_create(context, NULL, words, count, &shader);
    assert_true((status == BURIN_OK) == (shader != NULL));
    if (shader)
        status = burin_specialize(context, options, shader, out, out_count);
    burin_shader_destroy(shader);
    return status;
}

static void shader_is_made_and_specialised(void **state)
{
    (void)state;
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_options_set(options, BURIN_OPTION_FREEZE, true), BURIN_OK);
    fail_each_allocation((trial){.job = by_way_of_a_shader, .options = options});
    burin_options_destroy(options);
}

/* Returns false once the job fits in that many more records, or words of the pool. */
static bool run_out_of_room(const burin_options *options, const module *input, uint32_t room,
                            bool in_pool)
{
    heap memory = {0};
    burin_allocator allocator = allocator_of(&memory);
    burin_context *context = burin_context_create(&allocator);
    assert_int_equal(burin_load_spirv(context, input->words, input->count), BURIN_OK);
    burin_module *m = burin_module_of(context);
    assert_true(burin_grow_pool(m, room));
    uint32_t *capacity = in_pool ? &m->pool_capacity : &m->capacity;
    uint32_t wanted = room + (in_pool ? m->pool_count : m->count);
    *capacity = wanted < *capacity ? wanted : *capacity;
    memory.failing_size = (size_t)2 * *capacity * (in_pool ? sizeof *m->pool : sizeof *m->insts);

    const uint32_t *words = NULL;
    size_t count = 0;
    bool goes_on = wanted == *capacity;
    burin_status status = burin_transform(context, options, NULL);
    status = status == BURIN_OK ? burin_store_spirv(context, &words, &count) : status;
    assert_true(status == BURIN_OK || status == BURIN_ERROR_OUT_OF_MEMORY);
    burin_context_destroy(context);
    assert_int_equal(memory.live, 0);
    return goes_on && status != BURIN_OK;
}

static void lowering_for_a_target(void **state)
{
    (void)state;
    heap memory = {.first_failure = 1, .last_failure = 1};
    const burin_allocator allocator = allocator_of(&memory);
    burin_target *target = NULL;
    assert_int_equal(burin_target_create(&allocator, "portable", &target),
                     BURIN_ERROR_OUT_OF_MEMORY);
    assert_int_equal(burin_target_create(&allocator, "portable", &target), BURIN_OK);
    assert_int_equal(burin_target_set(target, "integer_division", "off"), BURIN_OK);
    assert_int_equal(burin_target_set(target, "integer_widths", "64"),
                     BURIN_ERROR_INVALID_ARGUMENT);
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_options_set_target(options, target), BURIN_OK);
    burin_target_destroy(target);
    assert_int_equal(memory.live, 0);
    fail_each_allocation(
        (trial){.job = burin_optimize, .options = options, .stays_exhausted = true});
    for (const module *input = modules; input->name; input++)
        for (uint32_t room = 0; run_out_of_room(options, input, room, false);)
            room = (uint32_t)next_allocation(room + room / 50);
    burin_options_destroy(options);
}

/* The module's arrays grow seldom, so the other tests stop a pass at only a few of its steps. */
static void any_record_may_be_the_last(void **state)
{
    (void)state;
    burin_options *choices[] = {burin_options_create(NULL), every_pass()};
    assert_int_equal(burin_options_set(choices[0], BURIN_OPTION_FREEZE, true), BURIN_OK);
    size_t failures = 0;
    for (unsigned i = 0; i < 4; i++)
        for (const module *input = modules; input->name; input++)
            for (uint32_t room = 0; input->count < MAX_WORDS_TO_STARVE &&
                                    run_out_of_room(choices[i / 2], input, room, i % 2);
                 room = (uint32_t)next_allocation(room + room / 100))
                failures++;
    print_message("ran out %zu times\n", failures);
    assert_int_not_equal(failures, 0);
    burin_options_destroy(choices[0]);
    burin_options_destroy(choices[1]);
}

static void constants_survive_a_failure(void **state)
{
    (void)state;
    for (size_t nth = 2;; nth++) {
        heap memory = {.first_failure = nth, .last_failure = nth};
        burin_allocator allocator = allocator_of(&memory);
        burin_options *options = burin_options_create(&allocator);
        size_t failures = burin_options_set_constant_text(options, "name", "1") != BURIN_OK;
        for (uint32_t id = 0; id < 20; id++)
            failures += burin_options_set_constant(options, id, &id, sizeof id) != BURIN_OK;
        burin_options_destroy(options);
        assert_int_equal(memory.live, 0);
        assert_int_equal(failures, memory.calls >= nth);
        if (!failures)
            return;
    }
}

static void context_cannot_be_created(void **state)
{
    (void)state;
    for (size_t nth = 1;; nth++) {
        heap memory = {.first_failure = nth, .last_failure = nth};
        burin_allocator allocator = allocator_of(&memory);
        burin_context *context = burin_context_create(&allocator);
        assert_true((context == NULL) == (memory.calls >= nth));
        /* The context has its own copy. */
        allocator = (burin_allocator){0};
        burin_context_destroy(context);
        assert_int_equal(memory.live, 0);
        assert_int_not_equal(memory.calls, 0);
        if (context)
            return;
    }
}

static void options_keep_their_passes(void **state)
{
    (void)state;
    heap memory = {.first_failure = 1, .last_failure = 1};
    burin_allocator allocator = allocator_of(&memory);
    assert_null(burin_options_create(&allocator));
    burin_options *options = burin_options_create(&allocator);
    assert_int_equal(burin_options_set_passes(options, "dce"), BURIN_OK);
    module expected = optimised(options, modules);

    memory.first_failure = memory.last_failure = memory.calls + 1;
    assert_int_equal(burin_options_set_passes(options, "vars-to-ssa,cse"),
                     BURIN_ERROR_OUT_OF_MEMORY);
    module output = optimised(options, modules);
    assert_true(has_words(&expected, output.words, output.count));
    burin_options_destroy(options);
    assert_int_equal(memory.live, 0);
    free(expected.words);
    free(output.words);
}

static void repeated_calls_do_not_hoard_memory(void **state)
{
    (void)state;
    heap memory = {0};
    burin_allocator allocator = allocator_of(&memory);
    burin_context *context = burin_context_create(&allocator);
    size_t live[20];
    for (size_t round = 0; round < 20; round++) {
        for (const module *input = modules; input->name; input++)
            free(optimised_in(context, NULL, input).words);
        live[round] = memory.live;
    }
    assert_true(live[19] <= live[9]);
    burin_context_destroy(context);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_allocation_fails),
        cmocka_unit_test(memory_stays_exhausted),
        cmocka_unit_test(used_context_has_to_grow),
        cmocka_unit_test(small_and_stripped),
        cmocka_unit_test(every_pass_by_name),
        cmocka_unit_test(text_is_printed_and_parsed),
        cmocka_unit_test(shader_is_made_and_specialised),
        cmocka_unit_test(any_record_may_be_the_last),
        cmocka_unit_test(constants_survive_a_failure),
        cmocka_unit_test(context_cannot_be_created),
        cmocka_unit_test(options_keep_their_passes),
        cmocka_unit_test(repeated_calls_do_not_hoard_memory),
    };
    const struct CMUnitTest lowering[] = {cmocka_unit_test(lowering_for_a_target)};
    const bool lowers = count > 1 && strcmp(arguments[1], "--lowering") == 0;
    load_modules(count - lowers, arguments + lowers);
    int failures = lowers ? cmocka_run_group_tests(lowering, NULL, NULL)
                          : cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures;
}
