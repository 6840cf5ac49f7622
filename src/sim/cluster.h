/* A running cluster: a queue of pending events, a loop that hands them to nodes, and the scenario's
 * steps between.
 *
 * A random decision is a hash of the seed, its purpose, its place and the virtual time. No stream
 * is shared, so deleting a step leaves the decisions elsewhere as they were. */
#ifndef GSY_SIM_CLUSTER_H
#define GSY_SIM_CLUSTER_H

#include "base/hash_table.h"
#include "sim/system.h"
#include "world/process.h"
#include "world/queue.h"
#include "world/volume.h"

typedef struct gsy_sim_node gsy_sim_node;

/* An event that is yet to be handed to its node. */
typedef struct gsy_sim_pending {
    gsy_queued queued;
    uint64_t number; /* of the timer, tag, request, message or kind of step */
    union {
        struct gsy_sim_pending *behind; /* on an ordered connection */
        gsy_file *file;
        struct gsy_socket *socket; /* of a packet: its sender */
    };
    union {
        uint64_t serial;  /* of a sync: that of the last change that it covers */
        uint64_t sent_ms; /* of a message that is delayed */
    };
    uint32_t size, life; /* it is void for any later life of the node */
    int16_t node, peer;
    uint8_t kind;        /* the event that it will be */
    uint8_t drop_reason; /* of a message that will not arrive */
    bool cancelled;      /* a timer */
    bool orphaned;       /* a message whose connection the receiver's next life never had */
    bool recovers;       /* a start that is not the first on its disk */
    bool has_failed;     /* a sync */
    bool is_packet;      /* to or from a program; it is no event for a node yet */
    bool has_arrived;    /* from a program, by its own connection */
    bool delayed;        /* a message that is reordered */
    bool delay_noted;    /* the report tells of that, and so must tell of its arrival */
    _Alignas(16) char bytes[];
} gsy_sim_pending;

typedef struct {
    GSY_KEYED;
    gsy_sim_pending *pending;
} gsy_sim_timer;

typedef enum {
    GSY_FOR_BREAK,
    GSY_FOR_SYNC,
    GSY_FOR_CRASH,
    GSY_FOR_NODE,
    GSY_FOR_MESSAGE,
} gsy_sim_purpose;

/* A node counts its messages of one millisecond apart for each of so many peers. */
enum { GSY_PEER_COUNTERS = 8 };

/* What a scenario's steps have in store for a node's disk. */
typedef struct {
    /* For each step from GSY_SIM_READ_ERROR on: the calls to go until one fails, or 0. */
    uint32_t calls_left[GSY_SIM_FILL_DISK - GSY_SIM_READ_ERROR];
    bool is_full;
} gsy_sim_disk_faults;

/* One from gsy_sim_put_file. */
typedef struct gsy_sim_given_file {
    struct gsy_sim_given_file *next;
    const char *name, *bytes;
    size_t size;
} gsy_sim_given_file;

struct gsy_sim_node {
    gsy_sim *sim;
    void *self; /* NULL while it is down */
    int id;
    uint16_t group;
    bool is_client, is_program;
    bool suspended;
    bool installed;       /* .start has run on this disk */
    bool installing;      /* it is running, and no fault may strike until it returns */
    bool has_halted;      /* or was killed, and has neither crashed nor restarted since */
    bool armed;           /* a crash or a kill waits for one of its writes */
    uint8_t armed_by;     /* the kind of that step */
    bool has_run;         /* a callback has run since this was cleared */
    uint32_t writes_left; /* and syncs, if it is armed; 0 waits for a write alone */
    uint32_t backlog;     /* of its own, in `released` */
    uint64_t decided_ms;
    uint32_t decisions[GSY_FOR_MESSAGE + GSY_PEER_COUNTERS]; /* how many, at decided_ms */
    int64_t skew_ms;
    uint64_t last_sync_ms;
    size_t waiting;
    gsy_fifo held;
    GSY_TABLE(gsy_sim_timer) timers;
    GSY_TABLE(struct gsy_sim_link) links;
    int disk_error; /* see gsy_sim_disk_error */
    gsy_sim_disk_faults disk_faults;
    uint64_t wiped_serial;           /* changes below it were made on an earlier disk */
    struct gsy_listed_name *listing; /* see listing.c */
    gsy_sim_given_file *given_files;
    const char *const *command_line; /* of a program that is about to start */
    struct gsy_computer *computer;   /* if the system has programs */
    gsy_volume disk;
    gsy_process process;
};

typedef struct gsy_sim_client gsy_sim_client;

/* Where a scenario's parts are on the tape. */
typedef struct {
    const gsy_node *setup, *const *steps, *finish, *end;
    bool generated;
    bool reseeded;      /* a given one that is tried under many seeds */
    bool lacks_horizon; /* a given one that ends with its last step */
} gsy_sim_layout;

enum { GSY_SIM_LAST_NOTES = 16 };

/* How a run shows itself to its case. */
typedef struct {
    const gsy_sim_layout *layout; /* NULL if the scenario is not on the tape */
    bool keeps_trace, reports;
    bool alone;      /* from gsy_sim_run_alone, and so with a clock of its own */
    bool faultless;  /* no fault point fires, even in a node */
    gsy_case *outer; /* a case that is running meanwhile, and so has the time limit; or NULL */
} gsy_sim_run_options;

struct gsy_sim {
    gsy_case *t, *timed; /* the second is told of progress */
    gsy_sim_node *nodes, *running, *stopping;
    int node_count, server_count; /* with the clients, which come last, and without */
    bool watched;                 /* someone wants events */
    bool noisy;                   /* the network may lose, repeat or delay */
    bool has_begun, settling, closed;
    uint64_t messages, seed_key, own_random;
    uint64_t pending_count, burst, burst_ms, storm_events;
    size_t severed;
    uint8_t *connected; /* a bit for each pair of nodes, if connections are ordered */
    gsy_fifo released;  /* by a resume; it goes before the queue */
    gsy_sim_system system;
    gsy_scenario_config config;
    gsy_sim_run_options options;
    const gsy_scenario *scenario;
    size_t next_step;
    int *found; /* for each step, the node that it named */
    size_t found_capacity;
    struct gsy_sim_driver *driver; /* of a run from gsy_sim_start */
    void *users_world;             /* see gsy_sim_world */
    uint32_t invariant_name;

    gsy_sim_client *clients;
    size_t client_count, client_capacity, waiting;
    uint64_t client_clock;
    bool probe_answered, probe_refused;

    /* For each kind of event but a start: its callback's name, once that has run. */
    uint32_t callback_names[GSY_SIM_APPLY + 1];
    uint32_t applied;     /* a bit for each of the system's .steps that a node was given */
    uint32_t wrote_armed; /* a bit for each kind of step that waited while its node wrote */
    bool was_busy;        /* a callback other than a start has run */
    bool had_disk_error;
    bool wrote_to_full_disk; /* whether or not it needed room */
    bool voided_timer;
    bool has_recovered, has_reinstalled;
    bool missed_role;  /* a step found no node in its role */
    const char *doubt; /* what a program did that cannot be judged, for gsy_sim_failure */
    bool used_random;  /* gsy_sim_random had a choice */

    struct gsy_monitor *monitor;
    struct gsy_history *history;
    gsy_sim_event *trace;
    size_t trace_count, trace_capacity;
    size_t reported, noted, noise_count; /* events in all, and since the last step */
    const gsy_sim_pending *handling;     /* by a node or the invariant, if it is watched or armed */
    gsy_sim_pending *delaying;           /* while its GSY_SIM_DELAY is recorded */
    const gsy_sim_pending *arriving;     /* likewise for a message's delivery or drop */
    char *last_notes[GSY_SIM_LAST_NOTES];

    gsy_heap heap;
    gsy_queue queue;
};

static inline uint64_t gsy_sim_random_bits(gsy_sim_node *node, gsy_sim_purpose purpose, int peer) {
    uint64_t now = node->sim->queue.now_ms;
    if (node->decided_ms != now) {
        node->decided_ms = now;
        memset(node->decisions, 0, sizeof node->decisions);
    }
    unsigned counter =
        purpose + (purpose == GSY_FOR_MESSAGE ? (unsigned)peer % GSY_PEER_COUNTERS : 0);
    uint64_t place = (uint64_t)node->id << 48 | (uint64_t)peer << 35 | (uint64_t)purpose << 32;
    return gsy_mix(gsy_mix(node->sim->seed_key + now) ^ place ^ node->decisions[counter]++);
}

static inline uint64_t gsy_sim_between(uint64_t bits, uint64_t min, uint64_t max) {
    return max - min == UINT64_MAX ? bits : min + gsy_scale(bits, max - min + 1);
}

/* Fails the case in the name of one of the simulator's checks, and frees `message`. The check's
 * first word is that name, and all of it makes the failure's id. */
GSY_NORETURN_ void gsy_sim_fail(gsy_sim *sim, const char *check, char *message);

/* ---- dispatch.c: handing events to nodes */

/* The event belongs to the node's present life. Only its bytes are left to fill in. */
gsy_sim_pending *gsy_sim_pending_new(gsy_sim_node *node, gsy_sim_kind kind, uint64_t number,
                                     size_t size);
void gsy_sim_pending_free(gsy_sim *sim, gsy_sim_pending *pending);

static inline void gsy_sim_schedule(gsy_sim *sim, gsy_sim_pending *pending, uint64_t at_ms) {
    gsy_queue_add(sim->t, &sim->queue, &pending->queued, at_ms);
}

void gsy_sim_hand_over(gsy_sim *sim, gsy_sim_pending *pending); /* now, unless the node must wait */
bool gsy_sim_dispatch_next(gsy_sim *sim, uint64_t end_ms); /* false if none comes before then */

/* Gives a node a request or a step, behind whatever it has yet to catch up on. */
void gsy_sim_give(gsy_sim_node *node, gsy_sim_kind kind, uint64_t number, const char *bytes,
                  size_t size);
gsy_sim_event gsy_sim_event_of(const gsy_sim *sim, const gsy_sim_pending *pending);

/* Runs a program with no trace of the event and no check afterwards. */
void gsy_sim_run_program(gsy_sim_node *node, const gsy_sim_pending *pending);
void gsy_sim_check_invariant(gsy_sim *sim);

/* ---- node.c */

gsy_sim_node *gsy_sim_stopping_node(const gsy_sim *sim, const char *function); /* or a misuse */

/* The node whose callback made the call. */
static inline gsy_sim_node *gsy_sim_caller(const gsy_sim *sim, const char *function) {
    return GSY_LIKELY(sim->running) ? sim->running : gsy_sim_stopping_node(sim, function);
}

/* The same for a call that has an effect, or NULL if the node is stopping and so has none. */
static inline gsy_sim_node *gsy_sim_actor(const gsy_sim *sim, const char *function) {
    if (GSY_UNLIKELY(!sim->running)) gsy_sim_stopping_node(sim, function);
    return sim->running;
}

void gsy_sim_check_bytes(gsy_sim *sim, const char *function, const void *bytes, size_t size);

/* ---- steps.c */

void gsy_sim_install_disk(gsy_sim_node *node); /* an empty one */
void gsy_sim_ask_for_program(gsy_sim_node *node);
void gsy_sim_boot(gsy_sim_node *node);
void gsy_sim_shut_down(gsy_sim_node *node);   /* only calls .stop */
void gsy_sim_end_process(gsy_sim_node *node); /* and leaves the disk as it is */
void gsy_sim_strike(gsy_sim_node *node);      /* with what it is armed for */
void gsy_sim_apply(gsy_sim *sim, size_t step);
void gsy_sim_end_faults(gsy_sim *sim);

/* ---- network.c */

gsy_sim_reason gsy_sim_obstacle(const gsy_sim_node *from, const gsy_sim_node *to);
bool gsy_sim_arrives(gsy_sim *sim, gsy_sim_pending *pending); /* or else traces it as a drop */
void gsy_sim_drop(gsy_sim *sim, const gsy_sim_pending *message, gsy_sim_reason reason);
void gsy_sim_set_severed(gsy_sim_node *from, int to, bool severed);
void gsy_sim_heal(gsy_sim *sim);
void gsy_sim_break(gsy_sim_node *node, gsy_sim_node *peer);
void gsy_sim_hang_up(gsy_sim_node *node);                                    /* it has crashed */
void gsy_sim_take_notice(gsy_sim_node *node, const gsy_sim_pending *notice); /* of a break */

#endif
