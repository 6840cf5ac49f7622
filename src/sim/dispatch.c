/* Handing each event to its node: the only place where a running node's callbacks are called. */
#include "sim/client.h"
#include "sim/programs.h"
#include "sim/storage.h"
#include "sim/trace.h"

#include <errno.h>
#include <inttypes.h>

/* More events than this in one millisecond are no progress, so that a loop of them meets the time
 * limit even if .storm_events is out of its reach. */
enum { LONGEST_PROGRESSING_BURST = 1 << 22 };

const gsy_sim_program_hooks *gsy_sim_programs;

static GSY_COLD GSY_NORETURN_ void report_storm(gsy_sim *sim, const char *check, const char *how) {
    gsy_sim_fail(sim, check,
                 gsy_format("a storm: more than %" PRIu64 " events %s (the limit is .storm_events)",
                            sim->storm_events, how));
}

gsy_sim_pending *gsy_sim_pending_new(gsy_sim_node *node, gsy_sim_kind kind, uint64_t number,
                                     size_t size) {
    gsy_sim *sim = node->sim;
    if (++sim->pending_count > sim->storm_events) report_storm(sim, "storm", "are waiting");
    gsy_sim_pending *pending = gsy_heap_take(&sim->heap, sizeof *pending + size);
    *pending = (gsy_sim_pending){.number = number,
                                 .size = (uint32_t)size,
                                 .life = node->process.life,
                                 .node = (int16_t)node->id,
                                 .peer = GSY_SIM_NOBODY,
                                 .kind = (uint8_t)kind};
    return pending;
}

void gsy_sim_pending_free(gsy_sim *sim, gsy_sim_pending *pending) {
    sim->pending_count -= !pending->cancelled;
    gsy_heap_give(&sim->heap, pending);
}

void gsy_sim_check_invariant(gsy_sim *sim) {
    if (!sim->system.invariant) return;
    gsy_place outer = sim->t->record.place;
    gsy_doing(sim->t, GSY_IN_STANDING_INVARIANT, sim->invariant_name);
    sim->system.invariant(sim->t, sim);
    sim->t->record.place = outer;
}

gsy_sim_event gsy_sim_event_of(const gsy_sim *sim, const gsy_sim_pending *pending) {
    bool is_request = pending->kind == GSY_SIM_REQUEST;
    if (pending->kind == GSY_SIM_APPLY)
        return (gsy_sim_event){sim->queue.now_ms,
                               GSY_SIM_APPLY,
                               .node = pending->node,
                               .peer = GSY_SIM_NOBODY,
                               .name = sim->system.steps[pending->number].name,
                               .bytes = pending->bytes,
                               .size = pending->size - 1};
    return (gsy_sim_event){sim->queue.now_ms,
                           pending->kind,
                           pending->has_failed ? GSY_SIM_FAILED : GSY_SIM_NO_REASON,
                           pending->node,
                           pending->peer,
                           (int64_t)pending->number,
                           pending->kind == GSY_SIM_SYNCED ? gsy_sim_name_of_file(pending->file)
                                                           : NULL,
                           is_request || pending->kind == GSY_SIM_DELIVER ? pending->bytes : NULL,
                           pending->size - is_request};
}

static GSY_COLD void trace_pending(gsy_sim *sim, const gsy_sim_pending *pending) {
    gsy_sim_event event = gsy_sim_event_of(sim, pending);
    sim->arriving = pending;
    gsy_sim_record(sim, &event);
    sim->handling = pending;
}

static inline void call_node(gsy_sim_node *node, const gsy_sim_pending *pending) {
    gsy_sim *sim = node->sim;
    const gsy_sim_system *system = &sim->system;
    uint64_t number = pending->number;
    switch (pending->kind) {
    case GSY_SIM_DELIVER:
        system->message(sim, node->self, pending->peer, pending->bytes, pending->size);
        break;
    case GSY_SIM_TIMER:
        GSY_TABLE_REMOVE(&node->timers, GSY_TABLE_FIND(&node->timers, number));
        system->timer(sim, node->self, number);
        break;
    case GSY_SIM_SYNCED:
        node->disk_error = pending->has_failed ? EIO : 0;
        system->synced(sim, node->self, number);
        break;
    case GSY_SIM_REQUEST:
        if (GSY_UNLIKELY(!system->command))
            gsy_misuse(sim->t, "node %d is given a command, and has neither a program nor .command",
                       node->id);
        gsy_sim_take_request(sim, number);
        system->command(sim, node->self, number, pending->bytes, pending->size - 1);
        break;
    case GSY_SIM_APPLY:
        sim->applied |= 1U << number;
        system->steps[number].apply(sim, node->self, pending->bytes, pending->size - 1);
        break;
    case GSY_SIM_START:
        (pending->recovers ? system->recover : system->start)(sim, node->self);
        break;
    default:
        gsy_sim_take_notice(node, pending);
        if (system->disconnected) system->disconnected(sim, node->self, pending->peer);
    }
}

static void call_running_node(gsy_case *t, void *data) {
    const gsy_sim *sim = data;
    (void)t;
    call_node(sim->running, sim->handling);
}

static GSY_COLD void call_armed_node(gsy_sim_node *node, const gsy_sim_pending *pending) {
    gsy_sim *sim = node->sim;
    sim->handling = pending;
    bool powered = gsy_run_powered(sim->t, call_running_node, sim);
    if (!powered && !sim->stopping) gsy_cut_power(sim->t); /* by the test, of all the cluster */
    if (powered || node->has_halted) return;
    sim->t->undisturbed = true;
    gsy_sim_strike(node);
}

/* A program that is struck or halts is only left where it is, so nothing is unwound. */
void gsy_sim_run_program(gsy_sim_node *node, const gsy_sim_pending *pending) {
    gsy_sim *sim = node->sim;
    sim->running = node;
    if (pending->kind == GSY_SIM_REQUEST) gsy_sim_take_request(sim, pending->number);
    gsy_sim_programs->handle(node, pending);
    sim->running = NULL;
    if (!sim->stopping) return;
    if (node->has_halted) {
        gsy_sim_end_process(node);
        /* It has been slow to give up after an error from before the faults ended. */
        if (!sim->settling || pending->kind == GSY_SIM_START) return;
        GSY_SIM_TRACE(sim, GSY_SIM_RELAUNCH, node->id, GSY_SIM_NOBODY);
        gsy_sim_boot(node);
        return;
    }
    gsy_sim_strike(node);
}

static GSY_COLD void hand_to_program(gsy_sim_node *node, gsy_sim_pending *pending) {
    gsy_sim *sim = node->sim;
    if (sim->watched && pending->kind != GSY_SIM_TIMER) trace_pending(sim, pending);
    sim->handling = NULL;
    node->has_run = true;
    sim->was_busy |= pending->kind != GSY_SIM_START;
    gsy_sim_run_program(node, pending);
    if (pending->kind != GSY_SIM_START) gsy_sim_check_invariant(sim);
    gsy_sim_pending_free(sim, pending);
}

static const char *const callback_of[] = {
    [GSY_SIM_DELIVER] = "message", [GSY_SIM_DISCONNECT] = "disconnected",
    [GSY_SIM_TIMER] = "timer",     [GSY_SIM_SYNCED] = "synced",
    [GSY_SIM_REQUEST] = "command", [GSY_SIM_APPLY] = "apply"};

void gsy_sim_hand_over(gsy_sim *sim, gsy_sim_pending *pending) {
    gsy_sim_node *node = &sim->nodes[pending->node];
    if (GSY_UNLIKELY(pending->life != node->process.life || !node->self || pending->cancelled)) {
        if (pending->kind == GSY_SIM_DELIVER) gsy_sim_drop(sim, pending, GSY_SIM_DOWN);
        if (pending->kind == GSY_SIM_REQUEST) gsy_sim_withdraw(sim, pending->number);
        gsy_sim_pending_free(sim, pending);
        return;
    }
    if (GSY_UNLIKELY(node->suspended)) {
        GSY_SIM_TRACE(sim, GSY_SIM_HOLD, node->id, pending->peer, pending->kind);
        gsy_fifo_push(&node->held, &pending->queued);
        return;
    }
    if (GSY_UNLIKELY(node->is_program) && pending->kind != GSY_SIM_APPLY) {
        hand_to_program(node, pending);
        return;
    }
    if (GSY_UNLIKELY(sim->watched)) trace_pending(sim, pending);
    if (GSY_LIKELY(sim->burst < LONGEST_PROGRESSING_BURST)) gsy_made_progress(sim->timed);
    sim->running = node;
    node->has_run = true;
    sim->t->undisturbed = sim->settling | sim->options.faultless | node->is_client;
    if (GSY_UNLIKELY(node->armed))
        call_armed_node(node, pending);
    else
        call_node(node, pending);
    sim->running = NULL;
    sim->t->undisturbed = true;
    if (GSY_UNLIKELY(sim->stopping)) gsy_sim_end_process(node);
    if (GSY_LIKELY(pending->kind != GSY_SIM_START)) {
        uint32_t *name = &sim->callback_names[pending->kind];
        if (GSY_UNLIKELY(!*name)) *name = gsy_intern(sim->t, callback_of[pending->kind]);
        sim->was_busy = true;
        sim->t->record.culprit = *name;
        gsy_sim_check_invariant(sim);
        sim->t->record.culprit = 0;
    }
    sim->handling = NULL;
    gsy_sim_pending_free(sim, pending);
}

void gsy_sim_give(gsy_sim_node *node, gsy_sim_kind kind, uint64_t number, const char *bytes,
                  size_t size) {
    gsy_sim_pending *pending = gsy_sim_pending_new(node, kind, number, size + 1);
    memcpy(pending->bytes, bytes, size);
    pending->bytes[size] = 0;
    if (node->backlog) {
        node->backlog++;
        gsy_fifo_push(&node->sim->released, &pending->queued);
    } else {
        gsy_sim_hand_over(node->sim, pending);
    }
}

bool gsy_sim_dispatch_next(gsy_sim *sim, uint64_t end_ms) {
    if (GSY_UNLIKELY(sim->released) && sim->queue.reached_ms < end_ms) {
        gsy_sim_pending *pending = (gsy_sim_pending *)gsy_fifo_pop(&sim->released);
        sim->nodes[pending->node].backlog--;
        gsy_sim_hand_over(sim, pending);
        return true;
    }
    gsy_sim_pending *pending = (gsy_sim_pending *)gsy_queue_next(&sim->queue, end_ms);
    if (!pending) return false;
    sim->burst = pending->queued.at_ms == sim->burst_ms ? sim->burst + !pending->cancelled : 0;
    sim->burst_ms = pending->queued.at_ms;
    if (sim->burst > sim->storm_events)
        report_storm(sim, "storm in an instant", "happened in one millisecond");

    if (GSY_UNLIKELY(pending->is_packet)) {
        gsy_sim_programs->carry(sim, pending);
        return true;
    }
    if (pending->kind == GSY_SIM_SYNCED) {
        gsy_sim_finish_sync(&sim->nodes[pending->node], pending);
    } else if (pending->kind != GSY_SIM_TIMER && !gsy_sim_arrives(sim, pending)) {
        gsy_sim_pending_free(sim, pending);
        return true;
    }
    gsy_sim_hand_over(sim, pending);
    return true;
}
