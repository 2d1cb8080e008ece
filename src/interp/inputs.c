/* The contents of memory before a run: the given inputs, or else pseudo-random ones. */
#include "interp/interp.h"

#include "ir/shape.h"

#include <math.h>

/* Each seed draws all its numbers from one distribution, since a shader runs furthest when its
 * inputs are alike: all indices small, say, or all floats positive. */
typedef struct distribution {
    uint32_t min, span; /* Of integers. */
    uint8_t hinted;     /* Chances in 16: that an integer is one of the hints; */
    uint8_t arbitrary;  /* that one in writable memory has arbitrary bits; */
    uint8_t negative;   /* that a number is negative; */
    uint8_t round;      /* that a float is a small whole number or a half. */
    double scale;       /* Of floats. */
} distribution;

static const distribution distributions[] = {
    {1, 4, 0, 0, 0, 0, 1.0},    {0, 4, 2, 0, 6, 0, 1.0},   {4, 28, 0, 0, 0, 0, 4.0},
    {0, 2, 0, 0, 3, 2, 2.0},    {0, 8, 8, 2, 8, 1, 8.0},   {1, 2, 1, 0, 1, 0, 0.4},
    {16, 112, 2, 8, 2, 0, 1.5}, {0, 12, 4, 1, 4, 5, 40.0},
};

static const distribution *distribution_of(const burin_inputs *inputs)
{
    return &distributions[inputs->seed % (sizeof distributions / sizeof *distributions)];
}

static bool chance(uint64_t *hash, unsigned in_16)
{
    *hash = burin_mix(*hash, 1);
    return *hash >> 60 < in_16;
}

static inline double invent_real(const burin_inputs *inputs, uint64_t hash)
{
    static const double specials[] = {INFINITY, -INFINITY, NAN, -0.0, 1e-40, 3e38, -0.0, 1e-7};
    const distribution *drawn_from = distribution_of(inputs);
    const double sign = 1 - 2 * chance(&hash, drawn_from->negative);
    if (!chance(&hash, drawn_from->round))
        return sign * drawn_from->scale * (((double)(hash % (UINT64_C(1) << 52)) + 1) * 0x1p-52);
    if (inputs->invents_specials && chance(&hash, 2))
        return specials[hash % 8];
    return hash % 3 ? sign * (double)(hash / 3 % 4 + 1) / 2 : 0;
}

static uint64_t invent_integer(const burin_inputs *inputs, burin_place place, uint64_t hash)
{
    const distribution *drawn_from = distribution_of(inputs);
    /* Sizes and counts sit at the start of a buffer, and data beyond. */
    bool is_data = place.space.kind != BURIN_SPACE_PUSH && place.address >= 64;
    bool is_narrow = burin_scalar_bytes(place.scalar) < 4;
    if ((is_data || is_narrow) &&
        chance(&hash, is_narrow ? 4U * drawn_from->arbitrary : drawn_from->arbitrary))
        return hash & 1 ? burin_mix(hash, 2)
                        : burin_from_real(BURIN_F32, invent_real(inputs, hash));
    if (inputs->hints.count && chance(&hash, drawn_from->hinted))
        return inputs->hints.items[hash % inputs->hints.count];
    bool is_signed = burin_scalar_class(place.scalar) == BURIN_CLASS_SINT;
    bool negative = is_signed && chance(&hash, drawn_from->negative / 3U);
    return burin_negate_if(negative, drawn_from->min + hash % drawn_from->span);
}

static inline uint64_t invent_bits(const burin_inputs *inputs, burin_place place, uint64_t hash)
{
    uint64_t address = (hash % 64 + 1) << 24;
    switch (burin_scalar_class(place.scalar)) {
    case BURIN_CLASS_OTHER:
        return address;
    case BURIN_CLASS_BOOL:
        return hash & 1;
    case BURIN_CLASS_FLOAT:
        return burin_from_real(place.scalar, invent_real(inputs, hash));
    case BURIN_CLASS_ENCODED_FLOAT:
        return burin_scalar_bytes(place.scalar) == 1
                   ? hash & 0xbf
                   : burin_from_real(BURIN_F32, invent_real(inputs, hash)) >> 16;
    default:
        /* A 64-bit integer is often an address. */
        if (place.scalar == BURIN_SCALAR(BURIN_CLASS_UINT, 8) && inputs->seed % 2 == 0)
            return address;
        return invent_integer(inputs, place, hash);
    }
}

static inline uint64_t invent(const burin_inputs *inputs, burin_place place, uint64_t of_space)
{
    return invent_bits(inputs, place, burin_mix(of_space, place.address)) &
           burin_scalar_mask(place.scalar);
}

uint64_t burin_invent(const burin_inputs *inputs, burin_place place)
{
    return invent(inputs, place, burin_mix_space(inputs->seed, place.space));
}

void burin_invent_texel(const burin_inputs *inputs, const burin_place *first, uint64_t texel[4])
{
    const uint64_t of_space = burin_mix_space(inputs->seed, first->space);
    burin_place place = *first;
    for (unsigned k = 0; k < 4; k++, place.address += BURIN_ENTRY_BYTES)
        texel[k] = invent(inputs, place, of_space);
}

const burin_resource *burin_find_resource(const burin_inputs *inputs, burin_space space)
{
    burin_for_items(i, inputs->resources)
        if (burin_same_space(inputs->resources.items[i].space, space))
            return &inputs->resources.items[i];
    return NULL;
}

void burin_reach_in_buffer(burin_inputs *inputs, burin_space space, uint64_t size)
{
    burin_for_items(i, inputs->ends) {
        burin_buffer_end *end = &inputs->ends.items[i];
        if (burin_same_space(end->space, space)) {
            end->size = size > end->size ? size : end->size;
            return;
        }
    }
    burin_push(inputs->arena, inputs->ends, (burin_buffer_end){space, size});
}

void burin_find_device_place(const burin_inputs *inputs, uint64_t address, burin_place *place)
{
    place->space = (burin_space){.kind = BURIN_SPACE_DEVICE};
    place->address = address;
    burin_for_items(i, inputs->resources) {
        const burin_resource *resource = &inputs->resources.items[i];
        if (resource->address && address - resource->address < resource->size) {
            place->space = resource->space;
            place->address -= resource->address;
            return;
        }
    }
}

burin_space burin_joined_space(const burin_inputs *inputs, burin_space space)
{
    burin_for_items(i, inputs->joined)
        if (burin_same_space(inputs->joined.items[i], space))
            return (burin_space){.kind = BURIN_SPACE_BUFFER, .set = BURIN_JOINED_SET};
    return space;
}

static burin_cell given_bytes(const burin_resource *buffer, burin_place place)
{
    uint64_t bits = 0;
    unsigned bytes = burin_scalar_bytes(place.scalar);
    if (place.address > buffer->size || bytes > buffer->size - place.address)
        return BURIN_UNDEFINED;
    const uint8_t *at = buffer->bytes + place.address;
    if (bytes == 4)
        return burin_known(at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24);
    for (unsigned i = 0; i < bytes; i++)
        bits |= (uint64_t)at[i] << 8 * i;
    return burin_known(bits);
}

/* Of the first plane and level, which is all that can be written. */
static burin_cell given_texel(const burin_plane *plane, burin_place place)
{
    uint32_t at[4];
    burin_texel_at(place.address, at);
    if (at[0] >= plane->size[0] || at[1] >= plane->size[1] || at[2] >= plane->size[2])
        return BURIN_UNDEFINED;
    uint64_t index = ((uint64_t)at[2] * plane->size[1] + at[1]) * plane->size[0] + at[0];
    return burin_known(plane->texels[4 * index + place.address / BURIN_ENTRY_BYTES % 4]);
}

/* Reads an input that is not wholly in one entry, and invents what is missing. */
static burin_cell complete_input(burin_inputs *inputs, const burin_place *place, bool is_absent)
{
    burin_cell cell = BURIN_UNDEFINED;
    const uint64_t given = is_absent ? 0 : burin_shadow_memory_read(&inputs->given, *place, &cell);
    if (given == burin_scalar_mask(place->scalar) || !inputs->invents)
        return cell;
    const uint64_t invented = invent(inputs, *place, burin_mix_space(inputs->seed, place->space));
    cell = (burin_cell){(cell.bits & given) | (invented & ~given), cell.unknown & given};
    burin_shadow_memory_write(&inputs->given, inputs->arena, *place, cell, 0);
    return cell;
}

static burin_cell initial_cell(burin_inputs *inputs, const burin_place *place)
{
    burin_cell cell = BURIN_UNDEFINED;
    if (place->space.kind == BURIN_SPACE_SHARED || place->space.kind >= BURIN_SPACE_OUTPUT)
        return cell;
    const burin_resource *resource = burin_find_resource(inputs, place->space);
    if (resource && resource->bytes)
        return given_bytes(resource, *place);
    if (resource && resource->image.planes[0].texels)
        return given_texel(&resource->image.planes[0], *place);

    const burin_entry *entry = burin_find_entry(&inputs->given, place->space, place->address);
    if (burin_read_whole(entry, place->address, place->scalar, &cell))
        return cell;
    return complete_input(inputs, place,
                          !entry && !burin_straddles_entries(place->address, place->scalar));
}

burin_cell burin_observe_at(burin_inputs *inputs, const burin_trace *trace,
                            const burin_place *place)
{
    const burin_entry *entry = burin_find_entry(&trace->written, place->space, place->address);
    burin_cell cell = {0};
    if (burin_read_whole(entry, place->address, place->scalar, &cell))
        return cell;
    uint64_t rest = burin_scalar_mask(place->scalar);
    if (BURIN_RARELY(entry || burin_straddles_entries(place->address, place->scalar))) {
        burin_cell part = {0};
        rest &= ~burin_shadow_memory_read(&trace->written, *place, &part);
        cell = part;
    }
    const burin_cell first = rest ? initial_cell(inputs, place) : cell;
    return (burin_cell){cell.bits | (first.bits & rest), cell.unknown | (first.unknown & rest)};
}

const char *burin_enumerant_name(int kind, uint32_t value)
{
    const burin_enumerant *found = burin_find_enumerant(burin_enumeration_of(kind), value);
    return found ? found->name : "unknown";
}
