/* The table that --rule-stats prints. */
#ifndef BURIN_CLI_RULE_STATS_H
#define BURIN_CLI_RULE_STATS_H

#include "ir/module.h"

/* Counts the rules that fire on a loaded module between these two. Any thread may call them. */
void rule_stats_begin(burin_module *m);
void rule_stats_end(burin_module *m);

/* Prints the rules that have fired, most often first, if any module was counted. */
void rule_stats_print(void);

#endif
