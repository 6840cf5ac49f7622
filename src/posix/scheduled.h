/* Stand-ins for the calls that the scheduler takes over. */
#ifndef GSY_SCHEDULED_H
#define GSY_SCHEDULED_H

#include "posix/stand_in.h"
#include "sched/lifecycle.h"
#include "sched/memory.h"
#include "sched/order.h"
#include "sched/sync.h"

// NOLINTNEXTLINE(readability-redundant-declaration): a faster access, for a static library
extern _Thread_local volatile unsigned gsy_in_engine __attribute__((tls_model("initial-exec")));

/* The calling thread, or NULL if its call of libc is to pass straight through. What a compiler adds
 * to instrumented code asks gsy_self alone: the engine gets there only by calling such code, whose
 * spinlock may be held by a thread that has been switched out. */
static inline gsy_thread *gsy_scheduled_caller(void) { return gsy_in_engine ? NULL : gsy_self; }

/* Defines a stand-in. In a scheduled thread, if `condition` holds, it gives `result`. Both may use
 * `self`, the thread, and `site`, the return address. Otherwise it calls the original. */
#define GSY_SCHEDULED_IF(condition, type, name, parameters, arguments, result) \
    GSY_STAND_IN type name parameters {                                        \
        gsy_thread *self = gsy_scheduled_caller();                             \
        const void *site GSY_UNUSED_ = GSY_CALLER;                             \
        if (!self || !(condition)) return GSY_ORIGINAL(name) arguments;        \
        self->call = #name;                                                    \
        return (result);                                                       \
    }
#define GSY_SCHEDULED(...) GSY_SCHEDULED_IF(true, __VA_ARGS__)
#define GSY_SCHEDULED_VOID(name, parameters, arguments, action) \
    GSY_STAND_IN void name parameters {                         \
        gsy_thread *self = gsy_scheduled_caller();              \
        const void *site GSY_UNUSED_ = GSY_CALLER;              \
        self ? (void)(action) : GSY_ORIGINAL(name) arguments;   \
    }

/* For a call that initialises `object`, such as a lock. */
#define GSY_INITIALISER(name, parameters, object, ...)        \
    GSY_STAND_IN int name parameters {                        \
        if (gsy_self) gsy_renew_sync((const void *)(object)); \
        return GSY_ORIGINAL(name)(object, __VA_ARGS__);       \
    }

/* When the allocator locks or reads the clock depends on all earlier cases, and it must not be
 * switched out half way, so those calls go to libc. */
static inline bool gsy_is_allocator(const void *site) {
    return gsy_is_in_module(&gsy_all_runs.allocator, site);
}

/* libc refuses to time a lock, a wait or a join by any other, before it does anything else. */
static inline bool gsy_is_wait_clock(clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
}

/* For the calls that return -1 and set errno. */
static inline int gsy_as_errno(int error) {
    if (error) errno = error;
    return error ? -1 : 0;
}

/* ---- allocator.c */

void gsy_follow_later_allocations(void); /* of modules that were loaded after the program */

/* ---- threads.c */

size_t gsy_hash_for_cpp(const void *bytes, size_t size,
                        size_t seed) __asm__("_ZSt11_Hash_bytesPKvmm");

/* ---- time.c. Each gives GSY_BAD_DEADLINE for an invalid clock or time. */

uint64_t gsy_deadline_at(clockid_t clock, const struct timespec *time);
uint64_t gsy_deadline_if_any(clockid_t clock, const struct timespec *time); /* NULL is never */
uint64_t gsy_deadline_in(const struct timespec *duration);
uint64_t gsy_deadline_in_if_any(const struct timespec *duration);
uint64_t gsy_deadline_in_timeval(const struct timeval *duration);
struct timespec gsy_time_until(uint64_t deadline);
bool gsy_can_sleep_on(clockid_t clock);

/* Returns 0 or an errno. After a signal, `left` has the rest of the time, unless it is NULL. */
int gsy_sleep(gsy_thread *self, uint64_t deadline, struct timespec *left, const void *site);

/* ---- locks.c */

uint64_t gsy_mutex_deadline(const pthread_mutex_t *mutex, clockid_t clock,
                            const struct timespec *time);

#endif
