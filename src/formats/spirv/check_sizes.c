/* Checks sizes that depend on specialisation constants. Cooperative matrices, long vectors and
 * tensors take their sizes from constants, which agree with anything until they are specialised.
 * These checks wait until the module is written, since a shader may well have wrong sizes in code
 * that the same values switch off. */
#include "formats/spirv/writer.h"
#include "ir/validate.h"

enum { SCOPE = 1, ROWS, COLUMNS, USE };
enum { SCOPE_WORKGROUP = 2, SCOPE_SUBGROUP, MAX_TENSOR_DIMENSIONS = 5, LAST_CLAMP_MODE = 4 };

static bool is_known(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_CONST;
}

static bool differ(const burin_module *m, burin_ref a, burin_ref b)
{
    return is_known(m, a) && is_known(m, b) && burin_const_bits(m, a) != burin_const_bits(m, b);
}

static bool is_outside(const burin_module *m, burin_ref value, uint64_t min, uint64_t max)
{
    return is_known(m, value) && burin_const_bits(m, value) - min > max - min;
}

static bool is_matrix(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR ||
           burin_op_of(m, type) == BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV;
}

static bool has_length(const burin_module *m, burin_ref type)
{
    return burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR ||
           burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY ||
           burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR_ID_EXT;
}

static burin_ref arg_type(const burin_module *m, burin_ref ref, uint32_t index)
{
    return burin_type_of(m, burin_arg(m, ref, index));
}

static const char *view_fault(const burin_module *m, burin_ref type)
{
    const uint32_t count = burin_arg_count(m, type) - 2;
    unsigned seen = 0;
    if (is_outside(m, burin_arg(m, type, 0), count, count))
        return "a tensor view has the wrong number of dimensions";
    for (uint32_t i = 0; i < count && count <= MAX_TENSOR_DIMENSIONS; i++) {
        const burin_ref axis = burin_arg(m, type, 2 + i);
        if (!is_known(m, axis))
            continue;
        if (is_outside(m, axis, 0, count - 1) || seen >> burin_const_bits(m, axis) & 1)
            return "a tensor view's dimensions are no permutation";
        seen |= 1U << burin_const_bits(m, axis);
    }
    return NULL;
}

static const char *type_fault(const burin_module *m, burin_ref type)
{
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return is_outside(m, burin_arg(m, type, 1), 1, INT32_MAX)
                   ? "a vector's length must be at least 1"
                   : NULL;
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV:
        return is_outside(m, burin_arg(m, type, SCOPE), SCOPE_WORKGROUP, SCOPE_SUBGROUP)
                   ? "a cooperative matrix's scope must be Workgroup or Subgroup"
                   : NULL;
    case BURIN_OP_TYPE_TENSOR_LAYOUT_NV:
        return is_outside(m, burin_arg(m, type, 0), 1, MAX_TENSOR_DIMENSIONS) ||
                       is_outside(m, burin_arg(m, type, 1), 0, LAST_CLAMP_MODE)
                   ? "a tensor layout needs 1 to 5 dimensions, and a known clamp mode"
                   : NULL;
    case BURIN_OP_TYPE_TENSOR_ARM:
        return burin_arg_count(m, type) > 1 && is_outside(m, burin_arg(m, type, 1), 1, UINT32_MAX)
                   ? "a tensor's rank must be at least 1"
                   : NULL;
    case BURIN_OP_TYPE_TENSOR_VIEW_NV:
        return view_fault(m, type);
    default:
        return NULL;
    }
}

static bool sizes_differ(const burin_module *m, burin_ref a, uint32_t of_a, burin_ref b,
                         uint32_t of_b)
{
    return is_matrix(m, a) && is_matrix(m, b) &&
           differ(m, burin_arg(m, a, of_a), burin_arg(m, b, of_b));
}

static bool matrices_differ(const burin_module *m, burin_ref a, burin_ref b, bool transposes)
{
    return sizes_differ(m, a, SCOPE, b, SCOPE) ||
           sizes_differ(m, a, ROWS, b, transposes ? COLUMNS : ROWS) ||
           sizes_differ(m, a, COLUMNS, b, transposes ? ROWS : COLUMNS);
}

static bool lengths_differ(const burin_module *m, burin_ref a, burin_ref b, bool in_bits)
{
    if (!has_length(m, a) || !has_length(m, b))
        return false;
    const uint64_t left =
        burin_known_length(m, a) * (in_bits ? burin_info(m, burin_arg(m, a, 0)).bits : 1);
    const uint64_t right =
        burin_known_length(m, b) * (in_bits ? burin_info(m, burin_arg(m, b, 0)).bits : 1);
    return left && right && left != right;
}

/* Of an operation that works component by component. A decoration may ask it to transpose. */
static bool operands_differ(const burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref);
    const bool is_long = burin_op_of(m, type) == BURIN_OP_TYPE_VECTOR_ID_EXT;
    burin_for_args(arg, m, ref) {
        const burin_ref given = burin_type_of(m, *arg);
        if (given == type)
            continue;
        if (matrices_differ(m, type, given, false) &&
            (!burin_at(m, ref)->decorations || matrices_differ(m, type, given, true)))
            return true;
        if ((is_long || burin_op_of(m, given) == BURIN_OP_TYPE_VECTOR_ID_EXT) &&
            lengths_differ(m, type, given, burin_op_of(m, ref) == BURIN_OP_BITCAST))
            return true;
    }
    return false;
}

static bool product_differs(const burin_module *m, burin_ref ref)
{
    const burin_ref result = burin_type_of(m, ref);
    const burin_ref a = arg_type(m, ref, 0);
    const burin_ref b = arg_type(m, ref, 1);
    const burin_ref c = arg_type(m, ref, 2);
    return matrices_differ(m, result, c, false) || sizes_differ(m, a, COLUMNS, b, ROWS) ||
           sizes_differ(m, a, SCOPE, b, SCOPE) || sizes_differ(m, a, SCOPE, c, SCOPE) ||
           sizes_differ(m, a, ROWS, c, ROWS) || sizes_differ(m, a, ROWS, result, ROWS) ||
           sizes_differ(m, b, COLUMNS, c, COLUMNS) || sizes_differ(m, b, COLUMNS, result, COLUMNS);
}

/* `rows` is the operand that says how many the matrix has, and its columns follow. */
static bool vector_product_differs(const burin_module *m, burin_ref ref, uint32_t rows)
{
    enum { LAST_UNPACKED_TYPE = 10 };
    const burin_ref result = burin_type_of(m, ref);
    const burin_ref input = arg_type(m, ref, 0);
    if (burin_op_of(m, result) != BURIN_OP_TYPE_VECTOR_ID_EXT ||
        burin_op_of(m, input) != BURIN_OP_TYPE_VECTOR_ID_EXT)
        return false;
    const burin_ref interpretation = burin_arg(m, ref, 1);
    return differ(m, burin_arg(m, result, 1), burin_arg(m, ref, rows)) ||
           (is_known(m, interpretation) &&
            burin_const_bits(m, interpretation) <= LAST_UNPACKED_TYPE &&
            differ(m, burin_arg(m, input, 1), burin_arg(m, ref, rows + 1)));
}

static bool has_wrong_sizes(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    switch (op) {
    case BURIN_OP_COOPERATIVE_MATRIX_MUL_ADD_KHR:
    case BURIN_OP_COOPERATIVE_MATRIX_MUL_ADD_NV:
        return product_differs(m, ref);
    case BURIN_OP_COOPERATIVE_VECTOR_MATRIX_MUL_NV:
        return vector_product_differs(m, ref, 5);
    case BURIN_OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV:
        return vector_product_differs(m, ref, 8);
    case BURIN_OP_COOPERATIVE_MATRIX_TRANSPOSE_NV:
        return matrices_differ(m, burin_type_of(m, ref), arg_type(m, ref, 0), true);
    case BURIN_OP_BIT_CAST_ARRAY_QCOM:
        return lengths_differ(m, burin_type_of(m, ref), arg_type(m, ref, 0), true);
    case BURIN_OP_COOPERATIVE_MATRIX_CONVERT_NV:
    case BURIN_OP_BITCAST:
        return operands_differ(m, ref);
    case BURIN_OP_SUBGROUP_ROTATE_KHR: {
        const burin_ref cluster = burin_arg_count(m, ref) > 3 ? burin_arg(m, ref, 3) : 0;
        const uint64_t size = is_known(m, cluster) ? burin_const_bits(m, cluster) : 1;
        return !size || size & (size - 1);
    }
    default:
        return burin_is_arithmetic(op) &&
               burin_value_info(m, ref).traits & BURIN_HOLDS_UNKNOWN_SIZE &&
               operands_differ(m, ref);
    }
}

void burin_check_type_sizes(burin_module *m, burin_ref type)
{
    const char *fault = burin_may_contain(m, BURIN_OP_SPEC_CONST) ? type_fault(m, type) : NULL;
    if (fault)
        burin_fail_specialization(m, "%s", fault);
}

void burin_check_code_sizes(burin_module *m)
{
    if (!burin_may_contain(m, BURIN_OP_SPEC_CONST) ||
        !(burin_may_contain(m, BURIN_OP_TYPE_VECTOR_ID_EXT) ||
          burin_may_contain(m, BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR) ||
          burin_may_contain(m, BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV) ||
          burin_may_contain(m, BURIN_OP_BIT_CAST_ARRAY_QCOM) ||
          burin_may_contain(m, BURIN_OP_SUBGROUP_ROTATE_KHR)))
        return;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (has_wrong_sizes(m, ref))
                burin_fail_specialization(m, "%s has sizes that do not suit it",
                                          burin_op_name(m, ref));
}
