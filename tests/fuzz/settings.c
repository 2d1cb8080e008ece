/* Fuzzes the JSON files that users write. What is accepted is then put to use, since a number may
 * be well formed and still be too much for a pass. An input is a letter and some files, with a zero
 * before each file:
 *
 *   t        a target, a state and a binding map
 *   v        a list of variants
 *   c, f, p  the inputs of `burin run`, for a compute shader, a fragment shader or a pipeline
 */
#include "binding_map.h"
#include "fuzz.h"
#include "link_state.h"
#include "pipeline/translate.h"
#include "png_file.h"
#include "report.h"
#include "subcommand.h"
#include "target/target.h"
#include "targets.h"
#include "tokens.h"
#include "variant_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each holds an array of words, named after its file. */
#include "comp.h"
#include "frag.h"
#include "vert.h"

#define WORDS(module) module, sizeof(module) / sizeof *(module)

enum { FIRST, SECOND, THIRD, VERTEX, FRAGMENT, COMPUTE, PICTURE, FILE_COUNT };

static char folder[] = "/tmp/burin-fuzz-XXXXXX";
static char paths[FILE_COUNT][sizeof folder + 16];

static void write_file(size_t index, const void *bytes, size_t size)
{
    /* Some file systems flush a file that is truncated and written again, which is slow. */
    remove(paths[index]);
    FILE *file = fopen(paths[index], "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        report_finding("preparing", "cannot write a temporary file");
}

static void remove_files(void)
{
    for (size_t i = 0; i < FILE_COUNT; i++)
        remove(paths[i]);
    rmdir(folder);
}

static void create_files(void)
{
    static const char *const names[FILE_COUNT] = {"first.json", "second.json", "third.json",
                                                  "vert.spv",   "frag.spv",    "comp.spv",
                                                  "picture.png"};
    /* `burin run` prints its results. */
    if (!mkdtemp(folder) || !freopen("/dev/null", "w", stdout))
        report_finding("preparing", "cannot make a temporary folder");
    atexit(remove_files);
    for (size_t i = 0; i < FILE_COUNT; i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    write_file(VERTEX, vert, sizeof vert);
    write_file(FRAGMENT, frag, sizeof frag);
    write_file(COMPUTE, comp, sizeof comp);
    pixels picture = {.width = 4, .height = 6};
    allocate_pixels(&picture);
    write_png_file(paths[PICTURE], &picture);
    free(picture.bytes);
}

/* Returns how many files the input has. */
static size_t write_input(const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    size_t count = 0;
    for (const uint8_t *zero = memchr(data, 0, size); zero && count <= THIRD; count++) {
        const uint8_t *start = zero + 1;
        zero = memchr(start, 0, (size_t)(end - start));
        write_file(count, start, (size_t)((zero ? zero : end) - start));
    }
    return count;
}

static void load(burin_context *context, const uint32_t *words, size_t count)
{
    if (burin_load_spirv(context, words, count) != BURIN_OK)
        report_finding("preparing", burin_context_message(context));
}

static void transform(burin_context *context, const burin_options *options)
{
    if (check_step(context, burin_transform(context, options, NULL), "transforming"))
        expect_valid(context, "validating what was transformed");
}

static void apply(const burin_options *options, burin_pipeline *pipeline, size_t variety)
{
    burin_context *context = create_capped_context();
    burin_translation out;
    if (variety % 4 == 0)
        load(context, WORDS(vert));
    else if (variety % 4 == 1)
        load(context, WORDS(frag));
    else if (variety % 4 == 2)
        load(context, WORDS(comp));

    if (variety % 4 == 3) {
        burin_pipeline_add(pipeline, NULL, WORDS(vert), NULL);
        burin_pipeline_add(pipeline, NULL, WORDS(frag), NULL);
        check_step(context, burin_link(context, options, pipeline), "linking");
    } else if (variety % 5 < 2) {
        const burin_language language = variety % 5 ? BURIN_LANGUAGE_DXIL : BURIN_LANGUAGE_WGSL;
        check_step(context, burin_translate_held(context, options, language, NULL, &out),
                   "translating");
    } else {
        transform(context, options);
    }
    burin_context_destroy(context);
}

static bool try_target(size_t variety)
{
    const request asked = {.arguments = &(argument){0}, .values[FLAG_BINDINGS] = paths[THIRD]};
    burin_target *target = load_target(paths[FIRST]);
    burin_pipeline *pipeline = burin_pipeline_create(NULL);
    burin_binding_map *map = NULL;
    const bool is_accepted =
        target && load_link_state(paths[SECOND], pipeline) && load_binding_map(&asked, &map);
    if (is_accepted) {
        burin_options *options = burin_options_create(NULL);
        burin_options_set_target(options, target);
        burin_options_set_pipeline(options, pipeline);
        burin_options_set_binding_map(options, map);
        apply(options, pipeline, variety);
        burin_options_destroy(options);
    }
    burin_binding_map_destroy(map);
    burin_pipeline_destroy(pipeline);
    burin_target_destroy(target);
    return is_accepted;
}

static bool try_variants(void)
{
    json_t *list = load_variant_list(paths[FIRST]);
    if (!list)
        return false;
    burin_context *context = create_capped_context();
    for (size_t i = 0; i < json_array_size(list); i++) {
        burin_options *options = burin_options_create(NULL);
        set_variant_constants(options, json_array_get(list, i));
        load(context, WORDS(comp));
        transform(context, options);
        burin_options_destroy(options);
    }
    burin_context_destroy(context);
    json_decref(list);
    return true;
}

/* `second` may be NULL. */
static bool try_run(char *first, char *second)
{
    char *words[] = {"run", "--max-steps=5000", "--inputs", paths[FIRST], first, second, NULL};
    request asked;
    if (!parse_arguments(words, &asked))
        report_finding("preparing", "the arguments are wrong");
    const int status = run_command.run(&asked);
    free(asked.arguments);
    return status == STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!*paths[FIRST])
        create_files();
    /* With a slash, an input could name a file outside the folder. */
    const size_t count = size && !memchr(data, '/', size) ? write_input(data, size) : 0;
    if (count == 3 && *data == 't')
        accepted_count += try_target(size);
    else if (count == 1 && *data == 'v')
        accepted_count += try_variants();
    else if (count == 1 && *data == 'c')
        accepted_count += try_run(paths[COMPUTE], NULL);
    else if (count == 1 && *data == 'f')
        accepted_count += try_run(paths[FRAGMENT], NULL);
    else if (count == 1 && *data == 'p')
        accepted_count += try_run(paths[VERTEX], paths[FRAGMENT]);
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
