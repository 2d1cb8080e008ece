/* Prints what a run wrote, by name and type, or saves it. */
#include "session.h"

#include "interp/images.h"
#include "interp/verify/trial.h"
#include "numbers.h"
#include "output.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_CELLS = BURIN_MAX_COMPONENTS * BURIN_MAX_COMPONENTS };

/* Where scalars come from: a buffer by their layout, or slots by their pieces. */
typedef struct source {
    session *session;
    const burin_machine *stage;
    burin_space space;
    const burin_piece *pieces;
    uint64_t size; /* Of the buffer. */
} source;

static void print_line(const value_path *at, const burin_repr *form, const burin_cell *cells)
{
    value_path type = name_type(form);
    print_escaped(at->text);
    printf(": %s = %s", type.text, form->size > 1 ? "(" : "");
    for (uint32_t k = 0; k < form->size; k++) {
        char text[BURIN_CELL_TEXT];
        burin_describe_cell(form->scalar, cells[k], text);
        printf("%s%s", k ? ", " : "", text);
    }
    puts(form->size > 1 ? ")" : "");
}

static burin_place place_of(const source *from, const burin_repr *form, burin_layout layout,
                            uint32_t cell)
{
    if (from->pieces)
        return burin_slot_place(BURIN_SPACE_OUTPUT, from->space.set, from->space.item,
                                from->pieces[cell].at, form->scalar);
    while (form->length) {
        const burin_repr *member = burin_member_repr(from->stage, form, 0);
        layout = burin_member_layout(from->stage, form, layout, cell / member->size);
        cell %= member->size;
        form = member;
    }
    return (burin_place){from->space, layout.offset, form->scalar};
}

/* Leaves out the memory and the built-ins that the shader did not write. */
static void print_numbers(const source *from, const value_path *at, const burin_repr *form,
                          burin_layout layout)
{
    session *self = from->session;
    burin_cell cells[MAX_CELLS];
    bool is_written = false;
    for (uint32_t k = 0; k < form->size; k++) {
        burin_place place = place_of(from, form, layout, k);
        burin_cell cell = {0};
        cells[k] = burin_observe(&self->inputs, &self->trace, place);
        is_written |=
            from->pieces
                ? from->pieces[k].at < BURIN_SLOT_BUILT_IN || cells[k].bits || !cells[k].unknown
                : burin_shadow_memory_read(&self->trace.written, place, &cell) != 0;
    }
    if (is_written)
        print_line(at, form, cells);
}

static void print_value(source from, const value_path *at, const burin_repr *form,
                        burin_layout layout)
{
    if (form->scalar) {
        print_numbers(&from, at, form, layout);
        return;
    }
    uint64_t length = form->length;
    if (!form->members && !length && form->stride && from.size > layout.offset)
        length = (from.size - layout.offset + form->stride - 1) / form->stride;
    for (uint32_t i = 0; i < length; i++) {
        source inside = from;
        value_path next = path_to_member(from.stage, at, form, i);
        inside.pieces = from.pieces ? from.pieces + burin_first_cell_of(from.stage, form, i) : NULL;
        print_value(inside, &next, burin_member_repr(from.stage, form, i),
                    burin_member_layout(from.stage, form, layout, i));
    }
}

static void print_entry(session *self, const burin_entry *entry)
{
    char text[MAX_PATH_LENGTH];
    for (unsigned byte = 0; byte < BURIN_ENTRY_BYTES; byte++) {
        burin_place place = {entry->space, entry->address + byte,
                             burin_scalar_of_byte(entry, byte)};
        if (!place.scalar)
            continue;
        burin_describe_place(self->chain, place, 0, text, sizeof text);
        printf("%s = ", text);
        burin_describe_cell(place.scalar, burin_observe(&self->inputs, &self->trace, place), text);
        puts(text);
        byte += burin_scalar_bytes(place.scalar) - 1;
    }
}

static void print_output(session *self, const burin_entry *entry)
{
    const burin_machine *stage = &self->stages[entry->space.set];
    const burin_fact *variable = &stage->facts[entry->variable];
    uint32_t slot = (uint32_t)(entry->address / BURIN_ENTRY_BYTES);
    uint32_t item = entry->space.item;
    if (!entry->variable && slot != BURIN_SLOT_DISCARDED && slot != BURIN_SLOT_STREAM)
        print_entry(self, entry);
    if (!entry->variable || slot != variable->pieces[0].at)
        return;
    value_path name = name_variable(stage, &(burin_used_variable){.ref = entry->variable});
    value_path at = path_to_index(&name, item);
    if (stage->model == BURIN_EXECUTION_MODEL_FRAGMENT)
        snprintf(at.text, sizeof at.text, "%.200s[%" PRIu32 ", %" PRIu32 "]", name.text,
                 item % self->inputs.width, item / self->inputs.width);
    print_value((source){self, stage, entry->space, variable->pieces, 0}, &at,
                variable->is_arrayed ? burin_member_repr(stage, variable->pointee, 0)
                                     : variable->pointee,
                (burin_layout){0});
}

static void print_texel(session *self, const binding *bound, const burin_entry *entry)
{
    burin_image_view view;
    burin_cell cells[BURIN_MAX_COMPONENTS];
    uint32_t at[4];
    value_path name;
    if (entry->address % BURIN_TEXEL_BYTES ||
        !burin_view_type(bound->stage, bound->form->type, &view))
        return;
    burin_repr form = {.size = view.channels,
                       .scalar = view.scalar,
                       .format.bits = (uint8_t)(8 * burin_scalar_bytes(view.scalar)),
                       .rows = (uint8_t)view.channels};
    burin_texel_at(entry->address, at);
    for (unsigned k = 0; k < view.channels; k++)
        cells[k] =
            burin_observe(&self->inputs, &self->trace,
                          (burin_place){bound->space, burin_texel_address(at, k), view.scalar});
    snprintf(name.text, sizeof name.text, "%.200s[%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]",
             bound->name.text, at[0], at[1], at[2]);
    print_line(&name, &form, cells);
}

/* A buffer that was invented has no end, so it is printed as far as it was written. */
static void print_buffer(session *self, const binding *bound)
{
    const burin_shadow_memory *written = &self->trace.written;
    source from = {self, bound->stage, bound->space, NULL, 0};
    burin_for_items(i, written->entries) {
        const burin_entry *entry = &written->entries.items[i];
        if (burin_same_space(entry->space, bound->space) && entry->address >= from.size)
            from.size = entry->address + BURIN_ENTRY_BYTES;
    }
    if (from.size)
        print_value(from, &bound->name, bound->form, (burin_layout){0});
}

void print_results(session *self, bool with_outputs)
{
    const burin_shadow_memory *written = &self->trace.written;
    burin_for_items(i, written->entries) {
        const burin_entry *entry = &written->entries.items[i];
        bool is_output = entry->space.kind == BURIN_SPACE_OUTPUT;
        binding *bound = is_output ? NULL : binding_of_result(self, entry->space);
        if (is_output && with_outputs && entry->space.set + 1U == self->count)
            print_output(self, entry);
        else if (!bound && entry->space.kind == BURIN_SPACE_DEVICE)
            print_entry(self, entry);
        else if (bound && !bound->is_shown && bound->is_image)
            print_texel(self, bound, entry);
        else if (bound && !bound->is_shown)
            print_buffer(self, bound);
        if (bound && !bound->is_image)
            bound->is_shown = true;
    }
}

/* An output without an alpha is opaque. */
static burin_cell read_pixel(session *self, const void *user, uint32_t pixel, unsigned channel,
                             burin_scalar *scalar)
{
    const burin_fact *color = user;
    *scalar = color->pieces[0].scalar;
    bool is_opaque = channel == 3 && color->pointee->size < 4;
    burin_cell cell = burin_observe(&self->inputs, &self->trace,
                                    burin_slot_place(BURIN_SPACE_OUTPUT, self->count - 1, pixel,
                                                     is_opaque ? 0 : channel, *scalar));
    *scalar = is_opaque ? BURIN_U32 : *scalar;
    return is_opaque && !cell.unknown ? burin_known(UINT8_MAX) : cell;
}

bool save_target(session *self, const char *path)
{
    const burin_machine *stage = &self->stages[self->count - 1];
    const uint32_t size[] = {self->inputs.width, self->inputs.height};
    burin_for_items(i, stage->variables) {
        const burin_fact *variable = &stage->facts[stage->variables.items[i].ref];
        if (stage->variables.items[i].storage == BURIN_STORAGE_CLASS_OUTPUT &&
            variable->pointee->size && variable->pieces[0].at == 0)
            return save_png(self, path, size, false, read_pixel, variable);
    }
    return complain("%s: the shader has no output at location 0 to write", path);
}

static burin_cell read_texel(session *self, const void *user, uint32_t pixel, unsigned channel,
                             burin_scalar *scalar)
{
    const burin_image_view *view = user;
    const uint32_t *size = view->image.planes[0].size;
    const uint32_t at[4] = {pixel % size[0], pixel / size[0] % size[1], pixel / size[0] / size[1]};
    *scalar = channel < view->channels ? view->scalar : BURIN_F32;
    if (channel >= view->channels)
        return burin_known(burin_from_real(BURIN_F32, channel == 3));
    return burin_observe(&self->inputs, &self->trace,
                         (burin_place){view->space, burin_texel_address(at, channel), *scalar});
}

bool save_binding(session *self, binding *bound, const char *path)
{
    const burin_resource *resource = burin_find_resource(&self->inputs, bound->space);
    burin_image_view view;
    bound->is_shown = true;
    if (bound->is_image && burin_view_type(bound->stage, bound->form->type, &view)) {
        const uint32_t *size = resource->image.planes[0].size;
        view.space = bound->space;
        view.image = resource->image;
        return save_png(self, path, (uint32_t[]){size[0], size[1] * size[2]}, bound->is_16_bit,
                        read_texel, &view);
    }
    uint8_t *bytes = session_allocate(self, resource->size, 1);
    for (uint64_t i = 0; i < resource->size;) {
        const unsigned count = resource->size - i >= BURIN_ENTRY_BYTES ? BURIN_ENTRY_BYTES : 1;
        const burin_place place = {bound->space, i, BURIN_SCALAR(BURIN_CLASS_UINT, count)};
        const uint64_t bits = burin_observe(&self->inputs, &self->trace, place).bits;
        for (unsigned k = 0; k < count; k++)
            bytes[i++] = (uint8_t)(bits >> 8 * k);
    }
    return write_output(path, (output){bytes, resource->size, false});
}
