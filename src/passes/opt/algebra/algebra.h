/* The rules as an ingredient of the forward walk, and what their parts share. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_ALGEBRA_H
#define BURIN_PASSES_OPT_ALGEBRA_ALGEBRA_H

#include "ir/arith/evaluate.h"
#include "passes/context.h"
#include "passes/opt/algebra/rules.h"
#include "passes/opt/algebra/view.h"
#include "passes/opt/simplify/simplify.h"

enum { BURIN_MAX_MATCHED = 24, BURIN_ALL_WIDTHS = 8 | 16 | 32 | 64 };

/* What a module allows. It is worked out when a rule first matches. */
typedef struct burin_survey {
    bool is_done, has_sought_nan_tests;
    bool has_fast_math_flags; /* In place of NoContraction, which it may not use. */
    uint8_t stages;
    uint8_t freedoms;                     /* Before float controls. */
    uint8_t integer_widths, float_widths; /* That it may compute with. */
} burin_survey;

/* The state of one walk. */
typedef struct burin_algebra {
    burin_phase phase;
    uint64_t features;
    uint8_t skipped_widths; /* Of roots. */
    const uint16_t *trees;  /* For each operation. */
    burin_survey survey;
    unsigned depth, fuel;

    burin_ref body;  /* Of the last function in which a rule asked for counts. */
    bool has_counts; /* For that function. */
    uint8_t *uses;
    uint32_t counted_records; /* Those made later are not in `uses`. */
} burin_algebra;

/* An instruction that a pattern has matched. */
typedef struct burin_matched {
    burin_ref ref;
    burin_ref via;  /* The operand that led to it, which may be a shuffle of it; or 0. */
    uint8_t parent; /* The root is its own. */
    uint8_t visits; /* A pattern may come to one instruction by several ways. */
    bool is_once;
} burin_matched;

typedef struct burin_match {
    burin_walk *w;
    burin_module *m;
    burin_algebra *algebra;
    const burin_rule *rule;
    burin_ref root;
    burin_view root_view, operands[BURIN_MAX_OPERANDS]; /* All its rules share these. */

    uint8_t widths[BURIN_MAX_RULE_WIDTHS], lanes[BURIN_MAX_RULE_LANE_COUNTS]; /* Or 0. */
    uint8_t bound;                                                            /* A set. */
    uint8_t matched_count;
    burin_view variables[BURIN_MAX_RULE_VARIABLES];
    burin_matched matched[BURIN_MAX_MATCHED];

    /* What new instructions inherit. */
    uint16_t flags;
    burin_ref decorations;
} burin_match;

static inline unsigned burin_size_in(const uint8_t *variables, unsigned size)
{
    return size < BURIN_SIZE_VARIABLE ? size : variables[size - BURIN_SIZE_VARIABLE];
}

/* rewrite.c */
/* A forward walk with these ingredients, and the rules of a phase. */
bool burin_walk_with_rules(burin_pass_context *c, unsigned ingredients, burin_algebra algebra);

/* match.c */
/* False if an operand is of a type that rules do not work on. */
bool burin_view_operands(burin_match *match);
bool burin_match_pattern(burin_match *match, const burin_term *pattern);

/* compute.c */
/* The lanes of a term that is known when its rule fires. False if they have no certain value. */
bool burin_compute(const burin_match *match, const burin_term *term, burin_view *view);
bool burin_condition_holds(const burin_match *match);
uint64_t burin_literal_bits(const burin_match *match, const burin_term *literal);

/* permission.c */
/* Do the module and the matched instructions allow the rule? Sets what the new ones inherit. */
bool burin_is_permitted(burin_match *match);
bool burin_may_compute_with(const burin_match *match, unsigned kind, unsigned bits);
/* May the replacement hold this operation, with this first operand? */
bool burin_may_form(const burin_match *match, burin_op op, const burin_view *first);

/* uses.c */
bool burin_make_room_for_uses(const burin_module *m, burin_algebra *algebra);
/* Counts, if it has not yet. False while the counts would mean nothing. */
bool burin_has_counts(const burin_walk *w, burin_algebra *algebra);
unsigned burin_uses_of(const burin_algebra *algebra, burin_ref value);
/* Is it worth replacing the match by this many instructions? */
bool burin_is_profitable(const burin_match *match, unsigned added);
void burin_note_new_uses(const burin_walk *w, burin_ref user);
void burin_note_change_of_operand(const burin_walk *w, burin_ref old, burin_ref value);
void burin_note_replacement(const burin_walk *w, burin_ref old, burin_ref value);

/* replace.c */
/* Builds the replacement ahead of the root, and returns it; or changes nothing and returns 0. */
burin_ref burin_build_replacement(burin_match *match);

/* operands.c */
/* Drops the casts and splats that no consumer asks for. Returns as any ingredient does. */
burin_ref burin_tidy_operands(burin_walk *w, burin_algebra *algebra, burin_ref ref);

/* SPIR-V 1.4 lets one boolean choose between vectors. */
static inline bool burin_selects_on_scalars(const burin_module *m)
{
    return m->version >= 0x10400;
}

#endif
