/* What each step of a scenario does to the cluster. */
#include "sim/client.h"
#include "sim/programs.h"
#include "sim/run.h"
#include "sim/storage.h"
#include "sim/trace.h"

void gsy_sim_install_disk(gsy_sim_node *node) {
    gsy_sim *sim = node->sim;
    uint64_t sector_size =
        sim->config.sector_size > 1 ? sim->config.sector_size : sim->system.sector_size;
    gsy_sim_format_disk(node, sector_size);
    node->installed = false;
}

void gsy_sim_ask_for_program(gsy_sim_node *node) {
    gsy_sim *sim = node->sim;
    node->command_line = sim->system.program(sim, node->id);
    if (sim->has_begun && node->is_program != (node->command_line != NULL))
        gsy_misuse(sim->t, ".program must return NULL for node %d always or never", node->id);
    node->is_program = node->command_line;
    if (!node->is_program && !sim->system.start)
        gsy_misuse(sim->t, ".program returned NULL for node %d, and there is no .start", node->id);
    if (node->is_program && !*node->command_line)
        gsy_misuse(sim->t, ".program returned an empty argv for node %d", node->id);
}

void gsy_sim_boot(gsy_sim_node *node) {
    gsy_sim *sim = node->sim;
    size_t size = sim->system.state_size;
    if (sim->system.program) gsy_sim_ask_for_program(node);
    if (node->given_files && !node->installed && !node->is_program) gsy_sim_install_files(node);
    /* No crash cuts an installation short, so one that is waiting waits on. */
    node->installing =
        !node->installed && !node->is_program && !gsy_sim_starts_by_recovering(&sim->system);
    bool spared = node->armed && node->installing;
    gsy_sim_pending *start = gsy_sim_pending_new(node, GSY_SIM_START, 0, 0);
    start->recovers = node->installed;
    sim->has_recovered |= node->installed;
    sim->has_reinstalled |= !node->installed && node->process.life;
    node->self = memset(gsy_heap_take(&node->process.memory, size), 0, size);
    node->installed = true;
    node->has_halted = false;
    node->disk_error = 0;
    if (spared) node->armed = false;
    gsy_sim_hand_over(sim, start);
    node->installing = false;
    if (spared && node->self) node->armed = true;
}

void gsy_sim_shut_down(gsy_sim_node *node) {
    gsy_sim *sim = node->sim;
    void *self = node->self;
    node->self = NULL;
    sim->stopping = node;
    gsy_made_progress(sim->timed);
    if (self && sim->system.stop && !node->is_program) sim->system.stop(sim, self);
    sim->stopping = NULL;
}

static void discard_process(gsy_sim_node *node, bool loses_power) {
    gsy_sim *sim = node->sim;
    gsy_sim_shut_down(node);
    if (node->computer) gsy_sim_programs->end(node, loses_power);
    gsy_process_crash(&node->process);
    node->suspended = node->armed = false;
    GSY_TABLE_CLEAR(&node->timers);
    sim->waiting -= node->waiting;
    node->waiting = node->last_sync_ms = 0;
}

static void abandon_traffic(gsy_sim_node *node) {
    gsy_sim *sim = node->sim;
    while (node->held)
        gsy_sim_hand_over(sim, (gsy_sim_pending *)gsy_fifo_pop(&node->held));
    if (sim->config.ordered) gsy_sim_hang_up(node);
}

void gsy_sim_end_process(gsy_sim_node *node) {
    discard_process(node, false);
    abandon_traffic(node);
}

/* A node that has halted has only its disk left to lose power. */
static void crash_node(gsy_sim_node *node) {
    bool was_up = node->self;
    if (was_up) discard_process(node, true);
    node->has_halted = false;
    gsy_sim_lose_unsynced(node);
    if (was_up) abandon_traffic(node);
}

static void kill_node(gsy_sim_node *node) {
    gsy_sim_end_process(node);
    node->has_halted = true;
}

void gsy_sim_strike(gsy_sim_node *node) {
    gsy_sim_kind kind = gsy_strike_of(node->armed_by);
    GSY_SIM_TRACE(node->sim, kind, node->id, GSY_SIM_NOBODY);
    (kind == GSY_SIM_KILL ? kill_node : crash_node)(node);
}

static void wipe_node(gsy_sim_node *node) {
    if (node->self) gsy_sim_end_process(node);
    node->has_halted = false;
    gsy_sim_install_disk(node);
}

static void resume_node(gsy_sim_node *node) {
    node->suspended = false;
    for (; node->held; node->backlog++)
        gsy_fifo_push(&node->sim->released, gsy_fifo_pop(&node->held));
}

static void change_link(gsy_sim *sim, const gsy_sim_event *step) {
    bool severed = step->kind == GSY_SIM_SEVER;
    gsy_sim_set_severed(&sim->nodes[step->node], step->peer, severed);
    if (step->value == GSY_SIM_BOTH_WAYS)
        gsy_sim_set_severed(&sim->nodes[step->peer], step->node, severed);
}

static void form_groups(gsy_sim *sim, const gsy_sim_event *step) {
    const uint16_t *groups = step->bytes;
    for (int i = 0; i < sim->server_count; i++)
        sim->nodes[i].group = groups ? groups[i] : i == step->node;
}

static void make_room(gsy_sim *sim) {
    for (int i = 0; i < sim->server_count; i++)
        sim->nodes[i].disk_faults.is_full = false;
}

static void apply_to_node(gsy_sim_node *node, const gsy_sim_event *step) {
    switch (step->kind) {
    case GSY_SIM_COMMAND: gsy_sim_submit(node, step->bytes, step->size); break;
    case GSY_SIM_OWN_STEP:
        gsy_sim_give(node, GSY_SIM_APPLY, gsy_sim_find_own_step(&node->sim->system, step->name),
                     step->bytes, step->size);
        break;
    case GSY_SIM_CRASH: crash_node(node); break;
    case GSY_SIM_KILL: kill_node(node); break;
    case GSY_SIM_WIPE: wipe_node(node); break;
    case GSY_SIM_KILL_AT_WRITE:
    case GSY_SIM_CRASH_AT_WRITE:
        node->armed = true;
        node->armed_by = (uint8_t)step->kind;
        node->writes_left = (uint32_t)step->value;
        break;
    case GSY_SIM_READ_ERROR:
    case GSY_SIM_WRITE_ERROR:
    case GSY_SIM_SYNC_ERROR:
        node->disk_faults.calls_left[step->kind - GSY_SIM_READ_ERROR] = (uint32_t)step->value;
        break;
    case GSY_SIM_FILL_DISK: node->disk_faults.is_full = true; break;
    case GSY_SIM_RELAUNCH:
    case GSY_SIM_RESTART: gsy_sim_boot(node); break;
    case GSY_SIM_SUSPEND: node->suspended = true; break;
    case GSY_SIM_RESUME: resume_node(node); break;
    case GSY_SIM_SKEW: node->skew_ms = step->value; break;
    case GSY_SIM_BREAK: gsy_sim_break(node, &node->sim->nodes[step->peer]); break;
    case GSY_SIM_ISOLATE: form_groups(node->sim, step); break;
    default: change_link(node->sim, step);
    }
}

static void apply_resolved(gsy_sim *sim, gsy_sim_event step) {
    if (step.kind == GSY_SIM_COMMAND) step.value = (int64_t)sim->client_count;
    if (sim->watched) gsy_sim_record(sim, &step);
    if (step.kind == GSY_SIM_HEAL)
        gsy_sim_heal(sim);
    else if (step.kind == GSY_SIM_MAKE_ROOM)
        make_room(sim);
    else if (step.kind == GSY_SIM_PARTITION)
        form_groups(sim, &step);
    else
        apply_to_node(&sim->nodes[step.node], &step);
    if (sim->has_begun) gsy_sim_check_invariant(sim);
}

static int resolve_target(gsy_sim *sim, int target) {
    const char *role = gsy_scenario_role_name(sim->scenario, target);
    if (!role) return target;
    int node = sim->system.find_role(sim, role);
    if (node < GSY_SIM_NOBODY || node >= sim->server_count)
        gsy_misuse(sim->t, ".find_role returned %d for `%s`, and the nodes are 0 to %d", node, role,
                   sim->server_count - 1);
    sim->missed_role |= node < 0;
    if (sim->t->counting) gsy_sim_report_role(sim, role, node >= 0);
    return node;
}

static gsy_sim_reason reason_to_skip(const gsy_sim *sim, const gsy_sim_event *step) {
    unsigned parts = gsy_step_forms[step->kind].parts;
    if (!(parts & GSY_STEP_HAS_NODE)) return GSY_SIM_NO_REASON;
    if (step->node < 0 || (parts & GSY_STEP_HAS_PEER && step->peer < 0)) return GSY_SIM_NO_ROLE;
    const gsy_sim_node *node = &sim->nodes[step->node];
    bool needs_it_up = !gsy_is_fault_step(step->kind) || step->kind == GSY_SIM_SUSPEND ||
                       step->kind == GSY_SIM_KILL ||
                       (step->kind == GSY_SIM_CRASH && !node->has_halted);
    if (needs_it_up && !node->self) return GSY_SIM_DOWN;
    bool idle = step->node == step->peer || (step->kind == GSY_SIM_RESTART && node->self) ||
                (step->kind == GSY_SIM_RELAUNCH && !node->has_halted) ||
                (step->kind == GSY_SIM_RESUME && !node->suspended);
    return idle ? GSY_SIM_NO_CHANGE : GSY_SIM_NO_REASON;
}

void gsy_sim_apply(gsy_sim *sim, size_t step) {
    const gsy_timed_step *planned = &sim->scenario->steps[step];
    gsy_sim_event event = planned->event;
    gsy_made_progress(sim->timed);
    bool ends_outage = event.kind == GSY_SIM_RESTART || event.kind == GSY_SIM_RESUME;
    event.node = ends_outage ? sim->found[planned->link - 1] : resolve_target(sim, event.node);
    event.peer = resolve_target(sim, event.peer);
    sim->found[step] = event.node;

    gsy_sim_reason reason = reason_to_skip(sim, &event);
    if (sim->options.reports && sim->options.layout)
        gsy_sim_show_step(sim, planned, &event, reason);
    if (!reason) {
        apply_resolved(sim, event);
        return;
    }
    if (event.kind == GSY_SIM_RESTART && event.node >= 0) sim->nodes[event.node].armed = false;
    GSY_SIM_TRACE(sim, GSY_SIM_SKIP, event.node, event.peer, event.kind, .reason = reason);
}

static void repair_node(gsy_sim_node *node, gsy_sim_kind kind) {
    apply_resolved(node->sim,
                   (gsy_sim_event){.kind = kind, .node = node->id, .peer = GSY_SIM_NOBODY});
}

void gsy_sim_end_faults(gsy_sim *sim) {
    sim->settling = true;
    GSY_SIM_TRACE(sim, GSY_SIM_SETTLE, GSY_SIM_NOBODY, GSY_SIM_NOBODY);
    sim->noisy = false;
    gsy_sim_heal(sim);
    for (gsy_sim_node *node = sim->nodes; node < sim->nodes + sim->node_count; node++) {
        node->armed = false;
        node->disk_faults = (gsy_sim_disk_faults){0};
        if (node->skew_ms) repair_node(node, GSY_SIM_SKEW);
        if (node->suspended) repair_node(node, GSY_SIM_RESUME);
        if (!node->self) repair_node(node, GSY_SIM_RESTART);
    }
}
