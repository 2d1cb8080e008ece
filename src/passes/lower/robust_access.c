/* Keeps every access inside its array, buffer or image. Each index is clamped to its own array's
 * length, so no sum of offsets is formed that could wrap.
 *
 * A pointer may also have a condition, which those made from it inherit, and a load, store or
 * atomic through it runs only if that holds. With method=guard it is that nothing was clamped.
 * Otherwise it is only that a runtime array has an element to clamp to. */
#include "passes/lower/robust_access.h"

#include "analysis/alias.h"
#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "ir/image_types.h"
#include "ir/intrinsics.h"
#include "ir/rewrite.h"
#include "passes/passes.h"
#include "target/target.h"

enum { MAX_TYPES_SEARCHED = 256 };

typedef struct bounding {
    unsigned accesses; /* Of BURIN_CHECKED_NAMES. */
    bool guards;
    uint32_t count;        /* Of the refs that the module had. */
    burin_ref *conditions; /* By pointer. */
} bounding;

static burin_ref widen(burin_builder *b, burin_ref value, unsigned bits, bool is_signed)
{
    const burin_type_info info = burin_value_info(b->m, value);
    if (info.bits >= bits)
        return value;
    return is_signed ? burin_s2s(b, burin_sint_type(b->m, bits, info.rows), value)
                     : burin_u2u(b, burin_uint_type(b->m, bits, info.rows), value);
}

burin_ref burin_clamp_index(burin_builder *b, burin_ref index, burin_ref count,
                            burin_ref *is_inside)
{
    burin_module *m = b->m;
    const unsigned flags = burin_at(m, index)->flags & BURIN_NON_UNIFORM;
    const unsigned count_bits = burin_value_info(m, count).bits;
    index = widen(b, index, count_bits > 32 ? count_bits : 32, true);
    const burin_ref type = burin_type_of(m, index);
    const burin_type_info info = burin_info(m, type);
    const burin_ref one = burin_int_like(b, index, 1);
    burin_ref last = 0;
    if (burin_op_of(m, count) == BURIN_OP_CONST) {
        last = burin_const(m, type, burin_const_bits(m, count) - 1);
        count = burin_const(m, type, burin_const_bits(m, count));
    } else {
        count = burin_cast(b, type, widen(b, count, info.bits, false));
        last = burin_isub(b, burin_umax(b, count, one), one);
    }
    const burin_ref clamped =
        burin_umin(b, burin_smax(b, index, burin_int_like(b, index, 0)), last);
    burin_set_flag(m, clamped, flags);
    if (is_inside)
        *is_inside = burin_ult(b, index, count);
    if (is_inside && info.rows > 1)
        *is_inside = burin_all(b, *is_inside);
    return clamped;
}

static burin_ref condition_of(const bounding *s, burin_ref pointer)
{
    return burin_is_ref(pointer) && pointer < s->count ? s->conditions[pointer] : 0;
}

/* Its operands are a type, the pointer that is taken to lead to that, and then the indices. */
static bool is_untyped_chain(burin_op op)
{
    return op == BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR ||
           op == BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR;
}

static burin_ref refuse_runtime_array(burin_module *m)
{
    burin_fail_unsupported(m, "cannot bound an index into a runtime array whose buffer is not "
                              "known there; inline the module first");
    return 0;
}

/* True if the chain's first index picks a member of a block, which it stores in `*member`. */
static bool picks_member(const burin_module *m, burin_ref chain, uint32_t *member)
{
    return is_untyped_chain(burin_op_of(m, chain)) && burin_arg_count(m, chain) > 2 &&
           burin_op_of(m, burin_arg(m, chain, 0)) == BURIN_OP_TYPE_STRUCT &&
           burin_known_index(m, burin_arg(m, chain, 2), member);
}

static burin_ref untyped_runtime_length(burin_builder *b, burin_ref chain, uint32_t at)
{
    burin_module *m = b->m;
    const burin_ref type = burin_arg(m, chain, 0);
    const burin_ref base = burin_arg(m, chain, 1);
    uint32_t member = 0;
    /* The chain before may have chosen the array from its block, as an array of the same type. */
    if (at == 2 && picks_member(m, base, &member) && burin_arg_count(m, base) == 3 &&
        burin_member_type(m, burin_arg(m, base, 0), member) == type)
        return untyped_runtime_length(b, base, 3);
    if (at == 3 && picks_member(m, chain, &member))
        return burin_untyped_array_length_khr(b, burin_uint_type(m, 32, 1), type, base, member);
    return at == 2 && burin_is_variable(m, base) ? 0 : refuse_runtime_array(m);
}

/* What the operands of a deref before `end` lead to. */
static burin_ref prefix_of(burin_builder *b, burin_ref deref, uint32_t end)
{
    burin_ref pointer = burin_arg(b->m, deref, 0);
    for (uint32_t i = 1; i < end; i++) {
        pointer = burin_deref(b, pointer, burin_arg(b->m, deref, i));
        burin_set_flag(b->m, pointer, burin_at(b->m, deref)->flags & BURIN_NON_UNIFORM);
    }
    return pointer;
}

/* Of the runtime array that operand `at` of the deref indexes. 0 if it is an array of descriptors,
 * or lies behind a device address, since neither has a length to ask for. */
static burin_ref runtime_length(burin_builder *b, burin_ref deref, uint32_t at)
{
    burin_module *m = b->m;
    if (!(burin_mode_of(m, deref) & BURIN_ROBUST_MODES))
        return 0;
    if (is_untyped_chain(burin_op_of(m, deref)))
        return untyped_runtime_length(b, deref, at);
    /* The index before, which may be another deref's, chose the array from its block. */
    while (at == 1 && burin_narrows_pointer(burin_op_of(m, burin_arg(m, deref, 0)))) {
        deref = burin_arg(m, deref, 0);
        at = burin_arg_count(m, deref);
    }
    uint32_t member = 0;
    if (at > 1 && burin_known_index(m, burin_arg(m, deref, at - 1), &member))
        return burin_array_length(b, burin_uint_type(m, 32, 1), prefix_of(b, deref, at - 1),
                                  member);
    return burin_is_variable(m, burin_arg(m, deref, 0)) ? 0 : refuse_runtime_array(m);
}

static burin_ref length_of(burin_builder *b, burin_ref type, burin_ref deref, uint32_t at)
{
    const burin_module *m = b->m;
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return burin_arg(m, type, 1);
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_MATRIX:
        return burin_u32(b, burin_member_count(m, type));
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
        return runtime_length(b, deref, at);
    default:
        return 0;
    }
}

static bool is_known_inside(const burin_module *m, burin_ref type, burin_ref index)
{
    uint32_t known = 0;
    return burin_known_index(m, index, &known) &&
           (known < burin_known_length(m, type) ||
            (!known && burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY));
}

static bool bound_deref(burin_builder *b, const bounding *s, burin_ref deref)
{
    burin_module *m = b->m;
    const bool is_untyped = is_untyped_chain(burin_op_of(m, deref));
    const burin_ref base = burin_arg(m, deref, is_untyped);
    const bool is_buffer = burin_mode_of(m, deref) & BURIN_ROBUST_MODES &&
                           burin_storage_of(m, deref) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    burin_ref condition = condition_of(s, base);
    burin_ref type = is_untyped ? burin_arg(m, deref, 0) : burin_pointee_of(m, base);
    bool changed = false;
    for (uint32_t i = 1U + is_untyped; i < burin_arg_count(m, deref) && type && !burin_failed(m);
         i++) {
        const burin_ref index = burin_arg(m, deref, i);
        const bool is_wanted =
            s->accesses & (is_buffer ? BURIN_CHECKED_BUFFERS : BURIN_CHECKED_ARRAYS);
        const burin_ref length =
            is_wanted && !is_known_inside(m, type, index) ? length_of(b, type, deref, i) : 0;
        burin_ref may_run = 0;
        if (length)
            burin_set_arg(
                m, deref, i,
                burin_clamp_index(b, index, length, is_buffer && s->guards ? &may_run : NULL));
        if (length && !may_run && burin_op_of(m, type) == BURIN_OP_TYPE_RUNTIME_ARRAY)
            may_run = burin_ine(b, length, burin_u32(b, 0));
        condition = burin_both(b, condition, may_run);
        changed |= length != 0;
        uint32_t member = 0;
        burin_known_index(m, index, &member);
        type = burin_member_type(m, type, member);
    }
    s->conditions[deref] = condition;
    return changed;
}

/* A device address has no null constant. */
static bool has_zero(const burin_module *m, burin_ref type, uint32_t *budget)
{
    if (!*budget || burin_is_pointer_type(m, type))
        return false;
    --*budget;
    burin_for_args(member, m, type)
        if (burin_is(m, *member, BURIN_IS_TYPE) && !has_zero(m, *member, budget))
            return false;
    return true;
}

/* Converts between a type that may only be stored and the same at 32 bits, which can be merged. */
static burin_ref resize(burin_builder *b, burin_ref value, unsigned bits)
{
    const burin_type_info info = burin_value_info(b->m, value);
    if (info.bits == bits)
        return value;
    const burin_ref type =
        burin_vector_type(b->m, burin_scalar_type(b->m, info.kind, bits), info.rows);
    if (info.kind == BURIN_CLASS_FLOAT)
        return burin_f2f(b, type, value);
    return info.kind == BURIN_CLASS_SINT ? burin_s2s(b, type, value) : burin_u2u(b, type, value);
}

/* Runs the access only under the condition. One whose result has no zero just stays clamped. */
static burin_ref guard(burin_builder *b, burin_ref access, burin_ref condition)
{
    burin_module *m = b->m;
    const burin_ref type = burin_is_value(m, access) ? burin_type_of(m, access) : 0;
    const burin_type_info info = type ? burin_info(m, type) : (burin_type_info){0};
    const bool is_narrow = type && burin_is_storage_only(m, type) && info.rows && !info.columns;
    uint32_t budget = MAX_TYPES_SEARCHED;
    if (!condition ||
        (type && !is_narrow && (!burin_is_plain_data(m, type) || !has_zero(m, type, &budget))))
        return access;
    burin_begin_if(b, condition);
    burin_ref value = burin_duplicate(m, access);
    burin_insert_before(m, value, b->before);
    if (!type) {
        burin_end_if(b);
        burin_remove(m, access);
        return access;
    }
    value = is_narrow ? resize(b, value, 32) : value;
    burin_yield(b, value);
    burin_else(b);
    burin_yield(b, burin_addresses_texel(burin_op_of(m, access)) && !is_narrow
                       ? burin_missing_texel(m, access)
                       : burin_const_null(m, burin_type_of(m, value)));
    value = burin_end_if(b);
    return is_narrow ? resize(b, value, info.bits) : value;
}

static burin_ref bound_image_access(burin_builder *b, const bounding *s, burin_ref access)
{
    burin_module *m = b->m;
    const burin_ref image = burin_addressed_image(m, access);
    if (burin_op_of(m, image) != BURIN_OP_TYPE_IMAGE)
        return 0;
    const uint32_t dim = burin_literal_arg(m, image, BURIN_IMAGE_DIM);
    if (dim > BURIN_DIM_BUFFER ||
        !(s->accesses & (dim == BURIN_DIM_BUFFER ? BURIN_CHECKED_TEXELS : BURIN_CHECKED_IMAGES)))
        return 0;
    const burin_ref condition = burin_bound_texel(b, access, s->guards);
    /* An image always has a texel to clamp to, so reading it needs no branch. */
    if (condition && dim != BURIN_DIM_BUFFER && burin_is_value(m, access) &&
        burin_value_info(m, access).rows && !burin_is_storage_only(m, burin_type_of(m, access))) {
        const burin_ref texel = burin_duplicate(m, access);
        burin_insert_before(m, texel, access);
        return burin_select(b, condition, texel, burin_missing_texel(m, access));
    }
    if (burin_op_of(m, access) != BURIN_OP_IMAGE_TEXEL_POINTER)
        return guard(b, access, condition);
    s->conditions[access] = condition;
    return access;
}

static burin_ref bound_component(burin_builder *b, burin_ref inst)
{
    burin_module *m = b->m;
    const uint32_t at = burin_arg_count(m, inst) - 1;
    const burin_ref type = burin_type_of(m, burin_arg(m, inst, 0));
    const burin_ref length =
        is_known_inside(m, type, burin_arg(m, inst, at)) ? 0 : length_of(b, type, 0, 0);
    if (!length)
        return 0;
    burin_set_arg(m, inst, at, burin_clamp_index(b, burin_arg(m, inst, at), length, NULL));
    return inst;
}

static bool is_unchecked_chain(const burin_module *m, const bounding *s, burin_ref inst)
{
    switch (burin_op_of(m, inst)) {
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
    case BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR:
        return burin_mode_of(m, inst) != BURIN_MODE_GLOBAL &&
               s->accesses & (burin_mode_of(m, inst) & BURIN_ROBUST_MODES ? BURIN_CHECKED_BUFFERS
                                                                          : BURIN_CHECKED_ARRAYS);
    default:
        return false;
    }
}

static burin_ref bound(burin_builder *b, burin_ref inst, void *state)
{
    const bounding *s = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if ((burin_narrows_pointer(op) && burin_is_pointer(m, inst)) || is_untyped_chain(op))
        return bound_deref(b, s, inst) ? inst : 0;
    if (burin_addresses_texel(op))
        return bound_image_access(b, s, inst);
    if (op == BURIN_OP_EXTRACT_DYNAMIC || op == BURIN_OP_INSERT_DYNAMIC)
        return s->accesses & BURIN_CHECKED_ARRAYS ? bound_component(b, inst) : 0;
    if (is_unchecked_chain(m, s, inst))
        burin_fail_unsupported(m, "cannot bound '%s', whose array is not known",
                               burin_op_name(m, inst));
    if (op != BURIN_OP_LOAD && op != BURIN_OP_STORE && op != BURIN_OP_COPY_MEMORY &&
        burin_category_of(op) != BURIN_CATEGORY_ATOMIC)
        return 0;
    const burin_ref source =
        op == BURIN_OP_COPY_MEMORY ? condition_of(s, burin_arg(m, inst, 1)) : 0;
    const burin_ref condition = burin_both(b, condition_of(s, burin_arg(m, inst, 0)), source);
    return condition ? guard(b, inst, condition) : 0;
}

bool burin_lower_robust_access(burin_pass_context *c,
                               const burin_lower_robust_access_options *options)
{
    burin_module *m = c->m;
    if (options->accesses & BURIN_CHECKED_BUFFERS && burin_modes_lowered(m) & BURIN_ROBUST_MODES &&
        !(burin_steps_done(m) & BURIN_DID_BOUNDS_CHECKS))
        return burin_report_failure(m->report, BURIN_ERROR_INVALID_ARGUMENT,
                                    "the pass 'lower-robust-access' must bound buffers before "
                                    "'lower-explicit-io', which has run already");
    bounding s = {.accesses = options->accesses,
                  .guards = options->method == BURIN_LOWER_ROBUST_ACCESS_METHOD_GUARD,
                  .count = m->count,
                  .conditions = burin_arena_zeroed(m->scratch, m->count, sizeof *s.conditions)};
    return s.conditions && burin_replace_each(m, bound, &s, BURIN_INHERIT_NO_FLAGS);
}
