/* Type removal: the order of its steps, and the capabilities that it drops and adds. */
#include "passes/lower/numeric/removal.h"

#include "ir/capabilities.h"
#include "passes/passes.h"

enum { SPIRV_1_3 = 0x10300, SPIRV_1_5 = 0x10500, MAX_REASON_LENGTH = 400 };

/* The width that a capability grants arithmetic on, or implies. */
static unsigned width_granted(uint32_t capability)
{
    switch (capability) {
    case BURIN_CAPABILITY_INT8:
    case BURIN_CAPABILITY_DOT_PRODUCT_INPUT4X8_BIT:
        return BURIN_INT8;
    case BURIN_CAPABILITY_INT16:
        return BURIN_INT16;
    case BURIN_CAPABILITY_FLOAT16:
    case BURIN_CAPABILITY_FLOAT16_IMAGE_AMD:
    case BURIN_CAPABILITY_ATOMIC_FLOAT16_ADD_EXT:
    case BURIN_CAPABILITY_ATOMIC_FLOAT16_MIN_MAX_EXT:
    case BURIN_CAPABILITY_ATOMIC_FLOAT16_VECTOR_NV:
    case BURIN_CAPABILITY_DOT_PRODUCT_FLOAT16_ACC_FLOAT16VALVE:
    case BURIN_CAPABILITY_DOT_PRODUCT_FLOAT16_ACC_FLOAT32VALVE:
        return BURIN_HALF;
    case BURIN_CAPABILITY_INT64:
    case BURIN_CAPABILITY_INT64_ATOMICS:
    case BURIN_CAPABILITY_INT64_IMAGE_EXT:
        return BURIN_INT64;
    case BURIN_CAPABILITY_FLOAT64:
    case BURIN_CAPABILITY_ATOMIC_FLOAT64_ADD_EXT:
    case BURIN_CAPABILITY_ATOMIC_FLOAT64_MIN_MAX_EXT:
        return BURIN_DOUBLE;
    default:
        return 0;
    }
}

/* Float controls for halves stay, since conversions to storage still heed them. */
static bool is_for_widths(const burin_module *m, burin_ref ref, unsigned widths)
{
    const burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CAPABILITY)
        return width_granted(burin_literal_arg(m, ref, 0)) & widths;
    if (op != BURIN_OP_EXECUTION_MODE && op != BURIN_OP_EXECUTION_MODE_ID)
        return false;
    const uint32_t mode = burin_literal_arg(m, ref, 1);
    if (mode == BURIN_EXECUTION_MODE_FP_FAST_MATH_DEFAULT)
        return burin_is(m, burin_arg(m, ref, 2), BURIN_IS_TYPE) &&
               burin_width_of(m, burin_arg(m, ref, 2)) & widths;
    return mode >= BURIN_EXECUTION_MODE_DENORM_PRESERVE &&
           mode <= BURIN_EXECUTION_MODE_ROUNDING_MODE_RTZ && widths & BURIN_DOUBLE &&
           burin_literal_arg(m, ref, 2) == 64;
}

static void drop_declarations(burin_module *m, unsigned widths)
{
    burin_for_declarations(ref, m)
        if (is_for_widths(m, ref, widths))
            burin_undeclare(m, ref);
    m->storage_only |= burin_traits_of_widths(widths);
}

static uint32_t storage_capability(const burin_module *m, burin_ref pointer_type, bool of_bytes)
{
    const bool is_buffer =
        burin_info(m, burin_arg(m, pointer_type, 1)).traits & BURIN_HOLDS_BUFFER_BLOCK;
    switch (burin_literal_arg(m, pointer_type, 0)) {
    case BURIN_STORAGE_CLASS_INPUT:
    case BURIN_STORAGE_CLASS_OUTPUT:
        return BURIN_CAPABILITY_STORAGE_INPUT_OUTPUT16;
    case BURIN_STORAGE_CLASS_PUSH_CONSTANT:
        return of_bytes ? BURIN_CAPABILITY_STORAGE_PUSH_CONSTANT8
                        : BURIN_CAPABILITY_STORAGE_PUSH_CONSTANT16;
    case BURIN_STORAGE_CLASS_WORKGROUP:
        return of_bytes ? BURIN_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR
                        : BURIN_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR;
    case BURIN_STORAGE_CLASS_UNIFORM:
        if (of_bytes)
            return BURIN_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER8_BIT_ACCESS;
        return is_buffer ? BURIN_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS
                         : BURIN_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS;
    default:
        return of_bytes ? BURIN_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS
                        : BURIN_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS;
    }
}

static void allow_storage_at(const burin_type_survey *s, burin_ref pointer_type)
{
    burin_module *m = s->m;
    if (!burin_is_external(s, pointer_type))
        return;
    const unsigned traits =
        burin_info(m, burin_arg(m, pointer_type, 1)).traits & burin_traits_of_widths(s->widths);
    if (traits & BURIN_HOLDS_INT8) {
        burin_require_capability(m, storage_capability(m, pointer_type, true));
        if (m->version < SPIRV_1_5)
            burin_require_extension(m, "SPV_KHR_8bit_storage");
    }
    if (traits & (BURIN_HOLDS_INT16 | BURIN_HOLDS_FLOAT16)) {
        burin_require_capability(m, storage_capability(m, pointer_type, false));
        if (m->version < SPIRV_1_3)
            burin_require_extension(m, "SPV_KHR_16bit_storage");
    }
}

/* Some front ends let the capability for arithmetic stand for storage too. */
static void allow_storage(const burin_type_survey *s)
{
    const burin_module *m = s->m;
    for (burin_ref ref = 0; ref < s->count; ref++) {
        if (burin_op_of(m, ref) == BURIN_OP_VAR && burin_has_flag(m, ref, BURIN_DECLARED))
            allow_storage_at(s, burin_type_of(m, ref));
        else if (burin_op_of(m, ref) == BURIN_OP_TYPE_POINTER &&
                 burin_literal_arg(m, ref, 0) == BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER)
            allow_storage_at(s, ref);
    }
}

static bool is_declared(const burin_module *m, unsigned widths)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_CAPABILITY && is_for_widths(m, ref, widths))
            return true;
    return false;
}

/* The accesses that splitting makes are in webs of their own. */
static bool simplify(burin_type_survey *s)
{
    const bool changed = burin_replace_each(s->m, burin_split_access, s, BURIN_LEGALIZE);
    burin_find_half_webs(s);
    return burin_replace_each(s->m, burin_simplify_move, s, BURIN_LEGALIZE) || changed;
}

bool burin_remove_types(burin_pass_context *c, unsigned widths)
{
    burin_module *m = c->m;
    if (burin_failed(m) || !is_declared(m, widths))
        return false;
    bool changed = burin_lower_copies(c, burin_lower_copies_defaults(c));
    changed |= burin_lower_shader_records(c, widths);
    burin_type_survey survey = burin_start_survey(c, widths);
    survey.stores_bits = burin_find_half_webs(&survey);
    char why[MAX_REASON_LENGTH];
    if (burin_find_obstacle(&survey, why, sizeof why)) {
        if (c->has_target)
            burin_fail_unsupported(m, "%s", why);
        burin_pass_needs(
            c, "to rewrite every use of a type; with --target it names one that it cannot");
        return changed;
    }
    if (simplify(&survey) && !burin_failed(m))
        burin_dce(c);
    burin_retype(&survey);
    if (!burin_removes_wide(&survey))
        allow_storage(&survey);
    drop_declarations(m, widths);
    if (!burin_failed(m))
        burin_dce(c);
    return true;
}
