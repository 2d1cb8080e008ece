/* The forward walk, and what its ingredients share. It sees each definition before its uses, and
 * each edge before its label, so one walk does what separate passes would need many rounds for.
 *
 * Markers are numbered in order before it starts: a marker's mark is the index of its label. That
 * is also the walk's clock, and a value's mark says when it was defined. */
#ifndef BURIN_PASSES_OPT_SIMPLIFY_SIMPLIFY_H
#define BURIN_PASSES_OPT_SIMPLIFY_SIMPLIFY_H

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
    BURIN_MEMORY_SUB_PASSES = BURIN_COPY_PROP_VARS | BURIN_DEAD_WRITES | BURIN_COMBINE_STORES,
};

typedef struct burin_label {
    uint32_t edges; /* The last that the walk found into it, or 0. */
    uint32_t scope; /* A value on such an edge is in scope at the label if its mark is less. */

    /* The lengths that these lists go back to here. */
    uint32_t trail, numbered, remembered, conditions;

    uint32_t stores;  /* The length of that list when the scan came by. */
    uint32_t written; /* An opener: the modes of memory that its construct may write. */

    /* What the scan found, without back edges. */
    burin_ref marker;
    uint32_t jumps;        /* To it. */
    uint32_t jumps_before; /* To anywhere. */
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
    burin_ref value;     /* Now; 0 if undefined. */
    uint32_t logged_at;  /* Its last entry in the trail, from 1. */
    uint32_t born, dies; /* By the clock: nothing that it holds matters outside this span. */
    uint32_t slot;       /* Scratch. */
    burin_ref region;    /* If it is first stored whole, the closer of the region where. */
    uint32_t first_store;
    uint32_t unknown_paths; /* How many of its derefs have an index that is not known. */
    uint32_t stored_at;     /* By the clock. */
    uint32_t declared;      /* Its last declaration to a debugger, from 1. */
    uint32_t accesses, whole_accesses;
    bool stays_in_memory;
} burin_variable;

typedef struct burin_declaration {
    burin_ref ref;
    uint32_t previous; /* Of the same variable, from 1. */
} burin_declaration;

/* In the trail, what an assignment overwrote. On an edge, what a variable holds. */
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
} burin_access;

typedef struct burin_chain {
    burin_ref root;
    uint32_t last; /* Of its accesses. */
} burin_chain;

enum { BURIN_MODE_COUNT = 10 };

typedef struct burin_walk burin_walk;

/* One more ingredient for values, from outside. It passes what it emits to burin_simplify_value().
 */
typedef struct burin_rewriter {
    burin_ref (*rewrite)(burin_walk *w, burin_ref ref);
    void *state;
} burin_rewriter;

struct burin_walk {
    burin_pass_context *c;
    burin_module *m;
    unsigned ingredients;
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
    BURIN_VECTOR(uint32_t) remembered; /* Those that are in scope. */
    burin_chain *chains;               /* A hash table. */
    uint32_t chain_slots, chain_count;
    uint32_t common_chain;
    uint32_t horizons[BURIN_MODE_COUNT]; /* The last before anything may have written the mode. */
    uint32_t last_exit; /* The last before control may have left, or anything read. */
};

static inline burin_label *burin_label_of(const burin_walk *w, burin_ref marker)
{
    return &w->labels.items[burin_at(w->m, marker)->mark];
}

#define burin_for_edges(edge, w, label)                                                            \
    for (const burin_edge *edge = &(w)->edges.items[burin_label_of(w, label)->edges];              \
         (edge) != (w)->edges.items; (edge) = &(w)->edges.items[(edge)->previous])

/* simplify.c */
bool burin_walk_module(burin_pass_context *c, unsigned ingredients, burin_rewriter rewriter);

/* Improves an instruction whose operands have been walked, and returns what stands for it. */
burin_ref burin_simplify_value(burin_walk *w, burin_ref ref);

/* An ingredient for values returns 0 to leave the instruction alone, the instruction itself if it
 * rewrote that, or its replacement. */
burin_ref burin_forward_copies(burin_module *m, burin_ref ref);       /* copy_prop.c */
burin_ref burin_fold_composite(burin_pass_context *c, burin_ref ref); /* fold_composites.c */
burin_ref burin_shorten_deref(burin_module *m, burin_ref deref);      /* opt_deref.c */
burin_ref burin_use_constants(burin_pass_context *c, burin_ref ref);  /* constant_operands.c */
burin_ref burin_exploit_undef(burin_module *m, burin_ref ref);        /* opt_undef.c */
bool burin_stores_nothing(const burin_module *m, burin_ref store);

/* cse.c */
/* An earlier instruction with the same value, or 0. */
burin_ref burin_find_equivalent(burin_walk *w, burin_ref ref, uint32_t *hash);
void burin_remember_value(burin_walk *w, burin_ref ref, uint32_t hash);
void burin_forget_values(burin_walk *w, uint32_t count);

/* known_conditions.c */
/* `condition` is known to be `holds` for the rest of the region. */
void burin_learn_condition(burin_walk *w, burin_ref condition, bool holds);
void burin_use_known_condition(burin_walk *w, burin_ref ref, uint32_t operand);

/* memory_log.c */
/* The load's value, if that is known; otherwise 0. */
burin_ref burin_log_load(burin_walk *w, burin_ref load);
void burin_log_store(burin_walk *w, burin_ref store);
/* For any other instruction that may touch memory, or leave. */
void burin_note_effects(burin_walk *w, burin_ref ref);
void burin_clobber(burin_walk *w, unsigned modes);
void burin_forget_accesses(burin_walk *w, uint32_t count);

/* remove_phis.c */
void burin_remove_trivial_params(burin_walk *w, burin_ref label);

/* dead_cf.c */

void burin_resolve_branch(burin_walk *w, burin_ref opener);
/* False if the jump is gone. */
bool burin_resolve_jump_if(burin_walk *w, burin_ref jump);
/* False if the block must stay. */
bool burin_dissolve_block(burin_walk *w, burin_ref end);
void burin_unwrap_loop(burin_walk *w, burin_ref loop);
/* For a label that no edge comes to. */
void burin_empty_region(burin_walk *w, burin_ref label);

/* scan.c */
/* Numbers the markers, and finds the variables that can be promoted. Returns the function's size.
 */
uint32_t burin_scan_for_walk(burin_walk *w, burin_ref func);

/* After the scan, the mark of a pointer into a local variable is that one's index with these. */
#define BURIN_MARK_VARIABLE (UINT32_C(1) << 31)
#define BURIN_MARK_DYNAMIC (UINT32_C(1) << 30) /* It has an index that is not known. */

static inline burin_variable *burin_variable_of(const burin_walk *w, burin_ref pointer)
{
    const burin_inst *inst = burin_at(w->m, pointer);
    bool is_marked = inst->mark & BURIN_MARK_VARIABLE && !(inst->flags & BURIN_GLOBAL);
    return is_marked ? &w->variables.items[inst->mark % BURIN_MAX_NODES] : NULL;
}

/* promotion_cost.c */
typedef struct burin_store_site {
    uint32_t variable, clock;
} burin_store_site;

/* Leaves in memory what is too dear to promote. `stores` are in order; `size` is the function's. */
void burin_limit_promotion(burin_walk *w, const burin_store_site *stores, uint32_t count,
                           uint32_t size);

/* vars_to_ssa.c */
/* True if the instruction was about a promoted variable, and is now dealt with. */
bool burin_promote(burin_walk *w, burin_ref ref);
void burin_carry_variables(burin_walk *w, burin_ref loop);
void burin_send_variables(burin_walk *w, burin_edge *edge);
void burin_restore_variables(burin_walk *w, uint32_t count);
void burin_merge_variables(burin_walk *w, burin_ref label);

#endif
