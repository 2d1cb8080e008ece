/* Copy propagation for local aggregates. If a local holds only copies of memory that has not
 * changed since, its loads can read the original, and its stores can go. Every load is planned
 * before any is rewritten, because the stores go only if all the loads do.
 *
 * Marks are the positions of analysis/regions.h. The code that replaces a load takes its
 * position. */
#include "analysis/divergence.h"
#include "analysis/origins.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/ir.h"
#include "passes/opt/parts.h"

enum {
    /* These bound the plan: a load between layouts becomes one for each member, and a load of a phi
     * or select becomes a branch. */
    FREE_STEPS = 512,
    STEPS_PER_LOAD = 16,
    MAX_ROUNDS = 4,
    HAS_COPY_LOGICAL = 0x10400,
};

typedef enum action { READ, CONSTRUCT, BRANCH } action;

/* One step of a plan. The steps for its members, or for its two arms, follow it. */
typedef struct step {
    action action;
    burin_ref type, condition;
    burin_origin origin;
} step;

typedef struct forwarder {
    burin_module *m;
    burin_origin_search search;
    burin_divergence divergence; /* Found when it is first needed. */
    BURIN_VECTOR(step) plan;
    uint64_t max_steps;
    uint32_t next_step;
    bool has_large_loads; /* They may now be used for only a member or two. */
    bool has_branched;    /* New branches need renumbering before copies of their results can be
                             forwarded. */
} forwarder;

static bool is_dynamically_uniform(forwarder *f, burin_ref index)
{
    if (burin_has_flag(f->m, index, BURIN_GLOBAL))
        return true;
    if (!f->divergence.diverges)
        f->divergence = burin_find_divergence(f->m, (burin_divergence_query){.spans_group = true});
    return !burin_failed(f->m) && !burin_is_divergent(&f->divergence, index);
}

/* A local takes any index, but a descriptor only as capabilities and decorations say, and push
 * constants only a dynamically uniform one. */
static bool can_index(forwarder *f, const burin_origin *origin)
{
    const burin_module *m = f->m;
    const burin_path *path = &origin->path;
    bool picks_descriptor = path->mode & BURIN_ROBUST_MODES;
    for (uint32_t i = 0; i < path->length; i++) {
        const bool picks_member =
            burin_op_of(m, burin_type_along(m, path, i)) == BURIN_OP_TYPE_STRUCT;
        picks_descriptor &= !picks_member;
        const bool is_shifted = origin->addend && i == origin->shifted_level;
        if (i < origin->own_length ||
            (burin_op_of(m, path->indices[i]) == BURIN_OP_CONST && !is_shifted))
            continue;
        if (picks_member || picks_descriptor ||
            (path->mode == BURIN_MODE_PUSH && !is_dynamically_uniform(f, path->indices[i])))
            return false;
    }
    return path->mode != BURIN_MODE_PUSH || !origin->addend ||
           is_dynamically_uniform(f, origin->addend);
}

static bool can_read_as(const burin_module *m, const burin_origin *origin, burin_ref type)
{
    const burin_ref found = burin_type_along(m, &origin->path, origin->path.length);
    /* Without the layout, only the alignment of a scalar, vector or matrix is known. */
    if (!found || !burin_is_plain_data(m, found) ||
        (origin->alignment && burin_info(m, found).kind == BURIN_CLASS_OTHER))
        return false;
    /* The value was only moved, so two aggregate types differ in nothing but layout. */
    return found == type || origin->compared ||
           (m->version >= HAS_COPY_LOGICAL && burin_info(m, type).kind == BURIN_CLASS_OTHER);
}

static bool add_step(forwarder *f, step next)
{
    return f->plan.count < f->max_steps && burin_push(f->m->scratch, f->plan, next);
}

static bool plan_load(forwarder *f, const burin_path *part, burin_ref type);

static bool plan_branch(forwarder *f, const burin_path *part, burin_ref type)
{
    burin_origin_search *s = &f->search;
    if (!add_step(f, (step){.action = BRANCH, .type = type, .condition = s->undecided}))
        return false;
    burin_assumption *assumption = &s->assumptions[s->assumption_count++];
    *assumption = (burin_assumption){s->undecided, true};
    bool is_planned = plan_load(f, part, type);
    assumption->holds = false;
    is_planned = is_planned && plan_load(f, part, type);
    s->assumption_count--;
    return is_planned;
}

static bool plan_load(forwarder *f, const burin_path *part, burin_ref type)
{
    burin_module *m = f->m;
    step read = {.action = READ, .type = type};
    if (burin_find_origin(&f->search, part, &read.origin) && can_read_as(m, &read.origin, type))
        return can_index(f, &read.origin) && add_step(f, read);
    if (f->search.undecided)
        return f->search.assumption_count < BURIN_MAX_ASSUMPTIONS && plan_branch(f, part, type);
    const uint32_t count = burin_member_count(m, type);
    if (!burin_is_aggregate(m, type) || !count || count > BURIN_MAX_CONSTITUENTS ||
        part->length == BURIN_MAX_PATH_LENGTH ||
        !add_step(f, (step){.action = CONSTRUCT, .type = type}))
        return false;
    burin_path member = *part;
    member.length++;
    for (uint32_t i = 0; i < count; i++) {
        member.indices[part->length] = burin_const_u32(m, i);
        if (!plan_load(f, &member, burin_member_type(m, type, i)))
            return false;
    }
    return true;
}

static bool plan_local(forwarder *f, const burin_local *local)
{
    burin_module *m = f->m;
    burin_path *targets = burin_arena_allocate(m->scratch, local->stores.count, sizeof *targets);
    burin_for_items(i, local->stores) {
        if (!targets)
            return false;
        burin_find_path(m, burin_arg(m, local->stores.items[i], 0), &targets[i]);
        if (targets[i].length > BURIN_MAX_PATH_LENGTH)
            return false;
    }
    f->search.local = local;
    f->search.targets = targets;
    f->plan.count = f->next_step = 0;
    f->max_steps = FREE_STEPS + (uint64_t)STEPS_PER_LOAD * local->loads.count;
    burin_for_items(i, local->loads) {
        burin_path part;
        f->search.load = local->loads.items[i];
        burin_find_path(m, burin_arg(m, f->search.load, 0), &part);
        if (part.length > BURIN_MAX_PATH_LENGTH ||
            !plan_load(f, &part, burin_type_of(m, f->search.load)))
            return false;
    }
    return !burin_failed(m);
}

static burin_ref bring_into_scope(const forwarder *f, burin_ref value, burin_ref before)
{
    burin_module *m = f->m;
    if (burin_failed(m) || burin_is_in_scope(&f->search.regions, value, f->search.load))
        return value;
    const burin_ref again = burin_duplicate(m, value);
    for (uint32_t i = 0; i < burin_arg_count(m, again); i++)
        if (burin_is_ref(burin_arg(m, again, i)))
            burin_set_arg(m, again, i, bring_into_scope(f, burin_arg(m, again, i), before));
    burin_insert_before(m, again, before);
    return again;
}

static burin_ref build_pointer(burin_builder *b, const forwarder *f, const burin_origin *origin)
{
    burin_path path = origin->path;
    for (uint32_t i = 0; i < path.length; i++)
        path.indices[i] = bring_into_scope(f, path.indices[i], b->before);
    if (origin->addend) {
        burin_ref *index = &path.indices[origin->shifted_level];
        const burin_ref addend = bring_into_scope(f, origin->addend, b->before);
        *index = burin_iadd(b, *index, burin_cast(b, burin_type_of(b->m, *index), addend));
    }
    return burin_deref_path(b, &path, path.length);
}

/* Gives a construct's end one more result, which says whether its first jump was taken. */
static burin_ref add_taken_edge_param(const forwarder *f, burin_ref end)
{
    burin_module *m = f->m;
    const burin_ref type = burin_scalar_type(m, BURIN_CLASS_BOOL, 1);
    for (unsigned i = 0; i < 2; i++)
        burin_append(m, burin_first_jumps_to(&f->search.regions, end)[i], burin_const(m, type, !i));
    const burin_ref param = burin_add_param(m, end, type);
    burin_at(m, param)->mark = burin_at(m, end)->mark;
    return param;
}

static burin_ref build_read(const forwarder *f, const step *read, burin_ref before, unsigned flags)
{
    burin_module *m = f->m;
    const burin_origin *origin = &read->origin;
    const burin_ref type = burin_type_along(m, &origin->path, origin->path.length);
    burin_builder builder = burin_builder_before(m, before), *b = &builder;
    const burin_ref load = burin_load(b, build_pointer(b, f, origin));
    if (origin->alignment) {
        const uint32_t natural = (burin_info(m, type).bits + 7U) / 8U;
        burin_append(m, load, burin_literal(m, BURIN_MEMORY_ACCESS_ALIGNED));
        burin_append(m, load,
                     burin_literal(m, origin->alignment < natural ? origin->alignment : natural));
    }
    if (origin->compared)
        return burin_build(b, BURIN_OP_INE, read->type, load, origin->compared);
    burin_set_flag(m, load, flags);
    return type == read->type ? load : burin_copy_logical(b, read->type, load);
}

static burin_ref build_step(forwarder *f, burin_ref before, unsigned flags)
{
    burin_module *m = f->m;
    if (burin_failed(m))
        return BURIN_POISON;
    const step *next = &f->plan.items[f->next_step++];
    f->has_large_loads |= next->action == READ && (burin_is_large(m, next->origin.source_type) ||
                                                   burin_is_large(m, next->type));
    if (next->action == READ)
        return build_read(f, next, before, flags);
    burin_builder builder = burin_builder_before(m, before), *b = &builder;
    if (next->action == CONSTRUCT) {
        const burin_ref whole = burin_build(b, BURIN_OP_CONSTRUCT, next->type);
        for (uint32_t i = 0; i < burin_member_count(m, next->type); i++)
            burin_append(m, whole, build_step(f, whole, flags));
        return whole;
    }
    const burin_ref condition = burin_op_of(m, next->condition) == BURIN_OP_END
                                    ? add_taken_edge_param(f, next->condition)
                                    : bring_into_scope(f, next->condition, before);
    const burin_ref opener = burin_empty_construct(b, BURIN_OP_IF, condition);
    if (burin_failed(m))
        return BURIN_POISON;
    const burin_ref end = burin_end_of(m, opener);
    f->has_branched = true;
    burin_for_parts(part, m, opener) {
        burin_move_builder(b, part);
        const burin_ref yield = burin_build(b, BURIN_OP_JUMP, 0, end);
        burin_append(m, yield, build_step(f, yield, flags));
    }
    return burin_add_param(m, end, next->type);
}

static void rewrite_local(forwarder *f, const burin_local *local)
{
    burin_module *m = f->m;
    burin_for_items(i, local->loads) {
        const burin_ref load = local->loads.items[i];
        const burin_ref previous = burin_prev(m, load);
        f->search.load = load;
        const burin_ref value = build_step(f, load, burin_at(m, load)->flags & BURIN_RELAXED);
        burin_for_insts(ref, m, burin_next(m, previous), load)
            burin_at(m, ref)->mark = burin_at(m, load)->mark;
        burin_at(m, value)->name = burin_at(m, load)->name;
        burin_morph(m, load, BURIN_OP_COPY);
        burin_append(m, load, value);
    }
    burin_for_items(i, local->stores)
        burin_remove(m, local->stores.items[i]);
}

bool burin_may_come_from_memory(const burin_module *m, burin_ref value)
{
    for (unsigned i = 0; i < BURIN_MAX_PATH_LENGTH; i++, value = burin_arg(m, value, 0)) {
        const burin_op op = burin_op_of(m, value);
        if (op == BURIN_OP_LOAD)
            return !(burin_mode_of(m, burin_arg(m, value, 0)) &
                     (BURIN_MODE_SHARED | BURIN_MODE_PRIVATE | BURIN_MODE_OUTPUT));
        if (op == BURIN_OP_PARAM || op == BURIN_OP_SELECT)
            return i > 0 || burin_is_aggregate(m, burin_type_of(m, value));
        if (op != BURIN_OP_INE && burin_category_of(op) != BURIN_CATEGORY_COPY &&
            (burin_category_of(op) != BURIN_CATEGORY_COMPOSITE || op == BURIN_OP_SHUFFLE))
            return false;
    }
    return false;
}

/* A cheap filter, which spares most functions the search. */
static bool may_be_copy(const burin_module *m, const burin_local *local)
{
    return !local->has_other_uses && local->stores.count && local->loads.count &&
           burin_may_come_from_memory(m, burin_arg(m, burin_top(local->stores), 1));
}

/* Visits locals in the order of their last stores, so that each comes before its own copies. */
static bool forward_function(forwarder *f, burin_ref func)
{
    burin_module *m = f->m;
    const burin_locals locals = burin_list_locals(m, func);
    bool has_candidates = false;
    bool changed = false;
    burin_for_items(i, locals)
        has_candidates |= may_be_copy(m, &locals.items[i]);
    if (!has_candidates)
        return false;
    f->search = burin_start_origin_search(m, func, &locals);
    for (uint32_t i = 1; i < f->search.regions.positions.count && !burin_failed(m); i++) {
        const burin_local *local = f->search.facts[i].local;
        if (!local || local->var == f->search.regions.positions.items[i].ref ||
            !may_be_copy(m, local) || !plan_local(f, local))
            continue;
        rewrite_local(f, local);
        changed = true;
    }
    return changed;
}

bool burin_forward_array_copies(burin_pass_context *c)
{
    burin_module *m = c->m;
    forwarder f = {.m = m};
    bool changed = false;
    burin_for_functions(func, m) {
        f.has_branched = m->may_have_locals;
        for (unsigned round = 0; round < MAX_ROUNDS && f.has_branched; round++) {
            f.has_branched = false;
            changed |= forward_function(&f, func);
        }
    }
    if (f.has_large_loads && !burin_failed(m))
        burin_shrink_loads_again(c);
    return changed;
}
