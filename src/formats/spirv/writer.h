/* The SPIR-V writer's internal interface. Ids are assigned as they are first needed, so they are
 * dense and do not depend on refs, and a global that nothing needs is never written. */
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

/* A node's mark is its id, or 0, with these bits above. */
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

/* The slow path of burin_id_of(), for an alias or a node that has no id yet. */
uint32_t burin_assign_id(burin_writer *w, burin_ref ref);

/* Returns the node that `ref` is an alias of, or else `ref`. */
static inline burin_ref burin_unalias(const burin_module *m, burin_ref ref)
{
    uint32_t mark = burin_at(m, ref)->mark;
    return mark & BURIN_MARK_ALIAS ? mark & BURIN_ID_MASK : ref;
}

/* Returns a node's id. The first call assigns one, and queues a global to be written. */
static inline uint32_t burin_id_of(burin_writer *w, burin_ref ref)
{
    const uint32_t id = burin_at(w->m, ref)->mark & (BURIN_ID_MASK | BURIN_MARK_ALIAS);
    return id - 1 < BURIN_ID_MASK ? id : burin_assign_id(w, ref);
}

/* Appends a word to a section. */
static inline void burin_put(burin_writer *w, burin_section section, uint32_t word)
{
    burin_push(w->m->scratch, w->sections[section], word);
}

/* Starts an instruction, and returns its offset for burin_end(). */
static inline uint32_t burin_begin(burin_writer *w, burin_section section, uint32_t opcode)
{
    burin_put(w, section, opcode);
    return w->sections[section].count - 1;
}

/* Fills in the length of the instruction that starts at `start`. */
void burin_end(burin_writer *w, burin_section section, uint32_t start);

/* Appends a whole instruction: its opcode and then its operands. */
void burin_put_instruction(burin_writer *w, burin_section section, const uint32_t *words,
                           uint32_t count);
#define burin_write_op(w, section, ...)                                                            \
    burin_put_instruction(w, section, (const uint32_t[]){__VA_ARGS__},                             \
                          sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Appends the operands of `ref` from `first` on. */
void burin_put_operands(burin_writer *w, burin_section section, burin_ref ref, uint32_t first);

/* Appends the bits of a scalar constant, as a literal of its type. */
void burin_put_bits(burin_writer *w, burin_section section, burin_ref constant);

/* As burin_begin(), and also appends the node's type and result id. */
uint32_t burin_begin_node(burin_writer *w, burin_section section, burin_ref ref);

/* Writes a common instruction to the code section, exactly as burin_write_node() would but faster.
 * Returns false, having written nothing, for any other. */
bool burin_write_fast_path(burin_writer *w, burin_ref ref);

/* Writes any node that its row describes, with its name, flags and decorations. */
void burin_write_node(burin_writer *w, burin_section section, burin_ref ref);

/* Writes only the name, flags and decorations of a node. */
void burin_write_annotations(burin_writer *w, burin_ref ref);

/* Writes the line and scope instructions that change the source location from `from` to `to`. */
void burin_write_location(burin_writer *w, burin_section section, burin_ref from, burin_ref to);

/* write_globals.c */

/* Writes the declarations, and every global that has been given an id. */
void burin_write_globals(burin_writer *w);

/* check_sizes.c */

/* Reports a failure if the values of specialisation constants have given a type an invalid size. */
void burin_check_type_sizes(burin_module *m, burin_ref type);

/* Reports a failure if they have made the sizes of an instruction's operands disagree. */
void burin_check_code_sizes(burin_module *m);

/* hide_constants.c */

/* Rewrites those constant operands of an instruction that spirv-val would treat as invalid even in
 * dead code. */
void burin_hide_constants(burin_writer *w, burin_ref ref);

/* shape_loops.c */

/* Moves a loop's results into variables where that lets translators write it as `for`. Returns true
 * if it changed the loop, and so may have put code ahead of it. */
bool burin_shape_loop(burin_module *m, burin_ref loop);

/* write_function.c */

/* Writes a function's definition. */
void burin_write_function(burin_writer *w, burin_ref func);

#endif
