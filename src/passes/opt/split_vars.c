/* Scalar replacement of aggregates (SROA): gives each member of a local aggregate its own variable,
 * one level in each round. That is legal when every access picks the member with a constant index.
 * An array of structs can become one array for each member. Unused members get no variable.
 *
 * The mark of a pointer into a candidate holds 1 + the candidate's index, and above PATH_SHIFT the
 * length of its path. Everything else has 0. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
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
    FILTER_SIZE = BURIN_HAS_ALL_FAST_PATHS ? 2048 : 1,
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
    uint64_t *budget; /* How many accesses whole loads and stores may expand to, over all rounds. */
    BURIN_VECTOR(candidate) candidates;
    burin_refs users; /* The instructions that may name a pointer into a candidate, in order. */
    burin_refs stale; /* Debug info about what is being split. */
    bool made_aggregate;
    uint8_t filter[FILTER_SIZE]; /* A Bloom filter of the pointers into candidates. */
} splitter;

static candidate *candidate_of(const splitter *s, burin_ref pointer)
{
    const burin_inst *inst = burin_at(s->m, pointer);
    uint32_t index = inst->flags & BURIN_GLOBAL ? 0 : inst->mark % BURIN_MAX_NODES;
    return index ? &s->candidates.items[index - 1] : NULL;
}

static void mark_pointer(splitter *s, burin_ref pointer, const candidate *owner, uint32_t length)
{
    burin_at(s->m, pointer)->mark = (length < MAX_PATH_LENGTH ? length : MAX_PATH_LENGTH)
                                        << PATH_SHIFT |
                                    (uint32_t)(owner - s->candidates.items + 1);
    if (BURIN_HAS_ALL_FAST_PATHS)
        s->filter[pointer % FILTER_SIZE] = true;
}

static uint32_t path_length(const burin_module *m, burin_ref pointer)
{
    return burin_at(m, pointer)->mark >> PATH_SHIFT;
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
static uint32_t choosing_operand(const burin_module *m, burin_ref deref, const candidate *owner)
{
    uint32_t start = path_length(m, burin_arg(m, deref, 0));
    uint32_t index = owner->level - start + 1;
    return start <= owner->level && index < burin_arg_count(m, deref) ? index : 0;
}

static void scan_deref(splitter *s, burin_ref deref, candidate *owner)
{
    const burin_module *m = s->m;
    uint32_t chooser = choosing_operand(m, deref, owner);
    uint32_t member = 0;
    owner->is_ruled_out |=
        chooser && (!burin_known_index(m, burin_arg(m, deref, chooser), &member) ||
                    member >= burin_member_count(m, owner->type));
    owner->pays = owner->pays || !burin_has_known_path(m, deref);
    uint32_t length = path_length(m, burin_arg(m, deref, 0)) + burin_arg_count(m, deref) - 1;
    mark_pointer(s, deref, owner, length);
}

/* The fast path asks the filter about all inline operands at once, whatever they hold. */
static bool may_use_candidate(const splitter *s, burin_ref ref)
{
    const burin_inst *inst = burin_at(s->m, ref);
    if (!BURIN_HAS_ALL_FAST_PATHS || inst->count > BURIN_INLINE_ARGS)
        return !burin_takes_no_pointer(inst->op);
    return s->filter[inst->args[0] % FILTER_SIZE] | s->filter[inst->args[1] % FILTER_SIZE] |
           s->filter[inst->args[2] % FILTER_SIZE];
}

static void scan_uses(splitter *s, burin_ref ref)
{
    const burin_module *m = s->m;
    const burin_op op = burin_op_of(m, ref);
    burin_push(m->scratch, s->users, ref);
    burin_for_args(arg, m, ref) {
        candidate *owner = burin_is(m, *arg, BURIN_IS_MARKER) ? NULL : candidate_of(s, *arg);
        if (!owner || op == BURIN_OP_DEBUG)
            continue;
        bool is_address = arg == burin_args(m, ref);
        bool is_access = is_address && (op == BURIN_OP_LOAD || op == BURIN_OP_STORE);
        owner->uses++;
        owner->is_ruled_out |= is_access && burin_is_volatile(m, ref);
        if (is_address && burin_narrows_pointer(op))
            scan_deref(s, ref, owner);
        else if (path_length(m, *arg) > owner->level)
            owner->pays |= op != BURIN_OP_LOAD;
        else if (is_access && path_length(m, *arg) == owner->level)
            owner->whole_uses++;
        else
            owner->is_ruled_out = true;
    }
}

static bool find_candidates(splitter *s, burin_ref func)
{
    burin_module *m = s->m;
    burin_for_body(ref, m, func) {
        burin_at(m, ref)->mark = 0;
        if (s->candidates.count && may_use_candidate(s, ref))
            scan_uses(s, ref);
        if (burin_op_of(m, ref) == BURIN_OP_VAR)
            consider(s, ref);
    }
    bool found = false;
    burin_for_items(i, s->candidates) {
        candidate *one = &s->candidates.items[i];
        uint64_t count = burin_member_count(m, one->type);
        if (!one->is_ruled_out && one->pays && count * one->whole_uses <= *s->budget &&
            (!one->whole_uses || count <= BURIN_MAX_CONSTITUENTS) &&
            count * (one->whole_uses + 1) <= (uint64_t)one->uses * MAX_MEMBERS_PER_USE)
            one->members = burin_arena_zeroed(m->scratch, count, sizeof *one->members);
        *s->budget -= one->members ? count * one->whole_uses : 0;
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
    s->made_aggregate |= kind_of(m, type) != 0;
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
    const uint32_t chooser = choosing_operand(m, deref, owner);
    if (path_length(m, deref) <= owner->level) {
        /* The deref is flattened and unlinked. Its uses still read it until they are redirected. */
        burin_ref same = burin_shorten_deref(m, deref);
        if (same && same != deref)
            burin_replace(m, deref, same);
        else
            burin_remove(m, deref);
        return;
    }
    burin_at(m, deref)->mark = 0;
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
            burin_at(m, ref)->mark = 0;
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
            burin_append(m, part, burin_const_u32(m, i));
        }
    }
    burin_remove(m, debug);
}

static bool split_function(burin_module *m, burin_ref func, unsigned kinds, uint64_t *budget)
{
    bool changed = false;
    for (bool goes_on = true; goes_on && !burin_failed(m);) {
        burin_arena_mark mark = m->scratch->top;
        splitter s = {.m = m, .kinds = kinds};
        s.budget = budget;
        if (find_candidates(&s, func)) {
            for (uint32_t i = 0; i < s.users.count && !burin_failed(m); i++)
                rewrite(&s, s.users.items[i]);
            burin_for_items(i, s.stale)
                split_debug(&s, s.stale.items[i]);
            burin_for_items(i, s.candidates)
                if (s.candidates.items[i].members)
                    burin_remove(m, s.candidates.items[i].var);
            changed = true;
        }
        goes_on = s.made_aggregate;
        burin_arena_release(m->scratch, mark);
    }
    return changed;
}

static bool split(burin_module *m, unsigned kinds)
{
    uint64_t budget = FREE_GROWTH + (uint64_t)m->count;
    bool changed = false;
    if (m->may_have_locals && m->may_hold_aggregates)
        burin_for_functions(func, m)
            changed |= split_function(m, func, kinds, &budget);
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
