/* The algebraic simplifier: applies the rewrite rules as a sub-pass of the forward walk. This is
 * the state that its files share. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_ALGEBRA_H
#define BURIN_PASSES_OPT_ALGEBRA_ALGEBRA_H

#include "ir/arith/evaluate.h"
#include "passes/context.h"
#include "passes/opt/algebra/rules.h"
#include "passes/opt/algebra/view.h"
#include "passes/opt/simplify/simplify.h"

enum { BURIN_MAX_MATCHED = 24, BURIN_ALL_WIDTHS = 8 | 16 | 32 | 64 };

/* What a module allows rules to do. It is computed when a rule is first tried. */
typedef struct burin_rule_permissions {
    bool is_done, has_checked_nan_tests;
    bool has_fast_math_flags; /* Such a module may not use NoContraction. */
    uint8_t stages;
    uint8_t freedoms;                     /* Before float controls. */
    uint8_t integer_widths, float_widths; /* The widths that it may compute with. */
} burin_rule_permissions;

/* The latest answers of range analysis, by component. Rules in one leaf ask of the same value. */
typedef struct burin_recent_ranges {
    burin_ref integer, real;
    burin_bounds bounds;
    unsigned facts;
} burin_recent_ranges;

/* The state of one walk. */
typedef struct burin_algebra {
    burin_phase phase;
    uint64_t features;
    uint8_t skipped_widths; /* Instructions of these widths are not rewritten. */
    const uint16_t *trees;  /* By burin_rule_roots. */
    burin_rule_permissions permissions;
    unsigned depth, fuel;
    burin_outlines outlines;
    burin_recent_ranges ranges[BURIN_MAX_COMPONENTS];

    burin_ref body;  /* Of the last function for which a rule needed use counts. */
    bool has_counts; /* For that function. */
    uint8_t *uses;
    uint32_t counted_nodes; /* Those made later are not in `uses`. */
} burin_algebra;

/* An instruction that a pattern has matched. */
typedef struct burin_matched {
    burin_ref ref;
    burin_ref via;  /* The operand that led to it, which may be a shuffle of it; or 0. */
    uint8_t parent; /* The index of its user. The root is its own parent. */
    uint8_t visits; /* A pattern may come to one instruction by several ways. */
    bool is_once;
} burin_matched;

typedef struct burin_match {
    burin_walk *w;
    burin_module *m;
    burin_algebra *algebra;
    const burin_rule *rule;
    burin_ref root;
    burin_view root_view,
        operands[BURIN_MAX_OPERANDS]; /* Computed once for all the root's rules. */

    /* The pattern last tried, or NULL. The next rule often has the same one. */
    const burin_term *pattern;
    bool fits_pattern;

    uint8_t widths[BURIN_MAX_RULE_WIDTHS],
        components[BURIN_MAX_RULE_COMPONENT_COUNTS]; /* 0 if not bound. */
    uint8_t bound;                                   /* A bit for each bound variable. */
    uint8_t matched_count;
    burin_view variables[BURIN_MAX_RULE_VARIABLES];
    burin_matched matched[BURIN_MAX_MATCHED];

    /* What new instructions inherit. */
    uint16_t flags;
    burin_ref decorations;
} burin_match;

/* Returns a term's width or component count, looking it up in `variables` if it is a variable. */
static inline unsigned burin_size_in(const uint8_t *variables, unsigned size)
{
    return size < BURIN_SIZE_VARIABLE ? size : variables[size - BURIN_SIZE_VARIABLE];
}

/* rewrite.c */
/* Runs the forward walk with these sub-passes and the rules of one phase. Returns true if anything
 * changed. */
bool burin_walk_with_rules(burin_pass_context *c, unsigned sub_passes, burin_algebra algebra);

/* match.c */
/* Computes the views of the root and its operands. Returns false if rules cannot work on an
 * operand's type. */
bool burin_view_operands(burin_match *match);
/* Matches the root against a pattern of the current rule, and binds its variables. Returns true on
 * success. */
bool burin_match_pattern(burin_match *match, const burin_term *pattern);

/* recent_ranges.c */
/* Range analysis of one component of a value, which remembers its latest answers. */
burin_bounds burin_recent_bounds(const burin_module *m, burin_algebra *algebra, burin_ref value,
                                 unsigned component);
unsigned burin_recent_facts(const burin_module *m, burin_algebra *algebra, burin_ref value,
                            unsigned component);
/* False if too little is known of the root's operands for the variant. That is cheaper to find
 * before matching, and is why most rules that need a range fail. */
bool burin_has_range_for(const burin_module *m, burin_algebra *algebra, burin_ref root,
                         const burin_variant *variant);

/* compute.c */
/* Evaluates a constant term into `view`. Returns false if its value is not certain. */
bool burin_compute(const burin_match *match, const burin_term *term, burin_view *view);
/* True if the rule has no `:if`, or it holds in every component. */
bool burin_condition_holds(const burin_match *match);
/* Returns the bits of a literal term at the width that was matched. */
uint64_t burin_literal_bits(const burin_match *match, const burin_term *literal);

/* permission.c */
/* False if the target or the module rules the rule out, whatever it matches. Ask this first. */
bool burin_module_allows(const burin_pass_context *c, burin_algebra *algebra,
                         const burin_rule *rule);
/* True if the matched instructions allow the rule. Sets the flags and decorations that
 * new instructions inherit. */
bool burin_is_permitted(burin_match *match);
/* True if the module's capabilities allow arithmetic on this class and width. */
bool burin_may_compute_with(const burin_match *match, unsigned kind, unsigned bits);
/* True if the replacement may contain this operation, with this first operand. */
bool burin_may_form(const burin_match *match, burin_op op, const burin_view *first);

/* uses.c */
/* Counts the current function's uses, unless that is done. Returns false while mem2reg would make
 * the counts misleading. */
bool burin_has_counts(const burin_walk *w, burin_algebra *algebra);
/* Returns a value's use count, which saturates at 255. */
unsigned burin_uses_of(const burin_algebra *algebra, burin_ref value);
/* True if it is worth replacing the matched instructions by `added` new ones. */
bool burin_is_profitable(const burin_match *match, unsigned added);
/* These update the counts for a new instruction, a changed operand and a replaced instruction. */
void burin_count_new_uses(const burin_walk *w, burin_ref user);
void burin_count_operand_change(const burin_walk *w, burin_ref old, burin_ref value);
void burin_count_replacement(const burin_walk *w, burin_ref old, burin_ref value);

/* replace.c */
/* Builds the replacement before the root, and returns it; or changes nothing and returns 0. */
burin_ref burin_build_replacement(burin_match *match);

/* operands.c */
/* Removes redundant casts and splats from the instruction. Returns 0 if it changed nothing, `ref`
 * if it rewrote it in place, or else its replacement. */
burin_ref burin_tidy_operands(burin_walk *w, burin_algebra *algebra, burin_ref ref);

/* SPIR-V 1.4 lets one boolean choose between vectors. */
static inline bool burin_selects_on_scalars(const burin_module *m)
{
    return m->version >= 0x10400;
}

#endif
