/* What the passes that make a module legal for another API share. */
#ifndef BURIN_PASSES_LOWER_LEGALIZE_LEGALIZE_H
#define BURIN_PASSES_LOWER_LEGALIZE_LEGALIZE_H

#include "analysis/descriptors.h"
#include "analysis/refusal.h"
#include "ir/entry_points.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* Only a binding map can tell the application of a new resource. False, with a warning, if there is
 * none. */
bool burin_can_bind(burin_pass_context *c);

/* Gives a resource that a pass has made the next binding of `move.to.set`. */
void burin_bind_resource(burin_pass_context *c, burin_ref var, burin_binding_move move);

/* Returns the input variable that is this built-in, which every entry point of this execution model
 * then lists; or 0 if there is no such entry point. */
burin_ref burin_require_stage_input(burin_module *m, uint32_t model, uint32_t built_in,
                                    burin_ref type);

/* Appends a member to a struct that is not finished. `name` is a text, and either it or `offset`
 * may be left out, as 0 or BURIN_NO_DECORATION. */
void burin_append_member(burin_module *m, burin_ref type, burin_ref member, burin_ref name,
                         uint32_t offset);

void burin_decorate_last_member(burin_module *m, burin_ref type, uint32_t decoration,
                                uint32_t value);

/* Gives a struct that is not finished the name of `old`, and makes it a block if that is one. */
void burin_copy_block_kind(burin_module *m, burin_ref type, burin_ref old);

burin_ref burin_name_text(burin_module *m, const char *name);

/* Makes the code use another variable for each that has one in this table of `count` entries. */
void burin_substitute_variables(burin_module *m, const burin_ref *substitutes, uint32_t count);

/* Undeclares the variables, which no code may use any more. */
void burin_forget_variables(burin_module *m, const burin_refs *vars);

/* Reports an image, atomic, derivative or subgroup instruction whose types are wrong, and is then
 * false. */
bool burin_check_carried_operands(burin_module *m, burin_ref inst);

/* The instruction of SPIR-V 1.3 for one of SPV_KHR_shader_ballot or SPV_KHR_subgroup_vote, which
 * has no scope; otherwise BURIN_OP_NONE. */
burin_op burin_core_subgroup_form(burin_op op);

/* Does a function remain that a language without pointers or handles as values cannot have, or
 * whose barriers or discards depend on its caller? */
bool burin_needs_inlining(burin_module *m);

/* Does a private variable start as a specialisation constant, an infinity or a NaN? */
bool burin_has_computed_initializer(const burin_module *m);

#endif
