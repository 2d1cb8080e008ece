/* SLP vectorization: merges two equal operations whose operands are components of the same vectors,
 * or constants. Those vectors are in scope at the first operation, so the merged one goes there,
 * and neither can depend on the other. Each round exposes the next level of an expression. */
#include "analysis/pointers.h"
#include "ir/builder.h"
#include "ir/components.h"
#include "ir/ir.h"
#include "passes/passes.h"
#include "support/hash.h"

enum { MAX_OPERANDS = 3, TABLE_SIZE = 256, MAX_ROUNDS = 32 };

typedef struct candidate {
    burin_ref ref;
    uint32_t block, count;
    burin_ref sources[MAX_OPERANDS]; /* 0 for constants. */
    burin_component_source components[MAX_OPERANDS][BURIN_MAX_COMPONENTS];
} candidate;

typedef struct vectorizer {
    burin_module *m;
    uint32_t max_components, max_bits, min_bits;
    uint32_t block; /* The number of the current basic block. */
    candidate *table;
} vectorizer;

static bool is_narrow(const vectorizer *v, burin_ref value, uint32_t count)
{
    burin_type_info info = burin_value_info(v->m, value);
    return info.rows == count && !info.columns && info.kind != BURIN_CLASS_ENCODED_FLOAT &&
           info.bits <= v->max_bits && info.bits >= v->min_bits &&
           burin_is_plain_data(v->m, burin_type_of(v->m, value));
}

static bool trace_operand(const vectorizer *v, candidate *found, uint32_t index)
{
    const burin_module *m = v->m;
    const burin_ref operand = burin_arg(m, found->ref, index);
    for (uint32_t i = 0; i < found->count; i++) {
        burin_component_source component = found->count == 1 ? burin_source_of_scalar(m, operand)
                                                             : burin_trace_component(m, operand, i);
        bool is_constant = burin_op_of(m, component.scalar) == BURIN_OP_CONST;
        burin_ref source = is_constant ? 0 : component.vector;
        if ((!is_constant && !source) || (i && source != found->sources[index]))
            return false;
        found->sources[index] = source;
        found->components[index][i] = component;
    }
    return true;
}

/* Some operations take a scalar for all components, which a signature marks with a 1. */
static bool has_only_vector_operands(burin_op op)
{
    const char *signature = burin_op_table[op].signature;
    for (; signature && *signature; signature++)
        if (*signature == '1')
            return false;
    return signature != NULL;
}

static bool describe(const vectorizer *v, burin_ref ref, candidate *found)
{
    const burin_module *m = v->m;
    if (!burin_is(m, ref, BURIN_COMPONENTWISE) || burin_is_only_for_storing(m, ref) ||
        !has_only_vector_operands(burin_op_of(m, ref)))
        return false;
    *found = (candidate){.ref = ref, .block = v->block, .count = burin_value_info(m, ref).rows};
    if (!found->count || found->count >= v->max_components || !is_narrow(v, ref, found->count))
        return false;
    for (uint32_t i = 0; i < burin_arg_count(m, ref); i++)
        if (!is_narrow(v, burin_arg(m, ref, i), found->count) || !trace_operand(v, found, i))
            return false;
    return found->sources[0] || found->sources[1] || found->sources[2];
}

static burin_ref scalar_type_of(const burin_module *m, burin_ref value)
{
    burin_ref type = burin_type_of(m, value);
    return burin_is_scalar(burin_info(m, type)) ? type : burin_arg(m, type, 0);
}

static bool can_merge(const vectorizer *v, const candidate *a, const candidate *b)
{
    const burin_module *m = v->m;
    const burin_inst *x = burin_at(m, a->ref);
    const burin_inst *y = burin_at(m, b->ref);
    if (a->block != b->block || a->count + b->count > v->max_components || x->op != y->op ||
        x->flags != y->flags || x->flags & BURIN_INVARIANT || x->decorations != y->decorations ||
        scalar_type_of(m, a->ref) != scalar_type_of(m, b->ref))
        return false;
    for (uint32_t i = 0; i < x->count; i++)
        if (a->sources[i] != b->sources[i] ||
            scalar_type_of(m, x->args[i]) != scalar_type_of(m, y->args[i]))
            return false;
    return true;
}

static burin_ref merge_operand(burin_module *m, const candidate *a, const candidate *b,
                               uint32_t index)
{
    const uint32_t count = a->count + b->count;
    uint32_t components[BURIN_MAX_COMPONENTS] = {0};
    burin_ref constants[BURIN_MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        burin_component_source component =
            i < a->count ? a->components[index][i] : b->components[index][i - a->count];
        components[i] = component.index;
        constants[i] = component.scalar;
    }
    burin_builder builder = burin_builder_before(m, a->ref);
    if (a->sources[index])
        return burin_swizzle(&builder, a->sources[index], components, count);
    return burin_const_composite(m, burin_vector_type(m, burin_type_of(m, constants[0]), count),
                                 constants, count);
}

static void merge(burin_module *m, const candidate *a, const candidate *b)
{
    burin_ref merged = burin_duplicate(m, a->ref);
    for (uint32_t i = 0; i < burin_arg_count(m, merged); i++)
        burin_set_arg(m, merged, i, merge_operand(m, a, b, i));
    burin_ref type = burin_vector_type(m, scalar_type_of(m, a->ref), a->count + b->count);
    burin_at(m, merged)->type = type;
    burin_insert_before(m, merged, a->ref);
    burin_builder builder = burin_builder_before(m, a->ref);
    burin_replace(m, a->ref, burin_swizzle(&builder, merged, BURIN_COMPONENTS_IN_ORDER, a->count));
    burin_move_builder(&builder, b->ref);
    burin_replace(m, b->ref,
                  burin_swizzle(&builder, merged, BURIN_COMPONENTS_IN_ORDER + a->count, b->count));
}

static bool visit(vectorizer *v, burin_ref ref)
{
    burin_module *m = v->m;
    candidate found;
    burin_resolve_args(m, ref);
    v->block += burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP);
    if (!describe(v, ref, &found))
        return false;
    uint32_t hash = burin_op_of(m, ref);
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        hash = burin_hash(hash, found.sources[i]);
    candidate *slot = &v->table[hash % TABLE_SIZE];
    bool merges = can_merge(v, slot, &found);
    if (merges)
        merge(m, slot, &found);
    *slot = merges ? (candidate){0} : found;
    return merges;
}

bool burin_vectorize_alu(burin_pass_context *c, const burin_vectorize_alu_options *options)
{
    burin_module *m = c->m;
    uint32_t components = options->lanes;
    vectorizer v = {m,
                    components < BURIN_MAX_COMPONENTS ? components : BURIN_MAX_COMPONENTS,
                    options->bits,
                    options->min_bits,
                    0,
                    burin_arena_zeroed(m->scratch, TABLE_SIZE, sizeof *v.table)};
    bool changed = false;
    burin_for_functions(func, m) {
        bool goes_on = true;
        for (unsigned round = 0; round < MAX_ROUNDS && goes_on; round++) {
            goes_on = false;
            burin_for_body(ref, m, func)
                goes_on |= visit(&v, ref);
            changed |= goes_on;
        }
        burin_resolve_function(m, func);
    }
    return changed;
}
