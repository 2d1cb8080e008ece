/* Serialises a module to the binary form. Everything is numbered in the order of its first use, so
 * the bytes depend only on the module's contents, and not on its history. */
#include "formats/binary/binary.h"
#include "formats/binary/format.h"
#include "ir/admit.h"
#include "ir/ir.h"

#include <string.h>

/* A node has at most this many numbers besides its operands. */
enum { HEAD_NUMBERS = 7, FIRST_CAPACITY = 2048 };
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
    /* By ref: the number of a global, or of a node in its function, with its tag. */
    uint32_t *tagged;
    uint16_t op_numbers[BURIN_OP_COUNT];
    burin_refs recursive;
    BURIN_VECTOR(visit) stack;
} writer;

/* Encodes a number where there is room for it, and returns its end. */
static inline uint8_t *encode(uint8_t *at, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

static inline uint64_t with_tag(uint64_t number, unsigned tag)
{
    return number << BURIN_TAG_BITS | tag;
}

static inline uint32_t number_of(const writer *w, burin_ref ref)
{
    return w->tagged[ref] >> BURIN_TAG_BITS;
}

/* Returns the end of the buffer, with room for so many numbers and bytes; or NULL. */
static inline uint8_t *open_end(const writer *w, buffer *out, size_t numbers, size_t bytes)
{
    return burin_reserve(w->m->scratch, *out, numbers * BURIN_MAX_NUMBER_LENGTH + bytes)
               ? out->items + out->count
               : NULL;
}

static inline void close_at(buffer *out, const uint8_t *end)
{
    out->count = (uint32_t)(end - out->items);
}

static void put_number(const writer *w, buffer *out, uint64_t number)
{
    uint8_t *at = open_end(w, out, 1, 0);
    if (at)
        close_at(out, encode(at, number));
}

/* Appends a number and then text, and leaves room for `more` numbers. Returns the end, or NULL. */
static uint8_t *put_text(const writer *w, buffer *out, uint64_t number, const char *text,
                         size_t length, size_t more)
{
    uint8_t *at = open_end(w, out, more + 1, length);
    if (!at)
        return NULL;
    at = (uint8_t *)memcpy(encode(at, number), text, length) + length;
    close_at(out, at);
    return at;
}

BURIN_NOINLINE static void list_op(writer *w, burin_op op)
{
    const size_t length = strlen(burin_op_table[op].name);
    put_text(w, &w->sections[OPERATIONS], length, burin_op_table[op].name, length, 0);
    w->op_numbers[op] = (uint16_t)++w->counts[OPERATIONS];
}

static inline uint32_t op_number(writer *w, burin_op op)
{
    if (!w->op_numbers[op])
        list_op(w, op);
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

/* Its type, decorations or location. */
static inline burin_ref referent(const writer *w, burin_ref ref, uint32_t index)
{
    const burin_module *m = w->m;
    const burin_inst *inst = burin_at(m, ref);
    if (index == DECORATIONS)
        return kept(w, inst->decorations);
    if (index == TYPE)
        return burin_is(m, ref, BURIN_HAS_TYPE) ? inst->type : 0;
    return inst->location && !burin_is(m, ref, BURIN_IS_TYPE) ? inst->location : 0;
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

static void define(writer *w, burin_ref root);

/* Returns the number of a global, which it defines first if need be, or 0 for nothing. */
static inline uint32_t global_number(writer *w, burin_ref ref)
{
    if (!w->tagged[ref] && ref)
        define(w, ref);
    return number_of(w, ref);
}

/* Appends an operand that has no number, or none yet, at `at`. It leaves room for `more` numbers,
 * and returns the end, or NULL. */
BURIN_NOINLINE static uint8_t *put_unnumbered(writer *w, buffer *out, uint8_t *at,
                                              burin_ref operand, size_t more)
{
    const burin_module *m = w->m;
    if (burin_op_of(m, operand) == BURIN_OP_WIDE_LITERAL)
        return encode(at, with_tag(burin_literal_value(m, operand), BURIN_TAG_LITERAL));
    if (burin_op_of(m, operand) != BURIN_OP_TEXT)
        return encode(at, with_tag(global_number(w, kept(w, operand)), BURIN_TAG_GLOBAL));
    const uint32_t length = burin_at(m, operand)->text.length;
    close_at(out, at);
    return put_text(w, out, with_tag(length, BURIN_TAG_TEXT), burin_text_of(m, operand), length,
                    more);
}

/* Appends all that comes before a node's count or bits, likewise. */
static inline uint8_t *put_head(writer *w, buffer *out, uint8_t *at, burin_ref ref, size_t more)
{
    const burin_module *m = w->m;
    const burin_inst *inst = burin_at(m, ref);
    const uint32_t flags = stored_flags(m, ref);
    const burin_ref name =
        inst->name && w->with_names && burin_is(m, ref, BURIN_HAS_RESULT) ? inst->name : 0;
    const burin_ref type = referent(w, ref, TYPE);
    const uint32_t head = op_number(w, (burin_op)inst->op) << BURIN_WITH_BITS;
    if (!(flags | name | inst->decorations | inst->location)) {
        at = encode(at, head);
        return type ? encode(at, global_number(w, type)) : at;
    }
    const burin_ref attached[] = {type, referent(w, ref, DECORATIONS), referent(w, ref, LOCATION)};
    at = encode(at, head | (flags ? BURIN_WITH_FLAGS : 0) | (name ? BURIN_WITH_NAME : 0) |
                        (attached[DECORATIONS] ? BURIN_WITH_DECORATIONS : 0) |
                        (attached[LOCATION] ? BURIN_WITH_LOCATION : 0));
    if (flags)
        at = encode(at, flags);
    if (name)
        at = put_unnumbered(w, out, at, name, more);
    for (uint32_t i = 0; at && i < ATTACHMENTS; i++)
        if (attached[i])
            at = encode(at, global_number(w, attached[i]));
    return at;
}

/* Writes a node, and the definitions that it needs. A definition must have all of those already,
 * since they would go into the same section. */
static void put_node(writer *w, buffer *out, burin_ref ref)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, ref);
    const uint32_t count = operand_count(m, ref);
    uint8_t *at = open_end(w, out, (size_t)HEAD_NUMBERS + count, 0);
    at = at ? put_head(w, out, at, ref, (size_t)HEAD_NUMBERS + count) : NULL;
    if (!at)
        return;
    at = encode(at, burin_holds_bits(op) ? burin_const_bits(m, ref) : count);
    const burin_ref *arg = burin_args(m, ref), *end = arg + count;
    if (op == BURIN_OP_SPEC_OP && count)
        at = encode(at, with_tag(op_number(w, (burin_op)burin_literal_value(m, *arg++)),
                                 BURIN_TAG_LITERAL));
    const uint32_t *tagged = w->tagged;
    for (const uint64_t here = tagged[ref]; arg < end; arg++) {
        if (*arg > INT32_MAX) {
            at = encode(at, with_tag(burin_literal_value(m, *arg), BURIN_TAG_LITERAL));
            continue;
        }
        const uint64_t there = tagged[*arg];
        if (there & BURIN_TAG_LOCAL)
            at = encode(at,
                        (there < here ? 2 * (here - there) : 2 * (there - here) + with_tag(1, 0)) |
                            BURIN_TAG_LOCAL);
        else if (there || !*arg)
            at = encode(at, there);
        else if (!(at = put_unnumbered(w, out, at, *arg, (size_t)(end - arg))))
            return;
    }
    close_at(out, at);
}

static bool lacks_number(const writer *w, burin_ref ref)
{
    return burin_is_ref(ref) && !w->tagged[ref] && burin_op_of(w->m, ref) != BURIN_OP_TEXT &&
           burin_op_of(w->m, ref) != BURIN_OP_WIDE_LITERAL;
}

/* Returns the next thing without a number that a node refers to, or 0. */
static inline burin_ref next_need(const writer *w, visit *v)
{
    for (; v->next < ATTACHMENTS; v->next++)
        if (lacks_number(w, referent(w, v->ref, v->next)))
            return referent(w, v->ref, v->next);
    const burin_ref *args = burin_args(w->m, v->ref);
    for (uint32_t i = v->next - ATTACHMENTS, count = operand_count(w->m, v->ref); i < count; i++)
        if (lacks_number(w, args[i]) && lacks_number(w, kept(w, args[i]))) {
            v->next = ATTACHMENTS + i + 1;
            return kept(w, args[i]);
        }
    return 0;
}

/* Writes a type, constant or annotation, after those that it refers to, unless that is done. */
static void define(writer *w, burin_ref root)
{
    const burin_module *m = w->m;
    if (lacks_number(w, root))
        (void)burin_push(m->scratch, w->stack, (visit){root, 0});
    while (w->stack.count && !burin_failed(m)) {
        visit *top = &burin_top(w->stack);
        const burin_ref needed = next_need(w, top);
        if (needed) {
            (void)burin_push(m->scratch, w->stack, (visit){needed, 0});
            continue;
        }
        const burin_ref ref = burin_pop(w->stack).ref;
        put_node(w, &w->sections[DEFINITIONS], ref);
        w->tagged[ref] =
            (uint32_t)with_tag(w->counts[DECLARED] + ++w->counts[DEFINITIONS], BURIN_TAG_GLOBAL);
        if (burin_has_flag(m, ref, BURIN_RECURSIVE))
            (void)burin_push(m->scratch, w->recursive, ref);
    }
}

static void put_body(writer *w, burin_ref func)
{
    uint32_t count = 0;
    burin_for_body(ref, w->m, func)
        w->tagged[ref] = (uint32_t)with_tag(++count, BURIN_TAG_LOCAL);
    put_number(w, &w->sections[DECLARATIONS], count);
    burin_for_body(ref, w->m, func)
        put_node(w, &w->sections[DECLARATIONS], ref);
}

static void put_declaration(writer *w, burin_ref ref)
{
    const burin_op op = burin_op_of(w->m, ref);
    define(w, ref);
    /* A constant that has lost its decorations is one like any other. */
    if (burin_is_defined_op(op) && op != BURIN_OP_SPEC_CONST && !referent(w, ref, DECORATIONS))
        return;
    w->counts[DECLARATIONS]++;
    put_number(w, &w->sections[DECLARATIONS], number_of(w, ref));
    if (!burin_is_defined_op(op))
        put_node(w, &w->sections[DECLARATIONS], ref);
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
            burin_has_flag(m, ref, BURIN_INTERNED) && w->tagged[burin_arg(m, ref, 0)])
            define(w, ref);
}

static void put_sections(writer *w)
{
    const burin_module *m = w->m;
    burin_for_declarations(ref, m) {
        if (burin_is_defined_op(burin_op_of(m, ref)))
            continue;
        w->tagged[ref] = (uint32_t)with_tag(++w->counts[DECLARED], BURIN_TAG_GLOBAL);
        put_number(w, &w->sections[DECLARED], op_number(w, burin_op_of(m, ref)));
    }
    burin_for_declarations(ref, m)
        put_declaration(w, ref);
    define_joined_types(w);
    for (; w->counts[POINTEES] < w->recursive.count; w->counts[POINTEES]++) {
        const burin_ref pointee = burin_arg(m, w->recursive.items[w->counts[POINTEES]], 1);
        put_number(w, &w->sections[POINTEES], global_number(w, pointee));
    }
}

static void put_field(uint8_t *file, unsigned at, unsigned end, uint64_t value)
{
    for (; at < end; at++, value >>= 8)
        file[at] = (uint8_t)value;
}

static const uint8_t *assemble(const writer *w, burin_arena *output, size_t *size)
{
    size_t room = BURIN_HEADER_SIZE + 2 * BURIN_MAX_NUMBER_LENGTH;
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        room += (size_t)BURIN_MAX_NUMBER_LENGTH + w->sections[i].count;
    uint8_t *file = burin_failed(w->m) ? NULL : burin_arena_allocate(output, room, 1);
    if (!file)
        return NULL;
    for (unsigned i = 0; i < BURIN_CHECKSUM_AT; i++)
        file[i] = (uint8_t)BURIN_BINARY_MAGIC[i];
    uint8_t *at = encode(encode(file + BURIN_HEADER_SIZE, w->m->version), w->m->generator);
    for (unsigned i = 0; i < SECTION_COUNT; i++) {
        at = encode(at, w->counts[i]);
        if (w->sections[i].count)
            memcpy(at, w->sections[i].items, w->sections[i].count);
        at += w->sections[i].count;
    }
    *size = (size_t)(at - file);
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
    w.tagged = burin_arena_zeroed(m->scratch, m->count, sizeof *w.tagged);
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        open_end(&w, &w.sections[i], 0, FIRST_CAPACITY);
    if (!burin_failed(m))
        put_sections(&w);
    *bytes = assemble(&w, output, size);
    burin_arena_release(m->scratch, mark);
    return *bytes;
}
