/* Serialises a module to the binary form. Everything is numbered in the order of its first use, so
 * the bytes depend only on the module's contents, and not on its history. */
#include "formats/binary/binary.h"
#include "formats/binary/format.h"
#include "ir/admit.h"
#include "ir/ir.h"

#include <string.h>

enum { MAX_NUMBER_LENGTH = 10 };
enum { TYPE, DECORATIONS, LOCATION, ATTACHMENTS };

typedef BURIN_VECTOR(uint8_t) buffer;

/* In the order of the file. Each has a count of its items in front. */
enum section { OPERATIONS, DECLARED, DEFINITIONS, POINTEES, DECLARATIONS, SECTION_COUNT };

typedef struct visit {
    burin_ref ref;
    uint32_t next; /* Which of the things that it refers to. */
} visit;

typedef struct writer {
    const burin_module *m;
    bool with_names;
    buffer sections[SECTION_COUNT];
    uint32_t counts[SECTION_COUNT];
    uint32_t *numbers; /* By ref: of a global, or of a node in its function. From 1. */
    uint16_t op_numbers[BURIN_OP_COUNT];
    burin_refs recursive;
    BURIN_VECTOR(visit) stack;
} writer;

static void put_number(const writer *w, buffer *out, uint64_t number)
{
    if (!burin_reserve(w->m->scratch, *out, MAX_NUMBER_LENGTH))
        return;
    for (; number > 0x7f; number >>= 7)
        out->items[out->count++] = (uint8_t)(number | 0x80);
    out->items[out->count++] = (uint8_t)number;
}

static void put_bytes(const writer *w, buffer *out, const void *bytes, uint32_t length)
{
    if (!length || !burin_reserve(w->m->scratch, *out, length))
        return;
    memcpy(out->items + out->count, bytes, length);
    out->count += length;
}

static uint32_t op_number(writer *w, burin_op op)
{
    if (!w->op_numbers[op]) {
        const uint32_t length = (uint32_t)strlen(burin_op_table[op].name);
        put_number(w, &w->sections[OPERATIONS], length);
        put_bytes(w, &w->sections[OPERATIONS], burin_op_table[op].name, length);
        w->op_numbers[op] = (uint16_t)++w->counts[OPERATIONS];
    }
    return w->op_numbers[op] - 1U;
}

/* Steps over the decorations that are left out. */
static burin_ref kept(const writer *w, burin_ref operand)
{
    while (!w->with_names && burin_is_ref(operand) &&
           burin_op_of(w->m, operand) == BURIN_OP_MEMBER_NAME)
        operand = burin_arg(w->m, operand, 0);
    return operand;
}

static uint32_t operand_count(const burin_module *m, burin_ref ref)
{
    return burin_has_flag(m, ref, BURIN_RECURSIVE) ? 1 : burin_arg_count(m, ref);
}

/* Its type, decorations and location, and then its operands. */
static burin_ref referent(const writer *w, burin_ref ref, uint32_t index)
{
    const burin_module *m = w->m;
    if (index >= ATTACHMENTS)
        return kept(w, burin_arg(m, ref, index - ATTACHMENTS));
    const burin_inst *inst = burin_at(m, ref);
    if (index == DECORATIONS)
        return kept(w, inst->decorations);
    if (index == TYPE)
        return burin_is(m, ref, BURIN_HAS_TYPE) ? inst->type : 0;
    return inst->location && !burin_is(m, ref, BURIN_IS_TYPE) ? inst->location : 0;
}

static void put_tagged(const writer *w, buffer *out, unsigned tag, uint64_t number)
{
    put_number(w, out, number << BURIN_TAG_BITS | tag);
}

static void put_operand(const writer *w, buffer *out, burin_ref user, burin_ref operand)
{
    const burin_module *m = w->m;
    if (operand > INT32_MAX || burin_op_of(m, operand) == BURIN_OP_WIDE_LITERAL) {
        put_tagged(w, out, BURIN_TAG_LITERAL, burin_literal_value(m, operand));
    } else if (burin_op_of(m, operand) == BURIN_OP_TEXT) {
        put_tagged(w, out, BURIN_TAG_TEXT, burin_at(m, operand)->text.length);
        put_bytes(w, out, burin_text_of(m, operand), burin_at(m, operand)->text.length);
    } else if (burin_has_flag(m, operand, BURIN_GLOBAL)) {
        put_tagged(w, out, BURIN_TAG_GLOBAL, w->numbers[operand]);
    } else {
        const uint64_t here = w->numbers[user];
        const uint64_t there = w->numbers[operand];
        put_tagged(w, out, BURIN_TAG_LOCAL,
                   there < here ? 2 * (here - there) : 2 * (there - here) + 1);
    }
}

static uint32_t stored_flags(const burin_module *m, burin_ref ref)
{
    unsigned rest = burin_at(m, ref)->flags & ~(BURIN_GLOBAL | BURIN_INTERNED | BURIN_DECLARED);
    uint32_t flags = 0;
    for (unsigned i = 0; rest && i < BURIN_STORED_FLAG_COUNT; rest &= ~burin_stored_flags[i++])
        flags |= (uint32_t)burin_has_flag(m, ref, burin_stored_flags[i]) << i;
    assert(!rest && "format.h lacks a flag");
    return flags;
}

/* Writes a node. Everything that it refers to must already have a number. */
static void put_node(writer *w, buffer *out, burin_ref ref)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t flags = stored_flags(m, ref);
    const burin_ref name =
        w->with_names && burin_is(m, ref, BURIN_HAS_RESULT) ? burin_at(m, ref)->name : 0;
    const burin_ref attached[] = {referent(w, ref, TYPE), referent(w, ref, DECORATIONS),
                                  referent(w, ref, LOCATION)};
    const uint32_t count = operand_count(m, ref);
    put_number(w, out,
               op_number(w, op) << BURIN_WITH_BITS | (flags ? BURIN_WITH_FLAGS : 0) |
                   (name ? BURIN_WITH_NAME : 0) |
                   (attached[DECORATIONS] ? BURIN_WITH_DECORATIONS : 0) |
                   (attached[LOCATION] ? BURIN_WITH_LOCATION : 0));
    if (flags)
        put_number(w, out, flags);
    if (name)
        put_operand(w, out, ref, name);
    for (uint32_t i = 0; i < ATTACHMENTS; i++)
        if (attached[i])
            put_number(w, out, w->numbers[attached[i]]);
    put_number(w, out, burin_holds_bits(op) ? burin_const_bits(m, ref) : count);
    for (uint32_t i = 0; i < count; i++) {
        if (op == BURIN_OP_SPEC_OP && !i)
            put_tagged(w, out, BURIN_TAG_LITERAL,
                       op_number(w, (burin_op)burin_literal_arg(m, ref, 0)));
        else
            put_operand(w, out, ref, referent(w, ref, ATTACHMENTS + i));
    }
}

static bool lacks_number(const writer *w, burin_ref ref)
{
    return burin_is_ref(ref) && !w->numbers[ref] && burin_op_of(w->m, ref) != BURIN_OP_TEXT &&
           burin_op_of(w->m, ref) != BURIN_OP_WIDE_LITERAL;
}

/* Writes a type, constant or annotation, after those that it refers to, unless that is done. */
static void define(writer *w, burin_ref root)
{
    const burin_module *m = w->m;
    if (lacks_number(w, root))
        (void)burin_push(m->scratch, w->stack, (visit){root, 0});
    while (w->stack.count && !burin_failed(m)) {
        visit *top = &burin_top(w->stack);
        if (top->next < ATTACHMENTS + operand_count(m, top->ref)) {
            const burin_ref needed = referent(w, top->ref, top->next++);
            if (lacks_number(w, needed))
                (void)burin_push(m->scratch, w->stack, (visit){needed, 0});
            continue;
        }
        const burin_ref ref = burin_pop(w->stack).ref;
        put_node(w, &w->sections[DEFINITIONS], ref);
        w->numbers[ref] = w->counts[DECLARED] + ++w->counts[DEFINITIONS];
        if (burin_has_flag(m, ref, BURIN_RECURSIVE))
            (void)burin_push(m->scratch, w->recursive, ref);
    }
}

static void put_with_definitions(writer *w, burin_ref ref)
{
    const uint32_t count = ATTACHMENTS + operand_count(w->m, ref);
    for (uint32_t i = 0; i < count; i++) {
        const burin_ref needed = referent(w, ref, i);
        if (needed && lacks_number(w, needed))
            define(w, needed);
    }
    put_node(w, &w->sections[DECLARATIONS], ref);
}

static void put_body(writer *w, burin_ref func)
{
    uint32_t count = 0;
    burin_for_body(ref, w->m, func)
        w->numbers[ref] = ++count;
    put_number(w, &w->sections[DECLARATIONS], count);
    burin_for_body(ref, w->m, func)
        put_with_definitions(w, ref);
}

static void put_declaration(writer *w, burin_ref ref)
{
    const burin_op op = burin_op_of(w->m, ref);
    define(w, ref);
    /* A constant that has lost its decorations is one like any other. */
    if (burin_is_defined_op(op) && op != BURIN_OP_SPEC_CONST && !referent(w, ref, DECORATIONS))
        return;
    w->counts[DECLARATIONS]++;
    put_number(w, &w->sections[DECLARATIONS], w->numbers[ref]);
    if (!burin_is_defined_op(op))
        put_with_definitions(w, ref);
    if (op == BURIN_OP_FUNC)
        put_body(w, ref);
}

/* SPIR-V joins a texture and its sampler in a type that the IR need not use, and may name it. */
static void define_joined_types(writer *w)
{
    const burin_module *m = w->m;
    if (!w->with_names || !burin_may_contain(m, BURIN_OP_TYPE_SAMPLED_IMAGE))
        return;
    for (burin_ref ref = 0; ref < m->count; ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_SAMPLED_IMAGE && burin_at(m, ref)->name &&
            burin_has_flag(m, ref, BURIN_INTERNED) && w->numbers[burin_arg(m, ref, 0)])
            define(w, ref);
}

static void put_sections(writer *w)
{
    const burin_module *m = w->m;
    burin_for_declarations(ref, m) {
        if (burin_is_defined_op(burin_op_of(m, ref)))
            continue;
        w->numbers[ref] = ++w->counts[DECLARED];
        put_number(w, &w->sections[DECLARED], op_number(w, burin_op_of(m, ref)));
    }
    burin_for_declarations(ref, m)
        put_declaration(w, ref);
    define_joined_types(w);
    for (; w->counts[POINTEES] < w->recursive.count; w->counts[POINTEES]++) {
        const burin_ref pointee = burin_arg(m, w->recursive.items[w->counts[POINTEES]], 1);
        define(w, pointee);
        put_number(w, &w->sections[POINTEES], w->numbers[pointee]);
    }
}

static void put_field(uint8_t *file, unsigned at, unsigned end, uint64_t value)
{
    for (; at < end; at++, value >>= 8)
        file[at] = (uint8_t)value;
}

static const uint8_t *assemble(const writer *w, burin_arena *output, size_t *size)
{
    buffer body = {0};
    put_number(w, &body, w->m->version);
    put_number(w, &body, w->m->generator);
    for (unsigned i = 0; i < SECTION_COUNT; i++) {
        put_number(w, &body, w->counts[i]);
        put_bytes(w, &body, w->sections[i].items, w->sections[i].count);
    }
    *size = (size_t)BURIN_HEADER_SIZE + body.count;
    uint8_t *file = burin_failed(w->m) ? NULL : burin_arena_allocate(output, *size, 1);
    if (!file || !body.items)
        return NULL;
    for (unsigned i = 0; i < BURIN_CHECKSUM_AT; i++)
        file[i] = (uint8_t)BURIN_BINARY_MAGIC[i];
    memcpy(file + BURIN_HEADER_SIZE, body.items, body.count);
    put_field(file, BURIN_FORMAT_AT, BURIN_SIZE_AT, BURIN_BINARY_FORMAT);
    put_field(file, BURIN_SIZE_AT, BURIN_HEADER_SIZE, *size);
    put_field(file, BURIN_CHECKSUM_AT, BURIN_FORMAT_AT, burin_checksum(file, *size));
    return file;
}

bool burin_write_binary(const burin_module *m, bool with_names, burin_arena *output,
                        const void **bytes, size_t *size)
{
    const burin_arena_mark mark = m->scratch->top;
    writer w = {.m = m, .with_names = with_names};
    w.numbers = burin_arena_zeroed(m->scratch, m->count, sizeof *w.numbers);
    if (w.numbers)
        put_sections(&w);
    *bytes = assemble(&w, output, size);
    burin_arena_release(m->scratch, mark);
    return *bytes;
}
