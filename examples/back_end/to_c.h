/* A back end that turns a compute, task or mesh shader into portable C. docs/writing-a-back-end.md
 * explains it.
 */
#ifndef BACK_END_TO_C_H
#define BACK_END_TO_C_H

#include <burin/ir.h>

#define IS(text, word) (strcmp(text, word) == 0)

/* A C expression. */
typedef struct expression {
    char text[96];
} expression;

typedef struct compiler {
    burin_ir *ir;
    burin_node entry, function;
    uint32_t *kept_at; /* By node: where in `kept` its cells start, plus one; or 0. */
    uint32_t kept_count;
} compiler;

/* main.c: these end the program on failure. */
_Noreturn void fail(const char *message, const char *subject);
uint64_t ask(const compiler *c, const char *question, burin_node a, burin_node b);

static inline burin_ir_opcode opcode(const compiler *c, burin_node node)
{
    return burin_ir_opcode_of(c->ir, node);
}

/* main.c: returns the shader's entry point. */
burin_node find_entry(const compiler *c);

/* lower.c: the back end's own pass, whose `user` is the compiler. */
burin_status lower_global_id(burin_ir *ir, void *user);

/* values.c: a value is a row of cells, one for each scalar in it. */
uint32_t cell_count(const compiler *c, burin_node value_or_type);
expression cell(const compiler *c, burin_node value, uint32_t index);
expression operand(const compiler *c, burin_node node, uint32_t position, uint32_t index);
void declare_values(compiler *c);

/* Each prints the statements for an instruction, or is false if it is not of that family. */
bool emit_data(const compiler *c, burin_node node);    /* values.c */
bool emit_memory(const compiler *c, burin_node node);  /* memory.c */
bool emit_control(const compiler *c, burin_node node); /* control.c */
bool emit_mesh(const compiler *c, burin_node node);    /* mesh.c */

/* memory.c: prints the table of bindings and the constant data. Returns how many buffers. */
uint32_t emit_resources(const compiler *c);

/* control.c: goes to where the invocation stopped. */
void emit_resumption(const compiler *c);

#define for_list(node, c, function)                                                                \
    for (burin_node node = burin_ir_first((c)->ir, function); node;                                \
         (node) = burin_ir_next((c)->ir, node))

#endif
