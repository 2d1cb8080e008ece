/* Fuzzes the reader of the binary form. Each mutant gets the right size and checksum, as a file
 * that someone made on purpose would have. */
#include "binary/format.h"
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

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    uint64_t random = seed;
    if (size > BURIN_HEADER_SIZE && random_below(&random, 3))
        change_number(data, size, &random);
    else
        size = LLVMFuzzerMutate(data, size, room);
    if (size >= BURIN_HEADER_SIZE)
        seal(data, size);
    return size;
}
