/* Chooses a new variable for each buffer or shared variable that needs one, and sends its accesses
 * there. An access of an aggregate whose type has changed goes part by part. */
#include "passes/lower/legalize/memory.h"

#include "analysis/pointers.h"
#include "passes/lower/access.h"
#include "passes/lower/numeric/numeric.h"

enum { MAX_PIECES = BURIN_MAX_CONSTITUENTS, WORD = 4 };

typedef struct variable {
    burin_ref replacement;
    const burin_memory_shape *shape; /* NULL for words. */
    burin_ref first_atomic; /* Of a variable; and of an atomic, the next on its variable. */
    burin_ref leader;       /* The first of the variables that share its binding. */
    bool is_uniform;
    /* Of a leader. */
    bool is_aliased, has_atomics;
    uint32_t size; /* That of the largest. */
    burin_ref words;
} variable;

typedef struct legalizer {
    burin_module *m;
    burin_shaper shaper;
    variable *variables;
    uint32_t count;
    burin_builder *b;
    burin_word_store pending;
    uint32_t pieces;
} legalizer;

/* A part of a variable. With a shape, `pointer` leads to it; without, it lies at `words`. */
typedef struct place {
    burin_ref type, pointer;
    const burin_memory_shape *shape;
    burin_ref column; /* Of a row-major matrix, which `pointer` still leads to. */
    burin_word_address words;
    burin_member_place member;
    uint32_t component_stride;
} place;

static const burin_type_layout *layout_of(legalizer *l, burin_ref type)
{
    return burin_layout_of_type(&l->shaper.layouts, type, BURIN_LAYOUT_DECLARED);
}

static void step_in_words(legalizer *l, place *p, burin_ref index, uint32_t known)
{
    const burin_type_info info = burin_info(l->m, p->type);
    const burin_type_layout *layout = layout_of(l, p->type);
    uint32_t stride = layout->stride;
    if (burin_op_of(l->m, p->type) == BURIN_OP_TYPE_STRUCT) {
        p->member = layout->members ? layout->members[known] : p->member;
        p->words.offset += p->member.offset;
        return;
    }
    if (info.columns) {
        stride = p->member.is_row_major ? info.bits / 8U : p->member.matrix_stride;
        p->component_stride = p->member.is_row_major ? p->member.matrix_stride : 0;
    } else if (p->component_stride) {
        stride = p->component_stride;
    }
    burin_advance_address(l->b, &p->words, index, stride);
}

static void step_in_shape(burin_builder *b, place *p, burin_ref index, uint32_t known)
{
    const burin_memory_shape *shape = p->shape;
    if (shape->form == BURIN_FORM_TRANSPOSED && !p->column) {
        p->column = index;
    } else if (shape->form == BURIN_FORM_TRANSPOSED) {
        const burin_ref column = p->column;
        p->column = 0;
        p->shape = shape->parts[0];
        step_in_shape(b, p, index, 0);
        step_in_shape(b, p, column, 0);
    } else if (shape->form == BURIN_FORM_STRUCT) {
        p->pointer = burin_deref_member(b, p->pointer, known + shape->is_padded);
        p->shape = shape->parts[known];
    } else if (shape->form == BURIN_FORM_ARRAY) {
        p->pointer = burin_deref(b, p->pointer, index, shape->is_padded ? burin_u32(b, 0) : 0);
        p->shape = shape->parts[0];
    } else {
        p->pointer = burin_deref(b, p->pointer, index);
    }
}

static place step(legalizer *l, place p, burin_ref index)
{
    uint32_t known = 0;
    burin_known_index(l->m, index, &known);
    if (p.shape)
        step_in_shape(l->b, &p, index, known);
    else
        step_in_words(l, &p, index, known);
    p.type = burin_member_type(l->m, p.type, known);
    return p;
}

/* A path is no longer than its type is deep, once copies of pointers are stepped over. */
static place locate(legalizer *l, burin_ref pointer)
{
    const burin_module *m = l->m;
    while (burin_narrows_pointer(burin_op_of(m, pointer)) && burin_arg_count(m, pointer) == 1)
        pointer = burin_arg(m, pointer, 0);
    if (burin_op_of(m, pointer) == BURIN_OP_VAR) {
        const variable *v = &l->variables[pointer];
        return (place){burin_pointee_of(m, pointer), v->replacement, v->shape,
                       .words = {.buffer = v->replacement, .is_uniform = v->is_uniform}};
    }
    place p = locate(l, burin_arg(m, pointer, 0));
    for (uint32_t i = 1; i < burin_arg_count(m, pointer) && !burin_failed(m); i++)
        p = step(l, p, burin_arg(m, pointer, i));
    return p;
}

static bool is_form(const place *p, burin_memory_form form)
{
    return p->shape && p->shape->form == form;
}

static bool is_whole_transpose(const place *p)
{
    return is_form(p, BURIN_FORM_TRANSPOSED) && !p->column &&
           p->shape->parts[0]->form == BURIN_FORM_SAME;
}

static bool is_number(const burin_module *m, burin_ref type)
{
    const burin_type_info info = burin_info(m, type);
    return burin_is_scalar(info) && (burin_is_integer(info) || info.kind == BURIN_CLASS_FLOAT) &&
           info.bits >= 8;
}

/* How many parts an access must be split into; 0 for a scalar, and on failure. */
static uint32_t count_parts(legalizer *l, const place *p)
{
    const burin_module *m = l->m;
    const uint32_t count = burin_member_count(m, p->type);
    const burin_op op = burin_op_of(m, p->type);
    if (++l->pieces > MAX_PIECES || (!count && op == BURIN_OP_TYPE_ARRAY))
        burin_refuse(l->m, l->b->before,
                     "it moves too much at once between two layouts; access it element by element, "
                     "and --set or --freeze its length");
    else if (!count && op != BURIN_OP_TYPE_STRUCT && !is_number(m, p->type))
        burin_refuse(l->m, l->b->before,
                     "WebGPU's buffers hold only integers and ordinary floats, and no device "
                     "addresses; use those, and bind what is pointed to");
    return burin_failed(m) ? 0 : count;
}

static burin_ref load(legalizer *l, const place *p)
{
    burin_module *m = l->m;
    burin_builder *b = l->b;
    if (is_form(p, BURIN_FORM_SAME) || is_form(p, BURIN_FORM_CAST))
        return burin_cast(b, p->type, burin_load(b, p->pointer));
    if (is_form(p, BURIN_FORM_ATOMIC))
        return burin_cast(b, p->type, burin_load_atomically(b, p->pointer));
    if (is_whole_transpose(p))
        return burin_transpose(b, burin_load(b, p->pointer));
    const uint32_t count = count_parts(l, p);
    if (is_number(m, p->type))
        return burin_load_from_words(b, &p->words, p->type);
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, p->type);
    for (uint32_t i = 0; i < count && !burin_failed(m); i++) {
        const place part = step(l, *p, burin_u32(b, i));
        burin_append(m, whole, load(l, &part));
    }
    burin_at(m, whole)->location = burin_at(m, b->before)->location;
    burin_insert_before(m, whole, b->before);
    return whole;
}

static void store(legalizer *l, const place *p, burin_ref value)
{
    burin_builder *b = l->b;
    if (is_form(p, BURIN_FORM_SAME)) {
        burin_store(b, p->pointer, value);
    } else if (is_form(p, BURIN_FORM_CAST)) {
        burin_store(b, p->pointer, burin_cast(b, p->shape->type, value));
    } else if (is_form(p, BURIN_FORM_ATOMIC)) {
        burin_write_atomically(b, BURIN_OP_ATOMIC_STORE, p->pointer, value);
    } else if (is_whole_transpose(p)) {
        burin_store(b, p->pointer, burin_transpose(b, value));
    } else {
        const uint32_t count = count_parts(l, p);
        if (is_number(l->m, p->type))
            burin_store_to_words(b, &l->pending, &p->words, value);
        for (uint32_t i = 0; i < count && !burin_failed(l->m); i++) {
            const place part = step(l, *p, burin_u32(b, i));
            store(l, &part, burin_extract(b, value, i));
        }
    }
}

static burin_ref measure_array(legalizer *l, const place *p, burin_ref inst)
{
    burin_builder *b = l->b;
    const burin_ref word = burin_uint_type(l->m, 32, 1);
    const uint32_t member = burin_literal_arg(l->m, inst, 1);
    if (p->shape)
        return burin_array_length(b, word, p->pointer,
                                  member + (is_form(p, BURIN_FORM_STRUCT) && p->shape->is_padded));
    const place array = step(l, *p, burin_u32(b, member));
    const burin_ref bytes =
        burin_imul(b, burin_array_length(b, word, p->words.buffer, 0), burin_u32(b, WORD));
    const burin_ref start = burin_u32(b, array.words.offset);
    return burin_udiv(b, burin_isub(b, burin_umax(b, bytes, start), start),
                      burin_u32(b, layout_of(l, array.type)->stride));
}

static variable *variable_at(const legalizer *l, burin_ref operand)
{
    const burin_ref root = burin_is_ref(operand) ? burin_root_of(l->m, operand) : 0;
    return root < l->count && l->variables[root].replacement ? &l->variables[root] : NULL;
}

static burin_ref rewrite_access(legalizer *l, burin_ref inst, variable *v)
{
    burin_module *m = l->m;
    const burin_op op = burin_op_of(m, inst);
    const place p = locate(l, burin_arg(m, inst, 0));
    burin_ref value = 0;
    if (burin_failed(m))
        return 0;
    if (op == BURIN_OP_LOAD) {
        value = load(l, &p);
    } else if (op == BURIN_OP_ARRAY_LENGTH) {
        value = measure_array(l, &p, inst);
    } else if (op == BURIN_OP_STORE) {
        store(l, &p, burin_arg(m, inst, 1));
        burin_flush_words(l->b, &l->pending);
        l->variables[v->leader].has_atomics |= l->pending.used_atomics;
    } else if (burin_info(m, p.type).bits != 32 || !burin_is_scalar(burin_info(m, p.type))) {
        burin_refuse(m, inst, "WebGPU's atomics have 32 bits; use those");
    } else {
        value = burin_repeat_atomic(l->b, inst,
                                    p.shape ? p.pointer : burin_word_pointer(l->b, &p.words));
        l->variables[v->leader].has_atomics = true;
    }
    if (!value)
        burin_remove(m, inst);
    return value ? value : inst;
}

static burin_ref rewrite(burin_builder *b, burin_ref inst, void *state)
{
    legalizer *l = state;
    const burin_op op = burin_op_of(l->m, inst);
    if (burin_is_arithmetic(op) || burin_narrows_pointer(op) ||
        burin_is(l->m, inst, BURIN_IS_DEBUG))
        return 0;
    const bool is_access = op == BURIN_OP_LOAD || op == BURIN_OP_STORE ||
                           op == BURIN_OP_ARRAY_LENGTH ||
                           burin_category_of(op) == BURIN_CATEGORY_ATOMIC;
    for (uint32_t i = is_access; i < burin_arg_count(l->m, inst); i++)
        if (variable_at(l, burin_arg(l->m, inst, i)))
            burin_refuse(l->m, inst,
                         "it hands on a pointer into memory whose layout must change; access that "
                         "memory directly");
    variable *v = is_access ? variable_at(l, burin_arg(l->m, inst, 0)) : NULL;
    l->b = b;
    l->pieces = 0;
    l->pending = (burin_word_store){0};
    return v ? rewrite_access(l, inst, v) : 0;
}

/* If any access to an array of words is atomic, all must be. Such an array's mark is itself. */
static burin_ref make_atomic(burin_builder *b, burin_ref inst, void *state)
{
    const legalizer *l = state;
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref root =
        op == BURIN_OP_LOAD || op == BURIN_OP_STORE ? burin_root_of(m, burin_arg(m, inst, 0)) : 0;
    if (root < l->count || burin_op_of(m, root) != BURIN_OP_VAR || burin_at(m, root)->mark != root)
        return 0;
    if (op == BURIN_OP_LOAD)
        return burin_load_atomically(b, burin_arg(m, inst, 0));
    burin_write_atomically(b, BURIN_OP_ATOMIC_STORE, burin_arg(m, inst, 0), burin_arg(m, inst, 1));
    burin_remove(m, inst);
    return inst;
}

/* Notes the last member on the pointer's path. False if there is none. */
static bool note_atomic_member(legalizer *l, burin_ref pointer, burin_ref var)
{
    const burin_module *m = l->m;
    uint32_t member = 0;
    const burin_ref owner = burin_last_member_on_path(m, pointer, &member);
    burin_struct_memo *memo = &l->shaper.memos[owner];
    if (owner && !memo->atomic_in)
        memo->atomic_in =
            burin_arena_zeroed(m->scratch, burin_arg_count(m, owner), sizeof(burin_ref));
    if (memo->atomic_in)
        memo->atomic_in[member] = var;
    return owner != 0;
}

static void link_atomics(legalizer *l)
{
    const burin_module *m = l->m;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func)
            if (burin_category_of(burin_op_of(m, ref)) == BURIN_CATEGORY_ATOMIC) {
                variable *v = &l->variables[burin_root_of(m, burin_arg(m, ref, 0))];
                l->variables[ref].first_atomic = v->first_atomic;
                v->first_atomic = ref;
            }
}

/* Buffers on one binding become one, if any entry point uses two of them. */
static void find_buffers(legalizer *l, const burin_binding_group *groups)
{
    const burin_module *m = l->m;
    burin_descriptor found;
    burin_for_declarations(var, m) {
        if (!groups[var].first || !burin_find_descriptor(m, var, &found) ||
            found.element != burin_pointee_of(m, var) ||
            (found.type != BURIN_DESCRIPTOR_UNIFORM_BUFFER &&
             found.type != BURIN_DESCRIPTOR_STORAGE_BUFFER))
            continue;
        variable *v = &l->variables[var];
        v->is_uniform = found.type == BURIN_DESCRIPTOR_UNIFORM_BUFFER;
        v->leader = groups[groups[var].first].is_aliased ? groups[var].first : var;
        variable *leader = &l->variables[v->leader];
        leader->is_aliased = groups[groups[var].first].is_aliased;
        const uint64_t size =
            v->is_uniform && groups[v->leader].is_aliased ? layout_of(l, found.element)->size : 0;
        leader->size = size > leader->size ? (uint32_t)size : leader->size;
    }
}

static burin_ref replace_variable(burin_module *m, burin_ref var, burin_ref type)
{
    const burin_ref replacement = burin_declare_beside(m, var, burin_storage_of(m, var), type);
    burin_at(m, replacement)->name = burin_at(m, var)->name;
    burin_at(m, replacement)->decorations = burin_at(m, var)->decorations;
    return replacement;
}

static void choose_words(legalizer *l, burin_ref var)
{
    burin_module *m = l->m;
    variable *v = &l->variables[var];
    variable *leader = &l->variables[v->leader];
    const burin_ref block = burin_pointee_of(m, var);
    const uint64_t size = leader->is_aliased ? leader->size : layout_of(l, block)->size;
    if (v->is_uniform && size > BURIN_MAX_BYTES)
        burin_refuse(m, var,
                     "its size depends on a specialisation constant; --set or --freeze that");
    if (!leader->words) {
        leader->words =
            replace_variable(m, var, burin_word_block(m, block, v->is_uniform, (uint32_t)size));
        burin_allow_any_access(m, leader->words);
    } else {
        burin_list_with(m, leader->words, var);
    }
    v->replacement = leader->words;
}

static bool choose(legalizer *l, burin_ref var)
{
    burin_module *m = l->m;
    variable *v = &l->variables[var];
    burin_shaper *s = &l->shaper;
    if (!v->leader &&
        !(v->first_atomic && burin_storage_of(m, var) == BURIN_STORAGE_CLASS_WORKGROUP))
        return false;
    bool is_atomic = false;
    for (burin_ref atomic = v->first_atomic; atomic; atomic = l->variables[atomic].first_atomic)
        is_atomic |= !note_atomic_member(l, burin_arg(m, atomic, 0), var);
    s->atomic_var = v->first_atomic ? var : 0;
    s->has_layout = v->leader != 0;
    s->is_uniform = v->is_uniform;
    if (!v->leader || !l->variables[v->leader].is_aliased)
        v->shape = burin_shape_variable(s, burin_pointee_of(m, var), is_atomic);
    if (v->shape && v->shape->form != BURIN_FORM_SAME)
        v->replacement = replace_variable(m, var, v->shape->type);
    else if (!v->shape && v->leader)
        choose_words(l, var);
    else if (!v->shape)
        burin_refuse(m, var, "WebGPU's atomics have 32 bits; use those");
    return v->replacement != 0;
}

bool burin_legalize_memory(burin_pass_context *c)
{
    burin_module *m = c->m;
    /* The two sides of a copy may get different layouts. */
    const bool splits_copies = burin_lower_copies(c, burin_lower_copies_defaults(c));
    bool merges = false;
    const burin_binding_group *groups = burin_merge_equal_aliases(m, &merges);
    legalizer l = {m, {.m = m, .layouts = {.m = m, .type_count = m->count}}, .count = m->count};
    l.shaper.has_halves = !(burin_lacking_widths(c->target) & BURIN_HALF);
    l.shaper.memos = burin_arena_zeroed(m->scratch, m->count, sizeof *l.shaper.memos);
    l.variables = burin_arena_zeroed(m->scratch, m->count, sizeof *l.variables);
    if (burin_failed(m))
        return false;
    link_atomics(&l);
    find_buffers(&l, groups);
    burin_refs old = {0};
    burin_for_declarations(var, m)
        if (var < l.count && burin_op_of(m, var) == BURIN_OP_VAR && !burin_failed(m) &&
            choose(&l, var))
            burin_push(m->scratch, old, var);
    if (!old.count)
        return merges || splits_copies;

    burin_replace_each(m, rewrite, &l, BURIN_INHERIT_NO_FLAGS);
    bool has_atomic_words = false;
    for (uint32_t i = 0; i < old.count && !burin_failed(m); i++) {
        const variable *v = &l.variables[old.items[i]];
        const bool is_atomic = !v->shape && l.variables[v->leader].has_atomics;
        burin_at(m, v->replacement)->mark = is_atomic ? v->replacement : 0;
        has_atomic_words |= is_atomic;
    }
    if (has_atomic_words)
        burin_replace_each(m, make_atomic, &l, BURIN_INHERIT_NO_FLAGS);
    burin_remove_unused_variables(c, &old);
    return true;
}
