/* Which of a computer's threads runs, and when one that waits may go on. A computer runs until all
 * its threads wait, or its millisecond is used up. */
#include "programs/pollable.h"

#include <stdlib.h>

enum { CALLS_FOR_A_SWITCH = 4, MOST_IDLE_CALLS = 16 };
enum { WAKINGS_FOR_A_HOLD_UP = 4, TIMEOUTS_FOR_A_HOLD_UP = 64, FEW_STOPS = 8, DOUBLINGS = 5 };

gsy_task *gsy_add_task(gsy_program *program, pid_t real, int id) {
    gsy_computer *computer = program->computer;
    gsy_task *task = gsy_alloc(computer->sim->t, sizeof *task), **link = &computer->tasks;
    *task = (gsy_task){.program = program, .computer = computer, .real = real, .id = id};
    while (*link)
        link = &(*link)->next;
    return *link = task;
}

/* ---- Waits */

void gsy_watch_borrowed(gsy_task *task, int borrowed, short events) {
    for (size_t i = task->borrowed_count; i--;) {
        if (task->borrowed[i].fd != borrowed) continue;
        task->borrowed[i].events = (short)(events | POLLHUP);
        return;
    }
}

/* The kernel then runs the handler under the call's mask, and restarts the call if it should. */
static long let_signal_in(gsy_task *task, gsy_task_wait wait) {
    if (wait.mask)
        GSY_PERFORM(task, SYS_rt_sigsuspend, wait.mask, sizeof(gsy_signals));
    else if (wait.interrupted != -EINTR)
        GSY_PERFORM(task, SYS_getpid);
    return wait.interrupted;
}

long gsy_wait_in_call(gsy_task *task, gsy_task_wait wait) {
    gsy_computer *computer = task->computer;
    uint64_t now_ns = computer->clock->now_ns;
    if (!task->has_waited)
        task->deadline_ns =
            wait.timeout_ns > GSY_NO_DEADLINE - now_ns ? GSY_NO_DEADLINE : now_ns + wait.timeout_ns;
    task->has_waited = true;
    if (wait.interrupted && task->may_have_signals && gsy_would_be_interrupted(task, wait.mask))
        return let_signal_in(task, wait);
    if (task->deadline_ns <= now_ns) {
        computer->idle_calls += !wait.timeout_ns;
        return wait.timed_out;
    }
    if (task->is_past_call) gsy_return_to_call(task);
    task->state = GSY_TASK_WAITING;
    task->wakes_for_anything = wait.for_anything;
    task->is_interruptible = wait.interrupted;
    task->seen_beats = computer->beats;
    return GSY_TASK_IS_HELD;
}

void gsy_wake_task(gsy_task *task) {
    task->is_woken = true;
    task->state = GSY_TASK_AT_CALL;
    task->computer->idle_calls = 0;
}

static void end_wait(gsy_task *task) {
    if (!task->keeps_borrowed) gsy_return_borrowed(task);
    task->state = task->call.number < 0 ? GSY_TASK_READY : GSY_TASK_AT_CALL;
}

static bool has_news(const gsy_task *task) {
    return task->state == GSY_TASK_WAITING && task->seen_beats != task->computer->beats;
}

/* One call of poll asks for all the computer's threads. */
static void end_waits_for_descriptors(gsy_computer *computer) {
    gsy_computers *all = computer->all;
    size_t count = 0;
    for (const gsy_task *task = computer->tasks; task; task = task->next)
        for (size_t i = 0; has_news(task) && i < task->borrowed_count; i++)
            if (task->borrowed[i].events)
                GSY_APPEND(all->polled, all->polled_capacity, count, task->borrowed[i]);
    if (count) GSY_KERNEL(SYS_poll, all->polled, count, 0);
    count = 0;
    for (gsy_task *task = computer->tasks; task; task = task->next) {
        if (!has_news(task)) continue;
        bool is_ready =
            task->wakes_for_anything || (task->is_interruptible && task->may_have_signals);
        for (size_t i = 0; i < task->borrowed_count; i++)
            if (task->borrowed[i].events) is_ready |= all->polled[count++].revents != 0;
        task->seen_beats = computer->beats;
        if (is_ready) end_wait(task);
    }
}

/* Returns the next deadline. */
static uint64_t end_waits_by_time(gsy_computer *computer) {
    uint64_t next_ns = gsy_fire_computer_timers(computer);
    for (gsy_task *task = computer->tasks; task; task = task->next) {
        if (task->state != GSY_TASK_WAITING && task->state != GSY_TASK_HELD_UP) continue;
        if (task->deadline_ns <= computer->clock->now_ns)
            end_wait(task);
        else
            next_ns = GSY_MIN(next_ns, task->deadline_ns);
    }
    return next_ns;
}

/* ---- The simulator's timer */

void gsy_wake_computer_at(gsy_computer *computer, uint64_t deadline_ns) {
    gsy_sim *sim = computer->sim;
    if (deadline_ns / GSY_MILLISECOND > 4 * GSY_SIM_TIME_LIMIT) return;
    uint64_t at_ms =
        GSY_MAX((deadline_ns + GSY_MILLISECOND - 1) / GSY_MILLISECOND, sim->queue.now_ms);
    if (computer->alarm && computer->alarm->queued.at_ms <= at_ms) return;
    if (computer->alarm) {
        computer->alarm->cancelled = true;
        sim->pending_count--;
    }
    computer->alarm = gsy_sim_pending_new(computer->node, GSY_SIM_TIMER, 0, 0);
    gsy_sim_schedule(sim, computer->alarm, at_ms);
}

void gsy_stir(gsy_computer *computer) {
    computer->beats++;
    if (computer->tasks && !computer->is_running) gsy_wake_computer_at(computer, 0);
}

/* ---- Hold-ups. With jitter a thread may lose its processor before or after any call, while other
 * requests come, or a kill does. That is at most once after each wait, or a long run of calls would
 * take far longer than it does. Most waits that time out are those of an idle program. */

void gsy_plan_hold_up(gsy_task *task) {
    gsy_computer *computer = task->computer;
    bool has_timed_out = task->has_waited && task->deadline_ns <= computer->clock->now_ns;
    if (!has_timed_out) task->stops_to_hold_up = 0;
    if (gsy_jitters(computer, has_timed_out ? TIMEOUTS_FOR_A_HOLD_UP : WAKINGS_FOR_A_HOLD_UP))
        task->stops_to_hold_up =
            1 + (unsigned)gsy_roll(computer, (uint64_t)FEW_STOPS << gsy_roll(computer, DOUBLINGS));
}

bool gsy_is_held_up_here(gsy_task *task) {
    gsy_computer *computer = task->computer;
    if (!task->stops_to_hold_up || --task->stops_to_hold_up || !gsy_has_jitter(computer) ||
        computer->is_reporting)
        return false;
    task->state = GSY_TASK_HELD_UP;
    task->call.number = -1;
    task->deadline_ns = computer->clock->limit_ns +
                        gsy_roll(computer, computer->sim->config.latency_max_ms) * GSY_MILLISECOND;
    return true;
}

/* ---- Turns */

static bool can_run(const gsy_task *task) { return task->state <= GSY_TASK_AT_CALL; }

static gsy_task *choose_task(gsy_computer *computer, const gsy_task *passed_over) {
    gsy_task *chosen = NULL;
    uint64_t count = 0;
    for (gsy_task *task = computer->tasks; task; task = task->next)
        if (can_run(task) && task != passed_over && (!count++ || !gsy_roll(computer, count)))
            chosen = task;
    return chosen;
}

static void handle_task_call(gsy_task *task) {
    gsy_computer *computer = task->computer;
    computer->clock->now_ns += GSY_CALL_COST_NS;
    long result = gsy_handle_call(task);
    if (task->state != GSY_TASK_WAITING) gsy_return_borrowed(task);
    if (result == GSY_TASK_IS_HELD) return;
    computer->idle_calls += result == -EAGAIN;
    if (result != GSY_KERNEL_MAKES_IT) gsy_finish_call(task, result);
    task->state = GSY_TASK_READY;
}

/* A call that is left to the kernel is made when the thread goes on, so that must follow at once.
 * Returns whether the thread keeps its turn. */
static bool advance_task(gsy_task *task) {
    gsy_computer *computer = task->computer;
    bool is_at_call = task->state == GSY_TASK_AT_CALL;
    if (is_at_call) handle_task_call(task);
    if (task->state != GSY_TASK_READY || !computer->sim->running) return false;
    if (is_at_call && task->has_waited) gsy_plan_hold_up(task);
    if (is_at_call && task->is_past_call && gsy_is_held_up_here(task)) return false;
    bool has_yielded = task->call.number == SYS_sched_yield;
    gsy_let_task_run(task);
    if (task->state != GSY_TASK_AT_CALL) return false;
    if (!computer->tasks->next || computer->is_reporting) return true;
    return !has_yielded && gsy_roll(computer, CALLS_FOR_A_SWITCH);
}

/* A loop that only polls would otherwise be slow to let time pass. */
static bool has_time_left(gsy_computer *computer) {
    gsy_shared_clock *clock = computer->clock;
    if (computer->idle_calls > MOST_IDLE_CALLS)
        clock->now_ns = GSY_MAX(clock->now_ns, clock->limit_ns);
    return clock->now_ns + GSY_CALL_COST_NS < clock->limit_ns || computer->is_reporting;
}

/* A sanitizer sleeps while its symbolizer starts. Returns whether the clock has moved on for it. */
static bool skips_for_report(gsy_computer *computer, uint64_t next_ns) {
    gsy_shared_clock *clock = computer->clock;
    if (!computer->is_reporting || next_ns > clock->limit_ns + GSY_SECOND) return false;
    clock->now_ns = GSY_MAX(clock->now_ns, next_ns);
    return true;
}

void gsy_run_computer(gsy_computer *computer) {
    gsy_task *task = NULL;
    uint64_t next_ns = GSY_NO_DEADLINE;
    gsy_set_clock(computer);
    computer->is_running = computer->all->is_running = true;
    while (computer->sim->running) {
        if (!has_time_left(computer)) {
            next_ns = computer->clock->limit_ns;
            break;
        }
        if (task && advance_task(task)) continue;
        if (!computer->sim->running) break;
        next_ns = end_waits_by_time(computer);
        gsy_notice_closings(computer);
        end_waits_for_descriptors(computer);
        gsy_task *other = choose_task(computer, task);
        if (!other && !(task && can_run(task)) && !skips_for_report(computer, next_ns)) break;
        if (other) task = other;
    }
    computer->is_running = computer->all->is_running = false;
    if (computer->is_reporting) gsy_flush_output(computer);
    if (computer->sim->running) gsy_wake_computer_at(computer, next_ns);
}
