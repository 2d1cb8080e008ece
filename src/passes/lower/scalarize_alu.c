/* ALU scalarization: splits arithmetic to a maximum number of components. An operation across
 * components is first expanded into componentwise ones. A construct gathers the pieces, and the
 * next operation's extracts look through it. */
#include "analysis/pointers.h"
#include "ir/components.h"
#include "ir/rewrite.h"
#include "passes/driver_hooks.h"
#include "passes/lower/formulas.h"
#include "passes/lower/scalarize.h"
#include "passes/passes.h"
#include "target/target.h"

enum { RECENT_EXTRACTS = 64 };

typedef struct scalarizer {
    burin_pass_context *c;
    burin_module *m;
    unsigned (*max_components)(const burin_module *, burin_ref); /* Or NULL, to keep to `limits`. */
    burin_component_limits limits;
    burin_refs pairs;                  /* The struct types that have been made for two results. */
    burin_ref recent[RECENT_EXTRACTS]; /* Extracts that it has made, by a hash of their operands. */
    burin_ref region_start;            /* Those from this node on are in scope. */
} scalarizer;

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

/* True if both types are plain numbers with as many components as the first operand. */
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
    if (burin_is_only_for_storing(m, ref))
        return false;
    burin_for_args(arg, m, ref)
        if (!is_plain_number(m, burin_type_of(m, *arg)))
            return false;
    return has_two_results(m, ref)
               ? are_like_operand(m, ref, burin_arg(m, type, 0), burin_arg(m, type, 1))
               : is_plain_number(m, type);
}

static burin_ref pair_type(scalarizer *z, burin_ref first, burin_ref second)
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

/* As burin_slice(), but it reuses extracts: a matrix product needs each element several times. */
static burin_ref slice(scalarizer *z, burin_builder *b, burin_ref vector, uint32_t first,
                       uint32_t count)
{
    const burin_module *m = z->m;
    if (count > 1 || burin_value_info(m, vector).rows == 1 ||
        burin_op_of(m, vector) == BURIN_OP_CONSTRUCT)
        return burin_slice(b, vector, first, count);
    const burin_component_source source = burin_trace_component(m, vector, first);
    if (source.scalar || !source.vector)
        return burin_extract(b, vector, first);
    const size_t hash = (size_t)source.vector * BURIN_MAX_COMPONENTS + source.index;
    burin_ref *recent = &z->recent[hash % RECENT_EXTRACTS];
    if (*recent < z->region_start || burin_op_of(m, *recent) != BURIN_OP_EXTRACT ||
        burin_arg(m, *recent, 0) != source.vector ||
        burin_literal_arg(m, *recent, 1) != source.index)
        *recent = burin_extract(b, source.vector, source.index);
    return *recent;
}

/* Builds the same operation on some of its operands' components. */
static burin_ref build_piece(scalarizer *z, burin_builder *b, burin_ref type, uint32_t first,
                             uint32_t count)
{
    burin_module *m = b->m;
    const burin_ref piece = burin_duplicate(m, b->before);
    for (uint32_t i = 0; i < burin_arg_count(m, piece); i++)
        burin_set_arg(m, piece, i, slice(z, b, burin_arg(m, piece, i), first, count));
    burin_at(m, piece)->type = type;
    burin_at(m, piece)->name = 0;
    burin_insert_before(m, piece, b->before);
    return piece;
}

static uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* A bitcast's units are the components of its shorter side. */
static burin_ref split_components(scalarizer *z, burin_builder *b, uint32_t limit)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, b->before);
    const uint32_t rows = burin_info(m, type).rows;
    const uint32_t from = burin_op_of(m, b->before) == BURIN_OP_BITCAST
                              ? burin_value_info(m, burin_arg(m, b->before, 0)).rows
                              : rows;
    const uint32_t units = min_u32(rows, from);
    if (units <= limit || rows % units || from % units || burin_info(m, type).columns)
        return 0;
    burin_ref pieces[BURIN_MAX_COMPONENTS] = {0};
    uint32_t made = 0;
    for (uint32_t first = 0; first < units; first += limit) {
        const uint32_t count = min_u32(limit, units - first);
        pieces[made++] = build_piece(z, b, burin_resized_type(m, type, count * rows / units),
                                     first * from / units, count * from / units);
    }
    return burin_construct_array(b, type, pieces, made);
}

static burin_ref split_pair(scalarizer *z, burin_builder *b, uint32_t limit)
{
    burin_module *m = z->m;
    const burin_ref type = burin_type_of(m, b->before);
    const uint32_t rows = burin_info(m, burin_arg(m, type, 0)).rows;
    if (rows <= limit)
        return 0;
    burin_ref pieces[2][BURIN_MAX_COMPONENTS] = {{0}};
    burin_ref results[2];
    uint32_t made = 0;
    for (uint32_t first = 0; first < rows; first += limit, made++) {
        const uint32_t count = min_u32(limit, rows - first);
        for (uint32_t i = 0; i < 2; i++)
            results[i] = burin_resized_type(m, burin_arg(m, type, i), count);
        const burin_ref both =
            build_piece(z, b, pair_type(z, results[0], results[1]), first, count);
        for (uint32_t i = 0; i < 2; i++)
            pieces[i][made] = burin_extract(b, both, i);
    }
    for (uint32_t i = 0; i < 2; i++)
        results[i] = burin_construct_array(b, burin_arg(m, type, i), pieces[i], made);
    return burin_construct_array(b, type, results, 2);
}

/* Returns the replacement for the instruction that `b` inserts before, or 0. */
static burin_ref split(scalarizer *z, burin_builder *b, uint32_t limit)
{
    burin_module *m = b->m;
    const burin_ref inst = b->before;
    const burin_op op = burin_op_of(m, inst);
    if (has_two_results(m, inst))
        return split_pair(z, b, limit);
    return burin_is(m, inst, BURIN_COMPONENTWISE) || op == BURIN_OP_BITCAST || is_derivative(op)
               ? split_components(z, b, limit)
               : 0;
}

static burin_ref expand_store(scalarizer *z, burin_builder *b, burin_ref ref)
{
    burin_module *m = z->m;
    const burin_inst old = *burin_at(m, ref);
    const burin_ref type = pair_type(z, old.type, burin_pointee_of(m, old.args[1]));
    const burin_op op = old.op == BURIN_OP_MODF_STORE ? BURIN_OP_MODF : BURIN_OP_FREXP;
    const burin_ref both = burin_build(b, op, type, old.args[0]);
    burin_store(b, old.args[1], burin_extract(b, both, 1));
    return burin_extract(b, both, 0);
}

static burin_ref expand(scalarizer *z, burin_builder *b, burin_ref ref)
{
    if (stores_a_result(burin_op_of(z->m, ref)))
        return expand_store(z, b, ref);
    const burin_ref value = burin_expand_geometry(z->m, ref);
    return value ? value : burin_expand_packing(z->c, ref);
}

static unsigned limit_if_too_wide(const burin_module *m, burin_ref ref,
                                  burin_component_limits limits)
{
    burin_type_info widest = burin_value_info(m, ref);
    burin_for_args(arg, m, ref) {
        const burin_type_info info = burin_value_info(m, *arg);
        widest.bits = info.bits > widest.bits ? info.bits : widest.bits;
        widest.rows = info.rows > widest.rows ? info.rows : widest.rows;
        widest.columns |= info.columns;
    }
    if (widest.rows == 1)
        return 0;
    const unsigned limit = burin_components_allowed(limits, widest.bits);
    return widest.rows > limit || widest.columns ? limit : 0;
}

static burin_ref scalarize(burin_builder *b, burin_ref ref, void *state)
{
    scalarizer *z = state;
    burin_module *m = z->m;
    const burin_op op = burin_op_of(m, ref);
    if (burin_op_is(op, BURIN_IS_MARKER))
        z->region_start = m->count;
    if (!burin_op_table[op].signature && !is_derivative(op) && !stores_a_result(op))
        return 0;
    const unsigned limit =
        z->max_components ? z->max_components(m, ref) : limit_if_too_wide(m, ref, z->limits);
    if (!limit || !can_split(m, ref) ||
        (!z->max_components && !burin_may_lower(z->c, "scalarize-alu", ref)))
        return 0;
    const burin_ref last = burin_prev(m, ref);
    const burin_ref value = expand(z, b, ref);
    if (!value)
        return split(z, b, limit);
    burin_for_insts(step, m, burin_next(m, last), ref) {
        burin_resolve_args(m, step);
        if (burin_category_of(burin_op_of(m, step)) == BURIN_CATEGORY_COMPOSITE)
            continue;
        burin_move_builder(b, step);
        burin_inherit_from(b, step);
        const burin_ref whole = split(z, b, limit);
        if (whole)
            burin_replace_with_name(m, step, whole);
    }
    return burin_resolve(m, value);
}

bool burin_scalarize_where(burin_pass_context *c,
                           unsigned (*max_components)(const burin_module *, burin_ref))
{
    burin_module *m = c->m;
    scalarizer z = {.c = c, .m = m, .max_components = max_components};
    return burin_replace_each(m, scalarize, &z, 0);
}

burin_component_limits burin_limit_components(const burin_pass_context *c, uint32_t limit,
                                              uint32_t limit_16)
{
    /* Keys and options alike give the index of 1, 2, 3 or 4. */
    if (limit_16 == BURIN_OMITTED)
        limit_16 = limit != BURIN_OMITTED ? limit : c->has_target ? c->target->vector_size_16 : 0;
    if (limit == BURIN_OMITTED)
        limit = c->has_target ? c->target->vector_size : 0;
    return (burin_component_limits){1 + limit, 1 + limit_16};
}

bool burin_scalarize_alu(burin_pass_context *c, const burin_scalarize_alu_options *options)
{
    burin_module *m = c->m;
    scalarizer z = {
        .c = c, .m = m, .limits = burin_limit_components(c, options->lanes, options->lanes_16)};
    return burin_replace_each(m, scalarize, &z, BURIN_SKIP_SCALARS);
}
