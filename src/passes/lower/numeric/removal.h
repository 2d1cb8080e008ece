/* Takes number types out of a module that only moves, stores and converts them.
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

/* The widths are all narrow, or all wide. If anything stands in the way the types stay, and that is
 * a failure if there is a target. */
bool burin_remove_widths(burin_pass_context *c, unsigned widths);

/* survey.c: what the removal means for each type and constant. */
typedef struct burin_survey {
    burin_pass_context *c;
    burin_module *m;
    unsigned widths;
    bool has_shared_blocks;
    bool stores_bits;  /* Halves in buffers become integers, and a matrix of them is spread. */
    uint8_t *findings; /* For each record, once it is known. */
    uint32_t count;
    struct burin_web_node *webs; /* For each record that burin_find_half_webs() last saw. */
    uint32_t web_count;
} burin_survey;

enum burin_finding {
    BURIN_CHANGES = 1 << 0,         /* A value of the type, or the constant, does. */
    BURIN_HAS_SPEC_OP = 1 << 1,     /* A specialisation expression with such a value in it. */
    BURIN_HAS_SPEC_CONST = 1 << 2,  /* One that the application sets at such a width. */
    BURIN_HAS_OPAQUE_PART = 1 << 3, /* An image or cooperative matrix of such numbers. */
    BURIN_HAS_ODD_LENGTH = 1 << 4,  /* An array whose length has such a width in it. */
};

burin_survey burin_start_survey(burin_pass_context *c, unsigned widths);

/* Forgets the findings, and makes room for those of newer records. */
void burin_renew_survey(burin_survey *s);

/* Of a type, or of a value and its type. */
unsigned burin_findings(const burin_survey *s, burin_ref ref);

static inline bool burin_changes(const burin_survey *s, burin_ref ref)
{
    return burin_findings(s, ref) & BURIN_CHANGES;
}

static inline bool burin_removes_wide(const burin_survey *s)
{
    return s->widths & BURIN_WIDE_WIDTHS;
}

bool burin_is_external(const burin_survey *s, burin_ref pointer_type);
bool burin_is_varying(const burin_module *m, burin_ref pointer_type);

/* Memory that stages hand to one another. It has no layout, so its types change as values' do. */
bool burin_is_payload(const burin_module *m, burin_ref pointer_type);

/* Is the variable a shader record that holds any of these narrow widths? */
bool burin_is_narrow_record(const burin_module *m, burin_ref var, unsigned widths);

/* shader_records.c */
bool burin_lower_shader_records(burin_pass_context *c, unsigned widths);

/* half_bits.c: true if bits are carried to or from a buffer. */
bool burin_find_half_webs(burin_survey *s);

/* Conversions between halves that are held in floats and the low bits of words, for a cast, a load
 * or a store. They go just ahead of it. */
burin_ref burin_half_from_bits(const burin_survey *s, burin_ref ref, burin_ref words);
burin_ref burin_bits_of_half(const burin_survey *s, burin_ref ref, burin_ref floats);

/* A vector or matrix that will be separate members in external memory. */
bool burin_is_spread(const burin_survey *s, burin_ref type);

/* Does it lead to a column of such a matrix? Its type alone may not tell. */
bool burin_is_spread_column(const burin_survey *s, burin_ref pointer);

/* Must a load or store of this type in external memory be split into those of its members? */
bool burin_needs_splitting(const burin_survey *s, burin_ref type);

/* obstacles.c: true, with the first explained in `why`, if the widths cannot go. */
bool burin_find_obstacle(const burin_survey *s, char *why, size_t size);

/* moves.c and accesses.c: rules, with the survey as their state, that leave only what retype.c
 * knows. */
burin_rewrite_rule burin_simplify_move, burin_split_access;

/* type_map.c */
typedef struct burin_type_map {
    burin_survey survey;
    struct burin_mapping *mappings; /* For each record. */
    burin_refs unfinished;          /* Recursive pointers that have no pointee yet. */
} burin_type_map;

burin_type_map burin_start_type_map(const burin_survey *s);

/* For a struct that is not finished. */
void burin_set_member_offset(burin_module *m, burin_ref type, uint32_t member, uint32_t offset);

/* What a type or a constant becomes. Anything else stays. */
burin_ref burin_mapped(burin_type_map *map, burin_ref ref);

/* Appends to `deref` the indices that `old`, which starts at this old type, comes to have in
 * external memory. */
void burin_map_path(burin_type_map *map, burin_ref deref, burin_ref old, burin_ref type);
uint32_t burin_map_member(burin_type_map *map, burin_ref type, uint32_t member);

void burin_finish_type_map(burin_type_map *map);

/* retype.c */
void burin_retype(const burin_survey *s);

/* Between a pointer and two words. */
void burin_allow_casts_of_addresses(burin_module *m);

#endif
