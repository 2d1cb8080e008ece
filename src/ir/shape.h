/* Shapes say what each operand of an operation is. A shape has one character for each operand:
 *
 *   v  a value           t  a type              i  anything that has a result
 *   l  a label           #  a literal number    s  literal text
 *   a  an annotation, or nothing
 *   o  a literal burin_op, which that operation's operands follow
 *   BURIN_INDEX_...      an index, which is a literal with a name; see indices.h
 *   BURIN_SHAPE_...      a literal of one of SPIR-V's enumerations, which its parameters follow
 *
 * Operands after `?` are optional, and `*` lets the one before it repeat. */
#ifndef BURIN_IR_SHAPE_H
#define BURIN_IR_SHAPE_H

#include "ir/indices.h"
#include "ir/kinds_generated.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct burin_enumerant {
    uint32_t value;
    const char *name;
    char parameters[8]; /* A shape without `?` or `*`. In place, so it needs no relocation. */
} burin_enumerant;

typedef struct burin_enumeration {
    const char *name;
    const burin_enumerant *values; /* Ascending. */
    uint32_t count;
    bool is_mask;
    bool has_parameters;
} burin_enumeration;

enum { BURIN_FIRST_ENUMERATION = 0x80 };

extern const burin_enumeration burin_enumerations[], burin_indices[];

/* Returns the values that an operand kind can have, or NULL unless it is an enumeration or an
 * index. */
static inline const burin_enumeration *burin_enumeration_of(int kind)
{
    if (kind < BURIN_FIRST_ENUMERATION)
        return 0;
    return kind < BURIN_FIRST_INDEX ? &burin_enumerations[kind - BURIN_FIRST_ENUMERATION]
                                    : &burin_indices[kind - BURIN_FIRST_INDEX];
}

/* Returns the enumerant with this value, or NULL. */
const burin_enumerant *burin_find_enumerant(const burin_enumeration *enumeration, uint32_t value);

/* Steps through a shape. Start with `{.rest = shape}`. */
typedef struct burin_shape {
    const char *rest;
    const char *parameters; /* Of the enumerant just chosen. */
    uint32_t bits;          /* Of a mask, those whose parameters are still to come. */
    int mask_kind;
    bool optional;
    bool repeating;
} burin_shape;

/* The kind of the next operand, or 0 if there can be no more. */
int burin_shape_next(burin_shape *shape);

/* May the operands stop here? */
bool burin_shape_may_end(burin_shape *shape);

/* Tells the shape the value of a literal of `kind`, which may call for more operands. False if it
 * cannot know which. */
bool burin_shape_choose(burin_shape *shape, int kind, uint32_t value);

/* A lighter way through a shape, for fast paths, which knows nothing of parameters. */
typedef struct burin_plain_shape {
    const char *rest;
    bool may_end;
} burin_plain_shape;

/* As burin_shape_next(). It must not be called again once it has returned 0. */
static inline int burin_plain_shape_next(burin_plain_shape *shape)
{
    const int kind = (unsigned char)*shape->rest++;
    if (kind == '*')
        return (unsigned char)(--shape->rest)[-1];
    if (kind != '?')
        return kind;
    shape->may_end = true;
    return (unsigned char)*shape->rest++;
}

static inline bool burin_plain_shape_may_end(burin_plain_shape shape)
{
    return !*shape.rest || shape.may_end || *shape.rest == '?' || *shape.rest == '*';
}

#endif
