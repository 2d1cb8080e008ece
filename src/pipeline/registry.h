/* The passes by number, for the library's own pipelines. */
#ifndef BURIN_PIPELINE_REGISTRY_H
#define BURIN_PIPELINE_REGISTRY_H

#include "pipeline/pipeline.h"

typedef enum burin_pass_id {
#define PASS(id, ...) BURIN_PASS_##id,
#include "pipeline/registry.def"
#undef PASS
    BURIN_PASS_COUNT
} burin_pass_id;

/* Runs passes on one module, each with its options, and tells an observer, which may be NULL. */
typedef struct burin_manager {
    burin_module *m;
    const burin_observer *observer;
} burin_manager;

/* Each is true if it changed the module. */
bool burin_run(const burin_manager *manager, burin_pass_id id);
bool burin_run_call(const burin_manager *manager, const burin_pass_call *call);
bool burin_run_list(const burin_manager *manager, const char *list);

/* Runs a part of a pass, under the whole one's name. */
bool burin_run_part(const burin_manager *manager, burin_pass_id id, bool (*part)(burin_module *));

/* What the options ask for before and after -O or a list. */
void burin_start_passes(const burin_manager *manager, const burin_options *options);
void burin_end_passes(const burin_manager *manager, const burin_options *options);

/* Flags what feeds an Invariant output, in the way that the target needs. */
void burin_protect_invariance(const burin_manager *manager);

/* The parts of -O, which is the first and then the last. */
void burin_prepare(const burin_manager *manager);  /* Inlines, and makes variables local. */
void burin_clean_up(const burin_manager *manager); /* The fused walks, until they settle. */
void burin_finish(const burin_manager *manager);   /* Those, and all the other optimisations. */

/* When constants have been fixed, these precede and follow burin_finish(). */
void burin_prune_variant(const burin_manager *manager);
void burin_canonicalize_variant(const burin_manager *manager);

/* Follows -O when there is a target. What it cannot lower is a failure. */
void burin_lower_for_target(const burin_manager *manager);
bool burin_lower_numbers(const burin_manager *manager); /* Its part for widths and division. */

/* For a target at machine level: what must precede -O, and all that follows it. */
void burin_prepare_for_machine(const burin_manager *manager);
void burin_lower_to_machine(const burin_manager *manager);

#endif
