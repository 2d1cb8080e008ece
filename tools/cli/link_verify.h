/* `burin link --verify`: runs the pipeline in the interpreter, as it was and as it is written. */
#ifndef BURIN_CLI_LINK_VERIFY_H
#define BURIN_CLI_LINK_VERIFY_H

#include "arguments.h"
#include "pipeline/equivalence.h"
#include "pipeline/linker.h"

/* Each context holds one stage. All zeros is empty. */
typedef struct chain {
    burin_context *stages[BURIN_STAGE_COUNT];
} chain;

void chain_destroy(chain *self);
void keep_originals(chain *originals, burin_linker *linker);

/* The stages must have been stored. Says what it finds, and returns false for a difference. */
bool verify_link(const chain *originals, burin_linker *linker, const request *asked);

#endif
