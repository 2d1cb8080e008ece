/* Runs a module in the interpreter, and writes down the inputs and results of its trials.
 *
 *     burin-predict MODULE DATA SUBGROUP_SIZE RERUNS VARIES_CONSTANTS
 *
 * The trials go to standard output as JSON, in which a [start, size] is a range of the file DATA.
 * Each is run again in other orders, and RERUNS times with rounding errors, to find which results
 * a device may compute differently. With RERUNS of 0 it is run only once. */
#include "predict.h"

#include "ir/build.h"
#include "pipeline/pipeline.h"

#include "input.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SEEDS = 32,
    MIN_TRIALS = 8, /* One for each distribution of inputs. */
    MAX_TRIALS = 14,
    MAX_STEPS = 1000000,
    TRIANGLE = 3,
    OTHER_ORDERS = 3,
    FILLER = 3, /* Not zero, so that a stray store shows; and small, in case it counts a loop. */
};

typedef struct predictor {
    prediction p;
    burin_verify_options how;
    FILE *data;
    unsigned reruns;
    bool varies_constants;
    uint64_t steps;
    char reason[300];
} predictor;

static bool run(predictor *self, burin_run_options options, burin_trace *trace)
{
    burin_trial *trial = &self->p.trial;
    const bool ran = burin_interpret(&trial->inputs, trial->chains[0], 1, &options, trace);
    self->steps += trace->steps;
    if (!ran || trace->faults)
        snprintf(self->reason, sizeof self->reason, "%.290s",
                 ran ? trace->first_fault : trial->inputs.arena->report->message);
    return ran && !trace->faults;
}

static void add_results(prediction *p)
{
    const burin_shadow_memory *written = &p->trial.traces->written;
    burin_for_items(i, written->entries) {
        const burin_entry *entry = &written->entries.items[i];
        if (entry->space.kind == BURIN_SPACE_SHARED || entry->space.kind == BURIN_SPACE_SCRATCH)
            continue;
        for (unsigned byte = 0; byte < BURIN_ENTRY_BYTES;) {
            result made = {
                .place = {entry->space, entry->address + byte, burin_scalar_at(entry, byte)}};
            byte += made.place.scalar ? burin_scalar_bytes(made.place.scalar) : 1;
            if (burin_shadow_memory_read(written, made.place, &made.cell))
                burin_push(p->trial.inputs.arena, p->results, made);
        }
    }
}

/* What only the rerun wrote is undefined, and so is what changes other than by rounding. */
static void weaken_results(prediction *p, const burin_trace *rerun, bool is_rounding)
{
    burin_for_items(i, p->results) {
        result *r = &p->results.items[i];
        const burin_scalar scalar = r->place.scalar;
        const burin_cell other = burin_observe(&p->trial.inputs, rerun, r->place);
        const double change =
            fabs(burin_to_real(scalar, other.bits) - burin_to_real(scalar, r->cell.bits));
        r->cell.unknown |= other.unknown;
        if (is_rounding && burin_scalar_class(scalar) == BURIN_CLASS_FLOAT && isfinite(change))
            r->spread = fmax(r->spread, change);
        else if (other.bits != r->cell.bits)
            r->cell.unknown = UINT64_MAX;
    }
    burin_for_items(i, rerun->written.entries) {
        const burin_entry *entry = &rerun->written.entries.items[i];
        for (unsigned byte = 0; entry->space.kind <= BURIN_SPACE_IMAGE && byte < BURIN_ENTRY_BYTES;
             byte++) {
            result made = {{entry->space, entry->address + byte, BURIN_SCALAR(BURIN_CLASS_UINT, 1)},
                           BURIN_UNDEFINED,
                           0};
            burin_cell first = {0};
            if (burin_scalar_of_byte(entry, byte) &&
                !burin_shadow_memory_read(&p->trial.traces->written, made.place, &first))
                burin_push(p->trial.inputs.arena, p->results, made);
        }
    }
}

static bool rerun(predictor *self, unsigned number)
{
    burin_run_options options = self->p.trial.run_options;
    burin_trace trace;
    options.seen = NULL;
    options.max_steps *= 2;
    options.backwards = number == 0;
    options.serial = number < 2;
    options.races_are_undefined = number == 2;
    options.jitter = number < OTHER_ORDERS ? 0 : number;
    if (!run(self, options, &trace))
        return false;
    weaken_results(&self->p, &trace, options.jitter);
    return true;
}

static bool run_trial(predictor *self, burin_arena *arena, uint64_t seed)
{
    prediction *p = &self->p;
    burin_trial *trial = &p->trial;
    burin_inputs *inputs = &trial->inputs;
    *p = (prediction){p->trial, p->uses, p->has_slopes, p->has_cube,
                      .reads_length = p->reads_length};
    burin_invent_inputs(trial, arena, seed);
    inputs->thins_groups = false;
    inputs->joined.count = 0;
    inputs->assumed.samples = 1;
    /* Workgroups take turns at barriers on a device, and here they do not. Those that differ only
     * along an axis that the shader ignores would race unseen. */
    if (burin_may_contain(p->uses.m, BURIN_OP_CONTROL_BARRIER))
        inputs->groups[1] = inputs->groups[2] = 1;
    /* Each set of constants costs the device a compilation. */
    if (!self->varies_constants || seed != 1)
        inputs->constants.count = 0;
    const uint32_t model = burin_shader_model(*trial->chains[0]);
    const uint32_t sample = BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * BURIN_BUILT_IN_SAMPLE_ID;
    burin_shadow_memory_write(&inputs->given, arena,
                              burin_slot_place(BURIN_SPACE_INPUT, 0, 0, sample, BURIN_U32),
                              burin_known(0), 0);
    while (!run(self, trial->run_options, trial->traces))
        if (model != BURIN_EXECUTION_MODEL_VERTEX || (inputs->vertices /= 2) < TRIANGLE)
            return false;
    if (!bound_buffers(p)) {
        snprintf(self->reason, sizeof self->reason, "a buffer would be too large");
        return false;
    }
    if (p->reads_length && !run(self, trial->run_options, trial->traces))
        return false;
    add_results(p);
    for (unsigned i = 0; self->reruns && i < OTHER_ORDERS + self->reruns; i++)
        if (!rerun(self, i))
            return false;
    return true;
}

/* Each range starts at a multiple of 8 bytes, so that a typed array can view it. */
static json_t *store(predictor *self, const void *bytes, size_t size)
{
    const long start = ftell(self->data);
    fwrite(bytes, 1, size, self->data);
    fwrite(&(uint64_t){0}, 1, (0 - size) % sizeof(uint64_t), self->data);
    return json_pack("[II]", (json_int_t)start, (json_int_t)size);
}

static void put(json_t *resources, burin_space space, json_t *value)
{
    char key[48];
    snprintf(key, sizeof key, "%u.%u.%u", space.set, space.binding, space.item);
    json_object_set_new(resources, space.kind == BURIN_SPACE_PUSH ? "push" : key, value);
}

static json_t *describe_buffers(predictor *self)
{
    const burin_inputs *inputs = &self->p.trial.inputs;
    json_t *buffers = json_object();
    burin_for_items(i, inputs->resources) {
        const burin_resource *buffer = &inputs->resources.items[i];
        if (!buffer->size)
            continue;
        uint32_t *words = malloc(buffer->size);
        for (uint64_t k = 0; k < buffer->size / sizeof *words; k++) {
            burin_cell cell = burin_known(FILLER);
            burin_shadow_memory_read(
                &inputs->given, (burin_place){buffer->space, k * sizeof *words, BURIN_U32}, &cell);
            words[k] = (uint32_t)cell.bits;
        }
        put(buffers, buffer->space, store(self, words, buffer->size));
        free(words);
    }
    return buffers;
}

static json_t *describe_textures(predictor *self)
{
    json_t *textures = json_object();
    burin_for_items(i, self->p.textures) {
        const texture *t = &self->p.textures.items[i];
        const burin_plane *plane = t->view.image.planes;
        put(textures, t->view.space,
            json_pack("{s[iii]siso}", "size", plane->size[0], plane->size[1], plane->size[2],
                      "levels", t->view.image.levels, "texels",
                      store(self, plane->texels, t->words * sizeof *plane->texels)));
    }
    return textures;
}

static json_t *describe_samplers(const prediction *p)
{
    static const char *const wraps[] = {"repeat", "mirror-repeat", "clamp-to-edge"};
    json_t *samplers = json_object();
    burin_for_items(i, p->samplers) {
        const burin_sampler *s = &p->samplers.items[i].sampler;
        put(samplers, p->samplers.items[i].space,
            json_pack("{ssssss}", "filter", s->linear ? "linear" : "nearest", "wrap",
                      wraps[s->wrap], "compare",
                      s->passes == BURIN_GREATER ? "greater" : "less-equal"));
    }
    return samplers;
}

/* Each is [vertex, slot, value]. */
static json_t *describe_stage_inputs(const burin_inputs *inputs)
{
    json_t *list = json_array();
    burin_for_items(i, inputs->given.entries) {
        const burin_entry *entry = &inputs->given.entries.items[i];
        if (entry->space.kind == BURIN_SPACE_INPUT)
            json_array_append_new(
                list,
                json_pack("[iif]", entry->space.item, (int)(entry->address / BURIN_ENTRY_BYTES),
                          burin_to_real(burin_scalar_of_byte(entry, 0), entry->cell.bits)));
    }
    return list;
}

static json_t *describe_triangles(const prediction *p)
{
    json_t *list = json_array();
    burin_for_items(i, p->triangles) {
        const burin_raster *r = &p->triangles.items[i];
        json_t *corners = json_array();
        for (unsigned k = 0; k < TRIANGLE; k++)
            json_array_append_new(corners, json_pack("[ffff]", r->corners[k][0], r->corners[k][1],
                                                     r->corners[k][2], r->corners[k][3]));
        json_array_append_new(list, json_pack("{s[ii]sosb}", "origin", r->origin[0], r->origin[1],
                                              "corners", corners, "facesFront", r->faces_front));
    }
    return list;
}

static json_t *describe_constants(const prediction *p)
{
    const burin_module *m = p->uses.m;
    json_t *constants = json_object();
    burin_for_declarations(ref, m) {
        burin_for_items(i, p->trial.inputs.constants) {
            const burin_specialization *given = &p->trial.inputs.constants.items[i];
            if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST ||
                burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, ~given->id) != given->id)
                continue;
            const burin_type_info type = burin_value_info(m, ref);
            char key[16];
            snprintf(key, sizeof key, "%u", given->id);
            json_object_set_new(
                constants, key,
                json_real(burin_to_real(BURIN_SCALAR(type.kind, type.bits / 8), given->bits)));
        }
    }
    return constants;
}

/* Each is a row of doubles, which compare.mjs names. */
static json_t *describe_results(predictor *self, uint32_t *defined)
{
    enum { COLUMNS = 12 };
    const size_t count = self->p.results.count;
    double(*rows)[COLUMNS] = malloc((count + 1) * sizeof *rows);
    for (size_t i = 0; i < count; i++) {
        const result *r = &self->p.results.items[i];
        const burin_space space = r->place.space;
        const burin_scalar scalar = r->place.scalar;
        const bool is_float = burin_scalar_class(scalar) == BURIN_CLASS_FLOAT;
        const double real = burin_to_real(scalar, r->cell.bits);
        uint64_t known = ~r->cell.unknown & burin_scalar_mask(scalar);
        if (is_float)
            known = burin_is_definite(scalar, r->cell) && isfinite(real);
        *defined += known && (space.kind != BURIN_SPACE_OUTPUT || r->cell.bits ||
                              r->place.address / BURIN_ENTRY_BYTES != BURIN_SLOT_DISCARDED);
        const double row[COLUMNS] = {space.kind,
                                     space.set,
                                     space.binding,
                                     space.item,
                                     (double)r->place.address,
                                     burin_scalar_bytes(scalar),
                                     is_float,
                                     is_float ? real : (uint32_t)r->cell.bits,
                                     (uint32_t)(r->cell.bits >> 32),
                                     (uint32_t)known,
                                     (uint32_t)(known >> 32),
                                     r->spread};
        memcpy(rows[i], row, sizeof row);
    }
    json_t *range = store(self, rows, count * sizeof *rows);
    free(rows);
    return range;
}

/* Returns NULL if the trial wrote nothing that is defined. */
static json_t *describe_trial(predictor *self)
{
    const prediction *p = &self->p;
    const burin_inputs *inputs = &p->trial.inputs;
    uint32_t defined = 0;
    json_t *results = describe_results(self, &defined);
    if (!defined) {
        json_decref(results);
        return NULL;
    }
    return json_pack(
        "{sis[iii]sisbsososososososo}", "seed", (int)inputs->seed, "groups", inputs->groups[0],
        inputs->groups[1], inputs->groups[2], "vertices", inputs->vertices, "readsLength",
        p->reads_length, "constants", describe_constants(p), "buffers", describe_buffers(self),
        "textures", describe_textures(self), "samplers", describe_samplers(p), "inputs",
        describe_stage_inputs(inputs), "triangles", describe_triangles(p), "results", results);
}

static uint32_t count_ran(const uint8_t *seen, uint32_t count)
{
    uint32_t ran = 0;
    for (uint32_t i = 0; i < count; i++)
        ran += seen[i] == BURIN_RAN;
    return ran;
}

/* After the first few trials, only those that reach new code are kept. */
static json_t *describe_entry(predictor *self, burin_ref entry)
{
    const burin_module *m = self->p.uses.m;
    const burin_entry_shader shader = {m, entry, NULL};
    burin_report report = {0};
    burin_arena arena = {.allocator = m->scratch->allocator, .report = &report};
    uint8_t *seen = calloc(m->count, sizeof *seen);
    self->p.trial = (burin_trial){
        .chains = {&shader, &shader},
        .count = 1,
        .how = &self->how,
        .run_options = {.max_steps = MAX_STEPS,
                        .undef_policy =
                            BURIN_UNDEF_CHOICES | BURIN_UNDEF_SPECIALS | BURIN_UNDEF_OUTSIDE,
                        .ignores_exact = true,
                        .checks_guarantees = true,
                        .seen = &seen,
                        .watch = bind_on_first_use,
                        .watcher = &self->p},
    };
    json_t *trials = json_array();
    snprintf(self->reason, sizeof self->reason, "it writes nothing that is defined");
    self->steps = 0;
    const uint64_t budget = (uint64_t)MAX_STEPS * (self->reruns ? OTHER_ORDERS + self->reruns : 1);
    for (uint64_t seed = 0; seed < MAX_SEEDS && json_array_size(trials) < MAX_TRIALS &&
                            self->steps < budget * (json_array_size(trials) ? 1 : 3);
         seed++) {
        const burin_arena_mark mark = arena.top;
        const uint32_t ran = count_ran(seen, m->count);
        if (run_trial(self, &arena, seed) &&
            (json_array_size(trials) < MIN_TRIALS || count_ran(seen, m->count) > ran))
            json_array_append_new(trials, describe_trial(self));
        burin_arena_release(&arena, mark);
        burin_report_clear(&report);
        if (json_array_size(trials) >= MIN_TRIALS && !memchr(seen, BURIN_REACHABLE, m->count))
            break;
    }
    free(seen);
    burin_arena_destroy(&arena);
    return json_pack("{sssssoss}", "name", burin_text_of(m, burin_arg(m, entry, BURIN_ENTRY_NAME)),
                     "model",
                     burin_enumerant_name(BURIN_KIND_EXECUTION_MODEL, burin_shader_model(shader)),
                     "trials", trials, "reason", self->reason);
}

/* A device may make any derivative a fine one, so both sides are made to. */
static void survey(prediction *p, burin_module *m)
{
    for (burin_ref ref = 0; ref < m->count; ref++) {
        const burin_op op = burin_op_of(m, ref);
        if (op == BURIN_OP_DPDX || op == BURIN_OP_DPDX_COARSE)
            burin_change_op(m, ref, BURIN_OP_DPDX_FINE);
        if (op == BURIN_OP_DPDY || op == BURIN_OP_DPDY_COARSE)
            burin_change_op(m, ref, BURIN_OP_DPDY_FINE);
        if (op == BURIN_OP_FWIDTH || op == BURIN_OP_FWIDTH_COARSE)
            burin_change_op(m, ref, BURIN_OP_FWIDTH_FINE);
        p->reads_length |= op == BURIN_OP_ARRAY_LENGTH;
        p->has_cube |= op == BURIN_OP_TYPE_IMAGE && burin_literal_arg(m, ref, 1) == BURIN_CUBE;
        if (!burin_op_is(op, BURIN_IS_TEXTURE) || burin_has_variant(op, BURIN_VARIANT_GATHER))
            continue;
        const uint32_t mask = burin_has_variant(op, BURIN_VARIANT_DREF) ? 4 : 3;
        p->has_slopes |= burin_has_variant(op, BURIN_VARIANT_IMPLICIT_LOD) ||
                         burin_arg_count(m, ref) <= mask ||
                         burin_literal_arg(m, ref, mask) & BURIN_IMAGE_OPERANDS_GRAD;
    }
}

int main(int count, char **arguments)
{
    if (count != 6) {
        fputs("usage: burin-predict MODULE DATA SUBGROUP_SIZE RERUNS VARIES_CONSTANTS\n", stderr);
        return 2;
    }
    burin_context *context = burin_context_create(NULL);
    input file = {0};
    predictor self = {
        .how = {.equivalence = BURIN_SAME_ROUNDED,
                .subgroup_size = (uint32_t)strtoul(arguments[3], NULL, 10),
                .keeps_constants = true},
        .data = fopen(arguments[2], "wb"),
        .reruns = (unsigned)strtoul(arguments[4], NULL, 10),
        .varies_constants = strcmp(arguments[5], "1") == 0,
    };
    if (!self.data || read_input(&file, arguments[1], true) || !load_input(context, &file)) {
        fprintf(stderr, "burin-predict: cannot read %s, or write %s\n", arguments[1], arguments[2]);
        return EXIT_FAILURE;
    }
    burin_module *m = burin_module_of(context);
    survey(&self.p, m);
    burin_find_resource_uses(m, &self.p.uses);
    json_t *entries = json_array();
    burin_for_declarations(ref, m)
        if (burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT)
            json_array_append_new(entries, describe_entry(&self, ref));
    const bool failed = json_dumpf(entries, stdout, JSON_COMPACT) | fclose(self.data);
    json_decref(entries);
    free(file.bytes);
    burin_context_destroy(context);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
