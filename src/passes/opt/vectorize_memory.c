/* Load and store vectorization: merges accesses to adjacent scalars or vectors in a buffer into one
 * vector access. A device address is simply cast. A storage buffer gets a second variable at its
 * binding, which views it as an array of such vectors, so this pass changes what reflection
 * reports.
 *
 * With robust access, a merged access could straddle the buffer's end where one of the originals
 * was in bounds. It must therefore fit in a granule, which the end never divides. */
#include "analysis/address.h"
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/buffers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "passes/passes.h"

enum { MAX_STEPS = 64, MAX_MEMBERS = 8, MERGED_MODES = BURIN_MODE_STORAGE | BURIN_MODE_GLOBAL };

typedef struct access {
    burin_ref ref, scalar;
    uint32_t components;
    burin_address address;
} access;

typedef struct group {
    access first; /* It comes first in the code, and has the lowest address. */
    uint32_t components, count;
    burin_ref refs[MAX_MEMBERS];
    uint32_t starts[MAX_MEMBERS]; /* The first component of each. */
} group;

typedef struct view {
    burin_ref buffer, type, var;
    bool is_written;
} view;

typedef struct merger {
    burin_module *m;
    uint32_t modes, robust_modes, granule, max_components;
    bool is_unaligned_fine;
    BURIN_VECTOR(view) views;
} merger;

/* Restrict forbids a second variable that aliases the buffer. */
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
    found->components = info.rows;
    found->scalar = burin_is_vector(info) ? burin_arg(m, type, 0) : type;
    return mode & g->modes & MERGED_MODES && info.rows && !info.columns &&
           burin_is_plain_data(m, type) && !burin_is_only_for_storing(m, value) &&
           !(burin_access_mask(m, ref) & ~(uint32_t)BURIN_MEMORY_ACCESS_ALIGNED) &&
           !burin_is_volatile(m, ref) && !burin_is_coherent(m, ref) &&
           burin_pointee_of(m, pointer) && burin_find_address(m, pointer, &found->address) &&
           (mode == BURIN_MODE_GLOBAL || can_have_view(m, found->address.root));
}

static uint32_t bytes_in(const burin_module *m, const access *a, uint32_t components)
{
    return components * (burin_info(m, a->scalar).bits / 8U);
}

static bool is_acceptable(const merger *g, const access *first, uint32_t components)
{
    const burin_module *m = g->m;
    const unsigned mode = burin_mode_of(m, first->address.root);
    const uint32_t size = bytes_in(m, first, components == 3 ? 4 : components);
    if (mode == BURIN_MODE_GLOBAL) {
        uint32_t stated = burin_access_mask(m, first->ref)
                              ? burin_literal_arg(m, first->ref, burin_arg_count(m, first->ref) - 1)
                              : 0;
        return !(mode & g->robust_modes) && (stated >= size || g->is_unaligned_fine);
    }
    return components != 3 && burin_alignment_of(m, &first->address) >= size &&
           (!(mode & g->robust_modes) || size <= g->granule);
}

/* True if the merged access cannot cross `ref`. Loads move up, and stores move down. */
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

/* Collects the accesses after the first. Returns true if together they cover every component. */
static bool gather(const merger *g, group *found)
{
    const burin_module *m = g->m;
    const access *first = &found->first;
    const uint32_t size = bytes_in(m, first, 1);
    const unsigned all = (1U << found->components) - 1;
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
            (uint64_t)distance / size + other.components <= found->components) {
            found->refs[found->count] = ref;
            found->starts[found->count++] = distance / size;
            filled |= ((1U << other.components) - 1) << distance / size;
            continue;
        }
        bool is_apart = is_related && distance >= size * found->components &&
                        0 - distance >= bytes_in(m, &other, other.components);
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
    const uint32_t size = bytes_in(m, &found->first, found->components);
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
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < found->count; i++) {
        burin_ref value = burin_arg(m, found->refs[i], 1);
        for (uint32_t component = 0, count = burin_value_info(m, value).rows; component < count;
             component++)
            components[found->starts[i] + component] =
                count == 1 ? value : burin_swizzle(b, value, &component, 1);
    }
    const burin_ref whole = burin_construct_array(b, type, components, found->components);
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
    for (found.components = g->max_components; found.components > found.first.components;
         found.components--) {
        if (!is_acceptable(g, &found.first, found.components) || !gather(g, &found))
            continue;
        burin_ref type = burin_vector_type(g->m, found.first.scalar, found.components);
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
    const uint32_t components = options->lanes;
    merger g = {.m = m,
                .modes = options->modes,
                .robust_modes = options->robust,
                .granule = options->granule,
                .max_components =
                    components < BURIN_MAX_COMPONENTS ? components : BURIN_MAX_COMPONENTS,
                .is_unaligned_fine = options->unaligned};
    bool changed = false;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            changed |= merge_from(&g, ref);
    return changed;
}
