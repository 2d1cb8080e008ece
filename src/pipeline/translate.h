/* The steps of burin_translate() one at a time, for the command. Nothing here is public. */
#ifndef BURIN_PIPELINE_TRANSLATE_H
#define BURIN_PIPELINE_TRANSLATE_H

#include "burin/translate.h"
#include "pipeline/linker.h"

/* The name of the language's own built-in target, or NULL if there is no such language. */
const char *burin_target_of_language(burin_language language);

/* Translates the module that the context holds. `out` is as for burin_translate(). */
burin_status burin_translate_held(burin_context *context, const burin_options *options,
                                  burin_language language, const burin_observer *observer,
                                  burin_translation *out);

/* Keeps a copy of `module` as number `index` of a pipeline, from 0 up. `name` is for messages, and
 * must outlast the translation. */
burin_status burin_keep_for_translation(burin_context *context, uint32_t index,
                                        const burin_module *module, const char *name);

/* Translates the first `count` modules that were kept. */
burin_status burin_translate_kept(burin_context *context, const burin_options *options,
                                  burin_language language, uint32_t count, burin_translation *out);

/* burin_root_signature(), for the translation that the context made last. */
burin_status burin_root_signature_of(burin_context *context, burin_translation *out);

#endif
