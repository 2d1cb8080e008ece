/* Changes the GLSL450 memory model to Vulkan's, where each access says for itself what the old
 * model said with decorations. An access may get stronger qualifiers than it had, but never weaker
 * ones: where a pointer could come from several variables, it gets the qualifiers of them all. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "ir/access_operands.h"
#include "ir/capabilities.h"
#include "ir/edit_decorations.h"
#include "ir/rewrite.h"
#include "ir/scopes.h"
#include "ir/side_table.h"
#include "passes/lower/copies.h"
#include "passes/passes.h"

enum { COHERENT = BURIN_HOLDS_COHERENT, VOLATILE = BURIN_HOLDS_VOLATILE };
enum { GLSL450 = 1, VULKAN = 3 }; /* Memory models. */
enum { SPIRV_1_5 = 0x10500 };

enum {
    ORDERS = BURIN_SEMANTICS_ACQUIRE | BURIN_SEMANTICS_RELEASE | BURIN_SEMANTICS_ACQUIRE_RELEASE,
    DEVICE_MEMORY = BURIN_SEMANTICS_BUFFERS | BURIN_SEMANTICS_IMAGES,
};

typedef struct upgrade {
    burin_module *m;
    burin_side_table qualifiers; /* Of pointers, images, and the functions that return them. */
    bool has_grown;
    uint32_t ordered_memory; /* The DEVICE_MEMORY that some barrier orders. */
} upgrade;

/* The bits that say the same in a Memory Access mask and in Image Operands. */
typedef struct access_bits {
    uint32_t available, visible, non_private, is_volatile;
} access_bits;

static const access_bits POINTER_BITS = {
    BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE, BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE,
    BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER, BURIN_MEMORY_ACCESS_VOLATILE};
static const access_bits TEXEL_BITS = {
    BURIN_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE, BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE,
    BURIN_IMAGE_OPERANDS_NON_PRIVATE_TEXEL, BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL};

static unsigned decorated_qualifiers(const burin_module *m, burin_ref ref, uint32_t member)
{
    return (burin_find_member_decoration(m, ref, member, BURIN_DECORATION_COHERENT) ? COHERENT
                                                                                    : 0) |
           (burin_find_member_decoration(m, ref, member, BURIN_DECORATION_VOLATILE) ? VOLATILE : 0);
}

static unsigned qualifiers_within(const burin_module *m, burin_ref type)
{
    return type ? burin_info(m, type).traits & (COHERENT | VOLATILE) : 0;
}

/* The qualifiers of the members that a deref steps into. Other access chains take all those of the
 * type that they start from. */
static unsigned qualifiers_on_path(const burin_module *m, burin_ref inst)
{
    const burin_ref base = burin_arg_count(m, inst) ? burin_arg(m, inst, 0) : 0;
    if (!burin_is_ref(base) || !burin_is_pointer(m, inst) || burin_op_of(m, inst) == BURIN_OP_COPY)
        return 0;
    if (burin_is(m, base, BURIN_IS_TYPE))
        return qualifiers_within(m, base);
    burin_ref type = burin_is_pointer(m, base) ? burin_pointee_of(m, base) : 0;
    if (burin_op_of(m, inst) != BURIN_OP_DEREF)
        return qualifiers_within(m, type);
    unsigned found = 0;
    for (uint32_t i = 1; i < burin_arg_count(m, inst) && qualifiers_within(m, type); i++) {
        uint32_t member = 0;
        if (burin_known_index(m, burin_arg(m, inst, i), &member))
            found |= decorated_qualifiers(m, type, member);
        type = burin_member_type(m, type, member);
    }
    return found;
}

static bool holds_handle(const burin_module *m, burin_ref value)
{
    return burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE;
}

static unsigned qualifiers_of(const upgrade *u, burin_ref value)
{
    return burin_side_get(&u->qualifiers, value);
}

static void add_qualifiers(upgrade *u, burin_ref value, unsigned added)
{
    if (!(added & ~qualifiers_of(u, value)) ||
        !(burin_is_pointer(u->m, value) || holds_handle(u->m, value)))
        return;
    burin_side_set(u->m, &u->qualifiers, value, qualifiers_of(u, value) | added);
    u->has_grown = true;
}

static void pass_to_params(upgrade *u, burin_ref user, uint32_t first, burin_ref label)
{
    burin_for_params(param, u->m, label)
        add_qualifiers(u, param, qualifiers_of(u, burin_arg(u->m, user, first++)));
}

static void propagate_through(upgrade *u, burin_ref func, burin_ref inst)
{
    burin_module *m = u->m;
    const burin_op op = burin_op_of(m, inst);
    if (burin_is_edge(m, inst)) {
        pass_to_params(u, inst, burin_first_value(m, inst), burin_target_of(m, inst));
    } else if (op == BURIN_OP_CALL) {
        pass_to_params(u, inst, 1, burin_body(m, burin_arg(m, inst, 0)));
        add_qualifiers(u, inst, qualifiers_of(u, burin_arg(m, inst, 0)));
    } else if (op == BURIN_OP_RETURN && burin_arg_count(m, inst)) {
        add_qualifiers(u, func, qualifiers_of(u, burin_arg(m, inst, 0)));
    } else if (op == BURIN_OP_STORE && holds_handle(m, burin_arg(m, inst, 1))) {
        add_qualifiers(u, burin_root_of(m, burin_arg(m, inst, 0)),
                       qualifiers_of(u, burin_arg(m, inst, 1)));
    } else if (burin_is_value(m, inst) && (op != BURIN_OP_LOAD || holds_handle(m, inst))) {
        /* That leaves out a device address, which owes nothing to the buffer that held it. */
        unsigned found = decorated_qualifiers(m, inst, BURIN_NO_MEMBER);
        burin_for_args(arg, m, inst)
            found |= qualifiers_of(u, *arg);
        add_qualifiers(u, inst, found | qualifiers_on_path(m, inst));
    }
}

static void find_qualifiers(upgrade *u)
{
    burin_module *m = u->m;
    burin_for_declarations(ref, m)
        if (burin_is_value(m, ref))
            add_qualifiers(u, ref, decorated_qualifiers(m, ref, BURIN_NO_MEMBER));
    do {
        u->has_grown = false;
        burin_for_functions(func, m)
            burin_for_body(inst, m, func)
                propagate_through(u, func, inst);
    } while (u->has_grown && !burin_failed(m));
}

/* Vulkan's model has no sequential consistency, which Vulkan has always taken as acquire and
 * release. */
static uint32_t without_sequential(burin_op op, bool is_unequal, uint32_t semantics)
{
    if (!(semantics & BURIN_SEMANTICS_SEQUENTIAL))
        return semantics;
    semantics &= ~(uint32_t)(BURIN_SEMANTICS_SEQUENTIAL | ORDERS);
    if (op == BURIN_OP_ATOMIC_LOAD || is_unequal)
        return semantics | BURIN_SEMANTICS_ACQUIRE;
    return semantics | (op == BURIN_OP_ATOMIC_STORE ? BURIN_SEMANTICS_RELEASE
                                                    : BURIN_SEMANTICS_ACQUIRE_RELEASE);
}

static uint32_t upgraded_barrier(upgrade *u, burin_op op, uint32_t semantics)
{
    if (!(semantics & ORDERS))
        return semantics;
    if (op == BURIN_OP_CONTROL_BARRIER &&
        u->m->stages_seen & burin_stage_bit(BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL))
        semantics |= BURIN_SEMANTICS_OUTPUTS;
    if (!(semantics & DEVICE_MEMORY))
        return semantics;
    /* Shaders rely on a barrier for buffers that are not coherent, as HLSL lets them. */
    u->ordered_memory |= semantics & DEVICE_MEMORY;
    return semantics | (semantics & BURIN_SEMANTICS_ACQUIRE ? 0 : BURIN_SEMANTICS_MAKE_AVAILABLE) |
           (semantics & BURIN_SEMANTICS_RELEASE ? 0 : BURIN_SEMANTICS_MAKE_VISIBLE);
}

static burin_ref upgrade_synchronization(burin_builder *b, burin_ref inst, void *state)
{
    upgrade *u = state;
    burin_module *m = u->m;
    const burin_op op = burin_op_of(m, inst);
    const uint32_t first = burin_first_semantics(m, inst);
    uint32_t value = 0;
    if (!first)
        return 0;
    if (!burin_known_index(m, burin_arg(m, inst, first - 1), &value))
        burin_require_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL_DEVICE_SCOPE);
    else if (value == BURIN_SCOPE_DEVICE)
        burin_set_arg(m, inst, first - 1, burin_u32(b, BURIN_SCOPE_QUEUE_FAMILY));
    for (uint32_t i = first; i < burin_end_of_semantics(m, inst); i++) {
        if (!burin_known_index(m, burin_arg(m, inst, i), &value))
            continue;
        value = without_sequential(op, i != first, value);
        if (burin_category_of(op) != BURIN_CATEGORY_ATOMIC)
            value = upgraded_barrier(u, op, value);
        else if (qualifiers_of(u, burin_arg(m, inst, 0)) & VOLATILE)
            value |= BURIN_SEMANTICS_VOLATILE;
        burin_set_arg(m, inst, i, burin_u32(b, value));
    }
    return inst;
}

/* What an access to a pointer or an image must say. */
typedef struct requirement {
    uint32_t scope; /* In which it is coherent, or 0. */
    bool is_non_private, is_volatile;
} requirement;

static bool is_read_only(const burin_module *m, burin_ref pointer)
{
    const burin_ref root = burin_root_of(m, pointer);
    return burin_op_of(m, root) == BURIN_OP_VAR &&
           burin_is_decorated(m, root, BURIN_DECORATION_NON_WRITABLE);
}

static requirement requirement_of(const upgrade *u, burin_ref target)
{
    const burin_module *m = u->m;
    const bool is_pointer = burin_is_pointer(m, target);
    const unsigned mode = is_pointer ? burin_mode_of(m, target) : 0;
    if (is_pointer && burin_storage_of(m, target) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        return (requirement){0};
    const unsigned found = qualifiers_of(u, target) |
                           (is_pointer ? qualifiers_within(m, burin_pointee_of(m, target)) : 0);
    requirement needed = {.is_volatile = found & VOLATILE};
    if (mode == BURIN_MODE_SHARED)
        needed.scope = BURIN_SCOPE_WORKGROUP;
    else if (is_pointer && mode != BURIN_MODE_STORAGE && mode != BURIN_MODE_GLOBAL)
        return needed;
    else if (found)
        needed.scope = BURIN_SCOPE_QUEUE_FAMILY;
    needed.is_non_private =
        needed.scope ||
        (is_pointer ? u->ordered_memory & BURIN_SEMANTICS_BUFFERS && !is_read_only(m, target)
                    : u->ordered_memory & BURIN_SEMANTICS_IMAGES);
    return needed;
}

static bool needs_operands(const upgrade *u, burin_ref target)
{
    const requirement needed = requirement_of(u, target);
    return needed.is_non_private || needed.is_volatile;
}

/* A copy's read and write need different operands. */
static burin_ref split_copy(burin_builder *b, burin_ref inst, void *state)
{
    const upgrade *u = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_COPY_MEMORY && op != BURIN_OP_COPY_MEMORY_SIZED) ||
        !(needs_operands(u, burin_arg(m, inst, 0)) || needs_operands(u, burin_arg(m, inst, 1))))
        return 0;
    if (op == BURIN_OP_COPY_MEMORY_SIZED || !burin_split_copy(m, inst))
        burin_fail_unsupported(m, "the memory model cannot be upgraded, because a copy of shared "
                                  "or coherent memory cannot become a load and a store");
    return inst;
}

static bool accesses_storage_image(const burin_module *m, burin_ref inst)
{
    return burin_is(m, inst, BURIN_READS_IMAGES | BURIN_WRITES_IMAGES) &&
           burin_op_of(m, burin_type_of(m, burin_arg(m, inst, 0))) == BURIN_OP_TYPE_IMAGE;
}

static burin_ref upgrade_access(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    const int kind = burin_find_access_operands(m, inst).kind;
    const bool is_image = kind == BURIN_KIND_IMAGE_OPERANDS;
    if (!kind ||
        !(is_image ? accesses_storage_image(m, inst) : burin_is_pointer(m, burin_arg(m, inst, 0))))
        return 0;
    const access_bits *bits = is_image ? &TEXEL_BITS : &POINTER_BITS;
    const requirement needed = requirement_of(state, burin_arg(m, inst, 0));
    if (needed.scope)
        burin_set_access_bit(m, inst, burin_is_value(m, inst) ? bits->visible : bits->available,
                             burin_u32(b, needed.scope));
    if (needed.is_non_private)
        burin_set_access_bit(m, inst, bits->non_private, 0);
    if (needed.is_volatile)
        burin_set_access_bit(m, inst, bits->is_volatile, 0);
    return inst;
}

static bool is_not_qualifier(burin_module *m, burin_ref decoration, const void *user)
{
    (void)user;
    const uint32_t kind = burin_decoration_kind(m, decoration);
    return kind != BURIN_DECORATION_COHERENT && kind != BURIN_DECORATION_VOLATILE;
}

static void remove_qualifiers(burin_module *m)
{
    for (burin_ref ref = BURIN_DECLARATIONS + 1; ref < m->count && !burin_failed(m); ref++)
        if (!burin_has_flag(m, ref, BURIN_INTERNED) &&
            (burin_is_decorated(m, ref, BURIN_DECORATION_COHERENT) ||
             burin_is_decorated(m, ref, BURIN_DECORATION_VOLATILE)))
            burin_edit_decorations(m, ref, is_not_qualifier, NULL);
}

bool burin_upgrade_memory_model(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_ref model = 0;
    burin_for_declarations(ref, m)
        model = burin_op_of(m, ref) == BURIN_OP_MEMORY_MODEL ? ref : model;
    if (!model || burin_literal_arg(m, model, 1) != GLSL450)
        return false;
    /* The forms of modf and frexp that store cannot say how. */
    burin_split_stored_results(c);
    upgrade u = {.m = m};
    find_qualifiers(&u);
    burin_replace_each(m, upgrade_synchronization, &u, 0);
    burin_replace_each(m, split_copy, &u, 0);
    burin_replace_each(m, upgrade_access, &u, 0);
    remove_qualifiers(m);
    burin_set_arg(m, model, 1, burin_literal(m, VULKAN));
    burin_require_capability(m, BURIN_CAPABILITY_VULKAN_MEMORY_MODEL);
    burin_require_spirv_1_3(m);
    if (m->version < SPIRV_1_5)
        burin_require_extension(m, "SPV_KHR_vulkan_memory_model");
    return true;
}
