/* Batch processing. Every output is named and checked before any is written. Each thread then takes
 * the next file from one list, so the outputs do not depend on how many threads there are. */
#include "batch.h"

#include "constants.h"
#include "output_forms.h"
#include "overwrite.h"
#include "paths.h"
#include "progress.h"
#include "walk.h"

#include <stdlib.h>
#include <string.h>

/* One input and its output. It owns the strings. */
typedef struct job {
    char *given; /* FILE or FILE:ENTRY. */
    source_name source;
    char *output;
    bool is_named; /* By the user, and not found in a directory. */
} job;

typedef struct batch {
    const request *request;
    tally *tally;
    bool has_many; /* The request names several files, or a directory. */
    job *jobs;
    size_t count;
    atomic_size_t next;
} batch;

static bool discards(const request *asked)
{
    return platform_is_null_device(asked->output);
}

static void add_job(batch *self, job added)
{
    self->jobs = with_room(self->jobs, self->count, sizeof *self->jobs);
    self->jobs[self->count++] = added;
}

static bool add_file(batch *self, const char *given)
{
    const request *asked = self->request;
    const bool into_directory = (self->has_many && !discards(asked)) ||
                                !*base_name(asked->output) || is_directory(asked->output);
    if (into_directory && is_standard_stream(given))
        return complain("%s: is a directory, and standard input has no name to take there",
                        asked->output);
    const source_name source = parse_source_name(given);
    char *name = name_after(&source);
    char *path = into_directory ? name_output(asked, NULL, name) : copy_text(asked->output);
    free(name);
    add_job(self, (job){copy_text(given), source, path, true});
    return true;
}

/* Mirroring a/b into a would put a/b/b/x in the place of a/b/x, which may be another input. */
static bool check_overlap(const char *directory, const char *into, const listing *files)
{
    char *from = platform_real_path(directory);
    char *to = platform_real_path(into);
    bool is_safe = true;
    bool may_overlap = from && to && strlen(to) < strlen(from);
    for (size_t i = 0; may_overlap && is_safe && i < files->count; i++) {
        char *target = join_paths(to, files->names[i]);
        if (strncmp(target, from, strlen(from)) == 0 && target[strlen(from)] == '/')
            is_safe = complain("%s: an output would be written among the inputs; choose another "
                               "directory for -o",
                               target);
        free(target);
    }
    free(from);
    free(to);
    return is_safe;
}

static bool add_directory(batch *self, const char *directory)
{
    const request *asked = self->request;
    if (is_standard_stream(asked->output))
        return complain("%s: a directory needs '-o DIRECTORY' to be mirrored into", directory);
    listing files = list_files(directory, asked->output);
    const bool is_safe = check_overlap(directory, asked->output, &files);
    self->tally->failed += files.failed;
    self->tally->ignored += files.ignored;
    for (size_t i = 0; i < files.count; i++) {
        char *from = join_paths(directory, files.names[i]);
        char *to = discards(asked) ? copy_text(asked->output)
                                   : name_output(asked, directory, files.names[i]);
        add_job(self, (job){from, {copy_text(from), NULL}, to, false});
    }
    listing_destroy(&files);
    return is_safe;
}

static bool plan_jobs(batch *self)
{
    const request *asked = self->request;
    if (self->has_many && asked->values[FLAG_ARRAY_NAME])
        return complain("--array-name names one array, so it takes one input file");
    if (self->has_many && !discards(asked) && !is_standard_stream(asked->output) &&
        !check_output_directory(asked->output, "several modules"))
        return false;
    for_arguments(given, asked, FLAG_COUNT)
        if (!(is_directory(given->value) ? add_directory : add_file)(self, given->value))
            return false;
    return true;
}

/* An output that holds one entry point may not replace its input, which would lose the others. */
static bool check_jobs(const batch *self)
{
    destination *list = or_exit(calloc(self->count + 1, sizeof *list));
    const char **paths = or_exit(calloc(self->count + 1, sizeof *paths));
    for (size_t i = 0; i < self->count; i++) {
        const job *each = &self->jobs[i];
        paths[i] = each->source.path;
        list[i] = (destination){each->output, each->given, each->source.entry ? NULL : paths[i],
                                !each->is_named};
        protect_input(paths[i]);
    }
    const bool is_valid =
        check_destinations(list, self->count) &&
        (!self->has_many || check_constants_exist(self->request, paths, self->count));
    free(list);
    free(paths);
    return is_valid;
}

static void work(void *user)
{
    batch *self = user;
    worker own = worker_create(self->request, self->tally);
    own.has_many = self->has_many;
    for (size_t i = self->next++; i < self->count; i = self->next++) {
        worker_process(&own, self->jobs[i].given, self->jobs[i].output, self->jobs[i].is_named);
        progress_step();
    }
    worker_destroy(&own);
}

static void print_summary(const tally *totals, double seconds)
{
    size_t written = totals->written;
    size_t ignored = totals->ignored;
    say("%zu module%s done in %.2f s, from %zu to %zu bytes; %zu failed; %zu other file%s ignored",
        written, plural(written), seconds, (size_t)totals->bytes_before,
        (size_t)totals->bytes_after, (size_t)totals->failed, ignored, plural(ignored));
    size_t same = totals->verdicts[BURIN_SAME];
    size_t different = totals->verdicts[BURIN_DIFFERENT];
    size_t unchecked = totals->verdicts[BURIN_NOT_CHECKED];
    if (same + different + unchecked)
        say("%zu same, %zu different, %zu not checked", same, different, unchecked);
}

static bool run_jobs(batch *self)
{
    const double began = platform_seconds();
    if (self->has_many)
        progress_start(self->count, "files");
    run_workers(self->request, self->count, work, self);
    if (self->tally->written + self->tally->failed == 0)
        return complain("%s: holds no SPIR-V or text IR; compile shader source to SPIR-V first",
                        self->request->input);
    if (self->has_many)
        print_summary(self->tally, platform_seconds() - began);
    return true;
}

void process_inputs(const request *asked, tally *totals)
{
    batch self = {.request = asked,
                  .tally = totals,
                  .has_many = asked->input_count > 1 || is_directory(asked->input)};
    if (!plan_jobs(&self) || !check_jobs(&self) || !run_jobs(&self))
        totals->failed++;
    for (size_t i = 0; i < self.count; i++) {
        free(self.jobs[i].given);
        free(self.jobs[i].source.path);
        free(self.jobs[i].output);
    }
    free(self.jobs);
}
