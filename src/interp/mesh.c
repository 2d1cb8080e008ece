/* Task and mesh stages: their counts, their payload, and the primitives that they hand on. The
 * stages of SPV_NV_mesh_shader run as those of SPV_EXT_mesh_shader do, with the most vertices that
 * they declare. */
#include "interp/lowered.h"
#include "interp/stages.h"

static void set_count(burin_machine *x, uint32_t index, burin_cell count)
{
    x->counts[index] = (uint32_t)count.bits;
    burin_export_word(x, x->group * BURIN_ITEMS_EACH, BURIN_SLOT_COUNTS + index, count);
}

static void set_counts(burin_machine *x, const burin_fact *f)
{
    unsigned lane = burin_first_lane(x->subgroup->active);
    for (uint32_t i = 0; x->subgroup->first == 0 && i < 3 && i < f->count; i++) {
        burin_cell count = burin_get(x, burin_operand(x, f, i), lane, 0);
        if (count.unknown)
            burin_fault(x, f, lane, BURIN_UNDEFINED_BRANCH, "");
        set_count(x, i, count);
    }
    if (f->op == BURIN_OP_EMIT_MESH_TASKS_EXT)
        x->subgroup->active = 0;
}

static const burin_fact *find_output(const burin_machine *x, uint32_t built_in)
{
    burin_for_items(i, x->variables)
        if (burin_built_in_of(x->m, x->variables.items[i].ref) == built_in)
            return &x->facts[x->variables.items[i].ref];
    return NULL;
}

static void write_packed_indices(burin_machine *x, const burin_fact *f)
{
    const burin_fact *indices = find_output(x, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV);
    burin_for_writers(lane, x) {
        const burin_cell first = burin_source_cell(x, f, 0, lane);
        const burin_cell packed = burin_source_cell(x, f, 1, lane);
        if (!indices || first.unknown || first.bits + 4 > indices->pointee->size) {
            burin_fault(x, f, lane, BURIN_OUT_OF_BOUNDS_STORE, "beyond the last index");
            continue;
        }
        for (unsigned k = 0; k < 4; k++)
            burin_variable_cells(x, indices, lane)[first.bits + k] =
                (burin_cell){(uint8_t)(packed.bits >> 8 * k), (uint8_t)(packed.unknown >> 8 * k)};
    }
}

burin_handler *burin_mesh_handler(const burin_fact *f)
{
    switch (f->op) {
    case BURIN_OP_SET_MESH_OUTPUTS_EXT:
    case BURIN_OP_EMIT_MESH_TASKS_EXT:
    case BURIN_OP_SET_MESH_COUNTS:
    case BURIN_OP_LAUNCH_MESHES:
        return set_counts;
    case BURIN_OP_WRITE_PACKED_PRIMITIVE_INDICES4X8NV:
        return write_packed_indices;
    default:
        return NULL;
    }
}

/* Takes a count from the variable that an NV stage has for it. False if there is none. */
static bool take_count(burin_machine *x, uint32_t index, uint32_t built_in)
{
    const burin_fact *variable = find_output(x, built_in);
    if (variable)
        set_count(x, index, *burin_variable_cells(x, variable, 0));
    return variable;
}

/* Exports every variable of the group but the NV counts and indices. */
static void export_variables(burin_machine *x)
{
    burin_for_items(i, x->variables) {
        const burin_ref var = x->variables.items[i].ref;
        const uint32_t built_in = burin_built_in_of(x->m, var);
        const bool leaves =
            x->variables.items[i].storage == BURIN_STORAGE_CLASS_OUTPUT ||
            (x->model == BURIN_EXECUTION_MODEL_TASK_EXT && burin_is_task_payload(x->m, var));
        if (leaves && (built_in < BURIN_BUILT_IN_TASK_COUNT_NV ||
                       built_in > BURIN_BUILT_IN_PRIMITIVE_INDICES_NV))
            burin_export(x, &x->facts[var], 0, x->group * BURIN_ITEMS_EACH);
    }
}

void burin_finish_task(burin_machine *x)
{
    if (take_count(x, 0, BURIN_BUILT_IN_TASK_COUNT_NV)) {
        set_count(x, 1, burin_known(1));
        set_count(x, 2, burin_known(1));
    }
    export_variables(x);
    burin_push(x->inputs->arena, x->after.launches,
               (burin_launch){{x->counts[0], x->counts[1], x->counts[2]}, x->group});
}

void burin_finish_mesh(burin_machine *x)
{
    const uint32_t base = x->group * BURIN_ITEMS_EACH;
    const uint32_t corners = x->mesh.corners;
    const uint32_t indices = BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * x->mesh.indices;
    const burin_fact *flat = find_output(x, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV);
    if (take_count(x, 1, BURIN_BUILT_IN_PRIMITIVE_COUNT_NV))
        set_count(x, 0, burin_known(x->mesh.vertices));
    /* Counts that were never set are 0. */
    for (uint32_t i = 0; i < 2; i++)
        set_count(x, i, burin_known(x->counts[i]));
    export_variables(x);
    for (uint32_t k = 0; flat && k < flat->pointee->size && k / corners < x->counts[1]; k++)
        burin_export_word(x, base + k / corners, indices + k % corners,
                          burin_variable_cells(x, flat, 0)[k]);
    for (uint32_t row = 0; x->lowered.row_size && row < x->lowered.row_count; row++)
        burin_export_row(x, row, base + row, false);
    for (uint32_t i = 0; i < x->counts[1] && i < x->mesh.primitives && i < BURIN_ITEMS_EACH; i++) {
        uint32_t vertices[3];
        for (uint32_t k = 0; k < 3; k++) {
            const burin_place place = burin_slot_place(BURIN_SPACE_OUTPUT, x->stage, base + i,
                                                       indices + k * corners / 3, BURIN_U32);
            vertices[k] = base + (uint32_t)burin_observe(x->inputs, x->trace, place).bits;
        }
        burin_add_triangle(x, vertices[0], vertices[1], vertices[2], base + i);
    }
}

burin_place burin_payload_start(const burin_machine *x)
{
    const bool is_given = x->model == BURIN_EXECUTION_MODEL_MESH_EXT && !x->before;
    const bool is_own = x->model == BURIN_EXECUTION_MODEL_TASK_EXT;
    if (is_given)
        return burin_slot_place(BURIN_SPACE_INPUT, 0, x->group, BURIN_SLOT_PAYLOAD_BYTES, 0);
    return burin_slot_place(BURIN_SPACE_OUTPUT, is_own ? x->stage : x->stage - 1,
                            (is_own ? x->group : x->launcher) * BURIN_ITEMS_EACH,
                            BURIN_SLOT_PAYLOAD_BYTES, 0);
}

static uint32_t size_in_payload(burin_scalar scalar)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_BOOL ? 4 : burin_scalar_bytes(scalar);
}

/* The scalar layout: each part starts at a multiple of its largest scalar, and an array ends at
 * one. */
static void place_part(const burin_machine *x, const burin_repr *repr, burin_piece *pieces,
                       uint32_t *offset)
{
    uint32_t align = 1;
    for (uint32_t k = 0; k < repr->size; k++)
        align =
            size_in_payload(pieces[k].scalar) > align ? size_in_payload(pieces[k].scalar) : align;
    *offset += (0 - *offset) % align;
    for (uint32_t k = 0; repr->scalar && k < repr->size; k++, *offset += align)
        pieces[k].at = BURIN_SLOT_PAYLOAD_BYTES + *offset;
    for (uint32_t i = 0; !repr->scalar && repr->size && i < repr->length; i++)
        place_part(x, burin_member_repr(x, repr, i), pieces + burin_first_cell_of(x, repr, i),
                   offset);
    *offset += repr->members ? 0 : (0 - *offset) % align;
}

bool burin_place_payload_by_bytes(burin_machine *x, const burin_fact *variable)
{
    if (burin_storage_of(x->m, variable->ref) == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT) {
        place_part(x, variable->pointee, variable->pieces, &(uint32_t){0});
        return true;
    }
    const burin_piece *declared = burin_lay_out(x, variable->pointee, (burin_layout){0});
    for (uint32_t k = 0; declared && k < variable->pointee->size; k++)
        variable->pieces[k].at = BURIN_SLOT_PAYLOAD_BYTES + declared[k].at;
    return declared;
}
