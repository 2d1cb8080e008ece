/* How closely the output of some passes must match their input, according to their rows. */
#ifndef BURIN_PIPELINE_EQUIVALENCE_H
#define BURIN_PIPELINE_EQUIVALENCE_H

#include "interp/verify/verify.h"
#include "pipeline/manager.h"

/* Each weakens `how` as far as is needed: by one run of a pass; by every pass of a list, where
 * `target` may be NULL; and by the formulas that stand in for the features that a target lacks. */
void burin_allow_for(burin_verify_options *how, const burin_pass_run *run);
void burin_allow_for_list(burin_verify_options *how, const char *list, const burin_target *target);
void burin_allow_for_features(burin_verify_options *how, uint64_t features);

#endif
