/* fix-subgroup-size: on a target whose subgroups have one size, that size and the number of
 * subgroups in a workgroup are constants, and the loops that count up to them can be unrolled. The
 * module then declares the size that it relies on. */
#include "analysis/alias.h"
#include "ir/built_ins.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

/* Returns how many subgroups the entry point's workgroup has, or 0 if that is not known. */
static uint64_t count_subgroups(burin_module *m, burin_ref declaration, uint32_t size)
{
    burin_ref sides[3];
    uint64_t invocations = burin_workgroup_size_from(m, declaration, sides);
    for (unsigned i = 0; i < 3 && invocations; i++)
        invocations = burin_op_of(m, sides[i]) == BURIN_OP_CONST && invocations <= UINT32_MAX
                          ? invocations * burin_const_bits(m, sides[i])
                          : 0;
    return (invocations + size - 1) / size;
}

/* Returns the constant that `ref` loads, or 0. */
static burin_ref known_value(burin_module *m, burin_ref ref, uint32_t size, uint64_t subgroups)
{
    if (burin_op_of(m, ref) != BURIN_OP_LOAD || !burin_is_scalar(burin_value_info(m, ref)))
        return 0;
    const uint32_t built_in = burin_built_in_of(m, burin_arg(m, ref, 0));
    if (built_in == BURIN_BUILT_IN_SUBGROUP_SIZE)
        return burin_const(m, burin_type_of(m, ref), size);
    if (built_in == BURIN_BUILT_IN_NUM_SUBGROUPS && subgroups)
        return burin_const(m, burin_type_of(m, ref), subgroups);
    return built_in == BURIN_BUILT_IN_SUBGROUP_ID && subgroups == 1
               ? burin_const(m, burin_type_of(m, ref), 0)
               : 0;
}

static bool sees_subgroups(const burin_module *m)
{
    burin_for_declared(var, m, BURIN_OP_VAR) {
        const uint32_t built_in = burin_built_in_of(m, var);
        if (built_in == BURIN_BUILT_IN_SUBGROUP_SIZE || built_in == BURIN_BUILT_IN_NUM_SUBGROUPS ||
            built_in == BURIN_BUILT_IN_SUBGROUP_ID ||
            built_in == BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID)
            return true;
    }
    return false;
}

bool burin_fix_subgroup_size(burin_pass_context *c, const burin_fix_subgroup_size_options *options)
{
    burin_module *m = c->m;
    const uint32_t size = burin_subgroup_size_of(options->size);
    if (!size || !sees_subgroups(m) || burin_declared_number(m, BURIN_OP_SUBGROUP_SIZE))
        return false;
    const burin_ref *entries = burin_entry_points_by_function(m);
    const burin_ref *declarations = burin_workgroup_size_declarations(m);
    if (!entries || !declarations)
        return false;
    burin_for_functions(func, m) {
        const uint64_t subgroups = count_subgroups(m, declarations[entries[func]], size);
        burin_for_body(ref, m, func) {
            burin_resolve_args(m, ref);
            const burin_ref value = known_value(m, ref, size, subgroups);
            if (value)
                burin_replace(m, ref, value);
        }
    }
    burin_declare_number(m, BURIN_OP_SUBGROUP_SIZE, size);
    return true;
}
