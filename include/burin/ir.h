/* The IR, for back ends and for passes of one's own. docs/ir-interface.md is the manual, and
 * docs/ir.md describes the IR. burin/ir_names.h names its operations and indices.
 *
 * A burin_ir holds one module and serves one thread at a time. No argument can make a call crash,
 * except an invalid pointer. Failure is sticky: after a load, an edit or a pass fails, every call
 * that needs the module fails too, until the next load or start. Code that builds a module may
 * therefore check for failure just once, at the end. */
#ifndef BURIN_IR_H
#define BURIN_IR_H

#include "burin.h"
#include "ir_names.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct burin_ir burin_ir;

/* Names a type, constant, declaration, instruction, literal or text; 0 means none. It is valid
 * until the node is removed, the module is replaced, or one of burin's own passes runs. */
typedef uint32_t burin_node;

/* ---- Modules ---- */

typedef enum burin_ir_form {
    BURIN_IR_SPIRV = 0,
    BURIN_IR_TEXT = 1, /* It is followed by a zero byte. */
    BURIN_IR_BINARY = 2,
    BURIN_IR_BINARY_WITHOUT_NAMES = 3
} burin_ir_form;

/* Creates an empty IR object, which holds no module until one is loaded or started. The allocator
 * is copied, and NULL means malloc. Returns NULL when out of memory. */
BURIN_API burin_ir *burin_ir_create(const burin_allocator *allocator);

/* Frees an IR object and its module. Does nothing for NULL. */
BURIN_API void burin_ir_destroy(burin_ir *ir);

/* Returns one line that says why the last call that can fail did so, or "" after a success. */
BURIN_API const char *burin_ir_message(const burin_ir *ir);

/* Replaces the module by the one in the `size` bytes at `bytes`, which may be in any of the forms.
 */
BURIN_API burin_status burin_ir_load(burin_ir *ir, const void *bytes, size_t size);

/* Replaces the module by an empty one for SPIR-V 1.`minor`. */
BURIN_API burin_status burin_ir_start(burin_ir *ir, unsigned minor);

/* Removes every entry point but one, with all that only the others use. `name` is its name, and
 * `model` its execution model, such as "Fragment". Either may be NULL to match any. It is an error
 * unless exactly one entry point matches. */
BURIN_API burin_status burin_ir_select_entry_point(burin_ir *ir, const char *name,
                                                   const char *model);

/* Links `count` modules as the stages of one graphics pipeline, and replaces each by its result.
 * Each must have one entry point, and they may come in any order. The options give the target,
 * which may be at machine level, and the pipeline's state; NULL means -O. The message of a failure
 * is that of `stages[0]`. */
BURIN_API burin_status burin_ir_link(burin_ir *const *stages, size_t count,
                                     const burin_options *options);

/* Writes the module in the given form, without changing it, and stores the result in `*bytes` and
 * `*size`. The bytes belong to the IR object until the next save. */
BURIN_API burin_status burin_ir_save(burin_ir *ir, burin_ir_form form, const void **bytes,
                                     size_t *size);

/* Checks the whole module, and returns BURIN_OK if it is valid. Calls that need a valid module do
 * this themselves, if there have been edits. */
BURIN_API burin_status burin_ir_validate(burin_ir *ir);

/* Runs both modules on generated inputs. Sets `*same` to false if `second` does something that
 * `first` may not, and the message of `first` then describes the difference. Returns
 * BURIN_ERROR_UNSUPPORTED if a module cannot be run. */
BURIN_API burin_status burin_ir_compare(burin_ir *first, burin_ir *second, bool *same);

/* ---- Reading ----
 * These functions cannot fail. They return 0, false or "" for anything that a node does not have.
 * Text is valid until the module next changes. */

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

/* What an operand of a texture or image operation is for. */
typedef enum burin_ir_texture_role {
    BURIN_IR_TEXTURE_IMAGE = 0,
    BURIN_IR_TEXTURE_SAMPLER = 1,
    BURIN_IR_TEXTURE_COORDINATE = 2,
    BURIN_IR_TEXTURE_REFERENCE = 3, /* The depth to compare with. */
    BURIN_IR_TEXTURE_COMPONENT = 4, /* The one to gather. */
    BURIN_IR_TEXTURE_TEXEL = 5,     /* What a write or an atomic is given. */
    BURIN_IR_TEXTURE_BIAS = 6,
    BURIN_IR_TEXTURE_LOD = 7,
    BURIN_IR_TEXTURE_DX = 8,
    BURIN_IR_TEXTURE_DY = 9,
    BURIN_IR_TEXTURE_OFFSET = 10,  /* Whether constant or not. */
    BURIN_IR_TEXTURE_OFFSETS = 11, /* The four of a gather. */
    BURIN_IR_TEXTURE_SAMPLE = 12,
    BURIN_IR_TEXTURE_MIN_LOD = 13
} burin_ir_texture_role;

/* The position of an operand that a node does not have. */
#define BURIN_IR_ABSENT UINT32_MAX

/* A member number that means the node itself. */
#define BURIN_IR_WHOLE UINT32_MAX

/* Returns a number that every node except a literal is below, to size a table that nodes index. */
BURIN_API uint32_t burin_ir_node_limit(const burin_ir *ir);

/* Returns the first node of a function, or the module's first declaration if `function` is 0. */
BURIN_API burin_node burin_ir_first(const burin_ir *ir, burin_node function);

/* Returns the node after this one, or 0 at the end. This also works on a node that has just been
 * removed or replaced. */
BURIN_API burin_node burin_ir_next(const burin_ir *ir, burin_node node);

/* Returns the node before this one, or 0 at the start. */
BURIN_API burin_node burin_ir_previous(const burin_ir *ir, burin_node node);

/* Returns the next marker of the same construct. For its "end", that is the marker that opens it.
 */
BURIN_API burin_node burin_ir_part(const burin_ir *ir, burin_node marker);

/* Returns the name of a node's operation, such as "fadd", "type_vector", "literal", "text" or the
 * name of a registered operation. */
BURIN_API const char *burin_ir_op(const burin_ir *ir, burin_node node);

/* Returns a node's operation as a number, for a switch. */
BURIN_API burin_ir_opcode burin_ir_opcode_of(const burin_ir *ir, burin_node node);

/* Returns the type of a value. */
BURIN_API burin_node burin_ir_type(const burin_ir *ir, burin_node value);

/* Returns the kind, width and component count of a scalar or vector, given a value or a type. */
BURIN_API burin_ir_shape burin_ir_shape_of(const burin_ir *ir, burin_node value_or_type);

/* Returns the number of a node's operands. */
BURIN_API uint32_t burin_ir_operand_count(const burin_ir *ir, burin_node node);

/* Returns the operand at `position`, counted from 0. */
BURIN_API burin_node burin_ir_operand(const burin_ir *ir, burin_node node, uint32_t position);

/* Returns the bits of a literal or a scalar constant, zero-extended. */
BURIN_API uint64_t burin_ir_bits(const burin_ir *ir, burin_node node);

/* Returns the string of a text node, or the debug name of any other node. */
BURIN_API const char *burin_ir_text(const burin_ir *ir, burin_node node);

/* Returns the value of the literal operand called `index`, such as "base", "op" or "BuiltIn". */
BURIN_API uint32_t burin_ir_index(const burin_ir *ir, burin_node node, const char *index);

/* Returns the same operand as the name of its enumerant. */
BURIN_API const char *burin_ir_index_word(const burin_ir *ir, burin_node node, const char *index);

/* As burin_ir_index(), for an index that the compiler checks. */
BURIN_API uint32_t burin_ir_index_of(const burin_ir *ir, burin_node node,
                                     burin_ir_index_name index);

/* Returns the operand that has this role in a sample, gather, fetch, read, write, query or atomic
 * of an image. */
BURIN_API burin_node burin_ir_texture_operand(const burin_ir *ir, burin_node node,
                                              burin_ir_texture_role role);

/* Returns the position of that operand, or BURIN_IR_ABSENT. */
BURIN_API uint32_t burin_ir_texture_position(const burin_ir *ir, burin_node node,
                                             burin_ir_texture_role role);

/* Returns whether the node has a flag such as "exact", or its operation has a property such as
 * "eliminable". */
BURIN_API bool burin_ir_is(const burin_ir *ir, burin_node node, const char *what);

/* Returns whether the node, or its member number `member`, has a decoration such as "Binding". If
 * so, and `value` is not NULL, stores the decoration's first literal in `*value`. */
BURIN_API bool burin_ir_decoration(const burin_ir *ir, burin_node node, uint32_t member,
                                   const char *decoration, uint32_t *value);

/* Returns an operand as a value with a swizzle, by looking through the instructions that only move
 * components. If `with_modifiers` is true, it also looks through fneg and fabs. */
BURIN_API burin_ir_source burin_ir_source_of(const burin_ir *ir, burin_node operand,
                                             bool with_modifiers);

/* ---- Analyses ---- */

/* Answers a question such as "uniform" or "dominates" about the nodes `a` and `b`, and stores the
 * result in `*answer`. Questions may be asked between edits. */
BURIN_API burin_status burin_ir_ask(burin_ir *ir, const char *question, burin_node a, burin_node b,
                                    uint64_t *answer);

/* Operand number `position` of the instruction `user`. */
typedef struct burin_ir_use {
    burin_node user;
    uint32_t position;
} burin_ir_use;

/* Stores how many uses a value has in `*count`, and as many of them as fit in the `capacity` items
 * at `uses`, in no particular order. Debug info is left out. */
BURIN_API burin_status burin_ir_uses(burin_ir *ir, burin_node value, burin_ir_use *uses,
                                     size_t capacity, size_t *count);

/* ---- Building ----
 * A function that returns a node returns 0 on failure. */

/* Returns a literal operand with this value. */
BURIN_API burin_node burin_ir_literal(burin_ir *ir, uint32_t value);

/* Returns a text node that holds a copy of `text`. */
BURIN_API burin_node burin_ir_string(burin_ir *ir, const char *text);

/* Returns a scalar type, or a vector type if `components` is more than 1. */
BURIN_API burin_node burin_ir_number_type(burin_ir *ir, burin_ir_kind kind, uint32_t bits,
                                          uint32_t components);

/* Returns a scalar constant, or a vector constant with `bits` in each component. Bits beyond the
 * type's width are dropped. */
BURIN_API burin_node burin_ir_constant(burin_ir *ir, burin_node type, uint64_t bits);

/* Creates and returns an instruction just before `before`; or, if that is 0, a type, constant or
 * declaration. `op` names the operation, which gets `count` operands. `type` may be 0 where the
 * operands determine it, and a string may stand for an enumerant. A construct is created with its
 * markers, and a function with its params. A "param" is added to the label `before`. */
BURIN_API burin_node burin_ir_build(burin_ir *ir, burin_node before, const char *op,
                                    burin_node type, const burin_node *operands, size_t count);

/* As burin_ir_build(), for one of burin's operations, which the compiler checks. */
BURIN_API burin_node burin_ir_build_op(burin_ir *ir, burin_node before, burin_ir_opcode opcode,
                                       burin_node type, const burin_node *operands, size_t count);

/* Adds a decoration to a node, or to its member number `member`. `value` is ignored if the
 * decoration takes none. Returns the node to use from now on, since decorating a type or a plain
 * constant creates a new one. */
BURIN_API burin_node burin_ir_decorate(burin_ir *ir, burin_node node, uint32_t member,
                                       const char *decoration, uint32_t value);

/* Sets or clears a flag such as "exact". */
BURIN_API burin_status burin_ir_set_flag(burin_ir *ir, burin_node node, const char *flag, bool on);

/* Sets a node's debug name, which is copied. */
BURIN_API burin_status burin_ir_set_name(burin_ir *ir, burin_node node, const char *name);

/* Replaces an operand of an instruction or an entry point. The position just past the last operand
 * adds one. */
BURIN_API burin_status burin_ir_set_operand(burin_ir *ir, burin_node node, uint32_t position,
                                            burin_node operand);

/* Sets an index of an instruction, which must have it. */
BURIN_API burin_status burin_ir_set_index(burin_ir *ir, burin_node instruction,
                                          burin_ir_index_name index, uint32_t value);

/* Makes the uses of an instruction or param that follow the instruction `after` uses of
 * `replacement`. If `after` is 0, that is all uses. `value` itself stays. */
BURIN_API burin_status burin_ir_replace_uses_after(burin_ir *ir, burin_node value,
                                                   burin_node replacement, burin_node after);

/* Removes an instruction, and makes every use of it a use of `value`. */
BURIN_API burin_status burin_ir_replace(burin_ir *ir, burin_node instruction, burin_node value);

/* Removes an instruction, or the whole construct that it opens. */
BURIN_API burin_status burin_ir_remove(burin_ir *ir, burin_node instruction);

/* The next three take the range of instructions from `first` to `last`, which may be the same. Both
 * stand in one region, and neither is its terminator. A marker that opens a construct stands for
 * the whole construct. */

/* Moves a range to just before `before`. */
BURIN_API burin_status burin_ir_move(burin_ir *ir, burin_node first, burin_node last,
                                     burin_node before);

/* Copies a range to just before `before`, and returns the copy of `first`. The copies use one
 * another where the originals do. */
BURIN_API burin_node burin_ir_clone(burin_ir *ir, burin_node first, burin_node last,
                                    burin_node before);

/* Puts a range in a new "if", so that it runs only when `condition` is true, and returns the "if".
 * Each value of the range that later code uses becomes a result, which is zero otherwise. */
BURIN_API burin_node burin_ir_wrap_in_if(burin_ir *ir, burin_node first, burin_node last,
                                         burin_node condition);

/* ---- Passes and operations ----
 * The names of your passes and operations must contain a dot, as in "acme.fuse"; burin's never do.
 * They belong to the burin_ir, and remain when its module is replaced. Names and descriptions are
 * copied. */

/* A pass of your own, which returns BURIN_OK unless it fails. It may read, ask, edit and save, but
 * must not load, start, run or destroy. */
typedef burin_status burin_ir_pass(burin_ir *ir, void *user);

/* Registers a pass under `name`, for use in burin_ir_run(). `user` is passed to each call of it. */
BURIN_API burin_status burin_ir_add_pass(burin_ir *ir, const char *name, burin_ir_pass *pass,
                                         void *user);

/* Runs the comma-separated `passes`, or what the options ask for if that is NULL. NULL options mean
 * -O. Unless `changed` is NULL, stores in it whether the module changed. */
BURIN_API burin_status burin_ir_run(burin_ir *ir, const burin_options *options, const char *passes,
                                    bool *changed);

/* The places where the lowering to machine level can run more passes. */
typedef enum burin_ir_point {
    /* The module is optimised and linked, and still has variables and pointers. */
    BURIN_IR_BEFORE_LOWERING = 0,
    /* Accesses have become intrinsics. Arithmetic is yet to be lowered and optimised. */
    BURIN_IR_AFTER_VARIABLES = 1,
    /* The code is final and in SSA form, but instructions are yet to be placed. */
    BURIN_IR_AFTER_ARITHMETIC = 2
} burin_ir_point;

/* Makes every lowering to machine level run the comma-separated `passes`, yours or burin's, at a
 * point. The list is copied, and replaces any earlier one for that point. NULL removes it. */
BURIN_API burin_status burin_ir_set_passes_at(burin_ir *ir, burin_ir_point point,
                                              const char *passes);

/* Returns true to let a pass lower an instruction, or false to keep that as it is. It may only read
 * the instruction and the nodes that it leads to. */
typedef bool burin_ir_filter(const burin_ir *ir, burin_node instruction, void *user);

/* Gives one of burin's lowerings, such as "scalarize-alu", a filter, which is passed `user`. NULL
 * removes it. */
BURIN_API burin_status burin_ir_set_filter(burin_ir *ir, const char *pass, burin_ir_filter *filter,
                                           void *user);

/* Registers an operation under `name`. The description gives its operands and effects, as in
 * "source0=1, result=any, eliminable". */
BURIN_API burin_status burin_ir_add_operation(burin_ir *ir, const char *name,
                                              const char *description);

/* Computes the `out_count` values at `out` from the `in_count` values at `in`, or returns false if
 * it cannot. Calls on the burin_ir fail while it runs. */
typedef bool burin_ir_callback(void *user, const uint64_t *in, size_t in_count, uint64_t *out,
                               size_t out_count);

/* Gives a registered operation a callback, which is passed `user`. `purpose` is "evaluate",
 * "uniform" or "upper-bound". A NULL callback removes the current one. */
BURIN_API burin_status burin_ir_set_callback(burin_ir *ir, const char *operation,
                                             const char *purpose, burin_ir_callback *callback,
                                             void *user);

#ifdef __cplusplus
}
#endif

#endif
