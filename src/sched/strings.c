/* libc's functions are not instrumented, so instrumented.h sends the commonest ones here. Anything
 * longer than a word is done in two halves, so that another thread can see it torn. */
#include "sched/thread.h"

#include <string.h>

const char gsy_strings_linked;

GSY_STAND_IN void *__tsan_memcpy(void *to, const void *from, size_t size);
GSY_STAND_IN void *__tsan_memmove(void *to, const void *from, size_t size);
GSY_STAND_IN void *__tsan_memset(void *to, int byte, size_t size);
GSY_STAND_IN int gsy_scheduled_memcmp(const void *left, const void *right, size_t size);
GSY_STAND_IN size_t gsy_scheduled_strlen(const char *text);
GSY_STAND_IN int gsy_scheduled_strcmp(const char *left, const char *right);
GSY_STAND_IN char *gsy_scheduled_strcpy(char *to, const char *from);

/* Never splits a word, which libc would not either. */
static size_t first_half(size_t size) { return size <= 8 ? size : (size / 2 + 7) / 8 * 8; }

static void copy_part(char *to, const char *from, size_t size, const void *site) {
    if (!size) return;
    char held[64];
    gsy_point(gsy_self, GSY_OP_READ, from, size, site);
    if (size <= sizeof held) from = memcpy(held, from, size);
    gsy_point(gsy_self, GSY_OP_WRITE, to, size, site);
    memmove(to, from, size);
}

static void *copy_in_halves(char *to, const char *from, size_t size, const void *site) {
    size_t half = first_half(size);
    bool backwards = (uintptr_t)to - (uintptr_t)from < size;
    if (!backwards) copy_part(to, from, half, site);
    if (half < size) copy_part(to + half, from + half, size - half, site);
    if (backwards) copy_part(to, from, half, site);
    return to;
}

void *__tsan_memcpy(void *to, const void *from, size_t size) {
    return gsy_self ? copy_in_halves(to, from, size, GSY_CALLER) : memcpy(to, from, size);
}

void *__tsan_memmove(void *to, const void *from, size_t size) {
    return gsy_self ? copy_in_halves(to, from, size, GSY_CALLER) : memmove(to, from, size);
}

void *__tsan_memset(void *to, int byte, size_t size) {
    if (!gsy_self) return memset(to, byte, size);
    for (size_t done = 0, part = first_half(size); done < size; done += part, part = size - done) {
        gsy_point(gsy_self, GSY_OP_WRITE, (char *)to + done, part, GSY_CALLER);
        memset((char *)to + done, byte, part);
    }
    return to;
}

static void read_both(const void *left, const void *right, size_t size, const void *site) {
    if (!gsy_self) return;
    gsy_point(gsy_self, GSY_OP_READ, left, size, site);
    gsy_point(gsy_self, GSY_OP_READ, right, size, site);
}

int gsy_scheduled_memcmp(const void *left, const void *right, size_t size) {
    read_both(left, right, size, GSY_CALLER);
    return memcmp(left, right, size);
}

int gsy_scheduled_strcmp(const char *left, const char *right) {
    read_both(left, right, 1, GSY_CALLER);
    return strcmp(left, right);
}

size_t gsy_scheduled_strlen(const char *text) {
    if (gsy_self) gsy_point(gsy_self, GSY_OP_READ, text, 1, GSY_CALLER);
    return strlen(text);
}

char *gsy_scheduled_strcpy(char *to, const char *from) {
    size_t size = strlen(from) + 1;
    return gsy_self ? copy_in_halves(to, from, size, GSY_CALLER) : memcpy(to, from, size);
}
