/* Stands in for the parts of the library that the package has no use for, so that the linker drops
 * them. The package writes only SPIR-V and WGSL, and neither can express machine level. */
#include "ir/ir.h"
#include "pipeline/orders.h"

/* The linker sends calls of NAME to __wrap_NAME. */
void burin_omit_preparation(burin_pass_context *c) __asm__("__wrap_burin_prepare_for_machine");
void burin_omit_lowering(burin_pass_context *c) __asm__("__wrap_burin_lower_to_machine");

void burin_omit_preparation(burin_pass_context *c)
{
    (void)c;
}

void burin_omit_lowering(burin_pass_context *c)
{
    burin_fail_unsupported(c->m, "the target is at machine level, which SPIR-V cannot express; "
                                 "use the command or the C library for it");
}
