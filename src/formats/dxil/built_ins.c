/* The system values of graphics stages, each with the meaning that Vulkan gives it. */
#include "formats/dxil/stage.h"
#include "ir/shape.h"

#include <stdio.h>

enum { FLOAT_HALF = 0x3f000000, FLOAT_ONE = 0x3f800000 };

static burin_llvm_value float_bits(burin_dxil_writer *w, uint32_t bits)
{
    return burin_llvm_constant(w->llvm, BURIN_LLVM_F32, bits);
}

static burin_llvm_value query(burin_dxil_writer *w, burin_dx_op op)
{
    w->stage->reads_coverage |= op == BURIN_DX_COVERAGE;
    return burin_dxil_call_with(w, op, BURIN_LLVM_I32, NULL, 0);
}

static burin_llvm_value compare_with_zero(burin_dxil_writer *w, burin_llvm_predicate predicate,
                                          burin_llvm_value word)
{
    return burin_llvm_compare(w->llvm, predicate, word, burin_dxil_i32(w, 0));
}

burin_llvm_value burin_dxil_sample_index(burin_dxil_writer *w)
{
    return query(w, BURIN_DX_SAMPLE_INDEX);
}

/* Direct3D counts vertices and instances from the first of the draw. */
static burin_llvm_value from_base(burin_dxil_writer *w, burin_dxil_key key, uint32_t base)
{
    const burin_llvm_value id = burin_dxil_read_input(w, key, 0, 0);
    return burin_llvm_binary(w->llvm, BURIN_LLVM_ADD, id, burin_dxil_draw_value(w, base, 0), false);
}

static burin_llvm_value vertex_value(burin_dxil_writer *w, uint32_t built_in)
{
    if (built_in == BURIN_BUILT_IN_VERTEX_INDEX)
        return from_base(w, BURIN_KEY_VERTEX_ID, BURIN_BUILT_IN_BASE_VERTEX);
    if (built_in == BURIN_BUILT_IN_INSTANCE_INDEX)
        return from_base(w, BURIN_KEY_INSTANCE_ID, BURIN_BUILT_IN_BASE_INSTANCE);
    return 0;
}

/* Direct3D gives the coverage of the whole pixel, even to an invocation for one sample. */
static burin_llvm_value sample_mask(burin_dxil_writer *w)
{
    const burin_llvm_value coverage = query(w, BURIN_DX_COVERAGE);
    if (!w->stage->shades_samples)
        return coverage;
    const burin_llvm_value bit = burin_llvm_binary(w->llvm, BURIN_LLVM_SHL, burin_dxil_i32(w, 1),
                                                   burin_dxil_sample_index(w), false);
    return burin_llvm_binary(w->llvm, BURIN_LLVM_AND, coverage, bit, false);
}

/* Direct3D measures from the pixel's centre, and Vulkan from its corner. */
static burin_llvm_value sample_position(burin_dxil_writer *w, uint32_t axis)
{
    const burin_llvm_value offset = burin_dxil_call(w, BURIN_DX_RENDER_TARGET_GET_SAMPLE_POSITION,
                                                    BURIN_LLVM_VOID, burin_dxil_sample_index(w));
    return burin_llvm_binary(w->llvm, BURIN_LLVM_ADD, burin_llvm_extract(w->llvm, offset, axis),
                             float_bits(w, FLOAT_HALF), true);
}

static burin_llvm_value pixel_value(burin_dxil_writer *w, uint32_t built_in, uint32_t component)
{
    const burin_dxil_key key =
        burin_dxil_key_of_system_value(BURIN_EXECUTION_MODEL_FRAGMENT, built_in);
    switch (built_in) {
    case BURIN_BUILT_IN_FRAG_COORD: {
        /* Direct3D gives w, and Vulkan 1 / w. */
        const burin_llvm_value value = burin_dxil_read_input(w, key, component, 0);
        return component < 3 ? value
                             : burin_llvm_binary(w->llvm, BURIN_LLVM_SDIV, float_bits(w, FLOAT_ONE),
                                                 value, true);
    }
    case BURIN_BUILT_IN_FRONT_FACING:
        return compare_with_zero(w, BURIN_LLVM_NE, burin_dxil_read_input(w, key, 0, 0));
    case BURIN_BUILT_IN_SAMPLE_ID:
        return burin_dxil_sample_index(w);
    case BURIN_BUILT_IN_SAMPLE_POSITION:
        return sample_position(w, component % 2);
    case BURIN_BUILT_IN_SAMPLE_MASK:
        return component ? burin_dxil_i32(w, 0) : sample_mask(w);
    case BURIN_BUILT_IN_HELPER_INVOCATION:
        return compare_with_zero(w, BURIN_LLVM_EQ, query(w, BURIN_DX_COVERAGE));
    case BURIN_BUILT_IN_FULLY_COVERED_EXT:
        return compare_with_zero(w, BURIN_LLVM_NE, query(w, BURIN_DX_INNER_COVERAGE));
    case BURIN_BUILT_IN_SHADING_RATE_KHR:
        return burin_dxil_read_input(w, key, 0, 0);
    case BURIN_BUILT_IN_BARY_COORD_KHR:
    case BURIN_BUILT_IN_BARY_COORD_NO_PERSP_KHR:
        return burin_dxil_read_input(w, key, component % 3, 0);
    default:
        return 0;
    }
}

static burin_llvm_value primitive_value(burin_dxil_writer *w, uint32_t built_in, uint32_t component)
{
    switch (built_in) {
    case BURIN_BUILT_IN_PRIMITIVE_ID:
        return query(w, BURIN_DX_PRIMITIVE_ID);
    case BURIN_BUILT_IN_INVOCATION_ID:
        if (w->kind == BURIN_DXIL_GEOMETRY)
            return query(w, BURIN_DX_GS_INSTANCE_ID);
        return w->kind == BURIN_DXIL_HULL && w->func != w->patch_function
                   ? query(w, BURIN_DX_OUTPUT_CONTROL_POINT_ID)
                   : 0;
    case BURIN_BUILT_IN_PATCH_VERTICES:
        return burin_dxil_i32(w, w->stage->input_vertices);
    case BURIN_BUILT_IN_TESS_COORD:
        if (w->kind != BURIN_DXIL_DOMAIN)
            return 0;
        return component < 2U + (w->stage->domain == BURIN_DXIL_TRIANGLES)
                   ? burin_dxil_call(w, BURIN_DX_DOMAIN_LOCATION, BURIN_LLVM_F32,
                                     burin_dxil_i8(w, component))
                   : float_bits(w, 0);
    default:
        return 0;
    }
}

/* Returns 0 if there is none. */
static burin_llvm_value system_value(burin_dxil_writer *w, uint32_t built_in, uint32_t component)
{
    switch (built_in) {
    case BURIN_BUILT_IN_BASE_VERTEX:
    case BURIN_BUILT_IN_BASE_INSTANCE:
    case BURIN_BUILT_IN_DRAW_INDEX:
        return burin_dxil_draw_value(w, built_in, 0);
    case BURIN_BUILT_IN_NUM_WORKGROUPS:
        return w->kind == BURIN_DXIL_MESH && w->stage->payload_size
                   ? burin_dxil_launched_count(w, component % 3)
                   : burin_dxil_draw_value(w, built_in, component % 3);
    case BURIN_BUILT_IN_VIEW_INDEX:
        return w->kind == BURIN_DXIL_COMPUTE || w->kind == BURIN_DXIL_AMPLIFICATION
                   ? 0
                   : query(w, BURIN_DX_VIEW_ID);
    default:
        break;
    }
    switch (w->kind) {
    case BURIN_DXIL_VERTEX:
        return vertex_value(w, built_in);
    case BURIN_DXIL_PIXEL:
        return pixel_value(w, built_in, component);
    case BURIN_DXIL_GEOMETRY:
    case BURIN_DXIL_HULL:
    case BURIN_DXIL_DOMAIN:
        return primitive_value(w, built_in, component);
    default:
        return 0;
    }
}

void burin_dxil_refuse_built_in(burin_dxil_writer *w, uint32_t built_in)
{
    const burin_enumerant *known =
        burin_find_enumerant(burin_enumeration_of(BURIN_KIND_BUILT_IN), built_in);
    char why[128];
    snprintf(why, sizeof why, "Direct3D has nothing like the built-in %.60s in this stage",
             known ? known->name : "that it names");
    burin_dxil_refuse(w, why);
}

void burin_dxil_write_system_value(burin_dxil_writer *w, burin_ref inst)
{
    const burin_ref type = burin_type_of(w->m, inst);
    const uint32_t built_in = burin_literal_arg(w->m, inst, 0);
    const uint32_t length = burin_dxil_row_length(w, type);
    for (uint32_t i = 0; i < length && !burin_failed(w->m); i++) {
        if (!burin_dxil_is_read(w, inst, i))
            continue;
        const burin_llvm_value value = i < BURIN_DXIL_COLUMNS ? system_value(w, built_in, i) : 0;
        if (!value || burin_llvm_type_of(w->llvm, value) !=
                          burin_dxil_type(w, burin_without_arrays(w->m, type)))
            burin_dxil_refuse_built_in(w, built_in);
        burin_dxil_set(w, inst, i, value);
    }
    if (w->stage->reads_coverage && burin_dxil_uses(w, BURIN_DXIL_USES_INNER_COVERAGE))
        burin_dxil_refuse(w, "Direct3D gives either the sample mask or FullyCoveredEXT, not both");
}

/* The pair holds the last two of the three weights. */
void burin_dxil_write_barycentric(burin_dxil_writer *w, burin_ref inst)
{
    const burin_dxil_key key = burin_dxil_key_of_weights(w->m, inst);
    if (burin_dxil_has_key(&w->stage->io.sides[BURIN_DXIL_INPUTS], key))
        for (uint32_t i = 0; i < 2; i++)
            burin_dxil_set(w, inst, i, burin_dxil_read_input(w, key, i + 1, inst));
}
