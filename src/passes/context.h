/* What a pass is given: the module, what the user asked for, and what earlier passes have found.
 * The module holds only the program. */
#ifndef BURIN_PASSES_CONTEXT_H
#define BURIN_PASSES_CONTEXT_H

#include "analysis/constant_reach.h"
#include "ir/side_table.h"
#include "target/state.h"
#include "target/target.h"

typedef struct burin_link_stage burin_link_stage;
typedef struct burin_observer burin_observer;
typedef struct burin_driver_hooks burin_driver_hooks;

/* For `gains`: a change that uncovers a few things, and one that needs another round to finish. */
enum { BURIN_SOME_GAIN = 8, BURIN_SURE_GAIN = BURIN_MAX_NODES };

typedef struct burin_pass_context {
    burin_module *m;

    /* What the user asked for. */
    const burin_target *target; /* Never NULL. Plain Vulkan, unless `has_target`. */
    const burin_state *state;   /* Of the module's pipeline, or NULL if none is known. */
    burin_link_stage *stage;    /* Its place in a pipeline that is being linked, or NULL. */
    struct burin_binding_plan *bindings; /* Shared by the stages; NULL outside a burin_context. */
    const burin_module *next_stage;      /* The fragment stage, if it has been made legal first. */
    burin_module *declared; /* Gets a copy of the module before it loses its variables; or NULL. */
    const burin_driver_hooks *hooks; /* Or NULL. */
    bool has_other_stages;           /* It is translated together with them. */
    bool has_target;
    bool exact_floats;  /* --float=exact, which withdraws every float freedom. */
    bool prefers_small; /* -Os */

    /* What decides whether the fused walks run again. */
    uint32_t gains;      /* About how many instructions another round might save. */
    uint32_t live_count; /* The instructions that the last sweep left. */
    bool has_dead_code;  /* A pass has left some for the next sweep. */
    bool may_split_more; /* A local may have become splittable, as by a constant index. */
    /* After the last sweep, every local had a store of something other than a constant. */
    bool lacks_constant_locals;
    bool lacks_copied_locals; /* And none was last given a value from memory. */

    /* What lets a burin_shader's specializations skip work. */
    const burin_constant_reach *reach; /* Or NULL. */
    /* A pass that changes the module clears these. */
    bool is_swept;     /* Neither sweeping nor shrinking would change anything. */
    bool is_canonical; /* It is in canonical order. */
    bool is_writable;  /* As burin_is_writable() says. */

    /* What is reported. */
    const burin_observer *observer; /* Told of every pass that runs, or NULL. */
    const char *unmet_need;         /* Why the last pass did nothing, or NULL. */
    bool has_filled_template;       /* The output came from a variant template. */
    uint64_t *rule_firings;         /* A count for each rule, or NULL. */
} burin_pass_context;

/* A context for plain Vulkan, with nothing asked for. */
static inline burin_pass_context burin_pass_context_for(burin_module *m)
{
    return (burin_pass_context){.m = m, .target = &burin_plain_vulkan};
}

/* True if the instruction was optimised when its shader was loaded, and has not changed since. */
static inline bool burin_is_settled(const burin_pass_context *c, burin_ref ref)
{
    return c->reach && burin_is_as_loaded(c->reach, c->m, ref);
}

/* For a pass that lacks the state that it needs: leaves a warning, and returns false. */
static inline bool burin_pass_needs(burin_pass_context *c, const char *what)
{
    c->unmet_need = what;
    return false;
}

/* Must the instruction keep its own steps and roundings? */
static inline bool burin_is_exact(const burin_pass_context *c, burin_ref ref)
{
    return c->exact_floats || burin_has_flag(c->m, ref, BURIN_EXACT | BURIN_INVARIANT);
}

#endif
