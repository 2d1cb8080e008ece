/* Directory traversal, breadth first. The list is complete before anything is written, so a run
 * never meets its own outputs. */
#include "walk.h"

#include "paths.h"
#include "report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct folder {
    char *name;
    size_t parent; /* The root, at index 0, is its own. */
    file_identity identity;
} folder;

typedef struct walk {
    const char *root;
    file_identity output; /* Zeros, if there is none yet. */
    bool follows_links;
    folder *folders;
    size_t folder_count;
    size_t current; /* The folder that is being listed. */
    listing files;
} walk;

static file_identity identity_at(const char *path)
{
    file_status status;
    return platform_status(path, true, &status) == 0 ? status.identity : (file_identity){0};
}

static void add_file(listing *files, char *name)
{
    files->names = with_room(files->names, files->count, sizeof *files->names);
    files->names[files->count++] = name;
}

static void add_folder(walk *self, folder found)
{
    self->folders = with_room(self->folders, self->folder_count, sizeof *self->folders);
    self->folders[self->folder_count++] = found;
}

static bool leads_back_up(const walk *self, size_t parent, file_identity target)
{
    for (;; parent = self->folders[parent].parent) {
        if (is_same_file(self->folders[parent].identity, target))
            return true;
        if (parent == 0)
            return false;
    }
}

static void fail(walk *self, const char *name, int error)
{
    char *path = join_paths(self->root, name);
    complain("%s: cannot read: %s", path, strerror(error));
    free(path);
    self->files.failed++;
}

static int status_of(const walk *self, const char *name, file_status *status)
{
    char *path = join_paths(self->root, name);
    const int error = platform_status(path, self->follows_links, status);
    free(path);
    return error;
}

static void visit(void *user, const char *entry, bool is_regular)
{
    walk *self = user;
    const size_t parent = self->current;
    if (equal(entry, ".") || equal(entry, ".."))
        return;
    char *name = join_paths(self->folders[parent].name, entry);
    file_status status = {.kind = KIND_REGULAR};
    const int error = is_regular ? 0 : status_of(self, name, &status);
    if (error) {
        const bool is_broken_link = error == ENOENT || error == ELOOP;
        if (is_broken_link)
            self->files.ignored++;
        else
            fail(self, name, error);
        free(name);
        return;
    }

    const file_identity found = status.identity;
    const bool is_folder = status.kind == KIND_DIRECTORY;
    /* A run that was killed may have left half a module. */
    if (status.kind == KIND_REGULAR && !starts_with(entry, UNFINISHED_PREFIX)) {
        add_file(&self->files, name);
    } else if (is_folder && !is_same_file(found, self->output) &&
               !leads_back_up(self, parent, found)) {
        add_folder(self, (folder){name, parent, found});
    } else {
        self->files.ignored += !is_folder;
        free(name);
    }
}

static void read_folder(walk *self, size_t index)
{
    char *path = join_paths(self->root, self->folders[index].name);
    self->current = index;
    const int error = platform_list_directory(path, visit, self);
    if (error)
        fail(self, self->folders[index].name, error);
    free(path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

listing list_files(const char *root, const char *output)
{
    folder top = {.name = copy_text(""), .identity = identity_at(root)};
    walk self = {.root = root, .output = identity_at(output)};
    self.follows_links = !is_same_file(top.identity, self.output);
    add_folder(&self, top);
    for (size_t i = 0; i < self.folder_count; i++) {
        read_folder(&self, i);
        free(self.folders[i].name);
    }
    free(self.folders);
    if (self.files.count > 0)
        qsort(self.files.names, self.files.count, sizeof *self.files.names, compare_names);
    return self.files;
}

void listing_destroy(listing *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->names[i]);
    free(files->names);
}
