/* Decodes a shader before it runs: assigns each value its place and each instruction its handler. A
 * shader is reported as unsupported here if any reachable instruction cannot be executed. */
#include "interp/lowered.h"
#include "interp/memory.h"
#include "interp/stages.h"

#include <string.h>

enum { MAX_DEPTH = 2 * BURIN_MAX_TYPE_DEPTH, MAX_VARIABLES = 1 << (32 - BURIN_ITEM_BITS) };

/* The first of these to return a handler executes the instruction. */
static burin_handler *(*const families[])(burin_machine *x, const burin_fact *f) = {
    burin_control_handler,    burin_value_handler,    burin_pointer_handler,  burin_memory_handler,
    burin_arithmetic_handler, burin_image_handler,    burin_subgroup_handler, burin_stage_handler,
    burin_back_end_handler,   burin_preamble_handler, burin_binding_handler,  burin_address_handler,
    burin_slot_handler,       burin_geometry_handler, burin_tile_handler,     burin_atomic_handler,
};

static bool choose_handler(burin_machine *x, burin_fact *f)
{
    for (size_t i = 0; !f->handler && i < sizeof families / sizeof *families; i++)
        f->handler = families[i](x, f);
    return f->handler ? !burin_stopped(x) : burin_cannot_execute(x, burin_op_table[f->op].name);
}

static const burin_repr *innermost(const burin_machine *x, const burin_repr *repr)
{
    while (!repr->members && !repr->scalar && burin_member_repr(x, repr, 0))
        repr = burin_member_repr(x, repr, 0);
    return repr;
}

/* Shared variables either all have an explicit layout or none has. */
static bool has_shared_blocks(const burin_machine *x)
{
    burin_for_declarations(ref, x->m)
        if (burin_op_of(x->m, ref) == BURIN_OP_VAR &&
            burin_storage_of(x->m, ref) == BURIN_STORAGE_CLASS_WORKGROUP &&
            burin_is_decorated(x->m, burin_pointee_of(x->m, ref), BURIN_DECORATION_BLOCK))
            return true;
    return false;
}

static burin_home home_of(const burin_machine *x, uint32_t storage)
{
    switch (storage) {
    case BURIN_STORAGE_CLASS_FUNCTION:
    case BURIN_STORAGE_CLASS_PRIVATE:
    case BURIN_STORAGE_CLASS_INPUT:
        return BURIN_HOME_PRIVATE;
    case BURIN_STORAGE_CLASS_OUTPUT:
        return x->model == BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL ||
                       burin_is_mesh_model(x->model) || burin_is_task_model(x->model)
                   ? BURIN_HOME_SHARED
                   : BURIN_HOME_PRIVATE;
    case BURIN_STORAGE_CLASS_WORKGROUP:
        return x->has_shared_blocks ? BURIN_HOME_BYTES : BURIN_HOME_SHARED;
    case BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT:
        return BURIN_HOME_SHARED;
    case BURIN_STORAGE_CLASS_UNIFORM:
    case BURIN_STORAGE_CLASS_STORAGE_BUFFER:
    case BURIN_STORAGE_CLASS_PUSH_CONSTANT:
        return BURIN_HOME_BYTES;
    case BURIN_STORAGE_CLASS_UNIFORM_CONSTANT:
        return BURIN_HOME_HANDLE;
    case BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER:
        return BURIN_HOME_DEVICE;
    case BURIN_STORAGE_CLASS_IMAGE:
        return BURIN_HOME_TEXEL;
    default:
        return BURIN_HOME_NONE;
    }
}

static bool plan_pointer(burin_machine *x, burin_fact *f)
{
    uint32_t storage = burin_storage_of(x->m, f->ref);
    f->pointee = burin_repr_of(x, burin_pointee_of(x->m, f->ref));
    f->home = (uint8_t)home_of(x, storage);
    if (!f->pointee)
        return false;
    const burin_repr *inner = innermost(x, f->pointee);
    bool is_handle = inner->scalar && burin_scalar_class(inner->scalar) == BURIN_CLASS_OTHER;
    /* Each invocation has a copy of a plain uniform. */
    if (f->home == BURIN_HOME_HANDLE &&
        !(burin_info(x->m, f->pointee->type).traits & BURIN_HOLDS_HANDLE))
        f->home = BURIN_HOME_PRIVATE;
    if (f->home == BURIN_HOME_NONE || (f->home == BURIN_HOME_HANDLE && !is_handle))
        return burin_fail_to_interpret(x, "the interpreter cannot keep data in %s storage",
                                       burin_enumerant_name(BURIN_KIND_STORAGE_CLASS, storage));
    return true;
}

static bool describe(burin_machine *x, burin_ref ref)
{
    const burin_module *m = x->m;
    burin_fact *f = &x->facts[ref];
    f->is_planned = true;
    f->ref = ref;
    f->op = burin_op_of(m, ref);
    f->args = burin_args(m, ref);
    f->count = burin_arg_count(m, ref);
    if (f->op == BURIN_OP_SPEC_OP) {
        f->op = (burin_op)burin_literal_value(m, *f->args++);
        f->count--;
    }
    if (!burin_is(m, ref, BURIN_HAS_TYPE))
        return true;
    f->repr = burin_repr_of(x, burin_type_of(m, ref));
    if (!f->repr)
        return false;
    f->size = f->repr->size;
    f->value = (burin_register){NULL, 0, f->repr->format, f->repr->rows, f->repr->columns};
    if (f->size > BURIN_MAX_CELLS)
        return burin_fail_to_interpret(x, "a value is too large for the interpreter");
    return burin_op_of(m, f->repr->type) != BURIN_OP_TYPE_POINTER || plan_pointer(x, f);
}

static bool plan_operands(burin_machine *x, const burin_fact *f)
{
    for (uint32_t i = 0; i < f->count; i++)
        if (burin_is_ref(f->args[i]) && burin_has_flag(x->m, f->args[i], BURIN_GLOBAL) &&
            !burin_plan_global(x, f->args[i]))
            return false;
    return true;
}

static bool make_constant(burin_machine *x, burin_fact *f)
{
    f->is_constant = true;
    f->value.cells = burin_arena_zeroed(x->inputs->arena, f->size + 1, sizeof *f->value.cells);
    return f->value.cells != NULL;
}

burin_space burin_binding_of(const burin_module *m, burin_ref variable)
{
    return (burin_space){
        .set = (uint16_t)burin_get_decoration(m, variable, BURIN_DECORATION_DESCRIPTOR_SET, 0),
        .binding = burin_get_decoration(m, variable, BURIN_DECORATION_BINDING, 0)};
}

burin_space burin_bound_space(const burin_machine *x, burin_space space)
{
    for (uint32_t i = 0; x->plan && i < x->plan->moves.count; i++) {
        const burin_binding_move *move = &x->plan->moves.items[i];
        if ((uint16_t)move->to.set != space.set || move->to.binding != space.binding)
            continue;
        if (move->is_push_constants)
            return (burin_space){.kind = BURIN_SPACE_PUSH};
        space.set = (uint16_t)move->from.set;
        space.binding = move->from.binding;
        space.item += move->is_element ? move->element : 0;
        break;
    }
    return burin_joined_space(x->inputs, space);
}

static burin_space space_of(const burin_machine *x, const burin_fact *f, uint32_t storage)
{
    if (storage == BURIN_STORAGE_CLASS_PUSH_CONSTANT)
        return (burin_space){.kind = BURIN_SPACE_PUSH};
    if (storage == BURIN_STORAGE_CLASS_WORKGROUP)
        return (burin_space){.kind = BURIN_SPACE_SHARED, .set = (uint16_t)x->stage};
    burin_space space = burin_binding_of(x->m, f->ref);
    space.kind = f->home == BURIN_HOME_HANDLE ? BURIN_SPACE_IMAGE : BURIN_SPACE_BUFFER;
    return burin_bound_space(x, space);
}

static bool plan_variable(burin_machine *x, burin_fact *f)
{
    uint32_t storage = burin_storage_of(x->m, f->ref);
    if (!make_constant(x, f))
        return false;
    if (storage != BURIN_STORAGE_CLASS_FUNCTION &&
        !burin_push(x->inputs->arena, x->variables,
                    (burin_used_variable){f->ref, storage, .space = space_of(x, f, storage)}))
        return false;
    if (f->home != BURIN_HOME_PRIVATE && f->home != BURIN_HOME_SHARED) {
        f->is_arrayed = !f->pointee->members && !f->pointee->scalar;
        f->value.cells->bits = (uint64_t)(x->variables.count - 1) << (32 + BURIN_ITEM_BITS);
        return x->variables.count <= MAX_VARIABLES ||
               burin_fail_to_interpret(x, "the shader has too many variables for the interpreter");
    }
    f->value.cells->bits = (uint64_t)f->ref << 32;
    f->cost = f->pointee->size / 16;
    f->is_fixed = f->home == BURIN_HOME_PRIVATE;
    const bool is_placed =
        f->is_fixed ? burin_reserve_register(x, &f->contents, f->pointee->size)
                    : burin_add_alias(x, &f->contents, &x->facts[0].contents, x->shared_count) &&
                          burin_count_cells(x, &x->shared_count, f->pointee->size);
    return is_placed && burin_plan_varying(x, f, storage);
}

static uint64_t specialized_bits(const burin_machine *x, const burin_fact *f)
{
    uint32_t id = burin_get_decoration(x->m, f->ref, BURIN_DECORATION_SPEC_ID, UINT32_MAX);
    for (uint32_t i = x->inputs->constants.count; i-- > 0;) {
        burin_specialization given = x->inputs->constants.items[i];
        if (given.id == id && f->op == BURIN_OP_SPEC_CONST)
            return f->repr->format.bits == 1 ? given.bits != 0
                                             : given.bits & burin_scalar_mask(f->repr->scalar);
    }
    return burin_const_bits(x->m, f->ref);
}

static bool has_constant_operands(const burin_machine *x, const burin_fact *f)
{
    for (uint32_t i = 0; i < f->count; i++)
        if (burin_operand(x, f, i)->size && !burin_operand(x, f, i)->is_constant)
            return false;
    return true;
}

/* Runs the handler of a constant, to fill in its cells. */
static bool run_once(burin_machine *x, const burin_fact *f)
{
    burin_subgroup *running = x->subgroup;
    burin_subgroup alone = {.present = 1, .active = 1};
    x->subgroup = &alone;
    if (!burin_stopped(x))
        f->handler(x, f);
    x->subgroup = running;
    x->moves.count -= f->move_count;
    return !burin_stopped(x);
}

static bool evaluate_constant(burin_machine *x, burin_fact *f)
{
    if (!make_constant(x, f))
        return false;
    switch (f->op) {
    case BURIN_OP_CONST:
    case BURIN_OP_SPEC_CONST:
        f->value.cells->bits = specialized_bits(x, f);
        return true;
    case BURIN_OP_CONST_NULL:
        return true;
    case BURIN_OP_UNDEF:
        burin_fill(f->value.cells, f->size, BURIN_UNDEFINED);
        return true;
    default:
        break;
    }
    if (!has_constant_operands(x, f))
        return burin_cannot_execute(x, burin_op_table[f->op].name);
    f->handler = burin_value_handler(x, f);
    if (!f->handler && burin_op_table[f->op].signature)
        f->handler = burin_arithmetic_handler(x, f);
    if (!f->handler)
        return burin_cannot_execute(x, burin_op_table[f->op].name);
    return run_once(x, f);
}

bool burin_plan_global(burin_machine *x, burin_ref ref)
{
    burin_fact *f = &x->facts[ref];
    if (f->is_planned || !burin_is(x->m, ref, BURIN_HAS_TYPE))
        return !burin_stopped(x);
    if (burin_op_of(x->m, ref) == BURIN_OP_FUNC) {
        f->is_planned = true;
        return burin_push(x->inputs->arena, x->functions, ref);
    }
    if (x->depth > MAX_DEPTH)
        return burin_fail_to_interpret(x, "constants are nested too deeply for the interpreter");
    x->depth++;
    bool planned = describe(x, ref) && plan_operands(x, f) &&
                   (f->op == BURIN_OP_VAR ? plan_variable(x, f) : evaluate_constant(x, f));
    x->depth--;
    return planned;
}

/* The matrix layout that a pointer has picked up from the last struct on its way. */
static void inherit_layout(const burin_machine *x, burin_fact *f)
{
    const burin_fact *base = burin_operand(x, f, 0);
    const burin_repr *repr = base->pointee;
    f->layout = base->layout;
    for (uint32_t i = 1; f->op == BURIN_OP_DEREF && i < f->count; i++) {
        uint32_t index = 0;
        if (repr->members && burin_known_index(x->m, f->args[i], &index))
            f->layout = burin_member_layout(x, repr, f->layout, index);
        repr = burin_member_repr(x, repr, index);
    }
    f->layout.offset = 0;
}

static bool is_non_semantic(const burin_module *m, burin_ref ref)
{
    static const char prefix[] = "NonSemantic.";
    if (burin_op_of(m, ref) != BURIN_OP_EXT_INST)
        return burin_is(m, ref, BURIN_IS_DEBUG);
    const char *set = burin_text_of(m, burin_arg(m, burin_arg(m, ref, 0), 0));
    return strncmp(set, prefix, sizeof prefix - 1) == 0;
}

/* A pointer to a fixed part of a variable is a constant, though it still counts as a step. */
static bool fold_pointer(burin_machine *x, burin_fact *f)
{
    if (!make_constant(x, f) || !run_once(x, f))
        return false;
    f->handler = burin_do_nothing;
    const burin_cell at = *f->value.cells;
    const burin_fact *variable = at.unknown ? NULL : burin_variable_at(x, f, at.bits);
    f->is_fixed = f->home == BURIN_HOME_PRIVATE && variable;
    return !f->is_fixed || burin_add_alias(x, &f->contents, &variable->contents, (uint32_t)at.bits);
}

static bool plan_instruction(burin_machine *x, burin_ref ref)
{
    burin_fact *f = &x->facts[ref];
    if (!describe(x, ref) || !plan_operands(x, f) ||
        (f->op == BURIN_OP_VAR && !plan_variable(x, f)))
        return false;
    if (f->pointee && f->op != BURIN_OP_VAR)
        inherit_layout(x, f);
    uint32_t widest = f->size;
    for (uint32_t i = 0; i < f->count; i++)
        widest = burin_operand(x, f, i)->size > widest ? burin_operand(x, f, i)->size : widest;
    f->cost += 1 + widest / 4;
    f->has_guarantee = burin_has_guarantee(x, f);
    if (f->op != BURIN_OP_PARAM && !choose_handler(x, f))
        return false;
    if (f->op == BURIN_OP_DEREF && burin_is_constant_pointer(x, f))
        return fold_pointer(x, f);
    f->placement = x->placements.count;
    return !f->repr || f->is_constant || f->owner || burin_reserve_register(x, &f->value, f->size);
}

/* `ends` holds the marker that closes each open region. */
static bool plan_skip(burin_machine *x, burin_fact *f, burin_refs *ends)
{
    bool opens = burin_opens_construct(f->op);
    f->is_label = !opens && burin_is(x->m, f->ref, BURIN_IS_MARKER);
    if (f->is_label || f->op == BURIN_OP_BODY)
        f->label = x->label_count++;
    if (f->op == BURIN_OP_END && ends->count)
        ends->count--;
    else if (f->is_label && ends->count)
        burin_top(*ends) = burin_peer(x->m, f->ref);
    f->skip = ends->count ? &x->facts[burin_top(*ends)] : NULL;
    return !opens || burin_push(x->inputs->arena, *ends, burin_peer(x->m, f->ref));
}

/* Links a function's instructions, and groups them into basic blocks. Empties the list. */
static void plan_blocks(burin_machine *x, burin_refs *instructions)
{
    for (const burin_fact *next = NULL; instructions->count;) {
        burin_fact *f = &x->facts[burin_pop(*instructions)];
        const bool is_last = !next || next->is_label || next->has_guarantee || burin_ends_block(f);
        f->next = next;
        f->last = is_last ? f : next->last;
        f->block_cost = f->cost + (is_last ? 0 : next->block_cost);
        if (!is_last)
            f->next_effect =
                next->handler == burin_do_nothing && next != next->last ? next->next_effect : next;
        next = f;
    }
}

static bool plan_function(burin_machine *x, burin_ref func, burin_refs *ends,
                          burin_refs *instructions)
{
    uint8_t *seen = x->run_options->seen ? x->run_options->seen[x->stage] : NULL;
    for (burin_ref ref = burin_body(x->m, func); ref; ref = burin_next(x->m, ref)) {
        if (is_non_semantic(x->m, ref))
            continue;
        if (!plan_instruction(x, ref) || !plan_skip(x, &x->facts[ref], ends))
            return false;
        if (x->facts[ref].op == BURIN_OP_PARAM) {
            x->facts[ref].parent = burin_top(*instructions);
            continue;
        }
        if (seen && !seen[ref] && !burin_is(x->m, ref, BURIN_IS_MARKER | BURIN_IS_TERMINATOR))
            seen[ref] = BURIN_REACHABLE;
        if (!burin_push(x->inputs->arena, *instructions, ref))
            return false;
    }
    burin_forward_loads(x, instructions);
    plan_blocks(x, instructions);
    return true;
}

/* One that is never stored may still have an initialiser. */
static bool plan_outputs(burin_machine *x)
{
    const burin_module *m = x->m;
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, x->entry); i++) {
        burin_ref var = burin_arg(m, x->entry, i);
        if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT && !burin_plan_global(x, var))
            return false;
    }
    return true;
}

static bool is_known_model(uint32_t model)
{
    return model <= BURIN_EXECUTION_MODEL_GL_COMPUTE || model == BURIN_EXECUTION_MODEL_TASK_EXT ||
           model == BURIN_EXECUTION_MODEL_MESH_EXT;
}

bool burin_plan(burin_machine *x, burin_inputs *inputs, burin_entry_shader shader)
{
    static const burin_run_options plain = {0};
    x->inputs = inputs;
    x->run_options = x->run_options ? x->run_options : &plain;
    x->m = shader.m;
    x->plan = shader.plan;
    x->entry = shader.entry;
    x->model = burin_shader_model(shader);
    if (burin_is_task_model(x->model))
        x->model = BURIN_EXECUTION_MODEL_TASK_EXT;
    if (burin_is_mesh_model(x->model)) {
        x->model = BURIN_EXECUTION_MODEL_MESH_EXT;
        x->mesh = burin_mesh_shape_of(x->m, x->entry);
    }
    if (!is_known_model(x->model))
        return burin_fail_to_interpret(x, "the interpreter cannot execute the stage %s",
                                       burin_enumerant_name(BURIN_KIND_EXECUTION_MODEL, x->model));
    x->has_shared_blocks = has_shared_blocks(x);
    x->facts = burin_arena_zeroed(inputs->arena, x->m->count, sizeof *x->facts);
    burin_cell *undefined = burin_arena_allocate(inputs->arena, 1, sizeof *undefined);
    if (!x->facts || !undefined)
        return false;
    *undefined = BURIN_UNDEFINED;
    x->facts[0].value.cells = undefined;
    if (!burin_plan_lowered(x) ||
        !burin_plan_global(x, burin_arg(x->m, x->entry, BURIN_ENTRY_FUNCTION)))
        return false;
    burin_refs ends = {0};
    burin_refs instructions = {0};
    burin_for_items(i, x->functions)
        if (!plan_function(x, x->functions.items[i], &ends, &instructions))
            return false;
    return plan_outputs(x);
}
