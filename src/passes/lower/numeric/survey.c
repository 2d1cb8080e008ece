/* Finds, for each type and constant, whether type removal changes it or cannot handle it. */
#include "passes/lower/access.h"
#include "passes/lower/numeric/removal.h"

enum { IS_KNOWN = 1 << 7, MAX_DEPTH = 2 * BURIN_MAX_TYPE_DEPTH };

static bool has_shared_blocks(const burin_module *m)
{
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_VAR &&
            burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_WORKGROUP &&
            burin_is_decorated(m, burin_pointee_of(m, ref), BURIN_DECORATION_BLOCK))
            return true;
    return false;
}

void burin_renew_survey(burin_type_survey *s)
{
    s->findings = burin_arena_zeroed(s->m->scratch, s->m->count, 1);
    s->count = s->findings ? s->m->count : 0;
}

burin_type_survey burin_start_survey(burin_pass_context *c, unsigned widths)
{
    burin_module *m = c->m;
    burin_type_survey s = {
        .c = c, .m = m, .widths = widths, .has_shared_blocks = has_shared_blocks(m)};
    burin_renew_survey(&s);
    return s;
}

bool burin_is_varying(const burin_module *m, burin_ref pointer_type)
{
    const uint32_t storage = burin_literal_arg(m, pointer_type, 0);
    return storage == BURIN_STORAGE_CLASS_INPUT || storage == BURIN_STORAGE_CLASS_OUTPUT;
}

bool burin_is_payload(const burin_module *m, burin_ref pointer_type)
{
    switch (burin_literal_arg(m, pointer_type, 0)) {
    case BURIN_STORAGE_CLASS_CALLABLE_DATA_KHR:
    case BURIN_STORAGE_CLASS_INCOMING_CALLABLE_DATA_KHR:
    case BURIN_STORAGE_CLASS_RAY_PAYLOAD_KHR:
    case BURIN_STORAGE_CLASS_INCOMING_RAY_PAYLOAD_KHR:
    case BURIN_STORAGE_CLASS_HIT_ATTRIBUTE_KHR:
    case BURIN_STORAGE_CLASS_HIT_OBJECT_ATTRIBUTE_NV:
    case BURIN_STORAGE_CLASS_HIT_OBJECT_ATTRIBUTE_EXT:
    case BURIN_STORAGE_CLASS_TASK_PAYLOAD_WORKGROUP_EXT:
        return true;
    default:
        return false;
    }
}

bool burin_is_narrow_shader_record(const burin_module *m, burin_ref var, unsigned widths)
{
    return burin_storage_of(m, var) == BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR &&
           burin_info(m, burin_pointee_of(m, var)).traits & burin_traits_of_widths(widths);
}

bool burin_is_external(const burin_type_survey *s, burin_ref pointer_type)
{
    switch (burin_literal_arg(s->m, pointer_type, 0)) {
    case BURIN_STORAGE_CLASS_INPUT:
    case BURIN_STORAGE_CLASS_OUTPUT:
    case BURIN_STORAGE_CLASS_UNIFORM:
    case BURIN_STORAGE_CLASS_PUSH_CONSTANT:
    case BURIN_STORAGE_CLASS_STORAGE_BUFFER:
    case BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER:
    case BURIN_STORAGE_CLASS_SHADER_RECORD_BUFFER_KHR:
        return true;
    case BURIN_STORAGE_CLASS_WORKGROUP:
        return s->has_shared_blocks;
    default:
        return false;
    }
}

static unsigned survey_node(const burin_type_survey *s, burin_ref ref, unsigned depth);

static unsigned in_operands(const burin_type_survey *s, burin_ref ref, unsigned depth)
{
    unsigned found = 0;
    burin_for_args(arg, s->m, ref)
        found |= survey_node(s, *arg, depth + 1);
    return found;
}

/* Of external memory. */
static bool changes_memory(const burin_type_survey *s, burin_ref pointer_type)
{
    return burin_removes_wide(s) || (s->stores_bits && !burin_is_varying(s->m, pointer_type));
}

static unsigned in_type(const burin_type_survey *s, burin_ref type, unsigned depth)
{
    const burin_module *m = s->m;
    if (burin_info(m, type).kind != BURIN_CLASS_OTHER)
        return burin_width_of(m, type) & s->widths ? BURIN_IS_RETYPED : 0;
    /* Following these could take long, and making one anew does no harm. */
    if (burin_has_flag(m, type, BURIN_RECURSIVE))
        return changes_memory(s, type) ? BURIN_IS_RETYPED : 0;
    const unsigned found = in_operands(s, type, depth);
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_POINTER:
        return burin_is_external(s, type) && !changes_memory(s, type)
                   ? found & ~(unsigned)BURIN_IS_RETYPED
                   : found;
    case BURIN_OP_TYPE_ARRAY:
        return survey_node(s, burin_arg(m, type, 1), depth + 1) ? found | BURIN_HAS_RETYPED_LENGTH
                                                                : found;
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
    case BURIN_OP_TYPE_STRUCT:
    case BURIN_OP_TYPE_FUNCTION:
        return found;
    default:
        return found ? found | BURIN_HAS_OPAQUE_TYPE : 0;
    }
}

static unsigned in_constant(const burin_type_survey *s, burin_ref ref, unsigned depth)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const unsigned of_type = survey_node(s, burin_type_of(m, ref), depth + 1);
    const unsigned inner = in_operands(s, ref, depth);
    if (op == BURIN_OP_SPEC_CONST)
        return of_type ? of_type | BURIN_HAS_SPEC_CONST : 0;
    const bool only_holds = op == BURIN_OP_SPEC_COMPOSITE || burin_is(m, ref, BURIN_IS_CONSTANT);
    return of_type | (inner & ~(unsigned)BURIN_IS_RETYPED) |
           (!only_holds && (of_type | inner) ? BURIN_HAS_SPEC_OP : 0);
}

static unsigned survey_node(const burin_type_survey *s, burin_ref ref, unsigned depth)
{
    const burin_module *m = s->m;
    if (!burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE))
        return burin_is(m, ref, BURIN_HAS_TYPE) ? survey_node(s, burin_type_of(m, ref), depth) : 0;
    if (ref < s->count && s->findings[ref])
        return s->findings[ref] & ~(unsigned)IS_KNOWN;
    if (depth > MAX_DEPTH || burin_failed(m))
        return BURIN_HAS_SPEC_OP;
    const unsigned found =
        burin_is(m, ref, BURIN_IS_TYPE) ? in_type(s, ref, depth) : in_constant(s, ref, depth);
    if (ref < s->count)
        s->findings[ref] = (uint8_t)(found | IS_KNOWN);
    return found;
}

unsigned burin_findings(const burin_type_survey *s, burin_ref ref)
{
    return survey_node(s, ref, 0);
}

bool burin_is_flattened(const burin_type_survey *s, burin_ref type)
{
    const unsigned width = burin_width_of(s->m, type) & s->widths;
    if (width == BURIN_HALF)
        return s->stores_bits && burin_info(s->m, type).columns;
    return width & BURIN_WIDE_WIDTHS && !burin_is_scalar(burin_info(s->m, type));
}

bool burin_is_flattened_column(const burin_type_survey *s, burin_ref pointer)
{
    const burin_module *m = s->m;
    if (burin_op_of(m, pointer) != BURIN_OP_DEREF || burin_arg_count(m, pointer) < 2 ||
        !burin_is_vector(burin_info(m, burin_pointee_of(m, pointer))))
        return false;
    return burin_is_flattened(s, burin_last_indexed_type(m, pointer));
}

bool burin_needs_splitting(const burin_type_survey *s, burin_ref type)
{
    return burin_is_flattened(s, type) ||
           (burin_is_aggregate(s->m, type) && burin_is_retyped(s, type));
}
