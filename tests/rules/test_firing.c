/* Makes examples of every rule, in each order of operands and at each width. The rule must fire on
 * one; wherever it does, rewriting must settle and the interpreter must find no difference.
 *
 *     test_rules_firing FOLDER [RULE]
 *
 * One result for each rule is left in the folder as SPIR-V, for spirv-val. */
#include "example.h"
#include "interp/verify/verify.h"
#include "ir/validate.h"
#include "passes/opt/algebra/algebra.h"
#include "straight_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SEARCH = 3000, LATER_SEARCH = 6, MAX_WALKS = 6, WIDTH_CHOICES = 64 };

typedef struct bench {
    burin_context *before, *after;
    burin_target target;
    uint64_t *firings;
    const char *folder;
    unsigned examples, failures;
} bench;

static bool tree_has(unsigned tree, unsigned variant)
{
    const uint16_t *node = &burin_rule_nodes[tree];
    if (!tree)
        return false;
    for (unsigned i = 0; i < node[1]; i++)
        if (node[0] == BURIN_LEAF ? node[2 + i] == variant : tree_has(node[3 + 2 * i], variant))
            return true;
    return node[0] != BURIN_LEAF && tree_has(node[2 + 2 * node[1]], variant);
}

static bool is_in_phase(unsigned variant, burin_phase phase)
{
    const burin_term *root = &burin_terms[burin_variants[variant].pattern];
    const unsigned op = root->form == BURIN_FORM_OPERATION ? root->code
                        : root->form == BURIN_FORM_VEC     ? BURIN_OP_CONSTRUCT
                                                           : BURIN_OP_EXTRACT;
    return tree_has(burin_rule_trees[0][phase][burin_rule_roots[op]], variant);
}

static void fail(bench *b, example_options given, const char *fault)
{
    const char *text = NULL;
    size_t length = 0;
    printf("%s: %s\n", burin_rule_names[given.variant->rule], fault);
    if (!b->failures++ && burin_store_text(b->after, &text, &length) == BURIN_OK)
        printf("%s\nbecame\n%s", strstr(example_of(given), "func"), strstr(text, "func"));
}

/* A rule that names no freedom must fire without any. */
static bool fires(bench *b, example_options given, burin_algebra algebra)
{
    if (!parse(b->after, "%s", example_of(given)))
        return false;
    burin_pass_context *c = burin_pass_context_of(b->after);
    c->exact_floats = !burin_rules[given.variant->rule].freedoms;
    c->target = &b->target;
    c->has_target = true;
    c->rule_firings = b->firings;
    b->firings[given.variant->rule] = 0;
    burin_walk_with_rules(c, 0, algebra);
    return b->firings[given.variant->rule] > 0;
}

static void check_result(bench *b, example_options given, burin_algebra algebra,
                         burin_equivalence equivalence)
{
    burin_module *m = burin_module_of(b->after);
    burin_ref culprit = 0;
    unsigned walks = 0;
    while (walks < MAX_WALKS && burin_walk_with_rules(burin_pass_context_of(b->after), 0, algebra))
        walks++;
    b->examples++;
    if (walks == MAX_WALKS) {
        fail(b, given, "rewriting does not settle");
    } else if (!burin_validate(m, &culprit) || !parse(b->before, "%s", example_of(given))) {
        fail(b, given, burin_context_message(b->after));
    } else {
        const burin_verify_options how = {
            .equivalence = equivalence, .trials = 3, .seed = given.seed};
        const burin_verdict verdict = burin_verify_modules(burin_module_of(b->before), m, &how);
        if (verdict.answer == BURIN_DIFFERENT || !verdict.trials)
            fail(b, given, verdict.text);
    }
}

/* Debian 12's spirv-val predates ffma. */
static void keep_spirv(bench *b, example_options given)
{
    const uint32_t *words = NULL;
    size_t count = 0;
    if (burin_store_spirv(b->after, &words, &count) != BURIN_OK) {
        fail(b, given, burin_context_message(b->after));
    } else if (!burin_may_contain(burin_module_of(b->after), BURIN_OP_FFMA)) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%u.spv", b->folder, given.variant->rule);
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(words, sizeof *words, count, file) != count || fclose(file) != 0)
            fail(b, given, "its result cannot be saved");
    }
}

/* The same again with mixed signedness, and on a target with features at random. */
static void check_variations(bench *b, example_options given, burin_algebra algebra, bool keeps)
{
    const burin_rule *rule = &burin_rules[given.variant->rule];
    uint64_t state = given.seed + given.variant->pattern;
    given.signs = next_random(&state);
    fires(b, given, algebra);
    check_result(b, given, algebra, rule->freedoms ? BURIN_SAME_FLOATS : BURIN_SAME_BITS);
    if (keeps)
        keep_spirv(b, given);
    algebra.features |= next_random(&state) & ~burin_feature_sets[rule->excludes] &
                        ~BURIN_FEATURE_BIT(LOOSE_CONVERSIONS);
    fires(b, given, algebra);
    check_result(b, given, algebra, BURIN_SAME_ROUNDED);
}

/* Each variant and each choice of widths comes up at least once. */
static bool check_rule(bench *b, const burin_variant *first, unsigned variants, burin_phase phase)
{
    const burin_rule *rule = &burin_rules[first->rule];
    const burin_algebra algebra = {.phase = phase, .features = burin_feature_sets[rule->needs]};
    unsigned choices[WIDTH_CHOICES];
    unsigned count = 0;
    for (unsigned choice = 0; choice < WIDTH_CHOICES; choice++)
        if (rule->widths >> choice & 1)
            choices[count++] = choice;

    uint64_t seed = first->rule;
    bool has_fired = false;
    for (unsigned i = 0; count && (i < variants || i < count); i++) {
        example_options given = {first + i % variants, choices[count - 1 - i % count], seed, 0};
        unsigned tries = has_fired ? LATER_SEARCH : FIRST_SEARCH;
        for (; tries && !fires(b, given, algebra); tries--)
            given.seed = next_random(&given.seed);
        if (!tries)
            continue;
        check_result(b, given, algebra, rule->freedoms ? BURIN_SAME_FLOATS : BURIN_SAME_BITS);
        check_variations(b, given, algebra, !has_fired);
        has_fired = true;
        seed = rule->condition ? given.seed : next_random(&seed);
    }
    return has_fired;
}

static bool fires_in_its_phases(bench *b, unsigned first, unsigned variants)
{
    bool has_fired = false;
    for (burin_phase phase = 0; phase < BURIN_PHASE_COUNT; phase++) {
        if (!is_in_phase(first, phase))
            continue;
        if (!check_rule(b, &burin_variants[first], variants, phase))
            return false;
        has_fired = true;
    }
    return has_fired;
}

int main(int count, char **arguments)
{
    bench b = {.before = burin_context_create(NULL),
               .after = burin_context_create(NULL),
               .target = burin_plain_vulkan,
               .firings = calloc(burin_rule_count, sizeof(uint64_t)),
               .folder = count > 1 ? arguments[1] : "."};
    b.target.all_operations = true;
    for (unsigned first = 0, end = 0; b.firings && first < burin_variant_count; first = end) {
        const unsigned rule = burin_variants[first].rule;
        while (end < burin_variant_count && burin_variants[end].rule == rule)
            end++;
        if (count > 2 && strcmp(arguments[2], burin_rule_names[rule]) != 0)
            continue;
        if (!fires_in_its_phases(&b, first, end - first)) {
            printf("%s: it never fires\n", burin_rule_names[rule]);
            b.failures++;
        }
    }
    printf("%u rules, %u examples, %u failures\n", burin_rule_count, b.examples, b.failures);
    free(b.firings);
    burin_context_destroy(b.before);
    burin_context_destroy(b.after);
    return b.failures || !b.examples;
}
