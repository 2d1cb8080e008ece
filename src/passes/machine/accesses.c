/* Builds the intrinsics that load, store or update memory at a decomposed address. Each moves one
 * scalar or vector, so aggregates are taken member by member. */
#include "passes/machine/addresses.h"

enum { ROW_BYTES = 16, MAX_LEAVES = 1 << 18, BYTE_SHIFT_OF_ROW = 4 };

typedef enum action { LOAD, STORE, ATOMIC } action;

typedef struct access {
    burin_address_lowering *a;
    action action;
    burin_ref type; /* Of the result, or 0. */
    burin_ref data; /* What is stored, or the atomic. */
    uint32_t size;
    uint32_t scalar_size;
} access;

static unsigned access_flags(const burin_module *m, const burin_decomposed_address *address,
                             action what)
{
    const bool is_fixed = address->access & BURIN_ACCESS_NON_WRITABLE &&
                          (m->writes_no_buffer || address->access & BURIN_ACCESS_RESTRICT) &&
                          !(address->access & (BURIN_ACCESS_COHERENT | BURIN_ACCESS_VOLATILE |
                                               BURIN_ACCESS_NON_PRIVATE));
    return address->access | (is_fixed && what == LOAD ? BURIN_ACCESS_REORDERABLE : 0);
}

/* lower-mesh has a payload's addresses computed as those of scratch memory are. */
static bool is_in_payload(const burin_module *m, const burin_decomposed_address *address)
{
    const uint32_t storage = burin_literal_arg(m, address->pointer_type, 0);
    return storage == BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT ||
           storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT;
}

static burin_op load_op(const burin_module *m, const burin_decomposed_address *address, action what)
{
    static const burin_op rows[] = {
        BURIN_OP_LOAD_UBO,    BURIN_OP_LOAD_SSBO,    BURIN_OP_LOAD_GLOBAL,  BURIN_OP_LOAD_PUSH,
        BURIN_OP_LOAD_SHARED, BURIN_OP_LOAD_SCRATCH, BURIN_OP_LOAD_CONSTANT};
    if (is_in_payload(m, address))
        return BURIN_OP_LOAD_PAYLOAD;
    if (!burin_has_device_base(address))
        return rows[address->memory];
    return address->memory == BURIN_IN_UNIFORM ||
                   access_flags(m, address, what) & BURIN_ACCESS_REORDERABLE
               ? BURIN_OP_LOAD_GLOBAL_CONSTANT
               : BURIN_OP_LOAD_GLOBAL;
}

/* Fills in the sources that say where, and returns how many they are. */
static uint32_t locate(burin_builder *b, const burin_decomposed_address *address, uint32_t rest,
                       burin_ref *sources)
{
    burin_module *m = b->m;
    uint32_t count = 0;
    const bool is_flat = address->format != BURIN_BASE_OFFSET && address->format != BURIN_BOUNDED;
    if (burin_has_device_base(address) && is_flat) {
        sources[0] = burin_flat_address(b, address, rest);
        if (address->format == BURIN_GLOBAL2X32)
            sources[0] = burin_cast(b, burin_uint_type(m, 32, 2), sources[0]);
        sources[1] = burin_const_u32(m, 0);
        return 2;
    }
    if (address->base || address->buffer)
        sources[count++] = address->base ? address->base : address->buffer;
    sources[count] = burin_add_constant(b, address->offset, rest);
    return count + 1;
}

static void describe(burin_module *m, burin_ref ref, const burin_decomposed_address *address,
                     const access *how)
{
    /* Whatever a pointer came from, a scalar is aligned to its size. */
    const uint32_t align = address->align > how->scalar_size ? address->align : how->scalar_size;
    const bool is_exact = !address->offset && !address->base && !address->has_fixed_range;
    burin_set_index(m, ref, BURIN_INDEX_ALIGN, align);
    burin_set_index(m, ref, BURIN_INDEX_ALIGN_OFFSET,
                    align == address->align ? address->constant % align : 0);
    if (how->a->c->target->typed_memory ||
        (address->memory != BURIN_IN_SHARED && address->memory != BURIN_IN_SCRATCH)) {
        burin_set_index(m, ref, BURIN_INDEX_RANGE_BASE,
                        is_exact ? address->constant : address->range_base);
        burin_set_index(m, ref, BURIN_INDEX_RANGE, is_exact ? how->size : address->range);
    }
    /* Push constants are fixed without saying so. */
    const unsigned stated = address->memory == BURIN_IN_PUSH ? BURIN_ACCESS_VOLATILE : UINT32_MAX;
    burin_set_index(m, ref, BURIN_INDEX_ACCESS, access_flags(m, address, how->action) & stated);
    burin_set_flag(m, ref, address->is_non_uniform ? BURIN_NON_UNIFORM : 0);
}

static bool is_in_one_row(const burin_decomposed_address *address, const access *how)
{
    return how->a->reads_rows && how->scalar_size == 4 && address->align >= ROW_BYTES &&
           address->constant % 4 == 0 && address->constant % ROW_BYTES + how->size <= ROW_BYTES;
}

static burin_ref load_row(burin_builder *b, const burin_decomposed_address *address,
                          const access *how)
{
    burin_module *m = b->m;
    const burin_ref row =
        address->offset ? burin_ushr(b, address->offset, burin_const_u32(m, BYTE_SHIFT_OF_ROW))
                        : burin_const_u32(m, 0);
    const uint32_t first = address->constant / ROW_BYTES;
    const uint32_t base =
        first <= burin_largest_offset(how->a->c->target, BURIN_MODE_UNIFORM) ? first : 0;
    const burin_ref rest = burin_add_constant(b, row, first - base);
    const burin_ref ref = burin_load_ubo_row(b, how->type, address->buffer, rest, .base = base,
                                             .component = address->constant % ROW_BYTES / 4);
    describe(m, ref, address, how);
    return ref;
}

static burin_ref emit_unchecked(burin_builder *b, const burin_decomposed_address *address,
                                const access *how)
{
    burin_module *m = b->m;
    const burin_op first = load_op(m, address, how->action);
    const burin_intrinsic_row *row = burin_intrinsic_row_of(first);
    const burin_op op =
        how->action == LOAD ? first : (burin_op)(how->action == STORE ? row->store : row->atomic);
    if (op == BURIN_OP_NONE) {
        burin_fail_invalid(m, "there is %s to memory that allows none",
                           how->action == STORE ? "a store" : "an atomic");
        return BURIN_POISON;
    }
    if (first == BURIN_OP_LOAD_UBO && is_in_one_row(address, how))
        return load_row(b, address, how);
    const uint32_t base =
        address->constant <= burin_largest_offset(how->a->c->target, burin_intrinsic_mode(op))
            ? address->constant
            : 0;
    burin_ref sources[3] = {0};
    const uint32_t count = locate(b, address, address->constant - base, sources);
    sources[count] = how->data;
    const burin_ref ref = how->action == ATOMIC
                              ? burin_build_atomic(b, how->data, op, sources, count)
                              : burin_intrinsic(b, op, how->type, sources);
    burin_set_index(m, ref, BURIN_INDEX_BASE, base);
    describe(m, ref, address, how);
    return how->type ? ref : 0;
}

/* A bounds check, which the last byte must pass too. The constant is subtracted from the bound:
 * added to the offset it could wrap here but not in the access, which may take it as its base. */
static burin_ref emit_bounded(burin_builder *b, const burin_decomposed_address *address,
                              const access *how)
{
    burin_module *m = b->m;
    const uint64_t reach = (uint64_t)address->constant + how->size;
    if (reach > UINT32_MAX)
        return how->type ? burin_const_null(m, how->type) : 0;
    const burin_ref end = burin_const_u32(m, (uint32_t)reach);
    const burin_ref offset = burin_add_constant(b, address->offset, 0);
    burin_begin_if(b, burin_and(b, burin_uge(b, address->bound, end),
                                burin_ule(b, offset, burin_isub(b, address->bound, end))));
    const burin_ref result = emit_unchecked(b, address, how);
    burin_yield(b, result);
    burin_else(b);
    burin_yield(b, how->type ? burin_const_null(m, how->type) : 0);
    return burin_end_if(b);
}

static burin_ref emit_by_tag(burin_builder *b, const burin_decomposed_address *address,
                             const access *how, burin_memory memory)
{
    burin_module *m = b->m;
    burin_decomposed_address known = *address;
    known.memory = memory;
    if (memory == BURIN_IN_DEVICE)
        return emit_unchecked(b, &known, how);
    const burin_ref flat = burin_flat_address(b, address, 0);
    const unsigned modes = memory == BURIN_IN_SHARED ? BURIN_MODE_SHARED : BURIN_SCRATCH_MODES;
    burin_begin_if(b, burin_address_is(b, burin_bool_type(m, 1), flat, .modes = modes));
    const bool tries_scratch = memory == BURIN_IN_SHARED && how->action != ATOMIC;
    known.base = 0;
    known.offset = burin_u2u(b, burin_uint_type(m, 32, 1), flat);
    const burin_ref there = emit_unchecked(b, &known, how);
    burin_yield(b, there);
    burin_else(b);
    const burin_ref elsewhere =
        emit_by_tag(b, address, how, tries_scratch ? BURIN_IN_SCRATCH : BURIN_IN_DEVICE);
    burin_yield(b, elsewhere);
    return burin_end_if(b);
}

static burin_ref emit(burin_builder *b, const burin_decomposed_address *address, access how)
{
    const burin_type_layout *layout =
        burin_layout_of_type(&how.a->layouts, address->type, address->rule);
    how.size = (uint32_t)layout->size;
    how.scalar_size = layout->stride;
    if (address->memory == BURIN_IN_ANY)
        return emit_by_tag(b, address, &how, BURIN_IN_SHARED);
    return address->bound ? emit_bounded(b, address, &how) : emit_unchecked(b, address, &how);
}

/* Returns how many members the accessed type has, and sets whether it is accessed by member. */
static uint32_t member_count(burin_address_lowering *a, const burin_decomposed_address *address,
                             bool *is_split)
{
    burin_module *m = a->m;
    *is_split = burin_is_aggregate(m, address->type) ||
                (address->is_row_major && burin_is_vector(burin_info(m, address->type)));
    if (!address->type ||
        burin_layout_of_type(&a->layouts, address->type, address->rule)->leaves > MAX_LEAVES)
        burin_fail_unsupported(
            m, "a value that is loaded or stored whole is too large, or has a length that "
               "is still to be specialised");
    return burin_failed(m) ? 0 : burin_member_count(m, address->type);
}

burin_ref burin_load_from(burin_address_lowering *a, burin_builder *b,
                          const burin_decomposed_address *address)
{
    burin_module *m = a->m;
    bool is_split = false;
    const uint32_t count = member_count(a, address, &is_split);
    const burin_type_info info = burin_info(m, address->type);
    const burin_ref type = burin_lowered_type(a, address->type);
    if (!is_split && info.kind != BURIN_CLASS_BOOL)
        return emit(b, address, (access){.a = a, .action = LOAD, .type = type});
    if (!is_split) {
        const burin_ref words = burin_uint_type(m, 32, info.rows);
        const burin_ref loaded = emit(b, address, (access){.a = a, .action = LOAD, .type = words});
        return burin_ine(b, loaded, burin_const_null(m, words));
    }
    const burin_ref whole = burin_build(b, BURIN_OP_CONSTRUCT, type);
    burin_builder ahead = burin_builder_before(m, whole);
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        burin_decomposed_address member = *address;
        burin_step_to_member(a, &member, i);
        burin_append(m, whole, burin_load_from(a, &ahead, &member));
    }
    return whole;
}

void burin_store_to(burin_address_lowering *a, burin_builder *b,
                    const burin_decomposed_address *address, burin_ref value)
{
    burin_module *m = a->m;
    bool is_split = false;
    const uint32_t count = member_count(a, address, &is_split);
    const burin_type_info info = burin_info(m, address->type);
    for (uint32_t i = 0; is_split && i < count && !burin_failed(m); i++) {
        burin_decomposed_address member = *address;
        burin_step_to_member(a, &member, i);
        burin_store_to(a, b, &member, burin_extract(b, value, i));
    }
    if (is_split)
        return;
    if (info.kind == BURIN_CLASS_BOOL) {
        const burin_ref ones = burin_splat(b, burin_const_u32(m, 1), info.rows);
        value = burin_select(b, value, ones, burin_const_null(m, burin_type_of(m, ones)));
    }
    emit(b, address, (access){.a = a, .action = STORE, .data = value});
}

burin_ref burin_atomic_at(burin_address_lowering *a, burin_builder *b,
                          const burin_decomposed_address *address, burin_ref atomic)
{
    const burin_ref type = burin_is_value(a->m, atomic) ? burin_type_of(a->m, atomic) : 0;
    return emit(b, address, (access){.a = a, .action = ATOMIC, .type = type, .data = atomic});
}
