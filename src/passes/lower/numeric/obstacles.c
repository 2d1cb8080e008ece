/* Finds what would keep a type in the module, before anything is changed. */
#include "ir/location.h"
#include "passes/lower/numeric/removal.h"

#include <stdio.h>

/* The most accesses that one load or store may become. */
enum { MAX_PIECES = 4096 };

static const char *obstacle_in(unsigned findings)
{
    if (findings & BURIN_HAS_SPEC_CONST)
        return "a specialisation constant has that width; fix its value first";
    if (findings & BURIN_HAS_OPAQUE_TYPE)
        return "an image, cooperative matrix or long vector holds them";
    if (findings & BURIN_HAS_RETYPED_LENGTH)
        return "an array's length is computed at that width";
    return findings & BURIN_HAS_SPEC_OP ? "a constant is computed at that width" : NULL;
}

static bool fits_budget(const burin_type_survey *s, burin_ref type, uint32_t *budget)
{
    if (!burin_needs_splitting(s, type))
        return *budget && (*budget)--;
    const uint32_t count = burin_member_count(s->m, type);
    for (uint32_t i = 0; i < count; i++)
        if (!fits_budget(s, burin_member_type(s->m, type, i), budget))
            return false;
    return count > 0;
}

static const char *access_obstacle(const burin_type_survey *s, burin_ref pointer, burin_ref type)
{
    const burin_module *m = s->m;
    if (!burin_is_external(s, burin_type_of(m, pointer)) || !burin_needs_splitting(s, type))
        return NULL;
    if (!burin_pointee_of(m, pointer))
        return "it reaches a composite through an untyped pointer";
    return fits_budget(s, type, &(uint32_t){MAX_PIECES}) ? NULL : "it moves too much at once";
}

/* True if its pointee will be flattened into several members, so that it can only be indexed
 * further. */
static bool points_between_members(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    if (!burin_is_pointer(m, ref) || !burin_is_external(s, burin_type_of(m, ref)) ||
        !burin_pointee_of(m, ref))
        return false;
    const burin_ref inner = burin_without_arrays(m, burin_pointee_of(m, ref));
    if (!burin_is_flattened(s, inner))
        return burin_is_flattened_column(s, ref);
    return burin_info(m, inner).columns ||
           (inner == burin_pointee_of(m, ref) && burin_op_of(m, ref) == BURIN_OP_DEREF);
}

static bool misuses_pointer(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const bool follows_first = op == BURIN_OP_DEREF || op == BURIN_OP_LOAD || op == BURIN_OP_STORE;
    burin_for_args(arg, m, ref)
        if (points_between_members(s, *arg) && !(follows_first && arg == burin_args(m, ref)))
            return true;
    return op != BURIN_OP_DEREF && points_between_members(s, ref);
}

static bool only_moves(const burin_type_survey *s, burin_op op)
{
    switch (op) {
    case BURIN_OP_COPY_MEMORY:
        return false;
    case BURIN_OP_BITCAST:
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case BURIN_OP_PTR_EQUAL:
    case BURIN_OP_PTR_NOT_EQUAL:
    case BURIN_OP_ARRAY_LENGTH:
        return true;
    case BURIN_OP_PACK_DOUBLE2X32:
    case BURIN_OP_UNPACK_DOUBLE2X32:
    case BURIN_OP_CONVERT_PTR_TO_U:
    case BURIN_OP_CONVERT_U_TO_PTR:
    case BURIN_OP_CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR:
    case BURIN_OP_READ_CLOCK_KHR:
        return burin_removes_wide(s);
    case BURIN_OP_TRANSPOSE:
    case BURIN_OP_U2U:
    case BURIN_OP_S2S:
    case BURIN_OP_F2F:
    case BURIN_OP_F2MP:
        return !burin_removes_wide(s);
    default:
        return burin_only_moves_values(op) || burin_is_subgroup_move(op);
    }
}

/* A payload is handed on whatever it holds, and narrow numbers keep their place in a buffer. */
static bool is_unaffected(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    if (!burin_is_pointer(m, ref))
        return !burin_is_retyped(s, ref);
    return !burin_is_retyped(s, ref) || burin_is_payload(m, burin_type_of(m, ref)) ||
           (burin_is_external(s, burin_type_of(m, ref)) && !burin_removes_wide(s));
}

static bool only_passes_memory(const burin_type_survey *s, burin_ref ref)
{
    burin_for_args(arg, s->m, ref)
        if (!is_unaffected(s, *arg))
            return false;
    return is_unaffected(s, ref) && burin_op_of(s->m, ref) != BURIN_OP_COPY_MEMORY &&
           burin_op_of(s->m, ref) != BURIN_OP_COPY_MEMORY_SIZED;
}

static bool has_wide_index(const burin_type_survey *s, burin_ref ref)
{
    const burin_op op = burin_op_of(s->m, ref);
    return (op == BURIN_OP_DEREF || op == BURIN_OP_PTR_ACCESS_CHAIN || op == BURIN_OP_SWITCH ||
            op == BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN) &&
           burin_widths_at(s->m, ref) & s->widths;
}

static unsigned findings_at(const burin_type_survey *s, burin_ref ref)
{
    unsigned found = burin_findings(s, ref);
    burin_for_args(arg, s->m, ref)
        found |= burin_findings(s, *arg);
    return found;
}

static const char *instruction_obstacle(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    const unsigned found = findings_at(s, ref);
    if (!found || op == BURIN_OP_DEBUG)
        return NULL;
    if (obstacle_in(found))
        return obstacle_in(found);
    if (!(only_moves(s, op) || only_passes_memory(s, ref)) || has_wide_index(s, ref))
        return "there is no form of it without them";
    if (op == BURIN_OP_BITCAST && burin_widths_at(m, ref) & s->widths && !burin_removes_wide(s) &&
        !(burin_width_of(m, burin_type_of(m, ref)) &&
          burin_width_of(m, burin_type_of(m, burin_arg(m, ref, 0)))))
        return "the other side is not an ordinary number";
    if (misuses_pointer(s, ref))
        return "it passes on a pointer to a vector or matrix in a buffer";
    if (op == BURIN_OP_LOAD || op == BURIN_OP_STORE)
        return access_obstacle(s, burin_arg(m, ref, 0),
                               burin_type_of(m, op == BURIN_OP_LOAD ? ref : burin_arg(m, ref, 1)));
    return NULL;
}

static const char *declaration_obstacle(const burin_type_survey *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    /* Any other constant matters only to what uses it. */
    const bool is_built_in = burin_built_in_of(m, ref) == BURIN_BUILT_IN_WORKGROUP_SIZE;
    if (op != BURIN_OP_VAR && op != BURIN_OP_UNTYPED_VARIABLE_KHR &&
        op != BURIN_OP_EXECUTION_MODE_ID && !is_built_in)
        return NULL;
    const unsigned found = findings_at(s, ref);
    if (op != BURIN_OP_VAR || obstacle_in(found))
        return op == BURIN_OP_UNTYPED_VARIABLE_KHR && found ? "it is untyped" : obstacle_in(found);
    if (burin_is_retyped(s, burin_arg(m, ref, 0)) && !burin_removes_wide(s) &&
        burin_is_external(s, burin_type_of(m, ref)))
        return "storage alone allows no initialiser";
    if (burin_is_varying(m, burin_type_of(m, ref)) && found)
        return "an input or output would change its format";
    if (burin_is_varying(m, burin_type_of(m, ref)) && s->widths & BURIN_INT8 &&
        burin_info(m, burin_pointee_of(m, ref)).traits & BURIN_HOLDS_INT8)
        return "storage alone allows none in an input or output";
    if (burin_is_narrow_shader_record(m, ref, s->widths))
        return "a shader record that holds them must have a fixed size, and only be loaded from";
    return NULL;
}

static unsigned widths_to_blame(const burin_type_survey *s, burin_ref ref)
{
    const unsigned direct = burin_widths_at(s->m, ref) & s->widths;
    for (unsigned width = 1; !direct && width <= s->widths; width *= 2) {
        if (!(s->widths & width))
            continue;
        const burin_type_survey single = burin_start_survey(s->c, width);
        if (findings_at(&single, ref))
            return width;
    }
    return direct ? direct : s->widths;
}

static bool explain(const burin_type_survey *s, burin_ref ref, const char *reason, char *why,
                    size_t size)
{
    const burin_module *m = s->m;
    if (!reason)
        return false;
    char location[BURIN_MAX_LOCATION_LENGTH];
    burin_format_location(m, ref, location, sizeof location);
    const burin_ref name = burin_at(m, ref)->name;
    snprintf(why, size, "%scannot lower the %s of %s%s%.60s%s: %s", location,
             burin_width_name(widths_to_blame(s, ref)), burin_op_name(m, ref), name ? " '" : "",
             name ? burin_text_of(m, name) : "", name ? "'" : "", reason);
    return true;
}

/* Instructions go first, since they have source lines. */
bool burin_find_obstacle(const burin_type_survey *s, char *why, size_t size)
{
    const burin_module *m = s->m;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (explain(s, ref, instruction_obstacle(s, ref), why, size))
                return true;
    burin_for_declarations(ref, m)
        if (explain(s, ref, declaration_obstacle(s, ref), why, size))
            return true;
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_POINTER &&
            burin_has_flag(m, ref, BURIN_RECURSIVE) &&
            explain(s, ref, obstacle_in(findings_at(s, ref)), why, size))
            return true;
    return false;
}
