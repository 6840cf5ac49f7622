/* Signals are real. One that is sent to a stopped process stays pending until a thread goes on, so
 * the simulator only has to end the waits that it would interrupt. */
#include "programs/calls.h"
#include "programs/pollable.h"

#include <stdlib.h>
#include <sys/signalfd.h>

enum { STATUS_SIZE = 8192, STATUS_BASE = 16 };

#define IGNORED_BY_DEFAULT \
    (GSY_SIGNAL(SIGCHLD) | GSY_SIGNAL(SIGURG) | GSY_SIGNAL(SIGWINCH) | GSY_SIGNAL(SIGCONT))

typedef struct {
    gsy_pollable pollable;
    const gsy_program *reader;
    gsy_signals wanted;
} signal_descriptor;

static const gsy_pollable_kind signal_kind;

/* ---- What is pending */

static gsy_signals set_in_status(const char *status, const char *name) {
    const char *line = strstr(status, name);
    return line ? strtoull(line + strlen(name), NULL, STATUS_BASE) : 0;
}

gsy_signal_state gsy_signal_state_of(gsy_task *task) {
    char status[STATUS_SIZE];
    snprintf(status, sizeof status, "/proc/%d/status", (int)task->real);
    long file = gsy_must(task->computer, GSY_KERNEL(SYS_open, status, O_RDONLY | O_CLOEXEC),
                         "have its signals read");
    /* The user's groups come first, and may fill many buffers. CapInh follows the signals. */
    for (long from = 0, size = STATUS_SIZE - 1;
         size == STATUS_SIZE - 1 && !strstr(status, "\nCapInh:"); from += STATUS_SIZE / 2) {
        size = GSY_KERNEL(SYS_pread64, file, status, sizeof status - 1, from);
        status[GSY_MAX(size, 0)] = 0;
    }
    GSY_KERNEL(SYS_close, file);
    gsy_signal_state state = {
        set_in_status(status, "\nSigPnd:") | set_in_status(status, "\nShdPnd:"),
        set_in_status(status, "\nSigBlk:"), set_in_status(status, "\nSigCgt:"),
        set_in_status(status, "\nSigIgn:")};
    task->may_have_signals = state.pending || task->program->owns_descriptors;
    return state;
}

/* A traced process keeps even the signals that it ignores. */
bool gsy_would_be_interrupted(gsy_task *task, uintptr_t mask) {
    gsy_signal_state state = gsy_signal_state_of(task);
    if (mask) gsy_fetch(task, mask, &state.blocked, sizeof state.blocked);
    return state.pending & ~state.blocked & (state.caught | ~(state.ignored | IGNORED_BY_DEFAULT));
}

bool gsy_is_fatal_signal(gsy_task *task, int signal) {
    gsy_signal_state state = gsy_signal_state_of(task);
    return GSY_SIGNAL(signal) & ~(state.caught | state.ignored | IGNORED_BY_DEFAULT);
}

void gsy_note_signal(gsy_program *program, int signal) {
    gsy_computer *computer = program->computer;
    for (gsy_task *task = computer->tasks; task; task = task->next)
        task->may_have_signals |= task->program == program;
    for (gsy_pollable *pollable = computer->pollables; pollable; pollable = pollable->next) {
        const signal_descriptor *descriptor = (const signal_descriptor *)pollable;
        if (pollable->kind == &signal_kind && descriptor->wanted & GSY_SIGNAL(signal) &&
            (descriptor->reader == program || descriptor->reader->has_ended))
            gsy_make_readable(pollable);
    }
    computer->beats++;
}

void gsy_translate_info(const gsy_program *program, siginfo_t *info) {
    if (info->si_signo == SIGCHLD && info->si_code > 0) {
        info->si_pid = gsy_id_of_real(program->computer, info->si_pid);
        info->si_utime = info->si_stime = 0;
    } else if (info->si_code == SI_TIMER) {
        info->si_overrun = gsy_take_overruns(program, info->si_timerid);
    } else if (info->si_code == SI_USER || info->si_code == SI_TKILL) {
        info->si_pid = info->si_pid == program->real ? program->id : program->last_sender;
    }
}

/* ---- Sending */

long gsy_signal_program(gsy_program *program, const gsy_task *task_or_null, siginfo_t *info) {
    int signal = info->si_signo;
    if (signal < 0 || signal >= NSIG) return -EINVAL;
    if (!signal || program->has_ended) return 0;
    if (signal == SIGKILL) {
        gsy_kill_program(program);
        return 0;
    }
    gsy_note_signal(program, signal);
    if (info->si_code == SI_USER || info->si_code == SI_TKILL) {
        program->last_sender = info->si_pid;
        program->was_told_to_end |= info->si_pid != program->id &&
                                    (signal == SIGTERM || signal == SIGINT || signal == SIGQUIT);
        return task_or_null ? GSY_KERNEL(SYS_tgkill, program->real, task_or_null->real, signal)
                            : GSY_KERNEL(SYS_kill, program->real, signal);
    }
    return task_or_null
               ? GSY_KERNEL(SYS_rt_tgsigqueueinfo, program->real, task_or_null->real, signal, info)
               : GSY_KERNEL(SYS_rt_sigqueueinfo, program->real, signal, info);
}

static siginfo_t info_from(const gsy_task *sender, int signal) {
    siginfo_t info = {.si_signo = signal, .si_code = SI_USER};
    info.si_pid = sender->program->id;
    return info;
}

static long unless_killed(const gsy_task *task, long result) {
    return task->state == GSY_TASK_ENDED ? GSY_TASK_IS_HELD : result;
}

static long signal_processes(gsy_task *task) {
    int wanted = gsy_int_of(task, 0);
    long result = -ESRCH;
    siginfo_t info = info_from(task, gsy_int_of(task, 1));
    if (task->call.number == SYS_rt_sigqueueinfo &&
        gsy_fetch(task, gsy_word_of(task, 2), &info, sizeof info))
        return -EFAULT;
    info.si_signo = gsy_int_of(task, 1);
    if (info.si_signo == SIGKILL) gsy_note_exit(task);
    for (gsy_program *program = task->computer->programs; program; program = program->next) {
        bool is_meant = wanted > 0 ? program->id == wanted
                        : wanted == -1
                            ? program != task->program
                            : program->group == (wanted ? -wanted : task->program->group);
        if (is_meant) result = gsy_signal_program(program, NULL, &info);
    }
    return unless_killed(task, result);
}

static long signal_thread(gsy_task *task) {
    int first = task->call.number != SYS_tkill;
    const gsy_task *target = gsy_task_with_id(task->computer, gsy_int_of(task, first));
    siginfo_t info = info_from(task, gsy_int_of(task, first + 1));
    if (task->call.number == SYS_rt_tgsigqueueinfo &&
        gsy_fetch(task, gsy_word_of(task, 3), &info, sizeof info))
        return -EFAULT;
    info.si_signo = gsy_int_of(task, first + 1);
    if (info.si_signo == SIGKILL) gsy_note_exit(task);
    return target ? unless_killed(task, gsy_signal_program(target->program, target, &info))
                  : -ESRCH;
}

/* ---- Waiting */

static long wait_for_handler(gsy_task *task) {
    return gsy_wait_in_call(
        task, (gsy_task_wait){GSY_NO_DEADLINE, .interrupted = GSY_RESTARTS_UNHANDLED,
                              .mask = task->call.number == SYS_pause ? 0 : gsy_word_of(task, 0)});
}

/* Returns whether one of the set was pending. */
static bool take_signal(gsy_task *task, gsy_signals set, siginfo_t *info) {
    struct {
        gsy_signals set;
        struct timespec no_time;
    } arguments = {.set = set};
    if (!task->may_have_signals || !(gsy_signal_state_of(task).pending & set)) return false;
    long given = gsy_in_scratch(task, 0, &arguments, sizeof arguments),
         taken = gsy_in_scratch(task, 1, NULL, 0);
    if (GSY_PERFORM(task, SYS_rt_sigtimedwait, given, taken, given + (long)sizeof set,
                    sizeof set) <= 0)
        return false;
    gsy_fetch(task, (uintptr_t)taken, info, sizeof *info);
    gsy_translate_info(task->program, info);
    return true;
}

static long wait_for_signal(gsy_task *task) {
    gsy_signals set;
    siginfo_t info;
    uint64_t timeout_ns;
    long error = gsy_fetch(task, gsy_word_of(task, 0), &set, sizeof set);
    if (!error) error = gsy_fetch_time(task, gsy_word_of(task, 2), false, &timeout_ns);
    if (error) return error;
    if (!take_signal(task, set, &info))
        return gsy_wait_in_call(task, (gsy_task_wait){timeout_ns, -EAGAIN, .interrupted = -EINTR});
    return gsy_word_of(task, 1) && gsy_deposit(task, gsy_word_of(task, 1), &info, sizeof info)
               ? -EFAULT
               : info.si_signo;
}

/* ---- signalfd. The kernel's would be ready for whoever asked, and not for its program. */

static void show_pending(gsy_task *task, signal_descriptor *descriptor, int borrowed) {
    descriptor->reader = task->program;
    gsy_make_unreadable(borrowed);
    if (gsy_signal_state_of(task).pending & descriptor->wanted)
        gsy_make_readable(&descriptor->pollable);
}

static long read_signal(gsy_task *task, gsy_pollable *pollable, gsy_io_call *transfer) {
    signal_descriptor *descriptor = (signal_descriptor *)pollable;
    siginfo_t info;
    if (transfer->size < sizeof(struct signalfd_siginfo)) return -EINVAL;
    bool is_taken = take_signal(task, descriptor->wanted, &info);
    show_pending(task, descriptor, transfer->borrowed);
    if (!is_taken)
        return gsy_wait_for_borrowed(task, transfer->borrowed, POLLIN, 0, GSY_NO_DEADLINE);
    struct signalfd_siginfo told = {.ssi_signo = (uint32_t)info.si_signo,
                                    .ssi_code = info.si_code,
                                    .ssi_pid = (uint32_t)info.si_pid,
                                    .ssi_uid = info.si_uid,
                                    .ssi_status = info.si_status,
                                    .ssi_int = info.si_value.sival_int,
                                    .ssi_ptr = (uintptr_t)info.si_value.sival_ptr};
    if (info.si_code == SI_TIMER) {
        told.ssi_tid = (uint32_t)info.si_timerid;
        told.ssi_overrun = (uint32_t)info.si_overrun;
    }
    return gsy_scatter(task, transfer, 0, &told, sizeof told);
}

static const gsy_pollable_kind signal_kind = {.read = read_signal};

static long open_signals(gsy_task *task) {
    gsy_signals wanted;
    long result = gsy_int_of(task, 0);
    int borrowed, flags = task->call.number == SYS_signalfd4 ? gsy_int_of(task, 3) : 0;
    if (gsy_fetch(task, gsy_word_of(task, 1), &wanted, sizeof wanted)) return -EFAULT;
    if (result == -1)
        result =
            gsy_open_pollable(task, gsy_alloc(task->computer->sim->t, sizeof(signal_descriptor)),
                              &signal_kind, flags & (SFD_NONBLOCK | SFD_CLOEXEC));
    if (result < 0) return result;
    signal_descriptor *descriptor =
        (signal_descriptor *)gsy_pollable_at(task, (int)result, &signal_kind, &borrowed);
    if (!descriptor) return borrowed < 0 ? borrowed : -EINVAL;
    descriptor->wanted = wanted;
    show_pending(task, descriptor, borrowed);
    return result;
}

const gsy_call_handlers gsy_signal_calls = {[SYS_kill] = signal_processes,
                                            [SYS_rt_sigqueueinfo] = signal_processes,
                                            [SYS_tkill] = signal_thread,
                                            [SYS_tgkill] = signal_thread,
                                            [SYS_rt_tgsigqueueinfo] = signal_thread,
                                            [SYS_pause] = wait_for_handler,
                                            [SYS_rt_sigsuspend] = wait_for_handler,
                                            [SYS_rt_sigtimedwait] = wait_for_signal,
                                            [SYS_signalfd] = open_signals,
                                            [SYS_signalfd4] = open_signals};
