/* Running cases where they can do no harm.
 *
 * A worker is a forked process that runs cases until one fails. It records into shared memory, so
 * its supervisor has the exact case however it dies. The two share no descriptor that the code
 * under test could close: they meet on two bells. The supervisor never runs a case itself,
 * except under --no-fork. */
#ifndef GSY_ISOLATE_H
#define GSY_ISOLATE_H

#include "case/tally.h"
#include "guide/guide.h"
#include "isolate/lessons.h"
#include "os/code.h"
#include "os/environment.h"
#include "os/os.h"

#include <stdatomic.h>
#include <sys/stat.h>

typedef struct gsy_execution gsy_execution;

typedef enum { GSY_JOB_SEARCH, GSY_JOB_REPLAY, GSY_JOB_DECODE, GSY_JOB_SURVEY } gsy_job_kind;

typedef struct {
    gsy_job_kind kind;
    uint64_t seed, first, end, stride; /* search every `stride`th case from `first` up to `end` */
    uint64_t first_attempt;
    uint64_t small_cases; /* those with lower numbers are kept small */
    bool counting, one_attempt;
    const struct gsy_supervisor *retraced; /* start as its latest counting search did; or NULL */
    const gsy_tape *plan;                  /* replay this */
    gsy_mode mode;
    const uint8_t *input; /* decode this; needs `fresh` */
    size_t input_size;
    size_t node_limit;       /* or 0 */
    bool fresh, fresh_after; /* start in a new process; leave none behind */
    bool tracing;            /* keep notes and standard output; needs both of the above */
    bool hides_tracing;      /* from the test, for which gsy_tracing is then false */
    uint64_t patience_ms;    /* give up after this long with no progress; 0 for never */
    bool seeks_hang;    /* a layer that judges hangs may do so early: the verdict will be checked */
    bool is_timed;      /* its budget is time, so slow cases are not spent on small ones */
    bool ignores_leaks; /* it shrinks a failure of another kind */
    bool narrows_leak;  /* look for leaks more closely, from this case on: */
    uint64_t leakless_until;

    /* If set, a counting search waits after each case that did not fail for the supervisor to call
     * it. */
    void (*observe)(void *observer, const gsy_execution *execution, uint64_t taken_ns);
    void *observer;
    bool observes_new_labels; /* it waits only after a case that was the first with some label */
} gsy_job;

enum { GSY_INCIDENT_TEXT_SIZE = 1024 };

/* Something that the worker may or may not live through. */
typedef struct {
    uint64_t serial;
    int signal;
    bool is_over; /* the program's handler has returned */
    uint32_t frame_count;
    uintptr_t frames[GSY_FRAME_LIMIT];
    char text[GSY_INCIDENT_TEXT_SIZE];
} gsy_incident;

/* A value that no wild write is likely to leave. */
#define GSY_SEAL UINT64_C(0x9b1d5eacf0437e62)

typedef struct {
    volatile uint64_t front_seal;
    gsy_bell start, own_bell;
    gsy_bell *bell; /* wakes the supervisor; the workers of one search share it */
    gsy_job job;
    atomic_bool done;    /* the job has ended, one way or another */
    atomic_bool stop;    /* asks a search to end after the current case */
    atomic_bool expired; /* the coming signal means a timeout */
    atomic_bool in_case; /* the clock runs only while this is set */
    bool spent;          /* the worker must not be used again */
    bool reported_first; /* a sanitizer had reported before the failed check */
    bool was_blocked;    /* for most of the time before it expired, */
    uint64_t stalled_ns; /* which was this long */
    bool checks_leaks;
    bool has_drawn;          /* so one case does not stand for all */
    bool lacks_descriptors;  /* when it failed */
    bool is_spoiled;         /* see gsy_execution */
    uintptr_t leftover_site; /* see gsy_ask_for_isolation */
    uint64_t small_cases;    /* the job's, or fewer once one has been slow */
    uint64_t misfits;        /* steps and values of a saved case that did not fit */
    uint64_t leakless_until; /* the first case that no search for leaks has cleared */
    _Atomic uint64_t
        paused_after_ns;            /* not 0 while it waits to be observed: the time of its case */
    uint64_t attempt;               /* of the case at `index` */
    uint64_t host_leaks;            /* allocations that the program had leaked before any case */
    _Atomic uint64_t serial, index; /* attempts so far; the case being run, or the next */
    _Atomic uint64_t cases, discarded; /* by counting jobs */
    _Atomic uint64_t finished;         /* GSY_SEAL once the job has ended with the worker alive */
    gsy_search_state search, retraced_search; /* of counting jobs, and of the others */
    gsy_incident handled; /* the last fatal signal that was passed to the program's handler */
    gsy_incident report;  /* the first by a sanitizer, which may have been written elsewhere */
    gsy_late_modules late;
    volatile uint64_t back_seal;
} gsy_channel;

static inline bool gsy_is_sealed(const gsy_channel *channel) {
    return channel->front_seal == GSY_SEAL && channel->back_seal == GSY_SEAL;
}

static inline void gsy_say_done(gsy_channel *channel) {
    channel->done = true;
    gsy_bell_ring(channel->bell);
}

typedef struct {
    bool died, timed_out, overweight;
    bool impatient, starved, crowded_out, waited_alone; /* see gsy_execution */
    int status;                                         /* from waitpid */
} gsy_fate;

enum { GSY_WATCHED_DEPTH = 32, GSY_THREAD_LEAK_SITE = 1 };

/* For how long the current case has shown no progress, and how that time was spent. */
typedef struct {
    uint64_t looked_ns, weighed_ns, processor_ns;
    uint64_t stalled_ns, blocked_ns, busy_ns, suspended_ns, longest_stall_ns;
    uint64_t turns; /* looks between which it had a processor */
    uint64_t serial, mark;
    size_t scanned; /* nodes */
    uint16_t draws[GSY_WATCHED_DEPTH], runaway_depth;
} gsy_case_clock;

/* How a job ended. After a search that did not fail, only `verdict` is set. */
struct gsy_execution {
    gsy_case_verdict verdict; /* GSY_CASE_RUNNING if it was abandoned */
    gsy_tape tape;
    size_t unreached; /* for gsy_tape_tidy */
    size_t misfits;   /* steps and values of the plan that did not fit */
    uint64_t longest_stall_ms;
    uint64_t state; /* see gsy_mark_state */

    gsy_failure_kind kind;
    uint64_t site;
    uint64_t identity; /* with the function of `origin`: what of the site outlasts moved lines */
    gsy_code *origin;  /* or NULL */
    gsy_traits traits; /* of a failed check */
    uint32_t culprit;  /* of a failure in an invariant: the name of the step before it, or 0 */
    gsy_place place;
    size_t position;    /* how many nodes come before the failure */
    bool wrecked;       /* the shared memory was overwritten and cannot be used again */
    bool unstarted;     /* a misuse only in that no worker could be forked */
    bool impatient;     /* a timeout by the job's patience, not the test's limit */
    bool is_unjudged;   /* counts as misuse, but LeakSanitizer itself crashed */
    bool starved;       /* a timeout of a worker that was stopped, or waited for a processor */
    bool crowded_out;   /* the latter, and not because it kept yielding */
    bool waited_alone;  /* a timeout of a worker whose one thread waited for another to act */
    bool was_spoiled;   /* under --no-fork, an earlier case had left the process unfit for it */
    bool is_flaky;      /* the runner has seen the same case pass */
    uint16_t excuse;    /* of a failure that may be the test's own; see gsy_record */
    gsy_code *leftover; /* or NULL; the case is void, and must run in a process of its own */
    bool is_bad_access, suspects_heap, lacked_descriptors;
    char *what; /* "SIGSEGV", "exit(0)"; NULL for a check */
    char *message, *output;
    char *notes;
    size_t notes_size, frame_count;
    gsy_code *frames[GSY_FRAME_LIMIT];
};

/* A search's lessons are its own, so that shrinking a failure does not change its later cases. */
typedef struct {
    gsy_lessons of_search, at_job_start, of_other_jobs;
} gsy_lesson_sets;

typedef struct gsy_supervisor {
    gsy_case *t;
    gsy_channel *channel;
    gsy_guide *guide;
    uint64_t timeout_ms, memory_mb;
    bool in_process, ignores_leaks;
    bool isolates;                 /* a case may run only once in a process */
    size_t host_threads;           /* that the program had started, and a worker lacks */
    gsy_float_state program_state; /* for cases to run in */
    bool (*tick)(void *data);      /* called while waiting; returns false to abandon the job */
    void *tick_data;

    /* The worker can overwrite anything in `t`, so these are the ones to trust. */
    const gsy_test *test;
    gsy_capacity capacity;
    size_t supervisors; /* see gsy_supervision */
    gsy_node *nodes, *decisions, *plan;
    const char *notes;
    gsy_names *names;
    gsy_tallies *tallies;
    gsy_lesson_sets *lessons; /* NULL unless the test's threads are controlled */
    gsy_search_state search_at_job_start;

    pid_t worker;
    int capture; /* the worker's standard error */
    bool awaited_signal;
    struct stat capture_status;
    int start_error;
    gsy_channel *home; /* the channel whose bell is used */
    gsy_job job;
    gsy_case_clock clock;
    gsy_fate fate;
    bool is_running;               /* its job has begun, and was not yet seen to end */
    struct gsy_supervisor *beside; /* the next of those that share `home` */
} gsy_supervisor;

/* ---- supervisor.c */

typedef struct {
    bool in_process, ignores_leaks;
    size_t supervisors; /* how many will be open at once */
    gsy_float_state program_state;
} gsy_supervision;

/* Returns NULL or, for the caller to free, why it cannot start. */
char *gsy_supervisor_open(gsy_supervisor *supervisor, const gsy_test *test, gsy_supervision terms);
/* For one more worker on the same test, which shares the names and the bell of `first`. It is
 * watched for as long as `first` supervises a job. */
char *gsy_supervisor_open_beside(gsy_supervisor *supervisor, gsy_supervisor *first);
void gsy_supervisor_close(gsy_supervisor *supervisor);
void gsy_forget_search(gsy_supervisor *supervisor); /* between jobs: what it counted and learnt */
void gsy_supervise(gsy_supervisor *supervisor, const gsy_job *job, gsy_execution *execution);

/* The same in parts, to watch several workers. A job that is not `wanted` is abandoned. Waiting
 * ends at the bell, or after a nap that grows from 0 with each call. */
void gsy_job_start(gsy_supervisor *supervisor, const gsy_job *job);
void gsy_job_wait(const gsy_supervisor *supervisor, uint64_t *nap_ns);
bool gsy_job_has_ended(gsy_supervisor *supervisor, bool wanted, gsy_execution *execution);

/* ---- watch.c */

bool gsy_is_past_limit(gsy_supervisor *supervisor, gsy_fate *fate); /* of time or memory */
bool gsy_is_reporting(const gsy_supervisor *supervisor); /* a sanitizer is still writing */

/* ---- execution.c: what became of a job */

bool gsy_is_intact(const gsy_supervisor *supervisor); /* false after most wild writes */
void gsy_read_execution(const gsy_supervisor *supervisor, gsy_fate fate, gsy_execution *execution);
void gsy_observe_paused(const gsy_supervisor *supervisor, const gsy_job *job);
void gsy_execution_clear(gsy_execution *execution); /* keeps the tape's memory */
void gsy_execution_free(gsy_execution *execution);
char *gsy_describe_signal(int number); /* as in `what`; the caller frees it */

static inline void gsy_swap_executions(gsy_execution *a, gsy_execution *b) {
    gsy_execution kept = *a;
    *a = *b;
    *b = kept;
}

static inline bool gsy_same_site(const gsy_execution *a, const gsy_execution *b) {
    return a->verdict == GSY_CASE_FAILED && b->verdict == GSY_CASE_FAILED && a->kind == b->kind &&
           a->site == b->site;
}

static inline bool gsy_same_bug(const gsy_execution *a, const gsy_execution *b) {
    return gsy_same_site(a, b) && a->culprit == b->culprit;
}

/* ---- worker.c */

/* What a layer may know of the job that its case is part of. All zeros where there is no runner. */
typedef struct {
    gsy_lessons *lessons;
    gsy_search_state *search; /* NULL unless the job is a search */
    uint64_t stride;          /* between the numbers of a search's cases */
    bool is_single_use;       /* no other case runs in this process */
    bool is_replaceable;      /* the next case can be given a fresh one */
    bool seeks_hang;          /* see gsy_job */
} gsy_worker_terms;

extern gsy_worker_terms gsy_this_worker;

/* The code at `site` is about to read what an earlier case has left. This ends the worker, and the
 * runner then isolates every case. It returns only if the process cannot be replaced. */
void gsy_ask_for_isolation(const void *site);

GSY_NORETURN_ void gsy_worker_main(const gsy_supervisor *supervisor, pid_t parent);
void gsy_work_in_process(const gsy_supervisor *supervisor);

/* ---- death.c */

#define GSY_TIMEOUT_SIGNAL SIGXCPU
void gsy_prepare_for_death(void); /* before forking */

/* ---- line_counts.c */

void gsy_find_count_writers(size_t module_count); /* before forking */
void gsy_write_line_counts(void);                 /* once, as a worker ends */

/* ---- signals.c: the supervisor's own signals, for as long as tests run */

void gsy_signals_take(void);
void gsy_signals_restore(void);
int gsy_interrupts(void); /* how many times the user has asked to stop */

/* ---- sanitizer.c */

bool gsy_has_sanitizer(void);
bool gsy_msan_goes_on(void);
bool gsy_has_minimal_sanitizer(void);
bool gsy_has_leak_checker(void);
void gsy_on_sanitizer_death(void (*callback)(void));
/* UBSan and ThreadSanitizer tell of a report that they may go on from. `caller` may be NULL. */
void gsy_on_sanitizer_report(void (*callback)(const char *text, const void *caller));
void gsy_send_reports_to(int descriptor);
void gsy_count_allocations(void);
int64_t gsy_allocation_balance(void);
bool gsy_find_leaks(void); /* slow; writes its report to standard error */

/* ---- output.c: what a worker wrote */

enum { GSY_CAPTURE_LIMIT = 16 << 20 }; /* only so much of its end is kept, and read */

/* Moves it above the standard ones, whose place it takes if the host has closed them. Passes -1 on.
 */
int gsy_lift_descriptor(int descriptor);

/* In a worker, the code under test may have closed the descriptor, or given its number to a file of
 * its own. The capture is then empty, and that file is left alone. */
size_t gsy_capture_size(const gsy_supervisor *supervisor);
bool gsy_is_capture(const gsy_supervisor *supervisor, int descriptor);
/* From the byte `start` on, and without a sanitizer's colours. The caller frees it. */
char *gsy_read_capture(const gsy_supervisor *supervisor, size_t start);
void gsy_reset_capture(const gsy_supervisor *supervisor);
uint64_t gsy_leaked_allocations(const char *output);

bool gsy_starts_report(const char *line); /* a sanitizer's */

/* Where the first sanitizer report starts, or NULL. */
const char *gsy_find_report(const char *output);
/* Sets the execution's kind, site, what and output from the report. */
void gsy_read_report(const char *report, const gsy_late_modules *late, gsy_execution *execution);
/* Tells failed asserts apart by their text, and notices libc's complaints about its heap. */
void gsy_read_abort(const char *output, gsy_execution *execution);

#endif
