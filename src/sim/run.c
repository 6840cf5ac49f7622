#include "sim/run.h"
#include "sim/client.h"
#include "sim/programs.h"
#include "sim/trace.h"

#include "case/arena.h"
#include "case/note.h"
#include "case/step.h"
#include "faults/faults.h"

#include <gainsay/history.h>

#include <inttypes.h>
#include <stdlib.h>

enum { STORM_BASE = 100000 };

void gsy_sim_fail(gsy_sim *sim, const char *check, char *message) {
    char text[GSY_MESSAGE_SIZE];
    size_t size = strlen(message);
    if (size && message[size - 1] == '\n') message[size - 1] = 0;
    snprintf(text, sizeof text, "at %" PRIu64 " ms: %s", sim->queue.now_ms, message);
    free(message);
    size_t name_size = strcspn(check, " ");
    const char *name = memcpy(gsy_alloc(sim->t, name_size + 1), check, name_size);
    gsy_doing(sim->t, GSY_IN_STANDING_INVARIANT, gsy_intern(sim->t, name));
    gsy_stop(sim->t, GSY_FAILED_CHECK, gsy_hash_bytes(0, check, strlen(check)), text);
}

static void close_deferred(void *sim) { gsy_sim_close(sim); }

gsy_sim *gsy_sim_open(gsy_case *t, const gsy_sim_system *system, const gsy_scenario *scenario,
                      gsy_sim_run_options options) {
    const gsy_scenario_config *config = &scenario->config;
    uint64_t count = config->nodes + config->clients;
    gsy_sim *sim = gsy_alloc(t, sizeof *sim);
    sim->t = sim->heap.t = t;
    sim->timed = options.outer ? options.outer : t;
    sim->heap.owner = UINT16_MAX;
    sim->system = *system;
    sim->scenario = scenario;
    sim->config = *config;
    sim->options = options;
    sim->watched = options.keeps_trace || options.reports || system->observe || system->monitor;
    sim->noisy = config->loss_ppm || config->duplicate_ppm || config->reorder_ppm;
    sim->seed_key = gsy_hash(0, config->seed);
    sim->own_random = gsy_hash(1, config->seed);
    sim->storm_events =
        system->storm_events ? system->storm_events : STORM_BASE + 4 * count * count;
    sim->invariant_name = system->invariant ? gsy_intern(t, "safety") : 0;
    sim->found = gsy_alloc(t, scenario->count * sizeof *sim->found);
    sim->found_capacity = scenario->count;
    sim->users_world = gsy_alloc(t, system->world_size);
    sim->nodes = gsy_alloc(t, count * sizeof *sim->nodes);
    if (config->ordered) sim->connected = gsy_alloc(t, count * count / 8 + 1);
    sim->node_count = (int)count;
    sim->server_count = (int)config->nodes;
    for (int i = 0; i < sim->node_count; i++) {
        gsy_sim_node *node = &sim->nodes[i];
        node->sim = sim;
        node->id = i;
        node->timers.table = node->links.table = (gsy_table){.allocate = gsy_alloc, .owner = t};
        node->is_client = i >= sim->server_count;
        gsy_sim_install_disk(node);
        node->process.memory.t = t;
        node->process.memory.owner = (uint16_t)i;
    }
    gsy_queue_open(&sim->queue, options.alone ? NULL : &gsy_main_clock);
    if (!options.alone) gsy_defer(t, close_deferred, sim);
    return sim;
}

static void run_until(gsy_sim *sim, uint64_t end_ms) {
    while (gsy_sim_dispatch_next(sim, end_ms)) {
    }
}

static void enter_part(gsy_sim *sim, const gsy_node *part) {
    gsy_sim_flush_notes(sim);
    gsy_step_enter(sim->t, part);
    if (part->kind != GSY_NODE_STEP) gsy_doing(sim->t, GSY_IN_BODY, 0);
}

static void take_scenario_step(gsy_sim *sim) {
    size_t step = sim->next_step++;
    const gsy_sim_layout *layout = sim->options.layout;
    run_until(sim, sim->scenario->steps[step].event.at_ms);
    gsy_queue_skip(&sim->queue, sim->scenario->steps[step].event.at_ms);
    if (layout) enter_part(sim, layout->steps[step]);
    GSY_ARENA_RESERVE(sim->t, sim->found, sim->found_capacity, step + 1);
    gsy_sim_apply(sim, step);
    if (layout) gsy_doing(sim->t, GSY_IN_BODY, 0);
}

/* See gsy_scenario_crash_at_nth_write. */
static bool precedes_the_start(const gsy_sim *sim, const gsy_sim_event *step) {
    return gsy_is_arming_step(step->kind) && step->value && !step->at_ms && step->node >= 0 &&
           gsy_sim_starts_by_recovering(&sim->system);
}

static void forbid_draws(const gsy_sim *sim) {
    if (sim->options.layout && sim->t->record.next != sim->options.layout->end)
        gsy_misuse(sim->t, "only .draw_command may draw, since a scenario must be the whole of a "
                           "run; use gsy_sim_random");
}

/* A node may send to one that has yet to start, so each must be known for what it is. */
static void open_programs(gsy_sim *sim) {
    gsy_sim_programs->open(sim);
    for (int i = 0; i < sim->node_count; i++)
        gsy_sim_ask_for_program(&sim->nodes[i]);
}

void gsy_sim_begin(gsy_sim *sim) {
    const gsy_scenario *scenario = sim->scenario;
    if (sim->options.layout) enter_part(sim, sim->options.layout->setup);
    if (sim->system.monitor) gsy_sim_open_monitor(sim);
    if (sim->system.setup) sim->system.setup(sim->t, sim);
    if (sim->system.program) open_programs(sim);
    forbid_draws(sim);
    while (sim->next_step < scenario->count &&
           precedes_the_start(sim, &scenario->steps[sim->next_step].event))
        take_scenario_step(sim);
    for (int i = 0; i < sim->node_count; i++)
        gsy_sim_boot(&sim->nodes[i]);
    sim->has_begun = true;
    gsy_sim_check_invariant(sim);
}

bool gsy_sim_take_next(gsy_sim *sim) {
    const gsy_scenario *scenario = sim->scenario;
    if (sim->next_step < scenario->count) {
        if (!gsy_sim_dispatch_next(sim, scenario->steps[sim->next_step].event.at_ms))
            take_scenario_step(sim);
        return true;
    }
    if (gsy_sim_dispatch_next(sim, gsy_scenario_end_ms(scenario) + 1)) return true;
    gsy_queue_skip(&sim->queue, gsy_scenario_end_ms(scenario));
    return false;
}

static void play_to_end(gsy_sim *sim) {
    while (sim->next_step < sim->scenario->count)
        take_scenario_step(sim);
    run_until(sim, gsy_scenario_end_ms(sim->scenario) + 1);
    gsy_queue_skip(&sim->queue, gsy_scenario_end_ms(sim->scenario));
    if (sim->options.layout) enter_part(sim, sim->options.layout->finish);
    if (sim->system.settle_ms) gsy_sim_settle(sim);
    if (sim->monitor) gsy_sim_finish_monitor(sim);
    gsy_made_progress(sim->timed);
    if (sim->system.finish) sim->system.finish(sim->t, sim);
    forbid_draws(sim);
    if (sim->system.program) gsy_sim_programs->close(sim);
    gsy_sim_check_history(sim);
    gsy_sim_flush_notes(sim);
    gsy_queue_close(&sim->queue);
}

static void stop_protected(gsy_case *t, void *node) {
    (void)t;
    gsy_sim_shut_down(node);
}

void gsy_sim_close(gsy_sim *sim) {
    if (sim->closed) return;
    sim->closed = true;
    if (sim->system.program) gsy_sim_programs->close(sim);
    gsy_queue_close(&sim->queue);
    gsy_sim_flush_notes(sim);
    gsy_sim_report_last_event(sim);
    if (sim->options.reports && gsy_any_fault_fired(sim->t))
        gsy_epilogue(sim->t, "A scenario holds no FAULT, so keep the saved case instead.");
    sim->running = NULL;
    for (int id = 0; id < sim->node_count; id++) {
        gsy_sim_node *node = &sim->nodes[id];
        if (sim->system.stop) gsy_protect(sim->t, stop_protected, node);
        node->self = NULL;
        gsy_heap_clear(&node->process.memory, false);
    }
    gsy_heap_clear(&sim->heap, false);
    gsy_history_free(sim->history);
}

void gsy_sim_end(gsy_sim *sim, gsy_sim **latest) {
    gsy_sim *first = sim;
    gsy_case *t = first->t;
    const gsy_sim_system *system = &first->system;
    gsy_sim_run_options options = first->options;
    play_to_end(first);
    if (t->counting && !options.alone) gsy_sim_report_needs(first);
    /* A second run would not meet the same faults. */
    if (!system->run_twice || gsy_any_fault_fired(t)) return;
    gsy_sim_close(first);
    options.layout = NULL;
    options.reports = false;
    options.faultless = true;
    *latest = gsy_sim_open(t, system, first->scenario, options);
    gsy_sim_begin(*latest);
    play_to_end(*latest);
    gsy_sim_compare_traces(first, *latest);
}

void gsy_sim_play(gsy_case *t, const gsy_sim_system *system, const gsy_scenario *scenario,
                  gsy_sim_run_options options, gsy_sim **latest) {
    *latest = gsy_sim_open(t, system, scenario, options);
    gsy_sim_begin(*latest);
    gsy_sim_end(*latest, latest);
}

gsy_sim_run_options gsy_sim_options_in_case(const gsy_case *t, const gsy_sim_system *system,
                                            const gsy_sim_layout *layout) {
    return (gsy_sim_run_options){layout, system->keep_trace || system->run_twice, t->tracing,
                                 .faultless = layout ? !layout->generated : t->undisturbed};
}

gsy_sim *gsy_sim_play_in_case(gsy_case *t, const gsy_sim_system *system,
                              const gsy_scenario *scenario, const gsy_sim_layout *layout) {
    bool was_faultless = t->undisturbed;
    gsy_sim_run_options options = gsy_sim_options_in_case(t, system, layout);
    if (t->tracing) gsy_sim_report_scenario(t, scenario);
    t->undisturbed = true;
    gsy_sim *sim;
    gsy_sim_play(t, system, scenario, options, &sim);
    t->undisturbed = was_faultless;
    return sim;
}

void gsy_sim_match(gsy_case *t, const gsy_sim_system *system, const gsy_scenario *scenario,
                   size_t first) {
    char *mismatch = gsy_sim_mismatch(system, scenario, first);
    if (!mismatch) return;
    gsy_defer(t, free, mismatch);
    gsy_misuse(t, "%s", mismatch);
}

void gsy_sim_accept(gsy_case *t, gsy_sim_system *ours, const gsy_sim_system *theirs,
                    const gsy_scenario *scenario) {
    const char *problem = gsy_sim_read_system(ours, theirs);
    if (problem) gsy_misuse(t, "%s", problem);
    gsy_sim_match(t, ours, scenario, 0);
}

gsy_sim *gsy_sim_run(gsy_case *t, const gsy_sim_system *system, const gsy_scenario *scenario) {
    gsy_sim_system ours;
    gsy_sim_accept(t, &ours, system, scenario);
    return gsy_sim_play_in_case(t, &ours, scenario, NULL);
}
