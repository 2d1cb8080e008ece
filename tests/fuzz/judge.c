/* What counts as a finding, beside all that the sanitizers and the assertions catch. */
#include "fuzz.h"

#include "ir/validate.h"
#include "pipeline/resources.h"
#include "pipeline/translate.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_BYTES = 128 << 20 };

size_t accepted_count;
static size_t bytes_in_use;

void report_finding(const char *step, const char *message)
{
    fprintf(stderr, "finding: %s: %s\n", step, message);
    abort();
}

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate_counted(void *user, size_t size)
{
    (void)user;
    if (size > MAX_BYTES - bytes_in_use)
        report_finding("allocating", "a small input takes too much memory");
    header *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    block->size = size;
    bytes_in_use += size;
    return block + 1;
}

static void release_counted(void *user, void *memory)
{
    (void)user;
    header *block = (header *)memory - 1;
    bytes_in_use -= block->size;
    free(block);
}

burin_context *create_capped_context(void)
{
    if (bytes_in_use)
        report_finding("destroying", "the last context left memory behind");
    return burin_context_create(&(burin_allocator){allocate_counted, release_counted, NULL});
}

static bool is_one_printable_line(const char *text)
{
    for (const char *next = text; *next; next++)
        if ((unsigned char)*next < ' ' || *next == 0x7f)
            return false;
    return *text;
}

bool check_step(const burin_context *context, burin_status status, const char *step)
{
    const char *message = burin_context_message(context);
    const bool blames_input = status == BURIN_ERROR_INVALID_MODULE ||
                              status == BURIN_ERROR_UNSUPPORTED ||
                              status == BURIN_ERROR_INVALID_ARGUMENT;
    if (status != BURIN_OK && !(blames_input && is_one_printable_line(message)))
        report_finding(step, message);
    return status == BURIN_OK;
}

void expect_valid(burin_context *context, const char *step)
{
    burin_ref culprit = 0;
    if (!burin_validate(burin_module_of(context), &culprit))
        report_finding(step, burin_context_message(context));
}

static burin_options *options_for(bool is_thorough)
{
    burin_options *options = burin_options_create(NULL);
    burin_options_set(options, BURIN_OPTION_SMALL, is_thorough);
    burin_options_set(options, BURIN_OPTION_STRIP_DEBUG, is_thorough);
    burin_options_set(options, BURIN_OPTION_FREEZE, is_thorough);
    return options;
}

static bool optimise(burin_context *context, bool is_thorough)
{
    burin_options *options = options_for(is_thorough);
    const burin_status status = burin_transform(context, options, NULL);
    burin_options_destroy(options);
    return check_step(context, status, "optimising");
}

/* A cache must be able to load whatever it was able to store. */
static bool reload(burin_context *context, bool as_text)
{
    const char *text = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    if (!check_step(context,
                    as_text ? burin_store_text(context, &text, &size)
                            : burin_store_binary(context, true, &bytes, &size),
                    "saving"))
        return false;
    if (as_text ? burin_load_text(context, text, size) : burin_load_binary(context, bytes, size))
        report_finding(as_text ? "parsing what was printed" : "loading what was saved",
                       burin_context_message(context));
    return true;
}

static void translate(burin_context *context, burin_language language, bool is_thorough)
{
    burin_translation out;
    burin_options *options = options_for(is_thorough);
    check_step(context, burin_translate_held(context, options, language, NULL, &out),
               "translating");
    burin_options_destroy(options);
}

/* These work on the module as it was read, ahead of any optimisation. */
static bool adapt_resources(burin_context *context)
{
    burin_options *options = burin_options_create(NULL);
    burin_binding_map *map = burin_binding_map_create(NULL);
    burin_binding_map_set(map, BURIN_BINDINGS_SPLIT_SAMPLERS, true);
    burin_binding_map_move_push_constants(map, 0, BURIN_NEXT_BINDING);
    burin_options_set_binding_map(options, map);
    burin_options_set(options, BURIN_OPTION_FLIP_Y, true);
    burin_options_set_passes(options, "lower-robust-access");
    const burin_status status = burin_transform(context, options, NULL);
    burin_options_destroy(options);
    burin_binding_map_destroy(map);
    return check_step(context, status, "adapting resources");
}

/* For one of the targets that no translation uses. */
static void lower(burin_context *context, size_t variety)
{
    static const char *const names[] = {"portable", "scalar", "vec4", "desktop", "minimal"};
    burin_target *target = NULL;
    burin_options *options = options_for(variety % 5 == 0);
    burin_target_create(NULL, names[variety % 13 % (sizeof names / sizeof *names)], &target);
    burin_options_set_target(options, target);
    if (check_step(context, burin_transform(context, options, NULL), "lowering")) {
        expect_valid(context, "validating what was lowered");
        reload(context, variety % 2);
    }
    burin_options_destroy(options);
    burin_target_destroy(target);
}

void exercise_module(burin_context *context, size_t variety)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    accepted_count++;
    expect_valid(context, "validating what was read");
    burin_module *held = burin_module_of(context);
    burin_reflect_in_context(context, &held, 1);
    if (!check_step(context, context->report.status, "reflecting") ||
        (variety % 7 == 0 && !adapt_resources(context)))
        return;
    if ((variety % 8 < 2 && !reload(context, variety % 8)) || !optimise(context, variety % 3 == 0))
        return;
    expect_valid(context, "validating what was optimised");
    if (!check_step(context, burin_store_spirv(context, &words, &count), "writing"))
        return;
    const size_t last_step = variety % 11 % 3;
    if (last_step == 0)
        lower(context, variety);
    else
        translate(context, last_step == 1 ? BURIN_LANGUAGE_DXIL : BURIN_LANGUAGE_WGSL,
                  variety % 5 == 0);
}
