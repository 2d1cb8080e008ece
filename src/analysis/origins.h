/* Copy origins. Finds the memory that a part of a local variable is a copy of, at one load of it.
 * The answer is memory that has not changed since, and that the shader has certainly read on its
 * way there, so reading it again makes no guarded load unconditional. */
#ifndef BURIN_ANALYSIS_ORIGINS_H
#define BURIN_ANALYSIS_ORIGINS_H

#include "analysis/alias.h"
#include "analysis/locals.h"
#include "analysis/loops.h"
#include "analysis/regions.h"

enum { BURIN_MAX_ASSUMPTIONS = 3 };

typedef struct burin_origin {
    burin_path path;
    uint32_t own_length; /* This many of the first indices are those that the shader used there. */
    uint32_t alignment;  /* What the shader stated, or 0. */
    burin_ref compared;  /* A boolean is a number in memory, which differs from this; or 0. */
    burin_ref addend;    /* Is to be added to the index at `shifted_level`; or 0. */
    uint32_t shifted_level;
    burin_ref source_type; /* Of the load that copied it, which may have taken more. */
} burin_origin;

/* The condition may be the end of a construct that two jumps lead to. It holds if the first did. */
typedef struct burin_assumption {
    burin_ref condition;
    bool holds;
} burin_assumption;

/* What is known at a position of the function. */
typedef struct burin_origin_facts {
    uint32_t buffer_writes;   /* How many come before it. */
    const burin_local *local; /* Of a variable, or of the last store to one. */
    burin_trip_count trips;   /* Of a loop, once `are_trips_known`. */
    bool are_trips_known;
} burin_origin_facts;

typedef struct burin_origin_search {
    burin_regions regions;
    burin_origin_facts *facts;
    uint64_t budget; /* Of steps, which keeps all searches in a function linear between them. */

    /* The question. */
    const burin_local *local;
    const burin_path *targets; /* Of its stores. */
    burin_ref load;
    burin_assumption assumptions[BURIN_MAX_ASSUMPTIONS];
    uint32_t assumption_count;

    /* After a failure: a condition that the answer depends on; or 0. */
    burin_ref undecided;
} burin_origin_search;

/* Prepares to search one function. It stores positions in the marks, as analysis/regions.h does. */
burin_origin_search burin_start_origin_search(burin_module *m, burin_ref func,
                                              const burin_locals *locals);

/* Finds the memory that a part of the variable was copied from, and stores it in `*found`. Returns
 * false if there is none. `part` holds the indices from the variable, and its layout may differ at
 * the origin. An index, an addend or a condition that is out of scope at the load can be recomputed
 * there. */
bool burin_find_origin(burin_origin_search *s, const burin_path *part, burin_origin *found);

#endif
