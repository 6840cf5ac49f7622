#include "base/base.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void gsy_out_of_memory(void) {
    fputs("gainsay: out of memory\n", stderr);
    fflush(NULL);
    _exit(2);
}

static void *or_exit(void *memory) {
    if (!memory) gsy_out_of_memory();
    return memory;
}

void *gsy_allocate(size_t count, size_t size) {
    return or_exit(calloc(GSY_MAX(count, 1), GSY_MAX(size, 1)));
}

char *gsy_copy_string(const char *text) { return or_exit(strdup(text)); }

char *gsy_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exit(length < 0 ? NULL : text);
}

void *gsy_grow(void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity) return items;
    *capacity = GSY_MAX(count, *capacity * 2 + 8);
    return or_exit(reallocarray(items, *capacity, size));
}

FILE *gsy_text_open(char **text, size_t *size) { return or_exit(open_memstream(text, size)); }

void gsy_text_close(FILE *stream) {
    if (ferror(stream) | fclose(stream)) gsy_out_of_memory();
}

bool gsy_read_options(void *ours, size_t size, const void *theirs) {
    memset(ours, 0, size);
    if (!theirs) return true;
    size_t given = *(const size_t *)theirs;
    if (given < sizeof given || given > 4096) return false;
    memcpy(ours, theirs, GSY_MIN(size, given));
    for (size_t i = size; i < given; i++)
        if (((const unsigned char *)theirs)[i]) return false;
    return true;
}
