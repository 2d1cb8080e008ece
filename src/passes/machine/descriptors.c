/* lower-descriptors and lower-samplers. Both replace the load of an image, a sampler or the like by
 * an intrinsic that gives the same handle, so the operations that use it stay as they are. The
 * first also places the buffers that lower-explicit-io has named, and numbers opaque locals. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/machine/layout.h"
#include "passes/passes.h"

typedef struct binder {
    burin_pass_context *c;
    burin_module *m;
    burin_bindings layout;
    bool is_flat;
    uint32_t *flat_bases; /* For each binding. */
    uint32_t objects;
    burin_refs spent;
} binder;

/* One element of a binding. */
typedef struct element {
    const burin_binding_layout *binding;
    burin_ref index; /* Or 0. */
    bool is_non_uniform;
    unsigned access;
} element;

static bool is_taken(const binder *b, burin_ref var)
{
    const burin_module *m = b->m;
    if (burin_op_of(m, var) != BURIN_OP_VAR ||
        burin_storage_of(m, var) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        return false;
    const burin_ref type = burin_without_arrays(m, burin_pointee_of(m, var));
    const burin_op op = burin_op_of(m, type);
    if (b->is_flat)
        return burin_category_of(op) == BURIN_CATEGORY_TEXTURE_TYPE;
    return burin_info(m, type).traits & BURIN_HOLDS_HANDLE && op != BURIN_OP_TYPE_STRUCT;
}

static bool leads_to_handles(const binder *b, burin_ref operand)
{
    return burin_is_ref(operand) && is_taken(b, burin_root_of(b->m, operand));
}

/* Arrays of arrays are numbered in rows. */
static burin_ref flatten_path(const burin_site *s, const burin_path *path, bool *is_non_uniform)
{
    burin_module *m = s->m;
    burin_ref index = 0;
    burin_ref type = burin_pointee_of(m, path->root);
    if (path->length > BURIN_LONGEST_PATH)
        return burin_fail_unsupported(m, "an array of handles has too many dimensions");
    *is_non_uniform = path->is_non_uniform;
    for (uint32_t i = 0; i < path->length; i++, type = burin_member_type(m, type, 0)) {
        index = burin_site_add_scaled(s, 0, index, burin_member_count(m, type));
        index = burin_site_add_scaled(s, index, path->indices[i], 1);
        *is_non_uniform |= burin_has_flag(m, path->indices[i], BURIN_NON_UNIFORM);
    }
    return index;
}

static burin_ref emit_handle(const burin_site *s, burin_op op, burin_ref type, burin_ref source,
                             const element *at)
{
    burin_module *m = s->m;
    const burin_ref ref = burin_site_intrinsic(s, op, type, &source);
    burin_set_index(m, ref, BURIN_INDEX_SET, at->binding->set);
    burin_set_index(m, ref, BURIN_INDEX_BASE, at->binding->base);
    burin_set_index(m, ref, BURIN_INDEX_ACCESS, at->access);
    burin_set_flag(m, ref, at->is_non_uniform ? BURIN_NON_UNIFORM : 0);
    return ref;
}

static burin_ref read_from_set(const burin_site *s, burin_ref type, const element *at,
                               uint32_t skip)
{
    const burin_ref start = burin_site_add_scaled(s, 0, at->index, at->binding->stride);
    return emit_handle(s, BURIN_OP_SET_DESCRIPTOR, type,
                       burin_site_add_constant(s, start, at->binding->offset + skip), at);
}

static burin_ref by_number(const burin_site *s, burin_op op, burin_ref type, const element *at)
{
    return emit_handle(s, op, type, burin_site_add_constant(s, at->index, 0), at);
}

/* The sampler of a pair follows its image. */
static burin_ref handle_in_set(const binder *b, const burin_site *s, burin_ref type,
                               const element *at)
{
    burin_module *m = s->m;
    const burin_descriptor_type kind = at->binding->type;
    const burin_op op = burin_op_of(m, type);
    if (op == BURIN_OP_TYPE_SAMPLER && burin_is_immutable(kind))
        return by_number(s, BURIN_OP_IMMUTABLE_SAMPLER, type, at);
    if (op == BURIN_OP_TYPE_SAMPLED_IMAGE && burin_is_immutable(kind)) {
        const burin_ref sampler_type =
            burin_finish_type(m, burin_create(m, BURIN_OP_TYPE_SAMPLER, 0));
        const burin_ref image = read_from_set(s, burin_arg(m, type, 0), at, 0);
        return burin_site_op(s, BURIN_OP_SAMPLED_IMAGE, type, image,
                             handle_in_set(b, s, sampler_type, at));
    }
    const bool is_second = op == BURIN_OP_TYPE_SAMPLER && kind != BURIN_DESCRIPTOR_SAMPLER;
    return read_from_set(s, type, at, is_second ? b->c->target->image_descriptor_size : 0);
}

/* An index out of range must not reach another binding's. */
static burin_ref flat_handle(const binder *b, const burin_site *s, burin_ref type, element at)
{
    burin_module *m = s->m;
    burin_binding_layout numbered = *at.binding;
    uint32_t known = 0;
    numbered.base = b->flat_bases[at.binding - b->layout.items];
    if (at.index && burin_known_index(m, at.index, &known) && known < numbered.count) {
        numbered.base += known;
        at.index = 0;
    } else if (at.index) {
        at.index =
            burin_site_math(s, BURIN_OP_UMIN, at.index, burin_const_u32(m, numbered.count - 1));
    }
    at.binding = &numbered;
    return by_number(s, BURIN_OP_FLAT_HANDLE, type, &at);
}

static burin_ref load_handle(const binder *b, const burin_site *s, burin_ref pointer)
{
    burin_module *m = b->m;
    const burin_ref type = burin_pointee_of(m, pointer);
    burin_binding_layout wanted = {0};
    burin_path path;
    burin_find_path(m, pointer, &path);
    burin_reflect_variable(m, path.root, &wanted);
    element at = {.binding = burin_use_binding(m, &b->layout, wanted),
                  .access = burin_access_of_variable(m, path.root)};
    at.index = flatten_path(s, &path, &at.is_non_uniform);
    if (burin_without_arrays(m, type) != type)
        burin_fail_unsupported(m, "the array of descriptors '%.60s' is loaded whole",
                               burin_name_of_variable(m, path.root));
    if (burin_failed(m))
        return BURIN_POISON;
    return b->is_flat ? flat_handle(b, s, type, at) : handle_in_set(b, s, type, &at);
}

static burin_ref load_buffer(const binder *b, const burin_site *s, burin_ref load)
{
    burin_module *m = b->m;
    element at = {.is_non_uniform = burin_has_flag(m, load, BURIN_NON_UNIFORM)};
    burin_ref resource = burin_arg(m, load, 0);
    for (; burin_op_of(m, resource) == BURIN_OP_RESOURCE_REINDEX;
         resource = burin_arg(m, resource, 0))
        at.index = burin_site_add_scaled(s, at.index, burin_arg(m, resource, 1), 1);
    if (burin_op_of(m, resource) != BURIN_OP_RESOURCE_INDEX) {
        burin_fail_unsupported(m, "the binding that load_descriptor reads is not known");
        return BURIN_POISON;
    }
    at.index = burin_site_add_scaled(s, at.index, burin_arg(m, resource, 0), 1);
    /* Its variable has gone, so only a known index shows how many there are. */
    uint32_t known = 0;
    const uint32_t least = burin_known_index(m, at.index, &known) ? known + 1 : 0;
    at.binding = burin_use_binding(
        m, &b->layout,
        (burin_binding_layout){
            .set = burin_index(m, resource, BURIN_INDEX_SET),
            .binding = burin_index(m, resource, BURIN_INDEX_BINDING),
            .type = (burin_descriptor_type)(burin_index(m, resource, BURIN_INDEX_TYPE) % 16),
            .count = least});
    if (!at.binding)
        return BURIN_POISON;
    const burin_ref type = burin_type_of(m, load);
    if (burin_is_dynamic(at.binding->type))
        return by_number(s, BURIN_OP_DYNAMIC_DESCRIPTOR, type, &at);
    if (at.binding->type != BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK)
        return read_from_set(s, type, &at, 0);
    const burin_ref block = emit_handle(s, BURIN_OP_INLINE_BLOCK, type, 0, &at);
    burin_set_index(m, block, BURIN_INDEX_OFFSET, at.binding->offset);
    burin_set_index(m, block, BURIN_INDEX_RANGE, at.binding->count);
    return block;
}

static bool is_texel_of_handle(const binder *b, burin_ref operand)
{
    return burin_is_ref(operand) && burin_op_of(b->m, operand) == BURIN_OP_IMAGE_TEXEL_POINTER &&
           leads_to_handles(b, burin_arg(b->m, operand, 0));
}

static burin_ref image_atomic(const binder *b, const burin_site *s, burin_ref atomic)
{
    burin_module *m = b->m;
    const burin_ref texel = burin_arg(m, atomic, 0);
    const burin_ref image = load_handle(b, s, burin_arg(m, texel, 0));
    const burin_ref sample = burin_site_word(s, burin_arg(m, texel, 2));
    burin_set_flag(m, image, burin_at(m, texel)->flags & BURIN_NON_UNIFORM);
    return burin_site_atomic(s, atomic, BURIN_OP_IMAGE_ATOMIC,
                             BURIN_SOURCES(image, burin_arg(m, texel, 1), sample), 3);
}

/* Such as a ray query. Its mark is its first number, from 1. */
static bool is_opaque_variable(const binder *b, burin_ref var)
{
    const burin_module *m = b->m;
    if (b->is_flat || burin_op_of(m, var) != BURIN_OP_VAR ||
        !(burin_mode_of(m, var) & (BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE)))
        return false;
    return burin_op_of(m, burin_without_arrays(m, burin_pointee_of(m, var))) ==
           BURIN_OP_TYPE_RAY_QUERY_KHR;
}

static void number_objects(binder *b, burin_ref var)
{
    const burin_module *m = b->m;
    uint32_t count = 1;
    for (burin_ref type = burin_pointee_of(m, var); burin_member_count(m, type);
         type = burin_arg(m, type, 0))
        count *= burin_member_count(m, type);
    burin_at(m, var)->mark = b->objects;
    b->objects += count;
}

static bool is_heap(const binder *b, burin_ref var)
{
    return !b->is_flat && burin_op_of(b->m, var) == BURIN_OP_UNTYPED_VARIABLE_KHR &&
           burin_built_in_of(b->m, var) != BURIN_NO_DECORATION;
}

/* What an operation that is only carried gets in place of a variable, or 0. */
static burin_ref carried_pointer(const binder *b, const burin_site *s, burin_ref pointer)
{
    burin_module *m = b->m;
    burin_ref ref = 0;
    if (is_heap(b, pointer)) {
        ref = burin_site_intrinsic(s, BURIN_OP_DESCRIPTOR_HEAP, burin_type_of(m, pointer), NULL);
        burin_set_index(m, ref, BURIN_KIND_BUILT_IN, burin_built_in_of(m, pointer));
    } else if (is_opaque_variable(b, burin_root_of(m, pointer))) {
        bool is_non_uniform = false;
        burin_path path;
        burin_find_path(m, pointer, &path);
        const burin_ref index =
            burin_site_add_constant(s, flatten_path(s, &path, &is_non_uniform), 0);
        ref = burin_site_intrinsic(s, BURIN_OP_OPAQUE_OBJECT, burin_type_of(m, pointer), &index);
        burin_set_index(m, ref, BURIN_INDEX_BASE, burin_at(m, path.root)->mark);
    }
    return ref;
}

static bool lower_operands(const binder *b, const burin_site *s, burin_ref ref)
{
    burin_module *m = b->m;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (!burin_is_ref(operand) || !burin_is_pointer(m, operand))
            continue;
        const bool is_spent = leads_to_handles(b, operand) || is_texel_of_handle(b, operand);
        const burin_ref pointer = carried_pointer(b, s, operand);
        if ((is_spent || pointer) && burin_is(m, ref, BURIN_IS_DEBUG)) {
            burin_remove(m, ref);
            return true;
        }
        if (is_spent)
            return burin_fail_unsupported(
                m, "%s takes a pointer to a descriptor, which cannot be lowered%s",
                burin_op_name(m, ref),
                burin_op_of(m, ref) == BURIN_OP_CALL ? "; run inline(all) first" : "");
        burin_set_arg(m, ref, i, pointer ? pointer : operand);
        changed |= pointer != 0;
    }
    return changed;
}

static bool lower(void *state, burin_ref ref)
{
    binder *b = state;
    burin_module *m = b->m;
    const burin_site s = burin_site_before(m, ref);
    const burin_op op = burin_op_of(m, ref);
    const burin_ref first = burin_arg_count(m, ref) ? burin_arg(m, ref, 0) : 0;
    burin_ref value = 0;
    if (is_opaque_variable(b, ref))
        number_objects(b, ref);
    if (((burin_narrows_pointer(op) || op == BURIN_OP_IMAGE_TEXEL_POINTER) &&
         leads_to_handles(b, first)) ||
        is_opaque_variable(b, burin_root_of(m, ref)))
        return burin_push(m->scratch, b->spent, ref);
    if (op == BURIN_OP_LOAD && leads_to_handles(b, first))
        value = load_handle(b, &s, first);
    else if (op == BURIN_OP_LOAD_DESCRIPTOR && !b->is_flat)
        value = load_buffer(b, &s, ref);
    else if (is_texel_of_handle(b, first) && burin_has_atomic_row(op))
        value = image_atomic(b, &s, ref);
    else
        return lower_operands(b, &s, ref);
    burin_set_flag(m, value, burin_at(m, ref)->flags & BURIN_RELAXED);
    burin_replace_keeping_name(m, ref, value);
    return true;
}

static bool bind(binder *b, uint32_t step)
{
    burin_module *m = b->m;
    burin_for_declarations(var, m) {
        if (is_opaque_variable(b, var))
            number_objects(b, var);
        if (is_taken(b, var) || is_heap(b, var) || is_opaque_variable(b, var))
            burin_push(m->scratch, b->spent, var);
    }
    const bool changed = burin_lower_each(m, lower, b) || b->spent.count;
    burin_remove_all(m, &b->spent);
    if (changed)
        burin_record_steps(m, step, 0);
    return changed;
}

bool burin_lower_descriptors(burin_pass_context *c)
{
    burin_module *m = c->m;
    burin_for_declared(var, m, BURIN_OP_VAR)
        if (burin_mode_of(m, var) & BURIN_ROBUST_MODES &&
            burin_storage_of(m, var) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
            return burin_too_early(m, "lower-descriptors", "lower-explicit-io");
    const bool has_layout = burin_declare_layout(c);
    binder b = {.c = c, .m = m, .layout = burin_read_layout(m)};
    return bind(&b, BURIN_DID_DESCRIPTORS) || has_layout;
}

static bool has_handles(burin_descriptor_type type)
{
    return type <= BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER ||
           type == BURIN_DESCRIPTOR_INPUT_ATTACHMENT || type >= BURIN_DESCRIPTOR_MUTABLE;
}

/* Images and samplers are numbered together, so a pair has one number for both. */
static void number_bindings(binder *b)
{
    burin_module *m = b->m;
    uint64_t next = 0;
    b->flat_bases = burin_arena_zeroed(m->scratch, b->layout.count + 1, sizeof *b->flat_bases);
    for (uint32_t i = 0; i < b->layout.count && !burin_failed(m); i++) {
        const burin_binding_layout *binding = &b->layout.items[i];
        if (!has_handles(binding->type))
            continue;
        const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_FLAT_BINDING);
        burin_set_index(m, ref, BURIN_INDEX_SET, binding->set);
        burin_set_index(m, ref, BURIN_INDEX_BINDING, binding->binding);
        burin_set_index(m, ref, BURIN_INDEX_COUNT, binding->count);
        burin_set_index(m, ref, BURIN_INDEX_BASE, b->flat_bases[i] = (uint32_t)next);
        next += binding->count;
        if (next > UINT32_MAX)
            burin_fail_unsupported(
                m, "the pipeline layout has too many images and samplers to number");
    }
}

bool burin_lower_samplers(burin_pass_context *c)
{
    burin_module *m = c->m;
    binder b = {.c = c, .m = m, .is_flat = true};
    bool has_any = false;
    burin_for_declarations(var, m)
        has_any |= is_taken(&b, var);
    if (!has_any)
        return false;
    burin_declare_layout(c);
    b.layout = burin_read_layout(m);
    number_bindings(&b);
    return bind(&b, BURIN_DID_SAMPLERS);
}
