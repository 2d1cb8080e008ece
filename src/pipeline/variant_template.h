/* The SPIR-V of one variant of a loaded shader, from which others are made by changing numbers. */
#ifndef BURIN_PIPELINE_VARIANT_TEMPLATE_H
#define BURIN_PIPELINE_VARIANT_TEMPLATE_H

#include "passes/context.h"

typedef struct burin_variant_template {
    const uint32_t *words;
    size_t count;      /* 0 if there is no template. */
    burin_refs holes;  /* The index in `words` of each number that may change. */
    burin_refs layout; /* What another variant must have in common with this one. */
} burin_variant_template;

/* Makes a template for the reach's module, unless its constants are more than operands. The words
 * come from `output`, and the rest from the module's scratch memory. */
burin_variant_template burin_make_variant_template(const burin_constant_reach *reach,
                                                   burin_arena *output);

/* For a variant that burin_propagate_spec_constants() has finished: gives what burin_store_module()
 * would, if only its numbers differ from the template's. Otherwise returns false. */
bool burin_fill_variant_template(const burin_variant_template *sample, const burin_module *m,
                                 const burin_constant_reach *reach, burin_arena *output,
                                 const uint32_t **words, size_t *count);

#endif
