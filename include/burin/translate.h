/* Translation to the shading language of another API. See docs/wgsl.md and docs/direct3d.md. */
#ifndef BURIN_TRANSLATE_H
#define BURIN_TRANSLATE_H

#include "burin.h"
#include "link.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add languages. */
typedef enum burin_language { BURIN_LANGUAGE_WGSL = 0, BURIN_LANGUAGE_DXIL = 1 } burin_language;

/* It belongs to the context until its next call other than burin_reflect_output() or
 * burin_root_signature(). Text is followed by a zero, which `size` leaves out. */
typedef struct burin_translation {
    const void *bytes;
    size_t size;
} burin_translation;

/* Optimises a module as burin_optimize() does, lowers it and writes it in the language. Unless the
 * options have a target, the language's own is used. burin_reflect_output() then tells what to
 * bind. What the API cannot do is BURIN_ERROR_UNSUPPORTED. On failure `*out` is all zeros. DXIL
 * holds one entry point, so a module that has several needs burin_translate_pipeline(). */
BURIN_API burin_status burin_translate(burin_context *context, const burin_options *options,
                                       burin_language language, const uint32_t *words, size_t count,
                                       burin_translation *out);

/* The same for the modules of a pipeline, which get one mapping of their resources, and varyings
 * that match. `out` has room for one translation for each call of burin_pipeline_add(), in that
 * order. */
BURIN_API burin_status burin_translate_pipeline(burin_context *context,
                                                const burin_options *options,
                                                burin_language language,
                                                const burin_pipeline *pipeline,
                                                burin_translation *out);

/* burin_specialize(), but with the output of burin_translate(). Any number of threads may use one
 * shader at once, each with a context of its own. The shader must have been made without a target.
 * `entry_point` may be NULL, for the whole module. */
BURIN_API burin_status burin_translate_shader(burin_context *context, const burin_options *options,
                                              burin_language language, const burin_shader *shader,
                                              const char *entry_point, burin_translation *out);

/* After a translation to DXIL, gives a root signature for all its modules, serialised as
 * ID3D12Device::CreateRootSignature() takes it. The translations stay valid. */
BURIN_API burin_status burin_root_signature(burin_context *context, burin_translation *out);

#ifdef __cplusplus
}
#endif

#endif
