/* The transcendental functions, on software floats. */
#include "ir/arith/transcendental.h"

#include "ir/arith/series.h"
