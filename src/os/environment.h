/* Keeping the engine and the program that it is linked into out of each other's way. The program
 * may trap floating-point exceptions, round in another way, or be built with MemorySanitizer, which
 * does not see what the engine writes. */
#ifndef GSY_ENVIRONMENT_H
#define GSY_ENVIRONMENT_H

#include "base/base.h"

/* The functions of <fenv.h> are in libm, which the library does not link. */
typedef struct {
    uint64_t control, status;
} gsy_float_state;

#if defined(__x86_64__)
/* The control word is the x87's, and the status is all of MXCSR. */
#define GSY_DEFAULT_FLOAT_STATE ((gsy_float_state){0x37f, 0x1f80})
static inline gsy_float_state gsy_swap_float_state(gsy_float_state next) {
    uint16_t control, next_control = (uint16_t)next.control;
    uint32_t status, next_status = (uint32_t)next.status;
    __asm__ volatile("fnstcw %0; stmxcsr %1; ldmxcsr %2"
                     : "=m"(control), "=m"(status)
                     : "m"(next_status)
                     : "memory");
    if (control != next_control) __asm__ volatile("fnclex; fldcw %0" : : "m"(next_control));
    return (gsy_float_state){control, status};
}
#elif defined(__aarch64__)
#define GSY_DEFAULT_FLOAT_STATE ((gsy_float_state){0, 0})
static inline gsy_float_state gsy_swap_float_state(gsy_float_state next) {
    gsy_float_state state;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, %2; msr fpsr, %3"
                     : "=&r"(state.control), "=&r"(state.status)
                     : "r"(next.control), "r"(next.status)
                     : "memory");
    return state;
}
#else
#define GSY_DEFAULT_FLOAT_STATE ((gsy_float_state){0, 0})
static inline gsy_float_state gsy_swap_float_state(gsy_float_state next) { return next; }
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __msan_unpoison(const volatile void *memory, size_t size);
__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);
__attribute__((weak)) void __msan_scoped_enable_interceptor_checks(void);
/* NOLINTEND(bugprone-reserved-identifier) */

/* For what the engine writes into memory that the program will read. */
static inline void gsy_mark_initialised(const void *memory, size_t size) {
    if (GSY_UNLIKELY(__msan_unpoison)) __msan_unpoison(memory, size);
}

/* Between these two, arithmetic is the default kind and leaves no flag. A compiler may move
 * arithmetic past them, so keep it in a function that is not inlined. */
static inline gsy_float_state gsy_enter_engine(void) {
    if (GSY_UNLIKELY(__msan_scoped_disable_interceptor_checks))
        __msan_scoped_disable_interceptor_checks();
    return gsy_swap_float_state(GSY_DEFAULT_FLOAT_STATE);
}

static inline void gsy_leave_engine(gsy_float_state program) {
    gsy_swap_float_state(program);
    if (GSY_UNLIKELY(__msan_scoped_enable_interceptor_checks))
        __msan_scoped_enable_interceptor_checks();
}

#endif
