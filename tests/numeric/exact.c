/* Holds lowered arithmetic to native C, on all pairs of edge values and on random ones.
 *
 *     exact_interpreter [RANDOM_CASES [SUITE]]    or exact_lavapipe */
#include "../fold/host.h"
#include "burin/target.h"
#include "machines.h"
#include "pipeline/pipeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_RANDOM_CASES = 600, MAX_EDGES = 40, LONGEST_TEXT = 4096 };

static const struct suite {
    const char *name, *type;
    const operation *operations;
    const char *passes; /* NULL for the target `portable`, without integer division. */
    unsigned tolerance; /* In units of the last place. */
} suites[] = {
    {"int64", "u64", integer_operations, NULL, 0},
    {"int64", "f32", float_operations, NULL, 0},
    {"bit-size", "u8", integer_operations, NULL, 0},
    {"bit-size", "u16", integer_operations, NULL, 0},
    {"bit-size", "f16", half_operations, NULL, 0},
    {"idiv", "u32", divisions, "lower-idiv", 0},
    {"idiv", "u16", divisions, "lower-idiv", 0},
    {"idiv", "u8", divisions, "lower-idiv", 0},
    {"idiv", "u8", divisions, "lower-idiv(halves)", 0},
    {"soft", "f64", double_operations, NULL, 0},
    {"newton", "f64", approximate_operations, "lower-fp64", 2},
};

static unsigned width_of(const char *type)
{
    return *type == 'b' ? 1 : (unsigned)strtoul(type + 1, NULL, 10);
}

static burin_format format_of(const char *type)
{
    const unsigned width = width_of(type);
    return width == 16 ? BURIN_FLOAT16 : width == 32 ? BURIN_FLOAT32 : BURIN_FLOAT64;
}

__attribute__((format(printf, 2, 3))) static void add(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), LONGEST_TEXT - strlen(text), format, arguments);
    va_end(arguments);
}

/* Operands and results have 64 bits in their buffers. */
static void write_shader(char *text, const char *type, const operation *op, const char *result)
{
    const char *last = strrchr(op->code, '\n');
    const int before = last ? (int)(last + 1 - op->code) : 0;
    const unsigned width = width_of(type);
    add(text,
        "entry_point GLCompute, @main, \"main\", @id\nexecution_mode @main, LocalSize(%d, 1, 1)\n"
        "$P = struct { %s, %s }\n$E = struct { %s, u32 }\n"
        "$Row = array<u64, 4> [ArrayStride(8)]\n$Rows = runtime_array<$Row> [ArrayStride(32)]\n"
        "$List = runtime_array<u64> [ArrayStride(8)]\n$In = struct [Block] { $Rows [Offset(0)] }\n"
        "$Out = struct [Block] { $List [Offset(0)] }\n"
        "@in: ptr<StorageBuffer, $In> = var [DescriptorSet(0), Binding(0)]\n"
        "@out: ptr<StorageBuffer, $Out> = var [DescriptorSet(0), Binding(1)]\n"
        "@id: ptr<Input, u32> = var [BuiltIn(LocalInvocationIndex)]\n"
        "func @main() {\n%%i = load @id\n",
        BATCH, type, type, type);
    for (int i = 0, c = 'a'; i < MAX_OPERANDS; i++, c++)
        add(text,
            "%%%c1 = deref @in, 0, %%i, %d\n%%%c2 = load %%%c1\n%%%c3: u%u = %s %%%c2\n%%%c: %s = "
            "%s %%%c3\n",
            c, i, c, c, c, width, width < 64 ? "u2u" : "copy", c, c, type,
            *type == 'f' ? "bitcast" : "copy", c);
    add(text, "%.*s%%r: %s = %s\n", before, op->code, result, op->code + before);
    if (*result == 'b')
        add(text, "%%r2: u64 = select %%r, 1, 0\n");
    else
        add(text, "%%r1: u%u = %s %%r\n%%r2: u64 = %s %%r1\n", width_of(result),
            *result == 'f' ? "bitcast" : "copy", width_of(result) < 64 ? "u2u" : "copy");
    add(text, "%%r3 = deref @out, 0, %%i\nstore %%r3, %%r2\n}\n");
}

static bool prepare(const struct suite *suite, const operation *op, const char *result)
{
    char text[LONGEST_TEXT] = "";
    write_shader(text, suite->type, op, result);
    burin_context *context = burin_context_create(NULL);
    burin_options *options = burin_options_create(NULL);
    burin_target *target = NULL;
    burin_target_create(NULL, "portable", &target);
    burin_target_set(target, "integer_division", "off");
    burin_options_set_target(options, suite->passes ? NULL : target);
    burin_options_set_passes(options, suite->passes);
    burin_options_set(options, BURIN_OPTION_EXACT_FLOATS, true);
    const uint32_t *words = NULL;
    size_t count = 0;
    const bool is_lowered = burin_load_text(context, text, strlen(text)) == BURIN_OK &&
                            burin_transform(context, options, NULL) == BURIN_OK &&
                            burin_store_spirv(context, &words, &count) == BURIN_OK;
    if (is_lowered)
        load_shader(words, count);
    else
        printf("%s: %s\n", op->code, burin_context_message(context));
    burin_target_destroy(target);
    burin_options_destroy(options);
    burin_context_destroy(context);
    return is_lowered;
}

static unsigned find_edges(const char *type, uint64_t *edges)
{
    const unsigned width = width_of(type);
    const unsigned fraction = format_of(type).fraction_bits;
    const uint64_t top = UINT64_C(1) << (width - 1);
    const uint64_t half = UINT64_C(1) << width / 2;
    const uint64_t unit = UINT64_C(1) << fraction;
    const uint64_t one = encode(format_of(type), 1.0);
    const uint64_t integers[] = {
        0,       1,          2,        3,        7,    31,       32,
        33,      63,         half / 2, half - 1, half, half + 1, (1 << 24) + 1,
        top / 2, top - half, top - 2,  top - 1};
    const uint64_t floats[] = {0,
                               1,
                               3,
                               unit - 1,
                               unit,
                               unit + 1,
                               one - unit,
                               one - 1,
                               one,
                               one + 1,
                               one + unit / 2,
                               one + unit + unit / 4,
                               one + fraction * unit,
                               top - 2 * unit,
                               top - unit - 1,
                               top - unit,
                               top - unit / 2,
                               top - unit + 1};
    unsigned count = 0;
    for (size_t i = 0; i < COUNT(integers); i++) {
        edges[count++] = low_bits(*type == 'f' ? floats[i] : integers[i], width);
        edges[count++] = low_bits(*type == 'f' ? floats[i] | top : ~integers[i], width);
    }
    return count;
}

typedef struct trial {
    const struct suite *suite;
    const operation *op;
    const char *result;
    uint64_t operands[BATCH][MAX_OPERANDS];
    uint64_t expected[BATCH];
    unsigned count;
    uint64_t checked, failures;
} trial;

static bool agree(const trial *t, uint64_t found, uint64_t expected)
{
    const uint64_t distance = found > expected ? found - expected : expected - found;
    if (*t->result != 'f' || found != low_bits(found, width_of(t->result)))
        return !distance;
    return distance <= t->suite->tolerance || same_float(format_of(t->result), found, expected);
}

static void flush(trial *t)
{
    uint64_t results[BATCH] = {0};
    for (unsigned i = t->count; t->count && i < BATCH; i++)
        memcpy(t->operands[i], t->operands[0], sizeof *t->operands);
    if (t->count)
        run_batch(t->operands, results);
    for (unsigned i = 0; i < t->count; i++, t->checked++)
        if (!agree(t, results[i], t->expected[i]) && t->failures++ < 3)
            printf("%s %s of %" PRIx64 ", %" PRIx64 ", %" PRIx64 " gives %" PRIx64 ", not %" PRIx64
                   "\n",
                   t->suite->type, t->op->code, t->operands[i][0], t->operands[i][1],
                   t->operands[i][2], results[i], t->expected[i]);
    t->count = 0;
}

static uint64_t random_operand(const char *type)
{
    const unsigned width = width_of(type);
    if (*type == 'f')
        return random_float(format_of(type));
    return random_bits() % 2 ? random_integer(width)
                             : low_bits(random_bits(), width) >> random_bits() % width;
}

/* Operands beyond the first two are random. */
static void try(trial *t, uint64_t a, uint64_t b)
{
    uint64_t *x = t->operands[t->count];
    uint64_t result = 0;
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        x[i] = i == 0 ? a : i == 1 ? b : random_operand(t->suite->type);
    if (!t->op->compute(width_of(t->suite->type), x, &result))
        return;
    t->expected[t->count++] = low_bits(result, width_of(t->result));
    if (t->count == BATCH)
        flush(t);
}

static bool check(const struct suite *suite, const operation *op, unsigned long random_cases,
                  uint64_t *checked)
{
    trial t = {.suite = suite, .op = op, .result = op->result ? op->result : suite->type};
    uint64_t edges[MAX_EDGES];
    const unsigned count = find_edges(suite->type, edges);
    if (!prepare(suite, op, t.result))
        return false;
    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < (op->operand_count > 1 ? count : 1); k++)
            try(&t, edges[i], edges[k]);
    for (unsigned long i = 0; i < random_cases; i++) {
        const uint64_t a = random_operand(suite->type);
        try(&t, a, random_operand(suite->type));
    }
    flush(&t);
    *checked += t.checked;
    return t.checked && !t.failures;
}

int main(int count, char **arguments)
{
    const unsigned long random_cases =
        count > 1 ? strtoul(arguments[1], NULL, 10) : USUAL_RANDOM_CASES;
    unsigned failures = 0;
    uint64_t checked = 0;
    for (const struct suite *suite = suites; suite < suites + COUNT(suites); suite++)
        for (const operation *op = suite->operations; op->code; op++)
            if (count < 3 || strcmp(arguments[2], suite->name) == 0)
                failures += !check(suite, op, random_cases, &checked);
    printf("%" PRIu64 " results checked; %u operations failed\n", checked, failures);
    return failures || !checked ? EXIT_FAILURE : EXIT_SUCCESS;
}
