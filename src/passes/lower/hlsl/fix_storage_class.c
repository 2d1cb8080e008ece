/* Storage class inference. DXC gives every pointer parameter, and some access chains, the storage
 * class Function and a type without a layout, whatever they point into. The SPIR-V reader marks
 * each such mismatch with a pointer_cast. This pass inlines the calls that take one, and moves the
 * casts down to the accesses, where they vanish. */
#include "ir/validate.h"
#include "passes/lower/copies.h"
#include "passes/lower/hlsl/hlsl.h"

enum { MAX_CONVERTED_MEMBERS = 1 << 16 };

static burin_ref uncast(const burin_module *m, burin_ref pointer)
{
    while (burin_op_of(m, pointer) == BURIN_OP_POINTER_CAST)
        pointer = burin_arg(m, pointer, 0);
    return pointer;
}

static bool has_cast_operand(const burin_module *m, burin_ref inst)
{
    burin_for_args(arg, m, inst)
        if (burin_op_of(m, *arg) == BURIN_OP_POINTER_CAST)
            return true;
    return false;
}

static burin_ref convert(burin_builder *b, burin_ref type, burin_ref value)
{
    const burin_ref converted = burin_change_layout(b, type, value, MAX_CONVERTED_MEMBERS);
    if (!converted)
        burin_cannot_legalize(b->m, b->before, "its value is too large to change its layout");
    return converted ? converted : BURIN_POISON;
}

/* Returns the pointer type that a deref has, given its base. */
static burin_ref inferred_type(burin_module *m, burin_ref deref)
{
    const burin_ref base = burin_arg(m, deref, 0);
    burin_ref type = burin_pointee_of(m, base);
    for (uint32_t i = 1; i < burin_arg_count(m, deref); i++) {
        uint32_t member = 0;
        burin_known_index(m, burin_arg(m, deref, i), &member);
        type = burin_member_type(m, type, member);
    }
    return burin_pointer_type(m, burin_storage_of(m, base), type);
}

/* Returns a copy of `inst` that uses the real pointer, and has no type yet. */
static burin_ref copy_uncast(const burin_builder *b, burin_ref inst)
{
    const burin_ref copy = burin_duplicate(b->m, inst);
    burin_set_arg(b->m, copy, 0, uncast(b->m, burin_arg(b->m, inst, 0)));
    burin_insert_before(b->m, copy, b->before);
    return copy;
}

static burin_ref sink_cast(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    (void)state;
    if (!has_cast_operand(m, inst))
        return 0;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref type = burin_type_of(m, inst);
    const burin_ref pointer = uncast(m, burin_arg(m, inst, 0));
    if (op == BURIN_OP_COPY)
        return burin_arg(m, inst, 0);
    if (op == BURIN_OP_DEREF || op == BURIN_OP_LOAD) {
        const burin_ref copy = copy_uncast(b, inst);
        if (burin_failed(m))
            return 0;
        const burin_ref real =
            op == BURIN_OP_LOAD ? burin_pointee_of(m, pointer) : inferred_type(m, copy);
        burin_at(m, copy)->type = real;
        return op == BURIN_OP_LOAD ? convert(b, type, copy) : burin_pointer_cast(b, type, copy);
    }
    if (op == BURIN_OP_COPY_MEMORY) {
        const burin_ref value = burin_load(b, uncast(m, burin_arg(m, inst, 1)));
        burin_store(b, pointer, convert(b, burin_pointee_of(m, pointer), value));
        burin_remove(m, inst);
        return inst;
    }
    if (op == BURIN_OP_STORE && pointer != burin_arg(m, inst, 0)) {
        burin_set_arg(m, inst, 0, pointer);
        burin_set_arg(m, inst, 1, convert(b, burin_pointee_of(m, pointer), burin_arg(m, inst, 1)));
        return inst;
    }
    /* These need the type that the operand has now. */
    if (op == BURIN_OP_CALL || op == BURIN_OP_STORE || burin_is_control(op) ||
        burin_is(m, inst, BURIN_MOVES_DATA))
        return 0;
    burin_for_args(arg, m, inst)
        *arg = uncast(m, *arg);
    /* Its types were checked against the cast, and the real pointer may not suit them. */
    burin_check_types(m, inst);
    return inst;
}

/* Returns the first instruction that still needs a cast, or 0. */
static burin_ref find_cast_user(const burin_module *m)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (has_cast_operand(m, ref))
                return ref;
    return 0;
}

static burin_ref remove_cast(burin_builder *b, burin_ref cast, void *state)
{
    (void)state;
    burin_remove(b->m, cast);
    return cast;
}

bool burin_fix_storage_class(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_POINTER_CAST))
        return false;
    burin_replace_each(m, sink_cast, NULL, 0);
    /* DontInline yields only if it has to. */
    for (int all = 0; all < 2 && find_cast_user(m); all++) {
        burin_inline(c, burin_inline_defaults(c, .all = all));
        burin_replace_each(m, sink_cast, NULL, 0);
    }
    const burin_ref user = find_cast_user(m);
    if (user)
        return burin_cannot_legalize(m, user, "it takes a pointer of the wrong storage class");
    return burin_replace_each_op(m, BURIN_OP_POINTER_CAST, remove_cast, NULL);
}
