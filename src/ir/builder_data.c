/* The IR builder: casts, composites, selects and pointers. */
#include "ir/builder.h"
#include "ir/components.h"

/* Builds an instruction that inherits the `kept` flags of its first operand, and none of the
 * builder's: taking a value apart does not change its precision. */
static burin_ref build_view(burin_builder *b, burin_op op, burin_ref type,
                            const burin_ref *operands, uint32_t count, unsigned kept)
{
    const burin_ref inst = burin_build_array(b, op, type, operands, count);
    if (!burin_failed(b->m))
        burin_at(b->m, inst)->flags = (uint16_t)(burin_at(b->m, operands[0])->flags & kept);
    return inst;
}

burin_ref burin_cast(burin_builder *b, burin_ref type, burin_ref value)
{
    return burin_type_of(b->m, value) == type ? value : burin_bitcast(b, type, value);
}

static burin_ref build_extract(burin_builder *b, burin_ref composite, uint32_t index)
{
    const burin_ref type = burin_member_type(b->m, burin_type_of(b->m, composite), index);
    const burin_ref operands[] = {composite, burin_literal(b->m, index)};
    return build_view(b, BURIN_OP_EXTRACT, type, operands, 2, BURIN_RELAXED);
}

burin_ref burin_extract(burin_builder *b, burin_ref composite, uint32_t index)
{
    burin_module *m = b->m;
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_type_info info = burin_value_info(m, composite);
    if (burin_is_scalar(info))
        return composite;
    if (burin_op_of(m, composite) == BURIN_OP_CONSTRUCT &&
        burin_arg_count(m, composite) == burin_member_count(m, burin_type_of(m, composite)))
        return burin_arg(m, composite, index);
    const bool may_be_constant =
        burin_has_flag(m, composite, BURIN_GLOBAL) || burin_is_undef(m, composite);
    const burin_ref constant = may_be_constant ? burin_const_member(m, composite, index) : 0;
    if (constant)
        return constant;
    if (burin_is_vector(info)) {
        const burin_component_source source = burin_trace_component(m, composite, index);
        if (source.scalar)
            return source.scalar;
        if (source.vector)
            return build_extract(b, source.vector, (uint32_t)source.index);
    }
    return build_extract(b, composite, index);
}

burin_ref burin_swizzle(burin_builder *b, burin_ref vector, const uint32_t *components,
                        uint32_t count)
{
    if (count == 1)
        return build_extract(b, vector, components[0]);
    const burin_ref type = burin_resized_type(b->m, burin_type_of(b->m, vector), count);
    const burin_ref shuffle = build_view(b, BURIN_OP_SHUFFLE, type,
                                         (const burin_ref[]){vector, vector}, 2, BURIN_RELAXED);
    for (uint32_t i = 0; i < count; i++)
        burin_append(b->m, shuffle, burin_literal(b->m, components[i]));
    return shuffle;
}

/* Returns the operand of a construct that supplies exactly these components, or 0. */
static burin_ref find_subvector(const burin_module *m, burin_ref vector, uint32_t first,
                                uint32_t count)
{
    uint32_t component = 0;
    if (burin_op_of(m, vector) == BURIN_OP_CONSTRUCT)
        burin_for_args(member, m, vector) {
            if (component == first && burin_value_info(m, *member).rows == count)
                return *member;
            component += burin_value_info(m, *member).rows;
        }
    return 0;
}

burin_ref burin_slice(burin_builder *b, burin_ref vector, uint32_t first, uint32_t count)
{
    const uint32_t total = burin_value_info(b->m, vector).rows;
    if (total <= 1 || total == count || burin_failed(b->m))
        return vector;
    if (count == 1)
        return burin_extract(b, vector, first);
    const burin_ref found = find_subvector(b->m, vector, first, count);
    return found ? found : burin_swizzle(b, vector, BURIN_COMPONENTS_IN_ORDER + first, count);
}

static burin_ref concatenated_type(burin_module *m, const burin_ref *members, uint32_t count)
{
    uint32_t components = 0;
    for (uint32_t i = 0; i < count; i++)
        components += burin_value_info(m, members[i]).rows;
    return burin_resized_type(m, burin_type_of(m, members[0]), components);
}

burin_ref burin_construct_array(burin_builder *b, burin_ref type, const burin_ref *members,
                                uint32_t count)
{
    if (burin_failed(b->m))
        return BURIN_POISON;
    if (!type)
        type = concatenated_type(b->m, members, count);
    if (count == 1 && burin_type_of(b->m, members[0]) == type)
        return members[0];
    return burin_build_array(b, BURIN_OP_CONSTRUCT, type, members, count);
}

burin_ref burin_construct_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    return args ? burin_construct_array(b, args[0], args + 1, count - 1) : BURIN_POISON;
}

burin_ref burin_splat(burin_builder *b, burin_ref scalar, uint32_t count)
{
    if (count <= 1 || burin_failed(b->m))
        return scalar;
    const burin_ref copies[BURIN_MAX_COMPONENTS] = {scalar, scalar, scalar, scalar};
    const burin_ref type = burin_vector_type(b->m, burin_type_of(b->m, scalar), count);
    return burin_op_of(b->m, scalar) == BURIN_OP_CONST
               ? burin_const_composite(b->m, type, copies, count)
               : burin_construct_array(b, type, copies, count);
}

burin_ref burin_select_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    if (!args)
        return BURIN_POISON;
    burin_ref operands[] = {args[0], args[1], args[2]};
    const burin_type_info info = burin_value_info(b->m, operands[1]);
    if (burin_is_scalar(burin_value_info(b->m, operands[0])) && burin_is_vector(info))
        operands[0] = burin_splat(b, operands[0], info.rows);
    return burin_build_array(b, BURIN_OP_SELECT, burin_type_of(b->m, operands[1]), operands, 3);
}

burin_ref burin_reduce(burin_builder *b, burin_op op, burin_ref vector)
{
    burin_ref total = burin_slice(b, vector, 0, 1);
    for (uint32_t i = 1; i < burin_value_info(b->m, vector).rows && !burin_failed(b->m); i++)
        total = burin_alu(b, op, total, burin_extract(b, vector, i));
    return total;
}

burin_ref burin_deref_pushed(burin_builder *b, uint32_t count)
{
    const burin_ref *args = burin_pop_operands(b, count);
    return args ? build_view(b, BURIN_OP_DEREF, 0, args, count, BURIN_NON_UNIFORM) : BURIN_POISON;
}

burin_ref burin_deref_member(burin_builder *b, burin_ref pointer, uint32_t index)
{
    return burin_deref(b, pointer, burin_u32(b, index));
}
