/* The table that --rule-stats prints: a row for each rule that fired, summed over modules and
 * threads. */
#include "rule_stats.h"

#include "passes/opt/algebra/rules.h"
#include "platform.h"
#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct rule_row {
    const char *name;
    uint64_t firings, modules;
} rule_row;

static rule_row *rows;

void rule_stats_begin(burin_pass_context *c)
{
    c->rule_firings = or_exit(calloc(burin_rule_count, sizeof *c->rule_firings));
}

void rule_stats_end(burin_pass_context *c)
{
    platform_lock();
    if (!rows)
        rows = or_exit(calloc(burin_rule_count, sizeof *rows));
    for (unsigned i = 0; i < burin_rule_count; i++) {
        rows[i].name = burin_rule_names[i];
        rows[i].firings += c->rule_firings[i];
        rows[i].modules += c->rule_firings[i] > 0;
    }
    platform_unlock();
    free(c->rule_firings);
    c->rule_firings = NULL;
}

static int compare_firings(const void *first, const void *second)
{
    const rule_row *a = first;
    const rule_row *b = second;
    if (a->firings != b->firings)
        return a->firings > b->firings ? -1 : 1;
    return strcmp(a->name, b->name);
}

void rule_stats_print(void)
{
    if (!rows)
        return;
    qsort(rows, burin_rule_count, sizeof *rows, compare_firings);
    uint64_t total = 0;
    say("%-48s %10s %8s", "rule", "firings", "modules");
    for (const rule_row *row = rows; row < rows + burin_rule_count && row->firings; row++) {
        say("%-48s %10" PRIu64 " %8" PRIu64, row->name, row->firings, row->modules);
        total += row->firings;
    }
    say("%-48s %10" PRIu64, "total", total);
    free(rows);
    rows = NULL;
}
