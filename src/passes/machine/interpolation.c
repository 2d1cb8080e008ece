/* lower-interpolation: for hardware with no interpolating instruction. A value at barycentric
 * coordinates (i, j) is that of the first corner, plus i and j times the differences at the other
 * two. Narrow inputs stay as they are, since their differences would overflow or round too much. */
#include "passes/machine/machine.h"
#include "passes/passes.h"

static burin_ref interpolate(burin_builder *b, burin_ref load, void *state)
{
    (void)state;
    burin_module *m = b->m;
    const burin_type_info info = burin_value_info(m, load);
    const burin_ref pair = burin_arg(m, load, 0);
    if (info.kind != BURIN_CLASS_FLOAT || info.bits != 32 || burin_value_info(m, pair).bits != 32)
        return 0;
    const burin_ref type = burin_type_of(m, load);
    const burin_ref i = burin_extract(b, pair, 0);
    const burin_ref j = burin_extract(b, pair, 1);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; k < info.rows; k++) {
        const burin_ref deltas =
            burin_load_input_deltas(b, burin_resized_type(m, type, 3), burin_arg(m, load, 1),
                                    .base = burin_index(m, load, BURIN_INDEX_BASE),
                                    .component = burin_index(m, load, BURIN_INDEX_COMPONENT) + k,
                                    .location = burin_index(m, load, BURIN_INDEX_LOCATION),
                                    .slots = burin_index(m, load, BURIN_INDEX_SLOTS),
                                    .io = burin_index(m, load, BURIN_INDEX_IO));
        const burin_ref partial = burin_fadd(b, burin_extract(b, deltas, 0),
                                             burin_fmul(b, burin_extract(b, deltas, 1), i));
        components[k] = burin_fadd(b, partial, burin_fmul(b, burin_extract(b, deltas, 2), j));
    }
    return burin_construct_array(b, type, components, info.rows);
}

bool burin_lower_interpolation(burin_pass_context *c)
{
    return burin_replace_each_op(c->m, BURIN_OP_LOAD_INTERPOLATED_INPUT, interpolate, NULL);
}
