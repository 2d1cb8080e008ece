/* The table that --rule-stats prints. */
#ifndef BURIN_CLI_RULE_STATS_H
#define BURIN_CLI_RULE_STATS_H

#include "passes/context.h"

/* Counts the rules that fire on a loaded module between these two. Any thread may call them. */
void rule_stats_begin(burin_pass_context *c);
void rule_stats_end(burin_pass_context *c);

/* Prints the rules that have fired, most often first, if any module was counted. */
void rule_stats_print(void);

#endif
