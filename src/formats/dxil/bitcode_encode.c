/* Encodes a module as LLVM 3.7's bitcode. Values are numbered in one series: the variables, the
 * functions, the constants, and then the results of the current function. Operands are
 * replaced by their numbers where they are stored. */
#include "formats/dxil/bitcode_store.h"
#include "formats/dxil/bitstream.h"

#include <string.h>

enum block_id {
    MODULE_BLOCK = 8,
    ATTRIBUTE_SETS_BLOCK = 9,
    ATTRIBUTE_GROUPS_BLOCK = 10,
    CONSTANTS_BLOCK = 11,
    FUNCTION_BLOCK = 12,
    SYMBOL_TABLE_BLOCK = 14,
    METADATA_BLOCK = 15,
    ATTACHMENTS_BLOCK = 16,
    TYPES_BLOCK = 17,
};

enum module_code { VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, VARIABLE = 7, FUNCTION = 8 };
enum { ATTRIBUTE_SET = 2, ATTRIBUTE_GROUP = 3, SYMBOL_NAME = 1 };
enum { RELATIVE_OPERANDS = 1, EXTERNAL = 0, INTERNAL = 3, VARIABLE_HAS_TYPE = 2 };

/* LLVM's own kinds of metadata have the numbers below this. */
enum { FIRST_KIND = 16 };

typedef struct encoder {
    burin_llvm *l;
    burin_bitstream s;
    BURIN_VECTOR(uint32_t) numbers;
} encoder;

static void put_record(encoder *e, uint32_t code, const uint32_t *numbers, uint32_t count)
{
    burin_bitstream_record(&e->s, code, numbers, count, NULL);
}

static void put_text(encoder *e, uint32_t code, const char *text)
{
    burin_bitstream_record(&e->s, code, NULL, 0, text);
}

/* Returns room for the numbers of one record, or NULL. */
static uint32_t *room_for(encoder *e, uint32_t count)
{
    return burin_reserve(e->l->arena, e->numbers, count + 1) ? e->numbers.items : NULL;
}

static const uint32_t *symbol_operands(const burin_llvm *l, burin_llvm_value symbol)
{
    return burin_llvm_operands(l, burin_llvm_constant_at(l, symbol));
}

static bool is_function(const burin_llvm *l, burin_llvm_value symbol)
{
    return burin_llvm_constant_at(l, symbol)->count > BURIN_LLVM_ATTRIBUTES;
}

/* From here on, a constant's number counts from 0 among all values. */
static void number_values(burin_llvm *l)
{
    uint32_t next = 0;
    for (unsigned wants_functions = 0; wants_functions < 2; wants_functions++)
        burin_for_items(i, l->symbols)
            if (is_function(l, l->symbols.items[i]) == wants_functions)
                burin_llvm_constant_at(l, l->symbols.items[i])->number = next++;
    burin_for_items(i, l->constants.used)
        l->constants.records.items[l->constants.used.items[i]].number = next++;
}

static uint32_t number_of(const burin_llvm *l, burin_llvm_value constant)
{
    return burin_llvm_constant_at(l, constant)->number;
}

/* Each set of attributes is one group with the same number, which applies to the whole function. */
static void put_attributes(encoder *e)
{
    /* An attribute is a FLAG and its number, a 3 and one string, or a 4 and two. */
    enum { FLAG = 0, NO_DUPLICATE = 12, NO_UNWIND = 18, READ_NONE = 20, READ_ONLY = 21 };
#define DENORMALS(mode) "\4fp32-denorm-mode\0" mode "\0"
#define HELPERS "\3waveops-include-helper-lanes\0"
#define STRINGS(text) sizeof(text) - 1, text
    static const struct {
        uint8_t count, bytes[63];
    } groups[BURIN_LLVM_ATTRIBUTE_SETS] = {
        [BURIN_LLVM_ANY_EFFECT] = {2, {FLAG, NO_UNWIND}},
        [BURIN_LLVM_READ_NONE] = {4, {FLAG, NO_UNWIND, FLAG, READ_NONE}},
        [BURIN_LLVM_READ_ONLY] = {4, {FLAG, NO_UNWIND, FLAG, READ_ONLY}},
        [BURIN_LLVM_NO_DUPLICATE] = {4, {FLAG, NO_DUPLICATE, FLAG, NO_UNWIND}},
        [BURIN_LLVM_KEEP_DENORMALS] = {STRINGS(DENORMALS("preserve"))},
        [BURIN_LLVM_FLUSH_DENORMALS] = {STRINGS(DENORMALS("ftz"))},
        [BURIN_LLVM_WITH_HELPERS] = {STRINGS(HELPERS)},
        [BURIN_LLVM_KEEP_DENORMALS_WITH_HELPERS] = {STRINGS(DENORMALS("preserve") HELPERS)},
        [BURIN_LLVM_FLUSH_DENORMALS_WITH_HELPERS] = {STRINGS(DENORMALS("ftz") HELPERS)},
    };
    uint32_t last = 0;
    burin_for_items(i, e->l->symbols) {
        const burin_llvm_value symbol = e->l->symbols.items[i];
        if (is_function(e->l, symbol) &&
            symbol_operands(e->l, symbol)[BURIN_LLVM_ATTRIBUTES] > last)
            last = symbol_operands(e->l, symbol)[BURIN_LLVM_ATTRIBUTES];
    }
    if (!last)
        return;
    uint32_t block = burin_bitstream_enter(&e->s, ATTRIBUTE_GROUPS_BLOCK);
    for (uint32_t id = 1; id <= last; id++) {
        uint32_t numbers[2 + sizeof groups->bytes] = {id, UINT32_MAX};
        for (uint32_t i = 0; i < groups[id].count; i++)
            numbers[2 + i] = groups[id].bytes[i];
        put_record(e, ATTRIBUTE_GROUP, numbers, 2U + groups[id].count);
    }
    burin_bitstream_leave(&e->s, block);
    block = burin_bitstream_enter(&e->s, ATTRIBUTE_SETS_BLOCK);
    for (uint32_t id = 1; id <= last; id++)
        put_record(e, ATTRIBUTE_SET, &id, 1);
    burin_bitstream_leave(&e->s, block);
}

static void put_types(encoder *e)
{
    const burin_llvm *l = e->l;
    const uint32_t block = burin_bitstream_enter(&e->s, TYPES_BLOCK);
    put_record(e, BURIN_LLVM_TYPE_COUNT, &l->types.records.count, 1);
    burin_for_items(i, l->types.records) {
        const burin_llvm_record *type = &l->types.records.items[i];
        /* These start by saying that they are not packed, or have no variable arguments. */
        const bool has_flag = type->code >= BURIN_LLVM_TYPE_STRUCT;
        uint32_t *numbers = room_for(e, 1 + type->count);
        if (!numbers)
            return;
        numbers[0] = false;
        memcpy(numbers + has_flag, burin_llvm_operands(l, type), type->count * sizeof *numbers);
        if (type->name)
            put_text(e, BURIN_LLVM_TYPE_NAME, type->name);
        put_record(e, type->code, numbers, has_flag + type->count);
    }
    burin_bitstream_leave(&e->s, block);
}

static void put_symbol(encoder *e, burin_llvm_value symbol)
{
    const burin_llvm *l = e->l;
    const uint32_t *operands = symbol_operands(l, symbol);
    const burin_llvm_type pointer = burin_llvm_constant_at(l, symbol)->type;
    const burin_llvm_type type = burin_llvm_member_type(l, pointer, 0);
    if (is_function(l, symbol)) {
        /* The zeros are the calling convention, and then what DXIL has no use for. */
        const uint32_t fields[15] = {type, 0, !operands[BURIN_LLVM_IS_DEFINED], EXTERNAL,
                                     operands[BURIN_LLVM_ATTRIBUTES]};
        put_record(e, FUNCTION, fields, sizeof fields / sizeof *fields);
        return;
    }
    const burin_llvm_value initializer = operands[BURIN_LLVM_INITIALIZER];
    const bool is_constant = initializer != 0;
    const uint32_t space = burin_llvm_member_type(l, pointer, 1);
    put_record(e, VARIABLE,
               BURIN_LIST(type, space << 2 | VARIABLE_HAS_TYPE | is_constant,
                          is_constant ? number_of(l, initializer) + 1 : 0,
                          is_constant ? INTERNAL : EXTERNAL,
                          burin_llvm_alignment(operands[BURIN_LLVM_ALIGNMENT]), 0));
}

static void put_scalar(encoder *e, const burin_llvm_record *constant)
{
    const uint32_t *words = burin_llvm_operands(e->l, constant);
    const uint64_t bits = words[0] | (uint64_t)words[1] << 32;
    const uint64_t sign = UINT64_C(1) << (burin_llvm_bits(constant->type) - 1) % 64;
    if (!bits)
        put_record(e, BURIN_LLVM_CONSTANT_NULL, NULL, 0);
    else
        burin_bitstream_wide_record(&e->s, constant->code,
                                    constant->code == BURIN_LLVM_CONSTANT_FLOAT
                                        ? bits
                                        : burin_bitstream_signed((int64_t)((bits ^ sign) - sign)));
}

static void put_constant(encoder *e, const burin_llvm_record *constant)
{
    uint32_t *operands = e->l->pool.items + constant->start;
    for (uint32_t i = 0; constant->code == BURIN_LLVM_CONSTANT_AGGREGATE && i < constant->count;
         i++)
        operands[i] = number_of(e->l, operands[i]);
    if (constant->code == BURIN_LLVM_CONSTANT_INTEGER ||
        constant->code == BURIN_LLVM_CONSTANT_FLOAT)
        put_scalar(e, constant);
    else
        put_record(e, constant->code, operands, constant->count);
}

static void put_constants(encoder *e)
{
    const burin_llvm_table *constants = &e->l->constants;
    const uint32_t block = burin_bitstream_enter(&e->s, CONSTANTS_BLOCK);
    burin_llvm_type type = BURIN_LLVM_VOID;
    burin_for_items(i, constants->used) {
        const burin_llvm_record *constant = &constants->records.items[constants->used.items[i]];
        if (constant->type != type)
            put_record(e, BURIN_LLVM_CONSTANT_SET_TYPE, &constant->type, 1);
        type = constant->type;
        put_constant(e, constant);
    }
    burin_bitstream_leave(&e->s, block);
}

/* The items of a node count from 1, which leaves 0 for null. Other records count from 0. */
static void put_metadata(encoder *e)
{
    const burin_llvm *l = e->l;
    const burin_llvm_record *records = l->metadata.records.items;
    uint32_t block = burin_bitstream_enter(&e->s, METADATA_BLOCK);
    burin_for_items(i, l->metadata.used) {
        const burin_llvm_record *record = &records[l->metadata.used.items[i]];
        const uint32_t *items = burin_llvm_operands(l, record);
        if (record->code == BURIN_LLVM_METADATA_STRING) {
            put_text(e, record->code, record->name);
        } else if (record->code == BURIN_LLVM_METADATA_VALUE) {
            put_record(e, record->code,
                       BURIN_LIST(burin_llvm_type_of(l, items[0]), number_of(l, items[0])));
        } else {
            const bool is_distinct = record->code == BURIN_LLVM_METADATA_DISTINCT_NODE;
            uint32_t *numbers = room_for(e, 1 + record->count);
            if (!numbers)
                return;
            numbers[0] = record->number;
            for (uint32_t k = 0; k < record->count; k++)
                numbers[is_distinct + k] = records[items[k]].number;
            put_record(e, record->code, numbers, is_distinct + record->count);
        }
    }
    burin_for_items(i, l->names) {
        put_text(e, BURIN_LLVM_METADATA_NAME, l->names.items[i].name);
        put_record(e, BURIN_LLVM_METADATA_NAMED_NODE,
                   BURIN_LIST(records[l->names.items[i].node].number - 1));
    }
    burin_bitstream_leave(&e->s, block);
    if (!l->kinds.count)
        return;
    block = burin_bitstream_enter(&e->s, METADATA_BLOCK);
    burin_for_items(i, l->kinds)
        burin_bitstream_record(&e->s, BURIN_LLVM_METADATA_KIND, BURIN_LIST(FIRST_KIND + i),
                               l->kinds.items[i]);
    burin_bitstream_leave(&e->s, block);
}

static void put_symbol_table(encoder *e)
{
    const uint32_t block = burin_bitstream_enter(&e->s, SYMBOL_TABLE_BLOCK);
    burin_for_items(i, e->l->symbols) {
        const burin_llvm_record *symbol = burin_llvm_constant_at(e->l, e->l->symbols.items[i]);
        burin_bitstream_record(&e->s, SYMBOL_NAME, &symbol->number, 1, symbol->name);
    }
    burin_bitstream_leave(&e->s, block);
}

/* Where a function's instructions have come to. */
typedef struct place {
    uint32_t result; /* The position of the next among all results, */
    uint32_t number; /* and its number. */
} place;

/* How far back a value is. Only a phi's may lie ahead. */
static inline int32_t distance_to(const burin_llvm *l, place here, burin_llvm_value value)
{
    return (int32_t)(burin_llvm_is_result(value) ? here.result - value / 2
                                                 : here.number - number_of(l, value));
}

/* Numbers the operands of an instruction that names blocks, or values in other ways than the rest.
 * Returns how many there are to encode. */
static uint32_t number_irregular(const burin_llvm *l, place here, uint32_t code, uint32_t *operands,
                                 uint32_t count)
{
    const uint32_t *blocks = l->block_numbers.items;
    switch (code) {
    case BURIN_LLVM_BRANCH:
        for (uint32_t i = 0; i < count; i++)
            operands[i] = i < 2 ? blocks[operands[i]] : (uint32_t)distance_to(l, here, operands[i]);
        return count;
    case BURIN_LLVM_SWITCH:
        for (uint32_t i = 1; i < count; i += 2) {
            operands[i] =
                i == 1 ? (uint32_t)distance_to(l, here, operands[i]) : number_of(l, operands[i]);
            operands[i + 1] = blocks[operands[i + 1]];
        }
        return count;
    case BURIN_LLVM_PHI:
        for (uint32_t i = 1; i < count; i += 2) {
            if (!operands[i])
                return i;
            operands[i] = (uint32_t)burin_bitstream_signed(distance_to(l, here, operands[i]));
            operands[i + 1] = blocks[operands[i + 1]];
        }
        return count;
    case BURIN_LLVM_ALLOCA:
        operands[2] = number_of(l, operands[2]);
        return count;
    default:
        return count;
    }
}

static void put_instructions(encoder *e, const burin_llvm_body *body, uint32_t end)
{
    const burin_llvm *l = e->l;
    place here = {body->results, l->symbols.count + l->constants.used.count};
    for (uint32_t *words = l->code.items + body->code; words < l->code.items + end;) {
        const uint32_t header = words[0];
        const uint32_t count = words[1];
        const uint32_t value_count = header >> BURIN_LLVM_VALUE_COUNT_SHIFT;
        uint32_t *operands = words + BURIN_LLVM_HEADER_WORDS;
        uint32_t *values = operands + (uint8_t)(header >> BURIN_LLVM_FIRST_VALUE_SHIFT);
        for (uint32_t i = 0; i < value_count; i++)
            values[i] = (uint32_t)distance_to(l, here, values[i]);
        put_record(e, (uint8_t)header, operands,
                   value_count ? count
                               : number_irregular(l, here, (uint8_t)header, operands, count));
        here.result += header >> BURIN_LLVM_HAS_RESULT_SHIFT & 1;
        here.number += header >> BURIN_LLVM_HAS_RESULT_SHIFT & 1;
        words = operands + count;
    }
}

static void put_function(encoder *e, const burin_llvm_body *body, const burin_llvm_body *next)
{
    const burin_llvm *l = e->l;
    const uint32_t block = burin_bitstream_enter(&e->s, FUNCTION_BLOCK);
    put_record(e, BURIN_LLVM_BLOCK_COUNT, &body->block_count, 1);
    put_instructions(e, body, next->code);
    if (body->attachments < next->attachments) {
        const uint32_t inner = burin_bitstream_enter(&e->s, ATTACHMENTS_BLOCK);
        for (uint32_t i = body->attachments; i < next->attachments; i++) {
            const burin_llvm_attachment *attachment = &l->attachments.items[i];
            put_record(e, BURIN_LLVM_METADATA_ATTACHMENT,
                       BURIN_LIST(attachment->instruction, FIRST_KIND + attachment->kind,
                                  l->metadata.records.items[attachment->node].number - 1));
        }
        burin_bitstream_leave(&e->s, inner);
    }
    burin_bitstream_leave(&e->s, block);
}

void burin_llvm_encode(burin_llvm *l, const char *triple, const char *layout,
                       burin_dxil_container *out)
{
    if (burin_llvm_failed(l) ||
        !burin_reserve(out->arena, out->bytes, 2048 + 2 * (size_t)l->code.count))
        return;
    encoder e = {.l = l, .s = {.out = out}};
    number_values(l);
    burin_dxil_put_bytes(out, "BC\xc0\xde", 4);
    const uint32_t block = burin_bitstream_enter(&e.s, MODULE_BLOCK);
    put_record(&e, VERSION, BURIN_LIST(RELATIVE_OPERANDS));
    put_attributes(&e);
    put_types(&e);
    put_text(&e, TRIPLE, triple);
    put_text(&e, DATA_LAYOUT, layout);
    for (unsigned wants_functions = 0; wants_functions < 2; wants_functions++)
        burin_for_items(i, l->symbols)
            if (is_function(l, l->symbols.items[i]) == wants_functions)
                put_symbol(&e, l->symbols.items[i]);
    put_constants(&e);
    put_metadata(&e);
    put_symbol_table(&e);
    const burin_llvm_body end = {l->code.count, l->results.count, l->attachments.count, 0};
    burin_for_items(i, l->bodies)
        put_function(&e, &l->bodies.items[i],
                     i + 1 < l->bodies.count ? &l->bodies.items[i + 1] : &end);
    burin_bitstream_leave(&e.s, block);
}
