/* Lowers what a target lacks, as far as SPIR-V can express the result. Each lowering follows all
 * that can make its operations. */
#include "pipeline/registry.h"
#include "target/target.h"

void burin_lower_for_target(const burin_manager *manager)
{
    if (burin_features_of(manager->m))
        burin_run_list(manager, "algebraic-late,cse,dce");
}
