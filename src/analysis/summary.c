/* Gathers shader info: the resources, slots and features that an entry point uses. */
#include "analysis/summary.h"

#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

enum { LOCATIONS = 64, CAPTURE_BUFFERS = 4, SCOPE_SUBGROUP = 3 };

#define NO_BUFFER UINT32_MAX

typedef struct gatherer {
    const burin_module *m;
    burin_summary *summary;
    uint64_t *totals;
    uint32_t model;
} gatherer;

/* From 1 to LOCATIONS, which also bounds the work. */
static uint64_t slot_count(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    const uint32_t members = burin_member_count(m, type);
    uint64_t count = 0;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
        for (uint32_t i = 0; i < members && count < LOCATIONS; i++)
            count += slot_count(m, burin_arg(m, type, i));
    else if (burin_is_aggregate(m, type))
        count = members ? members * slot_count(m, burin_arg(m, type, 0)) : LOCATIONS;
    else
        count = info.bits == 64 && info.rows > 2 ? 2 : 1;
    return count < LOCATIONS ? count + !count : LOCATIONS;
}

static uint64_t slots_from(uint64_t first, uint64_t count)
{
    const uint64_t run = count < LOCATIONS ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
    return first < LOCATIONS ? run << first : 0;
}

static void track_built_in(const gatherer *g, uint64_t built_in)
{
    if (built_in != BURIN_NO_DECORATION)
        (void)burin_push(g->m->scratch, g->summary->built_ins, (uint32_t)built_in);
}

/* The slots that a path reaches from `level` on, in a type that starts at `first`. A dynamic index
 * reaches the whole array. */
static uint64_t slots_along(const gatherer *g, const burin_path *path, uint32_t level,
                            burin_ref type, uint64_t first)
{
    const burin_module *m = g->m;
    uint32_t index = 0;
    const bool is_known = level < path->length && path->length <= BURIN_MAX_PATH_LENGTH &&
                          burin_is_aggregate(m, type) &&
                          burin_known_index(m, path->indices[level], &index);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT) {
        const burin_ref element = burin_member_type(m, type, 0);
        return is_known ? slots_along(g, path, level + 1, element,
                                      first + index * slot_count(m, element))
                        : slots_from(first, slot_count(m, type));
    }
    uint64_t slots = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, type) && i < LOCATIONS; i++) {
        const burin_ref member = burin_arg(m, type, i);
        if (burin_find_member_decoration(m, type, i, BURIN_DECORATION_LOCATION))
            first = burin_get_member_decoration(m, type, i, BURIN_DECORATION_LOCATION, 0);
        if (!is_known || i == index) {
            track_built_in(g, burin_get_member_decoration(m, type, i, BURIN_DECORATION_BUILT_IN,
                                                          BURIN_NO_DECORATION));
            slots |= is_known ? slots_along(g, path, level + 1, member, first)
                              : slots_from(first, slot_count(m, member));
        }
        first += slot_count(m, member);
    }
    return slots;
}

/* Is its outermost array over vertices or primitives, which take no slots? */
static bool is_arrayed(const gatherer *g, burin_ref var, bool is_input)
{
    const burin_module *m = g->m;
    if (burin_op_of(m, burin_pointee_of(m, var)) != BURIN_OP_TYPE_ARRAY ||
        burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PATCH))
        return false;
    switch (g->model) {
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
        return true;
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
    case BURIN_EXECUTION_MODEL_GEOMETRY:
        return is_input;
    case BURIN_EXECUTION_MODEL_MESH_EXT:
    case BURIN_EXECUTION_MODEL_MESH_NV:
        return !is_input;
    default:
        return burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PER_VERTEX_KHR);
    }
}

static uint64_t slots_of_pointer(const gatherer *g, burin_ref pointer, bool is_input)
{
    const burin_module *m = g->m;
    burin_path path;
    burin_find_path(m, pointer, &path);
    if (burin_op_of(m, path.root) != BURIN_OP_VAR)
        return UINT64_MAX;
    const uint32_t level = is_arrayed(g, path.root, is_input);
    const burin_ref type = burin_pointee_of(m, path.root);
    track_built_in(g, burin_built_in_of(m, path.root));
    return slots_along(g, &path, level, level ? burin_arg(m, type, 0) : type,
                       burin_get_decoration(m, path.root, BURIN_DECORATION_LOCATION, LOCATIONS));
}

static void track_pointer(const gatherer *g, burin_ref user, burin_ref pointer)
{
    const burin_op op = burin_op_of(g->m, user);
    const unsigned mode = burin_mode_of(g->m, pointer);
    if (mode == BURIN_MODE_INPUT)
        g->totals[BURIN_TOTAL_INPUTS_READ] |= slots_of_pointer(g, pointer, true);
    if (mode != BURIN_MODE_OUTPUT)
        return;
    const uint64_t slots = slots_of_pointer(g, pointer, false);
    g->totals[BURIN_TOTAL_OUTPUTS_READ] |= op != BURIN_OP_STORE ? slots : 0;
    g->totals[BURIN_TOTAL_OUTPUTS_WRITTEN] |= op != BURIN_OP_LOAD ? slots : 0;
}

static void track_lowered_access(const gatherer *g, burin_ref ref)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t location = burin_index(m, ref, BURIN_INDEX_LOCATION);
    const uint32_t count = burin_index(m, ref, BURIN_INDEX_SLOTS);
    enum burin_total total = BURIN_TOTAL_OUTPUTS_WRITTEN;
    if (burin_is(m, ref, BURIN_HAS_TYPE))
        total = burin_intrinsic_mode(op) == BURIN_MODE_INPUT ? BURIN_TOTAL_INPUTS_READ
                                                             : BURIN_TOTAL_OUTPUTS_READ;
    g->totals[total] |= slots_from(location, count + !count);
    if (location >= BURIN_FIRST_BUILT_IN_LOCATION)
        track_built_in(g, (location - BURIN_FIRST_BUILT_IN_LOCATION) / 2);
}

/* Barriers and emitted vertices are ordered against all memory, but write none. */
static bool writes_memory(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is_intrinsic(op))
        return !burin_is(m, ref, BURIN_ELIMINABLE) &&
               (burin_intrinsic_mode(op) & BURIN_BUFFER_MODES || op == BURIN_OP_IMAGE_ATOMIC ||
                op == BURIN_OP_IMAGE_ATOMIC_SWAP);
    if (burin_category_of(op) == BURIN_CATEGORY_EMIT ||
        burin_category_of(op) == BURIN_CATEGORY_BARRIER)
        return false;
    return op != BURIN_OP_CALL && op != BURIN_OP_DEMOTE_TO_HELPER_INVOCATION &&
           burin_modes_written(m, ref) & BURIN_BUFFER_MODES;
}

static void track_effects(const gatherer *g, burin_ref ref)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, ref);
    uint32_t scope = 0;
    g->totals[BURIN_TOTAL_WRITES_MEMORY] |= writes_memory(m, ref);
    g->totals[BURIN_TOTAL_DISCARDS] |=
        burin_is(m, ref, BURIN_ENDS_INVOCATION) || op == BURIN_OP_DEMOTE_TO_HELPER_INVOCATION;
    g->totals[BURIN_TOTAL_HAS_BARRIER] |=
        op == BURIN_OP_CONTROL_BARRIER &&
        !(burin_known_index(m, burin_arg(m, ref, 0), &scope) && scope >= SCOPE_SUBGROUP);
}

static void track_width(const gatherer *g, burin_ref value)
{
    const burin_type_info info = burin_value_info(g->m, value);
    g->totals[BURIN_TOTAL_INTEGER_WIDTHS] |= burin_is_integer(info) ? info.bits : 0;
    g->totals[BURIN_TOTAL_FLOAT_WIDTHS] |= info.kind >= BURIN_CLASS_FLOAT ? info.bits : 0;
}

static void track_instruction(const gatherer *g, burin_ref ref)
{
    const burin_module *m = g->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_narrows_pointer(op) || burin_is(m, ref, BURIN_IS_DEBUG))
        return;
    track_effects(g, ref);
    if (burin_is_value(m, ref))
        track_width(g, ref);
    if (op == BURIN_OP_SYSTEM_VALUE)
        track_built_in(g, burin_literal_arg(m, ref, 0));
    if ((burin_is_io_intrinsic(op) && op != BURIN_OP_LOAD_UNIFORM) || op == BURIN_OP_EXPORT_COLOR ||
        op == BURIN_OP_LOAD_TILE || op == BURIN_OP_STORE_TILE)
        track_lowered_access(g, ref);
    burin_for_args(arg, m, ref) {
        if (burin_is_pointer(m, *arg))
            track_pointer(g, ref, *arg);
        else if (burin_is_value(m, *arg))
            track_width(g, *arg);
    }
}

static void track_size(const gatherer *g, burin_ref ref, uint32_t first)
{
    for (uint32_t i = 0; i < 3 && first + i < burin_arg_count(g->m, ref); i++) {
        const burin_ref size = burin_arg(g->m, ref, first + i);
        const bool is_known = !burin_is_ref(size) || burin_op_of(g->m, size) == BURIN_OP_CONST;
        g->totals[BURIN_TOTAL_WORKGROUP_X + i] = is_known ? burin_literal_value(g->m, size) : 0;
    }
}

static void track_stride(const gatherer *g, uint64_t first, uint64_t count, uint64_t stride)
{
    for (uint64_t i = first; i < CAPTURE_BUFFERS && i - first < count && stride; i++)
        g->totals[BURIN_TOTAL_CAPTURE_STRIDE_0 + i] = stride;
}

/* Each of an array of blocks takes the next buffer. */
static uint64_t count_buffers(const burin_module *m, burin_ref type)
{
    const burin_ref element = burin_without_arrays(m, type);
    uint64_t count = 1;
    if (burin_is_decorated(m, element, BURIN_DECORATION_BLOCK))
        for (; type != element && count < CAPTURE_BUFFERS; type = burin_arg(m, type, 0))
            count *= burin_member_count(m, type);
    return count;
}

/* A block's members may name their own buffer. */
static void track_capture(const gatherer *g, burin_ref var)
{
    const burin_module *m = g->m;
    const burin_ref block = burin_without_arrays(m, burin_pointee_of(m, var));
    const uint32_t buffer = burin_get_decoration(m, var, BURIN_DECORATION_XFB_BUFFER, NO_BUFFER);
    const uint64_t count = count_buffers(m, burin_pointee_of(m, var));
    track_stride(g, buffer, count, burin_get_decoration(m, var, BURIN_DECORATION_XFB_STRIDE, 0));
    burin_for_decorations(decoration, m, block)
        if (burin_decoration_kind(m, decoration) == BURIN_DECORATION_XFB_STRIDE &&
            burin_is_member_decoration(m, decoration))
            track_stride(g,
                         burin_get_member_decoration(m, block, burin_literal_arg(m, decoration, 1),
                                                     BURIN_DECORATION_XFB_BUFFER, buffer),
                         count, burin_literal_arg(m, decoration, 3));
}

/* A constant that is the built-in overrides the execution mode. */
static void track_declarations(const gatherer *g, burin_ref entry)
{
    const burin_module *m = g->m;
    burin_ref overriding = 0;
    burin_for_declarations(ref, m) {
        const burin_op op = burin_op_of(m, ref);
        if ((op == BURIN_OP_EXECUTION_MODE || op == BURIN_OP_EXECUTION_MODE_ID) &&
            burin_arg(m, ref, 0) == burin_arg(m, entry, BURIN_ENTRY_FUNCTION) &&
            (burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE ||
             burin_literal_arg(m, ref, 1) == BURIN_EXECUTION_MODE_LOCAL_SIZE_ID))
            track_size(g, ref, 2);
        else if (op == BURIN_OP_CAPTURE)
            track_stride(g, burin_index(m, ref, BURIN_INDEX_BUFFER), 1,
                         burin_index(m, ref, BURIN_INDEX_STRIDE));
        else if ((op == BURIN_OP_CONST_COMPOSITE || op == BURIN_OP_SPEC_COMPOSITE) &&
                 burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE)
            overriding = ref;
    }
    track_size(g, overriding, 0);
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
        if (burin_op_of(m, burin_arg(m, entry, i)) == BURIN_OP_VAR)
            track_capture(g, burin_arg(m, entry, i));
    g->totals[BURIN_TOTAL_SHARED_SIZE] = burin_declared_number(m, BURIN_OP_SHARED_SIZE);
    g->totals[BURIN_TOTAL_SCRATCH_SIZE] = burin_declared_number(m, BURIN_OP_SCRATCH_SIZE);
}

void burin_summarize(const burin_module *m, burin_ref entry, burin_summary *summary)
{
    *summary = (burin_summary){0};
    const gatherer g = {m, summary, summary->totals,
                        burin_literal_arg(m, entry, BURIN_ENTRY_MODEL)};
    bool *is_listed = burin_arena_zeroed(m->scratch, m->count, sizeof *is_listed);
    burin_refs waiting = {0};
    if (!is_listed || !burin_push(m->scratch, waiting, burin_arg(m, entry, BURIN_ENTRY_FUNCTION)))
        return;
    track_declarations(&g, entry);
    while (waiting.count) {
        const burin_ref func = burin_pop(waiting);
        burin_for_body(ref, m, func) {
            const burin_ref callee = burin_function_used_by(m, ref);
            track_instruction(&g, ref);
            if (callee && !is_listed[callee])
                is_listed[callee] = burin_push(m->scratch, waiting, callee);
        }
    }
}
