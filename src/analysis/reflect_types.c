/* A struct is described once, and its list of members shared by all that hold it. Device addresses
 * may form cycles, so what they lead to stands in a list of its own. */
#include "analysis/reflect_types.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/names.h"
#include "ir/shape.h"
#include "ir/types.h"

/* Structs that hold each other twice over would be endless once they are printed. */
enum { MAX_NESTED_MEMBERS = 1 << 20, ADDRESS_BYTES = 8 };

typedef struct burin_reflected_struct {
    burin_reflection *members;
    uint64_t size;
    uint32_t weight;    /* Its members, at any depth. */
    uint32_t reference; /* Its place in the list of pointees, plus 1; or 0. */
    bool is_read_only, is_write_only;
} reflected_struct;

enum { OFFSET, MATRIX_STRIDE, BUILT_IN, VALUED = 7, ROW_MAJOR = VALUED };

static const struct {
    uint32_t decoration;
    const char *key;
} qualifiers[] = {
    {BURIN_DECORATION_OFFSET, "offset"},
    {BURIN_DECORATION_MATRIX_STRIDE, "matrix_stride"},
    {BURIN_DECORATION_BUILT_IN, "built_in"},
    {BURIN_DECORATION_LOCATION, "location"},
    {BURIN_DECORATION_COMPONENT, "component"},
    {BURIN_DECORATION_INDEX, "index"},
    {BURIN_DECORATION_INPUT_ATTACHMENT_INDEX, "input_attachment_index"},
    {BURIN_DECORATION_ROW_MAJOR, "row_major"},
    {BURIN_DECORATION_FLAT, "flat"},
    {BURIN_DECORATION_NO_PERSPECTIVE, "no_perspective"},
    {BURIN_DECORATION_CENTROID, "centroid"},
    {BURIN_DECORATION_SAMPLE, "sample"},
    {BURIN_DECORATION_PATCH, "patch"},
    {BURIN_DECORATION_PER_PRIMITIVE_EXT, "per_primitive"},
    {BURIN_DECORATION_INVARIANT, "invariant"},
    {BURIN_DECORATION_COHERENT, "coherent"},
    {BURIN_DECORATION_VOLATILE, "volatile"},
    {BURIN_DECORATION_RESTRICT, "restrict"},
};

static void qualify(const burin_module *m, burin_ref decoration, burin_qualifiers *q)
{
    const uint32_t kind = burin_decoration_kind(m, decoration);
    q->is_read_only |= kind == BURIN_DECORATION_NON_WRITABLE;
    q->is_write_only |= kind == BURIN_DECORATION_NON_READABLE;
    for (uint32_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++) {
        if (qualifiers[i].decoration != kind)
            continue;
        q->given |= UINT32_C(1) << i;
        if (i < VALUED)
            q->values[i] = burin_literal_arg(m, decoration, burin_arg_count(m, decoration) - 1);
        return;
    }
}

burin_qualifiers burin_qualifiers_of(const burin_module *m, burin_ref var)
{
    burin_qualifiers q = {0};
    burin_for_decorations(decoration, m, var)
        qualify(m, decoration, &q);
    return q;
}

void burin_reflect_enumerant(burin_arena *arena, burin_reflection *to, const char *key, int kind,
                             uint32_t value)
{
    const burin_enumerant *found = burin_find_enumerant(burin_enumeration_of(kind), value);
    burin_reflect_word(arena, to, key, found ? found->name : "unknown", value);
}

void burin_reflect_qualifiers(burin_arena *arena, burin_reflection *to, const burin_qualifiers *q)
{
    for (uint32_t i = 0; q->given >> i; i++) {
        if (!(q->given >> i & 1))
            continue;
        if (i == BUILT_IN)
            burin_reflect_enumerant(arena, to, qualifiers[i].key, BURIN_KIND_BUILT_IN,
                                    q->values[i]);
        else if (i < VALUED)
            burin_reflect_number(arena, to, qualifiers[i].key, q->values[i]);
        else
            burin_reflect_bool(arena, to, qualifiers[i].key, true);
    }
}

static uint64_t capped(uint64_t number)
{
    return number < UINT32_MAX ? number : UINT32_MAX;
}

uint64_t burin_reflected_length(burin_type_reflector *r, burin_ref constant)
{
    const burin_op op = burin_op_of(r->m, constant);
    if (op == BURIN_OP_CONST || op == BURIN_OP_SPEC_CONST)
        return capped(burin_const_bits(r->m, constant));
    const burin_value *value = burin_default_value(&r->defaults, constant);
    return value ? capped(value->components[0][0]) : 0;
}

void burin_reflect_origin(const burin_type_reflector *r, burin_reflection *to, burin_ref constant)
{
    if (!burin_is(r->m, constant, BURIN_IS_SPECIALIZABLE))
        return;
    burin_reflect_bool(r->arena, to, "specialized", true);
    if (burin_is_decorated(r->m, constant, BURIN_DECORATION_SPEC_ID))
        burin_reflect_number(r->arena, to, "constant_id",
                             burin_get_decoration(r->m, constant, BURIN_DECORATION_SPEC_ID, 0));
}

static uint64_t length_of(burin_type_reflector *r, burin_ref array)
{
    return burin_op_of(r->m, array) == BURIN_OP_TYPE_ARRAY
               ? burin_reflected_length(r, burin_arg(r->m, array, 1))
               : 0;
}

static uint32_t stride_of(const burin_module *m, burin_ref array)
{
    return burin_get_decoration(m, array, BURIN_DECORATION_ARRAY_STRIDE, 0);
}

uint64_t burin_reflect_arrays(burin_type_reflector *r, burin_reflection *to, burin_ref type)
{
    const burin_module *m = r->m;
    const burin_ref element = burin_without_arrays(m, type);
    burin_reflection *list = type == element ? NULL : burin_reflect_list(r->arena, to, "array");
    uint64_t count = 1;
    for (; type != element; type = burin_arg(m, type, 0)) {
        burin_reflection *level = burin_reflect_record(r->arena, list, NULL);
        const uint64_t length = length_of(r, type);
        burin_reflect_number(r->arena, level, "length", length);
        if (stride_of(m, type))
            burin_reflect_number(r->arena, level, "stride", stride_of(m, type));
        if (burin_op_of(m, type) == BURIN_OP_TYPE_ARRAY)
            burin_reflect_origin(r, level, burin_arg(m, type, 1));
        count = capped(count * length);
    }
    return count;
}

/* NULL when out of memory. */
static reflected_struct *entry_for(burin_type_reflector *r, burin_ref type)
{
    burin_arena *scratch = r->m->scratch;
    if (!r->structs)
        r->structs = (reflected_struct **)burin_arena_zeroed(scratch, r->m->count,
                                                             sizeof(reflected_struct *));
    if (r->structs && !r->structs[type])
        r->structs[type] = burin_arena_zeroed(scratch, 1, sizeof(reflected_struct));
    return r->structs ? r->structs[type] : NULL;
}

static const reflected_struct *describe_struct(burin_type_reflector *r, burin_ref type);

static uint64_t size_of(burin_type_reflector *r, burin_ref type, const burin_qualifiers *q)
{
    const burin_module *m = r->m;
    const burin_type_info info = burin_info(m, type);
    if (info.columns)
        return (uint64_t)q->values[MATRIX_STRIDE] *
               (q->given >> ROW_MAJOR & 1 ? info.rows : info.columns);
    if (info.rows)
        return (uint64_t)info.rows * info.bits / 8;
    if (burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT)
        return describe_struct(r, type)->size;
    if (burin_is_pointer_type(m, type))
        return ADDRESS_BYTES;
    return capped(length_of(r, type) * stride_of(m, type));
}

static void read_members(const burin_module *m, burin_ref type, burin_qualifiers *members)
{
    burin_for_decorations(decoration, m, type) {
        if (!burin_is_member_decoration(m, decoration) ||
            burin_literal_arg(m, decoration, 1) >= burin_arg_count(m, type))
            continue;
        burin_qualifiers *q = &members[burin_literal_arg(m, decoration, 1)];
        if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME)
            q->name = burin_text_of(m, burin_arg(m, decoration, 2));
        else
            qualify(m, decoration, q);
    }
}

static void describe_member(burin_type_reflector *r, reflected_struct *whole, burin_ref type,
                            const burin_qualifiers *q)
{
    const burin_module *m = r->m;
    burin_reflection *member = burin_reflect_record(r->arena, whole->members, NULL);
    burin_reflect_text(r->arena, member, "name", q->name ? q->name : "");
    burin_reflect_qualifiers(r->arena, member, q);
    if (q->given >> OFFSET & 1) {
        const uint64_t size = size_of(r, type, q);
        burin_reflect_number(r->arena, member, "size", size);
        if (q->values[OFFSET] + size > whole->size)
            whole->size = capped(q->values[OFFSET] + size);
    }
    burin_reflect_type(r, member, type);
    whole->is_read_only &= q->is_read_only;
    whole->is_write_only &= q->is_write_only;
    const burin_ref element = burin_without_arrays(m, type);
    whole->weight +=
        1 +
        (burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT ? describe_struct(r, element)->weight : 0);
    if (whole->weight > MAX_NESTED_MEMBERS)
        burin_fail_unsupported(m, "a block has over %d members, with those of its structs",
                               MAX_NESTED_MEMBERS);
}

/* Never NULL. */
static const reflected_struct *describe_struct(burin_type_reflector *r, burin_ref type)
{
    static const reflected_struct nothing;
    const burin_module *m = r->m;
    reflected_struct *whole = entry_for(r, type);
    if (!whole || whole->members)
        return whole ? whole : &nothing;
    const uint32_t count = burin_arg_count(m, type);
    burin_qualifiers *members = burin_arena_zeroed(m->scratch, count + 1, sizeof *members);
    whole->members = burin_reflect_list(r->arena, NULL, NULL);
    whole->is_read_only = whole->is_write_only = count > 0;
    if (members)
        read_members(m, type, members);
    for (uint32_t i = 0; members && i < count && !burin_failed(m); i++)
        describe_member(r, whole, burin_arg(m, type, i), &members[i]);
    return whole;
}

static void reflect_pointer(burin_type_reflector *r, burin_reflection *to, burin_ref type)
{
    const burin_module *m = r->m;
    burin_reflect_word(r->arena, to, "type", "pointer", 0);
    const burin_ref pointee = burin_arg_count(m, type) > 1 ? burin_arg(m, type, 1) : 0;
    reflected_struct *known = pointee ? entry_for(r, pointee) : NULL;
    if (!known || !r->references)
        return;
    if (!known->reference && burin_reflect_subject(r->arena, r->references, pointee, 0) &&
        burin_push(m->scratch, r->pointees, r->references->count - 1))
        known->reference = r->references->count;
    burin_reflect_number(r->arena, to, "pointee", known->reference - 1);
}

void burin_reflect_type(burin_type_reflector *r, burin_reflection *to, burin_ref type)
{
    const burin_module *m = r->m;
    const burin_ref element = burin_without_arrays(m, type);
    const burin_type_info info = burin_info(m, element);
    const burin_scalar_spelling *scalar = burin_scalar_spelling_of(m, element);
    const bool is_struct = burin_op_of(m, element) == BURIN_OP_TYPE_STRUCT;
    if (burin_is_pointer_type(m, element))
        reflect_pointer(r, to, element);
    else
        burin_reflect_word(r->arena, to, "type",
                           scalar ? scalar->word : (is_struct ? "struct" : "other"), 0);
    if (info.rows > 1)
        burin_reflect_number(r->arena, to, "components", info.rows);
    if (info.columns)
        burin_reflect_number(r->arena, to, "columns", info.columns);
    burin_reflect_arrays(r, to, type);
    if (!is_struct)
        return;
    burin_reflect_text(r->arena, to, "struct", burin_name_of(m, element));
    burin_reflect_part(r->arena, to, "members", describe_struct(r, element)->members);
}

uint64_t burin_reflect_block(burin_type_reflector *r, burin_reflection *to, burin_ref type,
                             burin_qualifiers *q)
{
    if (burin_op_of(r->m, type) != BURIN_OP_TYPE_STRUCT)
        return 0;
    const reflected_struct *block = describe_struct(r, type);
    burin_reflect_text(r->arena, to, "block", burin_name_of(r->m, type));
    burin_reflect_number(r->arena, to, "size", block->size);
    burin_reflect_part(r->arena, to, "members", block->members);
    q->is_read_only |= block->is_read_only;
    q->is_write_only |= block->is_write_only;
    return block->size;
}

void burin_reflect_pointees(burin_type_reflector *r)
{
    for (uint32_t i = 0; i < r->pointees.count && !burin_failed(r->m); i++) {
        burin_reflection *record = r->references->fields[r->pointees.items[i]].value;
        burin_reflect_type(r, record, record->ref);
    }
}
