/* Mediump lowering: computes RelaxedPrecision arithmetic at 16 bits. Operands are narrowed by
 * conversions that rules may remove, and results are widened. A chain stays narrow, since narrowing
 * a value that was just widened returns its source. The module's own conversions are never removed.
 */
#include "passes/lower/mediump.h"

#include "ir/arith/integer.h"
#include "ir/builder.h"
#include "ir/capabilities.h"
#include "ir/pass_options.h"
#include "ir/side_table.h"
#include "passes/opt/algebra/internal_arithmetic.h"
#include "passes/opt/algebra/view.h"
#include "passes/opt/simplify/constant_fold.h"
#include "passes/opt/simplify/simplify.h"
#include "passes/passes.h"

enum { INPUTS = 1, OUTPUTS = 2 }; /* The option `io`. */

enum { SLOT_LENGTH = 4, SPIRV_1_3 = 0x10300 };
enum { MAX_HALF = 0x477fe000, MIN_NORMAL_HALF = 0x38800000 }; /* As 32-bit floats. */

static bool is_float(const burin_module *m, burin_ref value)
{
    return burin_value_info(m, value).kind == BURIN_CLASS_FLOAT;
}

burin_ref burin_mediump_type(burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    if (info.kind == BURIN_CLASS_BOOL)
        return type;
    const bool of_floats = info.kind == BURIN_CLASS_FLOAT;
    if (m->storage_only & (of_floats ? BURIN_HOLDS_FLOAT16 : BURIN_HOLDS_INT16))
        burin_require_capability(m, of_floats ? BURIN_CAPABILITY_FLOAT16 : BURIN_CAPABILITY_INT16);
    return burin_vector_type(m, burin_scalar_type(m, (burin_class)info.kind, 16), info.rows);
}

burin_ref burin_narrow_to_mediump(burin_pass_context *c, burin_ref before, burin_ref value)
{
    burin_module *m = c->m;
    const burin_ref type = burin_mediump_type(m, burin_type_of(m, value));
    const burin_op op = burin_op_of(m, value);
    if (type == burin_type_of(m, value))
        return value;
    if ((op == BURIN_OP_F2F || op == BURIN_OP_S2S || op == BURIN_OP_U2U) &&
        burin_type_of(m, burin_arg(m, value, 0)) == type)
        return burin_arg(m, value, 0);
    burin_builder b = burin_builder_before(m, before);
    const burin_ref narrowed =
        burin_build(&b, is_float(m, value) ? BURIN_OP_F2MP : BURIN_OP_I2MP, type, value);
    const burin_ref constant = burin_fold_constant(c, narrowed);
    if (constant)
        burin_remove(m, narrowed);
    return constant ? constant : narrowed;
}

/* Puts a copy of `ref` with a 16-bit result ahead of it, and makes `ref` widen that. */
static void widen_result(burin_module *m, burin_ref ref)
{
    const unsigned kind = burin_value_info(m, ref).kind;
    const burin_ref type = burin_mediump_type(m, burin_type_of(m, ref));
    const burin_ref copy = burin_duplicate(m, ref);
    burin_at(m, copy)->type = type;
    burin_at(m, copy)->name = 0;
    burin_insert_before(m, copy, ref);
    burin_morph(m, ref,
                kind == BURIN_CLASS_FLOAT  ? BURIN_OP_F2F
                : kind == BURIN_CLASS_SINT ? BURIN_OP_S2S
                                           : BURIN_OP_U2U);
    burin_append(m, ref, copy);
}

/* A constant that 16 bits cannot hold shows that the author counted on more. */
bool burin_fits_mediump(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    if (!burin_is_viewable(info) || (info.bits != 32 && info.kind != BURIN_CLASS_BOOL))
        return false;
    burin_view view;
    burin_view_whole(m, value, &view);
    for (unsigned i = 0; i < view.count && !view.source; i++) {
        const uint64_t bits = view.values[i];
        const uint64_t magnitude = burin_truncate_bits(bits, 31);
        const uint64_t offset = info.kind == BURIN_CLASS_SINT ? 1U << 15 : 0;
        if (is_float(m, value) ? magnitude > MAX_HALF || (magnitude && magnitude < MIN_NORMAL_HALF)
                               : (uint32_t)(bits + offset) > UINT16_MAX)
            return false;
    }
    return true;
}

/* True if the operation means the same at any width, as long as its values fit. */
static bool is_width_independent(burin_op op, bool with_integers)
{
    switch (op) {
    case BURIN_OP_SELECT:
        return true;
    case BURIN_OP_IS_NAN:
    case BURIN_OP_IS_INF:
    case BURIN_OP_QUANTIZE_TO_F16:
        return false;
    case BURIN_OP_IADD:
    case BURIN_OP_ISUB:
    case BURIN_OP_IMUL:
    case BURIN_OP_INEG:
    case BURIN_OP_INOT:
    case BURIN_OP_IAND:
    case BURIN_OP_IOR:
    case BURIN_OP_IXOR:
        return with_integers;
    default:
        break;
    }
    const char *slot = burin_op_table[op].signature;
    for (; slot && *slot; slot += SLOT_LENGTH)
        if (slot[0] != 'b' && (slot[0] != 'f' || slot[1] != 'w'))
            return false;
    return slot != NULL;
}

static bool may_be_narrow(const burin_pass_context *c, burin_ref ref, bool with_integers)
{
    const burin_module *m = c->m;
    if (!burin_has_flag(m, ref, BURIN_RELAXED) || burin_is_exact(c, ref) ||
        burin_at(m, ref)->decorations ||
        !is_width_independent(burin_op_of(m, ref), with_integers) || !burin_fits_mediump(m, ref))
        return false;
    burin_for_args(arg, m, ref)
        if (!burin_fits_mediump(m, *arg))
            return false;
    const burin_type_info last =
        burin_value_info(m, burin_arg(m, ref, burin_arg_count(m, ref) - 1));
    return last.kind == BURIN_CLASS_FLOAT || (with_integers && burin_is_integer(last));
}

void burin_compute_at_mediump(burin_pass_context *c, burin_ref ref)
{
    burin_module *m = c->m;
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_RELAXED;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (burin_is_ref(burin_arg(m, ref, i)) && burin_is_value(m, burin_arg(m, ref, i)))
            burin_set_arg(m, ref, i, burin_narrow_to_mediump(c, ref, burin_arg(m, ref, i)));
    if (burin_value_info(m, ref).kind != BURIN_CLASS_BOOL)
        widen_result(m, ref);
}

static bool is_relaxed_varying(const burin_module *m, burin_ref ref, unsigned sides)
{
    if (burin_op_of(m, ref) != BURIN_OP_VAR || !burin_has_flag(m, ref, BURIN_RELAXED))
        return false;
    const uint32_t storage = burin_storage_of(m, ref);
    const burin_type_info info = burin_info(m, burin_pointee_of(m, ref));
    return sides & (storage == BURIN_STORAGE_CLASS_INPUT    ? INPUTS
                    : storage == BURIN_STORAGE_CLASS_OUTPUT ? OUTPUTS
                                                            : 0) &&
           info.kind == BURIN_CLASS_FLOAT && info.bits == 32 && !info.columns &&
           !burin_arg_count(m, ref) && burin_is_decorated(m, ref, BURIN_DECORATION_LOCATION) &&
           !burin_is_decorated(m, ref, BURIN_DECORATION_OFFSET);
}

static burin_ref variable_of(const burin_module *m, burin_ref pointer)
{
    return burin_op_of(m, pointer) == BURIN_OP_DEREF ? burin_arg(m, pointer, 0) : pointer;
}

static bool is_lowered(const burin_module *m, const burin_side_table *lowered, burin_ref pointer)
{
    return burin_side_get(lowered, variable_of(m, pointer));
}

/* A variable keeps its type if anything but a load or a store has a pointer into it. */
static void exclude_escaping(const burin_module *m, burin_side_table *lowered, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const bool is_access = op == BURIN_OP_LOAD || op == BURIN_OP_STORE ||
                           (op == BURIN_OP_DEREF && burin_op_of(m, burin_arg(m, ref, 0)) != op);
    burin_for_args(arg, m, ref)
        if (is_lowered(m, lowered, *arg) && !(is_access && arg == burin_args(m, ref)))
            burin_side_set(m, lowered, variable_of(m, *arg), false);
}

static void narrow_pointer(burin_module *m, burin_ref pointer)
{
    const burin_ref pointee = burin_mediump_type(m, burin_pointee_of(m, pointer));
    const burin_ref type = burin_pointer_type(m, burin_storage_of(m, pointer), pointee);
    burin_at(m, pointer)->type = type;
    burin_at(m, pointer)->flags &= (uint16_t)~BURIN_RELAXED;
}

static bool narrow_varyings(burin_module *m, burin_side_table *lowered, unsigned sides)
{
    burin_for_declarations(ref, m)
        burin_side_set(m, lowered, ref, is_relaxed_varying(m, ref, sides));
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            exclude_escaping(m, lowered, ref);
    bool changed = false;
    burin_for_declarations(ref, m) {
        if (burin_failed(m) || !is_lowered(m, lowered, ref))
            continue;
        narrow_pointer(m, ref);
        changed = true;
    }
    if (changed)
        burin_require_capability(m, BURIN_CAPABILITY_STORAGE_INPUT_OUTPUT16);
    if (changed && m->version < SPIRV_1_3)
        burin_require_extension(m, "SPV_KHR_16bit_storage");
    return changed;
}

static void narrow_access(burin_pass_context *c, const burin_side_table *lowered, burin_ref ref)
{
    burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if ((op != BURIN_OP_DEREF && op != BURIN_OP_LOAD && op != BURIN_OP_STORE) ||
        !is_lowered(m, lowered, burin_arg(m, ref, 0)))
        return;
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_RELAXED;
    if (op == BURIN_OP_DEREF)
        narrow_pointer(m, ref);
    else if (op == BURIN_OP_LOAD)
        widen_result(m, ref);
    else
        burin_set_arg(m, ref, 1, burin_narrow_to_mediump(c, ref, burin_arg(m, ref, 1)));
}

/* Float controls are by width, so those of 32 bits would not follow the arithmetic down. */
static bool has_float_controls(const burin_module *m)
{
    const burin_float_modes *modes = &m->float_modes;
    return modes->flush_denormals | modes->preserve_denormals | modes->preserve_specials |
           modes->round_to_zero;
}

bool burin_lower_mediump(burin_pass_context *c, const burin_lower_mediump_options *options)
{
    burin_module *m = c->m;
    if (c->exact_floats || has_float_controls(m))
        return false;
    const bool with_integers = options->integers;
    burin_side_table lowered = {0}; /* The inputs and outputs that become 16-bit. */
    bool changed = narrow_varyings(m, &lowered, options->io);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            narrow_access(c, &lowered, ref);
            if (!may_be_narrow(c, ref, with_integers))
                continue;
            burin_compute_at_mediump(c, ref);
            changed = true;
        }
    if (changed && !burin_failed(m))
        burin_cse(c);
    if (changed && !burin_failed(m))
        burin_dce(c);
    return changed;
}
