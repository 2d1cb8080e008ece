/* Deserialises the binary form. The checksum only detects accidents, so the input is still
 * untrusted. Types, constants and annotations can refer only to earlier ones, and so form no cycle;
 * every number is checked to name a node; each global is checked as it is read; and the validator
 * checks the functions' bodies. */
#include "formats/binary/binary.h"
#include "formats/binary/format.h"
#include "ir/admit.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/op_index.h"
#include "ir/validate.h"

#include <string.h>

enum { CHECKSUM_STEP = 8, BYTES_PER_NODE = 5, MAX_EXPECTED = 1 << 20, LATEST_SPIRV = 0x10600 };
enum { SMALL_LITERALS = 1 << 30 };

/* The reader works on a copy of the file, after which come as many bytes as the longest number has.
 * They all say that more follow, so a number needs no test for the end of the file. */
enum { PADDING = BURIN_MAX_NUMBER_LENGTH, MORE_FOLLOWS = 0x80 };

typedef struct reader {
    burin_module *m;
    const uint8_t *start, *at, *end;
    const uint8_t *near_end; /* A whole step of the checksum fits before this. */
    const uint8_t *unsummed; /* The checksum covers the bytes before this. */
    uint64_t checksum;
    BURIN_VECTOR(uint16_t) ops;
    burin_refs globals;      /* By number. */
    burin_ref first_defined; /* The announced nodes come before this. */
    burin_refs deferred;     /* Globals to check once all are read. */
    burin_refs recursive, open;
    burin_ref first_local; /* Of the function being read. */
    uint32_t local_count;
} reader;

/* Ends the input, so that all the loops stop. Returns 0. */
BURIN_COLD static uint32_t malformed(reader *r, const char *fault)
{
    burin_fail_invalid(r->m, "byte %zu: the binary form is malformed: %s",
                       (size_t)(r->at - r->start), fault);
    r->at = r->end;
    return 0;
}

/* Decodes a number at a cursor, which a caller can keep in a register. One that runs into the
 * padding has no end. That leaves the cursor alone, and gives UINT64_MAX, which is in no range. */
static inline uint64_t take_number(const uint8_t **cursor)
{
    const uint8_t *at = *cursor;
    uint64_t number = *at++;
    if (number >= 0x80) {
        number += ((uint64_t)*at++ - 1) << 7;
        for (unsigned shift = 14; BURIN_RARELY(at[-1] >= 0x80); shift += 7) {
            if (shift >= 64)
                return UINT64_MAX;
            number += ((uint64_t)*at++ - 1) << shift;
        }
    }
    *cursor = at;
    return number;
}

static inline uint64_t read_number(reader *r)
{
    const uint8_t *start = r->at;
    const uint64_t number = take_number(&r->at);
    return r->at != start ? number : malformed(r, "a number has no end");
}

static inline uint64_t sum_four_bytes(uint64_t checksum, const uint8_t *at)
{
    checksum = burin_checksum_byte(burin_checksum_byte(checksum, at[0]), at[1]);
    return burin_checksum_byte(burin_checksum_byte(checksum, at[2]), at[3]);
}

/* Each step of the checksum waits for the one before. Taken a node's worth at a time, the steps
 * overlap with the decoding, and cost next to nothing. */
static inline void advance_checksum(reader *r)
{
    if (r->unsummed >= r->near_end)
        return;
    r->checksum = sum_four_bytes(sum_four_bytes(r->checksum, r->unsummed), r->unsummed + 4);
    r->unsummed += CHECKSUM_STEP;
}

static uint32_t out_of_range(reader *r)
{
    return malformed(r, "a number is out of range");
}

static inline uint32_t below(reader *r, uint64_t number, uint64_t limit)
{
    return number < limit ? (uint32_t)number : out_of_range(r);
}

static inline unsigned tag_of(uint64_t tagged)
{
    return tagged & ((1 << BURIN_TAG_BITS) - 1);
}

/* Checks a count of items that each take at least a byte, which keeps memory in proportion to the
 * file. */
static inline uint32_t as_count(reader *r, uint64_t number)
{
    return below(r, number, (uint64_t)(r->end - r->at) + 1);
}

#define for_count(r) for (uint32_t n = as_count(r, read_number(r)); n && !burin_failed((r)->m); n--)

static inline burin_ref global_at(reader *r, uint64_t number)
{
    return r->globals.items[below(r, number, r->globals.count)];
}

static inline burin_op op_at(reader *r, uint64_t number)
{
    return (burin_op)(number < r->ops.count ? r->ops.items[number]
                                            : malformed(r, "an operation is not listed"));
}

/* Reads an operand that needs a node of its own: text, or a wide literal. Any other is invalid. */
BURIN_NOINLINE static burin_ref read_boxed(reader *r, uint64_t tagged)
{
    const uint64_t number = tagged >> BURIN_TAG_BITS;
    if (tag_of(tagged) == BURIN_TAG_LITERAL)
        return burin_literal(r->m, below(r, number, UINT64_C(1) << 32));
    if (tag_of(tagged) != BURIN_TAG_TEXT)
        return out_of_range(r);
    const uint32_t length = as_count(r, number);
    const char *text = (const char *)r->at;
    r->at += length;
    return memchr(text, 0, length) ? malformed(r, "text holds a zero")
                                   : burin_text(r->m, text, length);
}

/* Fills in `args`, which are those of `ref`, from the bytes at `at`. */
static inline void read_operands(reader *r, const uint8_t *at, burin_ref ref, burin_ref *args,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t tagged = take_number(&at);
        const uint64_t number = tagged >> BURIN_TAG_BITS;
        const uint64_t local = number & 1 ? ref + number / 2 : ref - number / 2;
        if (tag_of(tagged) == BURIN_TAG_LOCAL && local - r->first_local < r->local_count) {
            args[i] = (burin_ref)local;
        } else if (tag_of(tagged) == BURIN_TAG_GLOBAL && number < r->globals.count) {
            args[i] = r->globals.items[number];
        } else if (tag_of(tagged) == BURIN_TAG_LITERAL && number < SMALL_LITERALS) {
            args[i] = burin_small_literal((uint32_t)number);
        } else {
            r->at = at;
            const burin_ref boxed = read_boxed(r, tagged);
            if (burin_failed(r->m))
                return;
            at = r->at;
            args = burin_args(r->m, ref);
            args[i] = boxed;
        }
    }
    r->at = at;
}

/* Translates the first operand of a spec_op, or completes the indices of an intrinsic. */
BURIN_NOINLINE static void adjust_operands(reader *r, burin_ref ref)
{
    burin_module *m = r->m;
    if (burin_op_of(m, ref) != BURIN_OP_SPEC_OP)
        burin_complete_indices(m, ref);
    else if (burin_arg_count(m, ref) && burin_arg(m, ref, 0) > INT32_MAX)
        burin_set_arg(m, ref, 0, burin_small_literal(op_at(r, burin_literal_arg(m, ref, 0))));
}

static void read_flags(reader *r, burin_ref ref)
{
    const uint32_t stored = below(r, read_number(r), 1 << BURIN_STORED_FLAG_COUNT);
    for (unsigned i = 0; stored >> i; i++)
        burin_set_flag(r->m, ref, stored >> i & 1 ? burin_stored_flags[i] : 0);
}

static void read_name(reader *r, burin_ref ref)
{
    const uint64_t tagged = read_number(r);
    const burin_ref name = tag_of(tagged) == BURIN_TAG_TEXT && burin_is(r->m, ref, BURIN_HAS_RESULT)
                               ? read_boxed(r, tagged)
                               : malformed(r, "a name is out of place");
    burin_at(r->m, ref)->name = name;
}

/* For the few nodes whose head announces more than a type and operands. */
BURIN_NOINLINE static void read_attachments(reader *r, burin_ref ref, uint64_t head)
{
    burin_module *m = r->m;
    if (head & BURIN_WITH_FLAGS)
        read_flags(r, ref);
    if (head & BURIN_WITH_NAME)
        read_name(r, ref);
    burin_inst *inst = burin_at(m, ref);
    inst->type = burin_is(m, ref, BURIN_HAS_TYPE) ? global_at(r, read_number(r)) : 0;
    inst->decorations = head & BURIN_WITH_DECORATIONS ? global_at(r, read_number(r)) : 0;
    inst->location = head & BURIN_WITH_LOCATION ? global_at(r, read_number(r)) : 0;
    if (head & (BURIN_WITH_FLAGS | BURIN_WITH_DECORATIONS | BURIN_WITH_LOCATION))
        burin_check_attachments(m, ref);
}

/* Fills an empty node, and returns the properties of its operation. */
static uint32_t read_node(reader *r, burin_ref ref)
{
    burin_module *m = r->m;
    advance_checksum(r);
    const uint8_t *at = r->at;
    const uint64_t head = take_number(&at);
    if (head >> BURIN_WITH_BITS >= r->ops.count)
        return malformed(r, "an operation is not listed");
    const burin_op op = (burin_op)r->ops.items[head >> BURIN_WITH_BITS];
    const uint32_t properties = burin_op_table[op].properties;
    burin_inst *inst = burin_at(m, ref);
    burin_set_op(m, inst, op);
    if (head & ((1 << BURIN_WITH_BITS) - 1)) {
        r->at = at;
        read_attachments(r, ref, head);
        at = r->at;
        inst = burin_at(m, ref);
    } else if (properties & BURIN_HAS_TYPE) {
        const uint64_t type = take_number(&at);
        if (type >= r->globals.count)
            return out_of_range(r);
        inst->type = r->globals.items[type];
    }
    if (burin_holds_bits(op)) {
        r->at = at;
        const uint64_t bits = read_number(r);
        inst->bits.low = (uint32_t)bits;
        inst->bits.high = (uint32_t)(bits >> 32);
        return properties;
    }
    const uint64_t count = take_number(&at);
    if (count <= BURIN_INLINE_ARGS)
        inst->count = (uint32_t)count;
    else if (!as_count(r, count) || !burin_reserve_args(m, ref, (uint32_t)count))
        return 0;
    read_operands(r, at, ref, burin_args(m, ref), count);
    if (properties & (BURIN_IS_INTRINSIC | BURIN_IS_SPECIALIZABLE))
        adjust_operands(r, ref);
    return properties;
}

static void read_operation(reader *r)
{
    const uint32_t length = as_count(r, read_number(r));
    const char *name = (const char *)r->at;
    const burin_op op = burin_op_named(name, length);
    r->at += length;
    if (burin_category_of(op) == BURIN_CATEGORY_BOOKKEEPING)
        burin_fail_unsupported(r->m,
                               "the file uses '%.*s', which this burin lacks; use a newer burin",
                               length < 80 ? (int)length : 80, name);
    (void)burin_push(r->m->scratch, r->ops, (uint16_t)op);
}

/* A declaration gets its node early, since anything may refer to it. */
static void announce(reader *r)
{
    const burin_op op = op_at(r, read_number(r));
    const burin_ref ref = burin_create(r->m, op, 0);
    if (burin_is_defined_op(op) || !burin_may_be_global(r->m, ref))
        malformed(r, "that operation cannot be declared");
    burin_set_flag(r->m, ref, BURIN_GLOBAL);
    (void)burin_push(r->m->scratch, r->globals, ref);
}

/* Puts off the checks on a global that refers to a declaration, which may be still to come. */
static bool defer(reader *r, burin_ref ref)
{
    burin_for_args(arg, r->m, ref)
        if (*arg < r->first_defined)
            return burin_push(r->m->scratch, r->deferred, ref);
    return false;
}

static void read_definition(reader *r)
{
    burin_module *m = r->m;
    burin_ref ref = burin_create(m, BURIN_OP_NONE, 0);
    if (ref == BURIN_POISON)
        return;
    const uint32_t properties = read_node(r, ref);
    if (!burin_is_defined_op(burin_op_of(m, ref)))
        malformed(r, "that operation is no definition");
    /* Checking a definition takes long enough to hide two more steps. */
    advance_checksum(r);
    ref = burin_admit_definition(m, ref);
    if (ref == BURIN_POISON)
        return;
    advance_checksum(r);
    if (properties & BURIN_IS_TYPE) {
        if (burin_has_flag(m, ref, BURIN_RECURSIVE))
            (void)burin_push(m->scratch, r->recursive, ref);
    } else if (!defer(r, ref) && !(properties & BURIN_IS_DECORATION)) {
        /* Only a declaration can be a wrong operand for a decoration of the right shape. */
        burin_check_types(m, ref);
    }
    (void)burin_push(m->scratch, r->globals, ref);
}

static void read_pointees(reader *r)
{
    if (read_number(r) != r->recursive.count)
        malformed(r, "each recursive pointer needs one pointee");
    burin_for_items(i, r->recursive) {
        burin_append(r->m, r->recursive.items[i], global_at(r, read_number(r)));
        if (burin_check_shape(r->m, r->recursive.items[i]))
            burin_check_types(r->m, r->recursive.items[i]);
    }
}

/* `open` holds the latest marker of each open construct, whose peer is its opener. */
static void link_marker(reader *r, burin_ref marker)
{
    burin_module *m = r->m;
    if (burin_opens_construct(burin_op_of(m, marker))) {
        burin_at(m, marker)->peer = marker;
        (void)burin_push(m->scratch, r->open, marker);
    } else if (r->open.count) {
        burin_at(m, marker)->peer = burin_peer(m, burin_top(r->open));
        burin_at(m, burin_top(r->open))->peer = marker;
        burin_top(r->open) = marker;
        r->open.count -= burin_op_of(m, marker) == BURIN_OP_END;
    }
}

static void read_body(reader *r, burin_ref func)
{
    burin_module *m = r->m;
    const burin_ref first = r->first_local = m->count;
    r->local_count = as_count(r, read_number(r));
    if (!burin_create_empty(m, r->local_count))
        return;
    const burin_ref end = m->count;
    burin_ref ref = first;
    for (bool is_open = true; is_open && ref < end && !burin_failed(m); ref++) {
        burin_at(m, ref)->prev = ref - 1;
        burin_at(m, ref)->next = ref + 1;
        if (read_node(r, ref) & BURIN_IS_MARKER) {
            link_marker(r, ref);
            is_open = r->open.count;
        }
    }
    if (first == end || burin_op_of(m, first) != BURIN_OP_BODY) {
        malformed(r, "a function needs a body");
        return;
    }
    if (ref != end || r->open.count)
        malformed(r, "a function's constructs do not close at its end");
    burin_at(m, first)->prev = burin_at(m, end - 1)->next = 0;
    burin_at(m, func)->func.body = first;
    /* The stack has room for the deepest nesting that it has seen. */
    if (r->open.capacity > BURIN_MAX_NESTING)
        burin_check_nesting(m, func);
    r->local_count = 0;
}

static void read_announced(reader *r, burin_ref ref)
{
    burin_module *m = r->m;
    const burin_op op = burin_op_of(m, ref);
    read_node(r, ref);
    if (burin_op_of(m, ref) != op)
        malformed(r, "a declaration has two operations");
    if (burin_failed(m) || !burin_check_shape(m, ref))
        return;
    if (!defer(r, ref))
        burin_check_types(m, ref);
    if (op == BURIN_OP_FUNC)
        read_body(r, ref);
}

static void read_declaration(reader *r)
{
    burin_module *m = r->m;
    const burin_ref ref = global_at(r, read_number(r));
    const bool is_defined = burin_is_defined_op(burin_op_of(m, ref));
    if (is_defined != burin_has_flag(m, ref, BURIN_DECLARED))
        malformed(r, "that record cannot be declared here");
    else if (is_defined)
        burin_undeclare(m, ref);
    else
        read_announced(r, ref);
    burin_declare(m, ref, BURIN_DECLARATIONS);
}

static void read_sections(reader *r)
{
    burin_module *m = r->m;
    m->version = below(r, read_number(r), LATEST_SPIRV + 1);
    m->generator = below(r, read_number(r), UINT64_C(1) << 32);
    if ((m->version & ~UINT32_C(0xff00)) != UINT32_C(0x10000))
        malformed(r, "there is no such version of SPIR-V");
    for_count(r)
        read_operation(r);
    for_count(r)
        announce(r);
    const uint32_t announced = r->globals.count;
    r->first_defined = m->count;
    for_count(r)
        read_definition(r);
    read_pointees(r);
    for_count(r)
        read_declaration(r);
    for (uint32_t i = 1; i < announced; i++)
        if (!burin_has_flag(m, r->globals.items[i], BURIN_DECLARED))
            malformed(r, "a declaration is missing");
    if (r->at != r->end)
        malformed(r, "bytes follow the last declaration");
    burin_for_items(i, r->deferred)
        if (!burin_failed(m) && burin_check_shape(m, r->deferred.items[i]))
            burin_check_types(m, r->deferred.items[i]);
}

static uint64_t field(const uint8_t *file, unsigned at, unsigned end)
{
    uint64_t value = 0;
    while (end > at)
        value = value << 8 | file[--end];
    return value;
}

static bool check_header(burin_module *m, const uint8_t *file, size_t size)
{
    if (size < BURIN_HEADER_SIZE)
        return burin_fail_invalid(m, "the file is damaged: it ends inside its header");
    if (memcmp(file, BURIN_BINARY_MAGIC, BURIN_CHECKSUM_AT) != 0)
        return burin_fail_invalid(m, "the file is damaged: was it copied as text?");
    const unsigned long written = (unsigned long)field(file, BURIN_SIZE_AT, BURIN_HEADER_SIZE);
    return written == size ||
           burin_fail_invalid(m, "the file is damaged: it has %zu bytes, and its header says %lu",
                              size, written);
}

static bool check_format(burin_module *m, const uint8_t *file)
{
    const unsigned long format = (unsigned long)field(file, BURIN_FORMAT_AT, BURIN_SIZE_AT);
    if (format > BURIN_BINARY_FORMAT)
        return burin_fail_unsupported(
            m,
            "this file is in binary format %lu, and this burin reads up to format "
            "%d; use a newer burin",
            format, BURIN_BINARY_FORMAT);
    return format || burin_fail_invalid(m, "there is no binary format 0");
}

/* Damage explains any fault that has been found, so it replaces that in the report. */
static bool check_checksum(const reader *r)
{
    if (field(r->start, BURIN_CHECKSUM_AT, BURIN_FORMAT_AT) ==
        burin_checksum_more(r->checksum, r->unsummed, r->end))
        return true;
    burin_report_clear(r->m->report);
    return burin_fail_invalid(r->m, "the file is damaged: its checksum does not match");
}

bool burin_looks_binary(const void *bytes, size_t size)
{
    const size_t length = sizeof BURIN_BINARY_MAGIC - sizeof "\r\n";
    return size >= length && memcmp(bytes, BURIN_BINARY_MAGIC, length) == 0;
}

bool burin_read_binary(burin_module *m, const void *bytes, size_t size)
{
    const size_t expected = size / BYTES_PER_NODE;
    if (!burin_check_size(m, size) ||
        !burin_module_reset(m, expected < MAX_EXPECTED ? (uint32_t)expected : MAX_EXPECTED) ||
        !check_header(m, bytes, size))
        return false;
    const burin_arena_mark mark = m->scratch->top;
    uint8_t *copy = burin_arena_allocate(m->scratch, size + PADDING, 1);
    if (!copy)
        return false;
    memcpy(copy, bytes, size);
    memset(copy + size, MORE_FOLLOWS, PADDING);
    reader r = {.m = m, .start = copy, .checksum = BURIN_EMPTY_CHECKSUM};
    r.unsummed = r.start + BURIN_FORMAT_AT;
    r.at = r.start + BURIN_HEADER_SIZE;
    r.end = r.start + size;
    r.near_end = r.end - (CHECKSUM_STEP - 1);
    if (check_format(m, bytes) && burin_push(m->scratch, r.globals, 0))
        read_sections(&r);
    const bool is_valid =
        check_checksum(&r) && !burin_failed(m) && burin_validate_bodies(m, r.globals);
    burin_arena_release(m->scratch, mark);
    return is_valid;
}
