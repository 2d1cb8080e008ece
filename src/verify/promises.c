/* The passes that do not keep behaviour bit for bit, even under --float=exact. */
#include "verify/verify.h"

#include <string.h>

static const struct {
    const char *pass, *option;
    burin_likeness likeness;
} promises[] = {
#define PROMISE(pass, option, likeness) {pass, option, BURIN_##likeness},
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

burin_likeness burin_likeness_after(const char *pass, const char *list, burin_likeness before)
{
    for (size_t i = 0; i < sizeof promises / sizeof *promises; i++)
        if (strcmp(promises[i].pass, pass) == 0 && promises[i].likeness > before &&
            (!promises[i].option || has_option(list, pass, promises[i].option)))
            before = promises[i].likeness;
    return before;
}
