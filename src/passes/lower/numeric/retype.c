/* The last step of type removal: gives every value its new type, in place. Nothing is replaced, and
 * a conversion that has nothing left to do becomes a copy. */
#include "ir/capabilities.h"
#include "ir/debug_info.h"
#include "ir/side_table.h"
#include "passes/lower/numeric/expansions.h"
#include "passes/lower/numeric/removal.h"

enum { SPIRV_1_4 = 0x10400, SPIRV_1_5 = 0x10500 };
enum { TOWARD_ZERO = 1 }; /* An FPRoundingMode. Vulkan's other is to the nearest. */

typedef struct retyping {
    burin_type_map map;
    burin_expander expander;
    /* For a narrow value that was loaded or converted, one that still has the narrow type. Storing
     * that keeps a loaded value's bits, and a conversion's rounding mode. */
    burin_ref *stored_forms;
    burin_side_table old_types;
} retyping;

static burin_ref old_type_of(const retyping *self, burin_ref value)
{
    const burin_ref old = burin_side_get(&self->old_types, value);
    return old ? old : burin_type_of(self->expander.m, value);
}

static void become(burin_module *m, burin_ref ref, burin_op op, burin_ref operand)
{
    burin_morph(m, ref, op);
    burin_append(m, ref, operand);
    burin_at(m, ref)->decorations = 0;
    burin_at(m, ref)->flags &= (uint16_t)~BURIN_EXACT;
}

static void become_cast(burin_module *m, burin_ref ref, burin_ref value)
{
    become(m, ref,
           burin_type_of(m, value) == burin_type_of(m, ref) ? BURIN_OP_COPY : BURIN_OP_BITCAST,
           value);
}

static burin_ref keep_narrow(retyping *self, burin_ref ref)
{
    burin_module *m = self->expander.m;
    const burin_ref copy = burin_duplicate(m, ref);
    burin_at(m, copy)->type = old_type_of(self, ref);
    burin_insert_before(m, copy, ref);
    return self->stored_forms[ref] = copy;
}

static burin_ref extend_sign(burin_builder *b, burin_ref value, unsigned bits)
{
    const burin_ref count = burin_int_like(b, value, 32 - bits);
    return burin_sshr(b, burin_shl(b, value, count), count);
}

/* One side has 32 bits. */
static void convert_narrow(retyping *self, burin_builder *b, burin_ref ref, burin_ref from)
{
    burin_module *m = self->expander.m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    const burin_type_info to = burin_info(m, old_type_of(self, ref));
    burin_ref value = burin_arg(m, ref, 0);
    if (to.bits == 32) {
        if (op == BURIN_OP_S2S)
            value = extend_sign(b, value, burin_info(m, from).bits);
    } else if (op != BURIN_OP_F2MP) {
        keep_narrow(self, ref);
        if (op == BURIN_OP_F2F)
            value =
                burin_build_expansion(&self->expander, b, &burin_expansion_nearest_half, &value);
        else
            value = burin_build(b, BURIN_OP_IAND, type, value,
                                burin_const_splat(m, type, (1U << to.bits) - 1));
    }
    become_cast(m, ref, value);
}

/* True if what was a half is now an integer in the memory that this load or store reaches. */
static bool moves_half_as_bits(const burin_module *m, burin_ref access, burin_ref old_type)
{
    return burin_width_of(m, old_type) == BURIN_HALF &&
           burin_is_integer(burin_info(m, burin_pointee_of(m, burin_arg(m, access, 0))));
}

static void load_narrow(retyping *self, burin_builder *b, burin_ref load)
{
    burin_module *m = self->expander.m;
    const bool is_integer = burin_is_integer(burin_value_info(m, load));
    const burin_ref kept = keep_narrow(self, load);
    if (!moves_half_as_bits(m, load, old_type_of(self, load))) {
        become(m, load, is_integer ? BURIN_OP_U2U : BURIN_OP_F2F, kept);
        return;
    }
    burin_at(m, kept)->type = burin_pointee_of(m, burin_arg(m, load, 0));
    const burin_ref words = burin_resize_integer(self->expander.c, b, kept, 32, false);
    become_cast(m, load, burin_half_from_bits(&self->map.survey, b, words));
}

/* `kept` is the value's stored form, or 0. */
static burin_ref bits_to_store(retyping *self, burin_builder *b, burin_ref store, burin_ref kept)
{
    burin_module *m = self->expander.m;
    const burin_ref value = burin_arg(m, store, 1);
    const burin_ref words = burin_bits_of_half(&self->map.survey, b, value);
    const burin_ref mode =
        kept ? burin_find_decoration(m, kept, BURIN_DECORATION_FP_ROUNDING_MODE) : 0;
    if (!mode || burin_literal_arg(m, mode, 2) != TOWARD_ZERO)
        return words;
    return burin_build_expansion(&self->expander, b, &burin_expansion_half_toward_zero,
                                 (const burin_ref[]){words, value, burin_arg(m, kept, 0)});
}

static void store_narrow(retyping *self, burin_builder *b, burin_ref store, burin_ref type)
{
    burin_module *m = self->expander.m;
    const bool as_bits = moves_half_as_bits(m, store, type);
    burin_ref value = burin_arg(m, store, 1);
    const burin_ref kept = burin_has_flag(m, value, BURIN_GLOBAL) ? 0 : self->stored_forms[value];
    type = as_bits ? burin_pointee_of(m, burin_arg(m, store, 0)) : type;
    if (kept && burin_type_of(m, kept) == type) {
        burin_set_arg(m, store, 1, kept);
        return;
    }
    value = as_bits ? bits_to_store(self, b, store, kept) : value;
    const burin_op op = burin_is_integer(burin_info(m, type)) ? BURIN_OP_S2S : BURIN_OP_F2F;
    burin_set_arg(m, store, 1, burin_build(b, op, type, value));
}

/* `first` and `second` are the old types of its operands. */
static void fix_up_narrow(retyping *self, burin_ref ref, burin_ref first, burin_ref second)
{
    burin_module *m = self->expander.m;
    const burin_type_survey *s = &self->map.survey;
    const burin_op op = burin_op_of(m, ref);
    burin_builder builder = burin_builder_before(m, ref), *b = &builder;
    if (op == BURIN_OP_LOAD && burin_is_external(s, first)) {
        if (burin_width_of(m, old_type_of(self, ref)) & s->widths)
            load_narrow(self, b, ref);
    } else if (op == BURIN_OP_STORE && burin_is_external(s, first)) {
        if (burin_width_of(m, second) & s->widths)
            store_narrow(self, b, ref, second);
    } else if (op == BURIN_OP_BITCAST) {
        become_cast(m, ref, burin_arg(m, ref, 0));
    } else if (op == BURIN_OP_U2U || op == BURIN_OP_S2S || op == BURIN_OP_F2F ||
               op == BURIN_OP_F2MP) {
        convert_narrow(self, b, ref, first);
    }
}

void burin_allow_casts_of_addresses(burin_module *m)
{
    if (m->version < SPIRV_1_5)
        burin_require_extension(m, "SPV_KHR_physical_storage_buffer");
}

static void splat_condition(burin_module *m, burin_ref select)
{
    const burin_ref condition = burin_arg(m, select, 0);
    burin_builder b = burin_builder_before(m, select);
    burin_set_arg(m, select, 0, burin_vec(&b, condition, condition));
}

/* Members of external memory may have moved, to make room for the pieces of what is flattened. */
static void fix_up_path(retyping *self, burin_ref ref, burin_ref pointer_type)
{
    burin_module *m = self->expander.m;
    const burin_type_survey *s = &self->map.survey;
    if (!burin_is_external(s, pointer_type) || !burin_is_retyped(s, pointer_type))
        return;
    const burin_ref pointee = burin_arg(m, pointer_type, 1);
    if (burin_op_of(m, ref) == BURIN_OP_ARRAY_LENGTH) {
        const uint32_t member = burin_map_member(&self->map, pointee, burin_literal_arg(m, ref, 1));
        burin_set_arg(m, ref, 1, burin_literal(m, member));
        return;
    }
    const burin_ref old = burin_duplicate(m, ref);
    burin_truncate(m, ref, 1);
    burin_map_path(&self->map, ref, old, pointee);
}

static void fix_up_wide(retyping *self, burin_ref ref, burin_ref first)
{
    burin_module *m = self->expander.m;
    const burin_type_survey *s = &self->map.survey;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_CONVERT_PTR_TO_U:
    case BURIN_OP_CONVERT_U_TO_PTR:
    case BURIN_OP_BITCAST:
        if (!((burin_width_of(m, first) | burin_width_of(m, old_type_of(self, ref))) & s->widths))
            break;
        if (burin_is_pointer_type(m, first) || burin_is_pointer(m, ref))
            burin_allow_casts_of_addresses(m);
        become_cast(m, ref, burin_arg(m, ref, 0));
        break;
    case BURIN_OP_PACK_DOUBLE2X32:
    case BURIN_OP_UNPACK_DOUBLE2X32:
        become_cast(m, ref, burin_arg(m, ref, 0));
        break;
    case BURIN_OP_SELECT:
        if (m->version < SPIRV_1_4 && burin_width_of(m, old_type_of(self, ref)))
            splat_condition(m, ref);
        break;
    default:
        break;
    }
}

/* True if its type or any operand's has changed. */
static bool map_node(retyping *self, burin_ref ref)
{
    burin_module *m = self->expander.m;
    bool changes = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref old = burin_arg(m, ref, i);
        if (!burin_is_ref(old))
            continue;
        changes |=
            burin_is_value(m, old) && burin_is_retyped(&self->map.survey, old_type_of(self, old));
        burin_set_arg(m, ref, i, burin_mapped(&self->map, old));
    }
    if (!burin_is(m, ref, BURIN_HAS_TYPE))
        return changes;
    const burin_ref old = burin_type_of(m, ref);
    const burin_ref type = burin_mapped(&self->map, old);
    burin_side_set(m, &self->old_types, ref, old);
    burin_at(m, ref)->type = type;
    return changes || type != old;
}

static burin_ref old_operand_type(const retyping *self, burin_ref ref, uint32_t index)
{
    const burin_module *m = self->expander.m;
    const burin_ref operand = index < burin_arg_count(m, ref) ? burin_arg(m, ref, index) : 0;
    return burin_is_ref(operand) && burin_is_value(m, operand) ? old_type_of(self, operand) : 0;
}

static void retype_instruction(retyping *self, burin_ref ref)
{
    burin_module *m = self->expander.m;
    const burin_ref first = old_operand_type(self, ref, 0);
    const burin_ref second = old_operand_type(self, ref, 1);
    if (!map_node(self, ref) || burin_failed(m))
        return;
    if (burin_op_of(m, ref) == BURIN_OP_DEREF || burin_op_of(m, ref) == BURIN_OP_ARRAY_LENGTH)
        fix_up_path(self, ref, first);
    else if (burin_removes_wide(&self->map.survey))
        fix_up_wide(self, ref, first);
    else
        fix_up_narrow(self, ref, first, second);
}

/* Shared blocks can only start as zeros, which take the type that they have in memory. */
static void retype_variable(retyping *self, burin_ref var)
{
    burin_module *m = self->expander.m;
    if (map_node(self, var) && burin_arg_count(m, var) && !burin_failed(m) &&
        burin_is_external(&self->map.survey, burin_type_of(m, var)))
        burin_set_arg(m, var, 0, burin_const_null(m, burin_pointee_of(m, var)));
}

/* Of a declaration. */
static bool is_non_semantic(const burin_module *m, burin_ref ref)
{
    return burin_category_of(burin_op_of(m, ref)) == BURIN_CATEGORY_EXT_INST;
}

/* Only debug info can still name a constant or a type that cannot be lowered. */
static bool is_unmappable(const burin_type_survey *s, burin_ref operand)
{
    return burin_is_ref(operand) && burin_findings(s, operand) & ~(unsigned)BURIN_IS_RETYPED;
}

static bool uses_unmappable(const burin_type_survey *s, burin_ref debug)
{
    burin_for_args(arg, s->m, debug)
        if (is_unmappable(s, *arg))
            return true;
    return false;
}

/* A value that is neither declared nor interned will be blanked with the undeclared ones. */
static void forget_unmappable(const burin_type_survey *s)
{
    burin_module *m = s->m;
    burin_for_declarations(ref, m)
        for (uint32_t i = 0; is_non_semantic(m, ref) && i < burin_arg_count(m, ref); i++)
            if (is_unmappable(s, burin_arg(m, ref, i)))
                burin_set_arg(m, ref, i, burin_create(m, BURIN_OP_UNDEF, burin_void_type(m)));
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            if (burin_op_of(m, ref) != BURIN_OP_DEBUG || !uses_unmappable(s, ref))
                continue;
            burin_forget_debug(m, ref);
            if (uses_unmappable(s, ref))
                burin_remove(m, ref);
        }
}

/* Constants are declared only for the sake of their names and decorations. */
static void retype_declarations(retyping *self)
{
    burin_module *m = self->expander.m;
    burin_for_declarations(ref, m) {
        const bool is_constant =
            burin_is(m, ref, BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) || burin_is_undef(m, ref);
        if (is_constant && burin_findings(&self->map.survey, ref))
            burin_undeclare(m, ref);
        else if (burin_op_of(m, ref) == BURIN_OP_VAR)
            retype_variable(self, ref);
        else if (burin_op_of(m, ref) == BURIN_OP_FUNC)
            map_node(self, ref);
    }
    burin_for_declarations(ref, m)
        if (is_non_semantic(m, ref))
            map_node(self, ref);
}

void burin_retype(const burin_type_survey *s)
{
    burin_module *m = s->m;
    forget_unmappable(s);
    retyping self = {.map = burin_start_type_map(s),
                     .expander = {.c = s->c, .m = m},
                     .stored_forms = burin_arena_zeroed(m->scratch, m->count, sizeof(burin_ref))};
    if (burin_failed(m))
        return;
    retype_declarations(&self);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            retype_instruction(&self, ref);
    burin_finish_type_map(&self.map);
    burin_forget_undeclared(m);
}
