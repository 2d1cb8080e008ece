/* Checks explicit layouts and interface locations after specialization. A front end assigns
 * offsets, strides and locations for the default values of specialization constants. With other
 * values one member may overlap the next, and the module would be invalid. Only certain errors are
 * reported: the loosest layout rules apply, and an array whose length is still unknown takes no
 * room. */
#include "ir/validate.h"
#include "passes/machine/slots.h"
#include "passes/opt/specialize.h"
#include "support/sort.h"

enum { ADDRESS_BYTES = 8, SPACES = 2 };

#define NOT_KNOWN UINT32_MAX

typedef struct member {
    uint32_t index, offset, matrix_stride;
    bool is_row_major;
} member;

static uint64_t capped(uint64_t bytes)
{
    return bytes > UINT32_MAX ? UINT32_MAX : bytes;
}

/* Returns the decoration's last operand, which is a literal or a constant; or NOT_KNOWN. */
static uint32_t value_of(const burin_module *m, burin_ref decoration)
{
    const burin_op op = burin_op_of(m, decoration);
    const uint32_t last = burin_arg_count(m, decoration) - 1;
    uint32_t value = 0;
    if (op != BURIN_OP_DECORATE_ID && op != BURIN_OP_MEMBER_DECORATE_ID)
        return burin_literal_arg(m, decoration, last);
    return burin_is_ref(burin_arg(m, decoration, last)) &&
                   burin_known_index(m, burin_arg(m, decoration, last), &value)
               ? value
               : NOT_KNOWN;
}

static uint32_t stride_of(const burin_module *m, burin_ref array)
{
    burin_ref decoration = burin_find_decoration(m, array, BURIN_DECORATION_ARRAY_STRIDE);
    decoration = decoration ? decoration
                            : burin_find_decoration(m, array, BURIN_DECORATION_ARRAY_STRIDE_ID_EXT);
    return decoration ? value_of(m, decoration) : NOT_KNOWN;
}

static int by_offset(const void *left, const void *right)
{
    const member *a = left;
    const member *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Returns a struct's members sorted by offset, or NULL when out of memory. */
static member *read_members(const burin_module *m, burin_ref type)
{
    const uint32_t count = burin_arg_count(m, type);
    member *members = burin_arena_allocate(m->scratch, count + 1, sizeof *members);
    if (!members)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        members[i] = (member){.index = i, .offset = NOT_KNOWN};
    burin_for_decorations(decoration, m, type) {
        if (!burin_is_member_decoration(m, decoration) ||
            burin_literal_arg(m, decoration, 1) >= count)
            continue;
        member *one = &members[burin_literal_arg(m, decoration, 1)];
        const uint32_t kind = burin_decoration_kind(m, decoration);
        if (kind == BURIN_DECORATION_OFFSET || kind == BURIN_DECORATION_OFFSET_ID_EXT)
            one->offset = value_of(m, decoration);
        else if (kind == BURIN_DECORATION_MATRIX_STRIDE)
            one->matrix_stride = value_of(m, decoration);
        one->is_row_major |= kind == BURIN_DECORATION_ROW_MAJOR;
    }
    burin_sort(members, count, sizeof *members, by_offset);
    return members;
}

typedef struct checker {
    burin_module *m;
    const bool *is_changed;
    uint64_t *struct_sizes; /* The size plus 1, or 0 until it is computed. */
    burin_ref *placed_for;  /* For each variable, the last entry point that it was placed for. */
} checker;

static uint64_t size_of(const checker *c, burin_ref type, const member *place);

static const char *name_of_member(const burin_module *m, burin_ref type, uint32_t index)
{
    burin_for_decorations(decoration, m, type)
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME &&
            burin_literal_arg(m, decoration, 1) == index)
            return burin_text_of(m, burin_arg(m, decoration, 2));
    return "";
}

static uint64_t size_of_struct(const checker *c, burin_ref type)
{
    burin_module *m = c->m;
    if (c->struct_sizes[type])
        return c->struct_sizes[type] - 1;
    const member *members = read_members(m, type);
    uint64_t end = 0;
    for (uint32_t i = 0; members && i < burin_arg_count(m, type); i++) {
        const member *one = &members[i];
        const uint64_t size = size_of(c, burin_arg(m, type, one->index), one);
        if (one->offset == NOT_KNOWN)
            continue;
        if (one->offset < end && c->is_changed[type])
            burin_fail_specialization(
                m,
                "member %u '%.60s' of a struct ends at byte %llu, and overlaps "
                "member %u '%.60s' at offset %u",
                (unsigned)members[i - 1].index, name_of_member(m, type, members[i - 1].index),
                (unsigned long long)end, (unsigned)one->index, name_of_member(m, type, one->index),
                (unsigned)one->offset);
        if (burin_failed(m))
            break;
        end = capped(one->offset + size);
    }
    c->struct_sizes[type] = end + 1;
    return end;
}

static uint64_t size_of_array(const checker *c, burin_ref type, const member *place)
{
    const uint64_t element = size_of(c, burin_arg(c->m, type, 0), place);
    const uint64_t length = capped(burin_known_length(c->m, type));
    const uint32_t stride = stride_of(c->m, type);
    if (stride == NOT_KNOWN)
        return 0;
    if ((stride < element || !stride) && c->is_changed[type])
        burin_fail_specialization(c->m,
                                  "an array has a stride of %u bytes, but its element takes %llu",
                                  (unsigned)stride, (unsigned long long)element);
    return length ? capped(capped((length - 1) * stride) + element) : 0;
}

/* Returns the bytes from the type's first to its last, and checks the types inside it. Unlike
 * analysis/type_layout.h, this does not count trailing padding. */
static uint64_t size_of(const checker *c, burin_ref type, const member *place)
{
    const burin_module *m = c->m;
    const burin_type_info info = burin_info(m, type);
    switch (burin_op_of(m, type)) {
    case BURIN_OP_TYPE_STRUCT:
        return size_of_struct(c, type);
    case BURIN_OP_TYPE_ARRAY:
    case BURIN_OP_TYPE_RUNTIME_ARRAY:
        return size_of_array(c, type, place);
    case BURIN_OP_TYPE_MATRIX:
        return place->is_row_major ? (info.rows - 1U) * (uint64_t)place->matrix_stride +
                                         info.columns * info.bits / 8U
                                   : info.columns * (uint64_t)place->matrix_stride;
    case BURIN_OP_TYPE_VECTOR:
    case BURIN_OP_TYPE_VECTOR_ID_EXT:
        return capped(capped(burin_known_length(m, type)) *
                      (burin_info(m, burin_member_type(m, type, 0)).bits / 8U));
    default:
        return burin_is_pointer_type(m, type) ? ADDRESS_BYTES : info.bits / 8U;
    }
}

typedef struct occupancy {
    burin_module *m;
    /* For inputs and outputs: the variable that has each component. Patch data and second sources
     * for blending have a space of their own. */
    burin_ref owners[2][SPACES][BURIN_MAX_USER_LOCATIONS * BURIN_COMPONENTS];
} occupancy;

static void occupy(void *user, const burin_slot *leaf)
{
    occupancy *taken = user;
    burin_module *m = taken->m;
    if (leaf->location >= BURIN_MAX_USER_LOCATIONS)
        return;
    const bool is_input = burin_storage_of(m, leaf->var) == BURIN_STORAGE_CLASS_INPUT;
    burin_ref *owners = taken->owners[is_input][burin_slot_key(0, leaf->flags) != 0];
    const uint32_t first = leaf->location * BURIN_COMPONENTS + leaf->component;
    for (uint32_t i = first;
         i < first + burin_leaf_width(m, leaf) && i < BURIN_MAX_USER_LOCATIONS * BURIN_COMPONENTS;
         i++) {
        if (owners[i])
            burin_fail_specialization(
                m, "the %s '%.60s' and '%.60s' both take location %u",
                is_input ? "inputs" : "outputs", burin_name_of_variable(m, owners[i]),
                burin_name_of_variable(m, leaf->var), (unsigned)(i / BURIN_COMPONENTS));
        owners[i] = leaf->var;
    }
}

static bool has_locations(const burin_module *m, burin_ref var)
{
    return burin_op_of(m, var) == BURIN_OP_VAR &&
           (burin_storage_of(m, var) == BURIN_STORAGE_CLASS_INPUT ||
            burin_storage_of(m, var) == BURIN_STORAGE_CLASS_OUTPUT) &&
           burin_is_decorated_anywhere(m, var, BURIN_DECORATION_LOCATION);
}

static void place_variable(occupancy *taken, uint32_t model, burin_ref var)
{
    burin_module *m = taken->m;
    burin_slot slot;
    burin_slot_of_variable(m, model, var, &slot);
    slot.type = slot.wants_vertex ? burin_arg(m, slot.type, 0) : slot.type;
    slot.wants_vertex = false;
    if (burin_count_slots(m, slot.type) <= BURIN_MAX_USER_LOCATIONS)
        burin_visit_leaves(m, &slot, occupy, taken);
    else if (!(burin_info(m, slot.type).traits & BURIN_HOLDS_UNKNOWN_SIZE) ||
             burin_known_length(m, slot.type) > BURIN_MAX_USER_LOCATIONS)
        burin_fail_specialization(m, "'%.60s' takes more than %d locations",
                                  burin_name_of_variable(m, var), BURIN_MAX_USER_LOCATIONS);
}

/* Before SPIR-V 1.4 a variable may be listed twice, but takes its locations only once. */
static void check_locations(const checker *c, burin_ref entry)
{
    burin_module *m = c->m;
    bool is_changed = false;
    burin_for_args(var, m, entry)
        is_changed |= has_locations(m, *var) && c->is_changed[burin_type_of(m, *var)];
    const burin_arena_mark top = m->scratch->top;
    occupancy *taken = is_changed ? burin_arena_zeroed(m->scratch, 1, sizeof *taken) : NULL;
    if (!taken)
        return;
    taken->m = m;
    burin_for_args(var, m, entry) {
        if (!has_locations(m, *var) || c->placed_for[*var] == entry || burin_failed(m))
            continue;
        c->placed_for[*var] = entry;
        place_variable(taken, burin_entry_model(m, entry), *var);
    }
    burin_arena_release(m->scratch, top);
}

void burin_check_interface(burin_module *m, const burin_refs *changed_types)
{
    bool *is_changed = burin_arena_zeroed(m->scratch, m->count, sizeof *is_changed);
    const checker c = {
        .m = m,
        .is_changed = is_changed,
        .struct_sizes = burin_arena_zeroed(m->scratch, m->count, sizeof *c.struct_sizes),
        .placed_for = burin_arena_zeroed(m->scratch, m->count, sizeof *c.placed_for)};
    if (burin_failed(m))
        return;
    burin_for_items(i, *changed_types)
        is_changed[changed_types->items[i]] = true;
    for (uint32_t i = 0; i < changed_types->count && !burin_failed(m); i++)
        size_of(&c, changed_types->items[i], &(member){0});
    burin_for_entry_points(entry, m)
        if (!burin_failed(m))
            check_locations(&c, entry);
}
