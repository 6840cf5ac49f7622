/* The sanitizers' interfaces. The symbols are weak, so one build of the library serves programs
 * with and without them. */
#include "isolate/isolate.h"

static void (*report_callback)(const char *text, const void *caller);

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __sanitizer_set_report_fd(void *descriptor);
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));
__attribute__((weak)) void __ubsan_handle_add_overflow_minimal(void);
__attribute__((weak)) void __ubsan_get_current_report_data(const char **kind, const char **message,
                                                           const char **file, unsigned *line,
                                                           unsigned *column, char **address);
__attribute__((weak)) void __asan_set_error_report_callback(void (*callback)(const char *));
__attribute__((weak)) extern const int __msan_keep_going;
GSY_API void __ubsan_on_report(void);
GSY_API void __tsan_on_report(const void *report);

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address, text[GSY_INCIDENT_TEXT_SIZE];
    if (!report_callback || !__ubsan_get_current_report_data) return;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    snprintf(text, sizeof text, "%s:%u:%u: runtime error: %s\n", file, line, column, message);
    report_callback(text, __builtin_return_address(0));
}

/* The runtime holds its own locks here, so nothing that it intercepts may be called. */
void __tsan_on_report(const void *report) {
    (void)report;
    if (report_callback) report_callback("", NULL);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static _Atomic int64_t allocation_balance;

bool gsy_has_minimal_sanitizer(void) { return __ubsan_handle_add_overflow_minimal; }

bool gsy_msan_goes_on(void) { return &__msan_keep_going && __msan_keep_going; }

bool gsy_has_sanitizer(void) {
    return __sanitizer_set_death_callback || gsy_has_minimal_sanitizer();
}

bool gsy_has_leak_checker(void) {
    return __lsan_do_recoverable_leak_check && __sanitizer_install_malloc_and_free_hooks;
}

void gsy_send_reports_to(int descriptor) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it takes a descriptor */
    if (__sanitizer_set_report_fd) __sanitizer_set_report_fd((void *)(intptr_t)descriptor);
}

void gsy_on_sanitizer_death(void (*callback)(void)) {
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(callback);
}

static void on_asan_report(const char *text) {
    (void)text;
    report_callback("", NULL);
}

void gsy_on_sanitizer_report(void (*callback)(const char *text, const void *caller)) {
    report_callback = callback;
    if (__asan_set_error_report_callback) __asan_set_error_report_callback(on_asan_report);
}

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
