/* Type checks for the operations that passes look into. Each returns the fault in words, or NULL.
 * Pass-through operations are checked only against their shapes. The longer checks stay out of
 * line, so that the short and common ones need no stack frame. */
#include "ir/admit.h"
#include "ir/custom_ops.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/registers.h"
#include "ir/validate.h"

static const char *unless(bool holds, const char *fault)
{
    return holds ? NULL : fault;
}

static burin_ref arg_type(const burin_module *m, burin_ref ref, uint32_t index)
{
    return burin_type_of(m, burin_arg(m, ref, index));
}

static bool is_integer_scalar(const burin_module *m, burin_ref value)
{
    burin_type_info info = burin_value_info(m, value);
    return burin_is_integer(info) && burin_is_scalar(info);
}

static bool has_data_members(const burin_module *m, burin_ref type, uint32_t first)
{
    for (uint32_t i = first; i < burin_arg_count(m, type); i++) {
        burin_op op = burin_op_of(m, burin_arg(m, type, i));
        if (op == BURIN_OP_TYPE_VOID || op == BURIN_OP_TYPE_FUNCTION)
            return false;
    }
    return true;
}

/* No pass looks for uses in types, constants or execution modes, so what they name must stay. */
static const char *fixed_operands_fault(const burin_module *m, burin_ref ref, uint32_t first)
{
    for (uint32_t i = first; i < burin_arg_count(m, ref); i++) {
        const burin_ref arg = burin_arg(m, ref, i);
        if (burin_is_ref(arg) && !burin_is_defined_op(burin_op_of(m, arg)))
            return "it can refer only to types and constants";
    }
    return NULL;
}

BURIN_NOINLINE static const char *fixed_decorations_fault(const burin_module *m, burin_ref ref)
{
    burin_for_decorations(decoration_node, m, ref)
        if (burin_op_of(m, decoration_node) == BURIN_OP_DECORATE_ID &&
            fixed_operands_fault(m, decoration_node, 1))
            return "its decorations can refer only to types and constants";
    return NULL;
}

static const char *width_fault(const burin_module *m, burin_ref type)
{
    uint32_t bits = burin_literal_arg(m, type, 0);
    bool may_be_8 = burin_info(m, type).kind != BURIN_CLASS_FLOAT;
    return unless(bits == 16 || bits == 32 || bits == 64 || (bits == 8 && may_be_8),
                  "no such width exists");
}

static const char *array_fault(const burin_module *m, burin_ref type)
{
    burin_ref length = burin_arg(m, type, 1);
    burin_type_info info = burin_value_info(m, length);
    if (!is_integer_scalar(m, length) ||
        !burin_is(m, length, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE))
        return "the length must be an integer constant";
    if (burin_op_of(m, length) == BURIN_OP_CONST &&
        (!burin_const_bits(m, length) ||
         (info.kind == BURIN_CLASS_SINT && burin_const_bits(m, length) >> (info.bits - 1))))
        return "the length must be at least 1";
    return unless(has_data_members(m, type, 0), "the element must be data");
}

/* Passes make these types from their descriptions, and must get the ones that the module has. */
static bool is_decorated_number(const burin_module *m, burin_ref type)
{
    return burin_at(m, type)->decorations && (burin_info(m, type).kind != BURIN_CLASS_OTHER ||
                                              burin_op_of(m, type) == BURIN_OP_TYPE_VOID);
}

static const char *cooperative_fault(const burin_module *m, burin_ref type)
{
    const char *fault = fixed_operands_fault(m, type, 0);
    for (uint32_t i = 1; !fault && i < burin_arg_count(m, type); i++)
        fault = unless(is_integer_scalar(m, burin_arg(m, type, i)), "its sizes must be integers");
    return fault;
}

BURIN_NOINLINE static const char *type_fault(const burin_module *m, burin_ref type)
{
    _Static_assert(BURIN_MAX_TYPE_DEPTH == 512, "the message gives the limit");
    /* A pass may need a pointer to any value. */
    if (burin_info(m, type).depth > BURIN_MAX_TYPE_DEPTH + burin_is_pointer_type(m, type))
        return "types are nested more than 512 deep";
    if (is_decorated_number(m, type) ||
        burin_has_flag(m, type, ~(unsigned)(BURIN_GLOBAL | BURIN_INTERNED | BURIN_RECURSIVE)))
        return "it cannot be decorated";
    burin_ref first = burin_arg(m, type, 0);
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_INT:
        return burin_literal_arg(m, type, 1) > 1 ? "its signedness must be 0 or 1"
                                                 : width_fault(m, type);
    case BURIN_OP_TYPE_FLOAT:
        return width_fault(m, type);
    case BURIN_OP_TYPE_VECTOR:
        return unless(burin_is_scalar(burin_info(m, first)) && burin_member_count(m, type) >= 1,
                      "it needs at least one component, which is a scalar");
    case BURIN_OP_TYPE_MATRIX:
        return unless(burin_is_vector(burin_info(m, first)) && burin_member_count(m, type) >= 2 &&
                          burin_member_count(m, type) <= BURIN_MAX_COMPONENTS,
                      "it needs two to four columns, which are vectors");
    case BURIN_OP_TYPE_ARRAY:
        return array_fault(m, type);
    case BURIN_OP_TYPE_STRUCT:
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
        return unless(has_data_members(m, type, 0), "members must be data");
    case BURIN_OP_TYPE_FUNCTION:
        return unless(has_data_members(m, type, 1), "parameters must be data");
    case BURIN_OP_TYPE_SAMPLED_IMAGE:
        return unless(burin_op_of(m, first) == BURIN_OP_TYPE_IMAGE, "it needs an image type");
    case BURIN_OP_TYPE_POINTER:
        return unless(!burin_has_flag(m, type, BURIN_RECURSIVE) || burin_arg_count(m, type) == 1 ||
                          burin_op_of(m, burin_arg(m, type, 1)) == BURIN_OP_TYPE_STRUCT,
                      "a recursive pointer points to a struct");
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case BURIN_OP_TYPE_COOPERATIVE_MATRIX_NV:
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return cooperative_fault(m, type);
    default:
        return fixed_operands_fault(m, type, 0);
    }
}

BURIN_NOINLINE static const char *composite_fault(const burin_module *m, burin_ref ref)
{
    burin_ref type = burin_type_of(m, ref);
    const burin_op op = burin_op_of(m, type);
    if (op == BURIN_OP_TYPE_TENSOR_ARM) /* No pass looks into one. */
        return NULL;
    bool may_concatenate = burin_op_of(m, ref) == BURIN_OP_CONSTRUCT &&
                           (op == BURIN_OP_TYPE_VECTOR || op == BURIN_OP_TYPE_VECTOR_ID_EXT);
    uint64_t members = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        burin_ref given = arg_type(m, ref, i);
        bool is_run = may_concatenate && burin_op_of(m, given) == BURIN_OP_TYPE_VECTOR;
        if ((is_run ? burin_arg(m, given, 0) : given) != burin_member_type(m, type, i))
            return "a member has the wrong type";
        members += is_run ? burin_member_count(m, given) : 1;
    }
    const uint64_t wanted = burin_known_length(m, type);
    const bool unsized = !wanted && op != BURIN_OP_TYPE_STRUCT;
    return unless(unsized ? members > 0 || op == BURIN_OP_TYPE_VECTOR_ID_EXT : members == wanted,
                  "it has the wrong number of members");
}

BURIN_NOINLINE static const char *constant_composite_fault(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (!burin_is(m, *arg, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) &&
            !burin_is_undef(m, *arg))
            return "members must be constants";
    return composite_fault(m, ref);
}

BURIN_NOINLINE static const char *replicate_fault(const burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_TENSOR_ARM)
        return NULL;
    const uint32_t count =
        burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT ? burin_arg_count(m, type) : 1;
    for (uint32_t i = 0; i < count; i++)
        if (burin_member_type(m, type, i) != arg_type(m, ref, 0))
            return "a member has the wrong type";
    return NULL;
}

/* The type that literal indices, from operand `first` on, reach inside `type`; or 0. */
static burin_ref type_at_path(const burin_module *m, burin_ref type, burin_ref ref, uint32_t first)
{
    for (uint32_t i = first; type && i < burin_arg_count(m, ref); i++) {
        uint32_t index = burin_literal_arg(m, ref, i);
        uint32_t count = burin_member_count(m, type);
        type = count && index >= count ? 0 : burin_member_type(m, type, index);
    }
    return type;
}

BURIN_NOINLINE static const char *shuffle_fault(const burin_module *m, burin_ref ref)
{
    const burin_ref types[] = {burin_type_of(m, ref), arg_type(m, ref, 0), arg_type(m, ref, 1)};
    for (unsigned i = 0; i < 3; i++)
        if (burin_op_of(m, types[i]) != BURIN_OP_TYPE_VECTOR ||
            burin_arg(m, types[i], 0) != burin_arg(m, types[0], 0))
            return "it needs vectors of one component type";
    uint64_t available =
        (uint64_t)burin_member_count(m, types[1]) + burin_member_count(m, types[2]);
    for (uint32_t i = 2; i < burin_arg_count(m, ref); i++)
        if (burin_literal_arg(m, ref, i) >= available &&
            burin_literal_arg(m, ref, i) != BURIN_UNDEFINED_COMPONENT)
            return "a component is out of range";
    return unless(burin_arg_count(m, ref) - 2 == burin_member_count(m, types[0]),
                  "it has the wrong number of components");
}

static const char *select_fault(const burin_module *m, burin_ref ref)
{
    burin_ref type = burin_type_of(m, ref);
    burin_type_info condition = burin_info(m, arg_type(m, ref, 0));
    if (burin_is_vector(condition) &&
        (condition.rows != burin_info(m, type).rows || burin_info(m, type).columns))
        return "the condition has the wrong number of components";
    return unless(arg_type(m, ref, 1) == type && arg_type(m, ref, 2) == type,
                  "both choices must have the result's type");
}

static const char *bitcast_fault(const burin_module *m, burin_ref ref)
{
    burin_type_info to = burin_value_info(m, ref);
    burin_type_info from = burin_info(m, arg_type(m, ref, 0));
    if (to.kind == BURIN_CLASS_OTHER || from.kind == BURIN_CLASS_OTHER)
        return NULL;
    return unless(to.bits * to.rows == from.bits * from.rows && to.kind != BURIN_CLASS_BOOL &&
                      from.kind != BURIN_CLASS_BOOL && !to.columns && !from.columns,
                  "it needs numbers of the same size");
}

BURIN_NOINLINE static const char *var_fault(const burin_module *m, burin_ref var)
{
    if (burin_op_of(m, burin_type_of(m, var)) != BURIN_OP_TYPE_POINTER ||
        !burin_pointee_of(m, var) || !has_data_members(m, burin_type_of(m, var), 1))
        return "its type must be a pointer to data";
    if ((burin_storage_of(m, var) == BURIN_STORAGE_CLASS_FUNCTION) ==
        burin_has_flag(m, var, BURIN_GLOBAL))
        return "a variable is in Function storage just when it is inside a function";
    if (!burin_arg_count(m, var))
        return NULL;
    return unless(arg_type(m, var, 0) == burin_pointee_of(m, var) &&
                      burin_has_flag(m, burin_arg(m, var, 0), BURIN_GLOBAL),
                  "the initialiser must be a constant of the variable's type");
}

const char *burin_index_fault(const burin_module *m, burin_ref index, burin_ref *type)
{
    uint32_t member = 0;
    if (!is_integer_scalar(m, index))
        return "an index must be an integer";
    if (burin_op_of(m, *type) == BURIN_OP_TYPE_STRUCT && !burin_known_index(m, index, &member))
        return "a struct's index must be a constant";
    *type = burin_member_type(m, *type, member);
    return NULL;
}

/* Follows the indices from operand `first` on, and leaves in `*type` what they reach, or 0. */
static const char *indices_fault(const burin_module *m, burin_ref ref, uint32_t first,
                                 burin_ref *type)
{
    const char *fault = NULL;
    for (uint32_t i = first; !fault && *type && i < burin_arg_count(m, ref); i++)
        fault = burin_index_fault(m, burin_arg(m, ref, i), type);
    return fault;
}

/* Any operand between the base and `first` steps from one pointee to another. */
BURIN_NOINLINE static const char *deref_fault(const burin_module *m, burin_ref ref, uint32_t first)
{
    burin_ref base = burin_arg(m, ref, 0);
    if (burin_op_of(m, burin_type_of(m, base)) != BURIN_OP_TYPE_POINTER ||
        burin_op_of(m, burin_type_of(m, ref)) != BURIN_OP_TYPE_POINTER ||
        burin_storage_of(m, base) != burin_storage_of(m, ref))
        return "base and result must be pointers into the same storage";
    if (first > 1 && !is_integer_scalar(m, burin_arg(m, ref, 1)))
        return "the element must be an integer";
    burin_ref type = burin_pointee_of(m, base);
    const char *fault = indices_fault(m, ref, first, &type);
    return fault ? fault
                 : unless(type && type == burin_pointee_of(m, ref),
                          "the indices do not lead to the result's type");
}

BURIN_NOINLINE static const char *untyped_deref_fault(const burin_module *m, burin_ref ref,
                                                      uint32_t first)
{
    burin_ref type = burin_arg(m, ref, 0);
    if (!burin_is(m, type, BURIN_IS_TYPE))
        return "it must name the type that its indices step into";
    for (uint32_t i = 2; i < burin_arg_count(m, ref); i++)
        if (!burin_is_value(m, burin_arg(m, ref, i)) || !is_integer_scalar(m, burin_arg(m, ref, i)))
            return "an index must be an integer";
    const char *fault = indices_fault(m, ref, first, &type);
    return fault ? fault : unless(type != 0, "the indices lead outside the type");
}

static const char *array_length_fault(const burin_module *m, burin_ref block, uint32_t member)
{
    return unless(burin_op_of(m, block) == BURIN_OP_TYPE_STRUCT &&
                      burin_op_of(m, burin_member_type(m, block, member)) ==
                          BURIN_OP_TYPE_RUNTIME_ARRAY,
                  "it must name a struct's runtime array");
}

static const char *access_fault(const burin_module *m, burin_ref pointer, burin_ref type)
{
    if (!burin_is_pointer(m, pointer))
        return "it needs a pointer";
    burin_ref pointee = burin_pointee_of(m, pointer);
    return unless(!pointee || !type || pointee == type, "the pointer points to another type");
}

/* The untyped form names the image's `type` ahead of its other operands. */
static const char *texel_pointer_fault(const burin_module *m, burin_ref ref, burin_ref type)
{
    const uint32_t first = type != 0;
    if (!burin_is_integer(burin_value_info(m, burin_arg(m, ref, first + 1))))
        return "its coordinate must be of integers";
    if (!is_integer_scalar(m, burin_arg(m, ref, first + 2)))
        return "its sample must be an integer";
    return access_fault(m, burin_arg(m, ref, first), type);
}

/* HLSL front ends give the input's value in place of a pointer to it. */
static const char *interpolation_fault(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref input = burin_arg(m, ref, 0);
    if (op != BURIN_OP_INTERPOLATE_AT_CENTROID) {
        const burin_type_info place = burin_value_info(m, burin_arg(m, ref, 1));
        if (op == BURIN_OP_INTERPOLATE_AT_SAMPLE
                ? !is_integer_scalar(m, burin_arg(m, ref, 1))
                : place.kind != BURIN_CLASS_FLOAT || place.rows != 2 || place.columns)
            return "a sample must be an integer, and an offset two floats";
    }
    return burin_is_pointer(m, input)
               ? access_fault(m, input, burin_type_of(m, ref))
               : unless(burin_type_of(m, input) == burin_type_of(m, ref), "it must keep the type");
}

/* For the operations that give two results, as a struct. */
static const char *pair_fault(const burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref);
    if (burin_op_of(m, type) != BURIN_OP_TYPE_STRUCT || burin_arg_count(m, type) != 2)
        return "it gives a struct of two members";
    const burin_type_info given = burin_value_info(m, burin_arg(m, ref, 0));
    for (uint32_t i = 0; i < 2 && given.rows; i++) {
        const burin_type_info member = burin_info(m, burin_arg(m, type, i));
        const bool is_exponent = i && burin_op_of(m, ref) == BURIN_OP_FREXP;
        const bool has_class = is_exponent || burin_is_integer(given) ? burin_is_integer(member)
                                                                      : member.kind == given.kind;
        if (!has_class || member.rows != given.rows || member.columns ||
            (!is_exponent && member.bits != given.bits))
            return "its results must suit its operand";
    }
    return NULL;
}

/* For modf and frexp, in the forms that store their second result. */
BURIN_NOINLINE static const char *stored_result_fault(const burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref), pointer = burin_arg(m, ref, 1);
    const burin_type_info info = burin_info(m, type);
    if (arg_type(m, ref, 0) != type || (info.rows && info.kind != BURIN_CLASS_FLOAT))
        return "it takes and gives one type of float";
    if (burin_op_of(m, ref) == BURIN_OP_MODF_STORE || !burin_is_pointer(m, pointer))
        return access_fault(m, pointer, type);
    const burin_ref stored = burin_pointee_of(m, pointer);
    const burin_type_info exponent = burin_info(m, stored);
    return unless(!stored || !info.rows ||
                      (burin_is_integer(exponent) && exponent.rows == info.rows),
                  "it stores an integer for each component");
}

static const char *copy_memory_fault(const burin_module *m, burin_ref ref)
{
    burin_ref source = burin_arg(m, ref, 1);
    return burin_is_pointer(m, source)
               ? access_fault(m, burin_arg(m, ref, 0), burin_pointee_of(m, source))
               : "it needs a pointer";
}

/* Types share their parts, so a few of them can unfold to any size. Pairs that have matched are
 * remembered, and the steps are counted for when that is not enough. */
enum { REMEMBERED_MATCHES = 64, MAX_MATCH_STEPS = 1 << 20 };

typedef struct matcher {
    burin_ref matched[REMEMBERED_MATCHES][2];
    uint32_t steps;
} matcher;

static bool match_logically(const burin_module *m, matcher *state, burin_ref a, burin_ref b)
{
    burin_ref *known = state->matched[(a + 7 * b) % REMEMBERED_MATCHES];
    if (++state->steps > MAX_MATCH_STEPS)
        return false;
    if (a == b || (known[0] == a && known[1] == b))
        return true;
    const burin_op op = burin_op_of(m, a);
    if (op != burin_op_of(m, b) || (op != BURIN_OP_TYPE_STRUCT && op != BURIN_OP_TYPE_ARRAY) ||
        burin_arg_count(m, a) != burin_arg_count(m, b))
        return false;
    /* An array's operands are its element and its length, which must be the same constant. */
    for (uint32_t i = 0; i < burin_arg_count(m, a); i++)
        if (!match_logically(m, state, burin_arg(m, a, i), burin_arg(m, b, i)))
            return false;
    known[0] = a;
    known[1] = b;
    return true;
}

BURIN_NOINLINE static const char *copy_logical_fault(const burin_module *m, burin_ref to,
                                                     burin_ref from)
{
    const burin_op op = burin_op_of(m, to);
    matcher state = {0};
    if ((op == BURIN_OP_TYPE_STRUCT || op == BURIN_OP_TYPE_ARRAY) &&
        match_logically(m, &state, to, from))
        return NULL;
    return state.steps > MAX_MATCH_STEPS ? "its types have too many parts to compare"
                                         : "it needs two structs or two arrays that match";
}

BURIN_NOINLINE static const char *pointer_cast_fault(const burin_module *m, burin_ref cast)
{
    const burin_ref pointer = burin_arg(m, cast, 0);
    matcher state = {0};
    return unless(
        burin_op_of(m, burin_type_of(m, cast)) == BURIN_OP_TYPE_POINTER &&
            burin_op_of(m, burin_type_of(m, pointer)) == BURIN_OP_TYPE_POINTER &&
            burin_pointee_of(m, cast) && burin_pointee_of(m, pointer) &&
            match_logically(m, &state, burin_pointee_of(m, cast), burin_pointee_of(m, pointer)),
        "it needs two pointers to types that match");
}

BURIN_NOINLINE static const char *call_fault(const burin_module *m, burin_ref call)
{
    burin_ref callee = burin_arg(m, call, 0);
    if (burin_op_of(m, callee) != BURIN_OP_FUNC)
        return "the callee must be a function";
    burin_ref signature = burin_at(m, callee)->func.signature;
    if (burin_arg_count(m, call) != burin_arg_count(m, signature))
        return "it has the wrong number of arguments";
    for (uint32_t i = 1; i < burin_arg_count(m, call); i++)
        if (arg_type(m, call, i) != burin_arg(m, signature, i))
            return "an argument has the wrong type";
    return unless(burin_type_of(m, call) == burin_type_of(m, callee),
                  "its type is not what the callee returns");
}

static bool is_op_type(const burin_module *m, burin_ref value, burin_op op)
{
    return burin_op_of(m, burin_type_of(m, value)) == op;
}

static const char *texture_fault(const burin_module *m, burin_ref ref)
{
    burin_ref texture = burin_arg(m, ref, 0);
    burin_ref sampler = burin_arg(m, ref, 1);
    return unless(texture == sampler ? is_op_type(m, texture, BURIN_OP_TYPE_SAMPLED_IMAGE)
                                     : is_op_type(m, texture, BURIN_OP_TYPE_IMAGE) &&
                                           is_op_type(m, sampler, BURIN_OP_TYPE_SAMPLER),
                  "it needs an image and a sampler");
}

static const char *condition_fault(const burin_module *m, burin_ref condition)
{
    return unless(is_op_type(m, condition, BURIN_OP_TYPE_BOOL), "the condition must be a boolean");
}

BURIN_NOINLINE static const char *entry_point_fault(const burin_module *m, burin_ref entry)
{
    for (uint32_t i = BURIN_ENTRY_INTERFACE; i < burin_arg_count(m, entry); i++) {
        burin_op op = burin_op_of(m, burin_arg(m, entry, i));
        if (op != BURIN_OP_VAR && op != BURIN_OP_UNTYPED_VARIABLE_KHR)
            return "its interface must list variables";
    }
    return unless(burin_op_of(m, burin_arg(m, entry, BURIN_ENTRY_FUNCTION)) == BURIN_OP_FUNC,
                  "it must name a function");
}

/* Passes tell from the operation whether a mode's operands are numbers or nodes. */
BURIN_NOINLINE static const char *execution_mode_fault(const burin_module *m, burin_ref ref)
{
    const bool wants_ids = burin_op_of(m, ref) == BURIN_OP_EXECUTION_MODE_ID;
    for (uint32_t i = 2; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (wants_ids != (burin_is_ref(operand) && burin_is(m, operand, BURIN_HAS_RESULT)))
            return wants_ids ? "a mode that takes literals needs OpExecutionMode"
                             : "a mode that takes ids needs OpExecutionModeId";
    }
    return burin_op_of(m, burin_arg(m, ref, 0)) == BURIN_OP_FUNC ? fixed_operands_fault(m, ref, 1)
                                                                 : "it must name a function";
}

static const char *set_fault(const burin_module *m, burin_ref set)
{
    return unless(burin_op_of(m, set) == BURIN_OP_IMPORT, "it must name an imported set");
}

/* An annotation's operands must survive every pass, which a function or a temporary may not. */
BURIN_NOINLINE static const char *annotation_fault(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref) {
        const burin_op op = burin_op_of(m, *arg);
        const bool is_descriptor = op == BURIN_OP_VAR &&
                                   burin_op_of(m, ref) == BURIN_OP_DECORATE_ID &&
                                   burin_storage_of(m, *arg) != BURIN_STORAGE_CLASS_PRIVATE;
        if (!burin_has_flag(m, *arg, BURIN_GLOBAL) || op == BURIN_OP_FUNC ||
            (op == BURIN_OP_VAR && !is_descriptor))
            return "it cannot refer to a function, or to a value that changes";
    }
    const burin_op op = burin_op_of(m, ref);
    return op == BURIN_OP_DEBUG_LINE || op == BURIN_OP_DEBUG_SCOPE
               ? set_fault(m, burin_arg(m, ref, 0))
               : NULL;
}

static const char *fault_of(const burin_module *m, burin_ref ref)
{
    burin_ref type = burin_type_of(m, ref);
    burin_ref first = burin_arg(m, ref, 0);
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_LOAD:
        return access_fault(m, first, type);
    case BURIN_OP_STORE:
        return access_fault(m, first, arg_type(m, ref, 1));
    case BURIN_OP_IMAGE_FETCH:
    case BURIN_OP_IMAGE_READ:
    case BURIN_OP_IMAGE_WRITE:
    case BURIN_OP_IMAGE_SPARSE_FETCH:
    case BURIN_OP_IMAGE_SPARSE_READ:
        return unless(burin_is_integer(burin_value_info(m, burin_arg(m, ref, 1))),
                      "its coordinate must be of integers");
    case BURIN_OP_IMAGE_TEXEL_POINTER:
        return texel_pointer_fault(m, ref, 0);
    case BURIN_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT:
        return burin_op_of(m, first) == BURIN_OP_TYPE_IMAGE ? texel_pointer_fault(m, ref, first)
                                                            : "it must name the image's type";
    case BURIN_OP_INTERPOLATE_AT_CENTROID:
    case BURIN_OP_INTERPOLATE_AT_SAMPLE:
    case BURIN_OP_INTERPOLATE_AT_OFFSET:
        return interpolation_fault(m, ref);
    case BURIN_OP_MODF:
    case BURIN_OP_FREXP:
    case BURIN_OP_IADD_CARRY:
    case BURIN_OP_ISUB_BORROW:
    case BURIN_OP_UMUL_EXTENDED:
    case BURIN_OP_SMUL_EXTENDED:
        return pair_fault(m, ref);
    case BURIN_OP_MODF_STORE:
    case BURIN_OP_FREXP_STORE:
        return stored_result_fault(m, ref);
    case BURIN_OP_COPY_MEMORY:
        return copy_memory_fault(m, ref);
    case BURIN_OP_VAR:
        return var_fault(m, ref);
    case BURIN_OP_DEREF:
        return deref_fault(m, ref, 1);
    case BURIN_OP_PTR_ACCESS_CHAIN:
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        return deref_fault(m, ref, 2);
    case BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR:
    case BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR:
        return untyped_deref_fault(m, ref, 2);
    case BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR:
    case BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR:
        return untyped_deref_fault(m, ref, 3);
    case BURIN_OP_ARRAY_LENGTH:
        return array_length_fault(m, burin_is_pointer(m, first) ? burin_pointee_of(m, first) : 0,
                                  burin_literal_arg(m, ref, 1));
    case BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR:
        return array_length_fault(m, first, burin_literal_arg(m, ref, 2));
    case BURIN_OP_CONSTANT_COMPOSITE_REPLICATE_EXT:
    case BURIN_OP_SPEC_CONSTANT_COMPOSITE_REPLICATE_EXT:
        return fixed_operands_fault(m, ref, 0) ? fixed_operands_fault(m, ref, 0)
                                               : replicate_fault(m, ref);
    case BURIN_OP_COMPOSITE_CONSTRUCT_REPLICATE_EXT:
        return replicate_fault(m, ref);
    case BURIN_OP_CONST:
    case BURIN_OP_SPEC_CONST:
        return unless(burin_is_scalar(burin_info(m, type)), "its type must be a scalar");
    case BURIN_OP_CONST_COMPOSITE:
    case BURIN_OP_SPEC_COMPOSITE:
        return constant_composite_fault(m, ref);
    case BURIN_OP_CONSTRUCT:
        return composite_fault(m, ref);
    case BURIN_OP_EXTRACT:
        return unless(type_at_path(m, burin_type_of(m, first), ref, 1) == type,
                      "the indices do not lead to the result's type");
    case BURIN_OP_INSERT:
        return unless(arg_type(m, ref, 1) == type &&
                          type_at_path(m, type, ref, 2) == burin_type_of(m, first),
                      "the indices do not lead to the inserted value's type");
    case BURIN_OP_EXTRACT_DYNAMIC:
        return unless(burin_member_type(m, burin_type_of(m, first), 0) == type,
                      "the result must be a component of the vector");
    case BURIN_OP_INSERT_DYNAMIC:
        return unless(burin_type_of(m, first) == type &&
                          burin_member_type(m, type, 0) == arg_type(m, ref, 1),
                      "the inserted value must be a component of the vector");
    case BURIN_OP_SHUFFLE:
        return shuffle_fault(m, ref);
    case BURIN_OP_SELECT:
        return select_fault(m, ref);
    case BURIN_OP_BITCAST:
        return bitcast_fault(m, ref);
    case BURIN_OP_COPY:
        return unless(burin_type_of(m, first) == type, "it must keep the type");
    case BURIN_OP_COPY_LOGICAL:
        return copy_logical_fault(m, type, burin_type_of(m, first));
    case BURIN_OP_SAMPLED_IMAGE:
        return first != burin_arg(m, ref, 1) && is_op_type(m, ref, BURIN_OP_TYPE_SAMPLED_IMAGE)
                   ? texture_fault(m, ref)
                   : "it must make a sampled image of an image and a sampler";
    case BURIN_OP_IMAGE:
        return unless(is_op_type(m, first, BURIN_OP_TYPE_SAMPLED_IMAGE),
                      "it needs a sampled image");
    case BURIN_OP_POINTER_CAST:
        return pointer_cast_fault(m, ref);
    case BURIN_OP_CALL:
        return call_fault(m, ref);
    case BURIN_OP_IF:
        return condition_fault(m, first);
    case BURIN_OP_JUMP_IF:
        return condition_fault(m, burin_arg(m, ref, 1));
    case BURIN_OP_SWITCH:
        return unless(is_integer_scalar(m, first), "the selector must be an integer");
    case BURIN_OP_FUNC:
        return unless(burin_op_of(m, burin_arg(m, ref, 1)) == BURIN_OP_TYPE_FUNCTION &&
                          burin_arg(m, burin_arg(m, ref, 1), 0) == type,
                      "it needs a function type that returns its own type");
    case BURIN_OP_ENTRY_POINT:
        return entry_point_fault(m, ref);
    case BURIN_OP_EXECUTION_MODE:
    case BURIN_OP_EXECUTION_MODE_ID:
        return execution_mode_fault(m, ref);
    case BURIN_OP_EXT_INST:
        return set_fault(m, first);
    case BURIN_OP_EXT_INST_FORWARD:
    case BURIN_OP_DEBUG:
        return is_op_type(m, ref, BURIN_OP_TYPE_VOID) ? set_fault(m, first)
                                                      : "its type must be void";
    case BURIN_OP_REGISTER:
    case BURIN_OP_LOAD_REGISTER:
    case BURIN_OP_STORE_REGISTER:
        return burin_register_fault(m, ref);
    default:
        if (burin_op_of(m, ref) == BURIN_OP_OPERATION || burin_is_custom(burin_op_of(m, ref)))
            return burin_custom_fault(m, ref);
        if (burin_is(m, ref, BURIN_IS_ANNOTATION))
            return annotation_fault(m, ref);
        if (burin_is_intrinsic(burin_op_of(m, ref)))
            return burin_intrinsic_fault(m, ref);
        if (burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_SPECIALIZABLE))
            return burin_is(m, ref, BURIN_IS_TYPE) ? type_fault(m, ref)
                                                   : fixed_operands_fault(m, ref, 0);
        return burin_is(m, ref, BURIN_IS_TEXTURE) ? texture_fault(m, ref) : NULL;
    }
}

bool burin_check_types(burin_module *m, burin_ref ref)
{
    if (burin_op_table[burin_op_of(m, ref)].signature && !burin_check_signature(m, ref))
        return false;
    const char *fault = fault_of(m, ref);
    if (!fault && BURIN_RARELY(burin_may_contain(m, BURIN_OP_DECORATE_ID)))
        fault = burin_is_defined_op(burin_op_of(m, ref)) ? fixed_decorations_fault(m, ref) : NULL;
    return !fault || burin_fail_invalid(m, "ill-typed %s: %s", burin_op_name(m, ref), fault);
}
