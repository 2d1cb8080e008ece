/* Alias analysis, by storage class, root variable and access path. */
#include "analysis/alias.h"

#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/custom_ops.h"
#include "support/hash.h"

#include <string.h>

/* Older modules spell a storage buffer as Uniform. */
static bool may_be_storage_buffer(const burin_module *m, burin_ref pointer)
{
    burin_ref root = burin_root_of(m, pointer);
    if (burin_op_of(m, root) != BURIN_OP_VAR)
        return burin_may_be_decorated(m, BURIN_DECORATION_BUFFER_BLOCK);
    return burin_info(m, burin_pointee_of(m, root)).traits & BURIN_HOLDS_BUFFER_BLOCK;
}

unsigned burin_mode_of(const burin_module *m, burin_ref pointer)
{
    static const uint16_t modes[] = {
        [BURIN_STORAGE_CLASS_FUNCTION] = BURIN_MODE_LOCAL,
        [BURIN_STORAGE_CLASS_PRIVATE] = BURIN_MODE_PRIVATE,
        [BURIN_STORAGE_CLASS_WORKGROUP] = BURIN_MODE_SHARED,
        [BURIN_STORAGE_CLASS_INPUT] = BURIN_MODE_INPUT,
        [BURIN_STORAGE_CLASS_OUTPUT] = BURIN_MODE_OUTPUT,
        [BURIN_STORAGE_CLASS_UNIFORM_CONSTANT] = BURIN_MODE_UNIFORM,
        [BURIN_STORAGE_CLASS_PUSH_CONSTANT] = BURIN_MODE_PUSH,
        [BURIN_STORAGE_CLASS_STORAGE_BUFFER] = BURIN_MODE_STORAGE,
    };
    const uint32_t storage = burin_storage_of(m, pointer);
    if (storage < sizeof modes / sizeof *modes && modes[storage])
        return modes[storage];
    if (storage == BURIN_STORAGE_CLASS_UNIFORM)
        return may_be_storage_buffer(m, pointer) ? BURIN_MODE_STORAGE : BURIN_MODE_UNIFORM;
    return storage == BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER ? BURIN_MODE_GLOBAL
                                                                  : BURIN_MODE_OTHER;
}

unsigned burin_modes_written(const burin_module *m, burin_ref ref)
{
    unsigned modes = burin_is(m, ref, BURIN_WRITES_ALL) ? BURIN_ALL_MODES & ~BURIN_MODE_LOCAL : 0;
    /* A texel buffer can be a view of any other. */
    modes |= burin_is(m, ref, BURIN_WRITES_IMAGES) ? BURIN_BUFFER_MODES : 0;
    if (modes && burin_is_custom(burin_op_of(m, ref)))
        modes = burin_custom_of(m, ref).writes;
    else if (burin_is(m, ref, BURIN_WRITES_POINTEE))
        burin_for_args(arg, m, ref)
            if (burin_is_pointer(m, *arg))
                modes |= burin_mode_of(m, *arg);
    return modes & BURIN_BUFFER_MODES ? modes | BURIN_BUFFER_MODES : modes;
}

void burin_find_path(const burin_module *m, burin_ref pointer, burin_path *path)
{
    path->mode = burin_mode_of(m, pointer);
    /* The fast path: a deref of a variable, with its indices inline. */
    const burin_inst *inst = burin_at(m, pointer);
    if (BURIN_HAS_ALL_FAST_PATHS && inst->op == BURIN_OP_DEREF &&
        inst->count <= BURIN_INLINE_ARGS && burin_op_of(m, inst->args[0]) == BURIN_OP_VAR) {
        path->root = inst->args[0];
        path->length = inst->count - 1;
        path->is_non_uniform = inst->flags & BURIN_NON_UNIFORM;
        memcpy(path->indices, inst->args + 1, sizeof inst->args - sizeof *inst->args);
        return;
    }
    path->length = 0;
    path->is_non_uniform = false;
    for (path->root = pointer; burin_narrows_pointer(burin_op_of(m, path->root));
         path->root = burin_arg(m, path->root, 0)) {
        path->length += burin_arg_count(m, path->root) - 1;
        path->is_non_uniform |= burin_has_flag(m, path->root, BURIN_NON_UNIFORM);
    }
    if (path->length > BURIN_MAX_PATH_LENGTH)
        return;
    for (uint32_t at = path->length; pointer != path->root; pointer = burin_arg(m, pointer, 0))
        for (uint32_t i = burin_arg_count(m, pointer); --i > 0;)
            path->indices[--at] = burin_arg(m, pointer, i);
}

bool burin_is_unaliased(const burin_module *m, const burin_path *path)
{
    if (burin_op_of(m, path->root) != BURIN_OP_VAR)
        return false;
    if (path->mode & BURIN_BUFFER_MODES)
        return burin_is_decorated(m, path->root, BURIN_DECORATION_RESTRICT);
    if (path->mode == BURIN_MODE_SHARED)
        return burin_is_temporary(m, path->root);
    return path->mode != BURIN_MODE_OTHER;
}

bool burin_is_index_of(const burin_module *m, burin_ref index, uint32_t wanted)
{
    uint32_t value = 0;
    return burin_known_index(m, index, &value) && value == wanted;
}

burin_ref burin_split_index(const burin_module *m, burin_ref index, uint64_t *offset)
{
    for (*offset = 0; burin_op_of(m, index) == BURIN_OP_IADD;) {
        unsigned side = burin_op_of(m, burin_arg(m, index, 1)) == BURIN_OP_CONST;
        if (burin_op_of(m, burin_arg(m, index, side)) != BURIN_OP_CONST || *offset)
            break;
        *offset = burin_const_bits(m, burin_arg(m, index, side));
        index = burin_arg(m, index, !side);
    }
    if (burin_op_of(m, index) != BURIN_OP_CONST)
        return index;
    *offset += burin_const_bits(m, index);
    return 0;
}

static burin_overlap compare_indices(const burin_module *m, burin_ref a, burin_ref b)
{
    uint64_t offsets[2];
    if (a == b)
        return BURIN_SAME_PLACE;
    unsigned bits = burin_value_info(m, a).bits;
    if (bits != burin_value_info(m, b).bits ||
        burin_split_index(m, a, &offsets[0]) != burin_split_index(m, b, &offsets[1]))
        return BURIN_MAY_OVERLAP;
    return (offsets[0] - offsets[1]) << (64 - bits) ? BURIN_DISJOINT : BURIN_SAME_PLACE;
}

static burin_overlap compare_roots(const burin_module *m, const burin_path *a, const burin_path *b)
{
    bool are_buffers = a->mode & BURIN_BUFFER_MODES && b->mode & BURIN_BUFFER_MODES;
    if (a->mode != b->mode && !are_buffers)
        return BURIN_DISJOINT;
    bool are_variables =
        burin_op_of(m, a->root) == BURIN_OP_VAR && burin_op_of(m, b->root) == BURIN_OP_VAR;
    return are_variables && (burin_is_unaliased(m, a) || burin_is_unaliased(m, b))
               ? BURIN_DISJOINT
               : BURIN_MAY_OVERLAP;
}

/* Two descriptors of an array can lead to one buffer, at any offsets. */
static bool picks_descriptor(const burin_module *m, const burin_path *path, uint32_t level)
{
    if (!(path->mode & BURIN_ROBUST_MODES) || level > 1)
        return false;
    burin_ref type = burin_pointee_of(m, path->root);
    for (uint32_t i = 0; i <= level; i++, type = burin_member_type(m, type, 0))
        if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
            return false;
    return true;
}

burin_overlap burin_compare_paths(const burin_module *m, const burin_path *a, const burin_path *b)
{
    if (a->root != b->root)
        return compare_roots(m, a, b);
    if (a->length > BURIN_MAX_PATH_LENGTH || b->length > BURIN_MAX_PATH_LENGTH)
        return BURIN_MAY_OVERLAP;
    bool is_certain = true;
    for (uint32_t i = 0; i < a->length && i < b->length; i++) {
        burin_overlap here = compare_indices(m, a->indices[i], b->indices[i]);
        if (here != BURIN_SAME_PLACE && picks_descriptor(m, a, i))
            return BURIN_MAY_OVERLAP;
        if (here == BURIN_DISJOINT)
            return here;
        is_certain &= here == BURIN_SAME_PLACE;
    }
    if (!is_certain)
        return BURIN_MAY_OVERLAP;
    if (a->length == b->length)
        return BURIN_SAME_PLACE;
    return a->length < b->length ? BURIN_CONTAINS : BURIN_INSIDE;
}

burin_lead burin_lead_of(const burin_module *m, const burin_path *path)
{
    burin_lead lead = {.root = path->root};
    if (path->length - 1 >= BURIN_MAX_PATH_LENGTH)
        return lead;
    if (burin_op_of(m, burin_pointee_of(m, path->root)) == BURIN_OP_TYPE_STRUCT)
        lead.member = burin_at(m, path->indices[0])->bits.low;
    uint64_t offset = 0;
    const burin_ref value = burin_split_index(m, path->indices[path->length - 1], &offset);
    lead.length = path->length;
    lead.last = burin_hash(value * UINT32_C(0x10001), (uint32_t)offset);
    return lead;
}

burin_overlap burin_compare_pointers(const burin_module *m, burin_ref a, burin_ref b)
{
    burin_path paths[2];
    burin_find_path(m, a, &paths[0]);
    burin_find_path(m, b, &paths[1]);
    return burin_compare_paths(m, &paths[0], &paths[1]);
}

burin_ref burin_type_along(const burin_module *m, const burin_path *path, uint32_t length)
{
    burin_ref type = burin_pointee_of(m, path->root);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t member = 0;
        burin_known_index(m, path->indices[i], &member);
        type = burin_member_type(m, type, member);
    }
    return type;
}

burin_ref burin_deref_path(burin_builder *b, const burin_path *path, uint32_t length)
{
    burin_module *m = b->m;
    if (!length)
        return path->root;
    burin_ref type =
        burin_pointer_type(m, burin_storage_of(m, path->root), burin_type_along(m, path, length));
    const burin_ref deref = burin_build(b, BURIN_OP_DEREF, type, path->root);
    for (uint32_t i = 0; i < length; i++) {
        burin_append(m, deref, path->indices[i]);
        burin_set_flag(m, deref, burin_at(m, path->indices[i])->flags & BURIN_NON_UNIFORM);
    }
    burin_set_flag(m, deref, path->is_non_uniform ? BURIN_NON_UNIFORM : 0);
    return deref;
}
