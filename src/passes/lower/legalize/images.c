/* What another API must know of an image or a sampler, and SPIR-V leaves open. */
#include "analysis/pointers.h"
#include "analysis/resource_uses.h"
#include "analysis/texture_access.h"
#include "ir/capabilities.h"
#include "ir/retype.h"
#include "passes/lower/legalize/legalize.h"

#include <stdio.h>

static bool is_base_format(uint32_t format)
{
    /* A bit for each ImageFormat that the capability Shader allows. */
    return UINT64_C(0x3c1e0003e) >> format & 1;
}

/* The ImageFormat for a value of the option, or 0 if it does not suit texels of this kind. The
 * unsigned formats follow the signed ones, with one more after the fourth. */
static uint32_t format_for(uint32_t choice, burin_class kind)
{
    enum { FIRST_SIGNED = 21, FIRST_UNSIGNED = 30, BEFORE_EXTRA = 4 };
    const uint32_t format = choice + 1;
    if ((format >= FIRST_SIGNED) == (kind == BURIN_CLASS_FLOAT))
        return 0;
    if (kind != BURIN_CLASS_UINT)
        return format;
    return FIRST_UNSIGNED + format - FIRST_SIGNED + (format - FIRST_SIGNED >= BEFORE_EXTRA);
}

/* A handle has the type of what it was loaded from, and a pointer that of what it leads into. */
static burin_ref follow_type(burin_builder *b, burin_ref inst, void *image)
{
    burin_module *m = b->m;
    const burin_op op = burin_op_of(m, inst);
    if ((op != BURIN_OP_LOAD && !burin_narrows_pointer(op)) ||
        !burin_at(m, burin_arg(m, inst, 0))->mark) {
        burin_at(m, inst)->mark = false;
        return 0;
    }
    const burin_ref type = burin_with_element(m, burin_type_of(m, inst), *(burin_ref *)image);
    burin_at(m, inst)->type = type;
    burin_at(m, inst)->mark = true;
    return inst;
}

static bool is_passed_on(const burin_module *m, burin_ref var)
{
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            const burin_category category = burin_category_of(op);
            bool uses = false;
            burin_for_args(arg, m, ref)
                uses |=
                    *arg == var || (!burin_has_flag(m, *arg, BURIN_GLOBAL) &&
                                    burin_is(m, *arg, BURIN_HAS_TYPE) && burin_at(m, *arg)->mark);
            const bool follows = op == BURIN_OP_LOAD || burin_narrows_pointer(op);
            burin_at(m, ref)->mark = uses && follows;
            if (uses && !follows && op != BURIN_OP_IMAGE_TEXEL_POINTER && op != BURIN_OP_DEBUG &&
                category != BURIN_CATEGORY_IMAGE_ACCESS && category != BURIN_CATEGORY_IMAGE_QUERY)
                return true;
        }
    return false;
}

static bool give_format(burin_pass_context *c, const burin_descriptor *found, uint32_t format)
{
    burin_module *m = c->m;
    if (is_passed_on(m, found->var))
        return burin_pass_needs(c, "the functions that take the image to be inlined");
    burin_ref image = burin_create(m, BURIN_OP_TYPE_IMAGE, 0);
    burin_append_from(m, image, found->element, 0);
    burin_set_arg(m, image, BURIN_IMAGE_FORMAT, burin_literal(m, format));
    image = burin_finish_type(m, image);
    const burin_ref type = burin_with_element(m, burin_type_of(m, found->var), image);
    burin_at(m, found->var)->type = type;
    burin_for_declarations(ref, m)
        burin_at(m, ref)->mark = ref == found->var;
    burin_replace_each(m, follow_type, &image, 0);
    if (!is_base_format(format))
        burin_require_capability(m, BURIN_CAPABILITY_STORAGE_IMAGE_EXTENDED_FORMATS);
    return true;
}

bool burin_set_image_format(burin_pass_context *c, const burin_set_image_format_options *options)
{
    burin_module *m = c->m;
    bool changed = false;
    if (options->format == BURIN_OMITTED)
        return burin_pass_needs(c, "a format");
    burin_for_declarations(var, m) {
        burin_descriptor found;
        if (!burin_find_descriptor(m, var, &found) || found.at.set != options->set ||
            (options->binding != BURIN_OMITTED && found.at.binding != options->binding))
            continue;
        const burin_texture_type type = burin_describe_texture(m, found.element);
        const uint32_t format =
            format_for(options->format, (burin_class)burin_info(m, type.texel).kind);
        if (type.is_storage && type.dim != BURIN_DIM_SUBPASS_DATA && !type.format && format)
            changed |= give_format(c, &found, format);
    }
    return changed;
}

typedef struct splitting {
    burin_pass_context *c;
    burin_resource_uses uses;
    burin_ref *twins;
} splitting;

static burin_ref declare_twin(burin_pass_context *c, const burin_descriptor *sampler)
{
    burin_module *m = c->m;
    char name[128];
    snprintf(name, sizeof name, "%.100s_comparison", burin_resource_name(m, sampler->var));
    const burin_ref text = burin_name_text(m, name);
    const burin_ref twin = burin_declare_beside(
        m, sampler->var, BURIN_STORAGE_CLASS_UNIFORM_CONSTANT, sampler->element);
    burin_at(m, twin)->name = text;
    const burin_binding_move *whole = burin_find_move(c->bindings, sampler->at, sampler->type);
    burin_binding_move move = {.type = sampler->type, .from = sampler->at, .to = sampler->at};
    move = whole ? *whole : move;
    move.name = name;
    burin_bind_resource(c, twin, move);
    return twin;
}

static burin_ref compare_with_twin(burin_builder *b, burin_ref inst, void *state)
{
    splitting *s = state;
    burin_module *m = b->m;
    burin_descriptor sampler;
    if (!burin_has_variant(burin_op_of(m, inst), BURIN_VARIANT_DREF) ||
        burin_op_of(m, burin_arg(m, inst, 1)) != BURIN_OP_LOAD)
        return 0;
    const burin_ref var = burin_arg(m, burin_arg(m, inst, 1), 0);
    if (!burin_find_descriptor(m, var, &sampler) || sampler.type != BURIN_DESCRIPTOR_SAMPLER ||
        !(s->uses.by_ref[var] & BURIN_USE_SAMPLED))
        return 0;
    if (!s->twins[var])
        s->twins[var] = declare_twin(s->c, &sampler);
    burin_set_arg(m, inst, 1, burin_load(b, s->twins[var]));
    return inst;
}

bool burin_split_comparison_samplers(burin_pass_context *c)
{
    burin_module *m = c->m;
    const bool compares = burin_may_contain(m, BURIN_OP_IMAGE_SAMPLE_DREF_IMPLICIT_LOD) ||
                          burin_may_contain(m, BURIN_OP_IMAGE_SAMPLE_DREF_EXPLICIT_LOD) ||
                          burin_may_contain(m, BURIN_OP_IMAGE_DREF_GATHER) ||
                          burin_may_contain(m, BURIN_OP_IMAGE_SAMPLE_PROJ_DREF_IMPLICIT_LOD) ||
                          burin_may_contain(m, BURIN_OP_IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD);
    if (!compares || !burin_can_bind(c))
        return false;
    splitting s = {.c = c, .twins = burin_arena_zeroed(m->scratch, m->count, sizeof *s.twins)};
    return burin_find_resource_uses(m, &s.uses) && burin_replace_each(m, compare_with_twin, &s, 0);
}
