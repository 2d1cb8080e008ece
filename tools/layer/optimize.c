/* Dumps, optimises and logs one shader, which its hash names. This runs in someone else's
 * process, on any of its threads, so it keeps no state, and unlike the command's files it neither
 * exits nor touches signals. */
#include "layer.h"

#include "../cli/fnv1a.h"
#include "burin/burin.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 2048 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* A log that cannot be opened loses nothing: its lines go to standard error. */
__attribute__((format(printf, 2, 3))) static void log_line(uint64_t name, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const char *path = setting("BURIN_LAYER_LOG");
    FILE *log = path && strcmp(path, "-") != 0 ? fopen(path, "ae") : NULL;
    fprintf(log ? log : stderr, LAYER_NAME ": %016" PRIx64 ": %s\n", name, message);
    if (log)
        fclose(log);
}

void layer_pass_through(const void *code, size_t size, const char *reason)
{
    log_line(fnv1a(code, size), "passed through: %s", reason);
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* Returns 0, or the reason as errno has it. A finished draft takes the name, since another thread
 * or process may be writing the same shader, and the application may die at any time. */
static int write_file(const char *path, char *draft, const void *code, size_t size)
{
    make_parents(draft);
    const int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return errno;
    errno = 0;
    bool is_whole = fchmod(descriptor, 0644) == 0 || errno == EPERM;
    is_whole = is_whole && write(descriptor, code, size) == (ssize_t)size;
    is_whole = close(descriptor) == 0 && is_whole && rename(draft, path) == 0;
    const int error = errno ? errno : ENOSPC;
    if (!is_whole)
        unlink(draft);
    return is_whole ? 0 : error;
}

static void dump(const char *folder, const void *code, size_t size)
{
    const uint64_t name = fnv1a(code, size);
    char path[PATH_MAX];
    char draft[PATH_MAX];
    int error = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%016" PRIx64 ".spv", folder, name) < PATH_MAX &&
        snprintf(draft, sizeof draft, "%s/.burin-XXXXXX", folder) < PATH_MAX)
        error = access(path, F_OK) == 0 ? 0 : write_file(path, draft, code, size);
    if (error)
        log_line(name, "cannot dump to BURIN_LAYER_DUMP: %s", strerror(error));
}

uint32_t *layer_optimize(const void *code, size_t *size)
{
    const char *folder = setting("BURIN_LAYER_DUMP");
    if (folder && code)
        dump(folder, code, *size);
    if (!code || *size % sizeof(uint32_t) || (uintptr_t)code % sizeof(uint32_t)) {
        layer_pass_through(code, code ? *size : 0, "it is not an array of 32-bit words");
        return NULL;
    }

    burin_context *context = burin_context_create(NULL);
    const uint32_t *words = NULL;
    size_t count = 0;
    const bool has_failed =
        context && burin_optimize(context, NULL, code, *size / sizeof *words, &words, &count);
    uint32_t *copy = words ? malloc(count * sizeof *words) : NULL;
    if (copy) {
        if (setting("BURIN_LAYER_LOG"))
            log_line(fnv1a(code, *size), "optimised from %zu to %zu bytes", *size,
                     count * sizeof *words);
        *size = count * sizeof *words;
        memcpy(copy, words, *size);
    } else {
        layer_pass_through(code, *size,
                           has_failed ? burin_context_message(context) : "out of memory");
    }
    burin_context_destroy(context);
    return copy;
}
