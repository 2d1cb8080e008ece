/* `burin variants`: builds many specialisations of one module, and stores equal results once.
 *
 * Each variant starts from a copy of the module as it was read, so it gets the bytes that
 * `burin opt --set` would give. A file is named by the hash of its content, and the index is
 * replaced last, so an index never leads to the bytes of another build. */
#include "c_array.h"
#include "constants.h"
#include "fnv1a.h"
#include "output_forms.h"
#include "overwrite.h"
#include "paths.h"
#include "progress.h"
#include "subcommand.h"
#include "variant_list.h"
#include "worker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { INDEX_FORMAT = 1 };

typedef struct variant_build {
    const request *request;
    const char *list_path;
    json_t *list;
    worker loader;
    char *file_name; /* The input's, with its entry point if one was picked. */
    output_form form;
    tally totals;
    atomic_size_t next;
    output *results; /* One for each item of the list. These own their bytes. */

    /* The files to write: each distinct result, and then the index. These own their memory too. */
    char **paths;
    output *files;
    size_t file_count;
} variant_build;

static char *describe_variant(const variant_build *self, size_t index)
{
    const char *name =
        json_string_value(json_object_get(json_array_get(self->list, index), "name"));
    return name ? format_text("%s: [%zu] '%s'", self->list_path, index, name)
                : format_text("%s: [%zu]", self->list_path, index);
}

static void build_variant(variant_build *self, worker *own, size_t index)
{
    char *name = describe_variant(self, index);
    output data = {0};
    own->name = name;
    set_constants(own->options, self->request, NULL);
    set_variant_constants(own->options, json_array_get(self->list, index));
    if (worker_load_copy(own, &self->loader) && worker_convert(own, self->form, false, &data)) {
        data.bytes = copy_prefix(data.bytes, data.size);
        self->results[index] = data;
        self->totals.written++;
    } else {
        self->totals.failed++;
    }
    free(name);
}

/* One failure stops the rest, since nothing will be written. */
static void build_variants(void *user)
{
    variant_build *self = user;
    worker own = worker_create(self->request, &self->totals);
    const size_t count = json_array_size(self->list);
    for (size_t i = self->next++; i < count && !self->totals.failed; i = self->next++) {
        build_variant(self, &own, i);
        progress_step();
    }
    worker_destroy(&own);
}

/* Takes over the path and the bytes. */
static void add_file(variant_build *self, char *path, output data)
{
    self->paths[self->file_count] = path;
    self->files[self->file_count++] = data;
}

static bool are_equal(output a, output b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* Returns the name of the file that holds a variant's result. `firsts` maps each name so far to the
 * first variant that had it. If two different results have one hash, both are added, and the check
 * on destinations fails. */
static json_t *place_result(variant_build *self, size_t index, json_t *firsts)
{
    const output result = self->results[index];
    char hash[32];
    snprintf(hash, sizeof hash, "%016" PRIx64, fnv1a(result.bytes, result.size));
    char *tagged = tag_name(self->file_name, hash);
    char *path = name_output(self->request, NULL, tagged);
    json_t *name = json_text(base_name(path));
    json_t *first = json_object_get(firsts, hash);
    free(tagged);
    if (first && are_equal(result, self->results[json_integer_value(first)])) {
        free(path);
        return name;
    }
    json_put(firsts, hash, json_integer((json_int_t)index));
    add_file(self, path,
             self->form == FORM_C
                 ? spell_as_c(self->request, result, self->file_name, path)
                 : (output){copy_prefix(result.bytes, result.size), result.size, result.is_text});
    return name;
}

static void add_index(variant_build *self)
{
    json_t *files = or_exit(json_array());
    for (size_t i = 0; i < self->file_count; i++)
        json_append(files, json_text(base_name(self->paths[i])));
    json_t *index = or_exit(json_pack("{sisosO}", "burin_variants", INDEX_FORMAT, "files", files,
                                      "variants", self->list));
    const byte_buffer text = json_to_text(index);
    json_decref(index);
    char *name = format_text("%.*s.index.json", (int)stem_length(self->file_name), self->file_name);
    add_file(self, join_paths(self->request->output, name), (output){text.bytes, text.size, true});
    free(name);
}

static bool write_results(variant_build *self)
{
    const size_t count = json_array_size(self->list);
    json_t *firsts = or_exit(json_object());
    for (size_t i = 0; i < count; i++)
        json_put(json_array_get(self->list, i), "file", place_result(self, i, firsts));
    json_decref(firsts);
    const size_t distinct = self->file_count;
    add_index(self);

    destination *list = or_exit(calloc(self->file_count, sizeof *list));
    for (size_t i = 0; i < self->file_count; i++)
        list[i] = (destination){self->paths[i], self->list_path, NULL, false};
    const bool is_written = check_destinations(list, self->file_count) &&
                            write_outputs(self->paths, self->files, self->file_count);
    free(list);
    if (is_written)
        say("%zu variant%s in %zu file%s, listed in %s", count, plural(count), distinct,
            plural(distinct), self->paths[distinct]);
    return is_written;
}

static bool prepare(variant_build *self)
{
    const request *asked = self->request;
    self->list = load_variant_list(self->list_path);
    if (!self->list || !check_output_directory(asked->output, "the variants") ||
        !worker_load(&self->loader, asked->input))
        return false;
    const source_name *source = &self->loader.source;
    self->file_name = name_after(source);
    char *path = name_output(asked, NULL, self->file_name);
    self->form = form_of_output(asked, path);
    free(path);
    return true;
}

static bool build_all(variant_build *self)
{
    const size_t count = json_array_size(self->list);
    self->results = or_exit(calloc(count, sizeof *self->results));
    self->paths = or_exit(calloc(count + 1, sizeof *self->paths));
    self->files = or_exit(calloc(count + 1, sizeof *self->files));
    progress_start(count, "variants");
    run_workers(self->request, count, build_variants, self);
    const bool is_built = !self->totals.failed && write_results(self);
    for (size_t i = 0; i < count; i++)
        free((void *)self->results[i].bytes);
    for (size_t i = 0; i < self->file_count; i++) {
        free(self->paths[i]);
        free((void *)self->files[i].bytes);
    }
    free(self->results);
    free(self->paths);
    free(self->files);
    return is_built;
}

static bool check_variants(request *parsed)
{
    if (parsed->input_count != 2)
        return complain("'burin variants' takes a module and a list, as in 'burin variants lit.spv "
                        "lit.json -o DIRECTORY'");
    if (is_standard_stream(parsed->input))
        return complain("'burin variants' names its outputs after its input, so it cannot read "
                        "standard input");
    if (!parsed->output || !*parsed->output || is_standard_stream(parsed->output))
        return complain("'burin variants' writes several files; give '-o DIRECTORY'");
    return true;
}

static int run_variants(const request *asked)
{
    variant_build self = {.request = asked, .list_path = input_at(asked, 1)};
    self.loader = worker_create(asked, &self.totals);
    const bool is_built = prepare(&self) && build_all(&self);
    print_diagnostics(asked, &self.totals);
    worker_destroy(&self.loader);
    json_decref(self.list);
    free(self.file_name);
    return is_built ? STATUS_OK : STATUS_FAILED;
}

const subcommand variants_command = {
    .usage = "[FLAGS] IN LIST -o DIR",
    .summary = "build a list of specialisations",
    .details =
        "Specialises a module once for each item of a JSON list, such as\n"
        "[{\"LIGHTS\": 0}, {\"name\": \"lit\", \"set\": {\"LIGHTS\": 2, \"SHADOWS\": true}}].\n"
        "Equal results share one file, and NAME.index.json in DIR gives each variant's file.\n",
    .examples =
        "  burin variants lit.spv lit.json -o variants\n"
        "  burin variants --set SHADOWS=false --freeze --strip-debug lit.spv lit.json -o phone\n",
    .check = check_variants,
    .run = run_variants,
};
