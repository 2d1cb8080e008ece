/* Parses the numbers in flags. */
#ifndef BURIN_CLI_NUMBERS_H
#define BURIN_CLI_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* These parse a flag's value. They leave the value alone if `text` is NULL, and complain if it is
 * wrong. */
bool read_count(const char *flag, const char *text, uint64_t minimum, uint64_t maximum,
                uint64_t *value);
bool read_subgroup_size(const char *text, uint32_t *size);

#endif
