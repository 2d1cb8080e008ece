/* Numbers the blocks in Bourdoncle's weak topological order, in which each loop is contiguous and
 * comes before its exits. DXIL has no merge annotations, so this is all that a driver knows of
 * where lanes meet again: a block that only leads out of a loop runs after the loop. */
#include "executor.h"

#include <stdlib.h>

enum { UNSEEN = 0, PLACED = INT32_MAX };

typedef struct search {
    block_order *blocks;
    unsigned count;
    uint32_t *numbers, *stack;
    uint32_t depth, last_number, next_position;
} search;

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)((const block_order *)a)->block;
    const uintptr_t y = (uintptr_t)((const block_order *)b)->block;
    return (x > y) - (x < y);
}

static uint32_t index_of(const search *s, LLVMBasicBlockRef block)
{
    const block_order *found = bsearch(&(block_order){.block = block}, s->blocks, s->count,
                                       sizeof *s->blocks, compare_addresses);
    return (uint32_t)(found - s->blocks);
}

static uint32_t visit(search *s, uint32_t v);

/* Returns the lowest number that they reach. */
static uint32_t visit_successors(search *s, uint32_t v)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(s->blocks[v].block);
    uint32_t lowest = PLACED;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        const uint32_t next = index_of(s, LLVMGetSuccessor(branch, i));
        const uint32_t reached = s->numbers[next] == UNSEEN ? visit(s, next) : s->numbers[next];
        lowest = reached < lowest ? reached : lowest;
    }
    return lowest;
}

static uint32_t visit(search *s, uint32_t v)
{
    const uint32_t depth = s->depth, own = s->numbers[v] = ++s->last_number;
    s->stack[s->depth++] = v;
    const uint32_t lowest = visit_successors(s, v);
    if (lowest < own)
        return lowest;
    while (s->depth > depth)
        s->numbers[s->stack[--s->depth]] = UNSEEN;
    s->numbers[v] = PLACED;
    if (lowest == own) {
        s->blocks[v].loop_end = s->next_position--;
        visit_successors(s, v);
    }
    s->blocks[v].position = s->next_position--;
    return PLACED;
}

block_order *order_blocks(LLVMValueRef function)
{
    const unsigned count = LLVMCountBasicBlocks(function);
    search s = {
        .blocks = calloc(count, sizeof *s.blocks),
        .numbers = calloc(count, sizeof *s.numbers),
        .stack = calloc(count, sizeof *s.stack),
        .next_position = 2 * count,
    };
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b))
        s.blocks[s.count++].block = b;
    qsort(s.blocks, count, sizeof *s.blocks, compare_addresses);
    visit(&s, index_of(&s, LLVMGetEntryBasicBlock(function)));
    free(s.numbers);
    free(s.stack);
    return s.blocks;
}
