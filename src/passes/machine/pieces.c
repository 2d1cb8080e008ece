/* Small things that several of these passes need. */
#include "analysis/alias.h"
#include "passes/lower/invocation.h"
#include "passes/machine/machine.h"

burin_ref burin_word_type(burin_module *m, uint32_t lanes)
{
    return burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_UINT, 32), lanes);
}

burin_ref burin_site_word(const burin_site *s, burin_ref integer)
{
    return burin_value_info(s->m, integer).bits == 32
               ? integer
               : burin_site_op(s, BURIN_OP_S2S, burin_word_type(s->m, 1), integer, 0);
}

burin_ref burin_site_add_scaled(const burin_site *s, burin_ref sum, burin_ref index,
                                uint32_t stride)
{
    burin_module *m = s->m;
    if (!index)
        return sum;
    const burin_ref word = burin_word_type(m, 1);
    burin_ref term = burin_site_word(s, index);
    if (burin_op_of(m, term) == BURIN_OP_CONST)
        term = burin_const_u32(m, (uint32_t)burin_const_bits(m, term) * stride);
    else if (stride != 1)
        term = burin_site_op(s, BURIN_OP_IMUL, word, term, burin_const_u32(m, stride));
    return sum ? burin_site_op(s, BURIN_OP_IADD, word, sum, term) : burin_site_cast(s, word, term);
}

burin_ref burin_site_add_constant(const burin_site *s, burin_ref sum, uint32_t constant)
{
    burin_module *m = s->m;
    if (!sum || burin_op_of(m, sum) == BURIN_OP_CONST)
        return burin_const_u32(m, constant + (sum ? (uint32_t)burin_const_bits(m, sum) : 0));
    return constant ? burin_site_math(s, BURIN_OP_IADD, sum, burin_const_u32(m, constant)) : sum;
}

burin_fork burin_site_fork(const burin_site *s, burin_ref condition, burin_ref type)
{
    burin_module *m = s->m;
    const burin_ref opener = burin_emit_construct(m, s->before, BURIN_OP_IF, condition);
    burin_fork fork = {{*s, *s}, 0};
    if (burin_failed(m))
        return fork;
    const burin_ref end = burin_end_of(m, opener);
    fork.arms[0].before = burin_emit(m, burin_peer(m, opener), BURIN_OP_JUMP, 0, end, 0);
    fork.arms[1].before = burin_emit(m, end, BURIN_OP_JUMP, 0, end, 0);
    fork.result = type ? burin_add_param(m, end, type) : 0;
    return fork;
}

void burin_yield(const burin_site *arm, burin_ref value)
{
    if (value && !burin_failed(arm->m))
        burin_append(arm->m, arm->before, value);
}

burin_ref burin_site_system_value(const burin_site *s, uint32_t built_in, burin_ref type)
{
    const burin_ref ref = burin_site_intrinsic(s, BURIN_OP_SYSTEM_VALUE, type, NULL);
    burin_set_index(s->m, ref, BURIN_KIND_BUILT_IN, built_in);
    return ref;
}

static burin_ref group_size(const burin_site *s, burin_ref entry)
{
    burin_module *m = s->m;
    burin_ref sides[3];
    if (!burin_find_group_size(m, entry, sides))
        return burin_site_system_value(s, BURIN_BUILT_IN_WORKGROUP_SIZE, burin_word_type(m, 3));
    for (unsigned axis = 0; axis < 3; axis++)
        sides[axis] = burin_site_cast(s, burin_word_type(m, 1), sides[axis]);
    return burin_site_join(s, burin_word_type(m, 3), sides, 3);
}

/* It is too late for lower-system-values to derive what the target lacks. */
static burin_ref local_index(const burin_target *target, const burin_site *s, burin_ref size)
{
    burin_module *m = s->m;
    if (!(target->lacks_built_ins & BURIN_LACKS_LOCAL_INDEX))
        return burin_site_system_value(s, BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX,
                                       burin_word_type(m, 1));
    const burin_ref id =
        burin_site_system_value(s, BURIN_BUILT_IN_LOCAL_INVOCATION_ID, burin_word_type(m, 3));
    burin_ref index = burin_site_part(s, id, 2);
    for (unsigned axis = 2; axis-- > 0;) {
        index = burin_site_math(s, BURIN_OP_IMUL, index, burin_site_part(s, size, axis));
        index = burin_site_math(s, BURIN_OP_IADD, index, burin_site_part(s, id, axis));
    }
    return index;
}

burin_site burin_site_share_out(const burin_target *target, const burin_site *s, burin_ref entry,
                                burin_ref count, burin_ref *number)
{
    burin_module *m = s->m;
    const burin_ref word = burin_word_type(m, 1);
    const burin_ref size = group_size(s, entry);
    const burin_ref step = burin_site_reduce(s, BURIN_OP_IMUL, size);
    const burin_ref first = local_index(target, s, size);
    const burin_ref loop = burin_emit_construct(m, s->before, BURIN_OP_LOOP, first);
    *number = BURIN_POISON;
    if (burin_failed(m))
        return *s;
    const burin_site body = burin_site_before(m, burin_peer(m, loop));
    const burin_site tail = burin_site_before(m, burin_peer(m, body.before));
    *number = burin_add_param(m, loop, word);
    burin_emit(m, body.before, BURIN_OP_JUMP_IF, 0, tail.before,
               burin_site_test(&body, BURIN_OP_UGE, *number, count));
    burin_emit(m, tail.before, BURIN_OP_JUMP, 0, loop,
               burin_site_math(&tail, BURIN_OP_IADD, *number, step));
    return burin_site_before(m, burin_emit(m, body.before, BURIN_OP_JUMP, 0, body.before, 0));
}

burin_site burin_site_at_start(burin_module *m, burin_ref func)
{
    return burin_site_before(m, burin_after_params(m, burin_body(m, func)));
}

uint32_t burin_decorated_with(const burin_module *m, burin_ref ref, uint32_t decoration,
                              uint32_t otherwise)
{
    const burin_ref note = burin_find_decoration(m, ref, decoration);
    return burin_op_of(m, note) == BURIN_OP_DECORATE ? burin_literal_arg(m, note, 2) : otherwise;
}

burin_ref burin_place_of(const burin_module *m, burin_ref var)
{
    burin_for_decorations(note, m, var) if (burin_op_of(m, note) == BURIN_OP_PLACE) return note;
    return 0;
}

void burin_place_variable(burin_module *m, burin_ref var, uint32_t offset, burin_layout_rule rule)
{
    burin_ref note = burin_start_decoration(m, BURIN_OP_PLACE, burin_at(m, var)->decorations);
    burin_append(m, note, burin_literal(m, offset));
    burin_append(m, note, burin_literal(m, rule));
    note = burin_finish_decoration(m, note);
    burin_at(m, var)->decorations = note;
}

unsigned burin_access_of_decoration(uint32_t decoration)
{
    switch (decoration) {
    case BURIN_DECORATION_COHERENT:
        return BURIN_ACCESS_COHERENT;
    case BURIN_DECORATION_VOLATILE:
        return BURIN_ACCESS_VOLATILE;
    case BURIN_DECORATION_RESTRICT:
        return BURIN_ACCESS_RESTRICT;
    case BURIN_DECORATION_NON_WRITABLE:
        return BURIN_ACCESS_NON_WRITABLE;
    case BURIN_DECORATION_NON_READABLE:
        return BURIN_ACCESS_NON_READABLE;
    default:
        return 0;
    }
}

unsigned burin_access_of_variable(const burin_module *m, burin_ref var)
{
    unsigned access = 0;
    burin_for_decorations(note, m, var) access |=
        burin_access_of_decoration(burin_decoration_kind(m, note));
    /* What is otherwise fixed may then be written through another descriptor. */
    if (burin_is_decorated(m, var, BURIN_DECORATION_ALIASED) &&
        burin_mode_of(m, var) == BURIN_MODE_UNIFORM)
        access |= BURIN_ACCESS_NON_PRIVATE;
    return access;
}

uint32_t burin_largest_offset(const burin_target *target, unsigned mode)
{
    switch (mode) {
    case BURIN_MODE_LOCAL:
        return target->largest_scratch_offset;
    case BURIN_MODE_SHARED:
        return target->largest_shared_offset;
    case BURIN_MODE_GLOBAL:
        return target->largest_global_offset;
    default:
        return target->largest_buffer_offset;
    }
}

const char *burin_name_of_variable(const burin_module *m, burin_ref var)
{
    const burin_ref name = burin_at(m, var)->name;
    return name && *burin_text_of(m, name) ? burin_text_of(m, name) : "(unnamed)";
}

void burin_remove_all(burin_module *m, const burin_refs *refs)
{
    bool has_globals = false;
    for (uint32_t i = 0; i < refs->count && !burin_failed(m); i++) {
        has_globals |= burin_has_flag(m, refs->items[i], BURIN_DECLARED);
        burin_undeclare(m, refs->items[i]);
    }
    if (has_globals)
        burin_forget_undeclared(m);
}

const burin_ref *burin_find_entries(const burin_module *m)
{
    burin_ref *entries = burin_arena_zeroed(m->scratch, m->count, sizeof *entries);
    burin_for_declared(entry, m, BURIN_OP_ENTRY_POINT)
        if (entries && !entries[burin_arg(m, entry, BURIN_ENTRY_FUNCTION)])
            entries[burin_arg(m, entry, BURIN_ENTRY_FUNCTION)] = entry;
    return entries;
}

bool burin_has_model(const burin_module *m, burin_ref entry, uint32_t model)
{
    return entry && burin_literal_arg(m, entry, BURIN_ENTRY_MODEL) == model;
}
