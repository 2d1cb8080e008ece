/* The passes that do not keep behaviour bit for bit, even under --float=exact. */
#include "interp/verify/verify.h"

#include "target/target.h"

#include <string.h>

typedef struct promise {
    const char *pass, *option;
    burin_equivalence likeness;
    bool loads_astray;
} promise;

static const promise promises[] = {
#define PROMISE(pass, option, likeness) {pass, option, BURIN_##likeness, false},
#define LOADS_ASTRAY(pass, option) {pass, option, BURIN_SAME_BITS, true},
#include "interp/verify/promises.def"
};

static bool has_option(const char *list, const char *pass, const char *option)
{
    for (const char *call = list ? strstr(list, pass) : NULL; call; call = strstr(call + 1, pass)) {
        const char *options = call + strlen(pass) + strspn(call + strlen(pass), " ");
        const char *found = strstr(options, option);
        if (*options == '(' && found && found < options + strcspn(options, ")"))
            return true;
    }
    return false;
}

void burin_allow_for(burin_verify_options *how, const char *pass, const char *list)
{
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++) {
        const promise *made = &promises[i];
        if (strcmp(made->pass, pass) != 0 ||
            (made->option && !has_option(list, pass, made->option)))
            continue;
        how->allows_stray_loads |= made->loads_astray;
        how->likeness = made->likeness > how->likeness ? made->likeness : how->likeness;
    }
}

void burin_allow_for_features(burin_verify_options *how, uint64_t features)
{
    const uint64_t approximated = BURIN_FEATURE_BIT(NO_DIVIDE) | BURIN_FEATURE_BIT(NO_REMAINDER) |
                                  BURIN_FEATURE_BIT(NO_POW) | BURIN_FEATURE_BIT(NO_FMA);
    if (features & approximated && how->likeness < BURIN_SAME_ROUNDED)
        how->likeness = BURIN_SAME_ROUNDED;
}

burin_equivalence burin_equivalence_after(const char *pass, const char *list,
                                          burin_equivalence before)
{
    burin_verify_options how = {.likeness = before};
    burin_allow_for(&how, pass, list);
    return how.likeness;
}
