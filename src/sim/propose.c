/* Which scenarios a search tries. The walk picks each case's mix of faults; this picks the rest.
 *
 * Some steps follow closely on the one before, to land among the messages and writes that it set
 * off, and others leave time for timeouts to pass. Half of the cases go in rounds: they repeat a
 * few steps, with a command and a fault among them, at new times. Deep bugs in replication need the
 * same misfortune in several terms running, which independent steps almost never give.
 *
 * Those steps are the case's rhythm. What it leaves of the limit on steps, and the system's .load,
 * go to commands at a steady rate, so that there is traffic for a fault to meet and to show in. */
#include "sim/front.h"

enum { REPEATS_FOR_A_CHANGE = 15, CASES_FOR_AN_EARLY_CRASH = 15 };
enum {
    FEW_WRITES = 8,
    WRITES_OF_A_PROGRAM = 16,
    SOME_WRITES = 64,
    MANY_WRITES = 65535,
    LOAD_TARGET_TRIES = 3
};

static uint64_t roll(gsy_sim_draft *d, uint64_t min, uint64_t max) {
    return gsy_sim_between(gsy_random(&d->t->random), min, max);
}

/* Every order of magnitude is about as likely. */
static uint64_t roll_any_size(gsy_sim_draft *d, uint64_t max) {
    return roll(d, 0, max >> roll(d, 0, (uint64_t)(63 - __builtin_clzll(max | 1))));
}

uint64_t gsy_sim_propose_setting(gsy_sim_draft *d, gsy_setting setting, uint64_t min,
                                 uint64_t max) {
    switch (setting) {
    case GSY_SETTING_NODES: return roll(d, 0, 1) ? min : roll(d, min, max);
    case GSY_SETTING_LATENCY_MIN: return roll(d, 0, 3) ? min : roll(d, min, max);
    case GSY_SETTING_LOSS:
    case GSY_SETTING_DUPLICATE:
    case GSY_SETTING_REORDER: return roll(d, 0, 2) ? 0 : roll(d, 0, max >> roll(d, 0, 4));
    default: return roll(d, min, max);
    }
}

/* Harsh crashes, or runs with jitter, can do all that the others can, though each such thing less
 * often. */
bool gsy_sim_propose_harshness(gsy_sim_draft *d) { return roll(d, 0, 3); }

static size_t propose_length(gsy_sim_draft *d, size_t max_steps) {
    uint64_t eighth = roll(d, 0, 7);
    if (eighth < 4 || !d->t->index || d->t->input) return max_steps;
    return roll(d, 1, eighth < 7 ? max_steps : GSY_MIN(max_steps, 8));
}

/* The load lasts about as long as the rhythm will, or goes on for up to the whole horizon. */
static void propose_load(gsy_sim_draft *d, size_t max_steps) {
    const gsy_sim_rhythm *rhythm = &d->rhythm;
    gsy_sim_load *load = &d->load;
    load->most_steps = max_steps + d->front->system.load;
    if (!(d->front->kinds & gsy_sim_only(GSY_SIM_COMMAND)) || d->t->input ||
        gsy_is_left_out(d->t, "command"))
        return;
    uint64_t horizon_ms = d->front->ceiling.horizon_ms;
    uint64_t rhythm_ms =
        rhythm->pace_ms * (8 - rhythm->quick_eighths) / 16 * GSY_MIN(rhythm->limit, 1000);
    uint64_t least_ms = horizon_ms >> roll(d, 0, 2);
    load->end_ms = GSY_MIN(GSY_MAX(rhythm_ms + rhythm->pace_ms, least_ms), horizon_ms);
    load->period_ms =
        GSY_MAX(load->end_ms / GSY_MAX(load->most_steps - rhythm->limit, max_steps / 3 + 1), 1);
    load->next_ms = roll(d, 0, load->period_ms);
    load->has_bursts = d->scenario->config.jitter && !roll(d, 0, 2);
}

void gsy_sim_propose_rhythm(gsy_sim_draft *d, size_t max_steps) {
    static const uint8_t role_eighths[] = {0, 4, 7, 8};
    const gsy_scenario_config *config = &d->scenario->config;
    gsy_sim_rhythm *rhythm = &d->rhythm;
    bool in_rounds = roll(d, 0, 1);
    rhythm->pace_ms = GSY_MAX(d->front->ceiling.horizon_ms >> roll(d, 2, in_rounds ? 5 : 7), 1);
    rhythm->quick_ms = GSY_MIN(4 * (config->latency_max_ms + config->sync_max_ms), rhythm->pace_ms);
    rhythm->quick_eighths = in_rounds ? 6 : roll(d, 1, 7);
    rhythm->role_eighths = role_eighths[roll(d, 0, GSY_COUNT(role_eighths) - 1)];
    max_steps = GSY_MIN(max_steps, GSY_STEP_LIMIT);
    rhythm->limit = propose_length(d, max_steps);
    propose_load(d, max_steps);
    if (!in_rounds) return;
    size_t length = rhythm->round_length = roll(d, 2, roll(d, 2, GSY_SIM_LONGEST_ROUND));
    rhythm->command_place = roll(d, 0, length - 1);
    rhythm->fault_place = roll(d, 0, length - 2);
    rhythm->fault_place += rhythm->fault_place >= rhythm->command_place;
}

uint64_t gsy_sim_propose_horizon(gsy_sim_draft *d) {
    uint64_t limit = d->front->ceiling.horizon_ms;
    if (!d->scenario->count || !roll(d, 0, 15)) return limit;
    uint64_t horizon_ms = d->last_ms + roll(d, 0, 2 * d->rhythm.pace_ms);
    return GSY_MIN(limit, horizon_ms);
}

/* ---- When the next step comes, and of what kinds it may be */

static void prefer_kinds(gsy_sim_draft *d, gsy_sim_kinds kinds) {
    if (d->kinds & kinds) d->kinds &= kinds;
}

/* Returns whether the step should follow closely. */
static bool follow_round(gsy_sim_draft *d, bool quick) {
    gsy_sim_rhythm *rhythm = &d->rhythm;
    size_t place = rhythm->taken % rhythm->round_length;
    if (rhythm->taken == place) {
        if (place == rhythm->command_place) prefer_kinds(d, gsy_sim_only(GSY_SIM_COMMAND));
        if (place == rhythm->fault_place) prefer_kinds(d, ~gsy_sim_only(GSY_SIM_COMMAND));
        return quick;
    }
    if (!roll(d, 0, REPEATS_FOR_A_CHANGE)) return quick;
    const gsy_timed_step *first = &d->scenario->steps[rhythm->first_round[place]];
    prefer_kinds(d, gsy_sim_only(gsy_sim_rule_of(&d->front->system, &first->event)));
    rhythm->repeated_role = GSY_MIN(first->event.node, GSY_SIM_NOBODY);
    return place &&
           first->event.at_ms - d->scenario->steps[rhythm->first_round[place - 1]].event.at_ms <=
               rhythm->quick_ms;
}

/* Narrows the draft's kinds, and returns the time. */
static uint64_t propose_beat(gsy_sim_draft *d) {
    gsy_sim_rhythm *rhythm = &d->rhythm;
    bool quick = rhythm->taken && roll(d, 0, 7) < rhythm->quick_eighths;
    rhythm->repeated_role = GSY_SIM_NOBODY;
    /* Only a scenario that opens so can crash or kill a node in its first start. */
    gsy_sim_kinds early_crash =
        d->kinds & (gsy_sim_only(GSY_SIM_CRASH_AT_WRITE) | gsy_sim_only(GSY_SIM_KILL_AT_WRITE));
    if (!d->scenario->count && early_crash && gsy_sim_starts_by_recovering(&d->front->system) &&
        !roll(d, 0, CASES_FOR_AN_EARLY_CRASH)) {
        d->kinds = early_crash;
        return 0;
    }
    if (rhythm->round_length) quick = follow_round(d, quick);
    uint64_t gap = !quick          ? roll(d, 0, rhythm->pace_ms)
                   : roll(d, 0, 1) ? roll(d, 0, rhythm->quick_ms)
                                   : roll_any_size(d, rhythm->quick_ms);
    return rhythm->last_ms + gap;
}

static void advance_rhythm(gsy_sim_draft *d) {
    gsy_sim_rhythm *rhythm = &d->rhythm;
    if (d->scenario->count) {
        if (rhythm->taken < GSY_SIM_LONGEST_ROUND)
            rhythm->first_round[rhythm->taken] = d->scenario->count - 1;
        rhythm->taken++;
        rhythm->last_ms = d->last_ms;
    }
    rhythm->next_ms = propose_beat(d);
    bool has_ended =
        rhythm->taken == rhythm->limit || rhythm->next_ms > d->front->ceiling.horizon_ms;
    rhythm->next_kinds = has_ended ? 0 : d->kinds;
}

/* A program's threads race only if their requests overlap. */
static bool proposes_burst(gsy_sim_draft *d) {
    const gsy_scenario *s = d->scenario;
    return d->load.has_bursts && s->count && s->count < d->load.most_steps &&
           s->steps[s->count - 1].event.kind == GSY_SIM_COMMAND && roll(d, 0, 1);
}

/* A command changes nothing of what is allowed, so the rhythm's next step can wait behind it. */
void gsy_sim_propose_moment(gsy_sim_draft *d) {
    const gsy_sim_rhythm *rhythm = &d->rhythm;
    gsy_sim_load *load = &d->load;
    if (!load->is_next)
        advance_rhythm(d);
    else if (!load->is_in_burst)
        load->next_ms += roll(d, load->period_ms / 2, load->period_ms + load->period_ms / 2);
    load->is_in_burst = proposes_burst(d);
    size_t reserved = rhythm->next_kinds ? rhythm->limit - rhythm->taken : 0;
    load->next_ms = GSY_MAX(load->next_ms, d->last_ms);
    load->is_next = load->period_ms && load->next_ms <= load->end_ms &&
                    d->scenario->count + reserved < load->most_steps &&
                    (!rhythm->next_kinds || load->next_ms < rhythm->next_ms);
    d->proposal.at_ms = load->is_next ? load->next_ms : rhythm->next_ms;
    if (load->is_in_burst) d->proposal.at_ms = d->last_ms;
    load->is_next |= load->is_in_burst;
    d->kinds = load->is_next ? gsy_sim_only(GSY_SIM_COMMAND) : rhythm->next_kinds;
    if (load->has_bursts && d->scenario->count >= load->most_steps) d->kinds = 0;
}

/* ---- Its parts */

static bool is_fit_target(const gsy_sim_draft *d, gsy_sim_kind kind, int target, int other) {
    return target != GSY_SIM_NOBODY && target != other && gsy_sim_allows_target(d, kind, target);
}

static int propose_target(gsy_sim_draft *d, gsy_sim_kind kind, int role, int other) {
    size_t roles = d->front->role_count, count = gsy_sim_target_count(d);
    if (role == GSY_SIM_NOBODY && roles && roll(d, 0, 7) < d->rhythm.role_eighths)
        role = gsy_sim_target_at(d, roll(d, 0, roles - 1));
    if (is_fit_target(d, kind, role, other)) return role;
    size_t servers_end = roles + d->scenario->config.nodes;
    size_t index = kind == GSY_SIM_COMMAND && servers_end < count ? roll(d, servers_end, count - 1)
                                                                  : roll(d, roles, servers_end - 1);
    while (!is_fit_target(d, kind, gsy_sim_target_at(d, index), other))
        index = index + 1 < count ? index + 1 : 0;
    return gsy_sim_target_at(d, index);
}

/* As a real client would, it seeks a node with a role, or one that is likely to be running. */
static int propose_load_target(gsy_sim_draft *d) {
    const gsy_scenario *s = d->scenario;
    size_t roles = d->front->role_count;
    if (s->config.clients) return (int)(s->config.nodes + roll(d, 0, s->config.clients - 1));
    if (d->load.is_in_burst) return s->steps[s->count - 1].event.node;
    if (roles && roll(d, 0, 7)) return gsy_sim_target_at(d, roll(d, 0, roles - 1));
    int node = (int)roll(d, 0, s->config.nodes - 1);
    for (int tries = 0;
         tries < LOAD_TARGET_TRIES && (gsy_scenario_may_undo(s, GSY_OUTAGE_CRASH, node) ||
                                       gsy_scenario_may_undo(s, GSY_OUTAGE_SUSPEND, node));
         tries++)
        node = (int)roll(d, 0, s->config.nodes - 1);
    return node;
}

static const uint16_t *propose_groups(gsy_sim_draft *d) {
    size_t count = d->scenario->config.nodes;
    uint16_t *groups = gsy_alloc(d->t, count * sizeof *groups);
    uint64_t highest = count > 2 && !roll(d, 0, 3) ? 2 : 1;
    size_t apart = roll(d, 1, count - 1); /* surely not with node 0 */
    for (size_t node = 1; node < count; node++)
        groups[node] = (uint16_t)roll(d, node == apart, highest);
    return groups;
}

static const gsy_sim_event *any_open_sever(gsy_sim_draft *d) {
    const gsy_timed_step *step = d->scenario->steps + d->scenario->count;
    for (size_t left = roll(d, 1, d->severs); left;)
        left -= (--step)->event.kind == GSY_SIM_SEVER;
    return &step->event;
}

/* Most callbacks write a few times, and a count that the node never reaches is a crash wasted. A
 * program makes more calls for one request, and its rarer work comes last among them. */
static uint64_t propose_nth_write(gsy_sim_draft *d) {
    uint64_t eighth = roll(d, 0, 7);
    if (d->front->system.program && eighth && eighth < 6) return roll(d, 1, WRITES_OF_A_PROGRAM);
    if (eighth < 2) return 0;
    if (eighth < 5) return roll(d, 1, roll(d, 2, FEW_WRITES));
    return eighth < 7 ? roll(d, 1, SOME_WRITES) : 1 + roll_any_size(d, MANY_WRITES);
}

void gsy_sim_propose_parts(gsy_sim_draft *d, gsy_sim_kind kind) {
    gsy_sim_event *step = &d->proposal;
    unsigned parts = gsy_step_forms[kind].parts;
    if (d->load.is_next) {
        step->node = propose_load_target(d);
        return;
    }
    if (kind == GSY_SIM_RECONNECT) {
        const gsy_sim_event *sever = any_open_sever(d);
        *step = (gsy_sim_event){step->at_ms, .node = sever->node, .peer = sever->peer,
                                .value = sever->value};
        return;
    }
    if (parts & GSY_STEP_HAS_NODE)
        step->node = propose_target(d, kind, d->rhythm.repeated_role, GSY_SIM_NOBODY);
    if (parts & GSY_STEP_HAS_PEER) step->peer = propose_target(d, kind, GSY_SIM_NOBODY, step->node);
    if (parts & GSY_STEP_HAS_WAYS)
        step->value = roll(d, 0, 1) ? GSY_SIM_ONE_WAY : GSY_SIM_BOTH_WAYS;
    if (parts & GSY_STEP_HAS_NTH) {
        int64_t nth = (int64_t)propose_nth_write(d);
        step->value = GSY_MAX(nth, gsy_lowest_nth(kind));
    }
    if (parts & GSY_STEP_HAS_GROUPS) step->bytes = propose_groups(d);
}
