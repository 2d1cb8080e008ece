/* Constant and copy propagation across stages: the consumer stops reading an input that is a
 * constant, a uniform, or a copy of another input. Removing them is left to the other passes.
 *
 * An output that is not written is undefined. So if all its stores write one constant or one
 * uniform, it may be taken to hold that, whichever of them run. Two outputs are equal if they are
 * always stored together, with the same value for the same vertex. */
#include "ir/components.h"
#include "passes/link/boundary.h"
#include "passes/link/history.h"
#include "passes/link/uniforms.h"
#include "passes/passes.h"
#include "support/hash.h"

/* A scalar, or a component of a vector. No value means that it is undefined. */
typedef struct origin {
    burin_ref value;
    uint32_t index;
} origin;

typedef struct stored_value {
    origin what;
    burin_ref vertex;
    uint32_t store_group;
    uint32_t previous; /* To the same scalar, or 0. */
} stored_value;

/* What is stored to one output scalar. */
typedef struct summary {
    origin only; /* What all the writes that are not undefined have, unless it varies. */
    bool varies, is_unknown;
    uint32_t last_write, hash;
    uint32_t leader; /* The first scalar that is always equal to it, or 0. */
} summary;

typedef struct propagator {
    burin_boundary b;
    burin_interface *out, *in;
    summary *scalars;
    BURIN_VECTOR(stored_value) writes; /* Item 0 is unused. */
    bool has_seen_uniforms;
    burin_side_table visible_uniforms; /* The consumer's, once it has. */
} propagator;

static bool same_origin(origin a, origin b)
{
    return a.value == b.value && a.index == b.index;
}

static void add_write(propagator *p, const burin_use *store, uint32_t scalar, origin what)
{
    summary *found = &p->scalars[scalar];
    found->varies |= what.value && found->only.value && !same_origin(what, found->only);
    found->only = what.value ? what : found->only;
    found->hash = burin_hash(burin_hash(found->hash, what.value), what.index);
    if (burin_push(p->b.m->scratch, p->writes,
                   (stored_value){what, store->vertex, store->store_group, found->last_write}))
        found->last_write = p->writes.count - 1;
}

static origin trace_component(const burin_module *m, burin_ref vector, uint32_t index)
{
    const burin_component_source source = burin_trace_component(m, vector, index);
    if (!source.vector || burin_op_of(m, source.scalar) == BURIN_OP_CONST)
        return (origin){source.scalar, 0};
    return (origin){source.vector, source.index};
}

static origin trace_scalar(const burin_module *m, burin_ref value)
{
    if (burin_op_of(m, value) == BURIN_OP_EXTRACT &&
        burin_is_vector(burin_value_info(m, burin_arg(m, value, 0))))
        return trace_component(m, burin_arg(m, value, 0), burin_literal_arg(m, value, 1));
    return (origin){burin_is_undef(m, value) ? 0 : value, 0};
}

/* `value` is 0 if it is not known. */
static void trace_store(propagator *p, const burin_use *store, uint32_t part, burin_ref value)
{
    burin_module *m = p->b.m;
    const burin_part whole = *burin_part_at(p->out, part);
    p->scalars[part].is_unknown |= !value;
    if (!whole.child_count && value)
        add_write(p, store, part, trace_scalar(m, value));
    for (uint32_t i = 0; i < whole.child_count && !burin_failed(m); i++) {
        if (value && burin_is_vector(burin_info(m, whole.type)))
            add_write(p, store, whole.children + i, trace_component(m, value, i));
        else if (burin_op_of(m, value) == BURIN_OP_CONSTRUCT)
            trace_store(p, store, whole.children + i, burin_arg(m, value, i));
        else
            trace_store(p, store, whole.children + i, value ? burin_const_member(m, value, i) : 0);
    }
}

static bool trace_stores(propagator *p)
{
    burin_module *m = p->b.m;
    p->scalars = burin_arena_zeroed(m->scratch, p->out->parts.count, sizeof *p->scalars);
    burin_push(m->scratch, p->writes, (stored_value){0});
    for (uint32_t i = 0; i < p->out->uses.count && !burin_failed(m); i++) {
        const burin_use *use = &p->out->uses.items[i];
        const burin_varying *varying = burin_varying_of(p->out, use->part);
        if (burin_op_of(m, use->ref) == BURIN_OP_STORE) {
            bool is_known = !use->is_indexed && (use->vertex || !varying->vertices);
            trace_store(p, use, use->part, is_known ? burin_arg(m, use->ref, 1) : 0);
        } else if (use->ref == varying->var &&
                   (varying->pin >= BURIN_PIN_ESCAPES || burin_arg_count(m, use->ref))) {
            trace_store(p, use, use->part, 0);
        }
    }
    return !burin_failed(m);
}

static bool are_written_alike(const propagator *p, const summary *a, const summary *b)
{
    if (a->hash != b->hash || a->is_unknown || b->is_unknown)
        return false;
    const stored_value *writes = p->writes.items;
    const stored_value *x = &writes[a->last_write];
    const stored_value *y = &writes[b->last_write];
    for (; x != writes && y != writes; x = &writes[x->previous], y = &writes[y->previous])
        if (!same_origin(x->what, y->what) || x->vertex != y->vertex ||
            x->store_group != y->store_group)
            return false;
    return x == y;
}

static bool is_constant(const propagator *p, const summary *scalar)
{
    return !scalar->is_unknown && !scalar->varies &&
           (!scalar->only.value || burin_op_of(p->b.m, scalar->only.value) == BURIN_OP_CONST);
}

static bool is_uniform(const propagator *p, const summary *scalar, burin_uniform *uniform)
{
    return !scalar->is_unknown && !scalar->varies && scalar->only.value &&
           burin_trace_uniform(p->b.m, scalar->only.value, scalar->only.index, uniform);
}

/* Finds the outputs that are equal. Returns false if the consumer can gain nothing, which saves
 * analysing it. */
static bool find_candidates(const propagator *p)
{
    bool found = false;
    burin_for_varyings(varying, p->out)
        burin_for_scalars(scalar, p->out, varying)
        {
            summary *written = &p->scalars[scalar];
            burin_uniform uniform;
            written->leader = scalar;
            for (uint32_t other = 1; other < scalar && written->leader == scalar; other++)
                if (p->scalars[other].leader == other &&
                    are_written_alike(p, written, &p->scalars[other]))
                    written->leader = other;
            found = found || written->leader != scalar || is_constant(p, written) ||
                    is_uniform(p, written, &uniform);
        }
    return found;
}

static uint32_t output_for(const propagator *p, uint32_t input)
{
    return p->out->slots[burin_part_at(p->in, input)->slot];
}

static bool can_edit(const propagator *p, uint32_t input)
{
    return burin_is_scalar(burin_part_info(p->in, input)) && !burin_varying_of(p->in, input)->pin &&
           burin_part_at(p->in, input)->is_read && output_for(p, input);
}

/* Reading at each sample has an effect of its written, and interpolation may round even a constant.
 */
static bool can_skip_interpolation(const propagator *p, const burin_part *input)
{
    const burin_pass_context *c = p->in->c;
    const unsigned exact =
        BURIN_QUALIFIER_FLAT | BURIN_QUALIFIER_PER_PRIMITIVE | BURIN_QUALIFIER_PER_VERTEX;
    return c->stage->kind != BURIN_STAGE_FRAGMENT ||
           (!(input->qualifiers & BURIN_QUALIFIER_SAMPLE) &&
            (!c->exact_floats || input->qualifiers & exact));
}

static bool can_stand_for(const propagator *p, uint32_t other, uint32_t input)
{
    const burin_part *a = burin_part_at(p->in, other);
    const burin_part *b = burin_part_at(p->in, input);
    if (!can_edit(p, other) || a->target != other || a->substitute || a->type != b->type ||
        a->qualifiers != b->qualifiers ||
        burin_varying_of(p->in, other)->vertices != burin_varying_of(p->in, input)->vertices)
        return false;
    const uint32_t first = output_for(p, other);
    const uint32_t second = output_for(p, input);
    return p->scalars[first].leader == p->scalars[second].leader &&
           burin_part_at(p->out, first)->qualifiers == burin_part_at(p->out, second)->qualifiers;
}

static burin_removal_reason propagate_scalar(propagator *p, uint32_t scalar)
{
    burin_module *consumer = p->in->m;
    burin_part *input = burin_part_at(p->in, scalar);
    const summary *output = &p->scalars[output_for(p, scalar)];
    burin_uniform uniform;
    if (can_skip_interpolation(p, input) && is_constant(p, output)) {
        const burin_ref value = output->only.value;
        input->substitute =
            burin_const(consumer, input->type, value ? burin_const_bits(p->b.m, value) : 0);
        return value ? BURIN_REMOVED_CONSTANT : BURIN_REMOVED_UNWRITTEN;
    }
    if (can_skip_interpolation(p, input) && is_uniform(p, output, &uniform)) {
        if (!p->has_seen_uniforms)
            p->visible_uniforms = burin_find_visible_uniforms(p->in->c->stage);
        p->has_seen_uniforms = true;
        const burin_ref pointer =
            burin_reach_uniform(p->b.sides[BURIN_OUT].c, &p->visible_uniforms, &uniform);
        if (pointer > BURIN_POISON && burin_pointee_of(consumer, pointer) == input->type) {
            input->substitute = pointer;
            return BURIN_REMOVED_UNIFORM;
        }
    }
    for (uint32_t other = 1; other < scalar && input->target == scalar; other++)
        if (can_stand_for(p, other, scalar))
            input->target = other;
    return input->target == scalar ? BURIN_REMOVED_UNREAD : BURIN_REMOVED_DUPLICATE;
}

bool burin_propagate_varyings(burin_pass_context *c)
{
    burin_module *m = c->m;
    propagator p = {.out = &p.b.sides[BURIN_OUT], .in = &p.b.sides[BURIN_IN]};
    if (!burin_open_boundary(&p.b, c) || !burin_find_uses(p.out, false) || !trace_stores(&p) ||
        !find_candidates(&p) || !burin_find_uses(p.in, true))
        return false;
    for (uint32_t scalar = 1; scalar < p.in->parts.count && !burin_failed(m); scalar++) {
        if (!can_edit(&p, scalar))
            continue;
        const burin_removal_reason reason = propagate_scalar(&p, scalar);
        if (reason == BURIN_REMOVED_UNREAD)
            continue;
        burin_varying_of(p.in, scalar)->action = BURIN_VARYING_EDITED;
        burin_record_removal(p.out, burin_part_at(p.in, scalar)->slot, reason);
    }
    return !burin_failed(m) && burin_rewrite_interface(p.in);
}
