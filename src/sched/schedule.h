/* The controlled scheduler, as the rest of gainsay sees it. It knows nothing of cases or tests.
 *
 * One thread runs at a time. Before each memory access, atomic operation or threading call, which
 * is a "point", the scheduler decides who runs next. The default policy never preempts: a thread
 * runs until it waits, ends, yields, spins or has used up a long turn, and then the next one in
 * order of creation runs. A schedule is the list of its departures from that policy. One to the
 * running thread itself, where it would give way, refuses to.
 *
 *   scheduler.c state.h              points, the default policy, starting and leaving a run
 *   carrier.h                        what a scheduled thread runs on
 *   spin.h refusal.c time.c          spin detection, refusing to give way, virtual time
 *   lifecycle.h sync.h memory.h      the meaning of the calls that src/posix hands over
 *   descriptors.h signals.h futex.h  likewise, for those that reach the kernel
 *   order.h                          the memory model: races and weak orders
 *   outside.h                        waits that the scheduler cannot control
 *   strategy.h                       who runs next, with one file for each strategy
 *   overlap.c                        whether there was anything to schedule
 *   explain.c                        operations and deadlocks in words
 *   attach.h trace.h                 the only parts that know the engine */
#ifndef GSY_SCHEDULE_H
#define GSY_SCHEDULE_H

#include "sched/moment.h"

enum {
    GSY_THREADS_MAX = 1024,    /* at once, counting those that have ended and await a join */
    GSY_DEPARTURES_MAX = 4096, /* in one run; the default policy takes over from there */
};

/* At the `point`th point of `command` in `thread`, run `target`. Threads are numbered in order of
 * creation from 0, the caller's. Nothing in it depends on what other threads or commands did, so it
 * keeps its meaning when they, or other departures, are deleted. */
typedef struct {
    uint32_t thread, command, point, target;
} gsy_departure;

/* Stands for the command while a thread runs a one-time initialiser. A process runs that only once,
 * so its points must not count towards those of the code around it. */
#define GSY_COMMAND_ONCE UINT32_MAX

typedef enum {
    GSY_SWITCH_PREEMPTED,
    GSY_SWITCH_WAITS,
    GSY_SWITCH_YIELDS,
    GSY_SWITCH_SPINS,
    GSY_SWITCH_TURN_OVER,
    GSY_SWITCH_ENDS,
} gsy_switch_reason;

typedef enum {
    GSY_WAKE_READY,
    GSY_WAKE_TIMED_OUT,
    GSY_WAKE_SPURIOUS,
    GSY_WAKE_INTERRUPTED, /* by a signal, whose handler has run */
} gsy_wake;

typedef enum {
    GSY_THREADS_DEADLOCK,
    GSY_THREADS_LIVELOCK,
    GSY_THREADS_DEAD_STACK, /* a thread used local variables of the body or a thread that ended */
    GSY_THREADS_FREED_MEMORY,
    GSY_THREADS_MISUSE,
    GSY_THREADS_BAD_CALL,     /* one whose effect POSIX leaves undefined */
    GSY_THREADS_UNCONTROLLED, /* no fault: the run cannot go on under the scheduler */
} gsy_thread_error;

/* An atomic operation that did not go the usual way. The departure's target is its outcome: twice
 * the number of stores that it missed, plus one if it failed spuriously. */
typedef struct {
    gsy_wide value, missed_value; /* of the store that it read or followed, and of the last */
    gsy_wide left;                /* what it stored, or else `value` */
    const void *missed_site;
    gsy_departure departure;
    uint32_t missed_thread;
} gsy_weakness;

/* A store and a load that read it, which would have ordered a race if they had been stronger. */
typedef struct {
    gsy_moment store, load;
    int store_order, load_order;      /* the compilers' __ATOMIC_ numbers */
    bool store_is_weak, load_is_weak; /* neither, if no link is known */
} gsy_weak_link;

/* The moments have the bytes that both touch. */
typedef struct {
    gsy_moment earlier, later;
    gsy_weak_link link;
} gsy_race;

typedef struct gsy_strategy gsy_strategy;

typedef struct {
    const gsy_strategy *strategy; /* NULL for the next of the usual mix */
    uint64_t seed;
    const gsy_departure *departures; /* for gsy_replay_strategy; those never reached are ignored */
    size_t departure_count;
    const gsy_departure *weak_departures; /* likewise; see gsy_weakness */
    size_t weak_departure_count;
    bool is_sequential;   /* every atomic operation is seq_cst, and none fails spuriously */
    bool explains;        /* a race is given its weak link */
    bool real_threads;    /* even where there are fibers */
    bool seeks_overlap;   /* see `may_overlap` in the result, which costs a little at each point */
    uint64_t stall_ns;    /* virtual time may pass by less than this while a thread could run */
    uint64_t livelock_ns; /* of processor time for which all may spin; 0 for a million points */
    bool lacks_threads;   /* that the program had started before this process was forked */
    bool is_in_worker;    /* so its process has no other use for SIGSYS */
    bool lacks_trap;      /* it is left unarmed, which spares a debugger */

    void (*body)(void *context);
    void *context;
    /* These are called on whichever thread is running. All but `failed` may be NULL. */
    void (*departed)(void *context, const gsy_departure *departure);
    /* After the operation's step. If this is NULL, each goes the usual way. */
    void (*weakened)(void *context, const gsy_weakness *weakness);
    void (*raced)(void *context, const gsy_race *race); /* if this returns, the run goes on */
    bool (*allows)(void *context, const void *site);    /* to read memory whose life has ended */
    void (*stepped)(void *context, const gsy_moment *moment, gsy_wake wake);
    void (*switched)(void *context, const gsy_moment *next, gsy_switch_reason why, uint32_t to);
    void (*progressed)(void *context); /* now and then, unless the threads only spin */
    /* If this returns, the run ends. */
    void (*failed)(void *context, gsy_thread_error error, const char *message);
    void (*doubted)(void *context, const char *reason); /* the run goes on */
    void (*unwind)(void *context);                      /* see gsy_schedule_interrupt */
} gsy_schedule;

typedef struct {
    uint64_t points;
    uint64_t learning_ns; /* spent on finding that loops are endless; see refusal.c */
    uint32_t threads, departures, preemptions;
    uint32_t abandoned; /* threads that were still there when the run ended */
    bool spoiled;       /* code may count on a thread that has been stopped where it stood */
    bool cut_short;     /* one of those was still at work, not waiting */
    bool may_overlap;   /* a started thread met a point at which a switch could matter */
} gsy_schedule_result;

/* Runs the body as thread 0. When it returns, other threads get a while to end. */
gsy_schedule_result gsy_schedule_run(const gsy_schedule *schedule);

bool gsy_schedule_active(void); /* whether the calling thread is a scheduled one */

/* Ends every thread but 0 where it stands, and frees every lock. It returns only to thread 0. If
 * another thread calls it, thread 0 calls `unwind` from wherever it was, so that it can still clean
 * up under the scheduler; without `unwind`, or if that returns, the run ends. */
void gsy_schedule_interrupt(void);

/* For a process that is about to die, from any thread or a signal handler. A scheduled caller
 * becomes the only thread. Returns the site of its latest event, or NULL. */
const void *gsy_schedule_halt(void);

/* For a run that is out of time, from the signal handler that returns to `caller`. If the scheduler
 * may be why, returns the reason and the cure. */
const char *gsy_excuse_stall(const void *caller, bool was_blocked, uint64_t stalled_ns);
void gsy_prepare_excuses(void); /* before forking */
bool gsy_has_unscheduled_threads(void);

/* Makes each call from instrumented code into another shared library a point. */
void gsy_catch_library_calls(void);
void gsy_index_imports(void); /* before forking, to spare each worker that */

/* A point, from which the calling thread's points are counted afresh. Departures are recorded under
 * `command`, which no other thread uses, and replayed from under `planned`. */
void gsy_schedule_command(uint32_t command, uint32_t planned);

bool gsy_fibers_available(void);

/* ---- explain.c */

/* During a deadlock or livelock: for each thread, a line break and what it waits for. Returns
 * whether some of them wait for one another's locks. */
bool gsy_explain_waits(FILE *out);

#endif
