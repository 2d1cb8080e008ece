/* Turns push constants into a uniform buffer with the same bytes. Mostly that changes only the
 * storage class. But a uniform buffer must be laid out as std140 unless the device has a further
 * feature, so a block that is packed more tightly becomes rows of four words, and each load puts
 * its value together from those. */
#include "analysis/pointers.h"
#include "ir/capabilities.h"
#include "ir/retype.h"
#include "ir/rewrite.h"
#include "passes/passes.h"
#include "passes/resources/binding_map.h"

enum { WORD = 4, ROW = 16, MAX_BYTES = 1 << 16 };

/* Where something lies in the block, and how its matrices do. */
typedef struct place {
    burin_ref dynamic; /* A number of bytes to add to `offset`, or 0. */
    uint32_t offset;
    uint32_t matrix_stride;
    bool is_row_major;
} place;

typedef struct survey {
    const burin_module *m;
    uint32_t budget; /* Of types to look at. */
    bool is_tight;   /* Somewhere, more so than std140. */
} survey;

static place place_of_member(const burin_module *m, burin_ref type, uint32_t index, place whole)
{
    whole.offset += burin_get_member_decoration(m, type, index, BURIN_DECORATION_OFFSET, 0);
    whole.matrix_stride =
        burin_get_member_decoration(m, type, index, BURIN_DECORATION_MATRIX_STRIDE, 0);
    whole.is_row_major = burin_get_member_decoration(m, type, index, BURIN_DECORATION_ROW_MAJOR, 0);
    return whole;
}

/* Between the elements, columns or components of a type. */
static uint32_t stride_of(const burin_module *m, burin_ref type, place at)
{
    const burin_type_info info = burin_info(m, type);
    if (!info.rows)
        return burin_get_decoration(m, type, BURIN_DECORATION_ARRAY_STRIDE, 0);
    const bool steps_far = info.columns ? !at.is_row_major : at.is_row_major && at.matrix_stride;
    return steps_far ? at.matrix_stride : info.bits / 8U;
}

static uint64_t measure(survey *s, burin_ref type, place at);

/* Nothing may lie in the padding that rounds up a struct, an array or a matrix. */
static uint64_t measure_struct(survey *s, burin_ref type)
{
    const burin_module *m = s->m;
    const uint32_t count = burin_arg_count(m, type);
    uint64_t size = 0;
    for (uint32_t i = 0; i < count && size <= MAX_BYTES; i++) {
        const burin_ref member = burin_arg(m, type, i);
        const place at = place_of_member(m, type, i, (place){0});
        const uint64_t end = at.offset + measure(s, member, at);
        size = end > size ? end : size;
        if (!burin_is_aggregate(m, member))
            continue;
        s->is_tight |= at.offset % ROW != 0;
        for (uint32_t k = 0; k < count && end % ROW; k++) {
            const uint32_t other = place_of_member(m, type, k, (place){0}).offset;
            s->is_tight |= other >= end && other / ROW == end / ROW;
        }
    }
    return size;
}

/* Its bytes; or over MAX_BYTES, if it is not to be made of words. */
static uint64_t measure(survey *s, burin_ref type, place at)
{
    const burin_module *m = s->m;
    const burin_type_info info = burin_info(m, type);
    if (!s->budget || (info.rows && info.bits < 32))
        return MAX_BYTES + 1;
    s->budget--;
    if (burin_is_pointer_type(m, type))
        return sizeof(uint64_t);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
        return measure_struct(s, type);
    if (info.rows && !info.columns)
        return info.rows * info.bits / 8U;
    const uint32_t stride = info.columns ? at.matrix_stride : stride_of(m, type, at);
    const uint32_t count =
        info.columns && at.is_row_major ? info.rows : burin_member_count(m, type);
    s->is_tight |= stride % ROW != 0;
    if (!count || (!info.columns && measure(s, burin_arg(m, type, 0), at) > MAX_BYTES))
        return MAX_BYTES + 1;
    return (uint64_t)count * stride;
}

static bool is_only_loaded(const burin_module *m, burin_ref var)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            burin_for_args(arg, m, ref)
                if (burin_is_pointer(m, *arg) && burin_root_of(m, *arg) == var &&
                    burin_op_of(m, ref) != BURIN_OP_LOAD &&
                    !burin_narrows_pointer(burin_op_of(m, ref)) &&
                    !burin_is(m, ref, BURIN_IS_DEBUG))
                    return false;
    return true;
}

typedef struct repacker {
    burin_ref var, block;
    place *places; /* By pointer. */
    burin_refs pointers;
} repacker;

static place step(burin_builder *b, burin_ref type, place at, burin_ref index)
{
    burin_module *m = b->m;
    uint32_t known = 0;
    const bool is_known = burin_known_index(m, index, &known);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
        return place_of_member(m, type, known, at);
    if (is_known) {
        at.offset += known * stride_of(m, type, at);
        return at;
    }
    const burin_ref u32 = burin_uint_type(m, 32, 1);
    index = burin_value_info(m, index).bits == 32 ? burin_cast(b, u32, index)
                                                  : burin_u2u(b, u32, index);
    const burin_ref bytes = burin_imul(b, index, burin_u32(b, stride_of(m, type, at)));
    at.dynamic = at.dynamic ? burin_iadd(b, at.dynamic, bytes) : bytes;
    return at;
}

static burin_ref load_word(burin_builder *b, burin_ref var, place at)
{
    if (!at.dynamic)
        return burin_load(b, burin_deref(b, var, burin_u32(b, 0), burin_u32(b, at.offset / ROW),
                                         burin_u32(b, at.offset % ROW / WORD)));
    const burin_ref bytes = burin_iadd(b, at.dynamic, burin_u32(b, at.offset));
    const burin_ref row = burin_ushr(b, bytes, burin_u32(b, 4));
    const burin_ref word = burin_iand(b, burin_ushr(b, bytes, burin_u32(b, 2)), burin_u32(b, 3));
    return burin_load(b, burin_deref(b, var, burin_u32(b, 0), row, word));
}

static burin_ref load_value(burin_builder *b, burin_ref var, burin_ref type, place at)
{
    burin_module *m = b->m;
    const burin_type_info info = burin_info(m, type);
    if (burin_is_scalar(info) || burin_is_pointer_type(m, type)) {
        const burin_ref low = load_word(b, var, at);
        at.offset += WORD;
        return burin_cast(b, type,
                          info.bits == 32 ? low : burin_vec(b, low, load_word(b, var, at)));
    }
    const uint32_t count = burin_member_count(m, type);
    burin_ref *members = burin_arena_allocate(m->scratch, count + 1, sizeof *members);
    for (uint32_t i = 0; members && i < count && !burin_failed(m); i++)
        members[i] =
            load_value(b, var, burin_member_type(m, type, i), step(b, type, at, burin_u32(b, i)));
    return burin_failed(m) ? BURIN_POISON : burin_construct_array(b, type, members, count);
}

static burin_ref repack_access(burin_builder *b, burin_ref inst, void *state)
{
    repacker *r = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_LOAD && !burin_narrows_pointer(op)) ||
        burin_root_of(m, burin_arg(m, inst, 0)) != r->var)
        return 0;
    const burin_ref base = burin_arg(m, inst, 0);
    place at = r->places[base];
    if (op == BURIN_OP_LOAD)
        return load_value(b, r->var, burin_type_of(m, inst), at);
    burin_ref type = base == r->var ? r->block : burin_pointee_of(m, base);
    for (uint32_t i = 1; i < burin_arg_count(m, inst); i++) {
        uint32_t member = 0;
        burin_known_index(m, burin_arg(m, inst, i), &member);
        at = step(b, type, at, burin_arg(m, inst, i));
        type = burin_member_type(m, type, member);
    }
    r->places[inst] = at;
    burin_push(m->scratch, r->pointers, inst);
    return 0;
}

static burin_ref block_of_rows(burin_module *m, burin_ref old, uint32_t count)
{
    const burin_ref rows = burin_create(m, BURIN_OP_TYPE_ARRAY, 0);
    burin_append(m, rows, burin_uint_type(m, 32, ROW / WORD));
    burin_append(m, rows, burin_const_u32(m, count));
    burin_decorate_with(m, rows, BURIN_DECORATION_ARRAY_STRIDE, ROW);
    const burin_ref block = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, block, burin_finish_type(m, rows));
    burin_decorate(m, block, BURIN_DECORATION_BLOCK);
    burin_ref offset =
        burin_start_decoration(m, BURIN_OP_MEMBER_DECORATE, burin_at(m, block)->decorations);
    burin_append(m, offset, burin_literal(m, 0));
    burin_append(m, offset, burin_literal(m, BURIN_DECORATION_OFFSET));
    burin_append(m, offset, burin_literal(m, 0));
    offset = burin_finish_decoration(m, offset);
    burin_at(m, block)->decorations = offset;
    burin_at(m, block)->name = burin_at(m, old)->name;
    return burin_finish_type(m, block);
}

static void meet_std140(burin_module *m, burin_ref var)
{
    survey s = {.m = m, .budget = MAX_BYTES};
    repacker r = {.var = var, .block = burin_pointee_of(m, var)};
    const uint64_t size = measure(&s, r.block, (place){0});
    if (!s.is_tight || !size || size > MAX_BYTES || !is_only_loaded(m, var))
        return;
    r.places = burin_arena_zeroed(m->scratch, m->count, sizeof *r.places);
    const burin_ref type =
        burin_pointer_type(m, BURIN_STORAGE_CLASS_PUSH_CONSTANT,
                           block_of_rows(m, r.block, (uint32_t)(size + ROW - 1) / ROW));
    burin_at(m, var)->type = type;
    burin_replace_each(m, repack_access, &r, BURIN_INHERIT_NO_FLAGS);
    burin_for_items(i, r.pointers)
        burin_replace(m, r.pointers.items[i], var);
    burin_for_functions(func, m)
        burin_resolve_function(m, func);
}

static bool is_pushed(const burin_module *m, burin_ref ref)
{
    return burin_is_pointer(m, ref) &&
           burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PUSH_CONSTANT;
}

static void move_to_uniform(burin_module *m, burin_ref pointer)
{
    burin_ref type = burin_duplicate(m, burin_type_of(m, pointer));
    burin_set_arg(m, type, 0, burin_literal(m, BURIN_STORAGE_CLASS_UNIFORM));
    type = burin_finish_type(m, type);
    burin_at(m, pointer)->type = type;
    if (burin_op_of(m, pointer) == BURIN_OP_UNTYPED_VARIABLE_KHR)
        burin_set_arg(m, pointer, 0, burin_literal(m, BURIN_STORAGE_CLASS_UNIFORM));
}

static void carry_capability(burin_module *m, uint32_t for_push, uint32_t for_uniform)
{
    const burin_ref old = burin_find_capability(m, for_push);
    if (!old)
        return;
    burin_require_capability(m, for_uniform);
    burin_undeclare(m, old);
}

bool burin_move_push_constants(burin_module *m, burin_binding_plan *plan,
                               burin_binding_point wanted)
{
    burin_refs blocks = {0};
    burin_for_declarations(ref, m)
        if (burin_is_push_constants(m, ref))
            burin_push(m->scratch, blocks, ref);
    if (!blocks.count)
        return false;
    const burin_binding_point at = burin_plan_push_constants(plan, wanted);
    burin_for_items(i, blocks) {
        if (!plan->keeps_tight_layout && burin_op_of(m, blocks.items[i]) == BURIN_OP_VAR)
            meet_std140(m, blocks.items[i]);
        move_to_uniform(m, blocks.items[i]);
        burin_set_binding(m, blocks.items[i], at);
    }
    burin_for_functions(func, m) {
        burin_for_body(ref, m, func)
            if (is_pushed(m, ref))
                move_to_uniform(m, ref);
        burin_update_signature(m, func);
    }
    carry_capability(m, BURIN_CAPABILITY_STORAGE_PUSH_CONSTANT16,
                     BURIN_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS);
    carry_capability(m, BURIN_CAPABILITY_STORAGE_PUSH_CONSTANT8,
                     BURIN_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER8_BIT_ACCESS);
    return true;
}

bool burin_lower_push_constants(burin_pass_context *c,
                                const burin_lower_push_constants_options *options)
{
    static const burin_binding_map no_moves = {0};
    burin_module *m = c->m;
    if (!burin_owns_bindings(c))
        return false;
    burin_arena arena = {.allocator = m->scratch->allocator, .report = m->report};
    burin_binding_plan plan = {.arena = &arena};
    const burin_binding_point wanted = {
        options->set, options->binding == BURIN_OMITTED ? BURIN_NEXT_BINDING : options->binding};
    burin_plan_bindings(&plan, &no_moves, &m, 1);
    const bool changed = burin_move_push_constants(m, &plan, wanted);
    burin_arena_destroy(&arena);
    return changed;
}
