/* Suggests the nearest known word, by edit distance. */
#include "suggest.h"

#include "report.h"

#include <string.h>

enum { LONGEST_WORD = 48 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours cost one each. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void suggestion_offer(suggestion *search, const char *known)
{
    size_t length = strlen(known);
    if (length > LONGEST_WORD || search->length > LONGEST_WORD)
        return;
    bool abbreviates = search->length >= 4 && strncmp(known, search->typed, search->length) == 0;
    size_t distance = abbreviates ? 1 : edit_distance(search->typed, search->length, known, length);
    if (distance > search->length / 3)
        return;
    if (!search->nearest || distance < search->distance) {
        search->nearest = known;
        search->distance = distance;
    }
}

void complain_of_unknown(const char *kind, const suggestion *search, const char *listing)
{
    int length = (int)search->length;
    if (search->nearest)
        complain("unknown %s '%.*s'; did you mean '%s'?", kind, length, search->typed,
                 search->nearest);
    else
        complain("unknown %s '%.*s'; '%s' lists them", kind, length, search->typed, listing);
}
