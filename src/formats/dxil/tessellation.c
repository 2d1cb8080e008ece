/* The tessellator's settings. Vulkan takes each from either tessellation stage, and the size of the
 * input patch from the pipeline. Direct3D wants all of them in the hull shader, and the domain and
 * the patch's size again in the domain shader. The origin of the domain, and so the winding, is the
 * same in both. */
#include "formats/dxil/stage.h"

enum { INTEGER = 1, FRACTIONAL_ODD = 3, FRACTIONAL_EVEN };
enum { LINES = 2, CLOCKWISE, COUNTERCLOCKWISE };
enum { MAX_CHOICES = 3, MAX_PATCH_SIZE = 32, GIVEN_POINTS = 3 };

/* An execution mode, and DXIL's number for it; or with 0, its own literal. */
typedef struct choice {
    uint32_t mode, number;
} choice;

#define MODE(name) BURIN_EXECUTION_MODE_##name

static const choice domains[MAX_CHOICES] = {{MODE(ISOLINES), BURIN_DXIL_ISOLINES},
                                            {MODE(TRIANGLES), BURIN_DXIL_TRIANGLES},
                                            {MODE(QUADS), BURIN_DXIL_QUADS}},
                    spacings[MAX_CHOICES] = {{MODE(SPACING_EQUAL), INTEGER},
                                             {MODE(SPACING_FRACTIONAL_ODD), FRACTIONAL_ODD},
                                             {MODE(SPACING_FRACTIONAL_EVEN), FRACTIONAL_EVEN}},
                    windings[MAX_CHOICES] = {{MODE(VERTEX_ORDER_CW), CLOCKWISE},
                                             {MODE(VERTEX_ORDER_CCW), COUNTERCLOCKWISE}},
                    points[MAX_CHOICES] = {{MODE(POINT_MODE), BURIN_DXIL_POINTS}},
                    sizes[MAX_CHOICES] = {{MODE(OUTPUT_VERTICES), 0}};

/* The control stage goes first. HLSL gives the settings there, and some compilers then fill the
 * evaluation stage with defaults. `given` is the caller's choice, from 1. */
static uint32_t choose(const burin_dxil_writer *w, const choice *choices, uint32_t given)
{
    const bool is_hull = w->kind == BURIN_DXIL_HULL;
    const burin_module *stages[] = {is_hull ? w->m : w->request->producer,
                                    is_hull ? w->request->consumer : w->m};
    for (size_t i = 0; i < 2; i++)
        for (size_t k = 0; stages[i] && k < MAX_CHOICES && choices[k].mode; k++) {
            const uint32_t literal = burin_dxil_mode(stages[i], choices[k].mode);
            if (literal)
                return choices[k].number ? choices[k].number : literal;
        }
    return given && choices[0].number ? choices[given - 1].number : given;
}

/* For a setting that neither the stages nor the caller gives. */
static uint32_t assume(burin_dxil_writer *w, uint32_t found, uint32_t likely, unsigned setting)
{
    w->stage->assumed |= found ? 0 : setting;
    return found ? found : likely;
}

/* The outer levels tell little, since a dynamic index may reach any of them, and shaders for
 * triangles often set both inner levels too. `size` is the patch's, or 0. */
static uint32_t likely_domain(const burin_dxil_writer *w, uint32_t size)
{
    const unsigned inner =
        w->stage->io.sides[BURIN_DXIL_PER_GROUP].elements[BURIN_KEY_INNER_LEVELS].used;
    if (w->kind == BURIN_DXIL_HULL && !inner)
        return BURIN_DXIL_ISOLINES;
    if (w->kind == BURIN_DXIL_HULL || inner & 2)
        return inner & 2 && size != 3 ? BURIN_DXIL_QUADS : BURIN_DXIL_TRIANGLES;
    return size == 2                 ? BURIN_DXIL_ISOLINES
           : size == 4 || size == 16 ? BURIN_DXIL_QUADS
                                     : BURIN_DXIL_TRIANGLES;
}

void burin_dxil_find_tessellation(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    static const uint8_t nothing[BURIN_TESSELLATION_SETTINGS] = {0};
    const uint8_t *given = w->request->state ? w->request->state->tessellation : nothing;
    const bool is_given_points = given[BURIN_TESSELLATION_PRIMITIVE] == GIVEN_POINTS;
    const uint32_t read = s->io.vertices_read;
    const uint32_t size = choose(w, sizes, given[BURIN_TESSELLATION_OUTPUT_VERTICES]);
    s->domain = assume(w, choose(w, domains, given[BURIN_TESSELLATION_DOMAIN]),
                       likely_domain(w, size ? size : read), BURIN_ASSUMED_DOMAIN);
    s->output_vertices =
        assume(w, size, read ? read : s->domain + 1, BURIN_ASSUMED_OUTPUT_VERTICES);
    s->output_primitive = choose(w, points, is_given_points);
    s->input_vertices = s->output_vertices;
    if (w->kind == BURIN_DXIL_HULL) {
        s->input_vertices = assume(w, given[BURIN_TESSELLATION_INPUT_VERTICES],
                                   read > s->output_vertices ? read : s->output_vertices,
                                   BURIN_ASSUMED_INPUT_VERTICES);
        s->spacing = assume(w, choose(w, spacings, given[BURIN_TESSELLATION_SPACING]), INTEGER,
                            BURIN_ASSUMED_SPACING);
        if (!s->output_primitive)
            s->output_primitive =
                s->domain == BURIN_DXIL_ISOLINES
                    ? LINES
                    : assume(w, choose(w, windings, given[BURIN_TESSELLATION_PRIMITIVE]),
                             COUNTERCLOCKWISE, BURIN_ASSUMED_WINDING);
    }
    if (s->assumed)
        w->m->report->warning = "some settings of the tessellator had to be guessed, as reflection "
                                "shows; translate both tessellation stages together, and give the "
                                "rest in the pipeline's state";
    if (s->input_vertices > MAX_PATCH_SIZE || s->output_vertices > MAX_PATCH_SIZE)
        burin_dxil_refuse(w, "Direct3D's patches have at most 32 control points");
}
