/* Signatures: the tables of rows of four components through which a stage gets its inputs and gives
 * its outputs. Each location and each built-in is one element. */
#ifndef BURIN_FORMATS_DXIL_SIGNATURE_H
#define BURIN_FORMATS_DXIL_SIGNATURE_H

#include "formats/dxil/writer.h"

enum { BURIN_DXIL_ROWS = 32, BURIN_DXIL_COLUMNS = 4, BURIN_DXIL_STREAMS = 4 };

/* What an element can hold. A signature lists its elements in this order. */
typedef enum burin_dxil_key {
    BURIN_KEY_OUTER_LEVELS,
    BURIN_KEY_INNER_LEVELS,
    BURIN_KEY_POSITION,
    BURIN_KEY_LOCATION, /* And one for each further location. */
    BURIN_KEY_CLIP = BURIN_KEY_LOCATION + BURIN_DXIL_ROWS,
    BURIN_KEY_MORE_CLIP,
    BURIN_KEY_CULL,
    BURIN_KEY_MORE_CULL,
    BURIN_KEY_LAYER,
    BURIN_KEY_VIEWPORT,
    BURIN_KEY_SHADING_RATE,
    BURIN_KEY_PRIMITIVE_ID,
    /* The rest do not pass from stage to stage. */
    BURIN_KEY_FRONT_FACE,
    BURIN_KEY_VERTEX_ID,
    BURIN_KEY_INSTANCE_ID,
    BURIN_KEY_SAMPLE_INDEX,
    BURIN_KEY_WEIGHTS,
    BURIN_KEY_LINEAR_WEIGHTS,
    BURIN_KEY_COVERAGE,
    BURIN_KEY_DEPTH,
    BURIN_KEY_STENCIL,
    BURIN_KEY_CULL_PRIMITIVE,
    BURIN_KEY_COUNT,
    /* No element holds these. */
    BURIN_KEY_POINT_SIZE = BURIN_KEY_COUNT,
    BURIN_KEY_INDICES,
    BURIN_KEY_NONE,
} burin_dxil_key;

static inline bool burin_dxil_is_location(uint32_t key)
{
    return key - BURIN_KEY_LOCATION < BURIN_DXIL_ROWS;
}

/* A semantic, with its numbers in the metadata and in the container's signatures. */
typedef struct burin_dxil_semantic {
    const char *name;
    uint8_t kind, system_value;
} burin_dxil_semantic;

typedef struct burin_dxil_element {
    const burin_dxil_semantic *semantic;
    /* The inputs that an output depends on, as dependencies.c numbers them. */
    uint64_t sources;
    uint16_t flags; /* Of burin_io_flag. */
    uint8_t class;  /* A burin_class. Its components have 32 bits, whatever the code's have. */
    uint8_t id, index, stream, interpolation;
    uint8_t rows, columns;
    int8_t row, column; /* Both are -1 if it is not packed. */
    uint8_t used;       /* A bit for each component that the code reads or writes. */
} burin_dxil_element;

typedef struct burin_dxil_signature {
    uint64_t keys; /* A bit for each element that it has. */
    uint32_t count;
    uint8_t order[BURIN_KEY_COUNT];      /* The key of each id. */
    uint8_t heights[BURIN_DXIL_STREAMS]; /* How many rows each stream takes. */
    burin_dxil_element elements[BURIN_KEY_COUNT];
} burin_dxil_signature;

/* The third holds a patch's constants, or the outputs of a mesh's primitives. */
typedef enum burin_dxil_side {
    BURIN_DXIL_INPUTS,
    BURIN_DXIL_OUTPUTS,
    BURIN_DXIL_PER_GROUP,
    BURIN_DXIL_SIDES,
} burin_dxil_side;

static inline bool burin_dxil_has_key(const burin_dxil_signature *s, uint32_t key)
{
    return s->keys >> key & 1;
}

#define burin_dxil_for_elements(e, s)                                                              \
    for (uint32_t e##_id = 0; e##_id < (s)->count; e##_id++)                                       \
        for (burin_dxil_element *e = &(s)->elements[(s)->order[e##_id]]; e; (e) = NULL)

/* What the code of a stage declares and uses. */
typedef struct burin_dxil_interface {
    burin_dxil_signature sides[BURIN_DXIL_SIDES];
    uint32_t streams;       /* A bit for each that a geometry shader emits to. */
    uint32_t vertices_read; /* One more than the largest constant index of an input vertex. */
    bool reads_point_size;
} burin_dxil_interface;

/* Where an input or output intrinsic reads or writes. */
typedef struct burin_dxil_access {
    burin_dxil_side side;
    burin_dxil_key key;
    uint32_t component, count;
    burin_ref vertex, value; /* Either may be 0. The first may also be a primitive. */
} burin_dxil_access;

/* interface.c */

burin_dxil_key burin_dxil_key_of_location(uint32_t location, uint32_t flags);

/* The input element that a system value is read from, or that must be declared for it. */
burin_dxil_key burin_dxil_key_of_system_value(uint32_t model, uint32_t built_in);

/* The same for a barycentric intrinsic. */
burin_dxil_key burin_dxil_key_of_weights(const burin_module *m, burin_ref barycentric);

/* The stream of a vertex that is emitted, or a primitive that is ended. It may be out of range. */
uint32_t burin_dxil_stream_of(const burin_module *m, burin_ref emit);

/* The key is BURIN_KEY_NONE if Direct3D has no such input or output. */
burin_dxil_access burin_dxil_access_of(const burin_module *m, burin_ref inst);

/* Fills `io`, which is all zeros, with elements that have no semantics or places yet. */
void burin_dxil_survey(const burin_module *m, burin_dxil_interface *io);

/* signatures.c */

/* Makes the stage's signatures agree with its neighbours', and packs them. */
void burin_dxil_make_signatures(burin_dxil_writer *w);

/* signature_parts.c */

/* Returns the node of the three signatures, or 0 if all are empty. */
burin_llvm_metadata burin_dxil_signature_metadata(burin_dxil_writer *w);

/* The number that the container gives to the type of an element's components. */
uint32_t burin_dxil_component_type(const burin_dxil_element *e);

void burin_dxil_put_signatures(burin_dxil_writer *w);

#endif
