/* The tables that gen/rules_to_c.py makes of the .rules files. docs/rules.md describes those. */
#ifndef BURIN_PASSES_OPT_ALGEBRA_RULES_H
#define BURIN_PASSES_OPT_ALGEBRA_RULES_H

#include "analysis/ranges.h"
#include "ir/types.h"
#include "passes/opt/algebra/prefilter.h"
#include "target/target.h"

enum {
    BURIN_MAX_RULE_VARIABLES = 6,
    BURIN_MAX_RULE_INSTRUCTIONS = 24,
    BURIN_MAX_RULE_WIDTHS = 3,
    BURIN_MAX_RULE_COMPONENT_COUNTS = 2,
    /* A term's width or number of components is a variable's index plus this, or else is itself. */
    BURIN_SIZE_VARIABLE = 128,
};

typedef enum burin_phase {
    BURIN_PHASE_EARLY,
    BURIN_PHASE_BEFORE_FMA,
    BURIN_PHASE_LATE,
    BURIN_PHASE_SOURCE_MODS,
    BURIN_PHASE_FLRP,
    BURIN_PHASE_EXPAND,
    BURIN_PHASE_COUNT
} burin_phase;

enum burin_freedom {
    BURIN_FREE_NO_NAN = 1 << 0,
    BURIN_FREE_NO_INF = 1 << 1,
    BURIN_FREE_NO_SIGNED_ZERO = 1 << 2,
    BURIN_FREE_NO_FLUSH = 1 << 3,
    BURIN_FREE_ROUNDING = 1 << 4,
    BURIN_ALL_FREEDOMS = (1 << 5) - 1,
};

enum burin_stage_group {
    BURIN_RULE_STAGE_VERTEX = 1 << 0,
    BURIN_RULE_STAGE_TESSELLATION = 1 << 1,
    BURIN_RULE_STAGE_GEOMETRY = 1 << 2,
    BURIN_RULE_STAGE_FRAGMENT = 1 << 3,
    BURIN_RULE_STAGE_COMPUTE = 1 << 4, /* With tasks and ray tracing. */
    BURIN_RULE_STAGE_MESH = 1 << 5,
};

typedef enum burin_form {
    BURIN_FORM_OPERATION,
    BURIN_FORM_VARIABLE,
    BURIN_FORM_LITERAL,
    BURIN_FORM_VEC,
    BURIN_FORM_LANE,
    BURIN_FORM_SPLAT,
    BURIN_FORM_MOST,
    BURIN_FORM_MAY_SET,
} burin_form;

enum burin_term_mark {
    BURIN_MARK_ONCE = 1 << 0,
    BURIN_MARK_CONST = 1 << 1, /* On an operation: it is worked out when the rule fires. */
    BURIN_MARK_VARYING = 1 << 2,
    BURIN_MARK_NOT_SIGN = 1 << 3,
    BURIN_MARK_LANEWISE = 1 << 4,
};

/* A part of a pattern, a replacement or a condition. */
typedef struct burin_term {
    uint16_t code; /* By its form: an operation, or a variable, literal or component's index. */
    uint8_t width, components;
    uint8_t marks;
    uint8_t facts; /* What range analysis must prove about it. */
    uint8_t form;
    uint8_t kind : 4; /* A burin_class: UINT for either sign, and OTHER for that of the root. */
    uint8_t count : 4;
    uint16_t operands; /* Where they start in burin_term_operands. */
} burin_term;

typedef struct burin_rule_literal {
    uint64_t bits[4]; /* Where the variable is 8, 16, 32 and 64. */
    uint8_t variable;
} burin_rule_literal;

enum burin_rule_trait {
    BURIN_RULE_ALWAYS = 1 << 0,          /* A lowering, which needs no float freedom. */
    BURIN_RULE_EXACT = 1 << 1,           /* What it makes must be exact. */
    BURIN_RULE_WEIGHED = 1 << 2,         /* It may add no more instructions than it frees. */
    BURIN_RULE_KEEPS_PRECISION = 1 << 3, /* What it makes may stay relaxed. */
};

typedef struct burin_rule {
    uint64_t widths; /* A bit for each choice of its widths, which take two bits of index each. */
    uint16_t needs, excludes; /* Target features that must be present, and absent. */
    uint16_t components;      /* Like `widths`, for its numbers of components. */
    uint16_t replacement, condition;
    uint8_t freedoms, barred_stages, traits;
} burin_rule;

/* A rule's pattern, with its operands in one order. */
typedef struct burin_variant {
    uint16_t rule, pattern;
    /* 1 + an operand of the root that must have these float facts or, if there are none, an upper
     * bound; or 0. */
    uint8_t ranged, facts;
} burin_variant;

/* A decision tree is an index into burin_rule_nodes, or 0 for no rules. A node is one of these:
 *
 *     an operand's index, n, n pairs of a key and a tree, the tree for any other key
 *     BURIN_LEAF, n, n variants in the order to try them */
enum { BURIN_LEAF = UINT16_MAX };

extern const unsigned burin_rule_count, burin_variant_count;
extern const burin_rule burin_rules[];
extern const char *const burin_rule_names[];      /* Separate, so that the linker can drop them. */
extern const burin_variant burin_variants[];      /* Those of a rule stand together. */
extern const uint64_t burin_variant_prefilters[]; /* The bits of prefilter.h that each needs. */
extern const uint64_t burin_feature_sets[];       /* Item 0 is empty. */
extern const burin_term burin_terms[];            /* Item 0 is unused. */
extern const uint16_t burin_term_operands[];
extern const burin_rule_literal burin_rule_literals[];
extern const uint16_t burin_rule_nodes[];
/* By operation: its key. And by key: its bit in the prefilter. */
enum { BURIN_CONSTANT_KEY = 1 };
extern const uint8_t burin_rule_keys[BURIN_OP_COUNT];
extern const uint16_t burin_key_bits[];
/* By operation: its column in burin_rule_trees. Column 0 is empty, for those with no rules. */
extern const uint8_t burin_rule_roots[BURIN_OP_COUNT];
/* First with all the rules, and then without those that need a feature of the target. */
extern const uint16_t burin_rule_trees[2][BURIN_PHASE_COUNT][UINT8_MAX + 1];

static inline const burin_term *burin_term_operand(const burin_term *term, unsigned index)
{
    return &burin_terms[burin_term_operands[term->operands + index]];
}

/* 0 to 3 for 8 to 64 bits; 0 for a boolean. */
static inline unsigned burin_width_index(unsigned bits)
{
    return bits / 16 - bits / 64;
}

#endif
