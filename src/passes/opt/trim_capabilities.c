/* Removes unused capabilities, and each extension whose capabilities are all unused. Only the
 * capabilities in the table below are considered, because their uses are known. */
#include "analysis/reachability.h"
#include "ir/capabilities.h"
#include "ir/ir.h"
#include "ir/shape.h"
#include "passes/passes.h"

#include <string.h>

/* What a module may be found to use. */
enum use {
    INT8 = 1 << 0,
    INT16 = 1 << 1,
    INT64 = 1 << 2,
    FLOAT16 = 1 << 3,
    FLOAT64 = 1 << 4,
    STORAGE16 = 1 << 5,
    UNIFORM16 = 1 << 6,
    PUSH16 = 1 << 7,
    VARYING16 = 1 << 8,
    ANY16 = STORAGE16 | UNIFORM16 | PUSH16 | VARYING16,
    MIN_LOD = 1 << 9,
    MS_ARRAY = 1 << 10,
    READ_WITHOUT_FORMAT = 1 << 11,
    WRITE_WITHOUT_FORMAT = 1 << 12,
    IMAGE_QUERY = 1 << 13,
    DERIVATIVE_CONTROL = 1 << 14,
    INTERPOLATION = 1 << 15,
    CLOCK = 1 << 16,
    DRAW_PARAMETERS = 1 << 17,
    PIXEL_INTERLOCK = 1 << 18,
    SAMPLE_INTERLOCK = 1 << 19,
    RATE_INTERLOCK = 1 << 20,
    ANY_INTERLOCK = PIXEL_INTERLOCK | SAMPLE_INTERLOCK | RATE_INTERLOCK,
    INTERLOCK_CALL = 1 << 21,
    RAY_QUERY = 1 << 22,
    RAY_TRACING = 1 << 23,
    ACCELERATION = 1 << 24,
    VOTE = 1 << 25,
    BALLOT = 1 << 26,
    REDUCTION = 1 << 27,
    SHUFFLE = 1 << 28,
    RELATIVE_SHUFFLE = 1 << 29,
    QUAD = 1 << 30,
    ANY_SUBGROUP = VOTE | BALLOT | REDUCTION | SHUFFLE | RELATIVE_SHUFFLE | QUAD,
};

#define ROW(capability, uses, extension)                                                           \
    {                                                                                              \
        BURIN_CAPABILITY_##capability, uses, extension                                             \
    }
static const struct row {
    uint32_t capability, uses;
    const char *extension;
} rows[] = {
    ROW(INT8, INT8, ""),
    ROW(INT16, INT16, ""),
    ROW(INT64, INT64, ""),
    ROW(FLOAT16, FLOAT16, ""),
    ROW(FLOAT64, FLOAT64, ""),
    ROW(STORAGE_BUFFER16_BIT_ACCESS, STORAGE16, "SPV_KHR_16bit_storage"),
    ROW(UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS, UNIFORM16, "SPV_KHR_16bit_storage"),
    ROW(STORAGE_PUSH_CONSTANT16, PUSH16, "SPV_KHR_16bit_storage"),
    ROW(STORAGE_INPUT_OUTPUT16, VARYING16, "SPV_KHR_16bit_storage"),
    ROW(MIN_LOD, MIN_LOD, ""),
    ROW(IMAGE_MS_ARRAY, MS_ARRAY, ""),
    ROW(STORAGE_IMAGE_READ_WITHOUT_FORMAT, READ_WITHOUT_FORMAT, ""),
    ROW(STORAGE_IMAGE_WRITE_WITHOUT_FORMAT, WRITE_WITHOUT_FORMAT, ""),
    ROW(IMAGE_QUERY, IMAGE_QUERY, ""),
    ROW(DERIVATIVE_CONTROL, DERIVATIVE_CONTROL, ""),
    ROW(INTERPOLATION_FUNCTION, INTERPOLATION, ""),
    ROW(SHADER_CLOCK_KHR, CLOCK, "SPV_KHR_shader_clock"),
    ROW(DRAW_PARAMETERS, DRAW_PARAMETERS, "SPV_KHR_shader_draw_parameters"),
    ROW(FRAGMENT_SHADER_PIXEL_INTERLOCK_EXT, PIXEL_INTERLOCK, "SPV_EXT_fragment_shader_interlock"),
    ROW(FRAGMENT_SHADER_SAMPLE_INTERLOCK_EXT, SAMPLE_INTERLOCK,
        "SPV_EXT_fragment_shader_interlock"),
    ROW(FRAGMENT_SHADER_SHADING_RATE_INTERLOCK_EXT, RATE_INTERLOCK,
        "SPV_EXT_fragment_shader_interlock"),
    ROW(RAY_QUERY_KHR, RAY_QUERY, "SPV_KHR_ray_query"),
    ROW(RAY_TRACING_KHR, RAY_TRACING, "SPV_KHR_ray_tracing"),
    ROW(SUBGROUP_VOTE, VOTE, ""),
    ROW(SUBGROUP_BALLOT, BALLOT, ""),
    ROW(SUBGROUP_ARITHMETIC, REDUCTION, ""),
    ROW(SUBGROUP_CLUSTERED, REDUCTION, ""),
    ROW(SUBGROUP_SHUFFLE, SHUFFLE, ""),
    ROW(SUBGROUP_SHUFFLE_RELATIVE, RELATIVE_SHUFFLE, ""),
    ROW(SUBGROUP_QUAD, QUAD, ""),
};
enum { ROW_COUNT = sizeof rows / sizeof *rows };

/* A range of built-ins, execution modes or storage classes. A zero entry ends a list. */
typedef struct range {
    uint32_t first, last, uses;
} range;

static uint32_t uses_of_operation(burin_op op)
{
    switch (op) {
    case BURIN_OP_IMAGE_QUERY_FORMAT:
    case BURIN_OP_IMAGE_QUERY_ORDER: /* These need Kernel instead. */
        return 0;
    case BURIN_OP_EXT_INST: /* AMD's explicit vertex parameters. */
        return INTERPOLATION;
    case BURIN_OP_READ_CLOCK_KHR:
        return CLOCK;
    case BURIN_OP_BEGIN_INVOCATION_INTERLOCK_EXT:
    case BURIN_OP_END_INVOCATION_INTERLOCK_EXT:
        return INTERLOCK_CALL;
    case BURIN_OP_TYPE_RAY_QUERY_KHR:
        return RAY_QUERY;
    case BURIN_OP_TYPE_ACCELERATION_STRUCTURE_KHR:
        return ACCELERATION;
    case BURIN_OP_SUBGROUP_QUAD_ALL_KHR:
    case BURIN_OP_SUBGROUP_QUAD_ANY_KHR:
        return QUAD | VOTE;
    case BURIN_OP_TYPE_UNTYPED_POINTER_KHR:
        return ANY16;
    default:
        break;
    }
    switch (burin_category_of(op)) {
    case BURIN_CATEGORY_IMAGE_QUERY:
        return IMAGE_QUERY;
    case BURIN_CATEGORY_DERIVATIVE:
        return burin_has_variant(op, BURIN_VARIANT_FINE | BURIN_VARIANT_COARSE) ? DERIVATIVE_CONTROL
                                                                                : 0;
    case BURIN_CATEGORY_INTERPOLATION:
        return INTERPOLATION;
    case BURIN_CATEGORY_SUBGROUP_VOTE:
        return VOTE;
    case BURIN_CATEGORY_SUBGROUP_BALLOT:
        return BALLOT;
    case BURIN_CATEGORY_SUBGROUP_SHUFFLE:
        return SHUFFLE;
    case BURIN_CATEGORY_SUBGROUP_SHUFFLE_RELATIVE:
        return RELATIVE_SHUFFLE;
    case BURIN_CATEGORY_SUBGROUP_ARITHMETIC:
    case BURIN_CATEGORY_GROUP_ARITHMETIC:
        return REDUCTION;
    case BURIN_CATEGORY_SUBGROUP_QUAD:
        return QUAD;
    default:
        return 0;
    }
}

static const range built_ins[] = {
    {BURIN_BUILT_IN_SUBGROUP_EQ_MASK, BURIN_BUILT_IN_SUBGROUP_LT_MASK, BALLOT},
    {BURIN_BUILT_IN_BASE_VERTEX, BURIN_BUILT_IN_DRAW_INDEX, DRAW_PARAMETERS},
    {0},
};

static const range execution_modes[] = {
    {BURIN_EXECUTION_MODE_PIXEL_INTERLOCK_ORDERED_EXT,
     BURIN_EXECUTION_MODE_PIXEL_INTERLOCK_UNORDERED_EXT, PIXEL_INTERLOCK},
    {BURIN_EXECUTION_MODE_SAMPLE_INTERLOCK_ORDERED_EXT,
     BURIN_EXECUTION_MODE_SAMPLE_INTERLOCK_UNORDERED_EXT, SAMPLE_INTERLOCK},
    {BURIN_EXECUTION_MODE_SHADING_RATE_INTERLOCK_ORDERED_EXT,
     BURIN_EXECUTION_MODE_SHADING_RATE_INTERLOCK_UNORDERED_EXT, RATE_INTERLOCK},
    {0},
};

/* For a pointer to something that holds 16-bit numbers. */
static const range narrow_storage[] = {
    {BURIN_STORAGE_CLASS_INPUT, BURIN_STORAGE_CLASS_INPUT, VARYING16},
    {BURIN_STORAGE_CLASS_OUTPUT, BURIN_STORAGE_CLASS_OUTPUT, VARYING16},
    {BURIN_STORAGE_CLASS_UNIFORM, BURIN_STORAGE_CLASS_UNIFORM, UNIFORM16 | STORAGE16},
    {BURIN_STORAGE_CLASS_PUSH_CONSTANT, BURIN_STORAGE_CLASS_PUSH_CONSTANT, PUSH16},
    {BURIN_STORAGE_CLASS_STORAGE_BUFFER, BURIN_STORAGE_CLASS_STORAGE_BUFFER, STORAGE16},
    {BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR, BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER,
     STORAGE16},
    {0},
};

static uint32_t look_up(const range *ranges, uint32_t value)
{
    for (; ranges->uses; ranges++)
        if (value >= ranges->first && value <= ranges->last)
            return ranges->uses;
    return 0;
}

static uint32_t uses_of_type(const burin_module *m, burin_ref type)
{
    enum { ARRAYED = 3, MULTISAMPLED = 4, SAMPLED = 5, FOR_STORAGE = 2 };
    const uint32_t bits = burin_info(m, type).bits;
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_INT:
        return bits == 8 ? INT8 : bits == 16 ? INT16 : bits == 64 ? INT64 : 0;
    case BURIN_OP_TYPE_FLOAT:
        /* Traits do not show where bfloat16 is held. */
        if (burin_info(m, type).kind == BURIN_CLASS_ENCODED_FLOAT)
            return ANY16;
        return bits == 16 ? FLOAT16 : bits == 64 ? FLOAT64 : 0;
    case BURIN_OP_TYPE_IMAGE:
        return burin_literal_arg(m, type, ARRAYED) && burin_literal_arg(m, type, MULTISAMPLED) &&
                       burin_literal_arg(m, type, SAMPLED) == FOR_STORAGE
                   ? MS_ARRAY
                   : 0;
    case BURIN_OP_TYPE_POINTER:
        return burin_info(m, burin_arg(m, type, 1)).traits &
                       (BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16)
                   ? look_up(narrow_storage, burin_literal_arg(m, type, 0))
                   : 0;
    default:
        return 0;
    }
}

static bool has_min_lod(const burin_module *m, burin_ref inst)
{
    const char *shape = burin_op_table[burin_op_of(m, inst)].shape;
    if (!strchr(shape, BURIN_SHAPE_IMAGE_OPERANDS[0]))
        return false;
    /* The mask is the first literal. */
    for (uint32_t i = 0; i < burin_arg_count(m, inst); i++)
        if (burin_arg(m, inst, i) && !burin_is_ref(burin_arg(m, inst, i)))
            return burin_literal_arg(m, inst, i) & BURIN_IMAGE_OPERANDS_MIN_LOD;
    return false;
}

static bool lacks_format(const burin_module *m, burin_ref access)
{
    enum { DIM = 1, SUBPASS_DATA = 6, FORMAT = 6, UNKNOWN = 0 };
    const burin_ref type = burin_type_of(m, burin_arg(m, access, 0));
    return burin_op_of(m, type) != BURIN_OP_TYPE_IMAGE ||
           (burin_literal_arg(m, type, FORMAT) == UNKNOWN &&
            burin_literal_arg(m, type, DIM) != SUBPASS_DATA);
}

static uint32_t uses_of_operands(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_TYPE))
        return uses_of_type(m, ref);
    if (burin_decoration_kind(m, ref) == BURIN_DECORATION_BUILT_IN)
        return look_up(built_ins, burin_literal_arg(m, ref, burin_arg_count(m, ref) - 1));
    if (op == BURIN_OP_EXECUTION_MODE)
        return look_up(execution_modes, burin_literal_arg(m, ref, 1));
    if (op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_SPARSE_READ)
        return lacks_format(m, ref) ? READ_WITHOUT_FORMAT : 0;
    if (op == BURIN_OP_IMAGE_WRITE)
        return lacks_format(m, ref) ? WRITE_WITHOUT_FORMAT : 0;
    return has_min_lod(m, ref) ? MIN_LOD : 0;
}

static bool has_ray_storage(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_TYPE_POINTER &&
           burin_literal_arg(m, ref, 0) >= BURIN_STORAGE_CLASS_CALLABLE_DATA_KHR &&
           burin_literal_arg(m, ref, 0) <= BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR;
}

static uint32_t find_uses(burin_module *m)
{
    burin_reach reach = burin_start_reach(m);
    burin_for_declarations(ref, m)
        burin_reach_from(&reach, ref);
    uint32_t uses = burin_may_be_ray_stage(m) ? RAY_TRACING : 0;
    burin_for_items(i, reach.found) {
        const burin_ref ref = reach.found.items[i];
        uses |= uses_of_operation(burin_op_of(m, ref)) | uses_of_operands(m, ref);
        uses |= has_ray_storage(m, ref) ? RAY_TRACING : 0;
    }
    return uses;
}

/* Some needs are met by any of several capabilities, or by one that another implies. */
static uint32_t add_implied_uses(const burin_module *m, uint32_t uses)
{
    const bool stores_only = (uses & INT16 && m->storage_only & BURIN_HOLDS_INT16) ||
                             (uses & FLOAT16 && m->storage_only & BURIN_HOLDS_FLOAT16);
    if (stores_only && !(uses & ANY16))
        uses |= ANY16;
    if (uses & STORAGE16 && !burin_find_capability(m, BURIN_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS))
        uses |= UNIFORM16;
    if (uses & INTERLOCK_CALL && !(uses & ANY_INTERLOCK))
        uses |= ANY_INTERLOCK;
    if (burin_find_capability(m, BURIN_CAPABILITY_RAY_TRAVERSAL_PRIMITIVE_CULLING_KHR) ||
        burin_find_capability(m, BURIN_CAPABILITY_RAY_CULL_MASK_KHR) ||
        (uses & ACCELERATION && !(uses & (RAY_QUERY | RAY_TRACING))))
        uses |= RAY_QUERY | RAY_TRACING;
    if (!burin_find_capability(m, BURIN_CAPABILITY_SUBGROUP))
        uses |= ANY_SUBGROUP;
    return uses;
}

/* Shader may be declared only through a capability that is about to go. */
static bool keeps_shader(const burin_module *m, uint32_t uses)
{
    return burin_find_capability(m, BURIN_CAPABILITY_SHADER) ||
           burin_find_capability(m, BURIN_CAPABILITY_GEOMETRY) ||
           burin_find_capability(m, BURIN_CAPABILITY_TESSELLATION) ||
           burin_find_capability(m, BURIN_CAPABILITY_MESH_SHADING_EXT) ||
           (uses & RAY_TRACING && burin_find_capability(m, BURIN_CAPABILITY_RAY_TRACING_KHR));
}

static bool is_needless(const burin_module *m, burin_ref ref, uint32_t uses)
{
    const burin_op op = burin_op_of(m, ref);
    uint32_t reasons = 0;
    for (const struct row *row = rows; row < rows + ROW_COUNT; row++)
        if ((op == BURIN_OP_CAPABILITY && burin_literal_arg(m, ref, 0) == row->capability) ||
            (op == BURIN_OP_EXTENSION && *row->extension &&
             strcmp(burin_text_of(m, burin_arg(m, ref, 0)), row->extension) == 0))
            reasons |= row->uses;
    return reasons && !(reasons & uses);
}

bool burin_trim_capabilities(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* The needs of a library's callers are unknown. */
    if (burin_find_capability(m, BURIN_CAPABILITY_LINKAGE))
        return false;
    const uint32_t uses = add_implied_uses(m, find_uses(m));
    if (burin_failed(m) || !keeps_shader(m, uses))
        return false;
    m->storage_only |= (uses & INT8 ? 0 : BURIN_HOLDS_INT8) |
                       (uses & INT16 ? 0 : BURIN_HOLDS_INT16) |
                       (uses & FLOAT16 ? 0 : BURIN_HOLDS_FLOAT16);
    bool changed = false;
    burin_for_declarations(ref, m) {
        if (!is_needless(m, ref, uses))
            continue;
        burin_undeclare(m, ref);
        changed = true;
    }
    return changed;
}
