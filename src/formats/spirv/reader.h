/* The SPIR-V reader's internal interface. `at` is the word offset of an instruction. Unless a
 * comment says otherwise, a function returns false, or 0, after a failure. */
#ifndef BURIN_FORMATS_SPIRV_READER_H
#define BURIN_FORMATS_SPIRV_READER_H

#include "formats/spirv/encoding.h"
#include "ir/ir.h"

typedef struct burin_id {
    burin_ref ref;
    uint32_t annotations; /* The index of the last annotation that targets it. */
    uint32_t block;       /* A label: its block. A 64-bit integer in a function: WIDE_ID. */
    uint32_t region;      /* A value: the one that it is in scope in. */
} burin_id;

typedef struct burin_far_id {
    burin_id facts;
    uint32_t id;
    struct burin_far_id *next;
} burin_far_id;

#define BURIN_WIDE_ID UINT32_MAX

/* A name or decoration, which comes before its target. */
typedef struct burin_annotation {
    uint32_t at;
    uint32_t member; /* Set when a group is applied to a member. */
    uint32_t previous;
} burin_annotation;

/* The mark of an import. */
enum { BURIN_SET_OTHER, BURIN_SET_GLSL, BURIN_SET_DEBUG, BURIN_SET_DROPPED };

typedef enum burin_role {
    BURIN_ROLE_PLAIN, /* Has one way in, and is read in line there. */
    BURIN_ROLE_MERGE,
    BURIN_ROLE_CONTINUE,
    BURIN_ROLE_CASE,
    BURIN_ROLE_TAIL, /* Has several ways in, though no header names it. */
} burin_role;

/* Blocks are named by index, from 1. Fields named `at` are word offsets, or 0. */
typedef struct burin_block {
    uint32_t first_at, phis_end_at, merge_at, terminator_at;

    /* The graph, of reachable blocks alone. */
    uint32_t first_successor, successor_count;
    uint32_t entries; /* Edges into it, but for back edges. */
    uint32_t order;   /* Reverse postorder, from 1; 0 if unreachable. */
    burin_role role;
    uint32_t owner;          /* The header that names it; failing that, its immediate dominator. */
    uint32_t tails, sibling; /* The tails that it owns, last first. */

    /* The tree. */
    burin_ref label;      /* What a branch to it jumps to, while that is open. */
    burin_ref back_label; /* Likewise from inside the loop that it heads. */
    uint32_t edges;       /* The last edge that waits for the values of its phis. */
    uint32_t case_index;
    uint32_t phi_at, phi_value; /* What the phi being resolved takes from this block. */
} burin_block;

typedef struct burin_waiting_edge {
    burin_ref ref;
    uint32_t from;     /* A block. */
    uint32_t previous; /* Into the same block; counts from 1. */
} burin_waiting_edge;

/* A block is entered through a label, or else in line from its one predecessor. */
typedef struct burin_block_entry {
    burin_ref label;
    uint32_t from;
    burin_ref cursor; /* Its code goes just ahead of this. */
} burin_block_entry;

typedef struct burin_function_extent {
    burin_ref func;
    uint32_t at, first_block, block_count;
} burin_function_extent;

typedef struct burin_reference {
    burin_ref ref;
    uint32_t at;
} burin_reference;

#define BURIN_NEXT_NODE (UINT32_MAX - 1)

/* Regions are numbered as they open. Anything that is not a value has one of the first two, which
 * are closed: the second is for the types that a value can have. */
enum { BURIN_NO_REGION, BURIN_TYPE_REGION, BURIN_GLOBAL_REGION };

/* An entry in the fast path's cache of types that have passed their checks. */
typedef struct burin_typing {
    uint32_t op;
    burin_ref result, operands[BURIN_USUAL_ARGS];
} burin_typing;

enum { BURIN_REMEMBERED_TYPINGS = 128 };

typedef struct burin_reader {
    burin_module *m;
    const uint32_t *words;
    uint32_t count, bound;
    /* Memory follows the module's size, whatever its bound: ids from `near_count` on are hashed. */
    uint32_t near_count;
    burin_id *ids;
    burin_far_id **far_ids;
    uint64_t grouped_words; /* Of the decorations that groups have handed out. */
    uint32_t glsl_id;       /* Of an import of GLSL.std.450, or 0. */
    bool has_wide_integers;
    bool skips_fast_paths;

    BURIN_VECTOR(burin_annotation) annotations;
    burin_refs applied; /* If there are groups: the word offsets of the current id's decorations. */
    uint32_t applied_before;                        /* How many those of earlier ids were. */
    BURIN_VECTOR(burin_reference) late_decorations; /* Decorations whose operands may come later. */
    BURIN_VECTOR(burin_reference) deferred;         /* Declarations whose operands may. */
    BURIN_VECTOR(burin_reference) function_uses;
    BURIN_VECTOR(burin_block) blocks;
    BURIN_VECTOR(burin_function_extent) functions;

    /* The function being read. */
    burin_function_extent function;
    burin_ref first_local; /* Earlier nodes that are not global belong to other functions. */
    BURIN_VECTOR(uint32_t) successors;
    BURIN_VECTOR(burin_waiting_edge) edges;
    burin_refs region_ends; /* The first node made after each closed, or UINT32_MAX. */
    uint32_t region;
    burin_ref user;    /* The edge that values are being read for; or BURIN_NEXT_NODE. */
    bool leaves_scope; /* Some value is used outside its region. */

    burin_typing typings[BURIN_REMEMBERED_TYPINGS];

    burin_ref location_parts[3];
    burin_ref location;
} burin_reader;

/* Are the fast paths for what stands outside functions in use? */
static inline bool burin_reads_globals_fast(const burin_reader *r)
{
    return BURIN_HAS_ALL_FAST_PATHS && !r->skips_fast_paths;
}

/* Returns the opcode of the instruction at `at`. */
static inline uint32_t burin_opcode_at(const burin_reader *r, uint32_t at)
{
    return r->words[at] & 0xFFFF;
}

/* Returns its length in words. */
static inline uint32_t burin_length_at(const burin_reader *r, uint32_t at)
{
    return r->words[at] >> 16;
}

/* Failures are reported at this word from now on. */
static inline void burin_read_at(const burin_reader *r, uint32_t at)
{
    r->m->report->position = at;
}

/* Returns true if the block is a loop header. */
static inline bool burin_heads_loop(const burin_reader *r, const burin_block *block)
{
    return block->merge_at && burin_opcode_at(r, block->merge_at) == OpLoopMerge;
}

/* read_operands.c */

/* Reports that the instruction at `at` is truncated or has no length. Returns false. */
BURIN_COLD bool burin_fail_length(burin_reader *r, uint32_t at);

/* Checks that there is a whole instruction at `at`. */
static inline bool burin_check_length(burin_reader *r, uint32_t at)
{
    return (at < r->count && burin_length_at(r, at) - 1 < r->count - at) ||
           burin_fail_length(r, at);
}

/* The slow path of burin_id_at(), for an id in the hash table. */
BURIN_COLD burin_id *burin_find_far_id(burin_reader *r, uint32_t id);

/* Returns what is known about an id. An id past the bound gets the entry of 0, which is never
 * defined. */
static inline burin_id *burin_id_at(burin_reader *r, uint32_t id)
{
    return id < r->near_count ? &r->ids[id] : burin_find_far_id(r, id);
}

/* Is it a value that the current user may have? */
static inline bool burin_is_in_scope(const burin_reader *r, const burin_id *facts)
{
    return r->user < r->region_ends.items[facts->region];
}

/* Checks that the instruction has at least `min` words. */
bool burin_expect_words(burin_reader *r, uint32_t at, uint32_t min);

/* Checks that an id is between 1 and the module's bound. */
bool burin_check_id(burin_reader *r, uint32_t id);

/* Returns the node that an id defines, after checking that it is an operand of this kind
 * (ir/shape.h). */
burin_ref burin_read_id(burin_reader *r, uint32_t id, int kind);

/* Returns a text node for the literal string at `*from`, and advances `*from` past it. */
burin_ref burin_read_text(burin_reader *r, uint32_t *from, uint32_t end);

/* Decodes the words from `from` up to `end` as `shape` directs, and appends them to `ref`. */
bool burin_read_operands(burin_reader *r, burin_ref ref, const char *shape, uint32_t from,
                         uint32_t end);

/* Makes `ref` the definition of `id`, which must not have one yet. */
bool burin_define(burin_reader *r, uint32_t id, burin_ref ref);

/* read_annotations.c */

/* Queues a name or decoration for its target, or applies a decoration group. */
bool burin_read_annotation(burin_reader *r, uint32_t at);

/* The fast path, which queues consecutive plain names and decorations. Returns the offset of the
 * first instruction that it did not read. */
uint32_t burin_queue_common_annotations(burin_reader *r, uint32_t at);

/* The slow path of burin_annotate(), for an id that has some. */
bool burin_apply_annotations(burin_reader *r, burin_id *facts, burin_ref ref);

/* Gives a new node the name, flags and decorations that were queued for `id`. */
static inline bool burin_annotate(burin_reader *r, uint32_t id, burin_ref ref)
{
    burin_id *facts = burin_id_at(r, id);
    return !facts->annotations || burin_apply_annotations(r, facts, ref);
}

/* Applies the decorations whose operands were defined after their targets. */
bool burin_read_late_decorations(burin_reader *r);

/* read_instruction.c */

/* Creates the node for any instruction that has a row, without checking its types, and sets `*id`
 * to its result id or 0. Returns 0, with no failure, for one that only sets the source location. */
burin_ref burin_read_node(burin_reader *r, uint32_t at, uint32_t *id);
/* Is it an extended instruction of debug info, in any set? */
bool burin_is_debug_info_at(burin_reader *r, uint32_t at);

/* Sets one part (line, debug line or debug scope) of the location that new instructions get. */
void burin_set_location(burin_reader *r, unsigned part, burin_ref value);

/* Clears all three parts. */
void burin_clear_location(burin_reader *r);

/* Reads and checks an instruction that does not branch, and inserts it ahead of `before`. */
bool burin_read_instruction(burin_reader *r, uint32_t at, burin_ref before);

/* read_fast_path.c */

/* Does the same for consecutive common instructions from `at` up to `end`. Returns the offset of
 * the first that it did not read. */
uint32_t burin_read_fast_path(burin_reader *r, uint32_t at, uint32_t end, burin_ref before);

/* read_common_globals.c */

/* Reads a common type, constant or variable outside functions. Returns false, with no failure, to
 * leave it to the general path. */
bool burin_read_common_global(burin_reader *r, uint32_t at);

/* Creates the node for a common instruction as burin_read_node() would, but does not annotate it.
 * Returns 0, with no failure, for any other. */
burin_ref burin_decode_common_node(burin_reader *r, uint32_t at, uint32_t *id);

/* read_globals.c */

/* Reads one instruction that stands outside functions. */
bool burin_read_global(burin_reader *r, uint32_t at);

/* Reads the declarations that had forward references. */
bool burin_read_deferred_globals(burin_reader *r);

/* read_graph.c */
/* Declares the function that starts at `at` and lists its blocks. Returns where it ends. */
uint32_t burin_scan_function(burin_reader *r, uint32_t at);

/* Returns the index of the current function's block that has this label. */
uint32_t burin_block_of(burin_reader *r, uint32_t id);

/* Computes the control-flow graph, and each block's role, for the function being read. */
bool burin_build_graph(burin_reader *r);

/* Returns how many words each of an OpSwitch's literals takes. */
uint32_t burin_literal_words(burin_reader *r, uint32_t switch_at);

/* read_phis.c */

/* Turns the phis of block `index` into params. `loop` is the loop that the block heads, or 0. */
void burin_read_phis(burin_reader *r, uint32_t index, burin_block_entry way, burin_ref loop);

/* Queues an edge from block `from`, so that it later gets the values for the phis of block `to`. */
void burin_await_phi_values(burin_reader *r, burin_ref edge, uint32_t from, uint32_t to);

/* Appends the phis' values to the queued edges, once the whole function has been read. */
bool burin_give_phi_values(burin_reader *r);

/* read_function.c */

/* Reads the body of `r->function`. */
bool burin_read_function(burin_reader *r);

/* Is called when an instruction has failed its type check. If a pointer_cast explains it, this adds
 * one, clears the failure and returns true. */
BURIN_COLD bool burin_excuse_pointer_types(burin_reader *r, burin_ref inst);

#endif
