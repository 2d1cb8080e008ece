/* What the parts of the SPIR-V writer share. Ids are given out as they are first needed, so they
 * are dense and do not depend on refs, and a global that nothing needs is never written. */
#ifndef BURIN_FORMATS_SPIRV_WRITER_H
#define BURIN_FORMATS_SPIRV_WRITER_H

#include "formats/spirv/encoding.h"
#include "ir/ir.h"

/* In the order of the module's layout. */
typedef enum burin_section {
    BURIN_SECTION_CAPABILITIES,
    BURIN_SECTION_EXTENSIONS,
    BURIN_SECTION_IMPORTS,
    BURIN_SECTION_MEMORY_MODEL,
    BURIN_SECTION_ENTRY_POINTS,
    BURIN_SECTION_EXECUTION_MODES,
    BURIN_SECTION_STRINGS,
    BURIN_SECTION_NAMES,
    BURIN_SECTION_PROCESSED,
    BURIN_SECTION_ANNOTATIONS,
    BURIN_SECTION_GLOBALS,
    BURIN_SECTION_FUNCTIONS,
    BURIN_SECTION_TRAILER,
    /* A function's code waits here while its variables go ahead. */
    BURIN_SECTION_CODE,
    BURIN_SECTION_COUNT
} burin_section;

/* A record's mark is its id, or 0, with these bits above. */
#define BURIN_ID_MASK ((uint32_t)BURIN_MAX_NODES - 1)
#define BURIN_MARK_ALIAS (UINT32_C(1) << 28) /* The rest is the ref that it stands for. */
#define BURIN_MARK_VISITED (UINT32_C(1) << 29)
#define BURIN_MARK_WRITTEN (UINT32_C(1) << 30)
#define BURIN_MARK_MOVED (UINT32_C(1) << 31) /* Declared forward, or written in the trailer. */

typedef BURIN_VECTOR(uint32_t) burin_words;

typedef struct burin_writer {
    burin_module *m;
    burin_words sections[BURIN_SECTION_COUNT];
    uint32_t bound;
    burin_refs wanted; /* Globals that have an id. */
    burin_refs decorations;
    burin_ref glsl_set;
    bool has_fast_math_defaults; /* In every entry point. */
    bool skips_fast_paths;
} burin_writer;

/* write_instruction.c */
/* For an alias, or a record that has no id yet. */
uint32_t burin_assign_id(burin_writer *w, burin_ref ref);

static inline burin_ref burin_unalias(const burin_module *m, burin_ref ref)
{
    uint32_t mark = burin_at(m, ref)->mark;
    return mark & BURIN_MARK_ALIAS ? mark & BURIN_ID_MASK : ref;
}

static inline uint32_t burin_id_of(burin_writer *w, burin_ref ref)
{
    const uint32_t id = burin_at(w->m, ref)->mark & (BURIN_ID_MASK | BURIN_MARK_ALIAS);
    return id - 1 < BURIN_ID_MASK ? id : burin_assign_id(w, ref);
}

static inline void burin_put(burin_writer *w, burin_section section, uint32_t word)
{
    burin_push(w->m->scratch, w->sections[section], word);
}

/* An instruction is begun, given its words, and ended with what burin_begin() returned. */
static inline uint32_t burin_begin(burin_writer *w, burin_section section, uint32_t opcode)
{
    burin_put(w, section, opcode);
    return w->sections[section].count - 1;
}

void burin_end(burin_writer *w, burin_section section, uint32_t start);

/* A whole instruction from a list of words. */
void burin_put_instruction(burin_writer *w, burin_section section, const uint32_t *words,
                           uint32_t count);
#define burin_write_op(w, section, ...)                                                            \
    burin_put_instruction(w, section, (const uint32_t[]){__VA_ARGS__},                             \
                          sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* The operands of `ref` from `first` on. */
void burin_put_operands(burin_writer *w, burin_section section, burin_ref ref, uint32_t first);

/* The bits of a const, as a literal of its type. */
void burin_put_bits(burin_writer *w, burin_section section, burin_ref constant);

/* The opcode, type and id of a record. */
uint32_t burin_begin_node(burin_writer *w, burin_section section, burin_ref ref);

/* Does as burin_write_node() would in the code section, but faster; or else returns false. */
bool burin_write_fast_path(burin_writer *w, burin_ref ref);

/* Any record whose row describes it, with its name, flags and decorations. */
void burin_write_node(burin_writer *w, burin_section section, burin_ref ref);
void burin_write_annotations(burin_writer *w, burin_ref ref);

/* Writes what it takes to get from one source location to another. */
void burin_write_location(burin_writer *w, burin_section section, burin_ref from, burin_ref to);

/* write_globals.c */
void burin_write_globals(burin_writer *w);

/* check_sizes.c: each fails if values given to specialisation constants have made a size wrong. */
void burin_check_type_sizes(burin_module *m, burin_ref type);
void burin_check_code_sizes(burin_module *m);

/* hide_constants.c: for an instruction that is about to be written. */
void burin_hide_constants(burin_writer *w, burin_ref ref);

/* shape_loops.c */
/* True if it changed the loop, and so may have put code ahead of it. */
bool burin_shape_loop(burin_module *m, burin_ref loop);

/* write_function.c */
void burin_write_function(burin_writer *w, burin_ref func);

#endif
