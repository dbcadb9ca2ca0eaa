/* Fingerprints (64-bit FNV-1a), to notice that something has changed. Not proof against forgery. */
#ifndef BS_BASE_HASH_H
#define BS_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define BS_HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t bs_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

#endif
