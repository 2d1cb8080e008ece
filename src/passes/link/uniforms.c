/* Finds a producer's uniforms in its consumer.
 *
 * The pipeline layout says which stages see a binding, and which bytes of the push constants. A
 * declaration proves nothing, since only what a stage uses has to be in the layout. So, unless the
 * user says that all stages see everything, the consumer must use that binding already, or that
 * member of the push constants.
 *
 * In the table of visible uniforms, a variable has a bit for each of its first members that the
 * consumer uses, and USED. */
#include "passes/link/uniforms.h"

#include "analysis/pointers.h"
#include "ir/ir.h"

#include <string.h>

enum { TRACKED_MEMBERS = 31, MAX_COPIED_TYPES = 256 };
#define USED (UINT32_C(1) << TRACKED_MEMBERS)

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
    if (found->length + count > BURIN_MAX_UNIFORM_PATH_LENGTH)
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

/* True if every invocation of the stage executes the instruction. */
static bool always_runs(const burin_module *m, burin_ref wanted)
{
    uint32_t nesting = 0;
    burin_for_body(ref, m, burin_entry_function(m, burin_single_entry_point(m, BURIN_ANY_MODEL))) {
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

static void record_use(const burin_module *m, burin_ref ref, burin_side_table *visible)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref var = op == BURIN_OP_DEREF || op == BURIN_OP_LOAD ? burin_arg(m, ref, 0) : 0;
    uint32_t member = 0;
    if (!holds_uniforms(m, var))
        return;
    if (op == BURIN_OP_LOAD)
        burin_side_set(m, visible, var, UINT32_MAX);
    else if (burin_arg_count(m, ref) > 1 && burin_known_index(m, burin_arg(m, ref, 1), &member))
        burin_side_set(m, visible, var,
                       burin_side_get(visible, var) | USED |
                           (member < TRACKED_MEMBERS ? UINT32_C(1) << member : 0));
}

burin_side_table burin_find_visible_uniforms(const burin_link_stage *stage)
{
    const burin_module *m = &stage->module;
    burin_side_table visible = {0};
    /* Another function may be one that nothing calls. */
    burin_for_body(ref, m, burin_entry_function(m, stage->entry))
        record_use(m, ref, &visible);
    return visible;
}

/* Returns a decoration of a struct's member, or of any other node itself. */
static uint32_t decoration_value(const burin_module *m, burin_ref ref, uint32_t member,
                                 uint32_t kind)
{
    const bool is_struct = burin_op_of(m, ref) == BURIN_OP_TYPE_STRUCT;
    return burin_get_member_decoration(m, ref, is_struct ? member : BURIN_NO_MEMBER, kind,
                                       BURIN_NO_DECORATION);
}

/* A variable or a type, or a member of one, in both the producer and the consumer. */
typedef struct pair {
    const burin_module *from;
    burin_module *to;
    burin_ref source, target;
    uint32_t source_member, target_member;
    bool shares_uniforms;
    const burin_side_table *visible;
} pair;

static bool agree(const pair *p, uint32_t decoration)
{
    return decoration_value(p->from, p->source, p->source_member, decoration) ==
           decoration_value(p->to, p->target, p->target_member, decoration);
}

/* Finds the consumer's member that has the layout of the producer's. */
static bool find_member(pair *p)
{
    p->target_member = p->source_member;
    if (burin_op_of(p->from, p->source) != burin_op_of(p->to, p->target))
        return false;
    if (burin_op_of(p->to, p->target) != BURIN_OP_TYPE_STRUCT)
        return p->target_member < burin_member_count(p->to, p->target) &&
               agree(p, BURIN_DECORATION_ARRAY_STRIDE);
    const uint32_t offset =
        decoration_value(p->from, p->source, p->source_member, BURIN_DECORATION_OFFSET);
    burin_for_decorations(decoration, p->to, p->target) {
        if (burin_op_of(p->to, decoration) != BURIN_OP_MEMBER_DECORATE ||
            burin_decoration_kind(p->to, decoration) != BURIN_DECORATION_OFFSET ||
            burin_literal_arg(p->to, decoration, 3) != offset)
            continue;
        p->target_member = burin_literal_arg(p->to, decoration, 1);
        return agree(p, BURIN_DECORATION_MATRIX_STRIDE) && agree(p, BURIN_DECORATION_ROW_MAJOR);
    }
    return false;
}

/* An entry point may use only one block of push constants. */
static bool has_other_push_constants(const burin_module *m, burin_ref var)
{
    burin_for_declarations(ref, m)
        if (ref != var && burin_op_of(m, ref) == BURIN_OP_VAR &&
            burin_storage_of(m, ref) == BURIN_STORAGE_CLASS_PUSH_CONSTANT)
            return true;
    return false;
}

static bool may_see(const pair *p, burin_ref var, uint32_t member)
{
    const burin_module *m = p->to;
    const uint32_t used = burin_side_get(p->visible, var);

    if (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM)
        return p->shares_uniforms || used & USED;
    if (p->shares_uniforms)
        return used & USED || !has_other_push_constants(m, var);
    return member < TRACKED_MEMBERS && used >> member & 1;
}

static burin_ref follow_path(pair p, burin_ref var, const burin_uniform *uniform)
{
    burin_module *m = p.to;
    uint32_t path[BURIN_MAX_UNIFORM_PATH_LENGTH] = {0};
    p.source = burin_pointee_of(p.from, uniform->var);
    p.target = burin_pointee_of(m, var);
    for (uint32_t i = 0; i < uniform->length; i++) {
        p.source_member = uniform->path[i];
        if (!find_member(&p))
            return 0;
        path[i] = p.target_member;
        p.source = burin_member_type(p.from, p.source, p.source_member);
        p.target = burin_member_type(m, p.target, p.target_member);
    }
    const burin_type_info info = burin_info(m, p.target);
    if (!burin_is_scalar(info) || info.bits != 32 || !may_see(&p, var, path[0]) ||
        info.kind != burin_info(p.from, p.source).kind)
        return 0;
    burin_add_to_interface(m, burin_single_entry_point(m, BURIN_ANY_MODEL), var);
    burin_ref deref =
        burin_create(m, BURIN_OP_DEREF, burin_pointer_type(m, burin_storage_of(m, var), p.target));
    burin_append(m, deref, var);
    for (uint32_t i = 0; i < uniform->length; i++)
        burin_append(m, deref, burin_const_u32(m, path[i]));
    return deref;
}

/* True if the type is small, and needs no capability. */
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

/* An operand of a type or of a decoration. */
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
static void copy_decorations(const pair *p, burin_ref ref, burin_ref copy)
{
    burin_ref decorations = 0;
    burin_for_decorations(decoration, p->from, ref) {
        const burin_op op = burin_op_of(p->from, decoration);
        if (op != BURIN_OP_MEMBER_NAME && !is_layout(burin_decoration_kind(p->from, decoration)))
            continue;
        decorations = burin_start_decoration(p->to, op, decorations);
        for (uint32_t i = 1; i < burin_arg_count(p->from, decoration); i++)
            burin_append(p->to, decorations, copy_operand(p, burin_arg(p->from, decoration, i)));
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
    copy_decorations(p, ref, copy);
    return burin_finish_type(p->to, copy);
}

static burin_ref declare_copy(const pair *p, burin_ref var)
{
    const burin_ref type = burin_pointee_of(p->from, var);
    uint32_t budget = MAX_COPIED_TYPES;
    if (!can_copy(p->from, type, &budget))
        return 0;
    burin_ref copy =
        burin_add_global_variable(p->to, burin_single_entry_point(p->to, BURIN_ANY_MODEL),
                                  burin_storage_of(p->from, var), copy_type(p, type));
    copy_decorations(p, var, copy);
    return burin_failed(p->to) ? 0 : copy;
}

burin_ref burin_reach_uniform(const burin_pass_context *c, const burin_side_table *visible,
                              const burin_uniform *uniform)
{
    const burin_module *producer = c->m;
    burin_module *m = burin_consumer_of(c);
    pair p = {.from = producer,
              .to = m,
              .source = uniform->var,
              .shares_uniforms = c->state->shares_uniforms,
              .visible = visible};
    bool is_declared = false;
    burin_for_declarations(ref, m) {
        p.target = ref;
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
