/* An arena (bump) allocator with stack-like release. */
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier): Clang's own. */
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
/* A block for each allocation lets the sanitizer see overruns. */
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 64 * 1024 };
#endif

enum { ALIGNMENT = sizeof(uint64_t), MIN_CAPACITY = 32, SMALL_ARRAY_SIZE = 8192 };

struct burin_arena_block {
    burin_arena_block *below;
    size_t size;
    uint64_t data[];
};

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

burin_allocator burin_allocator_or_default(const burin_allocator *allocator)
{
    return allocator ? *allocator
                     : (burin_allocator){allocate_with_malloc, release_with_free, NULL};
}

static void *out_of_memory(burin_arena *arena)
{
    burin_report_failure(arena->report, BURIN_ERROR_OUT_OF_MEMORY, "out of memory");
    return NULL;
}

/* The best fit leaves the large blocks for the requests that they were made for. */
static burin_arena_block *take_block(burin_arena *arena, size_t size)
{
    burin_arena_block **best = NULL;
    for (burin_arena_block **link = &arena->spare; *link; link = &(*link)->below) {
        if ((*link)->size >= size && (!best || (*link)->size < (*best)->size))
            best = link;
        if (best && (*best)->size == BLOCK_SIZE)
            break;
    }
    if (best) {
        burin_arena_block *block = *best;
        *best = block->below;
        return block;
    }
    /* Every spare block is too small: give one up, or growing requests would hoard them all. */
    if (arena->spare) {
        burin_arena_block *small = arena->spare;
        arena->spare = small->below;
        arena->allocator.release(arena->allocator.user, small);
    }
    size += size < BLOCK_SIZE + 1 ? BLOCK_SIZE - size : 0;
    burin_arena_block *block =
        arena->allocator.allocate(arena->allocator.user, sizeof *block + size);
    if (block)
        block->size = size;
    return block;
}

void *burin_arena_allocate(burin_arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        return out_of_memory(arena);
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    burin_arena_mark *top = &arena->top;
    if (!top->block || top->block->size - top->used < bytes) {
        burin_arena_block *block = take_block(arena, bytes);
        if (!block)
            return out_of_memory(arena);
        block->below = top->block;
        *top = (burin_arena_mark){block, 0};
    }
    void *memory = (char *)top->block->data + top->used;
    top->used += bytes;
    return memory;
}

void *burin_arena_zeroed(burin_arena *arena, size_t count, size_t size)
{
    void *memory = burin_arena_allocate(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *burin_arena_grow(burin_arena *arena, void *items, uint32_t *capacity, size_t wanted,
                       size_t size)
{
    /* Small arrays are cheaper to leave half empty than to copy. */
    const size_t factor = *capacity * size < SMALL_ARRAY_SIZE ? 4 : 2;
    const size_t natural = *capacity ? factor * *capacity : MIN_CAPACITY;
    const size_t grown = wanted > natural ? wanted : natural;
    void *larger =
        grown <= INT32_MAX ? burin_arena_allocate(arena, grown, size) : out_of_memory(arena);
    if (!larger)
        return items;
    if (items)
        memcpy(larger, items, *capacity * size);
    *capacity = (uint32_t)grown;
    return larger;
}

char *burin_arena_copy_text(burin_arena *arena, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = burin_arena_allocate(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void burin_arena_release(burin_arena *arena, burin_arena_mark mark)
{
    while (arena->top.block != mark.block) {
        burin_arena_block *block = arena->top.block;
        arena->top.block = block->below;
        if (BLOCK_SIZE) {
            block->below = arena->spare;
            arena->spare = block;
        } else {
            arena->allocator.release(arena->allocator.user, block);
        }
    }
    arena->top = mark;
}

void burin_arena_destroy(burin_arena *arena)
{
    burin_arena_release(arena, (burin_arena_mark){0});
    while (arena->spare) {
        burin_arena_block *block = arena->spare;
        arena->spare = block->below;
        arena->allocator.release(arena->allocator.user, block);
    }
}
