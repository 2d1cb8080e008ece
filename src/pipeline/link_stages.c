/* Takes modules into the stages of a pipeline, and out again. Each stage has a module to itself. */
#include "passes/link/boundary.h"
#include "passes/link/history.h"
#include "pipeline/context.h"
#include "pipeline/linker.h"

#include <stdio.h>
#include <string.h>

#define STAGE(name) (1U << BURIN_STAGE_##name)

static const struct {
    const char *word;
    uint32_t model, other_model;
    unsigned feeds; /* The stages that may come next. */
} kinds[BURIN_STAGE_COUNT] = {
    {"vertex", BURIN_EXECUTION_MODEL_VERTEX, BURIN_EXECUTION_MODEL_VERTEX,
     STAGE(TESSELLATION_CONTROL) | STAGE(GEOMETRY) | STAGE(FRAGMENT)},
    {"tessellation control", BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL,
     BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL, STAGE(TESSELLATION_EVALUATION)},
    {"tessellation evaluation", BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION,
     BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION, STAGE(GEOMETRY) | STAGE(FRAGMENT)},
    {"geometry", BURIN_EXECUTION_MODEL_GEOMETRY, BURIN_EXECUTION_MODEL_GEOMETRY, STAGE(FRAGMENT)},
    /* A task shader hands on a payload, and no varyings. */
    {"task", BURIN_EXECUTION_MODEL_TASK_EXT, BURIN_EXECUTION_MODEL_TASK_NV, 0},
    {"mesh", BURIN_EXECUTION_MODEL_MESH_EXT, BURIN_EXECUTION_MODEL_MESH_NV, STAGE(FRAGMENT)},
    {"fragment", BURIN_EXECUTION_MODEL_FRAGMENT, BURIN_EXECUTION_MODEL_FRAGMENT, 0},
};

const char *burin_stage_word(burin_stage kind)
{
    return kinds[kind].word;
}

burin_linker *burin_start_link(burin_context *context)
{
    const burin_allocator *allocator = &context->scratch.allocator;
    burin_report_clear(&context->report);
    context->last_output = BURIN_OUTPUT_NONE;
    burin_linker *linker = context->linker;
    if (!linker) {
        linker = context->linker = allocator->allocate(allocator->user, sizeof *linker);
        if (!linker) {
            burin_report_failure(&context->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
            return NULL;
        }
        *linker = (burin_linker){.output = {.allocator = *allocator, .report = &context->report}};
        for (size_t i = 0; i < BURIN_STAGE_COUNT; i++)
            linker->stages[i].module =
                (burin_module){.scratch = &context->scratch, .report = &context->report};
    }
    for (size_t i = 0; i < BURIN_STAGE_COUNT; i++) {
        linker->stages[i].entry = 0;
        linker->words[i] = NULL;
        linker->counts[i] = 0;
    }
    return linker;
}

/* Writes a name for messages. A long path is cut at the front, since its end says the most. */
static void shorten(char to[BURIN_MAX_STAGE_NAME_LENGTH], const char *name, const char *entry_point)
{
    enum { MAX_PATH_LENGTH = 64, MAX_ENTRY_POINT_LENGTH = 24 };
    const size_t length = strlen(name);
    const bool is_long = length > MAX_PATH_LENGTH;
    snprintf(to, BURIN_MAX_STAGE_NAME_LENGTH, "%s%.*s%s%.*s", is_long ? "..." : "", MAX_PATH_LENGTH,
             is_long ? name + length - MAX_PATH_LENGTH : name, entry_point ? ":" : "",
             MAX_ENTRY_POINT_LENGTH, entry_point ? entry_point : "");
}

bool burin_blame(burin_report *report, const char *name)
{
    if (report->status == BURIN_OK)
        return true;
    const burin_report fault = *report;
    char short_name[BURIN_MAX_STAGE_NAME_LENGTH];
    shorten(short_name, name, NULL);
    burin_report_clear(report);
    return burin_report_failure(report, fault.status, "%s: %s", short_name, fault.message);
}

static const char *entry_name(const burin_module *m, burin_ref entry)
{
    return burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME));
}

/* Returns the stage of an entry point called `wanted`, or BURIN_STAGE_COUNT for any other node. */
static size_t kind_of(const burin_module *m, burin_ref ref, const char *wanted)
{
    if (burin_op_of(m, ref) != BURIN_OP_ENTRY_POINT ||
        (wanted && strcmp(entry_name(m, ref), wanted) != 0))
        return BURIN_STAGE_COUNT;
    size_t kind = 0;
    while (kind < BURIN_STAGE_COUNT && burin_entry_model(m, ref) != kinds[kind].model &&
           burin_entry_model(m, ref) != kinds[kind].other_model)
        kind++;
    return kind;
}

static void report_no_stage(burin_module *m, const char *wanted)
{
    char names[160] = "";
    size_t length = 0;
    burin_for_declarations(ref, m)
        if (kind_of(m, ref, NULL) != BURIN_STAGE_COUNT && length < sizeof names)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%.40s'",
                                       length ? ", " : "", entry_name(m, ref));
    if (length)
        burin_mismatch(m, "no graphics entry point is called '%.40s'; there is %s", wanted, names);
    else
        burin_mismatch(m, "there is no graphics entry point, so nothing to link");
}

static bool passes_inputs_through(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_CAPABILITY &&
            burin_literal_arg(m, ref, 0) == BURIN_CAPABILITY_GEOMETRY_SHADER_PASSTHROUGH_NV)
            return true;
    return false;
}

static void take_stage(burin_context *context, size_t kind, burin_ref entry, const char *name,
                       bool is_alone)
{
    burin_module *m = &context->module;
    burin_link_stage *stage = &context->linker->stages[kind];
    char stage_name[BURIN_MAX_STAGE_NAME_LENGTH];
    shorten(stage_name, name, is_alone ? NULL : entry_name(m, entry));
    if (stage->entry) {
        burin_mismatch(m, "%s and %s are both %s shaders; a pipeline has one of each stage",
                       stage->name, stage_name, kinds[kind].word);
        return;
    }
    if (kind == BURIN_STAGE_GEOMETRY && passes_inputs_through(m)) {
        burin_fail_unsupported(m, "%s: a passthrough geometry shader cannot be linked", stage_name);
        return;
    }
    burin_module module = stage->module;
    if (is_alone) {
        module = *m;
        *m = stage->module;
    } else if (burin_module_clone(&module, m)) {
        burin_keep_only_entry_point(&module, entry);
    }
    *stage = (burin_link_stage){.module = module, .kind = (burin_stage)kind, .entry = entry};
    stage->name = memcpy(context->linker->names[kind], stage_name, sizeof stage_name);
    stage->context = burin_pass_context_for(&stage->module);
    stage->context.stage = stage;
}

burin_status burin_take_stages(burin_context *context, const char *name, const char *entry_point)
{
    burin_module *m = &context->module;
    const bool is_alone = burin_single_entry_point(m, BURIN_ANY_MODEL);
    bool found = false;
    burin_for_declarations(ref, m) {
        const size_t kind = kind_of(m, ref, entry_point);
        if (kind == BURIN_STAGE_COUNT)
            continue;
        found = true;
        take_stage(context, kind, ref, name, is_alone);
        if (is_alone || burin_failed(m))
            break;
    }
    if (!found) {
        report_no_stage(m, entry_point);
        burin_blame(&context->report, name);
    }
    return context->report.status;
}

static void connect(burin_linker *linker, burin_link_stage *producer, burin_link_stage *consumer,
                    bool keeps_history)
{
    burin_module *m = &producer->module;
    if (producer->kind < BURIN_STAGE_TASK &&
        (consumer->kind == BURIN_STAGE_TASK || consumer->kind == BURIN_STAGE_MESH))
        burin_mismatch(m, "%s is a %s shader and %s a %s shader; no pipeline has both",
                       producer->name, kinds[producer->kind].word, consumer->name,
                       kinds[consumer->kind].word);
    if (burin_failed(m) || !(kinds[producer->kind].feeds >> consumer->kind & 1))
        return;
    producer->consumer = consumer;
    consumer->producer = producer;
    burin_arena_mark mark = m->scratch->top;
    burin_boundary b;
    if (burin_open_boundary(&b, &producer->context) && burin_check_boundary(&b) && keeps_history)
        producer->history = burin_start_history(&b.sides[BURIN_OUT], &linker->output);
    burin_arena_release(m->scratch, mark);
}

burin_status burin_connect_stages(burin_context *context, const burin_state *state,
                                  bool keeps_history)
{
    burin_linker *linker = context->linker;
    burin_link_stage *last = NULL;
    burin_arena_release(&linker->output, (burin_arena_mark){0});
    burin_for_stages(stage, linker) {
        stage->state = state;
        if (last)
            connect(linker, last, stage, keeps_history);
        last = stage;
    }
    return context->report.status;
}

burin_status burin_store_stages(burin_context *context)
{
    burin_linker *linker = context->linker;
    const uint32_t *words[BURIN_STAGE_COUNT] = {0};
    size_t counts[BURIN_STAGE_COUNT] = {0};
    burin_for_stages(stage, linker) {
        burin_store_module(&stage->context, &linker->output, &words[stage->kind],
                           &counts[stage->kind]);
        if (!burin_blame(&context->report, stage->name))
            return context->report.status;
    }
    memcpy(linker->words, words, sizeof words);
    memcpy(linker->counts, counts, sizeof counts);
    context->last_output = BURIN_OUTPUT_STAGES;
    return BURIN_OK;
}

uint32_t burin_linked_modules(const burin_context *context, burin_module **modules)
{
    uint32_t count = 0;
    burin_for_stages(stage, context->linker)
        modules[count++] = &stage->module;
    return count;
}
