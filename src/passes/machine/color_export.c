/* lower-color-export: the stores to one colour in a stretch of straight code become one export at
 * its end. A colour that is read back, or chosen at run time, or whose format is dynamic, stays. */
#include "passes/link/stage.h"
#include "passes/lower/texels.h"
#include "passes/machine/machine.h"
#include "passes/passes.h"

enum { CHANNELS = 4, SOURCES = 2 };

typedef struct color {
    burin_ref channels[CHANNELS]; /* Of 32 bits. */
    burin_ref store;              /* The last, if any is waiting. */
} color;

typedef struct exporter {
    burin_pass_context *c;
    burin_module *m;
    bool drops_nans;
    uint32_t kept, declared; /* A bit for each location. */
    color waiting[BURIN_MAX_ATTACHMENTS * SOURCES];
    bool is_waiting;
} exporter;

static burin_ref clamped(burin_builder *b, burin_ref value, bool is_signed, unsigned bits)
{
    const burin_ref within = burin_saturate_integer(b, value, bits, is_signed);
    return is_signed ? burin_iand(b, within, burin_u32(b, UINT16_MAX)) : within;
}

static burin_ref pack_pair(burin_builder *b, burin_packing packing, const burin_ref pair[2])
{
    static const burin_op packs[] = {BURIN_OP_PACK_HALF2X16, BURIN_OP_PACK_UNORM2X16,
                                     BURIN_OP_PACK_SNORM2X16};
    burin_module *m = b->m;
    if (packing >= BURIN_PACKING_UINT16)
        return burin_ior(b, pair[0], burin_shl(b, pair[1], burin_const_u32(m, 16)));
    const burin_ref both =
        burin_construct_array(b, burin_vector_type(m, burin_type_of(m, pair[0]), 2), pair, 2);
    return burin_build(b, packs[packing - BURIN_PACKING_HALF], burin_uint_type(m, 32, 1), both);
}

static burin_ref prepared(const exporter *e, burin_builder *b, burin_ref value,
                          burin_packing packing, unsigned bits)
{
    if (packing >= BURIN_PACKING_UINT16)
        return clamped(b, value, packing == BURIN_PACKING_SINT16, bits);
    if (!e->drops_nans || burin_is_integer(burin_value_info(e->m, value)))
        return value;
    const burin_ref zero = burin_const_null(e->m, burin_type_of(e->m, value));
    return burin_select(b, burin_is_nan(b, value), zero, value);
}

static void export(exporter *e, burin_builder *b, color *c)
{
    burin_module *m = e->m;
    const uint32_t location = burin_index(m, c->store, BURIN_INDEX_LOCATION);
    const burin_color_format format = burin_describe_format(e->c->state->color_formats[location]);
    const burin_type_info given = burin_value_info(m, burin_arg(m, c->store, 1));
    const burin_ref type = burin_scalar_type(m, (burin_class)given.kind, 32);
    const burin_packing packing = burin_packing_for(format, burin_is_integer(given));
    unsigned mask = 0;
    for (unsigned i = 0; i < CHANNELS; i++) {
        const unsigned bits =
            i == CHANNELS - 1 && format.alpha_bits ? format.alpha_bits : format.bits;
        mask |= c->channels[i] ? 1U << i : 0;
        c->channels[i] =
            c->channels[i]
                ? prepared(e, b, burin_cast(b, type, c->channels[i]), packing, bits)
                : burin_const_null(m, packing >= BURIN_PACKING_UINT16 ? burin_uint_type(m, 32, 1)
                                                                      : type);
    }
    for (size_t i = 0; packing != BURIN_PACKING_WORDS && i < 2; i++)
        c->channels[i] = pack_pair(b, packing, &c->channels[2 * i]);
    const uint32_t count = packing == BURIN_PACKING_WORDS ? CHANNELS : 2;
    const burin_ref data = burin_construct_array(
        b, burin_vector_type(m, burin_type_of(m, c->channels[0]), count), c->channels, count);
    burin_export_color(b, data, .base = burin_index(m, c->store, BURIN_INDEX_BASE),
                       .location = location, .io = burin_index(m, c->store, BURIN_INDEX_IO),
                       .mask = mask, .packing = packing);
    *c = (color){0};
}

static bool is_exported(const exporter *e, burin_ref ref)
{
    const burin_module *m = e->m;
    const uint32_t location = burin_index(m, ref, BURIN_INDEX_LOCATION);
    return burin_op_of(m, ref) == BURIN_OP_STORE_OUTPUT && location < BURIN_MAX_ATTACHMENTS &&
           e->c->state->color_formats[location] && !(e->kept >> location & 1);
}

static void gather(exporter *e, burin_ref store)
{
    burin_module *m = e->m;
    burin_builder b = burin_builder_before(m, store);
    const uint32_t location = burin_index(m, store, BURIN_INDEX_LOCATION);
    const uint32_t first = burin_index(m, store, BURIN_INDEX_COMPONENT);
    const burin_ref value = burin_arg(m, store, 1);
    const bool is_second = burin_index(m, store, BURIN_INDEX_IO) & BURIN_IO_SECOND_SOURCE;
    color *c = &e->waiting[SOURCES * location + is_second];
    for (uint32_t i = 0; i < burin_value_info(m, value).rows && (uint64_t)first + i < CHANNELS; i++)
        c->channels[first + i] = burin_resize_channels(&b, burin_slice(&b, value, i, 1), 32);
    c->store = store;
    e->is_waiting = true;
    burin_remove(m, store);
    if (e->declared >> location & 1)
        return;
    const burin_ref attachment = burin_declare_intrinsic(m, BURIN_OP_ATTACHMENT);
    burin_set_index(m, attachment, BURIN_INDEX_LOCATION, location);
    burin_set_index(m, attachment, BURIN_INDEX_FORMAT, e->c->state->color_formats[location]);
    e->declared |= UINT32_C(1) << location;
}

static void find_kept(exporter *e, burin_ref func, bool is_entry)
{
    const burin_module *m = e->m;
    burin_for_body(ref, m, func) {
        if (burin_intrinsic_mode(burin_op_of(m, ref)) != BURIN_MODE_OUTPUT)
            continue;
        const uint32_t first = burin_index(m, ref, BURIN_INDEX_LOCATION);
        const uint32_t slots = burin_index(m, ref, BURIN_INDEX_SLOTS);
        if (is_entry && burin_op_of(m, ref) == BURIN_OP_STORE_OUTPUT && slots <= 1 &&
            burin_value_info(m, burin_arg(m, ref, 1)).bits - 1U < 32 &&
            !(burin_index(m, ref, BURIN_INDEX_IO) & BURIN_IO_SPLIT))
            continue;
        for (uint32_t i = first; i < BURIN_MAX_ATTACHMENTS && i - first < slots + !slots; i++)
            e->kept |= UINT32_C(1) << i;
    }
}

static void export_all(exporter *e, burin_ref func)
{
    burin_module *m = e->m;
    burin_for_body(ref, m, func) {
        if (is_exported(e, ref))
            gather(e, ref);
        if (!e->is_waiting ||
            !burin_is(m, ref, BURIN_IS_MARKER | BURIN_IS_JUMP | BURIN_IS_TERMINATOR))
            continue;
        burin_builder b = burin_builder_before(m, ref);
        for (size_t i = 0; i < sizeof e->waiting / sizeof *e->waiting; i++)
            if (e->waiting[i].store)
                export(e, &b, &e->waiting[i]);
        e->is_waiting = false;
    }
}

bool burin_lower_color_export(burin_pass_context *c,
                              const burin_lower_color_export_options *options)
{
    burin_module *m = c->m;
    if (!c->state)
        return burin_pass_needs(c, "a state with colour formats");
    exporter e = {.c = c, .m = m, .drops_nans = options->nan_to_zero};
    const burin_ref *entries = burin_entry_points_by_function(m);
    if (!entries)
        return false;
    burin_for_functions(func, m)
        if (!entries[func] ||
            burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_FRAGMENT))
            find_kept(&e, func, entries[func] != 0);
    burin_for_functions(func, m)
        if (burin_entry_has_model(m, entries[func], BURIN_EXECUTION_MODEL_FRAGMENT))
            export_all(&e, func);
    if (e.declared && e.drops_nans)
        burin_record_steps(m, BURIN_DID_NAN_TO_ZERO, 0);
    return e.declared;
}
