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
    /* The latest function's code waits here while its variables go ahead. */
    BURIN_SECTION_CODE,
    BURIN_SECTION_TRAILER,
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
    bool has_recursive_types;
    bool skips_fast_paths;
} burin_writer;

/* Are the fast paths in use? */
static inline bool burin_writes_fast(const burin_writer *w)
{
    return BURIN_HAS_ALL_FAST_PATHS && !w->skips_fast_paths;
}

/* write_instruction.c */

/* The slow path of burin_id_of(), for a node whose mark is not just an id. */
uint32_t burin_assign_id(burin_writer *w, burin_ref ref);

/* Returns the node that `ref` is an alias of, or else `ref`. */
static inline burin_ref burin_unalias(const burin_module *m, burin_ref ref)
{
    uint32_t mark = burin_at(m, ref)->mark;
    return mark & BURIN_MARK_ALIAS ? mark & BURIN_ID_MASK : ref;
}

/* Is the node's mark an id, and nothing else? */
static inline bool burin_has_plain_id(const burin_module *m, burin_ref ref)
{
    return burin_at(m, ref)->mark - 1 < BURIN_ID_MASK;
}

/* Returns a node's id. The first call assigns one, and queues a global to be written. */
static inline uint32_t burin_id_of(burin_writer *w, burin_ref ref)
{
    return burin_has_plain_id(w->m, ref) ? burin_at(w->m, ref)->mark : burin_assign_id(w, ref);
}

/* Returns the word that encodes any operand but text. */
static inline uint32_t burin_word_for(burin_writer *w, burin_ref operand)
{
    if (operand > INT32_MAX)
        return burin_literal_value(w->m, operand);
    if (burin_has_plain_id(w->m, operand))
        return burin_at(w->m, operand)->mark;
    return burin_category_of(burin_op_of(w->m, operand)) == BURIN_CATEGORY_BOOKKEEPING
               ? burin_literal_value(w->m, operand)
               : burin_assign_id(w, operand);
}

/* The slow path of burin_make_room(). */
bool burin_grow_section(burin_writer *w, burin_words *section, uint32_t count);

/* Makes room in a section for `count` more words. */
static inline bool burin_make_room(burin_writer *w, burin_words *section, uint32_t count)
{
    return !BURIN_RARELY(count > section->capacity - section->count) ||
           burin_grow_section(w, section, count);
}

/* Appends a word to a section. */
static inline void burin_put(burin_writer *w, burin_section section, uint32_t word)
{
    burin_words *out = &w->sections[section];
    if (burin_make_room(w, out, 1))
        out->items[out->count++] = word;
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
static inline void burin_put_instruction(burin_writer *w, burin_section section,
                                         const uint32_t *words, uint32_t count)
{
    burin_words *out = &w->sections[section];
    if (!burin_make_room(w, out, count))
        return;
    uint32_t *to = out->items + out->count;
    out->count += count;
    to[0] = words[0] | count << 16;
    for (uint32_t i = 1; i < count; i++)
        to[i] = words[i];
}
#define burin_write_op(w, section, ...)                                                            \
    burin_put_instruction(w, section, (const uint32_t[]){__VA_ARGS__},                             \
                          sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Appends the operands of `ref` from `first` on. */
void burin_put_operands(burin_writer *w, burin_section section, burin_ref ref, uint32_t first);

/* Appends the bits of a scalar constant, as a literal of its type. */
void burin_put_bits(burin_writer *w, burin_section section, burin_ref constant);

/* As burin_begin(), and also appends the node's type and result id. */
uint32_t burin_begin_node(burin_writer *w, burin_section section, burin_ref ref);

/* Writes any node that its row describes, with its name, flags and decorations. */
void burin_write_node(burin_writer *w, burin_section section, burin_ref ref);

/* Has the node a name, a flag or a decoration to write? */
static inline bool burin_has_annotations(const burin_inst *inst)
{
    return inst->name | inst->decorations |
           (inst->flags & (BURIN_EXACT | BURIN_RELAXED | BURIN_NON_UNIFORM));
}

/* Writes only the name, flags and decorations of a node. */
void burin_write_annotations(burin_writer *w, burin_ref ref);

/* Writes the line and scope instructions that change the source location from `from` to `to`. */
void burin_write_location(burin_writer *w, burin_section section, burin_ref from, burin_ref to);

/* write_fast_path.c */

/* Writes consecutive common instructions that have this source location to the code section,
 * exactly as the general path would. Returns the first that it did not write. */
burin_ref burin_write_fast_path(burin_writer *w, burin_ref ref, burin_ref location);

/* write_globals.c */

/* Writes the declarations, and every global that has been given an id. */
void burin_write_globals(burin_writer *w);

/* check_sizes.c */

/* Reports a failure if the values of specialisation constants have given a type an invalid size. */
void burin_check_type_sizes(burin_module *m, burin_ref type);

/* Reports a failure if they have made the sizes of an instruction's operands disagree. */
void burin_check_code_sizes(burin_module *m);

/* hide_constants.c */

/* Is this scalar constant a negative signed integer? */
static inline bool burin_is_negative_index(const burin_module *m, burin_ref constant)
{
    const burin_type_info info = burin_value_info(m, constant);
    return (info.kind == BURIN_CLASS_SINT) &
           (burin_const_bits(m, constant) >> (info.bits - 1) != 0);
}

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
