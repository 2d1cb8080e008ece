/* Turns a copy from memory to memory into a load and a store, which other passes understand. */
#include "ir/ir.h"
#include "opt/passes.h"

enum {
    /* These mean the same on a load and on a store. */
    PLAIN_ACCESS = BURIN_MEMORY_ACCESS_VOLATILE | BURIN_MEMORY_ACCESS_ALIGNED |
                   BURIN_MEMORY_ACCESS_NONTEMPORAL | BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER,
    TARGET_ACCESS = 2,
};

/* Where the memory operands that start at `first` end; 0 if they are not plain. */
static uint32_t skip_access(const burin_module *m, burin_ref copy, uint32_t first)
{
    if (first == burin_arg_count(m, copy))
        return first;
    uint32_t mask = burin_literal_arg(m, copy, first);
    return mask & ~(uint32_t)PLAIN_ACCESS ? 0
                                          : first + 1 + ((mask & BURIN_MEMORY_ACCESS_ALIGNED) != 0);
}

static bool lower_copy(burin_module *m, burin_ref copy)
{
    const burin_ref target = burin_arg(m, copy, 0);
    const burin_ref source = burin_arg(m, copy, 1);
    const burin_ref type = burin_pointee_of(m, source);
    const uint32_t source_access = skip_access(m, copy, TARGET_ACCESS);
    if (!type || type != burin_pointee_of(m, target) || !burin_is_plain_data(m, type) ||
        !source_access || !skip_access(m, copy, source_access))
        return false;

    /* One set of operands serves both sides. */
    burin_ref load = burin_emit(m, copy, BURIN_OP_LOAD, type, source, 0);
    burin_append_from(m, load, copy,
                      source_access < burin_arg_count(m, copy) ? source_access : TARGET_ACCESS);
    burin_ref store = burin_emit(m, copy, BURIN_OP_STORE, 0, target, load);
    for (uint32_t i = TARGET_ACCESS; i < source_access; i++)
        burin_append(m, store, burin_arg(m, copy, i));
    burin_remove(m, copy);
    return true;
}

bool burin_lower_copies(burin_module *m)
{
    bool changed = false;
    if (burin_may_contain(m, BURIN_OP_COPY_MEMORY))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func)
                changed |= burin_op_of(m, ref) == BURIN_OP_COPY_MEMORY && lower_copy(m, ref);
    return changed;
}
