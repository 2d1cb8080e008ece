/* What the files of the WGSL writer share. It keeps its state in a side table, not in marks. */
#ifndef BURIN_FORMATS_WGSL_WRITER_H
#define BURIN_FORMATS_WGSL_WRITER_H

#include "analysis/defaults.h"
#include "analysis/resource_uses.h"
#include "analysis/texture_access.h"
#include "formats/wgsl/wgsl.h"
#include "ir/ir.h"
#include "ir/names.h"

typedef BURIN_VECTOR(char) burin_wgsl_text;

/* The optional features of WebGPU. Those before BURIN_WGSL_DIRECTIVE_COUNT have a directive. */
typedef enum burin_wgsl_feature {
    BURIN_WGSL_F16,
    BURIN_WGSL_SUBGROUPS,
    BURIN_WGSL_CLIP_DISTANCES,
    BURIN_WGSL_DUAL_SOURCE_BLENDING,
    BURIN_WGSL_PRIMITIVE_INDEX,
    BURIN_WGSL_SUBGROUP_ID,
    BURIN_WGSL_DIRECTIVE_COUNT,
    BURIN_WGSL_FORMATS_TIER_1 = BURIN_WGSL_DIRECTIVE_COUNT,
    BURIN_WGSL_FORMATS_TIER_2,
    BURIN_WGSL_FEATURE_COUNT
} burin_wgsl_feature;

/* How tightly an expression binds, loosest first. */
typedef enum burin_wgsl_level {
    BURIN_WGSL_LOOSE, /* Bitwise and logical operators, which do not mix. */
    BURIN_WGSL_LESS,  /* `<`, which could open a template list if a `>` followed. */
    BURIN_WGSL_COMPARISON,
    BURIN_WGSL_SHIFT,
    BURIN_WGSL_SUM,
    BURIN_WGSL_PRODUCT,
    BURIN_WGSL_UNARY,
    BURIN_WGSL_PRIMARY,
} burin_wgsl_level;

/* One for each record of the module. */
typedef struct burin_wgsl_facts {
    uint32_t name; /* Its place in `spellings`, or 0 until it has one. */
    union {
        struct {              /* A value or a label. */
            burin_ref alias;  /* The value whose variable it shares, or 0. */
            uint32_t uses;    /* Of a label: the jumps to it. */
            burin_ref region; /* The marker that opens the region that defines it. */
            burin_ref user;   /* Its last one. */
            uint32_t
                epoch; /* The effects and jumps before it; of a param, its readers in a copy. */
        };
        struct { /* A type. */
            uint32_t size, align, name_counter;
            struct burin_wgsl_member *members;
        };
    };
    uint8_t depth;
    bool is_inline : 1;     /* It is spelled where it is used. */
    bool is_fragile : 1;    /* An effect or a jump may change what its expression gives. */
    bool is_convergent : 1; /* Its expression must not become conditional. */
    bool is_far : 1;        /* It is used outside its own region. */
    bool is_constant : 1;   /* A composite constant that is known to be finite. */
    bool is_atomic : 1;     /* A variable whose scalars are. */
    bool is_in_buffer : 1;  /* A struct that keeps its offsets. */
    bool is_pinned : 1; /* A param that keeps its own variable; a function that is an entry point's.
                         */
    bool is_unfiltered : 1; /* A sampler that is used with a texture which cannot be filtered. */
} burin_wgsl_facts;

typedef struct burin_wgsl_member {
    uint32_t name, offset;
    bool is_atomic, has_own_name;
} burin_wgsl_member;

typedef struct burin_wgsl_name_slot {
    uint32_t name, next_suffix;
    burin_ref scope;
} burin_wgsl_name_slot;

typedef struct burin_wgsl_writer {
    burin_module *m;
    const burin_wgsl_request *request;
    burin_wgsl_facts *facts;
    burin_resource_uses uses;
    burin_defaults defaults;
    burin_wgsl_text out;
    uint32_t indent;

    burin_wgsl_text spellings;
    burin_wgsl_name_slot *names;
    uint32_t name_count, name_capacity, short_names;
    burin_refs pending; /* Structs, constants and overrides that are named but not yet declared. */

    burin_ref current; /* The instruction or declaration to blame. */
    burin_ref func, entry;
    burin_ref *sizes; /* Three sides for each entry point, whose number is in its `uses`. */
    uint32_t outputs, from_bits; /* Names: the entry point's result, and a helper function. */
    bool may_diverge;            /* Control flow at this point may not be provably uniform. */
    bool waives_derivatives, waives_subgroups;
    bool writes_buffers, writes_images, has_readable_images;
    uint32_t features;
} burin_wgsl_writer;

static inline burin_wgsl_facts *burin_wgsl_facts_of(const burin_wgsl_writer *w, burin_ref ref)
{
    return &w->facts[ref];
}

static inline burin_ref burin_wgsl_variable_of(const burin_wgsl_writer *w, burin_ref value)
{
    while (w->facts[value].alias)
        value = w->facts[value].alias;
    return value;
}

static inline burin_class burin_wgsl_kind(const burin_wgsl_writer *w, burin_ref type)
{
    return (burin_class)burin_info(w->m, type).kind;
}

/* text.c */

/* Appends to `out`. The format has %s, %u, %t for a type, %n for a record's name, %i for a place in
 * `spellings`, and for a value %v (anywhere), %a (before a comma) or %p (before a suffix). */
void burin_wgsl_put(burin_wgsl_writer *w, const char *format, ...);
void burin_wgsl_put_bytes(burin_wgsl_writer *w, const char *bytes, size_t count);
void burin_wgsl_start_line(burin_wgsl_writer *w);

/* Drops the spaces that the grammar does not need. Returns the new length. */
size_t burin_wgsl_minify(char *text, size_t length);

/* Reports that `current` cannot be translated, why, and what to do. */
void burin_wgsl_refuse(burin_wgsl_writer *w, const char *why);

/* Records that the text needs a feature, or refuses it if the target lacks that. */
void burin_wgsl_require(burin_wgsl_writer *w, burin_wgsl_feature feature);
const char *burin_wgsl_feature_name(burin_wgsl_feature feature);

/* reserved.c: a struct's member hides nothing, so it need avoid only the keywords. */
bool burin_wgsl_is_reserved(const char *name, bool is_member);

/* names.c */

/* A new identifier like `wanted`, or else like `fallback`, that is unique in `scope`. That is a
 * struct for its members, and otherwise 0. */
uint32_t burin_wgsl_new_name(burin_wgsl_writer *w, burin_ref scope, const char *wanted,
                             const char *fallback);

/* The same for a name that the application sees, which minifying keeps. */
uint32_t burin_wgsl_public_name(burin_wgsl_writer *w, const char *wanted, const char *fallback);

uint32_t burin_wgsl_name_of(burin_wgsl_writer *w, burin_ref ref);

/* types.c */

void burin_wgsl_put_type(burin_wgsl_writer *w, burin_ref type, bool is_atomic);
void burin_wgsl_put_number_type(burin_wgsl_writer *w, burin_type_info info);
burin_wgsl_member *burin_wgsl_members(burin_wgsl_writer *w, burin_ref type);
void burin_wgsl_put_member(burin_wgsl_writer *w, burin_ref type, uint32_t index);

/* Works out `size` and `align`, which count a runtime array as one element. */
const burin_wgsl_facts *burin_wgsl_measure(burin_wgsl_writer *w, burin_ref type, bool is_in_buffer);
void burin_wgsl_declare_struct(burin_wgsl_writer *w, burin_ref type);

/* constants.c */

/* Integers are spelled with the signedness `kind`. */
void burin_wgsl_put_constant(burin_wgsl_writer *w, burin_ref constant, burin_class kind,
                             burin_wgsl_level level);

/* An id names one override, so a constant that shares an earlier one's gets that as its `user`, and
 * follows it. If their defaults differ, the first is pinned: it has none, and must be set. */
void burin_wgsl_survey_overrides(burin_wgsl_writer *w);
void burin_wgsl_declare_constant(burin_wgsl_writer *w, burin_ref constant);

/* hide_constants.c: puts a copy between a constant and each instruction that WGSL would reject
 * when it compiles. */
void burin_wgsl_hide_constants(burin_module *m);

/* plan.c: decides which values are inline, and which params share a variable. */
void burin_wgsl_plan(burin_wgsl_writer *w, burin_ref func);

/* expressions.c */

/* Spells a value so that it binds at least as tightly as `level`, and converts an integer to the
 * signedness `kind` unless that is BURIN_CLASS_OTHER. A pointer is spelled as a reference. */
void burin_wgsl_put_value(burin_wgsl_writer *w, burin_ref value, burin_class kind,
                          burin_wgsl_level level);

/* The same for the instruction itself, even if its value has a name. */
void burin_wgsl_put_expression(burin_wgsl_writer *w, burin_ref inst, burin_class kind,
                               burin_wgsl_level level);

/* A value as the operand of something that has this type. */
static inline void burin_wgsl_put_as(burin_wgsl_writer *w, burin_ref value, burin_ref type)
{
    burin_wgsl_put_value(w, value, burin_wgsl_kind(w, type), BURIN_WGSL_LOOSE);
}

/* The negation of a boolean. */
void burin_wgsl_put_not(burin_wgsl_writer *w, burin_ref condition);

/* The suffixes for the literal indices of an extract or insert. Returns the type that they reach.
 */
burin_ref burin_wgsl_put_path(burin_wgsl_writer *w, burin_ref inst, uint32_t first, burin_ref type);

/* How often the instruction's text has this operand. */
uint32_t burin_wgsl_times_spelled(const burin_module *m, burin_ref inst, uint32_t index);

/* Is it a vector that is constructed from one scalar? */
bool burin_wgsl_is_splat(const burin_module *m, burin_ref inst);

/* operators.c */

/* How an operation is spelled. In `form`, $N is operand N as an argument, @N is one beside an
 * operator, and $T is the result's type. `signs` has a letter for the result and then one for each
 * operand: s signed, u unsigned, r as the result, c as the first operand that is not a constant, or
 * a dot for its own. */
typedef struct burin_wgsl_spelling {
    const char *form, *signs;
    burin_wgsl_level level;
} burin_wgsl_spelling;

/* `form` is NULL if the table has none. */
burin_wgsl_spelling burin_wgsl_spelling_of(const burin_module *m, burin_ref inst);
burin_wgsl_spelling burin_wgsl_negated_spelling(const burin_module *m, burin_ref inst);

/* A spec_op is spelled as the operation that it holds. */
burin_op burin_wgsl_operation(const burin_module *m, burin_ref inst);
burin_ref burin_wgsl_operand(const burin_module *m, burin_ref inst, uint32_t index);

/* textures.c */

typedef struct burin_wgsl_texture {
    const char *dimension, *sample_type; /* As WebGPU names them. */
    const char *format, *access;         /* NULL unless it is a storage texture. */
    bool is_depth;
} burin_wgsl_texture;

burin_wgsl_texture burin_wgsl_describe_texture(burin_wgsl_writer *w, burin_ref var);
void burin_wgsl_put_handle_type(burin_wgsl_writer *w, burin_ref var);
bool burin_wgsl_has_layers(const burin_texture_type *type);
bool burin_wgsl_is_texture_query(burin_op op);
void burin_wgsl_put_texture_query(burin_wgsl_writer *w, burin_ref inst);
void burin_wgsl_put_texture_access(burin_wgsl_writer *w, burin_ref inst,
                                   const burin_texture_access *access);

/* edges.c */

/* How many params the edge assigns. Unless `last` is NULL, it gets the last of them and its value.
 */
uint32_t burin_wgsl_count_copies(const burin_wgsl_writer *w, burin_ref edge, burin_ref *last);

/* The assignments to its label's params, as statements. */
void burin_wgsl_put_copies(burin_wgsl_writer *w, burin_ref edge);

/* One assignment, with no line or semicolon. */
void burin_wgsl_put_assignment(burin_wgsl_writer *w, burin_ref param, burin_ref value);

/* Likewise a declaration. `value` may be 0. */
void burin_wgsl_put_variable(burin_wgsl_writer *w, burin_ref variable, burin_ref type,
                             burin_ref value);

/* Is there nothing to assign, when an edge gives the param this value? */
bool burin_wgsl_is_in_place(const burin_wgsl_writer *w, burin_ref param, burin_ref value);

/* statements.c and control.c */

/* Is it an instruction that has no statement of its own? */
bool burin_wgsl_is_silent(const burin_wgsl_writer *w, burin_ref inst);
void burin_wgsl_put_statement(burin_wgsl_writer *w, burin_ref inst);
void burin_wgsl_put_body(burin_wgsl_writer *w, burin_ref func);

/* Is it a barrier, a load of workgroup memory that is decorated as uniform, and another barrier? */
bool burin_wgsl_is_uniform_load(const burin_module *m, burin_ref load);

/* functions.c */

/* As WGSL and WebGPU name it, or NULL. */
const char *burin_wgsl_stage_name(uint32_t model);

void burin_wgsl_put_function(burin_wgsl_writer *w, burin_ref func);
void burin_wgsl_put_entry_point(burin_wgsl_writer *w, burin_ref entry);

/* globals.c */

/* "uniform", "storage" or "read-only-storage", or NULL if it is no buffer. */
const char *burin_wgsl_buffer_type(const burin_wgsl_writer *w, burin_ref var);

/* Finds which variables and members are atomic, and which structs keep their offsets. */
void burin_wgsl_survey_globals(burin_wgsl_writer *w);
void burin_wgsl_declare_global(burin_wgsl_writer *w, burin_ref var);

/* reflect.c */

void burin_wgsl_reflect_entry(burin_wgsl_writer *w, burin_ref entry, const burin_ref size[3],
                              const burin_variable_uses *used, const burin_refs *outputs);
void burin_wgsl_reflect_module(burin_wgsl_writer *w);

#endif
