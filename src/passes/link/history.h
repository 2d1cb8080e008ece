/* What became of each of a stage's outputs, for the table that `burin link` prints. Passes add to
 * the history if the stage has one, and never read it. */
#ifndef BURIN_PASSES_LINK_HISTORY_H
#define BURIN_PASSES_LINK_HISTORY_H

#include "passes/link/interface.h"
#include "passes/link/stage.h"

/* Why the consumer no longer reads a scalar. */
typedef enum burin_removal_reason {
    BURIN_REMOVED_UNREAD,
    BURIN_REMOVED_UNWRITTEN,
    BURIN_REMOVED_CONSTANT,
    BURIN_REMOVED_UNIFORM,
    BURIN_REMOVED_DUPLICATE,
} burin_removal_reason;

typedef struct burin_scalar_history {
    uint16_t first_slot, slot;
    bool is_gone;
    burin_removal_reason reason; /* Valid once it is gone. */
} burin_scalar_history;

/* A vector or a scalar; or, with no scalars, a variable of unknown size. */
typedef struct burin_history_row {
    char name[BURIN_MAX_PART_NAME_LENGTH];
    uint32_t location;
    uint32_t count;
    burin_scalar_history scalars[BURIN_MAX_COMPONENTS];
    burin_pin pin;
} burin_history_row;

struct burin_history {
    BURIN_VECTOR(burin_history_row) rows; /* By location. */
};

/* Returns a history with a row for each output, or NULL when out of memory. */
burin_history *burin_start_history(const burin_interface *out, burin_arena *arena);

/* Records why the consumer no longer reads the output in `slot`. */
void burin_record_removal(const burin_interface *out, uint32_t slot, burin_removal_reason reason);

/* Records why each output cannot be moved. */
void burin_record_pins(const burin_interface *out, const burin_interface *in);

/* Records the new slot of each scalar, or that it is gone. */
void burin_record_moves(const burin_interface *out);

#endif
