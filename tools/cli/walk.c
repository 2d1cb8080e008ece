/* Lists a directory tree, breadth first. The list is complete before anything is written, so a run
 * never meets its own outputs. */
#include "walk.h"

#include "paths.h"
#include "report.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    listing files;
} walk;

static file_identity identity_at(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? identity_of(&status) : (file_identity){0};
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

static void visit(walk *self, size_t parent, DIR *directory, const struct dirent *entry)
{
    char *name = join_paths(self->folders[parent].name, entry->d_name);
    struct stat status = {.st_mode = S_IFREG};
    int how = self->follows_links ? 0 : AT_SYMLINK_NOFOLLOW;
    if (entry->d_type != DT_REG && fstatat(dirfd(directory), entry->d_name, &status, how) != 0) {
        bool is_broken_link = errno == ENOENT || errno == ELOOP;
        if (is_broken_link)
            self->files.ignored++;
        else
            fail(self, name, errno);
        free(name);
        return;
    }

    file_identity found = identity_of(&status);
    bool is_folder = S_ISDIR(status.st_mode);
    /* A run that was killed may have left half a module. */
    bool is_unfinished = strncmp(entry->d_name, UNFINISHED_PREFIX, strlen(UNFINISHED_PREFIX)) == 0;
    if (S_ISREG(status.st_mode) && !is_unfinished) {
        add_file(&self->files, name);
    } else if (is_folder && !is_same_file(found, self->output) &&
               !leads_back_up(self, parent, found)) {
        add_folder(self, (folder){name, parent, found});
    } else {
        self->files.ignored += !is_folder;
        free(name);
    }
}

/* Returns 0, or the reason as errno has it. */
static int visit_entries(walk *self, size_t index, DIR *directory)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            return errno;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(self, index, directory, entry);
    }
}

static void read_folder(walk *self, size_t index)
{
    char *path = join_paths(self->root, self->folders[index].name);
    DIR *directory = opendir(path);
    int error = directory ? visit_entries(self, index, directory) : errno;
    if (error)
        fail(self, self->folders[index].name, error);
    if (directory)
        closedir(directory);
    free(path);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

listing list_files(const char *root, const char *output)
{
    folder top = {.name = or_exit(strdup("")), .identity = identity_at(root)};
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
