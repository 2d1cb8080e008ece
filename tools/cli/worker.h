/* Takes one file after another through the library, on one thread. */
#ifndef BURIN_CLI_WORKER_H
#define BURIN_CLI_WORKER_H

#include "arguments.h"
#include "burin/translate.h"
#include "checker.h"
#include "input.h"
#include "output.h"
#include "source_name.h"

#include <stdatomic.h>

/* What the workers have done between them. The bytes are those of the files written. */
typedef struct tally {
    atomic_size_t written;
    atomic_size_t failed;
    atomic_size_t ignored;
    atomic_size_t bytes_before;
    atomic_size_t bytes_after;
    atomic_size_t verdicts[BURIN_DIFFERENT + 1]; /* For --verify. */
    atomic_bool printed;                         /* For --print-after. */
} tally;

typedef struct worker {
    const request *request;
    tally *tally;
    burin_context *context;
    burin_options *options;
    burin_options *further_options; /* For the second of -O and --passes, or NULL. */
    const burin_options *step;      /* Whichever of those is running. */

    /* The module in hand. */
    source_name source;
    input file;
    const struct worker *original; /* Whose module this is a copy of, or NULL. */
    const char *name;              /* For messages. */
    burin_translation translation; /* Its output, for `burin translate`. */
    checker checker;               /* For --verify. */
    double step_began;             /* For --time-passes. */
    size_t entry_number;           /* From 1, the entry point that has an output to itself; or 0. */
    const char *entry_tag;         /* What that adds to the names of its outputs, or NULL. */
    output_form form;              /* Of its output. */
    bool has_dropped_entries;      /* FILE:ENTRY has removed the other entry points. */

    bool has_many; /* Of modules, so that one need not have all that --set names. */
} worker;

/* Creates a worker, and frees it. `totals` may be NULL for one that only loads. */
worker worker_create(const request *asked, tally *totals);
void worker_destroy(worker *self);

/* Loads FILE or FILE:ENTRY into the context, or complains and returns false. With an entry point,
 * the module loses its others. `given` must outlive the module. */
bool worker_load(worker *self, const char *given);

/* Loads a copy of another worker's module, which any number of threads may do at once. */
bool worker_load_copy(worker *self, const worker *original);

/* Calls `work` for the loaded module; or, where the output can hold only one entry point, with each
 * of those loaded in turn. False if any call fails. */
bool worker_for_each_output(worker *self, bool (*work)(worker *self, void *user), void *user);

/* Runs -O and --passes on the loaded module, as the request orders them. */
burin_status worker_transform(worker *self, const burin_observer *observer);

/* Transforms, stores and perhaps verifies the loaded module, or complains and returns false. The
 * bytes last until the next load, and for FORM_C are SPIR-V. Only a `named` module is said to be
 * the same. */
bool worker_convert(worker *self, output_form form, bool named, output *data);

/* Takes FILE or FILE:ENTRY all the way to its output, complains of a failure, and counts the
 * outcome. Unless the user `named` the file, it is no failure that it is not a module. */
void worker_process(worker *self, const char *given, const char *output_path, bool named);

/* Calls `work(user)` on as many threads as -j allows and the items can use. */
void run_workers(const request *asked, size_t item_count, void (*work)(void *), void *user);

/* Prints what --print-after, --time-passes and --rule-stats have left for the end. */
void print_diagnostics(const request *asked, const tally *totals);

#endif
