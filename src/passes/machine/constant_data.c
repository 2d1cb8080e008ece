/* Tables that a shader only reads, as words for the driver to upload. */
#include "passes/machine/addresses.h"

/* A larger one would more likely be all zeros than worth a word for each of them. */
enum { MAX_TABLE_LEAVES = 1 << 20 };

static bool is_plain(const burin_module *m, burin_ref constant, uint32_t *budget)
{
    if (!*budget || burin_is(m, constant, BURIN_IS_SPECIALIZABLE))
        return false;
    --*budget;
    if (burin_op_of(m, constant) != BURIN_OP_CONST_COMPOSITE)
        return burin_op_of(m, constant) == BURIN_OP_CONST || burin_is_undef(m, constant) ||
               burin_op_of(m, constant) == BURIN_OP_CONST_NULL;
    burin_for_args(member, m, constant)
        if (!is_plain(m, *member, budget))
            return false;
    return !(burin_value_info(m, constant).traits & BURIN_HOLDS_UNKNOWN_SIZE);
}

bool burin_is_plain_constant(const burin_module *m, burin_ref constant)
{
    uint32_t budget = MAX_TABLE_LEAVES;
    return burin_op_of(m, constant) == BURIN_OP_CONST_COMPOSITE && is_plain(m, constant, &budget);
}

uint32_t burin_constant_data_size(const burin_module *m)
{
    uint32_t size = 0;
    burin_for_declared(table, m, BURIN_OP_CONSTANT_DATA)
        size = burin_literal_arg(m, table, 0) + 4 * (burin_arg_count(m, table) - 1);
    return size;
}

static void fill(burin_layout_cache *layouts, burin_layout_rule rule, burin_ref constant,
                 uint32_t *words, uint64_t offset)
{
    const burin_module *m = layouts->m;
    const burin_type_layout *layout =
        burin_layout_of_type(layouts, burin_type_of(m, constant), rule);
    if (burin_op_of(m, constant) == BURIN_OP_CONST)
        for (uint64_t i = 0; i < layout->size; i++)
            words[(offset + i) / 4] |= (uint32_t)(burin_const_bits(m, constant) >> 8 * i & 0xff)
                                       << (offset + i) % 4 * 8;
    for (uint32_t i = 0; i < burin_arg_count(m, constant) && !burin_failed(m); i++)
        fill(layouts, rule, burin_arg(m, constant, i), words,
             offset + (layout->members ? layout->members[i].offset : (uint64_t)i * layout->stride));
}

uint32_t burin_declare_table(burin_layout_cache *layouts, burin_ref var)
{
    burin_module *m = layouts->m;
    const burin_ref place = burin_place_of(m, var);
    const burin_layout_rule rule = (burin_layout_rule)burin_index(m, place, BURIN_INDEX_LAYOUT);
    const uint32_t start = burin_index(m, place, BURIN_INDEX_OFFSET);
    const uint64_t size = burin_layout_of_type(layouts, burin_pointee_of(m, var), rule)->size;
    const uint32_t count = (uint32_t)burin_round_up(size, 4) / 4;
    uint32_t *words =
        burin_failed(m) ? NULL : burin_arena_zeroed(m->scratch, count + 1, sizeof *words);
    if (!words)
        return 0;
    fill(layouts, rule, burin_arg(m, var, 0), words, 0);
    const burin_ref table = burin_declare_intrinsic(m, BURIN_OP_CONSTANT_DATA);
    burin_set_arg(m, table, 0, burin_literal(m, start));
    for (uint32_t i = 0; i < count; i++)
        burin_append(m, table, burin_literal(m, words[i]));
    burin_decorate(m, var, BURIN_DECORATION_CONSTANT);
    return start + 4 * count;
}
