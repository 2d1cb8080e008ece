/* What the passes know of the machine that will run a module. All zeros describes plain Vulkan, so
 * a description need only say where a target differs, and a new member changes no old one. */
#ifndef BURIN_TARGET_TARGET_H
#define BURIN_TARGET_TARGET_H

#include "ir/module.h"

typedef enum burin_feature {
#define FEATURE(id, ...) BURIN_FEATURE_##id,
#include "target/features.def"
#undef FEATURE
    BURIN_FEATURE_COUNT
} burin_feature;

#define BURIN_FEATURE_BIT(id) (UINT64_C(1) << BURIN_FEATURE_##id)

struct burin_target {
    uint64_t features; /* A bit for each burin_feature. */
};

/* Switches a feature on or off by its name. False if there is none of that name. */
bool burin_target_set_feature(burin_target *target, const char *name, bool on);

static inline uint64_t burin_features_of(const burin_module *m)
{
    return m->target ? m->target->features : 0;
}

#endif
