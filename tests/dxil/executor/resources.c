/* Handles, buffers, texels and atomics. As through a descriptor table, a load out of range gives 0
 * and a store is dropped. A register that nothing is bound to holds an empty resource. */
#include "executor.h"
#include "opcodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_BYTES = 16, TEXEL_BYTES = 16, FACES = 6 };
enum { ADD, AND, OR, XOR, SIGNED_MIN, SIGNED_MAX, UNSIGNED_MIN, UNSIGNED_MAX, EXCHANGE };

/* A handle is the index of one of these. */
typedef struct view {
    const range *in;
    uint32_t at;
    resource bound;
} view;

static view *views;
static size_t view_count;

static uint32_t number_at(const json_t *list, size_t index)
{
    return (uint32_t)json_integer_value(json_array_get(list, index));
}

static resource find_bound(const range *in, uint32_t at)
{
    char key[32];
    static const char letters[CLASSES] = {'t', 'u', 'b', 's'};
    snprintf(key, sizeof key, "%c%u.%u", letters[in->of_class], at, in->space);
    const json_t *description = json_object_get(running.resources, key);
    const json_t *bytes = json_object_get(description, "bytes");
    const json_t *size = json_object_get(description, "size");
    return (resource){
        .kind = in->kind,
        .description = description,
        .bytes = running.data + number_at(bytes, 0),
        .byte_count = number_at(bytes, 1),
        .size = {number_at(size, 0), number_at(size, 1), number_at(size, 2)},
        .levels = (uint32_t)json_integer_value(json_object_get(description, "levels")),
    };
}

static uint64_t make_handle(const range *in, uint32_t at)
{
    for (size_t i = 0; i < view_count; i++)
        if (views[i].in == in && views[i].at == at)
            return i;
    views = realloc(views, (view_count + 1) * sizeof *views);
    views[view_count] = (view){in, at, find_bound(in, at)};
    return view_count++;
}

static uint64_t create_handle(const call *c)
{
    const uint64_t *a = c->args;
    for (unsigned i = 0; i < running.s->range_count; i++) {
        const range *r = &running.s->ranges[i];
        if (c->opcode == CREATE_HANDLE && r->of_class == a[0] && r->id == a[1])
            return make_handle(r, (uint32_t)a[2]);
        if (c->opcode != CREATE_HANDLE && r->first == a[0] && r->space == a[2] &&
            r->of_class == a[3])
            return make_handle(r, (uint32_t)a[4]);
    }
    fault("a handle is made for a range that is not declared");
}

const resource *resource_of(uint64_t handle)
{
    const view *v = &views[handle];
    if (v->at < v->in->first || v->at - v->in->first >= v->in->count)
        fault("register %u is outside its range, which starts at %u", v->at, v->in->first);
    return &v->bound;
}

void forget_handles(void)
{
    view_count = 0;
}

/* ---- Buffers ---- */

/* A device ignores the low bits of an address, so a shader must not set them. */
static uint8_t *find_bytes(const resource *r, uint64_t address, unsigned size)
{
    if (address % (size < 4 ? size : 4))
        fault("%u bytes are accessed at address %u", size, (unsigned)address);
    return address + size <= r->byte_count ? r->bytes + address : NULL;
}

static uint64_t load(const void *place, unsigned size)
{
    uint64_t value = 0;
    if (place)
        memcpy(&value, place, size);
    return value;
}

static void store(void *place, unsigned size, uint64_t value)
{
    if (place)
        memcpy(place, &value, size);
}

static void load_bytes(const call *c, uint64_t address, unsigned mask)
{
    const unsigned size = c->type.bits / 8;
    for (uint64_t i = 0; mask >> i; i++)
        c->results[i] = load(find_bytes(resource_of(c->args[0]), address + i * size, size), size);
}

/* The operands are the handle, two coordinates, four values and a mask. */
static void store_bytes(const call *c)
{
    const unsigned size = c->type.bits / 8;
    for (uint64_t i = 0; i < CHANNELS; i++)
        if (c->args[7] >> i & 1)
            store(find_bytes(resource_of(c->args[0]), c->args[1] + i * size, size), size,
                  c->args[3 + i]);
}

/* ---- Texels ---- */

unsigned axes_of(const resource *r)
{
    switch (r->kind) {
    case TYPED_BUFFER:
    case TEXTURE_1D:
    case TEXTURE_1D_ARRAY:
        return 1;
    case TEXTURE_2D:
    case TEXTURE_2D_ARRAY:
    case TEXTURE_CUBE:
    case TEXTURE_CUBE_ARRAY:
        return 2;
    case TEXTURE_3D:
        return 3;
    default:
        unsupported("this kind of resource");
    }
}

bool is_arrayed(const resource *r)
{
    return r->kind >= TEXTURE_1D_ARRAY && r->kind <= TEXTURE_CUBE_ARRAY;
}

uint32_t level_size(const resource *r, unsigned axis, uint32_t level)
{
    if (axis >= axes_of(r))
        return r->size[axis];
    return level < 32 && r->size[axis] >> level ? r->size[axis] >> level : 1;
}

uint32_t *find_texel(const resource *r, const uint32_t at[AXES], uint32_t level)
{
    if (level >= r->levels)
        return NULL;
    size_t index = 0;
    for (unsigned axis = AXES; axis--;) {
        if (at[axis] >= level_size(r, axis, level))
            return NULL;
        index = index * level_size(r, axis, level) + at[axis];
    }
    while (level--)
        index +=
            (size_t)level_size(r, 0, level) * level_size(r, 1, level) * level_size(r, 2, level);
    return (uint32_t *)(r->bytes + index * TEXEL_BYTES);
}

static uint32_t *texel_at(const call *c, const uint64_t *coordinates, const uint64_t *offsets,
                          uint64_t level)
{
    const resource *r = resource_of(c->args[0]);
    uint32_t at[AXES] = {0};
    if (c->type.bits != 32)
        unsupported("a texel that is not 32 bits wide");
    for (unsigned axis = 0; axis < axes_of(r); axis++)
        at[axis] = (uint32_t)(coordinates[axis] + (offsets ? offsets[axis] : 0));
    if (is_arrayed(r))
        at[2] = (uint32_t)coordinates[axes_of(r)];
    return find_texel(r, at, (uint32_t)level);
}

static void load_texel(const call *c, const uint32_t *texel)
{
    for (unsigned i = 0; texel && i < CHANNELS; i++)
        c->results[i] = texel[i];
}

static void store_texel(uint32_t *texel, const uint64_t *values)
{
    for (unsigned i = 0; texel && i < CHANNELS; i++)
        texel[i] = (uint32_t)values[i];
}

static void get_dimensions(const call *c)
{
    const resource *r = resource_of(c->args[0]);
    if (r->kind == RAW_BUFFER) {
        c->results[0] = r->byte_count;
        return;
    }
    for (unsigned axis = 0; axis < axes_of(r); axis++)
        c->results[axis] = level_size(r, axis, (uint32_t)c->args[1]);
    if (is_arrayed(r))
        c->results[axes_of(r)] = r->size[2] / (r->kind == TEXTURE_CUBE_ARRAY ? FACES : 1);
    c->results[3] = r->levels;
}

/* ---- Atomics ---- */

static uint64_t apply_atomic(const call *c, uint64_t old)
{
    if (c->opcode == ATOMIC_COMPARE_EXCHANGE)
        return old == c->args[4] ? c->args[5] : old;
    const uint64_t x = c->args[5];
    const bool is_less = to_signed(c->type.bits, x) < to_signed(c->type.bits, old);
    switch (c->args[1]) {
    case ADD:
        return old + x;
    case AND:
        return old & x;
    case OR:
        return old | x;
    case XOR:
        return old ^ x;
    case SIGNED_MIN:
        return is_less ? x : old;
    case SIGNED_MAX:
        return is_less ? old : x;
    case UNSIGNED_MIN:
        return x < old ? x : old;
    case UNSIGNED_MAX:
        return x < old ? old : x;
    case EXCHANGE:
        return x;
    default:
        fault("there is no atomic operation %u", (unsigned)c->args[1]);
    }
}

static void run_atomic(const call *c)
{
    const resource *r = resource_of(c->args[0]);
    const unsigned size = c->type.bits / 8;
    const uint64_t *at = c->args + (c->opcode == ATOMIC_BIN_OP ? 2 : 1);
    void *place =
        r->kind == RAW_BUFFER ? (void *)find_bytes(r, *at, size) : texel_at(c, at, NULL, 0);
    *c->results = load(place, size);
    store(place, size, apply_atomic(c, *c->results));
}

bool run_resource_operation(const call *c)
{
    const uint64_t *a = c->args;
    switch (c->opcode) {
    case CREATE_HANDLE:
    case CREATE_HANDLE_FROM_BINDING:
        *c->results = create_handle(c);
        break;
    case ANNOTATE_HANDLE:
        *c->results = a[0];
        break;
    case CBUFFER_LOAD_LEGACY:
        load_bytes(c, a[1] * ROW_BYTES, (1U << 8 * ROW_BYTES / c->type.bits) - 1);
        break;
    case BUFFER_LOAD:
    case RAW_BUFFER_LOAD:
        if (resource_of(a[0])->kind == RAW_BUFFER)
            load_bytes(c, a[1], c->opcode == BUFFER_LOAD ? 0xF : (unsigned)a[3]);
        else
            load_texel(c, texel_at(c, a + 1, NULL, 0));
        break;
    case BUFFER_STORE:
    case RAW_BUFFER_STORE:
        if (resource_of(a[0])->kind == RAW_BUFFER)
            store_bytes(c);
        else
            store_texel(texel_at(c, a + 1, NULL, 0), a + 3);
        break;
    case TEXTURE_LOAD:
        load_texel(c, texel_at(c, a + 2, a + 5, a[1]));
        break;
    case TEXTURE_STORE:
        store_texel(texel_at(c, a + 1, NULL, 0), a + 4);
        break;
    case GET_DIMENSIONS:
        get_dimensions(c);
        break;
    case ATOMIC_BIN_OP:
    case ATOMIC_COMPARE_EXCHANGE:
        run_atomic(c);
        break;
    default:
        return false;
    }
    return true;
}
