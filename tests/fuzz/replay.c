/* An engine for any compiler, with no feedback and so the same cases on every run:
 * `fuzz_NAME COUNT FOLDER` tries each file, and then that many mutants of it. */
#include "fuzz.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 8192, MAX_CHANGES = 3 };

static uint64_t random_state;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room)
{
    (void)room;
    if (!size)
        return 0;
    const size_t at = random_below(&random_state, size);
    if (!random_below(&random_state, 8))
        return at;
    data[at] = (uint8_t)random_below(&random_state, 256);
    return size;
}

/* A copy of the exact size lets the sanitizer see a read past the end. */
static void try_input(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
    free(copy);
}

static void try_file(const char *path, unsigned long mutant_count)
{
    static uint8_t original[ROOM];
    FILE *file = fopen(path, "rb");
    if (!file)
        report_finding(path, "cannot read it");
    const size_t size = fread(original, 1, ROOM, file);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    try_input(original, size);

    uint8_t *mutant = malloc(ROOM);
    random_state = size;
    for (unsigned long serial = 0; serial < mutant_count; serial++) {
        size_t length = size;
        memcpy(mutant, original, size);
        for (unsigned long i = 0; i <= serial % MAX_CHANGES; i++)
            length = LLVMFuzzerCustomMutator(mutant, length, ROOM,
                                             random_below(&random_state, UINT32_MAX));
        try_input(mutant, length);
    }
    free(mutant);
}

int main(int count, char **arguments)
{
    char pattern[4096];
    glob_t found;
    if (count != 3 || snprintf(pattern, sizeof pattern, "%s/*", arguments[2]) < 0 ||
        glob(pattern, 0, NULL, &found) != 0) {
        fprintf(stderr, "usage: %s COUNT FOLDER, which must hold some files\n", arguments[0]);
        return 2;
    }
    const unsigned long mutant_count = strtoul(arguments[1], NULL, 10);
    for (size_t i = 0; i < found.gl_pathc; i++)
        try_file(found.gl_pathv[i], mutant_count);
    const size_t tried = found.gl_pathc * (mutant_count + 1);
    globfree(&found);
    fprintf(stderr, "%zu of %zu inputs were accepted\n", accepted_count, tried);
    /* Both the checks and the passes behind them must have had their share. */
    return accepted_count < tried / 40 || accepted_count > tried - tried / 20;
}
