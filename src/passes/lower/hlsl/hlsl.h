/* What the passes of HLSL legalisation share.
 *
 * HLSL treats textures, samplers and buffers as values, which variables, structs and parameters may
 * hold. Its front ends translate that literally, into SPIR-V that Vulkan does not accept, and count
 * on the optimiser to remove it. */
#ifndef BURIN_PASSES_LOWER_HLSL_HLSL_H
#define BURIN_PASSES_LOWER_HLSL_HLSL_H

#include "analysis/pointers.h"
#include "analysis/refusal.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/passes.h"

/* Reports that `ref` stays illegal, and why. Returns false. */
static inline bool burin_cannot_legalize(burin_module *m, burin_ref ref, const char *why)
{
    return burin_refuse_to(m, "legalise", ref, why);
}

/* True for a pointer into Function or Private storage. */
static inline bool burin_is_local_pointer(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, burin_type_of(m, value)) == BURIN_OP_TYPE_POINTER &&
           burin_is_local_storage(burin_storage_of(m, value));
}

/* Points the reads of a local at the original, where the local is written once, with a copy of a
 * global in `storage`. That storage class must be read-only. Returns whether there was any. */
bool burin_forward_read_only_copies(burin_module *m, uint32_t storage);

/* Inlines calls and promotes locals to SSA values, so that each use sees its definition. */
void burin_promote_locals(burin_pass_context *c);

#endif
