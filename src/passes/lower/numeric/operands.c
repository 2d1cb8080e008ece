/* Legalizes the operands that no expansion or conversion reaches: specialization expressions,
 * indices and switch selectors. */
#include "ir/capabilities.h"
#include "passes/lower/numeric/removal.h"
#include "passes/passes.h"

/* The most instructions that one expression, taken as a tree, may become. */
enum { MAX_UNFOLDED = 256 };

static bool must_unfold(const burin_type_survey *s, burin_ref operand)
{
    if (!burin_is_ref(operand))
        return false;
    const burin_op op = burin_op_of(s->m, operand);
    return (op == BURIN_OP_SPEC_OP || op == BURIN_OP_SPEC_COMPOSITE) &&
           burin_findings(s, operand) & BURIN_HAS_SPEC_OP;
}

static burin_ref unfold(const burin_type_survey *s, burin_ref before, burin_ref operand,
                        unsigned *budget)
{
    burin_module *m = s->m;
    if (!*budget || !must_unfold(s, operand))
        return operand;
    --*budget;
    const bool is_composite = burin_op_of(m, operand) == BURIN_OP_SPEC_COMPOSITE;
    const burin_op op =
        is_composite ? BURIN_OP_CONSTRUCT : (burin_op)burin_literal_arg(m, operand, 0);
    const burin_ref ref = burin_create(m, op, burin_type_of(m, operand));
    for (uint32_t i = !is_composite; i < burin_arg_count(m, operand); i++)
        burin_append(m, ref, unfold(s, before, burin_arg(m, operand, i), budget));
    burin_at(m, ref)->location = burin_at(m, before)->location;
    burin_insert_before(m, ref, before);
    return ref;
}

/* Returns a bit for each operand that SPIR-V wants to be a constant. */
static unsigned constant_operands(burin_op op)
{
    switch (op) {
    case BURIN_OP_VAR:
    case BURIN_OP_READ_CLOCK_KHR:
    case BURIN_OP_GROUP_ALL:
    case BURIN_OP_GROUP_ANY:
    case BURIN_OP_GROUP_BROADCAST:
        return 0x1;
    case BURIN_OP_LOAD:
    case BURIN_OP_COOPERATIVE_VECTOR_MATRIX_MUL_NV:
    case BURIN_OP_COOPERATIVE_VECTOR_OUTER_PRODUCT_ACCUMULATE_NV:
    case BURIN_OP_COOPERATIVE_VECTOR_REDUCE_SUM_ACCUMULATE_NV:
    case BURIN_OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV:
        return 0xfffe;
    case BURIN_OP_STORE:
    case BURIN_OP_COPY_MEMORY:
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_NV:
        return 0xfffc;
    case BURIN_OP_IMAGE_GATHER:
    case BURIN_OP_IMAGE_SPARSE_GATHER:
        return 0x8;
    case BURIN_OP_EMIT_STREAM_VERTEX:
    case BURIN_OP_END_STREAM_PRIMITIVE:
    case BURIN_OP_CONTROL_BARRIER:
    case BURIN_OP_MEMORY_BARRIER:
        return 0x7;
    case BURIN_OP_ATOMIC_COMPARE_EXCHANGE:
    case BURIN_OP_ATOMIC_COMPARE_EXCHANGE_WEAK:
        return 0xe;
    case BURIN_OP_SUBGROUP_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_BROADCAST:
    case BURIN_OP_SUBGROUP_QUAD_SWAP:
        return 0xd;
    case BURIN_OP_SUBGROUP_ROTATE_KHR:
        return 0x9;
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_KHR:
        return 0xfffa;
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_KHR:
        return 0xfff4;
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_NV:
        return 0xfff8;
    case BURIN_OP_TRACE_NV:
        return 0x400;
    case BURIN_OP_TRACE_MOTION_NV:
        return 0x800;
    case BURIN_OP_EXECUTE_CALLABLE_NV:
        return 0x2;
    default:
        break;
    }
    if (burin_category_of(op) == BURIN_CATEGORY_ATOMIC)
        return 0x6;
    if (burin_category_of(op) == BURIN_CATEGORY_GROUP_ARITHMETIC)
        return 0x1;
    return burin_is_core_subgroup_op(op) ? 0x9 : 0;
}

static bool is_constant_offset(const burin_module *m, burin_ref ref, uint32_t index)
{
    if (!burin_is(m, burin_arg(m, ref, 0), BURIN_HAS_TYPE) ||
        burin_value_info(m, burin_arg(m, ref, index)).kind == BURIN_CLASS_FLOAT)
        return false;
    const burin_op first = burin_op_of(m, burin_type_of(m, burin_arg(m, ref, 0)));
    if (first != BURIN_OP_TYPE_IMAGE && first != BURIN_OP_TYPE_SAMPLED_IMAGE)
        return false;
    for (uint32_t i = 1; i < index; i++)
        if (!burin_is_ref(burin_arg(m, ref, i)))
            return burin_literal_arg(m, ref, i) &
                   (BURIN_IMAGE_OPERANDS_CONST_OFFSET | BURIN_IMAGE_OPERANDS_CONST_OFFSETS);
    return false;
}

/* A ray query's other operands say which intersection is meant, and must be constants. */
static bool asks_ray_query(const burin_module *m, burin_ref ref)
{
    const burin_ref first = burin_arg(m, ref, 0);
    return burin_is(m, ref, BURIN_HAS_TYPE) && burin_is_pointer(m, first) &&
           burin_op_of(m, burin_pointee_of(m, first)) == BURIN_OP_TYPE_RAY_QUERY_KHR;
}

static bool must_be_constant(const burin_module *m, burin_ref ref, uint32_t index)
{
    const burin_op op = burin_op_of(m, ref);
    if (index < 16 && constant_operands(op) >> index & 1)
        return true;
    return burin_is_ref(burin_arg(m, ref, 0)) &&
           (is_constant_offset(m, ref, index) || asks_ray_query(m, ref));
}

/* The values that a case passes must be computed before its switch. */
static burin_ref insertion_point(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_CASE ? burin_peer(m, burin_end_of(m, ref)) : ref;
}

static bool unfold_operands(const burin_type_survey *s, burin_ref ref)
{
    burin_module *m = s->m;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (!must_unfold(s, operand) || burin_is(m, ref, BURIN_IS_DEBUG) ||
            must_be_constant(m, ref, i))
            continue;
        burin_set_arg(m, ref, i,
                      unfold(s, insertion_point(m, ref), operand, &(unsigned){MAX_UNFOLDED}));
        changed = true;
    }
    return changed;
}

/* Indices are signed. Vulkan computes an offset in 32 bits, unless it is asked for more. */
static bool resize_indices(const burin_type_survey *s, burin_builder *b, burin_ref ref,
                           uint32_t first)
{
    burin_module *m = s->m;
    bool changed = false;
    for (uint32_t i = first; i < burin_arg_count(m, ref); i++) {
        const burin_ref index = burin_arg(m, ref, i);
        if (!burin_is_retyped(s, index))
            continue;
        const burin_ref word = burin_resize_integer(s->c, b, index, 32, true);
        if (!burin_has_flag(m, word, BURIN_GLOBAL))
            burin_set_flag(m, word, burin_at(m, index)->flags & BURIN_NON_UNIFORM);
        burin_set_arg(m, ref, i, word);
        changed = true;
    }
    return changed;
}

/* Leaves all but the first index to a deref. */
static bool split_pointer_chain(const burin_type_survey *s, burin_builder *b, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_ref base = burin_arg(m, ref, 0);
    if (burin_arg_count(m, ref) <= 2 || !burin_is_retyped(s, base))
        return false;
    const burin_ref old = burin_duplicate(m, ref);
    const burin_ref element =
        burin_build(b, burin_op_of(m, ref), burin_type_of(m, base), base, burin_arg(m, ref, 1));
    burin_morph(m, ref, BURIN_OP_DEREF);
    burin_append(m, ref, element);
    burin_append_from(m, ref, old, 2);
    return true;
}

/* A narrow selector is extended. A wide one becomes the number, from 1, of the value it equals. */
static void resize_selector(burin_pass_context *c, burin_builder *b, burin_ref opener)
{
    burin_module *m = c->m;
    const burin_ref old = burin_arg(m, opener, 0);
    const bool is_wide = burin_value_info(m, old).bits > 32;

    burin_ref selector =
        is_wide ? burin_const_u32(m, 0) : burin_resize_integer(c, b, old, 32, false);
    uint32_t count = 0;
    burin_for_parts(marker, m, opener) {
        if (burin_op_of(m, marker) != BURIN_OP_CASE)
            continue;
        const burin_ref values = burin_duplicate(m, burin_arg(m, marker, 0));
        for (uint32_t i = 0; i < burin_arg_count(m, values); i++) {
            const burin_ref value = burin_arg(m, values, i);
            const burin_ref word =
                burin_const_u32(m, is_wide ? ++count : burin_at(m, value)->bits.low);
            burin_set_arg(m, values, i, word);
            if (is_wide)
                selector = burin_select(b, burin_ieq(b, old, value), word, selector);
        }
        burin_set_arg(m, marker, 0, burin_intern(m, values));
    }
    burin_set_arg(m, opener, 0, selector);
}

static bool prepare(const burin_type_survey *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    switch (op) {
    case BURIN_OP_EXPECT_KHR:
        if (!burin_is_retyped(s, ref))
            return false;
        burin_change_op(m, ref, BURIN_OP_COPY);
        burin_truncate(m, ref, 1);
        return true;
    case BURIN_OP_DEREF:
    case BURIN_OP_EXTRACT_DYNAMIC:
        return resize_indices(s, b, ref, 1);
    case BURIN_OP_INSERT_DYNAMIC:
        return resize_indices(s, b, ref, 2);
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        return resize_indices(s, b, ref, 1) || split_pointer_chain(s, b, ref);
    case BURIN_OP_SWITCH:
        if (!burin_is_retyped(s, burin_arg(m, ref, 0)))
            return false;
        resize_selector(s->c, b, ref);
        return true;
    default:
        /* The invocation to read from may be named at any width. */
        return burin_is_subgroup_move(op) &&
               resize_indices(s, b, ref, burin_subgroup_value_index(op) + 1);
    }
}

static bool has_computed_initializer(const burin_type_survey *s)
{
    const burin_module *m = s->m;
    for (burin_ref ref = 0; ref < s->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_VAR && must_unfold(s, burin_arg(m, ref, 0)))
            return true;
    return false;
}

bool burin_prepare_operands(burin_pass_context *c, unsigned widths)
{
    burin_module *m = c->m;
    const bool has_spec_ops = burin_may_contain(m, BURIN_OP_SPEC_OP);
    bool changed = has_spec_ops && burin_widen_spec_ops(m, widths);
    const burin_type_survey survey = burin_start_survey(c, widths);
    changed |= has_spec_ops && has_computed_initializer(&survey) &&
               burin_lower_initializers(c, burin_lower_initializers_defaults(c));
    const bool has_long_offsets =
        widths & BURIN_INT64 &&
        burin_find_capability(m, BURIN_CAPABILITY_SHADER64_BIT_INDEXING_EXT);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            changed |= has_spec_ops && unfold_operands(&survey, ref);
            while (!has_long_offsets && !burin_failed(m) && prepare(&survey, ref))
                changed = true;
        }
    return changed;
}
