#include "analysis/pointers.h"

#include "ir/foreign.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

typedef struct qualifier {
    uint32_t decoration, trait, access_bits, image_bits, index_bit;
} qualifier;

static const qualifier VOLATILE = {BURIN_DECORATION_VOLATILE, BURIN_HOLDS_VOLATILE,
                                   BURIN_MEMORY_ACCESS_VOLATILE,
                                   BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL, BURIN_ACCESS_VOLATILE};

static const qualifier COHERENT = {
    BURIN_DECORATION_COHERENT, BURIN_HOLDS_COHERENT,
    BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE | BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE,
    BURIN_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE | BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE,
    BURIN_ACCESS_COHERENT};

/* `target` is a pointer or an image. */
static bool is_declared_so(const burin_module *m, burin_ref target, const qualifier *wanted)
{
    if (burin_is_intrinsic(burin_op_of(m, target)))
        return burin_index(m, target, BURIN_INDEX_ACCESS) & wanted->index_bit;
    if (!burin_may_be_decorated(m, wanted->decoration))
        return false;
    burin_ref root = burin_root_of(m, target);
    if (burin_op_of(m, root) == BURIN_OP_LOAD && !burin_is_pointer_type(m, burin_type_of(m, root)))
        root = burin_root_of(m, burin_arg(m, root, 0));
    return burin_op_of(m, root) != BURIN_OP_VAR ||
           burin_info(m, burin_pointee_of(m, root)).traits & wanted->trait ||
           burin_find_decoration(m, root, wanted->decoration);
}

static uint32_t image_operands(const burin_module *m, burin_ref access)
{
    uint32_t index = burin_op_of(m, access) == BURIN_OP_IMAGE_WRITE ? 3 : 2;
    return index < burin_arg_count(m, access) ? burin_literal_arg(m, access, index) : 0;
}

static bool search_for_qualifier(const burin_module *m, burin_ref access, const qualifier *wanted)
{
    switch (burin_op_of(m, access)) {
    case BURIN_OP_LOAD:
    case BURIN_OP_STORE:
        return burin_access_mask(m, access) & wanted->access_bits ||
               is_declared_so(m, burin_arg(m, access, 0), wanted);
    case BURIN_OP_IMAGE_READ:
    case BURIN_OP_IMAGE_SPARSE_READ:
    case BURIN_OP_IMAGE_WRITE:
        return image_operands(m, access) & wanted->image_bits ||
               is_declared_so(m, burin_arg(m, access, 0), wanted);
    default:
        return !burin_is(m, access, BURIN_ELIMINABLE) ||
               burin_index(m, access, BURIN_INDEX_ACCESS) & wanted->index_bit;
    }
}

/* A bare load or store through a pointer is the usual case, and quick to see. */
static inline bool is_qualified(const burin_module *m, burin_ref access, const qualifier *wanted)
{
    const burin_inst *inst = burin_at(m, access);
    const bool is_bare =
        inst->op == (inst->count == 1 ? BURIN_OP_LOAD : BURIN_OP_STORE) && inst->count <= 2;
    if (is_bare && !burin_may_be_decorated(m, wanted->decoration) &&
        !burin_is_intrinsic(burin_op_of(m, inst->args[0])))
        return false;
    return search_for_qualifier(m, access, wanted);
}

bool burin_is_volatile(const burin_module *m, burin_ref access)
{
    return is_qualified(m, access, &VOLATILE);
}

bool burin_is_coherent(const burin_module *m, burin_ref access)
{
    /* Shared memory is coherent without saying so. */
    return (burin_op_of(m, access) == BURIN_OP_LOAD &&
            burin_storage_of(m, burin_arg(m, access, 0)) == BURIN_STORAGE_CLASS_WORKGROUP) ||
           burin_is_foreign(burin_op_of(m, access)) ||
           burin_op_of(m, access) == BURIN_OP_LOAD_SHARED || is_qualified(m, access, &COHERENT);
}

/* These change under an invocation, and older modules do not call them volatile. */
static bool is_fixed_input(const burin_module *m, burin_ref var)
{
    switch (burin_built_in_of(m, var)) {
    case BURIN_BUILT_IN_HELPER_INVOCATION:
    case BURIN_BUILT_IN_RAY_TMAX_KHR:
    case BURIN_BUILT_IN_HIT_TNV:
    case BURIN_BUILT_IN_SMIDNV:
    case BURIN_BUILT_IN_WARP_IDNV:
        return false;
    default:
        return true;
    }
}

static bool is_fixed_buffer(const burin_module *m, burin_ref var)
{
    return burin_is_decorated(m, var, BURIN_DECORATION_NON_WRITABLE) &&
           (m->writes_no_buffer || burin_is_decorated(m, var, BURIN_DECORATION_RESTRICT));
}

bool burin_loads_fixed_state(const burin_module *m, burin_ref load)
{
    if (burin_op_of(m, load) != BURIN_OP_LOAD)
        return burin_is_memory_intrinsic(burin_op_of(m, load)) &&
               burin_is(m, load, BURIN_ELIMINABLE) &&
               burin_index(m, load, BURIN_INDEX_ACCESS) & BURIN_ACCESS_REORDERABLE;
    burin_ref root = burin_root_of(m, burin_arg(m, load, 0));
    if (burin_op_of(m, root) != BURIN_OP_VAR)
        return false;
    switch (burin_storage_of(m, root)) {
    case BURIN_STORAGE_CLASS_INPUT:
        return is_fixed_input(m, root) && !burin_is_volatile(m, load);
    case BURIN_STORAGE_CLASS_UNIFORM:
        if (!(burin_info(m, burin_pointee_of(m, root)).traits & BURIN_HOLDS_BUFFER_BLOCK))
            return !burin_is_volatile(m, load);
        /* fall through */
    case BURIN_STORAGE_CLASS_STORAGE_BUFFER:
        return is_fixed_buffer(m, root) && !burin_is_volatile(m, load) &&
               !burin_is_coherent(m, load);
    case BURIN_STORAGE_CLASS_UNIFORM_CONSTANT:
    case BURIN_STORAGE_CLASS_PUSH_CONSTANT:
    case BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR:
        return !burin_is_volatile(m, load);
    default:
        return false;
    }
}

bool burin_is_temporary(const burin_module *m, burin_ref var)
{
    switch (burin_storage_of(m, var)) {
    case BURIN_STORAGE_CLASS_FUNCTION:
        return true;
    case BURIN_STORAGE_CLASS_WORKGROUP:
        /* Blocks of shared memory lie over one another. */
        if (burin_is_decorated(m, burin_pointee_of(m, var), BURIN_DECORATION_BLOCK))
            return false;
        /* fall through */
    case BURIN_STORAGE_CLASS_PRIVATE:
        return !burin_is_decorated(m, var, BURIN_DECORATION_LINKAGE_ATTRIBUTES);
    default:
        return false;
    }
}

bool burin_has_known_path(const burin_module *m, burin_ref deref)
{
    burin_ref type = burin_pointee_of(m, burin_arg(m, deref, 0));
    for (uint32_t i = 1; i < burin_arg_count(m, deref); i++) {
        uint32_t index = 0;
        if (!burin_known_index(m, burin_arg(m, deref, i), &index) ||
            index >= burin_member_count(m, type))
            return false;
        type = burin_member_type(m, type, index);
    }
    return true;
}

bool burin_is_only_for_storing(const burin_module *m, burin_ref value)
{
    return burin_is_decorated(m, value, BURIN_DECORATION_FP_ROUNDING_MODE);
}

bool burin_can_speculate(const burin_module *m, burin_ref ref)
{
    /* A decoration is a promise, such as not to wrap, that may hold only where the shader computes
     * it. */
    if (burin_at(m, ref)->notes)
        return false;
    if (burin_op_of(m, ref) == BURIN_OP_DEREF)
        return burin_has_known_path(m, ref);
    if (burin_op_of(m, ref) != BURIN_OP_LOAD)
        return burin_is(m, ref, BURIN_SPECULATABLE);

    /* A descriptor that the shader does not come to use need not be valid. */
    burin_ref pointer = burin_arg(m, ref, 0);
    uint32_t storage = burin_storage_of(m, pointer);
    for (; burin_narrows_pointer(burin_op_of(m, pointer)); pointer = burin_arg(m, pointer, 0))
        if (!burin_has_known_path(m, pointer))
            return false;
    return (storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_PUSH_CONSTANT) &&
           burin_loads_fixed_state(m, ref);
}
