/* Stack-like scratch memory, and growable arrays inside it. Blocks are kept for reuse, so a warm
 * context does not call its allocator. */
#ifndef BURIN_SUPPORT_ARENA_H
#define BURIN_SUPPORT_ARENA_H

#include "support/report.h"

#include <assert.h>

typedef struct burin_arena_block burin_arena_block;

typedef struct burin_arena_mark {
    burin_arena_block *block;
    size_t used;
} burin_arena_mark;

typedef struct burin_arena {
    burin_allocator allocator;
    burin_report *report;
    burin_arena_mark top;
    burin_arena_block *spare;
} burin_arena;

/* Returns `*allocator`, or one that calls malloc and free if it is NULL. */
burin_allocator burin_allocator_or_default(const burin_allocator *allocator);

/* Returns all the arena's blocks to its allocator. */
void burin_arena_destroy(burin_arena *arena);

/* Allocates `count` items of `size` bytes. Returns NULL, and reports it, when out of memory. */
void *burin_arena_allocate(burin_arena *arena, size_t count, size_t size);

/* The same, with the memory set to zero. */
void *burin_arena_zeroed(burin_arena *arena, size_t count, size_t size);

/* A copy of the text, or likewise NULL. */
char *burin_arena_copy_text(burin_arena *arena, const char *text);

/* Frees all that was allocated since `arena->top` was `mark`. */
void burin_arena_release(burin_arena *arena, burin_arena_mark mark);

/* Grows an array to hold at least `wanted` items, and returns its new address. When out of memory,
 * returns `items` and leaves `*capacity` alone. */
void *burin_arena_grow(burin_arena *arena, void *items, uint32_t *capacity, size_t wanted,
                       size_t size);

/* A growable array. All zeros is empty. */
#define BURIN_VECTOR(type)                                                                         \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/* Makes room for `extra` more items. Like burin_push(), it is false when out of memory. */
#define burin_reserve(arena, vector, extra)                                                        \
    (!BURIN_RARELY((size_t)(vector).count + (extra) > (vector).capacity) ||                        \
     ((vector).items = burin_arena_grow(arena, (vector).items, &(vector).capacity,                 \
                                        (size_t)(vector).count + (extra), sizeof *(vector).items), \
      (size_t)(vector).count + (extra) <= (vector).capacity))

#define burin_push(arena, vector, ...)                                                             \
    (burin_reserve(arena, vector, 1)                                                               \
         ? ((vector).items[(vector).count] = (__VA_ARGS__), (vector).count++, true)                \
         : false)

#define burin_pop(vector) ((vector).items[assert((vector).items), --(vector).count])
#define burin_top(vector) ((vector).items[assert((vector).items), (vector).count - 1])

#define burin_for_items(index, vector) for (uint32_t index = 0; (index) < (vector).count; (index)++)

#endif
