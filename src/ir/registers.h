/* Registers: places of each invocation that can be written many times, and have no address.
 *
 *     %r: ptr<f32x4> = register       undefined at first
 *     store_register %r, %whole
 *     store_register %r, %pair, 10    its components go, in order, where the mask has bits
 *     %v: f32x4 = load_register %r
 *
 * The decoration Uniform on one says that every load of it is uniform. */
#ifndef BURIN_IR_REGISTERS_H
#define BURIN_IR_REGISTERS_H

#include "ir/module.h"

#define BURIN_WHOLE_REGISTER UINT32_MAX

/* Returns the write mask of a store_register, or BURIN_WHOLE_REGISTER. */
static inline uint32_t burin_write_mask(const burin_module *m, burin_ref store)
{
    return burin_arg_count(m, store) > 2 ? burin_literal_arg(m, store, 2) : BURIN_WHOLE_REGISTER;
}

/* Declares and returns a register that holds `type`, at the top of a function. */
burin_ref burin_add_register(burin_module *m, burin_ref func, burin_ref type);

/* Builds a load just before `before`. It takes its flags from `like`, the value that it
 * replaces. */
burin_ref burin_load_register(burin_module *m, burin_ref before, burin_ref reg, burin_ref like);

/* Builds a store with this write mask just before `before`. */
void burin_store_register(burin_module *m, burin_ref before, burin_ref reg, burin_ref value,
                          uint32_t mask);

/* Returns what is wrong with the types of a register operation, or NULL. */
const char *burin_register_fault(const burin_module *m, burin_ref ref);

#endif
