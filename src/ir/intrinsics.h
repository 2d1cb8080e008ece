/* Reading and making the operations of intrinsics.def. Each has its sources first, and then all of
 * its literals. */
#ifndef BURIN_IR_INTRINSICS_H
#define BURIN_IR_INTRINSICS_H

#include "ir/indices.h"
#include "ir/module.h"

#define BURIN_SOURCES(...) ((const burin_ref[]){__VA_ARGS__})

/* What a source or the result of an intrinsic may be. */
typedef enum burin_intrinsic_type {
    BURIN_INTRINSIC_NOTHING,
    BURIN_INTRINSIC_WORD,        /* A 32-bit integer. */
    BURIN_INTRINSIC_BUFFER,      /* One or two words. */
    BURIN_INTRINSIC_ADDRESS,     /* A device address: one or two words, or a 64-bit integer. */
    BURIN_INTRINSIC_FLOAT2,      /* Two floats. */
    BURIN_INTRINSIC_DATA,        /* A number, or a vector of numbers. */
    BURIN_INTRINSIC_HANDLE,      /* An image or the like, or a buffer. */
    BURIN_INTRINSIC_LIKE_RESULT, /* Of the result's type. */
    BURIN_INTRINSIC_ANY,
} burin_intrinsic_type;

/* When invocations can get different results. */
typedef enum burin_intrinsic_divergence {
    BURIN_DIVERGENCE_UNSTATED, /* It has no result. */
    BURIN_DIVERGENCE_NEVER,
    BURIN_DIVERGENCE_WITH_SOURCES,
    BURIN_DIVERGENCE_WITH_MEMORY,    /* With its sources, and when they read changing memory at
                                        different times. */
    BURIN_DIVERGENCE_WITH_PRIMITIVE, /* With its sources, and when they shade different primitives,
                                        or it is interpolated. */
    BURIN_DIVERGENCE_BY_BUILT_IN,
    BURIN_DIVERGENCE_ALWAYS,
} burin_intrinsic_divergence;

enum { BURIN_MAX_INTRINSIC_SOURCES = 7 };

/* The columns of intrinsics.def that the operation table lacks. */
typedef struct burin_intrinsic_row {
    uint8_t result;                                   /* burin_intrinsic_type */
    uint8_t sources[BURIN_MAX_INTRINSIC_SOURCES + 1]; /* The same, up to a NOTHING. */
    uint8_t divergence;                               /* burin_intrinsic_divergence */
    uint16_t mode; /* The one burin_mode that a memory or I/O intrinsic accesses, or 0. */
    /* Each is a burin_op, or BURIN_OP_NONE if there is none. */
    uint16_t store, atomic; /* Of a load from memory: what writes and updates the same memory. */
    uint16_t swap;          /* Of an atomic: the compare-and-swap on the same memory. */
    bool has_range;         /* Of an integer result, as an unsigned number. */
    uint32_t min, max;
} burin_intrinsic_row;

/* Returns the row of an intrinsic, or a row of zeros for any other operation. */
const burin_intrinsic_row *burin_intrinsic_row_of(burin_op op);

/* Is it a row of intrinsics.def? */
static inline bool burin_is_intrinsic(burin_op op)
{
    return burin_op_is(op, BURIN_IS_INTRINSIC);
}

/* Is it an intrinsic that loads, stores or updates memory at a byte offset? */
static inline bool burin_is_memory_intrinsic(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_MEMORY_INTRINSIC;
}

/* Is it an intrinsic that accesses an input, output or plain uniform by slot? */
static inline bool burin_is_io_intrinsic(burin_op op)
{
    return burin_category_of(op) == BURIN_CATEGORY_IO_INTRINSIC;
}

/* The one burin_mode that an intrinsic of either of those kinds accesses; otherwise 0. */
unsigned burin_intrinsic_mode(burin_op op);

/* Which of its sources is the offset. Any data follows it. */
uint32_t burin_offset_source(burin_op op);

/* Has the operation an index or enumeration of this kind? */
bool burin_has_index(burin_op op, int kind);

/* Returns the literal operand of this kind, which is a BURIN_INDEX_ or BURIN_KIND_ constant.
 * Returns 0 if the intrinsic or decoration has none. */
uint32_t burin_index(const burin_module *m, burin_ref ref, int kind);

/* Sets that operand, which the intrinsic must have. */
void burin_set_index(burin_module *m, burin_ref ref, int kind, uint32_t value);

/* Adds a declaration with all its literals 0, ahead of the first function, and returns it. */
burin_ref burin_declare_intrinsic(burin_module *m, burin_op op);

/* Returns the first declaration with this operation, or 0. */
burin_ref burin_find_declaration(const burin_module *m, burin_op op);

/* Returns the number in a declaration such as shared_size, or 0 if there is none. */
uint32_t burin_declared_number(const burin_module *m, burin_op op);

/* Sets that number, adding the declaration if need be. */
void burin_declare_number(burin_module *m, burin_op op, uint32_t number);

#define burin_for_declared(ref, m, wanted)                                                         \
    burin_for_declarations(ref, m)                                                                 \
        if (burin_op_of(m, ref) == (wanted))

/* Returns the burin_step_done flags of the lowerings that the module has been through. */
uint32_t burin_steps_done(const burin_module *m);

/* Returns the burin_modes whose variables have been lowered away. */
uint32_t burin_modes_lowered(const burin_module *m);

/* Adds to both of those sets. Returns true if either grew. */
bool burin_record_steps(burin_module *m, uint32_t steps, uint32_t modes);

/* Checks an intrinsic's types and alignment. Returns what is wrong, or NULL. */
const char *burin_intrinsic_fault(const burin_module *m, burin_ref ref);

/* The name of something that only machine level has, if the module holds any; or NULL. */
const char *burin_find_machine_operation(const burin_module *m);

#endif
