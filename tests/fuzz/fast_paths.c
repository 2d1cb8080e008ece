/* Holds the fast paths of the SPIR-V reader and writer to the general paths, on valid and invalid
 * modules alike. */
#include "fuzz.h"

#include "formats/spirv/spirv.h"
#include "ir/ir.h"
#include "passes/lower/exits.h"

#include <stdio.h>
#include <string.h>

static void expect_same_bytes(const char *step, const void *fast, size_t fast_size,
                              const void *general, size_t general_size)
{
    if (fast_size != general_size || (fast_size && memcmp(fast, general, fast_size) != 0))
        report_finding(step, "the fast and the general path give different results");
}

/* Returns true if both have succeeded. */
static bool expect_same_report(const char *step, const burin_module *fast,
                               const burin_module *general)
{
    if (fast->report->status != general->report->status ||
        strcmp(fast->report->message, general->report->message) != 0) {
        fprintf(stderr, "general path: %s\n", general->report->message);
        report_finding(step, fast->report->message);
    }
    return !burin_failed(fast);
}

static bool compare_readers(burin_context *const contexts[2], const uint32_t *words, size_t count)
{
    burin_module *fast = burin_module_of(contexts[0]);
    burin_module *general = burin_module_of(contexts[1]);
    burin_read_spirv(fast, words, count);
    burin_read_spirv_without_fast_paths(general, words, count);
    if (!expect_same_report("comparing readers", fast, general))
        return false;

    const void *bytes[2] = {0};
    size_t sizes[2] = {0};
    for (unsigned i = 0; i < 2; i++)
        burin_store_binary(contexts[i], true, &bytes[i], &sizes[i]);
    expect_same_bytes("comparing readers", bytes[0], sizes[0], bytes[1], sizes[1]);
    return expect_same_report("saving what was read", fast, general);
}

static void lower_exits(burin_module *m)
{
    burin_for_functions(func, m)
        burin_lower_exits(m, func);
}

static void compare_writers(burin_module *fast, burin_module *general)
{
    burin_arena output = {.allocator = burin_allocator_or_default(NULL), .report = fast->report};
    const uint32_t *words[2] = {0};
    size_t counts[2] = {0};
    lower_exits(fast);
    lower_exits(general);
    burin_write_spirv(fast, &output, &words[0], &counts[0]);
    burin_write_spirv_without_fast_paths(general, &output, &words[1], &counts[1]);
    if (expect_same_report("comparing writers", fast, general))
        expect_same_bytes("comparing writers", words[0], counts[0] * sizeof(uint32_t), words[1],
                          counts[1] * sizeof(uint32_t));
    burin_arena_destroy(&output);
}

void compare_fast_paths(const uint32_t *words, size_t count)
{
    burin_context *const contexts[2] = {burin_context_create(NULL), burin_context_create(NULL)};
    if (compare_readers(contexts, words, count))
        compare_writers(burin_module_of(contexts[0]), burin_module_of(contexts[1]));
    burin_context_destroy(contexts[0]);
    burin_context_destroy(contexts[1]);
}
