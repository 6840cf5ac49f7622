/* Semaphores, whose count stays libc's, and barriers. */
#include "sched/thread.h"

#include <string.h>

const char gsy_semaphores_linked;

static bool semaphore_is_positive(const gsy_thread *thread) {
    int value = 0;
    GSY_ORIGINAL(sem_getvalue)((sem_t *)thread->next.object, &value);
    return value > 0;
}

static int take_semaphore(sem_t *semaphore, clockid_t clock, const struct timespec *time,
                          const void *site) {
    gsy_thread *self = gsy_self;
    uint64_t deadline = GSY_NEVER;
    if (time && !gsy_deadline_at(clock, time, &deadline)) return gsy_as_errno(EINVAL);
    gsy_wake wake = gsy_await(self, (gsy_event){GSY_OP_TAKE, sizeof *semaphore, semaphore, site},
                              &(gsy_wait){semaphore_is_positive, deadline, .cancellable = true});
    gsy_test_cancel(self);
    return wake == GSY_WAKE_READY ? GSY_ORIGINAL(sem_trywait)(semaphore) : gsy_as_errno(ETIMEDOUT);
}

GSY_STAND_IN int sem_wait(sem_t *semaphore) {
    if (!gsy_self) return GSY_ORIGINAL(sem_wait)(semaphore);
    return take_semaphore(semaphore, CLOCK_REALTIME, NULL, GSY_CALLER);
}

GSY_STAND_IN int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(sem_timedwait)(semaphore, time);
    return take_semaphore(semaphore, CLOCK_REALTIME, time, GSY_CALLER);
}

GSY_STAND_IN int sem_clockwait(sem_t *restrict semaphore, clockid_t clock,
                               const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(sem_clockwait)(semaphore, clock, time);
    return take_semaphore(semaphore, clock, time, GSY_CALLER);
}

GSY_STAND_IN int sem_trywait(sem_t *semaphore) {
    if (gsy_self) gsy_point(gsy_self, GSY_OP_TAKE, semaphore, sizeof *semaphore, GSY_CALLER);
    return GSY_ORIGINAL(sem_trywait)(semaphore);
}

GSY_STAND_IN int sem_post(sem_t *semaphore) {
    if (gsy_self) gsy_point(gsy_self, GSY_OP_POST, semaphore, sizeof *semaphore, GSY_CALLER);
    return GSY_ORIGINAL(sem_post)(semaphore);
}

GSY_STAND_IN int sem_getvalue(sem_t *restrict semaphore, int *restrict value) {
    if (gsy_self) gsy_point(gsy_self, GSY_OP_LOAD, semaphore, sizeof(int), GSY_CALLER);
    return GSY_ORIGINAL(sem_getvalue)(semaphore, value);
}

/* libc has no call that tells. It keeps the count after the arrivals and the round. */
static unsigned barrier_size(const pthread_barrier_t *barrier) {
    unsigned words[3];
    memcpy(words, barrier, sizeof words);
    return words[2];
}

static bool barrier_has_opened(const gsy_thread *thread) { return thread->woken; }

static bool stands_at_barrier(const gsy_thread *thread, const pthread_barrier_t *barrier) {
    return thread->wait && thread->next.object == barrier && !thread->woken;
}

GSY_STAND_IN int pthread_barrier_wait(pthread_barrier_t *barrier) {
    gsy_thread *self = gsy_self;
    if (!self) return GSY_ORIGINAL(pthread_barrier_wait)(barrier);
    gsy_point(self, GSY_OP_BARRIER, barrier, sizeof *barrier, GSY_CALLER);
    unsigned arrived = 1;
    for (size_t i = 0; i < gsy_live.count; i++)
        arrived += stands_at_barrier(gsy_live.at[i], barrier);
    bool last = arrived >= barrier_size(barrier);
    for (size_t i = 0; last && i < gsy_live.count; i++)
        if (stands_at_barrier(gsy_live.at[i], barrier)) gsy_live.at[i]->woken = true;
    /* The last to come passes this point too, so that every thread counts the same points. */
    self->woken = last;
    gsy_await(self, (gsy_event){GSY_OP_BARRIER, 0, barrier, GSY_CALLER},
              &(gsy_wait){barrier_has_opened, GSY_NEVER, false, false});
    return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
