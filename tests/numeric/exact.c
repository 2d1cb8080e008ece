/* Holds lowered arithmetic to native C, on all pairs of edge values and on random ones.
 *
 *     exact_interpreter [RANDOM_CASES [SUITE]]    or exact_lavapipe */
#include "../fold/host.h"
#include "shader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_RANDOM_CASES = 600, MAX_EDGES = 40 };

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
    {"math", "u8", integer_operations, ALL_MATH, 0},
    {"math", "u32", integer_operations, ALL_MATH, 0},
    {"math", "u64", integer_operations, ALL_MATH, 0},
    {"math", "f16", math_operations, ALL_MATH, 0},
    {"math", "f32", math_operations, ALL_MATH, 0},
    {"math", "f64", math_operations, ALL_MATH, 0},
    {"math", "f32", packing_operations, ALL_MATH, 0},
};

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
    if (!lower_and_load(suite->type, op->code, t.result, suite->passes))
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
