/* Does in the shader what a sampler's Y'CbCr conversion would: samples each plane, swizzles,
 * expands the range and changes the colour model, as Vulkan defines them. The binding becomes an
 * array that holds each image's planes in turn, with ordinary samplers. A query is of the first
 * plane. */
#include "ir/capabilities.h"
#include "passes/lower/access.h"
#include "passes/lower/gradients.h"
#include "passes/lower/site.h"
#include "passes/passes.h"

/* In the order of the options' names. */
enum { RGB, IDENTITY, BT709, BT601, BT2020 };
enum { R, G, B, A, ZERO, ONE };
enum { FULL_CHROMA, HALF_WIDTH, HALF_BOTH };
enum { MIDPOINT, COSITED };

enum { COORDINATE = 2, IMAGE_DIM = 1, IMAGE_ARRAYED = 3, DIM_2D = 1, MIN_BITS = 8, MAX_BITS = 16 };

#define WEIGHTS(red, blue)                                                                         \
    {                                                                                              \
        (float)(2 - 2 * (red)), (float)(2 - 2 * (blue)),                                           \
            (float)((2 * (red)-2) * (red) / (1 - (red) - (blue))),                                 \
            (float)((2 * (blue)-2) * (blue) / (1 - (red) - (blue)))                                \
    }

static const struct {
    float cr_in_red, cb_in_blue, cr_in_green, cb_in_green;
} models[] = {[BT709] = WEIGHTS(0.2126, 0.0722),
              [BT601] = WEIGHTS(0.299, 0.114),
              [BT2020] = WEIGHTS(0.2627, 0.0593)};

typedef struct conversion {
    burin_module *m;
    uint32_t planes, model, bits;
    bool is_narrow;
    bool is_cosited[2]; /* And subsampled, along x and y. */
    uint32_t swizzle[4];
    burin_ref var, replacement;
} conversion;

static burin_ref real_type(burin_module *m)
{
    return burin_scalar_type(m, BURIN_CLASS_FLOAT, 32);
}

static burin_ref with_number(const burin_site *s, burin_op op, burin_ref value, float number)
{
    return burin_site_math(s, op, value, burin_float_constant(s->m, real_type(s->m), number));
}

static bool is_query(burin_op op)
{
    return op == BURIN_OP_IMAGE_QUERY_SIZE_LOD || op == BURIN_OP_IMAGE_QUERY_LEVELS ||
           op == BURIN_OP_IMAGE_QUERY_LOD;
}

static bool is_colour_sample(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_IMAGE_SAMPLE_IMPLICIT_LOD && op != BURIN_OP_IMAGE_SAMPLE_EXPLICIT_LOD &&
        op != BURIN_OP_IMAGE_SAMPLE_PROJ_IMPLICIT_LOD &&
        op != BURIN_OP_IMAGE_SAMPLE_PROJ_EXPLICIT_LOD)
        return false;
    const burin_type_info texel = burin_value_info(m, ref);
    const burin_type_info place = burin_value_info(m, burin_arg(m, ref, COORDINATE));
    return texel.kind == BURIN_CLASS_FLOAT && texel.bits == 32 && texel.rows == 4 &&
           !texel.columns && place.kind == BURIN_CLASS_FLOAT && place.bits == 32 &&
           place.rows >= 2 + burin_is_projective(op) && !place.columns;
}

/* A link's mark says whether it comes from the variable. */
static bool uses_image(const conversion *c, burin_ref ref)
{
    burin_for_args(arg, c->m, ref)
        if (*arg == c->var || (burin_is_link(c->m, *arg) && burin_at(c->m, *arg)->mark))
            return !burin_is(c->m, ref, BURIN_IS_DEBUG);
    return false;
}

static bool is_other_use(void *state, burin_ref ref)
{
    const conversion *c = state;
    const burin_op op = burin_op_of(c->m, ref);
    const bool uses = uses_image(c, ref);
    burin_at(c->m, ref)->mark = uses;
    if (burin_is_link(c->m, ref))
        return uses && op != BURIN_OP_DEREF && op != BURIN_OP_LOAD && op != BURIN_OP_COPY &&
               op != BURIN_OP_IMAGE;
    return uses && !is_query(op) && !is_colour_sample(c->m, ref);
}

/* The sampled image of one plane of the image that `ref` uses. */
static burin_ref load_plane(const conversion *c, const burin_site *s, burin_ref ref, uint32_t plane)
{
    burin_module *m = c->m;
    burin_ref index = 0;
    for (burin_ref link = burin_arg(m, ref, 0); link != c->var; link = burin_arg(m, link, 0))
        if (burin_op_of(m, link) == BURIN_OP_DEREF && burin_arg_count(m, link) > 1)
            index = burin_arg(m, link, 1);
    if (!index && c->planes == 1)
        return burin_site_load(s, c->replacement);
    uint32_t known = 0;
    if (!index || burin_known_index(m, index, &known))
        return burin_site_load(
            s, burin_emit_member_pointer(m, s->before, c->replacement, known * c->planes + plane));
    const burin_ref type = burin_type_of(m, index);
    index = burin_site_math(s, BURIN_OP_IMUL, index, burin_const(m, type, c->planes));
    index = burin_site_math(s, BURIN_OP_IADD, index, burin_const(m, type, plane));
    const burin_ref pointer = burin_emit_member_pointer(m, s->before, c->replacement, 0);
    burin_set_arg(m, pointer, 1, index);
    return burin_site_load(s, pointer);
}

static burin_ref image_in(const burin_site *s, burin_ref sampled)
{
    return burin_site_op(s, BURIN_OP_IMAGE, burin_arg(s->m, burin_type_of(s->m, sampled), 0),
                         sampled, 0);
}

/* A cosited chroma sample lies a quarter of its own texel short of that texel's centre. */
static burin_ref chroma_place(const conversion *c, const burin_site *s, burin_ref plane)
{
    burin_module *m = c->m;
    const burin_ref sample = s->before;
    const burin_ref place = burin_arg(m, sample, COORDINATE);
    if (!c->is_cosited[0] && !c->is_cosited[1])
        return place;
    burin_require_capability(m, BURIN_CAPABILITY_IMAGE_QUERY);
    const bool is_arrayed = burin_literal_arg(m, burin_image_type_of(m, sample), IMAGE_ARRAYED);
    const burin_ref type =
        burin_vector_type(m, burin_scalar_type(m, BURIN_CLASS_UINT, 32), 2U + is_arrayed);
    const burin_ref level = burin_const_u32(m, 0);
    const burin_ref size =
        burin_site_op(s, BURIN_OP_IMAGE_QUERY_SIZE_LOD, type, image_in(s, plane), level);
    burin_ref parts[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_value_info(m, place).rows;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = burin_site_part(s, place, i);
    const burin_ref quarter = burin_is_projective(burin_op_of(m, sample))
                                  ? with_number(s, BURIN_OP_FMUL, parts[2], 0.25F)
                                  : burin_float_constant(m, real_type(m), 0.25F);
    for (uint32_t i = 0; i < 2; i++) {
        if (!c->is_cosited[i])
            continue;
        const burin_ref real = real_type(m);
        const burin_ref side = burin_site_op(s, BURIN_OP_U2F, real, burin_site_part(s, size, i), 0);
        parts[i] = burin_site_math(s, BURIN_OP_FADD, parts[i],
                                   burin_site_math(s, BURIN_OP_FDIV, quarter, side));
    }
    return burin_site_join(s, burin_type_of(m, place), parts, count);
}

/* Gives the channels R to ONE. Luma is green, Cb blue and Cr red. */
static void sample_planes(const conversion *c, const burin_site *s, burin_ref *channels)
{
    burin_module *m = c->m;
    burin_ref texels[3] = {0};
    burin_ref place = burin_arg(m, s->before, COORDINATE);
    for (uint32_t i = 0; i < c->planes && !burin_failed(m); i++) {
        const burin_ref plane = load_plane(c, s, s->before, i);
        place = i == 1 ? chroma_place(c, s, plane) : place;
        texels[i] = burin_duplicate(m, s->before);
        burin_at(m, texels[i])->name = 0;
        burin_set_arg(m, texels[i], 0, plane);
        burin_set_arg(m, texels[i], 1, plane);
        burin_set_arg(m, texels[i], COORDINATE, place);
        burin_insert_before(m, texels[i], s->before);
    }
    channels[ZERO] = burin_float_constant(m, real_type(m), 0);
    channels[ONE] = channels[A] = burin_float_constant(m, real_type(m), 1);
    if (c->planes == 1) {
        for (uint32_t i = R; i <= A; i++)
            channels[i] = burin_site_part(s, texels[0], i);
        return;
    }
    channels[G] = burin_site_part(s, texels[0], 0);
    channels[B] = burin_site_part(s, texels[1], 0);
    channels[R] = burin_site_part(s, texels[c->planes - 1], c->planes == 2);
}

static burin_ref expand_range(const conversion *c, const burin_site *s, burin_ref value,
                              bool is_luma)
{
    if (is_luma && !c->is_narrow)
        return value;
    const float most = (float)((UINT32_C(1) << c->bits) - 1);
    const float unit = (float)(UINT32_C(1) << (c->bits - MIN_BITS));
    const float span = is_luma ? 219 * unit : 224 * unit;
    value = with_number(s, BURIN_OP_FMUL, value, most);
    value = with_number(s, BURIN_OP_FSUB, value, is_luma ? 16 * unit : 128 * unit);
    return with_number(s, BURIN_OP_FDIV, value, c->is_narrow ? span : most);
}

static burin_ref add_share(const burin_site *s, burin_ref total, burin_ref value, float weight)
{
    return burin_site_math(s, BURIN_OP_FADD, total, with_number(s, BURIN_OP_FMUL, value, weight));
}

static burin_ref convert(const conversion *c, const burin_site *s)
{
    burin_ref channels[ONE + 1];
    burin_ref colour[A + 1];
    sample_planes(c, s, channels);
    for (uint32_t i = R; i <= A; i++) {
        colour[i] = channels[c->swizzle[i]];
        if (i != A && c->model != RGB)
            colour[i] = expand_range(c, s, colour[i], i == G);
    }
    if (c->model > IDENTITY) {
        const burin_ref luma = colour[G];
        colour[G] = add_share(s, luma, colour[B], models[c->model].cb_in_green);
        colour[G] = add_share(s, colour[G], colour[R], models[c->model].cr_in_green);
        colour[R] = add_share(s, luma, colour[R], models[c->model].cr_in_red);
        colour[B] = add_share(s, luma, colour[B], models[c->model].cb_in_blue);
    }
    return burin_site_join(s, burin_type_of(s->m, s->before), colour, A + 1);
}

static bool lower_use(void *state, burin_ref ref)
{
    const conversion *c = state;
    burin_module *m = c->m;
    if (burin_is_link(m, ref) || !uses_image(c, ref))
        return false;
    /* Sixteen bits of range would be lost at relaxed precision. */
    const burin_site site = burin_site_before(m, ref);
    if (!is_query(burin_op_of(m, ref))) {
        burin_replace_keeping_name(m, ref, convert(c, &site));
        return true;
    }
    const burin_ref plane = load_plane(c, &site, ref, 0);
    const bool has_sampler = burin_is(m, ref, BURIN_IS_TEXTURE);
    burin_set_arg(m, ref, 0, has_sampler ? plane : image_in(&site, plane));
    if (has_sampler)
        burin_set_arg(m, ref, 1, plane);
    return true;
}

static bool has_number(const burin_module *m, burin_ref var, uint32_t decoration, uint32_t number)
{
    const burin_ref note = burin_find_decoration(m, var, decoration);
    return note && !burin_is_member_decoration(m, note) && burin_literal_arg(m, note, 2) == number;
}

/* How many images it holds; 0 unless they are combined with samplers and have two dimensions. */
static uint32_t count_images(const burin_module *m, burin_ref var)
{
    burin_ref type = burin_pointee_of(m, var);
    uint32_t count = 1;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY) {
        count = burin_member_count(m, type);
        type = burin_arg(m, type, 0);
    }
    const bool fits = burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE &&
                      burin_literal_arg(m, burin_arg(m, type, 0), IMAGE_DIM) == DIM_2D &&
                      burin_storage_of(m, var) == BURIN_STORAGE_CLASS_UNIFORM_CONSTANT;
    return fits && count <= INT32_MAX / 3 ? count : 0;
}

static void lower_variable(conversion *c)
{
    burin_module *m = c->m;
    burin_ref type = burin_pointee_of(m, c->var);
    if (c->planes > 1) {
        const burin_ref length = burin_const_u32(m, count_images(m, c->var) * c->planes);
        type = burin_array_type(m, burin_without_arrays(m, type), length);
    }
    type = burin_pointer_type(m, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT, type);
    c->replacement = burin_duplicate(m, c->var);
    burin_at(m, c->replacement)->type = type;
    burin_declare(m, c->replacement, c->var);
    burin_list_beside(m, c->replacement, c->var);
    /* Marks the links again, for this variable. */
    burin_lower_each(m, is_other_use, c);
    burin_lower_each(m, lower_use, c);
}

static const char *read_options(conversion *c, const burin_lower_ycbcr_options *options)
{
    const uint32_t swizzle[] = {options->r, options->g, options->b, options->a};
    const uint32_t chroma = options->chroma;
    c->planes = 1 + options->planes;
    c->model = options->model;
    c->bits = options->bits;
    c->is_narrow = options->range;
    c->is_cosited[0] = chroma >= HALF_WIDTH && options->x_siting == COSITED;
    c->is_cosited[1] = chroma == HALF_BOTH && options->y_siting == COSITED;
    for (uint32_t i = R; i <= A; i++)
        c->swizzle[i] = swizzle[i];
    if (c->model == BURIN_OMITTED || options->binding == BURIN_OMITTED)
        return "a binding and a model, such as binding=0,model=bt709";
    return c->bits < MIN_BITS || c->bits > MAX_BITS ? "from 8 to 16 bits" : NULL;
}

bool burin_lower_ycbcr(burin_pass_context *c, const burin_lower_ycbcr_options *options)
{
    burin_module *m = c->m;
    conversion self = {.m = m};
    const char *lacking = read_options(&self, options);
    if (lacking)
        return burin_pass_needs(c, lacking);
    burin_refs vars = {0};
    burin_for_declarations(var, m) {
        if (burin_op_of(m, var) != BURIN_OP_VAR ||
            !has_number(m, var, BURIN_DECORATION_DESCRIPTOR_SET, options->set) ||
            !has_number(m, var, BURIN_DECORATION_BINDING, options->binding))
            continue;
        self.var = var;
        if (!count_images(m, var))
            return burin_pass_needs(c, "a binding of combined image samplers, of two dimensions");
        if (burin_lower_each(m, is_other_use, &self))
            return burin_pass_needs(c,
                                    "an image that is only sampled and queried; try inline first");
        burin_push(m->scratch, vars, var);
    }
    if (!vars.count)
        return !c->stage && burin_pass_needs(c, "a set and a binding that the module has");
    for (uint32_t i = 0; i < vars.count && !burin_failed(m); i++) {
        self.var = vars.items[i];
        lower_variable(&self);
    }
    burin_retire_variables(c, &vars);
    return true;
}
