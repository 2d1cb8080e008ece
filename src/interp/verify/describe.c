/* Describes, for messages, where two runs differ and the values that they left there. */
#include "interp/verify/trial.h"

#include "support/decimal.h"

#include <inttypes.h>
#include <stdio.h>

static void describe_slot(uint64_t address, char *text, size_t size)
{
    const uint32_t slot = (uint32_t)(address / BURIN_ENTRY_BYTES);
    static const char *const events[] = {"the discarding", "the vertex count", "the strip",
                                         "the stream",     "the first count",  "the second count",
                                         "the third count"};
    uint32_t built_in = (slot - BURIN_SLOT_BUILT_IN) / BURIN_BUILT_IN_SLOTS;
    if (slot >= BURIN_SLOT_DISCARDED)
        snprintf(text, size, "%s",
                 events[(slot - BURIN_SLOT_DISCARDED) % (sizeof events / sizeof *events)]);
    else if (slot >= BURIN_SLOT_BUILT_IN)
        snprintf(text, size, "%s[%" PRIu32 "]", burin_enumerant_name(BURIN_KIND_BUILT_IN, built_in),
                 slot % BURIN_BUILT_IN_SLOTS);
    else if (slot >= BURIN_SLOT_CAPTURED)
        snprintf(text, size, "captured word %" PRIu32, slot & UINT16_MAX);
    else if (slot >= BURIN_SLOT_PAYLOAD_BYTES)
        snprintf(text, size, "byte %" PRIu64 " of the payload",
                 address - (uint64_t)BURIN_SLOT_PAYLOAD_BYTES * BURIN_ENTRY_BYTES);
    else if (slot >= BURIN_SLOT_PAYLOAD)
        snprintf(text, size, "scalar %" PRIu32 " of the payload", slot - BURIN_SLOT_PAYLOAD);
    else if (slot == BURIN_SLOT_COVERAGE_ALPHA)
        snprintf(text, size, "the alpha for coverage");
    else if (slot >= BURIN_SLOT_SAMPLE && slot < BURIN_SLOT_SECOND_SOURCE)
        snprintf(text, size, "location %" PRIu32 ", component %" PRIu32 " of sample %" PRIu32,
                 slot % BURIN_SLOT_SAMPLE / 4, slot % 4, slot / BURIN_SLOT_SAMPLE);
    else
        snprintf(text, size, "location %" PRIu32 ", component %" PRIu32,
                 slot % BURIN_SLOT_SECOND_SOURCE / 4, slot % 4);
}

static const char *item_name(burin_entry_shader shader)
{
    switch (burin_shader_model(shader)) {
    case BURIN_EXECUTION_MODEL_FRAGMENT:
        return "fragment";
    case BURIN_EXECUTION_MODEL_VERTEX:
    case BURIN_EXECUTION_MODEL_TESSELLATION_EVALUATION:
        return "vertex";
    default:
        return "item";
    }
}

static void describe_texel(burin_place place, char *text, size_t size)
{
    uint32_t at[4];
    burin_texel_at(place.address, at);
    snprintf(text, size,
             "channel %u of texel (%" PRIu32 ", %" PRIu32 ", %" PRIu32
             ") of set %u, binding %" PRIu32,
             (unsigned)(place.address / BURIN_ENTRY_BYTES % 4), at[0], at[1], at[2],
             place.space.set, place.space.binding);
}

void burin_describe_place(const burin_entry_shader *chain, burin_place place, burin_ref variable,
                          char *text, size_t size)
{
    char slot[64];
    char name[56] = "";
    burin_space space = place.space;
    const burin_module *m = chain[space.kind == BURIN_SPACE_OUTPUT ? space.set : 0].m;
    burin_ref label = variable ? burin_at(m, variable)->name : 0;
    if (label && *burin_text_of(m, label))
        snprintf(name, sizeof name, " ('%.48s')", burin_text_of(m, label));
    if (space.kind == BURIN_SPACE_OUTPUT) {
        describe_slot(place.address, slot, sizeof slot);
        snprintf(text, size, "%s%s of %s %" PRIu32, slot, name, item_name(chain[space.set]),
                 space.item);
    } else if (space.kind == BURIN_SPACE_IMAGE) {
        describe_texel(place, text, size);
    } else if (space.kind == BURIN_SPACE_DEVICE) {
        snprintf(text, size, "the device address 0x%" PRIx64, place.address);
    } else if (space.set == BURIN_JOINED_SET) {
        snprintf(text, size, "byte %" PRIu64 " of the aliased buffers%s", place.address, name);
    } else {
        snprintf(text, size, "byte %" PRIu64 " of set %u, binding %" PRIu32 "%s", place.address,
                 space.set, space.binding, name);
    }
}

void burin_describe_cell(burin_scalar scalar, burin_cell cell, char text[BURIN_CELL_TEXT])
{
    unsigned bits = 8 * burin_scalar_bytes(scalar);
    burin_float_format format = {bits == 16 ? 5 : bits == 32 ? 8 : 11, 0, false};
    format.fraction_bits = (uint8_t)(bits - 1 - format.exponent_bits);
    if (!burin_is_definite(scalar, cell))
        snprintf(text, BURIN_CELL_TEXT, "undefined");
    else if (burin_is_some_nan(scalar, cell))
        snprintf(text, BURIN_CELL_TEXT, "nan");
    else if (burin_scalar_class(scalar) == BURIN_CLASS_FLOAT)
        burin_write_decimal(format, cell.bits, text);
    else if (burin_scalar_class(scalar) == BURIN_CLASS_SINT)
        snprintf(text, BURIN_CELL_TEXT, "%" PRId64, (int64_t)burin_sign_extend(cell.bits, bits));
    else if (burin_scalar_class(scalar) == BURIN_CLASS_UINT)
        snprintf(text, BURIN_CELL_TEXT, "%" PRIu64, cell.bits);
    else if (burin_scalar_class(scalar) == BURIN_CLASS_BOOL)
        snprintf(text, BURIN_CELL_TEXT, "%s", cell.bits ? "true" : "false");
    else
        snprintf(text, BURIN_CELL_TEXT, "0x%" PRIx64, cell.bits);
}
