/* Mirrors a directory. Each thread has a context of its own and takes the next file from one list,
 * so the outputs do not depend on how many threads there are. */
#include "batch.h"

#include "overwrite.h"
#include "paths.h"
#include "progress.h"
#include "report.h"
#include "timing.h"
#include "walk.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct batch {
    const request *request;
    tally *tally;
    listing files;
    destination *routes; /* For each file. It owns their paths. */
    atomic_size_t next;
} batch;

static bool discards(const request *asked)
{
    return strcmp(asked->output, "/dev/null") == 0;
}

static void *work(void *user)
{
    batch *self = user;
    const request *asked = self->request;
    worker own = worker_create(asked, self->tally);
    for (size_t i = self->next++; i < self->files.count; i = self->next++) {
        worker_process(&own, self->routes[i].own_input, self->routes[i].path, false);
        progress_step();
    }
    worker_destroy(&own);
    return NULL;
}

/* This thread works too, so it does no harm if another cannot be started. */
static void work_in_parallel(batch *self)
{
    long jobs = self->request->jobs ? self->request->jobs : sysconf(_SC_NPROCESSORS_ONLN);
    size_t wanted = jobs > 1 ? (size_t)jobs : 1;
    pthread_t *threads = or_exit(calloc(wanted, sizeof *threads));
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < self->files.count &&
           pthread_create(&threads[started], NULL, work, self) == 0)
        started++;
    work(self);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}

static bool check_output(const request *asked)
{
    if (is_standard_stream(asked->output))
        return complain("%s: a directory needs '-o DIRECTORY' to be mirrored into", asked->input);
    if (!discards(asked) && !is_directory(asked->output) && access(asked->output, F_OK) == 0)
        return complain("%s: is not a directory, so the directory %s cannot be mirrored into it",
                        asked->output, asked->input);
    return true;
}

/* Mirroring a/b into a would put a/b/b/x in the place of a/b/x, which may be another input. */
static bool check_overlap(const request *asked, const listing *files)
{
    char *from = realpath(asked->input, NULL);
    char *to = realpath(asked->output, NULL);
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

/* Names are chosen before anything is written, since name_output() looks at what is there. */
static bool plan_routes(batch *self)
{
    const request *asked = self->request;
    self->routes = or_exit(calloc(self->files.count + 1, sizeof *self->routes));
    for (size_t i = 0; i < self->files.count; i++) {
        const char *name = self->files.names[i];
        char *from = join_paths(asked->input, name);
        char *to = discards(asked) ? join_paths(asked->output, "") : name_output(asked, name);
        self->routes[i] = (destination){to, from, from, true};
        if (!discards(asked))
            protect_input(from);
    }
    return discards(asked) || check_destinations(self->routes, self->files.count);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void summarise(const tally *totals, double seconds)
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

static bool mirror(batch *self)
{
    double began = seconds_now();
    tally *totals = self->tally;
    totals->failed += self->files.failed;
    totals->ignored += self->files.ignored;
    progress_start(self->files.count);
    work_in_parallel(self);
    if (totals->written + totals->failed == 0)
        return complain("%s: holds no SPIR-V or text IR; compile shader source to SPIR-V first",
                        self->request->input);
    summarise(totals, seconds_now() - began);
    return true;
}

void process_directory(const request *asked, tally *totals)
{
    if (!check_output(asked)) {
        totals->failed++;
        return;
    }
    batch self = {asked, totals, list_files(asked->input, asked->output), NULL, 0};
    if (!check_overlap(asked, &self.files) || !plan_routes(&self) || !mirror(&self))
        totals->failed++;
    for (size_t i = 0; self.routes && i < self.files.count; i++) {
        free((char *)self.routes[i].path);
        free((char *)self.routes[i].own_input);
    }
    free(self.routes);
    listing_destroy(&self.files);
}
