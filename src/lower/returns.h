#ifndef BURIN_LOWER_RETURNS_H
#define BURIN_LOWER_RETURNS_H

#include "ir/module.h"

/* Makes each return in the block a jump to its end. Gives the param that then holds the result, or
 * 0 if `type` is void. */
burin_ref burin_return_through(burin_module *m, burin_ref block, burin_ref type);

#endif
