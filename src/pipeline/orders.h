/* The built-in orders of passes: those of -O, of variants and of each target. */
#ifndef BURIN_PIPELINE_ORDERS_H
#define BURIN_PIPELINE_ORDERS_H

#include "pipeline/pipeline.h"

/* What the options ask for before and after -O or a list. The second also makes the context forget
 * the target, the state and the observer, which the module may outlive. */
void burin_start_passes(burin_pass_context *c, const burin_options *options);
void burin_end_passes(burin_pass_context *c, const burin_options *options);

/* Flags what feeds an Invariant output, in the way that the target needs. */
void burin_protect_invariance(burin_pass_context *c);

/* The parts of HLSL legalisation that -O has: resources and interpolation before the optimisations,
 * and arguments, offsets and declarations after them. They leave a legal module alone. */
void burin_legalize_values(burin_pass_context *c);
void burin_legalize_rest(burin_pass_context *c);

/* The end of legalisation: gives descriptors types that Vulkan has, and reports what is illegal. */
void burin_legalize_declarations(burin_pass_context *c);

/* A loop's trip count may be known only after the loop around it is unrolled. */
enum { BURIN_MAX_UNROLLINGS = 4 };

/* Unrolls the loops that are marked Unroll. Only the module's growth budget limits that. */
bool burin_unroll_marked(burin_pass_context *c);

/* The first half of -O: inlines calls, and turns private globals into locals. */
void burin_prepare(burin_pass_context *c, const burin_options *options);

/* The second half of -O: all the other optimisations. */
void burin_finish(burin_pass_context *c);

/* Repeats the forward and backward walks while they make enough progress. */
void burin_clean_up(burin_pass_context *c);

/* Does once, after -O, what each specialization of a burin_shader would otherwise do. */
void burin_prepare_for_variants(burin_pass_context *c);

/* Takes the place of burin_run_passes() for a clone of a module that was prepared so. The context
 * must have its reach, and the options may only give values to constants. Returns true if it only
 * folded constants. */
bool burin_run_variant_passes(burin_pass_context *c, const burin_options *options);

/* When constants have been fixed, these precede and follow burin_finish(). */
void burin_prune_variant(burin_pass_context *c);
void burin_canonicalize_variant(burin_pass_context *c);

/* Lowers what the target lacks, after -O. Reports a failure for what it cannot lower. */
void burin_lower_for_target(burin_pass_context *c);

/* Lowers the number types and divisions that the target lacks. Returns whether anything changed. */
bool burin_lower_numbers(burin_pass_context *c);

/* Runs lower-math, if the target lacks any of its classes. No rules may run afterwards. */
bool burin_lower_lacking_math(burin_pass_context *c);

/* Lowers all integer division. Returns whether anything changed. */
bool burin_lower_division(burin_pass_context *c);

/* Lowers the terminations and subgroup operations that the target lacks, while there are still
 * variables. Returns whether anything changed. */
bool burin_lower_invocations(burin_pass_context *c);

/* All of burin_lower_for_target() but the casts that only SPIR-V's consumers need. */
void burin_lower_operations(burin_pass_context *c);

/* Takes the place of burin_lower_for_target() when the target's API is WebGPU. */
void burin_lower_for_webgpu(burin_pass_context *c);

/* Sets the target, which may be NULL, and chooses among these orders. */
void burin_use_target(burin_options *options, const burin_target *target);

/* For a target at machine level: what must precede -O, and all that follows it. */
void burin_prepare_for_machine(burin_pass_context *c);
void burin_lower_to_machine(burin_pass_context *c);

/* Takes the place of burin_lower_to_machine() when the target's API is Direct3D 12. */
void burin_lower_for_d3d12(burin_pass_context *c);

/* fixed_function.c: clipping, point sizes, and the pipeline's swizzles and biases. */
void burin_lower_fixed_functions(burin_pass_context *c);

/* Takes out the forms of texturing that the target lacks. Returns whether it changed the module. */
bool burin_lower_texturing(burin_pass_context *c);

#endif
