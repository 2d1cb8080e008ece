/* Writes outputs. A regular file is replaced by renaming a finished copy over it, so that a reader
 * sees the old bytes or the new, and a failure leaves the old. There is no fsync: it would cost
 * more than optimising does, and a build can make its outputs again.
 *
 * The static functions return 0, or the reason as errno has it. */
#include "output.h"

#include "interrupt.h"
#include "paths.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BINARY_TO_TERMINAL = -1 };

static int write_all(int descriptor, output data)
{
    for (size_t done = 0; done < data.size;) {
        ssize_t written = write(descriptor, (const char *)data.bytes + done, data.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* Some file systems report a full disk only on closing. */
static int close_after(int descriptor, int error)
{
    return close(descriptor) != 0 && !error ? errno : error;
}

static int write_stream(int descriptor, output data)
{
    return !data.is_text && isatty(descriptor) ? BINARY_TO_TERMINAL : write_all(descriptor, data);
}

/* Devices and pipes are written into, never replaced. */
static int write_special(const char *path, output data)
{
    int descriptor = open(path, O_WRONLY | O_NOCTTY);
    return descriptor < 0 ? errno : close_after(descriptor, write_stream(descriptor, data));
}

static int make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
        if (error)
            return error;
    }
    return 0;
}

/* On failure returns -1 and sets errno. `*copy` is the caller's to free either way. */
static int create_beside(const char *path, mode_t mode, char **copy)
{
    static atomic_uint serial;
    bool made_parents = false;
    for (;;) {
        char name[64];
        snprintf(name, sizeof name, UNFINISHED_PREFIX "%ld-%u.tmp", (long)getpid(), serial++);
        free(*copy);
        *copy = sibling_path(path, name);
        int descriptor = open(*copy, O_WRONLY | O_CREAT | O_EXCL, mode);
        if (descriptor >= 0)
            return descriptor;
        if (errno == EEXIST)
            continue;
        if (errno != ENOENT || made_parents)
            return -1;
        made_parents = true;
        errno = make_parents(*copy);
        if (errno)
            return -1;
    }
}

/* As far as it can: only root gives files away, and some file systems have no modes. */
static void inherit_access(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    fchmod(descriptor, old->st_mode & 0777);
}

/* `old` is the file that is there, or NULL. `*copy` is set only on success, for settle(). */
static int write_copy(const char *path, const struct stat *old, output data, char **copy)
{
    /* A rename asks only the directory, but a file that was made read-only should stay. */
    if (old && access(path, W_OK) != 0)
        return errno;
    char *name = NULL;
    int descriptor = create_beside(path, old ? 0600 : 0666, &name);
    int error = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        if (old)
            inherit_access(descriptor, old);
        error = close_after(descriptor, write_all(descriptor, data));
        if (error)
            unlink(name);
    }
    if (error)
        free(name);
    else
        *copy = name;
    return error;
}

/* Puts the copy, if there is one, in the file's place; or after an error removes it. */
static int settle(char *copy, const char *path, int error)
{
    if (copy && !error && rename(copy, path) != 0)
        error = errno;
    if (copy && error)
        unlink(copy);
    free(copy);
    return error;
}

static int replace(const char *path, const struct stat *old, output data)
{
    hold_interrupts();
    char *copy = NULL;
    int error = write_copy(path, old, data, &copy);
    error = settle(copy, path, error);
    release_interrupts();
    return error;
}

static int write_path(const char *path, output data)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(old.st_mode))
        return write_special(path, data);
    char *file = follow_links(path);
    int error = replace(file, exists ? &old : NULL, data);
    free(file);
    return error;
}

bool write_output(const char *path, output data)
{
    bool is_stream = is_standard_stream(path);
    int error = is_stream ? write_stream(STDOUT_FILENO, data) : write_path(path, data);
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
        struct stat old;
        bool exists = stat(paths[i], &old) == 0;
        culprit = paths[i];
        drafts[i].file = follow_links(paths[i]);
        if (exists && !S_ISREG(old.st_mode))
            error = S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP;
        else
            error = write_copy(drafts[i].file, exists ? &old : NULL, data[i], &drafts[i].copy);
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
