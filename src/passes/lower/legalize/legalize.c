#include "passes/lower/legalize/legalize.h"

#include "analysis/pointers.h"

#include <string.h>

bool burin_can_bind(burin_pass_context *c)
{
    return (c->bindings && c->bindings->is_made) || burin_pass_needs(c, "a binding map");
}

void burin_bind_resource(burin_pass_context *c, burin_ref var, burin_binding_move move)
{
    const burin_binding_point point = burin_claim_binding(c->bindings, move);
    burin_decorate_with(c->m, var, BURIN_DECORATION_DESCRIPTOR_SET, point.set);
    burin_decorate_with(c->m, var, BURIN_DECORATION_BINDING, point.binding);
}

static void add_to_member(burin_module *m, burin_ref type, burin_op op, uint32_t member,
                          burin_ref first, uint32_t value)
{
    burin_ref note = burin_start_decoration(m, op, burin_at(m, type)->decorations);
    burin_append(m, note, burin_literal(m, member));
    burin_append(m, note, first);
    if (value != BURIN_NO_DECORATION)
        burin_append(m, note, burin_literal(m, value));
    note = burin_finish_decoration(m, note);
    burin_at(m, type)->decorations = note;
}

void burin_decorate_last_member(burin_module *m, burin_ref type, uint32_t decoration,
                                uint32_t value)
{
    add_to_member(m, type, BURIN_OP_MEMBER_DECORATE, burin_arg_count(m, type) - 1,
                  burin_literal(m, decoration), value);
}

void burin_append_member(burin_module *m, burin_ref type, burin_ref member, burin_ref name,
                         uint32_t offset)
{
    burin_append(m, type, member);
    if (name)
        add_to_member(m, type, BURIN_OP_MEMBER_NAME, burin_arg_count(m, type) - 1, name,
                      BURIN_NO_DECORATION);
    if (offset != BURIN_NO_DECORATION)
        burin_decorate_last_member(m, type, BURIN_DECORATION_OFFSET, offset);
}

void burin_copy_block_kind(burin_module *m, burin_ref type, burin_ref old)
{
    if (burin_is_decorated(m, old, BURIN_DECORATION_BLOCK))
        burin_decorate(m, type, BURIN_DECORATION_BLOCK);
    if (burin_is_decorated(m, old, BURIN_DECORATION_BUFFER_BLOCK))
        burin_decorate(m, type, BURIN_DECORATION_BUFFER_BLOCK);
    burin_at(m, type)->name = burin_at(m, old)->name;
}

burin_ref burin_name_text(burin_module *m, const char *name)
{
    return burin_text(m, name, strlen(name));
}

/* Two pointers to one variable would alias, so each argument's mark is the last call that had it.
 */
static bool has_plain_arguments(const burin_module *m, burin_ref call)
{
    for (uint32_t i = 1; i < burin_arg_count(m, call); i++)
        burin_at(m, burin_arg(m, call, i))->mark = 0;
    for (uint32_t i = 1; i < burin_arg_count(m, call); i++) {
        const burin_ref argument = burin_arg(m, call, i);
        if (!(burin_value_info(m, argument).traits & BURIN_HOLDS_HANDLE))
            continue;
        if (!burin_is_pointer(m, argument) || burin_root_of(m, argument) != argument ||
            burin_storage_of(m, argument) != BURIN_STORAGE_CLASS_FUNCTION ||
            burin_info(m, burin_pointee_of(m, argument)).traits & BURIN_HOLDS_HANDLE ||
            burin_at(m, argument)->mark == call)
            return false;
        burin_at(m, argument)->mark = call;
    }
    return !burin_is_value(m, call) || !(burin_value_info(m, call).traits & BURIN_HOLDS_HANDLE);
}

bool burin_needs_inlining(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_CALL))
        return false;
    const burin_ref *entries = burin_entry_points_by_function(m);
    bool has_callee = false;
    bool has_barrier = false;
    burin_for_functions(func, m)
        has_callee |= !entries[func];
    if (!has_callee)
        return false;
    /* A vertex stage may not reach a convergent operation, which only its own code can show. */
    uint32_t needs_caller = BURIN_ENDS_INVOCATION;
    burin_for_entry_points(entry, m)
        if (burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_VERTEX)
            needs_caller |= BURIN_CONVERGENT;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            has_barrier |= burin_category_of(op) == BURIN_CATEGORY_BARRIER;
            if (op == BURIN_OP_CALL ? !has_plain_arguments(m, ref)
                                    : !entries[func] && burin_is(m, ref, needs_caller))
                return true;
        }
    return has_barrier;
}

/* A constant's mark says that it has been found plain. */
static bool is_plain_constant(const burin_module *m, burin_ref constant)
{
    const burin_type_info info = burin_value_info(m, constant);
    if (burin_is(m, constant, BURIN_IS_SPECIALIZABLE))
        return false;
    if (burin_op_of(m, constant) == BURIN_OP_CONST && info.kind == BURIN_CLASS_FLOAT) {
        const uint64_t exponent = info.bits == 16 ? 0x7c00 : 0x7f800000;
        return (burin_const_bits(m, constant) & exponent) != exponent;
    }
    burin_for_args(member, m, constant) {
        if (burin_at(m, *member)->mark != BURIN_POISON && !is_plain_constant(m, *member))
            return false;
        burin_at(m, *member)->mark = BURIN_POISON;
    }
    return true;
}

bool burin_has_computed_initializer(const burin_module *m)
{
    bool has_cleared = false;
    burin_for_declarations(var, m) {
        if (burin_op_of(m, var) != BURIN_OP_VAR || !burin_arg_count(m, var) ||
            burin_storage_of(m, var) != BURIN_STORAGE_CLASS_PRIVATE)
            continue;
        for (burin_ref ref = 0; !has_cleared && ref < m->count; ref++)
            burin_at(m, ref)->mark = 0;
        has_cleared = true;
        if (!is_plain_constant(m, burin_arg(m, var, 0)))
            return true;
    }
    return false;
}
