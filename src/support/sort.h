#ifndef BURIN_SUPPORT_SORT_H
#define BURIN_SUPPORT_SORT_H

#include <stddef.h>
#include <stdint.h>

/* What a comparison function returns for two numbers. */
static inline int burin_compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Sorts an array in place, with the arguments of qsort. It stands in for qsort, which calls malloc
 * behind the caller's allocator, and leaves equal items in an order that differs between C
 * libraries. */
void burin_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
