/* The SPIR-V writer's driver. Writes the functions, then the globals that they turned out to need,
 * and joins the sections. */
#include "formats/spirv/spirv.h"
#include "formats/spirv/writer.h"

#include <string.h>

static void join_sections(const burin_writer *w, burin_arena *output, const uint32_t **words,
                          size_t *count)
{
    size_t total = BURIN_SPIRV_HEADER_WORDS;
    for (unsigned i = 0; i < BURIN_SECTION_COUNT; i++)
        total += w->sections[i].count;
    uint32_t *out = burin_arena_allocate(output, total, sizeof *out);
    if (!out)
        return;
    *words = out;
    *count = total;

    const uint32_t header[] = {BURIN_SPIRV_MAGIC, w->m->version, w->m->generator, w->bound, 0};
    memcpy(out, header, sizeof header);
    out += BURIN_SPIRV_HEADER_WORDS;
    for (unsigned i = 0; i < BURIN_SECTION_COUNT; i++) {
        if (w->sections[i].count)
            memcpy(out, w->sections[i].items, w->sections[i].count * sizeof *out);
        out += w->sections[i].count;
    }
}

/* Marks each function that has the mode. */
static bool has_fast_math_defaults(const burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_EXECUTION_MODE_ID))
        return false;
    burin_for_functions(func, m)
        burin_at(m, func)->mark = false;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID &&
            burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_FP_FAST_MATH_DEFAULT)
            burin_at(m, burin_arg(m, ref, 0))->mark = true;
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT &&
            !burin_at(m, burin_arg(m, ref, BURIN_ENTRY_FUNCTION))->mark)
            return false;
    return true;
}

/* Gives each section about enough room, so that few are copied as they grow. */
static void reserve_sections(burin_writer *w)
{
    enum { USUAL_WORDS = 32, ANNOTATION_WORDS = 128 };
    const burin_module *m = w->m;
    uint32_t *room =
        burin_arena_allocate(m->scratch, BURIN_SECTION_COUNT, USUAL_WORDS * sizeof *room);
    for (size_t i = 0; room && i < BURIN_SECTION_COUNT; i++)
        w->sections[i] = (burin_words){room + i * USUAL_WORDS, 0, USUAL_WORDS};
    const size_t global_words = (size_t)m->interned_count * 5 + 64;
    (void)burin_reserve(m->scratch, w->sections[BURIN_SECTION_NAMES], ANNOTATION_WORDS);
    (void)burin_reserve(m->scratch, w->sections[BURIN_SECTION_ANNOTATIONS], ANNOTATION_WORDS);
    (void)burin_reserve(m->scratch, w->sections[BURIN_SECTION_CODE], 2 * (size_t)m->count);
    (void)burin_reserve(m->scratch, w->sections[BURIN_SECTION_GLOBALS], global_words);
    (void)burin_reserve(m->scratch, w->wanted, m->interned_count + 16);
}

static bool write_module(burin_module *m, uint32_t first_id, bool skips_fast_paths,
                         burin_arena *output, const uint32_t **words, size_t *count)
{
    burin_arena_mark mark = m->scratch->top;
    burin_writer w = {.m = m,
                      .bound = first_id,
                      .has_fast_math_defaults = has_fast_math_defaults(m),
                      .skips_fast_paths = skips_fast_paths};
    reserve_sections(&w);
    unsigned flags = 0;
    for (burin_inst *inst = m->insts, *end = inst + m->count; inst < end; inst++) {
        inst->mark = 0;
        flags |= inst->flags;
    }
    w.has_recursive_types = flags & BURIN_RECURSIVE;

    burin_check_code_sizes(m);
    burin_for_functions(func, m)
        burin_write_function(&w, func);
    if (!burin_failed(m))
        burin_write_globals(&w);
    if (!burin_failed(m))
        join_sections(&w, output, words, count);
    burin_arena_release(m->scratch, mark);
    return !burin_failed(m);
}

bool burin_write_spirv(burin_module *m, burin_arena *output, const uint32_t **words, size_t *count)
{
    return write_module(m, 1, false, output, words, count);
}

bool burin_write_spirv_from(burin_module *m, uint32_t first_id, burin_arena *output,
                            const uint32_t **words, size_t *count)
{
    return write_module(m, first_id, false, output, words, count);
}

bool burin_write_spirv_without_fast_paths(burin_module *m, burin_arena *output,
                                          const uint32_t **words, size_t *count)
{
    return write_module(m, 1, true, output, words, count);
}
