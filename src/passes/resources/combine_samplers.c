/* Makes the texture at one binding a combined image sampler. Where it was sampled with the sampler
 * of that binding, it is now sampled with its own; every other use takes the image out of it. */
#include "analysis/descriptors.h"
#include "analysis/pointers.h"
#include "ir/retype.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

typedef struct combiner {
    burin_module *m;
    burin_binding_point at;
} combiner;

static bool is_at(const combiner *k, burin_ref ref, burin_descriptor_type type)
{
    burin_descriptor found;
    return burin_op_of(k->m, ref) == BURIN_OP_VAR && burin_find_descriptor(k->m, ref, &found) &&
           found.type == type && burin_point_key(found.at) == burin_point_key(k->at);
}

static burin_ref combined_type(burin_module *m, burin_ref pointer)
{
    const burin_ref image = burin_without_arrays(m, burin_pointee_of(m, pointer));
    return burin_with_element(m, burin_type_of(m, pointer), burin_sampled_image_type(m, image));
}

/* The variables that have been converted are marked. */
static bool is_converted(const burin_module *m, burin_ref pointer)
{
    const burin_ref root = burin_root_of(m, pointer);
    return burin_is_pointer(m, pointer) && burin_has_flag(m, root, BURIN_DECLARED) &&
           burin_at(m, root)->mark;
}

/* Is it the element of the binding's samplers that belongs to this element of its textures? */
static bool is_own_sampler(const combiner *k, burin_ref texture, burin_ref sampler)
{
    const burin_module *m = k->m;
    if (burin_op_of(m, texture) == BURIN_OP_VAR)
        return is_at(k, sampler, BURIN_DESCRIPTOR_SAMPLER);
    const uint32_t count = burin_arg_count(m, texture);
    if (burin_op_of(m, texture) != burin_op_of(m, sampler) || count != burin_arg_count(m, sampler))
        return false;
    for (uint32_t i = 1; i < count; i++)
        if (burin_arg(m, texture, i) != burin_arg(m, sampler, i))
            return false;
    return is_own_sampler(k, burin_arg(m, texture, 0), burin_arg(m, sampler, 0));
}

static burin_ref sample_combined(const combiner *k, burin_ref inst)
{
    burin_module *m = k->m;
    const burin_ref image = burin_arg(m, inst, 0);
    const burin_ref sampler = burin_arg(m, inst, 1);
    const burin_ref pair = burin_op_of(m, image) == BURIN_OP_IMAGE ? burin_arg(m, image, 0) : 0;
    if (burin_op_of(m, pair) != BURIN_OP_LOAD || burin_op_of(m, sampler) != BURIN_OP_LOAD ||
        !is_converted(m, burin_arg(m, pair, 0)) ||
        !is_own_sampler(k, burin_arg(m, pair, 0), burin_arg(m, sampler, 0)))
        return 0;
    burin_set_arg(m, inst, 0, pair);
    burin_set_arg(m, inst, 1, pair);
    if (burin_has_flag(m, inst, BURIN_NON_UNIFORM_TEXTURE))
        burin_set_flag(m, pair, BURIN_NON_UNIFORM);
    burin_at(m, inst)->flags &= (uint16_t)~BURIN_NON_UNIFORM_TEXTURE;
    return inst;
}

static burin_ref convert(burin_builder *b, burin_ref inst, void *state)
{
    burin_module *m = b->m;
    if (burin_is(m, inst, BURIN_IS_TEXTURE))
        return sample_combined(state, inst);
    bool takes_pointer = false;
    burin_for_args(arg, m, inst)
        takes_pointer |= is_converted(m, *arg);
    if (!takes_pointer || burin_is(m, inst, BURIN_IS_DEBUG))
        return 0;
    if (burin_narrows_pointer(burin_op_of(m, inst))) {
        const burin_ref type = combined_type(m, inst);
        burin_at(m, inst)->type = type;
        return inst;
    }
    if (burin_op_of(m, inst) != BURIN_OP_LOAD ||
        burin_op_of(m, burin_type_of(m, inst)) != BURIN_OP_TYPE_IMAGE) {
        burin_fail_unsupported(m,
                               "cannot make a combined image sampler of a texture that '%s' takes "
                               "whole; inline the module first",
                               burin_op_name(m, inst));
        return 0;
    }
    const unsigned flags = burin_at(m, inst)->flags & BURIN_NON_UNIFORM;
    const burin_ref pair = burin_load(b, burin_arg(m, inst, 0));
    const burin_ref image = burin_build(b, BURIN_OP_IMAGE, burin_type_of(m, inst), pair);
    burin_set_flag(m, pair, flags);
    burin_set_flag(m, image, flags);
    return image;
}

bool burin_combine_samplers(burin_pass_context *c, const burin_combine_samplers_options *options)
{
    burin_module *m = c->m;
    combiner k = {m, {options->set, options->binding}};
    bool has_texture = false;
    bool has_sampler = false;
    burin_for_declarations(ref, m) {
        const bool is_texture = is_at(&k, ref, BURIN_DESCRIPTOR_SAMPLED_IMAGE);
        has_texture |= is_texture;
        has_sampler |= is_at(&k, ref, BURIN_DESCRIPTOR_SAMPLER);
        burin_at(m, ref)->mark = is_texture;
        if (!is_texture)
            continue;
        const burin_ref type = combined_type(m, ref);
        burin_at(m, ref)->type = type;
    }
    if (!has_texture)
        return has_sampler && burin_pass_needs(c, "a texture at the sampler's binding");
    burin_replace_each(m, convert, &k, BURIN_INHERIT_NO_FLAGS);
    return true;
}
