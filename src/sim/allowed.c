/* What may come next in a scenario. Replays obey this too, so every edit of a tape is well formed.
 */
#include "sim/front.h"

size_t gsy_sim_target_count(const gsy_sim_draft *d) {
    return d->front->role_count + d->scenario->config.nodes + d->scenario->config.clients;
}

int gsy_sim_target_at(const gsy_sim_draft *d, size_t index) {
    size_t roles = d->front->role_count;
    return index < roles ? gsy_flip_role((int)index) : (int)(index - roles);
}

static bool may_crash_another(const gsy_sim_draft *d) {
    return d->most_out[GSY_OUTAGE_CRASH] <
           GSY_MIN(d->scenario->config.nodes, d->front->system.max_crashed);
}

/* A plan's idle step keeps its target: to give it another would make it a different scenario. */
static bool may_end_outage(const gsy_sim_draft *d, gsy_outage outage, int target) {
    return gsy_sim_proposes(d) ? gsy_scenario_may_undo(d->scenario, outage, target)
                               : gsy_scenario_in_outage(d->scenario, outage, target);
}

static bool may_end_any_outage(const gsy_sim_draft *d, gsy_outage outage) {
    return gsy_sim_proposes(d) ? d->most_out[outage] : d->scenario->open_outages[outage];
}

static bool is_node_out(const gsy_sim_draft *d, gsy_outage outage, int target) {
    return target >= 0 && gsy_scenario_may_undo(d->scenario, outage, target);
}

bool gsy_sim_allows_target(const gsy_sim_draft *d, gsy_sim_kind kind, int target) {
    bool given = d->front->given, is_client = gsy_scenario_is_client(d->scenario, target);
    if (kind == GSY_SIM_COMMAND) return given || is_client || !d->scenario->config.clients;
    if (is_client) return given && !gsy_is_fault_step(kind);
    switch (kind) {
    case GSY_SIM_RESTART: return may_end_outage(d, GSY_OUTAGE_CRASH, target);
    case GSY_SIM_RESUME: return may_end_outage(d, GSY_OUTAGE_SUSPEND, target);
    case GSY_SIM_KILL:
    case GSY_SIM_CRASH: return given || !is_node_out(d, GSY_OUTAGE_CRASH, target);
    case GSY_SIM_SUSPEND: return given || !is_node_out(d, GSY_OUTAGE_SUSPEND, target);
    case GSY_SIM_WIPE:
    case GSY_SIM_KILL_AT_WRITE:
    case GSY_SIM_CRASH_AT_WRITE: /* of a node that is down, it reaches into its recovery */
        return given || may_crash_another(d) || is_node_out(d, GSY_OUTAGE_CRASH, target);
    default: return true;
    }
}

static bool may_arm_any_node(const gsy_sim_draft *d) {
    for (int node = 0; node < (int)d->scenario->config.nodes; node++)
        if (gsy_sim_allows_target(d, GSY_SIM_CRASH_AT_WRITE, node)) return true;
    return false;
}

static bool is_worth_generating(const gsy_sim_draft *d, gsy_sim_kind kind) {
    uint64_t nodes = d->scenario->config.nodes;
    switch (kind) {
    case GSY_SIM_KILL:
    case GSY_SIM_CRASH: return may_crash_another(d);
    case GSY_SIM_KILL_AT_WRITE:
    case GSY_SIM_CRASH_AT_WRITE: return may_arm_any_node(d);
    case GSY_SIM_WIPE: return d->wipes < d->front->system.max_wipes && may_arm_any_node(d);
    case GSY_SIM_SUSPEND: return d->most_out[GSY_OUTAGE_SUSPEND] < nodes;
    case GSY_SIM_READ_ERROR:
    case GSY_SIM_WRITE_ERROR:
    case GSY_SIM_SYNC_ERROR:
    case GSY_SIM_FILL_DISK: return d->disk_errors < d->front->system.max_disk_errors;
    case GSY_SIM_RELAUNCH: return d->disk_errors;
    case GSY_SIM_MAKE_ROOM: return d->has_full_disk;
    case GSY_SIM_RECONNECT: return d->severs;
    case GSY_SIM_HEAL: return d->cuts;
    case GSY_SIM_PARTITION:
    case GSY_SIM_ISOLATE: return nodes > 1;
    default: return true;
    }
}

static bool is_allowed_kind(const gsy_sim_draft *d, gsy_sim_kind kind) {
    if (kind == GSY_SIM_RESTART) return may_end_any_outage(d, GSY_OUTAGE_CRASH);
    if (kind == GSY_SIM_RESUME) return may_end_any_outage(d, GSY_OUTAGE_SUSPEND);
    if (kind == GSY_SIM_BREAK && !d->scenario->config.ordered) return false;
    if (gsy_step_forms[kind].parts & GSY_STEP_HAS_PEER &&
        d->front->role_count + d->scenario->config.nodes < 2)
        return false;
    return d->front->given || is_worth_generating(d, kind);
}

gsy_sim_kinds gsy_sim_allowed_kinds(const gsy_sim_draft *d) {
    gsy_sim_kinds kinds = d->front->kinds;
    for (unsigned kind = 0; kind < GSY_SIM_STEP_KINDS; kind++)
        kinds &= ~((gsy_sim_kinds)!is_allowed_kind(d, (gsy_sim_kind)kind) << kind);
    return kinds;
}
