/* The sanitizers' interfaces. The symbols are weak, so one build of the library serves programs
 * with and without them. */
#include "isolate/isolate.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) void __sanitizer_set_report_path(const char *path);
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));
GSY_API void __ubsan_on_report(void);

static void (*undefined_behaviour_callback)(void);

void __ubsan_on_report(void) {
    if (undefined_behaviour_callback) undefined_behaviour_callback();
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static _Atomic int64_t allocation_balance;

bool gsy_has_sanitizer(void) { return __sanitizer_set_death_callback; }

bool gsy_has_leak_checker(void) {
    return __lsan_do_recoverable_leak_check && __sanitizer_install_malloc_and_free_hooks;
}

void gsy_on_sanitizer_death(void (*callback)(void)) {
    if (__sanitizer_set_report_path) __sanitizer_set_report_path("stderr");
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(callback);
}

void gsy_on_undefined_behaviour(void (*callback)(void)) { undefined_behaviour_callback = callback; }

static void count_malloc(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocation_balance++;
}

static void count_free(const volatile void *memory) { allocation_balance -= memory != NULL; }

void gsy_count_allocations(void) {
    static bool installed;
    if (!installed) installed = __sanitizer_install_malloc_and_free_hooks(count_malloc, count_free);
}

int64_t gsy_allocation_balance(void) { return allocation_balance; }

/* The checker's own frames would otherwise lie on stale copies of the leaked pointer. */
static __attribute__((noinline, no_sanitize("address"))) void scrub_stack(void) {
    volatile uintptr_t words[4096];
    for (size_t i = 0; i < GSY_COUNT(words); i++)
        words[i] = 0;
}

bool gsy_find_leaks(void) {
    scrub_stack();
    return __lsan_do_recoverable_leak_check();
}
