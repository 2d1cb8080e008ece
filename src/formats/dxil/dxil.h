/* Writes a DXIL container. The module must be legal for the target `d3d12`; anything else is an
 * error that names the instruction. */
#ifndef BURIN_FORMATS_DXIL_DXIL_H
#define BURIN_FORMATS_DXIL_DXIL_H

#include "analysis/reflection_tree.h"
#include "target/state.h"
#include "target/target.h"

/* Shader models are given by their minor number: 2 stands for 6.2. */
enum { BURIN_DXIL_MAX_MODEL = 8 };

enum { BURIN_DXIL_WARNING_SIZE = 256 };

typedef struct burin_dxil_request {
    const burin_target *target;
    burin_ref entry;     /* The entry point to write. */
    uint32_t max_model;  /* A shader that needs more is an error. */
    bool exact_floats;   /* No float is left to the driver's fast math. */
    burin_arena *output; /* For the container. It is not the module's scratch arena. */
    struct burin_dxil_registers *registers; /* The plan for the pipeline, */
    uint32_t module_index;                  /* and which of its modules this is. */
    const burin_state *state;               /* Or NULL. */
    /* The stages before and after it, lowered, if they are translated with it; otherwise NULL. */
    const burin_module *producer, *consumer;
    char *warning; /* Room for the text of the report's warning, which outlasts the arenas. */
} burin_dxil_request;

typedef struct burin_dxil_output {
    const uint8_t *bytes;
    size_t size;
    uint32_t model;                 /* The lowest that has all that the shader uses. */
    uint32_t kind;                  /* A burin_dxil_kind. */
    uint64_t features;              /* By burin_dxil_feature. */
    struct burin_dxil_stage *stage; /* In the request's arena, for reflection. */
} burin_dxil_output;

bool burin_write_dxil(burin_module *m, const burin_dxil_request *request,
                      burin_dxil_output *output);

#endif
