/* C11's threads. libc builds them on its own pthreads, with the same types, by calls that cannot be
 * stood in for. */
#include "sched/thread.h"

#include <threads.h>

const char gsy_c11_linked;

static int c11_status(int error) {
    switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ETIMEDOUT: return thrd_timedout;
    case ENOMEM: return thrd_nomem;
    default: return thrd_error;
    }
}

GSY_STAND_IN int thrd_create(thrd_t *handle, thrd_start_t function, void *argument) {
    if (!gsy_self) return GSY_ORIGINAL(thrd_create)(handle, function, argument);
    return c11_status(
        gsy_create_thread(gsy_self, handle, NULL, NULL, function, argument, GSY_CALLER));
}

GSY_STAND_IN int thrd_join(thrd_t handle, int *result) {
    if (!gsy_self) return GSY_ORIGINAL(thrd_join)(handle, result);
    void *value = NULL;
    int error = gsy_join_thread(gsy_self, handle, &value, GSY_NEVER, GSY_CALLER);
    if (result) *result = (int)(intptr_t)value;
    return c11_status(error);
}

GSY_STAND_IN int thrd_detach(thrd_t handle) {
    if (!gsy_self) return GSY_ORIGINAL(thrd_detach)(handle);
    return c11_status(pthread_detach(handle));
}

GSY_STAND_IN void thrd_exit(int result) {
    pthread_exit((void *)(intptr_t)result); // NOLINT(performance-no-int-to-ptr): as libc does
}

GSY_STAND_IN int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
    if (!gsy_self) return GSY_ORIGINAL(thrd_sleep)(duration, remaining);
    return gsy_sleep_for(gsy_self, duration, GSY_CALLER) ? -2 : 0;
}

GSY_STAND_IN void thrd_yield(void) {
    if (gsy_self)
        gsy_point(gsy_self, GSY_OP_YIELD, NULL, 0, GSY_CALLER);
    else
        GSY_ORIGINAL(thrd_yield)();
}

GSY_STAND_IN int mtx_init(mtx_t *mutex, int type) {
    if (gsy_self) gsy_drop_holds(mutex);
    return GSY_ORIGINAL(mtx_init)(mutex, type);
}

GSY_STAND_IN int mtx_lock(mtx_t *mutex) {
    if (!gsy_self) return GSY_ORIGINAL(mtx_lock)(mutex);
    return c11_status(gsy_lock_mutex(gsy_self, (pthread_mutex_t *)mutex, GSY_NEVER, GSY_CALLER));
}

GSY_STAND_IN int mtx_timedlock(mtx_t *restrict mutex, const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(mtx_timedlock)(mutex, time);
    uint64_t deadline;
    if (!gsy_deadline_at(CLOCK_REALTIME, time, &deadline)) return thrd_error;
    return c11_status(gsy_lock_mutex(gsy_self, (pthread_mutex_t *)mutex, deadline, GSY_CALLER));
}

GSY_STAND_IN int mtx_trylock(mtx_t *mutex) {
    if (!gsy_self) return GSY_ORIGINAL(mtx_trylock)(mutex);
    return c11_status(gsy_try_mutex(gsy_self, (pthread_mutex_t *)mutex, GSY_CALLER));
}

GSY_STAND_IN int mtx_unlock(mtx_t *mutex) {
    if (!gsy_self) return GSY_ORIGINAL(mtx_unlock)(mutex);
    return c11_status(gsy_unlock_mutex(gsy_self, (pthread_mutex_t *)mutex, GSY_CALLER));
}

GSY_STAND_IN int cnd_wait(cnd_t *condition, mtx_t *mutex) {
    if (!gsy_self) return GSY_ORIGINAL(cnd_wait)(condition, mutex);
    return c11_status(gsy_wait_condition(gsy_self, (pthread_cond_t *)condition,
                                         (pthread_mutex_t *)mutex, GSY_NEVER, GSY_CALLER));
}

GSY_STAND_IN int cnd_timedwait(cnd_t *restrict condition, mtx_t *restrict mutex,
                               const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(cnd_timedwait)(condition, mutex, time);
    uint64_t deadline;
    if (!gsy_deadline_at(CLOCK_REALTIME, time, &deadline)) return thrd_error;
    return c11_status(gsy_wait_condition(gsy_self, (pthread_cond_t *)condition,
                                         (pthread_mutex_t *)mutex, deadline, GSY_CALLER));
}

GSY_STAND_IN int cnd_signal(cnd_t *condition) {
    if (!gsy_self) return GSY_ORIGINAL(cnd_signal)(condition);
    gsy_signal_condition(gsy_self, (pthread_cond_t *)condition, false, GSY_CALLER);
    return thrd_success;
}

GSY_STAND_IN int cnd_broadcast(cnd_t *condition) {
    if (!gsy_self) return GSY_ORIGINAL(cnd_broadcast)(condition);
    gsy_signal_condition(gsy_self, (pthread_cond_t *)condition, true, GSY_CALLER);
    return thrd_success;
}

GSY_STAND_IN void call_once(once_flag *once, void (*function)(void)) {
    if (gsy_self)
        gsy_run_once(gsy_self, (pthread_once_t *)once, function, GSY_CALLER);
    else
        GSY_ORIGINAL(call_once)(once, function);
}

GSY_STAND_IN int tss_create(tss_t *key, tss_dtor_t destroy) {
    return c11_status(pthread_key_create(key, destroy));
}

GSY_STAND_IN int tss_set(tss_t key, void *value) {
    return c11_status(pthread_setspecific(key, value));
}
