/* A stage's invocations, inputs and outputs, and the fixed functions between stages. */
#ifndef BURIN_INTERP_STAGES_H
#define BURIN_INTERP_STAGES_H

#include "interp/machine.h"

/* varyings.c */

/* Assigns slots to the cells of an input, output, task payload or plain uniform. It leaves other
 * variables alone. */
bool burin_plan_varying(burin_machine *x, burin_fact *variable, uint32_t storage);

/* Returns the number of cells in a varying, or in one element if it is arrayed. */
uint32_t burin_element_size(const burin_machine *x, const burin_fact *variable);

/* Fills these lanes' copies of an input or plain uniform. */
void burin_import(burin_machine *x, const burin_fact *variable, uint64_t lanes);

/* Writes one lane's copy of an output to the trace. `item` numbers the vertex, primitive or
 * pixel. */
void burin_export(burin_machine *x, const burin_fact *variable, uint64_t lane, uint32_t item);

/* Writes a 32-bit output that has no variable, such as a count, to the trace. */
void burin_export_word(burin_machine *x, uint32_t item, uint32_t slot, burin_cell cell);

/* Writes one output scalar to the trace. `variable` names it in messages, and may be 0. */
void burin_export_cell(burin_machine *x, uint32_t item, burin_output output, burin_ref variable);

/* Writes one output scalar to the trace as transform feedback, at a byte offset in a buffer. */
void burin_capture(burin_machine *x, uint32_t item, uint32_t buffer, uint32_t offset,
                   burin_output output, burin_ref variable);

/* Returns a scalar that the previous stage wrote for `item`, or an input of the first stage. */
burin_cell burin_incoming(burin_machine *x, uint32_t item, burin_piece piece);

/* Returns one scalar of a lane's input: a built-in, a vertex attribute or a varying, which is
 * interpolated if need be. */
burin_cell burin_input_cell(burin_machine *x, uint64_t lane, bool is_arrayed, uint32_t element,
                            burin_piece piece);

/* Returns one scalar of a uniform that is in no block. */
burin_cell burin_plain_uniform(burin_machine *x, burin_piece piece);

/* stages.c */

/* Writes all of a lane's outputs to the trace, as those of `item`. */
void burin_export_outputs(burin_machine *x, uint64_t lane, uint32_t item);

/* Makes all of a lane's outputs undefined. */
void burin_forget_outputs(burin_machine *x, uint64_t lane);

/* Returns the number of a lane's invocation among all those of its stage. */
uint32_t burin_number_in_stage(const burin_machine *x, uint64_t lane);

/* Passes the triangle with vertices `a`, `b` and `c` to the next stage. */
void burin_add_triangle(burin_machine *x, uint32_t a, uint32_t b, uint32_t c, uint32_t primitive);

/* Reads a lane's two-component interpolation offset. Returns false if it is undefined. */
bool burin_read_offset(const burin_machine *x, const burin_fact *value, uint64_t lane,
                       double offset[2]);

/* mesh.c */

/* Returns the handler for an instruction of task and mesh shaders, or NULL. */
burin_handler *burin_mesh_handler(const burin_fact *f);

/* True for an output of a vertex or primitive that is past the mesh's count of those. */
static inline bool burin_is_beyond_mesh(const burin_machine *x, uint32_t element, burin_piece piece)
{
    return x->model == BURIN_EXECUTION_MODEL_MESH_EXT &&
           element >= x->counts[(piece.flags & BURIN_PER_PRIMITIVE) != 0];
}

/* These write what a whole workgroup has made to the trace, and hand it on. */
void burin_finish_task(burin_machine *x);
void burin_finish_mesh(burin_machine *x);

/* Returns the place of the first byte of the running workgroup's payload. */
burin_place burin_payload_start(const burin_machine *x);

/* Moves the pieces of a payload to the bytes that lower-mesh gives them. */
bool burin_place_payload_by_bytes(burin_machine *x, const burin_fact *variable);

/* built_ins.c */

/* Computes a built-in input from the invocation's position in its draw or dispatch. Returns false
 * for any other built-in. */
bool burin_built_in(burin_machine *x, uint64_t lane, burin_piece piece, burin_cell *cell);

/* Tells the planner that the shader reads a built-in, which may reveal its subgroups. */
void burin_notice_built_in(burin_machine *x, uint32_t built_in);

/* Returns the mask of samples that a lane's fragment covers, which is 0 for a helper. */
uint32_t burin_covered_samples(const burin_machine *x, uint64_t lane);

/* raster.c */

/* Returns the offset from a pixel's centre at which inputs with these burin_piece_flags are
 * interpolated. */
const double *burin_shift_of(const burin_machine *x, unsigned flags);

/* Sets `pair` to the weights of the triangle's second and third corners, for an invocation. */
void burin_find_barycentric(const burin_machine *x, uint32_t invocation, unsigned flags,
                            const double offset[2], burin_scalar scalar, burin_cell pair[2]);

/* Returns an input interpolated with the weights from burin_find_barycentric(). */
burin_cell burin_blend(burin_machine *x, burin_piece piece, burin_scalar scalar,
                       const burin_cell pair[2]);

/* Rasterises each triangle, and calls `run_group` for each batch of quads with its mask of helper
 * lanes. */
void burin_draw(burin_machine *x, void (*run_group)(burin_machine *x, uint64_t helpers));

/* Sets `pixel` to the coordinates of an invocation's fragment. */
void burin_pixel_of(const burin_machine *x, uint32_t invocation, uint32_t pixel[2]);

/* Returns the item number under which an invocation's outputs go into the trace. */
uint32_t burin_pixel_item(const burin_machine *x, uint32_t invocation);

/* Computes the barycentric weights of all three corners. `offset` is from the pixel's centre; if it
 * is NULL, `flags` choose it. */
void burin_barycentric_weights(const burin_machine *x, uint32_t invocation, unsigned flags,
                               const double offset[2], double weights[3]);

/* Returns one scalar of a fragment's input, at `offset` or, if that is NULL, where its flags
 * say. */
burin_cell burin_interpolate(burin_machine *x, uint32_t invocation, burin_piece piece,
                             const double offset[2]);

/* The same for a scalar that is no built-in, in each of the lanes, where its flags say. The first
 * slot of `to` is lane 0's. */
void burin_interpolate_lanes(burin_machine *x, burin_piece piece, const burin_register *to,
                             uint64_t lanes);

#endif
