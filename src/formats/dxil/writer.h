/* What the files of the DXIL writer share.
 *
 * DXIL has only scalars, so each value of the IR stands for a row of LLVM values: one for each of
 * its scalars, in order. Vectors and aggregates then cost no instructions to build or take apart.
 */
#ifndef BURIN_FORMATS_DXIL_WRITER_H
#define BURIN_FORMATS_DXIL_WRITER_H

#include "formats/dxil/bitcode.h"
#include "formats/dxil/dxil.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

/* `dx.valver` is 1.8, which fixes the layout of PSV0 and the rules for the flags. */
enum { BURIN_DXIL_VALIDATOR_MINOR = 8 };

typedef enum burin_dx_op {
#define DX_OP(id, opcode, class, overloads, model, feature) BURIN_DX_##id,
#include "formats/dxil/operations.def"
    BURIN_DX_OP_COUNT
} burin_dx_op;

typedef enum burin_dxil_feature {
#define FEATURE(id, flag, info, model) BURIN_DXIL_USES_##id,
#include "formats/dxil/features.def"
    BURIN_DXIL_FEATURE_COUNT
} burin_dxil_feature;

/* DXIL's numbers for the stages. */
typedef enum burin_dxil_kind {
    BURIN_DXIL_PIXEL,
    BURIN_DXIL_VERTEX,
    BURIN_DXIL_GEOMETRY,
    BURIN_DXIL_HULL,
    BURIN_DXIL_DOMAIN,
    BURIN_DXIL_COMPUTE,
    BURIN_DXIL_MESH = 13,
    BURIN_DXIL_AMPLIFICATION,
} burin_dxil_kind;

/* A resource as PSV0 lists it, with the numbers of that part. */
typedef struct burin_dxil_binding {
    uint32_t type, space, first, last, kind, flags;
} burin_dxil_binding;

typedef struct burin_dxil_writer {
    burin_module *m;
    const burin_dxil_request *request;
    burin_llvm *llvm;
    burin_dxil_container container;

    burin_dxil_kind kind;
    const char *entry_name;
    uint32_t shared_size;       /* The bytes of all shared arrays so far. */
    uint32_t workgroup_size[3]; /* Of a compute, mesh or amplification shader. */
    uint32_t wave_size;         /* That the code relies on, or 0. */
    burin_ref func, current;    /* What is being written. */
    bool is_precise;            /* Whether `current` is. */
    bool is_all_precise;

    uint32_t model;        /* The least that has all that was written so far. */
    uint32_t denied_model; /* The least for which burin_dxil_has_model() was false. */
    uint64_t features;     /* By burin_dxil_feature. */
    uint64_t unflagged;    /* Those that the device needs too, though no flag may say so. */

    /* A second function to write, which burin_dxil_begin_stage() names; and what it became. */
    burin_ref patch_function;
    burin_llvm_value patch_value;
    /* In the order of PSV0. burin_dxil_finish_resources() fills it. */
    BURIN_VECTOR(burin_dxil_binding) bindings;
    BURIN_VECTOR(burin_llvm_metadata) properties; /* Of the entry point: tags and values. */

    uint32_t *rows;      /* By ref: where its scalars start in `scalars`, or 0. */
    uint8_t *read_masks; /* By ref. */
    BURIN_VECTOR(burin_llvm_value) scalars;

    /* Each of these belongs to one part of the writer. */
    burin_llvm_value break_condition;
    struct burin_dxil_functions *functions;
    struct burin_dxil_memory *memory;
    struct burin_dxil_resources *resources;
    struct burin_dxil_stage *stage;
} burin_dxil_writer;

/* features.c */

/* Reports that `w->current`, which may be 0, cannot be written. */
void burin_dxil_refuse(burin_dxil_writer *w, const char *why);

/* Raises the shader model to 6.`model`, or refuses if the request does not allow that. */
void burin_dxil_require_model(burin_dxil_writer *w, uint32_t model);

/* Sets a flag, and requires its model. Those that follow from types and from operations.def need no
 * call. */
void burin_dxil_require(burin_dxil_writer *w, burin_dxil_feature feature);

/* True if the finished shader has this model or a later one. If the answer turns out to have been
 * wrong, the shader is written again from the start with a new writer, so nothing but the writer
 * may be changed before burin_dxil_put_stage_parts(). */
bool burin_dxil_has_model(burin_dxil_writer *w, uint32_t model);

static inline bool burin_dxil_uses(const burin_dxil_writer *w, burin_dxil_feature feature)
{
    return w->features >> feature & 1;
}

/* values.c */

/* The LLVM type of a scalar type, or of the components of a vector type. */
burin_llvm_type burin_dxil_type(burin_dxil_writer *w, burin_ref type);

/* The same for a value. */
static inline burin_llvm_type burin_dxil_type_of(burin_dxil_writer *w, burin_ref value)
{
    return burin_dxil_type(w, burin_type_of(w->m, value));
}

/* The length of the row of a value of this type. A sampled image has 2, and other handles 1. */
uint32_t burin_dxil_row_length(burin_dxil_writer *w, burin_ref type);

/* Returns one scalar of a value or a constant. An undefined one is 0, since DXIL refuses `undef`.
 */
burin_llvm_value burin_dxil_get(burin_dxil_writer *w, burin_ref value, uint32_t index);

/* Sets one scalar of an instruction's result. */
void burin_dxil_set(burin_dxil_writer *w, burin_ref inst, uint32_t index, burin_llvm_value scalar);

/* True for the stages that run in workgroups. */
static inline bool burin_dxil_has_workgroups(const burin_dxil_writer *w)
{
    return w->kind >= BURIN_DXIL_COMPUTE;
}

/* False if nothing reads that scalar of the result, which then need not be set. */
static inline bool burin_dxil_is_read(const burin_dxil_writer *w, burin_ref inst, uint32_t index)
{
    return w->read_masks[inst] >> (index < 7 ? index : 7) & 1;
}

/* burin_dxil_get() of an operand. */
static inline burin_llvm_value burin_dxil_arg(burin_dxil_writer *w, burin_ref inst,
                                              uint32_t operand, uint32_t index)
{
    return burin_dxil_get(w, burin_arg(w->m, inst, operand), index);
}

static inline burin_llvm_value burin_dxil_i1(burin_dxil_writer *w, bool value)
{
    return burin_llvm_constant(w->llvm, BURIN_LLVM_I1, value);
}

static inline burin_llvm_value burin_dxil_i8(burin_dxil_writer *w, uint32_t value)
{
    return burin_llvm_constant(w->llvm, BURIN_LLVM_I8, value);
}

static inline burin_llvm_value burin_dxil_i32(burin_dxil_writer *w, uint32_t value)
{
    return burin_llvm_constant(w->llvm, BURIN_LLVM_I32, value);
}

/* Returns an integer plus a number, without an instruction if either makes that possible. */
burin_llvm_value burin_dxil_add(burin_dxil_writer *w, burin_llvm_value value, uint32_t number);

/* Truncates or extends an integer or a boolean to `type`. */
burin_llvm_value burin_dxil_resize(burin_dxil_writer *w, burin_llvm_value value,
                                   burin_llvm_type type, bool is_signed);

/* Gives a scalar another type of the same width, if it has not that one. */
burin_llvm_value burin_dxil_bitcast(burin_dxil_writer *w, burin_llvm_value value,
                                    burin_llvm_type type);

/* The metadata `i32 number`, and a node of several such. */
burin_llvm_metadata burin_dxil_number(burin_dxil_writer *w, uint32_t number);
burin_llvm_metadata burin_dxil_numbers(burin_dxil_writer *w, const uint32_t *numbers,
                                       uint32_t count);

/* operations.c */

/* Calls an operation, and requires its model and feature. `overload` is BURIN_LLVM_VOID if it has
 * none. The arguments are those after the opcode; one that is 0 or left out is `undef`. */
burin_llvm_value burin_dxil_call_with(burin_dxil_writer *w, burin_dx_op op,
                                      burin_llvm_type overload, const burin_llvm_value *args,
                                      uint32_t count);
#define burin_dxil_call(w, op, overload, ...)                                                      \
    burin_dxil_call_with(w, op, overload, BURIN_LIST(__VA_ARGS__))

/* The type that a character of a signature in operations.def stands for. */
burin_llvm_type burin_dxil_signature_type(burin_dxil_writer *w, char letter,
                                          burin_llvm_type overload);

/* waves.c */

/* Comes before each load from a UAV or from shared memory. */
void burin_dxil_fence_volatile(burin_dxil_writer *w, bool is_volatile, bool is_shared);

/* True for an intrinsic, or a descriptor, whose accesses are volatile. */
static inline bool burin_dxil_is_volatile(const burin_module *m, burin_ref inst)
{
    return burin_index(m, inst, BURIN_INDEX_ACCESS) & BURIN_ACCESS_VOLATILE;
}

/* write.c */

/* Adds to the entry point's properties. The flags, the size of a compute shader's workgroup and the
 * size of a wave are added there. */
void burin_dxil_add_property(burin_dxil_writer *w, uint32_t tag, burin_llvm_metadata value);

/* Resources and stages. Each part is begun before any code is written. An instruction that
 * something reads, or that has an effect, is offered to both, unless it is arithmetic, control
 * flow, a barrier, a derivative, a wave operation, an access of shared, scratch or
 * constant memory, or a system value of workgroups or waves. They return false for one that is not
 * theirs. */

void burin_dxil_begin_resources(burin_dxil_writer *w);
/* Comes first in each function. */
void burin_dxil_begin_function_resources(burin_dxil_writer *w);
/* Reads a word of BaseVertex, BaseInstance, DrawIndex or NumWorkgroups from a constant buffer. */
burin_llvm_value burin_dxil_draw_value(burin_dxil_writer *w, uint32_t built_in, uint32_t component);
bool burin_dxil_write_resource_op(burin_dxil_writer *w, burin_ref inst);
/* Returns the node of `dx.resources`, or 0 if there are none. */
burin_llvm_metadata burin_dxil_finish_resources(burin_dxil_writer *w);

void burin_dxil_begin_stage(burin_dxil_writer *w);
void burin_dxil_begin_stage_function(burin_dxil_writer *w);
bool burin_dxil_write_stage_op(burin_dxil_writer *w, burin_ref inst);
/* Adds the stage's properties and named metadata. Returns the node of the signatures, or 0. */
burin_llvm_metadata burin_dxil_finish_stage(burin_dxil_writer *w);
/* Adds ISG1, OSG1, PSG1 and PSV0 to `w->container`. The model and the features are final. */
void burin_dxil_put_stage_parts(burin_dxil_writer *w);

#endif
