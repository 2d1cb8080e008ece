/* Finds which scalars of each value are read, in one backward walk. A load, a sample or a system
 * value gives a whole vector in the IR, but costs an instruction for each component in DXIL, and
 * some components, such as those that a size does not have, must not be read at all. */
#include "formats/dxil/code.h"

enum { ALL = 0xff };

static bool is_vector(const burin_module *m, burin_ref value)
{
    return burin_is_vector(burin_value_info(m, value));
}

/* Marks what a move between vectors reads. Returns false for any other instruction. */
static bool follow_move(burin_dxil_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_ref *args = burin_args(m, inst);
    const unsigned read = w->read_masks[inst];
    switch (burin_op_of(m, inst)) {
    case BURIN_OP_EXTRACT:
        if (!is_vector(m, args[0]) || burin_arg_count(m, inst) != 2)
            return false;
        w->read_masks[args[0]] |= (uint8_t)(1U << burin_literal_arg(m, inst, 1) % 8);
        return true;
    case BURIN_OP_SHUFFLE: {
        const unsigned first_count = burin_value_info(m, args[0]).rows;
        if (!first_count || !is_vector(m, args[1]) || !is_vector(m, inst))
            return false;
        for (uint32_t i = 2; i < burin_arg_count(m, inst); i++) {
            const uint32_t from = burin_literal_arg(m, inst, i);
            if (read >> (i - 2) & 1 && from != BURIN_UNDEFINED_COMPONENT)
                w->read_masks[args[from >= first_count]] |=
                    (uint8_t)(1U << (from < first_count ? from : from - first_count));
        }
        return true;
    }
    default:
        return false;
    }
}

void burin_dxil_find_reads(burin_dxil_writer *w, burin_ref func)
{
    const burin_module *m = w->m;
    const burin_ref body = burin_body(m, func);
    for (burin_ref inst = burin_end_of(m, body); inst != body; inst = burin_prev(m, inst)) {
        if (burin_dxil_is_idle(w, inst) || follow_move(w, inst))
            continue;
        burin_for_args(arg, m, inst)
            w->read_masks[*arg] = ALL;
    }
}
