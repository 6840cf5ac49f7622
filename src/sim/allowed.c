/* What may come next in a scenario. Replays obey this too, so every edit of a tape is well formed.
 */
#include "sim/front.h"

size_t gsy_sim_target_count(const gsy_sim_draft *d) {
    return d->front->role_count + d->scenario->config.nodes;
}

int gsy_sim_target_at(const gsy_sim_draft *d, size_t index) {
    size_t roles = d->front->role_count;
    return index < roles ? gsy_flip_role((int)index) : (int)(index - roles);
}

bool gsy_sim_allows_target(const gsy_sim_draft *d, gsy_sim_kind kind, int target) {
    bool crashed = gsy_scenario_in_outage(d->scenario, GSY_OUTAGE_CRASH, target);
    bool suspended = gsy_scenario_in_outage(d->scenario, GSY_OUTAGE_SUSPEND, target);
    if (kind == GSY_SIM_RESTART) return crashed;
    if (kind == GSY_SIM_RESUME) return suspended;
    if (target < 0 || d->front->given) return true;
    return kind == GSY_SIM_CRASH ? !crashed : kind != GSY_SIM_SUSPEND || !suspended;
}

static bool is_worth_generating(const gsy_sim_draft *d, gsy_sim_kind kind) {
    const size_t *open = d->scenario->open_outages;
    uint64_t nodes = d->scenario->config.nodes;
    switch (kind) {
    case GSY_SIM_CRASH:
    case GSY_SIM_CRASH_AT_WRITE:
        return open[GSY_OUTAGE_CRASH] < GSY_MIN(nodes, d->front->system.max_crashed);
    case GSY_SIM_SUSPEND: return open[GSY_OUTAGE_SUSPEND] < nodes;
    case GSY_SIM_RECONNECT: return d->severs;
    case GSY_SIM_HEAL: return d->cuts;
    case GSY_SIM_PARTITION:
    case GSY_SIM_ISOLATE: return nodes > 1;
    default: return true;
    }
}

static bool is_allowed_kind(const gsy_sim_draft *d, gsy_sim_kind kind) {
    if (kind == GSY_SIM_RESTART) return d->scenario->open_outages[GSY_OUTAGE_CRASH];
    if (kind == GSY_SIM_RESUME) return d->scenario->open_outages[GSY_OUTAGE_SUSPEND];
    if (gsy_step_forms[kind].parts & GSY_STEP_HAS_PEER && gsy_sim_target_count(d) < 2) return false;
    return d->front->given || is_worth_generating(d, kind);
}

gsy_sim_kinds gsy_sim_allowed_kinds(const gsy_sim_draft *d) {
    gsy_sim_kinds kinds = 0;
    for (unsigned kind = 0; kind < GSY_SIM_STEP_KINDS; kind++)
        kinds |= (gsy_sim_kinds)is_allowed_kind(d, (gsy_sim_kind)kind) << kind;
    return kinds & d->front->kinds;
}
