/* What reflection says of a stage: its signatures, and what the application needs in order to
 * describe its input layout, its patches and its stream output. */
#include "formats/dxil/stage.h"

static burin_reflection *reflect_semantic(burin_arena *arena, burin_reflection *list,
                                          const burin_dxil_element *e)
{
    burin_reflection *record = burin_reflect_record(arena, list, NULL);
    burin_reflect_text(arena, record, "semantic", e->semantic->name);
    burin_reflect_number(arena, record, "index", e->index);
    return record;
}

/* A `capture` may run over into the next location. */
static void reflect_capture(burin_arena *arena, burin_reflection *list, const burin_module *m,
                            const burin_dxil_signature *s, burin_ref capture)
{
    const uint32_t first = burin_index(m, capture, BURIN_INDEX_COMPONENT);
    const uint32_t end = first + burin_index(m, capture, BURIN_INDEX_COUNT);
    for (uint32_t at = first; at < end && !burin_failed(m);) {
        const uint32_t column = at % BURIN_DXIL_COLUMNS;
        const uint32_t count =
            end - at < BURIN_DXIL_COLUMNS - column ? end - at : BURIN_DXIL_COLUMNS - column;
        const burin_dxil_key key = burin_dxil_key_of_location(
            burin_index(m, capture, BURIN_INDEX_LOCATION) + at / BURIN_DXIL_COLUMNS, 0);
        if (key >= BURIN_KEY_COUNT || !burin_dxil_has_key(s, key))
            return;
        burin_reflection *record = reflect_semantic(arena, list, &s->elements[key]);
        burin_reflect_number(arena, record, "stream", s->elements[key].stream);
        burin_reflect_number(arena, record, "component", column);
        burin_reflect_number(arena, record, "components", count);
        burin_reflect_number(arena, record, "buffer", burin_index(m, capture, BURIN_INDEX_BUFFER));
        burin_reflect_number(arena, record, "offset",
                             burin_index(m, capture, BURIN_INDEX_OFFSET) + 4 * (at - first));
        burin_reflect_number(arena, record, "stride", burin_index(m, capture, BURIN_INDEX_STRIDE));
        at += count;
    }
}

static void reflect_tessellation(burin_arena *arena, burin_reflection *to,
                                 const burin_dxil_stage *s, bool is_hull)
{
    static const char *const domains[] = {NULL, "isolines", "triangles", "quads"};
    static const char *const spacings[] = {NULL, "equal", NULL, "fractional_odd",
                                           "fractional_even"};
    static const char *const primitives[] = {NULL, "points", "lines", "cw", "ccw"};
    burin_reflect_word(arena, to, "domain", domains[s->domain], s->domain);
    if (is_hull) {
        burin_reflect_word(arena, to, "spacing", spacings[s->spacing], s->spacing);
        burin_reflect_word(arena, to, "primitive", primitives[s->output_primitive],
                           s->output_primitive);
        burin_reflect_number(arena, to, "input_vertices", s->input_vertices);
    }
    burin_reflect_number(arena, to, "output_vertices", s->output_vertices);
    burin_reflection *list = burin_reflect_list(arena, to, "assumed");
    for (uint32_t i = 0; s->assumed >> i; i++)
        if (s->assumed >> i & 1)
            burin_reflect_text(arena, list, NULL, burin_dxil_assumptions[i]);
}

void burin_dxil_reflect_stage(burin_arena *arena, burin_reflection *to, const burin_module *m,
                              const burin_dxil_output *output)
{
    burin_dxil_stage *stage = output->stage;
    static const char *const types[] = {NULL, "uint", "int", "float"};
    const char *const keys[] = {"inputs", "outputs",
                                output->kind == BURIN_DXIL_MESH ? "primitive_outputs"
                                                                : "patch_constants"};
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++) {
        burin_dxil_signature *s = &stage->io.sides[side];
        burin_reflection *list = s->count ? burin_reflect_list(arena, to, keys[side]) : NULL;
        burin_dxil_for_elements(e, s) {
            burin_reflection *record = reflect_semantic(arena, list, e);
            const uint32_t type = burin_dxil_component_type(e);
            burin_reflect_word(arena, record, "type", types[type], type);
            burin_reflect_number(arena, record, "components", e->columns);
        }
    }
    if (stage->domain)
        reflect_tessellation(arena, burin_reflect_record(arena, to, "tessellation"), stage,
                             output->kind == BURIN_DXIL_HULL);
    if (stage->payload_size)
        burin_reflect_number(arena, to, "payload_size", stage->payload_size);
    if (!burin_may_contain(m, BURIN_OP_CAPTURE))
        return;
    burin_reflection *list = burin_reflect_list(arena, to, "stream_output");
    burin_for_declared(capture, m, BURIN_OP_CAPTURE)
        reflect_capture(arena, list, m, &stage->io.sides[BURIN_DXIL_OUTPUTS], capture);
}
