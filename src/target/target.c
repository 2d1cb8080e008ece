#include "target/target.h"

#include <string.h>

_Static_assert(BURIN_FEATURE_COUNT <= 64, "the features are bits of one word");

static const char *const feature_names[] = {
#define FEATURE(id, name, ...) name,
#include "target/features.def"
#undef FEATURE
};

bool burin_target_set_feature(burin_target *target, const char *name, bool on)
{
    for (unsigned i = 0; i < BURIN_FEATURE_COUNT; i++) {
        if (strcmp(feature_names[i], name) != 0)
            continue;
        target->features = (target->features & ~(UINT64_C(1) << i)) | (uint64_t)on << i;
        return true;
    }
    return false;
}
