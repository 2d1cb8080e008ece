/* The parts of the writer that spell computation, which is the same in every stage. Each function
 * that takes an instruction returns false if that is not of its kind. */
#ifndef BURIN_FORMATS_DXIL_CODE_H
#define BURIN_FORMATS_DXIL_CODE_H

#include "formats/dxil/writer.h"

/* reads.c: fills `w->read_masks` for a function. */
void burin_dxil_find_reads(burin_dxil_writer *w, burin_ref func);

/* True for an instruction that need not be written. */
static inline bool burin_dxil_is_idle(const burin_dxil_writer *w, burin_ref inst)
{
    return burin_is(w->m, inst,
                    w->read_masks[inst] ? BURIN_IS_DEBUG : BURIN_IS_DEBUG | BURIN_REORDERABLE);
}

/* control.c: writes the blocks of the function that has just been defined. */
void burin_dxil_write_body(burin_dxil_writer *w, burin_ref func);

/* write.c: writes an instruction that is not control flow. */
void burin_dxil_write_instruction(burin_dxil_writer *w, burin_ref inst);

/* values.c: a zero in the place of one scalar of a value of this type. */
burin_llvm_value burin_dxil_zero(burin_dxil_writer *w, burin_ref type, uint32_t index);

/* True if a phi or a select may take this scalar. Otherwise it refuses. */
bool burin_dxil_may_merge(burin_dxil_writer *w, burin_llvm_value scalar);

/* moves.c */
bool burin_dxil_write_move(burin_dxil_writer *w, burin_ref inst);

/* arithmetic.c */
bool burin_dxil_write_arithmetic(burin_dxil_writer *w, burin_ref inst);

/* Calls an operation on one number, whose type is the overload. */
burin_llvm_value burin_dxil_call_unary(burin_dxil_writer *w, burin_dx_op op,
                                       burin_llvm_value value);

/* precision.c: reads the entry point's float controls, and returns its function's attributes. */
burin_llvm_attributes burin_dxil_begin_precision(burin_dxil_writer *w);
bool burin_dxil_is_precise(const burin_dxil_writer *w, burin_ref inst);

/* True for the bits of an infinity or a NaN. */
static inline bool burin_dxil_is_special(uint64_t bits, unsigned width)
{
    const uint64_t exponent = width == 16   ? 0x7c00
                              : width == 32 ? 0x7f800000
                                            : UINT64_C(0x7ff) << 52;
    return (bits & exponent) == exponent;
}

/* waves.c: also derivatives, barriers, and the system values of waves and workgroups. */
bool burin_dxil_write_wave_op(burin_dxil_writer *w, burin_ref inst);

/* Adds to the attributes of a function whose helper lanes must take part in its wave operations. */
burin_llvm_attributes burin_dxil_include_helpers(burin_dxil_writer *w,
                                                 burin_llvm_attributes attributes);

/* True if the result depends on which lanes of the wave take part. */
static inline bool burin_dxil_is_wave_op(burin_op op)
{
    return burin_op_is(op, BURIN_CONVERGENT) && !burin_op_is(op, BURIN_IS_TEXTURE) &&
           burin_category_of(op) != BURIN_CATEGORY_DERIVATIVE;
}

/* memory.c: the first is called in each function's first block. */
void burin_dxil_begin_memory(burin_dxil_writer *w, burin_ref func);
bool burin_dxil_write_memory_op(burin_dxil_writer *w, burin_ref inst);

/* features.c: requires what the types of the instructions so far need. */
void burin_dxil_require_types(burin_dxil_writer *w);

/* The entry point's flags, and the contents of SFI0. */
uint64_t burin_dxil_flags(const burin_dxil_writer *w);
uint64_t burin_dxil_feature_info(const burin_dxil_writer *w);

#endif
