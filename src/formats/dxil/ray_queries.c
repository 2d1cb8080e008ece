/* Ray queries. A query is an integer that allocateRayQuery gives at the start of the function. The
 * ray flags, and the numbers for the types of intersection, are the same as SPIR-V's. */
#include "formats/dxil/resources.h"

enum { MAX_QUERIES = 1024 };

/* The operations that take only the query, or that and a choice of intersection. */
static const struct getter {
    burin_op op;
    burin_dx_op candidate, committed;
} getters[] = {
#define BOTH(op, name)                                                                             \
    {                                                                                              \
        BURIN_OP_RAY_QUERY_GET_INTERSECTION_##op, BURIN_DX_RAY_QUERY_CANDIDATE_##name,             \
            BURIN_DX_RAY_QUERY_COMMITTED_##name                                                    \
    }
#define EITHER(op, name)                                                                           \
    {                                                                                              \
        BURIN_OP_RAY_QUERY_##op, BURIN_DX_RAY_QUERY_##name, BURIN_DX_RAY_QUERY_##name              \
    }
    {BURIN_OP_RAY_QUERY_GET_INTERSECTION_TYPE_KHR, BURIN_DX_RAY_QUERY_CANDIDATE_TYPE,
     BURIN_DX_RAY_QUERY_COMMITTED_STATUS},
    {BURIN_OP_RAY_QUERY_GET_INTERSECTION_TKHR, BURIN_DX_RAY_QUERY_CANDIDATE_TRIANGLE_RAY_T,
     BURIN_DX_RAY_QUERY_COMMITTED_RAY_T},
    BOTH(INSTANCE_CUSTOM_INDEX_KHR, INSTANCE_ID),
    BOTH(INSTANCE_ID_KHR, INSTANCE_INDEX),
    BOTH(INSTANCE_SHADER_BINDING_TABLE_RECORD_OFFSET_KHR, INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX),
    BOTH(GEOMETRY_INDEX_KHR, GEOMETRY_INDEX),
    BOTH(PRIMITIVE_INDEX_KHR, PRIMITIVE_INDEX),
    BOTH(BARYCENTRICS_KHR, TRIANGLE_BARYCENTRICS),
    BOTH(FRONT_FACE_KHR, TRIANGLE_FRONT_FACE),
    BOTH(OBJECT_RAY_DIRECTION_KHR, OBJECT_RAY_DIRECTION),
    BOTH(OBJECT_RAY_ORIGIN_KHR, OBJECT_RAY_ORIGIN),
    BOTH(OBJECT_TO_WORLD_KHR, OBJECT_TO_WORLD),
    BOTH(WORLD_TO_OBJECT_KHR, WORLD_TO_OBJECT),
    EITHER(GET_INTERSECTION_CANDIDATE_AABB_OPAQUE_KHR, CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE),
    EITHER(GET_RAY_T_MIN_KHR, RAY_TMIN),
    EITHER(GET_RAY_FLAGS_KHR, RAY_FLAGS),
    EITHER(GET_WORLD_RAY_DIRECTION_KHR, WORLD_RAY_DIRECTION),
    EITHER(GET_WORLD_RAY_ORIGIN_KHR, WORLD_RAY_ORIGIN),
    EITHER(PROCEED_KHR, PROCEED),
#undef BOTH
#undef EITHER
};

/* Returns how many queries an opaque_object can be, and stores the number of the first. */
static uint32_t choices_of(const burin_module *m, burin_ref object, uint64_t *first)
{
    const uint32_t count = burin_index(m, object, BURIN_INDEX_COUNT);
    uint32_t element = 0;
    const bool is_known = burin_known_index(m, burin_arg(m, object, 0), &element);
    *first = (uint64_t)burin_index(m, object, BURIN_INDEX_BASE) + (element < count ? element : 0);
    return is_known || !count ? 1 : count;
}

void burin_dxil_allocate_ray_queries(burin_dxil_writer *w)
{
    burin_dxil_resources *all = w->resources;
    const burin_module *m = w->m;
    all->ray_queries.count = 0;
    burin_for_body(inst, m, w->func) {
        if (burin_op_of(m, inst) != BURIN_OP_OPAQUE_OBJECT)
            continue;
        uint64_t first = 0;
        const uint64_t end = choices_of(m, inst, &first) + first;
        w->current = inst;
        if (end > MAX_QUERIES)
            burin_dxil_refuse(w, "a shader can have at most 1,024 ray queries; use them again");
        while (all->ray_queries.count < end && !burin_failed(m))
            burin_push(m->scratch, all->ray_queries, 0);
        for (uint64_t i = first; i < end && !burin_failed(m); i++)
            if (!all->ray_queries.items[i])
                all->ray_queries.items[i] = burin_dxil_call(w, BURIN_DX_ALLOCATE_RAY_QUERY,
                                                            BURIN_LLVM_VOID, burin_dxil_i32(w, 0));
    }
}

static void choose_query(burin_dxil_writer *w, burin_ref object)
{
    uint64_t first = 0;
    const uint32_t count = choices_of(w->m, object, &first);
    const burin_llvm_value *queries = w->resources->ray_queries.items + first;
    burin_llvm_value chosen = queries[0];
    for (uint32_t i = 1; i < count; i++) {
        const burin_llvm_value is_this = burin_llvm_compare(
            w->llvm, BURIN_LLVM_EQ, burin_dxil_arg(w, object, 0, 0), burin_dxil_i32(w, i));
        chosen = burin_llvm_select(w->llvm, is_this, queries[i], chosen);
    }
    burin_dxil_set(w, object, 0, chosen);
}

static void trace(burin_dxil_writer *w, burin_ref inst)
{
    enum { FIRST_NUMBER = 2, OPERAND_COUNT = 8, ARG_COUNT = 12 };
    burin_llvm_value args[ARG_COUNT] = {
        burin_dxil_arg(w, inst, 0, 0),
        burin_dxil_handle_of(w, burin_arg(w->m, inst, 1), BURIN_DXIL_AS_RESOURCE).value};
    uint32_t count = FIRST_NUMBER;
    for (uint32_t operand = FIRST_NUMBER; operand < OPERAND_COUNT; operand++) {
        const burin_ref value = burin_arg(w->m, inst, operand);
        for (uint32_t i = 0; i < burin_value_info(w->m, value).rows && count < ARG_COUNT; i++)
            args[count++] = burin_dxil_get(w, value, i);
    }
    burin_dxil_call_with(w, BURIN_DX_RAY_QUERY_TRACE_RAY_INLINE, BURIN_LLVM_VOID, args, count);
}

/* A matrix is four columns of three in SPIR-V, and DXIL takes the row first. */
static void get(burin_dxil_writer *w, burin_ref inst, const struct getter *getter)
{
    const burin_module *m = w->m;
    const burin_type_info info = burin_value_info(m, inst);
    const burin_llvm_value query = burin_dxil_arg(w, inst, 0, 0);
    const uint32_t length = burin_dxil_row_length(w, burin_type_of(m, inst));
    const burin_llvm_type type =
        length > 1 ? BURIN_LLVM_F32 : burin_dxil_type(w, burin_type_of(m, inst));
    uint32_t is_committed = 0;
    if (burin_arg_count(m, inst) > 1)
        burin_known_index(m, burin_arg(m, inst, 1), &is_committed);
    const burin_dx_op op = is_committed ? getter->committed : getter->candidate;
    for (uint32_t i = 0; i < length; i++) {
        burin_llvm_value value = 0;
        if (length == 1)
            value = burin_dxil_call(w, op, type, query);
        else if (!burin_dxil_is_read(w, inst, i))
            continue;
        else if (info.columns)
            value = burin_dxil_call(w, op, type, query, burin_dxil_i32(w, i % 3),
                                    burin_dxil_i8(w, i / 3));
        else
            value = burin_dxil_call(w, op, type, query, burin_dxil_i8(w, i));
        if (op == BURIN_DX_RAY_QUERY_CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE)
            value =
                burin_llvm_binary(w->llvm, BURIN_LLVM_XOR, value, burin_dxil_i1(w, true), false);
        burin_dxil_set(w, inst, i, value);
    }
}

bool burin_dxil_write_ray_query_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    if (!burin_may_contain(w->m, BURIN_OP_OPAQUE_OBJECT))
        return false;
    switch (op) {
    case BURIN_OP_OPAQUE_OBJECT:
        choose_query(w, inst);
        return true;
    case BURIN_OP_RAY_QUERY_INITIALIZE_KHR:
        trace(w, inst);
        return true;
    case BURIN_OP_RAY_QUERY_TERMINATE_KHR:
        burin_dxil_call(w, BURIN_DX_RAY_QUERY_ABORT, BURIN_LLVM_VOID,
                        burin_dxil_arg(w, inst, 0, 0));
        return true;
    case BURIN_OP_RAY_QUERY_CONFIRM_INTERSECTION_KHR:
        burin_dxil_call(w, BURIN_DX_RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT, BURIN_LLVM_VOID,
                        burin_dxil_arg(w, inst, 0, 0));
        return true;
    case BURIN_OP_RAY_QUERY_GENERATE_INTERSECTION_KHR:
        burin_dxil_call(w, BURIN_DX_RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT, BURIN_LLVM_VOID,
                        burin_dxil_arg(w, inst, 0, 0), burin_dxil_arg(w, inst, 1, 0));
        return true;
    default:
        break;
    }
    for (size_t i = 0; i < sizeof getters / sizeof *getters; i++)
        if (getters[i].op == op) {
            get(w, inst, &getters[i]);
            return true;
        }
    return false;
}
