/* Random shaders that end, have no races, and stay clear of undefined behaviour. */
#ifndef BURIN_TESTS_GENERATOR_H
#define BURIN_TESTS_GENERATOR_H

#include "interp/shadow_memory.h"
#include "ir/builder.h"

typedef struct shader_options {
    uint64_t seed;
    unsigned size;    /* About how many statements. */
    bool is_portable; /* A compute shader for tests/run/runner.c, whose every bit a driver owes. */
} shader_options;

/* Replaces what the module holds. */
void generate_shader(burin_module *m, shader_options asked);

/* A number below `limit`. */
static inline uint32_t roll(uint64_t *dice, uint32_t limit)
{
    *dice = burin_mix(*dice, 0);
    return (uint32_t)(*dice >> 32) % limit;
}

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

/* The rest is between the generator's own files. */

enum { MAX_IN_SCOPE = 512, MAX_LABELS = 32, MAX_FUNCTIONS = 4, MAX_SCALARS = 16 };

/* From the later, one condition can choose a vector, and an entry point lists every global. */
enum { OLD_VERSION = 0x10300, MODERN_VERSION = 0x10400 };

/* Each shader has only some, so that those it has meet often. */
enum feature {
    FLOATS = 1 << 0,
    MATRICES = 1 << 1,
    SUBGROUPS = 1 << 2,
    CALLS = 1 << 3,
    EXITS = 1 << 4,
    SWITCHES = 1 << 5,
    SPECIALISED = 1 << 6,
    SHARED = 1 << 7,
    AGGREGATES = 1 << 8,
    PRECISIONS = 1 << 9,
    FEATURE_COUNT = 10,
};

typedef struct ref_stack {
    burin_ref items[MAX_IN_SCOPE];
    uint32_t count;
} ref_stack;

/* A variable, and the indices that lead to this invocation's own part of it. */
typedef struct root {
    burin_ref variable;
    enum { WHOLE, OWN_ITEM, OWN_ELEMENT } part;
    bool is_writable;
} root;

typedef struct generator {
    burin_module *m;
    uint64_t dice;
    unsigned features;
    bool is_portable, is_fragment;
    int budget;
    uint32_t group_size;

    burin_ref boolean, u32, i32, f32;
    burin_ref scalars[MAX_SCALARS]; /* A common one is listed more than once. */
    uint32_t scalar_count;
    root roots[MAX_LABELS];
    uint32_t root_count;
    burin_ref functions[MAX_FUNCTIONS];
    uint32_t function_count;
    burin_ref global_id, local_index, source, shared, counter, texture;
    burin_ref checksum, checksum_out; /* Integers are folded into one, and floats go to sinks. */
    burin_ref sinks;
    burin_ref length; /* A specialisation constant that is at least 1. */
    uint32_t sink_count;

    /* Where code is being written. */
    burin_ref function, before;
    burin_builder builder;
    burin_ref item, element; /* The invocation's number in the dispatch, and in its group. */
    ref_stack values, pointers, labels;
    unsigned depth, loop_depth;
    bool is_main;
    bool has_left; /* Some invocations may have returned or been discarded. */
} generator;

static inline uint32_t below(generator *g, uint32_t limit)
{
    return roll(&g->dice, limit);
}

static inline bool one_in(generator *g, uint32_t odds)
{
    return below(g, odds) == 0;
}

#define PICK(g, array) ((array)[below(g, COUNT(array))])

static inline void push(ref_stack *stack, burin_ref ref)
{
    if (stack->count < MAX_IN_SCOPE)
        stack->items[stack->count++] = ref;
}

/* A builder that inserts before `next`, or where code is being written if that is 0. */
static inline burin_builder *builder_at(generator *g, burin_ref next)
{
    g->builder = burin_builder_before(g->m, next ? next : g->before);
    return &g->builder;
}

/* Do all invocations get here together? */
static inline bool is_uniform(const generator *g)
{
    return g->is_main && !g->depth && !g->has_left;
}

/* shader.c */
void decorate(burin_module *m, burin_ref ref, uint32_t decoration, uint32_t value);
burin_ref array_type(generator *g, burin_ref element, burin_ref length, uint32_t stride);
burin_ref struct_type(generator *g, const burin_ref *members, uint32_t count);
burin_ref matrix_type(generator *g, burin_ref column, uint32_t columns);

/* values.c */
burin_ref emit(generator *g, burin_op op, burin_ref type, burin_ref a, burin_ref b);
burin_ref emit3(generator *g, burin_op op, burin_ref type, burin_ref a, burin_ref b, burin_ref c);
burin_ref keep(generator *g, burin_ref value);
burin_ref scalar_of(const generator *g, burin_ref type);
burin_ref number(generator *g, burin_ref type, double real); /* In every component. */
burin_ref any_type(generator *g);
burin_ref constant_of(generator *g, burin_ref type);
burin_ref value_of(generator *g, burin_ref type);
burin_ref condition(generator *g);
void rearrange(generator *g);
void observe(generator *g, burin_ref value); /* Makes an output depend on it. */

/* arithmetic.c */
void calculate(generator *g);
void use_subgroup(generator *g);
void use_quad(generator *g);

/* places.c */
burin_ref point(generator *g, burin_ref base, burin_ref index);
burin_ref load_from(generator *g, burin_ref pointer);
void store_to(generator *g, burin_ref pointer, burin_ref value);
burin_ref new_local(generator *g, burin_ref type, burin_ref first_value);
burin_ref load_input(generator *g, burin_ref scalar); /* 32 bits wide. */
void declare_local(generator *g);
void access_memory(generator *g);
void share(generator *g);

/* statements.c */
typedef struct scope {
    uint32_t values, pointers, labels;
    burin_ref before;
} scope;

scope enter_region(generator *g, burin_ref end);
void leave_region(generator *g, scope outer);
void write_body(generator *g);

#endif
