/* Checks on nodes that come from the binary form or from the public builder. */
#include "ir/admit.h"

#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/validate.h"

#include <string.h>

static bool is_absent_or(const burin_module *m, burin_ref ref, burin_op op)
{
    return !ref || burin_op_of(m, ref) == op;
}

static bool has_fitting_flags(const burin_inst *inst)
{
    return (!(inst->flags & BURIN_NEGATED) || inst->op == BURIN_OP_JUMP_IF) &&
           (!(inst->flags & BURIN_DEFAULT) || inst->op == BURIN_OP_CASE) &&
           (!(inst->flags & BURIN_RECURSIVE) || inst->op == BURIN_OP_TYPE_POINTER);
}

bool burin_check_attachments(burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    if (burin_is(m, ref, BURIN_HAS_TYPE) && !burin_is(m, inst->type, BURIN_IS_TYPE))
        return burin_fail_invalid(m, "%s needs a type", burin_op_name(m, ref));
    if (!(inst->flags | inst->decorations | inst->location))
        return true;
    const bool fits =
        !burin_is(m, ref, BURIN_IS_ANNOTATION) && has_fitting_flags(inst) &&
        (!inst->decorations || burin_is(m, inst->decorations, BURIN_IS_DECORATION)) &&
        is_absent_or(m, inst->location,
                     burin_is(m, ref, BURIN_IS_TYPE) ? BURIN_OP_COUNT : BURIN_OP_LOCATION);
    return fits || burin_fail_invalid(m, "%s cannot have that flag, note or location",
                                      burin_op_name(m, ref));
}

static bool is_sound_annotation(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref *args = burin_args(m, ref);
    if (burin_op_is(op, BURIN_IS_DECORATION))
        return !args[0] || burin_is(m, args[0], BURIN_IS_DECORATION);
    if (op == BURIN_OP_LOCATION)
        return is_absent_or(m, args[BURIN_LOCATION_LINE], BURIN_OP_LINE) &&
               is_absent_or(m, args[BURIN_LOCATION_DEBUG_LINE], BURIN_OP_DEBUG_LINE) &&
               is_absent_or(m, args[BURIN_LOCATION_DEBUG_SCOPE], BURIN_OP_DEBUG_SCOPE);
    return burin_category_of(op) != BURIN_CATEGORY_BOOKKEEPING;
}

static bool is_sound(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_ANNOTATION))
        return is_sound_annotation(m, ref);
    if (op == BURIN_OP_CONST_NULL)
        return burin_at(m, ref)->decorations || burin_value_info(m, ref).kind == BURIN_CLASS_OTHER;
    if (burin_holds_bits(op) && burin_value_info(m, ref).bits < 64)
        return !(burin_const_bits(m, ref) >> burin_value_info(m, ref).bits);
    return true;
}

static bool check_definition(burin_module *m, burin_ref ref)
{
    if (!burin_has_flag(m, ref, BURIN_RECURSIVE))
        return burin_check_shape(m, ref) &&
               (is_sound(m, ref) || burin_fail_invalid(m, "malformed %s", burin_op_name(m, ref)));
    return (burin_arg_count(m, ref) == 1 &&
            burin_arg(m, ref, 0) ==
                burin_literal(m, BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER)) ||
           burin_fail_invalid(m, "a recursive pointer points into PhysicalStorageBuffer");
}

burin_ref burin_admit_definition(burin_module *m, burin_ref ref)
{
    if (burin_failed(m) || !check_definition(m, ref))
        return BURIN_POISON;
    if (burin_is(m, ref, BURIN_IS_TYPE)) {
        /* The checks on all that follows trust their types. */
        ref = burin_finish_type(m, ref);
        return !burin_failed(m) && burin_check_types(m, ref) ? ref : BURIN_POISON;
    }
    if (burin_is(m, ref, BURIN_IS_ANNOTATION))
        return burin_finish_decoration(m, ref);
    return burin_finish_global(m, ref);
}

void burin_complete_indices(burin_module *m, burin_ref ref)
{
    const char *shape = burin_op_table[burin_op_of(m, ref)].shape;
    if (!burin_is_intrinsic(burin_op_of(m, ref)))
        return;
    for (size_t i = burin_arg_count(m, ref); i < strlen(shape) && burin_is_index(shape[i]); i++)
        burin_append(m, ref, burin_literal(m, 0));
}

bool burin_check_size(burin_module *m, uint64_t bytes)
{
    return bytes <= BURIN_MAX_MODULE_BYTES ||
           burin_fail_unsupported(m, "the module is larger than the limit of 1 GiB");
}

/* A block need not become a construct in SPIR-V, so it does not count. */
bool burin_check_nesting(burin_module *m, burin_ref func)
{
    uint32_t depth = 0;
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        depth += burin_opens_construct(op) && op != BURIN_OP_BLOCK;
        depth -= op == BURIN_OP_END && burin_op_of(m, burin_peer(m, ref)) != BURIN_OP_BLOCK;
        if (depth > BURIN_MAX_NESTING + 2)
            return burin_fail_invalid(m, "control flow is nested more than %d deep",
                                      BURIN_MAX_NESTING);
    }
    return !burin_failed(m);
}
