/* Parses the numbers in flags. */
#include "numbers.h"

#include "interp/interp.h"
#include "report.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

bool read_count(const char *flag, const char *text, uint64_t minimum, uint64_t maximum,
                uint64_t *value)
{
    if (!text)
        return true;
    char *end = NULL;
    *value = strtoull(text, &end, 10);
    return (isdigit((unsigned char)*text) && !*end && *value >= minimum && *value <= maximum) ||
           complain("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag,
                    minimum, maximum, text);
}

bool read_subgroup_size(const char *text, uint32_t *size)
{
    if (!text)
        return true;
    char *end = NULL;
    unsigned long value = strtoul(text, &end, 10);
    *size = (uint32_t)value;
    return (!*end && value >= 4 && value <= BURIN_MAX_SUBGROUP_SIZE && !(value & (value - 1))) ||
           complain("--subgroup-size takes 4, 8, 16, 32 or 64, not '%s'", text);
}
