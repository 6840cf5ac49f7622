/* What a node can do apart from sending, storing and answering; and what anyone may look at. */
#include "sim/sim.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool gsy_sim_acts_out_of_turn(gsy_sim_node *node, const char *function) {
    if (node->sim->stopping) return false;
    gsy_misuse(node->sim->t, "%s: node %d may act only in its own callbacks", function, node->id);
}

void gsy_sim_check_bytes(gsy_sim *sim, const char *function, const void *bytes, size_t size) {
    if (size && !bytes) gsy_misuse(sim->t, "%s: the bytes are NULL", function);
    if (size > GSY_SIM_SIZE_LIMIT)
        gsy_misuse(sim->t, "%s: %zu bytes passes the limit of 1 GiB", function, size);
}

int gsy_sim_id(const gsy_sim_node *node) { return node->id; }
gsy_sim *gsy_sim_of(const gsy_sim_node *node) { return node->sim; }

int64_t gsy_sim_clock_ms(const gsy_sim_node *node) {
    return (int64_t)node->sim->queue.now_ms + node->skew_ms;
}

uint64_t gsy_sim_random(gsy_sim_node *node, uint64_t min, uint64_t max) {
    gsy_sim_may_act(node, __func__);
    if (min > max)
        gsy_misuse(node->sim->t, "gsy_sim_random: min %" PRIu64 " is above max %" PRIu64, min, max);
    return gsy_sim_between(gsy_sim_chance(node, GSY_FOR_NODE, 0), min, max);
}

/* It stays in the queue until its time, but no longer counts toward a storm. */
static bool unset_timer(gsy_sim_node *node, uint64_t timer) {
    gsy_sim_due *due = (gsy_sim_due *)gsy_sim_table_remove(&node->timers, timer);
    if (!due) return false;
    node->sim->due_count--;
    return due->cancelled = true;
}

void gsy_sim_set_timer(gsy_sim_node *node, uint64_t timer, uint64_t after_ms) {
    gsy_sim *sim = node->sim;
    if (!gsy_sim_may_act(node, __func__)) return;
    if (!sim->system.timer) gsy_misuse(sim->t, "gsy_sim_set_timer: the system has no .timer");
    unset_timer(node, timer);
    gsy_sim_due *due = gsy_sim_due_new(node, GSY_SIM_TIMER, timer, 0);
    gsy_sim_table_add(sim->t, &node->timers, &due->entry);
    /* No run is as long as this, so a longer wait is the same as never. */
    gsy_sim_schedule(sim, due, sim->queue.now_ms + GSY_MIN(after_ms, 4 * GSY_SIM_TIME_LIMIT));
    GSY_SIM_TRACE(sim, GSY_SIM_SET_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

void gsy_sim_cancel_timer(gsy_sim_node *node, uint64_t timer) {
    if (gsy_sim_may_act(node, __func__) && unset_timer(node, timer))
        GSY_SIM_TRACE(node->sim, GSY_SIM_CANCEL_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

void gsy_sim_emit(gsy_sim_node *node, const char *name, int64_t value, const void *bytes,
                  size_t size) {
    if (!gsy_sim_may_act(node, __func__)) return;
    if (!name) gsy_misuse(node->sim->t, "gsy_sim_emit: the name is NULL");
    gsy_sim_check_bytes(node->sim, __func__, bytes, size);
    GSY_SIM_TRACE(node->sim, GSY_SIM_EMIT, node->id, GSY_SIM_NOBODY, value, name, bytes, size);
}

void gsy_sim_note(gsy_sim_node *node, const char *format, ...) {
    gsy_sim *sim = node->sim;
    if (!sim->manner.keeps_trace && !sim->manner.reports) return;
    if (sim->stopping) return;
    char *text;
    va_list arguments;
    va_start(arguments, format);
    text = gsy_format_list(format, arguments);
    va_end(arguments);
    GSY_SIM_TRACE(sim, GSY_SIM_NOTE, node->id, GSY_SIM_NOBODY, 0, NULL, text, strlen(text));
    free(text);
}

gsy_case *gsy_sim_case(const gsy_sim *sim) { return sim->t; }
void *gsy_sim_data(const gsy_sim *sim) { return sim->system.data; }
void *gsy_sim_world(const gsy_sim *sim) { return sim->world; }
uint64_t gsy_sim_now_ms(const gsy_sim *sim) { return sim->queue.now_ms; }
int gsy_sim_node_count(const gsy_sim *sim) { return sim->node_count; }

void *gsy_sim_state(const gsy_sim *sim, int node) {
    return node >= 0 && node < sim->node_count ? sim->nodes[node].self : NULL;
}
