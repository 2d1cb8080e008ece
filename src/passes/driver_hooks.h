/* How a driver takes part in lowering, through burin/ir.h: it runs passes of its own at named
 * points of the machine order, and keeps instructions from a lowering. */
#ifndef BURIN_PASSES_DRIVER_HOOKS_H
#define BURIN_PASSES_DRIVER_HOOKS_H

#include "passes/context.h"

/* These have the numbers of burin_ir_point, which says what each one promises. */
typedef enum burin_point {
    BURIN_POINT_BEFORE_LOWERING,
    BURIN_POINT_AFTER_VARIABLES,
    BURIN_POINT_AFTER_ARITHMETIC,
    BURIN_POINT_COUNT
} burin_point;

struct burin_driver_hooks {
    void (*reach)(void *user, burin_pass_context *c, burin_point point);
    bool (*may_lower)(void *user, const burin_pass_context *c, const char *pass, burin_ref inst);
    void *user;
};

/* Runs the driver's passes for this point. They release all scratch memory. */
static inline void burin_reach_point(burin_pass_context *c, burin_point point)
{
    if (c->hooks && !burin_failed(c->m))
        c->hooks->reach(c->hooks->user, c, point);
}

/* False if the driver keeps `inst` from the lowering called `pass`, which api/extend.c must list.
 */
static inline bool burin_may_lower(const burin_pass_context *c, const char *pass, burin_ref inst)
{
    return !c->hooks || c->hooks->may_lower(c->hooks->user, c, pass, inst);
}

/* True if the driver wants arithmetic as it is, though it is too wide for the target, or else is an
 * operation that the target lacks. */
static inline bool burin_driver_keeps(const burin_pass_context *c, burin_ref inst, bool is_too_wide)
{
    if (is_too_wide)
        return !burin_may_lower(c, "scalarize-alu", inst);
    return !burin_may_lower(c, "lower-idiv", inst) || !burin_may_lower(c, "lower-int64", inst) ||
           !burin_may_lower(c, "lower-fp64", inst) || !burin_may_lower(c, "lower-math", inst);
}

#endif
