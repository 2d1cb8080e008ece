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
    burin_side_table first_objects; /* For each opaque variable, its first number. */
    burin_refs dead;
} binder;

/* One element of a binding. */
typedef struct element {
    const burin_binding_layout *binding;
    burin_ref index; /* Or 0. */
    bool is_non_uniform;
    unsigned access;
} element;

static bool is_taken(const binder *self, burin_ref var)
{
    const burin_module *m = self->m;
    if (burin_op_of(m, var) != BURIN_OP_VAR ||
        burin_storage_of(m, var) != BURIN_STORAGE_CLASS_UNIFORM_CONSTANT)
        return false;
    const burin_ref type = burin_without_arrays(m, burin_pointee_of(m, var));
    const burin_op op = burin_op_of(m, type);
    if (self->is_flat)
        return burin_category_of(op) == BURIN_CATEGORY_TEXTURE_TYPE;
    return burin_info(m, type).traits & BURIN_HOLDS_HANDLE && op != BURIN_OP_TYPE_STRUCT;
}

static bool leads_to_handles(const binder *self, burin_ref operand)
{
    return burin_is_ref(operand) && is_taken(self, burin_root_of(self->m, operand));
}

/* Arrays of arrays are numbered in rows. */
static burin_ref flatten_path(burin_builder *b, const burin_path *path, bool *is_non_uniform)
{
    burin_module *m = b->m;
    burin_ref index = 0;
    burin_ref type = burin_pointee_of(m, path->root);
    if (path->length > BURIN_MAX_PATH_LENGTH)
        return burin_fail_unsupported(m, "an array of handles has too many dimensions");
    *is_non_uniform = path->is_non_uniform;
    for (uint32_t i = 0; i < path->length; i++, type = burin_member_type(m, type, 0)) {
        index = burin_add_scaled(b, 0, index, burin_member_count(m, type));
        index = burin_add_scaled(b, index, path->indices[i], 1);
        *is_non_uniform |= burin_has_flag(m, path->indices[i], BURIN_NON_UNIFORM);
    }
    return index;
}

static burin_ref emit_handle(burin_builder *b, burin_op op, burin_ref type, burin_ref source,
                             const element *at)
{
    burin_module *m = b->m;
    const burin_ref ref = burin_intrinsic(b, op, type, &source);
    burin_set_index(m, ref, BURIN_INDEX_SET, at->binding->set);
    burin_set_index(m, ref, BURIN_INDEX_BASE, at->binding->base);
    burin_set_index(m, ref, BURIN_INDEX_ACCESS, at->access);
    burin_set_flag(m, ref, at->is_non_uniform ? BURIN_NON_UNIFORM : 0);
    return ref;
}

static burin_ref read_from_set(burin_builder *b, burin_ref type, const element *at, uint32_t skip)
{
    const burin_ref start = burin_add_scaled(b, 0, at->index, at->binding->stride);
    return emit_handle(b, BURIN_OP_SET_DESCRIPTOR, type,
                       burin_add_constant(b, start, at->binding->offset + skip), at);
}

static burin_ref by_number(burin_builder *b, burin_op op, burin_ref type, const element *at)
{
    return emit_handle(b, op, type, burin_add_constant(b, at->index, 0), at);
}

static burin_ref by_binding(burin_builder *b, burin_ref type, const element *at,
                            burin_descriptor_type kind)
{
    const burin_ref ref = by_number(b, BURIN_OP_BINDING_DESCRIPTOR, type, at);
    burin_set_index(b->m, ref, BURIN_INDEX_BINDING, at->binding->binding);
    burin_set_index(b->m, ref, BURIN_INDEX_TYPE, kind);
    return ref;
}

/* The sampler of a pair follows its image. */
static burin_ref handle_in_set(const binder *self, burin_builder *b, burin_ref type,
                               const element *at)
{
    burin_module *m = b->m;
    const burin_descriptor_type kind = at->binding->type;
    const burin_op op = burin_op_of(m, type);
    if (op == BURIN_OP_TYPE_SAMPLER && burin_is_immutable(kind))
        return by_number(b, BURIN_OP_IMMUTABLE_SAMPLER, type, at);
    if (op == BURIN_OP_TYPE_SAMPLED_IMAGE && burin_is_immutable(kind)) {
        const burin_ref sampler_type =
            burin_finish_type(m, burin_create(m, BURIN_OP_TYPE_SAMPLER, 0));
        const burin_ref image = read_from_set(b, burin_arg(m, type, 0), at, 0);
        return burin_sampled_image(b, image, handle_in_set(self, b, sampler_type, at));
    }
    const bool is_second = op == BURIN_OP_TYPE_SAMPLER && kind != BURIN_DESCRIPTOR_SAMPLER;
    return read_from_set(b, type, at, is_second ? self->c->target->image_descriptor_size : 0);
}

/* An index out of range must not reach another binding's. */
static burin_ref flat_handle(const binder *self, burin_builder *b, burin_ref type, element at)
{
    burin_module *m = b->m;
    burin_binding_layout numbered = *at.binding;
    uint32_t known = 0;
    numbered.base = self->flat_bases[at.binding - self->layout.items];
    if (at.index && burin_known_index(m, at.index, &known) && known < numbered.count) {
        numbered.base += known;
        at.index = 0;
    } else if (at.index) {
        at.index = burin_umin(b, at.index, burin_const_u32(m, numbered.count - 1));
    }
    at.binding = &numbered;
    return by_number(b, BURIN_OP_FLAT_HANDLE, type, &at);
}

static burin_ref load_handle(const binder *self, burin_builder *b, burin_ref pointer)
{
    burin_module *m = self->m;
    const burin_ref type = burin_pointee_of(m, pointer);
    burin_binding_layout wanted = {0};
    burin_path path;
    burin_find_path(m, pointer, &path);
    burin_reflect_variable(m, path.root, &wanted);
    element at = {.binding = burin_use_binding(m, &self->layout, wanted),
                  .access = burin_access_of_variable(m, path.root)};
    at.index = flatten_path(b, &path, &at.is_non_uniform);
    if (burin_without_arrays(m, type) != type)
        burin_fail_unsupported(m, "the array of descriptors '%.60s' is loaded whole",
                               burin_name_of_variable(m, path.root));
    if (burin_failed(m))
        return BURIN_POISON;
    if (!self->is_flat && self->c->target->bound_descriptors)
        return by_binding(b, type, &at, wanted.type);
    return self->is_flat ? flat_handle(self, b, type, at) : handle_in_set(self, b, type, &at);
}

static burin_ref load_buffer(const binder *self, burin_builder *b, burin_ref load)
{
    burin_module *m = self->m;
    element at = {.is_non_uniform = burin_has_flag(m, load, BURIN_NON_UNIFORM)};
    burin_ref resource = burin_arg(m, load, 0);
    for (; burin_op_of(m, resource) == BURIN_OP_RESOURCE_REINDEX;
         resource = burin_arg(m, resource, 0))
        at.index = burin_add_scaled(b, at.index, burin_arg(m, resource, 1), 1);
    if (burin_op_of(m, resource) != BURIN_OP_RESOURCE_INDEX) {
        burin_fail_unsupported(m, "the binding that load_descriptor reads is not known");
        return BURIN_POISON;
    }
    at.index = burin_add_scaled(b, at.index, burin_arg(m, resource, 0), 1);
    /* Its variable has gone, so only a known index shows how many there are. */
    uint32_t known = 0;
    const uint32_t least = burin_known_index(m, at.index, &known) ? known + 1 : 0;
    const burin_binding_layout wanted = {
        .set = burin_index(m, resource, BURIN_INDEX_SET),
        .binding = burin_index(m, resource, BURIN_INDEX_BINDING),
        .type = (burin_descriptor_type)(burin_index(m, resource, BURIN_INDEX_TYPE) % 16),
        .count = least};
    at.binding = burin_use_binding(m, &self->layout, wanted);
    if (!at.binding)
        return BURIN_POISON;
    const burin_ref type = burin_type_of(m, load);
    if (self->c->target->bound_descriptors)
        return by_binding(b, type, &at, wanted.type);
    if (burin_is_dynamic(at.binding->type))
        return by_number(b, BURIN_OP_DYNAMIC_DESCRIPTOR, type, &at);
    if (at.binding->type != BURIN_DESCRIPTOR_INLINE_UNIFORM_BLOCK)
        return read_from_set(b, type, &at, 0);
    const burin_ref block = emit_handle(b, BURIN_OP_INLINE_BLOCK, type, 0, &at);
    burin_set_index(m, block, BURIN_INDEX_OFFSET, at.binding->offset);
    burin_set_index(m, block, BURIN_INDEX_RANGE, at.binding->count);
    return block;
}

static bool is_texel_of_handle(const binder *self, burin_ref operand)
{
    return burin_is_ref(operand) && burin_op_of(self->m, operand) == BURIN_OP_IMAGE_TEXEL_POINTER &&
           leads_to_handles(self, burin_arg(self->m, operand, 0));
}

static bool is_texel_in_heap(const binder *self, burin_ref operand)
{
    return !self->is_flat && burin_is_ref(operand) &&
           burin_op_of(self->m, operand) == BURIN_OP_UNTYPED_IMAGE_TEXEL_POINTER_EXT;
}

static burin_ref image_atomic(const binder *self, burin_builder *b, burin_ref atomic)
{
    burin_module *m = self->m;
    const burin_ref texel = burin_arg(m, atomic, 0);
    /* An untyped pointer names the image's type first. */
    const uint32_t first = is_texel_in_heap(self, texel);
    const burin_ref pointer = burin_arg(m, texel, first);
    const burin_ref image = first ? burin_build(b, BURIN_OP_LOAD, burin_arg(m, texel, 0), pointer)
                                  : load_handle(self, b, pointer);
    const burin_ref sample = burin_to_word(b, burin_arg(m, texel, first + 2));
    burin_set_flag(m, image,
                   (burin_at(m, texel)->flags | burin_at(m, pointer)->flags) & BURIN_NON_UNIFORM);
    return burin_build_atomic(b, atomic, BURIN_OP_IMAGE_ATOMIC,
                              BURIN_SOURCES(image, burin_arg(m, texel, first + 1), sample), 3);
}

/* Such as a ray query. */
static bool is_opaque_variable(const binder *self, burin_ref var)
{
    const burin_module *m = self->m;
    if (self->is_flat || burin_op_of(m, var) != BURIN_OP_VAR ||
        !(burin_mode_of(m, var) & (BURIN_MODE_LOCAL | BURIN_MODE_PRIVATE)))
        return false;
    return burin_op_of(m, burin_without_arrays(m, burin_pointee_of(m, var))) ==
           BURIN_OP_TYPE_RAY_QUERY_KHR;
}

static uint32_t count_objects(const burin_module *m, burin_ref var)
{
    uint32_t count = 1;
    for (burin_ref type = burin_pointee_of(m, var); burin_member_count(m, type);
         type = burin_arg(m, type, 0))
        count *= burin_member_count(m, type);
    return count;
}

static void number_objects(binder *self, burin_ref var)
{
    burin_side_set(self->m, &self->first_objects, var, self->objects);
    self->objects += count_objects(self->m, var);
}

static bool is_heap(const binder *self, burin_ref var)
{
    return !self->is_flat && burin_op_of(self->m, var) == BURIN_OP_UNTYPED_VARIABLE_KHR &&
           burin_built_in_of(self->m, var) != BURIN_NO_DECORATION;
}

/* Returns what a pass-through operation gets in place of a variable, or 0. */
static burin_ref pass_through_pointer(const binder *self, burin_builder *b, burin_ref pointer)
{
    burin_module *m = self->m;
    const burin_ref type = burin_type_of(m, pointer);
    if (is_heap(self, pointer))
        return burin_descriptor_heap(b, type, .built_in = burin_built_in_of(m, pointer));
    if (!is_opaque_variable(self, burin_root_of(m, pointer)))
        return 0;
    bool is_non_uniform = false;
    burin_path path;
    burin_find_path(m, pointer, &path);
    const burin_ref index = burin_add_constant(b, flatten_path(b, &path, &is_non_uniform), 0);
    return burin_opaque_object(b, type, index,
                               .base = burin_side_get(&self->first_objects, path.root),
                               .count = count_objects(m, path.root));
}

static bool lower_operands(const binder *self, burin_builder *b, burin_ref ref)
{
    burin_module *m = self->m;
    bool changed = false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++) {
        const burin_ref operand = burin_arg(m, ref, i);
        if (!burin_is_ref(operand) || !burin_is_pointer(m, operand))
            continue;
        const bool is_dead = leads_to_handles(self, operand) || is_texel_of_handle(self, operand);
        const burin_ref pointer = pass_through_pointer(self, b, operand);
        if ((is_dead || pointer) && burin_is(m, ref, BURIN_IS_DEBUG)) {
            burin_remove(m, ref);
            return true;
        }
        if (is_dead)
            return burin_fail_unsupported(
                m, "%s takes a pointer to a descriptor, which cannot be lowered%s",
                burin_op_name(m, ref),
                burin_op_of(m, ref) == BURIN_OP_CALL ? "; run inline(all) first" : "");
        burin_set_arg(m, ref, i, pointer ? pointer : operand);
        changed |= pointer != 0;
    }
    return changed;
}

static bool takes_pointer(const burin_module *m, burin_ref ref)
{
    burin_for_args(arg, m, ref)
        if (burin_is_pointer(m, *arg))
            return true;
    return false;
}

static burin_ref lower(burin_builder *b, burin_ref ref, void *state)
{
    binder *self = state;
    burin_module *m = self->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_ref first = burin_arg_count(m, ref) ? burin_arg(m, ref, 0) : 0;
    burin_ref value = 0;
    if (op != BURIN_OP_VAR && op != BURIN_OP_LOAD_DESCRIPTOR && !takes_pointer(m, ref))
        return 0;
    if (is_opaque_variable(self, ref))
        number_objects(self, ref);
    if (((burin_narrows_pointer(op) || op == BURIN_OP_IMAGE_TEXEL_POINTER) &&
         leads_to_handles(self, first)) ||
        is_opaque_variable(self, burin_root_of(m, ref)))
        return burin_push(m->scratch, self->dead, ref) ? ref : 0;
    if (op == BURIN_OP_LOAD && leads_to_handles(self, first))
        value = load_handle(self, b, first);
    else if (op == BURIN_OP_LOAD_DESCRIPTOR && !self->is_flat)
        value = load_buffer(self, b, ref);
    else if ((is_texel_of_handle(self, first) || is_texel_in_heap(self, first)) &&
             burin_has_atomic_intrinsic(op))
        value = image_atomic(self, b, ref);
    else
        return lower_operands(self, b, ref) ? ref : 0;
    const bool is_named = burin_op_of(m, value) == BURIN_OP_BINDING_DESCRIPTOR;
    burin_set_flag(m, value,
                   burin_at(m, ref)->flags & (BURIN_RELAXED | (is_named ? BURIN_NON_UNIFORM : 0)));
    return value;
}

static bool bind(binder *self, uint32_t step)
{
    burin_module *m = self->m;
    burin_for_declarations(var, m) {
        if (is_opaque_variable(self, var))
            number_objects(self, var);
        if (is_taken(self, var) || is_heap(self, var) || is_opaque_variable(self, var))
            burin_push(m->scratch, self->dead, var);
    }
    const bool changed =
        burin_replace_each(m, lower, self, BURIN_INHERIT_NO_FLAGS | BURIN_SKIP_ARITHMETIC) ||
        self->dead.count;
    burin_remove_all(m, &self->dead);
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
    binder self = {.c = c, .m = m, .layout = burin_read_layout(m)};
    return bind(&self, BURIN_DID_DESCRIPTORS) || has_layout;
}

static bool has_handles(burin_descriptor_type type)
{
    return type <= BURIN_DESCRIPTOR_STORAGE_TEXEL_BUFFER ||
           type == BURIN_DESCRIPTOR_INPUT_ATTACHMENT || type >= BURIN_DESCRIPTOR_MUTABLE;
}

/* Images and samplers are numbered together, so a pair has one number for both. */
static void number_bindings(binder *self)
{
    burin_module *m = self->m;
    uint64_t next = 0;
    self->flat_bases =
        burin_arena_zeroed(m->scratch, self->layout.count + 1, sizeof *self->flat_bases);
    for (uint32_t i = 0; i < self->layout.count && !burin_failed(m); i++) {
        const burin_binding_layout *binding = &self->layout.items[i];
        if (!has_handles(binding->type))
            continue;
        const burin_ref ref = burin_declare_intrinsic(m, BURIN_OP_FLAT_BINDING);
        burin_set_index(m, ref, BURIN_INDEX_SET, binding->set);
        burin_set_index(m, ref, BURIN_INDEX_BINDING, binding->binding);
        burin_set_index(m, ref, BURIN_INDEX_COUNT, binding->count);
        burin_set_index(m, ref, BURIN_INDEX_BASE, self->flat_bases[i] = (uint32_t)next);
        next += binding->count;
        if (next > UINT32_MAX)
            burin_fail_unsupported(
                m, "the pipeline layout has too many images and samplers to number");
    }
}

bool burin_lower_samplers(burin_pass_context *c)
{
    burin_module *m = c->m;
    binder self = {.c = c, .m = m, .is_flat = true};
    bool has_any = false;
    burin_for_declarations(var, m)
        has_any |= is_taken(&self, var);
    if (!has_any)
        return false;
    burin_declare_layout(c);
    self.layout = burin_read_layout(m);
    number_bindings(&self);
    return bind(&self, BURIN_DID_SAMPLERS);
}
