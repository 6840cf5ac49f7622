/* The memory model: what happens before what, as C11 has it.
 *
 *   order.c    threads' clocks, and the edges that locks and waits add
 *   shadow.c   the accesses to each byte, and races among them
 *   stores.h   the latest stores to each atomic object
 *   weak.c     atomic operations, and which store each one reads or follows
 *   seq_cst.c  whether such a choice leaves an order for the seq_cst operations
 *   foreign.c  whether code that is not instrumented may have synchronised
 *   callees.c  where its calls lead; indirect_calls.h has those through pointers
 *
 * Such code is a *fog*: whatever came before it is taken to happen before whatever comes after. A
 * thread that is already about to make an access keeps the fog that it came with, so two threads
 * that are both about to make conflicting accesses race whatever is hidden. */
#ifndef GSY_ORDER_H
#define GSY_ORDER_H

#include "sched/state.h"

typedef struct {
    bool is_tracking; /* from the first creation of a thread, until a failure */
    uint32_t now;
    uint32_t fog;   /* the time of the latest */
    uint32_t floor; /* stores up to this time are visible to all; never below the fog */
    gsy_vector finished_steps;
    gsy_scratch of_threads, of_memory; /* the second may be emptied during a run, under a fog */
} gsy_ordering;

extern __attribute__((visibility("hidden"))) gsy_ordering gsy_order_of_run;

static inline bool gsy_is_tracking(void) { return gsy_order_of_run.is_tracking; }
static inline void gsy_raise_floor(void) { gsy_order_of_run.floor = gsy_order_of_run.now; }
static inline void gsy_spread_fog(void) {
    gsy_order_of_run.fog = gsy_order_of_run.floor = gsy_order_of_run.now;
}

/* For an edge that is not worth following exactly. */
static inline void gsy_hide_past(gsy_thread *self) {
    gsy_spread_fog();
    self->view.fog = gsy_order_of_run.fog;
}

/* Gives the thread's event its time. */
static inline uint32_t gsy_tick(gsy_thread *self) {
    uint32_t now = ++gsy_order_of_run.now;
    self->view.known.lanes[self->view.lane] = (gsy_lane){now, now};
    self->view.events++;
    return now;
}

static inline void gsy_learn(gsy_thread *self, const gsy_vector *from) {
    gsy_join_vector(&gsy_order_of_run.of_threads, &self->view.known, from);
}

/* ---- order.c. A key is the address of a lock or the like. */

void gsy_begin_ordering(void);
void gsy_order_creation(gsy_thread *creator, gsy_thread *thread);
void gsy_order_after(gsy_thread *self, gsy_thread *other); /* all that it has done so far */
void gsy_order_step_end(gsy_thread *self);
void gsy_order_step_start(gsy_thread *self);
void gsy_doubt_ordering(const char *reason);
void gsy_check_ordering_limits(void); /* now and then, between events */

gsy_vector *gsy_clock_of(const void *key);
const gsy_vector *gsy_find_clock(const void *key); /* or NULL */
void gsy_release(gsy_thread *self, const void *key);
void gsy_acquire(gsy_thread *self, const void *key);

/* The key under which readers release a lock. Only writers acquire it. */
static inline const void *gsy_readers_of(const void *lock) { return (const char *)lock + 1; }

/* ---- scheduler.c. Each is a point, after which the caller's own code makes the access. */

void gsy_access(gsy_thread *self, gsy_operation operation, const void *address, size_t size,
                const void *site);
void gsy_volatile_access(gsy_thread *self, gsy_operation operation, const void *address,
                         size_t size, const void *site);

/* ---- shadow.c */

typedef struct gsy_place_history gsy_place_history;

void gsy_clear_shadow(void);

/* Checks an access, a free among them, and records it. The thread must have ticked. */
void gsy_record_access(gsy_thread *self, const gsy_event *access);

/* The same with a tick, if the run is tracking; for an access that needs no point of its own. */
void gsy_note_access(gsy_thread *self, const gsy_event *access);

/* It has no past from now on, as when it is handed out anew. */
void gsy_forget_memory(const void *memory, size_t size);

/* A volatile access is never a race. A write releases, and a read acquires. */
void gsy_note_volatile(gsy_thread *self, const gsy_event *access);

/* The list of the histories of atomic objects that start within the same 16 bytes. */
gsy_place_history **gsy_histories_near(const void *address);

/* ---- benign.c */

void gsy_declare_benign(uintptr_t start, size_t size);
bool gsy_is_benign(uintptr_t start, size_t size); /* any of it, within one word */
void gsy_forget_benign(uintptr_t start, size_t size);

/* ---- weak.c */

typedef enum {
    GSY_ATOMIC_LOAD,
    GSY_ATOMIC_STORE,
    GSY_ATOMIC_EXCHANGE,
    GSY_ATOMIC_ADD,
    GSY_ATOMIC_SUBTRACT,
    GSY_ATOMIC_AND,
    GSY_ATOMIC_OR,
    GSY_ATOMIC_XOR,
    GSY_ATOMIC_NAND,
    GSY_ATOMIC_COMPARE,
    GSY_ATOMIC_COMPARE_WEAKLY,
} gsy_atomic_kind;

typedef struct {
    gsy_wide operand, expected;
    gsy_wide found; /* the results */
    bool has_stored;
    gsy_atomic_kind kind;
    int order, failure_order; /* the compilers' __ATOMIC_ numbers */
    uint32_t size;
    void *word;
    const void *site;
} gsy_atomic;

static inline gsy_wide gsy_value_after(const gsy_atomic *atomic, gsy_wide before) {
    switch (atomic->kind) {
    case GSY_ATOMIC_ADD: return before + atomic->operand;
    case GSY_ATOMIC_SUBTRACT: return before - atomic->operand;
    case GSY_ATOMIC_AND: return before & atomic->operand;
    case GSY_ATOMIC_OR: return before | atomic->operand;
    case GSY_ATOMIC_XOR: return before ^ atomic->operand;
    case GSY_ATOMIC_NAND: return ~(before & atomic->operand);
    default: return atomic->operand;
    }
}

void gsy_run_atomic(gsy_thread *self, gsy_atomic *atomic);     /* after a point */
void gsy_perform_atomic(gsy_thread *self, gsy_atomic *atomic); /* with none, and no choice */
void gsy_fence(gsy_thread *self, int order);

void gsy_begin_weak_run(void);
void gsy_forget_weak_past(void);
void gsy_end_histories(gsy_place_history *list, uintptr_t start, size_t size);
void gsy_acquire_latest(gsy_thread *self, const gsy_place_history *list, uintptr_t start);
void gsy_find_weak_link(gsy_race *race, uint32_t earlier_time);

/* ---- seq_cst.c */

typedef struct {
    uint32_t place;     /* a history's serial number; 0 for a fence */
    uint32_t overtaken; /* the time of the oldest store that it misses, or UINT32_MAX */
    uint64_t rank;      /* even for a store, in the order of its place; plus one for a load of it */
    bool is_seq_cst;
} gsy_atomic_event;

void gsy_clear_events(void);
void gsy_log_event(gsy_thread *self, gsy_atomic_event event); /* after its tick and its acquire */

/* Whether RC11 allows this as the thread's next event. It has ticked, and would acquire `clock`
 * unless that is NULL. Only an event that misses a store can be forbidden. */
bool gsy_may_follow(gsy_thread *self, gsy_atomic_event event, const gsy_vector *clock);

/* ---- foreign.c */

void gsy_arrive(gsy_thread *self); /* at the point of its next event */
bool gsy_is_instrumented_call(gsy_thread *self, const void *site); /* as far as can be told */
bool gsy_is_instrumented_function(const void *function);
bool gsy_is_stand_in(const void *function); /* hooks among them */
void gsy_start_at(gsy_thread *self, const void *function);
void gsy_enter_function(gsy_thread *self, const void *site, const void *caller);
void gsy_leave_function(gsy_thread *self);

/* For a module that has just been loaded. */
void gsy_forget_code(void);
void gsy_forget_allowed_addresses(void);         /* allowed_races.c */
void gsy_catch_plugin_calls(gsy_module *plugin); /* library_calls.c */

bool gsy_is_library_thunk(const void *code); /* library_calls.c */
void gsy_watch_for_hidden_spins(void);       /* hidden_spins.c */

/* The one that a compiler calls as a function ends; src/posix sets it. */
extern void (*gsy_exit_hook)(void);

#endif
