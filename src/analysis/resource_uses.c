/* One backward walk over each function, callees first. What is done with a pointer or a handle is
 * passed on to the operands that it came from, and so reaches a variable or a parameter. */
#include "analysis/resource_uses.h"

#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "ir/calls.h"
#include "ir/control.h"
#include "ir/declare.h"
#include "ir/decorations.h"
#include "ir/types.h"

enum {
    NAMED = BURIN_USE_NAMED,
    READ = BURIN_USE_READ,
    WRITTEN = BURIN_USE_WRITTEN,
    ANY_ACCESS = READ | WRITTEN,
};

typedef struct walk {
    burin_resource_uses *found;
    burin_variable_uses *list; /* Of the function. */
} walk;

/* A slot holds a place in whichever list is being made, and is stale unless that agrees. */
static burin_variable_use *item_for(const burin_resource_uses *found, burin_variable_uses *list,
                                    burin_ref ref)
{
    uint32_t *slot = &found->slots[ref];
    if (*slot < list->count && list->items[*slot].var == ref)
        return &list->items[*slot];
    *slot = list->count;
    return burin_push(found->m->scratch, *list, (burin_variable_use){ref, 0}) ? &burin_top(*list)
                                                                              : NULL;
}

static bool is_followed(const burin_module *m, burin_ref value)
{
    return burin_is(m, value, BURIN_HAS_TYPE) &&
           burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE;
}

static void use(const walk *w, burin_ref value, unsigned uses)
{
    w->found->by_ref[value] |= (uint8_t)(uses | NAMED);
    if (!burin_has_flag(w->found->m, value, BURIN_GLOBAL))
        return;
    burin_variable_use *item = item_for(w->found, w->list, value);
    if (item)
        item->uses |= uses | NAMED;
}

static unsigned use_by_row(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (burin_is(m, ref, BURIN_IS_TEXTURE))
        return READ |
               (burin_has_variant(op, BURIN_VARIANT_DREF) ? BURIN_USE_COMPARED : BURIN_USE_SAMPLED);
    if (burin_category_of(op) == BURIN_CATEGORY_ATOMIC)
        return BURIN_USE_ATOMIC | (op == BURIN_OP_ATOMIC_STORE ? 0 : READ) |
               (op == BURIN_OP_ATOMIC_LOAD ? 0 : WRITTEN);
    if (burin_is(m, ref, BURIN_IS_JUMP | BURIN_IS_TERMINATOR))
        return ANY_ACCESS;
    const unsigned reads =
        BURIN_READS_POINTEE | BURIN_READS_IMAGES | BURIN_READS_ALL | BURIN_READS_FIXED_STATE;
    const unsigned writes = BURIN_WRITES_POINTEE | BURIN_WRITES_IMAGES | BURIN_WRITES_ALL;
    return (burin_is(m, ref, reads) ? READ : 0) | (burin_is(m, ref, writes) ? WRITTEN : 0);
}

/* What the instruction does with the pointer or handle that is its operand `index`. */
static unsigned use_by(const walk *w, burin_ref ref, uint32_t index)
{
    const burin_module *m = w->found->m;
    const uint8_t *known = w->found->by_ref;
    switch (burin_op_of(m, ref)) {
    case BURIN_OP_DEREF:
    case BURIN_OP_IMAGE_TEXEL_POINTER:
        return known[ref];
    case BURIN_OP_LOAD:
        return is_followed(m, ref) ? known[ref] : READ;
    case BURIN_OP_STORE:
        /* A handle that is put in a variable gets the uses of what is loaded from there. */
        if (index)
            return known[burin_root_of(m, burin_arg(m, ref, 0))] | ANY_ACCESS;
        return WRITTEN;
    case BURIN_OP_COPY_MEMORY:
        return index ? READ : WRITTEN;
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_KHR:
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_NV:
    case BURIN_OP_COOPERATIVE_MATRIX_LOAD_TENSOR_NV:
    case BURIN_OP_INTERPOLATE_AT_CENTROID:
    case BURIN_OP_INTERPOLATE_AT_SAMPLE:
    case BURIN_OP_INTERPOLATE_AT_OFFSET:
        return READ;
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_KHR:
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_NV:
    case BURIN_OP_COOPERATIVE_MATRIX_STORE_TENSOR_NV:
        return WRITTEN;
    default:
        return use_by_row(m, ref) | (is_followed(m, ref) ? known[ref] : 0);
    }
}

static void visit_edge(const walk *w, burin_ref edge, burin_ref label, uint32_t first)
{
    const burin_module *m = w->found->m;
    /* The walk has yet to see all uses of a loop's params. */
    const unsigned unknown = burin_is_back_edge(m, edge) ? ANY_ACCESS : 0;
    uint32_t index = first;
    burin_for_params(param, m, label) {
        if (index < burin_arg_count(m, edge) && is_followed(m, param))
            use(w, burin_arg(m, edge, index), w->found->by_ref[param] | unknown);
        index++;
    }
}

static void visit(const walk *w, burin_ref ref)
{
    const burin_module *m = w->found->m;
    if (burin_is_edge(m, ref)) {
        visit_edge(w, ref, burin_target_of(m, ref), burin_first_value(m, ref));
        return;
    }
    const burin_ref callee = burin_function_used_by(m, ref);
    if (callee)
        use(w, callee, 0);
    if (burin_op_of(m, ref) == BURIN_OP_CALL &&
        !burin_is_decorated(m, callee, BURIN_DECORATION_LINKAGE_ATTRIBUTES)) {
        visit_edge(w, ref, burin_body(m, callee), 1);
        return;
    }
    const burin_ref *args = burin_args(m, ref);
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (burin_is_ref(args[i]) && is_followed(m, args[i]))
            use(w, args[i], use_by(w, ref, i));
}

static void walk_function(const walk *w, burin_ref func)
{
    const burin_module *m = w->found->m;
    const burin_ref body = burin_body(m, func);
    for (burin_ref ref = burin_end_of(m, body); ref != body; ref = burin_prev(m, ref)) {
        const burin_op op = burin_op_of(m, ref);
        /* What a local holds is of interest only if that is a handle. */
        const bool is_access = op == BURIN_OP_LOAD || op == BURIN_OP_STORE || op == BURIN_OP_DEREF;
        if (is_access &&
            burin_storage_of(m, burin_arg(m, ref, 0)) == BURIN_STORAGE_CLASS_FUNCTION &&
            !(burin_info(m, burin_pointee_of(m, burin_arg(m, ref, 0))).traits & BURIN_HOLDS_HANDLE))
            continue;
        if (!burin_is_arithmetic(op) && !burin_is(m, ref, BURIN_IS_DEBUG))
            visit(w, ref);
    }
}

bool burin_find_resource_uses(burin_module *m, burin_resource_uses *found)
{
    *found = (burin_resource_uses){.m = m,
                                   .by_ref = burin_arena_zeroed(m->scratch, m->count, 1),
                                   .slots = burin_arena_zeroed(m->scratch, m->count, 4)};
    burin_refs order = {0};
    if (burin_may_contain(m, BURIN_OP_CALL))
        burin_order_functions(m, &order);
    else
        burin_for_functions(func, m)
            burin_push(m->scratch, order, func);
    for (uint32_t i = 0; i < order.count && !burin_failed(m); i++) {
        burin_variable_uses list = {0};
        walk_function(&(walk){found, &list}, order.items[i]);
        burin_at(m, order.items[i])->mark = i;
        burin_push(m->scratch, found->functions, list);
    }
    return !burin_failed(m);
}

void burin_list_entry_uses(const burin_resource_uses *found, burin_ref entry,
                           burin_variable_uses *list)
{
    const burin_module *m = found->m;
    list->count = 0;
    item_for(found, list, burin_arg(m, entry, BURIN_ENTRY_FUNCTION));
    burin_for_items(i, *list) {
        const burin_ref func = list->items[i].var;
        if (burin_op_of(m, func) != BURIN_OP_FUNC ||
            burin_at(m, func)->mark >= found->functions.count)
            continue;
        const burin_variable_uses *own = &found->functions.items[burin_at(m, func)->mark];
        burin_for_items(k, *own) {
            burin_variable_use *item = item_for(found, list, own->items[k].var);
            if (item)
                item->uses |= own->items[k].uses;
        }
    }
    uint32_t kept = 0;
    burin_for_items(i, *list)
        if (burin_is_variable(m, list->items[i].var))
            list->items[kept++] = list->items[i];
    list->count = kept;
}
