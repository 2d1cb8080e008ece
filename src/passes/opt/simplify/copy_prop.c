/* Copy propagation: makes uses skip the instructions that only move data. An extract reads whatever
 * was inserted or constructed there, and a vector is rebuilt from its sources with one instruction
 * where one is enough. */
#include "ir/components.h"
#include "passes/opt/simplify/simplify.h"

/* Keeps a long chain of inserts from taking quadratic time. */
enum { MAX_STEPS = 32 };

typedef struct gather {
    burin_op op;
    uint32_t count;
    burin_ref args[2 + BURIN_MAX_COMPONENTS];
} gather;

static bool is_undefined(burin_component_source component)
{
    return !component.scalar && !component.vector;
}

static burin_ref as_constant(burin_module *m, burin_ref type,
                             const burin_component_source *components, uint32_t count)
{
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    burin_ref any = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_undefined(components[i]) && burin_op_of(m, components[i].scalar) != BURIN_OP_CONST)
            return 0;
        any = any ? any : components[i].scalar;
    }
    for (uint32_t i = 0; i < count; i++)
        members[i] = components[i].scalar ? components[i].scalar : any;
    return any ? burin_const_composite(m, type, members, count) : burin_undef(m, type);
}

/* Returns the vector whose components, all of them and in order, start this list; or 0. */
static burin_ref whole_vector(const burin_module *m, const burin_component_source *components,
                              uint32_t count)
{
    burin_ref vector = 0;
    for (uint32_t i = 0; i < count && !vector; i++)
        vector = components[i].vector;
    uint32_t width = vector ? burin_value_info(m, vector).rows : 0;
    for (uint32_t i = 0; i < width; i++)
        if (i == count || (!is_undefined(components[i]) &&
                           (components[i].vector != vector || components[i].index != i)))
            return 0;
    return vector;
}

/* An undefined component repeats another, so that no more of a source is demanded. */
static bool plan_shuffle(burin_module *m, const burin_component_source *components, uint32_t count,
                         gather *plan)
{
    *plan = (gather){BURIN_OP_SHUFFLE, 2 + count, {0}};
    burin_ref *sources = plan->args;
    uint32_t spare = 0;
    for (uint32_t i = 0; i < count; i++) {
        burin_ref vector = components[i].vector;
        if (is_undefined(components[i]) ||
            (vector && (vector == sources[0] || vector == sources[1])))
            continue;
        if (!vector || sources[1])
            return false;
        spare = sources[0] ? spare : components[i].index;
        sources[sources[0] != 0] = vector;
    }
    sources[1] = sources[1] ? sources[1] : sources[0];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset =
            components[i].vector == sources[0] ? 0 : burin_value_info(m, sources[0]).rows;
        plan->args[2 + i] =
            burin_literal(m, components[i].vector ? offset + components[i].index : spare);
    }
    return true;
}

static bool plan_construct(const burin_module *m, const burin_component_source *components,
                           uint32_t count, gather *plan)
{
    *plan = (gather){BURIN_OP_CONSTRUCT, 0, {0}};
    for (uint32_t i = 0; i < count;) {
        burin_ref run = whole_vector(m, components + i, count - i);
        burin_ref piece = run ? run : components[i].scalar;
        if (!piece)
            return false;
        plan->args[plan->count++] = piece;
        i += burin_value_info(m, piece).rows;
    }
    return true;
}

static burin_ref follow_plan(burin_module *m, burin_ref ref, const gather *plan)
{
    bool is_same = burin_op_of(m, ref) == plan->op && burin_arg_count(m, ref) == plan->count;
    for (uint32_t i = 0; is_same && i < plan->count; i++)
        is_same = burin_arg(m, ref, i) == plan->args[i];
    if (is_same)
        return 0;
    burin_morph(m, ref, plan->op);
    for (uint32_t i = 0; i < plan->count; i++)
        burin_append(m, ref, plan->args[i]);
    return ref;
}

static burin_ref regather(burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref);
    const uint32_t count = burin_info(m, type).rows;
    burin_component_source components[BURIN_MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++) {
        components[i] = burin_trace_component(m, ref, i);
        if (components[i].vector == ref)
            return 0;
    }
    burin_ref constant = as_constant(m, type, components, count);
    if (constant)
        return constant;
    burin_ref whole = whole_vector(m, components, count);
    if (whole && burin_type_of(m, whole) == type)
        return whole;
    gather plan;
    return plan_shuffle(m, components, count, &plan) || plan_construct(m, components, count, &plan)
               ? follow_plan(m, ref, &plan)
               : 0;
}

/* True for an extract that has the first `length` operands of `model`, and one more. */
static bool extends_path(const burin_module *m, burin_ref ref, burin_ref model, uint32_t length)
{
    if (burin_op_of(m, ref) != BURIN_OP_EXTRACT || burin_arg_count(m, ref) != length + 1)
        return false;
    for (uint32_t i = 0; i < length; i++)
        if (burin_arg(m, ref, i) != burin_arg(m, model, i))
            return false;
    return true;
}

/* Simplifies a construct of all the members of one aggregate, in order, to that aggregate. */
static burin_ref reassemble(burin_module *m, burin_ref construct)
{
    const burin_ref first = burin_arg(m, construct, 0);
    const uint32_t count = burin_arg_count(m, construct);
    if (!count || burin_op_of(m, first) != BURIN_OP_EXTRACT || burin_arg_count(m, first) < 2 ||
        count != burin_member_count(m, burin_type_of(m, construct)))
        return 0;
    const uint32_t length = burin_arg_count(m, first) - 1;
    for (uint32_t i = 0; i < count; i++)
        if (!extends_path(m, burin_arg(m, construct, i), first, length) ||
            burin_literal_arg(m, burin_arg(m, construct, i), length) != i)
            return 0;
    burin_ref type = burin_type_of(m, burin_arg(m, first, 0));
    for (uint32_t i = 1; i < length; i++)
        type = burin_member_type(m, type, burin_literal_arg(m, first, i));
    if (type != burin_type_of(m, construct))
        return 0;
    burin_morph(m, construct, BURIN_OP_EXTRACT);
    burin_append_from(m, construct, first, 0);
    burin_truncate(m, construct, length);
    return construct;
}

/* The state of an extract's search: its indices from `next` on still apply to `source`. */
typedef struct search {
    burin_ref extract, source;
    uint32_t next;
} search;

static bool pass_insert(const burin_module *m, search *s)
{
    uint32_t next = s->next;
    for (uint32_t i = 2; i < burin_arg_count(m, s->source); i++, next++) {
        if (next == burin_arg_count(m, s->extract))
            return false;
        if (burin_arg(m, s->source, i) != burin_arg(m, s->extract, next)) {
            s->source = burin_arg(m, s->source, 1);
            return true;
        }
    }
    *s = (search){s->extract, burin_arg(m, s->source, 0), next};
    return true;
}

/* The two sides differ in layout, which matters only if the part does. */
static bool pass_logical_copy(const burin_module *m, search *s)
{
    burin_ref original = burin_arg(m, s->source, 0);
    burin_ref type = burin_type_of(m, original);
    for (uint32_t i = s->next; i < burin_arg_count(m, s->extract); i++)
        type = burin_member_type(m, type, burin_literal_arg(m, s->extract, i));
    if (type != burin_type_of(m, s->extract))
        return false;
    s->source = original;
    return true;
}

static bool search_further(burin_module *m, search *s)
{
    uint32_t index = burin_literal_arg(m, s->extract, s->next);
    burin_ref type = burin_type_of(m, s->source);
    if (index >= burin_member_count(m, type) || burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR)
        return false;
    burin_ref member = 0;
    switch (burin_op_of(m, s->source)) {
    case BURIN_OP_INSERT:
        return pass_insert(m, s);
    case BURIN_OP_COPY_LOGICAL:
        return pass_logical_copy(m, s);
    case BURIN_OP_CONSTRUCT:
        member = burin_arg(m, s->source, index);
        break;
    default:
        member = burin_const_member(m, s->source, index);
    }
    if (member)
        *s = (search){s->extract, member, s->next + 1};
    return member != 0;
}

static burin_ref extract_component(burin_module *m, search s)
{
    burin_ref type = burin_type_of(m, s.extract);
    burin_component_source component =
        burin_trace_component(m, s.source, burin_literal_arg(m, s.extract, s.next));
    if (component.scalar || !component.vector)
        return component.scalar ? component.scalar : burin_undef(m, type);
    gather plan = {BURIN_OP_EXTRACT, 2, {component.vector, burin_literal(m, component.index)}};
    return follow_plan(m, s.extract, &plan);
}

static burin_ref forward_extract(burin_module *m, burin_ref extract)
{
    const uint32_t count = burin_arg_count(m, extract);
    search s = {extract, burin_arg(m, extract, 0), 1};
    for (unsigned steps = 0; steps < MAX_STEPS && s.next < count && search_further(m, &s);)
        steps++;
    if (s.next == count)
        return s.source;
    burin_ref type = burin_type_of(m, s.source);
    if (burin_is_vector(burin_info(m, type)) && burin_is_plain_data(m, type))
        return extract_component(m, s);
    bool merges = burin_op_of(m, s.source) == BURIN_OP_EXTRACT && burin_member_count(m, type);
    if (!merges && s.source == burin_arg(m, extract, 0))
        return 0;

    burin_ref old = burin_duplicate(m, extract);
    burin_truncate(m, extract, 0);
    if (merges)
        burin_append_from(m, extract, s.source, 0);
    else
        burin_append(m, extract, s.source);
    burin_append_from(m, extract, old, s.next);
    return extract;
}

/* True if a value is not made of others in any way that this file could look through. */
static bool is_opaque(const burin_module *m, burin_ref value)
{
    return !burin_has_flag(m, value, BURIN_GLOBAL) && !burin_is_undef(m, value) &&
           burin_category_of(burin_op_of(m, value)) != BURIN_CATEGORY_COMPOSITE;
}

/* Does the shuffle pick from one opaque vector, and not just copy it? */
static bool is_minimal_swizzle(const burin_module *m, burin_ref shuffle)
{
    const burin_ref *args = burin_args(m, shuffle);
    const uint32_t count = burin_arg_count(m, shuffle) - 2;
    const uint32_t width = burin_value_info(m, args[0]).rows;
    uint32_t moved = count ^ width;
    bool is_inside = true;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = args[2 + i] - burin_small_literal(0);
        moved |= index ^ i;
        is_inside &= index < width;
    }
    return args[0] == args[1] && is_opaque(m, args[0]) && is_inside && moved;
}

/* Does the construct join opaque values and constant scalars, with a scalar among them? */
static bool is_minimal_construct(const burin_module *m, burin_ref construct)
{
    bool has_scalar = false;
    bool has_opaque = false;
    burin_for_args(arg, m, construct) {
        const bool is_constant = burin_op_of(m, *arg) == BURIN_OP_CONST;
        if (!is_constant && !is_opaque(m, *arg))
            return false;
        has_scalar |= burin_is_scalar(burin_value_info(m, *arg));
        has_opaque |= !is_constant;
    }
    return has_scalar && has_opaque;
}

bool burin_moves_minimally(const burin_module *m, burin_ref ref)
{
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_EXTRACT:
        return burin_arg_count(m, ref) == 2 && is_opaque(m, burin_arg(m, ref, 0)) &&
               burin_op_of(m, burin_arg(m, ref, 0)) != BURIN_OP_COPY_LOGICAL;
    case BURIN_OP_SHUFFLE:
        return is_minimal_swizzle(m, ref);
    case BURIN_OP_CONSTRUCT:
        return is_minimal_construct(m, ref);
    default:
        return false;
    }
}

burin_ref burin_forward_copies(burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    switch (op) {
    case BURIN_OP_COPY:
        return burin_arg(m, ref, 0);
    case BURIN_OP_EXTRACT:
        return forward_extract(m, ref);
    case BURIN_OP_SELECT:
        return burin_arg(m, ref, 1) == burin_arg(m, ref, 2) ? burin_arg(m, ref, 1) : 0;
    case BURIN_OP_CONSTRUCT:
    case BURIN_OP_INSERT:
    case BURIN_OP_SHUFFLE:
        if (!burin_is_plain_data(m, burin_type_of(m, ref)))
            return 0;
        if (burin_is_vector(burin_value_info(m, ref)))
            return regather(m, ref);
        return op == BURIN_OP_CONSTRUCT ? reassemble(m, ref) : 0;
    case BURIN_OP_IMAGE:
    case BURIN_OP_COPY_LOGICAL: {
        burin_ref wrapped = burin_arg(m, ref, 0);
        bool undoes =
            burin_op_of(m, wrapped) == (op == BURIN_OP_IMAGE ? BURIN_OP_SAMPLED_IMAGE : op);
        burin_ref original = undoes ? burin_arg(m, wrapped, 0) : 0;
        return original && burin_type_of(m, original) == burin_type_of(m, ref) ? original : 0;
    }
    default:
        return 0;
    }
}
