/* A library to preload, which makes writing to files go wrong. DISK_FAULT says how:
 *
 *     full     half of the bytes are written, and then there is no space
 *     late     the lack of space shows only when the file is closed
 *     killed   half of the bytes are written, and then the process gets SIGKILL
 *     stopped  the process gets SIGTERM
 *
 * The first DISK_SPARES files are written as usual. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long files_closed;

static bool is_output(int descriptor)
{
    return descriptor > STDERR_FILENO && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

static bool suffers(int descriptor, const char *fault)
{
    const char *chosen = getenv("DISK_FAULT");
    const char *spared = getenv("DISK_SPARES");
    return chosen && spared && strcmp(chosen, fault) == 0 && is_output(descriptor) &&
           files_closed >= strtol(spared, NULL, 10);
}

static int no_space(void)
{
    errno = ENOSPC;
    return -1;
}

static ssize_t failing_write(int descriptor, const void *bytes, size_t count)
{
    if (suffers(descriptor, "stopped"))
        raise(SIGTERM);
    const bool is_killed = suffers(descriptor, "killed");
    if (!is_killed && !suffers(descriptor, "full"))
        return syscall(SYS_write, descriptor, bytes, count);
    if (lseek(descriptor, 0, SEEK_CUR) == 0)
        return syscall(SYS_write, descriptor, bytes, count / 2);
    if (is_killed)
        raise(SIGKILL);
    return no_space();
}

static int failing_close(int descriptor)
{
    const bool fails = suffers(descriptor, "late");
    files_closed += is_output(descriptor);
    const int result = (int)syscall(SYS_close, descriptor);
    return fails ? no_space() : result;
}

#define STANDS_IN(function) __attribute__((alias(#function), visibility("default")))
__typeof__(write) write STANDS_IN(failing_write);
__typeof__(close) close STANDS_IN(failing_close);
