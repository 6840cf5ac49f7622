/* Mutexes, spinlocks and rwlocks. Who holds one is kept here and not in the lock itself, so an
 * abandoned run leaves every lock free. */
#include "sched/thread.h"

static gsy_hold *lock_holds;
static size_t hold_count, hold_capacity;

/* No address is left behind, where it would hide a leak from a checker. */
static void remove_hold(gsy_hold *hold) {
    *hold = lock_holds[--hold_count];
    lock_holds[hold_count].lock = NULL;
}

void gsy_reset_locks(void) {
    while (hold_count)
        remove_hold(lock_holds);
}

const gsy_hold *gsy_next_hold(const void *lock, const gsy_hold *after) {
    for (size_t i = after ? (size_t)(after - lock_holds) + 1 : 0; i < hold_count; i++)
        if (lock_holds[i].lock == lock) return &lock_holds[i];
    return NULL;
}

static gsy_hold *own_hold(const gsy_thread *self, const void *lock) {
    for (size_t i = hold_count; i-- > 0;)
        if (lock_holds[i].lock == lock && lock_holds[i].thread == self->number)
            return &lock_holds[i];
    return NULL;
}

bool gsy_lock_is_free(const gsy_thread *thread) {
    return !gsy_next_hold(thread->next.object, NULL);
}

void gsy_add_hold(gsy_thread *self, const void *lock, bool shared, const void *site) {
    gsy_hold *hold = own_hold(self, lock);
    if (hold) {
        hold->depth++;
        return;
    }
    if (hold_count == hold_capacity) GSY_RESERVE(lock_holds, hold_capacity, hold_count + 1);
    lock_holds[hold_count++] = (gsy_hold){lock, site, self->number, 1, shared};
}

void gsy_drop_holds(const void *lock) {
    for (size_t i = hold_count; i-- > 0;)
        if (lock_holds[i].lock == lock) remove_hold(&lock_holds[i]);
}

static bool release_hold(const gsy_thread *self, const void *lock) {
    gsy_hold *hold = own_hold(self, lock);
    if (hold && --hold->depth == 0) remove_hold(hold);
    return hold != NULL;
}

static int acquire_lock(gsy_thread *self, gsy_event event, gsy_ready *ready, uint64_t deadline) {
    if (gsy_await(self, event, &(gsy_wait){ready, deadline, false, false}) != GSY_WAKE_READY)
        return ETIMEDOUT;
    gsy_add_hold(self, event.object, event.operation == GSY_OP_READ_LOCK, event.site);
    return 0;
}

static int try_lock(gsy_thread *self, const void *lock, size_t size, gsy_ready *ready, bool shared,
                    const void *site) {
    gsy_point(self, GSY_OP_TRY_LOCK, lock, size, site);
    gsy_touch(lock);
    if (!ready(self)) return EBUSY;
    gsy_add_hold(self, lock, shared, site);
    return 0;
}

/* ---- Mutexes */

/* libc has no call that tells, and a static initialiser makes no call to watch. */
static int mutex_type(const pthread_mutex_t *mutex) { return mutex->__data.__kind & 3; }

static bool mutex_admits(const gsy_thread *thread) {
    const gsy_hold *hold = gsy_next_hold(thread->next.object, NULL);
    return !hold ||
           (hold->thread == thread->number && mutex_type(hold->lock) == PTHREAD_MUTEX_RECURSIVE);
}

int gsy_lock_mutex(gsy_thread *self, pthread_mutex_t *mutex, uint64_t deadline, const void *site) {
    if (own_hold(self, mutex) && mutex_type(mutex) == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
    return acquire_lock(self, (gsy_event){GSY_OP_LOCK, sizeof(pthread_mutex_t), mutex, site},
                        mutex_admits, deadline);
}

int gsy_try_mutex(gsy_thread *self, pthread_mutex_t *mutex, const void *site) {
    return try_lock(self, mutex, sizeof(pthread_mutex_t), mutex_admits, false, site);
}

int gsy_unlock_mutex(gsy_thread *self, pthread_mutex_t *mutex, const void *site) {
    gsy_point(self, GSY_OP_UNLOCK, mutex, sizeof(pthread_mutex_t), site);
    if (release_hold(self, mutex)) return 0;
    int type = mutex_type(mutex);
    if (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK) return EPERM;
    gsy_drop_holds(mutex); /* as libc does, whoever holds it */
    return 0;
}

GSY_STAND_IN int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    if (gsy_self) gsy_drop_holds(mutex);
    return GSY_ORIGINAL(pthread_mutex_init)(mutex, attributes);
}

GSY_STAND_IN int pthread_mutex_destroy(pthread_mutex_t *mutex) {
    if (gsy_self && gsy_next_hold(mutex, NULL)) return EBUSY;
    return GSY_ORIGINAL(pthread_mutex_destroy)(mutex);
}

GSY_STAND_IN int pthread_mutex_lock(pthread_mutex_t *mutex) {
    if (!gsy_caller_at(GSY_CALLER)) return GSY_ORIGINAL(pthread_mutex_lock)(mutex);
    return gsy_lock_mutex(gsy_self, mutex, GSY_NEVER, GSY_CALLER);
}

static int lock_mutex_by_clock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *time,
                               const void *site) {
    uint64_t deadline;
    if (!gsy_deadline_at(clock, time, &deadline)) return EINVAL;
    return gsy_lock_mutex(gsy_self, mutex, deadline, site);
}

GSY_STAND_IN int pthread_mutex_timedlock(pthread_mutex_t *restrict mutex,
                                         const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_mutex_timedlock)(mutex, time);
    return lock_mutex_by_clock(mutex, CLOCK_REALTIME, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_mutex_clocklock(pthread_mutex_t *restrict mutex, clockid_t clock,
                                         const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_mutex_clocklock)(mutex, clock, time);
    return lock_mutex_by_clock(mutex, clock, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_mutex_trylock(pthread_mutex_t *mutex) {
    if (!gsy_caller_at(GSY_CALLER)) return GSY_ORIGINAL(pthread_mutex_trylock)(mutex);
    return gsy_try_mutex(gsy_self, mutex, GSY_CALLER);
}

GSY_STAND_IN int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    if (!gsy_caller_at(GSY_CALLER)) return GSY_ORIGINAL(pthread_mutex_unlock)(mutex);
    return gsy_unlock_mutex(gsy_self, mutex, GSY_CALLER);
}

/* ---- Spinlocks, which wait like mutexes */

GSY_STAND_IN int pthread_spin_init(pthread_spinlock_t *lock, int shared) {
    if (gsy_self) gsy_drop_holds((const void *)lock);
    return GSY_ORIGINAL(pthread_spin_init)(lock, shared);
}

GSY_STAND_IN int pthread_spin_lock(pthread_spinlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_spin_lock)(lock);
    gsy_event event = {GSY_OP_SPIN_LOCK, sizeof *lock, (const void *)lock, GSY_CALLER};
    return acquire_lock(gsy_self, event, gsy_lock_is_free, GSY_NEVER);
}

GSY_STAND_IN int pthread_spin_trylock(pthread_spinlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_spin_trylock)(lock);
    return try_lock(gsy_self, (const void *)lock, sizeof *lock, gsy_lock_is_free, false,
                    GSY_CALLER);
}

GSY_STAND_IN int pthread_spin_unlock(pthread_spinlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_spin_unlock)(lock);
    gsy_point(gsy_self, GSY_OP_UNLOCK, (const void *)lock, sizeof *lock, GSY_CALLER);
    gsy_drop_holds((const void *)lock);
    return 0;
}

/* ---- Rwlocks */

static bool prefers_writers(const pthread_rwlock_t *lock) {
    return lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
}

static bool rwlock_admits_reader(const gsy_thread *thread) {
    const pthread_rwlock_t *lock = thread->next.object;
    const gsy_hold *hold = gsy_next_hold(lock, NULL);
    if (!hold || !hold->shared) return !hold;
    for (size_t i = 0; prefers_writers(lock) && i < gsy_live.count; i++) {
        const gsy_thread *other = gsy_live.at[i];
        if (other->wait && other->next.object == lock && other->next.operation == GSY_OP_WRITE_LOCK)
            return false;
    }
    return true;
}

static int lock_rwlock(pthread_rwlock_t *lock, gsy_operation operation, clockid_t clock,
                       const struct timespec *time, const void *site) {
    gsy_thread *self = gsy_self;
    uint64_t deadline = GSY_NEVER;
    if (time && !gsy_deadline_at(clock, time, &deadline)) return EINVAL;
    const gsy_hold *hold = own_hold(self, lock);
    if (hold && !hold->shared) return EDEADLK;
    bool writes = operation == GSY_OP_WRITE_LOCK;
    /* Joining the queue shuts readers out, so it is a step of its own. */
    if (prefers_writers(lock) && writes) gsy_point(self, operation, lock, sizeof *lock, site);
    return acquire_lock(self, (gsy_event){operation, sizeof *lock, lock, site},
                        writes ? gsy_lock_is_free : rwlock_admits_reader, deadline);
}

GSY_STAND_IN int pthread_rwlock_init(pthread_rwlock_t *restrict lock,
                                     const pthread_rwlockattr_t *restrict attributes) {
    if (gsy_self) gsy_drop_holds(lock);
    return GSY_ORIGINAL(pthread_rwlock_init)(lock, attributes);
}

GSY_STAND_IN int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_rdlock)(lock);
    return lock_rwlock(lock, GSY_OP_READ_LOCK, CLOCK_REALTIME, NULL, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_wrlock)(lock);
    return lock_rwlock(lock, GSY_OP_WRITE_LOCK, CLOCK_REALTIME, NULL, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_timedrdlock(pthread_rwlock_t *restrict lock,
                                            const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_timedrdlock)(lock, time);
    return lock_rwlock(lock, GSY_OP_READ_LOCK, CLOCK_REALTIME, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_timedwrlock(pthread_rwlock_t *restrict lock,
                                            const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_timedwrlock)(lock, time);
    return lock_rwlock(lock, GSY_OP_WRITE_LOCK, CLOCK_REALTIME, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_clockrdlock(pthread_rwlock_t *restrict lock, clockid_t clock,
                                            const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_clockrdlock)(lock, clock, time);
    return lock_rwlock(lock, GSY_OP_READ_LOCK, clock, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_clockwrlock(pthread_rwlock_t *restrict lock, clockid_t clock,
                                            const struct timespec *restrict time) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_clockwrlock)(lock, clock, time);
    return lock_rwlock(lock, GSY_OP_WRITE_LOCK, clock, time, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_tryrdlock)(lock);
    return try_lock(gsy_self, lock, sizeof *lock, rwlock_admits_reader, true, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_trywrlock)(lock);
    return try_lock(gsy_self, lock, sizeof *lock, gsy_lock_is_free, false, GSY_CALLER);
}

GSY_STAND_IN int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
    if (!gsy_self) return GSY_ORIGINAL(pthread_rwlock_unlock)(lock);
    gsy_point(gsy_self, GSY_OP_UNLOCK, lock, sizeof *lock, GSY_CALLER);
    return release_hold(gsy_self, lock) ? 0 : EPERM;
}
