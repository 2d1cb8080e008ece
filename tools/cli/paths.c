/* Path manipulation: splitting, joining and resolving file names. */
#include "paths.h"

#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINKS = 40 };

bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool path_exists(const char *path)
{
    file_status status;
    return platform_status(path, true, &status) == 0;
}

bool is_directory(const char *path)
{
    file_status status;
    return !is_standard_stream(path) && platform_status(path, true, &status) == 0 &&
           status.kind == KIND_DIRECTORY;
}

bool is_separator(char c)
{
    return c && strchr(PATH_SEPARATORS, c);
}

const char *base_name(const char *path)
{
    const char *root_end = path + platform_root_length(path);
    const char *name = path + strlen(path);
    while (name > root_end && !is_separator(name[-1]))
        name--;
    return name;
}

size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? (size_t)(dot - name) : strlen(name);
}

char *join_paths(const char *directory, const char *name)
{
    const bool needs_slash = *directory && *name && !is_separator(directory[strlen(directory) - 1]);
    return format_text("%s%s%s", directory, needs_slash ? "/" : "", name);
}

char *sibling_path(const char *path, const char *name)
{
    const int kept = platform_root_length(name) ? 0 : (int)(base_name(path) - path);
    return format_text("%.*s%s", kept, path, name);
}

char *follow_links(const char *path)
{
    char *current = copy_text(path);
    for (int hops = 0; hops < MAX_LINKS; hops++) {
        char *target = platform_read_link(current);
        if (!target)
            break;
        char *next = sibling_path(current, target);
        free(target);
        free(current);
        current = next;
    }
    return current;
}

static void drop_last_separator(char *path)
{
    const size_t length = strlen(path);
    if (length > platform_root_length(path) && is_separator(path[length - 1]))
        path[length - 1] = '\0';
}

static char *resolve_within(const char *path, int *links_left)
{
    char *real = platform_real_path(path);
    if (real || errno != ENOENT || equal(path, ".") || !path[platform_root_length(path)])
        return real ? real : copy_text(path);
    char *file = follow_links(path);
    *links_left -= strcmp(file, path) != 0;
    if (*links_left < 0)
        return file;
    char *parent = sibling_path(file, "");
    drop_last_separator(parent);
    char *folder = resolve_within(*parent ? parent : ".", links_left);
    const char *name = base_name(file);
    char *joined = strcmp(name, "..") == 0 ? sibling_path(folder, "")
                                           : join_paths(folder, strcmp(name, ".") ? name : "");
    drop_last_separator(joined);
    free(folder);
    free(parent);
    free(file);
    /* After a `..` the path may have come back to something that exists. */
    real = platform_real_path(joined);
    if (real)
        free(joined);
    return real ? real : joined;
}

char *resolve_path(const char *path)
{
    int links_left = MAX_LINKS;
    return resolve_within(path, &links_left);
}
