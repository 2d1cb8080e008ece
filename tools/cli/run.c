/* `burin run`: runs shaders on the interpreter. Flags and the JSON file say the same things, so the
 * flags are first written into its object. */
#include "ir/intrinsics.h"
#include "numbers.h"
#include "overwrite.h"
#include "paths.h"
#include "session.h"
#include "subcommand.h"
#include "worker.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SUBGROUP_SIZE = 32, DEFAULT_VERTICES = 3, DEFAULT_SIDE = 256, MAX_COUNT = 65535 };

#define DEFAULT_MAX_STEPS UINT64_C(100000000)

void *session_allocate(session *self, size_t count, size_t size)
{
    return or_exit(burin_arena_zeroed(&self->arena, count + 1, size));
}

bool complain_at(const session *self, const value_path *at, const char *format, ...)
{
    char message[2 * MAX_PATH_LENGTH];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return complain("%s: %s: %s", self->source, at->text, message);
}

const char *session_input(session *self, const char *name)
{
    char *path = sibling_path(self->is_from_file ? self->source : "", name);
    /* Here "-" is a file like any other. */
    char *plain = join_paths(is_standard_stream(path) ? "." : "", path);
    char *kept = memcpy(session_allocate(self, strlen(plain), 1), plain, strlen(plain));
    free(plain);
    free(path);
    protect_input(kept);
    return kept;
}

/* `given` is FILE or FILE:ENTRY. */
static bool load_stage(worker *loader, const char *given, burin_entry_shader *shader)
{
    shader->m = burin_module_of(loader->context);
    shader->entry = worker_load(loader, given) ? pick_entry(shader->m, NULL, given) : 0;
    return shader->entry;
}

static bool may_follow(uint32_t before, uint32_t after)
{
    switch (after) {
    case BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL:
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        return before + 1 == after;
    case BURIN_EXECUTION_MODEL_MESH_EXT:
        return before == BURIN_EXECUTION_MODEL_TASK_EXT;
    case BURIN_EXECUTION_MODEL_GEOMETRY:
    case BURIN_EXECUTION_MODEL_FRAGMENT:
        return (before < after && before != BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL) ||
               (before == BURIN_EXECUTION_MODEL_MESH_EXT &&
                after == BURIN_EXECUTION_MODEL_FRAGMENT);
    default:
        return false;
    }
}

static bool load_chain(session *self, const request *asked, worker *loaders)
{
    for_arguments(given, asked, FLAG_COUNT) {
        burin_entry_shader *shader = &self->chain[self->count];
        loaders[self->count] = worker_create(asked, NULL);
        if (!load_stage(&loaders[self->count++], given->value, shader))
            return false;
        if (burin_modes_lowered(shader->m) || burin_steps_done(shader->m) & BURIN_DID_DESCRIPTORS)
            return complain("%s: is at machine level, and has lost the variables that name its "
                            "inputs and results; run its source, or give both to 'burin verify'",
                            given->value);
        if (self->count > 1 &&
            !may_follow(burin_shader_model(shader[-1]), burin_shader_model(*shader)))
            return complain(
                "%s: a %s stage cannot follow a %s stage", given->value,
                burin_enumerant_name(BURIN_KIND_EXECUTION_MODEL, burin_shader_model(*shader)),
                burin_enumerant_name(BURIN_KIND_EXECUTION_MODEL, burin_shader_model(shader[-1])));
    }
    return true;
}

/* As in 4x2 or 4,2. */
static json_t *parse_sizes(const char *text)
{
    json_t *list = or_exit(json_array());
    for (char *end = NULL;; text = end + 1) {
        long size = strtol(text, &end, 10);
        json_array_append_new(list,
                              isdigit((unsigned char)*text) ? json_integer(size) : json_null());
        if (*end && *end != 'x' && *end != ',')
            json_array_append_new(list, json_null());
        if (*end != 'x' && *end != ',')
            return list;
    }
}

/* The flag if it was given, and otherwise the key. Sizes that are left out stay as they are. */
static bool read_sizes(const request *asked, json_t *inputs_file, flag which, const char *key,
                       uint32_t *sizes, size_t maximum)
{
    const char *text = asked->values[which];
    json_t *list = text ? parse_sizes(text) : json_incref(json_object_get(inputs_file, key));
    size_t count = json_is_array(list) ? json_array_size(list) : list != NULL;
    bool fits = count <= maximum;
    for (size_t i = 0; fits && i < count; i++) {
        json_int_t size = json_integer_value(json_is_array(list) ? json_array_get(list, i) : list);
        fits = size >= 1 && size <= MAX_COUNT;
        sizes[i] = (uint32_t)size;
    }
    json_decref(list);
    return fits || complain("%s%s%s: expected up to %zu whole number%s from 1 to %d",
                            text ? "--" : asked->values[FLAG_INPUTS], text ? "" : ": ", key,
                            maximum, maximum > 1 ? "s" : "", MAX_COUNT);
}

static bool read_dispatch(session *self, const request *asked, json_t *inputs_file)
{
    burin_inputs *inputs = &self->inputs;
    uint32_t side = asked->values[FLAG_OUTPUT] ? DEFAULT_SIDE : 1;
    uint32_t size[2] = {side, side};
    if (!read_sizes(asked, inputs_file, FLAG_GROUPS, "groups", inputs->groups, 3) ||
        !read_sizes(asked, inputs_file, FLAG_VERTICES, "vertices", &inputs->vertices, 1) ||
        !read_sizes(asked, inputs_file, FLAG_SIZE, "size", size, 2))
        return false;
    inputs->width = size[0];
    inputs->height = size[1];
    return (uint64_t)size[0] * size[1] <= MAX_PIXELS ||
           complain("the size may be at most %d pixels in all", MAX_PIXELS);
}

/* NAME=VALUE, where a value that does not look like JSON is a file's name. */
static bool add_setting(json_t *object, const char *flag_name, const char *text)
{
    const char *value = strchr(text, '=');
    if (!value || value == text || !value[1])
        return complain("%s takes NAME=VALUE, not '%s'", flag_name, text);
    json_error_t error;
    json_t *parsed = json_loads(++value, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!parsed && strchr("[{", *value))
        return complain("%s %s: not valid JSON: %s", flag_name, text, error.text);
    char *name = copy_prefix(text, (size_t)(value - 1 - text));
    json_object_set_new_nocheck(object, name, parsed ? parsed : json_string_nocheck(value));
    free(name);
    return true;
}

static bool bind_values(session *self, json_t *values)
{
    for_members(item, values)
        if (!bind_value(self, json_object_iter_key(item), json_object_iter_value(item)))
            return false;
    return true;
}

/* Gives `bind` the file's object of that key, and then the flags', which so have the last word. */
static bool bind_all(session *self, const request *asked, json_t *from_file, flag which,
                     bool (*bind)(session *, json_t *))
{
    const char *flag_name = which == FLAG_SET ? "--set" : "--bind";
    json_t *from_flags = or_exit(json_object());
    bool is_bound = true;
    for_arguments(given, asked, which)
        is_bound = is_bound && add_setting(from_flags, flag_name, given->value);
    self->source = asked->values[FLAG_INPUTS];
    self->is_from_file = true;
    is_bound = is_bound && bind(self, from_file);
    self->source = flag_name;
    self->is_from_file = false;
    is_bound = is_bound && bind(self, from_flags);
    json_decref(from_flags);
    return is_bound;
}

static bool plan_stages(session *self, const request *asked)
{
    uint32_t i = 0;
    for_arguments(given, asked, FLAG_COUNT) {
        self->stages[i].stage = i;
        if (!burin_plan(&self->stages[i], &self->inputs, self->chain[i]))
            return complain("%s: %s", given->value, self->report.message);
        i++;
    }
    return true;
}

static bool check_sections(json_t *inputs_file, const char *path)
{
    static const char *const keys[] = {"bind", "set", "groups", "vertices", "size", NULL};
    for (size_t i = 0; i < 2; i++)
        if (json_object_get(inputs_file, keys[i]) &&
            !json_is_object(json_object_get(inputs_file, keys[i])))
            return complain("%s: %s: expected an object of names and values", path, keys[i]);
    return check_json_keys(inputs_file, keys, path);
}

static bool prepare_inputs(session *self, const request *asked)
{
    const char *path = asked->values[FLAG_INPUTS];
    json_t *inputs_file = path ? load_json_object(path) : or_exit(json_object());
    bool is_ready =
        inputs_file && check_sections(inputs_file, path) &&
        read_dispatch(self, asked, inputs_file) &&
        bind_all(self, asked, json_object_get(inputs_file, "set"), FLAG_SET, bind_constants) &&
        plan_stages(self, asked) &&
        bind_all(self, asked, json_object_get(inputs_file, "bind"), FLAG_BIND, bind_values);
    json_decref(inputs_file);
    self->source = asked->input;
    return is_ready && check_bindings(self);
}

/* `setting` is NAME=FILE. NULL after a complaint. */
static binding *binding_to_save(session *self, const char *setting)
{
    const char *path = strchr(setting, '=');
    if (!path || !path[1]) {
        complain("--save takes NAME=FILE, not '%s'", setting);
        return NULL;
    }
    char *name = copy_prefix(setting, (size_t)(path - setting));
    binding *bound = find_binding(self, name);
    free(name);
    return bound;
}

/* A buffer or an image may be saved to the file that it came from, and to no other input. */
static bool check_results(session *self, const request *asked)
{
    size_t count = 0;
    for_arguments(given, asked, FLAG_SAVE)
        count++;
    destination *list = session_allocate(self, count, sizeof *list);
    destination *next = list;
    for_arguments(given, asked, FLAG_SAVE) {
        const binding *bound = binding_to_save(self, given->value);
        if (!bound)
            return false;
        *next++ =
            (destination){strchr(given->value, '=') + 1, bound->name.text, bound->file, false};
    }
    if (asked->values[FLAG_OUTPUT])
        *next++ = (destination){asked->output, "-o", NULL, false};
    return check_destinations(list, (size_t)(next - list));
}

static bool save_results(session *self, const request *asked)
{
    if (!check_results(self, asked))
        return false;
    for_arguments(given, asked, FLAG_SAVE)
        if (!save_binding(self, binding_to_save(self, given->value), strchr(given->value, '=') + 1))
            return false;
    return !asked->values[FLAG_OUTPUT] || save_target(self, asked->output);
}

static bool execute(session *self, const request *asked, const burin_run_options *options)
{
    const burin_trace *trace = &self->trace;
    const char *target = asked->output;
    if (target &&
        burin_shader_model(self->chain[self->count - 1]) != BURIN_EXECUTION_MODEL_FRAGMENT)
        return complain("-o writes a fragment shader's output; for a buffer or an image, give "
                        "'--save NAME=FILE'");
    if (!prepare_inputs(self, asked))
        return false;
    if (!burin_interpret(&self->inputs, self->chain, self->count, options, &self->trace))
        return complain("%s: %s%s", asked->input, self->report.message,
                        trace->reached_step_limit ? "; --max-steps allows more" : "");
    if (!save_results(self, asked))
        return false;
    if (!target || !is_standard_stream(target))
        print_results(self, !target);
    if (!finish_printing())
        return false;
    return !trace->faults ||
           complain("%s: %s%s", asked->input, trace->first_fault,
                    trace->faults > 1 ? "; more undefined behaviour follows" : "");
}

static int run_shaders(const request *asked)
{
    session self = {.inputs = {.subgroup_size = DEFAULT_SUBGROUP_SIZE,
                               .groups = {1, 1, 1},
                               .vertices = DEFAULT_VERTICES,
                               .invents = asked->values[FLAG_SEED]}};
    burin_run_options options = {.max_steps = DEFAULT_MAX_STEPS};
    bool has_inputs = asked->input_count && asked->input_count <= BURIN_MAX_STAGES;
    if (!has_inputs)
        complain("'burin run' takes a module, or one for each stage of a pipeline");
    if (!has_inputs ||
        !read_count("--seed", asked->values[FLAG_SEED], 0, INT64_MAX, &self.inputs.seed) ||
        !read_count("--max-steps", asked->values[FLAG_MAX_STEPS], 1, INT64_MAX,
                    &options.max_steps) ||
        !read_subgroup_size(asked->values[FLAG_SUBGROUP_SIZE], &self.inputs.subgroup_size))
        return STATUS_USAGE;

    worker loaders[BURIN_MAX_STAGES];
    self.arena =
        (burin_arena){.allocator = burin_allocator_or_default(NULL), .report = &self.report};
    self.inputs.arena = &self.arena;
    bool has_run = load_chain(&self, asked, loaders) && execute(&self, asked, &options);
    for (uint32_t i = 0; i < self.count; i++)
        worker_destroy(&loaders[i]);
    burin_arena_destroy(&self.arena);
    return has_run ? STATUS_OK : STATUS_FAILED;
}

const subcommand run_command = {
    .usage = "[FLAGS] IN...",
    .summary = "run a shader or a pipeline without a GPU",
    .details =
        "Runs a shader, or the stages of a pipeline in order, and prints what it wrote.\n"
        "Each IN is FILE or FILE:ENTRY. With -o, a fragment shader's output is written as a PNG.\n",
    .examples = "  burin run double.comp.spv --bind values=[1,2,3]\n"
                "  burin run shader.spv --seed 7 --size 64x64 -o picture.png\n",
    .run = run_shaders,
};
