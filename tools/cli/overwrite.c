/* Overwrite protection. An input is known by its device and inode, which no spelling of its path
 * can hide. An output may not exist yet, so two outputs are compared by their resolved paths. */
#include "overwrite.h"

#include "input.h"
#include "paths.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

typedef struct known_input {
    file_identity identity;
    char *path;
} known_input;

typedef struct resolved {
    const destination *asked;
    char *key;              /* Of its real path. */
    file_identity identity; /* Zeros for a new file. */
} resolved;

/* The directory of the last output, which is usually that of the next. */
typedef struct last_folder {
    char *given, *path;
} last_folder;

static known_input *inputs;
static size_t input_count;

/* Zeros for anything but a regular file, since only those are replaced. */
static file_identity identify_input(const char *path)
{
    file_status status;
    const int error = is_standard_stream(path) ? platform_stream_status(stdin, &status)
                                               : platform_status(path, true, &status);
    return !error && status.kind == KIND_REGULAR ? status.identity : (file_identity){0};
}

void protect_input(const char *path)
{
    const file_identity identity = identify_input(path);
    if (!identity.inode)
        return;
    platform_lock();
    inputs = with_room(inputs, input_count, sizeof *inputs);
    inputs[input_count++] =
        (known_input){identity, copy_text(is_standard_stream(path) ? "<stdin>" : path)};
    platform_unlock();
}

bool would_replace(const char *output, const char *input_path)
{
    if (is_standard_stream(output))
        return false;
    char *path = resolve_path(output);
    const file_identity identity = identify_input(path);
    free(path);
    return identity.inode && is_same_file(identity, identify_input(input_path));
}

/* False for a stream, a device or a directory. */
static bool resolve(last_folder *last, const destination *asked, resolved *found)
{
    if (is_standard_stream(asked->path))
        return false;
    char *given = sibling_path(asked->path, ".");
    if (!last->given || strcmp(given, last->given) != 0) {
        free(last->path);
        last->path = resolve_path(given);
    }
    free(last->given);
    last->given = given;

    file_status status;
    char *path = join_paths(last->path, base_name(asked->path));
    bool exists = platform_status(path, false, &status) == 0;
    if (exists && status.kind == KIND_LINK) {
        exists = platform_status(path, true, &status) == 0;
        char *link = path;
        path = resolve_path(link);
        free(link);
        exists = exists || platform_status(path, true, &status) == 0;
    }
    const bool is_file = !exists || status.kind == KIND_REGULAR;
    if (is_file)
        *found = (resolved){asked, platform_path_key(path),
                            exists ? status.identity : (file_identity){0}};
    free(path);
    return is_file;
}

static bool is_written(const destination *asked)
{
    return !asked->is_if_module || !is_other_file(asked->own_input);
}

static int compare_inputs(const void *a, const void *b)
{
    const file_identity first = ((const known_input *)a)->identity;
    const file_identity second = ((const known_input *)b)->identity;
    if (first.inode != second.inode)
        return first.inode < second.inode ? -1 : 1;
    return (first.device > second.device) - (first.device < second.device);
}

static int compare_outputs(const void *a, const void *b)
{
    const resolved *first = a;
    const resolved *second = b;
    const int order = strcmp(first->key, second->key);
    return order ? order : (first->asked > second->asked) - (first->asked < second->asked);
}

static bool spares_inputs(const resolved *output)
{
    const destination *asked = output->asked;
    const known_input key = {.identity = output->identity};
    const known_input *victim =
        key.identity.inode && input_count
            ? bsearch(&key, inputs, input_count, sizeof *inputs, compare_inputs)
            : NULL;
    if (!victim ||
        (asked->own_input && is_same_file(key.identity, identify_input(asked->own_input))) ||
        !is_written(asked))
        return true;
    return complain("%s: the output for %s would replace the input %s; choose another name",
                    asked->path, asked->origin, victim->path);
}

/* The outputs are sorted by key. */
static bool are_apart(const resolved *outputs, size_t count)
{
    for (size_t i = 1, earlier = 0; i < count; i++) {
        if (strcmp(outputs[i].key, outputs[earlier].key) != 0 ||
            !is_written(outputs[earlier].asked))
            earlier = i;
        else if (is_written(outputs[i].asked))
            return complain("%s and %s would both be written to %s; rename one",
                            outputs[earlier].asked->origin, outputs[i].asked->origin,
                            outputs[earlier].asked->path);
    }
    return true;
}

bool check_destinations(const destination *list, size_t count)
{
    resolved *outputs = or_exit(calloc(count + 1, sizeof *outputs));
    last_folder last = {0};
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += resolve(&last, &list[i], &outputs[found]);
    free(last.given);
    free(last.path);
    if (input_count && found)
        qsort(inputs, input_count, sizeof *inputs, compare_inputs);
    qsort(outputs, found, sizeof *outputs, compare_outputs);

    bool is_safe = are_apart(outputs, found);
    for (size_t i = 0; i < found; i++) {
        is_safe = is_safe && spares_inputs(&outputs[i]);
        free(outputs[i].key);
    }
    free(outputs);
    return is_safe;
}

bool check_output_directory(const char *path, const char *contents)
{
    return is_directory(path) || !path_exists(path) ||
           complain("%s: is not a directory, so %s cannot be written into it", path, contents);
}
