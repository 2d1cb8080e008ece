/* The forward walk, and the state that its sub-passes share. It sees each definition before its
 * uses, and each edge before its label, so one walk does what separate passes would need many
 * rounds for.
 *
 * Markers are numbered in order before it starts: a marker's mark is the index of its label. The
 * index of the latest marker is the walk's "clock", and a value's mark says when it was defined.
 * The "trail" is an undo log of assignments to promoted variables. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_SIMPLIFY_H
#define BURIN_PASSES_OPT_SIMPLIFY_SIMPLIFY_H

#include "analysis/alias.h"
#include "ir/ir.h"
#include "passes/context.h"

enum burin_sub_pass {
    BURIN_VARS_TO_SSA = 1 << 0,
    BURIN_COPY_PROP = 1 << 1,
    BURIN_OPT_DEREF = 1 << 2,
    BURIN_CONSTANT_FOLD = 1 << 3,
    BURIN_OPT_UNDEF = 1 << 4,
    BURIN_CSE = 1 << 5,
    BURIN_REMOVE_PHIS = 1 << 6,
    BURIN_DEAD_CF = 1 << 7,
    BURIN_KNOWN_CONDITIONS = 1 << 8,
    BURIN_COPY_PROP_VARS = 1 << 9,
    BURIN_DEAD_WRITES = 1 << 10,
    BURIN_COMBINE_STORES = 1 << 11,
    BURIN_ALL_SUB_PASSES = (1 << 12) - 1,
    /* Extends the known conditions, for opt-if and at machine level. */
    BURIN_OPPOSITE_CONDITIONS = 1 << 12,
    BURIN_VALUE_SUB_PASSES = BURIN_COPY_PROP | BURIN_CONSTANT_FOLD | BURIN_CSE | BURIN_REMOVE_PHIS,
    BURIN_MEMORY_SUB_PASSES = BURIN_COPY_PROP_VARS | BURIN_DEAD_WRITES | BURIN_COMBINE_STORES,
};

typedef struct burin_label {
    uint32_t edges; /* The latest edge into it, or 0. */
    uint32_t scope; /* A value on such an edge is in scope at the label if its mark is less. */

    /* The lengths to which these lists are cut back at this label. */
    uint32_t trail, numbered, remembered, conditions;

    uint32_t stores;  /* The length of `stores` when the scan reached this label. */
    uint32_t written; /* An opener: the modes of memory that its construct may write. */

    /* What the scan found, without back edges. */
    burin_ref marker;
    uint32_t jumps;        /* To this label. */
    uint32_t jumps_before; /* To any label, before this one. */
} burin_label;

typedef struct burin_edge {
    burin_ref ref;
    uint32_t previous;
    uint32_t first_change, change_count; /* How the variables differ from the construct's start. */
} burin_edge;

/* A construct that the walk is inside. */
typedef struct burin_frame {
    burin_ref opener, closer; /* `closer` ends the current region. */
    uint32_t trail, accesses; /* Their lengths at the start of that region. */
} burin_frame;

typedef struct burin_variable {
    burin_ref var;
    burin_ref value;     /* Its current value; 0 if undefined. */
    uint32_t logged_at;  /* Its last entry in the trail, from 1. */
    uint32_t born, dies; /* Its live range, by the clock. */
    uint32_t slot;       /* Scratch. */
    burin_ref region;    /* If its first access is a whole store: that region's closer. */
    uint32_t first_store;
    uint32_t stored_at; /* By the clock. */
    uint32_t declared;  /* Its last declaration to a debugger, from 1. */
    uint32_t accesses, whole_accesses;
    bool stays_in_memory;
    bool gained_known_path, has_dynamic_path; /* What the walk found of its dynamic derefs. */
} burin_variable;

typedef struct burin_declaration {
    burin_ref ref;
    uint32_t previous; /* Of the same variable, from 1. */
} burin_declaration;

/* In the trail, the value that an assignment overwrote. On an edge, the variable's value. */
typedef struct burin_binding {
    uint32_t variable;
    burin_ref value;
    uint32_t logged_at;
} burin_binding;

typedef struct burin_numbered {
    burin_ref ref;
    uint32_t hash, previous; /* In its bucket, from 1. */
} burin_numbered;

typedef struct burin_condition {
    burin_ref value;
    bool holds;
} burin_condition;

typedef struct burin_access {
    burin_ref pointer; /* 0 once the access is removed. */
    burin_ref value;   /* 0 once that is out of scope. */
    burin_ref store;   /* 0 for a load. */
    uint32_t previous; /* In its chain, from 1. */
    burin_lead lead;
} burin_access;

typedef struct burin_chain {
    burin_ref root;
    uint32_t last; /* Its latest access. */
} burin_chain;

enum { BURIN_MODE_COUNT = 10 };

typedef struct burin_walk burin_walk;

/* An extra sub-pass for values, which the caller supplies. It must pass each instruction that it
 * builds to burin_simplify_value(). */
typedef struct burin_rewriter {
    burin_ref (*rewrite)(burin_walk *w, burin_ref ref);
    void *state;
} burin_rewriter;

struct burin_walk {
    burin_pass_context *c;
    burin_module *m;
    unsigned sub_passes;
    burin_rewriter rewriter;
    bool changed;
    bool has_late_forwards; /* Something was replaced after its uses were walked. */
    uint32_t clock;
    BURIN_VECTOR(burin_label) labels;
    BURIN_VECTOR(burin_edge) edges; /* Item 0 is unused. */
    BURIN_VECTOR(burin_frame) open;

    /* vars-to-ssa */
    BURIN_VECTOR(burin_variable) variables;
    bool keeps_variables;          /* Some stay in memory. */
    BURIN_VECTOR(uint32_t) stores; /* The variables that loops store to. */
    BURIN_VECTOR(burin_binding) trail, changes;
    BURIN_VECTOR(burin_declaration) declarations;

    /* cse */
    BURIN_VECTOR(burin_numbered) numbered;
    uint32_t *buckets;
    uint32_t bucket_count;

    /* opt-if */
    BURIN_VECTOR(burin_condition) conditions;

    /* The log of memory. Accesses are counted from 1. */
    uint32_t modes, robust_modes;
    BURIN_VECTOR(burin_access) accesses;
    BURIN_VECTOR(uint32_t) remembered; /* Those whose values are in scope. */
    burin_chain *chains;               /* A hash table. */
    uint32_t chain_slots, chain_count;
    uint32_t common_chain;
    uint32_t horizons[BURIN_MODE_COUNT]; /* For each mode: the last access before a clobber. */
    uint32_t last_exit; /* The last access before a possible exit or untracked read. */
};

static inline burin_label *burin_label_of(const burin_walk *w, burin_ref marker)
{
    return &w->labels.items[burin_at(w->m, marker)->mark];
}

#define burin_for_edges(edge, w, label)                                                            \
    for (const burin_edge *edge = &(w)->edges.items[burin_label_of(w, label)->edges];              \
         (edge) != (w)->edges.items; (edge) = &(w)->edges.items[(edge)->previous])

/* simplify.c */
/* Runs the forward walk over every function. `sub_passes` is a set of burin_sub_pass, and
 * `rewriter` may be all zeros. Returns true if anything changed. */
bool burin_walk_module(burin_pass_context *c, unsigned sub_passes, burin_rewriter rewriter);

/* Simplifies an instruction whose operands have been walked. Returns its replacement, or the
 * instruction itself. */
burin_ref burin_simplify_value(burin_walk *w, burin_ref ref);

/* The sub-passes for values. Each returns 0 if it changed nothing, the instruction itself if it
 * rewrote it in place, or else its replacement. */
burin_ref burin_forward_copies(burin_module *m, burin_ref ref);       /* copy_prop.c */
burin_ref burin_fold_composite(burin_pass_context *c, burin_ref ref); /* fold_composites.c */
burin_ref burin_shorten_deref(burin_module *m, burin_ref deref);      /* opt_deref.c */
burin_ref burin_use_constants(burin_pass_context *c, burin_ref ref);  /* constant_operands.c */
burin_ref burin_exploit_undef(burin_module *m, burin_ref ref);        /* opt_undef.c */
/* A fast path: true for most extracts, shuffles and constructs that none of these can improve. */
bool burin_moves_minimally(const burin_module *m, burin_ref ref); /* copy_prop.c */
/* True if the store writes an undef, and can be removed. */
bool burin_stores_nothing(const burin_module *m, burin_ref store);

/* cse.c */
/* Makes an empty value table, for a function of `size` instructions. */
void burin_start_numbering(burin_walk *w, uint32_t size);
/* Returns an equivalent instruction that is in scope, or 0. Sets `hash` for
 * burin_remember_value(). */
burin_ref burin_find_equivalent(burin_walk *w, burin_ref ref, uint32_t *hash);
/* Adds an instruction to the value table. */
void burin_remember_value(burin_walk *w, burin_ref ref, uint32_t hash);
/* Removes all but the first `count` entries of the value table. */
void burin_forget_values(burin_walk *w, uint32_t count);

/* known_conditions.c */
/* Remembers that `condition` equals `holds` for the rest of the region. */
void burin_learn_condition(burin_walk *w, burin_ref condition, bool holds);
/* Replaces that operand of `ref` by a constant, if it is a known condition. */
void burin_use_known_condition(burin_walk *w, burin_ref ref, uint32_t operand);

/* memory_log.c */
/* Returns the load's value if that is known. Otherwise logs the load, and returns 0. `is_fixed` is
 * what burin_loads_fixed_state() says of it. */
burin_ref burin_log_load(burin_walk *w, burin_ref load, bool is_fixed);
/* Logs a store, after merging or removing earlier ones. */
void burin_log_store(burin_walk *w, burin_ref store);
/* Updates the log for any other instruction that may access memory or leave the function. */
void burin_log_effects(burin_walk *w, burin_ref ref);
/* Forgets the contents of memory in these modes. */
void burin_clobber(burin_walk *w, unsigned modes);
/* Forgets the values of all but the first `count` accesses in `remembered`, which leave scope. */
void burin_forget_accesses(burin_walk *w, uint32_t count);

/* remove_phis.c */
/* Replaces each of the label's params that has only one possible value. */
void burin_remove_trivial_params(burin_walk *w, burin_ref label);

/* dead_cf.c */

/* Turns an `if` or `switch` whose path is known into a block. */
void burin_resolve_branch(burin_walk *w, burin_ref opener);
/* Folds a conditional jump whose condition is constant. Returns false if it removed the jump. */
bool burin_resolve_jump_if(burin_walk *w, burin_ref jump);
/* Replaces a block by its contents. Returns false if it has an early exit, and so must stay. */
bool burin_dissolve_block(burin_walk *w, burin_ref end);
/* Turns a loop that never repeats into blocks. */
void burin_unwrap_loop(burin_walk *w, burin_ref loop);
/* Replaces the code after a label that no edge reaches by `unreachable`. */
void burin_empty_region(burin_walk *w, burin_ref label);

/* scan.c */
/* Numbers the markers, and finds the variables that can be promoted. Returns the function's size.
 */
uint32_t burin_scan_for_walk(burin_walk *w, burin_ref func);

/* After the scan, the mark of a pointer into a local is the variable's index with these bits. */
#define BURIN_MARK_VARIABLE (UINT32_C(1) << 31)
#define BURIN_MARK_DYNAMIC (UINT32_C(1) << 30) /* It has an index that is not known. */

/* Returns the local variable that `pointer` points into, or NULL. */
static inline burin_variable *burin_variable_of(const burin_walk *w, burin_ref pointer)
{
    const burin_inst *inst = burin_at(w->m, pointer);
    /* One comparison tests that the bit is set and that the node is not global. */
    const bool is_marked = inst->mark / BURIN_MARK_VARIABLE > (inst->flags & BURIN_GLOBAL);
    return is_marked ? &w->variables.items[inst->mark % BURIN_MAX_NODES] : NULL;
}

/* promotion_cost.c */
typedef struct burin_timed_store {
    uint32_t variable, clock;
} burin_timed_store;

/* Sets `stays_in_memory` on the variables whose phis would cost too much. `stores` are in program
 * order, and `size` is the function's number of instructions. */
void burin_limit_promotion(burin_walk *w, const burin_timed_store *stores, uint32_t count,
                           uint32_t size);

/* vars_to_ssa.c */
/* If the instruction declares, indexes or accesses a promoted variable, rewrites it and returns
 * true. */
bool burin_promote(burin_walk *w, burin_ref ref);
/* The same, for a load or a store that is known to access one. */
void burin_promote_access(burin_walk *w, burin_ref ref, burin_variable *variable);
/* Asks for another round if a variable that stayed in memory no longer has to. */
void burin_review_variables(const burin_walk *w);
/* Gives a loop a param for each live variable that it stores to. */
void burin_carry_variables(burin_walk *w, burin_ref loop);
/* Saves the variables that have changed on a forward edge, or appends their values to a back
 * edge. */
void burin_send_variables(burin_walk *w, burin_edge *edge);
/* Undoes assignments until the trail has `count` entries. */
void burin_restore_variables(burin_walk *w, uint32_t count);
/* Gives a label a param for each variable that some edge into it has changed. */
void burin_merge_variables(burin_walk *w, burin_ref label);

#endif
