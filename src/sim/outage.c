/* Which restarts and resumes have something to undo, as far as the steps alone tell. Only a run
 * knows which node has a role and when a node writes, so this keeps every possibility. */
#include "sim/scenario.h"

/* A node's conditions, as bits. It is armed while a crash or a kill waits for one of its writes. */
enum { NODE_UP = 1, NODE_UP_ARMED = 2, NODE_DOWN = 4, NODE_DOWN_ARMED = 8 };

static gsy_target_state *state_of_target(const gsy_scenario *s, int target) {
    return &s->targets[target < 0 ? gsy_flip_role(target) : GSY_SIM_ROLE_LIMIT + target];
}

void gsy_outages_begin(gsy_scenario *s) {
    s->targets = gsy_allocate(GSY_SIM_ROLE_LIMIT + s->config.nodes, sizeof *s->targets);
    for (int node = 0; node < (int)s->config.nodes; node++)
        state_of_target(s, node)->conditions = NODE_UP;
}

static uint8_t conditions_after(gsy_sim_kind kind, uint8_t before) {
    /* For each step, what becomes of each condition. An armed node may go down at any time. */
    enum { STRICKEN = NODE_UP_ARMED | NODE_DOWN };
    static const uint8_t outcomes[][4] = {
        [GSY_SIM_CRASH] = {NODE_DOWN, NODE_DOWN, NODE_DOWN, NODE_DOWN_ARMED},
        [GSY_SIM_CRASH_AT_WRITE] = {STRICKEN, STRICKEN, NODE_DOWN_ARMED, NODE_DOWN_ARMED},
        [GSY_SIM_RESTART] = {NODE_UP, NODE_UP, NODE_UP, STRICKEN}};
    if (kind > GSY_SIM_RESTART) return before;
    uint8_t after = 0;
    for (unsigned bit = 0; bit < GSY_COUNT(*outcomes); bit++)
        if (before >> bit & 1) after |= outcomes[kind][bit];
    return after;
}

/* A step that names a role may find this node or another. */
static void follow_node(gsy_target_state *node, gsy_sim_kind kind, bool surely) {
    if (kind == GSY_SIM_SUSPEND && node->conditions & (NODE_UP | NODE_UP_ARMED))
        node->may_be_suspended = true;
    if (surely && (kind == GSY_SIM_CRASH || kind == GSY_SIM_RESUME)) node->may_be_suspended = false;
    uint8_t after = conditions_after(kind, node->conditions);
    node->conditions = surely ? after : node->conditions | after;
}

void gsy_outages_follow(gsy_scenario *s, gsy_timed_step *step) {
    gsy_sim_kind kind = step->event.kind;
    if (kind == GSY_SIM_WIPE || kind == GSY_SIM_KILL) kind = GSY_SIM_CRASH;
    if (kind == GSY_SIM_KILL_AT_WRITE) kind = GSY_SIM_CRASH_AT_WRITE;
    if (kind < GSY_SIM_CRASH || kind > GSY_SIM_RESUME) return;
    gsy_outage outage = kind < GSY_SIM_SUSPEND ? GSY_OUTAGE_CRASH : GSY_OUTAGE_SUSPEND;
    gsy_target_state *target = state_of_target(s, step->event.node);
    step->is_idle = gsy_scenario_is_idle(s, &step->event);
    step->link = target->latest[outage];
    if (kind == GSY_SIM_RESTART || kind == GSY_SIM_RESUME) {
        target->latest[outage] = s->steps[step->link - 1].link;
        target->open[outage]--;
        s->open_outages[outage]--;
    } else {
        target->latest[outage] = (uint32_t)s->count;
        target->open[outage]++;
        s->open_outages[outage]++;
    }
    if (step->event.node >= 0) follow_node(target, kind, true);
    for (int node = 0; step->event.node < 0 && node < (int)s->config.nodes; node++)
        follow_node(state_of_target(s, node), kind, false);
}

bool gsy_scenario_in_outage(const gsy_scenario *s, gsy_outage outage, int target) {
    return state_of_target(s, target)->open[outage];
}

bool gsy_scenario_may_undo(const gsy_scenario *s, gsy_outage outage, int target) {
    const gsy_target_state *state = state_of_target(s, target);
    if (!state->open[outage] || target < 0) return state->open[outage];
    return outage == GSY_OUTAGE_CRASH ? state->conditions != NODE_UP : state->may_be_suspended;
}

bool gsy_scenario_is_idle(const gsy_scenario *s, const gsy_sim_event *step) {
    if (step->kind == GSY_SIM_RESTART)
        return !gsy_scenario_may_undo(s, GSY_OUTAGE_CRASH, step->node);
    return step->kind == GSY_SIM_RESUME &&
           !gsy_scenario_may_undo(s, GSY_OUTAGE_SUSPEND, step->node);
}

size_t gsy_scenario_most_out(const gsy_scenario *s, gsy_outage outage) {
    if (!s->open_outages[outage]) return 0;
    size_t most = 0;
    for (size_t role = 0; role < s->role_count; role++)
        most += s->targets[role].open[outage];
    for (int node = 0; node < (int)s->config.nodes; node++)
        most += gsy_scenario_may_undo(s, outage, node);
    return most;
}
