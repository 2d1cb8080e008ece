/* Maintains the list of declarations, and the module's summaries of it. */
#include "ir/declare.h"

#include "ir/build.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/decorations.h"
#include "ir/edit_decorations.h"
#include "ir/entry_points.h"
#include "ir/types.h"

#include <string.h>

static void track_capability(burin_module *m, uint32_t capability)
{
    unsigned usable = capability == BURIN_CAPABILITY_INT8 ? BURIN_HOLDS_INT8 : 0;
    usable |= capability == BURIN_CAPABILITY_INT16 ? BURIN_HOLDS_INT16 : 0;
    usable |= capability == BURIN_CAPABILITY_FLOAT16 ? BURIN_HOLDS_FLOAT16 : 0;
    m->storage_only &= (uint16_t)~usable;
}

static void track_execution_mode(burin_module *m, burin_ref mode)
{
    burin_float_modes *modes = &m->float_modes;
    uint8_t *widths = NULL;
    switch (burin_literal_arg(m, mode, 1)) {
    case BURIN_EXECUTION_MODE_DENORM_FLUSH_TO_ZERO:
        widths = &modes->flush_denormals;
        break;
    case BURIN_EXECUTION_MODE_DENORM_PRESERVE:
        widths = &modes->preserve_denormals;
        break;
    case BURIN_EXECUTION_MODE_SIGNED_ZERO_INF_NAN_PRESERVE:
        widths = &modes->preserve_specials;
        break;
    case BURIN_EXECUTION_MODE_ROUNDING_MODE_RTZ:
        widths = &modes->round_to_zero;
        break;
    case BURIN_EXECUTION_MODE_FP_FAST_MATH_DEFAULT:
        /* Its flags can be specialized, so assume that it grants nothing. */
        modes->preserve_specials = 16 | 32 | 64;
        modes->has_defaults = true;
        return;
    default:
        return;
    }
    *widths |= (uint8_t)burin_literal_arg(m, mode, 2);
}

void burin_declare(burin_module *m, burin_ref ref, burin_ref before)
{
    if (burin_failed(m))
        return;
    burin_set_flag(m, ref, BURIN_GLOBAL | BURIN_DECLARED);
    burin_insert_before(m, ref, before);
    burin_op op = burin_op_of(m, ref);
    if (op == BURIN_OP_CAPABILITY)
        track_capability(m, burin_literal_arg(m, ref, 0));
    else if (op == BURIN_OP_ENTRY_POINT)
        m->stages_seen |= burin_stage_bit(burin_literal_arg(m, ref, BURIN_ENTRY_MODEL));
    else if (burin_is_execution_mode(m, ref))
        track_execution_mode(m, ref);
}

burin_ref burin_first_function(const burin_module *m)
{
    burin_for_functions(func, m)
        return func;
    return BURIN_DECLARATIONS;
}

void burin_list_beside(burin_module *m, burin_ref var, burin_ref beside)
{
    burin_for_entry_points(entry, m)
        if (!beside || burin_interface_has(m, entry, beside))
            burin_append(m, entry, var);
}

burin_ref burin_declare_beside(burin_module *m, burin_ref beside, uint32_t storage, burin_ref type)
{
    const burin_ref var = burin_create(m, BURIN_OP_VAR, burin_pointer_type(m, storage, type));
    burin_declare(m, var, beside ? beside : burin_first_function(m));
    if (m->version >= BURIN_LISTS_ALL_GLOBALS)
        burin_list_beside(m, var, beside);
    return var;
}

void burin_undeclare(burin_module *m, burin_ref ref)
{
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_DECLARED;
    burin_remove(m, ref);
}

bool burin_is_debug_set(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_IMPORT &&
           strncmp(burin_text_of(m, burin_arg(m, ref, 0)), BURIN_DEBUG_SET,
                   strlen(BURIN_DEBUG_SET)) == 0;
}

static bool was_undeclared(const burin_module *m, burin_ref operand)
{
    return burin_is_ref(operand) && burin_is(m, operand, BURIN_HAS_TYPE) &&
           !burin_has_flag(m, operand, BURIN_DECLARED | BURIN_INTERNED);
}

static void trim_interface(burin_module *m, burin_ref entry)
{
    burin_ref *args = burin_args(m, entry);
    uint32_t kept = BURIN_ENTRY_INTERFACE;
    for (uint32_t i = kept; i < burin_arg_count(m, entry); i++)
        if (!was_undeclared(m, args[i]))
            args[kept++] = args[i];
    burin_truncate(m, entry, kept);
}

static void blank_debug_operands(burin_module *m, burin_ref debug, burin_ref *none)
{
    for (uint32_t i = 2; i < burin_arg_count(m, debug); i++) {
        if (!was_undeclared(m, burin_arg(m, debug, i)))
            continue;
        if (!*none) {
            *none = burin_create(m, BURIN_OP_DEBUG, burin_type_of(m, debug));
            burin_append(m, *none, burin_arg(m, debug, 0));
            burin_append(m, *none, burin_literal(m, BURIN_DEBUG_INFO_NONE));
            burin_declare(m, *none, debug);
        }
        burin_set_arg(m, debug, i, *none);
    }
}

/* Only a non-semantic instruction can be a declaration, and any id will do for its operands. */
static void blank_unknown_operands(burin_module *m, burin_ref ref)
{
    for (uint32_t i = 2; i < burin_arg_count(m, ref); i++)
        if (was_undeclared(m, burin_arg(m, ref, i)))
            burin_set_arg(m, ref, i, burin_undef(m, burin_scalar_type(m, BURIN_CLASS_UINT, 32)));
}

static void blank_forward_operands(burin_module *m, burin_ref ref, burin_ref *none)
{
    if (burin_is_debug_set(m, burin_arg(m, ref, 0)))
        blank_debug_operands(m, ref, none);
    else
        blank_unknown_operands(m, ref);
}

static bool names_only_declared(burin_module *m, burin_ref copy, const void *user)
{
    (void)user;
    burin_for_args(arg, m, copy)
        if (burin_op_of(m, *arg) == BURIN_OP_VAR && was_undeclared(m, *arg))
            return false;
    return true;
}

void burin_forget_undeclared(burin_module *m)
{
    burin_ref none = 0;
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            trim_interface(m, ref);
        else if (burin_is(m, ref, BURIN_IS_DEBUG))
            blank_debug_operands(m, ref, &none);
        else if (burin_op_of(m, ref) == BURIN_OP_EXT_INST)
            blank_unknown_operands(m, ref);
        else if (burin_op_of(m, ref) == BURIN_OP_EXT_INST_FORWARD)
            blank_forward_operands(m, ref, &none);
        else if (burin_op_of(m, ref) == BURIN_OP_VAR && burin_may_contain(m, BURIN_OP_DECORATE_ID))
            burin_edit_decorations(m, ref, names_only_declared, NULL);
    }
}

burin_ref burin_finish_global(burin_module *m, burin_ref ref)
{
    burin_op op = burin_op_of(m, ref);
    bool is_constant =
        op == BURIN_OP_UNDEF || burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE);
    if (is_constant && op != BURIN_OP_SPEC_CONST && !burin_at(m, ref)->decorations) {
        /* Precision and uniformity mean nothing on a constant, and would split equal ones. */
        burin_at(m, ref)->flags &= (uint16_t) ~(BURIN_RELAXED | BURIN_NON_UNIFORM);
        return burin_intern(m, ref);
    }
    burin_declare(m, ref, BURIN_DECLARATIONS);
    return ref;
}

burin_ref burin_create_function(burin_module *m, burin_ref signature, uint32_t control)
{
    burin_ref body = burin_create(m, BURIN_OP_BODY, 0);
    burin_ref end = burin_create(m, BURIN_OP_END, body);
    burin_ref func = burin_create(m, BURIN_OP_FUNC, burin_arg(m, signature, 0));
    burin_append(m, func, burin_literal(m, control));
    burin_append(m, func, signature);
    if (burin_failed(m))
        return BURIN_POISON;
    burin_at(m, body)->peer = end;
    burin_remove_between(m, body, end);
    burin_at(m, func)->func.body = body;
    burin_set_flag(m, func, BURIN_GLOBAL);
    return func;
}
