/* Fuzzes the reader of the binary form. Each mutant gets the right size and checksum, as a file
 * that someone made on purpose would have. */
#include "formats/binary/format.h"
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    burin_context *context = create_capped_context();
    if (check_step(context, burin_load_binary(context, data, size), "loading"))
        exercise_module(context, size);
    burin_context_destroy(context);
    return 0;
}

static void seal(uint8_t *file, size_t size)
{
    const uint32_t stated = (uint32_t)size;
    memcpy(file + BURIN_SIZE_AT, &stated, sizeof stated);
    const uint64_t checksum = burin_checksum(file, size);
    memcpy(file + BURIN_CHECKSUM_AT, &checksum, sizeof checksum);
}

/* Most numbers take one byte, with a tag in the low bits, so a small step gives a neighbour. */
static void change_number(uint8_t *file, size_t size, uint64_t *random)
{
    uint8_t *byte = file + BURIN_HEADER_SIZE + random_below(random, size - BURIN_HEADER_SIZE);
    const uint32_t step = random_below(random, 9) - 4;
    const uint32_t choices[] = {*byte + step, *byte + (step << BURIN_TAG_BITS),
                                *byte + (step << BURIN_WITH_BITS),
                                file[random_below(random, size)]};
    *byte = (uint8_t)((*byte & 0x80) | (choices[random_below(random, 4)] & 0x7f));
}

/* Gives all the records of one operation another. */
static size_t rename_operation(uint8_t *file, size_t size, size_t room, uint64_t *random)
{
    size_t at = BURIN_HEADER_SIZE;
    for (int numbers = 0; numbers < 2 && at < size; at++)
        numbers += file[at] < 0x80;
    const uint32_t count = at < size ? file[at++] : 0;
    for (uint32_t skipped = count ? random_below(random, count) : 0; skipped && at < size;
         skipped--)
        at += 1 + file[at];
    const char *name = burin_op_table[random_below(random, BURIN_OP_COUNT)].name;
    const size_t length = strlen(name);
    if (at >= size || file[at] >= size - at || size + length > room)
        return size;
    const size_t rest = size - at - 1 - file[at];
    memmove(file + at + 1 + length, file + size - rest, rest);
    file[at++] = (uint8_t)length;
    while (*name)
        file[at++] = (uint8_t)*name++;
    return at + rest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t random = seed;
    const uint32_t kind = random_below(&random, 8);
    if (kind == 0)
        size = rename_operation(data, size, room, &random);
    else if (kind > 2 && size > BURIN_HEADER_SIZE)
        change_number(data, size, &random);
    else
        size = LLVMFuzzerMutate(data, size, room);
    if (size >= BURIN_HEADER_SIZE)
        seal(data, size);
    return size;
}
