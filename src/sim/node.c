/* What a node can do apart from sending, storing and answering; and what anyone may look at. */
#include "sim/sim.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

gsy_sim_node *gsy_sim_stopping_node(const gsy_sim *sim, const char *function) {
    if (!sim->stopping) gsy_misuse(sim->t, "%s may be called only in a node's callback", function);
    return sim->stopping;
}

void gsy_sim_check_bytes(gsy_sim *sim, const char *function, const void *bytes, size_t size) {
    if (size && !bytes) gsy_misuse(sim->t, "%s: the bytes are NULL", function);
    if (size > GSY_SIM_SIZE_LIMIT)
        gsy_misuse(sim->t, "%s: %zu bytes passes the limit of 1 GiB", function, size);
}

int gsy_sim_id(const gsy_sim *sim) { return gsy_sim_caller(sim, __func__)->id; }

int64_t gsy_sim_clock_ms(const gsy_sim *sim) {
    return (int64_t)sim->queue.now_ms + gsy_sim_caller(sim, __func__)->skew_ms;
}

uint64_t gsy_sim_random(gsy_sim *sim, uint64_t min, uint64_t max) {
    if (min > max)
        gsy_misuse(sim->t, "gsy_sim_random: min %" PRIu64 " is above max %" PRIu64, min, max);
    return gsy_sim_between(sim->running ? gsy_sim_chance(sim->running, GSY_FOR_NODE, 0)
                                        : gsy_random(&sim->own_random),
                           min, max);
}

/* It stays in the queue until its time, but no longer counts toward a storm. */
static bool unset_timer(gsy_sim_node *node, uint64_t timer) {
    gsy_sim_due *due = (gsy_sim_due *)gsy_sim_table_remove(&node->timers, timer);
    if (!due) return false;
    node->sim->due_count--;
    return due->cancelled = true;
}

void gsy_sim_set_timer(gsy_sim *sim, uint64_t timer, uint64_t after_ms) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (!node) return;
    if (!sim->system.timer) gsy_misuse(sim->t, "gsy_sim_set_timer: the system has no .timer");
    unset_timer(node, timer);
    gsy_sim_due *due = gsy_sim_due_new(node, GSY_SIM_TIMER, timer, 0);
    gsy_sim_table_add(sim->t, &node->timers, &due->entry);
    /* No run is as long as this, so a longer wait is the same as never. */
    gsy_sim_schedule(sim, due, sim->queue.now_ms + GSY_MIN(after_ms, 4 * GSY_SIM_TIME_LIMIT));
    GSY_SIM_TRACE(sim, GSY_SIM_SET_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

void gsy_sim_cancel_timer(gsy_sim *sim, uint64_t timer) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (node && unset_timer(node, timer))
        GSY_SIM_TRACE(sim, GSY_SIM_CANCEL_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

void gsy_sim_emit(gsy_sim *sim, const char *name, int64_t value, const void *bytes, size_t size) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (!node) return;
    if (!name) gsy_misuse(sim->t, "gsy_sim_emit: the name is NULL");
    gsy_sim_check_bytes(sim, __func__, bytes, size);
    GSY_SIM_TRACE(sim, GSY_SIM_EMIT, node->id, GSY_SIM_NOBODY, value, name, bytes, size);
}

void gsy_sim_note(gsy_sim *sim, const char *format, ...) {
    const gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (!node || !(sim->manner.keeps_trace || sim->manner.reports)) return;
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
uint64_t gsy_sim_now_ms(const gsy_sim *sim) { return sim->queue.now_ms; }
int gsy_sim_node_count(const gsy_sim *sim) { return sim->node_count; }

void *gsy_sim_world(const gsy_sim *sim) {
    if (!sim->system.world_size) gsy_misuse(sim->t, "gsy_sim_world: the system has no .world_size");
    return sim->world;
}

int64_t gsy_sim_skew_ms(const gsy_sim *sim, int node) {
    return node >= 0 && node < sim->node_count ? sim->nodes[node].skew_ms : 0;
}

void *gsy_sim_state(const gsy_sim *sim, int node) {
    return node >= 0 && node < sim->node_count ? sim->nodes[node].self : NULL;
}
