/* Memory copy lowering: a copy_memory becomes a load and a store, which other passes understand.
 * With `members`, it becomes a load and a store for every scalar or vector, and a copy_logical
 * becomes extracts and constructs. */
#include "passes/lower/copies.h"

#include "analysis/pointers.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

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
typedef struct memory_operands {
    uint32_t mask, alignment;
    burin_ref scope;
    bool is_given;
} memory_operands;

typedef struct copying {
    burin_builder builder;
    memory_operands sides[2];
    burin_refs values; /* All is loaded before anything is stored, since the sides may overlap. */
    uint32_t stored;
} copying;

/* Reads the memory operands that start at operand `at`. Returns the position after them. */
static uint32_t read_side(const burin_module *m, burin_ref copy, uint32_t at, unsigned side,
                          memory_operands *found)
{
    const uint32_t mask = burin_literal_arg(m, copy, at++);
    *found =
        (memory_operands){mask & ~(uint32_t)(side == SOURCE ? AVAILABLE : VISIBLE), 0, 0, true};
    if (mask & ALIGNED)
        found->alignment = burin_literal_arg(m, copy, at++);
    for (uint32_t bit = AVAILABLE; bit <= VISIBLE; bit *= 2) {
        found->scope = found->mask & bit ? burin_arg(m, copy, at) : found->scope;
        at += (mask & bit) != 0;
    }
    return at;
}

/* One set of operands may serve both sides. False unless all are among those `allowed`. */
static bool read_sides(const burin_module *m, burin_ref copy, uint32_t allowed,
                       memory_operands sides[2])
{
    const uint32_t count = burin_arg_count(m, copy);
    sides[TARGET] = sides[SOURCE] = (memory_operands){0};
    if (count == 2)
        return true;
    if (burin_literal_arg(m, copy, 2) & ~allowed)
        return false;
    const uint32_t next = read_side(m, copy, 2, TARGET, &sides[TARGET]);
    read_side(m, copy, next < count ? next : 2, SOURCE, &sides[SOURCE]);
    return !(sides[SOURCE].mask & ~allowed);
}

static void append_operands(burin_module *m, burin_ref access, memory_operands given)
{
    if (given.is_given)
        burin_append(m, access, burin_literal(m, given.mask));
    if (given.mask & ALIGNED)
        burin_append(m, access, burin_literal(m, given.alignment));
    if (given.scope)
        burin_append(m, access, given.scope);
}

static bool has_same_types(const burin_module *m, burin_ref copy)
{
    const burin_ref type = burin_pointee_of(m, burin_arg(m, copy, SOURCE));
    return type && type == burin_pointee_of(m, burin_arg(m, copy, TARGET));
}

/* Returns the type that is copied, or 0 if the two sides differ. An untyped side has the other's
 * type. */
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
    memory_operands sides[2];
    const burin_ref type = copied_type(m, copy);
    return type && read_sides(m, copy, allowed, sides) && burin_is_plain_data(m, type);
}

static void transfer(copying *c, unsigned side, burin_ref pointer, memory_operands given)
{
    burin_builder *b = &c->builder;
    burin_module *m = b->m;
    if (side == TARGET) {
        append_operands(m, burin_store(b, pointer, c->values.items[c->stored++]), given);
        return;
    }
    const burin_ref pointee = burin_pointee_of(m, pointer);
    const burin_ref load =
        burin_build(b, BURIN_OP_LOAD, pointee ? pointee : copied_type(m, b->before), pointer);
    append_operands(m, load, given);
    burin_push(m->scratch, c->values, load);
}

/* A member is sure to be aligned only as its components are. */
static void transfer_members(copying *c, unsigned side, burin_ref pointer)
{
    burin_module *m = c->builder.m;
    const burin_ref type = burin_pointee_of(m, pointer);
    if (!burin_is_aggregate(m, type)) {
        memory_operands given = c->sides[side];
        const uint32_t bytes = burin_is_pointer_type(m, type) ? 8 : burin_info(m, type).bits / 8U;
        given.alignment = bytes && bytes < given.alignment ? bytes : given.alignment;
        transfer(c, side, pointer, given);
        return;
    }
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++)
        transfer_members(c, side, burin_deref_member(&c->builder, pointer, i));
}

static void lower_copy(burin_module *m, burin_ref copy, bool by_members)
{
    copying c = {.builder = burin_builder_before(m, copy)};
    read_sides(m, copy, UINT32_MAX, c.sides);
    for (unsigned side = 2; side-- > 0 && !burin_failed(m);) {
        if (by_members)
            transfer_members(&c, side, burin_arg(m, copy, side));
        else
            transfer(&c, side, burin_arg(m, copy, side), c.sides[side]);
    }
    burin_remove(m, copy);
}

bool burin_can_split_copy(const burin_module *m, burin_ref copy)
{
    return can_copy_whole(m, copy, PLAIN_ACCESS | AVAILABLE | VISIBLE);
}

bool burin_split_copy(burin_module *m, burin_ref copy)
{
    if (!burin_can_split_copy(m, copy))
        return false;
    lower_copy(m, copy, false);
    return true;
}

/* Takes one from the budget for each member, at any depth. Returns false if it runs out. */
static bool fits_budget(const burin_module *m, burin_ref type, uint32_t *budget)
{
    if (burin_info(m, type).traits & (BURIN_HOLDS_HANDLE | BURIN_HOLDS_UNKNOWN_SIZE))
        return false;
    for (uint32_t i = 0; burin_is_aggregate(m, type) && i < burin_member_count(m, type); i++)
        if (!(*budget)-- || !fits_budget(m, burin_member_type(m, type, i), budget))
            return false;
    return true;
}

/* A volatile access is never split. */
static bool can_copy_members(const burin_module *m, burin_ref copy, uint32_t limit)
{
    memory_operands sides[2];
    if (!has_same_types(m, copy) ||
        !read_sides(m, copy, PLAIN_ACCESS | AVAILABLE | VISIBLE, sides) ||
        (sides[TARGET].mask | sides[SOURCE].mask) & BURIN_MEMORY_ACCESS_VOLATILE)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        const burin_ref root = burin_root_of(m, burin_arg(m, copy, side));
        if (burin_is_decorated(m, root, BURIN_DECORATION_VOLATILE) ||
            burin_info(m, burin_pointee_of(m, root)).traits & BURIN_HOLDS_VOLATILE)
            return false;
    }
    return fits_budget(m, burin_pointee_of(m, burin_arg(m, copy, SOURCE)), &limit);
}

static bool have_same_shape(const burin_module *m, burin_ref a, burin_ref b)
{
    const uint32_t count = burin_member_count(m, a);
    bool are_alike =
        a == b || (burin_is_aggregate(m, a) && burin_op_of(m, a) == burin_op_of(m, b) &&
                   count == burin_member_count(m, b));
    for (uint32_t i = 0; are_alike && a != b && i < count; i++)
        are_alike = have_same_shape(m, burin_member_type(m, a, i), burin_member_type(m, b, i));
    return are_alike;
}

static burin_ref change_layout(burin_builder *b, burin_ref type, burin_ref value)
{
    burin_module *m = b->m;
    if (burin_type_of(m, value) == type)
        return value;
    burin_refs members = {0};
    for (uint32_t i = 0; i < burin_member_count(m, type) && !burin_failed(m); i++) {
        const burin_ref member =
            change_layout(b, burin_member_type(m, type, i), burin_extract(b, value, i));
        burin_push(m->scratch, members, member);
    }
    return burin_build_array(b, BURIN_OP_CONSTRUCT, type, members.items, members.count);
}

burin_ref burin_change_layout(burin_builder *b, burin_ref type, burin_ref value, uint32_t limit)
{
    const burin_module *m = b->m;
    if (burin_type_of(m, value) == type)
        return value;
    if (!burin_is_plain_data(m, type) || !fits_budget(m, type, &limit) ||
        !have_same_shape(m, type, burin_type_of(m, value)))
        return 0;
    return change_layout(b, type, value);
}

static burin_ref lower_by_members(burin_builder *b, burin_ref ref, void *max_members)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, ref);
    uint32_t limit = *(const uint32_t *)max_members;
    if (op == BURIN_OP_COPY_MEMORY) {
        if (!can_copy_members(m, ref, limit))
            return burin_split_copy(m, ref) ? ref : 0;
        lower_copy(m, ref, true);
        return ref;
    }
    return op == BURIN_OP_COPY_LOGICAL
               ? burin_change_layout(b, burin_type_of(m, ref), burin_arg(m, ref, 0), limit)
               : 0;
}

bool burin_lower_copies(burin_pass_context *c, const burin_lower_copies_options *options)
{
    burin_module *m = c->m;
    uint32_t limit =
        options->limit < BURIN_MAX_CONSTITUENTS ? options->limit : BURIN_MAX_CONSTITUENTS;
    if (options->members)
        return burin_replace_each(m, lower_by_members, &limit, BURIN_INHERIT_NO_FLAGS);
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
