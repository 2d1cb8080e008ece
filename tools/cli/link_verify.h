/* `burin link --verify`: runs the pipeline in the interpreter, as it was and as it is written. */
#ifndef BURIN_CLI_LINK_VERIFY_H
#define BURIN_CLI_LINK_VERIFY_H

#include "arguments.h"
#include "pipeline/equivalence.h"
#include "pipeline/linker.h"

/* Each context holds one stage. All zeros is empty. */
typedef struct stage_copies {
    burin_context *stages[BURIN_STAGE_COUNT];
} stage_copies;

/* Frees the copies. */
void stage_copies_destroy(stage_copies *self);

/* Copies each stage, before any pass has run. */
void keep_originals(stage_copies *originals, burin_linker *linker);

/* Compares the stored stages with their originals. Prints the verdicts, and returns false for a
 * difference. */
bool verify_link(const stage_copies *originals, burin_linker *linker, const request *asked);

#endif
