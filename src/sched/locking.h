/* The steps of taking and releasing a lock of any kind. Some code does little else, so they are
 * inline. */
#ifndef GSY_LOCKING_H
#define GSY_LOCKING_H

#include "sched/layout.h"
#include "sched/order.h"

/* The holds of one lock are in one chain, among few others, in an order that no address affects. */
static inline uint32_t *gsy_chain_of(const void *lock) {
    return &gsy_this_run.hold_chains[(uintptr_t)lock * UINT64_C(0x9e3779b97f4a7c15) >>
                                     (64 - GSY_HOLD_CHAIN_BITS)];
}

static inline uint32_t *gsy_link_to(const gsy_hold *hold) {
    uint32_t *link = gsy_chain_of(hold->lock);
    while (&gsy_this_run.holds[*link - 1] != hold)
        link = &gsy_this_run.holds[*link - 1].next;
    return link;
}

/* No address is left behind, where it would hide a leak from a checker. */
static inline void gsy_remove_hold(gsy_hold *hold) {
    gsy_hold *last = &gsy_this_run.holds[--gsy_this_run.hold_count];
    *gsy_link_to(hold) = hold->next;
    if (hold != last) {
        *gsy_link_to(last) = (uint32_t)(hold - gsy_this_run.holds) + 1;
        *hold = *last;
    }
    last->lock = NULL;
}

/* The earliest, or the next after another. */
static inline gsy_hold *gsy_find_hold(const void *lock, const gsy_hold *after) {
    uint32_t at = after ? after->next : *gsy_chain_of(lock);
    while (at && gsy_this_run.holds[at - 1].lock != lock)
        at = gsy_this_run.holds[at - 1].next;
    return at ? &gsy_this_run.holds[at - 1] : NULL;
}

static inline gsy_hold *gsy_own_hold(const gsy_thread *self, const void *lock) {
    gsy_hold *hold = gsy_find_hold(lock, NULL);
    while (hold && hold->thread != self->number)
        hold = gsy_find_hold(lock, hold);
    return hold;
}

/* The first, unless the lock has been overwritten since: a thread may leave one held in a frame
 * that has returned, or in memory that it has freed. */
static inline gsy_hold *gsy_current_hold(gsy_sync_kind kind, const void *lock) {
    gsy_hold *hold = gsy_find_hold(lock, NULL);
    if (!hold || (hold->kind == kind && gsy_is_marked(kind, lock))) return hold;
    gsy_drop_holds(lock);
    return NULL;
}

/* Passes the point of a call that takes a lock, and gives 0 if the lock admits the thread. */
static inline __attribute__((always_inline)) int gsy_await_lock(gsy_thread *self,
                                                                gsy_sync_kind kind, gsy_event event,
                                                                gsy_ready *admits,
                                                                uint64_t deadline) {
    void *lock = (void *)event.object;
    do {
        if (event.operation == GSY_OP_TRY_LOCK) {
            gsy_point(self, event.operation, lock, event.size, event.site);
            gsy_touch(lock);
            if (!admits(self)) return EBUSY;
        } else if (gsy_await(self, event, &(gsy_wait){admits, deadline, false, false}) !=
                   GSY_WAKE_READY) {
            return ETIMEDOUT;
        }
        /* Even with no mark: the hold's own mark would revive the record of an earlier lock. */
        int error = gsy_check_sync(self, kind, lock);
        if (error) return error;
    } while (gsy_may_be_really_held(kind, lock) && gsy_adopt_real_hold(kind, lock));
    return 0;
}

static inline gsy_hold *gsy_take_lock(gsy_thread *self, gsy_sync_kind kind, void *lock,
                                      bool shared) {
    if (GSY_UNLIKELY(gsy_has_forked)) gsy_check_process_sharing(kind, lock);
    gsy_hold *hold = gsy_add_hold(self, lock, shared, self->next.site);
    hold->kind = (uint8_t)kind;
    gsy_acquire(self, lock);
    if (kind == GSY_SYNC_RWLOCK && !shared) gsy_acquire(self, gsy_readers_of(lock));
    gsy_set_mark(kind, lock, true);
    if (self->number == 0 && gsy_is_inherited(lock)) gsy_mirror_hold(hold);
    return hold;
}

/* NULL unless the thread holds the lock, to the scheduler's knowledge or libc's. */
static inline gsy_hold *gsy_hold_to_release(const gsy_thread *self, gsy_sync_kind kind,
                                            void *lock) {
    gsy_hold *hold = gsy_own_hold(self, lock);
    return hold || !gsy_adopt_real_hold(kind, lock) ? hold : gsy_own_hold(self, lock);
}

/* One level of it. */
static inline void gsy_release_hold(gsy_hold *hold) {
    void *lock = (void *)hold->lock;
    gsy_sync_kind kind = hold->kind;
    bool shared = hold->shared;
    if (GSY_UNLIKELY(gsy_has_forked)) gsy_check_process_sharing(kind, lock);
    if (--hold->depth < hold->real_depth) gsy_unlock_really(hold);
    if (hold->depth) return;
    gsy_release(gsy_self, shared ? gsy_readers_of(lock) : lock);
    gsy_remove_hold(hold);
    if (!shared || !gsy_find_hold(lock, NULL)) gsy_set_mark(kind, lock, false);
}

#endif
