/* Turns JSON into a shader's inputs, by the types and layout that the module declares. */
#include "session.h"

#include "interp/stages.h"
#include "platform.h"
#include "support/decimal.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where scalars go: into a buffer by their layout, or into cells. */
typedef struct filling {
    session *session;
    burin_machine *stage;
    uint8_t *bytes;
    burin_cell *cells;
} filling;

static bool read_float(burin_scalar scalar, json_t *value, uint64_t *bits)
{
    static const struct {
        const char *text;
        double real;
    } words[] = {{"inf", INFINITY}, {"-inf", -INFINITY}, {"nan", NAN}};
    for (size_t i = 0; json_is_string(value) && i < sizeof words / sizeof *words; i++)
        if (strcmp(json_string_value(value), words[i].text) == 0) {
            *bits = burin_from_real(scalar, words[i].real);
            return true;
        }
    *bits = burin_from_real(scalar, json_number_value(value));
    return json_is_number(value) && isfinite(burin_to_real(scalar, *bits));
}

/* JSON's integers stop short of the largest, so those may be strings. */
static bool read_integer(burin_scalar scalar, json_t *value, uint64_t *bits)
{
    uint64_t mask = burin_scalar_mask(scalar);
    double real = json_number_value(value);
    if (json_is_string(value)) {
        char *end = NULL;
        const char *text = json_string_value(value);
        errno = 0;
        *bits = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
        return *text >= '0' && *text <= '9' && !*end && !errno && *bits <= mask;
    }
    if (!json_is_integer(value) &&
        (!json_is_real(value) || real != floor(real) || fabs(real) > 1e15))
        return false;
    int64_t whole = json_is_integer(value) ? json_integer_value(value) : (int64_t)real;
    *bits = (uint64_t)whole & mask;
    if (burin_scalar_class(scalar) != BURIN_CLASS_SINT)
        return whole >= 0 && (uint64_t)whole <= mask;
    return whole <= (int64_t)(mask >> 1) && whole >= -(int64_t)(mask >> 1) - 1;
}

bool read_scalar(const session *self, const value_path *at, burin_scalar scalar, json_t *value,
                 uint64_t *bits)
{
    burin_class kind = burin_scalar_class(scalar);
    burin_repr form = {.scalar = scalar, .format.bits = (uint8_t)(8 * burin_scalar_bytes(scalar))};
    /* A buffer's booleans are integers. */
    *bits = json_is_true(value) || json_integer_value(value) == 1;
    bool is_hexadecimal = json_is_string(value) && strncmp(json_string_value(value), "0x", 2) == 0;
    if (kind == BURIN_CLASS_FLOAT && !is_hexadecimal ? read_float(scalar, value, bits)
        : json_is_boolean(value)                     ? true
        : kind == BURIN_CLASS_BOOL
            ? json_is_integer(value) && json_integer_value(value) == (int)*bits
            : read_integer(scalar, value, bits))
        return true;
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    value_path type = name_type(&form);
    complain_at(self, at, "expected %s of type %s, not %.40s",
                kind == BURIN_CLASS_BOOL    ? "true or false,"
                : kind == BURIN_CLASS_FLOAT ? "a number"
                                            : "a whole number",
                type.text, text ? text : "this");
    free(text);
    return false;
}

static bool is_unsized(const burin_repr *form)
{
    return !form->members && !form->scalar && !form->length;
}

static json_t *member_value(const burin_machine *stage, const burin_repr *form, json_t *value,
                            uint32_t index)
{
    if (json_is_array(value))
        return json_array_get(value, index);
    value_path name = name_member(stage, form, index);
    return json_object_get(value, name.text);
}

/* For an array without a length, a number stands for that many zeros. */
static uint64_t given_length(const burin_repr *form, json_t *value)
{
    if (!is_unsized(form))
        return form->length;
    json_int_t count = json_integer_value(value);
    return count < 0           ? 0
           : count > MAX_BYTES ? MAX_BYTES + 1U
                               : (uint64_t)count + json_array_size(value);
}

/* The byte after its last. */
static uint64_t extent(const burin_machine *stage, const burin_repr *form, burin_layout layout,
                       json_t *value)
{
    if (is_unsized(form))
        return layout.offset + given_length(form, value) * form->stride;
    uint64_t end = layout.offset + (form->length ? 0 : burin_scalar_bytes(form->scalar));
    for (uint32_t i = form->members || !form->length ? 0 : form->length - 1; i < form->length;
         i++) {
        uint64_t own = extent(stage, burin_member_repr(stage, form, i),
                              burin_member_layout(stage, form, layout, i),
                              member_value(stage, form, value, i));
        end = own > end ? own : end;
    }
    return end;
}

static bool check_members(const filling *into, const value_path *at, const burin_repr *form,
                          json_t *value)
{
    const char **names = session_allocate(into->session, form->length, sizeof *names);
    value_path *texts = session_allocate(into->session, form->length, sizeof *texts);
    char place[2 * MAX_PATH_LENGTH];
    for (uint32_t i = 0; i < form->length; i++) {
        texts[i] = name_member(into->stage, form, i);
        names[i] = texts[i].text;
    }
    snprintf(place, sizeof place, "%.250s: %s", into->session->source, at->text);
    return check_json_keys(value, names, place);
}

static bool check_shape(const filling *into, const value_path *at, const burin_repr *form,
                        json_t *value)
{
    if (form->members && json_is_object(value))
        return check_members(into, at, form, value);
    if (is_unsized(form))
        return json_is_array(value) || (json_is_integer(value) && json_integer_value(value) >= 0) ||
               complain_at(into->session, at,
                           "expected a list, or how many zeroed elements there are");
    value_path type = name_type(form);
    return (json_is_array(value) && json_array_size(value) == form->length) ||
           complain_at(into->session, at, "expected %sa list of %" PRIu32 "%s%s",
                       form->members ? "an object, or " : "", form->length,
                       form->scalar ? ", for " : "", form->scalar ? type.text : "");
}

static bool add_buffer(session *self, binding bound, json_t *value, uint64_t address);

/* What a device address points to is given in its place. */
static bool read_pointer(const filling *into, const value_path *at, const burin_repr *form,
                         json_t *value, uint64_t *address)
{
    session *self = into->session;
    uint32_t number = ++self->pointed_to;
    burin_ref pointee = burin_arg(into->stage->m, form->type, 1);
    binding bound = {.name = *at,
                     .stage = into->stage,
                     .form = burin_repr_of(into->stage, pointee),
                     .space = {.kind = BURIN_SPACE_DEVICE, .item = number}};
    *address = (uint64_t)number << 32;
    return bound.form ? add_buffer(self, bound, value, *address)
                      : complain_at(self, at, "%s", self->report.message);
}

static bool fill(filling into, const value_path *at, const burin_repr *form, burin_layout layout,
                 json_t *value)
{
    if (!value || json_is_null(value))
        return true;
    if (form->scalar && !form->length) {
        uint64_t bits = 0;
        if (burin_op_of(into.stage->m, form->type) == BURIN_OP_TYPE_POINTER
                ? !read_pointer(&into, at, form, value, &bits)
                : !read_scalar(into.session, at, form->scalar, value, &bits))
            return false;
        if (into.cells)
            *into.cells = burin_known(bits);
        for (unsigned i = 0; into.bytes && i < burin_scalar_bytes(form->scalar); i++)
            into.bytes[layout.offset + i] = (uint8_t)(bits >> 8 * i);
        return true;
    }
    if (!check_shape(&into, at, form, value))
        return false;
    for (uint32_t i = 0; i < (form->members ? form->length : json_array_size(value)); i++) {
        filling inside = into;
        value_path next = path_to_member(into.stage, at, form, i);
        inside.cells = into.cells ? into.cells + burin_first_cell_of(into.stage, form, i) : NULL;
        if (!fill(inside, &next, burin_member_repr(into.stage, form, i),
                  burin_member_layout(into.stage, form, layout, i),
                  member_value(into.stage, form, value, i)))
            return false;
    }
    return true;
}

static bool read_bytes(session *self, binding *bound, const char *name, burin_resource *resource)
{
    const char *path = bound->file = session_input(self, name);
    FILE *file = platform_open_input(path);
    BURIN_VECTOR(uint8_t) bytes = {0};
    while (file && !feof(file) && !ferror(file) && bytes.count <= MAX_BYTES) {
        or_exit(burin_reserve(&self->arena, bytes, BUFSIZ) ? self : NULL);
        bytes.count += (uint32_t)fread(bytes.items + bytes.count, 1, BUFSIZ, file);
    }
    bool is_read = (file && !ferror(file)) ||
                   complain_at(self, &bound->name, "cannot read %.200s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    resource->bytes = bytes.items;
    resource->size = bytes.count;
    return is_read;
}

static void add_resource(session *self, binding bound, burin_resource resource)
{
    binding *old = binding_at(self, bound.space);
    resource.space = bound.space;
    if (old) {
        self->inputs.resources.items[old - self->bindings.items] = resource;
        *old = bound;
        return;
    }
    bool is_added = burin_push(&self->arena, self->bindings, bound) &&
                    burin_push(&self->arena, self->inputs.resources, resource);
    or_exit(is_added ? self : NULL);
}

static bool pack_buffer(session *self, const binding *bound, json_t *value,
                        burin_resource *resource)
{
    resource->size = extent(bound->stage, bound->form, (burin_layout){0}, value);
    if (resource->size > MAX_BYTES)
        return true;
    filling into = {self, bound->stage, session_allocate(self, resource->size, 1), NULL};
    resource->bytes = into.bytes;
    return fill(into, &bound->name, bound->form, (burin_layout){0}, value);
}

static bool add_buffer(session *self, binding bound, json_t *value, uint64_t address)
{
    burin_resource resource = {.address = address};
    /* A block of one member may be given as just that. */
    bool is_bare = bound.form->members && bound.form->length == 1 && !json_is_object(value);
    json_t *whole = is_bare ? or_exit(json_pack("[O]", value)) : json_incref(value);
    bool is_read = json_is_string(value)
                       ? read_bytes(self, &bound, json_string_value(value), &resource)
                       : pack_buffer(self, &bound, whole, &resource);
    json_decref(whole);
    uint64_t minimum = extent(bound.stage, bound.form, (burin_layout){0}, NULL);
    if (is_read && resource.size > MAX_BYTES)
        return complain_at(self, &bound.name, "a buffer may have at most %d bytes", MAX_BYTES);
    if (is_read && resource.size < minimum)
        return complain_at(self, &bound.name,
                           "the file has %" PRIu64 " bytes, and its block needs at least %" PRIu64,
                           resource.size, minimum);
    if (is_read)
        add_resource(self, bound, resource);
    return is_read;
}

static bool give_item(session *self, const found_variable *found, const value_path *at,
                      json_t *value, uint32_t first, uint32_t count)
{
    const burin_fact *variable = &found->stage->facts[found->variable->ref];
    const burin_repr *form = variable->is_arrayed
                                 ? burin_member_repr(found->stage, variable->pointee, 0)
                                 : variable->pointee;
    filling into = {self, found->stage, NULL,
                    session_allocate(self, form->size, sizeof(burin_cell))};
    if (!fill(into, at, form, (burin_layout){0}, value))
        return false;
    for (uint32_t item = first; item < first + count; item++)
        for (uint32_t k = 0; k < form->size; k++) {
            burin_piece piece = variable->pieces[k];
            burin_shadow_memory_write(
                &self->inputs.given, &self->arena,
                burin_slot_place(BURIN_SPACE_INPUT, 0, item, piece.at, piece.scalar), into.cells[k],
                0);
        }
    return true;
}

/* A list has a value for each vertex. A fragment's input has one, or three corners. */
static bool bind_input(session *self, const found_variable *found, json_t *value)
{
    const burin_machine *stage = found->stage;
    value_path at = name_variable(stage, found->variable);
    json_t *corners = json_object_get(value, "corners");
    bool is_of_vertices =
        stage->facts[found->variable->ref].is_arrayed ||
        (stage->model == BURIN_EXECUTION_MODEL_VERTEX &&
         burin_built_in_of(stage->m, found->variable->ref) == BURIN_NO_DECORATION);
    if (!corners && !is_of_vertices)
        return give_item(self, found, &at, value, 0, self->inputs.groups[0] + 2);
    json_t *list = corners ? corners : value;
    uint32_t minimum = corners                                        ? 3
                       : stage->model == BURIN_EXECUTION_MODEL_VERTEX ? self->inputs.vertices
                                                                      : 1;
    if (json_array_size(list) < minimum)
        return complain_at(self, &at, "expected a list with a value for each of %" PRIu32 " %s",
                           minimum, corners ? "corners" : "vertices");
    for (uint32_t i = 0; i < json_array_size(list); i++) {
        value_path next = path_to_index(&at, i);
        if (!give_item(self, found, &next, json_array_get(list, i), i, 1))
            return false;
    }
    return true;
}

bool bind_value(session *self, const char *key, json_t *value)
{
    found_variable found;
    if (!find_variable(self, key, &found))
        return false;
    if (!found.variable)
        return true;
    if (!is_resource(found.stage, found.variable))
        return bind_input(self, &found, value);
    binding bound = binding_for(&found);
    burin_resource resource = {0};
    if (!bound.is_image)
        return add_buffer(self, bound, value, 0);
    if (!read_image(self, &bound, value, &resource))
        return false;
    add_resource(self, bound, resource);
    return true;
}

static bool is_given(session *self, const found_variable *found)
{
    const burin_fact *variable = &found->stage->facts[found->variable->ref];
    if (is_resource(found->stage, found->variable)) {
        burin_for_items(i, self->bindings) {
            burin_space space = self->bindings.items[i].space;
            space.item = 0;
            if (burin_same_space(space, found->variable->space))
                return true;
        }
        return burin_op_of(found->stage->m, binding_for(found).form->type) == BURIN_OP_TYPE_SAMPLER;
    }
    burin_cell cell = {0};
    burin_piece piece = variable->pieces[0];
    return !burin_element_size(found->stage, variable) ||
           (piece.at >= BURIN_SLOT_BUILT_IN && !variable->is_arrayed) ||
           burin_shadow_memory_read(
               &self->inputs.given,
               burin_slot_place(BURIN_SPACE_INPUT, 0, 0, piece.at, piece.scalar), &cell);
}

bool check_bindings(session *self)
{
    for (uint32_t i = 0; i < self->count && !self->inputs.invents; i++)
        burin_for_items(k, self->stages[i].variables) {
            found_variable found = {&self->stages[i], &self->stages[i].variables.items[k], 0};
            if (!can_be_given(found.stage, found.variable) || is_given(self, &found))
                continue;
            value_path name = name_variable(found.stage, found.variable);
            value_path place = describe_variable(found.stage, found.variable);
            return complain_at(
                self, &name,
                "%s was not given; add '--bind %.60s=VALUE', or '--seed 0' to have it "
                "invented",
                place.text, name.text);
        }
    return true;
}

static bool bind_constant(session *self, const char *key, json_t *value)
{
    value_path at;
    snprintf(at.text, sizeof at.text, "%s", key);
    for (uint32_t i = 0; i < self->count; i++) {
        const burin_module *m = self->chain[i].m;
        burin_for_declarations(ref, m) {
            uint32_t id = burin_get_decoration(m, ref, BURIN_DECORATION_SPEC_ID, UINT32_MAX);
            char number[BURIN_DECIMAL_SIZE];
            snprintf(number, sizeof number, "%" PRIu32, id);
            if (burin_op_of(m, ref) != BURIN_OP_SPEC_CONST || id == UINT32_MAX ||
                (strcmp(key, number) != 0 && strcmp(key, debug_name(m, ref)) != 0))
                continue;
            burin_type_info type = burin_value_info(m, ref);
            burin_specialization given = {id, 0};
            return read_scalar(self, &at, BURIN_SCALAR(type.kind, (type.bits + 7) / 8), value,
                               &given.bits) &&
                   burin_push(&self->arena, self->inputs.constants, given);
        }
    }
    return complain_at(self, &at, "no specialisation constant has this id or name");
}

bool bind_constants(session *self, json_t *constants)
{
    for_members(item, constants)
        if (!bind_constant(self, json_object_iter_key(item), json_object_iter_value(item)))
            return false;
    return true;
}
