/* Quick tests for what HLSL legalisation still has to do. */
#ifndef BURIN_PASSES_LOWER_HLSL_CHECK_H
#define BURIN_PASSES_LOWER_HLSL_CHECK_H

#include "ir/module.h"

typedef struct burin_hlsl_survey {
    bool is_hlsl; /* The module names HLSL as its source. The rest is false otherwise. */
    bool has_illegal_declaration, has_several_functions;
} burin_hlsl_survey;

/* Looks at the declarations only. */
burin_hlsl_survey burin_survey_hlsl(const burin_module *m);

/* True if an image operation that needs a constant offset has another. */
bool burin_has_varying_offset(const burin_module *m);

#endif
