/* Deserialises the binary form. The checksum only detects accidents, so the input is still
 * untrusted. Types, constants and annotations can refer only to earlier ones, and so form no cycle;
 * every number is checked to name a node; and the validator does the rest. */
#include "formats/binary/binary.h"
#include "formats/binary/format.h"
#include "ir/admit.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/validate.h"

#include <string.h>

enum { BYTES_PER_NODE = 5, MAX_EXPECTED = 1 << 20, LATEST_SPIRV = 0x10600 };

typedef struct reader {
    burin_module *m;
    const uint8_t *start, *at, *end;
    const uint8_t *unsummed; /* The checksum covers the bytes before this. */
    uint64_t checksum;
    BURIN_VECTOR(uint16_t) ops;
    burin_refs globals; /* By number. */
    burin_refs recursive, open;
    burin_ref first_local, end_local; /* Of the function being read. */
} reader;

/* Ends the input, so that all the loops stop. Returns 0. */
BURIN_COLD static uint32_t malformed(reader *r, const char *fault)
{
    burin_fail_invalid(r->m, "byte %zu: the binary form is malformed: %s",
                       (size_t)(r->at - r->start), fault);
    r->at = r->end;
    return 0;
}

BURIN_NOINLINE static uint64_t read_long_number(reader *r)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && r->at < r->end; shift += 7) {
        number |= (uint64_t)(*r->at & 0x7f) << shift;
        if (*r->at++ < 0x80)
            return number;
    }
    return malformed(r, "a number has no end");
}

static inline uint64_t read_number(reader *r)
{
    const uint8_t *at = r->at;
    if (BURIN_RARELY(r->end - at < 2))
        return read_long_number(r);
    if (at[0] < 0x80) {
        r->at = at + 1;
        return at[0];
    }
    if (BURIN_RARELY(at[1] >= 0x80))
        return read_long_number(r);
    r->at = at + 2;
    return at[0] - 0x80U + at[1] * 0x80U;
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
    if (r->end - r->unsummed < 8)
        return;
    r->checksum = sum_four_bytes(sum_four_bytes(r->checksum, r->unsummed), r->unsummed + 4);
    r->unsummed += 8;
}

static inline uint32_t below(reader *r, uint64_t number, uint64_t limit)
{
    return number < limit ? (uint32_t)number : malformed(r, "a number is out of range");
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

static burin_ref read_text(reader *r, uint64_t number)
{
    const uint32_t length = as_count(r, number);
    const char *text = (const char *)r->at;
    r->at += length;
    return memchr(text, 0, length) ? malformed(r, "text holds a zero")
                                   : burin_text(r->m, text, length);
}

static inline burin_ref read_operand(reader *r, burin_ref user)
{
    const uint64_t tagged = read_number(r);
    const uint64_t number = tagged >> BURIN_TAG_BITS;
    const unsigned tag = tagged & ((1 << BURIN_TAG_BITS) - 1);
    if (tag == BURIN_TAG_LOCAL) {
        const uint64_t local = number & 1 ? user + number / 2 : user - number / 2;
        return r->first_local + below(r, local - r->first_local, r->end_local - r->first_local);
    }
    if (tag == BURIN_TAG_GLOBAL)
        return global_at(r, number);
    if (tag == BURIN_TAG_TEXT)
        return read_text(r, number);
    const uint32_t value = below(r, number, UINT64_C(1) << 32);
    return burin_is_small_literal(value) ? burin_small_literal(value) : burin_literal(r->m, value);
}

static void read_flags(reader *r, burin_ref ref)
{
    const uint32_t stored = below(r, read_number(r), 1 << BURIN_STORED_FLAG_COUNT);
    for (unsigned i = 0; stored >> i; i++)
        burin_set_flag(r->m, ref, stored >> i & 1 ? burin_stored_flags[i] : 0);
}

static void read_name(reader *r, burin_ref ref)
{
    const burin_ref name = read_operand(r, ref);
    if (!burin_is_ref(name) || burin_op_of(r->m, name) != BURIN_OP_TEXT ||
        !burin_is(r->m, ref, BURIN_HAS_RESULT))
        malformed(r, "a name is out of place");
    else
        burin_at(r->m, ref)->name = name;
}

static inline void read_operands(reader *r, burin_ref ref, burin_op op, uint32_t count)
{
    burin_module *m = r->m;
    if (BURIN_RARELY(op == BURIN_OP_SPEC_OP) && count) {
        burin_append(m, ref, burin_literal(m, op_at(r, read_number(r) >> BURIN_TAG_BITS)));
        count--;
    }
    for (; count; count--)
        burin_append(m, ref, read_operand(r, ref));
    if (burin_is_intrinsic(op))
        burin_complete_indices(m, ref);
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
    burin_check_attachments(m, ref);
}

/* Fills an empty node, and returns its operation. */
static burin_op read_node(reader *r, burin_ref ref)
{
    burin_module *m = r->m;
    advance_checksum(r);
    const uint64_t head = read_number(r);
    const burin_op op = op_at(r, head >> BURIN_WITH_BITS);
    burin_inst *inst = burin_at(m, ref);
    if (BURIN_RARELY(inst->op) && inst->op != op)
        malformed(r, "a declaration has two operations");
    if (burin_failed(m))
        return BURIN_OP_NONE;
    burin_set_op(m, inst, op);
    if (head & ((1 << BURIN_WITH_BITS) - 1)) {
        read_attachments(r, ref, head);
    } else if (burin_op_is(op, BURIN_HAS_TYPE)) {
        inst->type = global_at(r, read_number(r));
        if (!burin_is(m, inst->type, BURIN_IS_TYPE))
            burin_check_attachments(m, ref);
    }
    const uint64_t last = read_number(r);
    if (burin_holds_bits(op)) {
        burin_at(m, ref)->bits.low = (uint32_t)last;
        burin_at(m, ref)->bits.high = (uint32_t)(last >> 32);
    } else {
        read_operands(r, ref, op, as_count(r, last));
    }
    return op;
}

static void read_operation(reader *r, burin_op_index *index)
{
    const uint32_t length = as_count(r, read_number(r));
    const char *name = (const char *)r->at;
    const burin_op op = burin_op_named(index, name, length);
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

static inline bool is_marked(const burin_module *m, burin_ref ref)
{
    return !burin_is_ref(ref) || burin_at(m, ref)->mark || burin_op_of(m, ref) == BURIN_OP_TEXT;
}

/* A definition that leads to no declaration and no recursive pointer can be checked in full at
 * once. It is then marked, to spare the validator. */
static bool is_self_contained(const burin_module *m, burin_ref ref)
{
    const burin_inst *inst = burin_at(m, ref);
    burin_for_args(arg, m, ref)
        if (!is_marked(m, *arg))
            return false;
    return !(inst->flags & BURIN_RECURSIVE) && !inst->location && is_marked(m, inst->type) &&
           is_marked(m, inst->decorations);
}

static void read_definition(reader *r)
{
    burin_module *m = r->m;
    burin_ref ref = burin_create(m, BURIN_OP_NONE, 0);
    if (!burin_is_defined_op(read_node(r, ref)))
        malformed(r, "that operation is no definition");
    ref = burin_admit_definition(m, ref);
    if (!burin_failed(m) && is_self_contained(m, ref))
        burin_at(m, ref)->mark = burin_is(m, ref, BURIN_IS_TYPE) || burin_check_types(m, ref);
    if (burin_has_flag(m, ref, BURIN_RECURSIVE))
        (void)burin_push(m->scratch, r->recursive, ref);
    (void)burin_push(m->scratch, r->globals, ref);
}

static void read_pointees(reader *r)
{
    if (read_number(r) != r->recursive.count)
        malformed(r, "each recursive pointer needs one pointee");
    burin_for_items(i, r->recursive) {
        burin_append(r->m, r->recursive.items[i], global_at(r, read_number(r)));
        burin_check_shape(r->m, r->recursive.items[i]);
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
    r->first_local = m->count;
    for (uint32_t count = as_count(r, read_number(r)); count; count--)
        if (burin_create(m, BURIN_OP_NONE, 0) == BURIN_POISON)
            break;
    const burin_ref end = r->end_local = m->count;
    burin_ref before = 0;
    for (burin_ref ref = r->first_local; ref < end && !burin_failed(m); before = ref++) {
        const bool is_last = ref + 1 == end;
        burin_at(m, ref)->prev = before;
        burin_at(m, ref)->next = is_last ? 0 : ref + 1;
        if (burin_op_is(read_node(r, ref), BURIN_IS_MARKER))
            link_marker(r, ref);
        if (!r->open.count != is_last)
            malformed(r, "a function's constructs do not close at its end");
    }
    if (r->first_local == r->end_local || burin_op_of(m, r->first_local) != BURIN_OP_BODY)
        malformed(r, "a function needs a body");
    burin_at(m, func)->func.body = r->first_local;
    /* The stack has room for the deepest nesting that it has seen. */
    if (r->open.capacity > BURIN_MAX_NESTING)
        burin_check_nesting(m, func);
    r->first_local = r->end_local = 0;
}

static void read_declaration(reader *r)
{
    burin_module *m = r->m;
    const burin_ref ref = global_at(r, read_number(r));
    const bool is_defined = burin_is_defined_op(burin_op_of(m, ref));
    if (is_defined != burin_has_flag(m, ref, BURIN_DECLARED)) {
        malformed(r, "that record cannot be declared here");
    } else if (is_defined) {
        burin_undeclare(m, ref);
    } else {
        read_node(r, ref);
        if (!burin_failed(m) && burin_check_shape(m, ref) && burin_op_of(m, ref) == BURIN_OP_FUNC)
            read_body(r, ref);
    }
    burin_declare(m, ref, BURIN_DECLARATIONS);
}

static void read_sections(reader *r, burin_op_index *index)
{
    burin_module *m = r->m;
    m->version = below(r, read_number(r), LATEST_SPIRV + 1);
    m->generator = below(r, read_number(r), UINT64_C(1) << 32);
    if ((m->version & ~UINT32_C(0xff00)) != UINT32_C(0x10000))
        malformed(r, "there is no such version of SPIR-V");
    for_count(r)
        read_operation(r, index);
    for_count(r)
        announce(r);
    const uint32_t announced = r->globals.count;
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

bool burin_read_binary(burin_module *m, burin_op_index *ops, const void *bytes, size_t size)
{
    const size_t expected = size / BYTES_PER_NODE;
    if (!burin_check_size(m, size) ||
        !burin_module_reset(m, expected < MAX_EXPECTED ? (uint32_t)expected : MAX_EXPECTED) ||
        !check_header(m, bytes, size))
        return false;
    const burin_arena_mark mark = m->scratch->top;
    reader r = {.m = m, .start = bytes, .checksum = BURIN_EMPTY_CHECKSUM};
    r.unsummed = r.start + BURIN_FORMAT_AT;
    r.at = r.start + BURIN_HEADER_SIZE;
    r.end = r.start + size;
    if (check_format(m, bytes) && burin_push(m->scratch, r.globals, 0))
        read_sections(&r, ops);
    burin_arena_release(m->scratch, mark);
    return check_checksum(&r) && !burin_failed(m) && burin_validate_unmarked(m);
}
