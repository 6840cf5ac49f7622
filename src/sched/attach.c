/* Runs a case under the scheduler, and makes the schedule part of the case. */
#include "sched/attach.h"

#include "case/arena.h"
#include "case/step.h"
#include "isolate/isolate.h"
#include "os/os.h"
#include "os/trap.h"
#include "run/command.h"
#include "sched/fronts.h"
#include "sched/learning.h"
#include "sched/leftovers.h"
#include "sched/trace.h"
#include "world/clock.h"

#include <stdlib.h>

enum { DEFAULT_PREEMPTIONS = 2, DEFAULT_STALL_MS = 10 };

/* How long progress keeps a step's time limit from starting: this many limits, or this long. */
enum { PROGRESS_LIMITS = 2, LEAST_PROGRESS_MS = 5000 };

/* Most races show within this many schedules; see keep_next_case_fresh. */
enum { FRESH_SCHEDULES = 32 };

const char gsy_attach_linked;

const gsy_decision_kind gsy_schedule_decisions = {"schedule", {"thread", "command", "point", "to"}};
const gsy_decision_kind gsy_weak_decisions = {"weak", {"thread", "command", "point", "outcome"}};
const gsy_decision_kind gsy_schedule_request = {"schedule_search",
                                                {NULL, NULL, "bound", "attempt"}};

static bool real_threads_asked, trap_asked, seq_cst_asked;

/* Of the test that this process is running. */
static struct {
    uint64_t epoch;
    bool has_leftover; /* which no fresh process could be had for */
    bool is_debugged;
    gsy_tally *overlapped; /* a need */
} attached;

static gsy_schedule_search *const so_far = &gsy_search_so_far;

/* Of the running case. */
static struct {
    gsy_body *body;
    void *data;
    gsy_ending ending;
    gsy_schedule *schedule;        /* NULL once it has ended */
    const gsy_node **thread_steps; /* by a thread's number, the step that it is in */
    size_t thread_capacity;
    uint64_t step_began_ns; /* as far as extend_time_limit has seen; 0 if it has not */
    size_t step_place;
    bool has_learnt, is_halted;
} scheduled_case;

/* ---- What the scheduler calls */

static gsy_decision decision_of(const gsy_departure *made) {
    return (gsy_decision){made->thread, made->command, made->point, made->target};
}

static void write_departure(void *t, const gsy_departure *departure) {
    gsy_record_decision(t, &gsy_schedule_decisions, decision_of(departure));
}

static void write_weakness(void *context, const gsy_weakness *weakness) {
    gsy_case *t = context;
    if (t->tracing) gsy_trace_weakness(t, weakness);
    gsy_record_decision(t, &gsy_weak_decisions, decision_of(&weakness->departure));
}

/* Notes and failures belong to the step of whichever thread is running. */
static void follow_switch(void *context, const gsy_moment *next, gsy_switch_reason why,
                          uint32_t to) {
    gsy_case *t = context;
    if (t->tracing) gsy_trace_switch(t, next, why);
    const gsy_node *step =
        to < scheduled_case.thread_capacity ? scheduled_case.thread_steps[to] : NULL;
    if (!step || to == 0) return;
    if (t->on_switch) {
        t->on_switch(t, step);
        return;
    }
    t->record.entered = (uint32_t)(step - t->nodes) + 1;
    gsy_doing(t, GSY_IN_STEP, step->label);
}

static GSY_NORETURN_ void stop_for_deadlock(gsy_case *t, gsy_thread_error fault,
                                            const char *summary) {
    char message[GSY_MESSAGE_SIZE] = "";
    t->undisturbed = true;
    gsy_moment moment = gsy_moment_of(gsy_self);
    if (t->tracing && !gsy_self->ended)
        gsy_trace_switch(t, &moment,
                         fault == GSY_THREADS_LIVELOCK ? GSY_SWITCH_SPINS : GSY_SWITCH_WAITS);
    FILE *out = fmemopen(message, sizeof message - 1, "w");
    if (!out) gsy_out_of_memory();
    fputs(summary, out);
    bool cycle = gsy_explain_waits(out);
    fclose(out);
    /* Which threads take part changes as a case shrinks, so only the sort tells bugs apart. */
    gsy_stop(t, GSY_FAILED_DEADLOCK, gsy_hash(fault, cycle), message);
}

static GSY_NORETURN_ void stop_for_access(gsy_case *t, gsy_thread_error fault,
                                          const char *summary) {
    char message[GSY_MESSAGE_SIZE];
    char *place = t->tracing ? gsy_locate_code((uintptr_t)gsy_self->next.site - 1) : NULL;
    snprintf(message, sizeof message, "%s%s%s", summary, place ? ", at " : "", place ? place : "");
    free(place);
    gsy_stop(t, GSY_FAILED_CHECK, gsy_hash(fault, 0), message);
}

static GSY_NORETURN_ void stop_unjudged(gsy_case *t, const char *reason) {
    gsy_doubt(t, reason);
    gsy_spoil_process(t);
    t->abandoned = true;
    gsy_leave(t, GSY_STOPPED);
}

static void doubt_schedule(void *t, const char *reason) { gsy_doubt(t, reason); }

static void stop_for_fault(void *t, gsy_thread_error fault, const char *message) {
    if (fault == GSY_THREADS_UNCONTROLLED) stop_unjudged(t, message);
    if (fault == GSY_THREADS_MISUSE) gsy_misuse(t, "%s", message);
    if (fault == GSY_THREADS_DEADLOCK || fault == GSY_THREADS_LIVELOCK)
        stop_for_deadlock(t, fault, message);
    stop_for_access(t, fault, message);
}

/* Points slow the code down many times, and each step of a long schedule would pass the limit. But
 * an endless loop that counts its rounds looks the same, so this patience ends too. Shrinking has
 * none, or it would wait that long for each candidate. */
static void extend_time_limit(void *context) {
    gsy_case *t = context;
    if (!gsy_exploring(t) && !t->tracing) return;
    uint64_t now = gsy_now_ns();
    if (!scheduled_case.step_began_ns ||
        scheduled_case.step_place != t->record.reached + gsy_recorded(t)) {
        scheduled_case.step_began_ns = now;
        scheduled_case.step_place = t->record.reached + gsy_recorded(t);
    }
    uint64_t spent_ms = (now - scheduled_case.step_began_ns) / 1000000;
    if (spent_ms < LEAST_PROGRESS_MS || spent_ms / PROGRESS_LIMITS < t->timeout_ms)
        gsy_made_progress(t);
}

static void watch_statics(void *t, const gsy_moment *moment GSY_UNUSED_,
                          gsy_wake wake GSY_UNUSED_) {
    gsy_leftover found = gsy_find_leftover();
    if (found == GSY_UNSEEN_CHANGE && !so_far->watches_statics) {
        /* To see the write when it is made again. */
        so_far->watches_statics = scheduled_case.has_learnt = true;
        if (gsy_this_worker.is_replaceable) gsy_spoil_process(t);
    }
    if (found != GSY_LEFTOVER || attached.has_leftover) return;
    gsy_ask_for_isolation(gsy_self->next.site);
    attached.has_leftover = true;
    gsy_spoil_process(t);
    gsy_doubt(t,
              "threads contend for a static variable that keeps its value from one case to the "
              "next, which may hide a race; reset it at the start of the test, or drop --no-fork");
}

static void unwind_first_thread(void *t) { gsy_leave(t, GSY_STOPPED); }

/* Clean-ups run under the scheduler too, since they may join threads. */
static void run_first_thread(void *t) {
    scheduled_case.ending = gsy_protect(t, scheduled_case.body, scheduled_case.data);
    if (scheduled_case.ending != GSY_RETURNED) gsy_schedule_interrupt();
    gsy_run_deferred(t);
}

/* ---- Choosing the schedule */

static const gsy_departure *planned_departures(gsy_case *t, const gsy_decision_kind *kind,
                                               size_t *count) {
    const gsy_decision *planned = gsy_planned_decisions(t, kind, count);
    gsy_departure *departures = gsy_alloc(t, *count * sizeof *departures);
    for (size_t i = 0; i < *count; i++)
        departures[i] = (gsy_departure){(uint32_t)planned[i].thread, (uint32_t)planned[i].step,
                                        (uint32_t)planned[i].point, (uint32_t)planned[i].outcome};
    return departures;
}

static void plan_schedule(gsy_case *t, gsy_schedule *schedule) {
    size_t count;
    const gsy_decision *request = gsy_planned_decisions(t, &gsy_schedule_request, &count);
    schedule->strategy = &gsy_replay_strategy;
    schedule->departures =
        planned_departures(t, &gsy_schedule_decisions, &schedule->departure_count);
    schedule->weak_departures =
        planned_departures(t, &gsy_weak_decisions, &schedule->weak_departure_count);
    if (!count) return;
    uint64_t bound = request->point, attempt = request->outcome;
    if (!bound) {
        schedule->strategy = &gsy_sparse_strategy;
        schedule->seed = gsy_mix(attempt);
        if (attempt == 0) gsy_forget_profile();
        gsy_all_runs.profile.runs = attempt;
    } else {
        schedule->strategy = &gsy_exhaustive_strategy;
        /* A worker that has taken over from one that crashed starts again. */
        if (!so_far->exploring || attempt != so_far->attempt + 1)
            gsy_start_exploring((uint32_t)bound, true);
        so_far->attempt = attempt;
    }
}

/* It is not counted here, where a crash would lose it. */
static uint64_t place_in_lane(const gsy_case *t) {
    return t->index / GSY_MAX(gsy_this_worker.stride, 1);
}

static void search_schedule(gsy_case *t, gsy_schedule *schedule) {
    const gsy_options *options = &t->test->options;
    schedule->seed = gsy_mix(t->random);
    gsy_all_runs.profile.runs = place_in_lane(t);
    /* A fuzzer's input must mean the same whatever ran before it. */
    if (t->input) {
        schedule->seed = gsy_hash(schedule->seed, gsy_read_input(t, 4));
        gsy_forget_profile();
        gsy_all_runs.profile.runs = GSY_ORDINARY_RUN;
        gsy_all_runs.profile.has_weak_orders = true;
    }
    if (!options->exhaustive || t->input) return;
    schedule->strategy = &gsy_exhaustive_strategy;
    if (so_far->exploring) return;
    uint64_t bound = options->preemptions ? options->preemptions : DEFAULT_PREEMPTIONS;
    gsy_start_exploring((uint32_t)GSY_MIN(bound, GSY_DEPARTURES_MAX), false);
}

/* ---- After a run */

static void find_overlap_need(gsy_case *t) {
    attached.overlapped = gsy_tally_find(
        t, GSY_TALLY_NEED, NULL,
        "no started thread ever met a schedule point in shared memory or a threading call; compile "
        "the code under test with the flags of gainsay-sched");
}

/* Not every leftover can be seen, as on the heap or in a library. So early in a search, a case that
 * may have left one is the last in its process. */
static void keep_next_case_fresh(gsy_case *t) {
    if (gsy_searching(t) && gsy_this_worker.is_replaceable && place_in_lane(t) < FRESH_SCHEDULES &&
        gsy_may_have_left_state())
        gsy_spoil_process(t);
}

static void ask_until_earned(gsy_case *t, gsy_tally *need, bool met) {
    if (need->hits) return;
    gsy_meet(t, need, false);
    if (met) gsy_tally_earn(t, need);
}

static void report_schedule(gsy_case *t, const gsy_schedule_result *result) {
    if (result->threads > 1) ask_until_earned(t, attached.overlapped, result->may_overlap);
    if (!result->abandoned || t->record.verdict != GSY_CASE_RUNNING) return;
    if (result->cut_short)
        gsy_doubt(t, "a thread was still at work long after its case had ended, and was cut short; "
                     "stop or join it before the test returns");
    else
        gsy_remark(t, "threads were still waiting when a case ended, and were abandoned");
}

/* ---- The engine's hooks */

void gsy_attach_to_test(gsy_case *t) {
    if (attached.epoch != t->epoch) {
        attached = (__typeof__(attached)){.epoch = t->epoch};
        attached.is_debugged = gsy_is_debugged();
        gsy_trap_is_stale = true;
        find_overlap_need(t);
        gsy_begin_explored_test(t);
        gsy_forget_leftovers();
    }
    gsy_prepare_allowed_races(t);
    gsy_recall_learning(t);
}

/* An exhaustive search vouches for every schedule, so it must not miss one that met a leftover. */
static bool watches_statics(const gsy_case *t) {
    return !t->tracing && !gsy_this_worker.is_single_use && !attached.has_leftover &&
           gsy_watches_for_leftovers(so_far->watches_statics || t->test->options.exhaustive);
}

static void run_scheduled(gsy_case *t, gsy_body *body, void *data) {
    gsy_attach_to_test(t);
    scheduled_case = (__typeof__(scheduled_case)){.body = body, .data = data};
    const gsy_options *options = &t->test->options;
    uint64_t stall_ms = options->stall_ms ? options->stall_ms : DEFAULT_STALL_MS;
    bool is_shrinking = !gsy_exploring(t) && !t->tracing && t->mode != GSY_REPLAYING_SAVED;
    gsy_schedule schedule = {
        .real_threads = options->real_threads || real_threads_asked,
        .stall_ns = GSY_MIN(stall_ms, UINT64_MAX / 1000000) * 1000000,
        .seeks_overlap = t->counting && !attached.overlapped->hits,
        .livelock_ns = is_shrinking ? 0 : GSY_MIN(t->timeout_ms, UINT32_MAX) * GSY_NS_PER_MS,
        .is_in_worker = gsy_this_worker.is_replaceable || gsy_this_worker.is_single_use,
        .lacks_threads = t->lacks_threads,
        .lacks_trap = attached.is_debugged && !trap_asked,
        .is_sequential = options->seq_cst || seq_cst_asked,
        .explains = t->tracing,
        .body = run_first_thread,
        .context = t,
        .departed = write_departure,
        .weakened = write_weakness,
        .raced = gsy_judge_race,
        .allows = gsy_is_allowed_site,
        .stepped = t->tracing           ? gsy_trace_step
                   : watches_statics(t) ? watch_statics
                                        : NULL,
        .switched = t->tracing ? follow_switch : NULL,
        .progressed = extend_time_limit,
        .failed = stop_for_fault,
        .doubted = doubt_schedule,
        .unwind = unwind_first_thread,
    };
    scheduled_case.schedule = &schedule;
    if (gsy_searching(t))
        search_schedule(t, &schedule);
    else
        plan_schedule(t, &schedule);
    if (t->tracing) gsy_trace_begin(t);

    size_t endless_count = gsy_all_runs.endless_count;
    bool had_weak_orders = gsy_all_runs.profile.has_weak_orders;
    gsy_schedule_result result = gsy_schedule_run(&schedule);

    scheduled_case.has_learnt |= gsy_all_runs.endless_count != endless_count ||
                                 gsy_all_runs.profile.has_weak_orders != had_weak_orders;
    scheduled_case.schedule = NULL;
    if (result.spoiled) gsy_spoil_process(t);
    bool explored = schedule.strategy == &gsy_exhaustive_strategy;
    if (explored) gsy_advance_exploration(t);
    if (!explored && schedule.stepped == watch_statics) keep_next_case_fresh(t);
    if (explored || gsy_this_run.profiling || scheduled_case.has_learnt) gsy_save_learning();
    if (t->counting) report_schedule(t, &result);
    if (t->counting) t->record.learning_ns += result.learning_ns;
    if (scheduled_case.ending != GSY_RETURNED) gsy_leave(t, scheduled_case.ending);
}

/* A thread that is not scheduled takes real locks, which do not keep the scheduled ones out. */
static void doubt_failure_among_outsiders(gsy_case *t) {
    if (t->record.verdict != GSY_CASE_FAILED || !gsy_has_unscheduled_threads()) return;
    t->record.verdict = GSY_CASE_DISCARDED;
    t->abandoned = true;
    gsy_spoil_process(t);
    gsy_doubt(t, "a case failed beside a thread that libc had started, as it does for a timer, and "
                 "the scheduler cannot control that; play its part with a thread of the test's, or "
                 "drop .scheduled");
}

static void set_thread_unseen(bool is_unseen) {
    static _Thread_local gsy_thread *unseen;
    if (is_unseen == (unseen != NULL)) return;
    gsy_thread *seen = gsy_self;
    gsy_self = unseen;
    unseen = is_unseen ? seen : NULL;
}

static void leave_scheduled(gsy_case *t, gsy_ending ending) {
    set_thread_unseen(false);
    if (t->tracing && gsy_self) gsy_finish_details();
    if (gsy_self) doubt_failure_among_outsiders(t);
    if (!gsy_self || (ending != GSY_STOPPED && pthread_equal(pthread_self(), t->thread))) return;
    /* Only the case's thread has a step to reject, so another's failed assumption discards. */
    if (t->record.verdict == GSY_CASE_RUNNING) t->record.verdict = GSY_CASE_DISCARDED;
    if (t->on_switch) t->on_switch(t, NULL);
    gsy_schedule_interrupt();
}

static void begin_command(gsy_case *t, const gsy_node *step) {
    uint32_t thread = gsy_self->number;
    scheduled_case.schedule->switched = follow_switch;
    scheduled_case.step_began_ns = 0;
    gsy_step_number number = gsy_number_of_step(t, step);
    if (thread >= scheduled_case.thread_capacity)
        GSY_ARENA_RESERVE(t, scheduled_case.thread_steps, scheduled_case.thread_capacity,
                          thread + 1);
    scheduled_case.thread_steps[thread] = step;
    gsy_schedule_command(number.own, number.planned);
}

static const void *halt_scheduled(void) {
    const gsy_schedule *schedule = scheduled_case.schedule;
    set_thread_unseen(false);
    if (schedule && schedule->strategy == &gsy_exhaustive_strategy && !scheduled_case.is_halted) {
        scheduled_case.is_halted = true;
        gsy_halt_exploration(schedule->context);
    }
    return gsy_schedule_halt();
}

static bool is_scheduled(const gsy_test *test) { return test->options.scheduled; }

static void validate_scheduled(gsy_test *test) {
    gsy_prepare_excuses();
    gsy_validate_allowed_races(test);
    gsy_catch_library_calls();
    gsy_index_imports();
    if (test->options.exhaustive && test->options.sweep_faults)
        gsy_test_refuse(test, ".sweep_faults cannot be combined with .exhaustive");
}

gsy_layer gsy_schedule_layer = {
    .options = "scheduled real_threads exhaustive preemptions stall_ms allow_races seq_cst",
    .applies = is_scheduled,
    .controls_threads = true,
    .validate = validate_scheduled,
    .order = gsy_order_of_schedules,
    .finish = gsy_remark_unused_names,
    .run = run_scheduled,
    .begin_step = begin_command,
    .leave = leave_scheduled,
    .set_unseen = set_thread_unseen,
    .await = gsy_await_for_front,
    .release = gsy_release_for_front,
    .acquire = gsy_acquire_for_front,
    .is_locked = gsy_front_is_locked,
    .raise_deadlock = gsy_raise_front_deadlock,
    .visit_idle_stacks = gsy_visit_idle_stacks,
    .halt = halt_scheduled,
    .excuse = gsy_excuse_stall,
    .shrink = gsy_shrink_schedule,
    .shrink_budget = 100000,
    .try_decisions = gsy_try_other_schedules,
    .write_note = gsy_write_trace,
};

__attribute__((constructor)) static void add_schedule_layer(void) {
    gsy_add_layer(&gsy_schedule_layer);
    gsy_switch("real-threads", "schedule real threads instead of fibers", &real_threads_asked);
    gsy_switch("seq-cst", "take every atomic operation for sequentially consistent",
               &seq_cst_asked);
    gsy_switch("trap-in-debugger", "see libc's own system calls under a debugger too", &trap_asked);
}
