/* What the writer keeps of the stage that it writes. */
#ifndef BURIN_FORMATS_DXIL_STAGE_H
#define BURIN_FORMATS_DXIL_STAGE_H

#include "formats/dxil/signature.h"

/* DXIL's numbers. */
enum { BURIN_DXIL_ISOLINES = 1, BURIN_DXIL_TRIANGLES, BURIN_DXIL_QUADS };
enum { BURIN_DXIL_POINTS = 1 };

/* The settings of the tessellator that had to be guessed. */
enum {
    BURIN_ASSUMED_DOMAIN = 1 << 0,
    BURIN_ASSUMED_SPACING = 1 << 1,
    BURIN_ASSUMED_WINDING = 1 << 2,
    BURIN_ASSUMED_INPUT_VERTICES = 1 << 3,
    BURIN_ASSUMED_OUTPUT_VERTICES = 1 << 4,
};

/* The fields that hold a choice have DXIL's numbers. */
typedef struct burin_dxil_stage {
    burin_dxil_interface io;
    /* Those of the neighbouring stages, if they are translated with it; otherwise NULL. */
    const burin_dxil_interface *producer, *consumer;

    uint32_t input_vertices, output_vertices, output_primitives;
    uint32_t input_primitive, output_primitive;
    uint32_t domain, spacing, assumed;
    uint32_t instances;
    uint32_t payload_size;

    bool shades_samples, reads_coverage;
    bool forces_samples;      /* The pipeline asks that every input be taken at the sample. */
    bool ignores_depth;       /* The tests come first, so a depth that is written has no effect. */
    bool has_launched;        /* Or, in a mesh shader, set its counts. */
    burin_llvm_value payload; /* A pointer to it. */
} burin_dxil_stage;

/* stage.c */

/* The first literal of one of the entry point's execution modes; 1 if it has none; 0 if there is no
 * such mode. */
uint32_t burin_dxil_mode(const burin_module *m, uint32_t mode);

uint32_t burin_dxil_count_components(burin_dxil_signature *s);

/* tessellation.c */

/* The keys of the pipeline's state that give them, by the number of each BURIN_ASSUMED_* bit. */
extern const char *const burin_dxil_assumptions[];

/* Settles the domain, the spacing, the output primitive and the sizes of the patches. */
void burin_dxil_find_tessellation(burin_dxil_writer *w);

/* stage_io.c */

void burin_dxil_write_io(burin_dxil_writer *w, burin_ref inst);

/* Reads one component of an input, where `barycentric` says. With 0, that is as it is declared. */
burin_llvm_value burin_dxil_read_input(burin_dxil_writer *w, burin_dxil_key key, uint32_t column,
                                       burin_ref barycentric);

/* built_ins.c */

burin_llvm_value burin_dxil_sample_index(burin_dxil_writer *w);

void burin_dxil_refuse_built_in(burin_dxil_writer *w, uint32_t built_in);

void burin_dxil_write_system_value(burin_dxil_writer *w, burin_ref inst);

/* Gives barycentric coordinates a value, if anything but an input needs that. */
void burin_dxil_write_barycentric(burin_dxil_writer *w, burin_ref inst);

/* mesh.c */

void burin_dxil_begin_mesh(burin_dxil_writer *w);
void burin_dxil_begin_payload(burin_dxil_writer *w);
/* One side of NumWorkgroups in a mesh shader that has a payload, or 0 if that has no room for it.
 */
burin_llvm_value burin_dxil_launched_count(burin_dxil_writer *w, uint32_t axis);
bool burin_dxil_write_mesh_op(burin_dxil_writer *w, burin_ref inst);
void burin_dxil_finish_mesh(burin_dxil_writer *w);

/* dependencies.c */

/* Sets the `sources` of each output. */
void burin_dxil_find_dependencies(burin_dxil_writer *w);

/* Adds `dx.viewIdState`. */
void burin_dxil_name_dependencies(burin_dxil_writer *w);

/* Adds the same tables to PSV0. */
void burin_dxil_put_dependencies(burin_dxil_writer *w);

/* reflect_stage.c: adds to the record of a shader, which was written from `m`. */
void burin_dxil_reflect_stage(burin_arena *arena, burin_reflection *to, const burin_module *m,
                              const burin_dxil_output *output);

#endif
