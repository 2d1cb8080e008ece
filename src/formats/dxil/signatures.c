/* Gives each element its semantic, type and place.
 *
 * Direct3D links two stages if each input has an output of the same semantic, row and type, with at
 * least its components. So that stages can be translated apart, the row follows from the location
 * or the built-in alone, and an element always starts at its row's first column:
 *
 *     0        the position                 28       location 31, or the face
 *     1 to 31  locations 0 to 30            29, 30   clip and cull distances
 *                                           31       layer, viewport, shading rate, primitive
 *
 * Stages that are translated together also get the same elements on both sides, as view instancing
 * demands. Then, and where no other stage goes by the rows, those can have no gaps instead. */
#include "formats/dxil/stage.h"

#include <string.h>

enum { SPARE_ROW = 28, CLIP_ROW, CULL_ROW, PRIMITIVE_ROW, RENDER_TARGETS = 8 };

enum interpolation {
    UNDEFINED,
    CONSTANT,
    LINEAR,
    CENTROID,
    NO_PERSPECTIVE,
    NO_PERSPECTIVE_CENTROID,
    SAMPLE,
    NO_PERSPECTIVE_SAMPLE,
};

static const burin_dxil_semantic varying = {"TEXCOORD", 0, 0}, target = {"SV_Target", 16, 64},
                                 nearer = {"SV_DepthLessEqual", 18, 68},
                                 farther = {"SV_DepthGreaterEqual", 19, 67};

#define FLOAT BURIN_CLASS_FLOAT
#define UINT BURIN_CLASS_UINT

static const struct built_in {
    burin_dxil_semantic semantic;
    uint8_t index, class, columns; /* With 0 columns, as many as are declared. */
    bool is_packed;
} built_ins[BURIN_KEY_COUNT] = {
    [BURIN_KEY_OUTER_LEVELS] = {{"SV_TessFactor", 25, 11}, 0, FLOAT, 1, true},
    [BURIN_KEY_INNER_LEVELS] = {{"SV_InsideTessFactor", 26, 12}, 0, FLOAT, 1, true},
    [BURIN_KEY_POSITION] = {{"SV_Position", 3, 1}, 0, FLOAT, 4, true},
    [BURIN_KEY_CLIP] = {{"SV_ClipDistance", 6, 2}, 0, FLOAT, 0, true},
    [BURIN_KEY_MORE_CLIP] = {{"SV_ClipDistance", 6, 2}, 1, FLOAT, 0, true},
    [BURIN_KEY_CULL] = {{"SV_CullDistance", 7, 3}, 0, FLOAT, 0, true},
    [BURIN_KEY_MORE_CULL] = {{"SV_CullDistance", 7, 3}, 1, FLOAT, 0, true},
    [BURIN_KEY_LAYER] = {{"SV_RenderTargetArrayIndex", 4, 4}, 0, UINT, 1, true},
    [BURIN_KEY_VIEWPORT] = {{"SV_ViewportArrayIndex", 5, 5}, 0, UINT, 1, true},
    [BURIN_KEY_SHADING_RATE] = {{"SV_ShadingRate", 29, 24}, 0, UINT, 1, true},
    [BURIN_KEY_PRIMITIVE_ID] = {{"SV_PrimitiveID", 10, 7}, 0, UINT, 1, true},
    [BURIN_KEY_FRONT_FACE] = {{"SV_IsFrontFace", 13, 9}, 0, UINT, 1, true},
    [BURIN_KEY_VERTEX_ID] = {{"SV_VertexID", 1, 6}, 0, UINT, 1, true},
    [BURIN_KEY_INSTANCE_ID] = {{"SV_InstanceID", 2, 8}, 0, UINT, 1, true},
    [BURIN_KEY_SAMPLE_INDEX] = {{"SV_SampleIndex", 12, 10}, 0, UINT, 1, false},
    [BURIN_KEY_WEIGHTS] = {{"SV_Barycentrics", 28, 23}, 0, FLOAT, 3, false},
    [BURIN_KEY_LINEAR_WEIGHTS] = {{"SV_Barycentrics", 28, 23}, 1, FLOAT, 3, false},
    [BURIN_KEY_COVERAGE] = {{"SV_Coverage", 14, 66}, 0, UINT, 1, false},
    [BURIN_KEY_DEPTH] = {{"SV_Depth", 17, 65}, 0, FLOAT, 1, false},
    [BURIN_KEY_STENCIL] = {{"SV_StencilRef", 20, 69}, 0, UINT, 1, false},
    [BURIN_KEY_CULL_PRIMITIVE] = {{"SV_CullPrimitive", 30, 25}, 0, BURIN_CLASS_BOOL, 1, false},
};

#define BIT(key) (UINT64_C(1) << (key))

/* Sets of keys. Any stage can hand on the first, and only the last before the rasteriser the
 * second. */
#define PER_VERTEX (BIT(BURIN_KEY_LAYER) - BIT(BURIN_KEY_POSITION))
#define PER_PRIMITIVE (BIT(BURIN_KEY_FRONT_FACE) - BIT(BURIN_KEY_LAYER))
#define LOCATIONS (BIT(BURIN_KEY_CLIP) - BIT(BURIN_KEY_LOCATION))

/* Gives `s` those of `keys` that the other side of its boundary has. Where the two disagree on a
 * type, the consumer has its way, since it may interpolate. */
static void share(burin_dxil_signature *s, const burin_dxil_signature *other, uint64_t keys,
                  bool is_consumer)
{
    for (uint32_t key = 0; key < BURIN_KEY_COUNT; key++) {
        if (!((other->keys & keys) >> key & 1))
            continue;
        burin_dxil_element *e = &s->elements[key];
        const burin_dxil_element *theirs = &other->elements[key];
        const bool has_own = burin_dxil_has_key(s, key);
        if (!has_own || !is_consumer) {
            e->class = theirs->class;
            e->flags = theirs->flags & (uint16_t) ~(has_own ? 0 : BURIN_IO_SAMPLE);
        }
        if (!has_own || theirs->columns > e->columns)
            e->columns = theirs->columns;
        s->keys |= BIT(key);
    }
}

/* Only the first stream is rasterised. */
static uint64_t keys_of_first_stream(const burin_dxil_signature *s)
{
    uint64_t keys = 0;
    for (uint32_t key = 0; key < BURIN_KEY_COUNT; key++)
        keys |= s->elements[key].stream ? 0 : BIT(key);
    return keys;
}

static bool follows_mesh(const burin_dxil_writer *w)
{
    return w->request->producer &&
           burin_single_entry_point(w->request->producer, BURIN_EXECUTION_MODEL_MESH_EXT);
}

static void match_producer(burin_dxil_writer *w)
{
    burin_dxil_signature *own = w->stage->io.sides;
    const burin_dxil_signature *theirs = w->stage->producer->sides;
    const bool is_pixel = w->kind == BURIN_DXIL_PIXEL;
    /* These are 0 if nothing writes them. */
    if (is_pixel)
        own[BURIN_DXIL_INPUTS].keys &= theirs[BURIN_DXIL_OUTPUTS].keys |
                                       theirs[BURIN_DXIL_PER_GROUP].keys |
                                       ~(BIT(BURIN_KEY_LAYER) | BIT(BURIN_KEY_VIEWPORT));
    if (!follows_mesh(w))
        share(&own[BURIN_DXIL_INPUTS], &theirs[BURIN_DXIL_OUTPUTS],
              (is_pixel ? PER_VERTEX | PER_PRIMITIVE : PER_VERTEX) &
                  keys_of_first_stream(&theirs[BURIN_DXIL_OUTPUTS]),
              true);
    if (w->kind == BURIN_DXIL_DOMAIN)
        share(&own[BURIN_DXIL_PER_GROUP], &theirs[BURIN_DXIL_PER_GROUP], LOCATIONS, true);
}

static void match_consumer(burin_dxil_writer *w)
{
    burin_dxil_signature *own = w->stage->io.sides;
    const burin_dxil_signature *theirs = w->stage->consumer->sides;
    const burin_dxil_signature *inputs = &theirs[BURIN_DXIL_INPUTS];
    if (w->kind == BURIN_DXIL_MESH) {
        const uint64_t per_primitive = own[BURIN_DXIL_PER_GROUP].keys;
        share(&own[BURIN_DXIL_OUTPUTS], inputs, LOCATIONS & ~per_primitive, false);
        share(&own[BURIN_DXIL_PER_GROUP], inputs, LOCATIONS & per_primitive, false);
        return;
    }
    share(&own[BURIN_DXIL_OUTPUTS], inputs, PER_VERTEX, false);
    if (w->kind == BURIN_DXIL_HULL)
        share(&own[BURIN_DXIL_PER_GROUP], &theirs[BURIN_DXIL_PER_GROUP], LOCATIONS, false);
}

static void add_levels(burin_dxil_signature *s, uint32_t domain)
{
    const uint8_t inner = (uint8_t)(domain - BURIN_DXIL_ISOLINES);
    s->elements[BURIN_KEY_OUTER_LEVELS].rows = inner + 2;
    s->elements[BURIN_KEY_INNER_LEVELS].rows = inner;
    s->keys &= ~BIT(BURIN_KEY_INNER_LEVELS);
    s->keys |= BIT(BURIN_KEY_OUTER_LEVELS) | (inner ? BIT(BURIN_KEY_INNER_LEVELS) : 0);
}

/* A domain shader's inputs must be exactly the hull shader's outputs. One of the two often has no
 * use for the position, so both always list it. */
static void prepare_tessellation(burin_dxil_writer *w)
{
    burin_dxil_signature *sides = w->stage->io.sides;
    add_levels(&sides[BURIN_DXIL_PER_GROUP], w->stage->domain);
    sides[w->kind == BURIN_DXIL_HULL ? BURIN_DXIL_OUTPUTS : BURIN_DXIL_INPUTS].keys |=
        BIT(BURIN_KEY_POSITION);
}

static void prepare_pixel(burin_dxil_writer *w)
{
    const burin_dxil_stage *stage = w->stage;
    burin_dxil_signature *inputs = &w->stage->io.sides[BURIN_DXIL_INPUTS];
    if (stage->ignores_depth)
        w->stage->io.sides[BURIN_DXIL_OUTPUTS].keys &= ~BIT(BURIN_KEY_DEPTH);
    if (!stage->shades_samples)
        return;
    /* Declaring the sample's index is what makes Direct3D shade each sample. */
    inputs->keys |= BIT(BURIN_KEY_SAMPLE_INDEX);
    inputs->elements[BURIN_KEY_POSITION].flags |= BURIN_IO_SAMPLE;
    for (uint32_t key = BURIN_KEY_LOCATION; key < BURIN_KEY_CLIP && stage->forces_samples; key++)
        inputs->elements[key].flags |= BURIN_IO_SAMPLE;
}

/* A conservative depth needs the position at the centroid, which is not where FragCoord is. The
 * promise is only a hint, so it then goes unsaid. */
static const burin_dxil_semantic *depth_semantic(const burin_dxil_writer *w)
{
    const burin_dxil_stage *stage = w->stage;
    if (stage->shades_samples ||
        !burin_dxil_has_key(&stage->io.sides[BURIN_DXIL_INPUTS], BURIN_KEY_POSITION) ||
        !stage->io.sides[BURIN_DXIL_INPUTS].elements[BURIN_KEY_POSITION].used) {
        if (burin_find_execution_mode(w->m, 0, BURIN_EXECUTION_MODE_DEPTH_LESS))
            return &nearer;
        if (burin_find_execution_mode(w->m, 0, BURIN_EXECUTION_MODE_DEPTH_GREATER))
            return &farther;
    }
    return &built_ins[BURIN_KEY_DEPTH].semantic;
}

static bool is_between_stages(const burin_dxil_writer *w, burin_dxil_side side)
{
    return side == BURIN_DXIL_INPUTS ? w->kind != BURIN_DXIL_VERTEX : w->kind != BURIN_DXIL_PIXEL;
}

static uint8_t interpolation_of(const burin_dxil_writer *w, burin_dxil_side side, uint32_t key,
                                const burin_dxil_element *e)
{
    if (side == BURIN_DXIL_PER_GROUP)
        return w->kind == BURIN_DXIL_MESH ? CONSTANT : UNDEFINED;
    if (!is_between_stages(w, side) || (w->kind == BURIN_DXIL_GEOMETRY &&
                                        side == BURIN_DXIL_INPUTS && key == BURIN_KEY_PRIMITIVE_ID))
        return UNDEFINED;
    /* Clip and cull distances may share a row, which has one mode. */
    if (key >= BURIN_KEY_CLIP && key <= BURIN_KEY_MORE_CULL)
        return LINEAR;
    if (e->class != BURIN_CLASS_FLOAT || e->flags & (BURIN_IO_FLAT | BURIN_IO_PER_PRIMITIVE))
        return CONSTANT;
    const bool is_linear = e->flags & BURIN_IO_NO_PERSPECTIVE || key == BURIN_KEY_POSITION ||
                           key == BURIN_KEY_LINEAR_WEIGHTS;
    if (e->flags & BURIN_IO_SAMPLE)
        return is_linear ? NO_PERSPECTIVE_SAMPLE : SAMPLE;
    /* A position that nothing reads must not stand in the way of a conservative depth. */
    if (e->flags & BURIN_IO_CENTROID ||
        (key == BURIN_KEY_POSITION && w->kind == BURIN_DXIL_PIXEL && !e->used))
        return is_linear ? NO_PERSPECTIVE_CENTROID : CENTROID;
    return is_linear ? NO_PERSPECTIVE : LINEAR;
}

static void describe(const burin_dxil_writer *w, burin_dxil_side side, uint32_t key,
                     burin_dxil_element *e)
{
    const struct built_in *known = &built_ins[key];
    if (burin_dxil_is_location(key)) {
        const bool is_target = w->kind == BURIN_DXIL_PIXEL && side == BURIN_DXIL_OUTPUTS;
        e->semantic = is_target ? &target : &varying;
        e->index = (uint8_t)(key - BURIN_KEY_LOCATION);
        /* Signedness matters to a format, but would only keep two stages from matching. */
        if (e->class != BURIN_CLASS_FLOAT &&
            (e->class != BURIN_CLASS_SINT || is_between_stages(w, side)))
            e->class = BURIN_CLASS_UINT;
    } else {
        e->semantic = key == BURIN_KEY_DEPTH ? depth_semantic(w) : &known->semantic;
        e->index = known->index;
        e->class = known->class;
        e->columns = known->columns ? known->columns : e->columns;
    }
    e->rows += !e->rows;
    e->interpolation = interpolation_of(w, side, key, e);
}

static bool is_packed(const burin_dxil_writer *w, burin_dxil_side side, uint32_t key)
{
    if (key == BURIN_KEY_PRIMITIVE_ID)
        return w->kind != BURIN_DXIL_GEOMETRY || side != BURIN_DXIL_INPUTS;
    return burin_dxil_is_location(key) || built_ins[key].is_packed;
}

static uint32_t columns_of(const burin_dxil_signature *s, uint32_t key)
{
    return burin_dxil_has_key(s, key) ? s->elements[key].columns : 0;
}

static uint32_t column_of(const burin_dxil_signature *s, uint32_t key)
{
    if (key == BURIN_KEY_CULL || key == BURIN_KEY_MORE_CULL)
        return columns_of(s, key == BURIN_KEY_CULL ? BURIN_KEY_MORE_CLIP : BURIN_KEY_CLIP);
    if (BIT(key) & PER_PRIMITIVE)
        return key - BURIN_KEY_LAYER;
    return key <= BURIN_KEY_INNER_LEVELS ? BURIN_DXIL_COLUMNS - 1 : 0;
}

/* Elements may share a row only if they have the same answer here. */
static uint32_t row_mate_of(uint32_t key)
{
    if (key == BURIN_KEY_CULL || key == BURIN_KEY_MORE_CULL)
        return key == BURIN_KEY_CULL ? BURIN_KEY_MORE_CLIP : BURIN_KEY_CLIP;
    return BIT(key) & PER_PRIMITIVE ? BURIN_KEY_LAYER : key;
}

static uint32_t fixed_row_of(uint32_t mate)
{
    if (mate < BURIN_KEY_CLIP - 1)
        return mate - BURIN_KEY_POSITION;
    return mate == BURIN_KEY_CLIP        ? CLIP_ROW
           : mate == BURIN_KEY_MORE_CLIP ? CULL_ROW
           : mate == BURIN_KEY_LAYER     ? PRIMITIVE_ROW
                                         : SPARE_ROW;
}

/* What the rasteriser makes up can be in any row that is free. */
static bool may_move(const burin_dxil_writer *w, uint32_t key)
{
    const burin_dxil_interface *producer = w->stage->producer;
    return w->kind == BURIN_DXIL_PIXEL && key >= BURIN_KEY_SHADING_RATE &&
           !(producer && burin_dxil_has_key(&producer->sides[BURIN_DXIL_OUTPUTS], key));
}

typedef enum packing { FIXED, DENSE, BY_TARGET } packing;

/* False if the elements do not fit. */
static bool pack(const burin_dxil_writer *w, burin_dxil_side side, packing how)
{
    burin_dxil_signature *s = &w->stage->io.sides[side];
    uint64_t taken[BURIN_DXIL_STREAMS] = {0};
    uint8_t rows[BURIN_DXIL_STREAMS][BURIN_KEY_COUNT] = {0}; /* By mate, from 1. */
    memset(s->heights, 0, sizeof s->heights);
    for (uint32_t id = 0; id < s->count; id++) {
        const uint32_t key = s->order[id];
        burin_dxil_element *e = &s->elements[key];
        e->row = e->column = -1;
        if (!is_packed(w, side, key))
            continue;
        uint8_t *known = &rows[e->stream][row_mate_of(key)];
        uint32_t row = *known         ? *known - 1U
                       : how == DENSE ? s->heights[e->stream]
                       : how == FIXED ? fixed_row_of(row_mate_of(key))
                                      : e->index;
        while (how == FIXED && !*known && row && taken[0] >> row & 1 && may_move(w, key))
            row--;
        const uint32_t column = column_of(s, key);
        if (row + e->rows > (how == BY_TARGET ? RENDER_TARGETS : BURIN_DXIL_ROWS) ||
            column + e->columns > BURIN_DXIL_COLUMNS || (!*known && taken[e->stream] >> row & 1))
            return false;
        *known = (uint8_t)(row + 1);
        taken[e->stream] |= BIT(row);
        e->row = (int8_t)row;
        e->column = (int8_t)column;
        if (row + e->rows > s->heights[e->stream])
            s->heights[e->stream] = (uint8_t)(row + e->rows);
    }
    return true;
}

static void place(burin_dxil_writer *w, burin_dxil_side side)
{
    const bool is_input = side == BURIN_DXIL_INPUTS;
    if (w->kind == BURIN_DXIL_PIXEL && !is_input) {
        if (!pack(w, side, BY_TARGET))
            burin_dxil_refuse(w, "Direct3D has only 8 render targets");
        return;
    }
    /* A mesh shader is linked by semantics alone. */
    const bool has_fixed_rows =
        is_between_stages(w, side) && side != BURIN_DXIL_PER_GROUP && w->kind != BURIN_DXIL_MESH;
    if (has_fixed_rows && pack(w, side, FIXED))
        return;
    if (has_fixed_rows && !(is_input ? w->stage->producer : w->stage->consumer))
        burin_dxil_refuse(w, "its highest locations take the rows of built-ins that it also has; "
                             "translate the stages together, or use locations below 27");
    else if (!pack(w, side, DENSE))
        burin_dxil_refuse(w, "its locations and built-ins take more than Direct3D's 32 rows, or "
                             "it has more than 8 clip and cull distances");
}

static void require_features(burin_dxil_writer *w)
{
    const uint64_t inputs = w->stage->io.sides[BURIN_DXIL_INPUTS].keys;
    const uint64_t outputs = w->stage->io.sides[BURIN_DXIL_OUTPUTS].keys;
    if (outputs & (BIT(BURIN_KEY_LAYER) | BIT(BURIN_KEY_VIEWPORT)) &&
        w->kind != BURIN_DXIL_GEOMETRY)
        burin_dxil_require(w, BURIN_DXIL_USES_VIEWPORT_AND_LAYER);
    if ((inputs | outputs) & BIT(BURIN_KEY_SHADING_RATE))
        burin_dxil_require(w, BURIN_DXIL_USES_SHADING_RATE);
    if (inputs & (BIT(BURIN_KEY_WEIGHTS) | BIT(BURIN_KEY_LINEAR_WEIGHTS)))
        burin_dxil_require(w, BURIN_DXIL_USES_BARYCENTRICS);
    if (outputs & BIT(BURIN_KEY_STENCIL))
        burin_dxil_require(w, BURIN_DXIL_USES_STENCIL_REF);
}

/* The keys that Direct3D allows in a signature. An access of any other is refused. */
static uint64_t allowed_keys(const burin_dxil_writer *w, burin_dxil_side side)
{
    const uint64_t levels = BIT(BURIN_KEY_OUTER_LEVELS) | BIT(BURIN_KEY_INNER_LEVELS);
    const uint64_t ids = BIT(BURIN_KEY_VERTEX_ID) | BIT(BURIN_KEY_INSTANCE_ID);
    const uint64_t tests = BIT(BURIN_KEY_CULL_PRIMITIVE) - BIT(BURIN_KEY_COVERAGE);
    const uint64_t id = BIT(BURIN_KEY_PRIMITIVE_ID);
    const uint64_t by_kind[][BURIN_DXIL_SIDES] = {
        [BURIN_DXIL_PIXEL] = {~(levels | ids | tests | BIT(BURIN_KEY_CULL_PRIMITIVE)),
                              LOCATIONS | tests},
        [BURIN_DXIL_VERTEX] = {LOCATIONS | ids, PER_VERTEX | (PER_PRIMITIVE & ~id)},
        [BURIN_DXIL_GEOMETRY] = {PER_VERTEX | id, PER_VERTEX | PER_PRIMITIVE},
        [BURIN_DXIL_HULL] = {PER_VERTEX, PER_VERTEX, levels | LOCATIONS},
        [BURIN_DXIL_DOMAIN] = {PER_VERTEX, PER_VERTEX | (PER_PRIMITIVE & ~id), levels | LOCATIONS},
        [BURIN_DXIL_MESH] = {0, PER_VERTEX,
                             LOCATIONS | PER_PRIMITIVE | BIT(BURIN_KEY_CULL_PRIMITIVE)},
        [BURIN_DXIL_AMPLIFICATION] = {0},
    };
    return by_kind[w->kind][side];
}

void burin_dxil_make_signatures(burin_dxil_writer *w)
{
    burin_dxil_stage *stage = w->stage;
    if (stage->producer)
        match_producer(w);
    if (stage->consumer)
        match_consumer(w);
    if (stage->domain)
        prepare_tessellation(w);
    if (w->kind == BURIN_DXIL_PIXEL)
        prepare_pixel(w);
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++) {
        burin_dxil_signature *s = &stage->io.sides[side];
        s->keys &= allowed_keys(w, side);
        for (uint32_t key = 0; s->keys >> key; key++) {
            if (!burin_dxil_has_key(s, key))
                continue;
            describe(w, side, key, &s->elements[key]);
            s->elements[key].id = (uint8_t)s->count;
            s->order[s->count++] = (uint8_t)key;
        }
        if (s->count)
            place(w, side);
    }
    require_features(w);
}
