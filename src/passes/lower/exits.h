/* Lowers multi-level exits, which the IR allows and SPIR-V does not. */
#ifndef BURIN_PASSES_LOWER_EXITS_H
#define BURIN_PASSES_LOWER_EXITS_H

#include "ir/module.h"

/* Rewrites one function. Afterwards a jump goes only to a label of the innermost construct, of the
 * innermost loop, or to the end of the innermost switch; every `block` that is left stands for a
 * one-case switch; and every continue region ends in its back edge. */
void burin_lower_exits(burin_module *m, burin_ref func);

/* True if burin_lower_exits() would change the function. */
bool burin_has_exits_to_lower(burin_module *m, burin_ref func);

/* burin_lower_exits() for a language whose `break` leaves the innermost loop or switch, so that no
 * jump from a switch goes to the end of a loop. It prefers a one-case switch to flags or deep
 * nesting. */
void burin_lower_exits_for_source(burin_module *m, burin_ref func);

/* The same for a graph without merge annotations, whose reader must find the constructs again:
 * every jump out of a switch goes to its end. */
void burin_lower_exits_for_graph(burin_module *m, burin_ref func);

/* Appends to `jump` an undefined value for each param of `label`. */
void burin_append_undefs(burin_module *m, burin_ref jump, burin_ref label);

#endif
