/* Runs each stage of a chain as groups of invocations: workgroups, patches, primitives, or the
 * quads of a triangle. A group's subgroups take turns, each running as far as its next barrier. */
#include "interp/stages.h"
#include "interp/host_floats.h"
#include "interp/lowered.h"
#include "interp/memory.h"

#include <fenv.h>
#include <string.h>

enum {
    MAX_INVOCATIONS = 1 << 16,
    MAX_REGISTERS = 1 << 24,
    THIN_RUN = 16,
    THIN_RUNS = 2,
    EVALUATED_POINTS = 6,
    MAX_PATCH_VERTICES = 32,
    MAX_MESH_GROUPS = 2, /* The most that a task shader may launch on invented inputs. */
};

#define for_variables(variable, x, wanted)                                                         \
    burin_for_items(variable##_index, (x)->variables)                                              \
        for (const burin_fact *variable = &(x)->facts[(x)->variables.items[variable##_index].ref]; \
             (variable) && (x)->variables.items[variable##_index].storage == (wanted);             \
             (variable) = NULL)

static uint32_t invocation_count(const burin_machine *x)
{
    return x->group_size[0] * x->group_size[1] * x->group_size[2];
}

void burin_export_outputs(burin_machine *x, uint64_t lane, uint32_t item)
{
    for_variables(variable, x, BURIN_STORAGE_CLASS_OUTPUT)
        burin_export(x, variable, lane, item);
    if (x->lowered.row_size)
        burin_export_row(x, x->subgroup->first + (uint32_t)lane, item,
                         x->subgroup->faulted >> lane & 1);
    burin_blend_held_colors(x, lane, item);
}

void burin_forget_outputs(burin_machine *x, uint64_t lane)
{
    for_variables(variable, x, BURIN_STORAGE_CLASS_OUTPUT)
        burin_fill(burin_variable_cells(x, variable, lane), variable->pointee->size,
                   BURIN_UNDEFINED);
    burin_clear_row(x, x->subgroup->first + (uint32_t)lane);
}

static burin_cell unless_faulted(const burin_machine *x, uint64_t lane, uint64_t bits)
{
    return (burin_cell){bits, x->subgroup->faulted >> lane & 1 ? UINT64_MAX : 0};
}

void burin_add_triangle(burin_machine *x, uint32_t a, uint32_t b, uint32_t c, uint32_t primitive)
{
    burin_push(x->inputs->arena, x->after.triangles, (burin_triangle){{a, b, c}, primitive});
}

uint32_t burin_number_in_stage(const burin_machine *x, uint64_t lane)
{
    return x->group * invocation_count(x) + x->subgroup->first + (uint32_t)lane;
}

bool burin_read_offset(const burin_machine *x, const burin_fact *value, uint64_t lane,
                       double offset[2])
{
    bool is_defined = true;
    for (uint32_t i = 0; i < 2; i++) {
        const burin_cell cell = burin_get(x, value, lane, i);
        offset[i] = burin_to_real(burin_scalar_of(value), cell.bits);
        is_defined &= burin_is_definite(burin_scalar_of(value), cell);
    }
    return is_defined;
}

static void interpolate_again(burin_machine *x, const burin_fact *f)
{
    const burin_fact *selector = burin_operand(x, f, 1);
    burin_for_active(lane, x) {
        burin_cell at = burin_get(x, burin_operand(x, f, 0), lane, 0);
        const burin_fact *variable = &x->facts[at.bits >> 32 < x->m->count ? at.bits >> 32 : 0];
        double offset[2] = {0};
        bool is_defined = !at.unknown && variable->op == BURIN_OP_VAR && variable->pieces &&
                          (at.bits & UINT32_MAX) + f->size <= burin_element_size(x, variable);
        if (!is_defined)
            burin_fault(x, f, lane, BURIN_OUT_OF_BOUNDS_LOAD,
                        "an input through an undefined pointer");
        is_defined &=
            f->op != BURIN_OP_INTERPOLATE_AT_OFFSET || burin_read_offset(x, selector, lane, offset);
        burin_fill(burin_cells(x, f, lane), f->size, BURIN_UNDEFINED);
        for (uint32_t k = 0; is_defined && k < f->size; k++) {
            burin_piece piece = variable->pieces[(at.bits & UINT32_MAX) + k];
            piece.flags &= (uint8_t) ~(BURIN_AT_SAMPLE | BURIN_AT_CENTROID);
            piece.flags |= selector->size ? BURIN_AT_SAMPLE : BURIN_AT_CENTROID;
            burin_put(x, f, lane, k,
                      burin_interpolate(x, (uint32_t)lane, piece,
                                        f->op == BURIN_OP_INTERPOLATE_AT_OFFSET ? offset : NULL));
        }
    }
}

burin_handler *burin_stage_handler(burin_machine *x, const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_INTERPOLATE_AT_CENTROID:
    case BURIN_OP_INTERPOLATE_AT_SAMPLE:
    case BURIN_OP_INTERPOLATE_AT_OFFSET:
        return x->model == BURIN_EXECUTION_MODEL_FRAGMENT ? interpolate_again : NULL;
    default:
        return burin_mesh_handler(f);
    }
}

static void fill_variables(burin_machine *x, burin_home home, uint64_t lanes)
{
    burin_for_items(i, x->variables) {
        const burin_fact *variable = &x->facts[x->variables.items[i].ref];
        uint32_t storage = x->variables.items[i].storage;
        bool is_input = storage == BURIN_STORAGE_CLASS_INPUT ||
                        storage == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT ||
                        (storage == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT &&
                         x->model == BURIN_EXECUTION_MODEL_MESH_EXT);
        if (variable->home != home)
            continue;
        x->trace->steps += (uint64_t)variable->cost * burin_count_lanes(lanes);
        if (is_input)
            burin_import(x, variable, lanes);
        else
            burin_initialize(x, variable, lanes);
    }
}

static void start_subgroup(burin_machine *x, uint32_t first, uint64_t helpers)
{
    burin_subgroup *s = x->subgroup;
    s->first = first;
    s->present = s->active = burin_truncate_bits(UINT64_MAX, invocation_count(x) - first) &
                             burin_truncate_bits(UINT64_MAX, x->lanes);
    s->helpers = s->first_helpers = helpers;
    s->serial = x->started++;
    s->faulted = 0;
    s->next = &x->facts[burin_body(x->m, x->functions.items[0])];
    memset(s->waiting, 0, x->label_count * sizeof *s->waiting);
    fill_variables(x, BURIN_HOME_PRIVATE, s->present);
}

static void finish_subgroup(burin_machine *x, uint64_t helpers)
{
    const burin_subgroup *s = x->subgroup;
    burin_for_mask(lane, s->present & ~helpers) {
        bool is_discarded = s->helpers >> lane & 1;
        uint32_t number = burin_number_in_stage(x, lane);
        if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT) {
            number = burin_pixel_item(x, (uint32_t)lane);
            if (!is_discarded || !x->inputs->width)
                burin_export_word(x, number, BURIN_SLOT_DISCARDED,
                                  unless_faulted(x, lane, is_discarded));
        }
        if (x->model == BURIN_EXECUTION_MODEL_GEOMETRY)
            burin_export_word(x, number * BURIN_ITEMS_EACH, BURIN_SLOT_EMITTED,
                              burin_known(x->strips[s->first + lane].emitted));
        else if (!is_discarded && x->model != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL &&
                 x->model != BURIN_EXECUTION_MODEL_MESH_EXT &&
                 x->model != BURIN_EXECUTION_MODEL_TASK_EXT)
            burin_export_outputs(x, lane, number);
    }
}

/* When large workgroups are thinned, the first few invocations run, and a few others. */
static bool is_left_out(const burin_machine *x, uint32_t first)
{
    uint32_t run = x->inputs->subgroup_size > THIN_RUN ? x->inputs->subgroup_size : THIN_RUN;
    uint32_t runs = (invocation_count(x) + run - 1) / run;
    return x->inputs->thins_groups && x->model == BURIN_EXECUTION_MODEL_GL_COMPUTE &&
           runs > THIN_RUNS && first >= run &&
           first / run != 1 + burin_mix(x->inputs->seed, x->group) % (runs - 1);
}

static void run_group(burin_machine *x, uint64_t helpers)
{
    uint32_t count = (invocation_count(x) + x->lanes - 1) / x->lanes;
    x->subgroup = x->subgroups;
    x->subgroup->first = 0;
    fill_variables(x, BURIN_HOME_SHARED, 1);
    for (uint32_t row = 0; x->lowered.row_size && row < x->lowered.row_count; row++)
        burin_clear_row(x, row);
    for (bool starts = true, goes_on = true; goes_on && !burin_stopped(x); starts = false) {
        goes_on = false;
        for (uint32_t turn = 0; turn < count && !burin_stopped(x); turn++) {
            uint32_t i = x->run_options->backwards ? count - 1 - turn : turn;
            x->subgroup = &x->subgroups[x->has_barrier ? i : 0];
            if (is_left_out(x, i * x->lanes) || (!starts && !x->subgroup->next))
                continue;
            if (starts)
                start_subgroup(x, i * x->lanes, helpers);
            burin_resume(x);
            if (x->subgroup->next)
                goes_on = true;
            else
                finish_subgroup(x, helpers);
        }
    }
}

static void finish_patch(burin_machine *x)
{
    const uint32_t vertices = invocation_count(x);
    for_variables(variable, x, BURIN_STORAGE_CLASS_OUTPUT)
        burin_export(x, variable, 0, x->group * (variable->is_arrayed ? vertices : 1));
    for (uint32_t row = 0; row <= vertices; row++)
        burin_export_row(x, row, row < vertices ? x->group * vertices + row : x->group, false);
}

static void finish_group(burin_machine *x)
{
    if (x->model == BURIN_EXECUTION_MODEL_MESH_EXT)
        burin_finish_mesh(x);
    if (x->model == BURIN_EXECUTION_MODEL_TASK_EXT)
        burin_finish_task(x);
    if (x->model == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL)
        finish_patch(x);
}

static uint32_t mode_value(burin_machine *x, uint32_t mode, uint32_t index, uint32_t otherwise)
{
    burin_ref found = burin_find_execution_mode(x->m, x->entry, mode);
    if (!found)
        return otherwise;
    burin_ref operand = burin_arg(x->m, found, 2 + index);
    if (mode != BURIN_EXECUTION_MODE_LOCAL_SIZE_ID)
        return burin_literal_value(x->m, operand);
    return burin_plan_global(x, operand) ? (uint32_t)burin_constant_cell(&x->facts[operand], 0).bits
                                         : otherwise;
}

static bool has_workgroups(const burin_machine *x)
{
    return x->model >= BURIN_EXECUTION_MODEL_GL_COMPUTE;
}

static void size_workgroup(burin_machine *x)
{
    for (uint32_t i = 0; i < 3; i++)
        x->group_size[i] = mode_value(x, BURIN_EXECUTION_MODE_LOCAL_SIZE_ID, i,
                                      mode_value(x, BURIN_EXECUTION_MODE_LOCAL_SIZE, i, 1));
    burin_for_declarations(ref, x->m) {
        if (!burin_is(x->m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) ||
            burin_built_in_of(x->m, ref) != BURIN_BUILT_IN_WORKGROUP_SIZE ||
            !burin_plan_global(x, ref))
            continue;
        for (uint32_t i = 0; i < 3; i++)
            x->group_size[i] = (uint32_t)burin_constant_cell(&x->facts[ref], i).bits;
    }
    x->has_square_quads =
        burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_DERIVATIVE_GROUP_QUADS_KHR);
}

static uint32_t corners_of_input(const burin_machine *x)
{
    static const uint32_t corners[] = {1, 2, 4, 3, 6};
    for (uint32_t i = 0; i < sizeof corners / sizeof *corners; i++)
        if (burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_INPUT_POINTS + i))
            return corners[i];
    return 3;
}

static void size_groups(burin_machine *x)
{
    const burin_handover *before = x->before;
    if (has_workgroups(x)) {
        memcpy(x->groups, x->inputs->groups, sizeof x->groups);
        return;
    }
    x->group_size[0] = x->group_size[1] = x->group_size[2] = 1;
    x->groups[0] = x->groups[1] = x->groups[2] = 1;
    switch (x->model) {
    case BURIN_EXECUTION_MODEL_VERTEX:
        x->group_size[0] = x->inputs->vertices;
        return;
    case BURIN_EXECUTION_MODEL_FRAGMENT:
        x->group_size[0] = x->inputs->subgroup_size;
        x->patch_inputs = 3;
        return;
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
        x->group_size[0] = mode_value(x, BURIN_EXECUTION_MODE_OUTPUT_VERTICES, 0, 4);
        x->patch_inputs = x->group_size[0] > 2 ? x->group_size[0] : 4;
        break;
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        x->group_size[0] = EVALUATED_POINTS;
        x->patch_inputs = before ? before->vertices / before->groups : MAX_PATCH_VERTICES;
        x->groups[0] = before ? before->groups : x->inputs->groups[0];
        return;
    default:
        x->group_size[0] = mode_value(x, BURIN_EXECUTION_MODE_INVOCATIONS, 0, 1);
        x->patch_inputs = corners_of_input(x);
        break;
    }
    x->groups[0] = before ? before->vertices / x->patch_inputs : x->inputs->groups[0];
    x->groups[0] += !x->groups[0];
}

static bool allocate_groups(burin_machine *x)
{
    burin_arena *arena = x->inputs->arena;
    bool needs_quads = x->sees_quads || x->model == BURIN_EXECUTION_MODEL_FRAGMENT;
    x->lanes = x->inputs->subgroup_size;
    if (x->run_options->serial && !x->sees_subgroups)
        x->lanes = needs_quads ? 4 : 1;
    uint64_t invocations = 1;
    for (unsigned i = 0; i < 3; i++)
        invocations *= x->group_size[i] <= MAX_INVOCATIONS ? x->group_size[i] : 0;
    uint64_t count = x->has_barrier ? (invocations + x->lanes - 1) / x->lanes : 1;
    if (!invocations || invocations > MAX_INVOCATIONS ||
        count * x->lanes * x->register_count > MAX_REGISTERS)
        return burin_fail_to_interpret(
            x, "a group of invocations is empty, or too large for the interpreter");
    x->subgroups = burin_arena_zeroed(arena, count, sizeof *x->subgroups);
    x->strips = burin_arena_allocate(arena, invocations, sizeof *x->strips);
    for (uint64_t i = 0; i < count && !burin_stopped(x); i++) {
        x->subgroups[i].slot = i * x->lanes;
        x->subgroups[i].waiting = burin_arena_allocate(arena, x->label_count, sizeof(uint64_t));
    }
    /* With an even count, one subgroup's registers would compete for a few sets of the cache. */
    burin_allocate_registers(x, (size_t)(count | 1) * x->lanes);
    burin_for_items(i, x->variables)
        x->variables.items[i].extent = burin_extent_of(x, x->variables.items[i].space);
    const uint32_t elements =
        x->mesh.vertices > x->mesh.primitives ? x->mesh.vertices : x->mesh.primitives;
    return !burin_stopped(x) && burin_allocate_rows(x, elements ? elements : invocations + 1);
}

/* Runs the workgroups of one dispatch, numbering them after those that have already run. */
static void dispatch(burin_machine *x, uint64_t max)
{
    uint64_t count = (uint64_t)x->groups[0] * x->groups[1];
    count = count > UINT32_MAX ? max : count * x->groups[2];
    count = count < max ? count : max;
    for (uint64_t turn = 0; turn < count && !burin_stopped(x); turn++) {
        bool backwards = x->run_options->backwards && x->model == BURIN_EXECUTION_MODEL_GL_COMPUTE;
        x->group_id = (uint32_t)(backwards ? count - 1 - turn : turn);
        x->group = x->after.groups + x->group_id;
        memset(x->counts, 0, sizeof x->counts);
        memset(x->strips, 0, invocation_count(x) * sizeof *x->strips);
        run_group(x, 0);
        if (!burin_stopped(x))
            finish_group(x);
    }
    x->after.groups += (uint32_t)count;
}

static void run_stage(burin_machine *x)
{
    if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT) {
        burin_draw(x, run_group);
    } else if (x->before && x->model == BURIN_EXECUTION_MODEL_MESH_EXT) {
        burin_for_items(i, x->before->launches) {
            memcpy(x->groups, x->before->launches.items[i].groups, sizeof x->groups);
            x->launcher = x->before->launches.items[i].task;
            if (x->groups[0] && x->groups[1] && x->groups[2])
                dispatch(x, x->inputs->width ? UINT32_MAX : MAX_MESH_GROUPS);
        }
    } else {
        dispatch(x, UINT32_MAX);
    }
    x->after.model = x->model;
    x->after.vertices = x->after.groups * invocation_count(x);
    bool makes_list = x->model == BURIN_EXECUTION_MODEL_VERTEX ||
                      x->model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION;
    for (uint32_t i = 0; makes_list && i + 2 < x->after.vertices && !burin_stopped(x); i += 3)
        burin_add_triangle(x, i, i + 1, i + 2, i / 3);
}

static bool decode(burin_machine *x, burin_inputs *inputs, burin_entry_shader shader)
{
    if (!burin_plan(x, inputs, shader))
        return false;
    burin_plan_aliasing(x);
    if (has_workgroups(x))
        size_workgroup(x);
    return !burin_stopped(x);
}

/* As decode(), but keeps the result among the run's plans, or takes it from there. */
static bool decode_once(burin_machine *x, burin_inputs *inputs, burin_entry_shader shader)
{
    burin_plans *plans = x->run_options->plans;
    /* Jitter reaches the constants that are computed. */
    if (!plans || (x->run_options->jitter && burin_may_contain(shader.m, BURIN_OP_SPEC_OP)))
        return decode(x, inputs, shader);
    burin_machine **kept = &plans->stages[x->stage];
    if (*kept) {
        const burin_machine run = *x;
        *x = **kept;
        x->inputs = inputs;
        x->run_options = run.run_options;
        x->trace = run.trace;
        x->before = run.before;
        burin_assume(inputs, shader.m);
        return true;
    }
    burin_arena *own = inputs->arena;
    inputs->arena = plans->arena;
    if (decode(x, inputs, shader))
        *kept = burin_arena_allocate(plans->arena, 1, sizeof **kept);
    inputs->arena = own;
    if (*kept)
        **kept = *x;
    return *kept != NULL;
}

static bool run_chain(burin_inputs *inputs, const burin_entry_shader *chain, uint32_t count,
                      const burin_run_options *run_options, burin_trace *trace)
{
    burin_handover before = {0};
    const bool has_kernels = !run_options->avoids_kernels && burin_host_has_ieee_floats();
    *trace = (burin_trace){0};
    for (uint32_t i = 0; i < count; i++) {
        burin_machine x = {.run_options = run_options,
                           .trace = trace,
                           .stage = i,
                           .before = i ? &before : NULL,
                           .has_kernels = has_kernels};
        if (!decode_once(&x, inputs, chain[i]))
            return false;
        size_groups(&x);
        if (allocate_groups(&x))
            run_stage(&x);
        if (burin_stopped(&x))
            return false;
        before = x.after;
        before.groups += !before.groups;
    }
    return true;
}

/* Kernels, filtering and rasterisation use the host's floats, which must neither follow the
 * caller's modes nor raise its exceptions. */
bool burin_interpret(burin_inputs *inputs, const burin_entry_shader *chain, uint32_t count,
                     const burin_run_options *run_options, burin_trace *trace)
{
    fenv_t callers;
    const bool is_saved = fegetenv(&callers) == 0;
    if (is_saved)
        fesetenv(FE_DFL_ENV);
    const bool ran = run_chain(inputs, chain, count, run_options, trace);
    if (is_saved)
        fesetenv(&callers);
    return ran;
}
