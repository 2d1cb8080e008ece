/* A heap sort. */
#include "support/sort.h"

#include <string.h>

typedef struct heap {
    unsigned char *items;
    size_t size;
    int (*compare)(const void *, const void *);
} heap;

static int is_less(const heap *h, size_t a, size_t b)
{
    return h->compare(h->items + a * h->size, h->items + b * h->size) < 0;
}

static void swap(const heap *h, size_t a, size_t b)
{
    unsigned char *first = h->items + a * h->size, *second = h->items + b * h->size;
    unsigned char held[64];
    for (size_t left = h->size, size; left; left -= size, first += size, second += size) {
        size = left < sizeof held ? left : sizeof held;
        memcpy(held, first, size);
        memcpy(first, second, size);
        memcpy(second, held, size);
    }
}

static void sift_down(const heap *h, size_t parent, size_t count)
{
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && is_less(h, child, child + 1);
        if (!is_less(h, parent, child))
            return;
        swap(h, parent, child);
    }
}

void burin_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    const heap h = {items, size, compare};
    size_t in_order = 1;
    while (in_order < count && is_less(&h, in_order - 1, in_order))
        in_order++;
    if (in_order >= count)
        return;
    for (size_t parent = count / 2; parent > 0; parent--)
        sift_down(&h, parent - 1, count);
    for (; count > 1; count--) {
        swap(&h, 0, count - 1);
        sift_down(&h, 0, count - 1);
    }
}
