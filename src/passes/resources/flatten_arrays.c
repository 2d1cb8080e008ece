/* Flattens arrays of arrays of descriptors, which Vulkan does not have. The elements keep their
 * order, so the application binds them as before. */
#include "analysis/descriptors.h"

#include "ir/rewrite.h"
#include "passes/passes.h"
#include "passes/resources/split_descriptors.h"

/* Returns the flat type for a descriptor with several dimensions, or 0. */
static burin_ref flat_type(burin_module *m, burin_ref var)
{
    burin_descriptor found;
    if (burin_op_of(m, var) != BURIN_OP_VAR || !burin_find_descriptor(m, var, &found))
        return 0;
    const burin_ref outer = burin_pointee_of(m, var);
    if (outer == found.element || burin_arg(m, outer, 0) == found.element)
        return 0;
    const bool is_sized = burin_op_of(m, outer) == BURIN_OP_TYPE_ARRAY;
    uint64_t count = 1;
    for (burin_ref type = is_sized ? outer : burin_arg(m, outer, 0);
         type != found.element && count <= INT32_MAX; type = burin_arg(m, type, 0))
        count *= burin_member_count(m, type);
    if (!count || count > INT32_MAX)
        return 0;
    if (is_sized)
        return burin_array_type(m, found.element, burin_const_u32(m, (uint32_t)count));
    const burin_ref flat = burin_create(m, BURIN_OP_TYPE_RUNTIME_ARRAY, 0);
    burin_append(m, flat, found.element);
    return burin_finish_type(m, flat);
}

static burin_ref as_word(burin_builder *b, burin_ref index)
{
    const burin_ref u32 = burin_uint_type(b->m, 32, 1);
    return burin_value_info(b->m, index).bits == 32 ? burin_cast(b, u32, index)
                                                    : burin_u2u(b, u32, index);
}

/* Returns `row * length + column`, which is a constant if they are. */
static burin_ref combine(burin_builder *b, burin_ref row, uint32_t length, burin_ref column)
{
    uint32_t known_row = 0;
    uint32_t known_column = 0;
    if (burin_known_index(b->m, row, &known_row) && burin_known_index(b->m, column, &known_column))
        return burin_u32(b, known_row * length + known_column);
    return burin_iadd(b, burin_imul(b, as_word(b, row), burin_u32(b, length)), as_word(b, column));
}

static burin_ref use_flat(burin_builder *b, burin_ref inst, void *flat_vars)
{
    burin_module *m = b->m;
    const burin_ref copied = burin_merge_deref(m, inst, flat_vars);
    if (copied || burin_op_of(m, inst) != BURIN_OP_DEREF)
        return copied;
    const burin_ref flat = burin_side_get(flat_vars, burin_arg(m, inst, 0));
    const burin_ref outer = burin_pointee_of(m, burin_arg(m, inst, 0));
    const burin_ref element = burin_without_arrays(m, outer);
    uint32_t dimensions = 0;
    for (burin_ref type = outer; type != element; type = burin_arg(m, type, 0))
        dimensions++;
    if (!flat || burin_arg_count(m, inst) <= dimensions)
        return 0;
    burin_ref index = burin_arg(m, inst, 1);
    burin_ref type = outer;
    for (uint32_t i = 2; i <= dimensions; i++) {
        type = burin_arg(m, type, 0);
        index = combine(b, index, burin_member_count(m, type), burin_arg(m, inst, i));
    }
    const burin_ref deref = burin_build(b, BURIN_OP_DEREF, burin_type_of(m, inst), flat, index);
    burin_append_from(m, deref, inst, dimensions + 1);
    burin_set_flag(m, deref, burin_at(m, inst)->flags & BURIN_NON_UNIFORM);
    return deref;
}

bool burin_flatten_descriptor_arrays(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_side_table flat_vars = {0};
    burin_refs old = {0};
    burin_for_declarations(var, m) {
        const burin_ref type = flat_type(m, var);
        if (!type)
            continue;
        const burin_ref flat = burin_declare_beside(m, var, burin_storage_of(m, var), type);
        burin_at(m, flat)->name = burin_at(m, var)->name;
        burin_at(m, flat)->decorations = burin_at(m, var)->decorations;
        burin_set_flag(m, flat, burin_at(m, var)->flags & BURIN_RELAXED);
        burin_side_set(m, &flat_vars, var, flat);
        burin_push(m->scratch, old, var);
    }
    if (!old.count)
        return false;
    burin_split_descriptor_loads(m);
    burin_replace_each(m, use_flat, &flat_vars, 0);
    burin_remove_split_variables(c, &old, "flatten");
    return true;
}
