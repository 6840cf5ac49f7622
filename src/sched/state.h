/* What the scheduler remembers: of the run in progress, and from one run to the next. Only the
 * running thread touches it, so it needs no lock. A strategy keeps its own state for a run. */
#ifndef GSY_SCHED_STATE_H
#define GSY_SCHED_STATE_H

#include "base/hash_table.h"
#include "os/code.h"
#include "os/trap.h"
#include "sched/explorer.h"
#include "sched/hold.h"
#include "sched/profile.h"
#include "sched/thread.h"

#include <limits.h>

enum { GSY_BACK_ENDS = 2, GSY_REFUSALS_MAX = 3, GSY_ENDLESS_SITES_MAX = 256 };
enum { GSY_INSIDE_FILES = 64, GSY_HOLD_CHAIN_BITS = 14 };

typedef struct {
    uintptr_t condition; /* inverted, so as to hide no leak from a checker */
    uint64_t sent;
} gsy_pending_signal;

typedef struct {
    uint64_t address_hash; /* not the address, which would hide a leak from a checker */
    uint32_t thread;
} gsy_last_access;

typedef struct {
    uintptr_t start, size;
} gsy_address_span;

typedef struct {
    const gsy_schedule *schedule;
    const gsy_strategy *strategy;
    const gsy_back_end *back_end;
    gsy_schedule_result result;
    gsy_thread *main;                      /* thread 0, or whichever is left after a halt */
    uint64_t progress;                     /* points that were not part of a spin */
    uint64_t reported_progress, looked_ns; /* see take_stock */
    uint64_t turn_end, turn_points;        /* in points of the whole run */
    uint64_t futile;                       /* synchronising points since the last progress */
    uint64_t futile_since_ns;              /* of processor time */
    uint32_t refusals;                     /* to give way, in this turn */
    uint64_t refused_since_ns;             /* of processor time */
    uint64_t cut_at; /* the point from which a slow refusal is to end, by a preemption; or 0 */
    uint32_t refused_sleeps;
    bool is_settled;          /* it takes the usual way from here on */
    bool steers_refusal;      /* so the strategy is not asked whether to preempt */
    uint32_t refusals_wanted; /* in a turn, by a run that is not exact */
    uint32_t patience;        /* yields that a strategy may still ignore */
    uint32_t early_wakes;     /* that a strategy may still cause */
    bool spurious_wakes, profiling, watched, leaving, interrupted;
    bool seeks_overlap, swaps_masks, traps;
    bool has_unsent;       /* a socket holds something back, which the kernel may send by itself */
    bool talks_outside;    /* to a socket that is not this process's */
    uint64_t hidden_spins; /* points at which a thread was caught spinning with none */
    uint64_t descriptor_calls, timer_changes;
    uint64_t alarm_ns, alarm_interval_ns; /* 0 for none */
    uint64_t drain_end;                   /* not 0 once the body has returned */
    uint64_t drain_settled;               /* the clock's, when this stretch began */
    uint32_t drain_stretches;
    uintptr_t dead_stack, dead_stack_size;
    gsy_address_span freed, ended_stacks; /* lifetimes.c: each spans all such memory */
    unsigned freed_levels;
    uint64_t random, signal_sequence, profiled_count;
    size_t slot_count, hold_count, signal_count, sent_signal_count;
    /* A run starts by zeroing all up to here, and the count of this list. */
    gsy_thread_list live;
    gsy_thread *offered[GSY_THREADS_MAX];
    gsy_hold *holds;
    size_t hold_capacity;
    uint32_t hold_chains[1 << GSY_HOLD_CHAIN_BITS]; /* by the lock's address; see locking.h */
    gsy_pending_signal signals[GSY_THREADS_MAX];    /* oldest first; never more than the waiters */
    gsy_last_access accesses[1024]; /* to each address, as long as no other takes its slot */
    jmp_buf exit;
    gsy_thread slots[GSY_THREADS_MAX]; /* in use until both ended and joined or detached */
} gsy_run_state;

typedef void gsy_destructor(void *);

/* A key that a thread has set or, if `destroy` is not NULL, one of its thread_local objects. */
typedef struct {
    const gsy_carrier *carrier;
    pthread_key_t key;
    gsy_destructor *destroy;
    void *object;
} gsy_specific;

typedef struct {
    gsy_profile profile;
    gsy_explorer explorer;
    uint64_t initialisers_met; /* that had yet to finish */
    gsy_carrier main_carrier, *carriers[GSY_BACK_ENDS][GSY_THREADS_MAX];
    gsy_module allocator; /* the shared library that has malloc */
    gsy_module libc;
    const void *endless_sites[GSY_ENDLESS_SITES_MAX]; /* see refusal.c */
    size_t endless_count;
    ino_t inside_files[GSY_INSIDE_FILES]; /* pipes and sockets with both ends in this process */
    size_t own_threads;                   /* carriers, the first included */
    size_t real_timers;                   /* from timer_create */
    bool has_spin_timer;
    bool may_have_outsiders; /* a run has started a process, a timer or an unscheduled thread */
    bool uses_signals;       /* so threads' masks may differ */
    gsy_destructor *key_destructors[PTHREAD_KEYS_MAX];
    gsy_specific *specifics;
    size_t specific_count, specific_capacity;
} gsy_lasting_state;

extern __attribute__((visibility("hidden"))) gsy_run_state gsy_this_run;
extern __attribute__((visibility("hidden"))) gsy_lasting_state gsy_all_runs;

static inline bool gsy_may_depart(void) {
    return gsy_this_run.result.departures < GSY_DEPARTURES_MAX && !gsy_this_run.is_settled;
}

/* ---- refusal.c. Each is for the running thread, where it spins or its turn is over. */

bool gsy_may_refuse(void);
bool gsy_is_worth_refusing(const gsy_thread *self);
void gsy_refuse_to_give_way(void);
bool gsy_prolongs_refusal(gsy_thread *self); /* which has run out with nobody to give way to */
bool gsy_preempts_refusal(const gsy_thread *self);
bool gsy_refuses_sleep(const gsy_thread *self);
void gsy_time_refusal(void);                    /* now and then, during one */
void gsy_watch_refusal(const gsy_thread *self); /* at each watched point of one */

void gsy_check_memory(const gsy_event *event); /* lifetimes.c: fails the run if it is not there */
void gsy_keep_abandoned_stacks(void);          /* stacks.c: for a checker of leaks to see */
bool gsy_is_on_dead_stack(const gsy_event *event); /* that of the body, once it has returned */
bool gsy_may_overlap(const gsy_thread *self);      /* overlap.c: at the point that it is passing */

#endif
