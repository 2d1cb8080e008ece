/* pack-blocks, for one struct that the user names. */
#ifndef BURIN_PASSES_LOWER_CONVERT_PACK_BLOCKS_H
#define BURIN_PASSES_LOWER_CONVERT_PACK_BLOCKS_H

#include "ir/module.h"

/* Packs the first struct with this debug name, and fails if there is none. `rule` is a value of the
 * pass's option. Returns whether an offset changed. */
bool burin_pack_named_struct(burin_module *m, const char *name, uint32_t rule);

#endif
