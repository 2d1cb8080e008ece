/* Variables, pointers into them, and accesses that often meet at the same place. */
#include "generator.h"

enum { WORKGROUP_SCOPE = 2, DEVICE_SCOPE = 1, SHARED_SEMANTICS = 0x108, INPUT_SPAN = 16 };

burin_ref point(generator *g, burin_ref base, burin_ref index)
{
    burin_module *m = g->m;
    uint32_t member = 0;
    burin_known_index(m, index, &member);
    burin_ref type = burin_pointer_type(m, burin_storage_of(m, base),
                                        burin_member_type(m, burin_pointee_of(m, base), member));
    if (burin_op_of(m, base) != BURIN_OP_DEREF || one_in(g, 4))
        return emit(g, BURIN_OP_DEREF, type, base, index);
    burin_ref pointer = emit(g, BURIN_OP_DEREF, type, 0, 0);
    burin_append_from(m, pointer, base, 0);
    burin_append(m, pointer, index);
    return pointer;
}

burin_ref load_from(generator *g, burin_ref pointer)
{
    return emit(g, BURIN_OP_LOAD, burin_pointee_of(g->m, pointer), pointer, 0);
}

void store_to(generator *g, burin_ref pointer, burin_ref value)
{
    emit(g, BURIN_OP_STORE, 0, pointer, value);
}

static burin_ref point_at(generator *g, burin_ref base, uint32_t index)
{
    return point(g, base, burin_const_u32(g->m, index));
}

burin_ref load_input(generator *g, burin_ref scalar)
{
    burin_ref row = point_at(g, g->source, scalar == g->u32 ? 0 : scalar == g->i32 ? 1 : 2);
    if (one_in(g, 4))
        return load_from(g, point_at(g, row, below(g, INPUT_SPAN)));
    burin_ref moved =
        emit(g, BURIN_OP_IADD, g->u32, g->item, number(g, g->u32, below(g, INPUT_SPAN)));
    uint32_t length = burin_member_count(g->m, burin_pointee_of(g->m, row));
    return load_from(
        g, point(g, row, emit(g, BURIN_OP_UMOD, g->u32, moved, number(g, g->u32, length))));
}

burin_ref new_local(generator *g, burin_ref type, burin_ref first_value)
{
    burin_module *m = g->m;
    burin_ref pointer = burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type);
    burin_builder b = burin_builder_at_start(m, g->function);
    burin_ref variable = burin_var(&b, pointer);
    if (first_value)
        store_to(g, variable, first_value);
    return variable;
}

static burin_ref local_type(generator *g, unsigned depth)
{
    burin_ref members[3];
    if (!depth || !(g->features & AGGREGATES) || one_in(g, 3))
        return any_type(g);
    for (uint32_t i = 0; i < COUNT(members); i++)
        members[i] = local_type(g, depth - 1);
    if (one_in(g, 3))
        return struct_type(g, members, 2 + below(g, 2));
    return array_type(g, members[0], burin_const_u32(g->m, 2 + below(g, depth > 1 ? 3 : 6)), 0);
}

static burin_ref pointer_to_like(generator *g, burin_ref type)
{
    for (uint32_t i = g->pointers.count; i-- > 0;)
        if (burin_pointee_of(g->m, g->pointers.items[i]) == type)
            return g->pointers.items[i];
    return 0;
}

/* Filled whole; or member by member, as a table, a copy of another, or neither. */
void declare_local(generator *g)
{
    burin_module *m = g->m;
    burin_ref type = local_type(g, 2);
    if (g->pointers.count && one_in(g, 4))
        type = burin_pointee_of(m, g->pointers.items[below(g, g->pointers.count)]);
    if (burin_at(m, type)->decorations)
        type = any_type(g);
    if (g->length && one_in(g, 5))
        type = array_type(g, any_type(g), g->length, 0);
    if (g->features & AGGREGATES && burin_is_scalar(burin_info(m, type)) && one_in(g, 3))
        type = array_type(g, type, burin_const_u32(m, 8), 0);
    burin_ref original = pointer_to_like(g, type);
    uint32_t count = one_in(g, 2) ? burin_member_count(m, type) : 0;
    bool is_table = one_in(g, 2);
    burin_ref variable = new_local(g, type, count ? 0 : value_of(g, type));
    if (count && one_in(g, 4))
        store_to(g, variable, burin_undef(m, type));
    for (uint32_t i = 0; i < count; i++) {
        burin_ref member = burin_member_type(m, type, i);
        burin_ref value = original   ? load_from(g, point_at(g, original, i))
                          : is_table ? constant_of(g, member)
                                     : value_of(g, member);
        store_to(g, point_at(g, variable, i), value);
    }
    push(&g->pointers, variable);
}

static burin_ref length_of(generator *g, burin_ref type)
{
    return burin_op_of(g->m, type) == BURIN_OP_TYPE_ARRAY
               ? burin_arg(g->m, type, 1)
               : burin_const_u32(g->m, burin_member_count(g->m, type));
}

static burin_ref step_in(generator *g, burin_ref pointer)
{
    burin_ref type = burin_pointee_of(g->m, pointer);
    uint32_t count = burin_member_count(g->m, type);
    unsigned odds = burin_is_vector(burin_info(g->m, type)) ? 6 : 2;
    if (burin_op_of(g->m, type) == BURIN_OP_TYPE_STRUCT || (count && !one_in(g, odds)))
        return point_at(g, pointer, below(g, count));
    burin_ref wide = value_of(g, g->u32);
    return point(g, pointer, emit(g, BURIN_OP_UMOD, g->u32, wide, length_of(g, type)));
}

static bool is_writable(const generator *g, burin_ref pointer)
{
    while (burin_op_of(g->m, pointer) == BURIN_OP_DEREF)
        pointer = burin_arg(g->m, pointer, 0);
    for (uint32_t i = 0; i < g->root_count; i++)
        if (g->roots[i].variable == pointer)
            return g->roots[i].is_writable;
    return true;
}

/* What has a layout is reached only in its scalars, vectors and matrices. */
static bool can_be_moved(const generator *g, burin_ref pointer)
{
    burin_ref type = burin_pointee_of(g->m, pointer);
    return burin_info(g->m, type).rows ||
           (!burin_at(g->m, type)->decorations && burin_member_count(g->m, type));
}

static burin_ref any_pointer(generator *g)
{
    uint32_t count = g->pointers.count;
    if (count && !one_in(g, 3))
        return g->pointers
            .items[one_in(g, 2) ? count - 1 - below(g, count < 3 ? count : 3) : below(g, count)];
    root from = g->roots[below(g, g->root_count)];
    if (from.part == OWN_ITEM)
        return point(g, point_at(g, from.variable, 0), g->item);
    return from.part == OWN_ELEMENT ? point(g, from.variable, g->element) : from.variable;
}

static void load_or_store(generator *g, burin_ref pointer)
{
    burin_ref type = burin_pointee_of(g->m, pointer);
    burin_ref original = pointer_to_like(g, type);
    bool is_shared = burin_storage_of(g->m, pointer) == BURIN_STORAGE_CLASS_STORAGE_BUFFER ||
                     burin_storage_of(g->m, pointer) == BURIN_STORAGE_CLASS_WORKGROUP;
    if (!is_writable(g, pointer) || one_in(g, 2)) {
        keep(g, load_from(g, pointer));
    } else if (original && original != pointer && !is_shared && one_in(g, 3)) {
        emit(g, BURIN_OP_COPY_MEMORY, 0, pointer, original);
    } else if (is_shared && type == g->u32 && one_in(g, 5)) {
        static const burin_op ops[] = {BURIN_OP_ATOMIC_IADD, BURIN_OP_ATOMIC_UMAX,
                                       BURIN_OP_ATOMIC_EXCHANGE, BURIN_OP_ATOMIC_XOR};
        burin_ref value = value_of(g, type);
        burin_ref scope_id = burin_const_u32(g->m, DEVICE_SCOPE);
        burin_ref relaxed = burin_const_u32(g->m, 0);
        burin_append(g->m, keep(g, emit3(g, PICK(g, ops), type, pointer, scope_id, relaxed)),
                     value);
    } else if (burin_is_vector(burin_info(g->m, type)) && one_in(g, 3)) {
        burin_ref part = value_of(g, scalar_of(g, type));
        burin_ref old = load_from(g, pointer);
        burin_ref component = burin_literal(g->m, below(g, burin_member_count(g->m, type)));
        store_to(g, pointer, emit3(g, BURIN_OP_INSERT, type, part, old, component));
    } else {
        store_to(g, pointer, value_of(g, type));
    }
}

/* The index is out of range unless the test passes, so the access must stay behind it. */
static void access_if_inside(generator *g, burin_ref array)
{
    burin_module *m = g->m;
    burin_ref type = burin_pointee_of(m, array);
    burin_ref element = burin_member_type(m, type, 0);
    burin_ref otherwise = value_of(g, element);
    burin_ref index = value_of(g, g->u32);
    burin_ref test = emit(g, BURIN_OP_ULT, g->boolean, index, length_of(g, type));
    burin_ref opener = burin_empty_construct(builder_at(g, 0), BURIN_OP_IF, test);
    burin_ref end = burin_end_of(m, opener);
    scope outer = enter_region(g, burin_peer(m, opener));
    emit(g, BURIN_OP_JUMP, 0, end, load_from(g, point(g, array, index)));
    leave_region(g, outer);
    burin_build_array(builder_at(g, end), BURIN_OP_JUMP, 0, (const burin_ref[]){end, otherwise}, 2);
    keep(g, burin_add_param(m, end, element));
}

static void access_neighbours(generator *g, burin_ref whole)
{
    burin_ref type = burin_pointee_of(g->m, whole);
    uint32_t count = burin_member_count(g->m, type);
    bool stores = is_writable(g, whole) && one_in(g, 2);
    for (uint32_t i = below(g, count), left = 2 + below(g, 3); left--; i = (i + 1) % count) {
        burin_ref value = stores ? value_of(g, burin_member_type(g->m, type, i)) : 0;
        if (value)
            store_to(g, point_at(g, whole, i), value);
        else
            keep(g, load_from(g, point_at(g, whole, i)));
    }
}

void access_memory(generator *g)
{
    burin_module *m = g->m;
    burin_ref pointer = any_pointer(g);
    for (;;) {
        burin_ref type = burin_pointee_of(m, pointer);
        burin_ref member = burin_member_type(m, type, 0);
        bool is_row =
            member && burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT && burin_info(m, member).rows;
        if (member && one_in(g, 3))
            push(&g->pointers, pointer);
        if (is_row && burin_member_count(m, type) && one_in(g, 4)) {
            access_neighbours(g, pointer);
            return;
        }
        if (is_row && one_in(g, 8)) {
            access_if_inside(g, pointer);
            return;
        }
        if (!member || (can_be_moved(g, pointer) && one_in(g, is_row ? 2 : 4)))
            break;
        pointer = step_in(g, pointer);
    }
    load_or_store(g, pointer);
    push(&g->pointers, pointer);
}

static void barrier(generator *g)
{
    burin_ref group = burin_const_u32(g->m, WORKGROUP_SCOPE);
    emit3(g, BURIN_OP_CONTROL_BARRIER, 0, group, group, burin_const_u32(g->m, SHARED_SEMANTICS));
}

/* The invocations add up a value each, through an atomic. */
static void count_together(generator *g)
{
    burin_module *m = g->m;
    burin_ref group = burin_const_u32(m, WORKGROUP_SCOPE);
    burin_ref zero = burin_const_u32(m, 0);
    burin_ref value = value_of(g, g->u32);
    burin_append(m, emit3(g, BURIN_OP_ATOMIC_STORE, 0, g->counter, group, zero), zero);
    barrier(g);
    burin_append(m, emit3(g, BURIN_OP_ATOMIC_IADD, g->u32, g->counter, group, zero), value);
    barrier(g);
    keep(g, load_from(g, g->counter));
}

void share(generator *g)
{
    if (one_in(g, 4)) {
        count_together(g);
    } else {
        burin_ref own = point(g, g->shared, g->element);
        burin_ref next =
            emit(g, BURIN_OP_IXOR, g->u32, g->element, number(g, g->u32, g->group_size - 1));
        store_to(g, own, value_of(g, burin_pointee_of(g->m, own)));
        barrier(g);
        keep(g, load_from(g, point(g, g->shared, next)));
    }
    barrier(g);
}
