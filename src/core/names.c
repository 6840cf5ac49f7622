#include "core/tape.h"

#include <string.h>

/* The table is shared with the code under test, so reading it assumes nothing about its fields. */
const char *gsy_names_text(const gsy_names *names, uint32_t name) {
    if (!name || name >= GSY_NAME_LIMIT || names->text[GSY_NAME_BYTES - 1]) return "";
    return names->text + names->starts[name] % GSY_NAME_BYTES;
}

uint32_t gsy_names_add(gsy_names *names, const char *text, size_t size) {
    size_t slot = gsy_hash_bytes(0, text, size) % GSY_COUNT(names->slots);
    for (size_t probes = 0; names->slots[slot]; slot = (slot + 1) % GSY_COUNT(names->slots)) {
        const char *known = gsy_names_text(names, names->slots[slot]);
        if (strncmp(known, text, size) == 0 && !known[size]) return names->slots[slot];
        if (++probes == GSY_NAME_LIMIT) return 0;
    }
    if (names->count >= GSY_NAME_LIMIT - 1 || names->used + size + 1 >= GSY_NAME_BYTES) return 0;
    memcpy(names->text + names->used, text, size);
    names->starts[++names->count] = names->used;
    names->used += (uint32_t)size + 1;
    /* A worker may be killed at any point; the name appears only once it is whole. */
    __atomic_store_n(&names->slots[slot], names->count, __ATOMIC_RELEASE);
    return names->count;
}
