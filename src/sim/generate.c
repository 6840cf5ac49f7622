/* Drawing a scenario from the tape, and running it. A search records proposals, which are random or
 * come from a scenario that was given; a replay follows its plan. */
#include "case/arena.h"
#include "sim/front.h"

#include <string.h>

enum { SIM_DEFAULT_STEPS = 30, COMMAND_ROOM = 4096 };

typedef struct {
    gsy_sim_draft draft;
    const gsy_node **steps; /* where each is on the tape */
    size_t step_capacity;
    uint32_t *allowed; /* for each target */
    char *command;
} sim_drawing;

/* Replaces the value just drawn, which a search is free to choose. */
static uint64_t overrule(gsy_case *t, uint64_t drawn, uint64_t proposal) {
    return gsy_searching(t) ? t->record.next[-1].value = proposal : drawn;
}

/* ---- Conditions */

/* A setting that the system gives no room is left off the tape, and so out of the report. */
static void draw_setting(gsy_sim_draft *d, gsy_scenario_config *config, gsy_setting setting,
                         uint64_t min) {
    const gsy_sim_front *front = d->front;
    uint64_t max = gsy_setting_get(&front->ceiling, setting), value = max;
    bool reseeds = setting == GSY_SETTING_SEED && gsy_searching(d->t) && d->t->index;
    if (front->given && !reseeds)
        value = gsy_setting_get(&front->given->config, setting);
    else if (gsy_searching(d->t))
        value = gsy_sim_propose_setting(d, setting, min, max);
    if (max > (min > 0) || setting == GSY_SETTING_NODES)
        value = gsy_draw_proposed(d->t, gsy_setting_name(setting), min, max, value);
    gsy_setting_set(config, setting, value);
}

/* Leaves 0 if it is off, and otherwise the rate to propose. */
static void draw_noise_switch(gsy_sim_draft *d, gsy_scenario_config *config, gsy_setting setting,
                              const char *name) {
    uint64_t rate = gsy_setting_get(config, setting);
    if (!rate) return;
    if (gsy_sim_proposes(d)) rate = gsy_sim_propose_setting(d, setting, 0, rate);
    bool on = overrule(d->t, gsy_bool(d->t, name), rate > 0);
    gsy_setting_set(config, setting, on ? rate : 0);
}

/* A saved case that does not mention them has none. */
static bool draw_harshness(gsy_sim_draft *d, const char *name) {
    bool proposal = !gsy_sim_proposes(d) || gsy_sim_propose_harshness(d);
    return overrule(d->t, gsy_bool(d->t, name), proposal);
}

static void draw_noise_rates(gsy_sim_draft *d, gsy_scenario_config *config) {
    for (gsy_setting setting = GSY_SETTING_LOSS; setting <= GSY_SETTING_REORDER; setting++) {
        uint64_t rate = gsy_setting_get(config, setting);
        uint64_t max = GSY_MAX(gsy_setting_get(&d->front->ceiling, setting), GSY_SIM_HARSHEST_PPM);
        if (rate)
            gsy_setting_set(config, setting,
                            gsy_draw_proposed(d->t, gsy_setting_name(setting), 1, max, rate));
    }
}

static void free_drafted(void *scenario) { gsy_scenario_free(scenario); }

static void draw_conditions(gsy_sim_draft *d) {
    static const gsy_setting drawn[] = {GSY_SETTING_LATENCY_MIN, GSY_SETTING_LATENCY_MAX,
                                        GSY_SETTING_SYNC_MIN, GSY_SETTING_SYNC_MAX};
    const gsy_sim_front *front = d->front;
    gsy_scenario_config config = front->ceiling;
    gsy_scope_ scope = gsy_section_open(d->t, "setup", GSY_FLAG_PHASE);
    draw_setting(d, &config, GSY_SETTING_NODES, GSY_MIN(front->system.min_nodes, config.nodes));
    draw_noise_switch(d, &config, GSY_SETTING_LOSS, "loss");
    draw_noise_switch(d, &config, GSY_SETTING_DUPLICATE, "duplicate");
    draw_noise_switch(d, &config, GSY_SETTING_REORDER, "reorder");
    for (size_t i = 0; i < GSY_COUNT(drawn); i++)
        draw_setting(d, &config, drawn[i], gsy_setting_lowest(&config, drawn[i]));
    if (config.harsh_crashes) config.harsh_crashes = draw_harshness(d, "harsh_crashes");
    if (config.jitter) config.jitter = draw_harshness(d, "jitter");
    gsy_scope_close_(&scope);
    if (!config.reorder_ppm) config.reorder_max_ms = 0;
    if (front->kinds & gsy_sim_only(GSY_SIM_BREAK) && !config.duplicate_ppm) config.ordered = true;

    d->scenario = gsy_scenario_new(&config);
    gsy_defer(d->t, free_drafted, d->scenario);
    for (size_t i = 0; i < front->role_count; i++)
        gsy_scenario_role(d->scenario, front->targets[i]);
}

static void draw_ending(gsy_sim_draft *d) {
    gsy_scenario_config *config = &d->scenario->config;
    uint64_t limit = d->front->ceiling.horizon_ms;
    gsy_scope_ scope = gsy_section_open(d->t, "finish", GSY_FLAG_PHASE);
    config->horizon_ms =
        gsy_draw_proposed(d->t, "horizon_ms", d->last_ms, limit,
                          gsy_sim_proposes(d) ? gsy_sim_propose_horizon(d) : limit);
    draw_noise_rates(d, config);
    draw_setting(d, config, GSY_SETTING_SEED, 0);
    gsy_scope_close_(&scope);
}

/* ---- The parts of a step */

static size_t index_of_proposed(const gsy_sim_draft *d, int target) {
    const gsy_sim_front *front = d->front;
    const char *role = gsy_scenario_role_name(front->given ? front->given : d->scenario, target);
    size_t index = 0;
    while (role && strcmp(front->targets[index], role) != 0)
        index++;
    return role ? index : front->role_count + (size_t)target;
}

/* What was given to a client means nothing to a server, nor the other way round. */
static bool keeps_given_side(const gsy_sim_draft *d, size_t rule, int target) {
    return !d->front->given ||
           d->front->given_kinds[gsy_scenario_is_client(d->scenario, target)] & gsy_sim_only(rule);
}

static int draw_target(sim_drawing *drawing, const char *label, size_t rule, int proposed,
                       int other) {
    const gsy_sim_draft *d = &drawing->draft;
    gsy_sim_kind kind = gsy_sim_kind_of_rule(rule);
    size_t count = gsy_sim_target_count(d);
    for (size_t i = 0; i < count; i++) {
        int target = gsy_sim_target_at(d, i);
        drawing->allowed[i] = target != other && gsy_sim_allows_target(d, kind, target) &&
                              keeps_given_side(d, rule, target);
    }
    size_t index =
        gsy_choice(d->t, label, count, (const char *const *)d->front->targets, drawing->allowed);
    return gsy_sim_target_at(d, overrule(d->t, index, index_of_proposed(d, proposed)));
}

static int64_t draw_ways(const gsy_sim_draft *d) {
    static const char *const ways[] = {[GSY_SIM_BOTH_WAYS] = "both", [GSY_SIM_ONE_WAY] = "one"};
    return (int64_t)overrule(d->t, gsy_choice(d->t, "ways", 2, ways, NULL),
                             (uint64_t)d->proposal.value);
}

static int64_t draw_offset(const gsy_sim_draft *d) {
    bool given = d->front->given;
    int64_t limit = (int64_t)(given ? GSY_SIM_TIME_LIMIT : d->front->system.skew_max_ms);
    int64_t offset = gsy_int(d->t, "offset_ms", -limit, limit);
    return given ? (int64_t)overrule(d->t, (uint64_t)offset, (uint64_t)d->proposal.value) : offset;
}

static void draw_groups(const gsy_sim_draft *d, gsy_sim_event *step) {
    size_t count = d->scenario->config.nodes;
    const uint16_t *proposed = d->proposal.bytes;
    uint16_t *groups = gsy_alloc(d->t, count * sizeof *groups);
    gsy_scope_ scope = gsy_list_open(d->t, "groups", count, count, 0);
    for (size_t i = 0; i < count; i++)
        groups[i] =
            (uint16_t)gsy_draw_proposed(d->t, NULL, 0, count - 1, proposed ? proposed[i] : 0);
    gsy_scope_close_(&scope);
    step->bytes = groups;
    step->size = count * sizeof *groups;
}

static bool matches_given_step(const gsy_sim_draft *d, const gsy_sim_event *step, size_t index) {
    const gsy_sim_front *front = d->front;
    const gsy_sim_event *given = &front->given->steps[index].event;
    return gsy_sim_rule_of(&front->system, given) == gsy_sim_rule_of(&front->system, step) &&
           gsy_scenario_is_client(front->given, given->node) ==
               gsy_scenario_is_client(d->scenario, step->node);
}

/* Nothing says which other bytes would be a command, so a given one can only become an earlier. */
static void draw_given_command(const gsy_sim_draft *d, gsy_sim_event *step) {
    const gsy_scenario *given = d->front->given;
    size_t index =
        gsy_draw_proposed(d->t, "given_step", 1, given->count, d->scenario->count + 1) - 1;
    d->t->record.misfits += !matches_given_step(d, step, index);
    while (!matches_given_step(d, step, index))
        index = (index + 1) % given->count;
    d->t->record.next[-1].value = index + 1;
    step->bytes = given->steps[index].event.bytes;
    step->size = given->steps[index].event.size;
}

static void draw_new_command(sim_drawing *drawing, gsy_sim_event *step) {
    gsy_case *t = drawing->draft.t;
    const gsy_sim_system *system = &drawing->draft.front->system;
    if (!drawing->command) drawing->command = gsy_alloc(t, COMMAND_ROOM);
    step->bytes = drawing->command;
    const gsy_sim_step_kind *own =
        step->name ? &system->steps[gsy_sim_find_own_step(system, step->name)] : NULL;
    int nodes = (int)drawing->draft.scenario->config.nodes;
    if (!own)
        step->size = system->draw_command(t, drawing->command, COMMAND_ROOM, system->data);
    else if (own->draw)
        step->size = own->draw(t, nodes, drawing->command, COMMAND_ROOM, system->data);
    if (step->size > COMMAND_ROOM)
        gsy_misuse(t, "%s returned %zu, and had room for %d bytes",
                   own ? "the .draw of a step" : ".draw_command", step->size, COMMAND_ROOM);
}

/* ---- Steps */

static void await_next_step(gsy_sim_draft *d) {
    for (gsy_outage outage = 0; outage < GSY_OUTAGES; outage++)
        d->most_out[outage] = gsy_scenario_most_out(d->scenario, outage);
    d->kinds = gsy_sim_allowed_kinds(d);
    if (gsy_sim_proposes(d)) gsy_sim_propose_moment(d);
}

static const gsy_sim_step_kind *own_step_of(const gsy_sim_front *front, size_t rule) {
    return rule < GSY_SIM_STEP_KINDS ? NULL : &front->system.steps[rule - GSY_SIM_STEP_KINDS];
}

static gsy_sim_event draw_step_parts(sim_drawing *drawing, size_t rule) {
    gsy_sim_kind kind = gsy_sim_kind_of_rule(rule);
    const gsy_sim_draft *d = &drawing->draft;
    const gsy_sim_event *proposal = &d->proposal;
    unsigned parts = gsy_step_forms[kind].parts;
    gsy_sim_event step = {.kind = kind};
    if (parts & GSY_STEP_HAS_NAME) step.name = own_step_of(d->front, rule)->name;
    step.at_ms =
        gsy_draw_proposed(d->t, "at_ms", d->last_ms, d->front->ceiling.horizon_ms, proposal->at_ms);
    if (parts & GSY_STEP_HAS_NODE)
        step.node = draw_target(drawing, "node", rule, proposal->node, GSY_SIM_NOBODY);
    if (parts & GSY_STEP_HAS_PEER)
        step.peer = draw_target(drawing, "peer", rule, proposal->peer, step.node);
    if (parts & GSY_STEP_HAS_WAYS) step.value = draw_ways(d);
    if (parts & GSY_STEP_HAS_OFFSET) step.value = draw_offset(d);
    if (parts & GSY_STEP_HAS_NTH)
        step.value = (int64_t)gsy_draw_proposed(d->t, "nth", (uint64_t)gsy_lowest_nth(kind),
                                                GSY_SIM_NTH_LIMIT, (uint64_t)proposal->value);
    if (parts & GSY_STEP_HAS_GROUPS) draw_groups(d, &step);
    if (parts & GSY_STEP_HAS_BYTES && d->front->given) draw_given_command(d, &step);
    if (parts & GSY_STEP_HAS_BYTES && !d->front->given) draw_new_command(drawing, &step);
    return step;
}

static void draw_scenario_step(gsy_case *t, void *self, void *data) {
    sim_drawing *drawing = self;
    gsy_sim_draft *d = &drawing->draft;
    size_t rule = *(const size_t *)data;
    gsy_sim_kind kind = gsy_sim_kind_of_rule(rule);
    const gsy_node *on_tape = t->record.next - 1;
    if (gsy_sim_proposes(d)) gsy_sim_propose_parts(d, kind);
    gsy_sim_event step = draw_step_parts(drawing, rule);
    /* What was stored runs as it is. An edit's idle step is left out, for the shrinker to delete.
     */
    if (t->mode == GSY_REPLAYING && gsy_scenario_is_idle(d->scenario, &step)) return;
    if (!gsy_scenario_add_stored(d->scenario, step)) gsy_misuse(t, "%s", d->scenario->error);

    GSY_ARENA_RESERVE(t, drawing->steps, drawing->step_capacity, d->scenario->count);
    drawing->steps[d->scenario->count - 1] = on_tape;
    d->last_ms = step.at_ms;
    d->wipes += kind == GSY_SIM_WIPE;
    d->disk_errors += gsy_is_disk_error_step(kind);
    if (kind == GSY_SIM_FILL_DISK || kind == GSY_SIM_MAKE_ROOM)
        d->has_full_disk = kind == GSY_SIM_FILL_DISK;
    d->severs += kind == GSY_SIM_SEVER;
    d->cuts += kind == GSY_SIM_SEVER || kind == GSY_SIM_PARTITION || kind == GSY_SIM_ISOLATE;
    if (kind == GSY_SIM_HEAL) d->cuts = d->severs = 0;
    await_next_step(d);
}

static bool allows_scenario_step(void *self, void *data) {
    const sim_drawing *drawing = self;
    return drawing->draft.kinds & gsy_sim_only(*(const size_t *)data);
}

void gsy_sim_add_rule(gsy_sim_front *front, size_t rule) {
    /* Repairs outweigh their faults, or a long scenario would leave nothing running. */
    static const uint8_t weights[GSY_SIM_STEP_KINDS] = {
        [GSY_SIM_COMMAND] = 10,     [GSY_SIM_CRASH] = 3,       [GSY_SIM_RESTART] = 8,
        [GSY_SIM_RESUME] = 4,       [GSY_SIM_ISOLATE] = 3,     [GSY_SIM_RECONNECT] = 2,
        [GSY_SIM_HEAL] = 2,         [GSY_SIM_WIPE] = 2,        [GSY_SIM_OWN_STEP] = 3,
        [GSY_SIM_READ_ERROR] = 2,   [GSY_SIM_WRITE_ERROR] = 2, [GSY_SIM_SYNC_ERROR] = 3,
        [GSY_SIM_MAKE_ROOM] = 4,    [GSY_SIM_RELAUNCH] = 3,    [GSY_SIM_KILL] = 2,
        [GSY_SIM_KILL_AT_WRITE] = 2};
    const gsy_sim_step_kind *own = own_step_of(front, rule);
    gsy_sim_kind kind = gsy_sim_kind_of_rule(rule);
    gsy_options options =
        GSY_INIT(gsy_options, .weight = own && own->weight ? own->weight : weights[kind]);
    front->rule_data[rule] = rule;
    gsy_rules_add(
        &front->walk.rules, front->test, "step", own ? own->name : gsy_step_forms[kind].name,
        (gsy_rule){allows_scenario_step, draw_scenario_step, .data = &front->rule_data[rule]},
        &options);
}

static void record_given_steps(sim_drawing *drawing, gsy_walk *walk) {
    gsy_sim_draft *d = &drawing->draft;
    const gsy_scenario *given = d->front->given;
    gsy_walk_run(d->t, walk, drawing, 0); /* only to find the rules' tallies */
    for (size_t i = 0; i < given->count; i++) {
        d->proposal = given->steps[i].event;
        const gsy_rule *rule = gsy_rules_find(&walk->rules, gsy_name_of_step(&d->proposal));
        const gsy_node *step = gsy_step_open(d->t, rule->tally, NULL);
        rule->action(d->t, drawing, rule->data);
        gsy_step_close(d->t, step);
    }
}

/* The proposals say where the scenario ends, and a walk may end sooner by a choice of its own. */
static void walk_while_proposed(sim_drawing *drawing, gsy_walk *walk) {
    const gsy_sim_draft *d = &drawing->draft;
    size_t count;
    do {
        count = d->scenario->count;
        gsy_walk_run(d->t, walk, drawing, GSY_STEP_LIMIT);
    } while (d->kinds && d->scenario->count > count);
}

static void draw_steps(sim_drawing *drawing, gsy_sim_front *front) {
    gsy_sim_draft *d = &drawing->draft;
    drawing->allowed = gsy_alloc(d->t, gsy_sim_target_count(d) * sizeof *drawing->allowed);
    size_t max_steps = gsy_max_steps(d->t, front->test, SIM_DEFAULT_STEPS);
    if (gsy_sim_proposes(d)) gsy_sim_propose_rhythm(d, max_steps);
    await_next_step(d);
    if (!front->kinds) return;
    if (front->given && gsy_searching(d->t))
        record_given_steps(drawing, &front->walk);
    else if (gsy_searching(d->t))
        walk_while_proposed(drawing, &front->walk);
    else
        gsy_walk_run(d->t, &front->walk, drawing,
                     front->given ? front->given->count
                                  : GSY_MIN(max_steps, GSY_STEP_LIMIT) + front->system.load);
}

void gsy_sim_run_case(gsy_case *t, void *front) {
    sim_drawing drawing = {.draft = {.t = t, .front = front}};
    gsy_sim_draft *d = &drawing.draft;
    t->undisturbed = true;
    gsy_sim_layout layout = {.setup = t->record.next, .generated = !d->front->given};
    layout.reseeded = !layout.generated && d->front->test->options.cases;
    layout.lacks_horizon = !layout.generated && !d->front->given->config.horizon_ms;
    draw_conditions(d);
    draw_steps(&drawing, front);
    layout.steps = drawing.steps;
    layout.finish = t->record.next;
    draw_ending(d);
    layout.end = t->record.next;
    gsy_steps_hold(t);
    gsy_sim_play_in_case(t, &d->front->system, d->scenario, &layout);
}
