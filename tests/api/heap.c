#include "heap.h"

#include "harness.h"

#include <stdlib.h>
#include <string.h>

static void *heap_allocate(void *user, size_t size)
{
    heap *self = user;
    self->calls++;
    if ((self->calls >= self->first_failure && self->calls <= self->last_failure) ||
        (size && size == self->failing_size)) {
        self->refusals++;
        return NULL;
    }
    void *memory = malloc(size ? size : 1);
    assert_non_null(memory);
    self->live++;
    /* Nothing may count on new memory being zero. */
    return memset(memory, 0xa5, size);
}

static void heap_release(void *user, void *memory)
{
    heap *self = user;
    assert_non_null(memory);
    assert_int_not_equal(self->live, 0);
    self->live--;
    free(memory);
}

burin_allocator allocator_of(heap *self)
{
    return (burin_allocator){heap_allocate, heap_release, self};
}
