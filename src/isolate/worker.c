/* The worker: takes jobs from its channel and runs their cases. */
#include "isolate/worker.h"

#include "isolate/heap_counter.h"
#include "isolate/hosts.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A discarded case is tried again under other seeds, so that a budget counts real cases. */
enum { ATTEMPTS_PER_CASE = 16 };

/* Code under test that closes every descriptor seldom goes this high. */
enum { CAPTURE_DESCRIPTOR = 700, SPARE_DESCRIPTORS = 8 };

#define SLOW_CASE (100 * GSY_MILLISECOND)

static gsy_supervisor work; /* a private copy */
static bool has_detectors, has_leak_finder;
static bool is_process_spoiled; /* which only under --no-fork it lives to see */

gsy_worker_terms gsy_this_worker;

void gsy_ask_for_isolation(const void *site) {
    if (!gsy_this_worker.lessons) return;
    work.channel->is_spoiled = true;
    if (work.in_process) return;
    work.channel->leftover_site = (uintptr_t)site;
    gsy_die();
}

bool gsy_fail_after_case(gsy_case *t, gsy_failure_kind kind, const char *what) {
    if (t->record.verdict >= GSY_CASE_FAILED) return false;
    t->record.verdict = GSY_CASE_RUNNING;
    return gsy_record_failure(t, kind, 0, what);
}

void gsy_note_descriptors(gsy_channel *channel) {
    struct rlimit limit = {0};
    int lowest = open("/", O_RDONLY | O_CLOEXEC);
    if (lowest >= 0) close(lowest);
    getrlimit(RLIMIT_NOFILE, &limit);
    channel->lacks_descriptors = lowest < 0 || (rlim_t)lowest + SPARE_DESCRIPTORS > limit.rlim_cur;
}

static void begin_attempt(gsy_channel *channel) {
    atomic_store_explicit(&channel->serial, channel->serial + 1, memory_order_relaxed);
    atomic_store_explicit(&channel->in_case, true, memory_order_relaxed);
}

/* In a replay, or in a spoiled process, a second run's failure would be one of state that the first
 * has left. */
bool gsy_run_again(const gsy_supervisor *supervisor) {
    gsy_case *t = supervisor->t;
    uint64_t counting = t->counting;
    bool may_fail = t->in_search && !t->spoils_process;
    if (t->tracing && !supervisor->in_process) {
        fflush(stdout);
        gsy_reset_capture(supervisor);
    }
    t->counting = 0;
    t->plan.length = gsy_copy_recorded(t, t->plan.nodes);
    begin_attempt(supervisor->channel);
    gsy_leave_engine(work.program_state);
    gsy_case_replay(t, GSY_REPLAYING);
    work.program_state = gsy_enter_engine();
    supervisor->channel->in_case = false;
    t->counting = counting;
    if (t->record.verdict == GSY_CASE_PASSED) return true;
    supervisor->channel->spent = true;
    if (!may_fail || t->record.verdict == GSY_CASE_DISCARDED) t->record.verdict = GSY_CASE_PASSED;
    return false;
}

static GSY_COLD void inspect_case(gsy_case *t) {
    work.program_state = gsy_enter_engine();
    if (has_detectors) gsy_ask_detectors_after_case(t);
    if (has_leak_finder) gsy_leaks_after_case(&work);
    if (gsy_may_have_threads()) gsy_threads_after_case(&work);
    gsy_leave_engine(work.program_state);
}

static GSY_COLD uint64_t count_misfits(const gsy_case *t) {
    uint64_t misfits = t->record.misfits;
    for (size_t i = 0; i < t->plan.length; i++)
        misfits += !(t->plan.nodes[i].flags & GSY_FLAG_USED);
    return misfits;
}

static inline void run_attempt(gsy_case *t, gsy_channel *channel, gsy_mode mode, uint64_t seed,
                               uint64_t index) {
    if (GSY_UNLIKELY(has_leak_finder)) gsy_leaks_before_case();
    begin_attempt(channel);
    if (mode != GSY_SEARCHING)
        gsy_case_replay(t, mode);
    else if (GSY_UNLIKELY(channel->job.kind == GSY_JOB_DECODE))
        gsy_case_decode(t, channel->job.input, channel->job.input_size);
    else
        gsy_case_search(t, seed, index);
    gsy_listening_guide = NULL;
    atomic_store_explicit(&channel->in_case, false, memory_order_relaxed);
    if (mode == GSY_REPLAYING_SAVED) channel->misfits = count_misfits(t);
    if (has_detectors || has_leak_finder || gsy_may_have_threads()) inspect_case(t);
    if (t->record.verdict >= GSY_CASE_FAILED || t->spoils_process) channel->spent = true;
}

static void replay_for_order(gsy_case *t, gsy_channel *channel, const gsy_order *order) {
    uint32_t verdict = t->record.verdict;
    channel->search.owes_replay = false;
    order->recall();
    t->counting = 0;
    run_attempt(t, channel, GSY_REPLAYING, 0, 0);
    t->counting = 1;
    order->keep();
    if (t->record.verdict < GSY_CASE_FAILED) t->record.verdict = verdict;
}

static bool is_used_up(const gsy_channel *channel) {
    return channel->spent || channel->job.one_attempt;
}

static void run_ordered_attempt(gsy_case *t, gsy_channel *channel, const gsy_order *order,
                                gsy_search_state *search) {
    gsy_mode mode = order->choose(t, search);
    if (!search->repeats) {
        search->drawn_seed = search->seed;
        search->drawn_index = search->index;
    }
    t->starts_large = search->drawn_index >= channel->small_cases;
    search->is_unreviewed = true;
    run_attempt(t, channel, mode, search->drawn_seed, search->drawn_index);
    search->is_unreviewed = false;
    search->owes_replay = order->review(t, search);
    if (search->owes_replay && !is_used_up(channel)) replay_for_order(t, channel, order);
}

/* Returns the time, if a slow case is to be the last small one; or else 0. */
static GSY_COLD uint64_t begin_early_case(gsy_case *t, const gsy_channel *channel, uint64_t index) {
    t->starts_large = index >= channel->small_cases;
    return channel->job.is_timed && !t->starts_large ? gsy_now_ns() : 0;
}

static void await_start(gsy_channel *channel) {
    while (!gsy_bell_wait(&channel->start, UINT32_MAX * GSY_MILLISECOND)) {
    }
}

static void add_relaxed(_Atomic uint64_t *counter, uint64_t amount) {
    atomic_store_explicit(counter, *counter + amount, memory_order_relaxed);
}

/* Returns the time at which the search goes on. */
static GSY_COLD uint64_t pause_for_observer(gsy_channel *channel, uint64_t began_ns) {
    if (channel->job.observes_new_labels && !work.tallies->has_new_label) return began_ns;
    channel->paused_after_ns = gsy_now_ns() - began_ns + 1;
    if (work.in_process) {
        gsy_float_state program = gsy_enter_engine();
        gsy_observe_paused(&work, &channel->job);
        gsy_leave_engine(program);
    } else {
        gsy_bell_ring(channel->bell);
        await_start(channel);
    }
    work.tallies->has_new_label = false;
    return gsy_now_ns();
}

static void search_cases(gsy_case *t, gsy_channel *channel) {
    const gsy_job job = channel->job;
    uint64_t attempt = job.first_attempt,
             observed_ns = job.observe && job.counting ? gsy_now_ns() : 0;
    gsy_search_state *search = job.counting ? &channel->search : &channel->retraced_search;
    const gsy_order *order = gsy_order_of(t->test);
    bool may_guide = job.counting && !order && !t->test->one_case;
    t->may_repeat = order && order->repeats_draws;
    gsy_running_guide = work.guide;
    gsy_this_worker.search = search;
    if (search->owes_replay && may_guide) {
        replay_for_order(t, channel, &gsy_guided_order);
        if (is_used_up(channel)) return;
    }
    for (uint64_t index = job.first; index < job.end && !channel->stop && !search->is_exhausted;) {
        /* With no supervisor to watch the clock, look up now and then. */
        if (work.in_process && (channel->serial < 64 || channel->serial % 64 == 1) &&
            !work.tick(work.tick_data))
            return;
        uint64_t began_ns =
            GSY_UNLIKELY(index < GSY_SMALL_CASES) ? begin_early_case(t, channel, index) : 0;
        search->seed = attempt ? gsy_hash(job.seed, attempt) : job.seed;
        search->index = index;
        /* A case that was given runs once, unless its front has variants of it to count. */
        search->is_exhausted = t->test->one_case && !t->test->options.cases;
        if (GSY_UNLIKELY(work.guide->is_active) && may_guide) order = &gsy_guided_order;
        if (order)
            run_ordered_attempt(t, channel, order, search);
        else
            run_attempt(t, channel, GSY_SEARCHING, search->seed, index);
        if (t->record.verdict >= GSY_CASE_FAILED) return;
        if (GSY_UNLIKELY(began_ns) && gsy_now_ns() - began_ns > SLOW_CASE)
            channel->small_cases = index + 1;
        channel->has_drawn |= t->record.next != t->nodes || t->record.decision_nodes;
        bool discarded = t->record.verdict == GSY_CASE_DISCARDED;
        add_relaxed(discarded ? &channel->discarded : &channel->cases, t->counting);
        attempt = discarded ? (attempt + 1) % ATTEMPTS_PER_CASE : 0;
        channel->attempt = attempt;
        atomic_store_explicit(&channel->index, index += attempt ? 0 : job.stride,
                              memory_order_relaxed);
        if (GSY_UNLIKELY(observed_ns)) observed_ns = pause_for_observer(channel, observed_ns);
        if (channel->spent || job.one_attempt) return;
    }
}

/* Output is buffered as in the search, so a replay is no slower; the end of a step flushes it. */
static void inspect_step(gsy_case *t) {
    gsy_float_state program = gsy_enter_engine();
    gsy_in_engine++;
    if (t->tracing) fflush(stdout);
    bool failed = has_detectors && gsy_ask_detectors_in_case(t);
    gsy_in_engine--;
    gsy_leave_engine(program);
    if (failed) gsy_leave(t, GSY_STOPPED);
}

static void finish_job(gsy_case *t, const gsy_job *job) {
    work.program_state = gsy_enter_engine();
    if (job->kind == GSY_JOB_SEARCH && !job->one_attempt && t->record.verdict < GSY_CASE_FAILED) {
        gsy_threads_finish();
        if (has_detectors) gsy_ask_detectors_after_case(t);
        if (has_leak_finder && t->record.verdict < GSY_CASE_FAILED) gsy_leaks_finish(&work);
    }
    if (t->record.verdict >= GSY_CASE_FAILED) {
        work.channel->spent = true;
        if (!work.in_process) gsy_record_modules(work.channel);
    } else if (has_detectors || work.in_process) {
        gsy_detectors_finish(t);
    }
    bool counts_lines =
        job->counting || (job->kind == GSY_JOB_REPLAY && job->mode == GSY_REPLAYING_SAVED);
    if (counts_lines && !work.in_process) gsy_write_line_counts();
    fflush(stdout);
    gsy_leave_engine(work.program_state);
}

static void do_job(void) {
    gsy_case *t = work.t;
    gsy_channel *channel = work.channel;
    const gsy_job *job = &channel->job;
    bool is_alone = job->one_attempt || (job->kind == GSY_JOB_REPLAY && job->fresh_after);
    gsy_this_worker = (gsy_worker_terms){.stride = job->stride,
                                         .is_single_use = is_alone && !work.in_process,
                                         .is_replaceable = !work.in_process,
                                         .seeks_hang = job->seeks_hang};
    if (work.lessons)
        gsy_this_worker.lessons =
            job->counting ? &work.lessons->of_search : &work.lessons->of_other_jobs;
    channel->is_spoiled = is_process_spoiled && work.lessons;
    t->spoils_process = false;
    t->counting = job->counting;
    t->tracing = job->tracing;
    t->hides_tracing = job->hides_tracing;
    t->in_search = job->kind == GSY_JOB_SEARCH;
    t->node_limit = GSY_MIN(job->node_limit ? job->node_limit : SIZE_MAX, work.capacity.nodes);
    /* Only the step tells Valgrind's errors apart. */
    bool inspects =
        job->kind == GSY_JOB_REPLAY ? has_detectors || job->tracing : gsy_under_valgrind();
    t->after_step = inspects ? inspect_step : NULL;
    if (job->kind == GSY_JOB_SEARCH)
        search_cases(t, channel);
    else if (job->kind != GSY_JOB_SURVEY)
        run_attempt(t, channel, job->kind == GSY_JOB_REPLAY ? job->mode : GSY_SEARCHING, 0, 0);
    else
        channel->host_leaks = gsy_count_host_leaks(&work);
    finish_job(t, job);
    is_process_spoiled |= t->spoils_process;
    channel->finished = GSY_SEAL;
}

static void start_inspections(void) {
    has_detectors = gsy_detectors_start(&work);
    has_leak_finder = gsy_leaks_start(&work);
    gsy_threads_start();
}

static void serve_jobs(void) {
    gsy_leave_engine(work.program_state);
    for (;;) {
        gsy_hosts_run(work.t, do_job);
        bool spent = work.channel->spent;
        gsy_say_done(work.channel);
        if (spent) return;
        await_start(work.channel);
    }
}

static void on_worker_failure(gsy_case *t, bool stuck) {
    if (stuck && t->record.verdict == GSY_CASE_DISCARDED) {
        t->record.verdict = GSY_CASE_MISUSED;
        snprintf(t->record.message, GSY_MESSAGE_SIZE, "an assumption failed on another thread");
    }
    if (stuck) gsy_die();
    gsy_float_state program = gsy_enter_engine();
    gsy_note_descriptors(work.channel);
    work.channel->reported_first = gsy_has_sanitizer_spoken();
    gsy_leave_engine(program);
}

/* Or the worker's exit would count as the test's. */
static void record_lack_of_memory(void) {
    if (work.t->record.verdict == GSY_CASE_FAILED || work.t->forks != gsy_forks) return;
    work.t->record.verdict = GSY_CASE_MISUSED;
    snprintf(work.t->record.message, GSY_MESSAGE_SIZE, "gainsay ran out of memory");
}

static void redirect_streams(void) {
    int null = open("/dev/null", O_RDWR);
    dup2(null, STDIN_FILENO);
    dup2(work.channel->job.tracing ? work.capture : null, STDOUT_FILENO);
    dup2(work.capture, STDERR_FILENO);
    if (null > STDERR_FILENO) close(null);
    int high = fcntl(work.capture, F_DUPFD_CLOEXEC, CAPTURE_DESCRIPTOR);
    if (high < 0) return;
    close(work.capture);
    work.capture = high;
}

void gsy_worker_main(const gsy_supervisor *supervisor, pid_t parent) {
    work = *supervisor;
    /* In a group of its own, it is spared Ctrl-C, and its children can be killed with it. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (syscall(SYS_getppid) != parent) _exit(0);
    redirect_streams();
    gsy_signals_restore();
    gsy_case_adopt(work.t);
    work.t->on_failure = on_worker_failure;
    gsy_on_out_of_memory = record_lack_of_memory;
    work.t->lacks_threads = work.host_threads;
    start_inspections();
    gsy_run_until_death(work.t, work.channel, serve_jobs);
}

/* ---- With --no-fork, the supervisor's own process does the work. */

/* A debugger sees even an ignored signal, and without one nothing happens. */
static void stop_in_debugger(gsy_case *t, bool stuck) {
    struct sigaction ignore = {.sa_handler = SIG_IGN}, previous;
    if (stuck) {
        fprintf(stderr, "gainsay: another thread ended the case: %s\n", t->record.message);
        _exit(1);
    }
    sigaction(SIGTRAP, &ignore, &previous);
    raise(SIGTRAP);
    sigaction(SIGTRAP, &previous, NULL);
}

static void fail_on_exit(void) {
    if (!work.in_process || !work.channel->in_case) return;
    stop_in_debugger(work.t, false);
    printf("FAIL %s: the code under test called exit\n", work.t->test->name);
    fflush(NULL);
    _exit(1);
}

void gsy_work_in_process(const gsy_supervisor *supervisor) {
    static bool guards_exit;
    if (!guards_exit) guards_exit = atexit(fail_on_exit) == 0;
    gsy_supervisor outer = work;
    gsy_worker_terms outer_terms = gsy_this_worker;
    work = *supervisor;
    work.t->on_failure = stop_in_debugger;
    start_inspections();
    gsy_leave_engine(work.program_state);
    gsy_hosts_run(work.t, do_job);
    gsy_enter_engine();
    if (gsy_counted_heap) gsy_counted_heap->stop();
    gsy_running_guide = NULL;
    gsy_this_worker = outer_terms;
    work = outer;
}
