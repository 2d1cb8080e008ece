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

/* Appends a member to a struct that is not finished. `name` is a text, and either it or `offset`
 * may be left out, as 0 or BURIN_NO_DECORATION. */
void burin_append_member(burin_module *m, burin_ref type, burin_ref member, burin_ref name,
                         uint32_t offset);

void burin_decorate_last_member(burin_module *m, burin_ref type, uint32_t decoration,
                                uint32_t value);

/* Gives a struct that is not finished the name of `old`, and makes it a block if that is one. */
void burin_copy_block_kind(burin_module *m, burin_ref type, burin_ref old);

burin_ref burin_name_text(burin_module *m, const char *name);

/* Reports an image, atomic, derivative or subgroup instruction whose types are wrong, and is then
 * false. */
bool burin_check_carried_operands(burin_module *m, burin_ref inst);

/* Reports an image access, a convergent operation or a built-in whose types are not those that
 * lowerings rely on. */
void burin_check_before_lowering(burin_module *m);

/* Does a function remain that a language without pointers or handles as values cannot have, or
 * whose barriers, discards or subgroup operations depend on its caller? */
bool burin_needs_inlining(burin_module *m);

/* Does a private variable start as a specialisation constant, an infinity or a NaN? */
bool burin_has_computed_initializer(const burin_module *m);

#endif
