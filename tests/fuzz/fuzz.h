/* What the libFuzzer targets share. scripts/fuzz builds and runs them. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/base.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool condition) {
    if (!condition) abort();
}

/* Up to the first NUL. The caller frees it. */
static inline char *text_of(const uint8_t *bytes, size_t size) {
    char *text = strndup((const char *)bytes, size);
    require(text);
    return text;
}

/* Returns the path of a file that holds the bytes until the next call. */
static inline char *file_of(const uint8_t *bytes, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) file = memfd_create("input", 0);
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

#endif
