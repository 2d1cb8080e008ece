/* legalize-accesses: fits each load and store to the sizes and alignments that its memory has. An
 * access whose scalars the memory has is only split. Any other goes through aligned words. */
#include "analysis/memory_segments.h"
#include "passes/machine/access_shapes.h"
#include "passes/machine/addresses.h"

static unsigned shapes_for(const burin_legalize_accesses_options *options, burin_op op)
{
    if (options->rows && (op == BURIN_OP_LOAD_UBO || op == BURIN_OP_LOAD_PUSH))
        return BURIN_ALL_SHAPES & -BURIN_SHAPE_PAIR;
    switch (burin_intrinsic_mode(op)) {
    case BURIN_MODE_UNIFORM:
        return options->uniform;
    case BURIN_MODE_PUSH:
        return options->push;
    case BURIN_MODE_STORAGE:
        return options->storage;
    case BURIN_MODE_GLOBAL:
        return options->global;
    case BURIN_MODE_LOCAL:
    case BURIN_MODE_PRIVATE:
        return options->scratch;
    case BURIN_MODE_SHARED:
        return options->shared;
    default:
        return options->payload;
    }
}

/* False unless it accesses a scalar or vector at a byte offset. */
static bool describe(const burin_pass_context *c, const burin_legalize_accesses_options *options,
                     burin_ref ref, burin_sized_access *a)
{
    const burin_module *m = c->m;
    const burin_op op = burin_op_of(m, ref);
    if (!burin_is_memory_intrinsic(op) || op == BURIN_OP_LOAD_UBO_ROW)
        return false;
    const burin_ref data = burin_data_of_access(m, ref);
    const burin_type_info info = burin_value_info(m, data);
    const uint32_t align = burin_index(m, ref, BURIN_INDEX_ALIGN);
    *a = (burin_sized_access){.target = c->target,
                              .ref = ref,
                              .data = data,
                              .shapes = shapes_for(options, op) | BURIN_SHAPE_WORD,
                              .scalar_size = info.bits / 8U,
                              .count = info.rows,
                              .align = align ? align : info.bits / 8U,
                              .residue = burin_index(m, ref, BURIN_INDEX_ALIGN_OFFSET)};
    return a->scalar_size && a->count && a->count <= BURIN_MAX_COMPONENTS;
}

static bool has_its_scalars(const burin_sized_access *a)
{
    return a->shapes & a->scalar_size && burin_alignment_at(a, 0) >= a->scalar_size;
}

static bool fits(const burin_sized_access *a)
{
    return has_its_scalars(a) && burin_longest_piece(a, 0, a->scalar_size, a->count) == a->count;
}

static bool is_atomic(const burin_module *m, burin_ref ref)
{
    return burin_has_index(burin_op_of(m, ref), BURIN_KIND_SCOPE);
}

bool burin_is_legal_access(const burin_pass_context *c, burin_ref ref)
{
    const burin_target *target = c->target;
    const burin_legalize_accesses_options options = {.uniform = target->uniform_accesses,
                                                     .push = target->push_accesses,
                                                     .storage = target->storage_accesses,
                                                     .global = target->global_accesses,
                                                     .shared = target->shared_accesses,
                                                     .payload = target->payload_accesses,
                                                     .scratch = target->scratch_accesses,
                                                     .rows = target->only_uniform_rows};
    burin_sized_access a;
    if (!describe(c, &options, ref, &a))
        return true;
    if (is_atomic(c->m, ref))
        return a.scalar_size * a.count >= BURIN_SHAPE_WORD || a.shapes & a.scalar_size;
    return fits(&a) && !(options.rows && burin_needs_rows(c->m, ref));
}

static burin_ref split(burin_builder *b, const burin_sized_access *a)
{
    const burin_ref type = burin_type_of(b->m, a->data);
    burin_ref scalars[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t k = 0; a->data != a->ref && k < a->count; k++)
        scalars[k] = burin_extract(b, a->data, k);
    burin_move_scalars(b, a, 0, burin_resized_type(b->m, type, 1), scalars, a->count);
    return a->data == a->ref ? burin_construct_array(b, type, scalars, a->count) : 0;
}

typedef struct legalizer {
    burin_pass_context *c;
    const burin_legalize_accesses_options *options;
    bool has_stored_types; /* Some access moved a narrow type that has no arithmetic. */
    burin_segments segments;
} legalizer;

/* Constant data is given in words, so it has no wider arrays. */
static bool is_array_of_words(const legalizer *self, const burin_sized_access *a)
{
    const burin_op op = burin_op_of(self->c->m, a->ref);
    if (!burin_is_in_segment(op))
        return false;
    const burin_segment *segment = &self->segments.all.items[self->segments.by_ref[a->ref]];
    return segment->widths != 8 * a->scalar_size || segment->is_misaligned ||
           (segment->mode == BURIN_MODE_PRIVATE && a->scalar_size > BURIN_SHAPE_WORD);
}

static burin_ref legalize(burin_builder *b, burin_ref ref, void *state)
{
    legalizer *self = state;
    burin_module *m = b->m;
    burin_sized_access a;
    if (!describe(self->c, self->options, ref, &a) || is_atomic(m, ref))
        return 0;
    if (self->options->typed && is_array_of_words(self, &a))
        a.shapes &= -(unsigned)BURIN_SHAPE_PAIR | BURIN_SHAPE_WORD;
    if (fits(&a))
        return 0;
    self->has_stored_types |= burin_is_storage_only(m, burin_type_of(m, a.data));
    const burin_ref value = has_its_scalars(&a) ? split(b, &a) : burin_move_through_words(b, &a);
    if (value)
        return value;
    burin_remove(m, ref);
    return ref;
}

bool burin_legalize_accesses(burin_pass_context *c, const burin_legalize_accesses_options *options)
{
    legalizer self = {.c = c, .options = options};
    if (options->typed && !burin_find_segments(c->m, 0, &self.segments))
        return false;
    const bool changed =
        burin_replace_each(c->m, legalize, &self, BURIN_INHERIT_NO_FLAGS | BURIN_ONLY_INTRINSICS);
    if (self.has_stored_types)
        burin_bypass_narrow_values(c->m);
    return (options->rows && burin_load_uniforms_by_row(c)) || changed;
}
