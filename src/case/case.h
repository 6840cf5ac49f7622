/* The running case: what draws, pools and fronts are built from.
 *
 * A case either searches, making choices at random, or replays, following a plan. Either way it
 * records its choices as a tape. Searching is the hot path: it records no labels, formats nothing
 * and makes no system call. A failure is always replayed before anyone reads it. */
#ifndef GSY_CASE_H
#define GSY_CASE_H

#include "case/record.h"
#include "case/test.h"
#include "case/totals.h"

#include <pthread.h>
#include <setjmp.h>

typedef enum {
    GSY_SEARCHING,
    GSY_REPLAYING,       /* a recorded tape, perhaps edited by the shrinker */
    GSY_REPLAYING_SAVED, /* a tape from a file, whose draws may come in another order */
} gsy_mode;

typedef enum {
    GSY_RETURNED,
    GSY_REJECTED,
    GSY_STOPPED,
    GSY_ABANDONED /* where it stood, as by a power loss */
} gsy_ending;

typedef struct gsy_block gsy_block;
typedef struct gsy_deferred gsy_deferred;
typedef struct gsy_pools gsy_pools;

enum {
    GSY_SMALL_CASES = 16,
    GSY_RECENT = 256,
    GSY_RECENT_ARRAYS = 16,
    GSY_LAYER_LIMIT = 6,
    GSY_DECISION_NODE_LIMIT = 1 << 20,
    GSY_LEAST_NOTES_SIZE = 1 << 22,
    GSY_NOTES_SIZE = 1 << 26
};

/* How much a case can record. It is less than the limits only where address space is short. */
typedef struct {
    size_t nodes, decisions, plan, notes;
} gsy_capacity;

/* To learn what depends on a call, a replay may give the test another result than the real one. */
typedef struct {
    uint32_t ticket; /* of the call, or 0 for none; see case/call.h */
    uint32_t
        argument; /* from 1, that points to an integer which the call set; or 0 for its result */
    uint64_t bits;
} gsy_alteration;

/* A case lives in memory shared with the supervisor, which reads only `record` and the tables. */
struct gsy_case {
    gsy_node *fast_end;  /* a draw takes its slow path when the tape has reached this */
    uint64_t random;     /* a front that searches in its own way may use it with gsy_random */
    const uint8_t *mix;  /* see integer.c */
    uint64_t aimed_span; /* see totals.h */
    uint64_t counting;   /* 1 if this case counts toward the tallies, else 0 */
    uint32_t depth, recent_count, grid_bits;
    gsy_record record;

    /* Set by the runner. */
    const gsy_test *test;
    uint64_t epoch;     /* differs for each run of a test */
    uint64_t max_steps; /* from the command line, or 0 */
    uint64_t timeout_ms;
    char *const *left_out;     /* patterns from the command line, ending with NULL; or NULL */
    uint64_t left_out_matched; /* a bit for each */
    gsy_capacity capacity;
    gsy_mode mode;
    bool starts_large; /* the first cases are not kept small */
    bool tracing, hides_tracing;
    bool lacks_threads; /* that the program had started before this worker was forked */
    bool in_search;     /* even a replay is then part of one: a mutated tape, or a second look */
    bool may_repeat;    /* the search may make the same draws again, whatever ran between */
    gsy_alteration alteration;
    size_t node_limit;               /* the most nodes that this run may record */
    void (*after_step)(gsy_case *t); /* while replaying, or after a fork */
    bool (*ask_host)(gsy_case *t); /* records a failure that a host framework has noted; or NULL */
    void (*on_failure)(gsy_case *t, bool stuck); /* stuck: it cannot return to the runner */

    /* Set by a front whose steps draw on threads. The hook gets the step of the thread that is to
     * run, or NULL if the case is being stopped. */
    void (*on_switch)(gsy_case *t, const gsy_node *step);
    uint32_t pool_user; /* a bit of its own for the running thread, if that is in a step; else 0 */

    uint64_t seed, index; /* of the case in its search */
    size_t length_cap, tree_budget, tree_start;
    uint32_t tree_depth, calm_depth, earned;
    unsigned forks; /* gsy_forks of the process that runs the case */
    pthread_t thread;
    jmp_buf *landing;
    gsy_thrower_ *thrower; /* set while a C++ body runs, with no landing inside it */
    gsy_ending thrown;     /* what that body is being unwound for */
    bool probing;          /* see gsy_probe */
    bool threaded, locked; /* see gsy_lock_case */
    bool undisturbed;      /* a front's own code is running, so no layer interferes */
    bool abandoned;        /* some part has been, so what the case leaks is forgiven */
    bool spoils_process;   /* see gsy_spoil_process */
    bool discarding; /* while clean-ups run: an assumption failed, so the case proves nothing */
    uint64_t exits;  /* how many times a case has begun or been left early */
    void *layer_states[GSY_LAYER_LIMIT];
    const uint8_t *input; /* what is left of a fuzzer's bytes, or NULL */
    size_t input_left;
    size_t unanswered;                          /* draws; see gsy_improvises */
    size_t numbered, step_count, step_capacity; /* see gsy_current_step; the first counts nodes */
    uint32_t *planned_numbers;
    gsy_deferred *deferred;
    gsy_pools *pools;
    const struct gsy_decision_kind *last_decided;
    gsy_block *blocks, *block;
    char *free_start, *free_end;
    struct { /* see gsy_alloc_lasting; the last three live in it */
        gsy_block *blocks, *block;
        size_t used;
        struct gsy_versions *versions;
        struct gsy_syntaxes *syntaxes;
        const struct gsy_allocation *allocations;
    } lasting;
    struct { /* of GSY_CALL, while tracing */
        uint32_t open;
        bool are_made, are_lost;
    } calls;
    uint64_t recent[GSY_RECENT];
    double recent_real;
    gsy_totals totals;
    uint32_t array_count;
    uint32_t packed_bytes, saved_nodes; /* by the lists of this case that are packed */
    struct {
        uint32_t at, length;
    } arrays[GSY_RECENT_ARRAYS];
    uint32_t cursors[GSY_DEPTH_LIMIT + 1]; /* for each depth, the next node of the plan */
    const char *groups[GSY_DEPTH_LIMIT + 1];
    uint32_t optional_items[GSY_DEPTH_LIMIT + 1]; /* of the list there: those beyond its least */

    gsy_tape plan;
    gsy_node *nodes, *decisions;
    char *notes;
    gsy_names *names;
    struct gsy_tallies *tallies;
};

/* These return NULL, with errno set, if the memory cannot be mapped. The second leaves room in the
 * address space for `count` cases in all. */
gsy_case *gsy_case_new(const gsy_test *test);
gsy_case *gsy_case_map(const gsy_test *test, size_t count);
void gsy_case_free(gsy_case *t);
void gsy_case_unmap(gsy_case *t, gsy_capacity capacity); /* if its own may be overwritten */
void gsy_case_adopt(gsy_case *t); /* in a new process: forgets what the last one left */

/* Run one case and leave its verdict in the record. Replaying follows `t->plan`. */
void gsy_case_search(gsy_case *t, uint64_t seed, uint64_t index);
void gsy_case_replay(gsy_case *t, gsy_mode mode);
void gsy_case_decode(gsy_case *t, const uint8_t *input, size_t size); /* searches, led by these */

/* Marks a function that calls a test's own. A failure's frames are shown up to the first such. */
#define GSY_CALLS_TEST __attribute__((section("gsy_plumbing")))

/* Calls `body`, and returns early if it is rejected or stopped, with its scopes closed. */
gsy_ending gsy_protect(gsy_case *t, gsy_body *body, void *data);
GSY_NORETURN_ void gsy_leave(gsy_case *t, gsy_ending ending);
void gsy_run_deferred(gsy_case *t);
void gsy_defer_to_end(gsy_case *t, void (*clean_up)(void *data), void *data); /* after the others */

/* Whether `body` gets through its checks. It leaves no failure and no note, and must not draw. */
bool gsy_probe(gsy_case *t, gsy_body *body, void *data);

/* The case that this process is running, or NULL. */
extern gsy_case *gsy_running_case;

/* A front sets `t->threaded` while it has free-running threads, which may then allocate and add
 * notes. Each says in gsy_own_step which step it is in, as `entered` does in the record. */
extern _Thread_local uint32_t gsy_own_step;
void gsy_lock_case(gsy_case *t);
static inline void gsy_unlock_case(gsy_case *t) { __atomic_clear(&t->locked, __ATOMIC_RELEASE); }

/* How many nodes come before whatever happens now. */
uint32_t gsy_position(const gsy_case *t);

/* Records a failure unless the case has a verdict. Safe in a signal handler. */
bool gsy_record_failure(gsy_case *t, gsy_failure_kind kind, uint64_t site, const char *message);
GSY_NORETURN_ void gsy_stop(gsy_case *t, gsy_failure_kind kind, uint64_t site, const char *message);
/* For what has befallen another process. The message's first line says what that was. */
GSY_NORETURN_ void gsy_stop_elsewhere(gsy_case *t, gsy_failure_kind kind, uint64_t site,
                                      const char *message);
/* For a site that depends on a line's number. */
GSY_NORETURN_ void gsy_stop_at_line(gsy_case *t, uint64_t site, uint64_t identity,
                                    const char *message);
GSY_NORETURN_ void gsy_misuse(gsy_case *t, const char *format, ...) GSY_PRINTF_(2, 3);

/* Returns the object, which is zeroed memory. `construct` may be NULL. */
static inline void *gsy_construct(gsy_case *t, gsy_constructor_ *construct, void *object) {
    if (GSY_UNLIKELY(construct)) construct(t, object);
    return object;
}

uint32_t gsy_intern(gsy_case *t, const char *text);

static inline bool gsy_searching(const gsy_case *t) { return t->mode == GSY_SEARCHING; }
/* Whether this run looks for a failure, rather than at one. */
static inline bool gsy_exploring(const gsy_case *t) { return gsy_searching(t) || t->in_search; }
static inline size_t gsy_recorded(const gsy_case *t) { return (size_t)(t->record.next - t->nodes); }
static inline void gsy_doing(gsy_case *t, gsy_activity activity, uint32_t name) {
    t->record.place = (gsy_place){(uint16_t)activity, (uint16_t)name};
}

/* The case leaves its process unfit for another, so the next gets a fresh one. */
static inline void gsy_spoil_process(gsy_case *t) { t->spoils_process = true; }

/* Starts the time limit afresh, for a front whose bounded work does not show on the tape. */
static inline void gsy_made_progress(gsy_case *t) { t->record.beats++; }

/* ---- fork.c */

void gsy_watch_forks(void);
extern unsigned gsy_forks; /* how many lie between the first process and this one */

#endif
