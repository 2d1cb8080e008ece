/* The root signature of a pipeline: root constants for the push constants and the draw values, and
 * then for each set a table of views and a table of samplers. An unbounded array must end a table,
 * so it gets one to itself.
 *
 * It is of version 1.0, which every device takes, and which assumes as little as Vulkan does about
 * when descriptors and their data change. */
#include "formats/dxil/container.h"
#include "formats/dxil/registers.h"
#include "ir/entry_points.h"

enum {
    VERSION_1_0 = 1,
    VISIBLE_TO_ALL = 0,
    ALLOW_INPUT_LAYOUT = 0x1,
    ALLOW_STREAM_OUTPUT = 0x40,
    HEADER_BYTES = 24,
    PARAMETER_BYTES = 12,
    TABLE_BYTES = 8,
    RANGE_BYTES = 20,
};

static void add_to_parameter(burin_dxil_registers *r, uint32_t index, burin_dxil_range *range)
{
    if (index > r->parameters.count)
        return;
    if (index == r->parameters.count &&
        !burin_push(r->arena, r->parameters, (burin_dxil_parameter){0}))
        return;
    range->parameter = index;
    burin_dxil_parameter *parameter = &r->parameters.items[index];
    *(parameter->last ? &parameter->last->next : &parameter->first) = range;
    parameter->last = range;
    parameter->range_count++;
}

static void add_constants(burin_dxil_registers *r, burin_dxil_range *range)
{
    const uint32_t index = r->parameters.count;
    add_to_parameter(r, index, range);
    if (index == r->parameters.count)
        return;
    r->parameters.items[index].type = BURIN_DXIL_ROOT_CONSTANTS;
    r->parameters.items[index].size = range->size / 4;
}

/* Views of one Vulkan descriptor can read one descriptor here too, but for the two kinds of
 * sampler. */
static bool shares_descriptors(const burin_dxil_range *a, const burin_dxil_range *b)
{
    return a->at.binding == b->at.binding && a->class == b->class &&
           a->class != BURIN_DXIL_SAMPLER &&
           (a->count == BURIN_DXIL_UNBOUNDED) == (b->count == BURIN_DXIL_UNBOUNDED);
}

static void add_to_table(burin_dxil_registers *r, uint32_t index, burin_dxil_range *range,
                         const burin_dxil_range *twin)
{
    add_to_parameter(r, index, range);
    if (index >= r->parameters.count)
        return;
    burin_dxil_parameter *table = &r->parameters.items[index];
    range->offset = twin ? twin->offset : table->size;
    const uint64_t end = (uint64_t)range->offset + range->count;
    if (end > table->size)
        table->size = end < BURIN_DXIL_UNBOUNDED ? (uint32_t)end : BURIN_DXIL_UNBOUNDED;
}

static void add_tables(burin_dxil_registers *r, burin_dxil_range *start,
                       const burin_dxil_range *end, bool of_samplers)
{
    const burin_dxil_range *latest[BURIN_DXIL_CLASS_COUNT][2] = {{0}};
    uint32_t bounded = UINT32_MAX;
    for (burin_dxil_range *range = start; range < end; range++) {
        if ((range->class == BURIN_DXIL_SAMPLER) != of_samplers ||
            range->content != BURIN_DXIL_DESCRIPTORS)
            continue;
        const bool is_unbounded = range->count == BURIN_DXIL_UNBOUNDED;
        const burin_dxil_range *twin = latest[range->class][is_unbounded];
        twin = twin && shares_descriptors(twin, range) ? twin : NULL;
        if (!is_unbounded && bounded == UINT32_MAX)
            bounded = r->parameters.count;
        const uint32_t own = is_unbounded ? r->parameters.count : bounded;
        add_to_table(r, twin ? twin->parameter : own, range, twin);
        latest[range->class][is_unbounded] = range;
    }
}

static uint64_t words_of(const burin_dxil_registers *r)
{
    uint64_t words = 0;
    burin_for_items(i, r->parameters)
        words += r->parameters.items[i].type == BURIN_DXIL_TABLE ? 1 : r->parameters.items[i].size;
    return words;
}

void burin_dxil_lay_out_root(burin_dxil_registers *r)
{
    burin_dxil_range *ranges = r->ranges.items;
    if (r->push_constants.size)
        add_constants(r, &r->push_constants);
    burin_for_items(i, r->ranges)
        if (ranges[i].content == BURIN_DXIL_PUSH_CONSTANTS)
            add_constants(r, &ranges[i]);
    const uint32_t pushed = r->parameters.count;
    for (uint32_t start = 0, end = 0; start < r->ranges.count; start = end) {
        while (end < r->ranges.count && ranges[end].at.set == ranges[start].at.set)
            end++;
        add_tables(r, ranges + start, ranges + end, false);
        add_tables(r, ranges + start, ranges + end, true);
    }
    /* They come last, so that no other parameter's number depends on them. */
    if (r->draw_values.stages)
        add_constants(r, &r->draw_values);
    for (uint32_t i = 0; i < pushed && words_of(r) > BURIN_DXIL_ROOT_WORDS; i++) {
        r->parameters.items[i].type = BURIN_DXIL_ROOT_CBV;
        r->parameters.items[i].size = 2;
    }
}

static uint32_t bytes_of(const burin_dxil_parameter *parameter)
{
    if (parameter->type == BURIN_DXIL_TABLE)
        return TABLE_BYTES + RANGE_BYTES * parameter->range_count;
    return parameter->type == BURIN_DXIL_ROOT_CONSTANTS ? 12 : 8;
}

static void put_parameter(burin_dxil_container *c, const burin_dxil_parameter *parameter,
                          uint32_t offset)
{
    if (parameter->type != BURIN_DXIL_TABLE) {
        const burin_dxil_range *range = parameter->first;
        burin_dxil_put_words(c, (const uint32_t[]){range->first, range->space, parameter->size},
                             bytes_of(parameter) / 4);
        return;
    }
    burin_dxil_put_words(c, (const uint32_t[]){parameter->range_count, offset + TABLE_BYTES},
                         TABLE_BYTES / 4);
    for (const burin_dxil_range *range = parameter->first; range; range = range->next) {
        burin_dxil_put_words(c,
                             (const uint32_t[]){range->class, range->count, range->first,
                                                range->space, range->offset},
                             RANGE_BYTES / 4);
    }
}

static uint32_t flags_of(const burin_dxil_registers *r)
{
    uint32_t flags = 0;
    for (uint32_t i = 0; i < r->module_count; i++) {
        const burin_module *m = r->modules[i].declared;
        if (burin_single_entry_point(m, BURIN_EXECUTION_MODEL_VERTEX))
            flags |= ALLOW_INPUT_LAYOUT;
        if (burin_find_execution_mode(m, 0, BURIN_EXECUTION_MODE_XFB))
            flags |= ALLOW_STREAM_OUTPUT;
    }
    return flags;
}

const uint8_t *burin_dxil_write_root_signature(const burin_dxil_registers *r, size_t *size)
{
    if (words_of(r) > BURIN_DXIL_ROOT_WORDS)
        burin_report_failure(r->arena->report, BURIN_ERROR_UNSUPPORTED,
                             "a root signature holds at most %d words; use fewer sets",
                             BURIN_DXIL_ROOT_WORDS);
    if (r->arena->report->status != BURIN_OK)
        return NULL;
    burin_dxil_container c = {.arena = r->arena};
    const uint32_t count = r->parameters.count;
    const uint32_t start = HEADER_BYTES + PARAMETER_BYTES * count;
    uint32_t offset = start;
    burin_for_items(i, r->parameters)
        offset += bytes_of(&r->parameters.items[i]);
    burin_dxil_begin_part(&c, "RTS0");
    /* There are no static samplers, which would follow all the rest. */
    burin_dxil_put_words(
        &c, (const uint32_t[]){VERSION_1_0, count, HEADER_BYTES, 0, offset, flags_of(r)},
        HEADER_BYTES / 4);
    offset = start;
    burin_for_items(i, r->parameters) {
        const burin_dxil_parameter *parameter = &r->parameters.items[i];
        burin_dxil_put_words(&c, (const uint32_t[]){parameter->type, VISIBLE_TO_ALL, offset},
                             PARAMETER_BYTES / 4);
        offset += bytes_of(parameter);
    }
    offset = start;
    burin_for_items(i, r->parameters) {
        put_parameter(&c, &r->parameters.items[i], offset);
        offset += bytes_of(&r->parameters.items[i]);
    }
    return burin_dxil_finish_container(&c, r->arena, size);
}
