/* The constants of the binary form. Stored files depend on all of them. */
#ifndef BURIN_FORMATS_BINARY_FORMAT_H
#define BURIN_FORMATS_BINARY_FORMAT_H

#include "ir/module.h"

enum { BURIN_BINARY_FORMAT = 1, BURIN_MAX_NUMBER_LENGTH = 10 };

/* Where the header's fields start. It will be the same in every format. */
enum {
    BURIN_CHECKSUM_AT = 8,
    BURIN_FORMAT_AT = 16,
    BURIN_SIZE_AT = 20,
    BURIN_HEADER_SIZE = 24,
};

/* The low bits of a node's first number. */
enum {
    BURIN_WITH_FLAGS = 1 << 0,
    BURIN_WITH_NAME = 1 << 1,
    BURIN_WITH_DECORATIONS = 1 << 2,
    BURIN_WITH_LOCATION = 1 << 3,
    BURIN_WITH_BITS = 4,
};

/* The low bits of an operand. */
enum { BURIN_TAG_GLOBAL, BURIN_TAG_LOCAL, BURIN_TAG_LITERAL, BURIN_TAG_TEXT, BURIN_TAG_BITS = 2 };

/* By their bit in a file. */
static const uint16_t burin_stored_flags[] = {
    BURIN_EXACT,     BURIN_RELAXED,  BURIN_NON_UNIFORM, BURIN_NON_UNIFORM_TEXTURE,
    BURIN_IN_BOUNDS, BURIN_NEGATED,  BURIN_DEFAULT,     BURIN_BREAKABLE,
    BURIN_RECURSIVE, BURIN_HAS_PHIS, BURIN_HAS_PHIS,    BURIN_INVARIANT,
};
enum { BURIN_STORED_FLAG_COUNT = sizeof burin_stored_flags / sizeof *burin_stored_flags };

/* The checksum is 64-bit FNV-1a, of all that follows the checksum itself. */
#define BURIN_EMPTY_CHECKSUM UINT64_C(0xcbf29ce484222325)

static inline uint64_t burin_checksum_byte(uint64_t checksum, uint8_t byte)
{
    return (checksum ^ byte) * UINT64_C(0x100000001b3);
}

static inline uint64_t burin_checksum_more(uint64_t checksum, const uint8_t *at, const uint8_t *end)
{
    while (at < end)
        checksum = burin_checksum_byte(checksum, *at++);
    return checksum;
}

static inline uint64_t burin_checksum(const uint8_t *file, size_t size)
{
    return burin_checksum_more(BURIN_EMPTY_CHECKSUM, file + BURIN_FORMAT_AT, file + size);
}

#endif
