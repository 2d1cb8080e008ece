/* Static shader metrics: counts a module's operations by kind. */
#include "metrics.h"

#include "analysis/liveness.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "json.h"
#include "report.h"

#include <string.h>

const metric_row metric_table[METRIC_COUNT] = {
#define METRIC(id, name, is_kind) {name, is_kind},
#include "metrics.def"
#undef METRIC
};

/* Keeps types that share their members, level after level, from costing their power. */
enum { MAX_MEMBERS_VISITED = 1 << 16 };

static bool is_named_like(burin_op op, const char *start)
{
    return strncmp(burin_op_table[op].name, start, strlen(start)) == 0;
}

static metric kind_of_control(burin_op op)
{
    switch (op) {
    case BURIN_OP_IF:
    case BURIN_OP_SWITCH:
    case BURIN_OP_JUMP_IF:
        return METRIC_BRANCHES;
    case BURIN_OP_LOOP:
        return METRIC_LOOPS;
    default:
        return METRIC_COUNT;
    }
}

static metric kind_of_arithmetic(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_type_info result = burin_value_info(m, ref);
    const burin_type_info first = burin_value_info(m, burin_arg(m, ref, 0));
    if (op == BURIN_OP_SELECT || result.kind == BURIN_CLASS_BOOL)
        return METRIC_LOGIC;
    /* As in f2u. */
    if (burin_op_table[op].name[1] == '2' || op == BURIN_OP_BITCAST || is_named_like(op, "pack") ||
        is_named_like(op, "unpack"))
        return METRIC_CONVERSIONS;
    return burin_is_integer(first) ? METRIC_INTEGER : METRIC_FLOAT;
}

static metric kind_of_intrinsic(burin_op op)
{
    if (strstr(burin_op_table[op].name, "_atomic"))
        return METRIC_ATOMICS;
    if (is_named_like(op, "store_") || op == BURIN_OP_EXPORT_COLOR)
        return METRIC_STORES;
    return is_named_like(op, "load_") ? METRIC_LOADS : METRIC_OTHER;
}

/* METRIC_COUNT for what costs nothing when it runs. */
static metric kind_of(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_DEBUG) ||
        op == BURIN_OP_PARAM || op == BURIN_OP_VAR || op == BURIN_OP_RETURN ||
        op == BURIN_OP_UNREACHABLE)
        return kind_of_control(op);
    if (op == BURIN_OP_DEREF || (burin_op_is(op, BURIN_MOVES_DATA) && op != BURIN_OP_SELECT) ||
        burin_category_of(op) == BURIN_CATEGORY_IMAGE_HANDLE)
        return METRIC_MOVES;
    if (burin_op_table[op].signature)
        return kind_of_arithmetic(m, ref);
    if (burin_is_intrinsic(op))
        return kind_of_intrinsic(op);
    if (op == BURIN_OP_LOAD || op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_SPARSE_READ)
        return METRIC_LOADS;
    if (op == BURIN_OP_STORE || op == BURIN_OP_COPY_MEMORY || op == BURIN_OP_IMAGE_WRITE)
        return METRIC_STORES;
    if ((burin_is(m, ref, BURIN_IS_TEXTURE) && op != BURIN_OP_IMAGE_QUERY_LOD) ||
        op == BURIN_OP_IMAGE_FETCH || op == BURIN_OP_IMAGE_SPARSE_FETCH)
        return METRIC_SAMPLES;
    if (is_named_like(op, "atomic_"))
        return METRIC_ATOMICS;
    return op == BURIN_OP_CALL ? METRIC_CALLS : METRIC_OTHER;
}

/* An array that is still to be specialised counts once. */
static uint32_t count_components(const burin_module *m, burin_ref type, uint32_t *steps)
{
    const burin_type_info info = burin_info(m, type);
    uint64_t count = 0;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < burin_arg_count(m, type) && *steps; i++) {
            --*steps;
            count += count_components(m, burin_arg(m, type, i), steps);
        }
    } else if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY) {
        const uint64_t length = burin_member_count(m, type);
        count = (length ? length : 1) * count_components(m, burin_arg(m, type, 0), steps);
    } else {
        count = (uint64_t)info.rows * (info.columns ? info.columns : 1U);
    }
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

/* Has it an element for each vertex or primitive? */
static bool is_arrayed(const burin_module *m, uint32_t model, burin_ref var, bool is_input)
{
    if (burin_is_decorated_anywhere(m, var, BURIN_DECORATION_PATCH))
        return false;
    switch (model) {
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
    case BURIN_EXECUTION_MODEL_MESH_NV:
    case BURIN_EXECUTION_MODEL_MESH_EXT:
        return true;
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
    case BURIN_EXECUTION_MODEL_GEOMETRY:
        return is_input;
    default:
        return burin_is_decorated(m, var, BURIN_DECORATION_PER_VERTEX_KHR);
    }
}

static uint32_t count_varyings(const burin_module *m, uint32_t model, burin_ref var)
{
    if (burin_op_of(m, var) != BURIN_OP_VAR)
        return 0;
    const bool is_input = burin_storage_of(m, var) == BURIN_STORAGE_CLASS_INPUT;
    if ((!is_input && burin_storage_of(m, var) != BURIN_STORAGE_CLASS_OUTPUT) ||
        model == (is_input ? BURIN_EXECUTION_MODEL_VERTEX : BURIN_EXECUTION_MODEL_FRAGMENT) ||
        burin_is_decorated_anywhere(m, var, BURIN_DECORATION_BUILT_IN))
        return 0;
    burin_ref type = burin_pointee_of(m, var);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY && is_arrayed(m, model, var, is_input))
        type = burin_arg(m, type, 0);
    uint32_t steps = MAX_MEMBERS_VISITED;
    return count_components(m, type, &steps);
}

static uint32_t count_peak_live(const burin_module *m)
{
    const burin_arena_mark mark = m->scratch->top;
    burin_liveness live;
    or_exit(burin_find_liveness(&live, m) ? &live : NULL);
    const uint32_t peak = burin_peak_pressure(&live).values;
    burin_arena_release(m->scratch, mark);
    return peak;
}

metrics measure(const burin_module *m)
{
    metrics counts = {.of[METRIC_PEAK_LIVE] = count_peak_live(m)};
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const metric kind = kind_of(m, ref);
            if (kind == METRIC_COUNT)
                continue;
            counts.of[kind]++;
            counts.of[METRIC_OPERATIONS]++;
        }
    burin_for_declarations(entry, m)
        if (burin_op_of(m, entry) == BURIN_OP_ENTRY_POINT)
            for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++)
                counts.of[METRIC_VARYINGS] += count_varyings(
                    m, burin_literal_arg(m, entry, BURIN_ENTRY_MODEL), burin_arg(m, entry, i));
    return counts;
}

json_t *json_of_metrics(const metrics *counts)
{
    json_t *object = json_object();
    for (metric each = 0; each < METRIC_COUNT; each++)
        json_put(object, metric_table[each].name, json_integer(counts->of[each]));
    return object;
}
