/* A merge join of two sorted directory listings. */
#include "pairs.h"

#include "input.h"
#include "paths.h"
#include "walk.h"

#include <stdlib.h>
#include <string.h>

/* Takes over its strings. */
static void add_pair(pairing *found, file_pair pair)
{
    found->pairs = with_room(found->pairs, found->count, sizeof *found->pairs);
    found->pairs[found->count++] = pair;
}

/* A file that cannot be read is kept, so that loading it says why. */
static char *module_path(const char *root, const char *name)
{
    char *path = join_paths(root, name);
    if (!is_other_file(path))
        return path;
    free(path);
    return NULL;
}

static void pair_directories(const char *const roots[SIDES], pairing *found)
{
    listing files[SIDES] = {{0}};
    for (size_t side = 0; side < SIDES && roots[side]; side++) {
        files[side] = list_files(roots[side], roots[roots[AFTER] ? !side : side]);
        found->failed += files[side].failed;
    }
    for (size_t at[SIDES] = {0};;) {
        const char *name = NULL;
        for (size_t side = 0; side < SIDES; side++)
            if (at[side] < files[side].count &&
                (!name || strcmp(files[side].names[at[side]], name) < 0))
                name = files[side].names[at[side]];
        if (!name)
            break;
        char *paths[SIDES] = {NULL};
        for (size_t side = 0; side < SIDES; side++)
            if (at[side] < files[side].count && equal(files[side].names[at[side]], name))
                paths[side] = module_path(roots[side], files[side].names[at[side]++]);
        if (paths[BEFORE] || paths[AFTER])
            add_pair(found, (file_pair){copy_text(name), {paths[BEFORE], paths[AFTER]}});
    }
    listing_destroy(&files[BEFORE]);
    listing_destroy(&files[AFTER]);
}

static bool complain_of_file(const char *path)
{
    file_status status;
    const int error = is_standard_stream(path) ? 0 : platform_status(path, true, &status);
    if (error)
        return complain("%s: cannot read: %s", path, strerror(error));
    return complain("%s: is no directory, and so cannot be compared with one", path);
}

bool pair_inputs(const char *before, const char *after, pairing *found)
{
    *found = (pairing){0};
    const char *last = after ? after : before;
    if (is_directory(before) != is_directory(last))
        return complain_of_file(is_directory(last) ? before : last);
    if (is_directory(last))
        pair_directories((const char *[]){before, after}, found);
    else
        add_pair(found, (file_pair){copy_text(last),
                                    {copy_text(before), after ? copy_text(after) : NULL}});
    return true;
}

void pairing_destroy(pairing *found)
{
    for (size_t i = 0; i < found->count; i++) {
        free(found->pairs[i].name);
        free(found->pairs[i].paths[BEFORE]);
        free(found->pairs[i].paths[AFTER]);
    }
    free(found->pairs);
}
