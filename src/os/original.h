/* The one way to reach a function of libc's past a stand-in, or past a user's mock. */
#ifndef GSY_ORIGINAL_H
#define GSY_ORIGINAL_H

#include "base/base.h"

typedef void (*gsy_any_function)(void);
gsy_any_function gsy_find_original(gsy_any_function *cache, const char *name);
#define GSY_ORIGINAL(name)                                             \
    (__extension__({                                                   \
        static gsy_any_function gsy_original_;                         \
        (__typeof__(&(name)))gsy_find_original(&gsy_original_, #name); \
    }))

/* AddressSanitizer's, and NULL in a program without it.
 * NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void *__asan_region_is_poisoned(void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_report_error(void *pc, void *bp, void *sp, void *address,
                                               int is_write, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
