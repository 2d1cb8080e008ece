/* fold-16bit-texture: a result is fetched at 16 bits if every use narrows it, and a group of
 * operands is given at 16 bits if every one of them was widened, or is a constant that fits. */
#include "ir/arith/ieee.h"
#include "ir/ops_seen.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { IMAGE_TEXEL = 0, IMAGE_DIM = 1, MAX_IN_GROUP = 5 };

typedef struct folder {
    burin_module *m;
    bool rounds_alike; /* The hardware narrows floats as the module allows f2f to. */
    bool narrows_results, narrows_texels;
    unsigned coordinate_dims, gradient_dims;
    /* For a result that may still narrow, and for what picks from it or narrows it: that result. */
    burin_side_table origins;
} folder;

typedef struct group {
    uint32_t operands[MAX_IN_GROUP];
    uint32_t count;
} group;

static bool is_image_access(const burin_module *m, burin_ref ref)
{
    const burin_op op = burin_op_of(m, ref);
    return burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS &&
           !burin_has_variant(op, BURIN_VARIANT_SPARSE);
}

static burin_ref image_type_of(const burin_module *m, burin_ref access)
{
    burin_ref type = burin_type_of(m, burin_arg(m, access, 0));
    type = burin_op_of(m, type) == BURIN_OP_TYPE_SAMPLED_IMAGE ? burin_arg(m, type, 0) : type;
    return burin_op_of(m, type) == BURIN_OP_TYPE_IMAGE ? type : 0;
}

static burin_op conversion_for(burin_class kind)
{
    return kind == BURIN_CLASS_FLOAT  ? BURIN_OP_F2F
           : kind == BURIN_CLASS_SINT ? BURIN_OP_S2S
                                      : BURIN_OP_U2U;
}

static burin_class texel_class(const burin_module *m, burin_ref access)
{
    return (burin_class)burin_info(m, burin_arg(m, image_type_of(m, access), IMAGE_TEXEL)).kind;
}

static burin_ref narrow_type(burin_module *m, burin_ref value)
{
    const burin_type_info info = burin_value_info(m, value);
    return burin_vector_type(m, burin_scalar_type(m, (burin_class)info.kind, 16), info.rows);
}

static burin_ref origin_of(const folder *f, burin_ref value)
{
    const burin_ref origin = burin_side_get(&f->origins, value);
    return burin_side_get(&f->origins, origin) ? origin : 0;
}

static bool narrows(const folder *f, burin_ref user, burin_ref origin)
{
    const burin_module *m = f->m;
    const burin_op op = burin_op_of(m, user);
    if (op == BURIN_OP_F2MP || op == BURIN_OP_I2MP)
        return true;
    return op == conversion_for(texel_class(m, origin)) && burin_value_info(m, user).bits == 16 &&
           burin_value_info(m, user).kind != BURIN_CLASS_ENCODED_FLOAT &&
           !burin_at(m, user)->decorations && (op != BURIN_OP_F2F || f->rounds_alike);
}

static bool only_picks(const burin_module *m, burin_ref ref)
{
    return burin_op_of(m, ref) == BURIN_OP_EXTRACT ||
           (burin_op_of(m, ref) == BURIN_OP_SHUFFLE &&
            burin_arg(m, ref, 0) == burin_arg(m, ref, 1));
}

static burin_ref survey(burin_builder *b, burin_ref ref, void *state)
{
    folder *f = state;
    const burin_module *m = b->m;
    const bool is_candidate = f->narrows_results && is_image_access(m, ref) &&
                              burin_is_value(m, ref) && burin_value_info(m, ref).bits == 32 &&
                              image_type_of(m, ref);
    burin_side_set(m, &f->origins, ref, is_candidate ? ref : 0);
    burin_for_args(arg, m, ref) {
        const burin_ref origin = burin_is_value(m, *arg) && burin_value_info(m, *arg).bits == 32
                                     ? origin_of(f, *arg)
                                     : 0;
        if (origin && (only_picks(m, ref) || narrows(f, ref, origin)))
            burin_side_set(m, &f->origins, ref, origin);
        else if (origin)
            burin_side_set(m, &f->origins, origin, 0);
    }
    return 0;
}

static bool fits(burin_class kind, uint64_t bits, uint64_t *narrow)
{
    burin_float_state state = {0};
    if (kind != BURIN_CLASS_FLOAT) {
        *narrow = bits & UINT16_MAX;
        return (uint32_t)(bits + (kind == BURIN_CLASS_SINT ? 0x8000 : 0)) <= UINT16_MAX;
    }
    *narrow = burin_float_convert(&state, BURIN_FLOAT16, BURIN_FLOAT32, bits);
    /* A denormal might be flushed. */
    const bool is_denormal = *narrow & 0x3ff && !(*narrow & 0x7c00);
    return !is_denormal &&
           burin_float_convert(&state, BURIN_FLOAT32, BURIN_FLOAT16, *narrow) == bits;
}

/* 0 if it cannot be had at 16 bits; otherwise 1, or 2 if that saves a conversion. */
static unsigned gain_of(const burin_module *m, burin_ref value, burin_class kind, unsigned depth)
{
    const burin_op op = burin_op_of(m, value);
    uint64_t narrow = 0;
    if (burin_value_info(m, value).bits != 32)
        return 0;
    if (op == BURIN_OP_CONST || op == BURIN_OP_UNDEF)
        return op == BURIN_OP_UNDEF || fits(kind, burin_const_bits(m, value), &narrow);
    if (op == conversion_for(kind)) {
        const burin_type_info from = burin_value_info(m, burin_arg(m, value, 0));
        return from.bits == 16 && from.kind != BURIN_CLASS_ENCODED_FLOAT ? 2 : 0;
    }
    unsigned best = 0;
    if ((op == BURIN_OP_CONSTRUCT || op == BURIN_OP_CONST_COMPOSITE) &&
        depth < BURIN_MAX_COMPONENTS)
        burin_for_args(member, m, value) {
            const unsigned gain = gain_of(m, *member, kind, depth + 1);
            if (!gain)
                return 0;
            best = gain > best ? gain : best;
        }
    return best;
}

static burin_ref narrowed(burin_builder *b, burin_ref value, burin_class kind)
{
    burin_module *m = b->m;
    const burin_ref type = narrow_type(m, value);
    const burin_op op = burin_op_of(m, value);
    uint64_t bits = 0;
    if (op == BURIN_OP_UNDEF)
        return burin_undef(m, type);
    if (op == BURIN_OP_CONST && fits(kind, burin_const_bits(m, value), &bits))
        return burin_const(m, type, bits);
    if (op == conversion_for(kind))
        return burin_cast(b, type, burin_arg(m, value, 0));
    burin_ref members[BURIN_MAX_COMPONENTS] = {0};
    const uint32_t count = burin_arg_count(m, value);
    for (uint32_t i = 0; i < count; i++)
        members[i] = narrowed(b, burin_arg(m, value, i), kind);
    return burin_construct_array(b, type, members, count);
}

/* `integers` says how the hardware extends those. */
static bool narrow_group(burin_module *m, burin_ref ref, const group *g, burin_class integers)
{
    burin_builder b = burin_builder_before(m, ref);
    burin_class kinds[MAX_IN_GROUP];
    bool gains = false;
    for (uint32_t i = 0; i < g->count; i++) {
        const burin_ref operand = burin_arg(m, ref, g->operands[i]);
        kinds[i] = burin_is_integer(burin_value_info(m, operand)) ? integers : BURIN_CLASS_FLOAT;
        const unsigned gain = gain_of(m, operand, kinds[i], 0);
        if (!gain)
            return false;
        gains |= gain > 1;
    }
    for (uint32_t i = 0; gains && i < g->count; i++)
        burin_set_arg(m, ref, g->operands[i],
                      narrowed(&b, burin_arg(m, ref, g->operands[i]), kinds[i]));
    return gains;
}

static void find_groups(const burin_module *m, burin_ref ref, group *coordinates, group *gradients)
{
    const uint32_t addresses = BURIN_IMAGE_OPERANDS_BIAS | BURIN_IMAGE_OPERANDS_LOD |
                               BURIN_IMAGE_OPERANDS_SAMPLE | BURIN_IMAGE_OPERANDS_MIN_LOD;
    coordinates->operands[coordinates->count++] = burin_is(m, ref, BURIN_IS_TEXTURE) ? 2 : 1;
    uint32_t next = 0;
    for (const char *kind = burin_op_table[burin_op_of(m, ref)].shape; *kind == 'v'; kind++)
        next++;
    const uint32_t mask = next < burin_arg_count(m, ref) ? burin_literal_arg(m, ref, next++) : 0;
    for (uint32_t bit = 1; bit <= BURIN_IMAGE_OPERANDS_MIN_LOD; bit <<= 1) {
        if (mask & bit & addresses)
            coordinates->operands[coordinates->count++] = next;
        if (mask & bit & BURIN_IMAGE_OPERANDS_GRAD) {
            *gradients = (group){{next, next + 1}, 2};
            next++;
        }
        next += (mask & bit) != 0;
    }
}

static bool narrow_operands(const folder *f, burin_ref ref)
{
    burin_module *m = f->m;
    const uint32_t dim = burin_literal_arg(m, image_type_of(m, ref), IMAGE_DIM);
    const unsigned dim_bit = dim < 32 ? 1U << dim : 0;
    group coordinates = {0};
    group gradients = {0};
    find_groups(m, ref, &coordinates, &gradients);
    bool changed =
        dim_bit & f->coordinate_dims && narrow_group(m, ref, &coordinates, BURIN_CLASS_SINT);
    changed |= dim_bit & f->gradient_dims && narrow_group(m, ref, &gradients, BURIN_CLASS_SINT);
    if (f->narrows_texels && burin_op_of(m, ref) == BURIN_OP_IMAGE_WRITE &&
        burin_value_info(m, burin_arg(m, ref, 2)).kind == texel_class(m, ref))
        changed |= narrow_group(m, ref, &(group){{2}, 1}, texel_class(m, ref));
    return changed;
}

static burin_ref fold(burin_builder *b, burin_ref ref, void *state)
{
    const folder *f = state;
    burin_module *m = f->m;
    const bool changed =
        is_image_access(m, ref) && image_type_of(m, ref) && narrow_operands(f, ref);
    if (!origin_of(f, ref))
        return changed ? ref : 0;
    if (!is_image_access(m, ref) && !only_picks(m, ref))
        return burin_cast(b, burin_type_of(m, ref), burin_arg(m, ref, 0));
    const burin_ref type = narrow_type(m, ref);
    burin_at(m, ref)->type = type;
    return ref;
}

bool burin_fold_16bit_texture(burin_pass_context *c,
                              const burin_fold_16bit_texture_options *options)
{
    burin_module *m = c->m;
    const bool truncates = options->rounding == BURIN_FOLD_16BIT_TEXTURE_ROUNDING_ZERO;
    const bool must_truncate = m->float_modes.round_to_zero & 16;
    folder f = {
        .m = m,
        .rounds_alike = truncates == must_truncate,
        .narrows_results = options->results,
        .narrows_texels = options->texels,
        .coordinate_dims = options->coordinates,
        .gradient_dims = options->gradients,
    };
    if (!burin_may_contain_category(m, BURIN_CATEGORY_IMAGE_ACCESS))
        return false;
    burin_replace_each(m, survey, &f, BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME);
    if (!burin_replace_each(m, fold, &f, BURIN_INHERIT_NO_FLAGS | BURIN_INHERIT_NO_NAME))
        return false;
    burin_record_steps(m, BURIN_DID_16BIT_TEXTURE, 0);
    return true;
}
