/* Holds the functions that lower-math approximates to libm's doubles, and prints the worst errors.
 *
 *     precision_interpreter [SAMPLES]    or precision_lavapipe
 *
 * It tries SAMPLES evenly spaced encodings of each width, so 65536 or more tries every half. */
#include "shader.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SAMPLES = 1500 };

static double quotient(double a, double b)
{
    return a / b;
}

static double radians(double a)
{
    return a * (atan(1) / 45);
}

static double degrees(double a)
{
    return a * (45 / atan(1));
}

/* An error is at most `ulps` + `slope` * |x| units in the last place, where x is the exponential's
 * argument. That is Vulkan's own bound or a tighter one: where Vulkan's is inherited from a
 * formula, that formula's operations add up to at least as much. It holds near the function's zeros
 * too, where Vulkan's is absolute. */
static const struct function {
    const char *code;
    double (*unary)(double), (*binary)(double, double);
    double ulps, slope;
} functions[] = {
    {"tan %a", tan, NULL, 3, 0},           {"asin %a", asin, NULL, 3, 0},
    {"acos %a", acos, NULL, 3, 0},         {"atan %a", atan, NULL, 3, 0},
    {"atan2 %a, %b", NULL, atan2, 4, 0},   {"sinh %a", sinh, NULL, 3, 2},
    {"cosh %a", cosh, NULL, 3, 2},         {"tanh %a", tanh, NULL, 3, 0},
    {"asinh %a", asinh, NULL, 3, 0},       {"acosh %a", acosh, NULL, 3, 0},
    {"atanh %a", atanh, NULL, 3, 0},       {"exp %a", exp, NULL, 3, 2},
    {"log %a", log, NULL, 3, 0},           {"pow %a, %b", NULL, pow, 3, 2},
    {"sqrt %a", sqrt, NULL, 2, 0},         {"fdiv %a, %b", NULL, quotient, 2.5, 0},
    {"radians %a", radians, NULL, 1.5, 0}, {"degrees %a", degrees, NULL, 1.5, 0},
};

typedef struct trial {
    const struct function *f;
    const char *type;
    burin_format format;
    uint64_t operands[BATCH][MAX_OPERANDS];
    unsigned count;
    uint64_t checked, failures;
    double worst, worst_at;
} trial;

static double least_normal(const trial *t)
{
    return width_of(t->type) == 16 ? 0x1p-14 : 0x1p-126;
}

static bool is_denormal(const trial *t, double x)
{
    return x != 0 && fabs(x) < least_normal(t);
}

static double reference(const trial *t, double a, double b)
{
    return t->f->unary ? t->f->unary(a) : t->f->binary(a, b);
}

/* Where SPIR-V defines no result, or Vulkan lets the device's own operation give any. */
static bool is_excused(const trial *t, double a, double b)
{
    const struct function *f = t->f;
    const double exact = reference(t, a, b);
    if (isnan(a) || isnan(b) || isnan(exact))
        return true;
    if (!is_interpreter && (is_denormal(t, a) || is_denormal(t, b) || is_denormal(t, exact)))
        return true;
    if (f->binary == quotient)
        return b == 0 || is_denormal(t, b) || fabs(b) > 0x1p126;
    if (f->binary == pow)
        return signbit(a) || (a == 0 && b <= 0) || isinf(a) || isinf(b);
    if (f->unary == tan)
        return fabs(a) > (is_interpreter ? 0x1p40 : 1);
    return (f->unary == log && a == 0) || (f->unary == atanh && fabs(a) == 1);
}

static double bound(const trial *t, double a, double b)
{
    /* Halves are computed as floats, except in a mere product. */
    if (width_of(t->type) == 16 && t->f->unary != radians && t->f->unary != degrees)
        return 1;
    const double x = t->f->binary == pow && a != 0 ? b * log2(a) : a;
    const double relative = t->f->ulps + (t->f->slope != 0 ? t->f->slope * fabs(x) : 0);
    if (is_interpreter || a < 0.5 || a > 2 || a == 1)
        return relative;
    /* Here Vulkan lets a device's own log2 be out by 2^-21. */
    return t->f->unary == log    ? ldexp(1, 2 - ilogb(log(a)))
           : t->f->binary == pow ? relative + 0x1p24 * (exp2(fabs(b) * 0x1p-21) - 1)
                                 : relative;
}

/* In units of the last place. An infinity counts as the power of 2 beyond the greatest number, and
 * a zero of the wrong sign is wrong. */
static double error_of(const trial *t, double found, double exact)
{
    if (isnan(found) || (exact == 0 && (found != 0 || !signbit(found) != !signbit(exact))))
        return INFINITY;
    const double end = 4 / least_normal(t);
    exact = fmax(fmin(exact, end), -end);
    const int power = ilogb(fmin(fmax(fabs(exact), least_normal(t)), end / 2));
    return ldexp(fabs(fmax(fmin(found, end), -end) - exact), (int)t->format.fraction_bits - power);
}

static void flush(trial *t)
{
    uint64_t results[BATCH] = {0};
    run_batch(t->operands, results);
    for (unsigned i = 0; i < t->count; i++, t->checked++) {
        const double a = decode(t->format, t->operands[i][0]);
        const double b = decode(t->format, t->operands[i][1]);
        const double found = results[i] >> 32 ? NAN : decode(t->format, results[i]);
        const double error = error_of(t, found, reference(t, a, b));
        if (error > t->worst) {
            t->worst = error;
            t->worst_at = a;
        }
        if ((isinf(error) || error > bound(t, a, b)) && t->failures++ < 3)
            printf("%s %s of %.9g, %.9g gives %.9g, not %.9g\n", t->type, t->f->code, a, b, found,
                   reference(t, a, b));
    }
    t->count = 0;
}

static void try(trial *t, uint64_t a, uint64_t b)
{
    b = t->f->binary ? b : 0;
    if (is_excused(t, decode(t->format, a), decode(t->format, b)))
        return;
    t->operands[t->count][0] = a;
    t->operands[t->count][1] = b;
    if (++t->count == BATCH)
        flush(t);
}

/* The ends of the range, the points where an expansion changes its formula, and their neighbours.
 */
static void try_edges(trial *t)
{
    static const double edges[] = {0,  0x1p-126, 0.25,  0.5,    0.55,    0.75,           1,       2,
                                   89, 0x1p24,   65504, 0x1p32, 0x1p127, 0x1.fffffep127, INFINITY};
    const uint64_t sign = UINT64_C(1) << (width_of(t->type) - 1);
    for (size_t i = 0; i < 6 * COUNT(edges); i++)
        for (size_t k = 0; k < (t->f->binary ? 2 * COUNT(edges) : 1); k++)
            try(t, ((encode(t->format, edges[i / 6]) + i % 3 - 1) & (sign - 1)) | i / 3 % 2 * sign,
                encode(t->format, edges[k / 2]) | k % 2 * sign);
}

/* Most encodings are huge or tiny, so as many numbers again are modest. */
static bool check(const struct function *f, const char *type, uint64_t samples)
{
    trial t = {.f = f, .type = type, .format = format_of(type)};
    const uint64_t encodings = UINT64_C(1) << width_of(type);
    const uint64_t stride = encodings / samples | 1;
    if (!lower_and_load(type, f->code, type, ALL_MATH))
        return false;
    try_edges(&t);
    for (uint64_t a = 0; a < encodings; a += stride) {
        const double unit = ldexp((double)(random_bits() >> 11), -52) - 1;
        const double other = ldexp((double)(random_bits() >> 11), -50) - 4;
        try(&t, a, random_float(t.format));
        try(&t, encode(t.format, a % 4 ? unit * (double)(a % 4) : unit * 90),
            encode(t.format, other));
    }
    flush(&t);
    printf("%s %-14s %9" PRIu64 " results, at worst %6.2f ulp, at %.9g\n", type, f->code, t.checked,
           t.worst, t.worst_at);
    return t.checked && !t.failures;
}

int main(int count, char **arguments)
{
    const uint64_t samples = count > 1 ? strtoull(arguments[1], NULL, 10) : USUAL_SAMPLES;
    unsigned failures = !samples;
    for (size_t i = 0; samples && i < 2 * COUNT(functions); i++)
        failures += !check(&functions[i / 2], i % 2 ? "f32" : "f16", samples);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
