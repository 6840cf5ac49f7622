/* Declaring a simulation as a test, and working out which steps its cases may have. */
#include "sim/front.h"
#include "sim/programs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { REORDER_FACTOR = 20 };

static gsy_scenario *flagged_scenario;
static uint64_t flagged_seeds;

static const char *parse_scenario_flag(const char *path, void *unused) {
    (void)unused;
    gsy_scenario_free(flagged_scenario);
    flagged_scenario = gsy_scenario_load(path);
    return flagged_scenario->error;
}

static const char *parse_seeds_flag(const char *text, void *unused) {
    (void)unused;
    errno = 0;
    flagged_seeds = text[strspn(text, "0123456789")] ? 0 : strtoull(text, NULL, 10);
    return flagged_seeds && !errno ? NULL : "it must be a whole number, at least 1";
}

static void offer_scenario_flag(void) {
    static bool offered;
    if (!offered)
        gsy_flag("scenario", "FILE", "simulate this scenario alone, and reduce it if it fails",
                 parse_scenario_flag, NULL);
    offered = true;
}

static void offer_seeds_flag(void) {
    static bool offered;
    if (!offered)
        gsy_flag("scenario-seeds", "N", "try each scenario that is given under so many seeds",
                 parse_seeds_flag, NULL);
    offered = true;
}

static bool is_fault_name(const gsy_sim_system *system, const char *word, size_t size) {
    char *name = gsy_format("%.*s", (int)size, word);
    bool known =
        gsy_sim_is_built_in(name) || gsy_sim_find_own_step(system, name) < system->step_count;
    free(name);
    return known;
}

static bool has_network(const gsy_sim_system *system) {
    return system->max_nodes > 1 && (system->message || system->program);
}

static bool is_generated(const gsy_sim_system *system, gsy_sim_kind kind) {
    if (gsy_sim_lists(system->without, gsy_step_forms[kind].name)) return false;
    switch (kind) {
    case GSY_SIM_COMMAND: return system->draw_command;
    case GSY_SIM_OWN_STEP: return false; /* each has a rule of its own */
    case GSY_SIM_WIPE: return system->max_wipes;
    case GSY_SIM_KILL: return system->program;
    case GSY_SIM_RELAUNCH:
    case GSY_SIM_READ_ERROR:
    case GSY_SIM_WRITE_ERROR:
    case GSY_SIM_SYNC_ERROR:
    case GSY_SIM_FILL_DISK: return system->max_disk_errors;
    case GSY_SIM_MAKE_ROOM: return is_generated(system, GSY_SIM_FILL_DISK);
    case GSY_SIM_KILL_AT_WRITE:
    case GSY_SIM_CRASH_AT_WRITE: return is_generated(system, gsy_strike_of(kind));
    case GSY_SIM_RESTART:
        return is_generated(system, GSY_SIM_CRASH) || is_generated(system, GSY_SIM_WIPE) ||
               is_generated(system, GSY_SIM_KILL);
    case GSY_SIM_RESUME: return is_generated(system, GSY_SIM_SUSPEND);
    case GSY_SIM_SEVER:
    case GSY_SIM_PARTITION: return has_network(system);
    case GSY_SIM_RECONNECT: return is_generated(system, GSY_SIM_SEVER);
    case GSY_SIM_ISOLATE: return is_generated(system, GSY_SIM_PARTITION);
    case GSY_SIM_HEAL:
        return is_generated(system, GSY_SIM_SEVER) || is_generated(system, GSY_SIM_PARTITION);
    case GSY_SIM_BREAK:
        return has_network(system) && (system->ordered || gsy_sim_has_only_programs(system));
    default: return true;
    }
}

static uint64_t harshest_rate(const gsy_sim_system *system, const char *noise) {
    return has_network(system) && !gsy_sim_lists(system->without, noise) ? GSY_SIM_HARSHEST_PPM : 0;
}

static gsy_scenario_config harshest_config(const gsy_sim_system *system) {
    uint64_t latency_ms = has_network(system) || system->clients ? system->latency_max_ms : 1;
    return GSY_INIT(gsy_scenario_config, .nodes = system->max_nodes, .clients = system->clients,
                    .horizon_ms = system->horizon_ms, .latency_min_ms = latency_ms,
                    .latency_max_ms = latency_ms, .loss_ppm = harshest_rate(system, "loss"),
                    .duplicate_ppm = system->ordered ? 0 : harshest_rate(system, "duplicate"),
                    .reorder_ppm = harshest_rate(system, "reorder"),
                    .reorder_max_ms = GSY_MIN(REORDER_FACTOR * latency_ms, GSY_SIM_TIME_LIMIT),
                    .sync_min_ms = 1,
                    .sync_max_ms = system->synced || system->program ? system->sync_max_ms : 1,
                    .sector_size = system->sector_size, .ordered = system->ordered,
                    .jitter = system->program && !gsy_sim_lists(system->without, "jitter"),
                    .harsh_crashes = is_generated(system, GSY_SIM_CRASH) &&
                                     !gsy_sim_lists(system->without, "harsh_crashes"));
}

static void name_targets(gsy_sim_front *front) {
    const char *cursor = front->system.roles, *role;
    size_t count = front->ceiling.nodes + front->ceiling.clients;
    front->targets = gsy_allocate(GSY_SIM_ROLE_LIMIT + count, sizeof(char *));
    for (size_t size; (size = gsy_sim_next_word(&cursor, &role));) {
        char *name = gsy_format("%.*s", (int)size, role);
        if (gsy_sim_lists(cursor, name)) gsy_test_refuse(front->test, ".roles repeats `%s`", name);
        front->targets[front->target_count++] = name;
    }
    front->role_count = front->target_count;
    for (size_t node = 0; node < count; node++)
        front->targets[front->target_count++] = gsy_format("%zu", node);
}

static void forget_preparation(gsy_sim_front *front) {
    while (front->target_count)
        free(front->targets[--front->target_count]);
    free(front->targets);
    front->targets = NULL;
    front->kinds = front->given_kinds[false] = front->given_kinds[true] = 0;
    gsy_rules_free(&front->walk.rules);
    front->walk = (gsy_walk){.name = front->test->name};
}

static void find_given_kinds(gsy_sim_front *front) {
    for (size_t i = 0; i < front->given->count; i++) {
        const gsy_sim_event *step = &front->given->steps[i].event;
        front->given_kinds[gsy_scenario_is_client(front->given, step->node)] |=
            gsy_sim_only(gsy_sim_rule_of(&front->system, step));
    }
}

static gsy_sim_kinds rules_wanted(const gsy_sim_front *front) {
    const gsy_sim_system *system = &front->system;
    if (front->given) return front->given_kinds[false] | front->given_kinds[true];
    gsy_sim_kinds kinds = 0;
    for (size_t kind = 0; kind < GSY_SIM_STEP_KINDS; kind++)
        if (is_generated(system, (gsy_sim_kind)kind)) kinds |= gsy_sim_only(kind);
    for (size_t i = 0; i < system->step_count; i++)
        if (!gsy_sim_lists(system->without, system->steps[i].name))
            kinds |= gsy_sim_only(GSY_SIM_STEP_KINDS + i);
    return kinds;
}

/* The .cases of a GSY_SIM are for its search, and say nothing of a scenario from the flag. */
static uint64_t seeds_wanted(const gsy_sim_front *front) {
    uint64_t seeds = flagged_seeds ? flagged_seeds : front->own ? front->declared_cases : 0;
    return seeds > 1 ? seeds : 0;
}

static void prepare_sim(gsy_test *test, void *data) {
    gsy_sim_front *front = data;
    const gsy_sim_system *system = &front->system;
    const gsy_scenario *given = front->given = front->own ? front->own : flagged_scenario;
    char *mismatch = given && !test->problem ? gsy_sim_mismatch(system, given, 0) : NULL;
    if (mismatch) gsy_test_refuse(test, "%s", mismatch);
    free(mismatch);
    if (test->problem) return;

    forget_preparation(front);
    test->one_case = given;
    test->options.cases = given ? seeds_wanted(front) : front->declared_cases;
    front->ceiling = given ? given->config : harshest_config(system);
    if (given) front->ceiling.horizon_ms = gsy_scenario_end_ms(given);
    front->ceiling.seed = GSY_MAX(front->ceiling.seed, UINT32_MAX);
    name_targets(front);
    if (given) find_given_kinds(front);
    front->kinds = rules_wanted(front);
    for (size_t rule = 0; rule < GSY_SIM_RULES; rule++)
        if (front->kinds & gsy_sim_only(rule)) gsy_sim_add_rule(front, rule);
}

static bool sim_has_step(const void *data, const char *name) {
    const gsy_sim_front *front = data;
    return gsy_rules_find(&front->walk.rules, name);
}

/* It is no error, since the flag may be meant for another of the program's tests. */
static void remark_on_idle_seeds(gsy_case *t, void *data) {
    const gsy_sim_front *front = data;
    if (flagged_seeds && !front->given)
        gsy_remark(t, "--scenario-seeds has no effect on a search; give a scenario with "
                      "--scenario, or use --cases");
}

static void release_sim(void *data) {
    gsy_sim_front *front = data;
    forget_preparation(front);
    gsy_scenario_free(front->own);
    free(front);
}

static gsy_sim_front *new_sim_front(const char *name, const gsy_sim_system *system,
                                    const gsy_options *options) {
    static const gsy_front hooks = {.validate = prepare_sim,
                                    .has_step = sim_has_step,
                                    .shrink = gsy_sim_reduce,
                                    .finish = remark_on_idle_seeds,
                                    .release = release_sim};
    gsy_sim_front *front = gsy_allocate(1, sizeof *front);
    front->test = gsy_test_new(name, gsy_sim_run_case, front, options);
    front->test->front = &hooks;
    front->declared_cases = front->test->options.cases;
    offer_seeds_flag();
    const char *problem = gsy_sim_read_system(&front->system, system);
    if (problem) gsy_test_refuse(front->test, "%s", problem);
    if (front->test->options.sector_size || front->test->options.strict_posix)
        gsy_test_refuse(front->test, ".sector_size and .strict_posix are options for gsy_disk; for "
                                     "nodes, set .sector_size in the gsy_sim_system");
    if (!problem && front->system.program) gsy_sim_programs->offer_flags();
    const char *cursor = front->system.without, *word;
    for (size_t size; !problem && (size = gsy_sim_next_word(&cursor, &word));)
        if (!is_fault_name(&front->system, word, size))
            gsy_test_refuse(front->test,
                            ".without: `%.*s` is no step, nor loss, duplicate, reorder, "
                            "harsh_crashes or jitter",
                            (int)size, word);
    return front;
}

gsy_test *gsy_sim_test(const char *name, const gsy_sim_system *system, const gsy_options *options) {
    offer_scenario_flag();
    return new_sim_front(name, system, options)->test;
}

gsy_test *gsy_scenario_test(const char *name, const gsy_sim_system *system, gsy_scenario *scenario,
                            const gsy_options *options) {
    gsy_sim_front *front = new_sim_front(name, system, options);
    front->own = scenario;
    if (!scenario) gsy_test_refuse(front->test, "the scenario is NULL");
    return front->test;
}
