/* Loads, stores and atomics at a spot, as intrinsics. Each moves one scalar or vector. */
#include "passes/machine/addresses.h"

enum { ROW_BYTES = 16, MAX_LEAVES = 1 << 18, BYTE_SHIFT_OF_ROW = 4 };

typedef enum action { LOAD, STORE, ATOMIC } action;

typedef struct access {
    burin_addresser *a;
    action action;
    burin_ref type; /* Of the result, or 0. */
    burin_ref data; /* What is stored, or the atomic. */
    uint32_t size;
    uint32_t scalar_size;
} access;

static unsigned access_flags(const burin_module *m, const burin_decomposed_address *spot,
                             action what)
{
    const bool is_fixed = spot->access & BURIN_ACCESS_NON_WRITABLE &&
                          (m->writes_no_buffer || spot->access & BURIN_ACCESS_RESTRICT) &&
                          !(spot->access & (BURIN_ACCESS_COHERENT | BURIN_ACCESS_VOLATILE |
                                            BURIN_ACCESS_NON_PRIVATE));
    return spot->access | (is_fixed && what == LOAD ? BURIN_ACCESS_REORDERABLE : 0);
}

static burin_op first_row(const burin_module *m, const burin_decomposed_address *spot, action what)
{
    static const burin_op rows[] = {
        BURIN_OP_LOAD_UBO,    BURIN_OP_LOAD_SSBO,    BURIN_OP_LOAD_GLOBAL,  BURIN_OP_LOAD_PUSH,
        BURIN_OP_LOAD_SHARED, BURIN_OP_LOAD_SCRATCH, BURIN_OP_LOAD_CONSTANT};
    if (!burin_has_device_base(spot))
        return rows[spot->memory];
    return spot->memory == BURIN_IN_UNIFORM ||
                   access_flags(m, spot, what) & BURIN_ACCESS_REORDERABLE
               ? BURIN_OP_LOAD_GLOBAL_CONSTANT
               : BURIN_OP_LOAD_GLOBAL;
}

/* Fills in the sources that say where, and returns how many they are. */
static uint32_t locate(const burin_site *s, const burin_decomposed_address *spot, uint32_t rest,
                       burin_ref *sources)
{
    burin_module *m = s->m;
    uint32_t count = 0;
    const bool is_flat = spot->format != BURIN_BASE_OFFSET && spot->format != BURIN_BOUNDED;
    if (burin_has_device_base(spot) && is_flat) {
        sources[0] = burin_flatten_spot(s, spot, rest);
        if (spot->format == BURIN_GLOBAL2X32)
            sources[0] = burin_site_cast(s, burin_word_type(m, 2), sources[0]);
        sources[1] = burin_const_u32(m, 0);
        return 2;
    }
    if (spot->base || spot->buffer)
        sources[count++] = spot->base ? spot->base : spot->buffer;
    sources[count] = burin_site_add_constant(s, spot->offset, rest);
    return count + 1;
}

static void describe(burin_module *m, burin_ref ref, const burin_decomposed_address *spot,
                     const access *how)
{
    /* Whatever a pointer came from, a scalar is aligned to its size. */
    const uint32_t align = spot->align > how->scalar_size ? spot->align : how->scalar_size;
    const bool is_exact = !spot->offset && !spot->base;
    burin_set_index(m, ref, BURIN_INDEX_ALIGN, align);
    burin_set_index(m, ref, BURIN_INDEX_ALIGN_OFFSET,
                    align == spot->align ? spot->constant % align : 0);
    burin_set_index(m, ref, BURIN_INDEX_RANGE_BASE, is_exact ? spot->constant : spot->range_base);
    burin_set_index(m, ref, BURIN_INDEX_RANGE, is_exact ? how->size : spot->range);
    burin_set_index(m, ref, BURIN_INDEX_ACCESS, access_flags(m, spot, how->action));
    burin_set_flag(m, ref, spot->is_non_uniform ? BURIN_NON_UNIFORM : 0);
}

static bool is_in_one_row(const burin_decomposed_address *spot, const access *how)
{
    return how->a->reads_rows && how->scalar_size == 4 && spot->align >= ROW_BYTES &&
           spot->constant % 4 == 0 && spot->constant % ROW_BYTES + how->size <= ROW_BYTES;
}

static burin_ref load_row(const burin_site *s, const burin_decomposed_address *spot,
                          const access *how)
{
    burin_module *m = s->m;
    const burin_ref row = spot->offset ? burin_site_math(s, BURIN_OP_USHR, spot->offset,
                                                         burin_const_u32(m, BYTE_SHIFT_OF_ROW))
                                       : burin_const_u32(m, 0);
    const uint32_t first = spot->constant / ROW_BYTES;
    const uint32_t base =
        first <= burin_largest_offset(how->a->c->target, BURIN_MODE_UNIFORM) ? first : 0;
    const burin_ref rest = burin_site_add_constant(s, row, first - base);
    const burin_ref ref = burin_site_intrinsic(s, BURIN_OP_LOAD_UBO_ROW, how->type,
                                               BURIN_SOURCES(spot->buffer, rest));
    burin_set_index(m, ref, BURIN_INDEX_BASE, base);
    burin_set_index(m, ref, BURIN_INDEX_COMPONENT, spot->constant % ROW_BYTES / 4);
    describe(m, ref, spot, how);
    return ref;
}

static burin_ref emit_unchecked(const burin_site *s, const burin_decomposed_address *spot,
                                const access *how)
{
    burin_module *m = s->m;
    const burin_op first = first_row(m, spot, how->action);
    const burin_intrinsic_row *row = burin_intrinsic_row_of(first);
    const burin_op op =
        how->action == LOAD ? first : (burin_op)(how->action == STORE ? row->store : row->atomic);
    if (op == BURIN_OP_NONE) {
        burin_fail_invalid(m, "there is %s to memory that allows none",
                           how->action == STORE ? "a store" : "an atomic");
        return BURIN_POISON;
    }
    if (first == BURIN_OP_LOAD_UBO && is_in_one_row(spot, how))
        return load_row(s, spot, how);
    const uint32_t base =
        spot->constant <= burin_largest_offset(how->a->c->target, burin_intrinsic_mode(op))
            ? spot->constant
            : 0;
    burin_ref sources[3] = {0};
    const uint32_t count = locate(s, spot, spot->constant - base, sources);
    sources[count] = how->data;
    const burin_ref ref = how->action == ATOMIC
                              ? burin_site_atomic(s, how->data, op, sources, count)
                              : burin_site_intrinsic(s, op, how->type, sources);
    burin_set_index(m, ref, BURIN_INDEX_BASE, base);
    describe(m, ref, spot, how);
    return how->type ? ref : 0;
}

/* The last byte must be inside too. The constant comes off the bound, since added to the offset it
 * could wrap here, and then not in the access, which may take it as its base. */
static burin_ref emit_bounded(const burin_site *s, const burin_decomposed_address *spot,
                              const access *how)
{
    burin_module *m = s->m;
    const uint64_t reach = (uint64_t)spot->constant + how->size;
    if (reach > UINT32_MAX)
        return how->type ? burin_const_null(m, how->type) : 0;
    const burin_ref end = burin_const_u32(m, (uint32_t)reach);
    const burin_ref offset = burin_site_add_constant(s, spot->offset, 0);
    const burin_ref has_room = burin_site_test(s, BURIN_OP_UGE, spot->bound, end);
    const burin_ref last = burin_site_math(s, BURIN_OP_ISUB, spot->bound, end);
    const burin_ref is_early = burin_site_test(s, BURIN_OP_ULE, offset, last);
    const burin_fork fork =
        burin_site_fork(s, burin_site_math(s, BURIN_OP_AND, has_room, is_early), how->type);
    burin_yield(&fork.arms[0], emit_unchecked(&fork.arms[0], spot, how));
    burin_yield(&fork.arms[1], how->type ? burin_const_null(m, how->type) : 0);
    return fork.result;
}

static burin_ref emit_by_tag(const burin_site *s, const burin_decomposed_address *spot,
                             const access *how, burin_memory memory)
{
    burin_module *m = s->m;
    burin_decomposed_address known = *spot;
    known.memory = memory;
    if (memory == BURIN_IN_DEVICE)
        return emit_unchecked(s, &known, how);
    const burin_ref address = burin_flatten_spot(s, spot, 0);
    const burin_ref is_there = burin_site_intrinsic(
        s, BURIN_OP_ADDRESS_IS, burin_scalar_type(m, BURIN_CLASS_BOOL, 1), &address);
    burin_set_index(m, is_there, BURIN_INDEX_MODES,
                    memory == BURIN_IN_SHARED ? BURIN_MODE_SHARED : BURIN_SCRATCH_MODES);
    const burin_fork fork = burin_site_fork(s, is_there, how->type);
    const bool tries_scratch = memory == BURIN_IN_SHARED && how->action != ATOMIC;
    known.base = 0;
    known.offset = burin_site_op(&fork.arms[0], BURIN_OP_U2U, burin_word_type(m, 1), address, 0);
    burin_yield(&fork.arms[0], emit_unchecked(&fork.arms[0], &known, how));
    burin_yield(&fork.arms[1], emit_by_tag(&fork.arms[1], spot, how,
                                           tries_scratch ? BURIN_IN_SCRATCH : BURIN_IN_DEVICE));
    return fork.result;
}

static burin_ref emit(const burin_site *s, const burin_decomposed_address *spot, access how)
{
    const burin_type_layout *measure = burin_layout_of_type(&how.a->ruler, spot->type, spot->rule);
    how.size = (uint32_t)measure->size;
    how.scalar_size = measure->stride;
    if (spot->memory == BURIN_IN_ANY)
        return emit_by_tag(s, spot, &how, BURIN_IN_SHARED);
    return spot->bound ? emit_bounded(s, spot, &how) : emit_unchecked(s, spot, &how);
}

/* How many parts an access is split into, or 0 if it is not. */
static uint32_t part_count(burin_addresser *a, const burin_decomposed_address *spot, bool *is_split)
{
    burin_module *m = a->m;
    *is_split = burin_is_aggregate(m, spot->type) ||
                (spot->is_row_major && burin_is_vector(burin_info(m, spot->type)));
    if (!spot->type || burin_layout_of_type(&a->ruler, spot->type, spot->rule)->leaves > MAX_LEAVES)
        burin_fail_unsupported(
            m, "a value that is loaded or stored whole is too large, or has a length that "
               "is still to be specialised");
    return burin_failed(m) ? 0 : burin_member_count(m, spot->type);
}

burin_ref burin_load_from(burin_addresser *a, const burin_site *s,
                          const burin_decomposed_address *spot)
{
    burin_module *m = a->m;
    bool is_split = false;
    const uint32_t count = part_count(a, spot, &is_split);
    const burin_type_info info = burin_info(m, spot->type);
    const burin_ref type = burin_lowered_type(a, spot->type);
    if (!is_split && info.kind != BURIN_CLASS_BOOL)
        return emit(s, spot, (access){.a = a, .action = LOAD, .type = type});
    if (!is_split) {
        const burin_ref words = burin_word_type(m, info.rows);
        const burin_ref loaded = emit(s, spot, (access){.a = a, .action = LOAD, .type = words});
        return burin_site_test(s, BURIN_OP_INE, loaded, burin_const_null(m, words));
    }
    const burin_ref whole = burin_site_op(s, BURIN_OP_CONSTRUCT, type, 0, 0);
    const burin_site ahead = burin_site_before(m, whole);
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        burin_decomposed_address part = *spot;
        burin_step_to_member(a, &part, i);
        burin_append(m, whole, burin_load_from(a, &ahead, &part));
    }
    return whole;
}

void burin_store_to(burin_addresser *a, const burin_site *s, const burin_decomposed_address *spot,
                    burin_ref value)
{
    burin_module *m = a->m;
    bool is_split = false;
    const uint32_t count = part_count(a, spot, &is_split);
    const burin_type_info info = burin_info(m, spot->type);
    for (uint32_t i = 0; is_split && i < count && !burin_failed(m); i++) {
        burin_decomposed_address part = *spot;
        burin_step_to_member(a, &part, i);
        burin_store_to(a, s, &part, burin_site_part(s, value, i));
    }
    if (is_split)
        return;
    if (info.kind == BURIN_CLASS_BOOL) {
        const burin_ref ones = burin_site_splat(s, burin_const_u32(m, 1), info.rows);
        value = burin_site_select(s, value, ones, burin_const_null(m, burin_type_of(m, ones)));
    }
    emit(s, spot, (access){.a = a, .action = STORE, .data = value});
}

burin_ref burin_atomic_at(burin_addresser *a, const burin_site *s,
                          const burin_decomposed_address *spot, burin_ref atomic)
{
    const burin_ref type = burin_is_value(a->m, atomic) ? burin_type_of(a->m, atomic) : 0;
    return emit(s, spot, (access){.a = a, .action = ATOMIC, .type = type, .data = atomic});
}
