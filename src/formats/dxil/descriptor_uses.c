/* Finds what a lowered module does with each of its binding_descriptor instructions. */
#include "analysis/divergence.h"
#include "analysis/texture_access.h"
#include "formats/dxil/registers.h"
#include "ir/intrinsics.h"
#include "ir/ir.h"

burin_ref burin_dxil_descriptor_of(const burin_module *m, burin_ref value, bool is_sampler)
{
    for (;;) {
        const burin_op op = burin_op_of(m, value);
        if (op != BURIN_OP_IMAGE && op != BURIN_OP_SAMPLED_IMAGE && op != BURIN_OP_COPY)
            return op == BURIN_OP_BINDING_DESCRIPTOR ? value : 0;
        value = burin_arg(m, value, op == BURIN_OP_SAMPLED_IMAGE && is_sampler);
    }
}

static void note_use(const burin_dxil_module *module, burin_ref inst, uint32_t operand,
                     unsigned use)
{
    const burin_module *m = module->lowered;
    const burin_ref value = burin_arg(m, inst, operand);
    const unsigned flags = burin_at(m, inst)->flags | burin_at(m, value)->flags;
    if (flags & (BURIN_NON_UNIFORM | BURIN_NON_UNIFORM_TEXTURE))
        use |= BURIN_DXIL_NON_UNIFORM;
    module->uses[burin_dxil_descriptor_of(m, value, use & BURIN_DXIL_AS_ANY_SAMPLER)] |=
        (uint8_t)use;
}

static unsigned use_for_access(uint32_t access)
{
    return access & (BURIN_ACCESS_COHERENT | BURIN_ACCESS_VOLATILE) ? BURIN_DXIL_COHERENT : 0;
}

static void note_image_use(const burin_dxil_module *module, burin_ref inst)
{
    const uint32_t coherent = BURIN_IMAGE_OPERANDS_MAKE_TEXEL_AVAILABLE |
                              BURIN_IMAGE_OPERANDS_MAKE_TEXEL_VISIBLE |
                              BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL;
    const burin_module *m = module->lowered;
    const burin_texture_positions at = burin_locate_texture_operands(m, inst);
    const uint32_t count = burin_arg_count(m, inst);
    const uint32_t mask = at.of[BURIN_TEXTURE_MASK];
    unsigned use = BURIN_DXIL_AS_RESOURCE;
    use |= at.of[BURIN_TEXTURE_TEXEL] < count ? BURIN_DXIL_WRITTEN : 0;
    use |= mask < count && burin_literal_arg(m, inst, mask) & coherent ? BURIN_DXIL_COHERENT : 0;
    note_use(module, inst, 0, use);
    if (at.of[BURIN_TEXTURE_SAMPLER] < count)
        note_use(module, inst, at.of[BURIN_TEXTURE_SAMPLER],
                 at.of[BURIN_TEXTURE_REFERENCE] < count ? BURIN_DXIL_AS_COMPARISON
                                                        : BURIN_DXIL_AS_SAMPLER);
}

static void note_uses(const burin_dxil_module *module, burin_ref inst)
{
    const burin_module *m = module->lowered;
    const burin_op op = burin_op_of(m, inst);
    switch (op) {
    case BURIN_OP_LOAD_SSBO:
    case BURIN_OP_STORE_SSBO:
    case BURIN_OP_SSBO_ATOMIC:
    case BURIN_OP_SSBO_ATOMIC_SWAP:
        note_use(module, inst, 0,
                 BURIN_DXIL_AS_RESOURCE | (op == BURIN_OP_LOAD_SSBO ? 0 : BURIN_DXIL_WRITTEN) |
                     use_for_access(burin_index(m, inst, BURIN_INDEX_ACCESS)));
        break;
    case BURIN_OP_LOAD_UBO_ROW:
    case BURIN_OP_BUFFER_SIZE:
        note_use(module, inst, 0, BURIN_DXIL_AS_RESOURCE);
        break;
    case BURIN_OP_RAY_QUERY_INITIALIZE_KHR:
        note_use(module, inst, 1, BURIN_DXIL_AS_RESOURCE);
        break;
    default:
        if (op == BURIN_OP_IMAGE_ATOMIC || op == BURIN_OP_IMAGE_ATOMIC_SWAP ||
            burin_category_of(op) == BURIN_CATEGORY_IMAGE_ACCESS ||
            burin_category_of(op) == BURIN_CATEGORY_IMAGE_QUERY)
            note_image_use(module, inst);
    }
}

/* Direct3D must be told of every index that can differ within a wave, and many shaders that work
 * on Vulkan leave NonUniform out. */
static void note_divergence(const burin_dxil_module *module, const burin_refs *descriptors)
{
    const burin_module *m = module->lowered;
    burin_divergence found = {0};
    burin_for_items(i, *descriptors) {
        const burin_ref descriptor = descriptors->items[i];
        const burin_ref element = burin_arg(m, descriptor, 0);
        if (burin_is(m, element, BURIN_IS_CONSTANT))
            continue;
        if (!found.diverges)
            found = burin_find_divergence(m, (burin_divergence_query){0});
        if (burin_is_divergent(&found, element) || burin_has_flag(m, descriptor, BURIN_NON_UNIFORM))
            module->uses[descriptor] |= BURIN_DXIL_NON_UNIFORM;
    }
}

burin_refs burin_dxil_find_uses(burin_dxil_module *module)
{
    burin_module *m = module->lowered;
    burin_refs descriptors = {0};
    if (!burin_may_contain(m, BURIN_OP_BINDING_DESCRIPTOR))
        return descriptors;
    module->uses = burin_arena_zeroed(m->scratch, m->count, 1);
    burin_for_functions(func, m)
        burin_for_body(inst, m, func) {
            if (burin_op_of(m, inst) != BURIN_OP_BINDING_DESCRIPTOR)
                note_uses(module, inst);
            else if (burin_push(m->scratch, descriptors, inst))
                module->uses[inst] |=
                    (uint8_t)use_for_access(burin_index(m, inst, BURIN_INDEX_ACCESS));
        }
    if (burin_failed(m))
        return (burin_refs){0};
    note_divergence(module, &descriptors);
    return descriptors;
}
