/* How an LLVM module is held between being built and being encoded. It is already in the form of
 * the bitcode's records, but operands that are values, blocks or metadata have no numbers yet. */
#ifndef BURIN_FORMATS_DXIL_BITCODE_STORE_H
#define BURIN_FORMATS_DXIL_BITCODE_STORE_H

#include "formats/dxil/bitcode.h"
#include "support/bits.h"

/* The codes of records. Each kind of block has its own. */
enum burin_llvm_type_code {
    BURIN_LLVM_TYPE_COUNT = 1,
    BURIN_LLVM_TYPE_VOID = 2,
    BURIN_LLVM_TYPE_FLOAT = 3,
    BURIN_LLVM_TYPE_DOUBLE = 4,
    BURIN_LLVM_TYPE_INTEGER = 7,
    BURIN_LLVM_TYPE_POINTER = 8,
    BURIN_LLVM_TYPE_HALF = 10,
    BURIN_LLVM_TYPE_ARRAY = 11,
    BURIN_LLVM_TYPE_VECTOR = 12,
    BURIN_LLVM_TYPE_STRUCT = 18,
    BURIN_LLVM_TYPE_NAME = 19,
    BURIN_LLVM_TYPE_NAMED_STRUCT = 20,
    BURIN_LLVM_TYPE_FUNCTION = 21,
};

enum burin_llvm_constant_code {
    BURIN_LLVM_CONSTANT_SYMBOL =
        0, /* A variable or a function, which the module's block declares. */
    BURIN_LLVM_CONSTANT_SET_TYPE = 1,
    BURIN_LLVM_CONSTANT_NULL = 2,
    BURIN_LLVM_CONSTANT_UNDEF = 3,
    BURIN_LLVM_CONSTANT_INTEGER = 4,
    BURIN_LLVM_CONSTANT_FLOAT = 6,
    BURIN_LLVM_CONSTANT_AGGREGATE = 7,
    BURIN_LLVM_CONSTANT_DATA = 22,
};

enum burin_llvm_metadata_code {
    BURIN_LLVM_METADATA_STRING = 1,
    BURIN_LLVM_METADATA_VALUE = 2,
    BURIN_LLVM_METADATA_NODE = 3,
    BURIN_LLVM_METADATA_NAME = 4,
    BURIN_LLVM_METADATA_DISTINCT_NODE = 5,
    BURIN_LLVM_METADATA_KIND = 6,
    BURIN_LLVM_METADATA_NAMED_NODE = 10,
    BURIN_LLVM_METADATA_ATTACHMENT = 11,
};

enum burin_llvm_instruction_code {
    BURIN_LLVM_BLOCK_COUNT = 1,
    BURIN_LLVM_BINARY = 2,
    BURIN_LLVM_CAST = 3,
    BURIN_LLVM_RETURN = 10,
    BURIN_LLVM_BRANCH = 11,
    BURIN_LLVM_SWITCH = 12,
    BURIN_LLVM_PHI = 16,
    BURIN_LLVM_ALLOCA = 19,
    BURIN_LLVM_LOAD = 20,
    BURIN_LLVM_EXTRACT = 26,
    BURIN_LLVM_COMPARE = 28,
    BURIN_LLVM_SELECT = 29,
    BURIN_LLVM_CALL = 34,
    BURIN_LLVM_ATOMIC = 38,
    BURIN_LLVM_ELEMENT = 43,
    BURIN_LLVM_STORE = 44,
    BURIN_LLVM_COMPARE_EXCHANGE = 46,
};

/* A type, a constant or a piece of metadata. */
typedef struct burin_llvm_record {
    uint32_t code, hash;
    burin_llvm_type type;  /* Of a constant. */
    uint32_t start, count; /* Its operands in the pool. */
    uint32_t number;       /* Its place in the encoding, from 1; or 0 while nothing uses it. */
    burin_llvm_metadata wrapped; /* Of a constant, once there is any. */
    const char *name;            /* Of a struct or a symbol; or the text of a string. */
} burin_llvm_record;

typedef struct burin_llvm_table {
    BURIN_VECTOR(burin_llvm_record) records;
    uint32_t *slots; /* A hash table of positions among the records, from 1. */
    uint32_t slot_count;
    BURIN_VECTOR(uint32_t) used; /* Positions, in the order of their numbers. */
} burin_llvm_table;

/* The operands of a symbol. */
enum { BURIN_LLVM_INITIALIZER, BURIN_LLVM_ALIGNMENT, BURIN_LLVM_ATTRIBUTES, BURIN_LLVM_IS_DEFINED };

/* An instruction is a header, the number of its operands, and then those. */
enum { BURIN_LLVM_HEADER_WORDS = 2 };

/* The bytes of a header. The operands from the first value on, as many as there are values, are
 * encoded relative to the instruction. */
enum {
    BURIN_LLVM_HAS_RESULT_SHIFT = 8,
    BURIN_LLVM_FIRST_VALUE_SHIFT = 16,
    BURIN_LLVM_VALUE_COUNT_SHIFT = 24
};

typedef struct burin_llvm_result {
    burin_llvm_type type;
    uint32_t next_edge; /* Of a phi: where in the code its next incoming value goes. */
} burin_llvm_result;

typedef struct burin_llvm_attachment {
    uint32_t instruction; /* Counted within its function. */
    uint32_t kind;
    burin_llvm_metadata node;
} burin_llvm_attachment;

/* Where a definition starts in the module's arrays. It ends where the next one starts. */
typedef struct burin_llvm_body {
    uint32_t code, results, attachments;
    uint32_t block_count;
} burin_llvm_body;

typedef struct burin_llvm_name {
    const char *name;
    burin_llvm_metadata node;
} burin_llvm_name;

enum { BURIN_LLVM_SMALL_NUMBERS = 256 };

struct burin_llvm {
    burin_arena *arena;
    burin_llvm_table types, constants, metadata;
    BURIN_VECTOR(uint32_t) pool;
    BURIN_VECTOR(burin_llvm_value) symbols;
    BURIN_VECTOR(burin_llvm_name) names;
    BURIN_VECTOR(const char *) kinds;

    BURIN_VECTOR(burin_llvm_body) bodies;
    BURIN_VECTOR(uint32_t) code;
    BURIN_VECTOR(burin_llvm_result) results;
    BURIN_VECTOR(burin_llvm_attachment) attachments;
    BURIN_VECTOR(uint32_t) block_numbers;
    burin_llvm_block block;
    uint32_t instruction_count; /* Of the latest function. */
    uint32_t types_used;

    burin_llvm_value small_numbers[BURIN_LLVM_SMALL_NUMBERS]; /* Of type i32, or 0. */
    burin_llvm_value undefined[BURIN_LLVM_BASIC_TYPES];
};

/* A value is twice its position among the constants, or one more than twice that among the results.
 */
static inline bool burin_llvm_is_result(burin_llvm_value value)
{
    return value & 1;
}

static inline burin_llvm_record *burin_llvm_constant_at(const burin_llvm *l, burin_llvm_value value)
{
    return &l->constants.records.items[value / 2];
}

static inline const uint32_t *burin_llvm_operands(const burin_llvm *l,
                                                  const burin_llvm_record *record)
{
    return l->pool.items + record->start;
}

static inline bool burin_llvm_failed(const burin_llvm *l)
{
    return BURIN_RARELY(l->arena->report->status != BURIN_OK);
}

/* An alignment is encoded as one more than its logarithm. */
static inline uint32_t burin_llvm_alignment(uint32_t bytes)
{
    return burin_count_trailing_zeros(bytes) + 1;
}

/* Gives a constant its number, so that it is encoded. */
void burin_llvm_use_constant(burin_llvm *l, burin_llvm_value constant);

/* Adds a function that is declared or defined. */
burin_llvm_value burin_llvm_add_function(burin_llvm *l, const char *name, burin_llvm_type type,
                                         burin_llvm_attributes attributes, bool is_defined);

#endif
