/* The table that --time-passes prints: a row for each pass, summed over modules and threads. */
#include "timing.h"

#include "platform.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

typedef struct timing_row {
    const char *name;
    size_t runs;
    size_t changes;
    double seconds;
} timing_row;

static timing_row *rows;
static size_t row_count;

static timing_row *row_called(const char *name)
{
    for (size_t i = 0; i < row_count; i++)
        if (strcmp(rows[i].name, name) == 0)
            return &rows[i];
    rows = or_exit(realloc(rows, (row_count + 1) * sizeof *rows));
    rows[row_count] = (timing_row){.name = name};
    return &rows[row_count++];
}

void timing_record(const char *name, double seconds, bool changed)
{
    platform_lock();
    timing_row *row = row_called(name);
    row->runs++;
    row->changes += changed;
    row->seconds += seconds;
    platform_unlock();
}

void timing_print(void)
{
    if (row_count == 0)
        return;
    double total = 0;
    for (size_t i = 0; i < row_count; i++)
        total += rows[i].seconds;

    say("%-24s %8s %8s %11s %7s", "pass", "runs", "changed", "ms", "share");
    for (const timing_row *row = rows; row < rows + row_count; row++)
        say("%-24s %8zu %8zu %11.3f %6.1f%%", row->name, row->runs, row->changes,
            row->seconds * 1e3, total > 0 ? 100 * row->seconds / total : 0);
    say("%-42s %11.3f", "total", total * 1e3);

    free(rows);
    rows = NULL;
    row_count = 0;
}
