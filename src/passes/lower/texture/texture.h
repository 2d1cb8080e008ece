/* What the parts of lower-tex share. */
#ifndef BURIN_PASSES_LOWER_TEXTURE_TEXTURE_H
#define BURIN_PASSES_LOWER_TEXTURE_TEXTURE_H

#include "analysis/texture_access.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* The lowering of one instruction, which may become several lookups. */
typedef struct burin_tex_lowering {
    burin_pass_context *c;
    uint32_t lacks; /* Of BURIN_TEXTURING_NAMES. */
    burin_builder *b;
    burin_ref inst;
    burin_ref type;      /* Of its result, without a residency code. */
    burin_ref residency; /* If it is sparse, the code of all the lookups so far. */
} burin_tex_lowering;

/* Builds the lookups for an access that has no projector and at most one offset, and returns the
 * texel. */
typedef burin_ref burin_lookup_lowerer(burin_tex_lowering *t, burin_texture_access *access);

/* lower_tex.c: the forms that need no more than arithmetic on the coordinate. */

/* Returns the forms, of BURIN_TEXTURING_NAMES, that an access uses. */
uint32_t burin_forms_of_access(const burin_module *m, const burin_texture_access *access);

/* Makes `inst` the instruction in hand. */
void burin_start_lookups(burin_tex_lowering *t, burin_builder *b, burin_ref inst);

/* Returns what replaces the instruction in hand, given its texel. */
burin_ref burin_finish_lookups(const burin_tex_lowering *t, burin_ref texel);

/* Builds one lookup whose texel has this type, and returns the texel. */
burin_ref burin_build_lookup(burin_tex_lowering *t, const burin_texture_access *access,
                             burin_ref type);

/* Takes out a projector and four offsets, calls `lower` for what is left, and returns the texel. */
burin_ref burin_lower_lookup(burin_tex_lowering *t, burin_texture_access *access,
                             burin_lookup_lowerer *lower);

/* Returns the image of a texture, which may be a sampled image, for a query. */
burin_ref burin_image_to_query(const burin_tex_lowering *t, const burin_texture_access *access);

/* Returns the size of a level, given that of level 0. Only the first `axes` components shrink. */
burin_ref burin_shrink_size(burin_builder *b, burin_ref size, uint32_t axes, burin_ref level);

/* Returns, as floats, the texels in one unit of each coordinate: for a cube, along the two sides of
 * a face. `level` is an integer, or 0 for the first. */
burin_ref burin_texels_per_unit(const burin_tex_lowering *t, const burin_texture_access *access,
                                burin_ref level);

/* Replaces the coordinate, but for its layer. */
void burin_move_lookup(burin_builder *b, burin_texture_access *access, burin_ref place);

/* Moves the offset into the coordinate, as texels of `level`. */
void burin_add_texel_offset(const burin_tex_lowering *t, burin_texture_access *access,
                            burin_ref level);

/* Is it known, without its sampler's state, to read only level 0? */
bool burin_reads_first_level(const burin_module *m, const burin_texture_access *access);

/* sampling.c: all that the pass does, for options beyond those of lower_tex.c. */
bool burin_lower_all_texturing(burin_pass_context *c, const burin_lower_tex_options *options);

/* For the final check: fails if the instruction has a form that the target lacks. */
bool burin_check_texturing(burin_pass_context *c, burin_ref inst);

/* state.c: what the pipeline, or failing that the descriptor, says of a sampler or an image. */

/* Can the sampler's filters be had, and if the access `compares` in the shader, what that needs?
 * If not, it says what the pass needs. */
bool burin_knows_sampler(const burin_tex_lowering *t, const burin_texture_access *access,
                         bool filters, bool compares);

/* Returns a float for a level or a bias, and otherwise a word. A bias that the pipeline gives is
 * the shader's to add, so the sampler's own is then 0. */
burin_ref burin_sampler_parameter(const burin_tex_lowering *t, const burin_texture_access *access,
                                  burin_texture_parameter which);

/* Applies the pipeline's swizzles and biases. `applies` is the pass's option. */
bool burin_apply_texture_state(burin_tex_lowering *t, uint32_t applies);

/* cubes.c */

/* The face of a cube that a direction points at. */
typedef struct burin_cube_face {
    burin_ref is_y, is_z; /* Which axis is the major one, if not x. `is_z` overrides `is_y`. */
    burin_ref sign;       /* 1.0 or -1.0 */
} burin_cube_face;

burin_cube_face burin_find_cube_face(burin_builder *b, burin_ref direction);

/* Turns a direction or its derivative into the face's s, t and distance from the centre. */
burin_ref burin_onto_face(burin_builder *b, burin_cube_face face, burin_ref vector);

/* Returns the direction of a texel, whose centre is at `place` on the face: from 0 to 1, or one
 * texel beyond. */
burin_ref burin_cube_texel_direction(burin_builder *b, burin_cube_face face, burin_ref place,
                                     burin_ref size);

/* Scales the direction, and any gradients, so that its major axis is 1 or -1. */
void burin_normalize_direction(burin_builder *b, burin_texture_access *access);

/* levels.c */

/* Gives a sample an explicit level, in place of its gradients, its bias and its least level. */
void burin_make_level_explicit(const burin_tex_lowering *t, burin_texture_access *access);

/* What a sampler makes of an explicit level. */
typedef struct burin_level_choice {
    burin_ref biased;    /* With the sampler's bias. */
    burin_ref clamped;   /* Within the sampler's limits too. It minifies if this is above 0. */
    burin_ref level;     /* One that the image has, or a place between two. */
    burin_ref may_blend; /* A boolean that only the descriptors decide; 0 if it never does. */
} burin_level_choice;

burin_level_choice burin_choose_level(const burin_tex_lowering *t,
                                      const burin_texture_access *access);

/* Computes the image_query_lod in hand, for a sampler whose bias the shader adds. */
burin_ref burin_compute_lod_query(const burin_tex_lowering *t, float bias);

/* filtering.c */

/* Samples each level that an explicit sample would blend by itself, so that the shader can add
 * the offset or compare. */
burin_ref burin_sample_by_levels(burin_tex_lowering *t, const burin_texture_access *access);

/* Gathers by four samples, or only compares what the hardware gathers. */
burin_ref burin_emulate_gather(burin_tex_lowering *t, const burin_texture_access *access);

/* image_types.c */

/* Gives every variable, value and function the image type that `change` returns for its own. */
typedef burin_ref burin_image_changer(burin_module *m, burin_ref image, const void *user);
bool burin_change_image_types(burin_module *m, burin_image_changer *change, const void *user);

/* one_dimension.c: makes each 1D image a 2D one that is one texel high. */
bool burin_make_images_2d(burin_module *m);

#endif
