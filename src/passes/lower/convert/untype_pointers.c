/* Converts pointers into buffers and push constants to untyped pointers. The type that each pointer
 * had moves to the instructions that need it, so every address stays the same. */
#include "analysis/pointers.h"
#include "analysis/type_layout.h"
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/lower/copies.h"
#include "passes/passes.h"

typedef struct converter {
    burin_module *m;
    burin_side_table replacements; /* Of types and constants. */
    burin_layout_cache layouts;
} converter;

static bool is_converted_type(const burin_module *m, burin_ref type)
{
    if (burin_op_of(m, type) != BURIN_OP_TYPE_POINTER)
        return false;
    const uint32_t storage = burin_literal_arg(m, type, 0);
    return storage == BURIN_STORAGE_CLASS_UNIFORM || storage == BURIN_STORAGE_CLASS_PUSH_CONSTANT ||
           storage == BURIN_STORAGE_CLASS_STORAGE_BUFFER ||
           storage == BURIN_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
}

static bool is_converted(const burin_module *m, burin_ref value)
{
    return burin_is_value(m, value) && is_converted_type(m, burin_type_of(m, value));
}

static bool takes_converted(const burin_module *m, burin_ref inst)
{
    burin_for_args(arg, m, inst)
        if (is_converted(m, *arg))
            return true;
    return false;
}

/* The form that takes the base's type as an operand, or BURIN_OP_NONE. */
static burin_op untyped_form_of(const burin_module *m, burin_ref inst)
{
    switch (burin_op_of(m, inst)) {
    case BURIN_OP_DEREF:
        return burin_has_flag(m, inst, BURIN_IN_BOUNDS)
                   ? BURIN_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN_KHR
                   : BURIN_OP_UNTYPED_ACCESS_CHAIN_KHR;
    case BURIN_OP_PTR_ACCESS_CHAIN:
        return BURIN_OP_UNTYPED_PTR_ACCESS_CHAIN_KHR;
    case BURIN_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        return BURIN_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN_KHR;
    case BURIN_OP_ARRAY_LENGTH:
        return BURIN_OP_UNTYPED_ARRAY_LENGTH_KHR;
    default:
        return BURIN_OP_NONE;
    }
}

static bool can_convert(const burin_module *m, burin_ref inst)
{
    const burin_op op = burin_op_of(m, inst);
    switch (op) {
    case BURIN_OP_COPY_MEMORY:
        return burin_can_split_copy(m, inst);
    case BURIN_OP_STORE: /* A rounding mode is allowed only for a pointer to halves. */
        return !burin_is_only_for_storing(m, burin_arg(m, inst, 1));
    case BURIN_OP_BITCAST:
    case BURIN_OP_CONVERT_PTR_TO_U:
    case BURIN_OP_PTR_EQUAL:
    case BURIN_OP_PTR_NOT_EQUAL:
    case BURIN_OP_MODF_STORE:
    case BURIN_OP_FREXP_STORE:
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_KHR:
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_KHR:
    case BURIN_OP_DEBUG:
        return true;
    default:
        return burin_only_moves_values(op) || burin_category_of(op) == BURIN_CATEGORY_ATOMIC ||
               untyped_form_of(m, inst) != BURIN_OP_NONE;
    }
}

/* A cooperative matrix's stride counts elements through a typed pointer, and otherwise bytes. */
static void scale_stride(converter *s, burin_builder *b, burin_ref inst)
{
    burin_module *m = s->m;
    const uint32_t position = burin_is_value(m, inst) ? 2 : 3;
    if (position >= burin_arg_count(m, inst))
        return;
    const burin_ref element = burin_pointee_of(m, burin_arg(m, inst, 0));
    const uint64_t size = burin_layout_of_type(&s->layouts, element, BURIN_LAYOUT_SCALAR)->size;
    const burin_ref stride = burin_arg(m, inst, position);
    burin_set_arg(m, inst, position, burin_imul(b, stride, burin_int_like(b, stride, size)));
}

/* Rewrites an instruction that relies on its pointer's type, while the types are still there. */
static burin_ref convert_user(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if (!takes_converted(m, inst))
        return 0;
    if (op == BURIN_OP_COPY_MEMORY)
        burin_split_copy(m, inst);
    if (op == BURIN_OP_COOPERATIVE_MATRIX_LOAD_KHR || op == BURIN_OP_COOPERATIVE_MATRIX_STORE_KHR)
        scale_stride(state, b, inst);
    const burin_op untyped = untyped_form_of(m, inst);
    if (untyped == BURIN_OP_NONE)
        return op == BURIN_OP_COPY_MEMORY ? inst : 0;
    const burin_ref old = burin_duplicate(m, inst);
    burin_morph(m, inst, untyped);
    /* The base type must not be a pointer. Nothing indexes into one, so its size is enough. */
    const burin_ref base = burin_pointee_of(m, burin_arg(m, old, 0));
    burin_append(m, inst, burin_is_pointer_type(m, base) ? burin_uint_type(m, 32, 2) : base);
    burin_append_from(m, inst, old, 0);
    burin_at(m, inst)->flags &= (uint16_t)~BURIN_IN_BOUNDS;
    return inst;
}

static void convert_variable(burin_module *m, burin_ref var)
{
    const burin_ref type = burin_type_of(m, var);
    burin_morph(m, var, BURIN_OP_UNTYPED_VARIABLE_KHR);
    burin_append(m, var, burin_arg(m, type, 0));
    burin_append(m, var, burin_arg(m, type, 1));
}

static burin_ref replacement_of(converter *s, burin_ref ref);

/* Updates the types and constants that a node refers to. Returns whether any changed. */
static bool retype(converter *s, burin_ref ref)
{
    burin_module *m = s->m;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref old = burin_arg(m, ref, i);
        const burin_ref replacement = replacement_of(s, old);
        burin_set_arg(m, ref, i, replacement);
        changed |= replacement != old;
    }
    if (!burin_is(m, ref, BURIN_HAS_TYPE))
        return changed;
    const burin_ref type = replacement_of(s, burin_type_of(m, ref));
    changed |= type != burin_type_of(m, ref);
    burin_at(m, ref)->type = type;
    return changed;
}

static burin_ref untyped_pointer_like(burin_module *m, burin_ref typed)
{
    const burin_ref type = burin_create(m, BURIN_OP_TYPE_UNTYPED_POINTER_KHR, 0);
    burin_append(m, type, burin_arg(m, typed, 0));
    burin_at(m, type)->decorations = burin_at(m, typed)->decorations;
    return burin_finish_type(m, type);
}

/* Only a physical pointer can close a cycle of types, and its replacement refers to nothing. */
static burin_ref replacement_of(converter *s, burin_ref ref)
{
    burin_module *m = s->m;
    if (!burin_is_ref(ref) || burin_failed(m))
        return ref;
    const bool is_type = burin_is(m, ref, BURIN_IS_TYPE);
    if (!is_type && !(burin_has_flag(m, ref, BURIN_INTERNED) && burin_is_value(m, ref)))
        return ref;
    if (burin_side_get(&s->replacements, ref))
        return burin_side_get(&s->replacements, ref);
    burin_ref replacement = ref;
    burin_side_set(m, &s->replacements, ref, ref);
    if (is_converted_type(m, ref)) {
        replacement = untyped_pointer_like(m, ref);
    } else if (!burin_has_flag(m, ref, BURIN_INTERNED)) {
        retype(s, ref);
    } else if (is_type || replacement_of(s, burin_type_of(m, ref)) != burin_type_of(m, ref)) {
        const burin_ref copy = burin_duplicate(m, ref);
        if (retype(s, copy))
            replacement = is_type ? burin_finish_type(m, copy) : burin_finish_global(m, copy);
    }
    burin_side_set(m, &s->replacements, ref, replacement);
    return replacement;
}

bool burin_untype_pointers(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* spirv-val 2026.2 never finishes on such a result, so neither would the validation layer. */
    if (burin_find_capability(m, BURIN_CAPABILITY_DESCRIPTOR_HEAP_EXT) &&
        burin_find_capability(m, BURIN_CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES))
        return burin_pass_needs(c, "a module that does not mix descriptor heaps and addresses");
    burin_for_functions(func, m)
        burin_for_body(inst, m, func)
            if (takes_converted(m, inst) && !can_convert(m, inst))
                return burin_pass_needs(c, "instructions that can take untyped pointers");
    converter s = {.m = m, .layouts = {m, m->count, {0}}};
    bool changed = burin_split_stored_results(c);
    changed |= burin_replace_each(m, convert_user, &s, 0);
    burin_for_declarations(ref, m) {
        if (burin_op_of(m, ref) == BURIN_OP_VAR && is_converted(m, ref))
            convert_variable(m, ref);
        changed |= retype(&s, ref);
    }
    burin_for_functions(func, m)
        burin_for_body(inst, m, func)
            changed |= retype(&s, inst);
    if (!burin_may_contain(m, BURIN_OP_TYPE_UNTYPED_POINTER_KHR))
        return changed;
    burin_require_capability(m, BURIN_CAPABILITY_UNTYPED_POINTERS_KHR);
    burin_require_extension(m, "SPV_KHR_untyped_pointers");
    return changed;
}
