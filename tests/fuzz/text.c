/* Fuzzes the parser of text IR. */
#include "fuzz.h"
#include "ir/ops.h"
#include "tokens.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    burin_context *context = create_capped_context();
    if (check_step(context, burin_load_text(context, (const char *)data, size), "parsing"))
        exercise_module(context, size);
    burin_context_destroy(context);
    return 0;
}

static const char *any_word(uint64_t *random)
{
    static const char *const types[] = {"void",
                                        "bool",
                                        "u8",
                                        "i16",
                                        "u64",
                                        "f16",
                                        "f64",
                                        "bf16",
                                        "boolx2",
                                        "u32x3",
                                        "f32x4",
                                        "f32x2x2",
                                        "sampler",
                                        "ptr<u32>",
                                        "array<u32, 2>",
                                        "runtime_array<f32>",
                                        "vector<f32, 5>",
                                        "vector<u32, 8>",
                                        "function<void>",
                                        "undef",
                                        "null"};
    if (random_below(random, 2))
        return types[random_below(random, sizeof types / sizeof *types)];
    return burin_op_table[random_below(random, BURIN_OP_COUNT)].name;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_tokens(data, size, room, seed, any_word);
}
