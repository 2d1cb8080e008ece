/* Scalar replacement (SROA) for blocks of built-ins, such as gl_PerVertex. Each member that is used
 * becomes a variable with that member's decorations. Built-ins are matched by decoration and not by
 * position, so the interface stays the same. A block that is used as a whole is left alone. */
#include "ir/ir.h"
#include "ir/side_table.h"
#include "passes/opt/parts.h"

/* The per-vertex array, if there is one, takes the first index. */
static uint32_t member_operand(const burin_module *m, burin_ref var)
{
    return burin_op_of(m, burin_pointee_of(m, var)) == BURIN_OP_TYPE_STRUCT ? 1 : 2;
}

static burin_ref block_of(const burin_module *m, burin_ref var)
{
    burin_ref type = burin_pointee_of(m, var);
    return burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY ? burin_arg(m, type, 0) : type;
}

/* Transform feedback lays a block out as a whole. */
static bool is_candidate(const burin_module *m, burin_ref var)
{
    return burin_op_of(m, var) == BURIN_OP_VAR && !burin_arg_count(m, var) &&
           burin_op_of(m, block_of(m, var)) == BURIN_OP_TYPE_STRUCT &&
           burin_is_decorated(m, block_of(m, var), BURIN_DECORATION_BUILT_IN) &&
           !burin_is_decorated(m, block_of(m, var), BURIN_DECORATION_OFFSET);
}

static void copy_member_decorations(burin_module *m, burin_ref var, burin_ref block,
                                    uint32_t member)
{
    burin_at(m, var)->name = 0;
    burin_for_decorations(decoration, m, block) {
        if (!burin_is_member_decoration(m, decoration) ||
            burin_literal_arg(m, decoration, 1) != member)
            continue;
        const burin_op op = burin_op_of(m, decoration);
        if (op == BURIN_OP_MEMBER_NAME) {
            burin_at(m, var)->name = burin_arg(m, decoration, 2);
            continue;
        }
        burin_ref own = burin_start_decoration(m, burin_plain_form_of_decoration(op),
                                               burin_at(m, var)->decorations);
        burin_append_from(m, own, decoration, 2);
        own = burin_finish_decoration(m, own);
        burin_at(m, var)->decorations = own;
    }
}

static burin_ref make_member(burin_module *m, burin_ref whole, uint32_t member)
{
    const burin_ref block = block_of(m, whole);
    burin_ref type = burin_arg(m, block, member);
    if (block != burin_pointee_of(m, whole))
        type = burin_array_type(m, type, burin_arg(m, burin_pointee_of(m, whole), 1));
    type = burin_pointer_type(m, burin_storage_of(m, whole), type);
    burin_ref var = burin_duplicate(m, whole);
    burin_at(m, var)->type = type;
    copy_member_decorations(m, var, block, member);
    burin_declare(m, var, whole);
    burin_list_beside(m, var, whole);
    return var;
}

/* `members` holds the variables made so far for the block that the deref points into. */
static void redirect(burin_module *m, burin_ref deref, burin_ref *members)
{
    const burin_ref whole = burin_arg(m, deref, 0);
    const uint32_t chooser = member_operand(m, whole);
    const uint32_t member = burin_at(m, burin_arg(m, deref, chooser))->bits.low;
    burin_ref *var = &members[member];
    *var = *var ? *var : make_member(m, whole, member);
    burin_set_arg(m, deref, 0, *var);
    for (uint32_t i = chooser; i + 1 < burin_arg_count(m, deref); i++)
        burin_set_arg(m, deref, i, burin_arg(m, deref, i + 1));
    burin_truncate(m, deref, burin_arg_count(m, deref) - 1);
}

bool burin_split_built_in_blocks(burin_module *m)
{
    /* For a block that is split: 1 + where its variables start in `members`. */
    burin_side_table starts = {0};
    uint32_t count = 0;
    burin_for_declarations(ref, m) {
        burin_side_set(m, &starts, ref, is_candidate(m, ref) ? count + 1 : 0);
        count += is_candidate(m, ref) ? burin_arg_count(m, block_of(m, ref)) : 0;
    }
    burin_ref *members = burin_arena_zeroed(m->scratch, count + 1, sizeof *members);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                if (burin_side_get(&starts, *arg) &&
                    (burin_op_of(m, ref) != BURIN_OP_DEREF ||
                     burin_arg_count(m, ref) <= member_operand(m, *arg)))
                    burin_side_set(m, &starts, *arg, 0);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_op_of(m, ref) == BURIN_OP_DEREF &&
                burin_side_get(&starts, burin_arg(m, ref, 0)))
                redirect(m, ref, members + burin_side_get(&starts, burin_arg(m, ref, 0)) - 1);

    bool changed = false;
    burin_for_declarations(ref, m) {
        if (!burin_side_get(&starts, ref))
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    burin_forget_undeclared(m);
    return changed;
}
