/* Merges loads, or stores, of neighbouring numbers in a buffer into one of a vector. A device
 * address is cast. A storage buffer gets a second variable at its binding, which sees it as an
 * array of such vectors, so this changes what reflection reports.
 *
 * Under robust access a merged access could straddle the bound where one of its parts was inside,
 * so there it must fit in a granule that the bound never divides. */
#include "analysis/address.h"
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/buffers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

enum { MAX_STEPS = 64, MAX_MEMBERS = 8, MERGED_MODES = BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL };

typedef struct access {
    burin_ref ref, scalar;
    uint32_t lanes;
    burin_address address;
} access;

typedef struct group {
    access first; /* The earliest, and the lowest. */
    uint32_t lanes, count;
    burin_ref refs[MAX_MEMBERS];
    uint32_t starts[MAX_MEMBERS]; /* Lanes. */
} group;

typedef struct view {
    burin_ref buffer, type, var;
    bool is_written;
} view;

typedef struct merger {
    burin_module *m;
    uint32_t modes, robust_modes, granule, most_lanes;
    bool is_unaligned_fine;
    BURIN_VECTOR(view) views;
} merger;

/* Restrict would rule the second variable out. */
static bool can_have_view(const burin_module *m, burin_ref root)
{
    return burin_op_of(m, root) == BURIN_OP_VAR &&
           !burin_is_decorated_anywhere(m, root, BURIN_DECORATION_RESTRICT);
}

static bool describe(const merger *g, burin_ref ref, access *found)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_LOAD && op != BURIN_OP_STORE)
        return false;
    const burin_ref pointer = burin_arg(m, ref, 0);
    const burin_ref value = op == BURIN_OP_LOAD ? ref : burin_arg(m, ref, 1);
    const burin_ref type = burin_type_of(m, value);
    const burin_type_info info = burin_info(m, type);
    const unsigned mode = burin_mode_of(m, pointer);
    found->ref = ref;
    found->lanes = info.rows;
    found->scalar = burin_is_vector(info) ? burin_arg(m, type, 0) : type;
    return mode & g->modes & MERGED_MODES && info.rows && !info.columns &&
           burin_is_plain_data(m, type) && !burin_is_only_for_storing(m, value) &&
           !(burin_access_mask(m, ref) & ~(uint32_t)BURIN_MEMORY_ACCESS_ALIGNED) &&
           !burin_is_volatile(m, ref) && !burin_is_coherent(m, ref) &&
           burin_pointee_of(m, pointer) && burin_find_address(m, pointer, &found->address) &&
           (mode == BURIN_MODE_GLOBAL || can_have_view(m, found->address.root));
}

static uint32_t bytes_in(const burin_module *m, const access *a, uint32_t lanes)
{
    return lanes * (burin_info(m, a->scalar).bits / 8U);
}

static bool is_acceptable(const merger *g, const access *first, uint32_t lanes)
{
    const burin_module *m = g->m;
    const unsigned mode = burin_mode_of(m, first->address.root);
    const uint32_t size = bytes_in(m, first, lanes == 3 ? 4 : lanes);
    if (mode == BURIN_MODE_GLOBAL) {
        uint32_t stated = burin_access_mask(m, first->ref)
                              ? burin_literal_arg(m, first->ref, burin_arg_count(m, first->ref) - 1)
                              : 0;
        return !(mode & g->robust_modes) && (stated >= size || g->is_unaligned_fine);
    }
    return lanes != 3 && burin_alignment_of(m, &first->address) >= size &&
           (!(mode & g->robust_modes) || size <= g->granule);
}

/* Loads move up past it, and stores down. */
static bool is_in_the_way(const burin_module *m, burin_ref ref, const access *first)
{
    const burin_op op = burin_op_of(m, ref);
    const bool merges_loads = burin_op_of(m, first->ref) == BURIN_OP_LOAD;
    if (op == BURIN_OP_LOAD && burin_read_has_effect(m, ref))
        return true;
    if (burin_is_reorderable(m, ref) ||
        (op == BURIN_OP_LOAD && (merges_loads || burin_loads_fixed_state(m, ref))))
        return false;
    return (op != BURIN_OP_LOAD && op != BURIN_OP_STORE) ||
           burin_compare_pointers(m, burin_arg(m, ref, 0), first->address.root) != BURIN_DISJOINT;
}

/* True if the accesses that follow the first fill every lane with it. */
static bool gather(const merger *g, group *found)
{
    const burin_module *m = g->m;
    const access *first = &found->first;
    const uint32_t size = bytes_in(m, first, 1);
    const unsigned all = (1U << found->lanes) - 1;
    unsigned filled = 0;
    burin_ref ref = first->ref;
    found->count = 0;
    for (unsigned i = 0; i < MAX_STEPS && filled != all && found->count < MAX_MEMBERS;
         i++, ref = burin_next_code(m, ref)) {
        access other;
        bool is_related =
            describe(g, ref, &other) && burin_share_base(&first->address, &other.address);
        uint32_t distance = is_related ? other.address.offset - first->address.offset : 0;
        if (is_related && burin_op_of(m, ref) == burin_op_of(m, first->ref) &&
            other.scalar == first->scalar && distance % size == 0 &&
            (uint64_t)distance / size + other.lanes <= found->lanes) {
            found->refs[found->count] = ref;
            found->starts[found->count++] = distance / size;
            filled |= ((1U << other.lanes) - 1) << distance / size;
            continue;
        }
        bool is_apart = is_related && distance >= size * found->lanes &&
                        0 - distance >= bytes_in(m, &other, other.lanes);
        if (!is_apart && is_in_the_way(m, ref, first))
            break;
    }
    return filled == all;
}

static burin_ref view_of(merger *g, view wanted, uint32_t stride)
{
    burin_module *m = g->m;
    burin_for_items(i, g->views) {
        const view *known = &g->views.items[i];
        if (known->buffer == wanted.buffer && known->type == wanted.type &&
            known->is_written == wanted.is_written)
            return known->var;
    }
    if (!burin_is_decorated(m, wanted.buffer, BURIN_DECORATION_ALIASED))
        burin_decorate(m, wanted.buffer, BURIN_DECORATION_ALIASED);
    wanted.var = burin_declare_array_buffer(m, wanted.type, stride, wanted.buffer);
    burin_at(m, wanted.var)->decorations = burin_at(m, wanted.buffer)->decorations;
    if (!wanted.is_written && !burin_is_decorated(m, wanted.var, BURIN_DECORATION_NON_WRITABLE))
        burin_decorate(m, wanted.var, BURIN_DECORATION_NON_WRITABLE);
    burin_push(m->scratch, g->views, wanted);
    return wanted.var;
}

static burin_ref build_wide_pointer(burin_builder *b, merger *g, const group *found, burin_ref type)
{
    burin_module *m = g->m;
    const burin_address *address = &found->first.address;
    if (burin_mode_of(m, address->root) == BURIN_MODE_GLOBAL)
        return burin_bitcast(
            b, burin_pointer_type(m, BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER, type),
            burin_arg(m, found->first.ref, 0));
    const burin_ref word = burin_uint_type(m, 32, 1);
    const uint32_t size = bytes_in(m, &found->first, found->lanes);
    burin_ref bytes = burin_const_u32(m, address->offset);
    for (uint32_t i = 0; i < address->term_count; i++) {
        const burin_ref term = burin_build(b, BURIN_OP_IMUL, word, address->indices[i],
                                           burin_u32(b, address->strides[i]));
        bytes = burin_iadd(b, term, bytes);
    }
    const burin_ref index = burin_udiv(b, bytes, burin_u32(b, size));
    view wanted = {address->root, type, 0, burin_op_of(m, found->first.ref) == BURIN_OP_STORE};
    return burin_deref(b, view_of(g, wanted, size), burin_u32(b, 0), index);
}

static void merge_loads(merger *g, const group *found, burin_ref type)
{
    burin_module *m = g->m;
    const burin_ref first = found->first.ref;
    burin_builder builder = burin_builder_before(m, first), *b = &builder;
    const burin_ref wide = burin_load(b, build_wide_pointer(b, g, found, type));
    burin_append_from(m, wide, first, 1);
    for (uint32_t i = 0; i < found->count; i++) {
        burin_ref load = found->refs[i];
        burin_move_builder(b, load);
        burin_ref part = burin_swizzle(b, wide, BURIN_COMPONENTS_IN_ORDER + found->starts[i],
                                       burin_value_info(m, load).rows);
        burin_morph(m, load, BURIN_OP_COPY);
        burin_append(m, load, part);
    }
}

static void merge_stores(merger *g, const group *found, burin_ref type)
{
    burin_module *m = g->m;
    const burin_ref last = found->refs[found->count - 1];
    burin_builder builder = burin_builder_before(m, last), *b = &builder;
    burin_ref lanes[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < found->count; i++) {
        burin_ref value = burin_arg(m, found->refs[i], 1);
        for (uint32_t lane = 0, count = burin_value_info(m, value).rows; lane < count; lane++)
            lanes[found->starts[i] + lane] = count == 1 ? value : burin_swizzle(b, value, &lane, 1);
    }
    const burin_ref whole = burin_construct_array(b, type, lanes, found->lanes);
    const burin_ref wide = burin_store(b, build_wide_pointer(b, g, found, type), whole);
    burin_append_from(m, wide, found->first.ref, 2);
    for (uint32_t i = found->count; i-- > 0;)
        burin_remove(m, found->refs[i]);
}

static bool merge_from(merger *g, burin_ref ref)
{
    group found;
    if (!describe(g, ref, &found.first))
        return false;
    for (found.lanes = g->most_lanes; found.lanes > found.first.lanes; found.lanes--) {
        if (!is_acceptable(g, &found.first, found.lanes) || !gather(g, &found))
            continue;
        burin_ref type = burin_vector_type(g->m, found.first.scalar, found.lanes);
        if (burin_op_of(g->m, ref) == BURIN_OP_LOAD)
            merge_loads(g, &found, type);
        else
            merge_stores(g, &found, type);
        return true;
    }
    return false;
}

bool burin_vectorize_memory(burin_pass_context *c, const burin_vectorize_memory_options *options)
{
    burin_module *m = c->m;
    const uint32_t lanes = options->lanes;
    merger g = {.m = m,
                .modes = options->modes,
                .robust_modes = options->robust,
                .granule = options->granule,
                .most_lanes = lanes < BURIN_MAX_COMPONENTS ? lanes : BURIN_MAX_COMPONENTS,
                .is_unaligned_fine = options->unaligned};
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= merge_from(&g, ref);
    return changed;
}
