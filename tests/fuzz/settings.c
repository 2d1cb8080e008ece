/* Fuzzes target and state files. An input is a target, a zero and a state. A pair that is accepted
 * is then put to use, since a number may be well formed and still be too much for a pass. */
#include "fuzz.h"
#include "link_state.h"
#include "target/target.h"
#include "targets.h"
#include "tokens.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Each holds an array of words, named after its file. */
#include "comp.h"
#include "frag.h"
#include "vert.h"

#define WORDS(module) module, sizeof(module) / sizeof *(module)

/* The name of a file that holds these bytes until the next call. */
static const char *file_of(const uint8_t *bytes, size_t size)
{
    static FILE *file;
    static char path[32];
    file = file ? file : tmpfile();
    if (!file || ftruncate(fileno(file), 0) != 0 ||
        pwrite(fileno(file), bytes, size, 0) != (ssize_t)size)
        report_finding("preparing", "cannot write a temporary file");
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

static void lower(burin_context *context, const burin_options *options, const uint32_t *words,
                  size_t count)
{
    if (burin_load_spirv(context, words, count) != BURIN_OK)
        report_finding("preparing", burin_context_message(context));
    if (check_step(context, burin_transform(context, options, NULL), "lowering"))
        expect_valid(context, "validating what was lowered");
}

static void apply(const burin_target *target, burin_pipeline *pipeline, size_t variety)
{
    burin_context *context = create_capped_context();
    burin_options *options = burin_options_create(NULL);
    burin_options_set_target(options, target);
    burin_options_set_pipeline(options, pipeline);
    accepted_count++;
    if (variety % 4 == 0) {
        lower(context, options, WORDS(vert));
    } else if (variety % 4 == 1) {
        lower(context, options, WORDS(frag));
    } else if (variety % 4 == 2) {
        lower(context, options, WORDS(comp));
    } else {
        burin_pipeline_add(pipeline, NULL, WORDS(vert), NULL);
        burin_pipeline_add(pipeline, NULL, WORDS(frag), NULL);
        check_step(context, burin_link(context, options, pipeline), "linking");
    }
    burin_options_destroy(options);
    burin_context_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *zero = size ? memchr(data, 0, size) : NULL;
    if (!zero)
        return 0;
    const size_t target_size = (size_t)(zero - data);
    burin_target *target = load_target(file_of(data, target_size));
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    if (load_link_state(file_of(zero + 1, size - target_size - 1), pipeline) && target)
        apply(target, pipeline, size);
    burin_pipeline_destroy(pipeline);
    burin_target_destroy(target);
    return 0;
}

static const char *any_word(uint64_t *random)
{
    static const char *const words[] = {
        "true",     "false",    "null",     "[]",       "{}",         "1e99",    "scalar",
        "vec4",     "none",     "global32", "global64", "global2x32", "bounded", "packed",
        "offset32", "offset64", "generic",  "logical",  "mutable",    "sampler", "storage_buffer"};
    if (random_below(random, 4))
        return words[random_below(random, sizeof words / sizeof *words)];
    return burin_feature_names[random_below(random, BURIN_FEATURE_COUNT)];
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_tokens(data, size, room, seed, any_word);
}
