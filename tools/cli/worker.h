/* Takes one file after another through the library, on one thread. */
#ifndef BURIN_CLI_WORKER_H
#define BURIN_CLI_WORKER_H

#include "arguments.h"
#include "burin/burin.h"
#include "input.h"
#include "verify.h"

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
    input file;
    checker checker;   /* For --verify. */
    const char *name;  /* Of the file in hand, for messages. */
    output_form form;  /* Of its output. */
    double step_began; /* For --time-passes. */
} worker;

/* The form for the output of the file in hand: what --emit asks for, or else what the name says. A
 * module that is replaced keeps its form; if it cannot, this complains and returns false. */
bool choose_form(const worker *self, const char *input_path, const char *output_path,
                 output_form *form);

/* The path in the output directory for an input's name. At machine level a.spv gives a.bir, or
 * a.spv.bir if there is an input a.bir too. The caller frees it. */
char *name_output(const request *asked, const char *name);

worker worker_create(const request *asked, tally *totals);
void worker_destroy(worker *self);

/* Reads a file that the user named into the context, or complains and returns false. */
bool worker_load(worker *self, const char *path);

/* Complains of a failure and counts the outcome. Unless the user `named` the file, it is no failure
 * that it is not a module. */
void worker_process(worker *self, const char *input_path, const char *output_path, bool named);

#endif
