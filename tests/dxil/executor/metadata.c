/* Reads the entry point's workgroup size, resources and signatures. */
#include "executor.h"

#include <stdio.h>
#include <stdlib.h>

enum { ENTRY_FUNCTION, ENTRY_NAME, ENTRY_SIGNATURES, ENTRY_RESOURCES, ENTRY_PROPERTIES };
enum { RANGE_ID, RANGE_SPACE = 3, RANGE_FIRST, RANGE_COUNT, RANGE_KIND };
enum { ELEMENT_SEMANTIC = 1, ELEMENT_INDICES = 4, ELEMENT_COLUMNS = 7, ELEMENT_FIRST_COLUMN = 9 };
enum { TAG_GROUP_SIZE = 4, TAG_WAVE_SIZE = 11, TAG_WAVE_SIZE_RANGE = 23 };

static unsigned length(LLVMValueRef node)
{
    return node ? LLVMGetMDNodeNumOperands(node) : 0;
}

static LLVMValueRef item(LLVMValueRef node, uint64_t index)
{
    if (index >= length(node))
        fault("a list in the metadata has no item %u", (unsigned)index);
    return LLVMGetOperand(node, (unsigned)index);
}

static uint32_t number(LLVMValueRef node, uint64_t index)
{
    return (uint32_t)LLVMConstIntGetZExtValue(item(node, index));
}

static void read_ranges(LLVMValueRef lists, shader *s)
{
    for (unsigned of_class = 0; of_class < length(lists); of_class++) {
        LLVMValueRef list = item(lists, of_class);
        for (unsigned i = 0; i < length(list); i++) {
            LLVMValueRef r = item(list, i);
            s->ranges = realloc(s->ranges, (s->range_count + 1) * sizeof *s->ranges);
            s->ranges[s->range_count++] = (range){
                .of_class = (resource_class)of_class,
                .kind = of_class <= UAV ? (resource_kind)number(r, RANGE_KIND) : RAW_BUFFER,
                .id = number(r, RANGE_ID),
                .space = number(r, RANGE_SPACE),
                .first = number(r, RANGE_FIRST),
                .count = number(r, RANGE_COUNT),
            };
        }
    }
}

void read_metadata(LLVMModuleRef module, shader *s)
{
    LLVMValueRef entry;
    if (LLVMGetNamedMetadataNumOperands(module, "dx.entryPoints") != 1)
        fault("there is not exactly one entry point");
    LLVMGetNamedMetadataOperands(module, "dx.entryPoints", &entry);
    s->entry_point = item(entry, ENTRY_FUNCTION);
    s->signatures = item(entry, ENTRY_SIGNATURES);
    read_ranges(item(entry, ENTRY_RESOURCES), s);
    LLVMValueRef properties = item(entry, ENTRY_PROPERTIES);
    for (unsigned i = 0; i < length(properties); i += 2) {
        const uint32_t tag = number(properties, i);
        for (unsigned axis = 0; tag == TAG_GROUP_SIZE && axis < AXES; axis++)
            s->group_size[axis] = number(item(properties, i + 1), axis);
        if (tag == TAG_WAVE_SIZE || tag == TAG_WAVE_SIZE_RANGE)
            s->wave_size = number(item(properties, i + 1), 0);
    }
}

void name_signature_component(const shader *s, bool is_output, const uint64_t element_row_column[3],
                              char *name, size_t size)
{
    LLVMValueRef element = item(item(s->signatures, is_output), element_row_column[0]);
    const uint64_t column = element_row_column[2];
    if (column >= number(element, ELEMENT_COLUMNS))
        fault("an element of a signature has no column %u", (unsigned)column);
    /* An element that has no place in the signature starts at column -1. */
    const int8_t first = (int8_t)number(element, ELEMENT_FIRST_COLUMN);
    unsigned count;
    const char *semantic = LLVMGetMDString(item(element, ELEMENT_SEMANTIC), &count);
    snprintf(name, size, "%.*s%u.%c", (int)count, semantic,
             number(item(element, ELEMENT_INDICES), element_row_column[1]),
             "xyzw"[(column + (uint64_t)(first < 0 ? 0 : first)) % CHANNELS]);
}
