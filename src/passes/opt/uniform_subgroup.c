/* opt-uniform-subgroup: does once what a whole subgroup would do alike.
 *
 * A reduction or scan of a uniform value follows from how many invocations it spans. Atomics of one
 * subgroup at one address may take effect in any order, so also one directly after another: a
 * single atomic then applies their total, and a scan gives each invocation what it would have
 * found. */
#include "analysis/alias.h"
#include "analysis/divergence.h"
#include "analysis/pointers.h"
#include "analysis/uses.h"
#include "ir/built_ins.h"
#include "ir/capabilities.h"
#include "ir/entry_points.h"
#include "ir/ops_seen.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/subgroups.h"
#include "passes/passes.h"

enum { ATOMIC_POINTER, ATOMIC_SCOPE, ATOMIC_SEMANTICS, ATOMIC_VALUE };

typedef struct optimizer {
    burin_pass_context *c;
    bool folds_scans, joins_atomics;
    burin_divergence divergence;
    burin_use_counts uses;
    burin_ref lone_until; /* The `else` of a branch that one invocation takes, while inside it. */
} optimizer;

static burin_ref count_lanes(burin_builder *b, uint32_t operation)
{
    burin_module *m = b->m;
    const burin_ref scope = burin_u32(b, BURIN_SCOPE_SUBGROUP);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    const burin_ref active =
        burin_subgroup_ballot(b, burin_uint_type(m, 32, 4), scope, burin_const_bool(m, true));
    return burin_subgroup_ballot_bit_count(b, burin_uint_type(m, 32, 1), scope, operation, active);
}

/* Returns the sum of `count` copies of a value. */
static burin_ref times(burin_builder *b, burin_ref value, burin_ref count)
{
    const burin_ref type = burin_type_of(b->m, value);
    const burin_type_info info = burin_info(b->m, type);
    count = burin_splat(b, count, info.rows);
    if (info.kind == BURIN_CLASS_FLOAT)
        return burin_fmul(b, value, burin_u2f(b, type, count));
    if (info.bits != 32)
        count = burin_u2u(b, burin_uint_type(b->m, info.bits, info.rows), count);
    return burin_imul(b, value, count);
}

/* The operations for which combining a value with itself gives the value. A float minimum may come
 * back flushed, as it may from any arithmetic. */
static bool is_idempotent(burin_op combine)
{
    return combine != BURIN_OP_IADD && combine != BURIN_OP_FADD && combine != BURIN_OP_IMUL &&
           combine != BURIN_OP_FMUL && combine != BURIN_OP_IXOR && combine != BURIN_OP_BNE;
}

/* Returns the reduction or scan of a uniform value, or 0 if arithmetic does not give it. */
static burin_ref scan_of_uniform(burin_builder *b, burin_op combine, uint32_t operation,
                                 burin_ref value)
{
    const bool is_exclusive = operation == BURIN_GROUP_EXCLUSIVE_SCAN;
    if (is_idempotent(combine) && !is_exclusive)
        return value;
    if (combine == BURIN_OP_IMUL || combine == BURIN_OP_FMUL ||
        operation == BURIN_GROUP_CLUSTERED_REDUCE)
        return 0;
    burin_ref count = count_lanes(b, operation);
    if (combine == BURIN_OP_IADD || (combine == BURIN_OP_FADD && !is_exclusive))
        return times(b, value, count);
    if (combine == BURIN_OP_IXOR || combine == BURIN_OP_BNE)
        count = burin_iand(b, count, burin_u32(b, 1));
    /* An infinity times no invocations would be a NaN. */
    const burin_ref total = combine == BURIN_OP_FADD ? times(b, value, count) : value;
    return burin_select(b, burin_ine(b, count, burin_u32(b, 0)), total,
                        burin_identity_of(b->m, combine, burin_type_of(b->m, value)));
}

static burin_ref fold_scan(const optimizer *o, burin_builder *b, burin_ref scan)
{
    burin_module *m = b->m;
    const burin_ref value = burin_arg(m, scan, BURIN_SCAN_VALUE);
    const burin_type_info info = burin_value_info(m, value);
    if (burin_is_divergent(&o->divergence, value) || !info.rows ||
        burin_type_of(m, value) != burin_type_of(m, scan) ||
        (info.kind == BURIN_CLASS_FLOAT && burin_is_exact(o->c, scan)))
        return 0;
    return scan_of_uniform(b, burin_combining_op(burin_op_of(m, scan)),
                           burin_literal_arg(m, scan, BURIN_SCAN_OPERATION), value);
}

/* Returns the reduction that joins the operands of an atomic, or BURIN_OP_NONE. */
static burin_op reduction_for(burin_op atomic)
{
    static const uint16_t rows[][2] = {
        {BURIN_OP_ATOMIC_IADD, BURIN_OP_SUBGROUP_IADD},
        {BURIN_OP_ATOMIC_ISUB, BURIN_OP_SUBGROUP_IADD},
        {BURIN_OP_ATOMIC_IINCREMENT, BURIN_OP_SUBGROUP_IADD},
        {BURIN_OP_ATOMIC_IDECREMENT, BURIN_OP_SUBGROUP_IADD},
        {BURIN_OP_ATOMIC_SMIN, BURIN_OP_SUBGROUP_SMIN},
        {BURIN_OP_ATOMIC_UMIN, BURIN_OP_SUBGROUP_UMIN},
        {BURIN_OP_ATOMIC_SMAX, BURIN_OP_SUBGROUP_SMAX},
        {BURIN_OP_ATOMIC_UMAX, BURIN_OP_SUBGROUP_UMAX},
        {BURIN_OP_ATOMIC_AND, BURIN_OP_SUBGROUP_BITWISE_AND},
        {BURIN_OP_ATOMIC_OR, BURIN_OP_SUBGROUP_BITWISE_OR},
        {BURIN_OP_ATOMIC_XOR, BURIN_OP_SUBGROUP_BITWISE_XOR},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i][0] == atomic)
            return (burin_op)rows[i][1];
    return BURIN_OP_NONE;
}

/* One that orders memory does so for its own invocation, which another cannot stand in for. */
static bool can_join(const optimizer *o, burin_ref atomic)
{
    enum {
        ORDERS = BURIN_SEMANTICS_ACQUIRE | BURIN_SEMANTICS_RELEASE |
                 BURIN_SEMANTICS_ACQUIRE_RELEASE | BURIN_SEMANTICS_SEQUENTIAL |
                 BURIN_SEMANTICS_VOLATILE
    };
    const burin_module *m = o->c->m;
    const burin_ref pointer = burin_arg(m, atomic, ATOMIC_POINTER);
    uint32_t semantics = 0;
    return reduction_for(burin_op_of(m, atomic)) != BURIN_OP_NONE &&
           burin_value_info(m, atomic).bits == 32 && !burin_is_divergent(&o->divergence, pointer) &&
           !(burin_mode_of(m, pointer) & (BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE)) &&
           burin_known_index(m, burin_arg(m, atomic, ATOMIC_SEMANTICS), &semantics) &&
           !(semantics & ORDERS) &&
           !burin_is_decorated_anywhere(m, burin_root_of(m, pointer), BURIN_DECORATION_VOLATILE);
}

static burin_ref scan_operands(const optimizer *o, burin_builder *b, burin_op reduction,
                               uint32_t operation, burin_ref value)
{
    burin_module *m = b->m;
    if (burin_has_flag(m, value, BURIN_GLOBAL) || !burin_is_divergent(&o->divergence, value))
        return scan_of_uniform(b, burin_combining_op(reduction), operation, value);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_ARITHMETIC);
    return burin_build(b, reduction, burin_type_of(m, value), burin_u32(b, BURIN_SCOPE_SUBGROUP),
                       burin_literal(m, operation), value);
}

/* Ends an `if` whose first arm gives `value`, which may be 0 for none. */
static burin_ref end_if_with(burin_builder *b, burin_ref value)
{
    if (value) {
        burin_yield(b, value);
        burin_else(b);
        burin_yield(b, burin_int_like(b, value, 0));
    }
    return burin_end_if(b);
}

/* Returns the invocation's own result, or 0 if none is wanted. */
static burin_ref build_joined(const optimizer *o, burin_builder *b, burin_ref atomic)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, atomic);
    const burin_op reduction = reduction_for(op);
    const bool subtracts = op == BURIN_OP_ATOMIC_ISUB || op == BURIN_OP_ATOMIC_IDECREMENT;
    const bool has_value = burin_arg_count(m, atomic) > ATOMIC_VALUE;
    const bool is_used = burin_use_count(&o->uses, atomic);
    const burin_ref value =
        has_value ? burin_arg(m, atomic, ATOMIC_VALUE) : burin_int_like(b, atomic, 1);
    const burin_ref scope = burin_u32(b, BURIN_SCOPE_SUBGROUP);
    const burin_ref total = scan_operands(o, b, reduction, BURIN_GROUP_REDUCE, value);

    burin_begin_if(b, burin_subgroup_elect(b, burin_bool_type(m, 1), scope));
    const burin_ref joined = burin_duplicate(m, atomic);
    if (!has_value)
        burin_change_op(m, joined, subtracts ? BURIN_OP_ATOMIC_ISUB : BURIN_OP_ATOMIC_IADD);
    burin_truncate(m, joined, ATOMIC_VALUE);
    burin_append(m, joined, total);
    burin_insert_before(m, joined, b->before);
    const burin_ref found = end_if_with(b, is_used ? joined : 0);
    if (!is_used)
        return 0;
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP_BALLOT);
    return burin_alu(b, subtracts ? BURIN_OP_ISUB : burin_combining_op(reduction),
                     burin_subgroup_broadcast_first(b, scope, found),
                     scan_operands(o, b, reduction, BURIN_GROUP_EXCLUSIVE_SCAN, value));
}

/* A helper's atomic has no effect, so it may neither add to the total nor be elected. */
static burin_ref join_atomics(const optimizer *o, burin_builder *b, burin_ref atomic)
{
    burin_module *m = b->m;
    const bool has_helpers = burin_may_be_stage(m, BURIN_EXECUTION_MODEL_FRAGMENT);
    burin_require_spirv_1_3(m);
    burin_require_capability(m, BURIN_CAPABILITY_SUBGROUP);
    if (has_helpers) {
        burin_require_demote(m);
        burin_begin_if(b, burin_not(b, burin_is_helper_invocation_ext(b, burin_bool_type(m, 1))));
    }
    burin_ref result = build_joined(o, b, atomic);
    if (has_helpers)
        result = end_if_with(b, result);
    /* Debug info may still name it. */
    return result ? result : burin_undef(m, burin_type_of(m, atomic));
}

/* A guess, which only saves work: the shader has already picked one invocation. */
static bool picks_one(const optimizer *o, burin_ref condition)
{
    const burin_module *m = o->c->m;
    const burin_op op = burin_op_of(m, condition);
    return op == BURIN_OP_SUBGROUP_ELECT ||
           (op == BURIN_OP_IEQ &&
            burin_is_divergent(&o->divergence, burin_arg(m, condition, 0)) !=
                burin_is_divergent(&o->divergence, burin_arg(m, condition, 1)) &&
            burin_op_of(m, burin_arg(m, condition, 0)) != BURIN_OP_IAND);
}

static burin_ref optimize(burin_builder *b, burin_ref inst, void *state)
{
    optimizer *o = state;
    const burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (inst == o->lone_until)
        o->lone_until = 0;
    if (op == BURIN_OP_IF && !o->lone_until && picks_one(o, burin_arg(m, inst, 0)))
        o->lone_until = burin_peer(m, inst);
    if (o->folds_scans && burin_is_plain_scan(m, inst))
        return fold_scan(o, b, inst);
    if (o->joins_atomics && !o->lone_until && burin_category_of(op) == BURIN_CATEGORY_ATOMIC &&
        can_join(o, inst))
        return join_atomics(o, b, inst);
    return 0;
}

/* Only these stages are sure to have subgroups, and only a fragment shader may ask for helpers. */
static bool has_subgroups_to_join(burin_module *m)
{
    if (m->stages_seen == burin_stage_bit(BURIN_EXECUTION_MODEL_FRAGMENT))
        return true;
    const uint64_t workgroups = burin_stage_bit(BURIN_EXECUTION_MODEL_GL_COMPUTE) |
                                burin_stage_bit(BURIN_EXECUTION_MODEL_TASK_EXT) |
                                burin_stage_bit(BURIN_EXECUTION_MODEL_MESH_EXT);
    uint32_t sides[3];
    return m->stages_seen && !(m->stages_seen & ~workgroups) &&
           !(burin_largest_workgroup(m, sides) && sides[0] == 1 && sides[1] == 1 && sides[2] == 1);
}

bool burin_opt_uniform_subgroup(burin_pass_context *c,
                                const burin_opt_uniform_subgroup_options *options)
{
    burin_module *m = c->m;
    optimizer o = {
        .c = c,
        .folds_scans =
            options->scans && burin_may_contain_category(m, BURIN_CATEGORY_SUBGROUP_ARITHMETIC),
        .joins_atomics = options->atomics && burin_may_contain_category(m, BURIN_CATEGORY_ATOMIC) &&
                         has_subgroups_to_join(m),
    };
    if (!o.folds_scans && !o.joins_atomics)
        return false;
    o.divergence = burin_find_divergence(m, (burin_divergence_query){0});
    if (o.joins_atomics)
        o.uses = burin_count_uses(m);
    return burin_replace_each(m, optimize, &o, BURIN_INHERIT_NO_NAME);
}
