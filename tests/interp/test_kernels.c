/* The interpreter's fast paths give what its general ones do: for each kernel on edge and random
 * values, and for whole runs, in any floating-point environment. */
#include "../fold/host.h"
#include "interp/kernels.h"
#include "interp/verify/trial.h"
#include "ir/arith/meaning.h"
#include "pipeline/pipeline.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

#if defined(__SSE__)
#include <xmmintrin.h>
#endif

enum { BATCHES = 200, LANES = 32, CELLS = BURIN_MAX_ROWS * BURIN_MAX_ROWS, SEEDS = 16 };

static char **modules;

/* `sizes` are what the signature calls n, m and k. */
static uint8_t size_named(char name, const uint8_t sizes[3])
{
    if (name >= '1' && name <= '4')
        return (uint8_t)(name - '0');
    return name == 'n' ? sizes[0] : name == 'm' ? sizes[1] : name == 'k' ? sizes[2] : 1;
}

/* `widths` are what the signature calls w, and any that it leaves open. */
static burin_value value_for(const char *slot, const uint8_t sizes[3], const uint8_t widths[2])
{
    const uint8_t bits = slot[1] == 'h'   ? 16
                         : slot[1] == 's' ? 32
                         : slot[1] == 'd' ? 64
                                          : widths[slot[1] != 'w'];
    const burin_format format = *slot == 'f'   ? burin_ieee_format(bits < 16 ? 16 : bits)
                                : *slot == 'b' ? BURIN_BOOLEAN
                                               : (burin_format){bits, 0};
    return (burin_value){format, size_named(slot[2], sizes), size_named(slot[3], sizes), {{0}}};
}

/* Edges alone would leave few lanes of a matrix to the kernel. */
static uint64_t random_operand(burin_format format, bool favors_edges)
{
    if (!format.fraction_bits)
        return low_bits(favors_edges ? random_integer(format.bits) : random_bits() % 12,
                        format.bits);
    if (favors_edges)
        return random_float(format);
    const double scale = random_bits() % 2 ? 2 : 1234.567;
    const double real = ((double)(random_bits() % 4001) - 2000) / 1000 * scale;
    return encode(format, random_bits() % 4 ? real : round(real) / 2);
}

/* Returns whether the evaluator has rounded. */
static bool check_lane(burin_op op, const burin_batch *batch, burin_value *values, unsigned lane,
                       bool is_doubtful)
{
    uint64_t unknown = 0;
    for (unsigned i = 0; i < burin_operand_count(op); i++)
        for (unsigned k = 0; k < burin_kernel_size(batch->operands[i]); k++) {
            const burin_cell cell = burin_slot_cells(batch->operands[i], lane)[k];
            burin_value *operand = &values[i + 1];
            unknown |= cell.unknown;
            operand->components[k / operand->rows][k % operand->rows] = cell.bits;
        }
    assert_int_equal(unknown != 0, is_doubtful);
    const burin_eval_status outcome = burin_evaluate(op, values + 1, values, BURIN_TO_NEAREST_EVEN);
    for (unsigned k = 0; k < burin_kernel_size(batch->result); k++) {
        const burin_cell cell = burin_slot_cells(batch->result, lane)[k];
        const uint64_t expected = values->components[k / values->rows][k % values->rows];
        if (cell.bits != expected || cell.unknown || outcome.undefined || outcome.unspecified)
            fail_msg("%s of %#" PRIx64 ", %#" PRIx64 " gave %#" PRIx64 ", not %#" PRIx64,
                     burin_op_table[op].name, values[1].components[0][0],
                     values[2].components[0][0], cell.bits, expected);
    }
    return outcome.rounded;
}

/* Returns how many lanes the kernel took. */
static unsigned check_batch(burin_op op, bool has_any_width, bool favors_edges)
{
    const burin_kernel_row *row = &burin_kernels[op];
    const char *signature = burin_op_table[op].signature;
    const burin_precision precision = burin_meaning_of(op).precision;
    const unsigned choices = precision == BURIN_PRECISION_TRANSCENDENTAL ? 3 : 4;
    uint8_t sizes[3];
    uint8_t widths[2];
    for (unsigned i = 0; i < 3; i++)
        sizes[i] = (uint8_t)(2 + random_bits() % (BURIN_MAX_ROWS - 1));
    for (unsigned i = 0; i < 2; i++)
        widths[i] = (uint8_t)(has_any_width ? 8 << random_bits() % choices : 32);

    static burin_cell cells[1 + BURIN_MAX_OPERANDS][LANES * CELLS];
    burin_value values[1 + BURIN_MAX_OPERANDS] = {0};
    burin_register registers[1 + BURIN_MAX_OPERANDS];
    burin_batch batch = {0};
    bool tells_all = has_any_width && precision == BURIN_PRECISION_CORRECTLY_ROUNDED;
    for (size_t i = 0; i <= burin_operand_count(op); i++) {
        burin_value *value = &values[i];
        *value = value_for(signature + 4 * i, sizes, widths);
        if (row->is_componentwise)
            value->rows = value->columns = 1;
        const uint32_t size = (uint32_t)value->rows * value->columns;
        const bool is_constant = i && random_bits() % 8 == 0;
        registers[i] = (burin_register){cells[i], is_constant ? 0 : size, value->format,
                                        value->rows, value->columns};
        *(i ? &batch.operands[i - 1] : &batch.result) = &registers[i];
        tells_all &= value->format.bits < 64;
        for (uint32_t k = 0; k < LANES * size; k++)
            cells[i][k] =
                (burin_cell){random_operand(value->format, favors_edges), random_bits() % 256 == 0};
    }
    const uint64_t lanes = low_bits(random_bits() % 2 ? random_bits() : UINT64_MAX, LANES);
    burin_kernel_status status = {0};
    (has_any_width ? row->of_any_width : row->of_words)(&batch, 0, lanes, &status);
    burin_for_mask(lane, lanes & ~status.declined) {
        const bool is_rounded =
            check_lane(op, &batch, values, (unsigned)lane, status.doubtful >> lane & 1);
        if (status.rounded >> lane & 1 ? !is_rounded : is_rounded && tells_all)
            fail_msg("%s is wrong about rounding", burin_op_table[op].name);
    }
    return burin_count_lanes(lanes & ~status.declined);
}

static void check_kernel(burin_op op, bool has_any_width)
{
    unsigned taken = 0;
    for (unsigned i = 0; i < BATCHES; i++)
        taken += check_batch(op, has_any_width, i % 4 != 0);
    if (!taken)
        fail_msg("%s declines every lane", burin_op_table[op].name);
}

static void kernels_agree_with_the_evaluator(void **state)
{
    (void)state;
    if (!burin_host_has_ieee_floats())
        skip();
    assert_non_null(burin_kernels[BURIN_OP_FADD].of_words);
    assert_non_null(burin_kernels[BURIN_OP_PACK64].of_any_width);
    for (unsigned op = 0; op < BURIN_OP_COUNT; op++) {
        if (burin_kernels[op].of_words)
            check_kernel((burin_op)op, false);
        if (burin_kernels[op].of_any_width)
            check_kernel((burin_op)op, true);
    }
}

/* A kernel's result is rounded to 32 bits at most, which would hide most faults of these. */
static void doubles_agree_with_software(void **state)
{
    static uint64_t (*const functions[][2])(uint64_t) = {
        {burin_sine, burin_host_sine},
        {burin_cosine, burin_host_cosine},
        {burin_arctangent, burin_host_arctangent},
        {burin_power_of_two, burin_host_power_of_two},
        {burin_binary_log, burin_host_binary_log},
    };
    (void)state;
    if (!burin_host_has_ieee_floats())
        skip();
    for (unsigned i = 0; i < 100000; i++) {
        burin_float_state flags = {0};
        const uint64_t a = random_operand(BURIN_FLOAT64, i % 2);
        const uint64_t b = random_operand(BURIN_FLOAT64, i % 3 == 0);
        for (size_t k = 0; k < COUNT(functions); k++)
            assert_true(same_float(BURIN_FLOAT64, functions[k][0](a), functions[k][1](a)));

        /* An addend that cancels some of the product, or lies about its last bit. */
        const uint64_t product = burin_float_multiply(&flags, BURIN_FLOAT64, a, b);
        const uint64_t near = burin_float_scale(&flags, BURIN_FLOAT64, product ^ random_integer(54),
                                                random_bits() % 120 - 60);
        const uint64_t c = (i % 5 ? near : product) ^ random_bits() << 63;
        assert_true(same_float(BURIN_FLOAT64, burin_fuse_doubles(a, b, c),
                               burin_float_fused(&flags, BURIN_FLOAT64, a, b, c)));
    }
}

static void conversions_agree_with_software(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 100000; i++) {
        burin_float_state flags = {0};
        const uint64_t narrow = random_float(BURIN_FLOAT32);
        const uint64_t wide = burin_float_convert(&flags, BURIN_FLOAT64, BURIN_FLOAT32, narrow);
        assert_int_equal(burin_bits_of_double(burin_to_real(BURIN_F32, narrow)), wide);

        /* At, and on either side of, the quarters between two floats. */
        const uint64_t near = wide + (random_bits() % 4 << 27) + random_bits() % 3 - 1;
        assert_int_equal(burin_from_real(BURIN_F32, burin_double_of_bits(near)),
                         burin_float_convert(&flags, BURIN_FLOAT32, BURIN_FLOAT64, near));
    }
    for (uint64_t half = 0; half <= UINT16_MAX; half++) {
        burin_float_state flags = {0};
        const uint64_t wide = burin_float_convert(&flags, BURIN_FLOAT64, BURIN_FLOAT16, half);
        const uint64_t near = wide + (random_bits() % 4 << 40) + random_bits() % 3 - 1;
        assert_int_equal(burin_bits_of_double(burin_widen_half(half)), wide);
        assert_int_equal(burin_round_to_half(burin_double_of_bits(near)),
                         burin_float_convert(&flags, BURIN_FLOAT16, BURIN_FLOAT64, near));
    }
}

static void assert_same_traces(const burin_trace *a, const burin_trace *b)
{
    assert_int_equal(a->steps, b->steps);
    assert_int_equal(a->faults, b->faults);
    assert_int_equal(a->written.entries.count, b->written.entries.count);
    burin_for_items(i, a->written.entries) {
        const burin_entry *entry = &a->written.entries.items[i];
        const burin_entry *other = &b->written.entries.items[i];
        assert_int_equal(entry->address, other->address);
        assert_int_equal(entry->cell.bits, other->cell.bits);
        assert_int_equal(entry->cell.unknown, other->cell.unknown);
    }
}

static void disturb_modes(void)
{
    fesetround(FE_UPWARD);
#if defined(__SSE__)
    enum { FLUSHES_RESULTS = 0x8000, FLUSHES_OPERANDS = 0x40 };
    _mm_setcsr(_mm_getcsr() | FLUSHES_RESULTS | FLUSHES_OPERANDS);
#endif
    feclearexcept(FE_ALL_EXCEPT);
}

/* Returns how many entries it compared. */
static uint32_t compare_paths(burin_entry_shader shader, uint64_t seed)
{
    static const unsigned policies[] = {BURIN_UNDEF_CHOICES | BURIN_UNDEF_SPECIALS,
                                        BURIN_UNDEF_CHOICES, 0,
                                        BURIN_UNDEF_SPECIALS | BURIN_UNDEF_INEXACT};
    const burin_verify_options how = {.equivalence = BURIN_SAME_BITS};
    burin_report report = {0};
    burin_arena arena = {.allocator = shader.m->scratch->allocator, .report = &report};
    burin_trial trial = {.chains = {&shader, &shader}, .count = 1, .how = &how};
    burin_run_options options = {.max_steps = 100000,
                                 .undef_policy = policies[seed % COUNT(policies)],
                                 .jitter = seed >= 6 ? seed : 0,
                                 .has_slight_jitter = seed >= 13,
                                 .relaxes = seed == 5 || seed == 9};
    for (unsigned side = 0; side < 2; side++) {
        burin_report_clear(&report);
        burin_invent_inputs(&trial, &arena, seed);
        options.avoids_kernels = side == 0;
        if (side)
            disturb_modes();
        burin_interpret(&trial.inputs, &shader, 1, &options, &trial.traces[side]);
    }
    const bool kept_modes = fegetround() == FE_UPWARD && !fetestexcept(FE_ALL_EXCEPT);
    fesetenv(FE_DFL_ENV);
    assert_true(kept_modes);
    assert_same_traces(&trial.traces[0], &trial.traces[1]);
    burin_arena_destroy(&arena);
    return trial.traces[0].written.entries.count;
}

static void runs_agree_on_both_paths_in_any_mode(void **state)
{
    static uint32_t words[1 << 20];
    uint64_t compared = 0;
    (void)state;
    for (char **path = modules; *path; path++) {
        FILE *file = fopen(*path, "rb");
        assert_non_null(file);
        const size_t count = fread(words, sizeof *words, COUNT(words), file);
        fclose(file);
        burin_context *context = burin_context_create(NULL);
        assert_int_equal(burin_load_spirv(context, words, count), BURIN_OK);
        const burin_module *m = burin_module_of(context);
        burin_for_declarations(ref, m)
            for (uint64_t seed = 0; burin_op_of(m, ref) == BURIN_OP_ENTRY_POINT && seed < SEEDS;
                 seed++)
                compared += compare_paths((burin_entry_shader){m, ref, NULL}, seed);
        burin_context_destroy(context);
    }
    assert_true(compared > 1000);
}

static void other_modes_rule_out_the_hosts_floats(void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)state;
    for (size_t i = 0; i < COUNT(modes); i++) {
        fesetround(modes[i]);
        const bool is_usable = burin_host_has_ieee_floats();
        fesetround(FE_TONEAREST);
        assert_false(is_usable);
    }
}

/* The arguments are SPIR-V modules. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_with_the_evaluator),
        cmocka_unit_test(doubles_agree_with_software),
        cmocka_unit_test(conversions_agree_with_software),
        cmocka_unit_test(runs_agree_on_both_paths_in_any_mode),
        cmocka_unit_test(other_modes_rule_out_the_hosts_floats),
    };
    modules = argv + (argc > 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
