/* The functions, blocks and instructions of an LLVM module. */
#include "formats/dxil/bitcode_store.h"

enum {
    FAST = 0x1f,                 /* All five fast-math flags. */
    CALL_HAS_TYPE = 1 << 15,     /* In the calling convention. */
    ALLOCA_HAS_TYPE = 1 << 6,    /* In the alignment. */
    SEQUENTIALLY_CONSISTENT = 6, /* As DXC marks every atomic. */
    ACROSS_THREADS = 1,
};

burin_llvm_type burin_llvm_type_of(const burin_llvm *l, burin_llvm_value value)
{
    return burin_llvm_is_result(value) ? l->results.items[value / 2].type
                                       : burin_llvm_constant_at(l, value)->type;
}

uint32_t burin_llvm_types_used(const burin_llvm *l)
{
    return l->types_used;
}

static inline void use_type(burin_llvm *l, burin_llvm_type type)
{
    l->types_used |= type < BURIN_LLVM_BASIC_TYPES ? 1U << type : 0;
}

/* The type of a result was counted when that was made. */
static inline burin_llvm_value use(burin_llvm *l, burin_llvm_value value)
{
    if (burin_llvm_is_result(value))
        return value;
    const burin_llvm_record *constant = burin_llvm_constant_at(l, value);
    use_type(l, constant->type);
    if (!constant->number)
        burin_llvm_use_constant(l, value);
    return value;
}

/* Adds an instruction, and returns its operands for the caller to fill; or NULL. */
static inline uint32_t *start(burin_llvm *l, uint32_t code, burin_llvm_type type, uint32_t count,
                              uint32_t first_value, uint32_t value_count)
{
    if (!burin_reserve(l->arena, l->code, (size_t)BURIN_LLVM_HEADER_WORDS + count) ||
        (type && !burin_push(l->arena, l->results, (burin_llvm_result){.type = type})))
        return NULL;
    uint32_t *words = l->code.items + l->code.count;
    words[0] = code | (uint32_t)(type != BURIN_LLVM_VOID) << BURIN_LLVM_HAS_RESULT_SHIFT |
               first_value << BURIN_LLVM_FIRST_VALUE_SHIFT |
               value_count << BURIN_LLVM_VALUE_COUNT_SHIFT;
    words[1] = count;
    l->code.count += BURIN_LLVM_HEADER_WORDS + count;
    l->instruction_count++;
    use_type(l, type);
    return words + BURIN_LLVM_HEADER_WORDS;
}

static inline burin_llvm_value latest_result(const burin_llvm *l, burin_llvm_type type)
{
    return type ? 2 * l->results.count - 1 : 0;
}

/* Adds an instruction whose first `value_count` operands are values. */
static inline burin_llvm_value add(burin_llvm *l, uint32_t code, burin_llvm_type type,
                                   uint32_t value_count, const uint32_t *operands, uint32_t count)
{
    uint32_t *held = start(l, code, type, count, 0, value_count);
    if (!held)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        held[i] = i < value_count ? use(l, operands[i]) : operands[i];
    return latest_result(l, type);
}

burin_llvm_value burin_llvm_define(burin_llvm *l, const char *name,
                                   burin_llvm_attributes attributes)
{
    const burin_llvm_type type = burin_llvm_function_type(l, BURIN_LIST(BURIN_LLVM_VOID));
    burin_push(l->arena, l->bodies,
               (burin_llvm_body){l->code.count, l->results.count, l->attachments.count, 0});
    l->instruction_count = 0;
    burin_llvm_begin_block(l, burin_llvm_new_block(l));
    return burin_llvm_add_function(l, name, type, attributes, true);
}

burin_llvm_block burin_llvm_new_block(burin_llvm *l)
{
    burin_push(l->arena, l->block_numbers, 0);
    return l->block_numbers.count - 1;
}

void burin_llvm_begin_block(burin_llvm *l, burin_llvm_block block)
{
    l->block = block;
    if (!burin_llvm_failed(l))
        l->block_numbers.items[block] = burin_top(l->bodies).block_count++;
}

burin_llvm_block burin_llvm_current_block(const burin_llvm *l)
{
    return l->block;
}

burin_llvm_value burin_llvm_binary(burin_llvm *l, burin_llvm_binary_op op, burin_llvm_value a,
                                   burin_llvm_value b, bool fast)
{
    const burin_llvm_type type = burin_llvm_type_of(l, a);
    assert(burin_llvm_failed(l) || type == burin_llvm_type_of(l, b));
    return add(l, BURIN_LLVM_BINARY, type, 2, (const uint32_t[]){a, b, op, FAST},
               fast && burin_llvm_is_float(type) ? 4 : 3);
}

burin_llvm_value burin_llvm_compare(burin_llvm *l, burin_llvm_predicate predicate,
                                    burin_llvm_value a, burin_llvm_value b)
{
    assert(burin_llvm_failed(l) || burin_llvm_type_of(l, a) == burin_llvm_type_of(l, b));
    return add(l, BURIN_LLVM_COMPARE, BURIN_LLVM_I1, 2, BURIN_LIST(a, b, predicate));
}

burin_llvm_value burin_llvm_cast(burin_llvm *l, burin_llvm_cast_op op, burin_llvm_value value,
                                 burin_llvm_type type)
{
    return burin_llvm_type_of(l, value) == type
               ? value
               : add(l, BURIN_LLVM_CAST, type, 1, BURIN_LIST(value, type, op));
}

burin_llvm_value burin_llvm_select(burin_llvm *l, burin_llvm_value condition, burin_llvm_value yes,
                                   burin_llvm_value no)
{
    return add(l, BURIN_LLVM_SELECT, burin_llvm_type_of(l, yes), 3, BURIN_LIST(yes, no, condition));
}

burin_llvm_value burin_llvm_extract(burin_llvm *l, burin_llvm_value aggregate, uint32_t index)
{
    const burin_llvm_type type = burin_llvm_member_type(l, burin_llvm_type_of(l, aggregate), index);
    return add(l, BURIN_LLVM_EXTRACT, type, 1, BURIN_LIST(aggregate, index));
}

static burin_llvm_type pointee_of(const burin_llvm *l, burin_llvm_value pointer)
{
    return burin_llvm_member_type(l, burin_llvm_type_of(l, pointer), 0);
}

burin_llvm_value burin_llvm_call(burin_llvm *l, burin_llvm_value function,
                                 const burin_llvm_value *args, uint32_t count)
{
    const burin_llvm_type signature = pointee_of(l, function);
    const burin_llvm_type type = burin_llvm_member_type(l, signature, 0);
    uint32_t *held = start(l, BURIN_LLVM_CALL, type, count + 4, 3, count + 1);
    if (!held)
        return 0;
    held[0] = BURIN_LLVM_NO_ATTRIBUTES;
    held[1] = CALL_HAS_TYPE;
    held[2] = signature;
    held[3] = function;
    for (uint32_t i = 0; i < count; i++) {
        assert(burin_llvm_failed(l) ||
               burin_llvm_type_of(l, args[i]) == burin_llvm_member_type(l, signature, i + 1));
        held[4 + i] = use(l, args[i]);
    }
    return latest_result(l, type);
}

burin_llvm_value burin_llvm_alloca(burin_llvm *l, burin_llvm_type type, uint32_t align)
{
    const burin_llvm_value one = use(l, burin_llvm_constant(l, BURIN_LLVM_I32, 1));
    return add(
        l, BURIN_LLVM_ALLOCA, burin_llvm_pointer_type(l, type, BURIN_LLVM_PRIVATE), 0,
        BURIN_LIST(type, BURIN_LLVM_I32, one, burin_llvm_alignment(align) | ALLOCA_HAS_TYPE));
}

burin_llvm_value burin_llvm_element(burin_llvm *l, burin_llvm_value pointer,
                                    const burin_llvm_value *indices, uint32_t count)
{
    const burin_llvm_type whole = pointee_of(l, pointer);
    burin_llvm_type part = whole;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t member = 0;
        burin_llvm_known(l, indices[i], &member);
        part = burin_llvm_member_type(l, part, (uint32_t)member);
    }
    const uint32_t space = burin_llvm_member_type(l, burin_llvm_type_of(l, pointer), 1);
    const burin_llvm_type type = burin_llvm_pointer_type(l, part, space);
    const burin_llvm_value zero = burin_llvm_constant(l, BURIN_LLVM_I32, 0);
    uint32_t *held = start(l, BURIN_LLVM_ELEMENT, type, count + 4, 2, count + 2);
    if (!held)
        return 0;
    /* It is not `inbounds`: an index may be out of range where the result of a load goes unused. */
    held[0] = false;
    held[1] = whole;
    held[2] = pointer;
    held[3] = use(l, zero);
    for (uint32_t i = 0; i < count; i++)
        held[4 + i] = use(l, indices[i]);
    return latest_result(l, type);
}

static uint32_t natural_alignment(burin_llvm_type type)
{
    return burin_llvm_alignment(burin_llvm_bits(type) < 16 ? 4 : burin_llvm_bits(type) / 8);
}

burin_llvm_value burin_llvm_load(burin_llvm *l, burin_llvm_value pointer)
{
    const burin_llvm_type type = pointee_of(l, pointer);
    return add(l, BURIN_LLVM_LOAD, type, 1,
               BURIN_LIST(pointer, type, natural_alignment(type), false));
}

void burin_llvm_store(burin_llvm *l, burin_llvm_value pointer, burin_llvm_value value)
{
    const burin_llvm_type type = burin_llvm_type_of(l, value);
    assert(burin_llvm_failed(l) || type == pointee_of(l, pointer));
    add(l, BURIN_LLVM_STORE, BURIN_LLVM_VOID, 2,
        BURIN_LIST(pointer, value, natural_alignment(type), false));
}

burin_llvm_value burin_llvm_atomic(burin_llvm *l, burin_llvm_atomic_op op, burin_llvm_value pointer,
                                   burin_llvm_value value)
{
    return add(l, BURIN_LLVM_ATOMIC, burin_llvm_type_of(l, value), 2,
               BURIN_LIST(pointer, value, op, false, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS));
}

burin_llvm_value burin_llvm_compare_exchange(burin_llvm *l, burin_llvm_value pointer,
                                             burin_llvm_value expected, burin_llvm_value value)
{
    const burin_llvm_type pair =
        burin_llvm_struct_type(l, NULL, BURIN_LIST(burin_llvm_type_of(l, value), BURIN_LLVM_I1));
    const burin_llvm_value both =
        add(l, BURIN_LLVM_COMPARE_EXCHANGE, pair, 3,
            BURIN_LIST(pointer, expected, value, false, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS,
                       SEQUENTIALLY_CONSISTENT, false));
    return burin_llvm_extract(l, both, 0);
}

/* The room that no edge takes holds no value, and is not encoded. */
burin_llvm_value burin_llvm_phi(burin_llvm *l, burin_llvm_type type, uint32_t edges)
{
    uint32_t *held = type ? start(l, BURIN_LLVM_PHI, type, 1 + 2 * edges, 0, 0) : NULL;
    if (!held)
        return 0;
    held[0] = type;
    for (uint32_t i = 1; i <= 2 * edges; i++)
        held[i] = 0;
    burin_top(l->results).next_edge = l->code.count - 2 * edges;
    return latest_result(l, type);
}

void burin_llvm_add_incoming(burin_llvm *l, burin_llvm_value phi, burin_llvm_value value,
                             burin_llvm_block from)
{
    if (burin_llvm_failed(l))
        return;
    uint32_t *next = &l->results.items[phi / 2].next_edge;
    l->code.items[(*next)++] = use(l, value);
    l->code.items[(*next)++] = from;
}

void burin_llvm_branch(burin_llvm *l, burin_llvm_block to)
{
    add(l, BURIN_LLVM_BRANCH, BURIN_LLVM_VOID, 0, &to, 1);
}

void burin_llvm_branch_if(burin_llvm *l, burin_llvm_value condition, burin_llvm_block yes,
                          burin_llvm_block no)
{
    add(l, BURIN_LLVM_BRANCH, BURIN_LLVM_VOID, 0, BURIN_LIST(yes, no, use(l, condition)));
}

void burin_llvm_switch(burin_llvm *l, burin_llvm_value selector, burin_llvm_block otherwise,
                       const uint32_t *cases, uint32_t count)
{
    uint32_t *held = start(l, BURIN_LLVM_SWITCH, BURIN_LLVM_VOID, 3 + 2 * count, 0, 0);
    if (!held)
        return;
    held[0] = burin_llvm_type_of(l, selector);
    held[1] = use(l, selector);
    held[2] = otherwise;
    for (uint32_t i = 0; i < 2 * count; i++)
        held[3 + i] = i % 2 ? cases[i] : use(l, cases[i]);
}

void burin_llvm_return(burin_llvm *l)
{
    start(l, BURIN_LLVM_RETURN, BURIN_LLVM_VOID, 0, 0, 0);
}
