/* Detects undefined behaviour that has a definite result in the interpreter, but lets a compiler
 * change that result: data races, and broken guarantees of `restrict`, of no overflow and of
 * assumptions. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "interp/memory.h"

/* A byte's shadow word holds these flags, and above them the first variable to access it. */
enum { WRITTEN = 1 << 0, EXCLUSIVE = 1 << 1, SHARED = 1 << 2, OWNER_SHIFT = 3 };

#define SHADOW BURIN_SCALAR(BURIN_CLASS_UINT, BURIN_ENTRY_BYTES)

static burin_place shadow_of(burin_place place, unsigned byte)
{
    return (burin_place){place.space, (place.address + byte) * BURIN_ENTRY_BYTES, SHADOW};
}

/* Does it guarantee that the memory it reaches is changed in no other way? */
static bool is_exclusive(const burin_module *m, burin_ref root)
{
    const bool is_uniform = burin_storage_of(m, root) == BURIN_STORAGE_CLASS_UNIFORM &&
                            burin_mode_of(m, root) == BURIN_MODE_UNIFORM;
    return burin_is_decorated_anywhere(m, root, BURIN_DECORATION_RESTRICT) ||
           (is_uniform && !burin_is_decorated_anywhere(m, root, BURIN_DECORATION_ALIASED) &&
            !burin_is_decorated_anywhere(m, root, BURIN_DECORATION_VOLATILE));
}

static bool is_descriptor(const burin_machine *x, const burin_used_variable *variable)
{
    const burin_home home = x->facts[variable->ref].home;
    return variable->ref && variable->space.kind <= BURIN_SPACE_IMAGE &&
           (home == BURIN_HOME_BYTES || home == BURIN_HOME_HANDLE);
}

void burin_plan_aliasing(burin_machine *x)
{
    burin_used_variable *all = x->variables.items;
    for (uint32_t i = 0; x->run_options->checks_guarantees && i < x->variables.count; i++) {
        if (!is_descriptor(x, &all[i]) || !is_exclusive(x->m, all[i].ref))
            continue;
        burin_for_items(k, x->variables)
            if (k != i && is_descriptor(x, &all[k]) && burin_same_space(all[i].space, all[k].space))
                x->facts[all[i].ref].aliases_restrict = x->facts[all[k].ref].aliases_restrict =
                    true;
    }
}

void burin_check_aliasing(burin_machine *x, const burin_fact *f, uint64_t lane, burin_ref root,
                          burin_place place, bool writes)
{
    const burin_module *m = x->m;
    const bool is_address = x->facts[root].home == BURIN_HOME_DEVICE;
    if (is_address ? !x->run_options->checks_guarantees ||
                         !burin_may_be_decorated(m, BURIN_DECORATION_RESTRICT)
                   : !x->facts[root].aliases_restrict)
        return;
    /* An address has no variable, so the guarantee comes from the type of its block. */
    const uint64_t owner = is_address ? burin_pointee_of(m, root) : root;
    const uint64_t flags = (writes ? WRITTEN : 0) | (is_exclusive(m, root) ? EXCLUSIVE : 0);
    bool is_broken = false;
    for (unsigned byte = 0; byte < burin_scalar_bytes(place.scalar); byte++) {
        burin_cell state = burin_known(owner << OWNER_SHIFT);
        burin_shadow_memory_read(&x->owners, shadow_of(place, byte), &state);
        state.bits |= flags | (state.bits >> OWNER_SHIFT != owner ? SHARED : 0);
        burin_shadow_memory_write(&x->owners, x->inputs->arena, shadow_of(place, byte), state, 0);
        is_broken |= !(~state.bits & (WRITTEN | EXCLUSIVE | SHARED));
    }
    if (is_broken)
        burin_fault(x, f, lane, BURIN_BROKEN_GUARANTEE,
                    "that restricted or uniform memory has no alias that is written");
}

/* Returns the invocation's number, with the number of barriers passed in the upper half. */
static uint64_t stamp_of(const burin_machine *x, uint64_t lane)
{
    return (uint64_t)x->barriers_met << 32 |
           (uint32_t)((uint64_t)x->subgroup->serial * BURIN_MAX_SUBGROUP_SIZE + lane);
}

void burin_track_writer(burin_machine *x, uint64_t lane, burin_place place)
{
    burin_shadow_memory_write(&x->writers, x->inputs->arena, shadow_of(place, 0),
                              burin_known(stamp_of(x, lane)), 0);
}

bool burin_is_racing(const burin_machine *x, uint64_t lane, burin_place place)
{
    const uint64_t own = stamp_of(x, lane);
    burin_cell last = burin_known(own);
    burin_shadow_memory_read(&x->writers, shadow_of(place, 0), &last);
    return last.bits != own && last.bits >> 32 == own >> 32;
}

static bool wraps(burin_op op, uint64_t a, uint64_t b, uint64_t mask)
{
    switch (op) {
    case BURIN_OP_IADD:
        return a > mask - b;
    case BURIN_OP_ISUB:
        return a < b;
    case BURIN_OP_IMUL:
        return b && a > mask / b;
    default:
        return b >= 64 || a > mask >> b;
    }
}

/* Detects signed overflow, using sign and magnitude. A negative result may be one larger. */
static bool wraps_signed(burin_op op, burin_cell a, burin_cell b, uint64_t mask)
{
    const bool a_is_negative = a.bits >> 63;
    const bool b_is_negative = op != BURIN_OP_SHL && b.bits >> 63;
    const uint64_t a_size = burin_negate_if(a_is_negative, a.bits);
    const uint64_t b_size = burin_negate_if(b_is_negative, b.bits);
    if (op == BURIN_OP_IMUL || op == BURIN_OP_SHL)
        return wraps(op, a_size, b_size, mask / 2 + (a_is_negative != b_is_negative));
    const uint64_t max = mask / 2 + a_is_negative;
    return a_is_negative == (b_is_negative != (op == BURIN_OP_ISUB)) &&
           (b_size > max || wraps(BURIN_OP_IADD, a_size, b_size, max));
}

static bool overflows(const burin_machine *x, const burin_fact *f, uint64_t lane, uint32_t k)
{
    const uint64_t mask = burin_scalar_mask(burin_scalar_of(f));
    const burin_cell a = burin_get_signed(x, burin_operand(x, f, 0), lane, k);
    const burin_cell b = burin_get_signed(x, burin_operand(x, f, 1), lane, k);
    if (a.unknown || b.unknown)
        return false;
    return (burin_is_decorated(x->m, f->ref, BURIN_DECORATION_NO_UNSIGNED_WRAP) &&
            wraps(f->op, a.bits & mask, b.bits & mask, mask)) ||
           (burin_is_decorated(x->m, f->ref, BURIN_DECORATION_NO_SIGNED_WRAP) &&
            wraps_signed(f->op, a, b, mask));
}

/* Inlining leaves a function's constant table with a store of its own initialiser, which changes
 * nothing. */
static bool stores_to_read_only(const burin_module *m, const burin_fact *f)
{
    const burin_ref root = f->op == BURIN_OP_STORE ? burin_root_of(m, f->args[0]) : 0;
    if (burin_op_of(m, root) != BURIN_OP_VAR ||
        !burin_find_decoration(m, root, BURIN_DECORATION_NON_WRITABLE))
        return false;
    return root != f->args[0] || !burin_arg_count(m, root) || burin_arg(m, root, 0) != f->args[1];
}

bool burin_has_guarantee(const burin_machine *x, const burin_fact *f)
{
    const bool may_wrap = f->op == BURIN_OP_IADD || f->op == BURIN_OP_ISUB ||
                          f->op == BURIN_OP_IMUL || f->op == BURIN_OP_SHL;
    return x->run_options->checks_guarantees &&
           (f->op == BURIN_OP_ASSUME_TRUE_KHR || stores_to_read_only(x->m, f) ||
            (may_wrap && burin_at(x->m, f->ref)->decorations));
}

void burin_check_guarantee(burin_machine *x, const burin_fact *f)
{
    burin_for_active(lane, x) {
        const burin_cell first = burin_get(x, burin_operand(x, f, 0), lane, 0);
        if (f->op == BURIN_OP_ASSUME_TRUE_KHR && (first.unknown || !first.bits))
            burin_fault(x, f, lane, BURIN_BROKEN_GUARANTEE, "that an assumption holds");
        if (f->op == BURIN_OP_STORE)
            burin_fault(x, f, lane, BURIN_BROKEN_GUARANTEE, "that a variable is not written");
        for (uint32_t k = 0; k < f->size; k++)
            if (overflows(x, f, lane, k))
                burin_fault(x, f, lane, BURIN_BROKEN_GUARANTEE, "that a result does not wrap");
    }
}
