/* The passes that do not keep behaviour bit for bit, even under --float=exact. */
#include "verify/verify.h"

#include <string.h>

typedef enum promise {
    SAME_FLOATS = BURIN_SAME_FLOATS,
    SAME_ROUNDED = BURIN_SAME_ROUNDED,
    SAME_RELAXED = BURIN_SAME_RELAXED,
    STRAY_LOADS,
    NOT_THE_SAME,
} promise;

static const struct {
    const char *pass, *option;
    promise kind;
} promises[] = {
#define PROMISE(pass, option, kind) {pass, option, kind},
#include "verify/promises.def"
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

bool burin_allow_for(burin_scrutiny *how, const char *pass, const char *list)
{
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++) {
        promise kind = promises[i].kind;
        if (strcmp(promises[i].pass, pass) != 0 ||
            (promises[i].option && !has_option(list, pass, promises[i].option)))
            continue;
        if (kind == NOT_THE_SAME)
            return false;
        if (kind == STRAY_LOADS)
            how->allows_stray_loads = true;
        else if ((burin_likeness)kind > how->likeness)
            how->likeness = (burin_likeness)kind;
    }
    return true;
}
