/* Points-to analysis for resources that are held as values. */
#include "passes/lower/hlsl/resource_flow.h"

#include "ir/capabilities.h"

enum { MAX_SLOTS_IN_TYPE = 4096, MAX_SLOTS = 1 << 24 };

burin_resource_flow burin_start_resource_flow(burin_module *m)
{
    return (burin_resource_flow){
        .m = m,
        .has_variable_pointers =
            burin_find_capability(m, BURIN_CAPABILITY_VARIABLE_POINTERS) ||
            burin_find_capability(m, BURIN_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER)};
}

static bool is_buffer_pointer(const burin_resource_flow *f, burin_ref type)
{
    if (!burin_is_pointer_type(f->m, type))
        return false;
    const uint32_t storage = burin_literal_arg(f->m, type, 0);
    return storage == BURIN_STORAGE_CLASS_UNIFORM ||
           (storage == BURIN_STORAGE_CLASS_STORAGE_BUFFER && !f->has_variable_pointers);
}

bool burin_is_resource(const burin_resource_flow *f, burin_ref type)
{
    switch (burin_op_of(f->m, type)) {
    case BURIN_OP_TYPE_IMAGE:
    case BURIN_OP_TYPE_SAMPLER:
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
    case BURIN_OP_TYPE_ACCELERATION_STRUCTURE_KHR:
        return true;
    default:
        return is_buffer_pointer(f, type) ||
               (burin_is_pointer_type(f->m, type) &&
                burin_literal_arg(f->m, type, 0) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT);
    }
}

uint32_t burin_slot_count(burin_resource_flow *f, burin_ref type)
{
    burin_module *m = f->m;
    if (!burin_is(m, type, BURIN_IS_TYPE) || !(burin_info(m, type).traits & BURIN_HOLDS_HANDLE))
        return 0;
    if (burin_is_resource(f, type))
        return 1;
    if (burin_side_get(&f->widths, type))
        return burin_side_get(&f->widths, type) - 1;
    const bool is_local = burin_op_of(m, type) == BURIN_OP_TYPE_POINTER &&
                          burin_is_local_storage(burin_literal_arg(m, type, 0));
    uint32_t count = 0;
    if (is_local || burin_is_aggregate(m, type))
        burin_for_args(arg, m, type)
            count += burin_failed(m) ? 0 : burin_slot_count(f, *arg);
    if (count > MAX_SLOTS_IN_TYPE)
        return burin_cannot_legalize(m, type, "it holds too many resources");
    burin_side_set(m, &f->widths, type, count + 1);
    return count;
}

static uint32_t slots_in(burin_resource_flow *f, burin_ref ref)
{
    return burin_is(f->m, ref, BURIN_HAS_TYPE) ? burin_slot_count(f, burin_type_of(f->m, ref)) : 0;
}

/* Code outside the module may call such a function, or define it. */
static bool has_fixed_signature(const burin_module *m, burin_ref func)
{
    return !m->stages_seen || burin_is_decorated(m, func, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
}

static bool is_local_variable(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_is_local_pointer(m, ref);
}

/* True if the instruction merges or stores resources, and so has slots of its own. */
static bool starts_carrier(burin_resource_flow *f, burin_ref ref)
{
    const burin_op op = burin_op_of(f->m, ref);
    return (is_local_variable(f->m, ref) || op == BURIN_OP_PARAM || op == BURIN_OP_SELECT ||
            op == BURIN_OP_CONSTRUCT || op == BURIN_OP_INSERT) &&
           slots_in(f, ref);
}

static burin_ref find_in_function(burin_resource_flow *f, burin_ref func)
{
    const burin_module *m = f->m;
    if (!has_fixed_signature(m, func)) {
        if (slots_in(f, func))
            return func;
        burin_for_params(param, m, burin_body(m, func))
            if (is_buffer_pointer(f, burin_type_of(m, param)) ||
                (slots_in(f, param) && !burin_is_resource(f, burin_type_of(m, param))))
                return func;
    }
    burin_for_insts(ref, m, burin_after_params(m, burin_body(m, func)), 0)
        if (starts_carrier(f, ref))
            return ref;
    return 0;
}

burin_ref burin_find_illegal_carrier(burin_resource_flow *f)
{
    const burin_module *m = f->m;
    if (burin_find_capability(m, BURIN_CAPABILITY_BINDLESS_TEXTURE_NV))
        return 0;
    burin_for_declarations(ref, m) {
        const burin_ref found = burin_op_of(m, ref) == BURIN_OP_FUNC ? find_in_function(f, ref) : 0;
        if (found || starts_carrier(f, ref))
            return found ? found : ref;
    }
    return 0;
}

static void add_slots(burin_resource_flow *f, burin_ref ref)
{
    const uint32_t count = slots_in(f, ref);
    if (f->parents.count > MAX_SLOTS)
        burin_cannot_legalize(f->m, ref, "the module passes too many resources around");
    burin_side_set(f->m, &f->slots, ref, f->parents.count);
    for (uint32_t i = 0; i < count && !burin_failed(f->m); i++)
        burin_push(f->m->scratch, f->parents, f->parents.count);
}

static void add_carrier(burin_resource_flow *f, burin_ref ref)
{
    add_slots(f, ref);
    burin_push(f->m->scratch, f->carriers, ref);
}

uint32_t burin_class_of_slot(const burin_resource_flow *f, uint32_t slot)
{
    uint32_t *parents = f->parents.items;
    for (; parents[slot] != slot; slot = parents[slot])
        parents[slot] = parents[parents[slot]];
    return slot;
}

/* Returns the first slot of a member, counted from that of the composite. */
static uint32_t member_offset(burin_resource_flow *f, burin_ref type, uint32_t member)
{
    uint32_t offset = 0;
    for (uint32_t i = 0; i < member && burin_op_of(f->m, type) == BURIN_OP_TYPE_STRUCT; i++)
        offset += burin_slot_count(f, burin_arg(f->m, type, i));
    return offset;
}

/* The same for the path of a deref, an extract or an insert, which starts at operand `first`. */
static uint32_t path_offset(burin_resource_flow *f, burin_ref type, burin_ref ref, uint32_t first)
{
    const burin_module *m = f->m;
    uint32_t offset = 0;
    for (uint32_t i = first; i < burin_arg_count(m, ref); i++) {
        uint32_t member = 0;
        if (burin_op_of(m, ref) == BURIN_OP_DEREF)
            burin_known_index(m, burin_arg(m, ref, i), &member);
        else
            member = burin_literal_arg(m, ref, i);
        offset += member_offset(f, type, member);
        type = burin_member_type(m, type, member);
    }
    return offset;
}

static uint32_t param_slot(const burin_resource_flow *f, burin_ref label, uint32_t index)
{
    burin_for_params(param, f->m, label)
        if (!index--)
            return burin_side_get(&f->slots, param);
    return 0;
}

/* Returns the slot that an operand is moved to, or 0 if the instruction does not just move it. */
static uint32_t destination(burin_resource_flow *f, burin_ref func, burin_ref ref, uint32_t operand)
{
    const burin_module *m = f->m;
    const uint32_t slot = burin_is_carrier(f, ref) ? burin_side_get(&f->slots, ref) : 0;
    const burin_ref first = burin_arg(m, ref, 0);
    if (burin_is_edge(m, ref))
        return param_slot(f, burin_target_of(m, ref), operand - burin_first_value(m, ref));
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_STORE:
        return operand == 1 && burin_is_carrier(f, first) && burin_is_local_pointer(m, first)
                   ? burin_side_get(&f->slots, first)
                   : 0;
    case BURIN_OP_VAR:
    case BURIN_OP_SELECT:
        return slot;
    case BURIN_OP_CONSTRUCT:
        return slot ? slot + member_offset(f, burin_type_of(m, ref), operand) : 0;
    case BURIN_OP_INSERT:
        return slot && !operand ? slot + path_offset(f, burin_type_of(m, ref), ref, 2) : slot;
    case BURIN_OP_CALL:
        return param_slot(f, burin_body(m, first), operand - 1);
    case BURIN_OP_RETURN:
        return burin_side_get(&f->slots, func);
    default:
        return 0;
    }
}

static void move_to_slot(burin_resource_flow *f, burin_operand_use use, uint32_t slot)
{
    burin_module *m = f->m;
    const burin_ref value = burin_arg(m, use.user, use.operand);
    if (!burin_is_carrier(f, value))
        burin_push(m->scratch, f->entries, use);
    if (burin_is_undef(m, value) || burin_op_of(m, value) == BURIN_OP_CONST_NULL)
        return;
    if (!burin_side_get(&f->slots, value)) {
        if (!burin_is_resource(f, burin_type_of(m, value)))
            burin_cannot_legalize(m, value, "its resources do not come from descriptors");
        add_slots(f, value);
        burin_side_set(m, &f->is_source, value, true);
        burin_push(m->scratch, f->sources, value);
    }
    const uint32_t from = burin_side_get(&f->slots, value);
    for (uint32_t i = 0; i < slots_in(f, value) && !burin_failed(m); i++)
        f->parents.items[burin_class_of_slot(f, from + i)] = burin_class_of_slot(f, slot + i);
}

/* True if the instruction only accesses or takes apart the carrier that is its first operand. Its
 * result then shares that carrier's slots. */
static bool follow_carrier(burin_resource_flow *f, burin_ref ref)
{
    burin_module *m = f->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref whole = burin_arg(m, ref, 0);
    const bool is_access = burin_is_local_pointer(m, whole) &&
                           (op == BURIN_OP_DEREF || op == BURIN_OP_LOAD || op == BURIN_OP_STORE);
    if (!is_access && op != BURIN_OP_EXTRACT && op != BURIN_OP_COPY && op != BURIN_OP_COPY_LOGICAL)
        return false;
    if (!slots_in(f, ref))
        return true;
    uint32_t slot = burin_side_get(&f->slots, whole);
    if (op == BURIN_OP_DEREF || op == BURIN_OP_EXTRACT)
        slot += path_offset(f, is_access ? burin_pointee_of(m, whole) : burin_type_of(m, whole),
                            ref, 1);
    burin_side_set(m, &f->slots, ref, slot);
    burin_push(m->scratch, f->carriers, ref);
    return true;
}

static void add_exit(burin_resource_flow *f, burin_operand_use use)
{
    burin_module *m = f->m;
    const burin_ref value = burin_arg(m, use.user, use.operand);
    const bool is_in_variable = burin_op_of(m, use.user) == BURIN_OP_IMAGE_TEXEL_POINTER &&
                                burin_is_local_pointer(m, value);
    if (burin_is_resource(f, is_in_variable ? burin_pointee_of(m, value) : burin_type_of(m, value)))
        burin_push(m->scratch, f->exits, use);
    else
        burin_cannot_legalize(m, use.user, "it takes a variable or a struct that holds resources");
}

static void follow(burin_resource_flow *f, burin_ref func, burin_ref ref)
{
    burin_module *m = f->m;
    const burin_ref callee = burin_op_of(m, ref) == BURIN_OP_CALL ? burin_arg(m, ref, 0) : 0;
    if (burin_is_carrier(f, callee)) {
        burin_side_set(m, &f->slots, ref, burin_side_get(&f->slots, callee));
        burin_push(m->scratch, f->carriers, ref);
    }
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && !burin_failed(m); i++) {
        const burin_ref value = burin_arg(m, ref, i);
        if (!burin_is_ref(value) || !burin_is_value(m, value) || !slots_in(f, value))
            continue;
        const uint32_t slot = destination(f, func, ref, i);
        if (slot) {
            move_to_slot(f, (burin_operand_use){ref, i}, slot);
        } else if (burin_is_carrier(f, value) && burin_is(m, ref, BURIN_IS_DEBUG)) {
            burin_remove(m, ref);
            return;
        } else if (burin_is_carrier(f, value) && (i || !follow_carrier(f, ref))) {
            add_exit(f, (burin_operand_use){ref, i});
        }
    }
}

static void add_carriers_of(burin_resource_flow *f, burin_ref func)
{
    const burin_module *m = f->m;
    const bool is_fixed = has_fixed_signature(m, func);
    const burin_ref body = burin_body(m, func);
    if (!is_fixed && slots_in(f, func))
        add_carrier(f, func);
    burin_for_insts(ref, m, is_fixed ? burin_after_params(m, body) : body, 0)
        if (starts_carrier(f, ref))
            add_carrier(f, ref);
}

bool burin_analyze_resource_flow(burin_resource_flow *f)
{
    burin_module *m = f->m;
    burin_push(m->scratch, f->parents, 0);
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_FUNC) {
            add_carriers_of(f, ref);
        } else if (starts_carrier(f, ref)) {
            add_carrier(f, ref);
            follow(f, 0, ref);
        }
    }
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            follow(f, func, ref);
    return !burin_failed(m);
}
