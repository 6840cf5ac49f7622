/* clingo raises floating-point exceptions as it pleases, and MemorySanitizer does not see it write
 * memory. Neither may be held against the code under test. */
#include "clingo/solver.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);
__attribute__((weak)) void __msan_scoped_enable_interceptor_checks(void);
__attribute__((weak)) void __msan_unpoison(const volatile void *start, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

void gsy_clingo_enter(gsy_callers_environment *callers) {
    callers->traps = fegetexcept() > 0;
    feholdexcept(&callers->floating_point);
    if (__msan_scoped_disable_interceptor_checks) __msan_scoped_disable_interceptor_checks();
}

void gsy_clingo_leave(const gsy_callers_environment *callers) {
    if (__msan_scoped_enable_interceptor_checks) __msan_scoped_enable_interceptor_checks();
    fesetenv(&callers->floating_point);
}

void gsy_clingo_call_back(const gsy_callers_environment *callers) {
    if (callers->traps) fesetenv(&callers->floating_point);
}

void gsy_clingo_resume(const gsy_callers_environment *callers) {
    if (callers->traps) fedisableexcept(FE_ALL_EXCEPT);
}

void gsy_clingo_wrote(const void *start, size_t size) {
    if (__msan_unpoison) __msan_unpoison(start, size);
}
