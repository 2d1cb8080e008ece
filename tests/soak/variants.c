/* Turns some constants and conditions of random shaders into specialisation constants, and holds
 * what burin_specialize() makes of them to what the shader does with the same values.
 *
 *     burin-variants-soak [SEEDS [FOLDER]]
 *
 * With a folder, it also saves each shader there. */
#include "generator.h"

#include "interp/verify/verify.h"
#include "ir/declare.h"
#include "ir/validate.h"
#include "pipeline/pipeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 1500, MAX_SIZE = 20, TRIALS = 2, MAX_OPENED = 8, FIRST_ID = 10, CONTEXTS = 3 };

typedef struct trial {
    burin_module *m;
    uint64_t dice;
    burin_specialization values[MAX_OPENED];
    uint32_t count;
} trial;

typedef struct tally {
    unsigned checked, failed, filled;
} tally;

/* Returns a specialisation constant that will be given `bits`, and whose default is another value.
 */
static burin_ref open_constant(trial *t, burin_ref type, uint32_t bits)
{
    burin_module *m = t->m;
    const burin_ref constant = burin_create(m, BURIN_OP_SPEC_CONST, type);
    burin_at(m, constant)->bits.low = bits ^ 1;
    decorate(m, constant, BURIN_DECORATION_SPEC_ID, FIRST_ID + t->count);
    t->values[t->count] = (burin_specialization){FIRST_ID + t->count, bits};
    t->count++;
    return burin_finish_global(m, constant);
}

static bool is_word(const burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return burin_is_scalar(info) && (info.bits == 32 || info.kind == BURIN_CLASS_BOOL);
}

/* An operand keeps its value, or a float one near it, so the shader stays clear of undefined
 * behaviour. */
static void open_operands(trial *t, burin_ref ref, uint32_t odds)
{
    burin_module *m = t->m;
    const burin_op op = burin_op_of(m, ref);
    if (!burin_op_table[op].signature && op != BURIN_OP_STORE && op != BURIN_OP_CONSTRUCT &&
        op != BURIN_OP_LOOP && !burin_is(m, ref, BURIN_IS_JUMP))
        return;
    for (uint32_t i = 0; i < burin_arg_count(m, ref) && t->count < MAX_OPENED; i++) {
        const burin_ref arg = burin_arg(m, ref, i);
        if (!burin_is_ref(arg) || burin_op_of(m, arg) != BURIN_OP_CONST || !is_word(m, arg) ||
            roll(&t->dice, odds))
            continue;
        uint32_t bits = burin_at(m, arg)->bits.low;
        if (burin_value_info(m, arg).kind == BURIN_CLASS_FLOAT && bits << 1 && roll(&t->dice, 2))
            bits ^= roll(&t->dice, 1 << 16);
        burin_set_arg(m, ref, i, open_constant(t, burin_type_of(m, arg), bits));
    }
}

static void open_branch(trial *t, burin_ref ref)
{
    burin_module *m = t->m;
    const burin_op op = burin_op_of(m, ref);
    if ((op != BURIN_OP_IF && op != BURIN_OP_SWITCH) || !is_word(m, burin_arg(m, ref, 0)) ||
        t->count == MAX_OPENED || roll(&t->dice, 2))
        return;
    const uint32_t bits = roll(&t->dice, op == BURIN_OP_IF ? 2 : 4);
    burin_set_arg(m, ref, 0, open_constant(t, burin_type_of(m, burin_arg(m, ref, 0)), bits));
}

/* Some shaders get few constants and no open branch, since those take the shortest way. */
static void make_shader(trial *t, uint64_t seed)
{
    burin_module *m = t->m;
    generate_shader(m, (shader_options){.seed = seed, .size = 1 + roll(&t->dice, MAX_SIZE)});
    const bool opens_branches = roll(&t->dice, 2);
    const uint32_t odds = 4U << roll(&t->dice, 4);
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            open_operands(t, ref, odds);
            if (opens_branches)
                open_branch(t, ref);
        }
}

static void save(const char *folder, uint64_t seed, const uint32_t *words, size_t count)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%" PRIu64 ".spv", folder, seed);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(words, sizeof *words, count, file) != count || fclose(file) != 0)
        perror(path);
}

/* An optimiser may remove a constant that nothing uses, and setting that would be an error. */
static burin_options *options_for(const trial *t, const burin_module *loaded, bool freezes)
{
    burin_options *options = burin_options_create(NULL);
    burin_options_set(options, BURIN_OPTION_FREEZE, freezes);
    burin_for_declarations(ref, loaded) {
        const uint32_t id = burin_get_decoration(loaded, ref, BURIN_DECORATION_SPEC_ID, 0);
        if (id < FIRST_ID)
            continue;
        const uint32_t bits = (uint32_t)t->values[id - FIRST_ID].bits;
        burin_options_set_constant(options, id, &bits, sizeof bits);
    }
    return options;
}

/* Leaves the output in `working`, both as it was before writing and as words. */
static bool specialise(const trial *t, burin_context *working, bool freezes, const uint32_t **words,
                       size_t *count)
{
    burin_shader *shader = NULL;
    burin_ref culprit = 0;
    if (burin_shader_create(working, NULL, *words, *count, &shader) != BURIN_OK)
        return false;
    burin_options *options = options_for(t, burin_module_of(working), freezes);
    const burin_status status = burin_specialize(working, options, shader, words, count);
    burin_options_destroy(options);
    burin_shader_destroy(shader);
    return status == BURIN_OK && burin_validate(burin_module_of(working), &culprit);
}

static void fail(tally *sum, uint64_t seed, const char *text)
{
    printf("seed %" PRIu64 ": %s\n", seed, text);
    sum->failed++;
}

/* A template must give the words that the writer does. */
static bool writer_agrees(burin_context *working, const uint32_t *words, size_t count)
{
    uint32_t *first = malloc(count * sizeof *words);
    const size_t first_count = count;
    memcpy(first, words, count * sizeof *words);
    const bool agrees = burin_store_spirv(working, &words, &count) == BURIN_OK &&
                        count == first_count && memcmp(first, words, count * sizeof *words) == 0;
    free(first);
    return agrees;
}

static void check(tally *sum, uint64_t seed, const char *folder,
                  burin_context *const contexts[CONTEXTS])
{
    burin_context *original = contexts[0], *working = contexts[1], *reread = contexts[2];
    trial t = {.m = burin_module_of(original), .dice = seed};
    const uint32_t *words = NULL;
    size_t count = 0;
    make_shader(&t, seed);
    if (burin_store_spirv(original, &words, &count) != BURIN_OK) {
        fail(sum, seed, burin_context_message(original));
        return;
    }
    if (folder)
        save(folder, seed, words, count);
    const bool freezes = roll(&t.dice, 2);
    if (!specialise(&t, working, freezes, &words, &count)) {
        fail(sum, seed, burin_context_message(working));
        return;
    }
    if (burin_load_spirv(reread, words, count) != BURIN_OK) {
        fail(sum, seed, burin_context_message(reread));
        return;
    }
    const bool is_filled = burin_pass_context_of(working)->has_filled_template;
    sum->filled += is_filled && t.count;
    if (is_filled && !writer_agrees(working, words, count))
        fail(sum, seed, "the writer gives other words");
    const burin_verify_options how = {.equivalence = BURIN_SAME_FLOATS,
                                      .trials = TRIALS,
                                      .keeps_constants = !freezes,
                                      .fixed = t.values,
                                      .fixed_count = t.count};
    const burin_verdict verdict = burin_verify_modules(t.m, burin_module_of(reread), &how);
    if (verdict.answer == BURIN_DIFFERENT)
        fail(sum, seed, verdict.text);
    sum->checked += verdict.answer == BURIN_SAME;
}

int main(int count, char **arguments)
{
    const uint64_t seeds = count > 1 ? strtoull(arguments[1], NULL, 10) : USUAL_SEEDS;
    burin_context *const contexts[CONTEXTS] = {
        burin_context_create(NULL), burin_context_create(NULL), burin_context_create(NULL)};
    tally sum = {0};
    for (uint64_t seed = 0; seed < seeds; seed++)
        check(&sum, seed, count > 2 ? arguments[2] : NULL, contexts);
    for (uint32_t i = 0; i < CONTEXTS; i++)
        burin_context_destroy(contexts[i]);
    printf("%" PRIu64 " seeds: %u the same, %u failed, %u from templates\n", seeds, sum.checked,
           sum.failed, sum.filled);
    const bool has_tested_enough = sum.checked >= seeds / 2 && sum.filled >= seeds / 50;
    return !sum.failed && has_tested_enough ? EXIT_SUCCESS : EXIT_FAILURE;
}
