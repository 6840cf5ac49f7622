/* In a worker: a signal, an exit or a jump into the host program is recorded with its backtrace,
 * and then the worker dies. It never returns to the program that it was forked from. */
#include "isolate/worker.h"

#include "isolate/hosts.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <execinfo.h>
/* glibc runs handlers pushed this way when a longjmp passes their frame.
 * NOLINTNEXTLINE(bugprone-reserved-identifier) */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);
#endif

enum { SIGNAL_STACK_SIZE = 1 << 20, NEAR_STACK_END = 1 << 20 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                    SIGABRT, SIGTRAP, SIGSYS, GSY_TIMEOUT_SIGNAL};

static gsy_case *mortal_case;
static gsy_channel *mortal_channel;
static pid_t mortal_process;
static uintptr_t stack_end;
static size_t earlier_modules;
static uint64_t
    runtime_handled; /* a bit for each signal whose handler is a sanitizer's or the like */
static struct sigaction program_actions[NSIG];
static _Thread_local const char *handler_frame; /* while the program's own handler runs */
static atomic_bool dying;

void gsy_record_modules(gsy_channel *channel) {
    gsy_list_late_modules(&channel->late, earlier_modules);
}

static const void *halt_layers(void) {
    const void *site = NULL;
    for (const gsy_layer *layer = gsy_layers; layer; layer = layer->next) {
        const void *own = layer->halt ? layer->halt() : NULL;
        if (own) site = own;
    }
    return site;
}

void gsy_die(void) {
    halt_layers();
    if (!atomic_exchange(&dying, true)) {
        gsy_in_engine = 1;
        gsy_enter_engine();
        gsy_record_modules(mortal_channel);
        if (mortal_channel->job.tracing) fflush_unlocked(stdout);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        gsy_send_reports_to(STDERR_FILENO);
        mortal_case->thread = pthread_self();
        mortal_case->after_step = NULL;
        gsy_in_engine = 0;
        gsy_run_deferred(mortal_case);
        gsy_in_engine = 1;
        if (mortal_channel->job.counting) gsy_write_line_counts();
    }
    gsy_say_done(mortal_channel);
    _exit(1);
}

uint32_t gsy_record_frames(uintptr_t frames[GSY_FRAME_LIMIT], const void *caller) {
    uint32_t kept = 0;
#ifdef __GLIBC__
    void *found[GSY_FRAME_LIMIT];
    int count = backtrace(found, GSY_FRAME_LIMIT), first = 0;
    while (first < count && found[first++] != caller) {
    }
    for (; first < count; first++)
        frames[kept++] = (uintptr_t)found[first];
#else
    (void)frames, (void)caller;
#endif
    return kept;
}

/* A crash within a layer belongs to the code that called it. */
static void record_last_frames(gsy_record *record, const void *caller) {
    uintptr_t site = (uintptr_t)halt_layers();
    record->frame_count = gsy_record_frames(record->frames, caller);
    for (uint32_t i = 1; site && i < record->frame_count; i++) {
        if (record->frames[i] != site) continue;
        record->frames[i]--;
        record->frame_count -= i;
        memmove(record->frames, record->frames + i, record->frame_count * sizeof *record->frames);
        break;
    }
}

static bool count_module(const gsy_module *module, void *unused) { return !module && unused; }

static bool has_handler(const struct sigaction *action) {
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void find_runtime_handlers(void) {
    runtime_handled = 0;
    for (size_t i = 0; i < GSY_COUNT(fatal_signals); i++) {
        struct sigaction action = {0};
        sigaction(fatal_signals[i], NULL, &action);
        if (has_handler(&action) && gsy_find_code((uintptr_t)action.sa_handler, NULL)->is_runtime)
            runtime_handled |= UINT64_C(1) << fatal_signals[i];
    }
}

void gsy_prepare_for_death(void) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    stack_end = (uintptr_t)lowest;
#ifdef __GLIBC__
    /* The first backtrace loads a library, which a signal handler must not do. */
    void *frame;
    backtrace(&frame, 1);
#else
    /* Of the first thread's stack, musl tells only how far it has grown so far. */
    struct rlimit limit;
    if (lowest && gettid() == gsy_own_process() && getrlimit(RLIMIT_STACK, &limit) == 0)
        stack_end += size - limit.rlim_cur + NEAR_STACK_END / 2;
#endif
    earlier_modules = gsy_visit_modules(count_module, NULL);
    gsy_find_count_writers(earlier_modules);
    find_runtime_handlers();
}

/* A crash stays a crash if the program's handler then exits, aborts or jumps out of the test. */
static void record_handled_crash(void) {
    const gsy_incident *handled = &mortal_channel->handled;
    gsy_record *record = &mortal_case->record;
    uintptr_t depth = (uintptr_t)handler_frame - (uintptr_t)__builtin_frame_address(0);
    if (depth > SIGNAL_STACK_SIZE || handled->serial != mortal_channel->serial ||
        !gsy_record_failure(mortal_case, GSY_FAILED_SIGNAL, (uint64_t)handled->signal,
                            handled->text))
        return;
    record->frame_count = GSY_MIN(handled->frame_count, GSY_FRAME_LIMIT);
    memcpy(record->frames, handled->frames, sizeof record->frames);
}

static GSY_NORETURN_ void die_of(gsy_failure_kind kind, int number, const char *what,
                                 const void *caller) {
    gsy_record *record = &mortal_case->record;
    gsy_in_engine++; /* until the clean-ups */
    gsy_enter_engine();
    gsy_note_descriptors(mortal_channel);
    /* A thread that was left behind may fail between cases. */
    if (record->verdict < GSY_CASE_FAILED) record->verdict = GSY_CASE_RUNNING;
    if (kind != GSY_FAILED_TIMEOUT) record_handled_crash();
    gsy_record_host_failure(mortal_case);
    if (gsy_record_failure(mortal_case, kind, (uint64_t)number, what) && caller)
        record_last_frames(record, caller);
    gsy_die();
}

/* A process that the code under test forked is no worker, and dies as it would have. */
static bool is_stray(void) { return gsy_own_process() != mortal_process; }

static void call_program_handler(int number, siginfo_t *info, void *context) {
    struct sigaction action = program_actions[number];
    if ((unsigned)action.sa_flags & SA_RESETHAND) program_actions[number].sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER)) sigaddset(&action.sa_mask, number);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

/* The program's handler may mend the fault, as a garbage collector's does, or only log it. */
static void offer_to_program(int number, siginfo_t *info, void *context, const char *what,
                             const void *caller) {
    gsy_incident *handled = &mortal_channel->handled;
    handled->serial = mortal_channel->serial;
    handled->signal = number;
    handled->is_over = false;
    handled->frame_count = gsy_record_frames(handled->frames, caller);
    memcpy(handled->text, what, strlen(what) + 1);
    gsy_record_modules(mortal_channel);
    handler_frame = __builtin_frame_address(0);
    call_program_handler(number, info, context);
    handler_frame = NULL;
    handled->is_over = true;
}

/* No backtrace starts from a call through a wild pointer, so the call is taken back. */
static void return_from_wild_call(const void *address, mcontext_t *registers) {
#if defined(__x86_64__)
    greg_t *all = registers->gregs;
    if ((uintptr_t)all[REG_RIP] != (uintptr_t)address) return;
    all[REG_RIP] = *(const greg_t *)all[REG_RSP] - 1; /* NOLINT(performance-no-int-to-ptr) */
    all[REG_RSP] += 8;
#elif defined(__aarch64__)
    if (registers->pc == (uintptr_t)address) registers->pc = registers->regs[30] - 4;
#endif
}

/* Each further such case would take as long and prove as little, so the worker's search ends. */
static void leave_if_excused(const void *caller) {
    gsy_case *t = mortal_case;
    gsy_channel *channel = mortal_channel;
    if (!channel->stalled_ns || t->record.verdict != GSY_CASE_RUNNING) return;
    GSY_EACH_LAYER (layer, t->test, excuse) {
        const char *reason = layer->excuse(caller, channel->was_blocked, channel->stalled_ns);
        if (!reason) continue;
        gsy_doubt(t, reason);
        t->record.verdict = GSY_CASE_DISCARDED;
        channel->discarded += t->counting;
        channel->index = channel->job.end;
        channel->finished = GSY_SEAL;
        gsy_say_done(channel);
        _exit(0);
    }
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
    const void *caller = __builtin_return_address(0);
    bool is_handled = has_handler(&program_actions[number]);
    if (is_stray()) {
        if (is_handled) {
            call_program_handler(number, info, context);
        } else {
            signal(number, SIG_DFL);
            raise(number);
        }
        return;
    }
    if (number == GSY_TIMEOUT_SIGNAL && mortal_channel->expired) {
        leave_if_excused(caller);
        die_of(GSY_FAILED_TIMEOUT, 0, "", caller);
    }
    /* Which function of a recursion hits the end is chance, so an overflow has no site. */
    bool overflows = number == SIGSEGV && (uintptr_t)info->si_addr - (stack_end - NEAR_STACK_END) <
                                              NEAR_STACK_END + (uintptr_t)getpagesize();
    const char *what = overflows ? "stack overflow" : "";
    if (!is_handled && number == SIGSEGV)
        return_from_wild_call(info->si_addr, &((ucontext_t *)context)->uc_mcontext);
    if (!is_handled || dying) die_of(GSY_FAILED_SIGNAL, number, what, caller);
    int saved_errno = errno;
    offer_to_program(number, info, context, what, caller);
    errno = saved_errno;
}

static void on_sanitizer_exit(void) {
    if (!is_stray()) die_of(GSY_FAILED_SANITIZER, 0, "a sanitizer's error", NULL);
}

#ifdef __GLIBC__
static void on_exit_call(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    if (is_stray()) _exit(status);
    die_of(GSY_FAILED_EXIT, status & 255, "", __builtin_return_address(0));
}

static void on_jump_out(void *unused) {
    (void)unused;
    if (is_stray()) _exit(1);
    die_of(GSY_FAILED_CHECK, 0,
           "a longjmp or pthread_exit left the test, as a host's assertion does",
           __builtin_return_address(0));
}
#else
static void on_exit_call(void) {
    if (!is_stray()) die_of(GSY_FAILED_EXIT, 0, "exit", NULL);
}
#endif

/* The program's handlers and its mask stay, as they would in any forked process. */
static void catch_fatal_signals(void) {
    stack_t stack = {.ss_size = SIGNAL_STACK_SIZE};
    stack.ss_sp =
        mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, NULL);
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    action.sa_sigaction = on_fatal_signal;
    for (size_t i = 0; i < GSY_COUNT(fatal_signals); i++) {
        int number = fatal_signals[i];
        sigaction(number, &action, &program_actions[number]);
        if (runtime_handled >> number & 1) program_actions[number].sa_handler = SIG_DFL;
    }
    sigset_t timeout;
    sigemptyset(&timeout);
    sigaddset(&timeout, GSY_TIMEOUT_SIGNAL);
    sigprocmask(SIG_UNBLOCK, &timeout, NULL);
}

__attribute__((no_sanitize("address"))) /* `guard` must lie on the real stack */
void gsy_run_until_death(gsy_case *t, gsy_channel *channel, void (*work)(void)) {
    mortal_case = t;
    mortal_channel = channel;
    mortal_process = gsy_own_process();
    catch_fatal_signals();
    gsy_on_sanitizer_death(on_sanitizer_exit);
#ifdef __GLIBC__
    on_exit(on_exit_call, NULL);
    struct _pthread_cleanup_buffer guard;
    _pthread_cleanup_push(&guard, on_jump_out, NULL);
#else
    atexit(on_exit_call);
#endif
    work();
    _exit(0);
}
