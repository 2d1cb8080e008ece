/* The oldest version of ESSL that a module could be translated to.
 *
 * SPIR-V has every operation, but a module may go on to a language that does not: its author may
 * have written a row of shifts because WebGL 2 has no bitfieldReverse. So -O brings in nothing from
 * a later level than the module already needs. */
#ifndef BURIN_ANALYSIS_LANGUAGE_LEVEL_H
#define BURIN_ANALYSIS_LANGUAGE_LEVEL_H

#include "ir/module.h"
#include "target/target.h"

typedef enum burin_language_level {
    BURIN_ESSL_100,
    BURIN_ESSL_300,
    BURIN_ESSL_310,
    BURIN_ESSL_320,
    BURIN_ONLY_SPIRV,
} burin_language_level;

/* Returns the oldest level that has this operation. */
burin_language_level burin_level_of_op(burin_op op);

/* True if the module already needs this level, or if its target accepts any operation. */
bool burin_allows_level(const burin_module *m, const burin_target *target,
                        burin_language_level level);

#endif
