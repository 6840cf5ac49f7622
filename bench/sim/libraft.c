/* libraft under gainsay and under its own raft_fixture, on one workload: three servers, a latency
 * of 15 ms, a disk of 10 ms, a snapshot every 32 entries, and commands to the leader at a steady
 * rate. An event is a call from raft_io into libraft: a tick, a delivery, or the end of a send or
 * write. */
#include "adapter.h"
#include "timed.h"

#include <raft/fixture.h>

#include <string.h>

enum { SERVERS = 3, LATENCY_MS = 15, DISK_MS = 10, SNAPSHOT_ENTRIES = 32 };
enum { HORIZON_MS = 60000, ROUNDS = 7, RUNS = 10 };

/* This libraft commits only when a majority has its whole log, so commands need pauses. They come
 * as a heartbeat arrives, since the fixture can be given one only at an event. */
enum { PERIOD_MS = 200, FIRST_COMMAND_MS = 5000 + LATENCY_MS };

typedef struct {
    double seconds;
    uint64_t events, applied;
} tally;

static uint64_t applied;

/* ---- gainsay */

static void count_applied(struct server *server, raft_index index, uint64_t command) {
    (void)server, (void)index, (void)command;
    applied++;
}

static tally under_gainsay(unsigned burst) {
    struct cluster_options options = {.snapshot_threshold = SNAPSHOT_ENTRIES,
                                      .applied = count_applied};
    gsy_sim_system system = libraft_system(&options);
    gsy_scenario_config config =
        GSY_INIT(gsy_scenario_config, .nodes = SERVERS, .horizon_ms = HORIZON_MS,
                 .latency_min_ms = LATENCY_MS, .sync_min_ms = DISK_MS, .ordered = true);
    gsy_scenario *scenario = gsy_scenario_new(&config);
    int leader = gsy_scenario_role(scenario, "leader");
    for (uint64_t at_ms = FIRST_COMMAND_MS; at_ms < HORIZON_MS; at_ms += PERIOD_MS)
        for (unsigned i = 0; i < burst; i++)
            gsy_scenario_command(scenario, at_ms, leader, "append", 6);
    applied = 0;
    double seconds = time_scenario(&system, scenario, RUNS);
    gsy_scenario_free(scenario);
    return (tally){seconds, options.callbacks / (RUNS + 1), applied / (RUNS + 1)};
}

/* ---- raft_fixture, with a state machine like the adapter's */

static int apply(struct raft_fsm *machine, const struct raft_buffer *entry, void **result) {
    *(uint64_t *)machine->data += *(const uint64_t *)entry->base;
    applied++;
    *result = NULL;
    return 0;
}

static int snapshot(struct raft_fsm *machine, struct raft_buffer *buffers[], unsigned *count) {
    size_t size = sizeof(uint64_t);
    *buffers = raft_malloc(sizeof **buffers);
    **buffers = (struct raft_buffer){memcpy(raft_malloc(size), machine->data, size), size};
    *count = 1;
    return 0;
}

static int restore(struct raft_fsm *machine, struct raft_buffer *buffer) {
    memcpy(machine->data, buffer->base, sizeof(uint64_t));
    raft_free(buffer->base);
    return 0;
}

static void free_request(struct raft_apply *request, int status, void *result) {
    (void)status, (void)result;
    raft_free(request);
}

static void start_fixture(struct raft_fixture *f, struct raft_fsm *machines) {
    static uint64_t states[SERVERS];
    struct raft_configuration all;
    require(!raft_fixture_initialize(f), "raft_fixture_initialize");
    for (unsigned i = 0; i < SERVERS; i++) {
        machines[i] = (struct raft_fsm){.version = 1,
                                        .data = &states[i],
                                        .apply = apply,
                                        .snapshot = snapshot,
                                        .restore = restore};
        require(!raft_fixture_grow(f, &machines[i]), "raft_fixture_grow");
        raft_fixture_set_network_latency(f, i, LATENCY_MS);
        raft_fixture_set_disk_latency(f, i, DISK_MS);
        raft_set_snapshot_threshold(raft_fixture_get(f, i), SNAPSHOT_ENTRIES);
        raft_set_snapshot_trailing(raft_fixture_get(f, i), SNAPSHOT_ENTRIES);
    }
    require(!raft_fixture_configuration(f, SERVERS, &all) && !raft_fixture_bootstrap(f, &all) &&
                !raft_fixture_start(f),
            "starting the fixture");
    raft_configuration_close(&all);
}

static void submit(struct raft *leader) {
    struct raft_buffer entry = {raft_calloc(1, sizeof(uint64_t)), sizeof(uint64_t)};
    struct raft_apply *request = raft_malloc(sizeof *request);
    require(!raft_apply(leader, request, &entry, 1, free_request), "raft_apply");
}

static uint64_t run_fixture(unsigned burst) {
    struct raft_fixture f = {0};
    struct raft_fsm machines[SERVERS];
    uint64_t events = 0, next_ms = FIRST_COMMAND_MS;
    start_fixture(&f, machines);
    for (; raft_fixture_time(&f) < HORIZON_MS; events++) {
        for (; next_ms <= raft_fixture_time(&f); next_ms += PERIOD_MS)
            for (unsigned i = 0; i < burst; i++)
                submit(raft_fixture_get(&f, raft_fixture_leader_index(&f)));
        raft_fixture_step(&f);
    }
    raft_fixture_close(&f);
    return events;
}

static tally under_fixture(unsigned burst) {
    uint64_t events = 0;
    applied = 0;
    double started = cpu_seconds();
    for (int run = 0; run < RUNS; run++)
        events += run_fixture(burst);
    return (tally){(cpu_seconds() - started) / RUNS, events / RUNS, applied / RUNS};
}

/* ---- Comparing */

static void keep_faster(tally *best, tally latest) {
    if (!best->events || latest.seconds < best->seconds) *best = latest;
}

static double millions_a_second(tally run) { return (double)run.events / run.seconds / 1e6; }

static bool are_close(uint64_t a, uint64_t b) { return a * 10 >= b * 9 && b * 10 >= a * 9; }

static void compare(const char *name, unsigned burst) {
    tally ours = {0}, theirs = {0};
    for (int round = 0; round < ROUNDS; round++) {
        keep_faster(&ours, under_gainsay(burst));
        keep_faster(&theirs, under_fixture(burst));
    }
    require(are_close(ours.applied, theirs.applied) && are_close(ours.events, theirs.events),
            "the two did different work");
    printf("%-22s %7.1f (%6ju) %7.1f (%6ju) %6.2fx\n", name, millions_a_second(ours),
           (uintmax_t)ours.events, millions_a_second(theirs), (uintmax_t)theirs.events,
           millions_a_second(ours) / millions_a_second(theirs));
}

int main(void) {
    printf("libraft, M events/s (in a run)  gainsay     raft_fixture   ratio\n");
    compare("a command every 200 ms", 1);
    compare("four every 200 ms", 4);
    compare("heartbeats alone", 0);
    return 0;
}
