/* Fuzzes the SPIR-V reader. Most changes to bytes fail its first check, so most changes here keep
 * the instructions whole and make one of them plausible but wrong. */
#include "formats/spirv/encoding.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_AT = 3, MAX_INSTRUCTIONS = 4096 };

typedef struct mutant {
    uint32_t *words;
    size_t count, room;
    uint32_t starts[MAX_INSTRUCTIONS], instruction_count;
    uint64_t random;
} mutant;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t count = size / sizeof(uint32_t);
    uint32_t *words = count ? malloc(count * sizeof *words) : NULL;
    if (!words)
        return 0;
    memcpy(words, data, count * sizeof *words);
    compare_fast_paths(words, count);
    burin_context *context = create_capped_context();
    if (check_step(context, burin_load_spirv(context, words, count), "reading"))
        exercise_module(context, count);
    burin_context_destroy(context);
    free(words);
    return 0;
}

static uint32_t length_at(const mutant *m, size_t start)
{
    return m->words[start] >> 16;
}

static void find_instructions(mutant *m)
{
    m->instruction_count = 0;
    for (size_t at = HEADER_WORDS; at < m->count && m->instruction_count < MAX_INSTRUCTIONS;
         at += length_at(m, at)) {
        if (!length_at(m, at) || length_at(m, at) > m->count - at)
            return;
        m->starts[m->instruction_count++] = (uint32_t)at;
    }
}

static uint32_t any_instruction(mutant *m)
{
    return m->starts[random_below(&m->random, m->instruction_count)];
}

/* Or any, if a few tries find none. */
static uint32_t instruction_like(mutant *m, uint32_t start)
{
    uint32_t other = any_instruction(m);
    for (int i = 0; i < 40 && (other == start || (uint16_t)(m->words[other] ^ m->words[start]));
         i++)
        other = any_instruction(m);
    return other;
}

static uint32_t plausible_operand(mutant *m, uint32_t start, uint32_t position)
{
    static const uint32_t edges[] = {
        0,   1,      2,       3,        4,          8,          16,         32,        64,
        255, 0xffff, 0x10000, 0x3fffff, 0x10000000, 0x7fffffff, 0x80000000, 0xffffffff};
    const uint32_t kind = random_below(&m->random, 6);
    const uint32_t other = kind ? any_instruction(m) : instruction_like(m, start);
    if (kind < 2 && position < length_at(m, other))
        return m->words[other + position];
    if (kind == 2)
        return edges[random_below(&m->random, sizeof edges / sizeof *edges)];
    if (kind == 3)
        return m->words[start + position] + random_below(&m->random, 9) - 4;
    return random_below(&m->random, (uint64_t)m->words[BOUND_AT] + 1);
}

static bool open_gap(mutant *m, size_t at, size_t length)
{
    if (length > m->room - m->count)
        return false;
    memmove(m->words + at + length, m->words + at, (m->count - at) * sizeof *m->words);
    m->count += length;
    return true;
}

static void close_gap(mutant *m, size_t at, size_t length)
{
    m->count -= length;
    memmove(m->words + at, m->words + at + length, (m->count - at) * sizeof *m->words);
}

static void copy_instruction(mutant *m, uint32_t start, bool removes_original)
{
    const uint32_t length = length_at(m, start);
    const uint32_t place = any_instruction(m);
    if (!open_gap(m, place, length))
        return;
    start += start >= place ? length : 0;
    memcpy(m->words + place, m->words + start, length * sizeof *m->words);
    if (removes_original)
        close_gap(m, start, length);
}

static void change_opcode(mutant *m, uint32_t start)
{
    const uint32_t choices[] = {m->words[start] + random_below(&m->random, 17) - 8,
                                m->words[any_instruction(m)],
                                burin_encodings[random_below(&m->random, BURIN_OP_COUNT)]};
    m->words[start] = length_at(m, start) << 16 | (uint16_t)choices[random_below(&m->random, 3)];
}

static void change_instruction(mutant *m)
{
    const uint32_t start = any_instruction(m);
    const uint32_t length = length_at(m, start);
    const uint32_t kind = random_below(&m->random, 16);
    if (kind == 0) {
        close_gap(m, start, length);
    } else if (kind <= 2) {
        copy_instruction(m, start, kind == 1);
    } else if (kind == 3 && open_gap(m, start + length, 1)) {
        m->words[start + length] = m->words[start + length - 1];
        m->words[start + length] = plausible_operand(m, start, length);
        m->words[start] += 1 << 16;
    } else if (kind == 4 && length > 1) {
        close_gap(m, start + length - 1, 1);
        m->words[start] -= 1 << 16;
    } else if (kind <= 7 || length == 1) {
        change_opcode(m, start);
    } else {
        const uint32_t position = 1 + random_below(&m->random, length - 1);
        m->words[start + position] = plausible_operand(m, start, position);
    }
}

/* Both engines take `data` from the heap, so it is aligned. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static mutant m;
    m.words = (uint32_t *)data;
    m.count = size / sizeof *m.words;
    m.room = room / sizeof *m.words;
    m.random = seed;
    find_instructions(&m);
    if (!m.instruction_count || !random_below(&m.random, 8))
        return LLVMFuzzerMutate(data, size, room);
    change_instruction(&m);
    return m.count * sizeof *m.words;
}
