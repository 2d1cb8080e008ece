/* Builds an LLVM 3.7 module, as much of one as DXIL allows, and encodes it as bitcode. Things can
 * be made in any order, since values are numbered only when the module is encoded.
 *
 * Failure is sticky, as in the IR: once memory has run out, what is made is 0, and can still be
 * passed on. Names are copied. */
#ifndef BURIN_FORMATS_DXIL_BITCODE_H
#define BURIN_FORMATS_DXIL_BITCODE_H

#include "formats/dxil/container.h"

typedef uint32_t burin_llvm_type;
typedef uint32_t burin_llvm_value;    /* 0 is none. */
typedef uint32_t burin_llvm_metadata; /* 0 is null. */
typedef uint32_t burin_llvm_block;

/* The types that every module has. */
enum {
    BURIN_LLVM_VOID,
    BURIN_LLVM_I1,
    BURIN_LLVM_I8,
    BURIN_LLVM_I16,
    BURIN_LLVM_I32,
    BURIN_LLVM_I64,
    BURIN_LLVM_F16,
    BURIN_LLVM_F32,
    BURIN_LLVM_F64,
    BURIN_LLVM_BASIC_TYPES,
};

enum burin_llvm_address_space { BURIN_LLVM_PRIVATE = 0, BURIN_LLVM_SHARED = 3 };

/* Those of declarations are also `nounwind`. The last five are for definitions. */
typedef enum burin_llvm_attributes {
    BURIN_LLVM_NO_ATTRIBUTES,
    BURIN_LLVM_ANY_EFFECT,
    BURIN_LLVM_READ_NONE,
    BURIN_LLVM_READ_ONLY,
    BURIN_LLVM_NO_DUPLICATE,
    BURIN_LLVM_KEEP_DENORMALS,
    BURIN_LLVM_FLUSH_DENORMALS,
    BURIN_LLVM_WITH_HELPERS,
    BURIN_LLVM_KEEP_DENORMALS_WITH_HELPERS,
    BURIN_LLVM_FLUSH_DENORMALS_WITH_HELPERS,
    BURIN_LLVM_ATTRIBUTE_SETS,
} burin_llvm_attributes;

/* The next four have the numbers of the encoding. On floats, SDIV is `fdiv`. */
typedef enum burin_llvm_binary_op {
    BURIN_LLVM_ADD,
    BURIN_LLVM_SUB,
    BURIN_LLVM_MUL,
    BURIN_LLVM_UDIV,
    BURIN_LLVM_SDIV,
    BURIN_LLVM_UREM,
    BURIN_LLVM_SREM,
    BURIN_LLVM_SHL,
    BURIN_LLVM_LSHR,
    BURIN_LLVM_ASHR,
    BURIN_LLVM_AND,
    BURIN_LLVM_OR,
    BURIN_LLVM_XOR,
} burin_llvm_binary_op;

typedef enum burin_llvm_cast_op {
    BURIN_LLVM_TRUNC,
    BURIN_LLVM_ZEXT,
    BURIN_LLVM_SEXT,
    BURIN_LLVM_FPTOUI,
    BURIN_LLVM_FPTOSI,
    BURIN_LLVM_UITOFP,
    BURIN_LLVM_SITOFP,
    BURIN_LLVM_FPTRUNC,
    BURIN_LLVM_FPEXT,
    BURIN_LLVM_BITCAST = 11,
} burin_llvm_cast_op;

typedef enum burin_llvm_predicate {
    BURIN_LLVM_FOEQ = 1,
    BURIN_LLVM_FOGT,
    BURIN_LLVM_FOGE,
    BURIN_LLVM_FOLT,
    BURIN_LLVM_FOLE,
    BURIN_LLVM_FONE,
    BURIN_LLVM_FORD,
    BURIN_LLVM_FUNO,
    BURIN_LLVM_FUEQ,
    BURIN_LLVM_FUGT,
    BURIN_LLVM_FUGE,
    BURIN_LLVM_FULT,
    BURIN_LLVM_FULE,
    BURIN_LLVM_FUNE,
    BURIN_LLVM_EQ = 32,
    BURIN_LLVM_NE,
    BURIN_LLVM_UGT,
    BURIN_LLVM_UGE,
    BURIN_LLVM_ULT,
    BURIN_LLVM_ULE,
    BURIN_LLVM_SGT,
    BURIN_LLVM_SGE,
    BURIN_LLVM_SLT,
    BURIN_LLVM_SLE,
} burin_llvm_predicate;

typedef enum burin_llvm_atomic_op {
    BURIN_LLVM_ATOMIC_XCHG,
    BURIN_LLVM_ATOMIC_ADD,
    BURIN_LLVM_ATOMIC_AND = 3,
    BURIN_LLVM_ATOMIC_OR = 5,
    BURIN_LLVM_ATOMIC_XOR,
    BURIN_LLVM_ATOMIC_MAX,
    BURIN_LLVM_ATOMIC_MIN,
    BURIN_LLVM_ATOMIC_UMAX,
    BURIN_LLVM_ATOMIC_UMIN,
} burin_llvm_atomic_op;

typedef struct burin_llvm burin_llvm;

/* A list as the last two arguments of a call: burin_llvm_node(l, BURIN_LIST(a, b)). C does not say
 * in which order arguments are evaluated, and the output must not depend on the compiler. So at
 * most one argument of a call, or item of a list, may make an instruction or a type. */
#define BURIN_LIST(...)                                                                            \
    (const uint32_t[]){__VA_ARGS__},                                                               \
        (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Returns NULL when out of memory. */
burin_llvm *burin_llvm_create(burin_arena *arena, uint32_t expected_instructions);

/* Adds the bitcode, which is a whole number of words, to the container's current part. This
 * uses the module up. */
void burin_llvm_encode(burin_llvm *l, const char *triple, const char *layout,
                       burin_dxil_container *out);

/* Types. Equal ones are the same number. */
burin_llvm_type burin_llvm_pointer_type(burin_llvm *l, burin_llvm_type pointee, uint32_t space);
burin_llvm_type burin_llvm_array_type(burin_llvm *l, burin_llvm_type element, uint32_t length);
burin_llvm_type burin_llvm_vector_type(burin_llvm *l, burin_llvm_type element, uint32_t length);
/* `name` may be NULL. One name must not be given to two lists of members. */
burin_llvm_type burin_llvm_struct_type(burin_llvm *l, const char *name,
                                       const burin_llvm_type *members, uint32_t count);
/* The list is the result, and then the parameters. */
burin_llvm_type burin_llvm_function_type(burin_llvm *l, const burin_llvm_type *types,
                                         uint32_t count);
burin_llvm_type burin_llvm_type_of(const burin_llvm *l, burin_llvm_value value);
/* Of a struct, an array or a pointer; or of the list of a function type. */
burin_llvm_type burin_llvm_member_type(const burin_llvm *l, burin_llvm_type type, uint32_t index);
/* The name of a struct, or NULL. */
const char *burin_llvm_type_name(const burin_llvm *l, burin_llvm_type type);
/* Bit n is set if an instruction has the basic type n as its result or an operand. */
uint32_t burin_llvm_types_used(const burin_llvm *l);

static inline bool burin_llvm_is_float(burin_llvm_type type)
{
    return type >= BURIN_LLVM_F16 && type <= BURIN_LLVM_F64;
}

/* Of a basic type. */
static inline unsigned burin_llvm_bits(burin_llvm_type type)
{
    static const uint8_t bits[BURIN_LLVM_BASIC_TYPES] = {0, 1, 8, 16, 32, 64, 16, 32, 64};
    return type < BURIN_LLVM_BASIC_TYPES ? bits[type] : 0;
}

/* Constants. Equal ones are the same number. The order in which they, and metadata, are first made
 * does not affect the encoding, so calls that make only those can be nested freely. */
burin_llvm_value burin_llvm_constant(burin_llvm *l, burin_llvm_type basic_type, uint64_t bits);
burin_llvm_value burin_llvm_undef(burin_llvm *l, burin_llvm_type type);
burin_llvm_value burin_llvm_aggregate(burin_llvm *l, burin_llvm_type type,
                                      const burin_llvm_value *members, uint32_t count);
/* An array of 32-bit integers or floats. */
burin_llvm_value burin_llvm_data(burin_llvm *l, burin_llvm_type type, const uint32_t *words,
                                 uint32_t count);
/* True if `value` is a scalar constant, whose bits are then stored. */
bool burin_llvm_known(const burin_llvm *l, burin_llvm_value value, uint64_t *bits);

/* Returns a pointer to a new variable. With an initialiser it is constant, and otherwise undefined
 * at first. */
burin_llvm_value burin_llvm_global(burin_llvm *l, const char *name, burin_llvm_type type,
                                   uint32_t space, burin_llvm_value initializer, uint32_t align);
burin_llvm_value burin_llvm_declare(burin_llvm *l, const char *name, burin_llvm_type function_type,
                                    burin_llvm_attributes attributes);

/* Starts a function `void name()` and its first block. Instructions go there until the next. */
burin_llvm_value burin_llvm_define(burin_llvm *l, const char *name,
                                   burin_llvm_attributes attributes);

/* Blocks are laid out in the order in which they are begun. One that is never begun is left out,
 * and no branch may name it. */
burin_llvm_block burin_llvm_new_block(burin_llvm *l);
void burin_llvm_begin_block(burin_llvm *l, burin_llvm_block block);
burin_llvm_block burin_llvm_current_block(const burin_llvm *l);

/* Instructions. Operands must have been made, but for those of a phi. `fast` is for floats. */
burin_llvm_value burin_llvm_binary(burin_llvm *l, burin_llvm_binary_op op, burin_llvm_value a,
                                   burin_llvm_value b, bool fast);
burin_llvm_value burin_llvm_compare(burin_llvm *l, burin_llvm_predicate predicate,
                                    burin_llvm_value a, burin_llvm_value b);
/* Returns `value` itself if it has that type. */
burin_llvm_value burin_llvm_cast(burin_llvm *l, burin_llvm_cast_op op, burin_llvm_value value,
                                 burin_llvm_type type);
burin_llvm_value burin_llvm_select(burin_llvm *l, burin_llvm_value condition, burin_llvm_value yes,
                                   burin_llvm_value no);
burin_llvm_value burin_llvm_extract(burin_llvm *l, burin_llvm_value aggregate, uint32_t index);
burin_llvm_value burin_llvm_call(burin_llvm *l, burin_llvm_value function,
                                 const burin_llvm_value *args, uint32_t count);
burin_llvm_value burin_llvm_alloca(burin_llvm *l, burin_llvm_type type, uint32_t align);
/* `getelementptr`, after a first index of 0. */
burin_llvm_value burin_llvm_element(burin_llvm *l, burin_llvm_value pointer,
                                    const burin_llvm_value *indices, uint32_t count);
burin_llvm_value burin_llvm_load(burin_llvm *l, burin_llvm_value pointer);
void burin_llvm_store(burin_llvm *l, burin_llvm_value pointer, burin_llvm_value value);
burin_llvm_value burin_llvm_atomic(burin_llvm *l, burin_llvm_atomic_op op, burin_llvm_value pointer,
                                   burin_llvm_value value);
/* Returns the old value. */
burin_llvm_value burin_llvm_compare_exchange(burin_llvm *l, burin_llvm_value pointer,
                                             burin_llvm_value expected, burin_llvm_value value);
/* A phi has room for up to `edges` incoming values. */
burin_llvm_value burin_llvm_phi(burin_llvm *l, burin_llvm_type type, uint32_t edges);
void burin_llvm_add_incoming(burin_llvm *l, burin_llvm_value phi, burin_llvm_value value,
                             burin_llvm_block from);
void burin_llvm_branch(burin_llvm *l, burin_llvm_block to);
void burin_llvm_branch_if(burin_llvm *l, burin_llvm_value condition, burin_llvm_block yes,
                          burin_llvm_block no);
/* `cases` holds `count` pairs of a constant and a block. */
void burin_llvm_switch(burin_llvm *l, burin_llvm_value selector, burin_llvm_block otherwise,
                       const uint32_t *cases, uint32_t count);
void burin_llvm_return(burin_llvm *l);

/* Metadata. Equal nodes are the same number, and what nothing names is left out. */
burin_llvm_metadata burin_llvm_string(burin_llvm *l, const char *text);
/* Of a constant, a global or a function. */
burin_llvm_metadata burin_llvm_wrap(burin_llvm *l, burin_llvm_value value);
burin_llvm_metadata burin_llvm_node(burin_llvm *l, const burin_llvm_metadata *items,
                                    uint32_t count);
/* A new node whose first item is itself, as hints for branches and loops are. */
burin_llvm_metadata burin_llvm_distinct_node(burin_llvm *l, const burin_llvm_metadata *items,
                                             uint32_t count);
/* Adds `!name = !{node}`. */
void burin_llvm_name_node(burin_llvm *l, const char *name, burin_llvm_metadata node);
/* Adds `!kind node` to the latest instruction, which has no other. `kind` is a literal. */
void burin_llvm_attach(burin_llvm *l, const char *kind, burin_llvm_metadata node);

#endif
