/* Copying and filling. libc's functions are not instrumented, so sched/renames.h sends them here.
 */
#include "posix/renamed.h"

#include <stdlib.h>
#include <string.h>

const char gsy_memory_linked;

static char *copy_bytes(void *to, const void *from, size_t size, const void *site) {
    return gsy_self ? gsy_copy_in_halves(to, from, size, site) : memmove(to, from, size);
}

static char *fill_bytes(void *to, int byte, size_t size, const void *site) {
    return gsy_self ? gsy_fill_in_halves(to, byte, size, site) : memset(to, byte, size);
}

GSY_STAND_IN void *__tsan_memcpy(void *to, const void *from, size_t size) {
    return copy_bytes(to, from, size, GSY_CALLER);
}

GSY_STAND_IN void *__tsan_memmove(void *to, const void *from, size_t size) {
    return copy_bytes(to, from, size, GSY_CALLER);
}

GSY_STAND_IN void *__tsan_memset(void *to, int byte, size_t size) {
    return fill_bytes(to, byte, size, GSY_CALLER);
}

GSY_STAND_IN char *gsy_scheduled_strcpy(char *to, const char *from) {
    return copy_bytes(to, from, strlen(from) + 1, GSY_CALLER);
}

/* ---- The fortified forms, which are told how much room there is */

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's
GSY_NORETURN_ void __chk_fail(void);

static size_t fitting_size(size_t size, size_t room) {
    if (size > room) __chk_fail();
    return size;
}

GSY_STAND_IN void *gsy_checked_memcpy(void *to, const void *from, size_t size, size_t room) {
    return copy_bytes(to, from, fitting_size(size, room), GSY_CALLER);
}

GSY_STAND_IN void *gsy_checked_memmove(void *to, const void *from, size_t size, size_t room) {
    return copy_bytes(to, from, fitting_size(size, room), GSY_CALLER);
}

GSY_STAND_IN void *gsy_checked_mempcpy(void *to, const void *from, size_t size, size_t room) {
    return copy_bytes(to, from, fitting_size(size, room), GSY_CALLER) + size;
}

GSY_STAND_IN void *gsy_checked_memset(void *to, int byte, size_t size, size_t room) {
    return fill_bytes(to, byte, fitting_size(size, room), GSY_CALLER);
}

GSY_STAND_IN void gsy_checked_explicit_bzero(void *to, size_t size, size_t room) {
    fill_bytes(to, 0, fitting_size(size, room), GSY_CALLER);
}

/* Copies up to `limit` characters, and ends them. Returns where. */
static char *copy_string(char *to, const char *from, size_t limit, size_t room, const void *site) {
    size_t length = strnlen(from, limit);
    fitting_size(length + 1, room);
    copy_bytes(to, from, length + (length < limit), site);
    return length < limit ? to + length : fill_bytes(to + length, 0, 1, site);
}

static char *copy_padded(char *to, const char *from, size_t size, size_t room, const void *site) {
    size_t length = strnlen(from, fitting_size(size, room)), copied = length + (length < size);
    copy_bytes(to, from, copied, site);
    fill_bytes(to + copied, 0, size - copied, site);
    return to + length;
}

static char *append_string(char *to, const char *from, size_t limit, size_t room,
                           const void *site) {
    if (gsy_self) gsy_point(gsy_self, GSY_OP_READ, to, gsy_text_size(to, room), site);
    size_t length = strnlen(to, room);
    copy_string(to + length, from, limit, room - length, site);
    return to;
}

GSY_STAND_IN char *gsy_checked_strcpy(char *to, const char *from, size_t room) {
    copy_string(to, from, PTRDIFF_MAX, room, GSY_CALLER);
    return to;
}

GSY_STAND_IN char *gsy_checked_stpcpy(char *to, const char *from, size_t room) {
    return copy_string(to, from, PTRDIFF_MAX, room, GSY_CALLER);
}

GSY_STAND_IN char *gsy_checked_strncpy(char *to, const char *from, size_t size, size_t room) {
    copy_padded(to, from, size, room, GSY_CALLER);
    return to;
}

GSY_STAND_IN char *gsy_checked_stpncpy(char *to, const char *from, size_t size, size_t room) {
    return copy_padded(to, from, size, room, GSY_CALLER);
}

GSY_STAND_IN char *gsy_checked_strcat(char *to, const char *from, size_t room) {
    return append_string(to, from, PTRDIFF_MAX, room, GSY_CALLER);
}

GSY_STAND_IN char *gsy_checked_strncat(char *to, const char *from, size_t limit, size_t room) {
    return append_string(to, from, limit, room, GSY_CALLER);
}

/* ---- The same, with room for anything. Outside the scheduler they are libc's, which a sanitizer
 * may check. */

#define COPIES(type, name, parameters, arguments, action) \
    GSY_STAND_IN type gsy_scheduled_##name parameters {   \
        const void *site = GSY_CALLER;                    \
        return gsy_self ? (action) : (name)arguments;     \
    }
#define COPIES_VOID(name, parameters, arguments, action) \
    GSY_STAND_IN void gsy_scheduled_##name parameters {  \
        const void *site = GSY_CALLER;                   \
        gsy_self ? (void)(action) : (name)arguments;     \
    }

/* NOLINTBEGIN(clang-analyzer-security.insecureAPI.*): the program's choice */
COPIES(void *, mempcpy, (void *to, const void *from, size_t size), (to, from, size),
       copy_bytes(to, from, size, site) + size)
COPIES(char *, stpcpy, (char *to, const char *from), (to, from),
       copy_string(to, from, PTRDIFF_MAX, PTRDIFF_MAX, site))
COPIES(char *, strncpy, (char *to, const char *from, size_t size), (to, from, size),
       (copy_padded(to, from, size, size, site), to))
COPIES(char *, stpncpy, (char *to, const char *from, size_t size), (to, from, size),
       copy_padded(to, from, size, size, site))
COPIES(char *, strcat, (char *to, const char *from), (to, from),
       append_string(to, from, PTRDIFF_MAX, PTRDIFF_MAX, site))
COPIES(char *, strncat, (char *to, const char *from, size_t limit), (to, from, limit),
       append_string(to, from, limit, PTRDIFF_MAX, site))
COPIES_VOID(bcopy, (const void *from, void *to, size_t size), (from, to, size),
            copy_bytes(to, from, size, site))
COPIES_VOID(bzero, (void *to, size_t size), (to, size), fill_bytes(to, 0, size, site))
COPIES_VOID(explicit_bzero, (void *to, size_t size), (to, size), fill_bytes(to, 0, size, site))
/* NOLINTEND(clang-analyzer-security.insecureAPI.*) */

GSY_STAND_IN void *gsy_scheduled_memccpy(void *to, const void *from, int last, size_t size) {
    if (!gsy_self) return memccpy(to, from, last, size);
    const char *found = memchr(from, last, size);
    if (found) size = (size_t)(found - (const char *)from) + 1;
    char *end = copy_bytes(to, from, size, GSY_CALLER) + size;
    return found ? end : NULL;
}
