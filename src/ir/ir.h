/* All that a pass needs of the IR. */
#ifndef BURIN_IR_IR_H
#define BURIN_IR_IR_H

#include "ir/build.h"
#include "ir/compose.h"
#include "ir/constants.h"
#include "ir/control.h"
#include "ir/declare.h"
#include "ir/decorations.h"
#include "ir/entry_points.h"
#include "ir/pass_options.h"
#include "ir/types.h"

#endif
