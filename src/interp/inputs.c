/* What a world holds before a run: what was given, or else what it invents. */
#include "interp/interp.h"

#include "ir/shape.h"

#include <math.h>

/* A seed has one taste in numbers, since a shader gets furthest when all its inputs are of a kind:
 * all indices small, say, or all floats positive. */
typedef struct taste {
    uint32_t least, span; /* Of integers. */
    uint8_t hinted;       /* In how many of 16 cases an integer is a hint, */
    uint8_t wild;         /* or, in memory that can be written, any bits at all. */
    uint8_t negative;     /* In how many a number is negative. */
    uint8_t round;        /* In how many a float is a small whole number or a half. */
    double scale;         /* Of floats. */
} taste;

static const taste tastes[] = {
    {1, 4, 0, 0, 0, 0, 1.0},    {0, 4, 2, 0, 6, 0, 1.0},   {4, 28, 0, 0, 0, 0, 4.0},
    {0, 2, 0, 0, 3, 2, 2.0},    {0, 8, 8, 2, 8, 1, 8.0},   {1, 2, 1, 0, 1, 0, 0.4},
    {16, 112, 2, 8, 2, 0, 1.5}, {0, 12, 4, 1, 4, 5, 40.0},
};

static const taste *taste_of(const burin_inputs *world)
{
    return &tastes[world->seed % (sizeof tastes / sizeof *tastes)];
}

static bool happens(uint64_t *dice, unsigned in_16)
{
    *dice = burin_mix(*dice, 1);
    return *dice >> 60 < in_16;
}

static double invent_real(const burin_inputs *world, uint64_t dice)
{
    static const double specials[] = {INFINITY, -INFINITY, NAN, -0.0, 1e-40, 3e38, -0.0, 1e-7};
    const taste *likes = taste_of(world);
    double sign = happens(&dice, likes->negative) ? -1 : 1;
    if (!happens(&dice, likes->round))
        return sign * likes->scale * ldexp((double)(dice % (UINT64_C(1) << 52)) + 1, -52);
    if (world->invents_specials && happens(&dice, 2))
        return specials[dice % 8];
    return dice % 3 ? sign * (double)(dice / 3 % 4 + 1) / 2 : 0;
}

static uint64_t invent_integer(const burin_inputs *world, burin_place place, uint64_t dice)
{
    const taste *likes = taste_of(world);
    /* Sizes and counts sit at the start of a buffer, and data beyond. */
    bool is_data = place.space.kind != BURIN_SPACE_PUSH && place.address >= 64;
    bool is_narrow = burin_scalar_bytes(place.scalar) < 4;
    if ((is_data || is_narrow) && happens(&dice, is_narrow ? 4U * likes->wild : likes->wild))
        return dice & 1 ? burin_mix(dice, 2) : burin_from_real(BURIN_F32, invent_real(world, dice));
    if (world->hints.count && happens(&dice, likes->hinted))
        return world->hints.items[dice % world->hints.count];
    bool is_signed = burin_scalar_class(place.scalar) == BURIN_CLASS_SINT;
    bool negative = is_signed && happens(&dice, likes->negative / 3U);
    return burin_negate_if(negative, likes->least + dice % likes->span);
}

static uint64_t invent_bits(const burin_inputs *world, burin_place place)
{
    uint64_t dice = burin_mix(burin_mix_space(world->seed, place.space), place.address);
    uint64_t address = (dice % 64 + 1) << 24;
    switch (burin_scalar_class(place.scalar)) {
    case BURIN_CLASS_OTHER:
        return address;
    case BURIN_CLASS_BOOL:
        return dice & 1;
    case BURIN_CLASS_FLOAT:
        return burin_from_real(place.scalar, invent_real(world, dice));
    case BURIN_CLASS_ENCODED_FLOAT:
        return burin_scalar_bytes(place.scalar) == 1
                   ? dice & 0xbf
                   : burin_from_real(BURIN_F32, invent_real(world, dice)) >> 16;
    default:
        /* Often it is an address. */
        if (place.scalar == BURIN_SCALAR(BURIN_CLASS_UINT, 8) && world->seed % 2 == 0)
            return address;
        return invent_integer(world, place, dice);
    }
}

uint64_t burin_invent(const burin_inputs *world, burin_place place)
{
    return invent_bits(world, place) & burin_scalar_mask(place.scalar);
}

const burin_resource *burin_find_resource(const burin_inputs *world, burin_space space)
{
    burin_for_items(i, world->resources)
        if (burin_same_space(world->resources.items[i].space, space))
            return &world->resources.items[i];
    return NULL;
}

void burin_find_device_place(const burin_inputs *world, uint64_t address, burin_place *place)
{
    place->space = (burin_space){.kind = BURIN_SPACE_DEVICE};
    place->address = address;
    burin_for_items(i, world->resources) {
        const burin_resource *resource = &world->resources.items[i];
        if (resource->address && address - resource->address < resource->size) {
            place->space = resource->space;
            place->address -= resource->address;
            return;
        }
    }
}

burin_space burin_joined_space(const burin_inputs *world, burin_space space)
{
    burin_for_items(i, world->joined)
        if (burin_same_space(world->joined.items[i], space))
            return (burin_space){.kind = BURIN_SPACE_BUFFER, .set = BURIN_JOINED_SET};
    return space;
}

static burin_cell given_bytes(const burin_resource *buffer, burin_place place)
{
    uint64_t bits = 0;
    unsigned bytes = burin_scalar_bytes(place.scalar);
    if (place.address > buffer->size || bytes > buffer->size - place.address)
        return BURIN_UNDEFINED;
    for (unsigned i = 0; i < bytes; i++)
        bits |= (uint64_t)buffer->bytes[place.address + i] << 8 * i;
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

static burin_cell at_first(burin_inputs *world, burin_place place)
{
    burin_cell cell = BURIN_UNDEFINED;
    if (place.space.kind == BURIN_SPACE_SHARED || place.space.kind >= BURIN_SPACE_OUTPUT)
        return cell;
    const burin_resource *resource = burin_find_resource(world, place.space);
    if (resource && resource->bytes)
        return given_bytes(resource, place);
    if (resource && resource->image.planes[0].texels)
        return given_texel(&resource->image.planes[0], place);

    if (burin_shadow_memory_read(&world->given, place, &cell) == burin_scalar_mask(place.scalar) ||
        !world->invents)
        return cell;
    cell = burin_known(burin_invent(world, place));
    burin_shadow_memory_read(&world->given, place, &cell);
    burin_shadow_memory_write(&world->given, world->arena, place, cell, 0);
    return cell;
}

burin_cell burin_observe(burin_inputs *world, const burin_trace *trace, burin_place place)
{
    burin_cell cell = {0};
    uint64_t whole = burin_scalar_mask(place.scalar);
    uint64_t written = burin_shadow_memory_read(&trace->written, place, &cell);
    if (written == whole)
        return cell;
    burin_cell first = at_first(world, place);
    uint64_t rest = whole & ~written;
    return (burin_cell){cell.bits | (first.bits & rest), cell.unknown | (first.unknown & rest)};
}

const char *burin_enumerant_name(int kind, uint32_t value)
{
    const burin_enumerant *found = burin_find_enumerant(burin_enumeration_of(kind), value);
    return found ? found->name : "unknown";
}
