#include "isolate/heap_counter.h"
#include "os/os.h"
#include "sched/descriptors.h"
#include "sched/futex.h"
#include "sched/memory.h"
#include "sched/order.h"
#include "sched/outside.h"
#include "sched/signals.h"
#include "sched/spin.h"
#include "sched/strategy.h"
#include "sched/sync.h"

enum {
    /* A turn is long, and doubles each time one runs out, so that a loop that waits without looking
     * like a spin still lets others run, while real work is seldom cut short. */
    TURN_POINTS_MIN = 1000,
    TURN_POINTS_MAX = 64000,
    LIVELOCK_POINTS = 1 << 20,
    LIVELOCK_INTERVAL = 1 << 16, /* between checks; from the first on, spinners switch seldom */
    LONG_SPIN_TURN = 256,
    /* Threads that outlive the body get one stretch of points, and more while they are at work. */
    DRAIN_POINTS = 20000,
    DRAIN_STRETCHES = 100,
    PROGRESS_INTERVAL = 256,
    YIELD_EFFORT = 16,
    SPIN_EFFORT = 256,
};

gsy_run_state gsy_this_run;
gsy_lasting_state gsy_all_runs;
_Thread_local gsy_thread *gsy_self __attribute__((tls_model("initial-exec")));

bool gsy_schedule_active(void) { return gsy_self != NULL; }
bool gsy_never_ready(const gsy_thread *thread) { return (void)thread, false; }

static GSY_NORETURN_ void leave_schedule(void) {
    gsy_this_run.leaving = true;
    if (gsy_self != gsy_this_run.main) {
        if (gsy_this_run.swaps_masks) gsy_put_mask_away(gsy_self);
        gsy_this_run.back_end->hand_over(gsy_self->carrier, gsy_this_run.main->carrier);
    }
    _longjmp(gsy_this_run.exit, 1);
}

static void end_all_but_main(void) {
    gsy_this_run.result.spoiled |= gsy_this_run.live.count > 1;
    if (gsy_this_run.live.count > 1) gsy_free_standard_streams();
    for (size_t i = 0; i < gsy_this_run.live.count; i++)
        gsy_this_run.live.at[i]->ended = true;
    gsy_order_of_run.is_tracking = false;
    gsy_this_run.live.at[0] = gsy_this_run.main;
    gsy_this_run.live.count = 1;
    gsy_this_run.main->ended = false;
    gsy_this_run.main->wait = NULL;
    gsy_this_run.main->stranded = NULL;
    gsy_this_run.main->barrier = 0;
    gsy_reset_locks();
    gsy_this_run.signal_count = 0;
}

const void *gsy_schedule_halt(void) {
    gsy_thread *self = gsy_self;
    gsy_trap_is_armed = gsy_this_run.traps = false;
    if (!self) return NULL;
    gsy_this_run.main = self;
    gsy_this_run.watched = false;
    end_all_but_main();
    /* An initialiser's own frames lie within that call. */
    return self->next.operation == GSY_OP_ONCE ? NULL : self->next.site;
}

void gsy_schedule_interrupt(void) {
    if (gsy_this_run.main->ended) leave_schedule();
    end_all_but_main();
    if (gsy_self == gsy_this_run.main) return;
    gsy_this_run.interrupted = true;
    leave_schedule();
}

/* Thread 0 has been given control because another thread is leaving. */
static GSY_NORETURN_ GSY_COLD void follow_leaver(void) {
    const gsy_schedule *schedule = gsy_this_run.schedule;
    bool unwinds = gsy_this_run.interrupted && schedule->unwind;
    gsy_this_run.leaving = gsy_this_run.interrupted = false;
    if (unwinds) schedule->unwind(schedule->context);
    leave_schedule();
}

void gsy_raise_error(gsy_thread_error error, const char *message) {
    gsy_in_engine++; /* until the run is left */
    gsy_this_run.schedule->failed(gsy_this_run.schedule->context, error, message);
    leave_schedule();
}

/* ---- Who can run */

/* Any thread can be held up for a moment, and another's timer can run out meanwhile. */
static bool is_due_soon(const gsy_thread *thread) {
    return gsy_is_within_stall(thread->wait->deadline);
}

static bool is_offered(const gsy_thread *thread, bool runnable) {
    bool exact = gsy_this_run.strategy->exact;
    if (runnable) return exact || gsy_this_run.patience || thread->idle_at != gsy_this_run.progress;
    if (!exact && !gsy_this_run.early_wakes) return false;
    return is_due_soon(thread) ||
           (thread->wait->spurious && (exact || gsy_this_run.spurious_wakes));
}

/* Fills in the decision, leaving `usual` NULL if no thread can run. True if all that can are idle.
 */
static bool list_threads(gsy_thread_choice *decision) {
    gsy_thread *first = NULL, *following = NULL;
    bool all_idle = true;
    size_t count = 0;
    for (size_t i = 0; i < gsy_this_run.live.count; i++) {
        gsy_thread *thread = gsy_this_run.live.at[i];
        bool runnable = gsy_is_runnable(thread);
        if (is_offered(thread, runnable)) decision->threads[count++] = thread;
        if (!runnable) continue;
        all_idle &= thread->idle_at == gsy_this_run.progress;
        if (!first) first = thread;
        if (!following && thread->number > decision->self->number) following = thread;
    }
    decision->count = count;
    decision->usual = following ? following : first;
    if (decision->reason == GSY_SWITCH_PREEMPTED) decision->usual = decision->self;
    return all_idle;
}

/* ---- When nobody can */

/* Threads that outlive the body may wait for ever, as they may when a process ends, but not for one
 * another. */
static GSY_NORETURN_ GSY_COLD void abandon_threads(void) {
    if (gsy_has_lock_deadlock())
        gsy_raise_error(GSY_THREADS_DEADLOCK, "threads that were not joined can never go on");
    leave_schedule();
}

static GSY_NORETURN_ GSY_COLD void give_up_on_threads(gsy_thread_error error, const char *message) {
    if (gsy_this_run.drain_end) abandon_threads();
    gsy_raise_error(error, message);
}

static void await_next_deadline(void) {
    uint64_t deadline = gsy_next_deadline();
    if (gsy_may_end_otherwise(deadline)) return;
    if (deadline == GSY_NEVER) give_up_on_threads(GSY_THREADS_DEADLOCK, "no thread can go on");
    gsy_settle_clock(deadline);
}

static GSY_COLD void report_progress(void) {
    if (gsy_this_run.schedule->progressed)
        gsy_this_run.schedule->progressed(gsy_this_run.schedule->context);
}

static bool may_anything_change(void) {
    for (size_t i = 0; i < gsy_this_run.live.count; i++) {
        const gsy_thread *thread = gsy_this_run.live.at[i];
        if (!thread->spinning && (gsy_is_runnable(thread) || thread->wait->deadline != GSY_NEVER))
            return true;
    }
    return gsy_this_run.refusals || gsy_this_run.alarm_ns;
}

/* A spin may count its tries where no point shows it, so only time tells that it is endless. */
static GSY_COLD void check_livelock(gsy_thread *self) {
    if (may_anything_change()) {
        gsy_this_run.futile = 0;
        return;
    }
    uint64_t now = gsy_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
             limit = gsy_this_run.schedule->livelock_ns;
    if (gsy_this_run.futile == LIVELOCK_INTERVAL) gsy_this_run.futile_since_ns = now;
    report_progress();
    if (limit ? now - gsy_this_run.futile_since_ns < limit : gsy_this_run.futile < LIVELOCK_POINTS)
        return;
    gsy_check_spin(self, true);
    give_up_on_threads(GSY_THREADS_LIVELOCK,
                       "every thread that can run spins, and nothing changes");
}

/* ---- Deciding */

static void record_departure(const gsy_thread_choice *decision, const gsy_thread *chosen) {
    const gsy_thread *self = decision->self;
    gsy_this_run.result.departures++;
    gsy_this_run.result.preemptions += decision->reason == GSY_SWITCH_PREEMPTED;
    gsy_departure departure = gsy_departure_to(self, chosen->number);
    if (gsy_this_run.schedule->departed)
        gsy_this_run.schedule->departed(gsy_this_run.schedule->context, &departure);
}

/* Whether it would be a refusal for the thread to go on. */
static bool is_told_to_give_way(const gsy_thread_choice *decision) {
    return gsy_gives_way(decision->reason) && decision->usual != decision->self;
}

static void withdraw_self(gsy_thread_choice *decision) {
    size_t kept = 0;
    for (size_t i = 0; i < decision->count; i++)
        if (decision->threads[i] != decision->self)
            decision->threads[kept++] = decision->threads[i];
    decision->count = kept;
}

static gsy_thread *any_other_thread(const gsy_thread_choice *decision) {
    size_t first = gsy_this_run.cut_at ? 0 : gsy_roll(gsy_this_run.live.count);
    for (size_t i = 0; i < gsy_this_run.live.count; i++) {
        gsy_thread *thread = gsy_this_run.live.at[(first + i) % gsy_this_run.live.count];
        if (thread != decision->self && gsy_is_runnable(thread)) return thread;
    }
    return decision->self;
}

/* Only an exact strategy is offered a refusal. For the others, some runs refuse where they can. */
static gsy_thread *ask_strategy(gsy_thread_choice *decision) {
    if (GSY_UNLIKELY(gsy_this_run.steers_refusal) && decision->reason == GSY_SWITCH_PREEMPTED)
        return any_other_thread(decision);
    if (decision->reason == GSY_SWITCH_WAITS && gsy_refuses_sleep(decision->self))
        return decision->self;
    if (GSY_UNLIKELY(is_told_to_give_way(decision))) {
        decision->may_refuse = gsy_may_refuse();
        if (decision->may_refuse && gsy_this_run.refusals < gsy_this_run.refusals_wanted &&
            gsy_is_worth_refusing(decision->self))
            return decision->self;
        decision->self->outlasts |= gsy_this_run.refusals && !gsy_this_run.strategy->exact;
        if (!decision->may_refuse || !gsy_this_run.strategy->exact) withdraw_self(decision);
    }
    return decision->count ? gsy_this_run.strategy->choose(decision) : decision->usual;
}

static gsy_thread *choose_thread(gsy_thread_choice *decision) {
    bool all_idle;
    while (gsy_ring_alarm_if_due(), all_idle = list_threads(decision), !decision->usual)
        await_next_deadline();
    if (all_idle && (decision->self->spinning || decision->reason == GSY_SWITCH_YIELDS))
        gsy_charge_idleness(decision->self->spinning ? SPIN_EFFORT : YIELD_EFFORT);
    if (!gsy_may_depart()) return decision->usual;
    gsy_thread *chosen = ask_strategy(decision);
    if (chosen == decision->usual) return chosen;
    record_departure(decision, chosen);
    if (gsy_this_run.early_wakes && !gsy_is_runnable(chosen)) gsy_this_run.early_wakes--;
    return chosen;
}

/* A departure after a refusal that was in vain would count its points, and keep it in a failure. */
static void begin_turn(void) {
    if (GSY_UNLIKELY(gsy_this_run.refusals) && !gsy_this_run.strategy->exact)
        gsy_this_run.is_settled |= gsy_self->outlasts || gsy_this_run.cut_at;
    gsy_this_run.turn_end = gsy_this_run.result.points + gsy_this_run.turn_points;
    gsy_this_run.refusals = 0;
    gsy_this_run.cut_at = 0;
    gsy_this_run.steers_refusal = false;
}

static void decide_at_point(gsy_thread *self, gsy_switch_reason reason) {
    if (gsy_gives_way(reason)) {
        if (gsy_this_run.futile > LIVELOCK_INTERVAL && gsy_this_run.futile % LONG_SPIN_TURN) return;
        self->idle_at = gsy_this_run.progress;
        if (gsy_this_run.patience) gsy_this_run.patience--;
    }
    gsy_thread_choice decision = {.self = self, .reason = reason, .threads = gsy_this_run.offered};
    gsy_thread *chosen = choose_thread(&decision);
    if (chosen == self) {
        if (decision.may_refuse)
            gsy_refuse_to_give_way();
        else if (reason == GSY_SWITCH_TURN_OVER && !gsy_prolongs_refusal(self))
            begin_turn();
        return;
    }
    if (reason == GSY_SWITCH_TURN_OVER && gsy_this_run.turn_points < TURN_POINTS_MAX)
        gsy_this_run.turn_points *= 2;
    begin_turn();
    if (gsy_this_run.schedule->switched) {
        gsy_moment moment = gsy_moment_of(self);
        gsy_this_run.schedule->switched(gsy_this_run.schedule->context, &moment, reason,
                                        chosen->number);
    }
    if (GSY_UNLIKELY(gsy_this_run.swaps_masks)) gsy_put_mask_away(self);
    gsy_this_run.back_end->hand_over(self->carrier, chosen->carrier);
    if (GSY_UNLIKELY(gsy_this_run.swaps_masks)) gsy_take_mask_up(self);
    if (GSY_UNLIKELY(gsy_this_run.leaving)) follow_leaver();
}

static GSY_COLD void take_stock(void) {
    gsy_this_run.looked_ns = gsy_now_ns();
    gsy_check_ordering_limits();
    if (gsy_this_run.refusals) gsy_time_refusal();
    if (gsy_this_run.progress != gsy_this_run.reported_progress || gsy_this_run.refusals)
        report_progress();
    gsy_this_run.reported_progress = gsy_this_run.progress;
}

static inline __attribute__((always_inline)) void note_progress(gsy_thread *self) {
    gsy_operation operation = self->next.operation;
    self->spinning = gsy_spins(&self->spins[self->initialisers > 0], &self->next, self->stack_top);
    if (GSY_LIKELY(!self->spinning)) {
        gsy_this_run.progress += operation != GSY_OP_YIELD;
        gsy_this_run.futile = 0;
    } else if (operation == GSY_OP_CLOCK) {
        gsy_this_run.futile = 0;
    } else if (operation > GSY_OP_WRITE && ++gsy_this_run.futile % LIVELOCK_INTERVAL == 0) {
        /* A loop of plain accesses may be a long sum, so that is left to the time limit. */
        check_livelock(self);
    }
}

static inline __attribute__((always_inline)) gsy_switch_reason
reason_to_switch(const gsy_thread *self) {
    if (self->wait && !gsy_is_runnable(self)) return GSY_SWITCH_WAITS;
    if (self->next.operation == GSY_OP_YIELD && !gsy_this_run.refusals) return GSY_SWITCH_YIELDS;
    if (self->spinning && !gsy_this_run.refusals) return GSY_SWITCH_SPINS;
    if (gsy_this_run.result.points > gsy_this_run.turn_end) return GSY_SWITCH_TURN_OVER;
    return GSY_SWITCH_PREEMPTED;
}

static void begin_drain_stretch(void) {
    gsy_this_run.drain_end = gsy_this_run.result.points + DRAIN_POINTS;
    gsy_this_run.drain_settled = gsy_idle.settled;
    for (size_t i = 0; i < gsy_this_run.live.count; i++)
        gsy_this_run.live.at[i]->gave_way = false;
}

static bool is_any_at_work(void) {
    if (gsy_idle.settled != gsy_this_run.drain_settled) return false; /* they have all slept */
    for (size_t i = 0; i < gsy_this_run.live.count; i++)
        if (!gsy_this_run.live.at[i]->gave_way && gsy_is_runnable(gsy_this_run.live.at[i]))
            return true;
    return false;
}

static GSY_COLD void end_drain_stretch(void) {
    bool at_work = is_any_at_work();
    if (at_work && ++gsy_this_run.drain_stretches < DRAIN_STRETCHES) {
        begin_drain_stretch();
        return;
    }
    gsy_this_run.result.cut_short = at_work;
    abandon_threads();
}

static __attribute__((noinline)) void watch_event(gsy_thread *self, gsy_wake wake) {
    const gsy_schedule *schedule = gsy_this_run.schedule;
    if (gsy_this_run.traps) gsy_arm_trap();
    if (gsy_this_run.refusals) gsy_watch_refusal(self);
    if (gsy_this_run.profiling) gsy_profile_event(self);
    if (gsy_this_run.seeks_overlap && gsy_may_overlap(self)) {
        gsy_this_run.result.may_overlap = true;
        gsy_this_run.seeks_overlap = false;
    }
    if (schedule->stepped) {
        gsy_moment moment = gsy_moment_of(self);
        schedule->stepped(schedule->context, &moment, wake);
    }
    if (self->next.size) gsy_check_memory(&self->next);
    if (!gsy_this_run.drain_end) return;
    self->gave_way |= self->spinning || self->next.operation == GSY_OP_YIELD;
    if (gsy_this_run.result.points > gsy_this_run.drain_end) end_drain_stretch();
}

static inline __attribute__((always_inline)) void reach_point(gsy_thread *self) {
    self->point++;
    if (GSY_UNLIKELY(++gsy_this_run.result.points % PROGRESS_INTERVAL == 0)) take_stock();
    note_progress(self);
    if (GSY_UNLIKELY(++gsy_idle.effort > GSY_EFFORT_FREE)) gsy_charge_effort();
    gsy_switch_reason reason = reason_to_switch(self);
    if (reason != GSY_SWITCH_PREEMPTED ||
        (gsy_this_run.live.count > 1 &&
         (GSY_UNLIKELY(gsy_this_run.steers_refusal) ? gsy_preempts_refusal(self)
                                                    : !gsy_this_run.strategy->stays(self))))
        decide_at_point(self, reason);
}

static __attribute__((noinline)) void watch_point(gsy_thread *self) {
    if (self->alerted && !gsy_in_engine) gsy_heed_alerts(self);
    watch_event(self, GSY_WAKE_READY);
}

static inline __attribute__((always_inline)) void pass_point(gsy_thread *self, gsy_event event) {
    self->next = event;
    gsy_arrive(self);
    reach_point(self);
    if (GSY_UNLIKELY(gsy_this_run.watched))
        watch_point(self);
    else if (GSY_UNLIKELY(gsy_may_be_dead(event.object)))
        gsy_check_memory(&self->next);
}

void gsy_point(gsy_thread *self, gsy_operation operation, const void *object, size_t size,
               const void *site) {
    gsy_event event = {operation, (uint32_t)GSY_MIN(size, UINT32_MAX), object, site};
    pass_point(self, event);
    if (operation <= GSY_OP_WRITE || operation == GSY_OP_FREE) gsy_note_access(self, &event);
}

void gsy_access(gsy_thread *self, gsy_operation operation, const void *address, size_t size,
                const void *site) {
    gsy_point(self, operation, address, size, site);
    if (operation == GSY_OP_WRITE) self->view.announced = (uint32_t)GSY_MIN(size, UINT32_MAX);
}

void gsy_volatile_access(gsy_thread *self, gsy_operation operation, const void *address,
                         size_t size, const void *site) {
    gsy_event event = {operation, (uint32_t)size, address, site};
    pass_point(self, event);
    gsy_note_volatile(self, &event);
    if (operation == GSY_OP_WRITE) self->view.announced = event.size;
}

int gsy_yield(gsy_thread *self, const void *site) {
    gsy_point(self, GSY_OP_YIELD, NULL, 0, site);
    return 0;
}

/* Returns whether a signal's handler has interrupted the wait. One on a condition variable ends
 * spuriously instead, and its handler runs at the next point. */
static GSY_COLD bool heed_alerts_in_wait(gsy_thread *self, const gsy_wait *wait) {
    while (!wait->spurious || self->stranded) {
        self->wait = NULL;
        bool handled = gsy_heed_alerts(self);
        self->wait = wait;
        if (gsy_is_runnable(self)) break;
        if (handled && gsy_is_interruptible(self->next.operation)) return true;
        if (!handled && is_due_soon(self)) break;
        reach_point(self);
    }
    return false;
}

gsy_wake gsy_await(gsy_thread *self, gsy_event event, const gsy_wait *wait) {
    self->next = event;
    self->wait = wait;
    gsy_arrive(self);
    reach_point(self);
    gsy_wake wake = GSY_WAKE_READY;
    if (GSY_UNLIKELY(self->alerted) && heed_alerts_in_wait(self, wait)) {
        wake = GSY_WAKE_INTERRUPTED;
    } else if (!gsy_wait_is_over(self)) {
        bool due = wait->deadline <= gsy_main_clock.now_ns || is_due_soon(self);
        wake = due ? GSY_WAKE_TIMED_OUT : GSY_WAKE_SPURIOUS;
        if (due) gsy_advance_clock(&gsy_main_clock, wait->deadline);
        if (due) gsy_raise_floor();
    }
    self->wait = NULL;
    if (GSY_UNLIKELY(gsy_this_run.watched || gsy_may_be_dead(event.object)))
        watch_event(self, wake);
    if (event.size) gsy_touch(event.object);
    return wake;
}

void gsy_schedule_command(uint32_t command, uint32_t planned) {
    gsy_thread *self = gsy_self;
    gsy_order_step_end(self);
    self->command = command;
    self->planned_command = planned;
    self->point = 0;
    gsy_forget_laps(&self->spins[0]);
    self->view.last_site = NULL;
    gsy_point(self, GSY_OP_COMMAND, NULL, 0, NULL);
    gsy_order_step_start(self);
}

/* ---- Threads coming and going */

void gsy_admit_thread(gsy_thread *thread) {
    /* What thread 0 did alone, such as drawing inputs, has no bearing on its departures. */
    if (gsy_this_run.result.threads == 1) {
        gsy_this_run.main->command = gsy_this_run.main->planned_command = gsy_this_run.main->point =
            0;
        gsy_forget_laps(&gsy_this_run.main->spins[0]);
        begin_turn();
    }
    if (gsy_this_run.result.threads) gsy_order_creation(gsy_self, thread);
    if (GSY_UNLIKELY(gsy_this_run.swaps_masks)) thread->mask = gsy_own_mask();
    thread->number = gsy_this_run.result.threads++;
    thread->priority = gsy_random(&gsy_this_run.random) | UINT64_C(1) << 63;
    gsy_this_run.live.at[gsy_this_run.live.count++] = thread;
}

void gsy_enter_thread(gsy_thread *self) {
    gsy_refresh_thread_locals();
    gsy_clear_specifics(self);
    gsy_self = self;
    self->stack_top = (uintptr_t)__builtin_frame_address(0);
    gsy_start_at(self, self->next.site);
    if (gsy_this_run.swaps_masks) gsy_take_mask_up(self);
    if (gsy_this_run.watched) watch_event(self, GSY_WAKE_READY);
    if (self->alerted) gsy_heed_alerts(self);
}

static void remove_live_thread(const gsy_thread *thread) {
    size_t i = 0;
    while (gsy_this_run.live.at[i] != thread)
        i++;
    for (gsy_this_run.live.count--; i < gsy_this_run.live.count; i++)
        gsy_this_run.live.at[i] = gsy_this_run.live.at[i + 1];
}

void gsy_retire_thread(gsy_thread *self) {
    if (self->view.last_site) gsy_spread_fog();
    remove_live_thread(self);
    self->ended = true;
    gsy_end_stack(self);
    /* Or they would hide a leak. */
    if ((__asan_report_error || gsy_counted_heap) && self != gsy_this_run.main) {
        gsy_refresh_thread_locals();
        gsy_self = self;
    }
    self->next = (gsy_event){.operation = GSY_OP_END};
    self->point++;
    gsy_this_run.progress++;
    decide_at_point(self, GSY_SWITCH_ENDS);
    __builtin_unreachable();
}

/* Threads that nobody joins still get to finish, or what they would have freed would leak. */
static GSY_NORETURN_ GSY_COLD void drain_threads(const char *frame) {
    enum { BODY_STACK_SIZE = 1 << 20 };
    static const gsy_wait for_ever = {gsy_never_ready, GSY_NEVER, false, false};
    gsy_this_run.dead_stack = (uintptr_t)frame - BODY_STACK_SIZE;
    gsy_this_run.dead_stack_size = BODY_STACK_SIZE;
    begin_drain_stretch();
    gsy_this_run.alarm_ns = 0;
    gsy_this_run.watched = true;
    for (size_t i = 1; i < gsy_this_run.live.count; i++) {
        gsy_thread *thread = gsy_this_run.live.at[i];
        if (thread->wait && gsy_is_on_dead_stack(&thread->next)) thread->wait = &for_ever;
    }
    gsy_retire_thread(gsy_this_run.main);
}

/* ---- A run */

static void begin_schedule(const gsy_schedule *schedule) {
    const gsy_back_end *fibers = schedule->real_threads ? NULL : gsy_fiber_back_end();
    memset(&gsy_this_run, 0, offsetof(gsy_run_state, live.at));
    gsy_this_run.schedule = schedule;
    gsy_this_run.random = schedule->seed;
    gsy_this_run.strategy = schedule->strategy ? schedule->strategy : gsy_mixed_strategy();
    gsy_this_run.back_end = fibers ? fibers : &gsy_real_thread_back_end;
    gsy_this_run.seeks_overlap = schedule->seeks_overlap;
    gsy_this_run.progress = 1;
    gsy_this_run.turn_end = gsy_this_run.turn_points = TURN_POINTS_MIN;
    gsy_this_run.swaps_masks = !fibers || gsy_all_runs.uses_signals;
    if (!gsy_this_run.strategy->exact) {
        gsy_this_run.patience = gsy_roll(8) ? 0 : 1U << gsy_roll(10);
        gsy_this_run.early_wakes = gsy_roll(2) ? 0 : 1U << gsy_roll(4);
        gsy_this_run.spurious_wakes = !gsy_roll(4);
        gsy_this_run.refusals_wanted = gsy_roll(6) ? 0 : 1 + (uint32_t)gsy_roll(GSY_REFUSALS_MAX);
        gsy_this_run.profiling = gsy_begin_profile();
    }
    if (gsy_this_run.seeks_overlap) memset(gsy_this_run.accesses, 0, sizeof gsy_this_run.accesses);
    gsy_this_run.watched = gsy_this_run.profiling || gsy_this_run.seeks_overlap ||
                           schedule->stepped || __asan_report_error;
    gsy_this_run.strategy->begin(schedule);

    gsy_begin_ordering();
    gsy_reset_clock();
    gsy_this_run.main = gsy_clear_thread_slot(0);
    gsy_this_run.main->carrier = gsy_main_carrier();
    gsy_admit_thread(gsy_this_run.main);
    gsy_self = gsy_this_run.main;
    gsy_this_run.traps = !schedule->lacks_trap;
    if (gsy_this_run.traps) gsy_arm_trap();
}

gsy_schedule_result gsy_schedule_run(const gsy_schedule *schedule) {
    unsigned in_engine = gsy_in_engine;
    begin_schedule(schedule);
    gsy_self->stack_top = (uintptr_t)__builtin_frame_address(0);
    if (!_setjmp(gsy_this_run.exit)) {
        schedule->body(schedule->context);
        if (gsy_this_run.live.count > 1) drain_threads(__builtin_frame_address(0));
    }
    gsy_self = NULL;
    gsy_order_of_run.is_tracking = false;
    gsy_in_engine = in_engine;
    gsy_trap_is_armed = false;
    if (gsy_this_run.timer_changes) gsy_disarm_timers();
    if (gsy_this_run.profiling) gsy_end_profile();
    gsy_this_run.result.abandoned = (uint32_t)gsy_this_run.live.count - !gsy_this_run.main->ended;
    for (size_t i = 0; i < gsy_this_run.slot_count; i++) { /* users' pointers would hide leaks */
        gsy_thread *thread = &gsy_this_run.slots[i];
        if (thread->ended || !i) thread->next.object = thread->argument = NULL;
        if (thread->detached || !gsy_this_run.result.abandoned) thread->result = NULL;
    }
    gsy_release_heap();
    gsy_reset_locks();
    gsy_this_run.result.spoiled |= gsy_this_run.result.abandoned > 0;
    if (gsy_this_run.result.abandoned) gsy_free_standard_streams();
    if (gsy_this_run.result.abandoned) gsy_keep_abandoned_stacks();
    gsy_main_clock.sleep_until = NULL;
    return gsy_this_run.result;
}
