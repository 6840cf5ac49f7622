/* Mutexes of every type and protocol. */
#include "sched/locking.h"

/* Thread 0 stands for the process, and so outlasts the others. */
static bool has_holder_ended(const gsy_hold *hold) {
    for (size_t i = 0; i < gsy_this_run.live.count; i++)
        if (gsy_this_run.live.at[i]->number == hold->thread) return false;
    return hold->thread != 0;
}

static bool mutex_admits(const gsy_thread *thread) {
    const gsy_hold *hold = gsy_find_hold(thread->next.object, NULL);
    if (!hold) return true;
    return hold->thread == thread->number ? hold->recursive
                                          : hold->robust && has_holder_ended(hold);
}

static int type_of_mutex(const pthread_mutex_t *mutex) {
    return gsy_mutex_traits(mutex) & GSY_MUTEX_TYPE;
}

/* Only a real-time thread has a priority that can be raised. */
static bool can_reach_ceiling(const gsy_thread *self, const pthread_mutex_t *mutex) {
    int policy, ceiling;
    struct sched_param own;
    return !pthread_mutex_getprioceiling(mutex, &ceiling) &&
           !pthread_getschedparam(self->carrier->handle, &policy, &own) && own.sched_priority > 0 &&
           own.sched_priority <= ceiling;
}

/* The last test is libc's: only its simplest mutexes answer a try with EBUSY. */
static bool detects_relocking(const pthread_mutex_t *mutex, gsy_operation operation) {
    return type_of_mutex(mutex) == PTHREAD_MUTEX_ERRORCHECK &&
           (operation != GSY_OP_TRY_LOCK ||
            gsy_mutex_traits(mutex) & (GSY_MUTEX_ROBUST | GSY_MUTEX_INHERITS | GSY_MUTEX_PROTECTS));
}

static int acquire_mutex(gsy_thread *self, gsy_operation operation, pthread_mutex_t *mutex,
                         uint64_t deadline, const void *site) {
    gsy_hold *hold = gsy_current_hold(GSY_SYNC_MUTEX, mutex);
    if (hold && hold->thread == self->number && detects_relocking(mutex, operation)) return EDEADLK;
    int error = gsy_await_lock(self, GSY_SYNC_MUTEX,
                               (gsy_event){operation, sizeof(pthread_mutex_t), mutex, site},
                               mutex_admits, deadline);
    if (error) return error;
    int traits = gsy_mutex_traits(mutex);
    if (traits & GSY_MUTEX_PROTECTS && !can_reach_ceiling(self, mutex)) return EINVAL;
    bool orphaned =
        traits & GSY_MUTEX_ROBUST && gsy_find_hold(mutex, NULL) && !gsy_own_hold(self, mutex);
    if (orphaned) {
        gsy_drop_holds(mutex);
        gsy_hide_past(self);
    }
    hold = gsy_take_lock(self, GSY_SYNC_MUTEX, mutex, false);
    gsy_note_mutex_traits(hold, traits);
    hold->inconsistent |= orphaned;
    return orphaned ? EOWNERDEAD : 0;
}

/* A deadline is looked at only if there is a need to wait. */
int gsy_lock_mutex(gsy_thread *self, pthread_mutex_t *mutex, uint64_t deadline, const void *site) {
    bool is_bad = deadline == GSY_BAD_DEADLINE;
    int error = acquire_mutex(self, GSY_OP_LOCK, mutex, is_bad ? 0 : deadline, site);
    return is_bad && error == ETIMEDOUT ? EINVAL : error;
}

int gsy_try_mutex(gsy_thread *self, pthread_mutex_t *mutex, const void *site) {
    return acquire_mutex(self, GSY_OP_TRY_LOCK, mutex, 0, site);
}

int gsy_unlock_mutex(gsy_thread *self, pthread_mutex_t *mutex, const void *site) {
    gsy_point(self, GSY_OP_UNLOCK, mutex, sizeof(pthread_mutex_t), site);
    gsy_hold *hold = gsy_hold_to_release(self, GSY_SYNC_MUTEX, mutex);
    if (hold) {
        bool is_lost = hold->inconsistent && hold->depth == 1;
        gsy_release_hold(hold);
        if (is_lost) gsy_make_unrecoverable(mutex);
        return 0;
    }
    gsy_check_sync(self, GSY_SYNC_MUTEX, mutex);
    int type = type_of_mutex(mutex);
    if (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK ||
        gsy_mutex_traits(mutex) & GSY_MUTEX_ROBUST)
        return EPERM;
    gsy_unlock_unheld(self, GSY_SYNC_MUTEX, mutex);
    return 0;
}

bool gsy_mutex_is_busy(const pthread_mutex_t *mutex) {
    if (gsy_mutex_traits(mutex) & GSY_MUTEX_ROBUST) return false;
    for (size_t i = 0; i < gsy_this_run.live.count; i++) {
        const gsy_thread *thread = gsy_this_run.live.at[i];
        if (thread->wait && thread->lent_mutex == ~(uintptr_t)mutex) return true;
    }
    return gsy_current_hold(GSY_SYNC_MUTEX, mutex) != NULL;
}

int gsy_repair_mutex(const pthread_mutex_t *mutex) {
    gsy_hold *hold = gsy_current_hold(GSY_SYNC_MUTEX, mutex);
    if (!hold || !hold->inconsistent) return EINVAL;
    hold->inconsistent = false;
    return 0;
}

/* libc takes the mutex for a moment. */
int gsy_change_ceiling(gsy_thread *self, pthread_mutex_t *mutex, int ceiling, int *before,
                       const void *site) {
    if (gsy_mutex_traits(mutex) & GSY_MUTEX_PROTECTS) {
        if (gsy_own_hold(self, mutex) && detects_relocking(mutex, GSY_OP_LOCK)) return EDEADLK;
        gsy_await_lock(self, GSY_SYNC_MUTEX,
                       (gsy_event){GSY_OP_LOCK, sizeof(pthread_mutex_t), mutex, site}, mutex_admits,
                       GSY_NEVER);
    }
    return GSY_ORIGINAL(pthread_mutex_setprioceiling)(mutex, ceiling, before);
}
