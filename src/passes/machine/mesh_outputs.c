/* Keeps some outputs of a mesh shader in shared memory, since the whole workgroup shares them, and
 * has the workgroup copy them out at the end. Those are the outputs that are loaded and the indices
 * that are stored in part, if the target's outputs are not memory; and always the primitive count
 * and the flat list of indices that SPV_NV_mesh_shader has. Such a target also needs the counts to
 * be set once, ahead of every store. Where they are not, all outputs are staged, and the counts set
 * at the end.
 *
 * The staged slots of each vertex lie in a row, 16 bytes each, and likewise those of a primitive.
 */
#include "analysis/alias.h"
#include "passes/machine/mesh.h"
#include "passes/machine/output_shadows.h"
#include "passes/machine/slots.h"
#include "passes/machine/wide_accesses.h"

enum { WORD = 4, SLOT_BYTES = 16, PACKED_INDICES = 4, PAIR_BYTES = 2 * WORD };

typedef struct slot {
    bool is_staged;
    uint32_t location;
    uint32_t rank[2]; /* Among the staged slots of a vertex, and of a primitive; from 1. */
    burin_ref types[BURIN_COMPONENTS]; /* Of each component that is stored. */
    unsigned flags[BURIN_COMPONENTS];
} slot;

typedef struct stager {
    burin_module *m;
    const burin_target *target;
    burin_mesh_shape shape;
    burin_ref entry, func;
    slot *slots;
    uint32_t slot_count;
    uint32_t indices;              /* The slot of the flat indices, or `slot_count`. */
    uint32_t starts[2], staged[2]; /* For vertices, and for primitives. */
    uint32_t counts;               /* Where the numbers of those are in shared memory. */
    bool stages_all, sets_counts_last, counts_may_differ;
} stager;

static uint32_t location_of(uint32_t built_in)
{
    return BURIN_FIRST_BUILT_IN_LOCATION + 2 * built_in;
}

static bool is_at(const burin_module *m, burin_ref ref, uint32_t built_in)
{
    return burin_index(m, ref, BURIN_INDEX_LOCATION) == location_of(built_in);
}

static bool is_per_primitive(const burin_module *m, burin_ref ref)
{
    return burin_index(m, ref, BURIN_INDEX_IO) & BURIN_IO_PER_PRIMITIVE ||
           is_at(m, ref, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV);
}

static bool needs_staging(const stager *s, burin_ref ref, bool are_memory)
{
    const burin_module *m = s->m;
    const bool is_partial =
        is_at(m, ref, s->shape.indices) &&
        burin_value_info(m, burin_data_of_access(m, ref)).rows < s->shape.corners;
    return s->stages_all || is_at(m, ref, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV) ||
           (!are_memory && (burin_is_value(m, ref) || is_partial));
}

/* The slots that an access may reach. */
#define for_slots(each, s, ref)                                                                    \
    for (slot *each = (s)->slots + burin_index((s)->m, ref, BURIN_INDEX_BASE),                     \
              *each##_end = (each) + burin_index((s)->m, ref, BURIN_INDEX_SLOTS);                  \
         (each) < each##_end && (each) < (s)->slots + (s)->slot_count; (each)++)

#define for_arrayed_accesses(ref, s)                                                               \
    burin_for_body(ref, (s)->m, (s)->func)                                                         \
        if (burin_accesses_output(burin_op_of((s)->m, ref)) &&                                     \
            burin_offset_source(burin_op_of((s)->m, ref)))

/* An access that may reach one staged slot must find all of its slots there. Returns whether any is
 * staged. */
static bool choose_slots(stager *s, bool are_memory)
{
    bool has_any = false;
    for (bool grew = true; grew;) {
        grew = false;
        for_arrayed_accesses(ref, s)
        {
            bool is_staged = needs_staging(s, ref, are_memory);
            for_slots(each, s, ref) is_staged |= each->is_staged;
            for_slots(each, s, ref)
            {
                grew |= is_staged && !each->is_staged;
                each->is_staged = is_staged;
            }
        }
        has_any |= grew;
    }
    return has_any;
}

/* A mesh whose counts are never set is empty. */
static void drop_empty_counts(const stager *s)
{
    burin_module *m = s->m;
    burin_for_body(ref, m, s->func)
        if (burin_op_of(m, ref) == BURIN_OP_SET_MESH_COUNTS &&
            burin_is_index_of(m, burin_arg(m, ref, 0), 0) &&
            burin_is_index_of(m, burin_arg(m, ref, 1), 0))
            burin_remove(m, ref);
}

/* True if one set_mesh_counts dominates every store of an output, and if `at_exits` every exit too.
 */
static bool counts_come_first(const stager *s, bool at_exits)
{
    const burin_module *m = s->m;
    uint32_t depth = 0;
    uint32_t set_at = 0; /* The depth of the call, while it is in scope. */
    uint32_t calls = 0;
    burin_for_body(ref, m, s->func) {
        const burin_op op = burin_op_of(m, ref);
        if (burin_opens_construct(op)) {
            depth++;
        } else if (burin_is(m, ref, BURIN_IS_MARKER)) {
            set_at = set_at == depth ? 0 : set_at;
            depth -= op == BURIN_OP_END;
        } else if (op == BURIN_OP_SET_MESH_COUNTS) {
            calls++;
            set_at = depth;
        } else if (!set_at && (burin_accesses_output(burin_op_of(m, ref)) ||
                               (at_exits && op == BURIN_OP_RETURN))) {
            return false;
        }
    }
    return calls <= 1;
}

static void describe_slots(stager *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_ref data = burin_data_of_access(m, ref);
    const bool is_flat = is_at(m, ref, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV);
    const bool is_indices = is_flat || is_at(m, ref, s->shape.indices);
    const uint32_t first = is_indices ? 0 : burin_index(m, ref, BURIN_INDEX_COMPONENT);
    const uint32_t end = is_indices ? s->shape.corners : first + burin_value_info(m, data).rows;
    uint32_t location = burin_index(m, ref, BURIN_INDEX_LOCATION);
    for_slots(each, s, ref)
    {
        each->location = is_indices ? location_of(s->shape.indices) : location++;
        each->rank[is_per_primitive(m, ref)] = each->is_staged;
        for (uint32_t k = first; data != ref && k < end && k < BURIN_COMPONENTS; k++) {
            each->types[k] = is_indices ? burin_uint_type(m, 32, 1)
                                        : burin_resized_type(m, burin_type_of(m, data), 1);
            each->flags[k] =
                burin_index(m, ref, BURIN_INDEX_IO) | (is_flat ? BURIN_IO_PER_PRIMITIVE : 0);
        }
    }
}

static void lay_out(stager *s)
{
    const uint32_t most[2] = {s->shape.vertices, s->shape.primitives};
    for_arrayed_accesses(ref, s) describe_slots(s, ref);
    for (unsigned kind = 0; kind < 2; kind++) {
        for (uint32_t i = 0; i < s->slot_count; i++)
            s->slots[i].rank[kind] = s->slots[i].rank[kind] ? ++s->staged[kind] : 0;
        s->starts[kind] =
            burin_reserve_shared(s->m, (uint64_t)most[kind] * s->staged[kind] * SLOT_BYTES);
    }
}

/* Returns the offset in shared memory of one slot of a vertex or primitive. */
static burin_ref offset_of(const stager *s, burin_builder *b, unsigned kind, burin_ref element,
                           const slot *which)
{
    return burin_add_constant(b, burin_add_scaled(b, 0, element, s->staged[kind] * SLOT_BYTES),
                              s->starts[kind] + (which->rank[kind] - 1) * SLOT_BYTES);
}

/* Each component has a word, whatever its width. */
static burin_ref load_components(burin_builder *b, burin_ref offset, burin_ref type)
{
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_info(b->m, type).rows;
    for (uint32_t k = 0; k < count; k++)
        components[k] = burin_load_shared(b, burin_resized_type(b->m, type, 1),
                                          burin_add_constant(b, offset, WORD * k), .align = WORD);
    return burin_construct_array(b, type, components, count);
}

static void store_components(burin_builder *b, burin_ref offset, burin_ref value)
{
    for (uint32_t k = 0; k < burin_value_info(b->m, value).rows; k++)
        burin_store_shared(b, burin_add_constant(b, offset, WORD * k), burin_extract(b, value, k),
                           .align = WORD);
}

static burin_ref offset_of_flat_index(const stager *s, burin_builder *b, burin_ref index)
{
    const burin_ref number = burin_cast(b, burin_uint_type(s->m, 32, 1), index);
    const burin_ref corners = burin_u32(b, s->shape.corners);
    const burin_ref offset =
        offset_of(s, b, 1, burin_udiv(b, number, corners), s->slots + s->indices);
    return burin_add_scaled(b, offset, burin_umod(b, number, corners), WORD);
}

/* Returns where the data of an access is staged, or 0. */
static burin_ref staged_offset(const stager *s, burin_builder *b, burin_ref ref)
{
    burin_module *m = s->m;
    const uint32_t base = burin_index(m, ref, BURIN_INDEX_BASE);
    if (is_at(m, ref, BURIN_BUILT_IN_PRIMITIVE_COUNT_NV))
        return burin_u32(b, s->counts + WORD);
    if (!burin_offset_source(burin_op_of(m, ref)) || base >= s->slot_count ||
        !s->slots[base].is_staged)
        return 0;
    if (base == s->indices)
        return offset_of_flat_index(s, b, burin_arg(m, ref, 0));
    const burin_ref first =
        offset_of(s, b, is_per_primitive(m, ref), burin_arg(m, ref, 0), &s->slots[base]);
    return burin_add_constant(b, burin_add_scaled(b, first, burin_arg(m, ref, 1), SLOT_BYTES),
                              WORD * burin_index(m, ref, BURIN_INDEX_COMPONENT));
}

static bool has_computed_counts(const stager *s)
{
    const burin_module *m = s->m;
    burin_for_body(ref, m, s->func)
        for (uint32_t i = 0; burin_op_of(m, ref) == BURIN_OP_SET_MESH_COUNTS && i < 2; i++)
            if (!burin_has_flag(m, burin_arg(m, ref, i), BURIN_GLOBAL))
                return true;
    return false;
}

/* The counts that hold are the first invocation's, so it stores them, plus 1, in a second pair of
 * words. Those of the others serve in a shader where the first sets none. */
static void store_counts(const stager *s, burin_builder *b, burin_ref call)
{
    burin_ref offset = burin_u32(b, s->counts);
    burin_ref mark = 0;
    if (s->counts_may_differ) {
        const burin_ref is_first = burin_is_first_in_workgroup(b, s->target, s->entry);
        offset = burin_select(b, is_first, burin_u32(b, s->counts + PAIR_BYTES), offset);
        mark = burin_select(b, is_first, burin_u32(b, 1), burin_u32(b, 0));
    }
    for (uint32_t i = 0; i < 2; i++) {
        const burin_ref count = burin_arg(s->m, call, i);
        store_components(b, burin_add_constant(b, offset, WORD * i),
                         mark ? burin_iadd(b, mark, count) : count);
    }
}

static burin_ref load_count(const stager *s, burin_builder *b, unsigned kind)
{
    const burin_ref word = burin_uint_type(s->m, 32, 1);
    const burin_ref offset = burin_u32(b, s->counts + WORD * kind);
    if (!s->counts_may_differ)
        return load_components(b, offset, word);
    const burin_ref marked = load_components(b, burin_add_constant(b, offset, PAIR_BYTES), word);
    burin_begin_if(b, burin_ine(b, marked, burin_u32(b, 0)));
    burin_yield(b, burin_isub(b, marked, burin_u32(b, 1)));
    burin_else(b);
    burin_yield(b, load_components(b, offset, word));
    return burin_end_if(b);
}

static void redirect(const stager *s, burin_ref ref)
{
    burin_module *m = s->m;
    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    burin_resolve_args(m, ref);
    if (burin_op_of(m, ref) == BURIN_OP_SET_MESH_COUNTS)
        store_counts(s, b, ref);
    if (burin_op_of(m, ref) == BURIN_OP_SET_MESH_COUNTS && s->sets_counts_last) {
        burin_remove(m, ref);
        return;
    }
    const burin_ref offset =
        burin_accesses_output(burin_op_of(m, ref)) ? staged_offset(s, b, ref) : 0;
    if (!offset)
        return;
    if (burin_is_value(m, ref)) {
        burin_replace_with_name(m, ref, load_components(b, offset, burin_type_of(m, ref)));
        return;
    }
    store_components(b, offset, burin_data_of_access(m, ref));
    burin_remove(m, ref);
}

/* Stores each run of components that are alike as one vector. */
static void copy_slot(const stager *s, burin_builder *b, unsigned kind, burin_ref element,
                      const slot *from)
{
    burin_module *m = s->m;
    for (uint32_t first = 0, end = 1; first < BURIN_COMPONENTS; first = end++) {
        while (end < BURIN_COMPONENTS && from->types[end] == from->types[first] &&
               from->flags[end] == from->flags[first])
            end++;
        if (!from->types[first] || ((from->flags[first] & BURIN_IO_PER_PRIMITIVE) != 0) != kind)
            continue;
        const burin_ref offset =
            burin_add_constant(b, offset_of(s, b, kind, element, from), WORD * first);
        const burin_ref value =
            load_components(b, offset, burin_resized_type(m, from->types[first], end - first));
        const burin_ref store = burin_intrinsic(
            b, kind ? BURIN_OP_STORE_PER_PRIMITIVE_OUTPUT : BURIN_OP_STORE_PER_VERTEX_OUTPUT, 0,
            BURIN_SOURCES(element, burin_u32(b, 0), value));
        burin_set_index(m, store, BURIN_INDEX_BASE, (uint32_t)(from - s->slots));
        burin_set_index(m, store, BURIN_INDEX_COMPONENT, first);
        burin_set_index(m, store, BURIN_INDEX_LOCATION, from->location);
        burin_set_index(m, store, BURIN_INDEX_SLOTS, 1);
        burin_set_index(m, store, BURIN_INDEX_IO, from->flags[first]);
    }
}

static void copy_out(const stager *s, bool is_nv)
{
    burin_module *m = s->m;
    burin_builder builder = burin_join_exits(m, s->func, NULL), *b = &builder;
    burin_ref counts[2] = {burin_u32(b, s->shape.vertices)};
    burin_wait_for_workgroup(b);
    for (unsigned kind = is_nv; kind < 2; kind++)
        counts[kind] = load_count(s, b, kind);
    if (s->sets_counts_last)
        burin_set_mesh_counts(b, counts[0], counts[1]);
    for (unsigned kind = 0; kind < 2; kind++) {
        if (!s->staged[kind])
            continue;
        const burin_workgroup_loop loop =
            burin_begin_workgroup_loop(b, s->target, s->entry, counts[kind]);
        for (uint32_t i = 0; i < s->slot_count; i++)
            if (s->slots[i].rank[kind])
                copy_slot(s, b, kind, loop.number, &s->slots[i]);
        burin_end_workgroup_loop(b, loop);
    }
}

/* Becomes four stores to the flat indices. */
static void unpack_indices(const stager *s, burin_ref ref)
{
    burin_module *m = s->m;
    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    if (s->indices == s->slot_count)
        burin_fail_unsupported(m, "%s needs the entry point to have PrimitiveIndicesNV",
                               burin_op_name(m, ref));
    const burin_ref packed = burin_cast(b, burin_uint_type(m, 32, 1), burin_arg(m, ref, 1));
    for (uint32_t k = 0; k < PACKED_INDICES; k++)
        burin_store_per_vertex_output(
            b, burin_add_constant(b, burin_arg(m, ref, 0), k), burin_u32(b, 0),
            burin_iand(b, burin_ushr(b, packed, burin_u32(b, 8 * k)), burin_u32(b, UINT8_MAX)),
            .base = s->indices, .location = location_of(BURIN_BUILT_IN_PRIMITIVE_INDICES_NV),
            .slots = 1);
    burin_remove(m, ref);
}

/* The slot of the flat indices becomes that of each primitive's indices. */
static void find_flat_indices(stager *s)
{
    burin_module *m = s->m;
    const burin_slot_runs runs = burin_read_slot_runs(m, BURIN_MODE_OUTPUT);
    if (!burin_find_base(&runs, location_of(BURIN_BUILT_IN_PRIMITIVE_INDICES_NV), &s->indices))
        s->indices = s->slot_count;
    burin_for_body(ref, m, s->func)
        if (burin_op_of(m, ref) == BURIN_OP_WRITE_PACKED_PRIMITIVE_INDICES4X8NV)
            unpack_indices(s, ref);
    burin_for_declared(ref, m, BURIN_OP_VARYING)
        if (is_at(m, ref, BURIN_BUILT_IN_PRIMITIVE_INDICES_NV))
            burin_set_index(m, ref, BURIN_INDEX_LOCATION, location_of(s->shape.indices));
}

void burin_stage_mesh_outputs(burin_pass_context *c, burin_ref entry, bool are_memory)
{
    burin_module *m = c->m;
    const bool is_nv = burin_entry_model(m, entry) == BURIN_EXECUTION_MODEL_MESH_NV;
    stager s = {.m = m,
                .target = c->target,
                .entry = entry,
                .shape = burin_mesh_shape_of(m, entry),
                .func = burin_entry_function(m, entry),
                .slot_count = burin_declared_number(m, BURIN_OP_OUTPUT_SLOTS)};
    s.indices = s.slot_count;
    s.slots = burin_arena_zeroed(m->scratch, (size_t)s.slot_count + 1, sizeof *s.slots);
    if (is_nv && !burin_single_entry_point(m, BURIN_EXECUTION_MODEL_MESH_NV))
        burin_fail_unsupported(m,
                               "there are several MeshNV entry points; link one, as in FILE:ENTRY");
    if (is_nv)
        find_flat_indices(&s);
    if (burin_failed(m))
        return;
    if (!are_memory)
        drop_empty_counts(&s);
    const bool has_staged = choose_slots(&s, are_memory);
    s.stages_all = !are_memory && !counts_come_first(&s, has_staged);
    s.sets_counts_last = s.stages_all || is_nv;
    if (s.stages_all)
        choose_slots(&s, are_memory);
    if (!has_staged && !s.sets_counts_last)
        return;
    lay_out(&s);
    s.counts_may_differ = has_computed_counts(&s);
    s.counts = burin_reserve_counts(m, s.func, s.counts_may_differ ? 4 : 2);
    burin_for_body(ref, m, s.func)
        redirect(&s, ref);
    copy_out(&s, is_nv);
}
