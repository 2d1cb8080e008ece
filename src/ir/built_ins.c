/* The built-in variables of an entry point, and its workgroup size. */
#include "ir/built_ins.h"

#include "ir/ir.h"

static bool is_built_in(const burin_module *m, burin_ref ref, uint32_t storage, uint32_t built_in)
{
    return burin_op_of(m, ref) == BURIN_OP_VAR && burin_storage_of(m, ref) == storage &&
           burin_built_in_of(m, ref) == built_in;
}

burin_ref burin_built_in_variable(const burin_module *m, burin_ref entry, uint32_t storage,
                                  uint32_t built_in)
{
    burin_for_args(var, m, entry)
        if (is_built_in(m, *var, storage, built_in))
            return *var;
    return 0;
}

burin_ref burin_require_built_in_input(burin_module *m, burin_ref entry, uint32_t built_in,
                                       burin_ref type)
{
    burin_ref var = burin_built_in_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, built_in);
    for (burin_ref ref = burin_next(m, BURIN_DECLARATIONS); !var && ref != BURIN_DECLARATIONS;
         ref = burin_next(m, ref))
        var = is_built_in(m, ref, BURIN_STORAGE_CLASS_INPUT, built_in) ? ref : 0;
    if (var) {
        burin_add_to_interface(m, entry, var);
        return var;
    }
    var = burin_add_global_variable(m, entry, BURIN_STORAGE_CLASS_INPUT, type);
    burin_decorate_with(m, var, BURIN_DECORATION_BUILT_IN, built_in);
    if (burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_FRAGMENT &&
        burin_is_integer(burin_info(m, burin_without_arrays(m, type))))
        burin_decorate(m, var, BURIN_DECORATION_FLAT);
    return var;
}

static bool is_size_mode(const burin_module *m, burin_ref ref)
{
    return burin_is_execution_mode(m, ref) &&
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

/* A constant that is the WorkgroupSize built-in overrides the execution modes. */
static bool is_size_constant(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) &&
           burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE;
}

bool burin_workgroup_size_from(burin_module *m, burin_ref declaration, burin_ref size[3])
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

bool burin_workgroup_size(burin_module *m, burin_ref entry, burin_ref size[3])
{
    burin_ref mode = 0;
    burin_for_declarations(ref, m) {
        if (is_size_constant(m, ref))
            return burin_workgroup_size_from(m, ref, size);
        if (is_size_mode(m, ref) && burin_arg(m, ref, 0) == burin_entry_function(m, entry))
            mode = ref;
    }
    return burin_workgroup_size_from(m, mode, size);
}

const burin_ref *burin_workgroup_size_declarations(const burin_module *m)
{
    burin_ref *declarations = burin_arena_zeroed(m->scratch, m->count, sizeof *declarations);
    if (!declarations)
        return NULL;
    burin_ref constant = 0;
    burin_for_declarations(ref, m) {
        if (is_size_mode(m, ref))
            declarations[burin_arg(m, ref, 0)] = ref;
        else if (!constant && is_size_constant(m, ref))
            constant = ref;
    }
    burin_for_entry_points(entry, m)
        declarations[entry] = constant ? constant : declarations[burin_entry_function(m, entry)];
    return declarations;
}

/* Returns one side from a declaration that gives a workgroup's size, or 0 if it is no plain number.
 */
static uint32_t known_side(const burin_module *m, burin_ref declaration, uint32_t axis)
{
    const bool is_mode = is_size_mode(m, declaration);
    if (is_mode && burin_literal_arg(m, declaration, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE)
        return burin_literal_arg(m, declaration, 2 + axis);
    const uint32_t index = is_mode ? 2 + axis : axis;
    const burin_ref side =
        index < burin_arg_count(m, declaration) ? burin_arg(m, declaration, index) : 0;
    return burin_is_ref(side) && burin_op_of(m, side) == BURIN_OP_CONST
               ? (uint32_t)burin_const_bits(m, side)
               : 0;
}

bool burin_largest_workgroup(const burin_module *m, uint32_t sides[3])
{
    enum { MAX_DECLARATIONS = 512 };
    uint32_t steps = 0;
    burin_ref constant = 0;
    bool is_known = true;
    sides[0] = sides[1] = sides[2] = 0;
    burin_for_declarations(ref, m) {
        if (++steps > MAX_DECLARATIONS)
            return false;
        constant = !constant && is_size_constant(m, ref) ? ref : constant;
        for (uint32_t axis = 0; axis < 3 && is_size_mode(m, ref); axis++) {
            const uint32_t side = known_side(m, ref, axis);
            is_known &= side != 0;
            sides[axis] = side > sides[axis] ? side : sides[axis];
        }
    }
    for (uint32_t axis = 0; axis < 3 && constant; axis++)
        sides[axis] = known_side(m, constant, axis);
    return (is_known || constant) && sides[0] && sides[1] && sides[2];
}
