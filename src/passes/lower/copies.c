/* Turns a copy from memory to memory into a load and a store, which other passes understand. With
 * `members` it becomes one of each for every scalar or vector, as does a copy between layouts. */
#include "passes/lower/copies.h"

#include "analysis/pointers.h"
#include "passes/lower/site.h"
#include "passes/opt/parts.h"

enum {
    ALIGNED = BURIN_MEMORY_ACCESS_ALIGNED,
    AVAILABLE = BURIN_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE,
    VISIBLE = BURIN_MEMORY_ACCESS_MAKE_POINTER_VISIBLE,
    /* These mean the same on a load and on a store. */
    PLAIN_ACCESS = BURIN_MEMORY_ACCESS_VOLATILE | ALIGNED | BURIN_MEMORY_ACCESS_NONTEMPORAL |
                   BURIN_MEMORY_ACCESS_NON_PRIVATE_POINTER,

};

enum { TARGET, SOURCE };

/* The memory operands of one side. */
typedef struct operands {
    uint32_t mask, alignment;
    burin_ref scope;
    bool is_given;
} operands;

typedef struct copying {
    burin_site site;
    operands sides[2];
    burin_refs values; /* All is loaded before anything is stored, since the sides may overlap. */
    uint32_t stored;
} copying;

static uint32_t read_side(const burin_module *m, burin_ref copy, uint32_t at, unsigned side,
                          operands *found)
{
    const uint32_t mask = burin_literal_arg(m, copy, at++);
    *found = (operands){mask & ~(uint32_t)(side == SOURCE ? AVAILABLE : VISIBLE), 0, 0, true};
    if (mask & ALIGNED)
        found->alignment = burin_literal_arg(m, copy, at++);
    for (uint32_t bit = AVAILABLE; bit <= VISIBLE; bit *= 2) {
        found->scope = found->mask & bit ? burin_arg(m, copy, at) : found->scope;
        at += (mask & bit) != 0;
    }
    return at;
}

/* One set of operands may serve both sides. False unless all are among those `allowed`. */
static bool read_sides(const burin_module *m, burin_ref copy, uint32_t allowed, operands sides[2])
{
    const uint32_t count = burin_arg_count(m, copy);
    sides[TARGET] = sides[SOURCE] = (operands){0};
    if (count == 2)
        return true;
    if (burin_literal_arg(m, copy, 2) & ~allowed)
        return false;
    const uint32_t next = read_side(m, copy, 2, TARGET, &sides[TARGET]);
    read_side(m, copy, next < count ? next : 2, SOURCE, &sides[SOURCE]);
    return !(sides[SOURCE].mask & ~allowed);
}

static void append_operands(burin_module *m, burin_ref access, operands given)
{
    if (given.is_given)
        burin_append(m, access, burin_literal(m, given.mask));
    if (given.mask & ALIGNED)
        burin_append(m, access, burin_literal(m, given.alignment));
    if (given.scope)
        burin_append(m, access, given.scope);
}

static bool has_one_type(const burin_module *m, burin_ref copy)
{
    const burin_ref type = burin_pointee_of(m, burin_arg(m, copy, SOURCE));
    return type && type == burin_pointee_of(m, burin_arg(m, copy, TARGET));
}

/* An untyped side goes by the other. 0 if they differ. */
static burin_ref copied_type(const burin_module *m, burin_ref copy)
{
    const burin_ref source = burin_pointee_of(m, burin_arg(m, copy, SOURCE));
    const burin_ref target = burin_pointee_of(m, burin_arg(m, copy, TARGET));
    if (!source)
        return target;
    return !target || target == source ? source : 0;
}

static bool can_copy_whole(const burin_module *m, burin_ref copy, uint32_t allowed)
{
    operands sides[2];
    const burin_ref type = copied_type(m, copy);
    return type && read_sides(m, copy, allowed, sides) && burin_is_plain_data(m, type);
}

static void transfer(copying *c, unsigned side, burin_ref pointer, operands given)
{
    burin_module *m = c->site.m;
    const burin_ref access = side == SOURCE ? burin_site_load(&c->site, pointer)
                                            : burin_site_op(&c->site, BURIN_OP_STORE, 0, pointer,
                                                            c->values.items[c->stored++]);
    if (side == SOURCE && !burin_pointee_of(m, pointer))
        burin_at(m, access)->type = copied_type(m, c->site.before);
    append_operands(m, access, given);
    if (side == SOURCE)
        burin_push(m->scratch, c->values, access);
}

/* A member is sure to be aligned only as its components are. */
static void transfer_members(copying *c, unsigned side, burin_ref pointer)
{
    burin_module *m = c->site.m;
    const burin_ref type = burin_pointee_of(m, pointer);
    if (!burin_is_aggregate(m, type)) {
        operands given = c->sides[side];
        const uint32_t bytes = burin_is_pointer_type(m, type) ? 8 : burin_info(m, type).bits / 8U;
        given.alignment = bytes && bytes < given.alignment ? bytes : given.alignment;
        transfer(c, side, pointer, given);
        return;
    }
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++)
        transfer_members(c, side, burin_emit_member_pointer(m, c->site.before, pointer, i));
}

static void lower_copy(burin_module *m, burin_ref copy, bool by_members)
{
    copying c = {.site = burin_site_before(m, copy)};
    read_sides(m, copy, UINT32_MAX, c.sides);
    for (unsigned side = 2; side-- > 0 && !burin_failed(m);) {
        if (by_members)
            transfer_members(&c, side, burin_arg(m, copy, side));
        else
            transfer(&c, side, burin_arg(m, copy, side), c.sides[side]);
    }
    burin_remove(m, copy);
}

bool burin_can_part_copy(const burin_module *m, burin_ref copy)
{
    return can_copy_whole(m, copy, PLAIN_ACCESS | AVAILABLE | VISIBLE);
}

bool burin_part_copy(burin_module *m, burin_ref copy)
{
    if (!burin_can_part_copy(m, copy))
        return false;
    lower_copy(m, copy, false);
    return true;
}

/* Takes each of its parts, at any depth, from the budget. False if that runs out. */
static bool can_afford(const burin_module *m, burin_ref type, uint32_t *budget)
{
    if (burin_info(m, type).traits & (BURIN_HOLDS_HANDLE | BURIN_HOLDS_UNKNOWN_SIZE))
        return false;
    for (uint32_t i = 0; burin_is_aggregate(m, type) && i < burin_member_count(m, type); i++)
        if (!(*budget)-- || !can_afford(m, burin_member_type(m, type, i), budget))
            return false;
    return true;
}

/* A volatile access is never split. */
static bool can_copy_members(const burin_module *m, burin_ref copy, uint32_t limit)
{
    operands sides[2];
    if (!has_one_type(m, copy) || !read_sides(m, copy, PLAIN_ACCESS | AVAILABLE | VISIBLE, sides) ||
        (sides[TARGET].mask | sides[SOURCE].mask) & BURIN_MEMORY_ACCESS_VOLATILE)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        const burin_ref root = burin_root_of(m, burin_arg(m, copy, side));
        if (burin_is_decorated(m, root, BURIN_DECORATION_VOLATILE) ||
            burin_info(m, burin_pointee_of(m, root)).traits & BURIN_HOLDS_VOLATILE)
            return false;
    }
    return can_afford(m, burin_pointee_of(m, burin_arg(m, copy, SOURCE)), &limit);
}

static bool have_one_shape(const burin_module *m, burin_ref a, burin_ref b)
{
    const uint32_t count = burin_member_count(m, a);
    bool are_alike =
        a == b || (burin_is_aggregate(m, a) && burin_op_of(m, a) == burin_op_of(m, b) &&
                   count == burin_member_count(m, b));
    for (uint32_t i = 0; are_alike && a != b && i < count; i++)
        are_alike = have_one_shape(m, burin_member_type(m, a, i), burin_member_type(m, b, i));
    return are_alike;
}

static burin_ref change_layout(const burin_site *s, burin_ref type, burin_ref value)
{
    burin_module *m = s->m;
    if (burin_type_of(m, value) == type)
        return value;
    const burin_ref whole = burin_create(m, BURIN_OP_CONSTRUCT, type);
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++)
        burin_append(m, whole,
                     change_layout(s, burin_member_type(m, type, i), burin_site_part(s, value, i)));
    burin_at(m, whole)->location = burin_at(m, s->before)->location;
    burin_insert_before(m, whole, s->before);
    return whole;
}

typedef struct member_copier {
    burin_module *m;
    uint32_t limit;
} member_copier;

static bool lower_by_members(void *state, burin_ref ref)
{
    const member_copier *copier = state;
    burin_module *m = copier->m;
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_COPY_MEMORY && op != BURIN_OP_COPY_LOGICAL)
        return false;
    uint32_t limit = copier->limit;
    limit = limit < BURIN_MAX_CONSTITUENTS ? limit : BURIN_MAX_CONSTITUENTS;
    if (op == BURIN_OP_COPY_MEMORY) {
        if (!can_copy_members(m, ref, limit))
            return burin_part_copy(m, ref);
        lower_copy(m, ref, true);
        return true;
    }
    const burin_ref type = burin_type_of(m, ref);
    const burin_ref value = burin_arg(m, ref, 0);
    if (!burin_is_plain_data(m, type) || !can_afford(m, type, &limit) ||
        !have_one_shape(m, type, burin_type_of(m, value)))
        return false;
    const burin_site site = burin_site_of(m, ref);
    burin_replace_keeping_name(m, ref, change_layout(&site, type, value));
    return true;
}

bool burin_lower_copies(burin_pass_context *c, const burin_lower_copies_options *options)
{
    burin_module *m = c->m;
    if (options->members)
        return burin_lower_each(m, lower_by_members, &(member_copier){m, options->limit});
    bool changed = false;
    if (burin_may_contain(m, BURIN_OP_COPY_MEMORY))
        burin_for_functions(func, m)
            burin_for_body(ref, m, func) {
                if (burin_op_of(m, ref) != BURIN_OP_COPY_MEMORY ||
                    !can_copy_whole(m, ref, PLAIN_ACCESS))
                    continue;
                lower_copy(m, ref, false);
                changed = true;
            }
    return changed;
}
