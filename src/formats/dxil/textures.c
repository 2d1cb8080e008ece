/* Operations on textures and typed buffers. DXIL's take a fixed number of coordinates, offsets and
 * gradients, and want `undef` for those that the texture's shape does not have. */
#include "analysis/texture_access.h"
#include "formats/dxil/resources.h"

enum { MAX_ARGS = 17, STATUS = 4, LEVELS_OR_SAMPLES = 3, CUBE_FACES = 6 };
enum { INTEGER_SAMPLING_MODEL = 7, GRADIENT_COMPARISON_MODEL = 8 };

/* A call that is being put together. */
typedef struct access {
    burin_dxil_writer *w;
    burin_ref inst;
    burin_ref operands[BURIN_TEXTURE_OPERAND_COUNT]; /* 0 for one that it lacks. */
    burin_texture_type type;
    burin_dxil_handle handle;
    burin_llvm_type texel;
    uint32_t coordinates, offsets; /* How many the shape has. */
    burin_llvm_value args[MAX_ARGS];
    uint32_t count;
} access;

static void push(access *a, burin_llvm_value value)
{
    a->args[a->count++] = value;
}

static burin_llvm_value convert(burin_dxil_writer *w, burin_llvm_value value, burin_llvm_type type,
                                bool is_signed)
{
    const burin_llvm_type from = burin_llvm_type_of(w->llvm, value);
    if (burin_llvm_is_float(from) != burin_llvm_is_float(type))
        return burin_llvm_cast(w->llvm,
                               burin_llvm_is_float(type) ? BURIN_LLVM_SITOFP : BURIN_LLVM_FPTOSI,
                               value, type);
    if (!burin_llvm_is_float(type))
        return burin_dxil_resize(w, value, type, is_signed);
    return burin_llvm_cast(w->llvm, from < type ? BURIN_LLVM_FPEXT : BURIN_LLVM_FPTRUNC, value,
                           type);
}

/* Pushes `room` arguments, of which `count` apply. Those are zero if the operand lacks them. */
static void push_operand(access *a, burin_texture_operand which, burin_llvm_type type,
                         uint32_t count, uint32_t room)
{
    burin_dxil_writer *w = a->w;
    const burin_ref value = a->operands[which];
    const burin_type_info info = burin_value_info(w->m, value);
    const bool is_signed = which != BURIN_TEXTURE_TEXEL || info.kind == BURIN_CLASS_SINT;
    for (uint32_t i = 0; i < room; i++) {
        if (i >= count)
            push(a, 0);
        else if (value && i < info.rows)
            push(a, convert(w, burin_dxil_get(w, value, i), type, is_signed));
        else
            push(a, burin_llvm_constant(w->llvm, type, 0));
    }
}

/* Pushes a float, or `undef` if there is no such operand. */
static void push_optional(access *a, burin_texture_operand which)
{
    push_operand(a, which, BURIN_LLVM_F32, a->operands[which] != 0, 1);
}

static bool is_zero(const access *a, burin_llvm_value value)
{
    uint64_t bits = 0;
    return burin_llvm_known(a->w->llvm, value, &bits) && !(bits & INT32_MAX);
}

static void push_offsets(access *a, uint32_t count)
{
    const burin_ref offset = a->operands[BURIN_TEXTURE_OFFSET];
    if (offset && !burin_is_immediate_offset(a->w->m, offset)) {
        if (burin_is(a->w->m, offset, BURIN_IS_CONSTANT))
            burin_dxil_refuse(a->w, "an offset must be from -8 to 7; add it to the coordinate");
        burin_dxil_require(a->w, BURIN_DXIL_USES_ADVANCED_TEXTURE_OPS);
    }
    push_operand(a, BURIN_TEXTURE_OFFSET, BURIN_LLVM_I32, count, 3);
}

static void push_sampler(access *a)
{
    const unsigned use =
        a->operands[BURIN_TEXTURE_REFERENCE] ? BURIN_DXIL_AS_COMPARISON : BURIN_DXIL_AS_SAMPLER;
    push(a, burin_dxil_handle_of(a->w, a->operands[BURIN_TEXTURE_SAMPLER], use).value);
}

/* The validator refuses a constant bias outside what the hardware would clamp it to. */
static void push_bias(access *a)
{
    const uint64_t minus_16 = 0xC1800000;
    const uint64_t just_under_16 = 0x417FD70A;
    uint64_t bits = 0;
    push_optional(a, BURIN_TEXTURE_BIAS);
    if (!burin_llvm_known(a->w->llvm, a->args[a->count - 1], &bits))
        return;
    const uint64_t limit = bits >> 31 ? minus_16 : just_under_16;
    a->args[a->count - 1] =
        burin_llvm_constant(a->w->llvm, BURIN_LLVM_F32, bits < limit ? bits : limit);
}

/* A texel of 64 bits is two channels of 32 in Direct3D, the low one first. */
static burin_llvm_value channel_of(const access *a, burin_llvm_value texel, uint32_t index)
{
    burin_dxil_writer *w = a->w;
    burin_llvm *l = w->llvm;
    const uint32_t one = a->texel == BURIN_LLVM_F32 ? 0x3F800000 : 1;
    if (index >= a->handle.range->view.channels)
        return burin_llvm_constant(l, a->texel, index == 3 ? one : 0);
    const burin_llvm_value channel = burin_llvm_extract(l, texel, index);
    if (!a->handle.range->view.is_wide)
        return channel;
    const burin_llvm_value low = burin_dxil_resize(w, channel, BURIN_LLVM_I64, false);
    burin_llvm_value high =
        burin_dxil_resize(w, burin_llvm_extract(l, texel, 1), BURIN_LLVM_I64, false);
    high = burin_llvm_binary(l, BURIN_LLVM_SHL, high, burin_llvm_constant(l, BURIN_LLVM_I64, 32),
                             false);
    return burin_llvm_binary(l, BURIN_LLVM_OR, low, high, false);
}

/* Calls the operation, and takes the result from its channels. A sparse one starts with a code. */
static void finish_read(access *a, burin_dx_op op)
{
    burin_dxil_writer *w = a->w;
    burin_ref type = burin_type_of(w->m, a->inst);
    const uint32_t first = burin_op_of(w->m, type) == BURIN_OP_TYPE_STRUCT;
    const burin_llvm_value result = burin_dxil_call_with(w, op, a->texel, a->args, a->count);
    if (first && burin_dxil_is_read(w, a->inst, 0)) {
        const burin_llvm_value status = burin_llvm_extract(w->llvm, result, STATUS);
        const burin_llvm_value is_mapped =
            burin_dxil_call(w, BURIN_DX_CHECK_ACCESS_FULLY_MAPPED, BURIN_LLVM_I32, status);
        burin_dxil_set(w, a->inst, 0, burin_dxil_resize(w, is_mapped, BURIN_LLVM_I32, false));
    }
    type = first ? burin_member_type(w->m, type, 1) : type;
    const burin_type_info info = burin_info(w->m, type);
    for (uint32_t i = 0; i < info.rows && i < 4; i++) {
        if (!burin_dxil_is_read(w, a->inst, first + i))
            continue;
        const burin_llvm_value channel = channel_of(a, result, i);
        burin_dxil_set(
            w, a->inst, first + i,
            convert(w, channel, burin_dxil_type(w, type), info.kind == BURIN_CLASS_SINT));
    }
}

static void sample_at_level(access *a)
{
    push_optional(a, BURIN_TEXTURE_LOD);
    if (!a->operands[BURIN_TEXTURE_REFERENCE]) {
        finish_read(a, BURIN_DX_SAMPLE_LEVEL);
        return;
    }
    const bool is_at_zero = is_zero(a, a->args[a->count - 1]);
    a->count -= is_at_zero;
    finish_read(a, is_at_zero ? BURIN_DX_SAMPLE_CMP_LEVEL_ZERO : BURIN_DX_SAMPLE_CMP_LEVEL);
}

/* Gradients of zero are GLSL's only way to compare with the first level of an array. */
static bool has_zero_gradients(const access *a)
{
    const burin_ref dx = a->operands[BURIN_TEXTURE_DX], dy = a->operands[BURIN_TEXTURE_DY];
    if (!dx || a->operands[BURIN_TEXTURE_MIN_LOD])
        return false;
    for (uint32_t i = 0; i < burin_value_info(a->w->m, dx).rows; i++)
        if (!is_zero(a, burin_dxil_get(a->w, dx, i)) || !is_zero(a, burin_dxil_get(a->w, dy, i)))
            return false;
    return true;
}

static void sample(access *a)
{
    burin_dxil_writer *w = a->w;
    const bool compares = a->operands[BURIN_TEXTURE_REFERENCE];
    burin_dx_op op = compares ? BURIN_DX_SAMPLE_CMP : BURIN_DX_SAMPLE;
    if (a->texel != BURIN_LLVM_F32) {
        burin_dxil_require_model(w, INTEGER_SAMPLING_MODEL);
        w->unflagged |= UINT64_C(1) << BURIN_DXIL_USES_ADVANCED_TEXTURE_OPS;
    }
    push_sampler(a);
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_F32, a->coordinates, 4);
    push_offsets(a, a->offsets);
    if (compares)
        push_optional(a, BURIN_TEXTURE_REFERENCE);
    if (a->operands[BURIN_TEXTURE_LOD]) {
        sample_at_level(a);
        return;
    }
    if (compares && w->request->max_model < GRADIENT_COMPARISON_MODEL && has_zero_gradients(a)) {
        finish_read(a, BURIN_DX_SAMPLE_CMP_LEVEL_ZERO);
        return;
    }
    if (a->operands[BURIN_TEXTURE_DX]) {
        op = compares ? BURIN_DX_SAMPLE_CMP_GRAD : BURIN_DX_SAMPLE_GRAD;
        push_operand(a, BURIN_TEXTURE_DX, BURIN_LLVM_F32, a->type.axes, 3);
        push_operand(a, BURIN_TEXTURE_DY, BURIN_LLVM_F32, a->type.axes, 3);
    }
    if (a->operands[BURIN_TEXTURE_BIAS]) {
        op = compares ? BURIN_DX_SAMPLE_CMP_BIAS : BURIN_DX_SAMPLE_BIAS;
        push_bias(a);
    }
    push_optional(a, BURIN_TEXTURE_MIN_LOD);
    if (a->operands[BURIN_TEXTURE_MIN_LOD] && !is_zero(a, a->args[a->count - 1]))
        burin_dxil_require(w, BURIN_DXIL_USES_TILED_RESOURCES);
    /* DXC and the validator let the last of these calls alone decide this flag. */
    w->features &= ~(UINT64_C(1) << BURIN_DXIL_USES_COMPARISON_GRADIENT_OR_BIAS);
    finish_read(a, op);
}

static void gather(access *a)
{
    const burin_ref component = a->operands[BURIN_TEXTURE_COMPONENT];
    uint32_t channel = 0;
    if (a->operands[BURIN_TEXTURE_LOD] || a->operands[BURIN_TEXTURE_BIAS] ||
        (component && !burin_known_index(a->w->m, component, &channel)))
        burin_dxil_refuse(a->w, "Direct3D gathers a constant channel, from the first level");
    push_sampler(a);
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_F32, a->coordinates, 4);
    push_operand(a, BURIN_TEXTURE_OFFSET, BURIN_LLVM_I32, a->offsets, 2);
    push(a, burin_dxil_i32(a->w, channel % 4));
    if (!component)
        push_optional(a, BURIN_TEXTURE_REFERENCE);
    finish_read(a, component ? BURIN_DX_TEXTURE_GATHER : BURIN_DX_TEXTURE_GATHER_CMP);
}

static bool is_volatile(const access *a)
{
    const burin_module *m = a->w->m;
    const uint32_t mask = burin_locate_texture_operands(m, a->inst).of[BURIN_TEXTURE_MASK];
    return burin_dxil_is_volatile(
               m, burin_dxil_descriptor_of(m, a->operands[BURIN_TEXTURE_IMAGE], false)) ||
           (mask < burin_arg_count(m, a->inst) &&
            burin_literal_arg(m, a->inst, mask) & BURIN_IMAGE_OPERANDS_VOLATILE_TEXEL);
}

static void load(access *a)
{
    const burin_dxil_range *range = a->handle.range;
    const bool is_uav = range->class == BURIN_DXIL_UAV;
    if (is_uav && range->view.channels > 1)
        burin_dxil_require(a->w, BURIN_DXIL_USES_TYPED_LOAD_FORMATS);
    burin_dxil_fence_volatile(a->w, is_uav && is_volatile(a), false);
    if (a->type.dim == BURIN_DIM_BUFFER) {
        push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_I32, 1, 2);
        finish_read(a, BURIN_DX_BUFFER_LOAD);
        return;
    }
    if (a->type.is_multisampled)
        push_operand(a, BURIN_TEXTURE_SAMPLE_NUMBER, BURIN_LLVM_I32, 1, 1);
    else
        push_operand(a, BURIN_TEXTURE_LOD, BURIN_LLVM_I32, !is_uav, 1);
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_I32, a->coordinates, 3);
    push_offsets(a, a->operands[BURIN_TEXTURE_OFFSET] ? a->offsets : 0);
    finish_read(a, BURIN_DX_TEXTURE_LOAD);
}

/* All four channels are written, and those that the format lacks go nowhere. */
static void store(access *a)
{
    const bool is_buffer = a->type.dim == BURIN_DIM_BUFFER;
    burin_dx_op op = is_buffer ? BURIN_DX_BUFFER_STORE : BURIN_DX_TEXTURE_STORE;
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_I32, a->coordinates, is_buffer ? 2 : 3);
    push_operand(a, BURIN_TEXTURE_TEXEL, a->texel, 4, 4);
    if (a->handle.range->view.is_wide) {
        burin_llvm *l = a->w->llvm;
        const burin_llvm_value high = burin_llvm_binary(
            l, BURIN_LLVM_LSHR, burin_dxil_get(a->w, a->operands[BURIN_TEXTURE_TEXEL], 0),
            burin_llvm_constant(l, BURIN_LLVM_I64, 32), false);
        a->args[a->count - 3] = burin_dxil_resize(a->w, high, BURIN_LLVM_I32, false);
    }
    push(a, burin_dxil_i8(a->w, 15));
    if (a->type.is_multisampled) {
        op = BURIN_DX_TEXTURE_STORE_SAMPLE;
        burin_dxil_require(a->w, BURIN_DXIL_USES_ADVANCED_TEXTURE_OPS);
        push_operand(a, BURIN_TEXTURE_SAMPLE_NUMBER, BURIN_LLVM_I32, 1, 1);
    }
    burin_dxil_call_with(a->w, op, a->texel, a->args, a->count);
}

static void update(access *a)
{
    if (a->type.is_multisampled || a->handle.range->view.channels != 1)
        burin_dxil_refuse(a->w, "an image atomic needs one sample, and a format of one channel");
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_I32, a->coordinates, 3);
    burin_dxil_write_resource_atomic(a->w, a->inst, a->handle, a->args + 1, 3);
}

static void query_size(access *a, bool wants_sides)
{
    burin_dxil_writer *w = a->w;
    const burin_ref type = burin_type_of(w->m, a->inst);
    const bool has_levels = !a->type.is_multisampled && a->type.dim != BURIN_DIM_BUFFER;
    push_operand(a, BURIN_TEXTURE_LOD, BURIN_LLVM_I32, has_levels, 1);
    const burin_llvm_value sizes =
        burin_dxil_call_with(w, BURIN_DX_GET_DIMENSIONS, BURIN_LLVM_VOID, a->args, a->count);
    for (uint32_t i = 0; i < burin_info(w->m, type).rows && i < 3; i++) {
        if (!burin_dxil_is_read(w, a->inst, i))
            continue;
        burin_llvm_value size =
            burin_llvm_extract(w->llvm, sizes, wants_sides ? i : LEVELS_OR_SAMPLES);
        if (i == 2 && a->type.dim == BURIN_DIM_CUBE && a->type.is_storage)
            size = burin_llvm_binary(w->llvm, BURIN_LLVM_UDIV, size, burin_dxil_i32(w, CUBE_FACES),
                                     false);
        burin_dxil_set(w, a->inst, i, convert(w, size, burin_dxil_type(w, type), false));
    }
}

/* The first component is clamped to the levels that there are, and the second is not. */
static void query_lod(access *a)
{
    burin_dxil_writer *w = a->w;
    const burin_llvm_type type = burin_dxil_type(w, burin_type_of(w->m, a->inst));
    push_sampler(a);
    push_operand(a, BURIN_TEXTURE_COORDINATE, BURIN_LLVM_F32, a->type.axes, 3);
    for (uint32_t i = 0; i < 2; i++) {
        if (!burin_dxil_is_read(w, a->inst, i))
            continue;
        a->args[a->count] = burin_dxil_i1(w, i == 0);
        const burin_llvm_value level =
            burin_dxil_call_with(w, BURIN_DX_CALCULATE_LOD, BURIN_LLVM_F32, a->args, a->count + 1);
        burin_dxil_set(w, a->inst, i, convert(w, level, type, false));
    }
}

/* False after a refusal. */
static bool begin(access *a, const burin_texture_positions *positions)
{
    burin_dxil_writer *w = a->w;
    const burin_module *m = w->m;
    for (unsigned i = 0; i < BURIN_TEXTURE_MASK; i++)
        if (positions->of[i] < burin_arg_count(m, a->inst))
            a->operands[i] = burin_arg(m, a->inst, positions->of[i]);
    a->type = burin_describe_texture(m, burin_type_of(m, a->operands[BURIN_TEXTURE_IMAGE]));
    a->handle = burin_dxil_handle_of(w, a->operands[BURIN_TEXTURE_IMAGE], BURIN_DXIL_AS_RESOURCE);
    if (a->operands[BURIN_TEXTURE_OFFSETS])
        burin_dxil_refuse(w, "a gather takes one offset; run lower-tex");
    if (a->type.is_storage && (a->operands[BURIN_TEXTURE_LOD] || a->operands[BURIN_TEXTURE_OFFSET]))
        burin_dxil_refuse(w, "a UAV has one level, and takes no offset; bind the level itself");
    if (burin_failed(m))
        return false;
    const bool is_cube = a->type.dim == BURIN_DIM_CUBE;
    a->texel =
        a->handle.range->view.texel >= BURIN_DXIL_TEXEL_F32 ? BURIN_LLVM_F32 : BURIN_LLVM_I32;
    a->coordinates = a->type.axes + (a->type.is_arrayed && !(is_cube && a->type.is_storage));
    a->offsets = is_cube ? 0 : a->type.axes;
    push(a, a->handle.value);
    return true;
}

static void write_access(access *a, burin_op op)
{
    if (a->handle.range->view.is_wide && a->operands[BURIN_TEXTURE_SAMPLER])
        burin_dxil_refuse(a->w, "an image of 64-bit integers cannot be sampled; fetch its texels");
    else if (op == BURIN_OP_IMAGE_WRITE)
        store(a);
    else if (!a->operands[BURIN_TEXTURE_SAMPLER])
        load(a);
    else if (a->operands[BURIN_TEXTURE_COMPONENT] || op == BURIN_OP_IMAGE_DREF_GATHER ||
             op == BURIN_OP_IMAGE_SPARSE_DREF_GATHER)
        gather(a);
    else
        sample(a);
}

static bool is_projective(const burin_module *m, burin_ref inst)
{
    burin_texture_access found;
    return burin_read_any_texture_access(m, inst, &found) && found.is_projective;
}

bool burin_dxil_write_texture_op(burin_dxil_writer *w, burin_ref inst)
{
    const burin_op op = burin_op_of(w->m, inst);
    const bool is_atomic = op == BURIN_OP_IMAGE_ATOMIC || op == BURIN_OP_IMAGE_ATOMIC_SWAP;
    const bool is_query = burin_category_of(op) == BURIN_CATEGORY_IMAGE_QUERY;
    if (op == BURIN_OP_IMAGE_SPARSE_TEXELS_RESIDENT) {
        burin_dxil_set(w, inst, 0,
                       burin_llvm_compare(w->llvm, BURIN_LLVM_NE, burin_dxil_arg(w, inst, 0, 0),
                                          burin_dxil_i32(w, 0)));
        return true;
    }
    if (!is_atomic && !is_query && burin_category_of(op) != BURIN_CATEGORY_IMAGE_ACCESS)
        return false;
    const burin_texture_positions positions = burin_locate_texture_operands(w->m, inst);
    access a = {.w = w, .inst = inst};
    if (positions.of[BURIN_TEXTURE_IMAGE] != 0 || is_projective(w->m, inst))
        return false;
    if (!begin(&a, &positions))
        return true;
    if (is_atomic)
        update(&a);
    else if (op == BURIN_OP_IMAGE_QUERY_LOD)
        query_lod(&a);
    else if (is_query)
        query_size(&a, op == BURIN_OP_IMAGE_QUERY_SIZE || op == BURIN_OP_IMAGE_QUERY_SIZE_LOD);
    else
        write_access(&a, op);
    return true;
}
