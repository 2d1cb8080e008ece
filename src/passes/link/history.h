/* What became of each of a stage's outputs, for the user to read. The passes report to it, if the
 * stage has one, and never ask it anything. */
#ifndef BURIN_PASSES_LINK_HISTORY_H
#define BURIN_PASSES_LINK_HISTORY_H

#include "passes/link/interface.h"
#include "passes/link/stage.h"

/* How the consumer has come to do without a lane. */
typedef enum burin_outcome {
    BURIN_OUTCOME_UNREAD,
    BURIN_OUTCOME_UNWRITTEN,
    BURIN_OUTCOME_CONSTANT,
    BURIN_OUTCOME_UNIFORM,
    BURIN_OUTCOME_DUPLICATE,
} burin_outcome;

typedef struct burin_lane_history {
    uint16_t first_slot, slot;
    bool is_gone;
    burin_outcome outcome; /* Once it is. */
} burin_lane_history;

/* A vector or a scalar; or, with no lanes, a variable of unknown size. */
typedef struct burin_history_row {
    char name[BURIN_LONGEST_PART_NAME];
    uint32_t location;
    uint32_t count;
    burin_lane_history lanes[BURIN_MAX_COMPONENTS];
    burin_pin pin;
} burin_history_row;

struct burin_history {
    BURIN_VECTOR(burin_history_row) rows; /* By location. */
};

/* NULL when out of memory. */
burin_history *burin_start_history(const burin_interface *out, burin_arena *arena);

void burin_record_outcome(const burin_interface *out, uint32_t slot, burin_outcome outcome);
void burin_record_pins(const burin_interface *out, const burin_interface *in);

/* Follows each lane to its target. */
void burin_record_moves(const burin_interface *out);

#endif
