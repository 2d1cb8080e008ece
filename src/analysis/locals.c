/* Lists the accesses to a function's local aggregates. */
#include "analysis/locals.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

static void track_use(burin_module *m, burin_local *local, burin_ref ref, bool is_address)
{
    const burin_op op = burin_op_of(m, ref);
    if (!is_address || (op != BURIN_OP_LOAD && op != BURIN_OP_STORE) || burin_is_volatile(m, ref))
        local->has_other_uses = true;
    else if (op == BURIN_OP_LOAD)
        burin_push(m->scratch, local->loads, ref);
    else
        burin_push(m->scratch, local->stores, ref);
}

burin_locals burin_list_locals(burin_module *m, burin_ref func)
{
    burin_locals locals = {0};
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_VAR) {
            burin_ref type = burin_pointee_of(m, ref);
            bool is_listed = burin_is_plain_data(m, type) && burin_member_count(m, type) &&
                             burin_push(m->scratch, locals, (burin_local){.var = ref});
            burin_at(m, ref)->mark = is_listed ? locals.count : 0;
        }
        /* burin_root_of() looks through derefs. */
        if (!locals.count || burin_takes_no_pointer(op) || burin_narrows_pointer(op) ||
            op == BURIN_OP_DEBUG)
            continue;
        burin_for_args(arg, m, ref) {
            burin_ref root = burin_root_of(m, *arg);
            if (burin_op_of(m, root) == BURIN_OP_VAR && !burin_has_flag(m, root, BURIN_GLOBAL) &&
                burin_at(m, root)->mark)
                track_use(m, &locals.items[burin_at(m, root)->mark - 1], ref,
                          arg == burin_args(m, ref));
        }
    }
    return locals;
}
