/* A module is one array of fixed-size nodes, named by index. Types, constants, declarations and
 * the instructions of function bodies are all such nodes, so an operand is always one word.
 *
 * Creating a node or adding an operand may move the arrays: hold refs across those calls, never
 * what burin_at() or burin_args() returned. */
#ifndef BURIN_IR_MODULE_H
#define BURIN_IR_MODULE_H

#include "ir/kinds_generated.h"
#include "ir/ops.h"
#include "support/arena.h"

/* The index of a node, or 0 for nothing. As an operand it may be a literal instead. */
typedef uint32_t burin_ref;
typedef BURIN_VECTOR(burin_ref) burin_refs;

enum {
    /* What is created once memory has run out. Any edit may be made to it, to no effect. */
    BURIN_POISON = 1,
    /* The head and tail of the circular list of declarations. */
    BURIN_DECLARATIONS = 2,
    /* Enough for a shuffle of four components. */
    BURIN_INLINE_ARGS = 6,
    /* Few instructions have more, so a fast path may test this many without a loop. */
    BURIN_USUAL_ARGS = 3,
    /* The intern table grows before it has fewer slots than this for each node. */
    BURIN_SLOTS_PER_INTERNED = 3,
    /* Leaves a pass the top bits of a mark that holds a ref. */
    BURIN_MAX_NODES = 1 << 28,
};

enum burin_flag {
    BURIN_GLOBAL = 1 << 0,   /* Belongs to the module, not to a function body. */
    BURIN_INTERNED = 1 << 1, /* The only node with this content, which must not change. */
    BURIN_DECLARED = 1 << 2, /* In the list of declarations. */

    BURIN_EXACT = 1 << 3,   /* NoContraction. */
    BURIN_RELAXED = 1 << 4, /* RelaxedPrecision. */
    BURIN_NON_UNIFORM = 1 << 5,
    BURIN_NON_UNIFORM_TEXTURE = 1 << 6, /* A texture operation: its texture and sampler pair is. */
    BURIN_IN_BOUNDS = 1 << 7,           /* deref */
    BURIN_NEGATED = 1 << 8,             /* jump_if: jumps when the condition is false. */
    BURIN_DEFAULT = 1 << 9,             /* case */
    BURIN_BREAKABLE = 1 << 10,          /* block: the source used a one-case switch or the like. */
    BURIN_RECURSIVE = 1 << 11,          /* type_pointer: its pointee may contain it. */
    BURIN_HAS_PHIS = 1 << 12,           /* loop: the source merged its results by phis. */
    BURIN_INVARIANT = 1 << 13, /* Arithmetic or a construct that feeds an Invariant output. */
};

typedef enum burin_class {
    BURIN_CLASS_OTHER,
    BURIN_CLASS_BOOL,
    BURIN_CLASS_UINT,
    BURIN_CLASS_SINT,
    BURIN_CLASS_FLOAT,
    BURIN_CLASS_ENCODED_FLOAT, /* bfloat16 and float8. */
} burin_class;

/* What a type holds, at any depth short of a pointer. */
enum burin_trait {
    BURIN_HOLDS_HANDLE = 1 << 0, /* An opaque type, logical pointer or unsized array: no phi. */
    BURIN_HOLDS_INT8 = 1 << 1,
    BURIN_HOLDS_INT16 = 1 << 2,
    BURIN_HOLDS_FLOAT16 = 1 << 3,
    BURIN_HOLDS_VOLATILE = 1 << 4,     /* A volatile member. */
    BURIN_HOLDS_COHERENT = 1 << 5,     /* A coherent member. */
    BURIN_HOLDS_BUFFER_BLOCK = 1 << 6, /* A storage buffer that is spelled as Uniform. */
    BURIN_HOLDS_UNKNOWN_SIZE = 1 << 7, /* A cooperative matrix, or a length to be specialized. */
};

/* Worked out once, when the type is made. */
typedef struct burin_type_info {
    uint8_t kind; /* A burin_class: OTHER unless a scalar, or a vector or matrix of up to four. */
    uint8_t bits;
    uint8_t rows;    /* 1 for a scalar. */
    uint8_t columns; /* 0 unless a matrix. */
    uint16_t depth;
    uint16_t traits;
} burin_type_info;

/* One cache line. */
typedef struct burin_inst {
    uint16_t op;
    uint16_t flags;
    uint32_t properties; /* Those of `op`, which every walk asks for. See burin_set_op(). */
    uint32_t count;      /* Of operands. */
    union {
        burin_ref type;
        burin_ref peer; /* A marker: the next of its construct's, in a ring. */
    };
    union {
        burin_ref args[BURIN_INLINE_ARGS];
        struct {
            burin_ref zeros[BURIN_INLINE_ARGS - 2]; /* For those who read `args` unchecked. */
            uint32_t start, capacity;
        } spilled; /* More operands than fit: in the pool. */
        struct {
            uint32_t start, length;
        } text; /* In the pool, padded with zeros to a whole word. */
        struct {
            uint32_t low, high;
        } bits; /* const and spec_const, zero-extended; wide_literal. */
        struct {
            burin_ref control, signature, body;
        } func;
        burin_ref target; /* forward */
    };
    union {
        struct {
            burin_ref prev, next;
        };
        burin_type_info info; /* Types stand in no list. */
    };
    uint32_t mark; /* For the running pass. Zero when created, and otherwise meaningless. */
    burin_ref name;
    burin_ref decorations;
    burin_ref location;
} burin_inst;

/* Returns a node that is nothing: all zeros but for its flags, and the properties of `none`. */
static inline burin_inst burin_blank_inst(unsigned flags)
{
    return (burin_inst){.flags = (uint16_t)flags,
                        .properties = burin_op_table[BURIN_OP_NONE].properties};
}

/* Bit widths, 16, 32 and 64, are their own masks. */
typedef struct burin_float_modes {
    uint8_t flush_denormals, preserve_denormals, preserve_specials, round_to_zero;
    bool has_defaults; /* FPFastMathDefault */
} burin_float_modes;

typedef struct burin_intern_slot {
    uint32_t hash;
    burin_ref ref;
} burin_intern_slot;

typedef struct burin_module {
    burin_inst *insts;
    void *insts_block; /* The allocation that `insts` is aligned within. */
    uint32_t count, capacity;
    uint32_t *pool;
    uint32_t pool_count, pool_capacity;
    burin_intern_slot *interned;
    uint32_t interned_count, interned_size, interned_capacity;

    burin_arena *scratch; /* Also the source of the allocator. */
    burin_report *report;

    uint32_t version;                         /* As in SPIR-V's header. */
    uint32_t generator;                       /* Likewise. */
    struct burin_registration *registrations; /* Of a back end's operations: a list. */
    uint32_t replaced_count;                  /* Of calls to burin_replace(), which may wrap. */
    bool may_have_forwards; /* False from the start of a pass until it replaces a value. */

    /* Facts that a pass has proved, and that the alias analysis or a cheap early exit reads. */
    bool may_have_locals;  /* False from when a sweep leaves none until a variable is made. */
    bool writes_no_buffer; /* True from when infer-access finds so until the user edits the IR. */

    /* Summaries, kept as nodes are made. */
    uint16_t storage_only;         /* Traits of the narrow types that may only be moved. */
    burin_float_modes float_modes; /* What any entry point asks for. */
    uint8_t integer_bits_seen, float_bits_seen; /* The widths of its types, as masks. */
    uint64_t stages_seen;
    bool may_hold_resources;   /* A type suits a variable or a function that holds resources. */
    bool may_hold_aggregates;  /* A type suits a local struct, array or matrix. */
    uint64_t decorations_seen; /* Of those numbered below 64. */
    uint64_t categories_seen;
    uint32_t properties_seen;
    uint32_t ops_seen[(BURIN_OP_COUNT + 31) / 32];
} burin_module;

/* Empties the module, which is all zeros but for `scratch` and `report` when new, and makes room
 * for about `expected` nodes. False when out of memory. */
bool burin_module_reset(burin_module *m, uint32_t expected);
void burin_module_destroy(burin_module *m);

/* Makes `copy` the same as `m`, ref for ref. */
bool burin_module_clone(burin_module *copy, const burin_module *m);

/* Make room for one more node, or for `words` more words in the pool. */
BURIN_COLD bool burin_grow_insts(burin_module *m);
bool burin_grow_pool(burin_module *m, size_t words);

/* Creates `count` consecutive nodes that are all zeros. Returns false when out of memory. */
bool burin_create_empty(burin_module *m, uint32_t count);

/* Finishes a new global node: returns the one with the same content, which may be itself. */
burin_ref burin_intern(burin_module *m, burin_ref ref);

/* True once anything has failed. The failure is sticky. */
static inline bool burin_failed(const burin_module *m)
{
    return BURIN_RARELY(m->report->status != BURIN_OK);
}

/* Both return false. */
#define burin_fail_invalid(m, ...)                                                                 \
    burin_report_failure((m)->report, BURIN_ERROR_INVALID_MODULE, __VA_ARGS__)
#define burin_fail_unsupported(m, ...)                                                             \
    burin_report_failure((m)->report, BURIN_ERROR_UNSUPPORTED, __VA_ARGS__)

/* False only if the module has no such operation. */
static inline bool burin_may_contain(const burin_module *m, burin_op op)
{
    return m->ops_seen[op / 32] >> (op % 32) & 1;
}

/* Returns a node. The pointer is valid until the next node is created. */
static inline burin_inst *burin_at(const burin_module *m, burin_ref ref)
{
    return &m->insts[ref];
}

static inline burin_op burin_op_of(const burin_module *m, burin_ref ref)
{
    return (burin_op)m->insts[ref].op;
}

static inline const char *burin_op_name(const burin_module *m, burin_ref ref)
{
    return burin_op_table[m->insts[ref].op].name;
}

/* True if the node's operation has any of these burin_property bits. */
static inline bool burin_is(const burin_module *m, burin_ref ref, uint32_t properties)
{
    return m->insts[ref].properties & properties;
}

/* True if the node has any of these burin_flag bits. */
static inline bool burin_has_flag(const burin_module *m, burin_ref ref, unsigned flags)
{
    return m->insts[ref].flags & flags;
}

static inline burin_ref burin_type_of(const burin_module *m, burin_ref ref)
{
    return m->insts[ref].type;
}

/* True if the node can be an operand that is computed with. */
static inline bool burin_is_value(const burin_module *m, burin_ref ref)
{
    return burin_is(m, ref, BURIN_HAS_TYPE) && burin_op_of(m, ref) != BURIN_OP_FUNC &&
           burin_op_of(m, burin_type_of(m, ref)) != BURIN_OP_TYPE_VOID;
}

static inline burin_ref burin_next(const burin_module *m, burin_ref ref)
{
    return m->insts[ref].next;
}

/* As burin_next(), for long walks: it also prefetches, since a list mostly follows the order of the
 * array. */
static inline burin_ref burin_walk_on(const burin_module *m, burin_ref ref)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array. */
    BURIN_PREFETCH((const void *)((uintptr_t)&m->insts[ref] + 8 * sizeof(burin_inst)));
    return m->insts[ref].next;
}

static inline burin_ref burin_prev(const burin_module *m, burin_ref ref)
{
    return m->insts[ref].prev;
}

static inline uint32_t burin_arg_count(const burin_module *m, burin_ref ref)
{
    return m->insts[ref].count;
}

/* Returns a node's operands. The pointer is valid until a node is created or an operand is
 * added. */
static inline burin_ref *burin_args(const burin_module *m, burin_ref ref)
{
    burin_inst *inst = &m->insts[ref];
    return inst->count <= BURIN_INLINE_ARGS ? inst->args : m->pool + inst->spilled.start;
}

static inline burin_ref burin_arg(const burin_module *m, burin_ref ref, uint32_t index)
{
    return burin_args(m, ref)[index];
}

/* True if an operand names a node. A small literal has the top bit set, and sign-extends from the
 * next bit; any other literal is a wide_literal node. */
static inline bool burin_is_ref(burin_ref operand)
{
    return operand - 1 < INT32_MAX;
}

/* Returns the node that an inline operand names, or node 0 for a literal or an unused operand. A
 * fast path can thus test the usual operands at once, without a loop whose end is mispredicted. */
static inline const burin_inst *burin_peek_arg(const burin_module *m, const burin_inst *inst,
                                               unsigned index)
{
    return burin_at(m, inst->args[index] < m->count ? inst->args[index] : 0);
}

static inline bool burin_is_small_literal(uint32_t value)
{
    return value + UINT32_C(0x40000000) <= INT32_MAX;
}

static inline burin_ref burin_small_literal(uint32_t value)
{
    return value | UINT32_C(0x80000000);
}

/* Returns the number that a literal operand encodes. */
static inline uint32_t burin_literal_value(const burin_module *m, burin_ref operand)
{
    if (operand <= INT32_MAX)
        return m->insts[operand].bits.low;
    return operand & UINT32_C(0x40000000) ? operand : operand & INT32_MAX;
}

/* Returns the number that operand `index` encodes. */
static inline uint32_t burin_literal_arg(const burin_module *m, burin_ref ref, uint32_t index)
{
    return burin_literal_value(m, burin_arg(m, ref, index));
}

/* Returns the zero-terminated string of a text node. */
static inline const char *burin_text_of(const burin_module *m, burin_ref text)
{
    return (const char *)(m->pool + m->insts[text].text.start);
}

/* Loops over pointers to the operands that are nodes. The loop's body must not create anything. */
#define burin_for_args(arg, m, ref)                                                                \
    for (burin_ref *arg = burin_args(m, ref), *arg##_end = (arg) + burin_arg_count(m, ref);        \
         (arg) < arg##_end; (arg)++)                                                               \
        if (burin_is_ref(*(arg)))

/* This and the other loops over lists allow the current element to be removed. */
#define burin_for_declarations(ref, m)                                                             \
    for (burin_ref ref = burin_next(m, BURIN_DECLARATIONS); (ref) != BURIN_DECLARATIONS;           \
         (ref) = burin_next(m, ref))

#define burin_for_functions(func, m)                                                               \
    burin_for_declarations(func, m)                                                                \
        if (burin_op_of(m, func) == BURIN_OP_FUNC && !burin_failed(m))

/* Loops over a node's decorations, from the last added to the first. */
#define burin_for_decorations(decoration, m, ref)                                                  \
    for (burin_ref decoration = burin_at(m, ref)->decorations; decoration;                         \
         (decoration) = burin_arg(m, decoration, 0))

#endif
