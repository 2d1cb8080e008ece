/* lower-image-formats: a storage image whose format the hardware lacks becomes one of unsigned
 * integers with texels of the same size, and the shader packs and unpacks them. A texel outside
 * the image reads as zero bits, which unpack to what robust access asks for. */
#include "analysis/refusal.h"
#include "analysis/texture_access.h"
#include "ir/capabilities.h"
#include "ir/retype.h"
#include "ir/rewrite.h"
#include "passes/lower/texels.h"
#include "passes/passes.h"

/* In the order of BURIN_IMAGE_FORMAT_CLASS_NAMES. */
enum { UNORM = 1, SNORM = 2, HALF = 4, INTEGER = 8, PACKED = 16, UNKNOWN = 32 };

typedef struct lowering {
    burin_pass_context *c;
    uint32_t classes;
} lowering;

static uint32_t class_of(burin_texture_type type)
{
    if (!type.image || !type.is_storage || type.dim == BURIN_DIM_SUBPASS_DATA)
        return 0;
    if (!type.format)
        return UNKNOWN;
    if (burin_raw_image_format(type.format) == type.format)
        return 0;
    const burin_texel_layout layout = burin_layout_of_image_format(type.format);
    return layout.widths[0] % 8                   ? PACKED
           : burin_holds_integers(layout.numeric) ? INTEGER
           : layout.numeric == BURIN_SFLOAT       ? HALF
           : layout.numeric == BURIN_SNORM        ? SNORM
                                                  : UNORM;
}

/* Looks through a pointer and arrays. */
static burin_texture_type image_in(const burin_module *m, burin_ref type)
{
    if (burin_op_of(m, type) == BURIN_OP_TYPE_POINTER)
        type = burin_arg(m, type, 1);
    type = burin_without_arrays(m, type);
    return burin_op_of(m, type) == BURIN_OP_TYPE_IMAGE ? burin_describe_texture(m, type)
                                                       : (burin_texture_type){0};
}

static bool is_access(burin_op op)
{
    return op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_SPARSE_READ ||
           op == BURIN_OP_IMAGE_WRITE;
}

bool burin_accesses_format_in(const burin_module *m, burin_ref inst, uint32_t classes)
{
    const burin_op op = burin_op_of(m, inst);
    return (is_access(op) || op == BURIN_OP_IMAGE_TEXEL_POINTER || op == BURIN_OP_IMAGE_ATOMIC ||
            op == BURIN_OP_IMAGE_ATOMIC_SWAP) &&
           class_of(image_in(m, burin_type_of(m, burin_arg(m, inst, 0)))) & classes;
}

/* The raw texel is unsigned, whatever the shader said of the real one. */
static void drop_extension(burin_module *m, burin_ref inst)
{
    const uint32_t at = burin_locate_texture_operands(m, inst).of[BURIN_TEXTURE_MASK];
    if (at < burin_arg_count(m, inst))
        burin_set_arg(m, inst, at,
                      burin_literal(m, burin_literal_arg(m, inst, at) &
                                           ~(uint32_t)(BURIN_IMAGE_OPERANDS_SIGN_EXTEND |
                                                       BURIN_IMAGE_OPERANDS_ZERO_EXTEND)));
}

static burin_ref lower_write(burin_pass_context *c, burin_builder *b,
                             const burin_texel_layout *layout, burin_ref write)
{
    burin_module *m = b->m;
    const burin_ref texel = burin_resize_channels(b, burin_arg(m, write, 2), 32);
    const uint32_t count = burin_value_info(m, texel).rows;
    burin_ref parts[BURIN_CHANNELS] = {0};
    for (uint32_t k = 0; k < count && k < BURIN_CHANNELS; k++)
        parts[k] = burin_extract(b, texel, k);
    const burin_ref words = burin_pack_texel(c, b, layout, parts, (1U << count) - 1);
    for (uint32_t k = 0; k < BURIN_CHANNELS; k++)
        parts[k] = k < burin_texel_words(layout) ? burin_extract(b, words, k) : burin_u32(b, 0);
    burin_set_arg(m, write, 2, burin_construct_array(b, 0, parts, BURIN_CHANNELS));
    return write;
}

static burin_ref lower_read(burin_pass_context *c, burin_builder *b,
                            const burin_texel_layout *layout, burin_ref read)
{
    burin_module *m = b->m;
    const burin_ref type = burin_type_of(m, read);
    const bool is_sparse = burin_op_of(m, read) == BURIN_OP_IMAGE_SPARSE_READ;
    burin_ref raw_type = burin_uint_type(m, 32, BURIN_CHANNELS);
    if (is_sparse) {
        const burin_ref pair = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
        burin_append(m, pair, burin_member_type(m, type, 0));
        burin_append(m, pair, raw_type);
        raw_type = burin_finish_type(m, pair);
    }
    const burin_ref raw = burin_duplicate(m, read);
    if (burin_failed(m))
        return 0;
    burin_at(m, raw)->type = raw_type;
    burin_at(m, raw)->name = 0;
    burin_at(m, raw)->flags &= ~(unsigned)BURIN_RELAXED;
    burin_insert_before(m, raw, read);
    if (!is_sparse)
        return burin_unpack_texel(c, b, layout, raw, type, 0);
    return burin_construct(b, type, burin_extract(b, raw, 0),
                           burin_unpack_texel(c, b, layout, burin_extract(b, raw, 1),
                                              burin_member_type(m, type, 1), 0));
}

static bool has_plain_texel(const burin_module *m, burin_ref access)
{
    const burin_op op = burin_op_of(m, access);
    burin_ref type =
        burin_type_of(m, op == BURIN_OP_IMAGE_WRITE ? burin_arg(m, access, 2) : access);
    if (op == BURIN_OP_IMAGE_SPARSE_READ)
        type = burin_member_count(m, type) == 2 ? burin_member_type(m, type, 1) : 0;
    const burin_type_info info = burin_info(m, type);
    return (burin_is_integer(info) || info.kind == BURIN_CLASS_FLOAT) && !info.columns &&
           info.rows <= BURIN_CHANNELS;
}

static burin_ref lower_access(burin_builder *b, burin_ref inst, void *state)
{
    const lowering *self = state;
    burin_module *m = b->m;
    if (!burin_accesses_format_in(m, inst, self->classes))
        return 0;
    const uint32_t format = image_in(m, burin_type_of(m, burin_arg(m, inst, 0))).format;
    const char *obstacle =
        !format ? "the image has no format; declare one, or give one with set-image-format"
        : !is_access(burin_op_of(m, inst)) ? "atomics need hardware that has the image's format"
        : !has_plain_texel(m, inst)        ? "its texel is not a number or a vector of numbers"
                                           : NULL;
    if (obstacle) {
        burin_refuse_to(m, "lower", inst, obstacle);
        return 0;
    }
    const burin_texel_layout layout = burin_layout_of_image_format(format);
    drop_extension(m, inst);
    return (burin_op_of(m, inst) == BURIN_OP_IMAGE_WRITE ? lower_write : lower_read)(self->c, b,
                                                                                     &layout, inst);
}

/* Returns a type with the raw image in place of one that is lowered. */
static burin_ref raw_type_for(burin_module *m, burin_ref type, uint32_t classes)
{
    const burin_texture_type found = image_in(m, type);
    if (!(class_of(found) & classes & ~(uint32_t)UNKNOWN))
        return type;
    const uint32_t format = burin_raw_image_format(found.format);
    const burin_ref image = burin_duplicate(m, found.image);
    burin_set_arg(m, image, BURIN_IMAGE_SAMPLED_TYPE, burin_uint_type(m, 32, 1));
    burin_set_arg(m, image, BURIN_IMAGE_FORMAT, burin_literal(m, format));
    if (format != BURIN_IMAGE_FORMAT_R32UI)
        burin_require_capability(m, BURIN_CAPABILITY_STORAGE_IMAGE_EXTENDED_FORMATS);
    return burin_with_element(m, type, burin_finish_type(m, image));
}

/* Returns whether it changed. Words must not be read at relaxed precision. */
static bool retype(burin_module *m, burin_ref value, uint32_t classes)
{
    if (!burin_is(m, value, BURIN_HAS_TYPE) ||
        !(burin_value_info(m, value).traits & BURIN_HOLDS_HANDLE || burin_is_pointer(m, value)))
        return false;
    const burin_ref type = raw_type_for(m, burin_type_of(m, value), classes);
    if (type == burin_type_of(m, value) || burin_failed(m))
        return false;
    burin_at(m, value)->type = type;
    burin_at(m, value)->flags &= ~(unsigned)BURIN_RELAXED;
    return true;
}

static bool retype_function(burin_module *m, burin_ref func, uint32_t classes)
{
    bool changed = false;
    burin_for_body(inst, m, func) {
        changed |= retype(m, inst, classes);
        burin_for_args(arg, m, inst)
            if (burin_op_of(m, *arg) == BURIN_OP_UNDEF &&
                class_of(image_in(m, burin_type_of(m, *arg))) & classes)
                return burin_refuse_to(m, "lower", inst,
                                       "it takes an undefined image; optimise first");
    }
    if (changed)
        burin_update_signature(m, func);
    return changed;
}

static bool has_format_in(const burin_module *m, uint32_t classes)
{
    for (burin_ref ref = 0; classes && burin_may_contain(m, BURIN_OP_TYPE_IMAGE) && ref < m->count;
         ref++)
        if (burin_op_of(m, ref) == BURIN_OP_TYPE_IMAGE && class_of(image_in(m, ref)) & classes)
            return true;
    return false;
}

bool burin_lower_image_formats(burin_pass_context *c,
                               const burin_lower_image_formats_options *options)
{
    burin_module *m = c->m;
    const uint32_t classes = options->formats;
    if (!has_format_in(m, classes))
        return false;
    bool changed =
        burin_replace_each(m, lower_access, &(lowering){c, classes}, BURIN_INHERIT_NO_FLAGS);
    burin_for_declared(var, m, BURIN_OP_VAR)
        changed |= retype(m, var, classes);
    burin_for_functions(func, m) {
        if (class_of(image_in(m, burin_type_of(m, func))) & classes & ~(uint32_t)UNKNOWN)
            return burin_refuse_to(m, "lower", func, "it returns an image; inline it first");
        changed |= retype_function(m, func, classes);
    }
    return changed;
}
