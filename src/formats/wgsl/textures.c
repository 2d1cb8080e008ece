/* Textures and samplers: their types, which follow from how they are used, and their functions.
 *
 * WebGPU's 1D textures have no layers or levels, so a 1D image is a 2D texture of one row. A
 * texel buffer is a 2D texture that is filled row by row. A storage cube is the 2D array that its
 * coordinates already treat it as. */
#include "formats/wgsl/writer.h"

#include <string.h>

enum { BASE = 0, TIER_1 = 1, TIER_2 = 2, NEVER = 3 };

/* By SPIR-V's Image Format: its name, and the tier from which it can be stored to, and both read
 * and written. */
static const struct {
    const char *name;
    uint8_t tier, read_write_tier;
} formats[] = {
    {NULL, NEVER, NEVER},         {"rgba32float", BASE, TIER_2},  {"rgba16float", BASE, TIER_2},
    {"r32float", BASE, BASE},     {"rgba8unorm", BASE, TIER_2},   {"rgba8snorm", BASE, NEVER},
    {"rg32float", BASE, NEVER},   {"rg16float", TIER_1, NEVER},   {"rg11b10ufloat", TIER_1, NEVER},
    {"r16float", TIER_1, TIER_2}, {"rgba16unorm", TIER_1, NEVER}, {"rgb10a2unorm", TIER_1, NEVER},
    {"rg16unorm", TIER_1, NEVER}, {"rg8unorm", TIER_1, NEVER},    {"r16unorm", TIER_1, NEVER},
    {"r8unorm", TIER_1, TIER_2},  {"rgba16snorm", TIER_1, NEVER}, {"rg16snorm", TIER_1, NEVER},
    {"rg8snorm", TIER_1, NEVER},  {"r16snorm", TIER_1, NEVER},    {"r8snorm", TIER_1, NEVER},
    {"rgba32sint", BASE, TIER_2}, {"rgba16sint", BASE, TIER_2},   {"rgba8sint", BASE, TIER_2},
    {"r32sint", BASE, BASE},      {"rg32sint", BASE, NEVER},      {"rg16sint", TIER_1, NEVER},
    {"rg8sint", TIER_1, NEVER},   {"r16sint", TIER_1, TIER_2},    {"r8sint", TIER_1, TIER_2},
    {"rgba32uint", BASE, TIER_2}, {"rgba16uint", BASE, TIER_2},   {"rgba8uint", BASE, TIER_2},
    {"r32uint", BASE, BASE},      {"rgb10a2uint", TIER_1, NEVER}, {"rg32uint", BASE, NEVER},
    {"rg16uint", TIER_1, NEVER},  {"rg8uint", TIER_1, NEVER},     {"r16uint", TIER_1, TIER_2},
    {"r8uint", TIER_1, TIER_2},
};

bool burin_wgsl_has_layers(const burin_texture_type *type)
{
    return type->is_arrayed || (type->is_storage && type->dim == BURIN_DIM_CUBE);
}

static bool is_cube(const burin_texture_type *type)
{
    return type->dim == BURIN_DIM_CUBE && !type->is_storage;
}

static void describe_storage(burin_wgsl_writer *w, const burin_texture_type *type, unsigned uses,
                             burin_wgsl_texture *texture)
{
    const uint32_t index = type->format < sizeof formats / sizeof *formats ? type->format : 0;
    const bool reads = uses & BURIN_USE_READ;
    const bool does_both = reads && uses & BURIN_USE_WRITTEN;
    const unsigned tier = does_both ? formats[index].read_write_tier : formats[index].tier;
    texture->format = index ? formats[index].name : "";
    texture->access = does_both ? "read-write" : reads ? "read-only" : "write-only";
    w->has_readable_images |= reads;
    if (!index)
        burin_wgsl_refuse(w, "a storage texture needs one of WebGPU's formats; give it a format "
                             "qualifier, or run set-image-format");
    else if (tier == NEVER)
        burin_wgsl_refuse(w, "WebGPU cannot both read and write a texture of this format; use two "
                             "textures, or a format of one or four channels");
    else if (tier != BASE)
        burin_wgsl_require(w,
                           tier == TIER_1 ? BURIN_WGSL_FORMATS_TIER_1 : BURIN_WGSL_FORMATS_TIER_2);
}

burin_wgsl_texture burin_wgsl_describe_texture(burin_wgsl_writer *w, burin_ref var)
{
    const burin_texture_type type = burin_describe_texture(w->m, burin_pointee_of(w->m, var));
    const unsigned uses = w->uses.by_ref[var];
    const burin_class kind = burin_wgsl_kind(w, type.texel);
    burin_wgsl_texture texture = {.is_depth = uses & BURIN_USE_COMPARED};
    if (type.dim == BURIN_DIM_3D)
        texture.dimension = "3d";
    else if (is_cube(&type))
        texture.dimension = type.is_arrayed ? "cube-array" : "cube";
    else
        texture.dimension = burin_wgsl_has_layers(&type) ? "2d-array" : "2d";
    if (kind != BURIN_CLASS_FLOAT)
        texture.sample_type = kind == BURIN_CLASS_SINT ? "sint" : "uint";
    else if (texture.is_depth)
        texture.sample_type = "depth";
    else
        texture.sample_type = uses & BURIN_USE_SAMPLED ? "float" : "unfilterable-float";

    if (type.dim > BURIN_DIM_CUBE && type.dim != BURIN_DIM_BUFFER)
        burin_wgsl_refuse(w, "WebGPU has no textures of this dimension; use a 2D texture");
    else if (burin_info(w->m, type.texel).bits != 32)
        burin_wgsl_refuse(w, "a texture's texels must have 32 bits; convert them after reading");
    else if (type.is_multisampled && (type.is_arrayed || type.is_storage))
        burin_wgsl_refuse(w, "a multisampled texture can have no layers, and cannot be written; "
                             "use one sampled texture for each layer");
    else if (type.is_storage)
        describe_storage(w, &type, uses, &texture);
    return texture;
}

/* WGSL has underscores where WebGPU has hyphens. */
static void put_word(burin_wgsl_writer *w, const char *word)
{
    const size_t length = strcspn(word, "-");
    burin_wgsl_put_bytes(w, word, length);
    if (word[length] && strcmp(word + length, "-only") != 0)
        burin_wgsl_put(w, "_%s", word + length + 1);
}

void burin_wgsl_put_handle_type(burin_wgsl_writer *w, burin_ref var)
{
    const burin_module *m = w->m;
    const burin_ref pointee = burin_pointee_of(m, var);
    const unsigned uses = w->uses.by_ref[var];
    if (burin_op_of(m, pointee) == BURIN_OP_TYPE_SAMPLER) {
        if (uses & BURIN_USE_COMPARED && uses & BURIN_USE_SAMPLED)
            burin_wgsl_refuse(
                w, "a sampler either compares or does not; run split-comparison-samplers");
        burin_wgsl_put(w, uses & BURIN_USE_COMPARED ? "sampler_comparison" : "sampler");
        return;
    }
    const burin_texture_type type = burin_describe_texture(m, pointee);
    if (type.image != pointee && type.dim != BURIN_DIM_BUFFER) {
        burin_wgsl_refuse(w,
                          "WebGPU binds single textures, samplers and buffers, and nothing else; "
                          "give an array of them a small fixed length");
        return;
    }
    const burin_wgsl_texture texture = burin_wgsl_describe_texture(w, var);
    burin_wgsl_put(w, "texture_%s%s%s", texture.format ? "storage_" : "",
                   texture.is_depth ? "depth_" : "", type.is_multisampled ? "multisampled_" : "");
    put_word(w, texture.dimension);
    if (texture.format) {
        burin_wgsl_put(w, "<%s, ", texture.format);
        put_word(w, texture.access);
        burin_wgsl_put(w, ">");
    } else if (!texture.is_depth) {
        burin_wgsl_put(w, "<%t>", type.texel);
    }
}

static burin_ref variable_of(const burin_wgsl_writer *w, burin_ref handle)
{
    while (burin_op_of(w->m, handle) != BURIN_OP_VAR && burin_arg_count(w->m, handle) &&
           burin_is_ref(burin_arg(w->m, handle, 0)))
        handle = burin_arg(w->m, handle, 0);
    return handle;
}

static bool is_depth(const burin_wgsl_writer *w, burin_ref handle)
{
    return w->uses.by_ref[variable_of(w, handle)] & BURIN_USE_COMPARED;
}

bool burin_wgsl_is_texture_query(burin_op op)
{
    return op == BURIN_OP_IMAGE_QUERY_SIZE || op == BURIN_OP_IMAGE_QUERY_SIZE_LOD ||
           op == BURIN_OP_IMAGE_QUERY_LEVELS || op == BURIN_OP_IMAGE_QUERY_SAMPLES;
}

void burin_wgsl_put_texture_query(burin_wgsl_writer *w, burin_ref inst)
{
    const burin_module *m = w->m;
    const burin_op op = burin_op_of(m, inst);
    const burin_ref texture = burin_arg(m, inst, 0);
    const burin_texture_type type = burin_describe_texture(m, burin_type_of(m, texture));
    if (op == BURIN_OP_IMAGE_QUERY_LEVELS || op == BURIN_OP_IMAGE_QUERY_SAMPLES) {
        const char *what = op == BURIN_OP_IMAGE_QUERY_LEVELS ? "Levels" : "Samples";
        burin_wgsl_put(w, "textureNum%s(%v)", what, texture);
        return;
    }
    if (type.dim == BURIN_DIM_BUFFER) {
        burin_wgsl_put(w, "(textureDimensions(%v).x * textureDimensions(%v).y)", texture, texture);
        return;
    }
    if (type.is_arrayed)
        burin_wgsl_put(w, "vec%uu(", burin_value_info(m, inst).rows);
    burin_wgsl_put(w, "textureDimensions(%v", texture);
    if (op == BURIN_OP_IMAGE_QUERY_SIZE_LOD)
        burin_wgsl_put(w, ", %v", burin_arg(m, inst, 1));
    burin_wgsl_put(w, type.axes == 1 ? ").x" : ")");
    if (type.is_arrayed)
        burin_wgsl_put(w, ", textureNumLayers(%v)%s)", texture,
                       type.is_storage && type.dim == BURIN_DIM_CUBE ? " / 6u" : "");
}

/* The first `count` components of a vector, or of a scalar. */
static void put_first(burin_wgsl_writer *w, burin_ref value, uint32_t count, burin_class kind)
{
    const bool is_whole = burin_value_info(w->m, value).rows <= count;
    burin_wgsl_put_value(w, value, kind, is_whole ? BURIN_WGSL_LOOSE : BURIN_WGSL_PRIMARY);
    if (!is_whole)
        burin_wgsl_put_bytes(w, ".xyz", 1 + count);
}

/* A coordinate, gradient or offset as an argument. `row` is its second component for a 1D image. */
static void put_axes(burin_wgsl_writer *w, const burin_texture_type *type, burin_ref value,
                     burin_class kind, const char *row)
{
    burin_wgsl_put(w, type->axes == 1 ? ", vec2(" : ", ");
    put_first(w, value, type->dim == BURIN_DIM_CUBE && type->is_storage ? 2 : type->axes, kind);
    if (type->axes == 1)
        burin_wgsl_put(w, ", %s)", row);
}

static void put_coordinate(burin_wgsl_writer *w, const burin_texture_access *access)
{
    const burin_texture_type *type = &access->type;
    const bool is_float = access->sampler != 0;
    if (type->dim == BURIN_DIM_BUFFER) {
        for (unsigned axis = 0; axis < 2; axis++) {
            burin_wgsl_put(w, axis ? ", " : ", vec2u(");
            burin_wgsl_put_value(w, access->coordinate, BURIN_CLASS_UINT, BURIN_WGSL_PRODUCT);
            burin_wgsl_put(w, " %s textureDimensions(%v).x%s", axis ? "/" : "%", access->texture,
                           axis ? ")" : "");
        }
        return;
    }
    put_axes(w, type, access->coordinate, BURIN_CLASS_OTHER, is_float ? "0.5" : "0");
    if (!burin_wgsl_has_layers(type))
        return;
    burin_wgsl_put(w, is_float ? ", i32(round(%p." : ", %p.", access->coordinate);
    burin_wgsl_put_bytes(w, &"xyzw"[is_cube(type) || type->axes < 3 ? type->axes : 2], 1);
    burin_wgsl_put(w, is_float ? "))" : "");
}

static bool is_zero(const burin_module *m, burin_ref value)
{
    return burin_op_of(m, value) == BURIN_OP_CONST && !(burin_const_bits(m, value) & INT32_MAX);
}

/* The end of the name of the function that samples. */
static const char *sample_variant(burin_wgsl_writer *w, const burin_texture_access *access)
{
    const bool has_level = access->lod && !is_zero(w->m, access->lod);
    if (burin_wgsl_kind(w, access->type.texel) != BURIN_CLASS_FLOAT)
        burin_wgsl_refuse(w, "WebGPU cannot sample a texture of integers; use texelFetch");
    else if (access->reference && (access->bias || access->dx || has_level))
        burin_wgsl_refuse(w, "WebGPU compares only at the implicit level or at level 0; use one");
    else if (is_depth(w, access->texture) && (access->bias || access->dx))
        burin_wgsl_refuse(w, "a texture that is compared has no bias or gradients; bind it twice");
    if (access->reference)
        return access->lod ? "CompareLevel" : "Compare";
    if (access->dx)
        return "Grad";
    return access->lod ? "Level" : access->bias ? "Bias" : "";
}

static void put_filtered(burin_wgsl_writer *w, const burin_texture_access *access)
{
    const bool reads_depth = is_depth(w, access->texture);
    uint32_t component = 0;
    w->facts[variable_of(w, access->sampler)].is_unfiltered |=
        reads_depth || burin_wgsl_kind(w, access->type.texel) != BURIN_CLASS_FLOAT;
    if (access->action == BURIN_TEXTURE_SAMPLE) {
        burin_wgsl_put(w, "textureSample%s(", sample_variant(w, access));
    } else if (access->reference) {
        burin_wgsl_put(w, "textureGatherCompare(");
    } else {
        if (!burin_known_index(w->m, access->component, &component) ||
            component > (reads_depth ? 0 : 3))
            burin_wgsl_refuse(w, "a gather needs a constant component that the texture has; --set "
                                 "or --freeze it");
        burin_wgsl_put(w, reads_depth ? "textureGather(" : "textureGather(%u, ", component);
    }
    if (access->action == BURIN_TEXTURE_GATHER && (access->lod || access->bias))
        burin_wgsl_refuse(w, "WebGPU gathers only from level 0; use texelFetch");
    burin_wgsl_put(w, "%v, %v", access->texture, access->sampler);
    put_coordinate(w, access);
    if (access->reference)
        burin_wgsl_put(w, ", %a", access->reference);
    else if (access->lod)
        burin_wgsl_put(w, reads_depth ? ", i32(round(%v))" : ", %a", access->lod);
    else if (access->bias)
        burin_wgsl_put(w, ", %a", access->bias);
    if (access->dx) {
        put_axes(w, &access->type, access->dx, BURIN_CLASS_OTHER, "0.0");
        put_axes(w, &access->type, access->dy, BURIN_CLASS_OTHER, "0.0");
    }
    if (access->offset)
        put_axes(w, &access->type, access->offset, BURIN_CLASS_SINT, "0");
    burin_wgsl_put(w, ")");
}

static void put_load(burin_wgsl_writer *w, const burin_texture_access *access)
{
    burin_wgsl_put(w, "textureLoad(%v", access->texture);
    put_coordinate(w, access);
    if (access->sample || access->lod)
        burin_wgsl_put(w, ", %v", access->sample ? access->sample : access->lod);
    else if (!access->type.is_storage)
        burin_wgsl_put(w, ", 0");
    burin_wgsl_put(w, ")");
}

static void put_store(burin_wgsl_writer *w, const burin_texture_access *access)
{
    const uint32_t count = burin_value_info(w->m, access->texel).rows;
    burin_wgsl_put(w, "textureStore(%v", access->texture);
    put_coordinate(w, access);
    burin_wgsl_put(w, count < 4 ? ", vec4(" : ", ");
    burin_wgsl_put_as(w, access->texel, access->type.texel);
    for (uint32_t i = count; i < 4; i++)
        burin_wgsl_put(w, ", 0");
    burin_wgsl_put(w, count < 4 ? "))" : ")");
}

void burin_wgsl_put_texture_access(burin_wgsl_writer *w, burin_ref inst,
                                   const burin_texture_access *access)
{
    const burin_module *m = w->m;
    if (access->min_lod)
        burin_wgsl_refuse(w, "WGSL has no minimum level of detail; set it in the sampler");
    else if (access->is_projective || access->offsets ||
             (access->offset &&
              (!access->sampler || !burin_is_immediate_offset(w->m, access->offset))))
        burin_wgsl_refuse(w, "WGSL's offsets are constants from -8 to 7; add it to the coordinate, "
                             "or --set or --freeze it");
    else if (access->lod && access->action > BURIN_TEXTURE_FETCH)
        burin_wgsl_refuse(w, "a storage texture has one level; bind a view of the level");
    if (access->action == BURIN_TEXTURE_WRITE) {
        put_store(w, access);
        return;
    }
    /* A depth texture gives a scalar, where SPIR-V fills in the other channels. */
    const bool widens = is_depth(w, access->texture) && !access->reference &&
                        access->action != BURIN_TEXTURE_GATHER;
    const uint32_t count = burin_value_info(m, inst).rows;
    burin_wgsl_put(w, widens ? "vec4f(" : "");
    if (access->sampler)
        put_filtered(w, access);
    else
        put_load(w, access);
    burin_wgsl_put(w, widens ? ", 0, 0, 1)" : "");
    if (count < 4 && !access->reference)
        burin_wgsl_put_bytes(w, ".xyz", 1 + count);
}
