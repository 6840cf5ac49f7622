/* What a run must have brought into play for its pass to count. One case of a search may miss any
 * of it, so each is a need, which some case must meet. */
#include "case/tally.h"
#include "faults/faults.h"
#include "sim/client.h"
#include "sim/run.h"

enum { SIM_REASON_SIZE = 256 };

static bool is_generated_run(const gsy_sim *sim) {
    return sim->options.layout && sim->options.layout->generated;
}

void gsy_sim_report_role(const gsy_sim *sim, const char *role, bool found) {
    char text[SIM_REASON_SIZE];
    if (sim->options.layout && !is_generated_run(sim)) {
        if (found || sim->options.layout->reseeded) return;
        snprintf(text, sizeof text,
                 "a step was skipped because no node had the role `%.64s` at %ju ms; move the step "
                 "to a time when one has, or name a node by its number",
                 role, (uintmax_t)sim->queue.now_ms);
        gsy_doubt(sim->t, text);
        return;
    }
    snprintf(
        text, sizeof text,
        "no step found a node with the role `%.64s`; check .find_role, or raise the horizon so "
        "that a node gets the role",
        role);
    gsy_need(sim->t, text, found);
    snprintf(text, sizeof text, "a step found its %.64s", role);
    if (found) gsy_label(sim->t, text);
}

/* Any history without answers is linearizable, and one of probes alone says nothing of commands. */
static void need_answers(const gsy_sim *sim, bool met) {
    gsy_need(sim->t,
             sim->system.port
                 ? "no command was answered; check that the program listens on .port, and that "
                   ".answer_size finds the end of its answer"
             : sim->system.probe
                 ? "no command but the probe was answered; check that the nodes accept the "
                   "commands, and conclude them with gsy_sim_answer"
                 : "no command was answered, so the history shows nothing; check that the nodes "
                   "accept the commands, and call gsy_sim_answer before the horizon",
             met);
}

static bool leaves_step_out(const gsy_sim *sim, const char *step) {
    return gsy_sim_lists(sim->system.without, step) || gsy_is_left_out(sim->t, step);
}

static void need_generated_commands(const gsy_sim *sim, gsy_sim_outcomes requests) {
    const gsy_sim_system *system = &sim->system;
    gsy_case *t = sim->t;
    uint64_t accepted =
        requests.answered + requests.given_up + requests.lost_in_crashes + requests.waiting;
    bool left_out = leaves_step_out(sim, "command");
    if (system->draw_command && !left_out) {
        if (system->history || system->probe || system->port)
            need_answers(sim, requests.answered);
        else
            gsy_need(t,
                     "no node accepted a command; check that .command understands what "
                     ".draw_command makes, or raise .horizon_ms so that a node gets ready",
                     accepted);
    } else if (system->history) {
        gsy_need(t,
                 "the history has no commands; set .draw_command, and do not leave `command` out",
                 false);
    } else if (system->command && !system->probe && !left_out) {
        gsy_need(t, "nothing calls .command; set .draw_command, or list `command` in .without",
                 false);
    } else if (system->settle_ms &&
               !(system->probe || system->settled || system->monitor || system->finish)) {
        gsy_need(t, "with no commands, .settle_ms has nothing to wait for; set .probe or .settled",
                 false);
    }
}

/* A timer that is always called off in time is as it should be. */
static void need_callbacks(const gsy_sim *sim) {
    const gsy_sim_system *system = &sim->system;
    const uint32_t *ran = sim->callback_names;
    if (system->draw_command && leaves_step_out(sim, "command")) return;
    if (system->message && system->max_nodes + system->clients > 1)
        gsy_need(sim->t, ".message never ran; raise .horizon_ms so that a node sends, or drop it",
                 ran[GSY_SIM_DELIVER]);
    if (system->timer)
        gsy_need(sim->t, ".timer never ran; raise .horizon_ms so that one is due, or drop it",
                 ran[GSY_SIM_TIMER] || sim->voided_timer);
    if (system->synced)
        gsy_need(sim->t,
                 ".synced never ran; raise .horizon_ms so that a gsy_sim_sync ends, or drop it",
                 ran[GSY_SIM_SYNCED]);
}

static void need_own_step(const gsy_sim *sim, size_t index, const char *cure) {
    char text[SIM_REASON_SIZE];
    snprintf(text, sizeof text, "no node took the step `%.64s`; %s", sim->system.steps[index].name,
             cure);
    gsy_need(sim->t, text, sim->applied >> index & 1);
}

static bool generates_disk_errors(const gsy_sim *sim) {
    for (gsy_sim_kind kind = GSY_SIM_READ_ERROR; gsy_is_disk_error_step(kind); kind++)
        if (!leaves_step_out(sim, gsy_step_forms[kind].name)) return sim->system.max_disk_errors;
    return false;
}

static void need_steps_asked_for(const gsy_sim *sim) {
    const gsy_sim_system *system = &sim->system;
    for (size_t i = 0; i < system->step_count; i++)
        if (!leaves_step_out(sim, system->steps[i].name))
            need_own_step(sim, i, "let its .draw meet its assumptions, or raise --cases");
    if (system->max_wipes && !leaves_step_out(sim, "wipe") && !leaves_step_out(sim, "restart"))
        gsy_need(sim->t, "no node started on a wiped disk; raise .max_steps or --cases",
                 sim->has_reinstalled);
    if (generates_disk_errors(sim))
        gsy_need(sim->t, "no call on a file failed; raise --cases, or drop .max_disk_errors",
                 sim->had_disk_error);
}

static void report_generated_run(const gsy_sim *sim, gsy_sim_outcomes requests) {
    if (sim->system.history) gsy_sim_need_each_verb(sim);
    need_callbacks(sim);
    need_steps_asked_for(sim);
    gsy_sim_count_requests(sim);
    need_generated_commands(sim, requests);
    if (!gsy_sim_starts_by_recovering(&sim->system) && !leaves_step_out(sim, "crash") &&
        !leaves_step_out(sim, "restart"))
        gsy_need(sim->t, ".recover never ran; raise .max_steps or --cases, so that a node restarts",
                 sim->has_recovered);
    if (sim->was_busy || sim->pending_count)
        gsy_need(sim->t,
                 "the nodes only started, since all that they set off was due after the end; raise "
                 ".horizon_ms",
                 sim->was_busy);
}

static bool seed_may_matter(const gsy_sim *sim) {
    const gsy_scenario_config *config = &sim->config;
    bool uneven = config->latency_min_ms < config->latency_max_ms || config->loss_ppm ||
                  config->duplicate_ppm || config->reorder_ppm;
    return sim->used_random || sim->system.program || sim->had_disk_error ||
           (sim->messages && uneven) ||
           (sim->callback_names[GSY_SIM_SYNCED] && config->sync_min_ms < config->sync_max_ms) ||
           gsy_scenario_has_step(sim->scenario, GSY_SIM_CRASH) ||
           gsy_scenario_has_step(sim->scenario, GSY_SIM_CRASH_AT_WRITE) ||
           gsy_scenario_has_step(sim->scenario, GSY_SIM_KILL_AT_WRITE) ||
           gsy_scenario_has_step(sim->scenario, GSY_SIM_BREAK) ||
           (config->ordered && sim->messages);
}

/* Under another seed an election may end later, so a role may be missed in some runs. */
static void report_reseeded_run(const gsy_sim *sim) {
    gsy_need(sim->t,
             "every seed gave the same run; give the scenario a latency_max_ms above its "
             "latency_min_ms, or some loss",
             seed_may_matter(sim));
    if (!sim->scenario->role_count) return;
    gsy_need(sim->t,
             "under every seed, a step was skipped because no node had its role; move the step to "
             "a time when one has, or name a node by its number",
             !sim->missed_role);
    if (sim->missed_role) gsy_label(sim->t, "a step found no node in its role");
}

static void need_given_own_steps(const gsy_sim *sim) {
    uint32_t named = 0;
    for (size_t i = 0; i < sim->scenario->count; i++) {
        const char *name = sim->scenario->steps[i].event.name;
        if (name) named |= 1U << gsy_sim_find_own_step(&sim->system, name);
    }
    for (size_t i = 0; i < sim->system.step_count; i++)
        if (named >> i & 1) need_own_step(sim, i, "give it to one that is up and not suspended");
}

static bool has_disk_error_step(const gsy_scenario *scenario) {
    for (gsy_sim_kind kind = GSY_SIM_READ_ERROR; gsy_is_disk_error_step(kind); kind++)
        if (gsy_scenario_has_step(scenario, kind)) return true;
    return false;
}

/* A mended node may make fewer writes than a regression counts. */
static void need_strike(const gsy_sim *sim, gsy_sim_kind arming) {
    char text[SIM_REASON_SIZE];
    if (!gsy_scenario_has_step(sim->scenario, arming)) return;
    snprintf(
        text, sizeof text,
        "no `%s` struck; put it before the step that makes the node write, and its restart after",
        gsy_step_forms[arming].name);
    gsy_need(sim->t, text, sim->wrote_armed >> arming & 1);
}

static void report_given_run(const gsy_sim *sim, gsy_sim_outcomes requests) {
    const gsy_sim_system *system = &sim->system;
    bool has_commands = gsy_scenario_has_step(sim->scenario, GSY_SIM_COMMAND);
    bool undecided = requests.given_up || requests.lost_in_crashes;
    if (has_commands)
        gsy_need(sim->t,
                 "no command of the scenario reached a node; give them to nodes that are up and "
                 "not suspended",
                 requests.answered || requests.refused || requests.waiting || undecided);
    /* A scenario may be about liveness alone, or about what the probe finds after a command that
     * was cut short. */
    if (system->history || ((system->probe || system->port) && has_commands))
        need_answers(sim,
                     requests.answered || (sim->probe_answered && (undecided || !has_commands)));
    need_strike(sim, GSY_SIM_CRASH_AT_WRITE);
    need_strike(sim, GSY_SIM_KILL_AT_WRITE);
    if (has_disk_error_step(sim->scenario))
        gsy_need(sim->t,
                 "no disk error struck; put its step before the one that makes the node read, "
                 "write or sync, or lower its `nth`",
                 sim->had_disk_error || sim->wrote_to_full_disk);
    need_given_own_steps(sim);
    if (!sim->options.layout) return; /* the test that runs it may have checks of its own */
    if (sim->options.layout->reseeded) report_reseeded_run(sim);
    const uint32_t *ran = sim->callback_names;
    if (!sim->scenario->count && !sim->was_busy)
        gsy_need(sim->t,
                 "the scenario has no steps, and the nodes only started; add steps, or raise its "
                 "horizon_ms",
                 false);
    if (sim->options.layout->lacks_horizon && sim->pending_count && requests.waiting &&
        !requests.answered && !ran[GSY_SIM_DELIVER] && !ran[GSY_SIM_TIMER] && !ran[GSY_SIM_SYNCED])
        gsy_need(sim->t,
                 "the scenario ended with its last step, before anything that its commands set "
                 "off; give it a horizon_ms",
                 false);
}

void gsy_sim_report_needs(const gsy_sim *sim) {
    (is_generated_run(sim) ? report_generated_run : report_given_run)(sim,
                                                                      gsy_sim_outcomes_of(sim));
    if (sim->system.run_twice)
        gsy_need(sim->t,
                 "no scenario ran twice, since a fault point fired in each; raise --cases, or test "
                 ".run_twice without faults",
                 !gsy_any_fault_fired(sim->t));
}
