/* Swizzles, member pointers and the widening of narrowed vectors. */
#include "ir/compose.h"

#include "ir/ir.h"

void burin_widen_narrowed(burin_module *m, burin_ref ref, burin_ref narrow,
                          const burin_narrowing *plan)
{
    burin_morph(m, ref, plan->count == 1 ? BURIN_OP_CONSTRUCT : BURIN_OP_SHUFFLE);
    burin_at(m, ref)->decorations = burin_at(m, ref)->name = 0;
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_EXACT;
    for (unsigned i = 0; i < 2 && plan->count > 1; i++)
        burin_append(m, ref, narrow);
    for (uint32_t component = 0; component < burin_value_info(m, ref).rows; component++)
        burin_append(m, ref, plan->count == 1 ? narrow : burin_literal(m, plan->source[component]));
}
