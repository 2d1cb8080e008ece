/* Reading and making the operations of intrinsics.def. Each has its sources first, and then all of
 * its literals. */
#ifndef BURIN_IR_INTRINSICS_H
#define BURIN_IR_INTRINSICS_H

#include "ir/indices.h"
#include "ir/module.h"

#define BURIN_SOURCES(...) ((const burin_ref[]){__VA_ARGS__})

static inline bool burin_is_intrinsic(burin_op op)
{
    return op >= BURIN_OP_LOWERED && op <= BURIN_OP_SET_GEOMETRY_COUNTS;
}

static inline bool burin_is_memory_intrinsic(burin_op op)
{
    return op >= BURIN_OP_LOAD_PUSH && op <= BURIN_OP_STORE_SCRATCH;
}

static inline bool burin_is_io_intrinsic(burin_op op)
{
    return op >= BURIN_OP_LOAD_UNIFORM && op <= BURIN_OP_STORE_PER_VERTEX_OUTPUT;
}

/* The one burin_mode that an intrinsic of either of those kinds accesses; otherwise 0. */
unsigned burin_intrinsic_mode(burin_op op);

/* Which of its sources is the offset. Any data follows it. */
uint32_t burin_offset_source(burin_op op);

/* `kind` is an index, or one of SPIR-V's enumerations. One that the intrinsic or note lacks reads
 * as 0, and cannot be set. */
uint32_t burin_index(const burin_module *m, burin_ref ref, int kind);
void burin_set_index(burin_module *m, burin_ref ref, int kind, uint32_t value);

/* Just ahead of `before`, with literals that are all 0. It takes as many sources as it has. */
burin_ref burin_emit_intrinsic(burin_module *m, burin_ref before, burin_op op, burin_ref type,
                               const burin_ref *sources);

/* A new declaration with literals that are all 0, after the others of its sort. */
burin_ref burin_declare_intrinsic(burin_module *m, burin_op op);

/* The first declaration with this operation, or 0. */
burin_ref burin_find_declaration(const burin_module *m, burin_op op);

/* Of a declaration such as shared_size, which is 0 if there is none. */
uint32_t burin_declared_number(const burin_module *m, burin_op op);
void burin_declare_number(burin_module *m, burin_op op, uint32_t number);

#define burin_for_declared(ref, m, wanted)                                                         \
    burin_for_declarations(ref, m)                                                                 \
        if (burin_op_of(m, ref) == (wanted))

/* The burin_step_done flags of the module, and the modes whose variables are gone. */
uint32_t burin_steps_done(const burin_module *m);
uint32_t burin_modes_lowered(const burin_module *m);

/* True if any of it is news. */
bool burin_record_steps(burin_module *m, uint32_t steps, uint32_t modes);

/* What is wrong with its types, in words; or NULL. */
const char *burin_intrinsic_fault(const burin_module *m, burin_ref ref);

/* The name of something that only machine level has, if the module holds any; or NULL. */
const char *burin_find_machine_operation(const burin_module *m);

#endif
