/* Who holds a lock is kept here and not in the lock itself, so an abandoned run leaves every lock
 * free. */
#include "sched/locking.h"

void gsy_reset_locks(void) {
    while (gsy_this_run.hold_count)
        gsy_remove_hold(gsy_this_run.holds);
    gsy_forget_destroyed();
    gsy_has_forked = false;
}

const gsy_hold *gsy_next_hold(const void *lock, const gsy_hold *after) {
    return gsy_find_hold(lock, after);
}

bool gsy_lock_is_free(const gsy_thread *thread) {
    return !gsy_find_hold(thread->next.object, NULL);
}

gsy_hold *gsy_add_hold(gsy_thread *self, const void *lock, bool shared, const void *site) {
    gsy_hold *hold = gsy_own_hold(self, lock);
    if (hold) {
        hold->depth++;
        return hold;
    }
    if (gsy_this_run.hold_count == gsy_this_run.hold_capacity)
        GSY_RESERVE(gsy_this_run.holds, gsy_this_run.hold_capacity, gsy_this_run.hold_count + 1);
    hold = &gsy_this_run.holds[gsy_this_run.hold_count++];
    *hold = (gsy_hold){lock, site, self->number, .depth = 1, .shared = shared};
    uint32_t *link = gsy_chain_of(lock);
    while (*link)
        link = &gsy_this_run.holds[*link - 1].next;
    *link = (uint32_t)gsy_this_run.hold_count;
    return hold;
}

void gsy_drop_holds(const void *lock) {
    for (gsy_hold *hold; (hold = gsy_find_hold(lock, NULL));)
        gsy_remove_hold(hold);
}

/* A mark without a hold shows that the scheduler freed the lock, after a failure or at the end of
 * an earlier run, while the program still counts it as held. */
void gsy_unlock_unheld(const gsy_thread *self, gsy_sync_kind kind, const void *lock) {
    const gsy_hold *hold = gsy_find_hold(lock, NULL);
    if (hold)
        gsy_raise_bad_call("thread %u unlocked %s that thread %u holds", self->number,
                           gsy_name_of_sync(kind), hold->thread);
    if (!gsy_is_marked(kind, lock) && !gsy_is_inherited(lock))
        gsy_raise_bad_call("thread %u unlocked %s that no thread holds", self->number,
                           gsy_name_of_sync(kind));
}
