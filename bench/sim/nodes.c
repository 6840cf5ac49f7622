/* The cost of an event as the cluster grows. Each node pings a random peer every 10 ms, and gets a
 * reply; an event is a timer or a delivery. All sizes run about the same number of events. */
#include "timed.h"

enum { PERIOD_MS = 10, PINGS = 300000, ROUNDS = 5 };

static uint64_t events;

static void start(gsy_sim *sim, void *self) {
    (void)self;
    gsy_sim_set_timer(sim, 0, gsy_sim_random(sim, 1, PERIOD_MS));
}

static void ping(gsy_sim *sim, void *self, uint64_t timer) {
    (void)self;
    uint64_t message[4] = {1};
    int count = gsy_sim_node_count(sim);
    int to = (int)gsy_sim_random(sim, 0, (uint64_t)count - 2);
    gsy_sim_send(sim, to + (to >= gsy_sim_id(sim)), message, sizeof message);
    gsy_sim_set_timer(sim, timer, PERIOD_MS);
    events++;
}

static void reply(gsy_sim *sim, void *self, int from, const void *bytes, size_t size) {
    uint64_t message[4] = {0};
    if (*(const uint64_t *)bytes) gsy_sim_send(sim, from, message, size);
    ++*(uint64_t *)self;
    events++;
}

static double nanoseconds_per_event(uint64_t nodes, bool ordered) {
    gsy_sim_system system = GSY_INIT(gsy_sim_system, .state_size = sizeof(uint64_t), .start = start,
                                     .timer = ping, .message = reply);
    gsy_scenario_config config =
        GSY_INIT(gsy_scenario_config, .nodes = nodes, .horizon_ms = PINGS / nodes * PERIOD_MS,
                 .latency_max_ms = 20, .ordered = ordered);
    gsy_scenario *scenario = gsy_scenario_new(&config);
    events = 0;
    double seconds = time_scenario(&system, scenario, 1);
    gsy_scenario_free(scenario);
    return seconds * 2 / (double)events * 1e9;
}

int main(void) {
    static const uint64_t sizes[] = {5, 50, 500};
    printf("simulation, ns per event   5 nodes  50 nodes  500 nodes  growth\n");
    for (int ordered = 0; ordered < 2; ordered++) {
        double best[3] = {0};
        for (int round = 0; round < ROUNDS; round++)
            for (int i = 0; i < 3; i++) {
                double cost = nanoseconds_per_event(sizes[i], ordered);
                if (!round || cost < best[i]) best[i] = cost;
            }
        printf("%-24s %9.1f %9.1f %10.1f %6.2fx\n", ordered ? "ordered connections" : "datagrams",
               best[0], best[1], best[2], best[2] / best[0]);
    }
    return 0;
}
