/* Stands in for the parts of the library that the package has no use for, so that the linker drops
 * them. The package writes only SPIR-V and WGSL, and no browser needs the lowerings for small GPUs.
 */
#include "ir/ir.h"
#include "pipeline/orders.h"
#include "pipeline/translation_job.h"

/* The linker sends calls of NAME to __wrap_NAME. */
#define OMIT(result, name, ...)                                                                    \
    result omit_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                      \
    result omit_##name(__VA_ARGS__)

static bool refuse_machine_level(burin_pass_context *c)
{
    return burin_fail_unsupported(c->m, "the target is at machine level, which SPIR-V cannot "
                                        "express; use the command or the C library for it");
}

static bool refuse(burin_pass_context *c, const char *pass)
{
    return burin_fail_unsupported(c->m,
                                  "the target needs %s, which the package leaves out; use "
                                  "the command or the C library for it",
                                  pass);
}

OMIT(void, burin_prepare_for_machine, burin_pass_context *c)
{
    (void)c;
}

OMIT(void, burin_lower_to_machine, burin_pass_context *c)
{
    refuse_machine_level(c);
}

OMIT(void, burin_lower_for_d3d12, burin_pass_context *c)
{
    refuse_machine_level(c);
}

OMIT(bool, burin_let_helpers_vote, burin_pass_context *c)
{
    return refuse_machine_level(c);
}

OMIT(bool, burin_start_dxil, burin_translation_job *j)
{
    return refuse_machine_level(j->passes[0]);
}

OMIT(void, burin_write_dxil_stages, const burin_translation_job *j, burin_reflection *root,
     burin_translation *out)
{
    (void)root;
    (void)out;
    refuse_machine_level(j->passes[0]);
}

OMIT(void, burin_lower_fixed_functions, burin_pass_context *c)
{
    refuse(c, "the lowerings of fixed functions");
}

OMIT(bool, burin_lower_all_texturing, burin_pass_context *c, const void *options)
{
    (void)options;
    return refuse(c, "the options of lower-tex");
}

OMIT(bool, burin_lower_math_classes, burin_pass_context *c, uint32_t classes)
{
    (void)classes;
    return refuse(c, "the classes of lower-math");
}

OMIT(bool, burin_lower_image_formats, burin_pass_context *c, const void *options)
{
    (void)options;
    return refuse(c, "lower-image-formats");
}
