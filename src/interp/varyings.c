/* Stage inputs and outputs. Each cell has a slot, from its location and component or from its
 * built-in, so two stages match however either groups its variables. */
#include "interp/lowered.h"
#include "interp/stages.h"

enum { COMPONENTS = 4, CAPTURE_SLOTS = 1 << 16 };

/* The decorations in force at some depth of a variable. */
typedef struct placing {
    uint32_t location, component;
    uint32_t next_slot; /* Of a built-in or a payload, whose slots just follow one another. */
    uint32_t extra;
    unsigned flags;
} placing;

static void apply(const burin_module *m, burin_ref decoration_node, placing *at)
{
    uint32_t first = burin_is_member_decoration(m, decoration_node) ? 3 : 2;
    uint32_t value = burin_arg_count(m, decoration_node) > first
                         ? burin_literal_arg(m, decoration_node, first)
                         : 0;
    switch (burin_decoration_kind(m, decoration_node)) {
    case BURIN_DECORATION_LOCATION:
        at->location = value;
        break;
    case BURIN_DECORATION_COMPONENT:
        at->component = value;
        break;
    case BURIN_DECORATION_INDEX:
        at->extra = value ? BURIN_SLOT_SECOND_SOURCE : 0;
        break;
    case BURIN_DECORATION_BUILT_IN:
        at->next_slot = BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * value;
        break;
    case BURIN_DECORATION_FLAT:
        at->flags |= BURIN_FLAT;
        break;
    case BURIN_DECORATION_NO_PERSPECTIVE:
        at->flags |= BURIN_NO_PERSPECTIVE;
        break;
    case BURIN_DECORATION_CENTROID:
        at->flags |= BURIN_AT_CENTROID;
        break;
    case BURIN_DECORATION_SAMPLE:
        at->flags |= BURIN_AT_SAMPLE;
        break;
    case BURIN_DECORATION_PATCH:
    case BURIN_DECORATION_PER_PRIMITIVE_EXT:
        at->flags |= BURIN_PER_PRIMITIVE;
        break;
    default:
        break;
    }
}

static burin_piece *place_vector(const burin_repr *repr, placing *at, burin_piece *next)
{
    uint32_t width = burin_scalar_bytes(repr->scalar) == 8 ? 2 : 1;
    uint32_t first = at->extra + COMPONENTS * at->location + at->component;
    for (uint32_t k = 0; k < repr->size; k++)
        *next++ = (burin_piece){at->next_slot ? at->next_slot++ : first + k * width, repr->scalar,
                                (uint8_t)at->flags};
    at->location += (repr->size * width + COMPONENTS - 1) / COMPONENTS;
    return next;
}

static burin_piece *place_pieces(const burin_machine *x, const burin_repr *repr, placing *at,
                                 burin_piece *next)
{
    if (repr->scalar && repr->columns == 1)
        return place_vector(repr, at, next);
    for (uint32_t i = 0; repr->size && i < repr->length; i++) {
        placing member = *at;
        burin_for_decorations(decoration_node, x->m, repr->members ? repr->type : 0)
            if (burin_is_member_decoration(x->m, decoration_node) &&
                burin_literal_arg(x->m, decoration_node, 1) == i)
                apply(x->m, decoration_node, &member);
        next = place_pieces(x, burin_member_repr(x, repr, i), &member, next);
        at->location = member.location;
        at->next_slot = at->next_slot ? member.next_slot : 0;
    }
    return next;
}

static bool is_over_vertices(const burin_machine *x, const burin_fact *variable, bool is_input,
                             const placing *at)
{
    if (variable->pointee->members || variable->pointee->scalar || !variable->pointee->length)
        return false;
    if (x->model == BURIN_EXECUTION_MODEL_MESH_EXT)
        return !is_input;
    if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT)
        return burin_is_decorated(x->m, variable->ref, BURIN_DECORATION_PER_VERTEX_KHR);
    uint32_t built_in = burin_built_in_of(x->m, variable->ref);
    burin_ref element = burin_member_type(x->m, variable->pointee->type, 0);
    if ((at->flags & BURIN_PER_PRIMITIVE) ||
        burin_is_decorated(x->m, element, BURIN_DECORATION_PATCH) ||
        (built_in != BURIN_NO_DECORATION && built_in > BURIN_BUILT_IN_CULL_DISTANCE))
        return false;
    return x->model == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL ||
           (is_input && (x->model == BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION ||
                         x->model == BURIN_EXECUTION_MODEL_GEOMETRY));
}

static const burin_repr *element_repr(const burin_machine *x, const burin_fact *variable)
{
    return variable->is_arrayed ? burin_member_repr(x, variable->pointee, 0) : variable->pointee;
}

uint32_t burin_element_size(const burin_machine *x, const burin_fact *variable)
{
    return element_repr(x, variable)->size;
}

bool burin_plan_varying(burin_machine *x, burin_fact *variable, uint32_t storage)
{
    bool is_payload = burin_is_task_payload(x->m, variable->ref);
    const bool is_uniform = storage == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    if (!is_payload && !is_uniform && storage != BURIN_STORAGE_CLASS_INPUT &&
        storage != BURIN_STORAGE_CLASS_OUTPUT)
        return true;
    placing at = {.next_slot = is_payload ? BURIN_SLOT_PAYLOAD : 0};
    burin_for_decorations(decoration_node, x->m, variable->ref)
        apply(x->m, decoration_node, &at);
    uint32_t built_in = burin_built_in_of(x->m, variable->ref);
    if (burin_is_primitive_indices(built_in))
        at.flags |= BURIN_PER_PRIMITIVE;
    burin_notice_built_in(x, built_in);
    variable->may_be_captured = burin_is_decorated(x->m, variable->ref, BURIN_DECORATION_OFFSET) ||
                                burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_XFB);
    variable->is_arrayed = !is_payload && !is_uniform &&
                           is_over_vertices(x, variable, storage == BURIN_STORAGE_CLASS_INPUT, &at);
    variable->pieces = burin_arena_allocate(x->inputs->arena, burin_element_size(x, variable) + 1,
                                            sizeof *variable->pieces);
    if (!variable->pieces)
        return false;
    place_pieces(x, element_repr(x, variable), &at, variable->pieces);
    return !is_payload || !burin_assumes(x, BURIN_DID_MESH) ||
           burin_place_payload_by_bytes(x, variable);
}

static burin_scalar boolean_as_word(burin_scalar scalar)
{
    return burin_scalar_class(scalar) == BURIN_CLASS_BOOL ? BURIN_U32 : scalar;
}

/* In a payload that is laid out in bytes, a boolean is a word. */
static inline burin_place place_of(burin_space_kind kind, uint32_t stage, uint32_t item,
                                   burin_piece piece)
{
    return burin_slot_place(kind, stage, item, piece.at,
                            burin_is_payload_byte(piece.at) ? boolean_as_word(piece.scalar)
                                                            : piece.scalar);
}

static inline burin_cell read_as(burin_machine *x, burin_place place, burin_scalar scalar)
{
    const burin_cell cell = burin_observe(x->inputs, x->trace, place);
    return place.scalar == scalar ? cell : (burin_cell){cell.bits != 0, cell.unknown};
}

burin_cell burin_incoming(burin_machine *x, uint32_t item, burin_piece piece)
{
    const burin_place place = x->before ? place_of(BURIN_SPACE_OUTPUT, x->stage - 1, item, piece)
                                        : place_of(BURIN_SPACE_INPUT, 0, item, piece);
    return read_as(x, place, piece.scalar);
}

static uint32_t wrapped(uint32_t number, uint32_t count)
{
    return count ? number % count : number;
}

/* Which vertex, patch or workgroup of the stage before an element of an input comes from. */
static uint32_t source_item(const burin_machine *x, bool is_arrayed, uint32_t element)
{
    if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT)
        return x->raster.triangle.vertices[element % 3];
    if (x->model == BURIN_EXECUTION_MODEL_MESH_EXT)
        return x->before ? x->launcher * BURIN_ITEMS_EACH : x->group;
    if (!is_arrayed)
        return wrapped(x->group, x->before ? x->before->groups : 0);
    return wrapped(x->group * x->patch_inputs + element, x->before ? x->before->vertices : 0);
}

static burin_piece with_forced_sample(const burin_machine *x, burin_piece piece)
{
    piece.flags |= burin_assumes(x, BURIN_DID_FORCE_SAMPLE) ? BURIN_AT_SAMPLE : 0;
    return piece;
}

burin_cell burin_input_cell(burin_machine *x, uint64_t lane, bool is_arrayed, uint32_t element,
                            burin_piece piece)
{
    burin_cell cell;
    uint32_t invocation = x->subgroup->first + (uint32_t)lane;
    if (piece.at >= BURIN_SLOT_BUILT_IN && burin_built_in(x, lane, piece, &cell))
        return cell;
    if (x->model == BURIN_EXECUTION_MODEL_VERTEX)
        return burin_fetch_attribute(x, invocation, piece);
    if (x->model == BURIN_EXECUTION_MODEL_FRAGMENT && !is_arrayed)
        return burin_interpolate(x, invocation, with_forced_sample(x, piece), NULL);
    if (is_arrayed && element >= x->patch_inputs)
        return BURIN_UNDEFINED;
    return burin_incoming(x, source_item(x, is_arrayed, element), piece);
}

/* Plain uniforms are stored as the inputs of a stage that does not exist. A boolean is a word. */
burin_cell burin_plain_uniform(burin_machine *x, burin_piece piece)
{
    const burin_place place = burin_slot_place(BURIN_SPACE_INPUT, BURIN_MAX_STAGES, 0, piece.at,
                                               boolean_as_word(piece.scalar));
    return read_as(x, place, piece.scalar);
}

void burin_import(burin_machine *x, const burin_fact *variable, uint64_t lanes)
{
    const uint32_t size = burin_element_size(x, variable);
    const bool is_uniform =
        burin_storage_of(x->m, variable->ref) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    x->trace->steps += (uint64_t)(variable->pointee->size / 4) * burin_count_lanes(lanes);
    for (uint32_t k = 0; k < variable->pointee->size; k++) {
        const burin_piece piece = variable->pieces[k % size];
        burin_register cells = variable->contents;
        cells.cells = burin_variable_cells(x, variable, 0) + k;
        if (!is_uniform && x->model == BURIN_EXECUTION_MODEL_FRAGMENT && !variable->is_arrayed &&
            piece.at < BURIN_SLOT_BUILT_IN) {
            burin_interpolate_lanes(x, with_forced_sample(x, piece), &cells, lanes);
            continue;
        }
        burin_for_mask(lane, lanes)
            *burin_slot_cells(&cells, lane) =
                is_uniform ? burin_plain_uniform(x, piece)
                           : burin_input_cell(x, lane, variable->is_arrayed, k / size, piece);
    }
}

static inline void export_scalar(burin_machine *x, uint32_t item, burin_piece piece,
                                 burin_cell cell, burin_ref variable)
{
    if (BURIN_RARELY(x->inputs->assumed.has_attachments)) {
        burin_output output = {piece, cell};
        if (burin_hold_for_blending(x, output))
            return;
        burin_convert_color(x, &output.piece, &output.cell);
        piece = output.piece;
        cell = output.cell;
    }
    burin_shadow_memory_write(&x->trace->written, x->inputs->arena,
                              place_of(BURIN_SPACE_OUTPUT, x->stage, item, piece), cell, variable);
}

void burin_export_cell(burin_machine *x, uint32_t item, burin_output output, burin_ref variable)
{
    export_scalar(x, item, output.piece, output.cell, variable);
}

void burin_export_word(burin_machine *x, uint32_t item, uint32_t slot, burin_cell cell)
{
    export_scalar(x, item, (burin_piece){slot, BURIN_U32, 0}, cell, 0);
}

/* Transform feedback finds an output by its offset, wherever linking has moved it. */
void burin_capture(burin_machine *x, uint32_t item, uint32_t buffer, uint32_t offset,
                   burin_output output, burin_ref variable)
{
    output.piece.at = BURIN_SLOT_CAPTURED + CAPTURE_SLOTS * buffer + offset / 4;
    burin_export_cell(x, item, output, variable);
}

/* The state of exporting one variable. */
typedef struct feed {
    burin_machine *x;
    const burin_fact *variable;
    const burin_cell *cells;
    bool is_faulted;
    uint32_t item, next;
    uint32_t buffer, offset;
} feed;

static burin_cell cell_at(const feed *f, uint32_t k)
{
    return (burin_cell){f->cells[k].bits, f->is_faulted ? UINT64_MAX : f->cells[k].unknown};
}

static burin_output output_at(const feed *f, uint32_t k)
{
    return (burin_output){f->variable->pieces[k % burin_element_size(f->x, f->variable)],
                          cell_at(f, k)};
}

/* Each part starts at a multiple of its largest scalar, and ends at one. */
static void capture_part(feed *f, const burin_repr *repr)
{
    const uint32_t end = f->next + repr->size;
    uint32_t align = 1;
    for (uint32_t k = f->next; k < end; k++)
        if (burin_scalar_bytes(output_at(f, k).piece.scalar) > align)
            align = burin_scalar_bytes(output_at(f, k).piece.scalar);
    f->offset += (0 - f->offset) % align;
    for (uint32_t i = 0; !repr->scalar && f->next < end; i++)
        capture_part(f, burin_member_repr(f->x, repr, i));
    for (; f->next < end; f->next++, f->offset += align)
        burin_capture(f->x, f->item, f->buffer, f->offset, output_at(f, f->next), f->variable->ref);
    f->offset += (0 - f->offset) % align;
}

static uint32_t member_value(const burin_module *m, burin_ref block, uint32_t member,
                             uint32_t decoration, uint32_t otherwise)
{
    burin_for_decorations(decoration_node, m, block)
        if (burin_op_of(m, decoration_node) == BURIN_OP_MEMBER_DECORATE &&
            burin_decoration_kind(m, decoration_node) == decoration &&
            burin_literal_arg(m, decoration_node, 1) == member)
            return burin_literal_arg(m, decoration_node, 3);
    return otherwise;
}

/* A block's members say where they go, and each of an array of blocks takes the next buffer. */
static void capture_variable(feed *f)
{
    const burin_module *m = f->x->m;
    const burin_ref var = f->variable->ref;
    const uint32_t buffer = burin_get_decoration(m, var, BURIN_DECORATION_XFB_BUFFER, 0);
    const uint32_t offset = burin_get_decoration(m, var, BURIN_DECORATION_OFFSET, UINT32_MAX);
    const burin_repr *block = f->variable->pointee;
    while (!block->members && !block->scalar && block->size)
        block = burin_member_repr(f->x, block, 0);
    f->buffer = buffer;
    f->offset = offset;
    if (!block->members || !burin_is_decorated(m, block->type, BURIN_DECORATION_BLOCK)) {
        if (offset != UINT32_MAX)
            capture_part(f, f->variable->pointee);
        return;
    }
    if (!burin_find_execution_mode(f->x->m, f->x->entry, BURIN_EXECUTION_MODE_XFB))
        return;
    for (uint32_t number = 0; f->next < f->variable->pointee->size; number++) {
        f->offset = offset;
        for (uint32_t i = 0; i < block->length; i++) {
            f->buffer =
                number + member_value(m, block->type, i, BURIN_DECORATION_XFB_BUFFER, buffer);
            f->offset = member_value(m, block->type, i, BURIN_DECORATION_OFFSET,
                                     offset == UINT32_MAX ? offset : f->offset);
            if (f->offset == UINT32_MAX)
                f->next += burin_member_repr(f->x, block, i)->size;
            else
                capture_part(f, burin_member_repr(f->x, block, i));
        }
    }
}

void burin_export(burin_machine *x, const burin_fact *variable, uint64_t lane, uint32_t item)
{
    const uint32_t size = burin_element_size(x, variable);
    feed f = {.x = x,
              .variable = variable,
              .cells = burin_variable_cells(x, variable, lane),
              .is_faulted =
                  variable->home == BURIN_HOME_PRIVATE && x->subgroup->faulted >> lane & 1,
              .item = item};
    for (uint32_t k = 0, element = 0; k < variable->pointee->size; element++)
        for (uint32_t i = 0; i < size; i++, k++)
            if (!burin_is_beyond_mesh(x, element, variable->pieces[i]))
                export_scalar(x, item + element, variable->pieces[i], cell_at(&f, k),
                              variable->ref);
    if (variable->may_be_captured)
        capture_variable(&f);
}
