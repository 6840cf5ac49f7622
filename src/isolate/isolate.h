/* Running cases where they can do no harm.
 *
 * A worker is a forked process that runs cases until one fails. It records into shared memory, so
 * its supervisor has the exact case however it dies. The two share no descriptor that the code
 * under test could close: they meet on two semaphores. The supervisor never runs a case itself,
 * except under --no-fork. */
#ifndef GSY_ISOLATE_H
#define GSY_ISOLATE_H

#include "guide/guide.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <sys/stat.h>

typedef struct gsy_execution gsy_execution;

typedef enum { GSY_JOB_SEARCH, GSY_JOB_REPLAY, GSY_JOB_DECODE, GSY_JOB_SURVEY } gsy_job_kind;

typedef struct {
    gsy_job_kind kind;
    uint64_t seed, first, end, stride; /* search every `stride`th case from `first` up to `end` */
    uint64_t first_attempt;
    bool counting, one_attempt;
    const gsy_tape *plan; /* replay this */
    gsy_mode mode;
    const uint8_t *input; /* decode this; needs `fresh` */
    size_t input_size;
    size_t node_limit;       /* or 0 */
    bool fresh, fresh_after; /* start in a new process; leave none behind */
    bool tracing;            /* keep notes and standard output; needs both of the above */
    uint64_t patience_ms;    /* give up if the tape does not grow for this long; 0 for never */

    /* If set, a counting search waits after each case that did not fail for the supervisor to call
     * it. */
    void (*observe)(void *observer, const gsy_execution *execution, uint64_t taken_ns);
    void *observer;
} gsy_job;

/* A value that no wild write is likely to leave. */
#define GSY_SEAL UINT64_C(0x9b1d5eacf0437e62)

typedef struct {
    volatile uint64_t front_seal;
    sem_t start, own_bell;
    sem_t *bell; /* wakes the supervisor; the workers of one search share it */
    gsy_job job;
    atomic_bool done;    /* the job has ended, one way or another */
    atomic_bool stop;    /* asks a search to end after the current case */
    atomic_bool expired; /* the coming signal means a timeout */
    atomic_bool in_case; /* the clock runs only while this is set */
    bool spent;          /* the worker must not be used again */
    bool reported_first; /* a sanitizer had reported before the failed check */
    bool checks_leaks;
    _Atomic uint64_t
        paused_after_ns;            /* not 0 while it waits to be observed: the time of its case */
    uint64_t attempt;               /* of the case at `index` */
    uint64_t host_leaks;            /* allocations that the program had leaked before any case */
    _Atomic uint64_t serial, index; /* attempts so far; the case being run, or the next */
    _Atomic uint64_t cases, discarded; /* by counting jobs */
    _Atomic uint64_t finished;         /* GSY_SEAL once the job has ended with the worker alive */
    volatile uint64_t back_seal;
} gsy_channel;

static inline bool gsy_is_sealed(const gsy_channel *channel) {
    return channel->front_seal == GSY_SEAL && channel->back_seal == GSY_SEAL;
}

static inline void gsy_say_done(gsy_channel *channel) {
    channel->done = true;
    sem_post(channel->bell);
}

typedef struct {
    bool died, timed_out, stalled, impatient;
    int status; /* from waitpid */
} gsy_fate;

/* How long the current case has run, and for how long it has shown no progress. */
typedef struct {
    uint64_t looked_ns, running_ns, stalled_ns, longest_stall_ns;
    uint64_t serial, progress;
} gsy_case_clock;

/* How a job ended. After a search that did not fail, only `verdict` is set. */
struct gsy_execution {
    gsy_case_verdict verdict; /* GSY_CASE_RUNNING if it was abandoned */
    gsy_tape tape;
    size_t unreached; /* for gsy_tape_tidy */
    size_t misfits;   /* steps and values of the plan that did not fit */
    uint64_t longest_stall_ms;

    gsy_failure_kind kind;
    uint64_t site;
    gsy_place place;
    size_t position; /* how many nodes come before the failure */
    bool wrecked;    /* the shared memory was overwritten and cannot be used again */
    bool unstarted;  /* a misuse only in that no worker could be forked */
    bool impatient;  /* a timeout by the job's patience, not the test's limit */
    char *what;      /* "SIGSEGV", "exit(0)"; NULL for a check */
    char *message, *output;
    char *notes;
    size_t notes_size, frame_count;
    uintptr_t frames[GSY_FRAME_LIMIT];
};

typedef struct gsy_supervisor {
    gsy_case *t;
    gsy_channel *channel;
    gsy_guide *guide;
    uint64_t timeout_ms;
    bool in_process;
    bool (*tick)(void *data); /* called while waiting; returns false to abandon the job */
    void *tick_data;

    /* The worker can overwrite anything in `t`, so these are the ones to trust. */
    const gsy_test *test;
    gsy_node *nodes, *aside, *plan;
    const char *notes;
    gsy_names *names;
    gsy_tallies *tallies;

    pid_t worker;
    int capture; /* the worker's standard error */
    bool awaited_signal;
    struct stat capture_status;
    int start_error;
    gsy_channel *home; /* the channel whose bell is used */
    gsy_job job;
    gsy_case_clock clock;
} gsy_supervisor;

/* ---- supervisor.c */

/* Returns NULL or, for the caller to free, why it cannot start. */
char *gsy_supervisor_open(gsy_supervisor *supervisor, const gsy_test *test, bool in_process);
/* For one more worker on the same test, which shares the names and the bell of `first`. */
char *gsy_supervisor_open_beside(gsy_supervisor *supervisor, const gsy_supervisor *first);
void gsy_supervisor_close(gsy_supervisor *supervisor);
void gsy_supervise(gsy_supervisor *supervisor, const gsy_job *job, gsy_execution *execution);

/* The same in parts, to watch several workers. A job that is not `wanted` is abandoned. Waiting
 * ends at the bell, or after a nap that grows from 0 with each call. */
void gsy_job_start(gsy_supervisor *supervisor, const gsy_job *job);
void gsy_job_wait(const gsy_supervisor *supervisor, uint64_t *nap_ns);
bool gsy_job_has_ended(gsy_supervisor *supervisor, bool wanted, gsy_execution *execution);

/* ---- execution.c: what became of a job */

bool gsy_is_intact(const gsy_supervisor *supervisor); /* false after most wild writes */
void gsy_read_execution(const gsy_supervisor *supervisor, gsy_fate fate, gsy_execution *execution);
void gsy_observe_paused(const gsy_supervisor *supervisor, const gsy_job *job);
void gsy_execution_clear(gsy_execution *execution); /* keeps the tape's memory */
void gsy_execution_free(gsy_execution *execution);

static inline bool gsy_same_bug(const gsy_execution *a, const gsy_execution *b) {
    return a->verdict == GSY_CASE_FAILED && b->verdict == GSY_CASE_FAILED && a->kind == b->kind &&
           a->site == b->site;
}

/* ---- worker.c */

GSY_NORETURN_ void gsy_worker_main(const gsy_supervisor *supervisor, pid_t parent);
void gsy_work_in_process(const gsy_supervisor *supervisor);

/* ---- trap.c: catching the ways a case can leave its process */

#define GSY_TIMEOUT_SIGNAL SIGXCPU
void gsy_prepare_traps(void); /* once, before forking */
GSY_NORETURN_ void gsy_run_trapped(gsy_case *t, gsy_channel *channel, void (*work)(void));
GSY_NORETURN_ void gsy_die(void); /* runs the clean-ups that still can, and ends the worker */

/* ---- signals.c: the supervisor's own signals, for as long as tests run */

void gsy_signals_take(void);
void gsy_signals_restore(void);
int gsy_interrupts(void); /* how many times the user has asked to stop */

/* ---- sanitizer.c */

bool gsy_has_sanitizer(void);
bool gsy_has_leak_checker(void);
void gsy_on_sanitizer_death(void (*callback)(void));
void gsy_on_undefined_behaviour(void (*callback)(void));
void gsy_count_allocations(void);
int64_t gsy_allocation_balance(void);
bool gsy_find_leaks(void); /* slow; writes its report to standard error */

/* ---- leaks.c */

/* In a worker, after a passing case whose blocks did not balance: fails it if it leaks. */
void gsy_confirm_counted_leak(const gsy_supervisor *work);

/* ---- output.c: what a worker wrote */

enum { GSY_CAPTURE_LIMIT = 16 << 20 }; /* only so much of its end is kept, and read */

/* Moves it above the standard ones, whose place it takes if the host has closed them. Passes -1 on.
 */
int gsy_lift_descriptor(int descriptor);

/* In a worker, the code under test may have closed the descriptor, or given its number to a file of
 * its own. The capture is then empty, and that file is left alone. */
size_t gsy_capture_size(const gsy_supervisor *supervisor);
char *gsy_read_capture(const gsy_supervisor *supervisor); /* the caller frees it */
void gsy_reset_capture(const gsy_supervisor *supervisor);
uint64_t gsy_leaked_allocations(const char *output);

/* Where the first sanitizer report starts, or NULL. */
const char *gsy_find_report(const char *output);
/* Sets the execution's kind, site, what and output from the report. */
void gsy_read_report(const char *report, gsy_execution *execution);

#endif
