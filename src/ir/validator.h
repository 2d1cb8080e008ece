/* The validator's state, which validate.c and validate_runs.c share. */
#ifndef BURIN_IR_VALIDATOR_H
#define BURIN_IR_VALIDATOR_H

#include "ir/module.h"

/* A construct that the walk is inside. */
typedef struct burin_open_construct {
    burin_ref opener;
    burin_ref part;      /* The marker that began the current region. */
    uint32_t scope_size; /* How many values were in scope before that region. */
    uint32_t barrier;    /* The depth of the innermost continue region's loop, or 0. */
} burin_open_construct;

/* The state of a node is one of these, or for a value that is in scope, its type. A global is in
 * scope once it has been reached. No type has so low a ref. */
enum { BURIN_UNSEEN, BURIN_OUT_OF_SCOPE, BURIN_IN_SCOPE };

/* All that decides whether most instructions are valid. An operand is its state, or a literal. */
typedef struct burin_typing_key {
    uint32_t op_and_count;
    burin_ref type;
    uint32_t operands[BURIN_USUAL_ARGS];
} burin_typing_key;

enum { BURIN_ACCEPTED_TYPINGS = 128 };

typedef struct burin_validator {
    burin_module *m;
    burin_ref current;
    burin_ref func;
    bool has_calls; /* Some instruction refers to a function. */
    uint32_t *state;
    /* Shared by two kinds of node. For a label, the depth of its construct while that is open. For
     * a constant, the last switch that had it as a case. */
    union {
        uint32_t *depth;
        burin_ref *last_switch;
    };
    burin_ref *scope; /* A stack of the instructions in scope, with room for all nodes. */
    uint32_t scope_size;
    burin_refs globals; /* Reached, and still to be checked. */
    BURIN_VECTOR(burin_open_construct) open;
    burin_typing_key accepted[BURIN_ACCEPTED_TYPINGS]; /* By a hash. */
} burin_validator;

static inline uint32_t burin_state_in_scope(const burin_module *m, burin_ref ref)
{
    return burin_is_value(m, ref) ? burin_type_of(m, ref) : BURIN_IN_SCOPE;
}

/* Checks that a node may be used as a global, and adds it to those that are still to be checked. */
bool burin_reach_unseen(burin_validator *v, burin_ref ref);

static inline bool burin_reach_global(burin_validator *v, burin_ref ref)
{
    return !burin_is_ref(ref) || v->state[ref] || burin_reach_unseen(v, ref);
}

static inline bool burin_reach_attachments(burin_validator *v, burin_ref ref)
{
    const burin_inst *inst = burin_at(v->m, ref);
    return (!burin_is(v->m, ref, BURIN_HAS_TYPE) || burin_reach_global(v, inst->type)) &&
           (!(inst->decorations | inst->location) ||
            (burin_reach_global(v, inst->decorations) && burin_reach_global(v, inst->location)));
}

/* Accepts the valid instructions that follow `before` in its region, up to control flow. Returns
 * the first node that it has not accepted, which may well be valid. */
burin_ref burin_accept_run(burin_validator *v, burin_ref before);

#endif
