/* Swizzles, member pointers and the widening of narrowed vectors. */
#include "ir/compose.h"

#include "ir/ir.h"

burin_ref burin_emit_swizzle(burin_module *m, burin_ref before, burin_ref vector,
                             const uint32_t *components, uint32_t count)
{
    burin_ref type = burin_vector_type(m, burin_arg(m, burin_type_of(m, vector), 0), count);
    burin_ref ref = burin_emit(m, before, count == 1 ? BURIN_OP_EXTRACT : BURIN_OP_SHUFFLE, type,
                               vector, count == 1 ? 0 : vector);
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, ref, burin_literal(m, components[i]));
    burin_set_flag(m, ref, burin_at(m, vector)->flags & BURIN_RELAXED);
    return ref;
}

burin_ref burin_emit_member_pointer(burin_module *m, burin_ref before, burin_ref pointer,
                                    uint32_t index)
{
    burin_ref member = burin_member_type(m, burin_pointee_of(m, pointer), index);
    burin_ref type = burin_pointer_type(m, burin_storage_of(m, pointer), member);
    burin_ref deref =
        burin_emit(m, before, BURIN_OP_DEREF, type, pointer, burin_const_u32(m, index));
    burin_set_flag(m, deref, burin_at(m, pointer)->flags & BURIN_NON_UNIFORM);
    return deref;
}

void burin_spread(burin_module *m, burin_ref ref, burin_ref narrow, const burin_narrowing *plan)
{
    burin_morph(m, ref, plan->count == 1 ? BURIN_OP_CONSTRUCT : BURIN_OP_SHUFFLE);
    burin_at(m, ref)->decorations = burin_at(m, ref)->name = 0;
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_EXACT;
    for (unsigned i = 0; i < 2 && plan->count > 1; i++)
        burin_append(m, ref, narrow);
    for (uint32_t component = 0; component < burin_value_info(m, ref).rows; component++)
        burin_append(m, ref, plan->count == 1 ? narrow : burin_literal(m, plan->source[component]));
}
