/* What a node can do apart from sending, storing and answering; and what anyone may look at. */
#include "sim/trace.h"

#include <inttypes.h>
#include <stdlib.h>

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
    sim->used_random |= min < max;
    return gsy_sim_between(sim->running ? gsy_sim_random_bits(sim->running, GSY_FOR_NODE, 0)
                                        : gsy_random(&sim->own_random),
                           min, max);
}

/* It stays in the queue until its time, but no longer counts toward a storm. */
static void void_timer(gsy_sim *sim, const gsy_sim_timer *timer) {
    timer->pending->cancelled = sim->voided_timer = true;
    sim->pending_count--;
}

void gsy_sim_set_timer(gsy_sim *sim, uint64_t timer, uint64_t after_ms) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (!node) return;
    if (!sim->system.timer) gsy_misuse(sim->t, "gsy_sim_set_timer: the system has no .timer");
    gsy_sim_timer *entry = GSY_TABLE_ADD(&node->timers, timer);
    if (entry->pending) void_timer(sim, entry);
    gsy_sim_pending *pending = entry->pending = gsy_sim_pending_new(node, GSY_SIM_TIMER, timer, 0);
    /* No run is as long as this, so a longer wait is the same as never. */
    gsy_sim_schedule(sim, pending, sim->queue.now_ms + GSY_MIN(after_ms, 4 * GSY_SIM_TIME_LIMIT));
    GSY_SIM_TRACE(sim, GSY_SIM_SET_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

void gsy_sim_cancel_timer(gsy_sim *sim, uint64_t timer) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    gsy_sim_timer *entry = node ? GSY_TABLE_FIND(&node->timers, timer) : NULL;
    if (!entry) return;
    void_timer(sim, entry);
    GSY_TABLE_REMOVE(&node->timers, entry);
    GSY_SIM_TRACE(sim, GSY_SIM_CANCEL_TIMER, node->id, GSY_SIM_NOBODY, (int64_t)timer);
}

/* The dispatcher ends its process when the callback returns. */
void gsy_sim_halt(gsy_sim *sim) {
    gsy_sim_node *node = gsy_sim_actor(sim, __func__);
    if (!node) return;
    GSY_SIM_TRACE(sim, GSY_SIM_HALT, node->id, GSY_SIM_NOBODY);
    node->has_halted = true;
    sim->running = NULL;
    sim->stopping = node;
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
    if (!node || !(sim->options.keeps_trace || sim->options.reports)) return;
    va_list arguments;
    va_start(arguments, format);
    char *text = gsy_format_list(format, arguments);
    va_end(arguments);
    GSY_SIM_TRACE(sim, GSY_SIM_NOTE, node->id, GSY_SIM_NOBODY, 0, NULL, text, strlen(text));
    free(text);
}

void *gsy_sim_alloc(gsy_sim *sim, size_t size) {
    gsy_sim_node *node = gsy_sim_caller(sim, __func__);
    if (size > GSY_SIM_SIZE_LIMIT)
        gsy_misuse(sim->t, "gsy_sim_alloc: %zu bytes passes the limit of 1 GiB", size);
    return memset(gsy_heap_take(&node->process.memory, size), 0, size);
}

/* A bad pointer is a bug in the code under test, so it is a failure and not a misuse. */
static inline size_t size_of_own_block(gsy_sim_node *node, const void *memory) {
    size_t size = gsy_heap_size_of(&node->process.memory, memory);
    if (GSY_UNLIKELY(size == SIZE_MAX))
        gsy_sim_fail(node->sim, "memory",
                     gsy_format("node %d released memory that it does not hold", node->id));
    return size;
}

void gsy_sim_release(gsy_sim *sim, void *memory) {
    gsy_sim_node *node = gsy_sim_caller(sim, __func__);
    if (!memory) return;
    size_of_own_block(node, memory);
    gsy_heap_give(&node->process.memory, memory);
}

void *gsy_sim_realloc(gsy_sim *sim, void *memory, size_t size) {
    gsy_sim_node *node = gsy_sim_caller(sim, __func__);
    if (!memory) return gsy_sim_alloc(sim, size);
    size_t old_size = size_of_own_block(node, memory);
    void *moved = memcpy(gsy_sim_alloc(sim, size), memory, GSY_MIN(size, old_size));
    gsy_heap_give(&node->process.memory, memory);
    return moved;
}

gsy_case *gsy_sim_case(const gsy_sim *sim) { return sim->t; }
void *gsy_sim_data(const gsy_sim *sim) { return sim->system.data; }
uint64_t gsy_sim_now_ms(const gsy_sim *sim) { return sim->queue.now_ms; }
int gsy_sim_node_count(const gsy_sim *sim) { return sim->server_count; }

void *gsy_sim_world(const gsy_sim *sim) {
    if (!sim->system.world_size) gsy_misuse(sim->t, "gsy_sim_world: the system has no .world_size");
    return sim->users_world;
}

int64_t gsy_sim_skew_ms(const gsy_sim *sim, int node) {
    return node >= 0 && node < sim->node_count ? sim->nodes[node].skew_ms : 0;
}

void *gsy_sim_state(const gsy_sim *sim, int node) {
    return node >= 0 && node < sim->node_count ? sim->nodes[node].self : NULL;
}
