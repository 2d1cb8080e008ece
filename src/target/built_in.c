/* The built-in targets, by where they differ from the first. */
#include "target/target.h"

#define SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

const burin_built_in_target burin_built_in_targets[] = {
    {"vulkan", "all that the module declares", SETTINGS(NULL)},
    {"portable", "no 64-bit integers or doubles, and no 8 or 16-bit arithmetic",
     SETTINGS("integer_widths", "32", "float_widths", "32")},
    {0},
};
