#include "target/target.h"

#include <string.h>

_Static_assert(BURIN_FEATURE_COUNT <= 64, "the features are bits of one word");

const burin_target burin_plain_vulkan = {
#define KEY(name, kind, value, summary) .name = (value),
#include "target/keys.def"
#undef KEY
};

const burin_target_key burin_target_keys[] = {
#define KEY(name, kind, value, summary) {#name, kind, offsetof(burin_target, name)},
#include "target/keys.def"
#undef KEY
    {0}};

const char *const burin_feature_names[] = {
#define FEATURE(id, name, ...) name,
#include "target/features.def"
#undef FEATURE
    NULL};

static bool set_feature(burin_target *target, const char *name, size_t length, bool on)
{
    for (unsigned i = 0; i < BURIN_FEATURE_COUNT; i++) {
        if (strncmp(burin_feature_names[i], name, length) != 0 || burin_feature_names[i][length])
            continue;
        target->features = (target->features & ~(UINT64_C(1) << i)) | (uint64_t)on << i;
        return true;
    }
    return false;
}

bool burin_target_set_feature(burin_target *target, const char *name, bool on)
{
    return set_feature(target, name, strlen(name), on);
}

/* There are more features than an option's set can hold. */
static bool set_features(burin_target *target, const char *names)
{
    target->features = 0;
    if (strcmp(names, "none") == 0)
        return true;
    do {
        names += strspn(names, " ");
        const size_t length = strcspn(names, "+ ");
        if (!set_feature(target, names, length, true))
            return false;
        names += length + strspn(names + length, " ");
    } while (*names++ == '+');
    return !names[-1];
}

static bool set_key(burin_target *target, const char *name, const char *value)
{
    if (strcmp(name, "features") == 0)
        return set_features(target, value);
    for (const burin_target_key *key = burin_target_keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return burin_parse_option_value(key->kind, value,
                                            (uint32_t *)((char *)target + key->offset));
    return false;
}

bool burin_set_target_key(burin_target *target, const char *key, const char *value)
{
    burin_target changed = *target;
    /* Everything else is lowered to 32 bits. */
    if (!set_key(&changed, key, value) || !(changed.integer_widths & 4) ||
        !(changed.float_widths & 2))
        return false;
    *target = changed;
    return true;
}
