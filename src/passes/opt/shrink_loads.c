/* Load splitting for aggregates: loads only the members that are used, when that is cheaper than
 * loading the whole. The new loads go where the old one was, so later stores do not matter.
 *
 * This runs inside dead code elimination, and starts from the demanded components. Then a load's
 * mark becomes 1 + the cost of loading its used members, or 0 if it stays whole. */
#include "analysis/demand.h"
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/ir.h"
#include "ir/rewrite.h"
#include "passes/opt/parts.h"

enum { MAX_COST = 1 << 12, MAX_PARTS_DESCRIBED = 16, MAX_ROUNDS = 4, MIN_LARGE_COST = 24 };

uint32_t burin_cost_of_moving(const burin_module *m, burin_ref type, uint32_t limit)
{
    const burin_type_info info = burin_info(m, type);
    const uint32_t count = burin_member_count(m, type);
    uint64_t cost = 1U + (info.rows ? info.rows : 1U) * (info.columns ? info.columns : 1U);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY)
        cost = count ? 1 + (uint64_t)count *
                               (burin_cost_of_moving(m, burin_arg(m, type, 0), limit) - 1)
                     : limit;
    else if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && count)
        for (uint32_t i = 0, sum = 1; i < count && sum < limit; i++)
            cost = sum += burin_cost_of_moving(m, burin_arg(m, type, i), limit - sum + 1) - 1;
    return cost < limit ? (uint32_t)cost : limit;
}

bool burin_is_large(const burin_module *m, burin_ref type)
{
    return burin_is_aggregate(m, type) &&
           burin_cost_of_moving(m, type, MIN_LARGE_COST) == MIN_LARGE_COST;
}

static bool is_aggregate_load(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_LOAD && burin_is_aggregate(m, burin_type_of(m, ref)) &&
           burin_is_plain_data(m, burin_type_of(m, ref)) &&
           burin_pointee_of(m, burin_arg(m, ref, 0)) &&
           !(burin_access_mask(m, ref) & ~(uint32_t)BURIN_MEMORY_ACCESS_ALIGNED) &&
           !burin_is_volatile(m, ref);
}

static bool can_load_member(const burin_module *m, burin_ref extract)
{
    burin_ref type = burin_type_of(m, burin_arg(m, extract, 0));
    for (uint32_t i = 1; i < burin_arg_count(m, extract); i++) {
        if (burin_literal_arg(m, extract, i) >= burin_member_count(m, type))
            return false;
        type = burin_member_type(m, type, burin_literal_arg(m, extract, i));
    }
    /* Without the layout, only the alignment of a scalar, vector or matrix is known. */
    return !burin_access_mask(m, burin_arg(m, extract, 0)) ||
           burin_info(m, type).kind != BURIN_CLASS_OTHER;
}

/* Adds `ref` to `parts` if it takes a member of a load that may be split. */
static void collect_uses(const burin_pass_context *c, burin_ref ref, burin_refs *parts)
{
    const burin_module *m = c->m;
    burin_for_args(arg, m, ref) {
        burin_inst *load = burin_at(m, *arg);
        if (load->op != BURIN_OP_LOAD || !load->mark)
            continue;
        bool is_part = burin_op_of(m, ref) == BURIN_OP_EXTRACT && can_load_member(m, ref) &&
                       load->mark < MAX_COST && (load->mark == 1 || !c->prefers_small);
        load->mark =
            is_part ? load->mark + burin_cost_of_moving(m, burin_type_of(m, ref), MAX_COST) : 0;
        if (is_part)
            burin_push(m->scratch, *parts, ref);
    }
}

static void load_member(burin_module *m, burin_ref extract, burin_ref whole)
{
    const burin_ref pointer = burin_arg(m, whole, 0);
    const burin_ref type =
        burin_pointer_type(m, burin_storage_of(m, pointer), burin_type_of(m, extract));
    burin_builder builder = burin_builder_before(m, whole), *b = &builder;
    const burin_ref place = burin_build(b, BURIN_OP_DEREF, type, pointer);
    burin_set_flag(m, place, burin_at(m, pointer)->flags & BURIN_NON_UNIFORM);
    for (uint32_t i = 1; i < burin_arg_count(m, extract); i++)
        burin_append(m, place, burin_const_u32(m, burin_literal_arg(m, extract, i)));

    const burin_ref part = burin_load(b, place);
    burin_set_flag(m, part, burin_at(m, extract)->flags & BURIN_RELAXED);
    if (burin_access_mask(m, whole)) {
        uint32_t stated = burin_literal_arg(m, whole, 2);
        uint32_t natural = (burin_value_info(m, extract).bits + 7U) / 8U;
        burin_append(m, part, burin_arg(m, whole, 1));
        burin_append(m, part, burin_literal(m, stated < natural ? stated : natural));
    }
    burin_replace_with_name(m, extract, part);
}

static bool is_shrunk(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_LOAD && burin_at(m, ref)->mark;
}

/* Replaces a binding of a split load by bindings of its members, which are the new loads just
 * before it. */
static void describe_members(burin_module *m, burin_ref debug, burin_ref first_new)
{
    bool is_lost = false;
    burin_for_args(arg, m, debug)
        is_lost |= is_shrunk(m, *arg);
    if (!is_lost)
        return;
    const burin_ref whole = burin_bound_by(m, debug, BURIN_DEBUG_VALUE);
    burin_ref part = is_shrunk(m, whole) ? burin_prev(m, whole) : 0;
    for (unsigned i = 0; i < MAX_PARTS_DESCRIBED && part >= first_new &&
                         burin_op_of(m, part) == BURIN_OP_LOAD && !burin_failed(m);
         i++) {
        const burin_ref place = burin_arg(m, part, 0);
        burin_append_from(m, burin_rebind(m, debug, BURIN_DEBUG_VALUE, part, burin_next(m, debug)),
                          place, 1);
        part = burin_prev(m, place);
    }
    burin_forget_debug(m, debug);
}

bool burin_shrink_aggregate_loads(burin_pass_context *c, burin_ref func)
{
    burin_module *m = c->m;
    burin_refs loads = {0}, parts = {0};
    burin_for_body(ref, m, func) {
        const burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_LOAD)
            burin_at(m, ref)->mark = burin_demanded_components(m, ref) == BURIN_SOME_MEMBERS &&
                                     is_aggregate_load(m, ref) &&
                                     burin_push(m->scratch, loads, ref);
        /* Any other user would have demanded the whole. */
        else if (loads.count && (op == BURIN_OP_EXTRACT || burin_is_control(op)))
            collect_uses(c, ref, &parts);
    }
    burin_for_items(i, loads) {
        burin_inst *load = burin_at(m, loads.items[i]);
        load->mark =
            load->mark > 1 && load->mark <= burin_cost_of_moving(m, load->type, MAX_COST + 1);
    }
    const burin_ref first_new = m->count;
    bool changed = false;
    burin_for_items(i, parts) {
        const burin_ref whole = burin_arg(m, parts.items[i], 0);
        if (is_shrunk(m, whole) && !burin_failed(m)) {
            load_member(m, parts.items[i], whole);
            changed = true;
            /* The member may itself be only partly used. */
            c->gains = burin_is_large(m, burin_type_of(m, parts.items[i])) ? BURIN_SURE_GAIN
                                                                           : c->gains + 1;
        }
    }
    if (changed)
        burin_resolve_function(m, func);
    if (changed && burin_has_debug_info(m))
        burin_for_insts(ref, m, loads.items[0], 0)
            if (burin_op_of(m, ref) == BURIN_OP_DEBUG && ref < first_new)
                describe_members(m, ref, first_new);
    burin_for_items(i, loads)
        if (burin_at(m, loads.items[i])->mark)
            burin_remove(m, loads.items[i]);
    return changed;
}

void burin_shrink_loads_again(burin_pass_context *c)
{
    burin_module *m = c->m;
    for (unsigned i = 0; i == 0 || (i < MAX_ROUNDS && burin_split_choices(m)); i++) {
        burin_copy_prop(c);
        burin_dce(c);
    }
    /* Looking for more choices has overwritten the demanded components. */
    burin_dce(c);
    burin_for_functions(func, m)
        burin_shrink_aggregate_loads(c, func);
}
