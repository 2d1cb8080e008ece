/* Gives each id a number that follows from what it stands for, and not from how many came before.
 * Modules that differ in one place then have the same words in all the others, which a compressor
 * finds.
 *
 * The module is written a second time with every id one higher, so the words that differ are the
 * ids, whatever the instruction. */
#include "formats/spirv/encoding.h"
#include "formats/spirv/spirv.h"
#include "ir/ir.h"
#include "support/hash.h"

enum { BOUND_WORD = 3, MIN_RANGE = 8192, MAX_BOUND = 0x3FFFFF };

typedef struct id_facts {
    uint32_t number; /* The new one, or 0. */
    uint32_t seed;   /* From its name and decorations. */
    bool is_local;
} id_facts;

typedef struct slot {
    uint32_t tries; /* By the hashes that start here. */
    bool is_taken;
} slot;

typedef struct numberer {
    const uint32_t *words, *shifted;
    id_facts *ids;
    slot *slots;
    uint32_t range, bound;
    bool is_in_functions;
    uint32_t previous_opcode;
} numberer;

/* The output depends on this, so it must never change. */
static uint32_t mix(uint32_t hash, uint32_t word)
{
    hash = (hash + word + 1) * 0x85EBCA6BU;
    return hash ^ (hash >> 13);
}

static bool is_id(const numberer *n, size_t at)
{
    return n->words[at] != n->shifted[at];
}

static void give_number(numberer *n, id_facts *id, uint32_t hash)
{
    slot *home = &n->slots[hash % n->range];
    do
        id->number = mix(mix(hash, home->tries++), 0) % n->range;
    while (!id->number || n->slots[id->number].is_taken);
    n->slots[id->number].is_taken = true;
    n->bound = id->number < n->bound ? n->bound : id->number + 1;
    id->is_local = n->is_in_functions;
}

/* Local ids are left out, or one change would spread to all that follows from it. */
static uint32_t hash_instruction(const numberer *n, size_t start, size_t end)
{
    uint32_t hash = 0;
    for (size_t at = start; at < end; at++) {
        const id_facts *id = is_id(n, at) ? &n->ids[n->words[at]] : NULL;
        hash = mix(hash, !id ? n->words[at] : id->is_local ? 0 : id->number);
    }
    return hash;
}

/* An id is numbered where it is first mentioned, but for the mentions that come ahead of all. */
static void number_instruction(numberer *n, size_t start, size_t end)
{
    const uint32_t opcode = n->words[start] & 0xFFFF;
    const uint32_t hash = hash_instruction(n, start, end);
    switch (opcode) {
    case OpEntryPoint:
    case OpExecutionMode:
    case OpExecutionModeId:
    case OpDecorateId:
    case OpMemberDecorateIdEXT:
        return;
    case OpName:
    case OpMemberName:
    case OpDecorate:
    case OpDecorateString:
    case OpMemberDecorate:
    case OpMemberDecorateString:
        n->ids[n->words[start + 1]].seed += hash;
        return;
    default:
        break;
    }
    n->is_in_functions |= opcode == OpFunction;
    const uint32_t context = n->is_in_functions ? n->previous_opcode : 0;
    for (size_t at = start; at < end; at++) {
        id_facts *id = is_id(n, at) ? &n->ids[n->words[at]] : NULL;
        if (id && !id->number)
            give_number(n, id, mix(mix(mix(hash, context), id->seed), (uint32_t)(at - start)));
    }
    n->previous_opcode = opcode;
}

static void renumber(numberer *n, uint32_t *out, size_t count)
{
    for (size_t at = BURIN_SPIRV_HEADER_WORDS; at < count; at += n->words[at] >> 16)
        number_instruction(n, at, at + (n->words[at] >> 16));
    for (size_t at = 0; at < count; at++)
        out[at] = at != BOUND_WORD && is_id(n, at) ? n->ids[n->words[at]].number : n->words[at];
    out[BOUND_WORD] = n->bound;
}

void burin_canonicalize_ids(burin_module *m, burin_arena *output, const uint32_t **words,
                            size_t count)
{
    const uint32_t bound = (*words)[BOUND_WORD];
    numberer n = {.words = *words, .bound = 1};
    size_t shifted_count = 0;
    /* Half of the range stays free, so that a search is short. */
    if (bound > MAX_BOUND / 4) {
        burin_fail_unsupported(m, "--canonicalize-ids would take the ids past SPIR-V's limit");
        return;
    }
    n.range = burin_table_size(2 * bound < MIN_RANGE ? MIN_RANGE : 2 * bound);
    n.ids = burin_arena_zeroed(output, bound, sizeof *n.ids);
    n.slots = burin_arena_zeroed(output, n.range, sizeof *n.slots);
    uint32_t *out = burin_arena_allocate(output, count, sizeof *out);
    if (burin_failed(m) || !burin_write_spirv_from(m, 2, output, &n.shifted, &shifted_count))
        return;
    if (shifted_count != count) {
        burin_report_failure(m->report, BURIN_ERROR_INTERNAL,
                             "a bug in burin: the module changed in being written");
        return;
    }
    renumber(&n, out, count);
    *words = out;
}
