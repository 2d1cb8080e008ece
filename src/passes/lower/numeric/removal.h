/* Type removal: removes numeric types from a module that only moves, stores and converts them.
 *
 *                   as a value            in a buffer
 *   8 or 16 bits    32 bits, zero above   as it was
 *   half            a float               as it was, or a 16-bit integer: see half_bits.c
 *   64 bits         two words             two words
 *   vectors of 64   an array of those     a struct member for each component, where it was
 *
 * Memory that others see is external. It is accessed a piece at a time, so that no value has the
 * type that it has there. */
#ifndef BURIN_PASSES_LOWER_NUMERIC_REMOVAL_H
#define BURIN_PASSES_LOWER_NUMERIC_REMOVAL_H

#include "passes/context.h"
#include "passes/lower/numeric/numeric.h"

/* Removes the types of these widths, which are all narrow or all wide. If any use cannot be
 * rewritten the types stay, which is a failure if there is a target. Returns whether anything
 * changed. */
bool burin_remove_types(burin_pass_context *c, unsigned widths);

/* survey.c: what the removal means for each type and constant. */
typedef struct burin_type_survey {
    burin_pass_context *c;
    burin_module *m;
    unsigned widths;
    bool has_shared_blocks;
    bool stores_bits;  /* Halves in buffers become integers, and a matrix of them is flattened. */
    uint8_t *findings; /* By ref, once it is known. */
    uint32_t count;
    struct burin_web_node *webs; /* By ref, for the nodes that burin_find_half_webs() last saw. */
    uint32_t web_count;
} burin_type_survey;

enum burin_finding {
    BURIN_IS_RETYPED = 1 << 0,         /* The type, or the constant's type, changes. */
    BURIN_HAS_SPEC_OP = 1 << 1,        /* A specialization expression with such a value in it. */
    BURIN_HAS_SPEC_CONST = 1 << 2,     /* One that the application sets at such a width. */
    BURIN_HAS_OPAQUE_TYPE = 1 << 3,    /* An image or cooperative matrix of such numbers. */
    BURIN_HAS_RETYPED_LENGTH = 1 << 4, /* An array whose length has such a width in it. */
};

/* Returns a survey that computes its findings on demand. */
burin_type_survey burin_start_survey(burin_pass_context *c, unsigned widths);

/* Forgets the findings, and makes room for those of newer nodes. */
void burin_renew_survey(burin_type_survey *s);

/* Returns the set of burin_finding for a type, or for a value and its type. */
unsigned burin_findings(const burin_type_survey *s, burin_ref ref);

static inline bool burin_is_retyped(const burin_type_survey *s, burin_ref ref)
{
    return burin_findings(s, ref) & BURIN_IS_RETYPED;
}

static inline bool burin_removes_wide(const burin_type_survey *s)
{
    return s->widths & BURIN_WIDE_WIDTHS;
}

/* True if the pointer type is to memory whose layout is visible outside the shader. */
bool burin_is_external(const burin_type_survey *s, burin_ref pointer_type);
/* True if the pointer type is to an input or an output. */
bool burin_is_varying(const burin_module *m, burin_ref pointer_type);

/* Memory that stages hand to one another. It has no layout, so its types change as values' do. */
bool burin_is_payload(const burin_module *m, burin_ref pointer_type);

/* True if the variable is a shader record that holds any of these narrow widths. */
bool burin_is_narrow_shader_record(const burin_module *m, burin_ref var, unsigned widths);

/* shader_records.c: redeclares such records as arrays of words. Returns whether it changed any. */
bool burin_lower_shader_records(burin_pass_context *c, unsigned widths);

/* half_bits.c: finds the webs of halves. Returns true if one carries bits to or from a buffer. */
bool burin_find_half_webs(burin_type_survey *s);

/* Conversions between halves that are held in floats and the low bits of words, for a cast, a load
 * or a store, before which `b` must insert. */
burin_ref burin_half_from_bits(const burin_type_survey *s, burin_builder *b, burin_ref words);
burin_ref burin_bits_of_half(const burin_type_survey *s, burin_builder *b, burin_ref floats);

/* True for a vector or matrix that is flattened into separate members in external memory. */
bool burin_is_flattened(const burin_type_survey *s, burin_ref type);

/* True if it points to a column of such a matrix, which its type alone may not show. */
bool burin_is_flattened_column(const burin_type_survey *s, burin_ref pointer);

/* True if a load or store of this type in external memory must be split by members. */
bool burin_needs_splitting(const burin_type_survey *s, burin_ref type);

/* obstacles.c: returns true if the types cannot be removed, and writes the first reason to `why`.
 */
bool burin_find_obstacle(const burin_type_survey *s, char *why, size_t size);

/* moves.c and accesses.c: replacers, with the survey as their state, that leave only the
 * instructions that retype.c handles. */
burin_replacer burin_simplify_move, burin_split_access;

/* type_map.c */
typedef struct burin_type_map {
    burin_type_survey survey;
    struct burin_mapping *mappings; /* By ref. */
    burin_refs unfinished;          /* Recursive pointers that have no pointee yet. */
} burin_type_map;

/* Returns a map from old types and constants to new ones, which is filled on demand. */
burin_type_map burin_start_type_map(const burin_type_survey *s);

/* Returns what a type or a constant becomes. Anything else is returned as it is. */
burin_ref burin_mapped(burin_type_map *map, burin_ref ref);

/* Appends to `deref` the indices that `old`, which starts at this old type, comes to have in
 * external memory. */
void burin_map_path(burin_type_map *map, burin_ref deref, burin_ref old, burin_ref type);
/* Returns the new index of a member of an old struct type in external memory. */
uint32_t burin_map_member(burin_type_map *map, burin_ref type, uint32_t member);

/* Gives the recursive pointer types their pointees. */
void burin_finish_type_map(burin_type_map *map);

/* retype.c: gives every value its new type. */
void burin_retype(const burin_type_survey *s);

/* Declares the extension that a bitcast between a pointer and two words needs. */
void burin_allow_casts_of_addresses(burin_module *m);

#endif
