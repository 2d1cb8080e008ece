/* Y'CbCr lowering: does in the shader what a sampler's Y'CbCr conversion would: samples each plane,
 * swizzles, expands the range and changes the color model, as Vulkan defines them. The binding
 * becomes an array that holds each image's planes in turn, with ordinary samplers. A query is of
 * the first plane. */
#include "ir/capabilities.h"
#include "ir/rewrite.h"
#include "ir/side_table.h"
#include "passes/lower/access.h"
#include "passes/lower/gradients.h"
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
    burin_side_table derived; /* By link: true if it comes from `var`. */
} conversion;

static bool is_query(burin_op op)
{
    return op == BURIN_OP_IMAGE_QUERY_SIZE_LOD || op == BURIN_OP_IMAGE_QUERY_LEVELS ||
           op == BURIN_OP_IMAGE_QUERY_LOD;
}

static bool is_color_sample(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    if (op != BURIN_OP_IMAGE_SAMPLE_IMPLICIT_LOD && op != BURIN_OP_IMAGE_SAMPLE_EXPLICIT_LOD &&
        op != BURIN_OP_IMAGE_SAMPLE_PROJ_IMPLICIT_LOD &&
        op != BURIN_OP_IMAGE_SAMPLE_PROJ_EXPLICIT_LOD)
        return false;
    const burin_type_info texel = burin_value_info(m, ref);
    const burin_type_info coordinate = burin_value_info(m, burin_arg(m, ref, COORDINATE));
    return texel.kind == BURIN_CLASS_FLOAT && texel.bits == 32 && texel.rows == 4 &&
           !texel.columns && coordinate.kind == BURIN_CLASS_FLOAT && coordinate.bits == 32 &&
           coordinate.rows >= 2 + burin_is_projective(op) && !coordinate.columns;
}

static bool uses_image(const conversion *c, burin_ref ref)
{
    burin_for_args(arg, c->m, ref)
        if (*arg == c->var ||
            (burin_is_chain_link(c->m, *arg) && burin_side_get(&c->derived, *arg)))
            return !burin_is(c->m, ref, BURIN_IS_DEBUG);
    return false;
}

static bool is_other_use(conversion *c, burin_ref ref)
{
    const burin_op op = burin_op_of(c->m, ref);
    const bool uses = uses_image(c, ref);
    burin_side_set(c->m, &c->derived, ref, uses);
    if (burin_is_chain_link(c->m, ref))
        return uses && op != BURIN_OP_DEREF && op != BURIN_OP_LOAD && op != BURIN_OP_COPY &&
               op != BURIN_OP_IMAGE;
    return uses && !is_query(op) && !is_color_sample(c->m, ref);
}

/* Fills `derived` for the current variable. Returns false if it is not only sampled and queried. */
static bool trace_uses(conversion *c)
{
    bool is_supported = true;
    burin_for_functions(func, c->m)
        burin_for_body(ref, c->m, func)
            is_supported &= !is_other_use(c, ref);
    return is_supported;
}

/* Loads the sampled image of one plane of the image that `ref` uses. */
static burin_ref load_plane(const conversion *c, burin_builder *b, burin_ref ref, uint32_t plane)
{
    burin_module *m = c->m;
    burin_ref index = 0;
    for (burin_ref link = burin_arg(m, ref, 0); link != c->var; link = burin_arg(m, link, 0))
        if (burin_op_of(m, link) == BURIN_OP_DEREF && burin_arg_count(m, link) > 1)
            index = burin_arg(m, link, 1);
    if (!index && c->planes == 1)
        return burin_load(b, c->replacement);
    uint32_t known = 0;
    if (!index || burin_known_index(m, index, &known))
        return burin_load(b, burin_deref_member(b, c->replacement, known * c->planes + plane));
    const burin_ref first = burin_imul(b, index, burin_int_like(b, index, c->planes));
    return burin_load(
        b, burin_deref(b, c->replacement, burin_iadd(b, first, burin_int_like(b, index, plane))));
}

/* A cosited chroma sample lies a quarter of its own texel short of that texel's centre. */
static burin_ref chroma_coordinate(const conversion *c, burin_builder *b, burin_ref plane)
{
    burin_module *m = c->m;
    const burin_ref sample = b->before;
    const burin_ref coordinate = burin_arg(m, sample, COORDINATE);
    if (!c->is_cosited[0] && !c->is_cosited[1])
        return coordinate;
    burin_require_capability(m, BURIN_CAPABILITY_IMAGE_QUERY);
    const bool is_arrayed = burin_literal_arg(m, burin_image_type_of(m, sample), IMAGE_ARRAYED);
    const burin_ref type = burin_uint_type(m, 32, 2U + is_arrayed);
    const burin_ref level = burin_const_u32(m, 0);
    const burin_ref size = burin_image_query_size_lod(b, type, burin_image(b, plane), level);
    burin_ref components[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_value_info(m, coordinate).rows;
    for (uint32_t i = 0; i < count; i++)
        components[i] = burin_extract(b, coordinate, i);
    const burin_ref quarter =
        burin_is_projective(burin_op_of(m, sample))
            ? burin_fmul(b, components[2], burin_float_like(b, components[2], 0.25))
            : burin_const_float(m, burin_float_type(m, 32, 1), 0.25F);
    for (uint32_t i = 0; i < 2; i++) {
        if (!c->is_cosited[i])
            continue;
        const burin_ref f32 = burin_float_type(m, 32, 1);
        const burin_ref extent = burin_u2f(b, f32, burin_extract(b, size, i));
        components[i] = burin_fadd(b, components[i], burin_fdiv(b, quarter, extent));
    }
    return burin_construct_array(b, burin_type_of(m, coordinate), components, count);
}

/* Gives the channels R to ONE. Luma is green, Cb blue and Cr red. */
static void sample_planes(const conversion *c, burin_builder *b, burin_ref *channels)
{
    burin_module *m = c->m;
    burin_ref texels[3] = {0};
    burin_ref coordinate = burin_arg(m, b->before, COORDINATE);
    for (uint32_t i = 0; i < c->planes && !burin_failed(m); i++) {
        const burin_ref plane = load_plane(c, b, b->before, i);
        coordinate = i == 1 ? chroma_coordinate(c, b, plane) : coordinate;
        texels[i] = burin_duplicate(m, b->before);
        burin_at(m, texels[i])->name = 0;
        burin_set_arg(m, texels[i], 0, plane);
        burin_set_arg(m, texels[i], 1, plane);
        burin_set_arg(m, texels[i], COORDINATE, coordinate);
        burin_insert_before(m, texels[i], b->before);
    }
    channels[ZERO] = burin_const_float(m, burin_float_type(m, 32, 1), 0);
    channels[ONE] = channels[A] = burin_const_float(m, burin_float_type(m, 32, 1), 1);
    if (c->planes == 1) {
        for (uint32_t i = R; i <= A; i++)
            channels[i] = burin_extract(b, texels[0], i);
        return;
    }
    channels[G] = burin_extract(b, texels[0], 0);
    channels[B] = burin_extract(b, texels[1], 0);
    channels[R] = burin_extract(b, texels[c->planes - 1], c->planes == 2);
}

static burin_ref expand_range(const conversion *c, burin_builder *b, burin_ref value, bool is_luma)
{
    if (is_luma && !c->is_narrow)
        return value;
    const float max_code = (float)((UINT32_C(1) << c->bits) - 1);
    const float unit = (float)(UINT32_C(1) << (c->bits - MIN_BITS));
    const float span = is_luma ? 219 * unit : 224 * unit;
    value = burin_fmul(b, value, burin_float_like(b, value, max_code));
    value = burin_fsub(b, value, burin_float_like(b, value, is_luma ? 16 * unit : 128 * unit));
    return burin_fdiv(b, value, burin_float_like(b, value, c->is_narrow ? span : max_code));
}

static burin_ref add_weighted(burin_builder *b, burin_ref total, burin_ref value, float weight)
{
    return burin_fadd(b, total, burin_fmul(b, value, burin_float_like(b, value, weight)));
}

static burin_ref convert(const conversion *c, burin_builder *b)
{
    burin_ref channels[ONE + 1];
    burin_ref color[A + 1];
    sample_planes(c, b, channels);
    for (uint32_t i = R; i <= A; i++) {
        color[i] = channels[c->swizzle[i]];
        if (i != A && c->model != RGB)
            color[i] = expand_range(c, b, color[i], i == G);
    }
    if (c->model > IDENTITY) {
        const burin_ref luma = color[G];
        color[G] = add_weighted(b, luma, color[B], models[c->model].cb_in_green);
        color[G] = add_weighted(b, color[G], color[R], models[c->model].cr_in_green);
        color[R] = add_weighted(b, luma, color[R], models[c->model].cr_in_red);
        color[B] = add_weighted(b, luma, color[B], models[c->model].cb_in_blue);
    }
    return burin_construct_array(b, burin_type_of(b->m, b->before), color, A + 1);
}

static burin_ref lower_use(burin_builder *b, burin_ref ref, void *state)
{
    burin_module *m = b->m;
    const conversion *c = state;
    if (burin_is_chain_link(m, ref) || !uses_image(c, ref))
        return 0;
    if (!is_query(burin_op_of(m, ref)))
        return convert(c, b);
    const burin_ref plane = load_plane(c, b, ref, 0);
    const bool has_sampler = burin_is(m, ref, BURIN_IS_TEXTURE);
    burin_set_arg(m, ref, 0, has_sampler ? plane : burin_image(b, plane));
    if (has_sampler)
        burin_set_arg(m, ref, 1, plane);
    return ref;
}

static bool has_number(const burin_module *m, burin_ref var, uint32_t kind, uint32_t number)
{
    return burin_get_decoration(m, var, kind, ~number) == number;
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
    trace_uses(c);
    /* Sixteen bits of range would be lost at relaxed precision. */
    burin_replace_each(m, lower_use, c, BURIN_INHERIT_NO_FLAGS);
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
        if (!trace_uses(&self))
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
    burin_remove_unused_variables(c, &vars);
    return true;
}
