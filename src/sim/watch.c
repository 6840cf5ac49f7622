/* The checks that span time: the monitor, and that the cluster settles once its faults end. */
#include "monitor/monitor.h"
#include "sim/sim.h"

#include <inttypes.h>

enum { PROBE_ROUNDS = 16 };

static void print_monitored_event(FILE *out, const void *event, void *sim) {
    gsy_sim_describe(sim, event, out);
}

void gsy_sim_open_monitor(gsy_sim *sim) {
    gsy_monitor_options options = GSY_INIT(gsy_monitor_options, .describe = print_monitored_event,
                                           .data = sim, .strict = sim->system.strict);
    gsy_monitor *monitor = gsy_monitor_new(sim->system.monitor, &options);
    sim->monitor = gsy_watch_monitor(sim->t, "trace", monitor);
}

void gsy_sim_feed_monitor(gsy_sim *sim, const gsy_sim_event *event) {
    gsy_monitor_advance(sim->monitor, event->at_ms);
    gsy_monitor_feed(sim->monitor, event);
}

void gsy_sim_finish_monitor(gsy_sim *sim) {
    gsy_monitor *monitor = sim->monitor;
    sim->monitor = NULL;
    gsy_monitor_advance(monitor, sim->queue.now_ms);
    gsy_monitor_finish(monitor, GSY_EXHAUSTED);
}

/* ---- Liveness. Each condition must hold at some moment; a healthy cluster may then be busy again.
 */

typedef struct {
    bool calm, probed;
    uint64_t first_probe;
} settling;

static bool has_settled(gsy_sim *sim, settling *state) {
    if (!state->calm) state->calm = sim->system.settled ? sim->system.settled(sim) : !sim->waiting;
    for (uint64_t i = state->first_probe; !state->probed && i < sim->client_count; i++)
        state->probed = gsy_sim_is_answered(sim, i);
    return state->calm && state->probed;
}

static bool settles_before(gsy_sim *sim, settling *state, uint64_t end_ms) {
    while (!has_settled(sim, state))
        if (!gsy_sim_dispatch_next(sim, end_ms)) return false;
    return true;
}

/* In the first half of the time, each node gets the probe at least once. */
static bool settles_while_probing(gsy_sim *sim, settling *state) {
    uint64_t start_ms = sim->queue.now_ms, count = (uint64_t)sim->node_count;
    uint64_t rounds = GSY_MAX(PROBE_ROUNDS, 2 * count);
    for (uint64_t round = 0; round < rounds; round++) {
        uint64_t at_ms = start_ms + sim->system.settle_ms * round / rounds;
        if (settles_before(sim, state, at_ms)) return true;
        if (state->probed) break;
        gsy_sim_queue_skip(&sim->queue, at_ms);
        gsy_sim_submit(&sim->nodes[round % count], sim->system.probe, sim->system.probe_size);
    }
    return false;
}

static GSY_NORETURN_ void explain_unsettled(gsy_sim *sim, const settling *state) {
    char *text;
    size_t size;
    FILE *out = gsy_text_open(&text, &size);
    fprintf(out, "%" PRIu64 " ms after all faults ended, ", sim->system.settle_ms);
    if (!state->calm)
        fputs(sim->system.settled ? ".settled has not held" : "clients are still waiting", out);
    else
        fputs("no node has answered the probe", out);
    if (!state->calm) gsy_sim_list_waiting(sim, out);
    gsy_text_close(out);
    gsy_sim_fail(sim, "liveness", text);
}

/* The monitor gets the rest of the time to see what it is waiting for. */
static void wait_for_monitor(gsy_sim *sim, uint64_t deadline_ms) {
    while (!gsy_monitor_outcome(sim->monitor).value) {
        if (gsy_sim_dispatch_next(sim, deadline_ms + 1)) continue;
        gsy_sim_queue_skip(&sim->queue, deadline_ms);
        return;
    }
}

void gsy_sim_settle(gsy_sim *sim) {
    uint64_t deadline_ms = sim->queue.now_ms + sim->system.settle_ms;
    gsy_sim_end_faults(sim);
    settling state = {.probed = !sim->system.probe, .first_probe = sim->client_count};
    bool settled = sim->system.probe && settles_while_probing(sim, &state);
    if (!settled && !settles_before(sim, &state, deadline_ms + 1)) {
        gsy_sim_queue_skip(&sim->queue, deadline_ms);
        explain_unsettled(sim, &state);
    }
    if (sim->monitor) wait_for_monitor(sim, deadline_ms);
}
