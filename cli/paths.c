/* Takes file names apart and puts them together. */
#include "paths.h"

#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool is_directory(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool ends_with(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcmp(path + length - strlen(suffix), suffix) == 0;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static char *concatenate(const char *head, size_t length, const char *separator, const char *tail)
{
    size_t size = length + strlen(separator) + strlen(tail) + 1;
    char *path = or_exit(malloc(size));
    snprintf(path, size, "%.*s%s%s", (int)length, head, separator, tail);
    return path;
}

char *join_paths(const char *directory, const char *name)
{
    bool needs_slash = *directory && *name && !ends_with(directory, "/");
    return concatenate(directory, strlen(directory), needs_slash ? "/" : "", name);
}

char *sibling_path(const char *path, const char *name)
{
    return concatenate(path, (size_t)(base_name(path) - path), "", name);
}

char *split_entry(char *path)
{
    if (access(path, F_OK) == 0)
        return NULL;
    for (char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (access(path, F_OK) == 0)
            return colon + 1;
        *colon = ':';
    }
    return NULL;
}
