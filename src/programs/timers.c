/* Alarms, POSIX timers and timerfd. */
#include "programs/calls.h"
#include "programs/pollable.h"

#include <sys/time.h>
#include <sys/timerfd.h>

enum { ALARM_ID = -1 };

typedef struct gsy_computer_timer {
    gsy_pollable pollable; /* if it has no program */
    struct gsy_computer_timer *next;
    gsy_program *program;
    int id, clock;
    struct sigevent event;
    uint64_t deadline_ns, interval_ns, expirations;
    bool has_signalled; /* and the signal has not been delivered */
} computer_timer;

static computer_timer *add_timer(gsy_computer *computer, gsy_program *program, int id, int clock) {
    computer_timer *timer = gsy_alloc(computer->sim->t, sizeof *timer);
    *timer = (computer_timer){.next = computer->timers,
                              program,
                              id,
                              clock,
                              .event = {.sigev_signo = SIGALRM},
                              GSY_NO_DEADLINE};
    return computer->timers = timer;
}

static void remove_timer(gsy_computer *computer, const computer_timer *timer) {
    computer_timer **link = &computer->timers;
    while (*link != timer)
        link = &(*link)->next;
    *link = timer->next;
}

static computer_timer *timer_with_id(const gsy_program *program, int id) {
    computer_timer *timer = program->computer->timers;
    while (timer && (timer->program != program || timer->id != id))
        timer = timer->next;
    return timer;
}

void gsy_forget_timers(const gsy_program *program, bool keeps_alarm) {
    for (const computer_timer *timer = program->computer->timers; timer; timer = timer->next)
        if (timer->program == program && !(keeps_alarm && timer->id == ALARM_ID))
            remove_timer(program->computer, timer);
}

int gsy_take_overruns(const gsy_program *program, int timer) {
    computer_timer *found = timer == ALARM_ID ? NULL : timer_with_id(program, timer);
    if (!found) return 0;
    found->has_signalled = false;
    return (int)GSY_MIN(GSY_MAX(found->expirations, 1) - 1, INT_MAX);
}

/* Its signal may have been merged with another, or discarded. */
static bool is_signal_pending(const computer_timer *timer) {
    for (gsy_task *task = timer->program->computer->tasks; task && timer->has_signalled;
         task = task->next)
        if (task->program == timer->program &&
            gsy_signal_state_of(task).pending & GSY_SIGNAL(timer->event.sigev_signo))
            return true;
    return false;
}

static void signal_expiry(computer_timer *timer) {
    siginfo_t info = {.si_signo = timer->event.sigev_signo, .si_code = SI_TIMER};
    bool has_thread = timer->event.sigev_notify & SIGEV_THREAD_ID;
    const gsy_task *thread =
        has_thread ? gsy_task_with_id(timer->program->computer, timer->event._sigev_un._tid) : NULL;
    info.si_timerid = timer->id;
    info.si_value = timer->event.sigev_value;
    if (timer->event.sigev_notify == SIGEV_NONE || has_thread != (thread != NULL)) return;
    timer->has_signalled = timer->id != ALARM_ID;
    gsy_signal_program(timer->program, thread, &info);
}

uint64_t gsy_fire_computer_timers(gsy_computer *computer) {
    uint64_t now_ns = computer->clock->now_ns, next_ns = GSY_NO_DEADLINE;
    for (computer_timer *timer = computer->timers; timer; timer = timer->next) {
        if (timer->deadline_ns <= now_ns) {
            uint64_t count =
                timer->interval_ns ? 1 + (now_ns - timer->deadline_ns) / timer->interval_ns : 1;
            timer->deadline_ns = timer->interval_ns
                                     ? timer->deadline_ns + count * timer->interval_ns
                                     : GSY_NO_DEADLINE;
            bool signals = timer->program && !is_signal_pending(timer);
            /* Linux gives no new edge until a timerfd has been read. */
            if (!timer->program && !timer->expirations) gsy_make_readable(&timer->pollable);
            timer->expirations = count + (signals ? 0 : timer->expirations);
            if (signals) signal_expiry(timer);
        }
        next_ns = GSY_MIN(next_ns, timer->deadline_ns);
    }
    return next_ns;
}

/* ---- Setting. Each address is that of an interval and a time, or 0. */

typedef struct {
    uintptr_t wanted, earlier;
    bool is_absolute, is_timeval;
} timer_setting;

static uint64_t time_to_expiry(const gsy_computer *computer, const computer_timer *timer) {
    if (timer->deadline_ns == GSY_NO_DEADLINE) return 0;
    return GSY_MAX(timer->deadline_ns, computer->clock->now_ns + 1) - computer->clock->now_ns;
}

static long set_timer(gsy_task *task, computer_timer *timer, timer_setting setting) {
    uint64_t interval_ns = 0, time_ns = 0, now_ns = task->computer->clock->now_ns;
    long error = 0;
    if (!timer) return -EINVAL;
    if (setting.wanted)
        error = gsy_fetch_time(task, setting.wanted, setting.is_timeval, &interval_ns);
    if (setting.wanted && !error)
        error = gsy_fetch_time(task, setting.wanted + sizeof(struct timespec), setting.is_timeval,
                               &time_ns);
    if (setting.earlier && !error)
        error = gsy_deposit_time(task, setting.earlier, setting.is_timeval, timer->interval_ns) |
                gsy_deposit_time(task, setting.earlier + sizeof(struct timespec),
                                 setting.is_timeval, time_to_expiry(task->computer, timer));
    if (error || !setting.wanted) return error;
    bool is_off = !time_ns || time_ns == GSY_NO_DEADLINE;
    timer->deadline_ns =
        is_off ? GSY_NO_DEADLINE
               : now_ns + (setting.is_absolute ? gsy_time_to(task->computer, timer->clock, time_ns)
                                               : time_ns);
    timer->interval_ns = interval_ns == GSY_NO_DEADLINE ? 0 : interval_ns;
    timer->expirations = 0;
    return 0;
}

/* The arguments after the first of timer_settime or timerfd_settime, or of their `gettime`. */
static timer_setting setting_of_call(const gsy_task *task, bool sets) {
    if (!sets) return (timer_setting){.earlier = gsy_word_of(task, 1)};
    return (timer_setting){gsy_word_of(task, 2), gsy_word_of(task, 3),
                           .is_absolute = gsy_int_of(task, 1) & TIMER_ABSTIME};
}

/* ---- Alarms. Threads use no processor time, so timers of that never expire. */

static computer_timer *alarm_of(gsy_program *program, int which) {
    computer_timer *timer = timer_with_id(program, ALARM_ID - which);
    if (!timer) timer = add_timer(program->computer, program, ALARM_ID - which, CLOCK_MONOTONIC);
    if (which != ITIMER_REAL) timer->event.sigev_notify = SIGEV_NONE;
    return timer;
}

static long set_alarm(gsy_task *task) {
    computer_timer *timer = alarm_of(task->program, ITIMER_REAL);
    uint64_t left_ns = time_to_expiry(task->computer, timer),
             seconds = (unsigned)gsy_int_of(task, 0);
    timer->deadline_ns =
        seconds ? task->computer->clock->now_ns + seconds * GSY_SECOND : GSY_NO_DEADLINE;
    timer->interval_ns = 0;
    return (long)((left_ns + GSY_SECOND - 1) / GSY_SECOND);
}

static long use_interval_timer(gsy_task *task) {
    bool sets = task->call.number == SYS_setitimer;
    if ((unsigned)gsy_int_of(task, 0) > ITIMER_PROF) return -EINVAL;
    return set_timer(task, alarm_of(task->program, gsy_int_of(task, 0)),
                     (timer_setting){sets ? gsy_word_of(task, 1) : 0, gsy_word_of(task, 1 + sets),
                                     .is_timeval = true});
}

/* ---- POSIX timers */

static long create_timer(gsy_task *task) {
    struct sigevent event = {.sigev_signo = SIGALRM};
    int id = 0;
    while (timer_with_id(task->program, id))
        id++;
    event.sigev_value.sival_int = id;
    if (!gsy_read_computer_clock(task->computer, gsy_int_of(task, 0), &(uint64_t){0}))
        return -EINVAL;
    if ((gsy_word_of(task, 1) && gsy_fetch(task, gsy_word_of(task, 1), &event, sizeof event)) ||
        gsy_deposit(task, gsy_word_of(task, 2), &id, sizeof id))
        return -EFAULT;
    add_timer(task->computer, task->program, id, gsy_int_of(task, 0))->event = event;
    return 0;
}

static long use_timer(gsy_task *task) {
    computer_timer *timer =
        gsy_int_of(task, 0) < 0 ? NULL : timer_with_id(task->program, gsy_int_of(task, 0));
    if (!timer) return -EINVAL;
    if (task->call.number == SYS_timer_getoverrun) return (long)GSY_MAX(timer->expirations, 1) - 1;
    if (task->call.number != SYS_timer_delete)
        return set_timer(task, timer,
                         setting_of_call(task, task->call.number == SYS_timer_settime));
    remove_timer(task->computer, timer);
    return 0;
}

/* ---- timerfd */

static long read_expirations(gsy_task *task, gsy_pollable *pollable, gsy_io_call *transfer) {
    computer_timer *timer = (computer_timer *)pollable;
    if (transfer->size < sizeof timer->expirations) return -EINVAL;
    if (!timer->expirations)
        return gsy_wait_for_borrowed(task, transfer->borrowed, POLLIN, 0, GSY_NO_DEADLINE);
    long result = gsy_scatter(task, transfer, 0, &timer->expirations, sizeof timer->expirations);
    timer->expirations = 0;
    gsy_make_unreadable(transfer->borrowed);
    return result;
}

static void close_timer(gsy_pollable *pollable) {
    remove_timer(pollable->computer, (computer_timer *)pollable);
}

static const gsy_pollable_kind timer_kind = {.read = read_expirations, .close = close_timer};

static long open_timer(gsy_task *task) {
    int flags = gsy_int_of(task, 1);
    if (flags & ~(TFD_NONBLOCK | TFD_CLOEXEC) ||
        !gsy_read_computer_clock(task->computer, gsy_int_of(task, 0), &(uint64_t){0}))
        return -EINVAL;
    return gsy_open_pollable(task,
                             &add_timer(task->computer, NULL, 0, gsy_int_of(task, 0))->pollable,
                             &timer_kind, flags);
}

static long use_timer_descriptor(gsy_task *task) {
    int borrowed;
    bool sets = task->call.number == SYS_timerfd_settime;
    computer_timer *timer =
        (computer_timer *)gsy_pollable_at(task, gsy_int_of(task, 0), &timer_kind, &borrowed);
    long result = borrowed < 0 ? borrowed : set_timer(task, timer, setting_of_call(task, sets));
    if (sets && !result) gsy_make_unreadable(borrowed);
    return result;
}

const gsy_call_handlers gsy_timer_calls = {[SYS_alarm] = set_alarm,
                                           [SYS_setitimer] = use_interval_timer,
                                           [SYS_getitimer] = use_interval_timer,
                                           [SYS_timer_create] = create_timer,
                                           [SYS_timer_settime] = use_timer,
                                           [SYS_timer_gettime] = use_timer,
                                           [SYS_timer_getoverrun] = use_timer,
                                           [SYS_timer_delete] = use_timer,
                                           [SYS_timerfd_create] = open_timer,
                                           [SYS_timerfd_settime] = use_timer_descriptor,
                                           [SYS_timerfd_gettime] = use_timer_descriptor};
