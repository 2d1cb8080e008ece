/* The IR, for back ends and for passes of one's own. docs/ir-interface.md is the manual, and
 * docs/ir.md describes the IR. Operations, flags and questions are named by string.
 *
 * A burin_ir holds one module and serves one thread at a time. No argument can make a call crash,
 * but for a pointer that does not lead to what it should. A failed load, edit or pass spoils the
 * module: every call that needs it then fails, until the next load or start. So a builder may check
 * just once. */
#ifndef BURIN_IR_H
#define BURIN_IR_H

#include "burin.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burin_ir burin_ir;

/* A type, constant, declaration, instruction, literal or text; 0 is none. It lasts until it is
 * removed, the module is replaced, or one of burin's own passes runs. */
typedef uint32_t burin_node;

/* ---- Modules ---- */

typedef enum burin_ir_form {
    BURIN_IR_SPIRV = 0,
    BURIN_IR_TEXT = 1, /* A zero follows it. */
    BURIN_IR_BINARY = 2,
    BURIN_IR_BINARY_WITHOUT_NAMES = 3
} burin_ir_form;

/* It has no module yet. The allocator is copied; NULL means malloc. NULL when out of memory. */
BURIN_API burin_ir *burin_ir_create(const burin_allocator *allocator);
BURIN_API void burin_ir_destroy(burin_ir *ir);

/* Why the last call that can fail did so, on one line; "" after a success. */
BURIN_API const char *burin_ir_message(const burin_ir *ir);

/* Replace the module: by one in any of the forms, or by an empty one for SPIR-V 1.`minor`. */
BURIN_API burin_status burin_ir_load(burin_ir *ir, const void *bytes, size_t size);
BURIN_API burin_status burin_ir_start(burin_ir *ir, unsigned minor);

/* Leaves the module as it is. The bytes last until the next save. */
BURIN_API burin_status burin_ir_save(burin_ir *ir, burin_ir_form form, const void **bytes,
                                     size_t *size);

/* Whatever needs a whole module does this first, if there have been edits. */
BURIN_API burin_status burin_ir_validate(burin_ir *ir);

/* Runs both modules on invented inputs. `*same` is false if `second` does what `first` may not, and
 * the first's message then says how. What cannot be run is BURIN_ERROR_UNSUPPORTED. */
BURIN_API burin_status burin_ir_compare(burin_ir *first, burin_ir *second, bool *same);

/* ---- Reading ----
 * These cannot fail. What a node does not have is 0, false or "". Text lasts until the module next
 * changes. */

typedef enum burin_ir_kind {
    BURIN_IR_OTHER = 0, /* Neither a scalar nor a vector. */
    BURIN_IR_BOOL = 1,
    BURIN_IR_UNSIGNED = 2,
    BURIN_IR_SIGNED = 3,
    BURIN_IR_FLOAT = 4
} burin_ir_kind;

typedef struct burin_ir_shape {
    burin_ir_kind kind;
    uint32_t bits; /* 1 for a boolean. */
    uint32_t components;
} burin_ir_shape;

/* Component i of an operand is component swizzle[i] of `value`, made absolute and then negated. */
typedef struct burin_ir_source {
    burin_node value;
    uint8_t swizzle[4];
    bool absolute, negate;
} burin_ir_source;

/* In place of a member's number. */
#define BURIN_IR_WHOLE UINT32_MAX

/* Every node but a literal is below this, and so can index a table. */
BURIN_API uint32_t burin_ir_node_limit(const burin_ir *ir);

/* The first node of a function's list; or for 0, the first declaration. */
BURIN_API burin_node burin_ir_first(const burin_ir *ir, burin_node function);

/* A node that has just been removed or replaced still has its next. */
BURIN_API burin_node burin_ir_next(const burin_ir *ir, burin_node node);
BURIN_API burin_node burin_ir_previous(const burin_ir *ir, burin_node node);

/* The next marker of the same construct. After its "end" comes the one that opens it. */
BURIN_API burin_node burin_ir_part(const burin_ir *ir, burin_node marker);

/* Such as "fadd", "type_vector", "literal" or "text"; or a registered operation's name. */
BURIN_API const char *burin_ir_op(const burin_ir *ir, burin_node node);
BURIN_API burin_node burin_ir_type(const burin_ir *ir, burin_node value);
BURIN_API burin_ir_shape burin_ir_shape_of(const burin_ir *ir, burin_node value_or_type);
BURIN_API uint32_t burin_ir_operand_count(const burin_ir *ir, burin_node node);
BURIN_API burin_node burin_ir_operand(const burin_ir *ir, burin_node node, uint32_t position);

/* Of a literal or a scalar constant, zero-extended. */
BURIN_API uint64_t burin_ir_bits(const burin_ir *ir, burin_node node);

/* What a text node says, or any other node's name. */
BURIN_API const char *burin_ir_text(const burin_ir *ir, burin_node node);

/* The literal operand called "base", "op", "BuiltIn" or the like: as a number, and as a word. */
BURIN_API uint32_t burin_ir_index(const burin_ir *ir, burin_node node, const char *index);
BURIN_API const char *burin_ir_index_word(const burin_ir *ir, burin_node node, const char *index);

/* Has it a flag such as "exact", or its operation a property such as "eliminable"? */
BURIN_API bool burin_ir_is(const burin_ir *ir, burin_node node, const char *what);

/* Has it a decoration such as "Binding"? `*value`, unless that is NULL, gets its first literal. */
BURIN_API bool burin_ir_decoration(const burin_ir *ir, burin_node node, uint32_t member,
                                   const char *decoration, uint32_t *value);

/* Reads swizzles, and if asked fneg and fabs, as a part of the operand. */
BURIN_API burin_ir_source burin_ir_source_of(const burin_ir *ir, burin_node operand,
                                             bool with_modifiers);

/* ---- Analyses ---- */

/* Asks a question such as "uniform" or "dominates" about up to two nodes. Answers come from
 * analyses of the whole module, which are kept until the next edit. */
BURIN_API burin_status burin_ir_ask(burin_ir *ir, const char *question, burin_node a, burin_node b,
                                    uint64_t *answer);

/* ---- Building ----
 * What returns a node returns 0 on failure. */

BURIN_API burin_node burin_ir_literal(burin_ir *ir, uint32_t value);
BURIN_API burin_node burin_ir_string(burin_ir *ir, const char *text);
BURIN_API burin_node burin_ir_number_type(burin_ir *ir, burin_ir_kind kind, uint32_t bits,
                                          uint32_t components);

/* A scalar, or a vector with these bits in each component. Those beyond its width are dropped. */
BURIN_API burin_node burin_ir_constant(burin_ir *ir, burin_node type, uint64_t bits);

/* An instruction just ahead of `before`; or if that is 0, a type, constant or declaration. `type`
 * may be 0 where the operands decide it. A string may stand for an enumerant. A construct comes
 * with its markers, and a function with its params. A "param" is added to the label `before`. */
BURIN_API burin_node burin_ir_build(burin_ir *ir, burin_node before, const char *op,
                                    burin_node type, const burin_node *operands, size_t count);

/* Returns the node to use, since decorating a type or a plain constant makes another. `value` is
 * ignored if the decoration takes none. */
BURIN_API burin_node burin_ir_decorate(burin_ir *ir, burin_node node, uint32_t member,
                                       const char *decoration, uint32_t value);
BURIN_API burin_status burin_ir_set_flag(burin_ir *ir, burin_node node, const char *flag, bool on);
BURIN_API burin_status burin_ir_set_name(burin_ir *ir, burin_node node, const char *name);

/* Of an instruction or an entry point. The position just past the last adds an operand. */
BURIN_API burin_status burin_ir_set_operand(burin_ir *ir, burin_node node, uint32_t position,
                                            burin_node operand);

/* Removes an instruction, and makes every use of it a use of `value`. */
BURIN_API burin_status burin_ir_replace(burin_ir *ir, burin_node instruction, burin_node value);

/* Removes an instruction, or the whole construct that it opens. */
BURIN_API burin_status burin_ir_remove(burin_ir *ir, burin_node instruction);

/* ---- Passes and operations ----
 * Those that you add need a dot in their names, as in "acme.fuse", which burin's never have. They
 * belong to the burin_ir, and outlast its modules. Names and descriptions are copied. */

/* It may read, ask, edit and save, but not load, start, run or destroy. */
typedef burin_status burin_ir_pass(burin_ir *ir, void *user);

BURIN_API burin_status burin_ir_add_pass(burin_ir *ir, const char *name, burin_ir_pass *pass,
                                         void *user);

/* Runs these comma-separated passes; or for NULL, what the options ask for. NULL options mean -O.
 * `changed` may be NULL. */
BURIN_API burin_status burin_ir_run(burin_ir *ir, const burin_options *options, const char *passes,
                                    bool *changed);

/* The description gives its operands and effects, as in "source0=1, result=any, eliminable". */
BURIN_API burin_status burin_ir_add_operation(burin_ir *ir, const char *name,
                                              const char *description);

/* Works out `out` from `in`; false if it cannot say. Calls on the burin_ir fail meanwhile. */
typedef bool burin_ir_callback(void *user, const uint64_t *in, size_t in_count, uint64_t *out,
                               size_t out_count);

/* `purpose` is "evaluate", "uniform" or "upper-bound". NULL takes the callback away. */
BURIN_API burin_status burin_ir_set_callback(burin_ir *ir, const char *operation,
                                             const char *purpose, burin_ir_callback *callback,
                                             void *user);

#ifdef __cplusplus
}
#endif

#endif
