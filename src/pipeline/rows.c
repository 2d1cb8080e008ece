/* Looks up passes in the table that is generated from their rows. */
#include "pipeline/rows.h"

#include "pipeline/run.h"

#include <string.h>

size_t burin_pass_count(void)
{
    return BURIN_PASS_COUNT;
}

const burin_pass *burin_pass_at(size_t index)
{
    return &burin_pass_rows[index];
}

static bool is_named(const char *wanted, const char *name, size_t length)
{
    return strncmp(wanted, name, length) == 0 && !wanted[length];
}

const burin_pass *burin_find_pass(const char *name, size_t length)
{
    for (size_t i = 0; i < BURIN_PASS_COUNT; i++)
        if (is_named(burin_pass_rows[i].name, name, length))
            return &burin_pass_rows[i];
    return NULL;
}

bool burin_pass_covers(const burin_pass *pass, const char *name)
{
    for (const char *included = pass->includes; included && *included;
         included += *included == ',') {
        size_t length = strcspn(included, ",");
        if (is_named(name, included, length))
            return true;
        included += length;
    }
    return strcmp(pass->name, name) == 0;
}
