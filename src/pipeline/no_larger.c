/* The passes seldom make a module longer, but none of them knows what the writer will do, and even
 * reading and writing can add words. So the only sure test is on the finished output. */
#include "pipeline/no_larger.h"

#include "formats/spirv/encoding.h"
#include "pipeline/context.h"
#include "pipeline/orders.h"
#include "pipeline/run.h"
#include "support/byte_order.h"

#include <string.h>

static uint32_t *copy_words(burin_arena *arena, burin_spirv_span words)
{
    uint32_t *copy = burin_arena_allocate(arena, words.count, sizeof *copy);
    return copy ? memcpy(copy, words.items, words.count * sizeof *copy) : NULL;
}

/* Writes the module, and copies the words where the next store will not overwrite them. Returns an
 * empty span on failure. */
static burin_spirv_span store_aside(burin_context *context)
{
    burin_spirv_span words = {0};
    if (burin_store_spirv(context, &words.items, &words.count) != BURIN_OK)
        return (burin_spirv_span){0};
    words.items = copy_words(&context->scratch, words);
    return words.items ? words : (burin_spirv_span){0};
}

/* Reads the input again, applies `redo` unless that is NULL, and writes the result. Returns an
 * empty span if that fails; only running out of memory is reported. */
static burin_spirv_span rewrite(burin_context *context, burin_spirv_span input, burin_redo *redo,
                                const void *user, bool shrinks)
{
    burin_spirv_span words = {0};
    if (!burin_failed(&context->module) &&
        burin_load_spirv(context, input.items, input.count) == BURIN_OK &&
        (!redo || redo(&context->passes, user, shrinks)) && !burin_failed(&context->module))
        words = store_aside(context);
    if (context->report.status != BURIN_ERROR_OUT_OF_MEMORY)
        burin_report_clear(&context->report);
    return words;
}

static bool are_same(burin_spirv_span a, burin_spirv_span b)
{
    return a.count && a.count == b.count &&
           memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

/* A bit for each instruction that holds a name or a line, and that nothing can refer to. */
static unsigned debug_bit(uint32_t first_word)
{
    switch (first_word & UINT16_MAX) {
    case OpName:
        return 1;
    case OpMemberName:
        return 2;
    case OpLine:
    case OpNoLine:
        return 4;
    default:
        return 0;
    }
}

/* The reader drops some names and lines by itself, so stripping may have found none to strip. */
static size_t drop_debug_not_in(burin_spirv_span model, uint32_t *words, size_t count)
{
    unsigned wanted = 0;
    for (size_t at = BURIN_SPIRV_HEADER_WORDS; at < model.count; at += model.items[at] >> 16)
        wanted |= debug_bit(model.items[at]);
    size_t kept = BURIN_SPIRV_HEADER_WORDS;
    for (size_t at = kept, length; at < count; at += length) {
        length = words[at] >> 16;
        if (debug_bit(words[at]) & ~wanted)
            continue;
        memmove(words + kept, words + at, length * sizeof *words);
        kept += length;
    }
    return kept;
}

/* `words` is a copy of the input, which may become the result. */
static burin_spirv_span smallest(burin_context *context, uint32_t *words, size_t count,
                                 burin_redo *redo, const void *user)
{
    const burin_spirv_span input = {words, count};
    burin_spirv_span best = store_aside(context);
    if (best.count <= count)
        return best;
    const burin_spirv_span cautious = rewrite(context, input, redo, user, true);
    best = cautious.count && cautious.count < best.count ? cautious : best;
    if (best.count <= count)
        return best;
    const burin_spirv_span asked = rewrite(context, input, redo, user, false);
    if (!are_same(asked, rewrite(context, input, NULL, NULL, false)))
        return best;
    const bool is_swapped = words[0] != BURIN_SPIRV_MAGIC;
    for (size_t i = 0; i < count && is_swapped; i++)
        words[i] = burin_swap_bytes(words[i]);
    return (burin_spirv_span){words, drop_debug_not_in(asked, words, count)};
}

burin_status burin_store_no_larger(burin_context *context, burin_spirv_span input, burin_redo *redo,
                                   const void *user, const uint32_t **out, size_t *out_count)
{
    const burin_arena_mark mark = context->scratch.top;
    /* Reading the input again forgets the plan, which every attempt has in common. */
    const bool has_plan = context->bindings.is_made;
    /* The input may be the last call's output. */
    uint32_t *words = copy_words(&context->scratch, input);
    const burin_spirv_span best =
        words ? smallest(context, words, input.count, redo, user) : (burin_spirv_span){0};
    burin_arena_release(&context->output, (burin_arena_mark){0});
    *out =
        best.count && !burin_failed(&context->module) ? copy_words(&context->output, best) : NULL;
    *out_count = *out ? best.count : 0;
    context->last_output = *out ? BURIN_OUTPUT_WORDS : BURIN_OUTPUT_NONE;
    context->last_words = (burin_spirv_span){*out, *out_count};
    context->bindings.is_made = has_plan;
    burin_arena_release(&context->scratch, mark);
    return context->report.status;
}

/* Lowering counts on optimised code, so on any other it serves only to show that none is needed. */
static bool redo_options(burin_pass_context *c, const void *user, bool shrinks)
{

    burin_options options = *(const burin_options *)user;
    options.small = shrinks;
    if (shrinks && options.has_target)
        return false;
    burin_start_passes(c, &options);
    options.freeze = false;
    options.setting_count = 0;
    /* The input cannot serve as the output if it needs legalising. */
    burin_legalize_values(c);
    burin_legalize_rest(c);
    if (shrinks) {
        burin_run_remove_unreferenced(c, .modes = 0, .functions = true);
        burin_run_sweep(c);
    }
    burin_end_passes(c, &options);
    return true;
}

burin_status burin_store_optimized(burin_context *context, const burin_options *options,
                                   burin_spirv_span input, const uint32_t **out, size_t *out_count)
{
    if (!options || !options->small || options->passes)
        return burin_store_spirv(context, out, out_count);
    return burin_store_no_larger(context, input, redo_options, options, out, out_count);
}
