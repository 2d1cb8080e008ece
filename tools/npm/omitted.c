/* Stands in for the parts of the library that the package has no use for, so that the linker drops
 * them. The package writes only SPIR-V and WGSL, and neither can express machine level. */
#include "ir/ir.h"
#include "pipeline/orders.h"
#include "pipeline/translation_job.h"

/* The linker sends calls of NAME to __wrap_NAME. */
void burin_omit_preparation(burin_pass_context *c) __asm__("__wrap_burin_prepare_for_machine");
void burin_omit_lowering(burin_pass_context *c) __asm__("__wrap_burin_lower_to_machine");
void burin_omit_d3d12(burin_pass_context *c) __asm__("__wrap_burin_lower_for_d3d12");
bool burin_omit_dxil(burin_translation_job *j) __asm__("__wrap_burin_start_dxil");
void burin_omit_dxil_stages(const burin_translation_job *j, burin_reflection *root,
                            burin_translation *out) __asm__("__wrap_burin_write_dxil_stages");
bool burin_omit_math(burin_pass_context *c,
                     uint32_t classes) __asm__("__wrap_burin_lower_math_classes");
bool burin_omit_texturing(burin_pass_context *c,
                          const void *options) __asm__("__wrap_burin_lower_all_texturing");
void burin_omit_fixed_functions(burin_pass_context *c) __asm__(
    "__wrap_burin_lower_fixed_functions");

void burin_omit_fixed_functions(burin_pass_context *c)
{
    burin_fail_unsupported(c->m, "the package leaves out the lowerings of fixed functions; use the "
                                 "command or the C library for them");
}

bool burin_omit_texturing(burin_pass_context *c, const void *options)
{
    (void)options;
    burin_omit_fixed_functions(c);
    return false;
}

bool burin_omit_math(burin_pass_context *c, uint32_t classes)
{
    (void)classes;
    return burin_fail_unsupported(c->m, "the package leaves out the classes of lower-math; use the "
                                        "command or the C library for them");
}

void burin_omit_preparation(burin_pass_context *c)
{
    (void)c;
}

void burin_omit_lowering(burin_pass_context *c)
{
    burin_fail_unsupported(c->m, "the target is at machine level, which SPIR-V cannot express; "
                                 "use the command or the C library for it");
}

void burin_omit_d3d12(burin_pass_context *c)
{
    burin_omit_lowering(c);
}

bool burin_omit_dxil(burin_translation_job *j)
{
    burin_omit_lowering(j->passes[0]);
    return false;
}

void burin_omit_dxil_stages(const burin_translation_job *j, burin_reflection *root,
                            burin_translation *out)
{
    (void)root;
    (void)out;
    burin_omit_lowering(j->passes[0]);
}
