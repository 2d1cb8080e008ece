/* Takes file names apart and puts them together. */
#include "paths.h"

#include "report.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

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

char *follow_links(const char *path)
{
    char *current = or_exit(strdup(path));
    char target[PATH_MAX];
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        char *next = sibling_path(target[0] == '/' ? "" : current, target);
        free(current);
        current = next;
    }
    return current;
}

static char *resolve_within(const char *path, int *links_left)
{
    char *real = realpath(path, NULL);
    if (real || errno != ENOENT || strcmp(path, ".") == 0)
        return real ? real : or_exit(strdup(path));
    char *file = follow_links(path);
    *links_left -= strcmp(file, path) != 0;
    if (*links_left < 0)
        return file;
    char *parent = sibling_path(file, "");
    if (strlen(parent) > 1)
        parent[strlen(parent) - 1] = '\0';
    char *folder = resolve_within(*parent ? parent : ".", links_left);
    const char *name = base_name(file);
    char *joined = strcmp(name, "..") == 0 ? sibling_path(folder, "")
                                           : join_paths(folder, strcmp(name, ".") ? name : "");
    if (strlen(joined) > 1 && ends_with(joined, "/"))
        joined[strlen(joined) - 1] = '\0';
    free(folder);
    free(parent);
    free(file);
    /* After a `..` the path may have come back to something that exists. */
    real = realpath(joined, NULL);
    if (real)
        free(joined);
    return real ? real : joined;
}

char *resolve_path(const char *path)
{
    int links_left = MAX_LINKS;
    return resolve_within(path, &links_left);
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
