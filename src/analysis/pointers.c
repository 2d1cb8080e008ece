/* Properties of pointers and memory accesses: volatility, coherence and safety to speculate. */
#include "analysis/pointers.h"

#include "ir/built_ins.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

typedef struct qualifier {
    uint32_t kind, trait, access_bits, image_bits, index_bits;
} qualifier;

static const qualifier VOLATILE = {BURIN_DECORATION_VOLATILE, BURIN_HOLDS_VOLATILE,
                                   BURIN_MEMORY_ACCESS_VOLATILE,
                                   BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL, BURIN_ACCESS_VOLATILE};

/* An access that is only NonPrivate leaves availability and visibility to barriers, but others may
 * be at the same memory all the same. */
static const qualifier COHERENT = {
    BURIN_DECORATION_COHERENT, BURIN_HOLDS_COHERENT,
    BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE | BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE |
        BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER,
    BURIN_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE | BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE |
        BURIN_IMAGE_OPERANDS_NON_PRIVATE_TEXEL,
    BURIN_ACCESS_COHERENT | BURIN_ACCESS_NON_PRIVATE};

static const qualifier ALIASED = {.kind = BURIN_DECORATION_ALIASED,
                                  .index_bits = BURIN_ACCESS_NON_PRIVATE};

/* An input or output has no index `access`, and says this one thing in `io`. */
static uint32_t access_flags(const burin_module *m, burin_ref intrinsic)
{
    if (burin_is_io_intrinsic(burin_op_of(m, intrinsic)))
        return burin_index(m, intrinsic, BURIN_INDEX_IO) & BURIN_IO_VOLATILE ? BURIN_ACCESS_VOLATILE
                                                                             : 0;
    return burin_index(m, intrinsic, BURIN_INDEX_ACCESS);
}

/* `target` is a pointer or an image. */
static bool is_declared_so(const burin_module *m, burin_ref target, const qualifier *wanted)
{
    while (burin_op_of(m, target) == BURIN_OP_IMAGE ||
           burin_op_of(m, target) == BURIN_OP_SAMPLED_IMAGE)
        target = burin_arg(m, target, 0);
    if (burin_is_intrinsic(burin_op_of(m, target)))
        return burin_index(m, target, BURIN_INDEX_ACCESS) & wanted->index_bits;
    if (!burin_may_be_decorated(m, wanted->kind))
        return false;
    burin_ref root = burin_root_of(m, target);
    if (burin_op_of(m, root) == BURIN_OP_LOAD && !burin_is_pointer_type(m, burin_type_of(m, root)))
        root = burin_root_of(m, burin_arg(m, root, 0));
    return burin_op_of(m, root) != BURIN_OP_VAR ||
           burin_info(m, burin_pointee_of(m, root)).traits & wanted->trait ||
           burin_find_decoration(m, root, wanted->kind);
}

/* Is it an instruction of SPIR-V's that reads or writes texels, and so takes image operands? */
static bool accesses_texels(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_SPARSE_READ ||
           op == BURIN_OP_IMAGE_WRITE ||
           (burin_is(m, ref, BURIN_READS_FIXED_STATE) && !burin_is_intrinsic(op));
}

/* The mask is the first literal of any such instruction. */
static uint32_t image_operands(const burin_module *m, burin_ref access)
{
    for (uint32_t i = 2; i < burin_arg_count(m, access); i++)
        if (!burin_is_ref(burin_arg(m, access, i)))
            return burin_literal_arg(m, access, i);
    return 0;
}

static BURIN_NOINLINE bool search_for_qualifier(const burin_module *m, burin_ref access,
                                                const qualifier *wanted)
{
    if (burin_op_of(m, access) == BURIN_OP_LOAD || burin_op_of(m, access) == BURIN_OP_STORE)
        return burin_access_mask(m, access) & wanted->access_bits ||
               is_declared_so(m, burin_arg(m, access, 0), wanted);
    /* Only a storage image can be declared volatile or coherent. */
    if (accesses_texels(m, access))
        return image_operands(m, access) & wanted->image_bits ||
               (!burin_is(m, access, BURIN_READS_FIXED_STATE) &&
                is_declared_so(m, burin_arg(m, access, 0), wanted));
    return !burin_is(m, access, BURIN_ELIMINABLE) || access_flags(m, access) & wanted->index_bits;
}

/* The fast path: a load or store without memory operands. */
static inline bool is_qualified(const burin_module *m, burin_ref access, const qualifier *wanted)
{
    const burin_inst *inst = burin_at(m, access);
    const uint32_t bare_count = (inst->op == BURIN_OP_LOAD) + 2 * (inst->op == BURIN_OP_STORE);
    const bool is_bare = bare_count && inst->count == bare_count;
    if (is_bare && !burin_may_be_decorated(m, wanted->kind) &&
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
           burin_is_custom(burin_op_of(m, access)) ||
           burin_op_of(m, access) == BURIN_OP_LOAD_SHARED ||
           (burin_op_of(m, access) == BURIN_OP_LOAD_PAYLOAD &&
            !burin_loads_fixed_state(m, access)) ||
           is_qualified(m, access, &COHERENT);
}

bool burin_makes_visible(const burin_module *m, burin_ref read)
{
    if (burin_op_of(m, read) == BURIN_OP_LOAD)
        return burin_access_mask(m, read) & BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE;
    if (accesses_texels(m, read))
        return image_operands(m, read) & BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE;
    /* Lowering gives it both flags, where the Coherent decoration gives only one. */
    return burin_is_intrinsic(burin_op_of(m, read)) &&
           (burin_index(m, read, BURIN_INDEX_ACCESS) & COHERENT.index_bits) == COHERENT.index_bits;
}

/* These tell where the invocation runs, or how far its ray goes, and older modules do not call them
 * volatile. A ray's invocation may go on in another subgroup after it has called a shader. */
static bool moves_under_invocation(const burin_module *m, uint32_t built_in)
{
    switch (built_in) {
    case BURIN_BUILT_IN_SMIDNV:
    case BURIN_BUILT_IN_WARP_IDNV:
    case BURIN_BUILT_IN_CORE_IDARM:
    case BURIN_BUILT_IN_WARP_IDARM:
    case BURIN_BUILT_IN_RAY_TMAX_KHR:
    case BURIN_BUILT_IN_HIT_TNV:
        return true;
    default:
        return burin_describes_subgroup(built_in) && burin_may_be_ray_stage(m);
    }
}

static bool can_change(const burin_module *m, uint32_t built_in)
{
    return built_in == BURIN_BUILT_IN_HELPER_INVOCATION || moves_under_invocation(m, built_in);
}

/* These may be read only when the ray has hit their kind of primitive. */
static bool needs_guard(const burin_module *m, uint32_t built_in)
{
    switch (built_in) {
    case BURIN_BUILT_IN_HIT_TRIANGLE_VERTEX_POSITIONS_KHR:
    case BURIN_BUILT_IN_HIT_MICRO_TRIANGLE_VERTEX_POSITIONS_NV:
    case BURIN_BUILT_IN_HIT_MICRO_TRIANGLE_VERTEX_BARYCENTRICS_NV:
    case BURIN_BUILT_IN_HIT_SPHERE_POSITION_NV:
    case BURIN_BUILT_IN_HIT_SPHERE_RADIUS_NV:
    case BURIN_BUILT_IN_HIT_LSS_POSITIONS_NV:
    case BURIN_BUILT_IN_HIT_LSS_RADII_NV:
        return burin_may_be_ray_stage(m) || !m->stages_seen;
    default:
        return false;
    }
}

/* Is the variable, or a member of its block, a built-in that passes the test? */
static inline bool holds_built_in(const burin_module *m, burin_ref var,
                                  bool (*test)(const burin_module *, uint32_t))
{
    if (!burin_may_be_decorated(m, BURIN_DECORATION_BUILT_IN))
        return false;
    burin_for_decorations(decoration, m, burin_pointee_of(m, var))
        if (burin_decoration_kind(m, decoration) == BURIN_DECORATION_BUILT_IN &&
            burin_is_member_decoration(m, decoration) &&
            test(m, burin_literal_arg(m, decoration, 3)))
            return true;
    return test(m, burin_built_in_of(m, var));
}

/* A read-only descriptor that is declared Aliased may show what is written through another. */
static bool may_show_writes(const burin_module *m, burin_ref target)
{
    return burin_may_be_decorated(m, BURIN_DECORATION_ALIASED) && !m->writes_no_buffer &&
           is_declared_so(m, target, &ALIASED);
}

static bool is_fixed_buffer(const burin_module *m, burin_ref var)
{
    if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM &&
        !(burin_info(m, burin_pointee_of(m, var)).traits & BURIN_HOLDS_BUFFER_BLOCK))
        return !may_show_writes(m, var);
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
        return !holds_built_in(m, root, can_change) && !burin_is_volatile(m, load);
    case BURIN_STORAGE_CLASS_UNIFORM:
    case BURIN_STORAGE_CLASS_STORAGE_BUFFER:
        return is_fixed_buffer(m, root) && !burin_is_volatile(m, load) &&
               !is_qualified(m, load, &COHERENT);
    case BURIN_STORAGE_CLASS_UNIFORM_CONSTANT:
    case BURIN_STORAGE_CLASS_PUSH_CONSTANT:
    case BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR:
        return !burin_is_volatile(m, load);
    default:
        return false;
    }
}

bool burin_reads_changing_state(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) == BURIN_OP_SYSTEM_VALUE)
        return moves_under_invocation(m, burin_literal_arg(m, ref, 0));
    if (burin_is_intrinsic(burin_op_of(m, ref)))
        return access_flags(m, ref) & (VOLATILE.index_bits | COHERENT.index_bits);
    return image_operands(m, ref) & (VOLATILE.image_bits | COHERENT.image_bits) ||
           may_show_writes(m, burin_arg(m, ref, 0));
}

bool burin_has_shared_outputs(const burin_module *m)
{
    return burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) ||
           burin_may_be_stage(m, BURIN_EXECUTION_MODEL_MESH_EXT) ||
           burin_may_be_stage(m, BURIN_EXECUTION_MODEL_MESH_NV) ||
           burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TASK_NV);
}

static bool loads_from_outside(const burin_module *m, burin_ref load)
{
    switch (burin_storage_of(m, burin_arg(m, load, 0))) {
    case BURIN_STORAGE_CLASS_INPUT:
        return !burin_loads_fixed_state(m, load);
    case BURIN_STORAGE_CLASS_OUTPUT:
        return burin_has_shared_outputs(m);
    case BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT:
        return burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TASK_EXT);
    case BURIN_STORAGE_CLASS_NODE_PAYLOAD_AMDX:
        return true;
    default:
        return burin_is_coherent(m, load);
    }
}

bool burin_can_be_awaited(const burin_module *m, burin_ref read)
{
    switch (burin_op_of(m, read)) {
    case BURIN_OP_LOAD:
        return loads_from_outside(m, read);
    case BURIN_OP_READ_CLOCK_KHR:
        return true;
    case BURIN_OP_LOAD_OUTPUT:
    case BURIN_OP_LOAD_PER_VERTEX_OUTPUT:
    case BURIN_OP_LOAD_PER_PRIMITIVE_OUTPUT:
        return burin_has_shared_outputs(m);
    default:
        return burin_is(m, read, BURIN_READS_FIXED_STATE) ? burin_reads_changing_state(m, read)
                                                          : burin_is_coherent(m, read);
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

bool burin_is_guarded_input(const burin_module *m, burin_ref var)
{
    /* A patch may have fewer vertices than its arrays are declared with. */
    const bool reads_patches = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) ||
                               burin_may_be_stage(m, BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION);
    if (reads_patches && burin_op_of(m, burin_pointee_of(m, var)) == BURIN_OP_TYPE_ARRAY &&
        !burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PATCH))
        return true;
    return holds_built_in(m, var, needs_guard);
}

static bool can_speculate_load(const burin_module *m, burin_ref load)
{
    burin_ref pointer = burin_arg(m, load, 0);
    const uint32_t storage = burin_storage_of(m, pointer);
    /* A descriptor that the shader does not come to use need not be valid. */
    if (storage != BURIN_STORAGE_CLASS_INPUT && storage != BURIN_STORAGE_CLASS_PUSH_CONSTANT)
        return false;
    for (; burin_narrows_pointer(burin_op_of(m, pointer)); pointer = burin_arg(m, pointer, 0))
        if (!burin_has_known_path(m, pointer))
            return false;
    return burin_loads_fixed_state(m, load) && !burin_is_guarded_input(m, pointer);
}

/* A constant offset may still be out of range, where a guard has not folded yet. */
bool burin_has_known_offset(const burin_module *m, burin_ref load)
{
    const burin_op op = burin_op_of(m, load);
    const burin_ref offset = burin_arg(m, load, burin_offset_source(op));
    if (burin_op_of(m, offset) != BURIN_OP_CONST)
        return false;
    const uint64_t bits = burin_const_bits(m, offset);
    if (burin_is_io_intrinsic(op))
        return bits < burin_index(m, load, BURIN_INDEX_SLOTS);
    if (!burin_has_index(op, BURIN_INDEX_RANGE) ||
        burin_intrinsic_mode(op) & (BURIN_MODE_SHARED | BURIN_MODE_LOCAL))
        return true;
    const uint64_t start = bits + burin_index(m, load, BURIN_INDEX_BASE);
    return start - burin_index(m, load, BURIN_INDEX_RANGE_BASE) <
           burin_index(m, load, BURIN_INDEX_RANGE);
}

bool burin_can_speculate(const burin_module *m, burin_ref ref)
{
    /* A decoration such as NoSignedWrap may hold only where the shader computes the value. */
    if (burin_at(m, ref)->decorations)
        return false;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_DEREF:
        return burin_has_known_path(m, ref);
    case BURIN_OP_LOAD:
        return can_speculate_load(m, ref);
    case BURIN_OP_LOAD_PUSH:
    case BURIN_OP_LOAD_INPUT:
    case BURIN_OP_LOAD_ATTRIBUTE:
    case BURIN_OP_LOAD_RAW_ATTRIBUTE:
    case BURIN_OP_LOAD_INTERPOLATED_INPUT:
        return burin_has_known_offset(m, ref) && burin_is_reorderable(m, ref);
    case BURIN_OP_SYSTEM_VALUE:
        return burin_is_reorderable(m, ref) && !needs_guard(m, burin_literal_arg(m, ref, 0));
    case BURIN_OP_EXTRACT:
    case BURIN_OP_INSERT: {
        /* A guard may compare the index with a length that is not known yet. */
        const burin_ref whole = burin_arg(m, ref, burin_op_of(m, ref) == BURIN_OP_INSERT);
        return !(burin_value_info(m, whole).traits & BURIN_HOLDS_UNKNOWN_SIZE);
    }
    default:
        return burin_is(m, ref, BURIN_SPECULATABLE);
    }
}

burin_ref burin_last_member_on_path(const burin_module *m, burin_ref pointer, uint32_t *member)
{
    burin_ref owner = 0;
    for (; !owner && burin_narrows_pointer(burin_op_of(m, pointer));
         pointer = burin_arg(m, pointer, 0)) {
        burin_ref type = burin_pointee_of(m, burin_arg(m, pointer, 0));
        for (uint32_t i = 1, index = 0; i < burin_arg_count(m, pointer) && type; i++) {
            burin_known_index(m, burin_arg(m, pointer, i), &index);
            if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT) {
                owner = type;
                *member = index;
            }
            type = burin_member_type(m, type, index);
        }
    }
    return owner;
}
