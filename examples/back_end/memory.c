/* Descriptors, system values, and every kind of memory. */
#include "to_c.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct space {
    const char *memory; /* In C; NULL for a buffer, whose handle is the first operand. */
    burin_ir_opcode load, store, atomic, swap; /* BURIN_IR_OP_NONE for what it lacks. */
} space;

static const space spaces[] = {
    {.memory = NULL,
     .load = BURIN_IR_OP_LOAD_SSBO,
     .store = BURIN_IR_OP_STORE_SSBO,
     .atomic = BURIN_IR_OP_SSBO_ATOMIC,
     .swap = BURIN_IR_OP_SSBO_ATOMIC_SWAP},
    {.memory = NULL, .load = BURIN_IR_OP_LOAD_UBO},
    {.memory = "group->push", .load = BURIN_IR_OP_LOAD_PUSH},
    {.memory = "group->shared",
     .load = BURIN_IR_OP_LOAD_SHARED,
     .store = BURIN_IR_OP_STORE_SHARED,
     .atomic = BURIN_IR_OP_SHARED_ATOMIC,
     .swap = BURIN_IR_OP_SHARED_ATOMIC_SWAP},
    {.memory = "group->payload",
     .load = BURIN_IR_OP_LOAD_PAYLOAD,
     .store = BURIN_IR_OP_STORE_PAYLOAD,
     .atomic = BURIN_IR_OP_PAYLOAD_ATOMIC,
     .swap = BURIN_IR_OP_PAYLOAD_ATOMIC_SWAP},
    {.memory = "self->scratch",
     .load = BURIN_IR_OP_LOAD_SCRATCH,
     .store = BURIN_IR_OP_STORE_SCRATCH},
    {.memory = "constants", .load = BURIN_IR_OP_LOAD_CONSTANT},
};

static uint32_t index_of(const compiler *c, burin_node node, burin_ir_index_name index)
{
    return burin_ir_index_of(c->ir, node, index);
}

static bool is_binding(const compiler *c, burin_node node)
{
    return opcode(c, node) == BURIN_IR_OP_SET_BINDING;
}

/* burin lays each set out in bytes. Here, the buffers are the rows of one table that has room for
 * every set. */
enum { DESCRIPTOR_SIZE = 16 };

static uint32_t first_row_of_set(const compiler *c, uint32_t set)
{
    uint32_t first = 0;
    uint32_t rows = 0;
    for_list(node, c, 0) {
        if (!is_binding(c, node) || index_of(c, node, BURIN_IR_INDEX_SET) >= set)
            continue;
        first = index_of(c, node, BURIN_IR_INDEX_OFFSET) ? first : rows;
        rows = first + index_of(c, node, BURIN_IR_INDEX_OFFSET) / DESCRIPTOR_SIZE +
               index_of(c, node, BURIN_IR_INDEX_COUNT);
    }
    return rows;
}

static void emit_binding(const compiler *c, burin_node node)
{
    const uint32_t set = index_of(c, node, BURIN_IR_INDEX_SET);
    if (index_of(c, node, BURIN_IR_INDEX_STRIDE) != DESCRIPTOR_SIZE)
        fail("this back end lacks the descriptor", burin_ir_index_word(c->ir, node, "type"));
    printf("    {%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32 "},\n", set,
           index_of(c, node, BURIN_IR_INDEX_BINDING),
           first_row_of_set(c, set) + index_of(c, node, BURIN_IR_INDEX_OFFSET) / DESCRIPTOR_SIZE,
           index_of(c, node, BURIN_IR_INDEX_COUNT));
}

/* A table's operands are its offset, and then its words. */
static void emit_table(const compiler *c, burin_node table)
{
    printf("    [%" PRIu64 "] =", burin_ir_bits(c->ir, burin_ir_operand(c->ir, table, 0)));
    for (uint32_t at = 4; at < 4 * burin_ir_operand_count(c->ir, table); at++) {
        const uint64_t word = burin_ir_bits(c->ir, burin_ir_operand(c->ir, table, at / 4));
        printf(" %u,", (unsigned)(word >> at % 4 * 8 & 0xff));
    }
    printf("\n");
}

uint32_t emit_resources(const compiler *c)
{
    printf("static const shader_binding bindings[] = {\n");
    for_list(node, c, 0)
        if (is_binding(c, node))
            emit_binding(c, node);
    printf("    {0},\n};\n\nstatic uint8_t tables[] = {\n");
    for_list(node, c, 0)
        if (opcode(c, node) == BURIN_IR_OP_CONSTANT_DATA)
            emit_table(c, node);
    printf("    0,\n};\nstatic const shader_memory constants = {tables, sizeof tables};\n\n");
    return first_row_of_set(c, UINT32_MAX);
}

/* One access: the arguments of load() and store(), but for the component's own offset. */
typedef struct access {
    const space *space;
    burin_node node;
    uint32_t first_data; /* The operand that follows the address. */
    uint32_t width;
} access;

static void emit_place(const compiler *c, const access *a, const char *function, uint32_t component)
{
    if (a->space->memory)
        printf("%s(%s", function, a->space->memory);
    else
        printf("%s(buffer(group, %s)", function, operand(c, a->node, 0, 0).text);
    const uint64_t base =
        (uint64_t)index_of(c, a->node, BURIN_IR_INDEX_BASE) + component * a->width / 8;
    printf(", cut(%s + %" PRIu64 ", 32), %" PRIu32, operand(c, a->node, a->first_data - 1, 0).text,
           base, a->width);
}

static void emit_load(const compiler *c, const access *a)
{
    for (uint32_t i = 0; i < cell_count(c, a->node); i++) {
        printf("    %s = ", cell(c, a->node, i).text);
        emit_place(c, a, "load", i);
        printf(");\n");
    }
}

static void emit_store(const compiler *c, access *a)
{
    const burin_node data = burin_ir_operand(c->ir, a->node, a->first_data);
    a->width = burin_ir_shape_of(c->ir, data).bits;
    for (uint32_t i = 0; i < cell_count(c, data); i++) {
        printf("    ");
        emit_place(c, a, "store", i);
        printf(", %s);\n", cell(c, data, i).text);
    }
}

/* Invocations run one at a time, so a load and a store are atomic already. */
static void emit_atomic(const compiler *c, const access *a, bool is_swap)
{
    const uint32_t op = index_of(c, a->node, BURIN_IR_INDEX_OP);
    const expression old = cell(c, a->node, 0);
    const expression data = operand(c, a->node, a->first_data, 0);
    emit_load(c, a);
    if (op == BURIN_IR_ATOMIC_LOAD)
        return;
    printf("    ");
    emit_place(c, a, "store", 0);
    if (is_swap)
        printf(", %s == %s ? %s : %s);\n", old.text, operand(c, a->node, a->first_data + 1, 0).text,
               data.text, old.text);
    else if (op == BURIN_IR_ATOMIC_EXCHANGE || op == BURIN_IR_ATOMIC_STORE)
        printf(", %s);\n", data.text);
    else
        printf(", op_%s(%" PRIu32 ", %" PRIu32 ", %s, %s, 0, 0));\n",
               burin_ir_index_word(c->ir, a->node, "op"), a->width, a->width, old.text, data.text);
}

static bool emit_access(const compiler *c, burin_node node, const space *in)
{
    const burin_ir_opcode op = opcode(c, node);
    access a = {in, node, in->memory ? 1 : 2, burin_ir_shape_of(c->ir, node).bits};
    if (op == in->load)
        emit_load(c, &a);
    else if (op == in->store)
        emit_store(c, &a);
    else if (op == in->atomic || op == in->swap)
        emit_atomic(c, &a, op == in->swap);
    else
        return false;
    return true;
}

static void emit_system_value(const compiler *c, burin_node node)
{
    const char *name = burin_ir_index_word(c->ir, node, "BuiltIn");
    const bool is_own = IS(name, "LocalInvocationIndex") || IS(name, "LocalInvocationId");
    if (!is_own && !IS(name, "NumWorkgroups") && !IS(name, "WorkgroupId") &&
        !IS(name, "WorkgroupSize"))
        fail("this back end lacks the built-in", name);
    for (uint32_t i = 0; i < cell_count(c, node); i++)
        printf("    %s = %s->%s[%" PRIu32 "];\n", cell(c, node, i).text, is_own ? "self" : "group",
               name, i);
}

bool emit_memory(const compiler *c, burin_node node)
{
    const burin_ir_opcode op = opcode(c, node);
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        if (emit_access(c, node, &spaces[i]))
            return true;
    if (op == BURIN_IR_OP_SYSTEM_VALUE)
        emit_system_value(c, node);
    else if (op == BURIN_IR_OP_SET_DESCRIPTOR)
        printf("    %s = %" PRIu32 " + %s / %d;\n", cell(c, node, 0).text,
               first_row_of_set(c, index_of(c, node, BURIN_IR_INDEX_SET)),
               operand(c, node, 0, 0).text, DESCRIPTOR_SIZE);
    else if (op == BURIN_IR_OP_BUFFER_SIZE)
        printf("    %s = buffer(group, %s).size;\n", cell(c, node, 0).text,
               operand(c, node, 0, 0).text);
    else
        return false;
    return true;
}
