/* Replaces the instructions of three AMD extensions by the formulas of their specifications,
 * written with core SPIR-V and SPV_KHR_shader_clock. */
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "passes/passes.h"

#include <string.h>

#define BALLOT "SPV_AMD_shader_ballot"
#define TRINARY "SPV_AMD_shader_trinary_minmax"
#define GCN "SPV_AMD_gcn_shader"

enum { SWIZZLE = 1, SWIZZLE_MASKED, WRITE_INVOCATION, MBCNT };
enum { CUBE_FACE_INDEX = 1, CUBE_FACE_COORD, TIME };
enum { FIRST_OPERAND = 2 };

static bool is_import_of(const burin_module *m, burin_ref ref, const char *name)
{
    return burin_op_of(m, ref) == BURIN_OP_IMPORT &&
           strcmp(burin_text_of(m, burin_arg(m, ref, 0)), name) == 0;
}

static burin_ref operand(const burin_builder *b, burin_ref inst, uint32_t index)
{
    return burin_arg(b->m, inst, FIRST_OPERAND + index);
}

/* Is this operand a scalar or vector of `rows` components of this kind? */
static bool has_operand(const burin_builder *b, burin_ref inst, uint32_t index, bool is_float,
                        unsigned rows)
{
    if (FIRST_OPERAND + index >= burin_arg_count(b->m, inst) ||
        !burin_is_value(b->m, operand(b, inst, index)))
        return false;
    const burin_type_info info = burin_value_info(b->m, operand(b, inst, index));
    return info.rows == rows && !info.columns &&
           (is_float ? info.kind == BURIN_CLASS_FLOAT : burin_is_integer(info));
}

/* Are the first `count` operands numbers like the result? */
static bool has_like_operands(const burin_builder *b, burin_ref inst, uint32_t count)
{
    const burin_type_info info = burin_value_info(b->m, inst);
    for (uint32_t i = 0; i < count; i++)
        if (!has_operand(b, inst, i, info.kind == BURIN_CLASS_FLOAT, info.rows) ||
            burin_value_info(b->m, operand(b, inst, i)).bits != info.bits)
            return false;
    return true;
}

/* Declares what a subgroup operation needs, and returns its scope. */
static burin_ref use_subgroups(const burin_builder *b, uint32_t capability)
{
    burin_require_spirv_1_3(b->m);
    burin_require_capability(b->m, capability);
    return burin_u32(b, BURIN_SCOPE_SUBGROUP);
}

/* Counts the bits of a ballot that belong to lower invocations than this one. */
static burin_ref count_below(burin_builder *b, burin_ref ballot)
{
    const burin_ref scope = use_subgroups(b, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    return burin_subgroup_ballot_bit_count(b, burin_uint_type(b->m, 32, 1), scope,
                                           BURIN_GROUP_EXCLUSIVE_SCAN, ballot);
}

/* Unlike the built-in, this needs no place in any entry point's interface. */
static burin_ref invocation_index(burin_builder *b)
{
    return count_below(b, burin_const_splat(b->m, burin_uint_type(b->m, 32, 4), UINT32_MAX));
}

/* Returns the `value` of invocation `source`, or 0 if that is inactive. */
static burin_ref read_if_active(burin_builder *b, burin_ref value, burin_ref source)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, value);
    const burin_ref scope = use_subgroups(b, BURIN_CAPABILITY_SUBGROUP_SHUFFLE);
    const burin_ref active =
        burin_subgroup_ballot(b, burin_uint_type(m, 32, 4), scope, burin_const_bool(m, true));
    return burin_select(
        b, burin_subgroup_ballot_bit_extract(b, burin_bool_type(m, 1), scope, active, source),
        burin_subgroup_shuffle(b, scope, value, source), burin_const_null(m, type));
}

static burin_ref quad_source(burin_builder *b, burin_ref offsets)
{
    const burin_ref self = invocation_index(b);
    return burin_iadd(b, burin_iand(b, self, burin_u32(b, ~3U)),
                      burin_extract_dynamic(b, offsets, burin_iand(b, self, burin_u32(b, 3))));
}

/* The masks apply within each group of 32 invocations. */
static burin_ref masked_source(burin_builder *b, burin_ref masks)
{
    const burin_ref self = invocation_index(b);
    const burin_ref kept =
        burin_iand(b, self, burin_ior(b, burin_extract(b, masks, 0), burin_u32(b, ~31U)));
    return burin_ixor(b, burin_ior(b, kept, burin_extract(b, masks, 1)),
                      burin_extract(b, masks, 2));
}

/* The specification's mask has 32 bits, and glslang's has 64. */
static burin_ref lower_mbcnt(burin_builder *b, burin_ref mask)
{
    const uint32_t words = burin_value_info(b->m, mask).bits / 32;
    const burin_ref low = burin_cast(b, burin_uint_type(b->m, 32, words), mask);
    const burin_ref high = burin_const_null(b->m, burin_uint_type(b->m, 32, 4 - words));
    return count_below(b, burin_vec(b, low, high));
}

static burin_ref lower_ballot(burin_builder *b, burin_ref inst, uint32_t number)
{
    if (number == MBCNT && has_operand(b, inst, 0, false, 1) &&
        burin_value_info(b->m, operand(b, inst, 0)).bits >= 32)
        return lower_mbcnt(b, operand(b, inst, 0));
    if (!has_like_operands(b, inst, number == WRITE_INVOCATION ? 2 : 1))
        return 0;
    const burin_ref value = operand(b, inst, 0);
    if (number == SWIZZLE && has_operand(b, inst, 1, false, 4))
        return read_if_active(b, value, quad_source(b, operand(b, inst, 1)));
    if (number == SWIZZLE_MASKED && has_operand(b, inst, 1, false, 3))
        return read_if_active(b, value, masked_source(b, operand(b, inst, 1)));
    if (number == WRITE_INVOCATION && has_operand(b, inst, 2, false, 1))
        return burin_select(b, burin_ieq(b, invocation_index(b), operand(b, inst, 2)),
                            operand(b, inst, 1), value);
    return 0;
}

static burin_ref lower_trinary(burin_builder *b, burin_ref inst, uint32_t number)
{
    static const burin_op ops[] = {BURIN_OP_FMIN3, BURIN_OP_UMIN3, BURIN_OP_SMIN3,
                                   BURIN_OP_FMAX3, BURIN_OP_UMAX3, BURIN_OP_SMAX3,
                                   BURIN_OP_FMED3, BURIN_OP_UMED3, BURIN_OP_SMED3};
    const bool is_float = burin_value_info(b->m, inst).kind == BURIN_CLASS_FLOAT;
    if (number - 1 >= sizeof ops / sizeof *ops || !has_like_operands(b, inst, 3) ||
        is_float != (number % 3 == 1))
        return 0;
    return burin_build(b, ops[number - 1], burin_type_of(b->m, inst), operand(b, inst, 0),
                       operand(b, inst, 1), operand(b, inst, 2));
}

/* A direction's components, and which face of a cube it points at. Ties go to z, and then to y. */
typedef struct direction {
    burin_ref value[3], magnitude[3], is_negative[3];
    burin_ref z_is_major, y_beats_x;
} direction;

static direction analyze_direction(burin_builder *b, burin_ref vector)
{
    direction d;
    for (uint32_t i = 0; i < 3; i++) {
        d.value[i] = burin_extract(b, vector, i);
        d.magnitude[i] = burin_fabs(b, d.value[i]);
        d.is_negative[i] = burin_flt(b, d.value[i], burin_float_like(b, d.value[i], 0));
    }
    d.z_is_major = burin_fge(b, d.magnitude[2], burin_fmax(b, d.magnitude[0], d.magnitude[1]));
    d.y_beats_x = burin_fge(b, d.magnitude[1], d.magnitude[0]);
    return d;
}

static burin_ref of_major_axis(burin_builder *b, const direction *d, const burin_ref choices[3])
{
    return burin_select(b, d->z_is_major, choices[2],
                        burin_select(b, d->y_beats_x, choices[1], choices[0]));
}

static burin_ref cube_face_index(burin_builder *b, const direction *d)
{
    burin_ref faces[3];
    for (unsigned i = 0; i < 3; i++)
        faces[i] = burin_select(b, d->is_negative[i], burin_float_like(b, d->value[i], 2 * i + 1),
                                burin_float_like(b, d->value[i], 2 * i));
    return of_major_axis(b, d, faces);
}

static burin_ref cube_face_coord(burin_builder *b, const direction *d)
{
    const burin_ref x = d->value[0];
    const burin_ref z = d->value[2];
    const burin_ref minus_y = burin_fneg(b, d->value[1]);
    const burin_ref minus_z = burin_fneg(b, z);
    burin_ref coords[3];
    coords[0] = burin_vec(b, burin_select(b, d->is_negative[0], z, minus_z), minus_y);
    coords[1] = burin_vec(b, x, burin_select(b, d->is_negative[1], minus_z, z));
    coords[2] = burin_vec(b, burin_select(b, d->is_negative[2], burin_fneg(b, x), x), minus_y);
    const burin_ref coord = of_major_axis(b, d, coords);
    const burin_ref major = burin_splat(b, of_major_axis(b, d, d->magnitude), 2);
    const burin_ref half = burin_float_like(b, coord, 0.5);
    return burin_fadd(b, burin_fmul(b, burin_fdiv(b, coord, major), half), half);
}

static burin_ref lower_gcn(burin_builder *b, burin_ref inst, uint32_t number)
{
    if (number == TIME) {
        burin_require_capability(b->m, BURIN_CAPABILITY_SHADER_CLOCK_KHR);
        burin_require_extension(b->m, "SPV_KHR_shader_clock");
        return burin_read_clock_khr(b, burin_type_of(b->m, inst),
                                    burin_u32(b, BURIN_SCOPE_SUBGROUP));
    }
    if ((number != CUBE_FACE_INDEX && number != CUBE_FACE_COORD) ||
        !has_operand(b, inst, 0, true, 3))
        return 0;
    const direction d = analyze_direction(b, operand(b, inst, 0));
    return number == CUBE_FACE_INDEX ? cube_face_index(b, &d) : cube_face_coord(b, &d);
}

static burin_ref lower_extended(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const burin_ref set = burin_arg(m, inst, 0);
    const uint32_t number = burin_literal_arg(m, inst, 1);
    burin_ref value = 0;
    if (is_import_of(m, set, BALLOT))
        value = lower_ballot(b, inst, number);
    else if (is_import_of(m, set, TRINARY))
        value = lower_trinary(b, inst, number);
    else if (is_import_of(m, set, GCN))
        value = lower_gcn(b, inst, number);
    else
        return 0;
    if (value && !burin_failed(m) && burin_type_of(m, value) == burin_type_of(m, inst))
        return value;
    burin_fail_invalid(m, "instruction %lu of %s is unknown, or has the wrong types",
                       (unsigned long)number, burin_text_of(m, burin_arg(m, set, 0)));
    return 0;
}

/* In Vulkan, the OpGroup forms come only with AMD's extension too. */
static burin_op core_form_of(burin_op op)
{
#define FORMS(name)                                                                                \
    case BURIN_OP_GROUP_##name:                                                                    \
    case BURIN_OP_GROUP_##name##_NON_UNIFORM_AMD:                                                  \
        return BURIN_OP_SUBGROUP_##name
    switch (op) {
        FORMS(IADD);
        FORMS(FADD);
        FORMS(FMIN);
        FORMS(UMIN);
        FORMS(SMIN);
        FORMS(FMAX);
        FORMS(UMAX);
        FORMS(SMAX);
    default:
        return BURIN_OP_NONE;
    }
#undef FORMS
}

static burin_ref lower(burin_builder *b, burin_ref inst, void *state)
{
    (void)state;
    const burin_op core = core_form_of(burin_op_of(b->m, inst));
    if (core == BURIN_OP_NONE)
        return burin_op_of(b->m, inst) == BURIN_OP_EXT_INST ? lower_extended(b, inst) : 0;
    use_subgroups(b, BURIN_CAPABILITY_SUBGROUP_ARITHMETIC);
    burin_change_op(b->m, inst, core);
    return inst;
}

bool burin_lower_amd_extensions(burin_pass_context *c)
{
    static const char *const extensions[] = {BALLOT, TRINARY, GCN};
    burin_module *m = c->m;
    bool changed = burin_replace_each(m, lower, NULL, 0);
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions && !burin_failed(m); i++) {
        changed |= burin_remove_extension(m, extensions[i]);
        burin_for_declarations(ref, m)
            if (is_import_of(m, ref, extensions[i])) {
                burin_undeclare(m, ref);
                changed = true;
            }
    }
    const burin_ref groups = burin_find_capability(m, BURIN_CAPABILITY_GROUPS);
    if (changed && groups && !burin_may_contain(m, BURIN_OP_GROUP_ALL) &&
        !burin_may_contain(m, BURIN_OP_GROUP_ANY) &&
        !burin_may_contain(m, BURIN_OP_GROUP_BROADCAST))
        burin_undeclare(m, groups);
    return changed;
}
