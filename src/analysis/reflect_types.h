/* The part of reflection that describes types: blocks, their members, and arrays. */
#ifndef BURIN_ANALYSIS_REFLECT_TYPES_H
#define BURIN_ANALYSIS_REFLECT_TYPES_H

#include "analysis/defaults.h"
#include "analysis/reflection_tree.h"

/* What the decorations of a variable or a member say. */
typedef struct burin_qualifiers {
    const char *name;
    uint32_t given;     /* A bit for each row of the table in reflect_types.c, */
    uint32_t values[8]; /* the first of which have values. */
    bool is_read_only, is_write_only;
} burin_qualifiers;

/* Start with the first four. */
typedef struct burin_type_reflector {
    const burin_module *m;
    burin_arena *arena;
    burin_reflection *references; /* The list of what device addresses lead to. */
    burin_defaults defaults;
    struct burin_reflected_struct **structs; /* By ref. */
    burin_refs pointees; /* The places in that list that are still to be filled. */
} burin_type_reflector;

burin_qualifiers burin_qualifiers_of(const burin_module *m, burin_ref var);
void burin_reflect_qualifiers(burin_arena *arena, burin_reflection *to, const burin_qualifiers *q);

/* Adds the name of an enumerant of SPIR-V. */
void burin_reflect_enumerant(burin_arena *arena, burin_reflection *to, const char *key, int kind,
                             uint32_t value);

/* The value of an integer constant, at its default if it is specialised; or 0. */
uint64_t burin_reflected_length(burin_type_reflector *r, burin_ref constant);

/* Adds "constant_id" or "specialized" if the constant is one. */
void burin_reflect_origin(const burin_type_reflector *r, burin_reflection *to, burin_ref constant);

/* Adds "array", if the type is one. Returns the number of its elements, which is 0 if unbounded. */
uint64_t burin_reflect_arrays(burin_type_reflector *r, burin_reflection *to, burin_ref type);

/* Adds "type" and all that goes with it. */
void burin_reflect_type(burin_type_reflector *r, burin_reflection *to, burin_ref type);

/* Adds "block", "size" and "members", and lets `q` say what all members have in common. Returns the
 * size. */
uint64_t burin_reflect_block(burin_type_reflector *r, burin_reflection *to, burin_ref type,
                             burin_qualifiers *q);

/* Describes what the device addresses that were met lead to. */
void burin_reflect_pointees(burin_type_reflector *r);

#endif
