#include "base/base.h"

#include <endian.h>
#include <string.h>

uint64_t gsy_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *at = bytes;
    uint64_t word;
    hash = gsy_hash(hash, size);
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = gsy_mix(hash ^ le64toh(word));
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return gsy_mix(hash ^ word);
}
