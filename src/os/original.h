/* The one way to reach a function of libc's past a stand-in, or past a user's mock. */
#ifndef GSY_ORIGINAL_H
#define GSY_ORIGINAL_H

#include "base/base.h"

typedef void (*gsy_any_function)(void);

typedef struct {
    gsy_any_function function; /* NULL until it is found */
    const char *name;
} gsy_original;

gsy_any_function gsy_find_original(gsy_original *original);
#define GSY_ORIGINAL(name)                                             \
    (__extension__({                                                   \
        static gsy_original gsy_original_                              \
            __attribute__((section("gsy_originals"))) = {NULL, #name}; \
        (__typeof__(&(name)))gsy_find_original(&gsy_original_);        \
    }))

/* Finding one takes the loader's lock. This finds those of a section ahead of their use, and passes
 * over any that libc lacks. */
void gsy_find_originals(gsy_original *start, const gsy_original *end);

/* AddressSanitizer's, and NULL in a program without it.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void *__asan_region_is_poisoned(void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_report_error(void *pc, void *bp, void *sp, void *address,
                                               int is_write, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
