/* The tessellator's settings. Vulkan takes each from either tessellation stage, and the size of the
 * input patch from the pipeline. Direct3D wants all of them in the hull shader, and the domain and
 * the patch's size again in the domain shader. The origin of the domain, and so the winding, is the
 * same in both. */
#include "formats/dxil/code.h"
#include "formats/dxil/stage.h"

#include <stdio.h>

enum { INTEGER = 1, FRACTIONAL_ODD = 3, FRACTIONAL_EVEN };
enum { LINES = 2, CLOCKWISE, COUNTERCLOCKWISE };
enum { MAX_CHOICES = 3, MAX_PATCH_SIZE = 32, GIVEN_POINTS = 3 };

const char *const burin_dxil_assumptions[] = {"domain", "spacing", "primitive", "input_vertices",
                                              "output_vertices"};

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

/* A bit for each level that the code uses: the outer four, and then the inner two. */
enum { OF_ISOLINES = 0x03, OF_TRIANGLES = 0x17, OF_QUADS = 0x3f, INNER = 0x30, LAST_INNER = 0x20 };

static unsigned levels_used(const burin_dxil_interface *io)
{
    const burin_dxil_element *elements = io->sides[BURIN_DXIL_PER_GROUP].elements;
    return elements[BURIN_KEY_OUTER_LEVELS].used | elements[BURIN_KEY_INNER_LEVELS].used << 4U;
}

/* A control stage must write each level that its domain has. Some write more, through a dynamic
 * index or out of habit, and then only the size of the patch is a hint. */
static uint32_t domain_of_hull(burin_dxil_writer *w, const burin_dxil_interface *hull,
                               uint32_t size)
{
    const unsigned levels = levels_used(hull);
    const uint32_t shown = levels == OF_ISOLINES    ? BURIN_DXIL_ISOLINES
                           : levels == OF_TRIANGLES ? BURIN_DXIL_TRIANGLES
                                                    : 0;
    const uint32_t likely = !(levels & INNER)                 ? BURIN_DXIL_ISOLINES
                            : levels == OF_QUADS && size != 3 ? BURIN_DXIL_QUADS
                                                              : BURIN_DXIL_TRIANGLES;
    return assume(w, shown, likely, BURIN_ASSUMED_DOMAIN);
}

static bool reads_third_coordinate(burin_dxil_writer *w)
{
    const burin_module *m = w->m;
    const burin_ref func = burin_entry_function(m, w->request->entry);
    burin_dxil_find_reads(w, func);
    burin_for_body(inst, m, func)
        if (burin_op_of(m, inst) == BURIN_OP_SYSTEM_VALUE &&
            burin_literal_arg(m, inst, 0) == BURIN_BUILT_IN_TESS_COORD &&
            burin_dxil_is_read(w, inst, 2))
            return true;
    return false;
}

/* Only triangles have a third coordinate. `size` is the patch's, or 0. */
static uint32_t infer_domain(burin_dxil_writer *w, uint32_t size)
{
    const burin_dxil_stage *s = w->stage;
    if (w->kind == BURIN_DXIL_HULL)
        return domain_of_hull(w, &s->io, size);
    if (s->producer &&
        burin_single_entry_point(w->request->producer, BURIN_EXECUTION_MODEL_TESSELLATION_CONTROL))
        return domain_of_hull(w, s->producer, size);
    const unsigned levels = levels_used(&s->io);
    if (levels & LAST_INNER && size != 3)
        return assume(w, 0, BURIN_DXIL_QUADS, BURIN_ASSUMED_DOMAIN);
    const uint32_t likely = size == 2 && !(levels & INNER) ? BURIN_DXIL_ISOLINES
                            : size == 4 || size == 16      ? BURIN_DXIL_QUADS
                                                           : BURIN_DXIL_TRIANGLES;
    return assume(w, reads_third_coordinate(w) ? BURIN_DXIL_TRIANGLES : 0, likely,
                  BURIN_ASSUMED_DOMAIN);
}

/* A domain shader guesses nothing that the hull shader before it has not. */
static void warn_of_guesses(const burin_dxil_writer *w)
{
    burin_report *report = w->m->report;
    char *text = w->request->warning;
    const uint32_t assumed = w->stage->assumed;
    if (!assumed || (w->kind == BURIN_DXIL_DOMAIN && report->warning == text))
        return;
    char names[96] = "";
    size_t length = 0;
    for (uint32_t i = 0; assumed >> i; i++)
        if (assumed >> i & 1)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"",
                                       length ? ", " : "", burin_dxil_assumptions[i]);
    snprintf(text, BURIN_DXIL_WARNING_SIZE,
             "guessed the tessellator's %s; give %s under \"tessellation\" in --state%s", names,
             assumed & (assumed - 1) ? "them" : "it",
             assumed == BURIN_ASSUMED_INPUT_VERTICES
                 ? ""
                 : ", and translate both tessellation stages together if you can");
    report->warning = text;
}

void burin_dxil_find_tessellation(burin_dxil_writer *w)
{
    burin_dxil_stage *s = w->stage;
    static const uint8_t nothing[BURIN_TESSELLATION_SETTINGS] = {0};
    const uint8_t *given = w->request->state ? w->request->state->tessellation : nothing;
    const bool is_given_points = given[BURIN_TESSELLATION_PRIMITIVE] == GIVEN_POINTS;
    const uint32_t read = s->io.vertices_read;
    const uint32_t size = choose(w, sizes, given[BURIN_TESSELLATION_OUTPUT_VERTICES]);
    s->domain = choose(w, domains, given[BURIN_TESSELLATION_DOMAIN]);
    if (!s->domain)
        s->domain = infer_domain(w, size ? size : read);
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
                    : assume(w, choose(w, windings, given[BURIN_TESSELLATION_PRIMITIVE]), CLOCKWISE,
                             BURIN_ASSUMED_WINDING);
    }
    warn_of_guesses(w);
    if (s->input_vertices > MAX_PATCH_SIZE || s->output_vertices > MAX_PATCH_SIZE)
        burin_dxil_refuse(w, "Direct3D's patches have at most 32 control points");
}
