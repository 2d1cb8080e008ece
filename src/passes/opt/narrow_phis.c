/* narrow-phis: moves conversions between 32 and fewer bits through params, so that merged and
 * loop-carried values take narrow registers.
 *
 * Params that pass values to one another form a web, which is narrowed as a whole. Either all that
 * enters it was widened in one way, and is then widened where it leaves; or all that leaves it is
 * narrowed in one way, and is then narrowed where it enters. Each path keeps its one conversion, so
 * no value is rounded that was not before. */
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/side_table.h"
#include "passes/passes.h"

/* The conversions at one end of a web. */
typedef struct boundary {
    burin_op op; /* BURIN_OP_NONE until one is met. */
    burin_ref narrow_type;
    bool is_mixed;
} boundary;

typedef struct web {
    uint32_t parent; /* For union-find. */
    boundary in, out;
} web;

typedef struct narrower {
    burin_module *m;
    BURIN_VECTOR(web) webs;   /* From 1. */
    burin_side_table numbers; /* Of a param's web. */
    burin_side_table widened; /* For a param: its value at the old width. */
    burin_refs edges;
} narrower;

static uint32_t root_of(const narrower *n, burin_ref value)
{
    uint32_t number = burin_side_get(&n->numbers, value);
    web *webs = n->webs.items;
    while (number && webs[number].parent != number)
        number = webs[number].parent = webs[webs[number].parent].parent;
    return number;
}

static web *web_of(const narrower *n, burin_ref value)
{
    const uint32_t root = root_of(n, value);
    return root ? &n->webs.items[root] : NULL;
}

/* Records an instruction at one end of a web. A conversion's decoration may set its rounding. */
static void meet(const burin_module *m, boundary *end, burin_ref inst, bool widens)
{
    const burin_op op = burin_op_of(m, inst);
    const bool converts = (op == BURIN_OP_F2F || op == BURIN_OP_U2U || op == BURIN_OP_S2S) &&
                          !burin_at(m, inst)->decorations;
    const burin_ref type = converts ? burin_type_of(m, widens ? burin_arg(m, inst, 0) : inst) : 0;
    if (!type || burin_info(m, type).bits >= 32 || burin_is_storage_only(m, type) ||
        burin_info(m, type).kind == BURIN_CLASS_ENCODED_FLOAT ||
        (end->op != BURIN_OP_NONE && (end->op != op || end->narrow_type != type)))
        end->is_mixed = true;
    else
        *end = (boundary){op, type, end->is_mixed};
}

static bool is_uniform(const boundary *end)
{
    return end->op != BURIN_OP_NONE && !end->is_mixed;
}

/* Stores the narrow bits that widen to these 32, if there are any. Denormal halves are left out,
 * since a conversion may flush them, and so are NaNs. */
static bool fits(burin_op op, unsigned width, uint32_t bits, uint64_t *narrow)
{
    enum { DROPPED = 13, REBIAS = 127 - 15 };
    *narrow = bits;
    if (op != BURIN_OP_F2F)
        return !((bits + (op == BURIN_OP_S2S ? 1U << (width - 1) : 0)) >> width);
    const uint32_t magnitude = bits & INT32_MAX;
    const uint32_t exponent = magnitude >> 23;
    *narrow = bits >> 31 << 15;
    if (magnitude == 0 || magnitude == 0x7f800000) {
        *narrow |= magnitude ? 0x7c00 : 0;
        return true;
    }
    *narrow |= (magnitude >> DROPPED) - (REBIAS << 10);
    return exponent > REBIAS && exponent < REBIAS + 31 && !(bits & ((1U << DROPPED) - 1));
}

/* Returns the constant that this end's conversion widens to `value`, or 0. */
static burin_ref narrow_constant(burin_module *m, const boundary *end, burin_ref value)
{
    if (burin_is_undef(m, value))
        return burin_undef(m, end->narrow_type);
    const burin_type_info info = burin_info(m, end->narrow_type);
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < info.rows; i++) {
        const burin_ref part = info.rows == 1 ? value : burin_const_member(m, value, i);
        uint64_t bits = 0;
        if (burin_op_of(m, part) != BURIN_OP_CONST ||
            !fits(end->op, info.bits, (uint32_t)burin_const_bits(m, part), &bits))
            return 0;
        parts[i] = burin_const(m, burin_resized_type(m, end->narrow_type, 1), bits);
    }
    return info.rows == 1 ? parts[0] : burin_const_composite(m, end->narrow_type, parts, info.rows);
}

static void find_webs(narrower *n, burin_ref func)
{
    burin_module *m = n->m;
    n->edges.count = 0;
    burin_for_insts(ref, m, burin_after_params(m, burin_body(m, func)), 0) {
        if (burin_is_edge(m, ref))
            burin_push(m->scratch, n->edges, ref);
        if (burin_op_of(m, ref) != BURIN_OP_PARAM)
            continue;
        const burin_type_info info = burin_value_info(m, ref);
        if (info.bits == 32 && info.rows && !info.columns &&
            burin_push(m->scratch, n->webs, (web){.parent = n->webs.count}))
            burin_side_set(m, &n->numbers, ref, n->webs.count - 1);
    }
    burin_for_items(e, n->edges) {
        const burin_ref edge = n->edges.items[e];
        uint32_t index = 0;
        burin_for_params(param, m, burin_target_of(m, edge)) {
            web *source = web_of(n, burin_edge_value(m, edge, index++));
            if (source && root_of(n, param))
                source->parent = root_of(n, param);
        }
    }
}

/* Constants wait for the second round, when the conversion is known. A narrowing before a
 * conditional exit would run on every iteration. */
static void survey_entrances(narrower *n, bool takes_constants)
{
    burin_module *m = n->m;
    burin_for_items(e, n->edges) {
        const burin_ref edge = n->edges.items[e];
        uint32_t index = 0;
        burin_for_params(param, m, burin_target_of(m, edge)) {
            const burin_ref value = burin_edge_value(m, edge, index++);
            web *w = web_of(n, param);
            if (!w || root_of(n, value) ||
                burin_has_flag(m, value, BURIN_GLOBAL) != takes_constants)
                continue;
            if (takes_constants) {
                w->in.is_mixed |= is_uniform(&w->in) && !narrow_constant(m, &w->in, value);
                continue;
            }
            meet(m, &w->in, value, true);
            w->out.is_mixed |= burin_op_of(m, edge) == BURIN_OP_JUMP_IF;
        }
    }
}

static void survey_exits(narrower *n, burin_ref func)
{
    const burin_module *m = n->m;
    burin_for_body(ref, m, func) {
        if (burin_is_edge(m, ref) || burin_is(m, ref, BURIN_IS_DEBUG))
            continue;
        burin_for_args(arg, m, ref)
            if (root_of(n, *arg))
                meet(m, &web_of(n, *arg)->out, ref, false);
    }
}

/* Returns the end whose conversions move through the value's web, or NULL. */
static const boundary *moving_end(const narrower *n, burin_ref value)
{
    const web *w = web_of(n, value);
    if (w && is_uniform(&w->in))
        return &w->in;
    return w && is_uniform(&w->out) ? &w->out : NULL;
}

static bool widens_on_exit(const narrower *n, burin_ref param)
{
    return is_uniform(&web_of(n, param)->in);
}

static void narrow_edge(const narrower *n, burin_ref edge)
{
    burin_module *m = n->m;
    uint32_t index = burin_first_value(m, edge);
    burin_for_params(param, m, burin_target_of(m, edge)) {
        const boundary *end = moving_end(n, param);
        burin_ref value = burin_arg(m, edge, index++);
        if (!end || root_of(n, value))
            continue;
        if (!widens_on_exit(n, param)) {
            burin_builder b = burin_builder_at_edge(m, edge);
            value = burin_build(&b, end->op, end->narrow_type, value);
        } else if (burin_has_flag(m, value, BURIN_GLOBAL)) {
            value = narrow_constant(m, end, value);
        } else {
            value = burin_arg(m, value, 0);
        }
        burin_set_arg(m, edge, index - 1, value);
    }
}

static void narrow_param(narrower *n, burin_ref param, const boundary *end)
{
    burin_module *m = n->m;
    const burin_ref wide_type = burin_type_of(m, param);
    burin_at(m, param)->type = end->narrow_type;
    if (!widens_on_exit(n, param))
        return;
    burin_builder b = burin_builder_after(m, param);
    const burin_ref wide = burin_build(&b, end->op, wide_type, param);
    burin_side_set(m, &n->widened, param, wide);
}

/* A narrowing of a param that is narrow now becomes a copy, which leaves other webs' sources as
 * they were surveyed. */
static void update_user(const narrower *n, burin_ref user)
{
    burin_module *m = n->m;
    for (uint32_t i = 0; i < burin_arg_count(m, user); i++) {
        const burin_ref param = burin_arg(m, user, i);
        if (!burin_is_ref(param) || !moving_end(n, param))
            continue;
        if (widens_on_exit(n, param))
            burin_set_arg(m, user, i, burin_side_get(&n->widened, param));
        else if (burin_is(m, user, BURIN_IS_DEBUG))
            burin_forget_debug(m, user);
        else
            burin_change_op(m, user, BURIN_OP_COPY);
    }
}

static bool narrow_function(narrower *n, burin_ref func)
{
    burin_module *m = n->m;
    const uint32_t first_web = n->webs.count;
    find_webs(n, func);
    if (n->webs.count == first_web || burin_failed(m))
        return false;
    survey_entrances(n, false);
    survey_entrances(n, true);
    survey_exits(n, func);
    bool changed = false;
    const burin_ref first_new = m->count;
    burin_for_body(ref, m, func) {
        const boundary *end = moving_end(n, ref);
        changed |= end != NULL;
        if (end)
            narrow_param(n, ref, end);
        else if (burin_is_edge(m, ref))
            narrow_edge(n, ref);
        else if (ref < first_new)
            update_user(n, ref);
    }
    return changed;
}

bool burin_narrow_phis(burin_pass_context *c)
{
    burin_module *m = c->m;
    if (!burin_may_contain(m, BURIN_OP_PARAM) ||
        !(burin_may_contain(m, BURIN_OP_F2F) || burin_may_contain(m, BURIN_OP_U2U) ||
          burin_may_contain(m, BURIN_OP_S2S)))
        return false;
    narrower n = {.m = m};
    bool changed = false;
    burin_push(m->scratch, n.webs, (web){0});
    burin_for_functions(func, m)
        changed |= narrow_function(&n, func);
    return changed;
}
