/* Drawing a scenario from the tape. A search proposes each value, at random or from a scenario that
 * was given; a replay follows its plan. Guards and bounds keep every plan well formed. */
#include "sim/front.h"

#include <string.h>

enum { SIM_DEFAULT_STEPS = 30, COMMAND_ROOM = 4096 };

typedef struct {
    gsy_case *t;
    const gsy_sim_front *front;
    gsy_scenario *scenario;
    const gsy_node **steps;
    size_t step_capacity, target_count;
    uint32_t *allowed; /* for each target */
    char *command;
    uint64_t last_ms;
    size_t severs, cuts; /* cuts: since the last heal */

    /* Only a search uses these. */
    gsy_sim_event proposal;
    bool proposes; /* at random */
    uint64_t pace_ms, quick_ms, quick_eighths, role_eighths;
} drafting;

static uint64_t roll(drafting *d, uint64_t min, uint64_t max) {
    return gsy_sim_between(gsy_random(&d->t->random), min, max);
}

/* Every order of magnitude is about as likely. */
static uint64_t roll_any_size(drafting *d, uint64_t max) {
    return roll(d, 0, max >> roll(d, 0, (uint64_t)(63 - __builtin_clzll(max | 1))));
}

/* Replaces the value just drawn, which a search is free to choose. */
static uint64_t overrule(gsy_case *t, uint64_t drawn, uint64_t proposal) {
    return gsy_searching(t) ? t->record.next[-1].value = proposal : drawn;
}

/* ---- Conditions */

static uint64_t propose_setting(drafting *d, gsy_setting setting, uint64_t min, uint64_t max) {
    if (d->front->given) return gsy_setting_get(&d->front->given->config, setting);
    if (!d->proposes) return min;
    switch (setting) {
    case GSY_SETTING_NODES: return roll(d, 0, 1) ? min : roll(d, min, max);
    case GSY_SETTING_LATENCY_MIN: return roll(d, 0, 3) ? min : roll(d, min, max);
    case GSY_SETTING_LOSS:
    case GSY_SETTING_DUPLICATE:
    case GSY_SETTING_REORDER: return roll(d, 0, 2) ? 0 : roll(d, 0, max >> roll(d, 0, 4));
    default: return roll(d, min, max);
    }
}

static void draw_setting(drafting *d, gsy_scenario_config *config, gsy_setting setting,
                         uint64_t min) {
    uint64_t max = gsy_setting_get(&d->front->ceiling, setting), value = max;
    if (max > 1 || !min || setting == GSY_SETTING_NODES)
        value = max ? gsy_decide(d->t, gsy_setting_name(setting), min, max,
                                 propose_setting(d, setting, min, max))
                    : 0;
    gsy_setting_set(config, setting, value);
}

static void free_drafted(void *scenario) { gsy_scenario_free(scenario); }

static void draw_conditions(drafting *d) {
    static const gsy_setting drawn[] = {GSY_SETTING_LOSS,        GSY_SETTING_DUPLICATE,
                                        GSY_SETTING_REORDER,     GSY_SETTING_LATENCY_MIN,
                                        GSY_SETTING_LATENCY_MAX, GSY_SETTING_SYNC_MAX};
    const gsy_sim_front *front = d->front;
    gsy_scenario_config config = front->ceiling;
    gsy_scope_ scope = gsy_section_open(d->t, "setup", GSY_FLAG_PHASE);
    draw_setting(d, &config, GSY_SETTING_NODES, GSY_MIN(front->system.min_nodes, config.nodes));
    for (size_t i = 0; i < GSY_COUNT(drawn); i++)
        draw_setting(d, &config, drawn[i], gsy_setting_lowest(&config, drawn[i]));
    gsy_scope_close_(&scope);
    if (!config.reorder_ppm) config.reorder_max_ms = 0;

    d->scenario = gsy_scenario_new(&config);
    gsy_defer(d->t, free_drafted, d->scenario);
    for (size_t i = 0; i < front->role_count; i++)
        gsy_scenario_role(d->scenario, front->targets[i]);
    d->target_count = front->role_count + config.nodes;
    d->allowed = gsy_alloc(d->t, d->target_count * sizeof *d->allowed);
}

/* Some steps follow closely on the one before, to land among the messages and writes that it set
 * off. Others leave time for timeouts to pass. Each case has its own share of both. */
static void choose_rhythm(drafting *d) {
    static const uint8_t role_eighths[] = {0, 4, 7, 8};
    const gsy_scenario_config *config = &d->scenario->config;
    d->pace_ms = GSY_MAX(d->front->ceiling.horizon_ms >> roll(d, 2, 6), 1);
    d->quick_ms = GSY_MIN(4 * (config->latency_max_ms + config->sync_max_ms), d->pace_ms);
    d->quick_eighths = roll(d, 1, 6);
    d->role_eighths = role_eighths[roll(d, 0, 3)];
}

static void propose_next_time(drafting *d) {
    bool quick = d->scenario->count && roll(d, 0, 7) < d->quick_eighths;
    uint64_t gap = !quick          ? roll(d, 0, d->pace_ms)
                   : roll(d, 0, 1) ? roll(d, 0, d->quick_ms)
                                   : roll_any_size(d, d->quick_ms);
    d->proposal.at_ms = d->last_ms + gap;
}

static void draw_ending(drafting *d) {
    gsy_scenario_config *config = &d->scenario->config;
    uint64_t limit = d->front->ceiling.horizon_ms, horizon = limit;
    if (d->proposes && d->scenario->count && roll(d, 0, 15))
        horizon = GSY_MIN(limit, d->last_ms + roll(d, 0, 2 * d->pace_ms));
    gsy_scope_ scope = gsy_section_open(d->t, "finish", GSY_FLAG_PHASE);
    config->horizon_ms = gsy_decide(d->t, "horizon_ms", d->last_ms, limit, horizon);
    draw_setting(d, config, GSY_SETTING_SEED, 0);
    gsy_scope_close_(&scope);
}

/* ---- The parts of a step */

static int target_at(const drafting *d, size_t index) {
    size_t roles = d->front->role_count;
    return index < roles ? gsy_flip_role((int)index) : (int)(index - roles);
}

static bool suits_step(const drafting *d, gsy_sim_kind kind, int target) {
    bool crashed = gsy_scenario_in_outage(d->scenario, GSY_OUTAGE_CRASH, target);
    bool suspended = gsy_scenario_in_outage(d->scenario, GSY_OUTAGE_SUSPEND, target);
    if (kind == GSY_SIM_RESTART) return crashed;
    if (kind == GSY_SIM_RESUME) return suspended;
    if (target < 0 || d->front->given) return true;
    return kind == GSY_SIM_CRASH ? !crashed : kind != GSY_SIM_SUSPEND || !suspended;
}

static size_t index_of_target(const drafting *d, const gsy_scenario *source, int target) {
    const char *role = gsy_scenario_role_name(source, target);
    size_t index = 0;
    while (role && strcmp(d->front->targets[index], role) != 0)
        index++;
    return role ? index : d->front->role_count + (size_t)target;
}

static size_t propose_target(drafting *d, int wanted) {
    size_t roles = d->front->role_count;
    if (wanted != GSY_SIM_NOBODY)
        return index_of_target(d, d->front->given ? d->front->given : d->scenario, wanted);
    if (roles && roll(d, 0, 7) < d->role_eighths) {
        size_t role = roll(d, 0, roles - 1);
        if (d->allowed[role]) return role;
    }
    size_t index = roll(d, roles, d->target_count - 1);
    while (!d->allowed[index])
        index = index + 1 < d->target_count ? index + 1 : 0;
    return index;
}

static int draw_target(drafting *d, const char *label, gsy_sim_kind kind, int wanted, int other) {
    for (size_t i = 0; i < d->target_count; i++)
        d->allowed[i] = target_at(d, i) != other && suits_step(d, kind, target_at(d, i));
    size_t index = gsy_choice(d->t, label, d->target_count, (const char *const *)d->front->targets,
                              d->allowed);
    if (gsy_searching(d->t)) index = overrule(d->t, index, propose_target(d, wanted));
    return target_at(d, index);
}

static int64_t draw_ways(drafting *d) {
    static const char *const ways[] = {[GSY_SIM_BOTH_WAYS] = "both", [GSY_SIM_ONE_WAY] = "one"};
    return (int64_t)overrule(d->t, gsy_choice(d->t, "ways", 2, ways, NULL),
                             (uint64_t)d->proposal.value);
}

static int64_t draw_offset(drafting *d) {
    bool given = d->front->given;
    int64_t limit = (int64_t)(given ? GSY_SIM_TIME_LIMIT : d->front->system.skew_max_ms);
    int64_t offset = gsy_int(d->t, "offset_ms", -limit, limit);
    return given ? (int64_t)overrule(d->t, (uint64_t)offset, (uint64_t)d->proposal.value) : offset;
}

static void draw_groups(drafting *d, gsy_sim_event *step) {
    size_t count = d->scenario->config.nodes;
    const uint16_t *wanted = d->proposal.bytes;
    uint16_t *groups = gsy_alloc(d->t, count * sizeof *groups);
    uint64_t highest = d->proposes && count > 2 && !roll(d, 0, 3) ? 2 : 1;
    size_t apart = d->proposes ? roll(d, 1, count - 1) : 0; /* surely not with node 0 */
    gsy_scope_ scope = gsy_list_open(d->t, "groups", count, count, 0);
    for (size_t i = 0; i < count; i++) {
        uint64_t group = wanted ? wanted[i] : i && d->proposes ? roll(d, i == apart, highest) : 0;
        groups[i] = (uint16_t)gsy_decide(d->t, NULL, 0, count - 1, group);
    }
    gsy_scope_close_(&scope);
    step->bytes = groups;
    step->size = count * sizeof *groups;
}

/* Nothing says which other bytes would be a command, so a given one can only become an earlier. */
static void draw_given_command(drafting *d, gsy_sim_event *step) {
    const gsy_scenario *given = d->front->given;
    size_t index = gsy_decide(d->t, "as_in_step", 1, given->count, d->scenario->count + 1) - 1;
    while (given->steps[index].event.kind != GSY_SIM_COMMAND)
        index = (index + 1) % given->count;
    d->t->record.next[-1].value = index + 1;
    step->bytes = given->steps[index].event.bytes;
    step->size = given->steps[index].event.size;
}

static void draw_new_command(drafting *d, gsy_sim_event *step) {
    const gsy_sim_system *system = &d->front->system;
    if (!d->command) d->command = gsy_alloc(d->t, COMMAND_ROOM);
    step->bytes = d->command;
    step->size = system->draw_command(d->t, d->command, COMMAND_ROOM, system->data);
    if (step->size > COMMAND_ROOM)
        gsy_misuse(d->t, ".draw_command returned %zu, and had room for %d bytes", step->size,
                   COMMAND_ROOM);
}

/* ---- Steps */

static void propose_step(drafting *d, gsy_sim_kind kind) {
    uint64_t at_ms = d->proposal.at_ms;
    d->proposal = (gsy_sim_event){.node = GSY_SIM_NOBODY, .peer = GSY_SIM_NOBODY};
    d->proposal.value = (int64_t)roll(d, GSY_SIM_BOTH_WAYS, GSY_SIM_ONE_WAY);
    size_t left = kind == GSY_SIM_RECONNECT ? roll(d, 1, d->severs) : 0;
    for (const gsy_timed_step *step = d->scenario->steps; left; step++)
        if (step->event.kind == GSY_SIM_SEVER && !--left) d->proposal = step->event;
    d->proposal.at_ms = at_ms;
}

static void draw_scenario_step(gsy_case *t, void *self, void *data) {
    drafting *d = self;
    const gsy_node *on_tape = t->record.next - 1;
    gsy_sim_event step = {.kind = *(const gsy_sim_kind *)data};
    unsigned parts = gsy_step_forms[step.kind].parts;
    if (d->proposes) propose_step(d, step.kind);
    step.at_ms =
        gsy_decide(t, "at_ms", d->last_ms, d->front->ceiling.horizon_ms, d->proposal.at_ms);
    if (parts & GSY_STEP_HAS_NODE)
        step.node = draw_target(d, "node", step.kind, d->proposal.node, GSY_SIM_NOBODY);
    if (parts & GSY_STEP_HAS_PEER)
        step.peer = draw_target(d, "peer", step.kind, d->proposal.peer, step.node);
    if (parts & GSY_STEP_HAS_WAYS) step.value = draw_ways(d);
    if (parts & GSY_STEP_HAS_OFFSET) step.value = draw_offset(d);
    if (parts & GSY_STEP_HAS_GROUPS) draw_groups(d, &step);
    if (parts & GSY_STEP_HAS_BYTES)
        (d->front->given ? draw_given_command : draw_new_command)(d, &step);

    if (!gsy_scenario_add(d->scenario, step)) gsy_misuse(t, "%s", d->scenario->problem);
    GSY_ARENA_RESERVE(t, d->steps, d->step_capacity, d->scenario->count);
    d->steps[d->scenario->count - 1] = on_tape;
    d->last_ms = step.at_ms;
    d->severs += step.kind == GSY_SIM_SEVER;
    d->cuts += step.kind == GSY_SIM_SEVER || step.kind == GSY_SIM_PARTITION ||
               step.kind == GSY_SIM_ISOLATE;
    if (step.kind == GSY_SIM_HEAL) d->cuts = d->severs = 0;
    if (d->proposes) propose_next_time(d);
}

static bool is_worth_generating(const drafting *d, gsy_sim_kind kind) {
    const size_t *open = d->scenario->open_outages;
    uint64_t nodes = d->scenario->config.nodes;
    switch (kind) {
    case GSY_SIM_CRASH:
    case GSY_SIM_CRASH_AT_WRITE:
        return open[GSY_OUTAGE_CRASH] < GSY_MIN(nodes, d->front->system.max_crashed);
    case GSY_SIM_SUSPEND: return open[GSY_OUTAGE_SUSPEND] < nodes;
    case GSY_SIM_RECONNECT: return d->severs;
    case GSY_SIM_HEAL: return d->cuts;
    case GSY_SIM_PARTITION: return nodes > 1;
    default: return true;
    }
}

static bool allows_scenario_step(void *self, void *data) {
    const drafting *d = self;
    gsy_sim_kind kind = *(const gsy_sim_kind *)data;
    if (d->proposes && d->proposal.at_ms > d->front->ceiling.horizon_ms) return false;
    if (kind == GSY_SIM_RESTART) return d->scenario->open_outages[GSY_OUTAGE_CRASH];
    if (kind == GSY_SIM_RESUME) return d->scenario->open_outages[GSY_OUTAGE_SUSPEND];
    if (gsy_step_forms[kind].parts & GSY_STEP_HAS_PEER && d->target_count < 2) return false;
    return d->front->given || is_worth_generating(d, kind);
}

void gsy_sim_add_rule(gsy_sim_front *front, gsy_sim_kind kind) {
    /* Repairs outweigh their faults, or a long scenario would leave nothing running. */
    static const uint8_t weights[GSY_SIM_STEP_KINDS] = {
        [GSY_SIM_COMMAND] = 10, [GSY_SIM_CRASH] = 3,   [GSY_SIM_RESTART] = 8,
        [GSY_SIM_RESUME] = 4,   [GSY_SIM_ISOLATE] = 3, [GSY_SIM_RECONNECT] = 2,
        [GSY_SIM_HEAL] = 2};
    gsy_options options = GSY_INIT(gsy_options, .weight = weights[kind]);
    front->kinds[kind] = kind;
    gsy_rules_add(&front->walk.rules, front->test, "step", gsy_step_forms[kind].name,
                  (gsy_rule){allows_scenario_step, draw_scenario_step, .data = &front->kinds[kind]},
                  &options);
}

static void record_given_steps(drafting *d, gsy_walk *walk) {
    const gsy_scenario *given = d->front->given;
    gsy_walk_run(d->t, walk, d, 0); /* only to find the rules' tallies */
    for (size_t i = 0; i < given->count; i++) {
        d->proposal = given->steps[i].event;
        const gsy_rule *rule = gsy_rules_find(&walk->rules, gsy_step_forms[d->proposal.kind].name);
        const gsy_node *step = gsy_step_open(d->t, rule->tally, NULL);
        rule->action(d->t, d, rule->data);
        gsy_step_close(d->t, step);
    }
}

static void draw_steps(drafting *d, gsy_sim_front *front) {
    if (d->proposes) {
        choose_rhythm(d);
        propose_next_time(d);
    }
    if (!front->walk.rules.count) return;
    if (front->given && gsy_searching(d->t))
        record_given_steps(d, &front->walk);
    else
        gsy_walk_run(d->t, &front->walk, d,
                     front->given ? front->given->count
                                  : gsy_max_steps(d->t, front->test, SIM_DEFAULT_STEPS));
}

void gsy_sim_run_case(gsy_case *t, void *front) {
    drafting d = {.t = t, .front = front};
    d.proposes = gsy_searching(t) && !d.front->given;
    if (d.front->given && gsy_searching(t)) t->exhausted = true;
    gsy_sim_places places = {.setup = t->record.next};
    draw_conditions(&d);
    draw_steps(&d, front);
    places.steps = d.steps;
    places.finish = t->record.next;
    draw_ending(&d);
    gsy_steps_hold(t);
    gsy_sim_play_in_case(t, &d.front->system, d.scenario, &places);
}
