/* The part PSV0, from which the runtime checks a pipeline without reading any bitcode. This is its
 * third version, which goes with validator 1.8. */
#include "formats/dxil/stage.h"

#include <string.h>

enum { INFO_SIZE = 52, BINDING_SIZE = 24, ELEMENT_SIZE = 16, IS_PACKED = 0x40 };

/* The four words whose meaning depends on the stage. */
static void put_stage_info(burin_dxil_writer *w)
{
    const burin_dxil_stage *s = w->stage;
    const burin_dxil_signature *outputs = &s->io.sides[BURIN_DXIL_OUTPUTS];
    const uint32_t has_position = burin_dxil_has_key(outputs, BURIN_KEY_POSITION);
    const uint32_t has_depth = burin_dxil_has_key(outputs, BURIN_KEY_DEPTH);
    switch (w->kind) {
    case BURIN_DXIL_PIXEL:
        burin_dxil_put_words(&w->container,
                             BURIN_LIST(has_depth | (uint32_t)s->shades_samples << 8, 0, 0, 0));
        break;
    case BURIN_DXIL_VERTEX:
        burin_dxil_put_words(&w->container, BURIN_LIST(has_position, 0, 0, 0));
        break;
    case BURIN_DXIL_GEOMETRY:
        burin_dxil_put_words(&w->container, BURIN_LIST(s->input_primitive, s->output_primitive,
                                                       s->io.streams, has_position));
        break;
    case BURIN_DXIL_HULL:
        burin_dxil_put_words(&w->container, BURIN_LIST(s->input_vertices, s->output_vertices,
                                                       s->domain, s->output_primitive));
        break;
    case BURIN_DXIL_DOMAIN:
        burin_dxil_put_words(&w->container,
                             BURIN_LIST(s->input_vertices, has_position, s->domain, 0));
        break;
    case BURIN_DXIL_MESH:
        burin_dxil_put_words(&w->container,
                             BURIN_LIST(w->shared_size, 0, s->payload_size,
                                        s->output_vertices | s->output_primitives << 16));
        break;
    default:
        burin_dxil_put_words(&w->container, BURIN_LIST(s->payload_size, 0, 0, 0));
        break;
    }
}

static uint32_t pack_bytes(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth)
{
    return first | second << 8 | third << 16 | fourth << 24;
}

/* The string table holds "", then the name that all locations share if there are any, and then the
 * entry point's. */
static void put_info(burin_dxil_writer *w, uint32_t entry_name)
{
    const burin_dxil_stage *s = w->stage;
    const burin_dxil_signature *sides = s->io.sides;
    const uint8_t *heights = sides[BURIN_DXIL_OUTPUTS].heights;
    const uint32_t by_stage = w->kind == BURIN_DXIL_GEOMETRY
                                  ? s->output_vertices
                                  : sides[BURIN_DXIL_PER_GROUP].heights[0] |
                                        (w->kind == BURIN_DXIL_MESH ? s->output_primitive << 8 : 0);
    burin_dxil_put_word(&w->container, INFO_SIZE);
    put_stage_info(w);
    burin_dxil_put_words(
        &w->container,
        BURIN_LIST(w->wave_size, w->wave_size ? w->wave_size : UINT32_MAX,
                   pack_bytes(w->kind, burin_dxil_uses(w, BURIN_DXIL_USES_VIEW_ID), 0, 0) |
                       by_stage << 16,
                   pack_bytes(sides[0].count, sides[1].count, sides[2].count,
                              sides[BURIN_DXIL_INPUTS].heights[0]),
                   pack_bytes(heights[0], heights[1], heights[2], heights[3]), w->workgroup_size[0],
                   w->workgroup_size[1], w->workgroup_size[2], entry_name));
}

static void put_bindings(burin_dxil_writer *w)
{
    burin_dxil_put_word(&w->container, w->bindings.count);
    if (w->bindings.count)
        burin_dxil_put_word(&w->container, BINDING_SIZE);
    burin_for_items(i, w->bindings) {
        const burin_dxil_binding *b = &w->bindings.items[i];
        burin_dxil_put_words(&w->container,
                             BURIN_LIST(b->type, b->space, b->first, b->last, b->kind, b->flags));
    }
}

static void put_strings(burin_dxil_writer *w, const char *shared, uint32_t entry_name)
{
    const uint32_t size = entry_name + (uint32_t)strlen(w->entry_name) + 1;
    burin_dxil_put_word(&w->container, (size + 3) & ~3U);
    burin_dxil_put_byte(&w->container, 0);
    if (shared)
        burin_dxil_put_bytes(&w->container, shared, entry_name - 1);
    burin_dxil_put_bytes(&w->container, w->entry_name, size - entry_name);
    burin_dxil_put_zeros(&w->container, (4 - size % 4) % 4);
}

static void put_elements(burin_dxil_writer *w, uint32_t total_rows)
{
    burin_dxil_put_word(&w->container, total_rows);
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++)
        burin_dxil_for_elements(e, &w->stage->io.sides[side])
            for (uint32_t row = 0; row < e->rows; row++)
                burin_dxil_put_word(&w->container, e->index + row);
    if (total_rows)
        burin_dxil_put_word(&w->container, ELEMENT_SIZE);
    uint32_t indices = 0;
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++)
        burin_dxil_for_elements(e, &w->stage->io.sides[side]) {
            const bool is_packed = e->row >= 0;
            const uint32_t columns =
                e->columns | (is_packed ? IS_PACKED | (uint32_t)e->column << 4 : 0);
            burin_dxil_put_words(
                &w->container, BURIN_LIST(!e->semantic->kind, indices,
                                          pack_bytes(e->rows, is_packed ? (uint32_t)e->row : 0,
                                                     columns, e->semantic->kind),
                                          pack_bytes(burin_dxil_component_type(e), e->interpolation,
                                                     (uint32_t)e->stream << 4, 0)));
            indices += e->rows;
        }
}

void burin_dxil_put_stage_parts(burin_dxil_writer *w)
{
    const char *shared = NULL;
    uint32_t total_rows = 0;
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++)
        burin_dxil_for_elements(e, &w->stage->io.sides[side]) {
            shared = e->semantic->kind ? shared : e->semantic->name;
            total_rows += e->rows;
        }
    const uint32_t entry_name = 1 + (shared ? (uint32_t)strlen(shared) + 1 : 0);
    burin_dxil_put_signatures(w);
    burin_dxil_begin_part(&w->container, "PSV0");
    put_info(w, entry_name);
    put_bindings(w);
    put_strings(w, shared, entry_name);
    put_elements(w, total_rows);
    burin_dxil_put_dependencies(w);
}
