/* The 64-bit FNV-1a hash, which the command and the layer share. */
#ifndef BURIN_CLI_FNV1A_H
#define BURIN_CLI_FNV1A_H

#include <stddef.h>
#include <stdint.h>

/* Hashes `size` bytes. The result is the same on every host, so it may appear in file names. */
static inline uint64_t fnv1a(const void *bytes, size_t size)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

#endif
