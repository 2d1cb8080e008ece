/* `burin stats`: counts what modules hold, and compares two builds. Modules of two directories are
 * paired by their paths. One that has no partner, or whose partner cannot be read, is named and
 * counted in no total, so that both totals are of the same shaders. */
#include "json.h"
#include "metrics.h"
#include "pairs.h"
#include "paths.h"
#include "pipeline/pipeline.h"
#include "report.h"
#include "subcommand.h"
#include "worker.h"

#include <stdlib.h>
#include <string.h>

enum { WORST_SHOWN = 3, LONGEST_CHANGE = 32 };

typedef struct module_metrics {
    char *name;
    metrics sides[SIDES];
} module_metrics;

typedef struct statistics {
    worker reader;
    size_t sides;
    const char *roots[SIDES];
    module_metrics *modules;
    size_t count;
    json_t *unpaired;
    bool failed;
} statistics;

typedef struct summary {
    metrics totals[SIDES];
    metrics helped, hurt;
} summary;

static void measure_pair(statistics *s, const file_pair *files)
{
    module_metrics pair = {0};
    size_t found = 0;
    const char *last = NULL;
    for (size_t side = 0; side < SIDES; side++) {
        if (!files->paths[side])
            continue;
        if (!worker_load(&s->reader, files->paths[side])) {
            s->failed = true;
            continue;
        }
        pair.sides[side] = measure(burin_module_of(s->reader.context));
        last = files->paths[side];
        found++;
    }
    if (found == s->sides) {
        pair.name = copy_text(files->name);
        s->modules[s->count++] = pair;
    } else if (found) {
        json_append(s->unpaired, json_text(last));
    }
}

static json_int_t growth_of(const module_metrics *module, metric which)
{
    return module->sides[AFTER].of[which] - module->sides[BEFORE].of[which];
}

static summary summarize(const statistics *s)
{
    summary sums = {0};
    for (const module_metrics *module = s->modules; module < s->modules + s->count; module++)
        for (metric each = 0; each < METRIC_COUNT; each++) {
            sums.totals[BEFORE].of[each] += module->sides[BEFORE].of[each];
            sums.totals[AFTER].of[each] += module->sides[AFTER].of[each];
            sums.helped.of[each] += growth_of(module, each) < 0;
            sums.hurt.of[each] += growth_of(module, each) > 0;
        }
    return sums;
}

/* Fills `worst` with those that grew most, and returns how many there are. */
static size_t find_worst(const statistics *s, metric which,
                         const module_metrics *worst[WORST_SHOWN + 1])
{
    size_t count = 0;
    for (const module_metrics *module = s->modules; module < s->modules + s->count; module++) {
        if (growth_of(module, which) <= 0)
            continue;
        size_t place = count;
        for (; place && growth_of(worst[place - 1], which) < growth_of(module, which); place--)
            worst[place] = worst[place - 1];
        worst[place] = module;
        count += count < WORST_SHOWN;
    }
    return count;
}

static void print_name(metric which, bool indents)
{
    const int indent = indents && metric_table[which].is_kind ? 2 : 0;
    printf("%*s%-*s", indent, "", 14 - indent, metric_table[which].name);
}

static void print_change(json_int_t before, json_int_t after)
{
    char change[LONGEST_CHANGE] = "";
    if (before != after && before)
        snprintf(change, sizeof change, "%+.1f%%",
                 100.0 * (double)(after - before) / (double)before);
    else if (before != after)
        snprintf(change, sizeof change, "new");
    printf(" %10lld %10lld %9s", (long long)before, (long long)after, *change ? change : "-");
}

static void print_module_name(const module_metrics *module)
{
    char *name = escaped_text(module->name);
    printf("  %s\n", name);
    free(name);
}

static void print_counts(const statistics *s, const summary *sums)
{
    if (s->count > 1)
        printf("%-14s %10s %10s  %s\n", "", "total", "most", "in");
    for (metric each = 0; each < METRIC_COUNT; each++) {
        const module_metrics *largest = s->modules;
        for (const module_metrics *module = s->modules; module < s->modules + s->count; module++)
            largest =
                module->sides[BEFORE].of[each] > largest->sides[BEFORE].of[each] ? module : largest;
        print_name(each, true);
        printf(" %10lld", (long long)sums->totals[BEFORE].of[each]);
        if (s->count == 1 || !largest->sides[BEFORE].of[each]) {
            putchar('\n');
            continue;
        }
        printf(" %10lld", (long long)largest->sides[BEFORE].of[each]);
        print_module_name(largest);
    }
}

static void print_worst(const statistics *s)
{
    const char *heading = "\nWorst regressions\n";
    for (metric each = 0; each < METRIC_COUNT; each++) {
        const module_metrics *worst[WORST_SHOWN + 1];
        const size_t count = find_worst(s, each, worst);
        for (size_t i = 0; i < count && (!i || each == METRIC_OPERATIONS); i++) {
            fputs(heading, stdout);
            heading = "";
            print_name(each, false);
            print_change(worst[i]->sides[BEFORE].of[each], worst[i]->sides[AFTER].of[each]);
            print_module_name(worst[i]);
        }
    }
}

static void print_comparison(const statistics *s, const summary *sums)
{
    printf("%-14s %10s %10s %9s %8s %8s\n", "", "before", "after", "change", "helped", "hurt");
    for (metric each = 0; each < METRIC_COUNT; each++) {
        print_name(each, true);
        print_change(sums->totals[BEFORE].of[each], sums->totals[AFTER].of[each]);
        printf(" %8lld %8lld\n", (long long)sums->helped.of[each], (long long)sums->hurt.of[each]);
    }
    if (s->count > 1)
        print_worst(s);
}

static void print_table(const statistics *s)
{
    const summary sums = summarize(s);
    for (size_t i = 0; i < json_array_size(s->unpaired); i++)
        complain("warning: %s is left out, as there is nothing to compare it with",
                 json_string_value(json_array_get(s->unpaired, i)));
    printf("%zu module%s\n", s->count, s->count == 1 ? "" : "s");
    if (s->sides == 1)
        print_counts(s, &sums);
    else
        print_comparison(s, &sums);
}

static json_t *json_of_sides(const statistics *s, json_t *object, const metrics *sides)
{
    json_put(object, s->sides == 1 ? "counts" : "before", json_of_metrics(&sides[BEFORE]));
    if (s->sides > 1)
        json_put(object, "after", json_of_metrics(&sides[AFTER]));
    return object;
}

static json_t *json_of_worst(const statistics *s)
{
    json_t *object = json_object();
    for (metric each = 0; each < METRIC_COUNT; each++) {
        const module_metrics *worst[WORST_SHOWN + 1];
        json_t *names = json_array();
        for (size_t i = 0, count = find_worst(s, each, worst); i < count; i++)
            json_append(names, json_text(worst[i]->name));
        json_put(object, metric_table[each].name, names);
    }
    return object;
}

static json_t *json_of_statistics(const statistics *s)
{
    const summary sums = summarize(s);
    json_t *root = json_of_sides(s, json_object(), sums.totals);
    if (s->sides > 1) {
        json_put(root, "helped", json_of_metrics(&sums.helped));
        json_put(root, "hurt", json_of_metrics(&sums.hurt));
        json_put(root, "worst", json_of_worst(s));
        json_put(root, "unpaired", json_incref(s->unpaired));
    }
    json_t *modules = json_array();
    for (const module_metrics *module = s->modules; module < s->modules + s->count; module++)
        json_append(modules, json_of_sides(s, json_pack("{so}", "name", json_text(module->name)),
                                           module->sides));
    json_put(root, "modules", modules);
    return root;
}

static bool check_stats(request *parsed)
{
    if (parsed->input_count < 1 || parsed->input_count > SIDES)
        return complain("'burin stats' takes a module or a directory, or two of either to compare");
    const char *after = input_at(parsed, AFTER);
    if (after && is_standard_stream(parsed->input) && is_standard_stream(after))
        return complain("only one of the two can be standard input");
    return true;
}

static bool measure_roots(statistics *s)
{
    const char *last = s->roots[AFTER] ? s->roots[AFTER] : s->roots[BEFORE];
    pairing files;
    s->failed = !pair_inputs(s->roots[BEFORE], s->roots[AFTER], &files) || files.failed;
    s->modules = or_exit(calloc(files.count + 1, sizeof *s->modules));
    for (size_t i = 0; i < files.count; i++)
        measure_pair(s, &files.pairs[i]);
    pairing_destroy(&files);
    if (s->count || s->failed)
        return s->count;
    if (s->sides == 1)
        return complain("%s: holds no SPIR-V or text IR", last);
    return complain("%s and %s have no module of the same name", s->roots[BEFORE], last);
}

static int run_stats(const request *asked)
{
    statistics s = {.sides = asked->input_count, .roots = {asked->input, input_at(asked, AFTER)}};
    tally unused = {0};
    s.reader = worker_create(asked, &unused);
    s.unpaired = or_exit(json_array());
    if (!measure_roots(&s))
        s.failed = true;
    else if (asked->values[FLAG_JSON])
        print_json(json_of_statistics(&s));
    else
        print_table(&s);
    s.failed |= !finish_printing();

    while (s.count)
        free(s.modules[--s.count].name);
    free(s.modules);
    json_decref(s.unpaired);
    worker_destroy(&s.reader);
    return s.failed ? STATUS_FAILED : STATUS_OK;
}

const subcommand stats_command = {
    .usage = "[--json] A [B]",
    .summary = "count what modules hold, or compare builds",
    .details =
        "Counts the operations in a module or a directory. Given two, it shows what changed,\n"
        "and which modules were hurt most.\n",
    .examples = "  burin stats shader.spv\n"
                "  burin stats --json shaders release/shaders\n",
    .check = check_stats,
    .run = run_stats,
};
