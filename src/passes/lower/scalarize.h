/* Splitting arithmetic into narrower pieces. */
#ifndef BURIN_PASSES_LOWER_SCALARIZE_H
#define BURIN_PASSES_LOWER_SCALARIZE_H

#include "ir/module.h"

/* Asks `lanes_for` about each arithmetic instruction and derivative; 0 leaves it alone. Any other
 * answer makes it componentwise operations of at most that many lanes, and moves of components.
 * modf_store and frexp_store become modf or frexp and a store. What is left unused is for dce.
 *
 * These stay as they are: extract_dynamic and insert_dynamic, the packing of doubles, conversions
 * with a rounding mode, and whatever has a type that may only be stored, or is not IEEE's. */
bool burin_scalarize_where(burin_module *m, unsigned (*lanes_for)(const burin_module *, burin_ref));

/* The most lanes that the running pass's options, or else the target, allow at this width. */
unsigned burin_lanes_allowed(const burin_module *m, unsigned bits);

#endif
