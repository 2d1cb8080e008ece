/* Scalar replacement of aggregates (SROA): gives each member of a local aggregate its own variable,
 * one level in each round. That is legal when every access picks the member with a constant index.
 * An array of structs can become one array for each member. Unused members get no variable.
 *
 * The first round walks the function. Later ones visit only the instructions that it listed. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/side_table.h"
#include "passes/opt/parts.h"
#include "passes/opt/simplify/simplify.h"

enum kind {
    STRUCTS = 1 << 0,
    ARRAYS = 1 << 1, /* And matrices. */
    THROUGH_ARRAYS = 1 << 2,
    IF_IT_PAYS = 1 << 3, /* Skip those that mem2reg handles as well unsplit. */
};

enum {
    /* Keeps the work in proportion to the code that is there. */
    MAX_MEMBERS_PER_USE = 64,
    FREE_GROWTH = 50000,
    PATH_SHIFT = 28,
    MAX_PATH_LENGTH = 15,
};

typedef struct candidate {
    burin_ref var, type; /* `type` is the aggregate that is split, */
    uint32_t level;      /* which lies this many indices deep. */
    uint32_t uses, whole_uses;
    uint64_t described; /* How many members debug info has been made for. */
    bool is_ruled_out, pays;
    burin_ref *members;
} candidate;

typedef struct splitter {
    burin_module *m;
    unsigned kinds;
    uint64_t budget; /* How many accesses whole loads and stores may expand to, over all rounds. */
    /* For a pointer into a candidate: 1 + the candidate's index, and above PATH_SHIFT the length of
     * its path. */
    burin_side_table pointers;
    BURIN_VECTOR(candidate) candidates;
    uint32_t ruled_out_count;
    burin_refs users;      /* The instructions that name a pointer into a candidate, in order. */
    burin_refs stale;      /* Debug info about what is being split. */
    burin_refs aggregates; /* The new variables that the next round may split, */
    burin_refs next_users; /* and the instructions that may use them. */
} splitter;

static candidate *candidate_of(const splitter *s, burin_ref pointer)
{
    const uint32_t index = burin_side_get(&s->pointers, pointer) % BURIN_MAX_NODES;
    return index ? &s->candidates.items[index - 1] : NULL;
}

static void mark_pointer(splitter *s, burin_ref pointer, const candidate *owner, uint32_t length)
{
    length = length < MAX_PATH_LENGTH ? length : MAX_PATH_LENGTH;
    burin_side_set(s->m, &s->pointers, pointer,
                   length << PATH_SHIFT | (uint32_t)(owner - s->candidates.items + 1));
}

static void unmark_pointer(splitter *s, burin_ref pointer)
{
    burin_side_set(s->m, &s->pointers, pointer, 0);
}

static uint32_t path_length(const splitter *s, burin_ref pointer)
{
    return burin_side_get(&s->pointers, pointer) >> PATH_SHIFT;
}

static unsigned kind_of(const burin_module *m, burin_ref type)
{
    burin_op op = burin_op_of(m, type);
    if (op == BURIN_OP_TYPE_ARRAY || op == BURIN_OP_TYPE_MATRIX)
        return ARRAYS;
    return op == BURIN_OP_TYPE_STRUCT ? STRUCTS : 0;
}

static void consider(splitter *s, burin_ref var)
{
    burin_module *m = s->m;
    candidate fresh = {
        .var = var, .type = burin_pointee_of(m, var), .pays = !(s->kinds & IF_IT_PAYS)};
    for (; s->kinds & THROUGH_ARRAYS && burin_op_of(m, fresh.type) == BURIN_OP_TYPE_ARRAY;
         fresh.level++)
        fresh.type = burin_arg(m, fresh.type, 0);
    burin_ref initializer = burin_arg(m, var, 0);
    if (kind_of(m, fresh.type) & s->kinds && burin_member_count(m, fresh.type) &&
        burin_is_plain_data(m, fresh.type) && fresh.level < MAX_PATH_LENGTH &&
        (!initializer || (!fresh.level && burin_const_member(m, initializer, 0))) &&
        burin_push(m->scratch, s->candidates, fresh))
        mark_pointer(s, var, &burin_top(s->candidates), 0);
}

/* Returns the position of the deref's operand that picks the member, or 0. */
static uint32_t choosing_operand(const splitter *s, burin_ref deref, const candidate *owner)
{
    const burin_module *m = s->m;
    uint32_t start = path_length(s, burin_arg(m, deref, 0));
    uint32_t index = owner->level - start + 1;
    return start <= owner->level && index < burin_arg_count(m, deref) ? index : 0;
}

static void rule_out(splitter *s, candidate *owner)
{
    s->ruled_out_count += !owner->is_ruled_out;
    owner->is_ruled_out = true;
}

static void scan_deref(splitter *s, burin_ref deref, candidate *owner)
{
    const burin_module *m = s->m;
    uint32_t chooser = choosing_operand(s, deref, owner);
    uint32_t member = 0;
    if (chooser && (!burin_known_index(m, burin_arg(m, deref, chooser), &member) ||
                    member >= burin_member_count(m, owner->type)))
        rule_out(s, owner);
    owner->pays = owner->pays || !burin_has_known_path(m, deref);
    uint32_t length = path_length(s, burin_arg(m, deref, 0)) + burin_arg_count(m, deref) - 1;
    mark_pointer(s, deref, owner, length);
}

/* False for most instructions that name no pointer into a candidate that is still open. */
static bool may_use_candidate(const splitter *s, burin_ref ref)
{
    const burin_inst *inst = burin_at(s->m, ref);
    if (s->ruled_out_count == s->candidates.count)
        return false;
    if (inst->count > 2)
        return !burin_takes_no_pointer(inst->op);
    return burin_side_get(&s->pointers, inst->args[0]) |
           burin_side_get(&s->pointers, inst->args[1]);
}

static void scan_uses(splitter *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    bool is_user = false;
    burin_for_args(arg, m, ref) {
        candidate *owner = candidate_of(s, *arg);
        is_user |= owner != NULL;
        if (!owner || op == BURIN_OP_DEBUG)
            continue;
        bool is_address = arg == burin_args(m, ref);
        bool is_access = is_address && (op == BURIN_OP_LOAD || op == BURIN_OP_STORE);
        owner->uses++;
        if (is_access && burin_is_volatile(m, ref))
            rule_out(s, owner);
        if (is_address && burin_narrows_pointer(op))
            scan_deref(s, ref, owner);
        else if (path_length(s, *arg) > owner->level)
            owner->pays |= op != BURIN_OP_LOAD;
        else if (is_access && path_length(s, *arg) == owner->level)
            owner->whole_uses++;
        else
            rule_out(s, owner);
    }
    if (is_user)
        burin_push(m->scratch, s->users, ref);
}

static void scan_function(splitter *s, burin_ref func)
{
    burin_for_body(ref, s->m, func) {
        if (burin_op_of(s->m, ref) == BURIN_OP_VAR)
            consider(s, ref);
        if (may_use_candidate(s, ref))
            scan_uses(s, ref);
    }
}

/* Forgets the last round's candidates, and scans the variables that it made. */
static void scan_new_variables(splitter *s)
{
    burin_for_items(i, s->candidates)
        unmark_pointer(s, s->candidates.items[i].var);
    burin_for_items(i, s->users)
        unmark_pointer(s, s->users.items[i]);
    s->candidates.count = s->ruled_out_count = s->users.count = s->stale.count = 0;
    burin_for_items(i, s->aggregates)
        consider(s, s->aggregates.items[i]);
    burin_for_items(i, s->next_users)
        if (may_use_candidate(s, s->next_users.items[i]))
            scan_uses(s, s->next_users.items[i]);
    s->aggregates.count = s->next_users.count = 0;
}

/* Gives room for their members to the candidates that are to be split. False if there are none. */
static bool choose_candidates(splitter *s)
{
    burin_module *m = s->m;
    bool found = false;
    burin_for_items(i, s->candidates) {
        candidate *one = &s->candidates.items[i];
        uint64_t count = burin_member_count(m, one->type);
        if (!one->is_ruled_out && one->pays && count * one->whole_uses <= s->budget &&
            (!one->whole_uses || count <= BURIN_MAX_CONSTITUENTS) &&
            count * (one->whole_uses + 1) <= (uint64_t)one->uses * MAX_MEMBERS_PER_USE)
            one->members = burin_arena_zeroed(m->scratch, count, sizeof *one->members);
        s->budget -= one->members ? count * one->whole_uses : 0;
        found |= one->members != NULL;
    }
    return found;
}

/* Returns `inner` wrapped in `level` arrays, with the lengths of those in `model`. */
static burin_ref wrap_like(burin_module *m, burin_ref model, uint32_t level, burin_ref inner)
{
    if (!level)
        return inner;
    burin_ref element = wrap_like(m, burin_arg(m, model, 0), level - 1, inner);
    return burin_array_type(m, element, burin_arg(m, model, 1));
}

static burin_ref member_variable(splitter *s, const candidate *owner, uint32_t index)
{
    burin_module *m = s->m;
    if (owner->members[index])
        return owner->members[index];
    const burin_inst whole = *burin_at(m, owner->var);
    burin_ref type = wrap_like(m, burin_pointee_of(m, owner->var), owner->level,
                               burin_member_type(m, owner->type, index));
    burin_ref initializer = whole.count ? burin_const_member(m, whole.args[0], index) : 0;
    burin_builder builder = burin_builder_before(m, owner->var), *b = &builder;
    const burin_ref var = burin_var(b, burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type),
                                    burin_is_undef(m, initializer) ? 0 : initializer);
    burin_at(m, var)->flags = whole.flags;
    burin_at(m, var)->name = whole.name;
    /* A variable that holds device addresses must say whether they alias. */
    if (burin_is_pointer_type(m, burin_without_arrays(m, type)))
        burin_decorate(m, var, BURIN_DECORATION_ALIASED_POINTER);
    if (kind_of(m, type))
        burin_push(m->scratch, s->aggregates, var);
    return owner->members[index] = var;
}

/* Appends the indices of `outer`, which is the variable or a single deref of it. */
static void append_path(burin_module *m, burin_ref deref, burin_ref outer)
{
    if (burin_op_of(m, outer) != BURIN_OP_VAR)
        burin_append_from(m, deref, outer, 1);
}

static void redirect_deref(splitter *s, burin_ref deref, const candidate *owner)
{
    burin_module *m = s->m;
    const burin_ref base = burin_arg(m, deref, 0);
    const uint32_t chooser = choosing_operand(s, deref, owner);
    if (path_length(s, deref) <= owner->level) {
        /* The deref is flattened and unlinked. Its uses still read it until they are redirected. */
        burin_ref same = burin_shorten_deref(m, deref);
        if (same && same != deref)
            burin_replace(m, deref, same);
        else
            burin_remove(m, deref);
        return;
    }
    unmark_pointer(s, deref);
    burin_ref old = burin_duplicate(m, deref);
    burin_ref member =
        member_variable(s, owner, burin_at(m, burin_arg(m, deref, chooser))->bits.low);
    burin_truncate(m, deref, 0);
    burin_append(m, deref, member);
    append_path(m, deref, base);
    for (uint32_t i = 1; i < burin_arg_count(m, old); i++)
        if (i != chooser)
            burin_append(m, deref, burin_arg(m, old, i));
    if (burin_arg_count(m, deref) == 1 && burin_type_of(m, deref) == burin_type_of(m, member))
        burin_replace(m, deref, member);
}

static void split_access(splitter *s, burin_ref access, const candidate *owner)
{
    burin_module *m = s->m;
    const burin_ref pointer = burin_arg(m, access, 0);
    const burin_ref stored = burin_op_of(m, access) == BURIN_OP_STORE ? burin_arg(m, access, 1) : 0;
    const unsigned precision = burin_at(m, owner->var)->flags & BURIN_RELAXED;
    burin_builder builder = burin_builder_before(m, access), *b = &builder;
    if (!stored)
        burin_morph(m, access, BURIN_OP_CONSTRUCT);
    for (uint32_t i = 0; i < burin_member_count(m, owner->type) && !burin_failed(m); i++) {
        burin_ref type = burin_member_type(m, owner->type, i);
        burin_ref place = member_variable(s, owner, i);
        if (owner->level) {
            place = burin_build(b, BURIN_OP_DEREF,
                                burin_pointer_type(m, BURIN_STORAGE_CLASS_FUNCTION, type), place);
            append_path(m, place, pointer);
        }
        burin_ref value = stored
                              ? burin_build(b, BURIN_OP_EXTRACT, type, stored, burin_literal(m, i))
                              : burin_build(b, BURIN_OP_LOAD, type, place);
        burin_set_flag(m, value, precision);
        if (stored)
            burin_store(b, place, value);
        else
            burin_append(m, access, value);
    }
    if (stored)
        burin_remove(m, access);
}

static const candidate *split_owner(const splitter *s, burin_ref pointer)
{
    const candidate *owner = candidate_of(s, pointer);
    return owner && owner->members ? owner : NULL;
}

static void rewrite(splitter *s, burin_ref ref)
{
    burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    burin_resolve_args(m, ref);
    if (op == BURIN_OP_DEBUG) {
        bool is_stale = false;
        burin_for_args(arg, m, ref)
            is_stale |= split_owner(s, *arg) != NULL;
        if (is_stale)
            burin_push(m->scratch, s->stale, ref);
    } else if (op == BURIN_OP_LOAD || op == BURIN_OP_STORE || burin_narrows_pointer(op)) {
        const candidate *owner = split_owner(s, burin_arg(m, ref, 0));
        if (owner && burin_narrows_pointer(op))
            redirect_deref(s, ref, owner);
        else if (owner)
            split_access(s, ref, owner);
        else if (split_owner(s, ref))
            unmark_pointer(s, ref);
    }
}

/* Replaces a DebugDeclare by one for each member. A struct split through arrays loses its
 * declaration, since the new variables are not members of the old one. */
static void split_debug(splitter *s, burin_ref debug)
{
    burin_module *m = s->m;
    const burin_ref declared = burin_bound_by(m, debug, BURIN_DEBUG_DECLARE);
    candidate *owner = declared ? candidate_of(s, declared) : NULL;
    if (owner && owner->members && owner->var == declared && !owner->level &&
        owner->described <= (uint64_t)owner->uses * MAX_MEMBERS_PER_USE) {
        owner->described += burin_member_count(m, owner->type);
        for (uint32_t i = 0; i < burin_member_count(m, owner->type); i++) {
            if (!owner->members[i])
                continue;
            burin_ref part = burin_rebind(m, debug, BURIN_DEBUG_DECLARE, owner->members[i], debug);
            burin_push(m->scratch, s->next_users, part);
            burin_append(m, part, burin_const_u32(m, i));
        }
    }
    burin_remove(m, debug);
}

/* Rewrites a user, and lists what stands in its place for the next round. */
static void replace_user(splitter *s, burin_ref user)
{
    burin_module *m = s->m;
    const burin_ref after = burin_next(m, user);
    const burin_ref first_new = m->count;
    const uint32_t stale_count = s->stale.count;
    rewrite(s, user);
    burin_ref first = after;
    while (burin_prev(m, first) >= first_new || burin_prev(m, first) == user)
        first = burin_prev(m, first);
    if (s->stale.count == stale_count)
        burin_for_insts(ref, m, first, after)
            burin_push(m->scratch, s->next_users, ref);
}

static bool split_function(splitter *s, burin_ref func)
{
    burin_module *m = s->m;
    bool changed = false;
    for (scan_function(s, func); s->candidates.count; scan_new_variables(s)) {
        if (!choose_candidates(s))
            continue;
        for (uint32_t i = 0; i < s->users.count && !burin_failed(m); i++)
            replace_user(s, s->users.items[i]);
        burin_for_items(i, s->stale)
            split_debug(s, s->stale.items[i]);
        burin_for_items(i, s->candidates)
            if (s->candidates.items[i].members)
                burin_remove(m, s->candidates.items[i].var);
        changed = true;
    }
    return changed;
}

static bool split(burin_module *m, unsigned kinds)
{
    splitter s = {.m = m, .kinds = kinds, .budget = FREE_GROWTH + (uint64_t)m->count};
    bool changed = false;
    if (m->may_have_locals && m->may_hold_aggregates)
        burin_for_functions(func, m)
            changed |= split_function(&s, func);
    return changed;
}

bool burin_split_struct_vars(burin_pass_context *c, const burin_split_struct_vars_options *options)
{
    burin_module *m = c->m;
    bool changed = options->blocks && burin_split_built_in_blocks(m);
    return split(m, STRUCTS | THROUGH_ARRAYS) || changed;
}

bool burin_split_array_vars(burin_pass_context *c)
{
    burin_module *m = c->m;
    bool changed = split(m, ARRAYS);
    return burin_trim_arrays(m) || changed;
}

bool burin_split_vars(burin_pass_context *c)
{
    burin_module *m = c->m;
    return split(m, STRUCTS | ARRAYS | IF_IT_PAYS);
}
