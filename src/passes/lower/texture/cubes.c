/* The faces of a cube map, as Vulkan's table of them has it:
 *
 *     major axis     x          y         z
 *     s          -sign * z      x      sign * x
 *     t             -y       sign * z    -y
 */
#include "passes/lower/texture/texture.h"

enum { X, Y, Z };
enum { S, T, MAJOR };

/* A tie goes to z, and then to y. */
burin_cube_face burin_find_cube_face(burin_builder *b, burin_ref direction)
{
    const burin_ref x = burin_extract(b, direction, X);
    const burin_ref y = burin_extract(b, direction, Y);
    const burin_ref z = burin_extract(b, direction, Z);
    const burin_ref width = burin_fabs(b, x);
    const burin_ref height = burin_fabs(b, y);
    burin_cube_face face;
    face.is_y = burin_fge(b, height, width);
    face.is_z = burin_fge(b, burin_fabs(b, z), burin_fmax(b, width, height));
    const burin_ref major = burin_select(b, face.is_z, z, burin_select(b, face.is_y, y, x));
    face.sign = burin_select(b, burin_flt(b, major, burin_float_like(b, x, 0)),
                             burin_float_like(b, x, -1), burin_float_like(b, x, 1));
    return face;
}

static burin_ref by_axis(burin_builder *b, burin_cube_face face, burin_ref x, burin_ref y,
                         burin_ref z)
{
    return burin_select(b, face.is_z, z, burin_select(b, face.is_y, y, x));
}

burin_ref burin_onto_face(burin_builder *b, burin_cube_face face, burin_ref vector)
{
    const burin_ref x = burin_extract(b, vector, X);
    const burin_ref y = burin_extract(b, vector, Y);
    const burin_ref z = burin_extract(b, vector, Z);
    const burin_ref signed_x = burin_fmul(b, face.sign, x);
    const burin_ref signed_z = burin_fmul(b, face.sign, z);
    const burin_ref down = burin_fneg(b, y);
    return burin_vec(b, by_axis(b, face, burin_fneg(b, signed_z), x, signed_x),
                     by_axis(b, face, down, signed_z, down),
                     by_axis(b, face, signed_x, burin_fmul(b, face.sign, y), signed_z));
}

static burin_ref off_face(burin_builder *b, burin_cube_face face, burin_ref place, burin_ref major)
{
    const burin_ref s = burin_extract(b, place, S);
    const burin_ref t = burin_extract(b, place, T);
    const burin_ref signed_s = burin_fmul(b, face.sign, s);
    const burin_ref out = burin_fmul(b, face.sign, major);
    const burin_ref up = burin_fneg(b, t);
    const burin_ref signed_t = burin_fmul(b, face.sign, t);
    return burin_vec(b, by_axis(b, face, out, s, signed_s), by_axis(b, face, up, out, up),
                     by_axis(b, face, burin_fneg(b, signed_s), signed_t, out));
}

/* A texel beyond an edge is the next face's, which lies on that edge's plane, half a texel in.
 * Beyond a corner there is none, and the face's own stands in, as Vulkan allows. */
burin_ref burin_cube_texel_direction(burin_builder *b, burin_cube_face face, burin_ref place,
                                     burin_ref size)
{
    const burin_ref side = burin_extract(b, size, 0);
    const burin_ref one = burin_float_like(b, side, 1);
    const burin_ref last = burin_fsub(b, one, burin_fdiv(b, one, side));
    place = burin_fsub(b, burin_fadd(b, place, place), burin_float_like(b, place, 1));
    const burin_ref is_beyond = burin_fgt(b, burin_fabs(b, place), burin_float_like(b, place, 1));
    const burin_ref crosses =
        burin_bne(b, burin_extract(b, is_beyond, S), burin_extract(b, is_beyond, T));
    const burin_ref limit = burin_splat(b, burin_select(b, crosses, one, last), 2);
    place = burin_fmin(b, burin_fmax(b, place, burin_fneg(b, limit)), limit);
    return off_face(b, face, place, burin_select(b, crosses, last, one));
}

void burin_normalize_direction(burin_builder *b, burin_texture_access *access)
{
    const burin_ref direction = burin_slice(b, access->coordinate, 0, 3);
    const burin_ref major =
        burin_splat(b, burin_reduce(b, BURIN_OP_FMAX, burin_fabs(b, direction)), 3);
    burin_move_lookup(b, access, burin_fdiv(b, direction, major));
    if (!access->dx)
        return;
    access->dx = burin_fdiv(b, access->dx, major);
    access->dy = burin_fdiv(b, access->dy, major);
}
