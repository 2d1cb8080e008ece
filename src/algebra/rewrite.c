/* Takes an instruction down its decision tree, and applies the first rule there that fires. */
#include "algebra/algebra.h"

/* How many rules may fire for one instruction of the input, those for what they make included. So
 * rewriting ends, in linear time and at a bounded depth, even if two rules undo each other. */
enum { FUEL = 32 };

/* The number of variants in the leaf, and then those; or NULL. */
static const uint16_t *find_leaf(const burin_module *m, unsigned tree, burin_ref ref)
{
    while (tree && burin_rule_nodes[tree] != BURIN_LEAF) {
        const uint16_t *node = &burin_rule_nodes[tree];
        const bool exists = node[0] < burin_arg_count(m, ref);
        const burin_op key = exists ? burin_key_of(m, burin_arg(m, ref, node[0])) : BURIN_OP_NONE;
        const uint16_t *edge = node + 2;
        const uint16_t *otherwise = edge + 2 * (size_t)node[1];
        while (edge != otherwise && *edge != key)
            edge += 2;
        tree = edge[edge != otherwise];
    }
    return tree ? &burin_rule_nodes[tree + 1] : NULL;
}

static bool suits_target(const burin_rule *rule, uint64_t features)
{
    return !(rule->needs & ~features) && !(rule->shuns & features);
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
    burin_note_replacement(match->m, algebra, match->root, value);
    if (match->m->rule_firings)
        match->m->rule_firings[match->rule - burin_rules]++;
    return value;
}

static burin_ref try_variants(burin_walk *w, burin_ref ref, const uint16_t *leaf)
{
    burin_match match;
    match.w = w;
    match.m = w->m;
    match.algebra = w->rewriter.state;
    match.root = ref;
    bool has_views = false;
    for (unsigned i = 1; i <= leaf[0] && !burin_failed(w->m); i++) {
        const burin_variant *variant = &burin_variants[leaf[i]];
        match.rule = &burin_rules[variant->rule];
        if (!suits_target(match.rule, match.algebra->features))
            continue;
        if (!has_views && !burin_view_operands(&match))
            return 0;
        has_views = true;
        if (!burin_match_pattern(&match, &burin_terms[variant->pattern]) ||
            !burin_condition_holds(&match) || !burin_is_permitted(&match))
            continue;
        const burin_ref value = fire(&match);
        if (value)
            return value;
    }
    return 0;
}

/* What was counted for the function before has been freed. */
static void start_instruction(const burin_walk *w, burin_algebra *algebra)
{
    const burin_ref body = w->open.items[0].opener;
    algebra->fuel = FUEL;
    if (algebra->body == body)
        return;
    algebra->body = body;
    algebra->has_counts = algebra->has_tried_counting = false;
}

static burin_ref rewrite(burin_walk *w, burin_ref ref)
{
    burin_module *m = w->m;
    burin_algebra *algebra = w->rewriter.state;
    const burin_type_info info = burin_value_info(m, ref);
    if (!burin_is_viewable(info) || info.bits & algebra->skipped_widths || burin_failed(m))
        return 0;
    if (!algebra->depth)
        start_instruction(w, algebra);
    burin_ref better =
        algebra->phase == BURIN_PHASE_EARLY ? burin_tidy_operands(w, algebra, ref) : 0;
    if (better || !algebra->fuel)
        return better;
    const unsigned tree = burin_rule_trees[algebra->phase][burin_rule_op(burin_op_of(m, ref))];
    const uint16_t *leaf = find_leaf(m, tree, ref);
    return leaf ? try_variants(w, ref, leaf) : 0;
}

bool burin_walk_with_rules(burin_module *m, unsigned ingredients, burin_algebra algebra)
{
    return burin_walk_module(m, ingredients, (burin_rewriter){rewrite, &algebra});
}
