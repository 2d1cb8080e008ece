/* The analysis before the forward walk. It finds which locals are only loaded and stored at
 * constant indices, which of them each loop stores to, and each one's live range. */
#include "analysis/alias.h"
#include "analysis/pointers.h"
#include "passes/opt/simplify/simplify.h"

typedef struct region {
    burin_ref closer;
    uint32_t loop; /* The label of the innermost loop around it, or 0. */
    uint32_t written;
} region;

typedef struct scan {
    burin_walk *w;
    BURIN_VECTOR(region) open;
    uint32_t clock;
    uint32_t jumps;                         /* The number seen so far, not counting back edges. */
    BURIN_VECTOR(burin_timed_store) stores; /* Those inside constructs. */
} scan;

static void scan_marker(scan *s, burin_ref marker)
{
    burin_walk *w = s->w;
    burin_module *m = w->m;
    burin_op op = burin_op_of(m, marker);
    const bool opens = burin_opens_construct(op);
    const burin_label label = {.stores = w->stores.count,
                               .marker = marker,
                               .jumps = opens ? 0 : burin_at(m, marker)->mark,
                               .jumps_before = s->jumps};
    s->clock = burin_at(m, marker)->mark = w->labels.count;
    burin_push(m->scratch, w->labels, label);
    if (opens) {
        /* Until the scan comes to one of these, its mark counts the jumps to it. */
        burin_for_parts(part, m, marker)
            burin_at(m, part)->mark = 0;
        uint32_t outer = s->open.count ? burin_top(s->open).loop : 0;
        burin_push(m->scratch, s->open,
                   (region){burin_peer(m, marker), op == BURIN_OP_LOOP ? s->clock : outer, 0});
    } else if (op == BURIN_OP_END) {
        uint32_t written = burin_pop(s->open).written;
        burin_label_of(w, burin_peer(m, marker))->written = written;
        if (s->open.count)
            burin_top(s->open).written |= written;
    } else {
        burin_top(s->open).closer = burin_peer(m, marker);
    }
}

static void scan_variable(scan *s, burin_ref var)
{
    burin_walk *w = s->w;
    burin_module *m = w->m;
    burin_variable fresh = {.var = var, .born = s->clock, .accesses = burin_arg_count(m, var)};
    if (burin_is_plain_data(m, burin_pointee_of(m, var)) &&
        burin_push(m->scratch, w->variables, fresh))
        burin_at(m, var)->mark = BURIN_MARK_VARIABLE | (w->variables.count - 1);
}

static void scan_store(scan *s, burin_variable *variable, bool is_whole)
{
    burin_walk *w = s->w;
    const region *here = &burin_top(s->open);
    if (is_whole && !variable->accesses) {
        variable->region = here->closer;
        variable->first_store = s->clock;
    } else if (!is_whole) {
        variable->dies = s->clock;
    }
    const uint32_t index = (uint32_t)(variable - w->variables.items);
    if (variable->slot < here->loop)
        burin_push(w->m->scratch, w->stores, index);
    if (variable->slot < s->clock && s->open.count > 1)
        burin_push(w->m->scratch, s->stores, (burin_timed_store){index, s->clock});
    variable->slot = s->clock;
}

/* `ref` has a pointer into the variable as its first operand. */
static inline void scan_access(scan *s, burin_ref ref, burin_op op, burin_variable *variable)
{
    const burin_module *m = s->w->m;
    burin_ref pointer = burin_arg(m, ref, 0);
    if (burin_narrows_pointer(op)) {
        bool is_known = burin_has_known_path(m, ref);
        burin_at(m, ref)->mark = (burin_at(m, pointer)->mark & ~BURIN_MARK_DYNAMIC) |
                                 (is_known ? 0 : BURIN_MARK_DYNAMIC);
        variable->stays_in_memory |= !is_known;
        return;
    }
    if ((op != BURIN_OP_LOAD && op != BURIN_OP_STORE) || burin_is_volatile(m, ref))
        variable->stays_in_memory = true;
    else if (op == BURIN_OP_STORE)
        scan_store(s, variable, pointer == variable->var);
    else
        variable->dies = s->clock;
    variable->accesses++;
    variable->whole_accesses += pointer == variable->var;
}

static void scan_operands(scan *s, burin_ref ref)
{
    const burin_module *m = s->w->m;
    burin_for_args(arg, m, ref) {
        burin_variable *variable = burin_variable_of(s->w, *arg);
        if (!variable || burin_is(m, ref, BURIN_IS_DEBUG))
            continue;
        if (arg == burin_args(m, ref))
            scan_access(s, ref, burin_op_of(m, ref), variable);
        else
            variable->stays_in_memory = true;
    }
}

static void settle_variables(const scan *s, uint32_t size)
{
    burin_walk *w = s->w;
    burin_for_items(i, w->variables) {
        burin_variable *variable = &w->variables.items[i];
        /* A variable that is read only in the region of its first whole store is not live before
         * that store. */
        if (variable->region && variable->dies < burin_at(w->m, variable->region)->mark)
            variable->born = variable->first_store;
        variable->slot = 0;
    }
    if (s->stores.count)
        burin_limit_promotion(w, s->stores.items, s->stores.count, size);
    burin_for_items(i, w->variables)
        w->keeps_variables |= w->variables.items[i].stays_in_memory;
}

static void scan_effects(scan *s, burin_ref ref)
{
    if (burin_top(s->open).loop && !burin_is(s->w->m, ref, BURIN_ELIMINABLE))
        burin_top(s->open).written |= burin_modes_written(s->w->m, ref);
}

static void scan_any(scan *s, burin_ref ref)
{
    burin_module *m = s->w->m;
    if (burin_is(m, ref, BURIN_IS_MARKER)) {
        if (burin_is_edge(m, ref))
            scan_operands(s, ref);
        scan_marker(s, ref);
        return;
    }
    burin_at(m, ref)->mark = 0;
    if (burin_is(m, ref, BURIN_IS_JUMP) && !burin_is_back_edge(m, ref)) {
        burin_at(m, burin_arg(m, ref, 0))->mark++;
        s->jumps++;
    }
    if (s->w->variables.count)
        scan_operands(s, ref);
    if (burin_op_of(m, ref) == BURIN_OP_VAR && s->w->sub_passes & BURIN_VARS_TO_SSA)
        scan_variable(s, ref);
    else
        scan_effects(s, ref);
}

/* Scans an instruction whose only pointer is its first operand. */
static inline void scan_through_pointer(scan *s, burin_ref ref, burin_op op)
{
    const burin_module *m = s->w->m;
    burin_at(m, ref)->mark = 0;
    burin_variable *variable = burin_variable_of(s->w, burin_arg(m, ref, 0));
    if (variable)
        scan_access(s, ref, op, variable);
}

/* The fast path, for the commonest instructions. Returns false for any other. */
static bool scan_common(scan *s, burin_ref ref)
{
    const burin_module *m = s->w->m;
    const burin_op op = burin_op_of(m, ref);
    if (!s->w->variables.count && burin_is(m, ref, BURIN_ELIMINABLE) && op != BURIN_OP_VAR) {
        burin_at(m, ref)->mark = 0;
        return true;
    }
    if (op == BURIN_OP_LOAD) {
        scan_through_pointer(s, ref, op);
        return true;
    }
    if (op == BURIN_OP_STORE && !burin_variable_of(s->w, burin_arg(m, ref, 1))) {
        scan_through_pointer(s, ref, op);
        scan_effects(s, ref);
    } else if (op == BURIN_OP_DEREF) {
        scan_through_pointer(s, ref, op);
    } else if (burin_takes_no_pointer(op)) {
        burin_at(m, ref)->mark = 0;
    } else {
        return false;
    }
    return true;
}

uint32_t burin_scan_for_walk(burin_walk *w, burin_ref func)
{
    scan s = {.w = w};
    uint32_t size = 0;
    burin_for_body(ref, w->m, func) {
        size++;
        if (!BURIN_HAS_ALL_FAST_PATHS || !scan_common(&s, ref))
            scan_any(&s, ref);
    }
    settle_variables(&s, size);
    return size;
}
