/* The pipeline layout says which stages see a binding, and which bytes of the push constants. A
 * declaration proves nothing, since only what a stage uses has to be in the layout. So, unless the
 * user says that all stages see everything, the consumer must use that binding already, or that
 * member of the push constants.
 *
 * A variable's mark has a bit for each of its first members that the consumer uses, and USED. */
#include "passes/link/uniforms.h"

#include "analysis/pointers.h"
#include "passes/link/entry.h"

#include <string.h>

enum { MARKED_MEMBERS = 31, MAX_COPIED_TYPES = 256 };
#define USED (UINT32_C(1) << MARKED_MEMBERS)

static bool holds_uniforms(const burin_module *m, burin_ref ref)
{
    if (burin_op_of(m, ref) != BURIN_OP_VAR)
        return false;
    const uint32_t storage = burin_storage_of(m, ref);
    const burin_ref type = burin_pointee_of(m, ref);
    return (storage == BURIN_STORAGE_CLASS_UNIFORM ||
            storage == BURIN_STORAGE_CLASS_PUSH_CONSTANT) &&
           burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT &&
           !(burin_info(m, type).traits & BURIN_HOLDS_BUFFER_BLOCK);
}

/* Puts the indices of an extract or a deref in front of the path. */
static bool prepend_indices(const burin_module *m, burin_ref ref, burin_uniform *found)
{
    const uint32_t count = burin_arg_count(m, ref) - 1;
    if (found->length + count > BURIN_LONGEST_UNIFORM_PATH)
        return false;
    memmove(found->path + count, found->path, found->length * sizeof *found->path);
    found->length += count;
    for (uint32_t i = 0; i < count; i++) {
        if (burin_op_of(m, ref) == BURIN_OP_EXTRACT)
            found->path[i] = burin_literal_arg(m, ref, i + 1);
        else if (!burin_known_index(m, burin_arg(m, ref, i + 1), &found->path[i]))
            return false;
    }
    return true;
}

/* Does every invocation of the stage come to it? */
static bool always_runs(const burin_module *m, burin_ref wanted)
{
    uint32_t nesting = 0;
    burin_for_body(ref, m, burin_function_of(m, burin_only_entry(m))) {
        const burin_op op = burin_op_of(m, ref);
        if (ref == wanted || op == BURIN_OP_RETURN || burin_is(m, ref, BURIN_ENDS_INVOCATION))
            return ref == wanted && nesting == 1;
        nesting += burin_opens_construct(op);
        nesting -= op == BURIN_OP_END;
    }
    return false;
}

bool burin_trace_uniform(const burin_module *m, burin_ref value, uint32_t index,
                         burin_uniform *found)
{
    const burin_type_info info = burin_value_info(m, value);
    *found = (burin_uniform){.length = burin_is_vector(info), .path = {index}};
    if (info.bits != 32 || info.columns)
        return false;
    for (; burin_op_of(m, value) == BURIN_OP_EXTRACT; value = burin_arg(m, value, 0))
        if (!prepend_indices(m, value, found))
            return false;
    if (burin_op_of(m, value) != BURIN_OP_LOAD || !burin_loads_fixed_state(m, value))
        return false;
    /* A descriptor that the producer reads only under a guard need not be valid for the consumer.
     */
    if (burin_storage_of(m, burin_arg(m, value, 0)) == BURIN_STORAGE_CLASS_UNIFORM &&
        !always_runs(m, value))
        return false;
    for (value = burin_arg(m, value, 0); burin_op_of(m, value) == BURIN_OP_DEREF;
         value = burin_arg(m, value, 0))
        if (!prepend_indices(m, value, found))
            return false;
    found->var = value;
    return holds_uniforms(m, value);
}

static void mark_use(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref var = op == BURIN_OP_DEREF || op == BURIN_OP_LOAD ? burin_arg(m, ref, 0) : 0;
    uint32_t member = 0;
    if (!holds_uniforms(m, var))
        return;
    if (op == BURIN_OP_LOAD)
        burin_at(m, var)->mark = UINT32_MAX;
    else if (burin_arg_count(m, ref) > 1 && burin_known_index(m, burin_arg(m, ref, 1), &member))
        burin_at(m, var)->mark |= USED | (member < MARKED_MEMBERS ? UINT32_C(1) << member : 0);
}

void burin_find_visible_uniforms(burin_module *consumer)
{
    burin_for_declarations(ref, consumer)
        burin_at(consumer, ref)->mark = 0;
    /* Another function may be one that nothing calls. */
    burin_for_body(ref, consumer, burin_function_of(consumer, burin_only_entry(consumer)))
        mark_use(consumer, ref);
}

/* A decoration's literal, or 0 if it has none; BURIN_NO_DECORATION if it is not there. */
static uint32_t decoration_value(const burin_module *m, burin_ref ref, uint32_t member,
                                 uint32_t decoration)
{
    burin_for_decorations(note, m, ref)
    {
        const uint32_t index = burin_is_member_decoration(m, note) ? 3 : 2;
        if (burin_decoration_kind(m, note) == decoration &&
            (index == 2 || burin_literal_arg(m, note, 1) == member))
            return index < burin_arg_count(m, note) ? burin_literal_arg(m, note, index) : 0;
    }
    return BURIN_NO_DECORATION;
}

/* A record, or a member of one, in each of the two modules. */
typedef struct pair {
    const burin_module *from;
    burin_module *to;
    burin_ref theirs, ours;
    uint32_t their_member, our_member;
    bool shares_uniforms;
} pair;

static bool agree(const pair *p, uint32_t decoration)
{
    return decoration_value(p->from, p->theirs, p->their_member, decoration) ==
           decoration_value(p->to, p->ours, p->our_member, decoration);
}

/* Finds our member with the layout of theirs. */
static bool find_member(pair *p)
{
    p->our_member = p->their_member;
    if (burin_op_of(p->from, p->theirs) != burin_op_of(p->to, p->ours))
        return false;
    if (burin_op_of(p->to, p->ours) != BURIN_OP_TYPE_STRUCT)
        return p->our_member < burin_member_count(p->to, p->ours) &&
               agree(p, BURIN_DECORATION_ARRAY_STRIDE);
    const uint32_t offset =
        decoration_value(p->from, p->theirs, p->their_member, BURIN_DECORATION_OFFSET);
    burin_for_decorations(note, p->to, p->ours)
    {
        if (burin_op_of(p->to, note) != BURIN_OP_MEMBER_DECORATE ||
            burin_decoration_kind(p->to, note) != BURIN_DECORATION_OFFSET ||
            burin_literal_arg(p->to, note, 3) != offset)
            continue;
        p->our_member = burin_literal_arg(p->to, note, 1);
        return agree(p, BURIN_DECORATION_MATRIX_STRIDE) && agree(p, BURIN_DECORATION_ROW_MAJOR);
    }
    return false;
}

/* An entry point may use only one block of push constants. */
static bool has_rival(const burin_module *m, burin_ref var)
{
    burin_for_declarations(ref, m)
        if (ref != var && burin_op_of(m, ref) == BURIN_OP_VAR &&
            burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PUSH_CONSTANT)
            return true;
    return false;
}

static bool may_see(const burin_module *m, burin_ref var, uint32_t member, bool is_shared)
{
    const uint32_t mark = burin_at(m, var)->mark;

    if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM)
        return is_shared || mark & USED;
    if (is_shared)
        return mark & USED || !has_rival(m, var);
    return member < MARKED_MEMBERS && mark >> member & 1;
}

static burin_ref follow_path(pair p, burin_ref var, const burin_uniform *uniform)
{
    burin_module *m = p.to;
    uint32_t path[BURIN_LONGEST_UNIFORM_PATH] = {0};
    p.theirs = burin_pointee_of(p.from, uniform->var);
    p.ours = burin_pointee_of(m, var);
    for (uint32_t i = 0; i < uniform->length; i++) {
        p.their_member = uniform->path[i];
        if (!find_member(&p))
            return 0;
        path[i] = p.our_member;
        p.theirs = burin_member_type(p.from, p.theirs, p.their_member);
        p.ours = burin_member_type(m, p.ours, p.our_member);
    }
    const burin_type_info info = burin_info(m, p.ours);
    if (!burin_is_scalar(info) || info.bits != 32 || !may_see(m, var, path[0], p.shares_uniforms) ||
        info.kind != burin_info(p.from, p.theirs).kind)
        return 0;
    burin_list_global(m, burin_only_entry(m), var);
    burin_ref deref =
        burin_create(m, BURIN_OP_DEREF, burin_pointer_type(m, burin_storage_of(m, var), p.ours));
    burin_append(m, deref, var);
    for (uint32_t i = 0; i < uniform->length; i++)
        burin_append(m, deref, burin_const_u32(m, path[i]));
    return deref;
}

/* Is it small, and free of all that needs a capability? */
static bool can_copy(const burin_module *m, burin_ref type, uint32_t *budget)
{
    const burin_type_info info = burin_info(m, type);
    if (!*budget || (!info.bits && !burin_member_count(m, type)))
        return false;
    --*budget;
    burin_for_args(arg, m, type)
        if (burin_is(m, *arg, BURIN_IS_TYPE) && !can_copy(m, *arg, budget))
            return false;
    return !info.bits || info.bits == 32;
}

static bool is_layout(uint32_t decoration)
{
    return (decoration >= BURIN_DECORATION_BLOCK && decoration <= BURIN_DECORATION_MATRIX_STRIDE) ||
           (decoration >= BURIN_DECORATION_BINDING && decoration <= BURIN_DECORATION_OFFSET);
}

static burin_ref copy_type(const pair *p, burin_ref ref);

/* An operand of a type or of a note. */
static burin_ref copy_operand(const pair *p, burin_ref operand)
{
    const burin_module *from = p->from;
    if (!burin_is_ref(operand) || burin_op_of(from, operand) == BURIN_OP_WIDE_LITERAL)
        return burin_literal(p->to, burin_literal_value(from, operand));
    if (burin_op_of(from, operand) == BURIN_OP_TEXT)
        return burin_text(p->to, burin_text_of(from, operand),
                          burin_at(from, operand)->text.length);
    if (burin_op_of(from, operand) == BURIN_OP_CONST)
        return burin_const_u32(p->to, burin_at(from, operand)->bits.low);
    return copy_type(p, operand);
}

/* Gives `copy` the name and the layout of the producer's `ref`. */
static void copy_notes(const pair *p, burin_ref ref, burin_ref copy)
{
    burin_ref decorations = 0;
    burin_for_decorations(note, p->from, ref)
    {
        const burin_op op = burin_op_of(p->from, note);
        if (op != BURIN_OP_MEMBER_NAME && !is_layout(burin_decoration_kind(p->from, note)))
            continue;
        decorations = burin_start_decoration(p->to, op, decorations);
        for (uint32_t i = 1; i < burin_arg_count(p->from, note); i++)
            burin_append(p->to, decorations, copy_operand(p, burin_arg(p->from, note, i)));
        decorations = burin_finish_decoration(p->to, decorations);
    }
    burin_ref name = burin_at(p->from, ref)->name;
    name = name ? copy_operand(p, name) : 0;
    burin_at(p->to, copy)->name = name;
    burin_at(p->to, copy)->decorations = decorations;
}

static burin_ref copy_type(const pair *p, burin_ref ref)
{
    burin_ref copy = burin_create(p->to, burin_op_of(p->from, ref), 0);
    for (uint32_t i = 0; i < burin_arg_count(p->from, ref); i++)
        burin_append(p->to, copy, copy_operand(p, burin_arg(p->from, ref, i)));
    copy_notes(p, ref, copy);
    return burin_finish_type(p->to, copy);
}

static burin_ref declare_copy(const pair *p, burin_ref var)
{
    const burin_ref type = burin_pointee_of(p->from, var);
    uint32_t budget = MAX_COPIED_TYPES;
    if (!can_copy(p->from, type, &budget))
        return 0;
    burin_ref copy = burin_add_global(p->to, burin_only_entry(p->to),
                                      burin_storage_of(p->from, var), copy_type(p, type));
    copy_notes(p, var, copy);
    return burin_failed(p->to) ? 0 : copy;
}

burin_ref burin_reach_uniform(const burin_pass_context *c, const burin_uniform *uniform)
{
    const burin_module *producer = c->m;
    burin_module *m = burin_consumer_of(c);
    pair p = {.from = producer,
              .to = m,
              .theirs = uniform->var,
              .shares_uniforms = c->state->shares_uniforms};
    bool is_declared = false;
    burin_for_declarations(ref, m) {
        p.ours = ref;
        if (burin_op_of(m, ref) != BURIN_OP_VAR ||
            burin_storage_of(m, ref) != burin_storage_of(producer, uniform->var) ||
            !agree(&p, BURIN_DECORATION_DESCRIPTOR_SET) || !agree(&p, BURIN_DECORATION_BINDING))
            continue;
        is_declared = true;
        burin_ref deref = holds_uniforms(m, ref) ? follow_path(p, ref, uniform) : 0;
        if (deref)
            return deref;
    }
    if (is_declared || !c->state->shares_uniforms)
        return 0;
    burin_ref copy = declare_copy(&p, uniform->var);
    return copy ? follow_path(p, copy, uniform) : 0;
}
