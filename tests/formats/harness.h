/* Compares the code that replaces format hardware with what lavapipe does by itself. */
#ifndef BURIN_TESTS_FORMATS_HARNESS_H
#define BURIN_TESTS_FORMATS_HARNESS_H

#include "../fold/host.h"
/* The device has a function of this name, and cmocka a macro. */
#undef fail
#include "../run/device.h"
#include "interp/texels.h"

enum { TEXELS = TARGET_SIDE * TARGET_SIDE };

/* Its codes, its words or its values. */
typedef uint32_t texel[BURIN_CHANNELS];

extern device gpu;
extern unsigned long cases, failures;

/* These run every case of their kind. */
void check_attachments(bool is_thorough);
void check_attributes(void);
void check_images(void);

/* "f32", "u32" or "i32". */
const char *type_of_channels(const burin_texel_layout *layout);

/* Declares the device's two buffers, as @source and @result, with elements of four of `type`. */
const char *buffer_declarations(const char *type);

/* Runs `passes`, unless it is NULL, on text IR. The module lasts as long as the process. */
VkPipelineShaderStageCreateInfo compile(VkShaderStageFlagBits stage, const char *text,
                                        const char *passes);

/* Lowers text IR for the target `minimal`, and runs it on the contents of the source buffer. The
 * caller has prepared the rest of the inputs, with the arena of start_inputs(). */
burin_inputs start_inputs(const char *text, const burin_pipeline *state);
burin_trace interpret(burin_inputs *inputs);

VkPipeline create_graphics_pipeline(const VkPipelineShaderStageCreateInfo *stages, uint32_t count,
                                    const VkPipelineVertexInputStateCreateInfo *vertices,
                                    VkFormat format,
                                    const VkPipelineColorBlendStateCreateInfo *blending);

/* The codes include the least and greatest of every channel. They are finite if `is_finite`. */
void random_codes(const burin_texel_layout *layout, unsigned index, bool is_finite, texel codes);

/* Values for a shader to write, some of which are out of the format's range, unless `is_exact`. */
void random_values(const burin_texel_layout *layout, unsigned index, bool is_exact, texel values);

void write_texel(const burin_texel_layout *layout, const texel codes, void *bytes);
void read_texel(const burin_texel_layout *layout, const void *bytes, texel codes);
uint32_t value_of(const burin_texel_layout *layout, unsigned channel, uint32_t code);

/* Counts a failure unless the values of two codes are equal, or at most `steps` codes or `slack`
 * apart. */
void expect_codes(const char *what, const burin_texel_layout *layout, unsigned channel,
                  uint32_t found, uint32_t expected, unsigned steps, double slack);

/* The same for values that were read, which may differ by a float's rounding. */
void expect_values(const char *what, const burin_texel_layout *layout, uint32_t found,
                   uint32_t expected);

#endif
