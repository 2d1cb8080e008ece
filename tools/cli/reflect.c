/* `burin reflect`: loads a module or the stages of a pipeline, and prints their reflection. */
#include "reflect.h"

#include "constants.h"
#include "paths.h"
#include "pipeline/resources.h"
#include "subcommand.h"
#include "worker.h"

#include <stdlib.h>

json_t *reflection_json(const burin_reflection *part)
{
    const burin_reflection_kind kind = burin_reflection_kind_of(part);
    if (kind == BURIN_REFLECTION_TEXT)
        return json_text(burin_reflection_text(part, NULL));
    if (kind == BURIN_REFLECTION_NUMBER)
        return json_integer((json_int_t)burin_reflection_number(part, NULL));
    if (kind == BURIN_REFLECTION_BOOL)
        return json_boolean(burin_reflection_number(part, NULL));
    json_t *whole = kind == BURIN_REFLECTION_LIST ? json_array() : json_object();
    for (size_t i = 0; i < burin_reflection_count(part); i++) {
        json_t *value = reflection_json(burin_reflection_at(part, i));
        if (kind == BURIN_REFLECTION_LIST)
            json_append(whole, value);
        else
            json_put(whole, burin_reflection_key(part, i), value);
    }
    return whole;
}

/* Specialises it, and keeps a copy. */
static bool load_stage(worker *reader, const char *given, burin_module *copy)
{
    const request *asked = reader->request;
    if (is_directory(given))
        return complain("%s: is a directory; give a module, or the stages of one pipeline", given);
    if (!worker_load(reader, given))
        return false;
    const burin_module *m = burin_module_of(reader->context);
    set_constants(reader->options, asked, asked->input_count > 1 ? m : NULL);
    *copy = (burin_module){.scratch = m->scratch, .report = m->report};
    return (worker_transform(reader, NULL) == BURIN_OK && burin_module_clone(copy, m)) ||
           complain("%s: %s", reader->name, burin_context_message(reader->context));
}

static bool check_constants(const request *asked)
{
    const char **paths = (const char **)or_exit(calloc(asked->input_count, sizeof *paths));
    for (size_t i = 0; i < asked->input_count; i++)
        paths[i] = input_at(asked, i);
    const bool exist = check_constants_exist(asked, paths, asked->input_count);
    free((void *)paths);
    return exist;
}

static bool reflect_stages(worker *reader, burin_module *const *modules)
{
    const request *asked = reader->request;
    const uint32_t count = (uint32_t)asked->input_count;
    for (uint32_t i = 0; i < count; i++)
        if (!load_stage(reader, input_at(asked, i), modules[i]))
            return false;
    if (count > 1 && !check_constants(asked))
        return false;
    if (asked->binding_map)
        burin_map_in_context(reader->context, asked->binding_map, modules, count);
    const burin_reflection *root = burin_reflect_in_context(reader->context, modules, count);
    if (!root)
        return complain("%s%s%s", count > 1 ? "" : reader->name, count > 1 ? "" : ": ",
                        burin_context_message(reader->context));
    if (asked->values[FLAG_JSON])
        print_json(reflection_json(root));
    else
        print_reflection(root);
    return finish_printing();
}

static int run_reflect(const request *asked)
{
    const size_t count = asked->input_count;
    worker reader = worker_create(asked, NULL);
    /* The stages get one mapping, once they have all been loaded. */
    burin_options_set_binding_map(reader.options, NULL);
    burin_module *copies = or_exit(calloc(count, sizeof *copies));
    burin_module **modules = (burin_module **)or_exit(calloc(count, sizeof(burin_module *)));
    for (size_t i = 0; i < count; i++)
        modules[i] = &copies[i];
    const bool is_printed = reflect_stages(&reader, modules);
    for (size_t i = 0; i < count && copies[i].scratch; i++)
        burin_module_destroy(&copies[i]);
    free((void *)modules);
    free(copies);
    worker_destroy(&reader);
    return is_printed ? STATUS_OK : STATUS_FAILED;
}

static bool check_reflect(request *parsed)
{
    parsed->optimizes = false;
    parsed->passes = "";
    return check_inputs_given(parsed);
}

const subcommand reflect_command = {
    .usage = "[FLAGS] IN...",
    .summary = "describe a shader's resources and interface",
    .details = "Lists entry points, inputs, outputs, descriptors, blocks and constants. Given the\n"
               "stages of a pipeline it merges their descriptors, and given a binding map it also\n"
               "shows where each one went.\n",
    .examples = "  burin reflect shader.spv\n"
                "  burin reflect --json --split-samplers mesh.vert.spv mesh.frag.spv\n",
    .check = check_reflect,
    .run = run_reflect,
};
