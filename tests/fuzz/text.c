/* Fuzzes the parser of text IR. */
#include "fuzz.h"
#include "tokens.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    burin_context *context = create_capped_context();
    if (check_step(context, burin_load_text(context, (const char *)data, size), "parsing"))
        exercise_module(context, size);
    burin_context_destroy(context);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_tokens(data, size, room, seed);
}
