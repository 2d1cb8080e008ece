/* Samples and gathers, of any texture but a cube. An implicit level of detail is 0. Their operands
 * start with the texture, the sampler, four coordinates and the offsets. */
#include "executor.h"
#include "opcodes.h"

#include <math.h>
#include <string.h>

enum { COORDINATES = 2, OFFSETS = 6, GATHER_CHANNEL = 8, EXTRA = 9 };

typedef struct lookup {
    const call *c;
    const resource *texture;
    const json_t *sampler;
    bool compares;
} lookup;

static double real_arg(const lookup *l, unsigned i)
{
    return to_real(32, l->c->args[i]);
}

static bool sampler_has(const lookup *l, const char *key, const char *value)
{
    const char *given = json_string_value(json_object_get(l->sampler, key));
    return given && strcmp(given, value) == 0;
}

static double clamp(double x, double count)
{
    return fmax(fmin(x, count - 1), 0);
}

static uint32_t wrap(const lookup *l, double x, double size)
{
    const double period = sampler_has(l, "wrap", "mirror-repeat") ? 2 * size : size;
    if (!sampler_has(l, "wrap", "clamp-to-edge")) {
        x -= period * floor(x / period);
        x = x < size ? x : period - 1 - x;
    }
    return (uint32_t)clamp(x, size);
}

/* Returns a texel of the footprint and its weight. `corner` has a bit for each axis. */
static const uint32_t *find_corner(const lookup *l, uint32_t level, bool is_linear, unsigned corner,
                                   double *weight)
{
    static const uint32_t nothing[CHANNELS];
    const resource *t = l->texture;
    uint32_t at[AXES] = {0};
    for (unsigned axis = 0; axis < axes_of(t); axis++) {
        const double size = level_size(t, axis, level);
        const double x = real_arg(l, COORDINATES + axis) * size - (is_linear ? 0.5 : 0);
        const unsigned step = corner >> axis & 1;
        at[axis] = wrap(l, floor(x) + step + (int32_t)l->c->args[OFFSETS + axis], size);
        if (is_linear)
            *weight *= step ? x - floor(x) : 1 - (x - floor(x));
    }
    if (is_arrayed(t))
        at[2] = (uint32_t)clamp(rint(real_arg(l, COORDINATES + axes_of(t))), t->size[2]);
    const uint32_t *texel = find_texel(t, at, level);
    return texel ? texel : nothing;
}

static uint64_t read_channel(const lookup *l, const uint32_t *texel, uint64_t channel)
{
    if (!l->compares)
        return texel[channel % CHANNELS];
    const bool is_greater = real_arg(l, EXTRA) > to_real(32, texel[0]);
    return from_real(32, is_greater == sampler_has(l, "compare", "greater"));
}

static void gather(const lookup *l)
{
    static const unsigned corners[CHANNELS] = {2, 3, 1, 0};
    double weight = 1;
    for (unsigned i = 0; i < CHANNELS; i++)
        l->c->results[i] = read_channel(l, find_corner(l, 0, true, corners[i], &weight),
                                        l->c->args[GATHER_CHANNEL]);
}

static double filter(const lookup *l, uint32_t level, unsigned channel)
{
    double sum = 0;
    for (unsigned corner = 0; corner < 1U << axes_of(l->texture); corner++) {
        double weight = 1;
        const uint32_t *texel = find_corner(l, level, true, corner, &weight);
        sum += weight * to_real(32, read_channel(l, texel, channel));
    }
    return sum;
}

static void sample(const lookup *l, double lod)
{
    lod = clamp(lod, l->texture->levels);
    const uint32_t below = (uint32_t)lod, above = (uint32_t)ceil(lod);
    double weight = 1;
    for (unsigned i = 0; i < CHANNELS; i++) {
        const double low = filter(l, below, i), high = filter(l, above, i);
        const uint32_t *nearest =
            find_corner(l, lod - below > 0.5 ? above : below, false, 0, &weight);
        l->c->results[i] = l->c->type.is_float && sampler_has(l, "filter", "linear")
                               ? from_real(32, low + (high - low) * (lod - below))
                               : read_channel(l, nearest, i);
    }
}

bool run_sampling(const call *c)
{
    const unsigned op = c->opcode;
    const bool compares = op == SAMPLE_CMP || op == SAMPLE_CMP_LEVEL_ZERO ||
                          op == SAMPLE_CMP_LEVEL || op == TEXTURE_GATHER_CMP;
    if (!compares && op != SAMPLE && op != SAMPLE_BIAS && op != SAMPLE_LEVEL &&
        op != TEXTURE_GATHER)
        return false;
    const lookup l = {c, resource_of(c->args[0]), resource_of(c->args[1])->description, compares};
    if (l.texture->kind == TEXTURE_CUBE || l.texture->kind == TEXTURE_CUBE_ARRAY)
        unsupported("a cube");
    if (c->type.bits != 32)
        unsupported("a texel that is not 32 bits wide");
    if (op == TEXTURE_GATHER || op == TEXTURE_GATHER_CMP)
        gather(&l);
    else if (op == SAMPLE_BIAS || op == SAMPLE_LEVEL || op == SAMPLE_CMP_LEVEL)
        sample(&l, real_arg(&l, EXTRA + compares));
    else
        sample(&l, 0);
    return true;
}
