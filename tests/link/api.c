/* burin_link() as a program that embeds it sees it. The modules are named PIPELINE.STAGE.spv, and
 * those of one pipeline stand together. */
#include "harness.h"

#include <burin/link.h>

#include <stdlib.h>
#include <string.h>

enum { STAGE_COUNT = BURIN_STAGE_FRAGMENT + 1, MAX_SOURCES = 7 };

typedef struct heap {
    size_t calls, live;
    size_t first_failure, last_failure; /* These calls fail, counted from 1. */
} heap;

static void *heap_allocate(void *user, size_t size)
{
    heap *self = user;
    self->calls++;
    if (self->calls >= self->first_failure && self->calls <= self->last_failure)
        return NULL;
    self->live++;
    return memset(test_malloc(size), 0xa5, size);
}

static void heap_release(void *user, void *memory)
{
    heap *self = user;
    self->live--;
    test_free(memory);
}

static size_t stem_length(const char *name)
{
    return strlen(name) - strlen(".vert.spv");
}

/* Takes the modules of one pipeline from `*next`, with state that enables every pass. */
static burin_pipeline *take_pipeline(const module **next)
{
    const char *first = (*next)->name;
    const uint32_t write_mask = 0xf;
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    for (; (*next)->name && strncmp((*next)->name, first, stem_length(first) + 1) == 0; ++*next)
        assert_int_equal(
            burin_pipeline_add(pipeline, (*next)->name, (*next)->words, (*next)->count, "main"),
            BURIN_OK);
    assert_int_equal(burin_pipeline_set_topology(pipeline, BURIN_TOPOLOGY_TRIANGLES), BURIN_OK);
    assert_int_equal(burin_pipeline_set_polygon_mode(pipeline, BURIN_POLYGON_MODE_FILL), BURIN_OK);
    assert_int_equal(burin_pipeline_set_attachments(pipeline, &write_mask, 1), BURIN_OK);
    assert_int_equal(burin_pipeline_promise(pipeline, BURIN_PROMISE_SHARED_UNIFORMS, true),
                     BURIN_OK);
    return pipeline;
}

static const module *find(const char *name)
{
    const module *found = modules;
    while (found->name && !strstr(found->name, name))
        found++;
    assert_non_null(found->name);
    return found;
}

/* With no `expected`, there must be no stages. */
static void expect_stages(const burin_context *context, const burin_context *expected)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        size_t count = 1;
        size_t expected_count = 1;
        const uint32_t *words = burin_linked_stage(context, stage, &count);
        const uint32_t *expected_words = burin_linked_stage(expected, stage, &expected_count);
        assert_int_equal(count, expected_count);
        assert_true(count ? memcmp(words, expected_words, count * sizeof *words) == 0 : !words);
    }
}

/* Returns false once the call makes fewer than `nth` allocations. */
static bool fail_nth(const burin_pipeline *pipeline, const burin_options *options,
                     const burin_context *expected, size_t nth, bool stays_exhausted)
{
    heap memory = {0};
    burin_context *context =
        burin_context_create(&(burin_allocator){heap_allocate, heap_release, &memory});
    memory.first_failure = memory.calls + nth;
    memory.last_failure = stays_exhausted ? SIZE_MAX : memory.first_failure;
    const burin_status status = burin_link(context, options, pipeline);
    const bool has_failed = memory.calls >= memory.first_failure;
    assert_int_equal(status, has_failed ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK);
    assert_true(!has_failed || strstr(burin_context_message(context), "out of memory"));
    expect_stages(context, has_failed ? NULL : expected);

    memory.last_failure = 0;
    assert_int_equal(burin_link(context, options, pipeline), BURIN_OK);
    expect_stages(context, expected);
    burin_context_destroy(context);
    assert_int_equal(memory.live, 0);
    return has_failed;
}

static void fail_each_allocation(const burin_options *options, bool stays_exhausted)
{
    size_t failures = 0;
    burin_context *expected = burin_context_create(NULL);
    for (const module *next = modules; next->name;) {
        burin_pipeline *pipeline = take_pipeline(&next);
        assert_int_equal(burin_link(expected, options, pipeline), BURIN_OK);
        for (size_t nth = 1; fail_nth(pipeline, options, expected, nth, stays_exhausted);
             nth = next_allocation(nth))
            failures++;
        burin_pipeline_destroy(pipeline);
    }
    burin_context_destroy(expected);
    print_message("failed %zu allocations\n", failures);
    assert_int_not_equal(failures, 0);
}

static void one_allocation_fails(void **state)
{
    (void)state;
    fail_each_allocation(NULL, false);
}

static void memory_stays_exhausted_under_each_pass(void **state)
{
    (void)state;
    burin_options *options = burin_options_create(NULL);
    burin_options_set_passes(options,
                             "io-to-temporaries(modes=input+output),split-io-arrays,scalarize-io,"
                             "link-tess,remove-point-size,remove-color-outputs,simplify,"
                             "lower-viewport-to-zero,propagate-varyings,remove-unused-varyings,"
                             "vectorize-io,compact-varyings");
    fail_each_allocation(options, true);
    burin_options_destroy(options);
}

static void output_outlasts_other_calls_and_may_be_linked_again(void **state)
{
    (void)state;
    const module *first = find("/packing.");
    burin_pipeline *pipeline = take_pipeline(&first);
    burin_context *context = burin_context_create(NULL);
    burin_context *other = burin_context_create(NULL);
    assert_int_equal(burin_link(context, NULL, pipeline), BURIN_OK);
    free(optimised_in(context, NULL, modules).words);

    burin_pipeline *again = burin_pipeline_create(NULL);
    for (int stage = STAGE_COUNT - 1; stage >= 0; stage--) {
        size_t count = 0;
        const uint32_t *words = burin_linked_stage(context, stage, &count);
        assert_int_equal(words != NULL,
                         stage == BURIN_STAGE_VERTEX || stage == BURIN_STAGE_FRAGMENT);
        if (words)
            burin_pipeline_add(again, NULL, words, count, NULL);
    }
    assert_int_equal(burin_link(other, NULL, again), BURIN_OK);
    assert_int_equal(burin_link(context, NULL, again), BURIN_OK);
    expect_stages(context, other);
    burin_pipeline_destroy(again);
    burin_pipeline_destroy(pipeline);
    burin_context_destroy(other);
    burin_context_destroy(context);
}

static void expect_failure(const module *a, size_t count, const module *b, burin_status status,
                           const char *message)
{
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    burin_context *context = burin_context_create(NULL);
    burin_pipeline_add(pipeline, "first", a->words, a->count, NULL);
    assert_int_equal(burin_link(context, NULL, pipeline), BURIN_OK);
    burin_pipeline_add(pipeline, NULL, b->words, count ? count : b->count, NULL);
    assert_int_equal(burin_link(context, NULL, pipeline), status);
    if (!strstr(burin_context_message(context), message))
        fail_msg("%s", burin_context_message(context));
    expect_stages(context, NULL);
    burin_context_destroy(context);
    burin_pipeline_destroy(pipeline);
}

static void failures_name_their_modules(void **state)
{
    (void)state;
    const module *vertex = find("/points.vert");
    expect_failure(vertex, 0, vertex, BURIN_ERROR_INVALID_ARGUMENT, "first and module 2 are both");
    expect_failure(vertex, 0, find("/feedback.frag"), BURIN_ERROR_INVALID_ARGUMENT,
                   "'also_read' of module 2 has no output in first");
    expect_failure(vertex, 3, vertex, BURIN_ERROR_INVALID_MODULE, "module 2: word");
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    const burin_status bad = BURIN_ERROR_INVALID_ARGUMENT;
    const uint32_t masks[33] = {0x10};
    burin_context *context = burin_context_create(NULL);
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    assert_null(burin_linked_stage(context, BURIN_STAGE_VERTEX, NULL));
    assert_int_equal(burin_link(NULL, NULL, pipeline), bad);
    assert_int_equal(burin_link(context, NULL, NULL), bad);
    assert_int_equal(burin_link(context, NULL, pipeline), bad);
    assert_null(burin_linked_stage(context, (burin_stage)STAGE_COUNT, NULL));
    assert_int_equal(burin_pipeline_add(pipeline, NULL, NULL, 1, NULL), bad);
    for (int i = 0; i <= MAX_SOURCES; i++)
        assert_int_equal(burin_pipeline_add(pipeline, NULL, masks, 1, NULL),
                         i < MAX_SOURCES ? BURIN_OK : bad);
    assert_int_equal(burin_pipeline_set_topology(pipeline, (burin_topology)5), bad);
    assert_int_equal(burin_pipeline_set_polygon_mode(pipeline, (burin_polygon_mode)4), bad);
    assert_int_equal(burin_pipeline_set_attachments(pipeline, masks, 1), bad);
    assert_int_equal(burin_pipeline_set_attachments(pipeline, masks + 1, 32), BURIN_OK);
    assert_int_equal(burin_pipeline_set_attachments(pipeline, masks, 33), bad);
    assert_int_equal(burin_pipeline_promise(pipeline, (burin_promise)2, true), bad);
    assert_int_equal(burin_pipeline_promise(NULL, BURIN_PROMISE_SHARED_UNIFORMS, true), bad);
    burin_pipeline_destroy(pipeline);
    burin_context_destroy(context);

    heap memory = {.first_failure = 1, .last_failure = 1};
    assert_null(burin_pipeline_create(&(burin_allocator){heap_allocate, heap_release, &memory}));
    burin_pipeline_destroy(NULL);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_allocation_fails),
        cmocka_unit_test(memory_stays_exhausted_under_each_pass),
        cmocka_unit_test(output_outlasts_other_calls_and_may_be_linked_again),
        cmocka_unit_test(failures_name_their_modules),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    load_modules(count, arguments);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_modules();
    return failures != 0;
}
