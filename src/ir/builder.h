/* The IR builder: creates instructions at an insertion point. Code reads as its formula:
 *
 *     burin_builder builder = burin_builder_for(m, inst), *b = &builder;
 *     burin_ref sum = burin_fadd(b, burin_fmul(b, x, y), burin_fmul(b, z, w));
 *     burin_begin_if(b, burin_flt(b, sum, burin_float_like(b, sum, 0.5)));
 *     burin_demote(b);
 *     burin_end_if(b);
 *
 * Each operation has a macro named after its row, which gen/ops_to_builder.py generates. It takes
 * the builder, then a result type unless the operands decide it, then the operands. Literal
 * operands are plain numbers, and an intrinsic's indices are optional and named:
 *
 *     burin_f2u(b, u32, x)
 *     burin_image_sample_explicit_lod(b, f32x4, map, map, uv, BURIN_IMAGE_OPERANDS_LOD, lod)
 *     burin_load_ubo(b, f32x4, buffer, offset, .base = 16, .align = 4)
 *
 * C leaves the order of a call's arguments unspecified, so these macros evaluate theirs from left
 * to right through a small stack, and the output is the same under every compiler. A plain function
 * or an initializer list has no such order: at most one of its arguments may build anything. The
 * macros evaluate `b` more than once, and every other argument once.
 *
 * After any failure, such as running out of memory, everything here does nothing and returns
 * BURIN_POISON, so callers need no checks. */
#ifndef BURIN_IR_BUILDER_H
#define BURIN_IR_BUILDER_H

#include "ir/intrinsics.h"
#include "ir/ir.h"
#include "ir/operand_stack.h"

/* A builder is a plain value. Copy it to build in two places at once. */
typedef struct burin_builder {
    burin_module *m;
    burin_ref before; /* The insertion point: new instructions go just before this one. */
    /* Flags for new arithmetic. Other values inherit only BURIN_RELAXED. */
    unsigned flags;
    burin_ref fast_math; /* The FPFastMathMode decoration for new float arithmetic, or 0. */
    burin_ref location;  /* The source location of new instructions; 0 means that of `before`. */
    burin_operand_stack stack;
} burin_builder;

/* Insertion points. */

/* Moves the insertion point to just before `before`, and forgets all that was inherited. */
static inline void burin_move_builder(burin_builder *b, burin_ref before)
{
    b->before = before;
    b->flags = 0;
    b->fast_math = b->location = 0;
}

/* Returns a builder that inserts before `before`, and passes on no flags. */
static inline burin_builder burin_builder_before(burin_module *m, burin_ref before)
{
    /* Clearing the stack's items would cost more than most uses of a builder do. */
    burin_builder b;
    b.m = m;
    b.stack.depth = 0;
    burin_move_builder(&b, before);
    return b;
}

/* The same, but it inserts after `inst`, and after any params that follow it. */
burin_builder burin_builder_after(burin_module *m, burin_ref inst);

/* The same, but it inserts at the start of a function, after its params. */
burin_builder burin_builder_at_start(burin_module *m, burin_ref func);

/* The same, but it inserts where the values that `edge` carries can be computed. */
burin_builder burin_builder_at_edge(burin_module *m, burin_ref edge);

/* Returns a builder for code that replaces `inst`. It inserts before `inst`, and new code inherits
 * its BURIN_EXACT and BURIN_RELAXED flags and its fast-math mode. */
burin_builder burin_builder_for(burin_module *m, burin_ref inst);

/* Makes new code inherit the flags and fast-math mode of `inst`. */
static inline void burin_inherit_from(burin_builder *b, burin_ref inst)
{
    const burin_inst *source = burin_at(b->m, inst);
    b->flags = source->flags & (BURIN_EXACT | BURIN_RELAXED);
    b->fast_math = source->decorations
                       ? burin_find_decoration(b->m, inst, BURIN_DECORATION_FP_FAST_MATH_MODE)
                       : 0;
}

/* Operations that are chosen at run time. */

/* burin_build(b, op, type, operands...) builds and returns one instruction. A `type` of 0 is
 * inferred from the operands. Operands that are 0 are left out, literals come from burin_literal(),
 * and burin_append() adds more. */
#define burin_build(b, ...) burin_build_pushed(b, BURIN_PUSH(b, __VA_ARGS__))
burin_ref burin_build_array(burin_builder *b, burin_op op, burin_ref type,
                            const burin_ref *operands, uint32_t count);

/* burin_alu(b, op, operands...) builds arithmetic or a comparison whose type is inferred. */
#define burin_alu(b, op, ...) burin_build(b, op, 0, __VA_ARGS__)

/* Builds an intrinsic whose indices are all 0; burin_set_index() sets them. It reads as many
 * `sources` as its row has. */
burin_ref burin_intrinsic(burin_builder *b, burin_op op, burin_ref type, const burin_ref *sources);

/* Constants. Those "like" a scalar or vector value have its type, and the same number in every
 * component. ir/constants.h makes constants from a type. */

static inline burin_ref burin_u32(const burin_builder *b, uint32_t value)
{
    return burin_const_u32(b->m, value);
}

/* An integer or boolean, truncated to the width of `like`. For a float, `bits` is its encoding. */
static inline burin_ref burin_int_like(const burin_builder *b, burin_ref like, uint64_t bits)
{
    return burin_const_splat(b->m, burin_type_of(b->m, like), bits);
}

/* A float, rounded to nearest even. */
static inline burin_ref burin_float_like(const burin_builder *b, burin_ref like, double value)
{
    return burin_const_float(b->m, burin_type_of(b->m, like), value);
}

/* Moving data. These reuse an existing value where they can, and then build nothing. */

/* Returns `value` bitcast to `type`, or `value` itself if it has that type. */
burin_ref burin_cast(burin_builder *b, burin_ref type, burin_ref value);

/* Returns one member, element, column or component. It looks through constants, constructs,
 * inserts and shuffles. A scalar is its own component. */
burin_ref burin_extract(burin_builder *b, burin_ref composite, uint32_t index);

/* Returns `count` consecutive components of a vector from `first` on. A scalar is returned as it
 * is. */
burin_ref burin_slice(burin_builder *b, burin_ref vector, uint32_t first, uint32_t count);

/* Returns these components of a vector. It always builds: an extract for one, else a shuffle. */
burin_ref burin_swizzle(burin_builder *b, burin_ref vector, const uint32_t *components,
                        uint32_t count);

/* burin_construct(b, type, members...) returns a composite, or its only member if that has the type
 * already. With a `type` of 0, it is the vector of all the members' components. */
#define burin_construct(b, ...) burin_construct_pushed(b, BURIN_PUSH(b, __VA_ARGS__))
#define burin_vec(b, ...) burin_construct(b, 0, __VA_ARGS__)
burin_ref burin_construct_array(burin_builder *b, burin_ref type, const burin_ref *members,
                                uint32_t count);

/* Returns a vector of `count` copies of `scalar`, or `scalar` itself if `count` is 1. */
burin_ref burin_splat(burin_builder *b, burin_ref scalar, uint32_t count);

/* Returns `condition ? then : otherwise`. A scalar condition is splatted to choose between vectors,
 * which SPIR-V requires before version 1.4. */
#define burin_select(b, condition, then, otherwise)                                                \
    burin_select_pushed(b, BURIN_PUSH(b, condition, then, otherwise))

/* Combines the components of a vector with the binary `op`, from first to last. */
burin_ref burin_reduce(burin_builder *b, burin_op op, burin_ref vector);

/* Memory. burin_load(b, pointer) and burin_store(b, pointer, value) are generated. */

/* burin_deref(b, pointer, indices...) returns a pointer into what a typed pointer points to. The
 * indices are values. The result is NonUniform if `pointer` is. */
#define burin_deref(b, ...) burin_deref_pushed(b, BURIN_PUSH(b, __VA_ARGS__))

/* The same for one constant index. */
burin_ref burin_deref_member(burin_builder *b, burin_ref pointer, uint32_t index);

#define burin_demote(b) burin_demote_to_helper_invocation(b)

/* Structured control flow. Each burin_begin_*() returns the construct's opening marker and moves
 * the insertion point into its first region. The calls that end a region expect the insertion point
 * to be at the end of that region, and add the jump onward unless it has a terminator. Each
 * burin_end_*() moves the insertion point past the construct, and returns its first result, or 0.
 *
 * The first jump that carries values to a label gives the label its params. Values that are 0 are
 * left out, so one piece of code can serve with and without a result.
 *
 *     burin_begin_if(b, is_odd);              burin_ref loop = burin_begin_loop(b);
 *     burin_yield(b, x);               burin_ref i = burin_loop_param(b, loop, first);
 *     burin_else(b);                          burin_break_if(b, loop, burin_uge(b, i, count));
 *     burin_yield(b, y);               ...
 *     burin_ref chosen = burin_end_if(b);     burin_end_loop(b, burin_iadd(b, i, step)); */

burin_ref burin_begin_if(burin_builder *b, burin_ref condition);
void burin_else(burin_builder *b); /* Optional if the `if` has no results. */
burin_ref burin_end_if(burin_builder *b);

burin_ref burin_begin_block(burin_builder *b);
burin_ref burin_end_block(burin_builder *b);

/* burin_yield(b, values...) ends the current region by leaving its construct with these
 * results. */
#define burin_yield(b, ...) burin_break(b, 0, __VA_ARGS__)

/* burin_break(b, construct, values...) and burin_break_if(b, construct, condition, values...) leave
 * an enclosing construct with these results. They return the jump. */
#define burin_break(b, ...) burin_jump_pushed(b, BURIN_OP_JUMP, BURIN_PUSH(b, __VA_ARGS__))
#define burin_break_if(b, ...) burin_jump_pushed(b, BURIN_OP_JUMP_IF, BURIN_PUSH(b, __VA_ARGS__))

burin_ref burin_begin_loop(burin_builder *b);

/* Adds and returns a loop-carried value. `initial` must be defined before the loop. */
burin_ref burin_loop_param(burin_builder *b, burin_ref loop, burin_ref initial);

/* burin_continue(b, loop, values...) jumps to the loop's continue region, whose params get these
 * values. */
#define burin_continue(b, ...) burin_continue_pushed(b, BURIN_PUSH(b, __VA_ARGS__))

/* Optional: ends the loop's body, and moves the insertion point into its continue region. Returns
 * that region's first param, or 0. */
burin_ref burin_begin_continue(burin_builder *b);

/* burin_end_loop(b, values...) ends the loop, with the next iteration's value for each of its
 * params. Pass 0 if it has none. */
#define burin_end_loop(b, ...) burin_end_loop_pushed(b, BURIN_PUSH(b, __VA_ARGS__))

/* Returns result `index` of a construct, or 0 if it has no such result. */
burin_ref burin_result(const burin_module *m, burin_ref construct, uint32_t index);

/* For passes that wrap or move existing code: builds an `if`, `loop`, `block` or `switch` whose
 * regions are empty, and returns its opening marker. The insertion point stays after it. `operand`
 * is the condition, the selector, a loop's first initial value, or 0. */
burin_ref burin_empty_construct(burin_builder *b, burin_op op, burin_ref operand);

/* What the macros call. Each pops the `count` arguments that BURIN_PUSH() has pushed. */
burin_ref burin_build_pushed(burin_builder *b, uint32_t count);
burin_ref burin_build_with_literals_pushed(burin_builder *b, uint32_t count);
burin_ref burin_build_like_pushed(burin_builder *b, uint32_t count);
burin_ref burin_intrinsic_pushed(burin_builder *b, const uint32_t *indices, uint32_t count);
burin_ref burin_construct_pushed(burin_builder *b, uint32_t count);
burin_ref burin_select_pushed(burin_builder *b, uint32_t count);
burin_ref burin_deref_pushed(burin_builder *b, uint32_t count);
burin_ref burin_jump_pushed(burin_builder *b, burin_op op, uint32_t count);
burin_ref burin_continue_pushed(burin_builder *b, uint32_t count);
burin_ref burin_end_loop_pushed(burin_builder *b, uint32_t count);

/* Pops `count` arguments, which stay valid until the next push. Returns NULL if the module has
 * failed. */
const burin_ref *burin_pop_operands(burin_builder *b, uint32_t count);

#include "builder_generated.h"

#endif
