/* A scenario is one whole run of a cluster, as data: a configuration, timed steps and a horizon.
 * gainsay/sim.h runs, generates and shrinks them; include that header.
 *
 *     gsy_scenario_config config = GSY_INIT(gsy_scenario_config, .nodes = 3, .horizon_ms = 5000);
 *     gsy_scenario *s = gsy_scenario_new(&config);
 *     int leader = gsy_scenario_role(s, "leader");
 *     gsy_scenario_command(s, 1000, leader, "put 1 7", 7);
 *     gsy_scenario_crash(s, 1002, leader);
 *     gsy_scenario_restart(s, 3000, leader);
 *
 * Nodes are numbered from 0. Times are virtual, count from the start and never decrease. Steps at
 * one time happen in the order given, before anything else that is due then. Nothing here returns
 * NULL for a scenario: it keeps its first mistake for gsy_scenario_error, and will not run. */
#ifndef GAINSAY_SCENARIO_H
#define GAINSAY_SCENARIO_H

#include <gainsay/api.h>

#include <stdio.h>

typedef struct gsy_scenario gsy_scenario;

/* Chances are in parts per million. A scenario has up to 4,096 nodes, 16 roles and a million steps,
 * and its times go up to 10^12 ms. */
typedef struct gsy_scenario_config {
    size_t size;
    uint64_t nodes;          /* default 3 */
    uint64_t seed;           /* of every random decision in the run */
    uint64_t horizon_ms;     /* the run ends here or at the last step, whichever is later */
    uint64_t latency_min_ms; /* default 1 */
    uint64_t latency_max_ms; /* default: the minimum */
    uint64_t loss_ppm;       /* a message is lost; if it is ordered, its connection breaks */
    uint64_t duplicate_ppm;  /* an unordered message arrives twice */
    uint64_t reorder_ppm;    /* a message takes up to reorder_max_ms longer (default 100) */
    uint64_t reorder_max_ms;
    uint64_t sync_min_ms; /* how long gsy_sim_sync takes (default 1) */
    uint64_t sync_max_ms; /* default: the minimum */
    uint64_t sector_size; /* a write tears only at a multiple of this (default: the system's) */
    bool ordered;         /* each pair of nodes has a connection, as with TCP */
    uint64_t clients;     /* more nodes, numbered after the others; as many as the system has */

    /* A crash may also lose any sectors of a write that has several, leave zeros where such a write
     * made its file longer, and lose a new file that was never synced. */
    bool harsh_crashes;

    /* Programs meet partial reads and writes on their sockets, and their threads are held up. */
    bool jitter;
} gsy_scenario_config;

/* ---- Events. A step is an event, and so is each entry of a run's trace. */

enum { GSY_SIM_NOBODY = -1 };

/* Beside each kind are the fields it uses, apart from `node`, which is where it happened. */
typedef enum gsy_sim_kind {
    GSY_SIM_COMMAND, /* bytes; in a trace, value numbers the request */
    GSY_SIM_CRASH,
    GSY_SIM_CRASH_AT_WRITE, /* value is nth, or 0; GSY_SIM_CRASH follows if it strikes */
    GSY_SIM_RESTART,
    GSY_SIM_SUSPEND,
    GSY_SIM_RESUME,
    GSY_SIM_SEVER,     /* peer; value is a gsy_sim_ways */
    GSY_SIM_RECONNECT, /* the same */
    GSY_SIM_PARTITION, /* no node; bytes holds a uint16_t for each node, its group */
    GSY_SIM_ISOLATE,
    GSY_SIM_HEAL,  /* no node */
    GSY_SIM_BREAK, /* peer */
    GSY_SIM_SKEW,  /* value is the offset */
    GSY_SIM_WIPE,
    GSY_SIM_READ_ERROR,  /* value is nth; in a trace, GSY_SIM_DISK_ERROR follows if it strikes */
    GSY_SIM_WRITE_ERROR, /* the same */
    GSY_SIM_SYNC_ERROR,  /* the same */
    GSY_SIM_FILL_DISK,
    GSY_SIM_MAKE_ROOM, /* no node */
    GSY_SIM_RELAUNCH,
    GSY_SIM_KILL,
    GSY_SIM_KILL_AT_WRITE, /* value is nth, or 0; GSY_SIM_KILL follows if it strikes */
    GSY_SIM_OWN_STEP,      /* one of the system's .steps: name; bytes are its arguments */

    GSY_SIM_SKIP = 32, /* a step did nothing: value is its kind; reason */
    GSY_SIM_START,
    GSY_SIM_SEND,         /* peer, bytes; value numbers the message */
    GSY_SIM_DUPLICATE,    /* the same */
    GSY_SIM_DELAY,        /* the same: it is reordered */
    GSY_SIM_DELIVER,      /* the same, at the receiver */
    GSY_SIM_DROP,         /* the same, at the receiver; reason */
    GSY_SIM_DISCONNECT,   /* the node is told that its connection with peer broke */
    GSY_SIM_HOLD,         /* something waits for the node to resume: value is its kind */
    GSY_SIM_SET_TIMER,    /* value is the timer */
    GSY_SIM_CANCEL_TIMER, /* the same */
    GSY_SIM_TIMER,        /* the same */
    GSY_SIM_WRITE,        /* name is the file; value is the offset; bytes */
    GSY_SIM_TRUNCATE,     /* name; value is the new size */
    GSY_SIM_SYNC,         /* name, which is "." for the folder; value is the tag */
    GSY_SIM_SYNCED,       /* the same; reason; after gsy_sim_sync_now, this alone */
    GSY_SIM_UNDO,         /* a crash hit an unsynced change: name; value is its offset; reason.
                             For a truncation, value is the size and bytes are "truncation" */
    GSY_SIM_REQUEST,      /* the node is given a command: value numbers the request; bytes */
    GSY_SIM_ANSWER,       /* the same */
    GSY_SIM_REFUSE,       /* value */
    GSY_SIM_GIVE_UP,      /* value */
    GSY_SIM_EMIT,         /* name, value, bytes */
    GSY_SIM_NOTE,         /* bytes; only in a trace that is kept */
    GSY_SIM_SETTLE,       /* no node; all faults end here */
    GSY_SIM_APPLY,        /* the node is given a GSY_SIM_OWN_STEP: name, bytes */
    GSY_SIM_HALT,         /* the node halts */
    GSY_SIM_RENAME,       /* name; bytes are the new name */
    GSY_SIM_REMOVE,       /* name */
    GSY_SIM_UNDO_NAME,  /* a crash undid one of those two, a GSY_SIM_SET_MODE, or the GSY_SIM_WRITE
                           that made a file: value is that kind; name, bytes */
    GSY_SIM_DISK_ERROR, /* a call fails: name; value is the kind of step that made it */
    GSY_SIM_OUTPUT,     /* bytes: a line from a program's standard output or error */
    GSY_SIM_CONNECT,    /* a connection is asked for: peer; value is the port */
    GSY_SIM_SET_MODE    /* a program changes a file's mode or extended attributes: name */
} gsy_sim_kind;

typedef enum gsy_sim_reason {
    GSY_SIM_NO_REASON,
    GSY_SIM_LOST,
    GSY_SIM_TORN,
    GSY_SIM_SEVERED,
    GSY_SIM_PARTITIONED,
    GSY_SIM_BROKEN,    /* the connection broke */
    GSY_SIM_DOWN,      /* the node has crashed */
    GSY_SIM_NO_ROLE,   /* no node has the role */
    GSY_SIM_NO_CHANGE, /* such as resuming a role's node that has crashed since */
    GSY_SIM_FAILED     /* a sync */
} gsy_sim_reason;

typedef enum gsy_sim_ways { GSY_SIM_BOTH_WAYS, GSY_SIM_ONE_WAY } gsy_sim_ways;

/* Only gainsay makes these, and later releases may add fields. */
typedef struct gsy_sim_event {
    uint64_t at_ms;
    gsy_sim_kind kind;
    gsy_sim_reason reason;
    int node, peer; /* GSY_SIM_NOBODY if there is none */
    int64_t value;
    const char *name; /* or NULL */
    const void *bytes;
    size_t size;
} gsy_sim_event;

/* ---- Building */

/* `config` may be NULL. Free the result with gsy_scenario_free, which also takes NULL. */
GSY_API gsy_scenario *gsy_scenario_new(const gsy_scenario_config *config);
GSY_API gsy_scenario *gsy_scenario_copy(const gsy_scenario *s);
GSY_API void gsy_scenario_free(gsy_scenario *s);

/* A number to use in place of a node: whichever has the role when the step runs. A restart or a
 * resume goes to the node that the role's latest outstanding crash or suspend found. */
GSY_API int gsy_scenario_role(gsy_scenario *s, const char *name);

/* A client gives the node a command of up to 1 MiB, which is copied. */
GSY_API void gsy_scenario_command(gsy_scenario *s, uint64_t at_ms, int node, const void *bytes,
                                  size_t size);

/* The node is given the step of this name in the system's .steps, with these arguments. */
GSY_API void gsy_scenario_step(gsy_scenario *s, uint64_t at_ms, int node, const char *name,
                               const void *bytes, size_t size);

/* A crash is a power loss: it loses the node's memory and timers, and may lose or tear what it has
 * not synced. The second form waits for the node's next write; a restart before that calls it off.
 * Here and below, to truncate, rename or remove a file counts as a write. */
GSY_API void gsy_scenario_crash(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_crash_at_write(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_restart(gsy_scenario *s, uint64_t at_ms, int node);

/* Ends the node as SIGKILL does. Its files stay as they are, synced or not, for its restart.
 * The second form waits as gsy_scenario_crash_at_write does, and strikes just before or just after
 * the write, as the seed has it. A node waits for one crash or kill: the latest. */
GSY_API void gsy_scenario_kill(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_kill_at_write(gsy_scenario *s, uint64_t at_ms, int node);

/* A crash that loses all of the node's files, even if it is down. Its restart runs .start. */
GSY_API void gsy_scenario_wipe(gsy_scenario *s, uint64_t at_ms, int node);

/* Waits for the node's `nth` write or sync, counted from 1 across its callbacks. A crash strikes
 * after a write, a kill on either side of it, and both before a sync. Such steps that open the
 * scenario, at 0 ms and with nodes' numbers, come before the nodes first start, unless the system
 * has a .recover. */
GSY_API void gsy_scenario_crash_at_nth_write(gsy_scenario *s, uint64_t at_ms, int node,
                                             uint64_t nth);
GSY_API void gsy_scenario_kill_at_nth_write(gsy_scenario *s, uint64_t at_ms, int node,
                                            uint64_t nth);

/* The node's `nth` read, write or sync from now on fails with EIO. They are counted from 1, across
 * restarts, and syncs as they complete. A step replaces one of its kind that is still waiting. */
GSY_API void gsy_scenario_read_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth);
GSY_API void gsy_scenario_write_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth);
GSY_API void gsy_scenario_sync_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth);

/* Until room is made on all disks, a write past a file's end or into a gap fails with ENOSPC. */
GSY_API void gsy_scenario_fill_disk(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_make_room(gsy_scenario *s, uint64_t at_ms);

/* Restarts a node that has halted, with no loss of power: it finds its files as it left
 * them, synced or not. For any other node the step is skipped. */
GSY_API void gsy_scenario_relaunch(gsy_scenario *s, uint64_t at_ms, int node);

/* A suspended node keeps its state. All that is due to it is held, then released in order. A
 * crash ends the suspension. */
GSY_API void gsy_scenario_suspend(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_resume(gsy_scenario *s, uint64_t at_ms, int node);

/* A message is dropped if its way is cut when it is sent or when it would arrive. */
GSY_API void gsy_scenario_sever(gsy_scenario *s, uint64_t at_ms, int from, int to,
                                gsy_sim_ways ways);
GSY_API void gsy_scenario_reconnect(gsy_scenario *s, uint64_t at_ms, int from, int to,
                                    gsy_sim_ways ways);

/* `groups` is like "0 1 | 2"; any nodes left out form one more group. To isolate is to partition
 * one node from the rest. Both replace the last partition. Healing also reconnects every link. */
GSY_API void gsy_scenario_partition(gsy_scenario *s, uint64_t at_ms, const char *groups);
GSY_API void gsy_scenario_isolate(gsy_scenario *s, uint64_t at_ms, int node);
GSY_API void gsy_scenario_heal(gsy_scenario *s, uint64_t at_ms);

/* Breaks an ordered connection: each direction loses a tail of what is in flight. */
GSY_API void gsy_scenario_break(gsy_scenario *s, uint64_t at_ms, int node, int peer);

/* From now on the node's clock is this far ahead of true time. Its timers are not affected. */
GSY_API void gsy_scenario_skew(gsy_scenario *s, uint64_t at_ms, int node, int64_t offset_ms);

/* ---- Reading. What is returned belongs to the scenario, until it is changed or freed. */

/* NULL if it is well formed: nothing was out of order or out of range, and each restart and resume
 * follows a crash or suspend of its own, of the same node or role, that may still be in force. A
 * file may hold one that is surely not, which is skipped in a run and left out of C. */
GSY_API const char *gsy_scenario_error(const gsy_scenario *s);

/* A step or a role that it does not have is NULL. */
GSY_API const gsy_scenario_config *gsy_scenario_config_of(const gsy_scenario *s);
GSY_API size_t gsy_scenario_step_count(const gsy_scenario *s);
GSY_API const gsy_sim_event *gsy_scenario_step_at(const gsy_scenario *s, size_t index);
GSY_API const char *gsy_scenario_role_name(const gsy_scenario *s, int node);
GSY_API bool gsy_scenario_equal(const gsy_scenario *a, const gsy_scenario *b);

/* ---- Text. docs/formats.md describes the format. */

GSY_API void gsy_scenario_print(const gsy_scenario *s, FILE *out);

/* Writes `static gsy_scenario *name(void)`, which rebuilds it. Characters that C does not allow in
 * a name become underscores. */
GSY_API void gsy_scenario_print_c(const gsy_scenario *s, const char *name, FILE *out);

/* Saving replaces the file all at once, or returns false with errno set. What is wrong with a file
 * that is loaded becomes the scenario's error, with its line. */
GSY_API bool gsy_scenario_save(const gsy_scenario *s, const char *path);
GSY_API gsy_scenario *gsy_scenario_load(const char *path);

#endif
