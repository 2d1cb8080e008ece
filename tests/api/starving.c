/* Runs out of memory deep inside every pass: on each case of the .bir files that are named, and on
 * each SPIR-V module at each target. The call must say so, and leak nothing.
 *
 * An allocation fails if no earlier one had the same callers. Under ASan, where each piece of an
 * arena is an allocation, that reaches every place that allocates. A module's arrays grow too
 * seldom for this, so they are also cut short, to stop a pass at one record after another.
 * --thorough stops at many more. */
#include "burin/target.h"
#include "harness.h"
#include "heap.h"
#include "interp/verify/verify.h"
#include "pipeline/pipeline.h"

#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS = 12, STACK_SLOTS = 1 << 16, MAX_BYTES = 1 << 18, LONGEST_LIST = 512 };

enum { MAX_STEPS = 20000 };

typedef struct specimen {
    const char *name;
    const void *bytes;
    size_t size;
    bool is_text;
    burin_options *options;
} specimen;

/* What a run that lacks nothing does. */
typedef struct survey {
    heap memory;
    uint32_t growth[2]; /* Of the records, and of the pool. */
    size_t novel[STACK_SLOTS];
    size_t novel_count;
} survey;

static char **paths;
static uint32_t stops_in_a_case = 12, stops_in_a_module = 3;
static size_t failed_allocations, failed_records;

static bool has_new_callers(void)
{
    static uint64_t seen[STACK_SLOTS];
    static size_t seen_count;
    void *callers[CALLERS];
    uint64_t hash = 1;
    for (int i = backtrace(callers, CALLERS); i-- > 0;)
        hash = (hash ^ (uintptr_t)callers[i]) * UINT64_C(0x9e3779b97f4a7c15);
    size_t at = (size_t)(hash >> 32) % STACK_SLOTS;
    while (seen[at] && seen[at] != hash)
        at = (at + 1) % STACK_SLOTS;
    const bool is_new = !seen[at];
    seen[at] = hash;
    seen_count += is_new;
    assert_true(seen_count < STACK_SLOTS);
    return is_new;
}

static void *allocate_and_note(void *user, size_t size)
{
    survey *found = user;
    if (has_new_callers())
        found->novel[found->novel_count++] = found->memory.calls + 1;
    return allocator_of(&found->memory).allocate(&found->memory, size);
}

static burin_status load(burin_context *context, const specimen *input)
{
    return input->is_text ? burin_load_text(context, input->bytes, input->size)
                          : burin_load_spirv(context, input->bytes, input->size / sizeof(uint32_t));
}

static burin_status interpret(const burin_module *m)
{
    const burin_verify_options how = {.trials = 1, .subgroup_size = 8, .max_steps = MAX_STEPS};
    const burin_verdict verdict = burin_verify_modules(m, m, &how);
    return strstr(verdict.text, "out of memory") ? BURIN_ERROR_OUT_OF_MEMORY : BURIN_OK;
}

static burin_status transform_and_store(burin_context *context, const specimen *input)
{
    const char *text = NULL;
    const void *bytes = NULL;
    const uint32_t *words = NULL;
    size_t size = 0;
    burin_status status = burin_transform(context, input->options, NULL);
    if (status == BURIN_OK && !input->is_text)
        status = interpret(burin_module_of(context));
    status = status ? status : burin_store_text(context, &text, &size);
    status = status ? status : burin_store_binary(context, true, &bytes, &size);
    return status ? status : burin_store_spirv(context, &words, &size);
}

static void finish(burin_context *context, burin_status status, const heap *memory,
                   const specimen *input)
{
    if ((status == BURIN_ERROR_OUT_OF_MEMORY) != (memory->refusals > 0))
        fail_msg("%s: status %d after %zu refusals in %zu allocations: %s", input->name, status,
                 memory->refusals, memory->calls, burin_context_message(context));
    burin_context_destroy(context);
    assert_int_equal(memory->live, 0);
}

static void take_survey(const specimen *input, survey *found)
{
    found->memory = (heap){0};
    found->novel_count = 0;
    burin_allocator allocator = allocator_of(&found->memory);
    allocator.allocate = allocate_and_note;
    burin_context *context = burin_context_create(&allocator);
    const burin_module *m = burin_module_of(context);
    if (load(context, input) != BURIN_OK)
        fail_msg("%s: %s", input->name, burin_context_message(context));
    const uint32_t records = m->count;
    const uint32_t words = m->pool_count;
    const burin_status status = transform_and_store(context, input);
    found->growth[0] = m->count > records ? m->count - records : 0;
    found->growth[1] = m->pool_count > words ? m->pool_count - words : 0;
    finish(context, status, &found->memory, input);
}

static void fail_allocation(const specimen *input, size_t nth)
{
    heap memory = {.first_failure = nth, .last_failure = nth};
    const burin_allocator allocator = allocator_of(&memory);
    burin_context *context = burin_context_create(&allocator);
    burin_status status = context ? load(context, input) : BURIN_ERROR_OUT_OF_MEMORY;
    status = status ? status : transform_and_store(context, input);
    assert_int_equal(memory.refusals, 1);
    finish(context, status, &memory, input);
    failed_allocations++;
}

static void leave_room(const specimen *input, uint32_t room, bool in_pool)
{
    heap memory = {0};
    const burin_allocator allocator = allocator_of(&memory);
    burin_context *context = burin_context_create(&allocator);
    burin_module *m = burin_module_of(context);
    assert_int_equal(load(context, input), BURIN_OK);
    uint32_t *capacity = in_pool ? &m->pool_capacity : &m->capacity;
    const uint32_t wanted = room + (in_pool ? m->pool_count : m->count);
    assert_true(burin_grow_pool(m, room));
    while (*capacity < wanted) {
        const uint32_t count = m->count;
        m->count = m->capacity;
        assert_true(burin_grow_insts(m));
        m->count = count;
    }
    *capacity = wanted;
    memory.failing_size = (size_t)2 * wanted * (in_pool ? sizeof *m->pool : sizeof *m->insts);
    finish(context, transform_and_store(context, input), &memory, input);
    failed_records += memory.refusals > 0;
}

static void starve(const specimen *input, uint32_t stops)
{
    static survey found;
    take_survey(input, &found);
    for (size_t i = 0; i < found.novel_count; i++)
        fail_allocation(input, found.novel[i]);
    for (int in_pool = 0; in_pool < 2; in_pool++) {
        const uint32_t step = 1 + found.growth[in_pool] / stops;
        for (uint32_t room = step / 2; room < found.growth[in_pool]; room += step)
            leave_room(input, room, in_pool);
    }
    burin_options_destroy(input->options);
}

static void starve_module(const char *path, const void *words, size_t size)
{
    static const char *const targets[] = {"vulkan", "portable", "scalar", "vec4"};
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        burin_target *target = NULL;
        burin_options *options = burin_options_create(NULL);
        assert_int_equal(burin_target_create(NULL, targets[i], &target), BURIN_OK);
        assert_int_equal(burin_options_set_target(options, target), BURIN_OK);
        burin_target_destroy(target);
        starve(&(specimen){path, words, size, false, options}, stops_in_a_module);
    }
}

/* As tests/passes/test_passes.py reads a case. */
static void starve_case(const char *path, const char *text)
{
    static const char directive[] = "; RUN: ";
    char passes[LONGEST_LIST];
    const char *name = strrchr(path, '/') + 1;
    snprintf(passes, sizeof passes, "%.*s", (int)strcspn(name, "."), name);
    for (const char *run = strstr(text, directive); run; run = strstr(run, directive)) {
        run += strlen(directive);
        snprintf(passes, sizeof passes, "%.*s", (int)strcspn(run, "\n"), run);
    }
    burin_options *options = burin_options_create(NULL);
    assert_int_equal(burin_options_set_passes(options, passes), BURIN_OK);
    starve(&(specimen){path, text, strlen(text), true, options}, stops_in_a_case);
}

static void starve_cases(const char *path, const char *file)
{
    static const char divider[] = "\n; ----";
    static char text[MAX_BYTES];
    const char *first = strstr(file, divider + 1) == file ? file : strstr(file, divider);
    if (!first)
        starve_case(path, file);
    for (const char *start = first, *end = NULL; start; start = end) {
        end = strstr(start + 1, divider);
        snprintf(text, sizeof text, "%.*s%.*s\n", (int)(first - file), file,
                 (int)(end ? (size_t)(end - start) : strlen(start)), start);
        starve_case(path, text);
    }
}

static void every_pass_may_run_out(void **state)
{
    (void)state;
    static uint32_t content[MAX_BYTES / sizeof(uint32_t)];
    for (char **path = paths; *path; path++) {
        FILE *file = fopen(*path, "rb");
        assert_non_null(file);
        const size_t size = fread(content, 1, sizeof content - 2, file);
        assert_true(feof(file));
        fclose(file);
        ((char *)content)[size] = '\0';
        if (strcmp(strrchr(*path, '.'), ".bir") == 0)
            starve_cases(*path, (char *)content);
        else
            starve_module(*path, content, size);
    }
    print_message("failed %zu allocations and %zu records\n", failed_allocations, failed_records);
    assert_int_not_equal(failed_allocations, 0);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pass_may_run_out)};
    const bool is_thorough = count > 1 && strcmp(arguments[1], "--thorough") == 0;
    if (is_thorough)
        stops_in_a_case = stops_in_a_module = 200;
    paths = arguments + 1 + is_thorough;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
