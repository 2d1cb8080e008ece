/* The platform layer for POSIX systems. It uses only what Linux, macOS and Android all have. */
#include "platform.h"

#ifndef _WIN32

#include "report.h"
#include "text.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A new thread gets only 512 KB on macOS, and less with musl. */
enum { STACK_SIZE = 8 << 20 };

typedef struct task {
    void (*work)(void *);
    void *user;
} task;

static pthread_mutex_t mutex;

static int error_unless(bool succeeded)
{
    return succeeded ? 0 : errno;
}

char **platform_start(int count, char **arguments)
{
    return arguments + (count > 0);
}

size_t platform_root_length(const char *path)
{
    return path[0] == '/';
}

bool platform_is_null_device(const char *path)
{
    return equal(path, "/dev/null");
}

char *platform_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *platform_read_link(const char *path)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : copy_prefix(target, (size_t)length);
}

char *platform_path_key(const char *path)
{
    char *key = copy_text(path);
#ifdef __APPLE__
    /* Its volumes ignore case by default. */
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
#endif
    return key;
}

static int describe(int result, const struct stat *facts, file_status *status)
{
    if (result != 0)
        return errno;
    status->kind = S_ISREG(facts->st_mode)   ? KIND_REGULAR
                   : S_ISDIR(facts->st_mode) ? KIND_DIRECTORY
                   : S_ISLNK(facts->st_mode) ? KIND_LINK
                                             : KIND_SPECIAL;
    status->identity = (file_identity){(uint64_t)facts->st_dev, facts->st_ino};
    status->size = (uint64_t)facts->st_size;
    return 0;
}

int platform_status(const char *path, bool follows_links, file_status *status)
{
    struct stat facts;
    return describe(follows_links ? stat(path, &facts) : lstat(path, &facts), &facts, status);
}

int platform_stream_status(FILE *stream, file_status *status)
{
    struct stat facts;
    return describe(fstat(fileno(stream), &facts), &facts, status);
}

FILE *platform_open_input(const char *path)
{
    return fopen(path, "rb");
}

int platform_open_special(const char *path, int *descriptor)
{
    *descriptor = open(path, O_WRONLY | O_NOCTTY);
    return error_unless(*descriptor >= 0);
}

/* Failures are ignored: only root gives files away, and some file systems have no modes. */
static void inherit_access(int descriptor, const struct stat *old)
{
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
    fchmod(descriptor, old->st_mode & 0777);
}

int platform_create(const char *path, const char *replaced, int *descriptor)
{
    struct stat old;
    /* A rename asks only the directory, but a file that was made read-only should stay. */
    if (replaced && (stat(replaced, &old) != 0 || access(replaced, W_OK) != 0))
        return errno;
    *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, replaced ? 0600 : 0666);
    if (*descriptor < 0)
        return errno;
    if (replaced)
        inherit_access(*descriptor, &old);
    return 0;
}

int platform_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

int platform_close(int descriptor)
{
    return error_unless(close(descriptor) == 0);
}

int platform_rename(const char *from, const char *to)
{
    return error_unless(rename(from, to) == 0);
}

void platform_remove(const char *path)
{
    unlink(path);
}

int platform_make_directory(const char *path)
{
    return error_unless(mkdir(path, 0777) == 0);
}

int platform_list_directory(const char *path, entry_visitor *visit, void *user)
{
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            break;
        visit(user, entry->d_name, entry->d_type == DT_REG);
    }
    const int error = errno;
    closedir(directory);
    return error;
}

bool platform_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

bool platform_takes_escapes(int descriptor)
{
    const char *terminal = getenv("TERM");
    return terminal && !equal(terminal, "dumb") && isatty(descriptor);
}

size_t platform_core_count(void)
{
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (size_t)count : 1;
}

static void *run_task(void *given)
{
    const task *self = given;
    self->work(self->user);
    return NULL;
}

void platform_run_threads(size_t count, void (*work)(void *), void *user)
{
    task shared = {work, user};
    pthread_t *threads = or_exit(calloc(count + 1, sizeof *threads));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    size_t started = 0;
    while (started + 1 < count &&
           pthread_create(&threads[started], &attributes, run_task, &shared) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(user);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}

static void create_mutex(void)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&mutex, &attributes);
    pthread_mutexattr_destroy(&attributes);
}

void platform_lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_mutex);
    pthread_mutex_lock(&mutex);
}

void platform_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

double platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_catch_interrupts(void (*handler)(int cause))
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    /* A write past the limit on file size then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

void platform_die(int cause)
{
    signal(cause, SIG_DFL);
    raise(cause);
}

_Noreturn void platform_wait_forever(void)
{
    for (;;)
        pause();
}

#endif
