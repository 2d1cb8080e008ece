#include "pipeline/registry.h"

#include "opt/passes.h"

#include <string.h>

static const burin_pass passes[] = {
#define PASS(id, name, run, fuses, summary) {name, summary, run, fuses},
#include "opt/passes.def"
};

size_t burin_pass_count(void)
{
    return BURIN_PASS_COUNT;
}

const burin_pass *burin_pass_at(size_t index)
{
    return &passes[index];
}

static bool is_named(const char *wanted, const char *name, size_t length)
{
    return strncmp(wanted, name, length) == 0 && !wanted[length];
}

const burin_pass *burin_find_pass(const char *name, size_t length)
{
    for (size_t i = 0; i < BURIN_PASS_COUNT; i++)
        if (is_named(passes[i].name, name, length))
            return &passes[i];
    return NULL;
}

const char *burin_next_name(const char **list, size_t *length)
{
    static const char dividers[] = ", \t\r\n";
    const char *name = *list + strspn(*list, dividers);
    *length = strcspn(name, dividers);
    *list = name + *length;
    return *length ? name : NULL;
}

bool burin_pass_covers(const burin_pass *pass, const char *name)
{
    const char *list = pass->fuses ? pass->fuses : "";
    size_t length = 0;
    for (const char *fused; (fused = burin_next_name(&list, &length));)
        if (is_named(name, fused, length))
            return true;
    return strcmp(pass->name, name) == 0;
}
