/* Computes the built-in inputs that follow from an invocation's position in its draw or
 * dispatch. */
#include "interp/lowered.h"
#include "interp/stages.h"

enum { CORNERS = 3, DEFAULT_SAMPLES = 4 };

static uint32_t coordinate(uint32_t number, const uint32_t size[3], uint32_t axis)
{
    if (number < size[0])
        return axis ? 0 : number;
    for (uint32_t i = 0; i < axis && i < 2; i++)
        number /= size[i];
    return axis < 2 ? number % size[axis] : number;
}

/* With quad derivative groups, four consecutive lanes form a 2x2 square. */
static uint32_t local_index(const burin_machine *x, uint32_t invocation)
{
    uint32_t across = x->group_size[0] / 2;
    if (!x->has_square_quads || !across)
        return invocation;
    uint32_t quad = invocation / 4;
    uint32_t row = quad / across * 2 + invocation / 2 % 2;
    return row * x->group_size[0] + quad % across * 2 + invocation % 2;
}

static bool of_workgroup(const burin_machine *x, uint32_t invocation, uint32_t built_in,
                         uint32_t axis, uint64_t *value)
{
    const uint32_t index = local_index(x, invocation);
    switch (built_in) {
    case BURIN_BUILT_IN_NUM_WORKGROUPS:
        *value = x->groups[axis];
        return true;
    case BURIN_BUILT_IN_WORKGROUP_SIZE:
        *value = x->group_size[axis];
        return true;
    case BURIN_BUILT_IN_WORKGROUP_ID:
        *value = coordinate(x->group_id, x->groups, axis);
        return true;
    case BURIN_BUILT_IN_LOCAL_INVOCATION_ID:
        *value = coordinate(index, x->group_size, axis);
        return true;
    case BURIN_BUILT_IN_GLOBAL_INVOCATION_ID:
        *value = coordinate(x->group_id, x->groups, axis) * x->group_size[axis] +
                 coordinate(index, x->group_size, axis);
        return true;
    case BURIN_BUILT_IN_LOCAL_INVOCATION_INDEX:
    case BURIN_BUILT_IN_INVOCATION_ID:
    case BURIN_BUILT_IN_VERTEX_INDEX:
    case BURIN_BUILT_IN_VERTEX_ID:
        *value = index;
        return true;
    case BURIN_BUILT_IN_PATCH_VERTICES:
        *value = x->patch_inputs;
        return true;
    default:
        return false;
    }
}

static bool of_subgroup(const burin_machine *x, uint64_t lane, uint32_t built_in, uint32_t word,
                        uint64_t *value)
{
    uint64_t own = burin_lane_bit((unsigned)lane);
    const uint64_t masks[] = {own, ~(own - 1), ~(own - 1) & ~own, own | (own - 1), own - 1};
    uint32_t mask = built_in - BURIN_BUILT_IN_SUBGROUP_EQ_MASK;
    uint32_t invocations = x->group_size[0] * x->group_size[1] * x->group_size[2];
    if (mask < sizeof masks / sizeof *masks)
        *value = burin_unsigned_shift_right(burin_truncate_bits(masks[mask], x->lanes),
                                            UINT64_C(32) * word);
    else if (built_in == BURIN_BUILT_IN_SUBGROUP_SIZE)
        *value = x->lanes;
    else if (built_in == BURIN_BUILT_IN_NUM_SUBGROUPS)
        *value = (invocations + x->lanes - 1) / x->lanes;
    else if (built_in == BURIN_BUILT_IN_SUBGROUP_ID)
        *value = x->subgroup->first / x->lanes;
    else if (built_in == BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID)
        *value = lane;
    else
        return false;
    return true;
}

static double fragment_coordinate(const burin_machine *x, uint32_t invocation, uint32_t axis)
{
    uint32_t pixel[2];
    double weights[CORNERS];
    double total = 0;
    burin_pixel_of(x, invocation, pixel);
    if (axis < 2)
        return pixel[axis] + 0.5;
    burin_barycentric_weights(x, invocation, BURIN_NO_PERSPECTIVE, NULL, weights);
    for (unsigned i = 0; i < CORNERS; i++)
        total += weights[i] * x->raster.corners[i][axis];
    return total;
}

/* Returns how many samples one invocation may shade. */
static uint32_t shaded_samples(const burin_machine *x)
{
    const uint32_t samples = x->inputs->assumed.samples;
    return !burin_assumes(x, BURIN_DID_SAMPLE_SHADING) ? 1
           : samples && samples < DEFAULT_SAMPLES      ? samples
                                                       : DEFAULT_SAMPLES;
}

uint32_t burin_covered_samples(const burin_machine *x, uint64_t lane)
{
    return x->subgroup->first_helpers >> lane & 1 ? 0 : (1U << shaded_samples(x)) - 1;
}

static bool of_fragment(const burin_machine *x, uint64_t lane, uint32_t built_in, uint32_t axis,
                        double *value)
{
    uint32_t invocation = x->subgroup->first + (uint32_t)lane;
    const uint32_t sample = (uint32_t)(x->inputs->seed / 2 % shaded_samples(x));
    double weights[CORNERS];
    switch (built_in) {
    case BURIN_BUILT_IN_FRAG_COORD:
        *value = fragment_coordinate(x, invocation, axis % 4);
        return true;
    case BURIN_BUILT_IN_POINT_COORD:
        burin_barycentric_weights(x, invocation, BURIN_NO_PERSPECTIVE, NULL, weights);
        *value = weights[(axis + 1) % CORNERS];
        return true;
    case BURIN_BUILT_IN_FRONT_FACING:
        *value = x->raster.faces_front;
        return true;
    case BURIN_BUILT_IN_HELPER_INVOCATION:
        *value = (double)(x->subgroup->first_helpers >> lane & 1);
        return true;
    case BURIN_BUILT_IN_SAMPLE_POSITION:
        *value = 0.5;
        return true;
    case BURIN_BUILT_IN_SAMPLE_MASK:
        *value = burin_covered_samples(x, lane) & 1U << sample;
        return true;
    case BURIN_BUILT_IN_SAMPLE_ID:
        *value = sample;
        return burin_assumes(x, BURIN_DID_SAMPLE_SHADING);
    default:
        return false;
    }
}

/* The three corners, and then points inside. Eighths, so that a triangle's add up exactly. */
static double tessellation_coordinate(const burin_machine *x, uint32_t invocation, uint32_t axis)
{
    uint64_t hash = burin_mix(x->group, invocation);
    double u = invocation < CORNERS ? invocation == 1 : (double)(hash % 4 + 1) / 8;
    double v = invocation < CORNERS ? invocation == 2 : (double)(hash / 4 % 3 + 1) / 8;
    double w =
        burin_find_execution_mode(x->m, x->entry, BURIN_EXECUTION_MODE_TRIANGLES) ? 1 - u - v : 0;
    return axis == 0 ? u : axis == 1 ? v : w;
}

/* These are the same for a whole draw, and are given or invented. */
static bool is_of_draw(uint32_t built_in)
{
    return built_in > BURIN_BUILT_IN_CULL_DISTANCE && built_in != BURIN_BUILT_IN_PRIMITIVE_ID &&
           (built_in < BURIN_BUILT_IN_LAYER || built_in > BURIN_BUILT_IN_TESS_LEVEL_INNER);
}

static burin_cell of_draw(const burin_machine *x, burin_piece piece)
{
    burin_place place = burin_slot_place(BURIN_SPACE_INPUT, 0, 0, piece.at, piece.scalar);
    burin_cell cell = burin_observe(x->inputs, x->trace, place);
    return cell.unknown ? burin_known(0) : cell;
}

void burin_notice_built_in(burin_machine *x, uint32_t built_in)
{
    x->sees_subgroups |= (built_in >= BURIN_BUILT_IN_SUBGROUP_SIZE &&
                          built_in <= BURIN_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID) ||
                         (built_in >= BURIN_BUILT_IN_SUBGROUP_EQ_MASK &&
                          built_in <= BURIN_BUILT_IN_SUBGROUP_LT_MASK);
}

bool burin_built_in(burin_machine *x, uint64_t lane, burin_piece piece, burin_cell *cell)
{
    uint32_t built_in = (piece.at - BURIN_SLOT_BUILT_IN) / BURIN_BUILT_IN_SLOTS;
    uint32_t which = piece.at % BURIN_BUILT_IN_SLOTS;
    uint32_t invocation = x->subgroup->first + (uint32_t)lane;
    bool is_fragment = x->model == BURIN_EXECUTION_MODEL_FRAGMENT;
    bool is_handed_on = is_fragment && x->before &&
                        (x->before->model == BURIN_EXECUTION_MODEL_GEOMETRY ||
                         x->before->model == BURIN_EXECUTION_MODEL_MESH_EXT);
    uint64_t whole = 0;
    double real = 0;
    if (of_workgroup(x, invocation, built_in, which % 3, &whole) ||
        of_subgroup(x, lane, built_in, which, &whole))
        *cell = burin_known(whole & burin_scalar_mask(piece.scalar));
    else if (is_fragment && (built_in == BURIN_BUILT_IN_BARY_COORD_KHR ||
                             built_in == BURIN_BUILT_IN_BARY_COORD_NO_PERSP_KHR))
        *cell = burin_interpolate(x, invocation, piece, NULL);
    else if (is_fragment && of_fragment(x, lane, built_in, which, &real))
        *cell = burin_known(burin_from_real(piece.scalar, real));
    else if (built_in == BURIN_BUILT_IN_TESS_COORD)
        *cell = burin_known(
            burin_from_real(piece.scalar, tessellation_coordinate(x, invocation, which)));
    else if (built_in == BURIN_BUILT_IN_PRIMITIVE_ID && !is_handed_on)
        *cell = burin_known(x->group);
    else if (built_in == BURIN_BUILT_IN_LAYER && !x->before &&
             burin_assumes(x, BURIN_DID_MULTIVIEW))
        *cell = of_draw(
            x, (burin_piece){BURIN_SLOT_BUILT_IN + BURIN_BUILT_IN_SLOTS * BURIN_BUILT_IN_VIEW_INDEX,
                             piece.scalar, 0});
    else if (is_of_draw(built_in))
        *cell = of_draw(x, piece);
    else
        return false;
    return true;
}
