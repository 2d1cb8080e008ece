/* Atomic output. A regular file is replaced by renaming a finished copy over it, so that a reader
 * sees the old bytes or the new, and a failure leaves the old. There is no fsync: it would cost
 * more than optimising does, and a build can make its outputs again.
 *
 * The static functions return 0, or the reason as errno has it. */
#include "output.h"

#include "interrupt.h"
#include "paths.h"
#include "report.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BINARY_TO_TERMINAL = -1 };

static int write_stream(int descriptor, output data)
{
    if (!data.is_text && platform_is_terminal(descriptor))
        return BINARY_TO_TERMINAL;
    return platform_write(descriptor, data.bytes, data.size);
}

static int close_after(int descriptor, int error)
{
    const int closing_error = platform_close(descriptor);
    return error ? error : closing_error;
}

/* Devices and pipes are written into, never replaced. */
static int write_special(const char *path, output data)
{
    int descriptor = -1;
    const int error = platform_open_special(path, &descriptor);
    return error ? error : close_after(descriptor, write_stream(descriptor, data));
}

static int make_parents(char *path)
{
    for (char *end = path + platform_root_length(path); *end; end++) {
        const char separator = *end;
        if (!is_separator(separator))
            continue;
        *end = '\0';
        const int error = platform_make_directory(path);
        *end = separator;
        if (error && error != EEXIST)
            return error;
    }
    return 0;
}

/* Creates a temporary file in the directory of `path`. The caller frees `*copy` in any case. */
static int create_beside(const char *path, bool exists, char **copy, int *descriptor)
{
    static atomic_uint serial;
    bool made_parents = false;
    for (;;) {
        /* The clock makes a clash with another process rare, and a clash only costs a retry. */
        char name[64];
        snprintf(name, sizeof name, UNFINISHED_PREFIX "%.0f-%u.tmp", platform_seconds() * 1e6,
                 serial++);
        free(*copy);
        *copy = sibling_path(path, name);
        int error = platform_create(*copy, exists ? path : NULL, descriptor);
        if (error == EEXIST)
            continue;
        if (error != ENOENT || made_parents)
            return error;
        made_parents = true;
        error = make_parents(*copy);
        if (error)
            return error;
    }
}

/* Sets `*copy` if it has made a file, which settle() must then be given. */
static int write_copy(const char *path, bool exists, output data, char **copy)
{
    int descriptor = -1;
    const int error = create_beside(path, exists, copy, &descriptor);
    if (!error)
        return close_after(descriptor, platform_write(descriptor, data.bytes, data.size));
    free(*copy);
    *copy = NULL;
    return error;
}

/* Puts the copy, if there is one, in the file's place; or after an error removes it. */
static int settle(char *copy, const char *path, int error)
{
    if (copy && !error)
        error = platform_rename(copy, path);
    if (copy && error)
        platform_remove(copy);
    free(copy);
    return error;
}

static int replace(const char *path, bool exists, output data)
{
    hold_interrupts();
    char *copy = NULL;
    int error = write_copy(path, exists, data, &copy);
    error = settle(copy, path, error);
    release_interrupts();
    return error;
}

static int write_path(const char *path, output data)
{
    file_status old;
    int error = platform_status(path, true, &old);
    const bool exists = !error;
    if (!exists && error != ENOENT)
        return error;
    if (exists && old.kind != KIND_REGULAR)
        return write_special(path, data);
    char *file = follow_links(path);
    error = replace(file, exists, data);
    free(file);
    return error;
}

bool write_output(const char *path, output data)
{
    bool is_stream = is_standard_stream(path);
    int error = is_stream ? write_stream(STANDARD_OUTPUT, data) : write_path(path, data);
    if (error == BINARY_TO_TERMINAL)
        return complain(
            "the output is binary and will not be written to a terminal; give '-o FILE', "
            "or add --emit=text");
    if (error)
        return complain("%s: cannot write: %s", is_stream ? "<stdout>" : path, strerror(error));
    return true;
}

bool write_outputs(char *const *paths, const output *data, size_t count)
{
    struct {
        char *file, *copy;
    } *drafts = or_exit(calloc(count, sizeof *drafts));
    const char *culprit = NULL;
    int error = 0;
    hold_interrupts();
    for (size_t i = 0; i < count && !error; i++) {
        if (!paths[i])
            continue;
        file_status old;
        bool exists = platform_status(paths[i], true, &old) == 0;
        culprit = paths[i];
        drafts[i].file = follow_links(paths[i]);
        if (exists && old.kind != KIND_REGULAR)
            error = old.kind == KIND_DIRECTORY ? EISDIR : ENOTSUP;
        else
            error = write_copy(drafts[i].file, exists, data[i], &drafts[i].copy);
    }
    for (size_t i = 0; i < count; i++) {
        culprit = error ? culprit : paths[i];
        error = settle(drafts[i].copy, drafts[i].file, error);
        free(drafts[i].file);
    }
    release_interrupts();
    free(drafts);
    return !error || complain("%s: cannot write: %s", culprit, strerror(error));
}
