#include "passes/lower/invocation.h"

#include "ir/calls.h"
#include "passes/link/entry.h"

#include <string.h>

burin_ref burin_only_entry_of(const burin_module *m, uint32_t model)
{
    burin_ref found = 0;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) != BURIN_OP_ENTRY_POINT || burin_model_of(m, ref) != model)
            continue;
        if (found)
            return 0;
        found = ref;
    }
    return found;
}

bool burin_entry_lists(const burin_module *m, burin_ref entry, burin_ref var)
{
    burin_for_args(listed, m, entry)
        if (*listed == var)
            return true;
    return false;
}

static bool is_built_in(const burin_module *m, burin_ref ref, uint32_t storage, uint32_t built_in)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_storage_of(m, ref) == storage &&
           burin_built_in_of(m, ref) == built_in;
}

burin_ref burin_listed_built_in(const burin_module *m, burin_ref entry, uint32_t storage,
                                uint32_t built_in)
{
    burin_for_args(var, m, entry)
        if (is_built_in(m, *var, storage, built_in))
            return *var;
    return 0;
}

burin_ref burin_require_input(burin_module *m, burin_ref entry, uint32_t built_in, burin_ref type)
{
    burin_ref var = burin_listed_built_in(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in);
    for (burin_ref ref = burin_next(m, BURIN_DECLARATIONS); !var && ref != BURIN_DECLARATIONS;
         ref = burin_next(m, ref))
        var = is_built_in(m, ref, BURIN_STORAGE_CLASS_INPUT, built_in) ? ref : 0;
    if (var) {
        burin_list_global(m, entry, var);
        return var;
    }
    var = burin_add_global(m, entry, BURIN_STORAGE_CLASS_INPUT, type);
    burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, built_in);
    if (burin_model_of(m, entry) == BURIN_EXECUTION_MODEL_FRAGMENT &&
        burin_is_integer(burin_info(m, burin_without_arrays(m, type))))
        burin_decorate(m, var, BURIN_DECORATION_FLAT);
    return var;
}

static bool is_size_mode(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return (op == BURIN_OP_EXECUTION_MODE || op == BURIN_OP_EXECUTION_MODE_ID) &&
           (burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE ||
            burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE_ID);
}

static bool are_words(const burin_module *m, const burin_ref size[3])
{
    for (unsigned i = 0; i < 3; i++) {
        const burin_type_info info = burin_value_info(m, size[i]);
        if (!size[i] || !burin_is_integer(info) || !burin_is_scalar(info) || info.bits != 32)
            return false;
    }
    return true;
}

/* It overrules the modes. */
static bool is_size_constant(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) &&
           burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE;
}

bool burin_group_size_in(burin_module *m, burin_ref declaration, burin_ref size[3])
{
    size[0] = size[1] = size[2] = 0;
    for (uint32_t i = 0; i < 3 && declaration; i++) {
        if (!is_size_mode(m, declaration))
            size[i] = burin_const_member(m, declaration, i);
        else if (burin_literal_arg(m, declaration, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE)
            size[i] = burin_const_u32(m, burin_literal_arg(m, declaration, 2 + i));
        else
            size[i] = burin_arg(m, declaration, 2 + i);
    }
    return are_words(m, size);
}

bool burin_find_group_size(burin_module *m, burin_ref entry, burin_ref size[3])
{
    burin_ref mode = 0;
    burin_for_declarations(ref, m) {
        if (is_size_constant(m, ref))
            return burin_group_size_in(m, ref, size);
        if (is_size_mode(m, ref) && burin_arg(m, ref, 0) == burin_function_of(m, entry))
            mode = ref;
    }
    return burin_group_size_in(m, mode, size);
}

void burin_mark_size_declarations(const burin_module *m)
{
    burin_ref constant = 0;
    burin_for_functions(func, m)
        burin_at(m, func)->mark = 0;
    burin_for_declarations(ref, m) {
        if (is_size_mode(m, ref))
            burin_at(m, burin_arg(m, ref, 0))->mark = ref;
        else if (!constant && is_size_constant(m, ref))
            constant = ref;
    }
    burin_for_declarations(entry, m)
        if (burin_op_of(m, entry) == BURIN_OP_ENTRY_POINT)
            burin_at(m, entry)->mark =
                constant ? constant : burin_at(m, burin_function_of(m, entry))->mark;
}

static void reach(burin_sized_function *reached, const burin_ref size[3])
{
    if (!reached->is_reached)
        memcpy(reached->size, size, sizeof reached->size);
    else if (memcmp(reached->size, size, sizeof reached->size) != 0)
        memset(reached->size, 0, sizeof reached->size);
    reached->is_reached = true;
}

burin_sized_functions burin_size_functions(burin_module *m)
{
    burin_sized_functions all = {0};
    burin_refs order = {0};
    burin_mark_size_declarations(m);
    burin_order_functions(m, &order);
    burin_for_items(i, order) {
        burin_at(m, order.items[i])->mark = i;
        burin_push(m->scratch, all, (burin_sized_function){.func = order.items[i]});
    }
    if (burin_failed(m) || !all.count)
        return (burin_sized_functions){0};
    burin_for_declarations(entry, m) {
        burin_ref size[3];
        if (burin_op_of(m, entry) != BURIN_OP_ENTRY_POINT)
            continue;
        if (!burin_group_size_in(m, burin_at(m, entry)->mark, size))
            memset(size, 0, sizeof size);
        reach(&all.items[burin_at(m, burin_function_of(m, entry))->mark], size);
    }
    /* Callers come last, and the first calls nothing. */
    for (uint32_t i = all.count - 1; i > 0; i--)
        burin_for_body(ref, m, all.items[i].func) {
            const burin_ref used = burin_function_used_by(m, ref);
            if (used && all.items[i].is_reached)
                reach(&all.items[burin_at(m, used)->mark], all.items[i].size);
        }
    return all;
}
