/* Entry points, their execution modes and their interface lists. */
#include "ir/entry_points.h"

#include "ir/calls.h"
#include "ir/ir.h"
#include "ir/side_table.h"

#include <string.h>

burin_ref burin_single_entry_point(const burin_module *m, uint32_t model)
{
    burin_ref found = 0;
    burin_for_entry_points(entry, m) {
        if (model != BURIN_ANY_MODEL && burin_entry_model(m, entry) != model)
            continue;
        if (found)
            return 0;
        found = entry;
    }
    return found;
}

const burin_ref *burin_entry_points_by_function(const burin_module *m)
{
    burin_ref *entries = burin_arena_zeroed(m->scratch, m->count, sizeof *entries);
    burin_for_entry_points(entry, m)
        if (entries && !entries[burin_entry_function(m, entry)])
            entries[burin_entry_function(m, entry)] = entry;
    return entries;
}

static void need_operands(const burin_module *m, burin_ref ref, bool *is_needed)
{
    burin_for_args(arg, m, ref)
        is_needed[*arg] = true;
}

/* Returns a table of the declarations that the entry point needs, or NULL when out of memory. */
static const bool *find_needed(burin_module *m, burin_ref entry)
{
    burin_refs order = {0};
    burin_order_functions(m, &order);
    bool *is_needed = burin_arena_zeroed(m->scratch, m->count, sizeof *is_needed);
    if (!is_needed || burin_failed(m))
        return NULL;
    burin_for_declarations(ref, m)
        if (ref == entry || (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, ref, BURIN_IS_DEBUG)))
            need_operands(m, ref, is_needed);
    for (uint32_t i = order.count; i-- > 0;)
        if (is_needed[order.items[i]])
            burin_for_body(ref, m, order.items[i])
                need_operands(m, ref, is_needed);
    return is_needed;
}

static bool is_input_or_output(uint32_t storage)
{
    return storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT;
}

static bool belongs_to_others(const burin_module *m, burin_ref ref, burin_ref entry, bool is_needed)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_ENTRY_POINT)
        return ref != entry;
    if (burin_is_execution_mode(m, ref))
        return burin_arg(m, ref, 0) != burin_entry_function(m, entry);
    return !is_needed && (op == BURIN_OP_FUNC ||
                          (op == BURIN_OP_VAR && is_input_or_output(burin_storage_of(m, ref))));
}

static bool is_kernel_reflection(const burin_module *m, burin_ref ref)
{
    static const char prefix[] = "NonSemantic.ClspvReflection.";
    return burin_op_of(m, ref) == BURIN_OP_EXT_INST &&
           strncmp(burin_text_of(m, burin_arg(m, burin_arg(m, ref, 0), 0)), prefix,
                   sizeof prefix - 1) == 0;
}

/* clspv describes each kernel in instructions that are valid only while it is an entry point. */
static void drop_reflection_of_other_kernels(burin_module *m, burin_ref entry)
{
    burin_side_table is_dropped = {0};
    burin_for_declarations(ref, m) {
        if (!is_kernel_reflection(m, ref))
            continue;
        burin_for_args(arg, m, ref)
            if (burin_side_get(&is_dropped, *arg) ||
                (burin_op_of(m, *arg) == BURIN_OP_FUNC && *arg != burin_entry_function(m, entry)))
                burin_side_set(m, &is_dropped, ref, true);
        if (burin_side_get(&is_dropped, ref))
            burin_undeclare(m, ref);
    }
}

void burin_keep_only_entry_point(burin_module *m, burin_ref entry)
{
    const burin_arena_mark top = m->scratch->top;
    drop_reflection_of_other_kernels(m, entry);
    const bool *is_needed = find_needed(m, entry);
    if (is_needed) {
        burin_for_declarations(ref, m)
            if (belongs_to_others(m, ref, entry, is_needed[ref]))
                burin_undeclare(m, ref);
        burin_forget_undeclared(m);
    }
    burin_arena_release(m->scratch, top);
}

burin_ref burin_find_execution_mode(const burin_module *m, burin_ref entry, uint32_t mode)
{
    burin_for_declarations(ref, m)
        if (burin_is_execution_mode(m, ref) && burin_literal_arg(m, ref, 1) == mode &&
            (!entry || burin_arg(m, ref, 0) == burin_entry_function(m, entry)))
            return ref;
    return 0;
}

bool burin_interface_has(const burin_module *m, burin_ref entry, burin_ref var)
{
    burin_for_args(listed, m, entry)
        if (*listed == var)
            return true;
    return false;
}

void burin_add_to_interface(burin_module *m, burin_ref entry, burin_ref var)
{
    if (!burin_failed(m) &&
        (m->version >= BURIN_LISTS_ALL_GLOBALS || is_input_or_output(burin_storage_of(m, var))) &&
        !burin_interface_has(m, entry, var))
        burin_append(m, entry, var);
}

burin_ref burin_add_global_variable(burin_module *m, burin_ref entry, uint32_t storage,
                                    burin_ref type)
{
    const burin_ref var = burin_create(m, BURIN_OP_VAR, burin_pointer_type(m, storage, type));
    burin_declare(m, var, burin_first_function(m));
    burin_add_to_interface(m, entry, var);
    return var;
}
