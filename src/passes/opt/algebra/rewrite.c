/* The rule engine's main loop: follows an instruction down its decision tree, and applies the first
 * rule in the leaf that fires. */
#include "passes/opt/algebra/algebra.h"

/* How many rules may fire for one input instruction, including those for its replacements. This
 * bounds time and recursion depth, even if two rules undo each other. */
enum { FUEL = 32 };

/* Returns the subtree of an inner node for an operand with this key. */
static unsigned branch_for(const uint16_t *node, unsigned key)
{
    const uint16_t *otherwise = node + 2 + 2 * (size_t)node[1];
    const uint16_t *edge = key ? node + 2 : otherwise;
    while (edge != otherwise && *edge != key)
        edge += 2;
    return edge[edge != otherwise];
}

/* Returns the instruction's leaf, which is a count followed by that many variants; or NULL. */
static const uint16_t *find_leaf(unsigned tree, const burin_outline *operands)
{
    while (tree && burin_rule_nodes[tree] != BURIN_LEAF)
        tree = branch_for(&burin_rule_nodes[tree], operands[burin_rule_nodes[tree]].key);
    return tree ? &burin_rule_nodes[tree + 1] : NULL;
}

static bool is_allowed(burin_walk *w, unsigned variant)
{
    return burin_module_allows(w->c, w->rewriter.state, &burin_rules[burin_variants[variant].rule]);
}

/* False if the variant is not worth matching. */
static inline bool is_candidate(burin_walk *w, burin_ref root, unsigned variant, uint64_t prefilter)
{
    return !(burin_variant_prefilters[variant] & ~prefilter) && is_allowed(w, variant) &&
           burin_has_range_for(w->m, w->rewriter.state, root, &burin_variants[variant]);
}

static burin_ref fire(burin_match *match)
{
    burin_algebra *algebra = match->algebra;
    algebra->fuel--;
    algebra->depth++;
    const burin_ref value = burin_build_replacement(match);
    algebra->depth--;
    if (!value) {
        algebra->fuel++;
        return 0;
    }
    burin_count_replacement(match->w, match->root, value);
    if (match->w->c->rule_firings)
        match->w->c->rule_firings[match->rule - burin_rules]++;
    return value;
}

/* Tries the variants from `first` up to `end`. */
static burin_ref try_variants(burin_walk *w, burin_ref ref, uint64_t prefilter,
                              const uint16_t *first, const uint16_t *end)
{
    burin_match match;
    match.w = w;
    match.m = w->m;
    match.algebra = w->rewriter.state;
    match.root = ref;
    match.pattern = NULL;
    if (!match.algebra->depth)
        match.algebra->fuel = FUEL;
    if (!match.algebra->fuel || !burin_view_operands(&match))
        return 0;
    for (; first != end && !burin_failed(w->m); first++) {
        const burin_variant *variant = &burin_variants[*first];
        match.rule = &burin_rules[variant->rule];
        if (!is_candidate(w, ref, *first, prefilter) ||
            !burin_match_pattern(&match, &burin_terms[variant->pattern]) ||
            !burin_condition_holds(&match) || !burin_is_permitted(&match) ||
            !burin_is_profitable(&match, 0))
            continue;
        const burin_ref value = fire(&match);
        if (value)
            return value;
        match.pattern = NULL;
    }
    return 0;
}

static burin_ref try_leaf(burin_walk *w, burin_ref ref, const uint16_t *leaf, uint64_t prefilter)
{
    const uint16_t *end = leaf + 1 + leaf[0];
    for (const uint16_t *variant = leaf + 1; variant != end; variant++)
        if (is_candidate(w, ref, *variant, prefilter))
            return try_variants(w, ref, prefilter, variant, end);
    return 0;
}

static burin_ref try_tree(burin_walk *w, burin_ref ref, unsigned tree)
{
    const burin_algebra *algebra = w->rewriter.state;
    burin_operand_outlines operands;
    burin_outline_operands(w->m, algebra->outlines, ref, &operands);
    const uint16_t *leaf = find_leaf(tree, operands.of);
    const burin_ref better = leaf ? try_leaf(w, ref, leaf, burin_prefilter_bits(&operands)) : 0;
    if (BURIN_HAS_ALL_FAST_PATHS && !better)
        burin_keep_outline(w->m, algebra->outlines, ref, &operands);
    return better;
}

/* True if the operands' keys lead to no rule that the module allows. They cost far less than
 * outlines, which pays where that is the usual answer: for extracts, and after the early phase. */
static bool is_hopeless(burin_walk *w, burin_ref ref, unsigned tree)
{
    const burin_module *m = w->m;
    const burin_algebra *algebra = w->rewriter.state;
    while (tree && burin_rule_nodes[tree] != BURIN_LEAF) {
        const uint16_t *node = &burin_rule_nodes[tree];
        const burin_ref operand =
            node[0] < burin_arg_count(m, ref) ? burin_arg(m, ref, node[0]) : 0;
        tree = branch_for(node,
                          burin_is_ref(operand) ? burin_key_of(m, algebra->outlines, operand) : 0);
    }
    for (unsigned i = 0; tree && i < burin_rule_nodes[tree + 1]; i++)
        if (is_allowed(w, burin_rule_nodes[tree + 2 + i]))
            return false;
    return true;
}

static burin_ref rewrite(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_algebra *algebra = w->rewriter.state;
    const burin_op op = burin_op_of(m, ref);
    const bool is_arithmetic = burin_op_table[op].signature != NULL;
    const unsigned tree = algebra->trees[burin_rule_roots[is_arithmetic ? burin_rule_op(op) : op]];
    const bool tidies = is_arithmetic && algebra->phase == BURIN_PHASE_EARLY &&
                        !burin_has_flag(m, ref, BURIN_INVARIANT);
    if (!tidies && (!tree || (BURIN_HAS_ALL_FAST_PATHS && is_hopeless(w, ref, tree))))
        return 0;
    const burin_type_info info = burin_value_info(m, ref);
    if (!burin_is_viewable(info) || info.bits & algebra->skipped_widths || burin_failed(m))
        return 0;
    const burin_ref better = tidies ? burin_tidy_operands(w, algebra, ref) : 0;
    return better || !tree ? better : try_tree(w, ref, tree);
}

bool burin_walk_with_rules(burin_pass_context *c, unsigned sub_passes, burin_algebra algebra)
{
    burin_module *m = c->m;
    const burin_arena_mark mark = m->scratch->top;
    algebra.trees = burin_rule_trees[!algebra.features][algebra.phase];
    /* The extra room is for the instructions that the walk will create. */
    const uint32_t nodes = m->count + m->count / 2 + 4 * BURIN_MAX_RULE_INSTRUCTIONS;
    algebra.counted_nodes = nodes;
    algebra.uses = burin_arena_zeroed(m->scratch, nodes, sizeof *algebra.uses);
    algebra.outlines =
        (burin_outlines){burin_arena_zeroed(m->scratch, nodes, sizeof(burin_outline)), nodes};
    const bool changed =
        !burin_failed(m) && burin_walk_module(c, sub_passes, (burin_rewriter){rewrite, &algebra});
    burin_arena_release(m->scratch, mark);
    return changed;
}
