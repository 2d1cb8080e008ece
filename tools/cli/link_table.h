/* Tells the user what became of each varying, on standard output. */
#ifndef BURIN_CLI_LINK_TABLE_H
#define BURIN_CLI_LINK_TABLE_H

#include "pipeline/linker.h"

/* Print what became of each varying, as a table or as JSON. `paths` says where each stage was
 * written. */
void print_link_table(burin_linker *linker, char *const paths[BURIN_STAGE_COUNT]);
void print_link_json(burin_linker *linker, char *const paths[BURIN_STAGE_COUNT]);

#endif
