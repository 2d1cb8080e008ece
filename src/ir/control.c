/* Creates, binds and clones structured control flow. */
#include "ir/control.h"

#include "ir/build.h"

burin_ref burin_after_params(const burin_module *m, burin_ref marker)
{
    burin_ref ref = burin_next(m, marker);
    while (burin_op_of(m, ref) == BURIN_OP_PARAM)
        ref = burin_next(m, ref);
    return ref;
}

burin_ref burin_add_param(burin_module *m, burin_ref label, burin_ref type)
{
    burin_ref param = burin_create(m, BURIN_OP_PARAM, type);
    burin_insert_before(m, param, burin_after_params(m, label));
    return param;
}

void burin_bind_params(burin_module *m, burin_ref label, burin_ref edge)
{
    uint32_t index = burin_first_value(m, edge);
    burin_for_params(param, m, label)
        if (index < burin_arg_count(m, edge))
            burin_replace(m, param, burin_resolve(m, burin_arg(m, edge, index++)));
}

void burin_resolve_function(burin_module *m, burin_ref func)
{
    burin_for_body(ref, m, func)
        burin_resolve_args(m, ref);
}

void burin_clone_range(burin_module *m, burin_ref first, burin_ref last, burin_ref before,
                       burin_ref *map)
{
    burin_ref anchor = burin_prev(m, before);
    burin_for_insts(ref, m, first, burin_next(m, last)) {
        map[ref] = burin_duplicate(m, ref);
        burin_insert_before(m, map[ref], before);
    }
    /* Labels lie ahead of their jumps, so operands wait until every copy exists. */
    burin_for_insts(copy, m, burin_next(m, anchor), before) {
        burin_for_args(arg, m, copy)
            if (!burin_has_flag(m, *arg, BURIN_GLOBAL) && map[*arg])
                *arg = map[*arg];
        if (burin_is(m, copy, BURIN_IS_MARKER))
            burin_at(m, copy)->peer = map[burin_peer(m, copy)];
    }
}
