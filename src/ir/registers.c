/* Builds and checks the operations on registers. */
#include "ir/registers.h"

#include "ir/builder.h"

burin_ref burin_add_register(burin_module *m, burin_ref func, burin_ref type)
{
    const burin_ref pointer = burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type);
    burin_builder b = burin_builder_at_start(m, func);
    return burin_register(&b, pointer);
}

burin_ref burin_load_register(burin_module *m, burin_ref before, burin_ref reg, burin_ref like)
{
    burin_builder b = burin_builder_before(m, before);
    const burin_ref load = burin_build(&b, BURIN_OP_LOAD_REGISTER, 0, reg);
    burin_set_flag(m, load, burin_at(m, like)->flags & (BURIN_RELAXED | BURIN_NON_UNIFORM));
    return load;
}

void burin_store_register(burin_module *m, burin_ref before, burin_ref reg, burin_ref value,
                          uint32_t mask)
{
    burin_builder b = burin_builder_before(m, before);
    burin_build(&b, BURIN_OP_STORE_REGISTER, 0, reg, value,
                mask == BURIN_WHOLE_REGISTER ? 0 : burin_literal(m, mask));
}

static bool suits_mask(const burin_module *m, burin_ref whole, burin_ref part, uint32_t mask)
{
    const burin_type_info info = burin_info(m, whole);
    if (!burin_is_vector(info) || mask >> info.rows)
        return false;
    uint32_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    const bool is_run = burin_is_vector(burin_info(m, part));
    return burin_info(m, part).rows == count &&
           (is_run ? burin_arg(m, part, 0) : part) == burin_arg(m, whole, 0);
}

const char *burin_register_fault(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_REGISTER)
        return burin_op_of(m, burin_type_of(m, ref)) == BURIN_OP_TYPE_POINTER &&
                       burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_FUNCTION &&
                       burin_is_plain_data(m, burin_pointee_of(m, ref))
                   ? NULL
                   : "its type must be ptr<T>, where T is plain data";
    if (burin_op_of(m, burin_arg(m, ref, 0)) != BURIN_OP_REGISTER)
        return "it needs a register";
    const burin_ref held = burin_pointee_of(m, burin_arg(m, ref, 0));
    const burin_ref given =
        burin_type_of(m, op == BURIN_OP_LOAD_REGISTER ? ref : burin_arg(m, ref, 1));
    if (burin_write_mask(m, ref) == BURIN_WHOLE_REGISTER)
        return given == held ? NULL : "the register holds another type";
    return suits_mask(m, held, given, burin_write_mask(m, ref))
               ? NULL
               : "the value must have one of the register's components for each bit of the mask";
}
