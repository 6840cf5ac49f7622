/* The blocks in which power may go and calls may fail, and their fault points. */
#include "disk/calls.h"
#include "world/process.h"

enum { STOPS = GSY_DISK_POWER_ | GSY_DISK_KILL_ };

/* std::uncaught_exception(), in a program that has C++. */
__attribute__((weak)) bool gsy_is_unwinding(void) __asm__("_ZSt18uncaught_exceptionv");

static const struct {
    const char *kind, *effect;
    int error;
} disk_fault_forms[] = {{"disk EIO", "fails with EIO", EIO},
                        {"disk ENOSPC", "runs out of space", ENOSPC},
                        {"disk EINTR", "fails with EINTR", EINTR},
                        {"disk short read", "is cut short", 0},
                        {"disk short write", "is cut short", 0},
                        {"disk failed sync", "fails with EIO, and drops what it was to save", EIO}};

/* ---- Steps */

static bool is_case_thread(void) { return pthread_equal(pthread_self(), gsy_the_disk.t->thread); }

/* A background thread cannot look at the tape, which the case's thread may be writing. */
static void follow_step(bool may_ask) {
    gsy_disk_state *disk = &gsy_the_disk;
    if (!may_ask && !is_case_thread() && !gsy_own_step &&
        !gsy_has_controlled_threads(disk->t->test))
        return;
    gsy_step_number step = gsy_current_step(disk->t);
    if (step.own != disk->step.own) {
        disk->changes[0] = disk->changes[1] = 0;
        disk->filled = NULL;
    }
    disk->step = step;
}

void gsy_follow_disk_step(void) { follow_step(true); }

/* Other threads are counted apart, so that their timing does not renumber the case's changes. */
void gsy_begin_change(void) {
    gsy_disk_state *disk = &gsy_the_disk;
    gsy_change *change = &disk->volume.next_change;
    follow_step(false);
    change->origin.thread = !is_case_thread();
    change->origin.step = disk->step.own;
    change->origin.planned_step = disk->step.planned;
    change->origin.point = ++disk->changes[change->origin.thread];
    change->origin.note = 0;
    disk->has_changed |= disk->t->record.place.activity != GSY_IN_SETUP;
}

/* A ticket is good until the case, or any part of it, is left early. */
static unsigned open_risks(void) {
    gsy_disk_state *disk = &gsy_the_disk;
    unsigned risks = 0;
    if (!disk->block_count || disk->condition) return 0;
    follow_step(false);
    for (const gsy_disk_block_ *block = disk->blocks; block < disk->blocks + disk->block_count;
         block++)
        if (block->ticket == disk->t->exits + 1 && block->step == disk->step.own)
            risks |= block->risks;
    return risks;
}

/* ---- Points */

bool gsy_may_meet_disk_faults(void) { return open_risks() & GSY_DISK_ANY_FAULT; }

void gsy_stop_disk(gsy_disk_condition condition) {
    gsy_disk_state *disk = &gsy_the_disk;
    disk->condition = condition;
    disk->stopped_in_step = disk->step.own;
    disk->volume.next_change.is_late = true;
}

static bool meets_stop(unsigned risks, const char *kind, const char *line) {
    gsy_disk_state *disk = &gsy_the_disk;
    if (!risks || !gsy_meet_point(disk->t, disk->step, (gsy_point_kind){kind, 0, false}))
        return false;
    gsy_collect_stores(NULL);
    gsy_trace_disk_event(GSY_MARK_EVENT, line);
    return true;
}

void gsy_risk_power(void) {
    unsigned risks = open_risks();
    if (meets_stop(risks & GSY_DISK_POWER_, "power loss", "POWER LOST"))
        gsy_stop_disk(GSY_POWER_IS_OFF);
    else if (meets_stop(risks & GSY_DISK_KILL_, "kill", "PROCESS KILLED"))
        gsy_stop_disk(GSY_PROCESS_IS_DEAD);
}

unsigned gsy_risk_faults(unsigned faults, const char *call, const gsy_entry *entry) {
    gsy_disk_state *disk = &gsy_the_disk;
    faults &= open_risks();
    disk->has_met_faults |= faults != 0;
    for (unsigned i = 0, fault = 1; fault <= faults; i++, fault <<= 1) {
        if (!(faults & fault) || !gsy_meet_point(disk->t, disk->step,
                                                 (gsy_point_kind){disk_fault_forms[i].kind, fault,
                                                                  fault != GSY_DISK_EINTR}))
            continue;
        gsy_trace_disk(GSY_MARK_FAULT, call, entry, " %s", disk_fault_forms[i].effect);
        return fault;
    }
    return 0;
}

long gsy_error_of_fault(unsigned fault) { return -disk_fault_forms[__builtin_ctz(fault)].error; }

unsigned gsy_disk_faults(gsy_case *t) { return gsy_fired_tags(t); }

/* ---- Blocks */

unsigned gsy_disk_check_faults_(gsy_case *t, unsigned faults) {
    if (!faults || faults > GSY_DISK_ANY_FAULT)
        gsy_misuse(t, "GSY_FAILING_DISK_WITH: %#x is not a set of GSY_DISK_ faults", faults);
    return faults;
}

/* Also forgets those that were left early. */
static void remove_block(const gsy_disk_block_ *closed) {
    gsy_disk_state *disk = &gsy_the_disk;
    size_t kept = 0;
    bool reads_may_fail = false;
    for (size_t i = 0; i < disk->block_count; i++) {
        const gsy_disk_block_ *block = &disk->blocks[i];
        if (closed && block->step == closed->step && block->risks == closed->risks) {
            closed = NULL;
        } else if (block->ticket == disk->t->exits + 1) {
            reads_may_fail |= block->risks & GSY_DISK_ANY_FAULT;
            disk->blocks[kept++] = *block;
        }
    }
    disk->block_count = kept;
    gsy_watcher_of_disk->watch(true, reads_may_fail || disk->special_flags & O_DIRECT);
}

bool gsy_is_in_stop_block(void) {
    gsy_disk_state *disk = &gsy_the_disk;
    for (size_t i = 0; i < disk->block_count; i++)
        if (disk->blocks[i].ticket == disk->t->exits + 1 && disk->blocks[i].risks & STOPS)
            return true;
    return false;
}

static void need_calls(gsy_case *t, unsigned risks, bool met) {
    gsy_need(t,
             risks & STOPS
                 ? "the power could never go after a step had changed the disk; keep the "
                   "store in the folder of gsy_disk, and the block in a step"
                 : "no call on the disk could fail; keep the store in the folder of "
                   "gsy_disk, call it within the block, and allow faults that strike its calls",
             met);
}

void gsy_disk_open_(gsy_disk_block_ *opened, gsy_case *t, unsigned risks) {
    gsy_disk_state *disk = &gsy_the_disk;
    gsy_activity activity = t->record.place.activity;
    gsy_check_disk(t);
    if (risks & STOPS && !is_case_thread())
        gsy_misuse(t,
                   "a power loss can abandon a step only on the case's own thread; drop .threads, "
                   "and start the threads or wait for them within the block");
    if (risks & STOPS && activity != GSY_IN_STEP && activity != GSY_IN_BODY) {
        need_calls(t, risks, false);
        opened->t = t;
        return;
    }
    gsy_prepare_points(t);
    gsy_lock_disk();
    follow_step(true);
    remove_block(NULL);
    gsy_disk_block_ block = {t, t->exits + 1, disk->step.own, risks};
    bool fits = disk->block_count < GSY_OPEN_BLOCK_LIMIT;
    if (fits) disk->blocks[disk->block_count++] = block;
    if (risks & STOPS)
        gsy_collect_stores(NULL);
    else
        gsy_watcher_of_disk->watch(true, true);
    gsy_unlock_disk();
    if (!fits) gsy_misuse(t, "more than %d blocks of the disk are open", GSY_OPEN_BLOCK_LIMIT);
    *opened = block;
}

/* Only the outermost block abandons the step, since an inner one may lie in a library's callback.
 * An exception that is leaving the block cannot be overtaken; the case is then discarded. */
void gsy_disk_close_(gsy_disk_block_ *block) {
    gsy_disk_state *disk = &gsy_the_disk;
    gsy_case *t = block->t;
    block->t = NULL;
    if (!t || disk->t != t || block->ticket != t->exits + 1 || gsy_forks != t->forks) return;
    bool stops = block->risks & STOPS, is_unwinding = gsy_is_unwinding && gsy_is_unwinding();
    gsy_lock_disk();
    if (stops && !is_unwinding) gsy_risk_power();
    remove_block(block);
    bool abandons = stops && disk->condition && !disk->is_abandoned && !gsy_is_in_stop_block();
    bool was_used = stops ? disk->has_changed : disk->has_met_faults;
    gsy_unlock_disk();
    need_calls(t, block->risks, was_used);
    if (abandons && !is_unwinding) gsy_cut_power(t);
}
