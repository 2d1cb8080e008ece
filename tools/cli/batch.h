/* Batch processing: takes the files and directories of a request through the workers. */
#ifndef BURIN_CLI_BATCH_H
#define BURIN_CLI_BATCH_H

#include "worker.h"

/* Writes an output for each input. Whatever goes wrong is complained of, and counted as a failure
 * in `totals`. */
void process_inputs(const request *asked, tally *totals);

#endif
