/* Legality checks for rules: decides whether a rule that matches may fire. That depends on the
 * module's stages, capabilities, language level and float controls, and on the flags and
 * decorations of each matched instruction. */
#include "analysis/language_level.h"
#include "analysis/nan_tests.h"
#include "passes/opt/algebra/algebra.h"
#include "passes/opt/algebra/internal_arithmetic.h"

/* SPIR-V's FP Fast Math Mode. */
enum {
    NOT_NAN = 0x1,
    NOT_INF = 0x2,
    NO_SIGNED_ZERO = 0x4,
    FAST = 0x10,
    ANY_ROUNDING = 0x8 | 0x10000 | 0x20000 | 0x40000,
};

/* These stages may not change rounding: two render passes must produce the same depth, whatever
 * else their shaders compute. */
enum {
    MAY_WRITE_POSITION = BURIN_RULE_STAGE_VERTEX | BURIN_RULE_STAGE_TESSELLATION |
                         BURIN_RULE_STAGE_GEOMETRY | BURIN_RULE_STAGE_MESH
};

static unsigned stage_of(uint32_t model)
{
    switch (model) {
    case BURIN_EXECUTION_MODEL_VERTEX:
        return BURIN_RULE_STAGE_VERTEX;
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        return BURIN_RULE_STAGE_TESSELLATION;
    case BURIN_EXECUTION_MODEL_GEOMETRY:
        return BURIN_RULE_STAGE_GEOMETRY;
    case BURIN_EXECUTION_MODEL_FRAGMENT:
        return BURIN_RULE_STAGE_FRAGMENT;
    case BURIN_EXECUTION_MODEL_MESH_NV:
    case BURIN_EXECUTION_MODEL_MESH_EXT:
        return BURIN_RULE_STAGE_MESH;
    default:
        return BURIN_RULE_STAGE_COMPUTE;
    }
}

static void apply_capability(burin_rule_permissions *permissions, uint32_t capability)
{
    permissions->integer_widths |= capability == BURIN_CAPABILITY_INT64 ? 64 : 0;
    permissions->float_widths |= capability == BURIN_CAPABILITY_FLOAT64 ? 64 : 0;
    permissions->has_fast_math_flags |= capability == BURIN_CAPABILITY_FLOAT_CONTROLS2;
    /* The float freedoms come from Vulkan, and do not apply to OpenCL kernels. */
    if (capability == BURIN_CAPABILITY_KERNEL)
        permissions->freedoms = 0;
}

static burin_rule_permissions find_permissions(const burin_pass_context *c)
{
    const burin_module *m = c->m;
    const unsigned usable = ~(unsigned)m->storage_only;
    burin_rule_permissions permissions = {
        .is_done = true,
        .freedoms = c->exact_floats ? 0 : BURIN_ALL_FREEDOMS,
        .integer_widths =
            32 | (usable & BURIN_HOLDS_INT8 ? 8 : 0) | (usable & BURIN_HOLDS_INT16 ? 16 : 0),
        .float_widths = 32 | (usable & BURIN_HOLDS_FLOAT16 ? 16 : 0)};
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_CAPABILITY)
            apply_capability(&permissions, burin_literal_arg(m, ref, 0));
        else if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            permissions.stages |= (uint8_t)stage_of(burin_entry_model(m, ref));
    }
    if (permissions.stages & MAY_WRITE_POSITION)
        permissions.freedoms &= (uint8_t)~BURIN_FREE_ROUNDING;
    return permissions;
}

static unsigned freedoms_at(const burin_module *m, const burin_rule_permissions *permissions,
                            unsigned widths)
{
    const burin_float_modes *modes = &m->float_modes;
    unsigned freedoms = permissions->freedoms;
    if (!(widths & ~(unsigned)modes->preserve_denormals))
        freedoms |= BURIN_FREE_NO_FLUSH;
    if (widths & modes->preserve_specials)
        freedoms &= BURIN_FREE_NO_FLUSH;
    if (widths & (modes->round_to_zero | modes->preserve_denormals))
        freedoms &= ~(unsigned)BURIN_FREE_ROUNDING;
    return freedoms;
}

static unsigned freedoms_of_flags(uint32_t flags)
{
    if (flags & FAST)
        return BURIN_ALL_FREEDOMS;
    return BURIN_FREE_NO_FLUSH | (flags & NOT_NAN ? BURIN_FREE_NO_NAN : 0) |
           (flags & NOT_INF ? BURIN_FREE_NO_INF : 0) |
           (flags & NO_SIGNED_ZERO ? BURIN_FREE_NO_SIGNED_ZERO : 0) |
           ((flags & ANY_ROUNDING) == ANY_ROUNDING ? BURIN_FREE_ROUNDING : 0);
}

/* Restricts `freedoms` by the instruction's fast-math mode. Returns false if a decoration changes
 * the result, as a rounding mode does. */
static bool restrict_by_decorations(const burin_module *m, burin_ref ref, unsigned *freedoms)
{
    burin_for_decorations(decoration, m, ref) {
        const uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind == BURIN_DECORATION_FP_FAST_MATH_MODE)
            *freedoms &= freedoms_of_flags(burin_literal_arg(m, decoration, 2));
        else if (kind != BURIN_DECORATION_NO_SIGNED_WRAP &&
                 kind != BURIN_DECORATION_NO_UNSIGNED_WRAP)
            return false;
    }
    return true;
}

static unsigned float_width(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return info.kind == BURIN_CLASS_FLOAT ? info.bits : 0;
}

/* What the matched instructions have in common. */
typedef struct common {
    unsigned freedoms, float_widths;
    bool has_floats, is_exact, is_invariant, is_relaxed;
    burin_ref decorations; /* Of those that compute with floats. */
} common;

static bool intersect(const burin_module *m, burin_ref ref, common *shared)
{
    if (!restrict_by_decorations(m, ref, &shared->freedoms))
        return false;
    if (!burin_op_table[burin_op_of(m, ref)].signature)
        return true;
    const unsigned widths = float_width(m, ref) | float_width(m, burin_arg(m, ref, 0));
    shared->float_widths |= widths;
    shared->is_exact |= burin_has_flag(m, ref, BURIN_EXACT);
    shared->is_invariant |= burin_has_flag(m, ref, BURIN_INVARIANT);
    shared->is_relaxed &= burin_has_flag(m, ref, BURIN_RELAXED);
    if (!widths || (burin_op_of(m, ref) == BURIN_OP_SELECT && !burin_at(m, ref)->decorations))
        return true;
    /* New instructions can carry only one set of fast-math flags. */
    if (shared->has_floats && shared->decorations != burin_at(m, ref)->decorations)
        return false;
    shared->has_floats = true;
    shared->decorations = burin_at(m, ref)->decorations;
    return true;
}

static bool grants_freedoms(const burin_match *match, const common *shared)
{
    const burin_module *m = match->m;
    burin_rule_permissions *permissions = &match->algebra->permissions;
    const unsigned needed = match->rule->freedoms;
    /* Invariant code is never rewritten: whether even an exact rule fires depends on use counts and
     * on the number of rounds. */
    if (shared->is_invariant)
        return false;
    /* With flush-to-zero, Vulkan makes even negation flush, which the proofs do not model. */
    if (shared->float_widths & m->float_modes.flush_denormals)
        return false;
    if (needed & (BURIN_FREE_NO_NAN | BURIN_FREE_NO_INF) && !permissions->has_checked_nan_tests) {
        permissions->has_checked_nan_tests = true;
        if (burin_tests_for_nan(m))
            permissions->freedoms &= BURIN_FREE_NO_SIGNED_ZERO | BURIN_FREE_NO_FLUSH;
    }
    const unsigned granted = shared->freedoms & freedoms_at(m, permissions, shared->float_widths);
    return !(needed & ~(shared->is_exact ? 0 : granted));
}

bool burin_module_allows(const burin_pass_context *c, burin_algebra *algebra,
                         const burin_rule *rule)
{
    burin_rule_permissions *permissions = &algebra->permissions;
    if (burin_feature_sets[rule->needs] & ~algebra->features ||
        burin_feature_sets[rule->excludes] & algebra->features)
        return false;
    if (!permissions->is_done)
        *permissions = find_permissions(c);
    return !(rule->barred_stages & permissions->stages) &&
           (rule->traits & BURIN_RULE_ALWAYS ||
            !(rule->freedoms & ~(permissions->freedoms | BURIN_FREE_NO_FLUSH)));
}

bool burin_is_permitted(burin_match *match)
{
    const burin_rule *rule = match->rule;
    const burin_rule_permissions *permissions = &match->algebra->permissions;
    common shared = {.freedoms = BURIN_ALL_FREEDOMS,
                     .is_relaxed = rule->traits & BURIN_RULE_KEEPS_PRECISION};
    for (unsigned i = 0; i < match->matched_count; i++)
        if (!intersect(match->m, match->matched[i].ref, &shared))
            return false;
    if (!(rule->traits & BURIN_RULE_ALWAYS || grants_freedoms(match, &shared)))
        return false;
    shared.is_exact |= rule->traits & BURIN_RULE_EXACT && !permissions->has_fast_math_flags;
    match->flags = (shared.is_exact ? BURIN_EXACT : 0) |
                   (shared.is_invariant ? BURIN_INVARIANT : 0) |
                   (shared.is_relaxed ? BURIN_RELAXED : 0);
    match->decorations = shared.decorations;
    return true;
}

bool burin_may_compute_with(const burin_match *match, unsigned kind, unsigned bits)
{
    const burin_rule_permissions *permissions = &match->algebra->permissions;
    return kind == BURIN_CLASS_BOOL ||
           bits & (kind == BURIN_CLASS_FLOAT ? permissions->float_widths
                                             : permissions->integer_widths);
}

/* True for the operations to which Vulkan applies DenormPreserve. */
static bool preserves_denormals(burin_op op)
{
    switch (op) {
    case BURIN_OP_SELECT:
    case BURIN_OP_BITCAST:
    case BURIN_OP_FNEG:
    case BURIN_OP_FADD:
    case BURIN_OP_FSUB:
    case BURIN_OP_FMUL:
    case BURIN_OP_DOT:
    case BURIN_OP_F2F:
    case BURIN_OP_FABS:
    case BURIN_OP_FMIN:
    case BURIN_OP_FMAX:
    case BURIN_OP_FCLAMP:
    case BURIN_OP_NMIN:
    case BURIN_OP_NMAX:
    case BURIN_OP_NCLAMP:
    case BURIN_OP_FMIX:
    case BURIN_OP_FMA:
        return true;
    default:
        return burin_op_table[op].signature[0] == 'b';
    }
}

static bool has_matched(const burin_match *match, burin_op op)
{
    for (unsigned i = 0; i < match->matched_count; i++)
        if (burin_rule_op(burin_op_of(match->m, match->matched[i].ref)) == op)
            return true;
    return false;
}

bool burin_may_form(const burin_match *match, burin_op op, const burin_view *first)
{
    const burin_module *m = match->m;
    if (match->rule->traits & BURIN_RULE_ALWAYS || has_matched(match, op))
        return true;
    if (first->kind == BURIN_CLASS_FLOAT && first->bits & m->float_modes.preserve_denormals &&
        !burin_is_internal_arithmetic(op) && !preserves_denormals(op))
        return false;
    return match->rule->needs || burin_allows_level(m, match->w->c->target, burin_level_of_op(op));
}
