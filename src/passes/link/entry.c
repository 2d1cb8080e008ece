#include "passes/link/entry.h"

#include "ir/calls.h"

#include <string.h>

/* From this version on, an entry point lists every global that it may use. */
enum { LISTS_ALL_GLOBALS = 0x10400 };

burin_ref burin_only_entry(const burin_module *m)
{
    burin_ref found = 0;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_ENTRY_POINT)
            continue;
        if (found)
            return 0;
        found = ref;
    }
    return found;
}

static bool is_mode(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE ||
           burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID;
}

burin_ref burin_find_mode(const burin_module *m, uint32_t mode)
{
    burin_for_declarations(ref, m)
        if (is_mode(m, ref) && burin_literal_arg(m, ref, 1) == mode)
            return ref;
    return 0;
}

static void mark_operands(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        burin_at(m, *arg)->mark = true;
}

/* Marks every declaration that the entry point needs. */
static void mark_needs(burin_module *m, burin_ref entry)
{
    burin_refs order = {0};
    burin_order_functions(m, &order);
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = false;
    burin_for_declarations(ref, m)
        if (ref == entry || (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, ref, BURIN_IS_DEBUG)))
            mark_operands(m, ref);
    for (uint32_t i = order.count; i-- > 0;)
        if (burin_at(m, order.items[i])->mark)
            burin_for_body(ref, m, order.items[i])
                mark_operands(m, ref);
}

static bool is_foreign(const burin_module *m, burin_ref ref, burin_ref entry)
{
    burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_ENTRY_POINT)
        return ref != entry;
    if (is_mode(m, ref))
        return burin_arg(m, ref, 0) != burin_function_of(m, entry);
    if (op != BURIN_OP_VAR)
        return op == BURIN_OP_FUNC && !burin_at(m, ref)->mark;
    uint32_t storage = burin_storage_of(m, ref);
    return (storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT) &&
           !burin_at(m, ref)->mark;
}

static bool is_kernel_reflection(const burin_module *m, burin_ref ref)
{
    static const char prefix[] = "NonSemantic.ClspvReflection.";
    return burin_op_of(m, ref) == BURIN_OP_EXT_INST &&
           strncmp(burin_text_of(m, burin_arg(m, burin_arg(m, ref, 0), 0)), prefix,
                   sizeof prefix - 1) == 0;
}

/* clspv describes each kernel in instructions that are valid only while it is an entry point. The
 * mark says that a declaration belongs to another kernel. */
static void drop_other_kernels_reflection(burin_module *m, burin_ref entry)
{
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark =
            burin_op_of(m, ref) == BURIN_OP_FUNC && ref != burin_function_of(m, entry);
    burin_for_declarations(ref, m) {
        if (!is_kernel_reflection(m, ref))
            continue;
        burin_for_args(arg, m, ref) {
            const burin_op op = burin_op_of(m, *arg);
            if ((op == BURIN_OP_FUNC || op == BURIN_OP_EXT_INST) && burin_at(m, *arg)->mark)
                burin_at(m, ref)->mark = true;
        }
        if (burin_at(m, ref)->mark)
            burin_undeclare(m, ref);
    }
}

void burin_isolate_entry(burin_module *m, burin_ref entry)
{
    drop_other_kernels_reflection(m, entry);
    burin_arena_mark mark = m->scratch->top;
    mark_needs(m, entry);
    burin_arena_release(m->scratch, mark);
    if (burin_failed(m))
        return;
    burin_for_declarations(ref, m)
        if (is_foreign(m, ref, entry))
            burin_undeclare(m, ref);
    burin_forget_undeclared(m);
}

void burin_list_global(burin_module *m, burin_ref entry, burin_ref var)
{
    const uint32_t storage = burin_storage_of(m, var);
    if (m->version < LISTS_ALL_GLOBALS && storage != BURIN_STORAGE_CLASS_INPUT &&
        storage != BURIN_STORAGE_CLASS_OUTPUT)
        return;
    burin_for_args(listed, m, entry)
        if (*listed == var)
            return;
    burin_append(m, entry, var);
}

burin_ref burin_add_global(burin_module *m, burin_ref entry, uint32_t storage, burin_ref type)
{
    burin_ref var = burin_create(m, BURIN_OP_VAR, burin_pointer_type(m, storage, type));
    burin_ref before = burin_next(m, BURIN_DECLARATIONS);
    while (before != BURIN_DECLARATIONS && burin_op_of(m, before) != BURIN_OP_FUNC)
        before = burin_next(m, before);
    burin_declare(m, var, before);
    if (!burin_failed(m))
        burin_list_global(m, entry, var);
    return var;
}

burin_ref burin_add_decoration(burin_module *m, burin_ref decorations, uint32_t decoration,
                               uint32_t value)
{
    burin_ref note = burin_start_decoration(m, BURIN_OP_DECORATE, decorations);
    burin_append(m, note, burin_literal(m, decoration));
    if (value != BURIN_NO_DECORATION)
        burin_append(m, note, burin_literal(m, value));
    return burin_finish_decoration(m, note);
}
