/* What each type and constant becomes. removal.h has the table. */
#include "ir/arith/ieee.h"
#include "passes/lower/numeric/removal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 128 };

/* Of a member of a struct in external memory. */
typedef struct member_layout {
    uint32_t first; /* Its new index. */
    uint32_t matrix_stride;
    bool is_row_major;
} member_layout;

struct burin_mapping {
    burin_ref plain, external;
    member_layout *members;
};

burin_type_map burin_start_type_map(const burin_type_survey *s)
{
    burin_type_map map = {
        .survey = *s,
        .mappings = burin_arena_zeroed(s->m->scratch, s->m->count, sizeof(struct burin_mapping))};
    burin_renew_survey(&map.survey);
    return map;
}

static uint32_t piece_count(const burin_type_map *map, burin_ref type)
{
    const burin_type_info info = burin_info(map->survey.m, type);
    return burin_is_flattened(&map->survey, type) ? info.rows * (info.columns ? info.columns : 1U)
                                                  : 1;
}

/* Pieces are numbered in the order of their offsets. */
static uint32_t piece_offset(burin_type_info info, member_layout layout, uint32_t piece)
{
    const uint32_t run = info.columns && layout.is_row_major ? info.columns : info.rows;
    return piece / run * layout.matrix_stride + piece % run * (info.bits / 8U);
}

static const member_layout *members_of(burin_type_map *map, burin_ref type)
{
    burin_module *m = map->survey.m;
    const uint32_t count = burin_arg_count(m, type);
    if (map->mappings[type].members)
        return map->mappings[type].members;
    member_layout *members = burin_arena_zeroed(m->scratch, count + 1, sizeof *members);
    if (!members)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        members[i + 1].first = members[i].first + piece_count(map, burin_arg(m, type, i));
    burin_for_decorations(decoration, m, type) {
        if (!burin_is_member_decoration(m, decoration) ||
            burin_literal_arg(m, decoration, 1) >= count)
            continue;
        member_layout *member = &members[burin_literal_arg(m, decoration, 1)];
        member->is_row_major |= burin_decoration_kind(m, decoration) == BURIN_DECORATION_ROW_MAJOR;
        if (burin_decoration_kind(m, decoration) == BURIN_DECORATION_MATRIX_STRIDE)
            member->matrix_stride = burin_literal_arg(m, decoration, 3);
    }
    return map->mappings[type].members = members;
}

/* Adds a copy of a decoration to `type`. It is left unfinished. */
static burin_ref copy_decoration(burin_module *m, burin_ref type, burin_ref decoration)
{
    const burin_ref copy =
        burin_start_decoration(m, burin_op_of(m, decoration), burin_at(m, type)->decorations);
    burin_append_from(m, copy, decoration, 1);
    return copy;
}

static void add_decoration(burin_module *m, burin_ref type, burin_ref decoration)
{
    decoration = burin_finish_decoration(m, decoration);
    burin_at(m, type)->decorations = decoration;
}

/* Popping gives the first that was added. */
static burin_refs decorations_of(burin_module *m, burin_ref ref)
{
    burin_refs decorations = {0};
    burin_for_decorations(decoration, m, ref)
        burin_push(m->scratch, decorations, decoration);
    return decorations;
}

static burin_ref pair_type(burin_module *m)
{
    return burin_uint_type(m, 32, 2);
}

static burin_ref piece_type(burin_module *m, burin_ref flattened)
{
    return burin_info(m, flattened).bits == 64 ? pair_type(m) : burin_uint_type(m, 16, 1);
}

static burin_ref struct_of_pieces(burin_type_map *map, burin_ref type, member_layout layout)
{
    burin_module *m = map->survey.m;
    const burin_ref whole = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    for (uint32_t i = 0; i < piece_count(map, type); i++) {
        burin_append(m, whole, piece_type(m, type));
        burin_set_member_offset(m, whole, i, piece_offset(burin_info(m, type), layout, i));
    }
    return burin_finish_type(m, whole);
}

static void flatten_decoration(burin_module *m, burin_ref whole, burin_ref decoration,
                               burin_ref member, member_layout layout, uint32_t piece)
{
    const burin_ref copy = copy_decoration(m, whole, decoration);
    burin_set_arg(m, copy, 1, burin_literal(m, layout.first + piece));
    if (burin_decoration_kind(m, decoration) == BURIN_DECORATION_OFFSET && piece)
        burin_set_arg(m, copy, 3,
                      burin_literal(m, burin_literal_arg(m, decoration, 3) +
                                           piece_offset(burin_info(m, member), layout, piece)));
    if (burin_op_of(m, decoration) == BURIN_OP_MEMBER_NAME && piece) {
        char name[MAX_NAME_LENGTH];
        snprintf(name, sizeof name, "%s_%" PRIu32, burin_text_of(m, burin_arg(m, decoration, 2)),
                 piece);
        burin_set_arg(m, copy, 2, burin_text(m, name, strlen(name)));
    }
    add_decoration(m, whole, copy);
}

static void flatten_decorations(burin_type_map *map, burin_ref whole, burin_ref type,
                                const member_layout *members)
{
    burin_module *m = map->survey.m;
    for (burin_refs decorations = decorations_of(m, type); decorations.count;) {
        const burin_ref decoration = burin_pop(decorations);
        const uint32_t index = burin_literal_arg(m, decoration, 1);
        if (!burin_is_member_decoration(m, decoration) || index >= burin_arg_count(m, type)) {
            add_decoration(m, whole, copy_decoration(m, whole, decoration));
            continue;
        }
        const burin_ref member = burin_arg(m, type, index);
        const uint32_t kind = burin_decoration_kind(m, decoration);
        const bool is_of_matrix = kind == BURIN_DECORATION_ROW_MAJOR ||
                                  kind == BURIN_DECORATION_COL_MAJOR ||
                                  kind == BURIN_DECORATION_MATRIX_STRIDE;
        if (is_of_matrix && burin_is_flattened(&map->survey, burin_without_arrays(m, member)))
            continue;
        for (uint32_t piece = 0; piece < piece_count(map, member); piece++)
            flatten_decoration(m, whole, decoration, member, members[index], piece);
    }
}

static burin_ref external_type(burin_type_map *map, burin_ref type, member_layout layout);

static burin_ref external_struct(burin_type_map *map, burin_ref type)
{
    burin_module *m = map->survey.m;
    const member_layout *members = members_of(map, type);
    if (!members)
        return BURIN_POISON;
    const burin_ref whole = burin_create(m, BURIN_OP_TYPE_STRUCT, 0);
    burin_at(m, whole)->name = burin_at(m, type)->name;
    for (uint32_t i = 0; i < burin_arg_count(m, type); i++) {
        const burin_ref member = burin_arg(m, type, i);
        const bool is_flattened = burin_is_flattened(&map->survey, member);
        for (uint32_t piece = 0; piece < piece_count(map, member); piece++)
            burin_append(m, whole,
                         is_flattened ? piece_type(m, member)
                                      : external_type(map, member, members[i]));
    }
    flatten_decorations(map, whole, type, members);
    return burin_finish_type(m, whole);
}

static burin_ref external_type(burin_type_map *map, burin_ref type, member_layout layout)
{
    burin_module *m = map->survey.m;
    const burin_op op = burin_op_of(m, type);
    if (burin_failed(m) || !burin_is_retyped(&map->survey, type))
        return type;
    if (map->mappings[type].external)
        return map->mappings[type].external;
    burin_ref result = 0;
    if (op == BURIN_OP_TYPE_STRUCT) {
        result = external_struct(map, type);
    } else if (op == BURIN_OP_TYPE_ARRAY || op == BURIN_OP_TYPE_RUNTIME_ARRAY) {
        result = burin_duplicate(m, type);
        burin_set_arg(m, result, 0, external_type(map, burin_arg(m, type, 0), layout));
        result = burin_finish_type(m, result);
    } else if (burin_is_flattened(&map->survey, type)) {
        result = struct_of_pieces(map, type, layout);
    } else if (burin_width_of(m, type) & BURIN_NARROW_WIDTHS) {
        const burin_type_info info = burin_info(m, type);
        result = burin_is_integer(info) ? type : burin_uint_type(m, 16, info.rows);
    } else {
        result = burin_mapped(map, type);
    }
    /* A matrix's layout belongs to the member that holds it. */
    if (!burin_info(m, burin_without_arrays(m, type)).columns)
        map->mappings[type].external = result;
    return result;
}

static burin_ref number_type(burin_type_map *map, burin_ref type)
{
    burin_module *m = map->survey.m;
    const burin_type_info info = burin_info(m, type);
    if (!burin_removes_wide(&map->survey))
        return burin_is_integer(info) ? burin_uint_type(m, 32, info.rows)
                                      : burin_float_type_like(m, type);
    if (burin_is_scalar(info))
        return pair_type(m);
    const burin_ref element = burin_mapped(map, burin_arg(m, type, 0));
    return burin_array_type(m, element, burin_const_u32(m, burin_member_count(m, type)));
}

static burin_ref pointer_type(burin_type_map *map, burin_ref type)
{
    burin_module *m = map->survey.m;
    const burin_ref pointee = burin_arg(m, type, 1);
    const burin_ref pointer = burin_duplicate(m, type);
    if (burin_has_flag(m, type, BURIN_RECURSIVE)) {
        burin_truncate(m, pointer, 1);
        burin_push(m->scratch, map->unfinished, type);
    } else if (burin_is_external(&map->survey, type)) {
        burin_set_arg(m, pointer, 1, external_type(map, pointee, (member_layout){0}));
    } else {
        burin_set_arg(m, pointer, 1, burin_mapped(map, pointee));
    }
    return burin_finish_type(m, pointer);
}

/* A value needs no layout, and the old one would be wrong. */
static burin_ref plain_type(burin_type_map *map, burin_ref type)
{
    burin_module *m = map->survey.m;
    if (burin_width_of(m, type))
        return number_type(map, type);
    if (burin_op_of(m, type) == BURIN_OP_TYPE_POINTER)
        return pointer_type(map, type);
    const burin_ref result = burin_duplicate(m, type);
    burin_at(m, result)->decorations = 0;
    for (uint32_t i = 0; i < burin_arg_count(m, type); i++)
        burin_set_arg(m, result, i, burin_mapped(map, burin_arg(m, type, i)));
    for (burin_refs decorations = decorations_of(m, type); decorations.count; decorations.count--)
        if (burin_op_of(m, burin_top(decorations)) == BURIN_OP_MEMBER_NAME)
            add_decoration(m, result, copy_decoration(m, result, burin_top(decorations)));
    return burin_finish_type(m, result);
}

/* A NaN keeps its digits, as in the expansion half_from_bits. */
static uint64_t widen_half(uint64_t bits)
{
    if ((bits & 0x7c00) == 0x7c00)
        return (bits & 0x8000) << 16 | 0x7f800000 | (bits & 0x3ff) << 13;
    return burin_float_convert(&(burin_float_state){0}, BURIN_FLOAT32, BURIN_FLOAT16, bits);
}

static burin_ref scalar_constant(burin_module *m, burin_ref constant, burin_ref type)
{
    uint64_t bits = burin_const_bits(m, constant);
    if (burin_is_vector(burin_info(m, type))) {
        const burin_ref words[] = {burin_const_u32(m, (uint32_t)bits),
                                   burin_const_u32(m, (uint32_t)(bits >> 32))};
        return burin_const_composite(m, type, words, 2);
    }
    return burin_const(m, type, burin_width_of(m, type) == BURIN_FLOAT ? widen_half(bits) : bits);
}

static burin_ref new_constant(burin_type_map *map, burin_ref constant)
{
    burin_module *m = map->survey.m;
    const burin_op op = burin_op_of(m, constant);
    const burin_ref type = burin_mapped(map, burin_type_of(m, constant));
    if (op == BURIN_OP_CONST)
        return scalar_constant(m, constant, type);
    if (op == BURIN_OP_CONST_NULL)
        return burin_const_null(m, type);
    const burin_ref result = burin_create(m, op, type);
    for (uint32_t i = 0; i < burin_arg_count(m, constant); i++)
        burin_append(m, result, burin_mapped(map, burin_arg(m, constant, i)));
    return burin_intern(m, result);
}

burin_ref burin_mapped(burin_type_map *map, burin_ref ref)
{
    const burin_module *m = map->survey.m;
    if (!burin_is_ref(ref) || ref >= map->survey.count || burin_failed(m))
        return ref;
    const bool is_mapped =
        burin_is(m, ref, BURIN_IS_TYPE | BURIN_IS_CONSTANT | BURIN_IS_SPECIALIZABLE) ||
        burin_is_undef(m, ref);
    if (!is_mapped || !burin_is_retyped(&map->survey, ref))
        return ref;
    if (!map->mappings[ref].plain)
        map->mappings[ref].plain =
            burin_is(m, ref, BURIN_IS_TYPE) ? plain_type(map, ref) : new_constant(map, ref);
    return map->mappings[ref].plain;
}

uint32_t burin_map_member(burin_type_map *map, burin_ref type, uint32_t member)
{
    const bool is_member = burin_op_of(map->survey.m, type) == BURIN_OP_TYPE_STRUCT &&
                           member < burin_arg_count(map->survey.m, type);
    const member_layout *members = is_member ? members_of(map, type) : NULL;
    return members ? members[member].first : member;
}

/* The rest of the path, from operand `at` on, leads to a scalar. */
static uint32_t piece_at(const burin_module *m, burin_ref deref, uint32_t at, burin_type_info info,
                         member_layout layout)
{
    const uint32_t row = burin_at(m, burin_arg(m, deref, burin_arg_count(m, deref) - 1))->bits.low;
    const uint32_t column = info.columns ? burin_at(m, burin_arg(m, deref, at))->bits.low : 0;
    return info.columns && layout.is_row_major ? row * info.columns + column
                                               : column * info.rows + row;
}

void burin_map_path(burin_type_map *map, burin_ref deref, burin_ref old, burin_ref type)
{
    burin_module *m = map->survey.m;
    member_layout layout = {0};
    uint32_t at = 1;
    bool is_among_members = false;
    for (; at < burin_arg_count(m, old) && !burin_is_flattened(&map->survey, type); at++) {
        burin_ref index = burin_arg(m, old, at);
        uint32_t member = 0;
        burin_known_index(m, index, &member);
        const bool is_struct = burin_op_of(m, type) == BURIN_OP_TYPE_STRUCT;
        const member_layout *members = is_struct ? members_of(map, type) : NULL;
        if (members) {
            layout = members[member];
            index = burin_const_u32(m, layout.first);
        }
        type = burin_member_type(m, type, member);
        is_among_members = is_struct && burin_is_flattened(&map->survey, type);
        if (!is_among_members)
            burin_append(m, deref, index);
    }
    if (at < burin_arg_count(m, old))
        burin_append(m, deref,
                     burin_const_u32(m, (is_among_members ? layout.first : 0) +
                                            piece_at(m, old, at, burin_info(m, type), layout)));
}

void burin_finish_type_map(burin_type_map *map)
{
    burin_module *m = map->survey.m;
    while (map->unfinished.count && !burin_failed(m)) {
        const burin_ref old = burin_pop(map->unfinished);
        burin_append(m, map->mappings[old].plain,
                     external_type(map, burin_arg(m, old, 1), (member_layout){0}));
    }
}
