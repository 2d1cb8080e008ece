/* The types, constants, symbols and metadata of an LLVM module. All are interned records. Constants
 * and metadata are numbered when they are first used, so that only those are encoded. */
#include "formats/dxil/bitcode_store.h"
#include "support/hash.h"

#include <string.h>

enum { FIRST_SLOT_COUNT = 128 };

static uint32_t hash_of(const burin_llvm_record *record, const uint32_t *operands)
{
    uint32_t hash = burin_hash(record->code << 16, record->type);
    for (uint32_t i = 0; i < record->count; i++)
        hash = burin_hash(hash, operands[i]);
    for (const char *letter = record->name; letter && *letter; letter++)
        hash = hash * 33 + (uint8_t)*letter;
    return hash;
}

static bool is_same(const burin_llvm *l, const burin_llvm_record *held,
                    const burin_llvm_record *record, const uint32_t *operands)
{
    if (held->hash != record->hash || held->code != record->code || held->type != record->type ||
        held->count != record->count)
        return false;
    for (uint32_t i = 0; i < record->count; i++)
        if (burin_llvm_operands(l, held)[i] != operands[i])
            return false;
    return !record->name || !strcmp(held->name, record->name);
}

/* Adds a record without looking for its equal, and returns its position. */
static inline uint32_t add(burin_llvm *l, burin_llvm_table *table, burin_llvm_record record,
                           const uint32_t *operands)
{
    record.start = l->pool.count;
    if (record.name)
        record.name = burin_arena_copy_text(l->arena, record.name);
    if (burin_llvm_failed(l) || !burin_reserve(l->arena, l->pool, record.count) ||
        !burin_push(l->arena, table->records, record))
        return 0;
    for (uint32_t i = 0; i < record.count; i++)
        l->pool.items[l->pool.count++] = operands[i];
    return table->records.count - 1;
}

static bool grow_slots(burin_llvm *l, burin_llvm_table *table)
{
    const uint32_t count = table->slot_count ? 4 * table->slot_count : FIRST_SLOT_COUNT;
    uint32_t *slots = burin_arena_zeroed(l->arena, count, sizeof *slots);
    if (!slots)
        return false;
    for (uint32_t i = 0; i < table->slot_count; i++) {
        if (!table->slots[i])
            continue;
        uint32_t slot = table->records.items[table->slots[i] - 1].hash;
        while (slots[slot & (count - 1)])
            slot++;
        slots[slot & (count - 1)] = table->slots[i];
    }
    table->slots = slots;
    table->slot_count = count;
    return true;
}

static uint32_t intern(burin_llvm *l, burin_llvm_table *table, burin_llvm_record record,
                       const uint32_t *operands)
{
    if (2 * table->records.count >= table->slot_count && !grow_slots(l, table))
        return 0;
    record.hash = hash_of(&record, operands);
    for (uint32_t probe = record.hash;; probe++) {
        uint32_t *slot = &table->slots[probe & (table->slot_count - 1)];
        if (!*slot) {
            const uint32_t position = add(l, table, record, operands);
            *slot = position ? position + 1 : 0;
            return position;
        }
        if (is_same(l, &table->records.items[*slot - 1], &record, operands))
            return *slot - 1;
    }
}

static void give_number(burin_llvm *l, burin_llvm_table *table, uint32_t position)
{
    if (burin_push(l->arena, table->used, position))
        table->records.items[position].number = table->used.count;
}

burin_llvm *burin_llvm_create(burin_arena *arena, uint32_t expected_instructions)
{
    static const uint8_t basic_codes[BURIN_LLVM_BASIC_TYPES] = {
        BURIN_LLVM_TYPE_VOID,    BURIN_LLVM_TYPE_INTEGER, BURIN_LLVM_TYPE_INTEGER,
        BURIN_LLVM_TYPE_INTEGER, BURIN_LLVM_TYPE_INTEGER, BURIN_LLVM_TYPE_INTEGER,
        BURIN_LLVM_TYPE_HALF,    BURIN_LLVM_TYPE_FLOAT,   BURIN_LLVM_TYPE_DOUBLE,
    };
    burin_llvm *l = burin_arena_zeroed(arena, 1, sizeof *l);
    if (!l || !burin_reserve(arena, l->pool, 256) || !burin_reserve(arena, l->types.records, 32) ||
        !burin_reserve(arena, l->constants.records, 64) ||
        !burin_reserve(arena, l->metadata.records, 64) ||
        !burin_reserve(arena, l->results, expected_instructions + 1) ||
        !burin_reserve(arena, l->code, 8 * (size_t)expected_instructions))
        return NULL;
    l->arena = arena;
    for (burin_llvm_type type = 0; type < BURIN_LLVM_BASIC_TYPES; type++) {
        const uint32_t bits = burin_llvm_bits(type);
        const uint32_t code = basic_codes[type];
        add(l, &l->types, (burin_llvm_record){code, .count = code == BURIN_LLVM_TYPE_INTEGER},
            &bits);
    }
    /* These stand for no value and for null, and count as used. */
    add(l, &l->constants, (burin_llvm_record){.number = 1}, NULL);
    add(l, &l->metadata, (burin_llvm_record){0}, NULL);
    return burin_llvm_failed(l) ? NULL : l;
}

/* Types. */

static burin_llvm_type pair_type(burin_llvm *l, uint32_t code, uint32_t first, uint32_t second)
{
    return intern(l, &l->types, (burin_llvm_record){code, .count = 2},
                  (const uint32_t[]){first, second});
}

burin_llvm_type burin_llvm_pointer_type(burin_llvm *l, burin_llvm_type pointee, uint32_t space)
{
    return pair_type(l, BURIN_LLVM_TYPE_POINTER, pointee, space);
}

burin_llvm_type burin_llvm_array_type(burin_llvm *l, burin_llvm_type element, uint32_t length)
{
    return pair_type(l, BURIN_LLVM_TYPE_ARRAY, length, element);
}

burin_llvm_type burin_llvm_vector_type(burin_llvm *l, burin_llvm_type element, uint32_t length)
{
    return pair_type(l, BURIN_LLVM_TYPE_VECTOR, length, element);
}

burin_llvm_type burin_llvm_struct_type(burin_llvm *l, const char *name,
                                       const burin_llvm_type *members, uint32_t count)
{
    const uint32_t code = name ? BURIN_LLVM_TYPE_NAMED_STRUCT : BURIN_LLVM_TYPE_STRUCT;
    return intern(l, &l->types, (burin_llvm_record){code, .count = count, .name = name}, members);
}

burin_llvm_type burin_llvm_function_type(burin_llvm *l, const burin_llvm_type *types,
                                         uint32_t count)
{
    return intern(l, &l->types, (burin_llvm_record){BURIN_LLVM_TYPE_FUNCTION, .count = count},
                  types);
}

burin_llvm_type burin_llvm_member_type(const burin_llvm *l, burin_llvm_type type, uint32_t index)
{
    const burin_llvm_record *record = &l->types.records.items[type];
    if (record->code == BURIN_LLVM_TYPE_ARRAY || record->code == BURIN_LLVM_TYPE_VECTOR)
        index = 1;
    return type >= BURIN_LLVM_BASIC_TYPES && index < record->count
               ? burin_llvm_operands(l, record)[index]
               : BURIN_LLVM_VOID;
}

const char *burin_llvm_type_name(const burin_llvm *l, burin_llvm_type type)
{
    return l->types.records.items[type].name;
}

/* Constants. */

static burin_llvm_value make_constant(burin_llvm *l, uint32_t code, burin_llvm_type type,
                                      const uint32_t *operands, uint32_t count)
{
    return 2 * intern(l, &l->constants, (burin_llvm_record){code, .type = type, .count = count},
                      operands);
}

burin_llvm_value burin_llvm_constant(burin_llvm *l, burin_llvm_type basic_type, uint64_t bits)
{
    const bool is_small = basic_type == BURIN_LLVM_I32 && bits < BURIN_LLVM_SMALL_NUMBERS;
    if (is_small && l->small_numbers[bits])
        return l->small_numbers[bits];
    const unsigned width = burin_llvm_bits(basic_type);
    if (width < 64)
        bits &= (UINT64_C(1) << width) - 1;
    const uint32_t code =
        burin_llvm_is_float(basic_type) ? BURIN_LLVM_CONSTANT_FLOAT : BURIN_LLVM_CONSTANT_INTEGER;
    const burin_llvm_value value =
        make_constant(l, code, basic_type, BURIN_LIST((uint32_t)bits, (uint32_t)(bits >> 32)));
    if (is_small)
        l->small_numbers[bits] = value;
    return value;
}

burin_llvm_value burin_llvm_undef(burin_llvm *l, burin_llvm_type type)
{
    if (type >= BURIN_LLVM_BASIC_TYPES)
        return make_constant(l, BURIN_LLVM_CONSTANT_UNDEF, type, NULL, 0);
    if (!l->undefined[type])
        l->undefined[type] = make_constant(l, BURIN_LLVM_CONSTANT_UNDEF, type, NULL, 0);
    return l->undefined[type];
}

burin_llvm_value burin_llvm_aggregate(burin_llvm *l, burin_llvm_type type,
                                      const burin_llvm_value *members, uint32_t count)
{
    return make_constant(l, BURIN_LLVM_CONSTANT_AGGREGATE, type, members, count);
}

burin_llvm_value burin_llvm_data(burin_llvm *l, burin_llvm_type type, const uint32_t *words,
                                 uint32_t count)
{
    return make_constant(l, BURIN_LLVM_CONSTANT_DATA, type, words, count);
}

bool burin_llvm_known(const burin_llvm *l, burin_llvm_value value, uint64_t *bits)
{
    if (burin_llvm_is_result(value))
        return false;
    const burin_llvm_record *record = burin_llvm_constant_at(l, value);
    if (record->code != BURIN_LLVM_CONSTANT_INTEGER && record->code != BURIN_LLVM_CONSTANT_FLOAT)
        return false;
    const uint32_t *words = burin_llvm_operands(l, record);
    *bits = words[0] | (uint64_t)words[1] << 32;
    return true;
}

void burin_llvm_use_constant(burin_llvm *l, burin_llvm_value constant)
{
    const burin_llvm_record *record = burin_llvm_constant_at(l, constant);
    if (record->number)
        return;
    for (uint32_t i = 0; record->code == BURIN_LLVM_CONSTANT_AGGREGATE && i < record->count; i++)
        burin_llvm_use_constant(l, burin_llvm_operands(l, record)[i]);
    give_number(l, &l->constants, constant / 2);
}

/* Symbols. They are numbered apart from the other constants, when the module is encoded. */

static burin_llvm_value add_symbol(burin_llvm *l, const char *name, burin_llvm_type pointer,
                                   const uint32_t *operands, uint32_t count)
{
    const burin_llvm_record record = {BURIN_LLVM_CONSTANT_SYMBOL, .type = pointer, .count = count,
                                      .number = 1, .name = name};
    const burin_llvm_value symbol = 2 * add(l, &l->constants, record, operands);
    burin_push(l->arena, l->symbols, symbol);
    return symbol;
}

burin_llvm_value burin_llvm_global(burin_llvm *l, const char *name, burin_llvm_type type,
                                   uint32_t space, burin_llvm_value initializer, uint32_t align)
{
    burin_llvm_use_constant(l, initializer);
    return add_symbol(l, name, burin_llvm_pointer_type(l, type, space),
                      BURIN_LIST(initializer, align));
}

burin_llvm_value burin_llvm_add_function(burin_llvm *l, const char *name, burin_llvm_type type,
                                         burin_llvm_attributes attributes, bool is_defined)
{
    return add_symbol(l, name, burin_llvm_pointer_type(l, type, BURIN_LLVM_PRIVATE),
                      BURIN_LIST(0, 0, attributes, is_defined));
}

burin_llvm_value burin_llvm_declare(burin_llvm *l, const char *name, burin_llvm_type function_type,
                                    burin_llvm_attributes attributes)
{
    return burin_llvm_add_function(l, name, function_type, attributes, false);
}

/* Metadata. */

burin_llvm_metadata burin_llvm_string(burin_llvm *l, const char *text)
{
    return intern(l, &l->metadata, (burin_llvm_record){BURIN_LLVM_METADATA_STRING, .name = text},
                  NULL);
}

burin_llvm_metadata burin_llvm_wrap(burin_llvm *l, burin_llvm_value value)
{
    burin_llvm_record *constant = burin_llvm_constant_at(l, value);
    if (!constant->wrapped)
        constant->wrapped = add(l, &l->metadata,
                                (burin_llvm_record){BURIN_LLVM_METADATA_VALUE, .count = 1}, &value);
    return constant->wrapped;
}

burin_llvm_metadata burin_llvm_node(burin_llvm *l, const burin_llvm_metadata *items, uint32_t count)
{
    return intern(l, &l->metadata, (burin_llvm_record){BURIN_LLVM_METADATA_NODE, .count = count},
                  items);
}

burin_llvm_metadata burin_llvm_distinct_node(burin_llvm *l, const burin_llvm_metadata *items,
                                             uint32_t count)
{
    return add(l, &l->metadata,
               (burin_llvm_record){BURIN_LLVM_METADATA_DISTINCT_NODE, .count = count}, items);
}

static void use_metadata(burin_llvm *l, burin_llvm_metadata metadata)
{
    const burin_llvm_record *record = &l->metadata.records.items[metadata];
    if (!metadata || record->number)
        return;
    for (uint32_t i = 0; i < record->count; i++) {
        if (record->code == BURIN_LLVM_METADATA_VALUE)
            burin_llvm_use_constant(l, burin_llvm_operands(l, record)[i]);
        else
            use_metadata(l, burin_llvm_operands(l, record)[i]);
    }
    give_number(l, &l->metadata, metadata);
}

void burin_llvm_name_node(burin_llvm *l, const char *name, burin_llvm_metadata node)
{
    use_metadata(l, node);
    burin_push(l->arena, l->names, (burin_llvm_name){burin_arena_copy_text(l->arena, name), node});
}

void burin_llvm_attach(burin_llvm *l, const char *kind, burin_llvm_metadata node)
{
    uint32_t index = 0;
    while (index < l->kinds.count && l->kinds.items[index] != kind &&
           strcmp(l->kinds.items[index], kind) != 0)
        index++;
    if (index == l->kinds.count)
        burin_push(l->arena, l->kinds, kind);
    use_metadata(l, node);
    burin_push(l->arena, l->attachments,
               (burin_llvm_attachment){l->instruction_count - 1, index, node});
}
