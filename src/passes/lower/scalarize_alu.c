/* Splits arithmetic to a width. An operation across components is first spelt out as componentwise
 * ones. The pieces are joined again, and the next operation looks through the join. */
#include "analysis/pointers.h"
#include "passes/lower/formulas.h"
#include "passes/lower/scalarize.h"
#include "passes/lower/site.h"
#include "passes/passes.h"
#include "target/target.h"

typedef struct scalariser {
    burin_pass_context *c;
    burin_module *m;
    unsigned (*lanes_for)(const burin_module *, burin_ref); /* Or NULL, to keep to `limits`. */
    burin_lane_limits limits;
    burin_refs pairs; /* The struct types that have been made for two results. */
} scalariser;

static bool is_derivative(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_DERIVATIVE;
}

static bool stores_a_result(burin_op op)
{
    return op == BURIN_OP_MODF_STORE || op == BURIN_OP_FREXP_STORE;
}

static bool has_two_results(const burin_module *m, burin_ref ref)
{
    const burin_ref type = burin_type_of(m, ref);
    return burin_is_arithmetic(burin_op_of(m, ref)) &&
           burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT && burin_arg_count(m, type) == 2;
}

static bool is_plain_number(const burin_module *m, burin_ref type)
{
    const burin_class kind = (burin_class)burin_info(m, type).kind;
    return kind != BURIN_CLASS_OTHER && kind != BURIN_CLASS_ENCODED_FLOAT &&
           burin_is_plain_data(m, type);
}

/* Does it give the types of a number of the operand's size and of another? */
static bool are_like_operand(const burin_module *m, burin_ref ref, burin_ref first,
                             burin_ref second)
{
    const uint32_t rows = burin_value_info(m, burin_arg(m, ref, 0)).rows;
    return is_plain_number(m, first) && is_plain_number(m, second) &&
           burin_info(m, first).rows == rows && burin_info(m, second).rows == rows;
}

static bool can_split(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    const burin_ref type = burin_type_of(m, ref);
    if (stores_a_result(op))
        return burin_is_pointer(m, burin_arg(m, ref, 1)) &&
               are_like_operand(m, ref, type, burin_pointee_of(m, burin_arg(m, ref, 1)));
    if (is_derivative(op))
        return burin_type_of(m, burin_arg(m, ref, 0)) == type && is_plain_number(m, type);
    if (!burin_op_table[op].signature || burin_is_only_for_storing(m, ref))
        return false;
    burin_for_args(arg, m, ref)
        if (!is_plain_number(m, burin_type_of(m, *arg)))
            return false;
    return has_two_results(m, ref)
               ? are_like_operand(m, ref, burin_arg(m, type, 0), burin_arg(m, type, 1))
               : is_plain_number(m, type);
}

static burin_ref pair_type(scalariser *z, burin_ref first, burin_ref second)
{
    burin_module *m = z->m;
    burin_for_items(i, z->pairs)
        if (burin_arg(m, z->pairs.items[i], 0) == first &&
            burin_arg(m, z->pairs.items[i], 1) == second)
            return z->pairs.items[i];
    burin_ref type = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_append(m, type, first);
    burin_append(m, type, second);
    type = burin_finish_type(m, type);
    burin_push(m->scratch, z->pairs, type);
    return type;
}

/* The same operation, on some of its operands' components. */
static burin_ref emit_piece(const burin_site *s, burin_ref type, uint32_t first, uint32_t count)
{
    burin_module *m = s->m;
    const burin_ref piece = burin_duplicate(m, s->before);
    for (uint32_t i = 0; i < burin_arg_count(m, piece); i++)
        burin_set_arg(m, piece, i, burin_site_slice(s, burin_arg(m, piece, i), first, count));
    burin_at(m, piece)->type = type;
    burin_at(m, piece)->name = 0;
    burin_insert_before(m, piece, s->before);
    return piece;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* A bitcast's units are the components of its shorter side. */
static burin_ref split_lanes(const burin_site *s, uint32_t lanes)
{
    burin_module *m = s->m;
    const burin_ref type = burin_type_of(m, s->before);
    const uint32_t rows = burin_info(m, type).rows;
    const uint32_t from = burin_op_of(m, s->before) == BURIN_OP_BITCAST
                              ? burin_value_info(m, burin_arg(m, s->before, 0)).rows
                              : rows;
    const uint32_t units = least(rows, from);
    if (units <= lanes || rows % units || from % units || burin_info(m, type).columns)
        return 0;
    burin_ref pieces[BURIN_MAX_COMPONENTS] = {0};
    uint32_t made = 0;
    for (uint32_t first = 0; first < units; first += lanes) {
        const uint32_t count = least(lanes, units - first);
        pieces[made++] = emit_piece(s, burin_type_with_components(m, type, count * rows / units),
                                    first * from / units, count * from / units);
    }
    return burin_site_join(s, type, pieces, made);
}

static burin_ref split_pair(scalariser *z, const burin_site *s, uint32_t lanes)
{
    burin_module *m = z->m;
    const burin_ref type = burin_type_of(m, s->before);
    const uint32_t rows = burin_info(m, burin_arg(m, type, 0)).rows;
    if (rows <= lanes)
        return 0;
    burin_ref pieces[2][BURIN_MAX_COMPONENTS] = {{0}};
    burin_ref results[2];
    uint32_t made = 0;
    for (uint32_t first = 0; first < rows; first += lanes, made++) {
        const uint32_t count = least(lanes, rows - first);
        for (uint32_t i = 0; i < 2; i++)
            results[i] = burin_type_with_components(m, burin_arg(m, type, i), count);
        const burin_ref both = emit_piece(s, pair_type(z, results[0], results[1]), first, count);
        for (uint32_t i = 0; i < 2; i++)
            pieces[i][made] = burin_site_part(s, both, i);
    }
    for (uint32_t i = 0; i < 2; i++)
        results[i] = burin_site_join(s, burin_arg(m, type, i), pieces[i], made);
    return burin_site_join(s, type, results, 2);
}

static bool split(scalariser *z, burin_ref ref, uint32_t lanes)
{
    burin_module *m = z->m;
    const burin_op op = burin_op_of(m, ref);
    const burin_site site = burin_site_of(m, ref);
    burin_ref whole = 0;
    if (has_two_results(m, ref))
        whole = split_pair(z, &site, lanes);
    else if (burin_is(m, ref, BURIN_COMPONENTWISE) || op == BURIN_OP_BITCAST || is_derivative(op))
        whole = split_lanes(&site, lanes);
    if (whole)
        burin_replace_keeping_name(m, ref, whole);
    return whole != 0;
}

static burin_ref expand_store(scalariser *z, burin_ref ref)
{
    burin_module *m = z->m;
    const burin_inst old = *burin_at(m, ref);
    const burin_site site = burin_site_of(m, ref);
    const burin_ref type = pair_type(z, old.type, burin_pointee_of(m, old.args[1]));
    const burin_op op = old.op == BURIN_OP_MODF_STORE ? BURIN_OP_MODF : BURIN_OP_FREXP;
    const burin_ref both = burin_site_op(&site, op, type, old.args[0], 0);
    burin_emit(m, ref, BURIN_OP_STORE, 0, old.args[1], burin_site_part(&site, both, 1));
    return burin_site_part(&site, both, 0);
}

static burin_ref expand(scalariser *z, burin_ref ref)
{
    if (stores_a_result(burin_op_of(z->m, ref)))
        return expand_store(z, ref);
    const burin_ref value = burin_expand_geometry(z->m, ref);
    return value ? value : burin_expand_packing(z->c, ref);
}

static unsigned lanes_if_too_wide(const burin_module *m, burin_ref ref, burin_lane_limits limits)
{
    burin_type_info most = burin_value_info(m, ref);
    burin_for_args(arg, m, ref) {
        const burin_type_info info = burin_value_info(m, *arg);
        most.bits = info.bits > most.bits ? info.bits : most.bits;
        most.rows = info.rows > most.rows ? info.rows : most.rows;
        most.columns |= info.columns;
    }
    if (most.rows == 1)
        return 0;
    const unsigned lanes = burin_lanes_allowed(limits, most.bits);
    return most.rows > lanes || most.columns ? lanes : 0;
}

static bool scalarize(void *state, burin_ref ref)
{
    scalariser *z = state;
    burin_module *m = z->m;
    if (!can_split(m, ref))
        return false;
    const unsigned lanes =
        z->lanes_for ? z->lanes_for(m, ref) : lanes_if_too_wide(m, ref, z->limits);
    if (!lanes)
        return false;
    const burin_ref last = burin_prev(m, ref);
    const burin_ref value = expand(z, ref);
    if (!value)
        return split(z, ref, lanes);
    burin_for_insts(step, m, burin_next(m, last), ref) {
        burin_resolve_args(m, step);
        split(z, step, lanes);
    }
    burin_replace_keeping_name(m, ref, burin_resolve(m, value));
    return true;
}

bool burin_scalarize_where(burin_pass_context *c,
                           unsigned (*lanes_for)(const burin_module *, burin_ref))
{
    burin_module *m = c->m;
    scalariser z = {.c = c, .m = m, .lanes_for = lanes_for};
    return burin_lower_each(m, scalarize, &z);
}

burin_lane_limits burin_limit_lanes(const burin_pass_context *c, uint32_t lanes, uint32_t lanes_16)
{
    /* Keys and options alike give the index of 1, 2, 3 or 4. */
    if (lanes_16 == BURIN_OMITTED)
        lanes_16 = lanes != BURIN_OMITTED ? lanes : c->has_target ? c->target->vector_size_16 : 0;
    if (lanes == BURIN_OMITTED)
        lanes = c->has_target ? c->target->vector_size : 0;
    return (burin_lane_limits){1 + lanes, 1 + lanes_16};
}

bool burin_scalarize_alu(burin_pass_context *c, const burin_scalarize_alu_options *options)
{
    burin_module *m = c->m;
    scalariser z = {
        .c = c, .m = m, .limits = burin_limit_lanes(c, options->lanes, options->lanes_16)};
    return burin_lower_each(m, scalarize, &z);
}
