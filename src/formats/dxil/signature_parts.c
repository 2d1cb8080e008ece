/* Spells the signatures in the module's metadata, and in the parts ISG1, OSG1 and PSG1.
 * The validator derives the parts from the metadata, and compares their bytes. */
#include "formats/dxil/stage.h"

#include <string.h>

enum { STREAM_TAG = 0, USAGE_TAG = 3, HEADER_SIZE = 8, ENTRY_SIZE = 32 };

static bool is_read(const burin_dxil_writer *w, burin_dxil_side side)
{
    return side == BURIN_DXIL_INPUTS ||
           (side == BURIN_DXIL_PER_GROUP && w->kind == BURIN_DXIL_DOMAIN);
}

/* Direct3D refuses a pipeline in which a stage always reads what the one before never writes. In
 * Vulkan that is only an undefined value, so an output claims all its components. */
static uint32_t usage_of(const burin_dxil_writer *w, burin_dxil_side side,
                         const burin_dxil_element *e)
{
    const uint32_t all = (1U << e->columns) - 1;
    if (!is_read(w, side) && w->kind != BURIN_DXIL_PIXEL)
        return all;
    return e->rows > 1 ? e->used != 0 : e->used & all;
}

static burin_llvm_metadata byte(burin_dxil_writer *w, uint32_t number)
{
    return burin_llvm_wrap(w->llvm, burin_dxil_i8(w, number & 0xff));
}

static burin_llvm_metadata element_node(burin_dxil_writer *w, burin_dxil_side side,
                                        const burin_dxil_element *e)
{
    static const uint8_t types[] = {[BURIN_CLASS_BOOL] = 1,
                                    [BURIN_CLASS_SINT] = 4,
                                    [BURIN_CLASS_UINT] = 5,
                                    [BURIN_CLASS_FLOAT] = 9};
    const uint32_t usage = usage_of(w, side, e);
    const uint32_t indices[] = {e->index, 1, 2, 3};
    const uint32_t extras[] = {STREAM_TAG, e->stream, USAGE_TAG, usage};
    const uint32_t first = e->stream ? 0 : 2, end = usage ? 4 : 2;
    return burin_llvm_node(
        w->llvm,
        BURIN_LIST(burin_dxil_number(w, e->id), burin_llvm_string(w->llvm, e->semantic->name),
                   byte(w, types[e->class]), byte(w, e->semantic->kind),
                   burin_dxil_numbers(w, indices, e->rows), byte(w, e->interpolation),
                   burin_dxil_number(w, e->rows), byte(w, e->columns),
                   burin_dxil_number(w, (uint32_t)e->row), byte(w, (uint32_t)e->column),
                   end > first ? burin_dxil_numbers(w, extras + first, end - first) : 0));
}

burin_llvm_metadata burin_dxil_signature_metadata(burin_dxil_writer *w)
{
    burin_llvm_metadata lists[BURIN_DXIL_SIDES] = {0};
    for (burin_dxil_side side = 0; side < BURIN_DXIL_SIDES; side++) {
        burin_dxil_signature *s = &w->stage->io.sides[side];
        burin_llvm_metadata nodes[BURIN_KEY_COUNT];
        burin_dxil_for_elements(e, s)
            nodes[e->id] = element_node(w, side, e);
        lists[side] = s->count ? burin_llvm_node(w->llvm, nodes, s->count) : 0;
    }
    return lists[0] || lists[1] || lists[2] ? burin_llvm_node(w->llvm, lists, BURIN_DXIL_SIDES) : 0;
}

uint32_t burin_dxil_component_type(const burin_dxil_element *e)
{
    return e->class == BURIN_CLASS_FLOAT ? 3 : e->class == BURIN_CLASS_SINT ? 2 : 1;
}

/* One row of an element. */
typedef struct entry {
    const burin_dxil_element *element;
    uint32_t row, name;
    uint32_t rank; /* By stream, by row with the unpacked last, and by name. */
} entry;

/* The tessellation levels have other numbers in each domain. Those here start from a quad's. */
static uint32_t system_value_of(const burin_dxil_writer *w, burin_dxil_side side, const entry *at)
{
    enum { TO_TRIANGLE = 2, LINE_DENSITY = 16 };
    const burin_dxil_element *e = at->element;
    if (side != BURIN_DXIL_PER_GROUP || !e->semantic->kind || w->kind == BURIN_DXIL_MESH ||
        w->stage->domain == BURIN_DXIL_QUADS)
        return e->semantic->system_value;
    return w->stage->domain == BURIN_DXIL_TRIANGLES
               ? e->semantic->system_value + (uint32_t)TO_TRIANGLE
               : LINE_DENSITY - at->row;
}

static void put_entry(burin_dxil_writer *w, burin_dxil_side side, const entry *at)
{
    const burin_dxil_element *e = at->element;
    const uint32_t column = e->row < 0 ? 0 : (uint32_t)e->column;
    const uint32_t usage = usage_of(w, side, e) << column;
    const uint32_t words[ENTRY_SIZE / 4] = {
        e->stream,
        at->name,
        e->index + at->row,
        system_value_of(w, side, at),
        burin_dxil_component_type(e),
        (uint32_t)e->row + at->row,
        ((1U << e->columns) - 1) << column | (is_read(w, side) ? usage : ~usage & 0xf) << 8,
    };
    burin_dxil_put_words(&w->container, words, sizeof words / sizeof *words);
}

static void insert_entry(entry *entries, uint32_t count, entry added)
{
    for (; count && entries[count - 1].rank > added.rank; count--)
        entries[count] = entries[count - 1];
    entries[count] = added;
}

static void put_signature(burin_dxil_writer *w, burin_dxil_side side, const char *part)
{
    burin_dxil_signature *s = &w->stage->io.sides[side];
    entry entries[BURIN_KEY_COUNT + BURIN_DXIL_COLUMNS];
    const char *names[BURIN_KEY_COUNT];
    uint32_t count = 0, name_count = 0, offset = HEADER_SIZE;
    burin_dxil_for_elements(e, s)
        offset += e->rows * (uint32_t)ENTRY_SIZE;
    /* The elements that share a name follow one another. */
    burin_dxil_for_elements(e, s) {
        const char *last = name_count ? names[name_count - 1] : NULL;
        if (last != e->semantic->name && (!last || strcmp(last, e->semantic->name) != 0)) {
            offset += last ? (uint32_t)strlen(last) + 1 : 0;
            names[name_count++] = e->semantic->name;
        }
        for (uint32_t row = 0; row < e->rows; row++) {
            const uint32_t rank =
                (uint32_t)e->stream << 24 | ((uint8_t)e->row + row) << 16 | offset;
            insert_entry(entries, count++, (entry){e, row, offset, rank});
        }
    }
    burin_dxil_begin_part(&w->container, part);
    burin_dxil_put_word(&w->container, count);
    burin_dxil_put_word(&w->container, HEADER_SIZE);
    for (uint32_t i = 0; i < count; i++)
        put_entry(w, side, &entries[i]);
    for (uint32_t i = 0; i < name_count; i++)
        burin_dxil_put_bytes(&w->container, names[i], strlen(names[i]) + 1);
}

void burin_dxil_put_signatures(burin_dxil_writer *w)
{
    put_signature(w, BURIN_DXIL_INPUTS, "ISG1");
    put_signature(w, BURIN_DXIL_OUTPUTS, "OSG1");
    if (w->stage->io.sides[BURIN_DXIL_PER_GROUP].count)
        put_signature(w, BURIN_DXIL_PER_GROUP, "PSG1");
}
