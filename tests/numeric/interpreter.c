#include "interp/interp.h"
#include "machines.h"
#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>

const bool is_interpreter = true;

static burin_context *context;
static burin_entry_shader shader;

static void require(bool holds)
{
    if (holds)
        return;
    fprintf(stderr, "the interpreter failed: %s\n", burin_context_message(context));
    exit(EXIT_FAILURE);
}

void load_shader(const uint32_t *words, size_t count)
{
    context = context ? context : burin_context_create(NULL);
    require(burin_load_spirv(context, words, count) == BURIN_OK);
    shader.m = burin_module_of(context);
    burin_for_declarations(ref, shader.m)
        shader.entry = burin_op_of(shader.m, ref) == BURIN_OP_ENTRY_POINT ? ref : shader.entry;
}

void run_batch(uint64_t (*operands)[MAX_OPERANDS], uint64_t *results)
{
    burin_arena *arena = shader.m->scratch;
    const burin_arena_mark mark = arena->top;
    burin_resource buffers[] = {
        {.space.binding = 0, .bytes = (const uint8_t *)operands, .size = BATCH * sizeof *operands},
        {.space.binding = 1, .bytes = (const uint8_t *)results, .size = BATCH * sizeof *results},
    };
    burin_inputs world = {
        .arena = arena, .resources = {buffers, 2, 2}, .subgroup_size = BATCH, .groups = {1, 1, 1}};
    burin_trace trace = {0};
    require(
        burin_interpret(&world, &shader, 1, &(burin_run_options){.max_steps = UINT32_MAX}, &trace));
    for (unsigned i = 0; i < BATCH; i++) {
        const burin_place place = {buffers[1].space, i * sizeof *results,
                                   BURIN_SCALAR(BURIN_CLASS_UINT, 8)};
        const burin_cell cell = burin_observe(&world, &trace, place);
        /* No result is expected to have these bits. */
        results[i] = cell.unknown || trace.faults ? UINT64_C(0x0badbadbadbadbad) : cell.bits;
    }
    burin_arena_release(arena, mark);
}
