/* Mirrors the modules of one directory into another, on several threads. */
#ifndef BURIN_CLI_BATCH_H
#define BURIN_CLI_BATCH_H

#include "worker.h"

/* Whatever goes wrong is complained of, and counted as a failure in `totals`. */
void process_directory(const request *asked, tally *totals);

#endif
