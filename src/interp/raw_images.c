/* Storage images that one module accesses by their format, and the other as words, as it does after
 * lower-image-formats. The trace holds the value of each channel for both, rounded to the format.
 */
#include "analysis/texture_access.h"
#include "interp/images.h"
#include "interp/texels.h"

/* A bit for each ImageFormat that the module reads or writes. */
static uint64_t formats_accessed(const burin_module *m)
{
    uint64_t found = 0;
    if (!burin_may_contain(m, BURIN_OP_IMAGE_READ) && !burin_may_contain(m, BURIN_OP_IMAGE_WRITE) &&
        !burin_may_contain(m, BURIN_OP_IMAGE_SPARSE_READ))
        return 0;
    burin_for_functions(func, m)
        burin_for_body(ref, m, func) {
            const burin_op op = burin_op_of(m, ref);
            if (op == BURIN_OP_IMAGE_READ || op == BURIN_OP_IMAGE_WRITE ||
                op == BURIN_OP_IMAGE_SPARSE_READ)
                found |=
                    UINT64_C(1)
                    << burin_describe_texture(m, burin_type_of(m, burin_arg(m, ref, 0))).format %
                           64;
        }
    return found;
}

void burin_assume_raw_images(burin_inputs *inputs, const burin_module *first,
                             const burin_module *second)
{
    const uint64_t after = formats_accessed(second);
    burin_for_mask(format, after ? formats_accessed(first) & ~after : 0)
        if (after >> burin_raw_image_format((uint32_t)format) & 1)
            inputs->assumed.raw_formats |= UINT64_C(1) << format;
}

/* The first module runs first, and so says which format each image really has. */
uint32_t burin_emulated_format(const burin_machine *x, const burin_image_view *view)
{
    burin_inputs *inputs = x->inputs;
    const bool is_emulated = inputs->assumed.raw_formats >> view->format % 64 & 1;
    burin_for_items(i, inputs->emulated) {
        const uint32_t format = inputs->emulated.items[i].format;
        if (burin_same_space(inputs->emulated.items[i].space, view->space) &&
            (view->format == format || view->format == burin_raw_image_format(format)))
            return format;
    }
    if (is_emulated)
        burin_push(inputs->arena, inputs->emulated,
                   (burin_emulated_image){view->space, view->format});
    return is_emulated ? view->format : 0;
}

void burin_read_emulated(burin_machine *x, const burin_image_view *view, uint32_t format,
                         const uint32_t at[4], burin_cell texel[4])
{
    const burin_texel_layout layout = burin_layout_of_image_format(format);
    const burin_scalar scalar = burin_texel_scalar(&layout);
    burin_cell codes[BURIN_CHANNELS] = {{0}};
    for (unsigned k = 0; k < BURIN_CHANNELS && layout.widths[k]; k++)
        codes[k] = burin_code_of(
            &layout, k, scalar,
            burin_observe(x->inputs, x->trace,
                          (burin_place){view->space, burin_texel_address(at, k), scalar}));
    for (unsigned k = 0; k < view->channels; k++)
        texel[k] = view->format == format ? burin_read_code(x, &layout, k, codes[k])
                                          : burin_word_of_codes(&layout, codes, k);
}

void burin_write_emulated(burin_machine *x, const burin_image_view *view, uint32_t format,
                          const uint32_t at[4], const burin_cell texel[4])
{
    const burin_texel_layout layout = burin_layout_of_image_format(format);
    for (unsigned k = 0; k < BURIN_CHANNELS && layout.widths[k]; k++) {
        const burin_cell code = view->format == format
                                    ? burin_code_of(&layout, k, view->scalar, texel[k])
                                    : burin_code_in_words(&layout, texel, k);
        burin_shadow_memory_write(
            &x->trace->written, x->inputs->arena,
            (burin_place){view->space, burin_texel_address(at, k), burin_texel_scalar(&layout)},
            burin_value_of_code(&layout, k, code), 0);
    }
}
