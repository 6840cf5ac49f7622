/* Building, checking and comparing scenarios. */
#include "sim/scenario.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const gsy_step_form gsy_step_forms[GSY_SIM_STEP_KINDS] = {
    [GSY_SIM_COMMAND] = {"command", GSY_STEP_HAS_NODE | GSY_STEP_HAS_BYTES},
    [GSY_SIM_CRASH] = {"crash", GSY_STEP_HAS_NODE},
    [GSY_SIM_CRASH_AT_WRITE] = {"crash_at_write", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NTH},
    [GSY_SIM_RESTART] = {"restart", GSY_STEP_HAS_NODE},
    [GSY_SIM_SUSPEND] = {"suspend", GSY_STEP_HAS_NODE},
    [GSY_SIM_RESUME] = {"resume", GSY_STEP_HAS_NODE},
    [GSY_SIM_SEVER] = {"sever", GSY_STEP_HAS_NODE | GSY_STEP_HAS_PEER | GSY_STEP_HAS_WAYS},
    [GSY_SIM_RECONNECT] = {"reconnect", GSY_STEP_HAS_NODE | GSY_STEP_HAS_PEER | GSY_STEP_HAS_WAYS},
    [GSY_SIM_PARTITION] = {"partition", GSY_STEP_HAS_GROUPS},
    [GSY_SIM_ISOLATE] = {"isolate", GSY_STEP_HAS_NODE},
    [GSY_SIM_HEAL] = {"heal", 0},
    [GSY_SIM_BREAK] = {"break", GSY_STEP_HAS_NODE | GSY_STEP_HAS_PEER},
    [GSY_SIM_SKEW] = {"skew", GSY_STEP_HAS_NODE | GSY_STEP_HAS_OFFSET},
    [GSY_SIM_WIPE] = {"wipe", GSY_STEP_HAS_NODE},
    [GSY_SIM_READ_ERROR] = {"read_error", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NTH},
    [GSY_SIM_WRITE_ERROR] = {"write_error", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NTH},
    [GSY_SIM_SYNC_ERROR] = {"sync_error", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NTH},
    [GSY_SIM_FILL_DISK] = {"fill_disk", GSY_STEP_HAS_NODE},
    [GSY_SIM_MAKE_ROOM] = {"make_room", 0},
    [GSY_SIM_RELAUNCH] = {"relaunch", GSY_STEP_HAS_NODE},
    [GSY_SIM_KILL] = {"kill", GSY_STEP_HAS_NODE},
    [GSY_SIM_KILL_AT_WRITE] = {"kill_at_write", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NTH},
    [GSY_SIM_OWN_STEP] = {"step", GSY_STEP_HAS_NODE | GSY_STEP_HAS_NAME | GSY_STEP_HAS_BYTES},
};

static GSY_PRINTF_(2, 3) void refuse_scenario(gsy_scenario *s, const char *format, ...) {
    if (s->error) return;
    va_list arguments;
    va_start(arguments, format);
    s->error = gsy_format_list(format, arguments);
    va_end(arguments);
}

gsy_scenario *gsy_scenario_new(const gsy_scenario_config *config) {
    gsy_scenario *s = gsy_allocate(1, sizeof *s);
    gsy_setting wrong;
    if (gsy_read_options(&s->config, sizeof s->config, config))
        s->error = gsy_config_complete(&s->config, &wrong);
    else
        refuse_scenario(s, "the configuration was not made by GSY_INIT of this release");
    s->config.size = sizeof s->config;
    gsy_mark_initialised(&s->config, sizeof s->config);
    if (!s->error) gsy_outages_begin(s);
    return s;
}

void gsy_scenario_free(gsy_scenario *s) {
    if (!s) return;
    for (size_t i = 0; i < s->count; i++) {
        free((void *)s->steps[i].event.name);
        free((void *)s->steps[i].event.bytes);
    }
    for (size_t i = 0; i < s->role_count; i++)
        free(s->roles[i]);
    free(s->steps);
    free(s->targets);
    free(s->error);
    free(s);
}

void gsy_scenario_catch_up(gsy_scenario *to, const gsy_scenario *from) {
    for (size_t i = to->role_count; i < from->role_count; i++)
        gsy_scenario_role(to, from->roles[i]);
    for (size_t i = to->count; i < from->count; i++)
        gsy_scenario_add_stored(to, from->steps[i].event);
    if (from->error) refuse_scenario(to, "%s", from->error);
}

gsy_scenario *gsy_scenario_copy(const gsy_scenario *s) {
    gsy_scenario *copy = gsy_scenario_new(&s->config);
    gsy_scenario_catch_up(copy, s);
    return copy;
}

bool gsy_is_role_name(const char *name, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char lower = (char)(name[i] | 0x20);
        bool digit = name[i] >= '0' && name[i] <= '9';
        if ((lower < 'a' || lower > 'z') && name[i] != '_' && !(i && digit)) return false;
    }
    return size > 0;
}

int gsy_scenario_role(gsy_scenario *s, const char *name) {
    if (!name || !gsy_is_role_name(name, strlen(name))) {
        refuse_scenario(s, "a role's name is ASCII letters, digits and _, with no digit first");
        return GSY_SIM_NOBODY;
    }
    size_t index = 0;
    while (index < s->role_count && strcmp(s->roles[index], name) != 0)
        index++;
    if (index == GSY_SIM_ROLE_LIMIT) {
        refuse_scenario(s, "the role `%s` passes the limit of %d", name, GSY_SIM_ROLE_LIMIT);
        return GSY_SIM_NOBODY;
    }
    if (index == s->role_count) s->roles[s->role_count++] = gsy_copy_string(name);
    return gsy_flip_role((int)index);
}

const char *gsy_scenario_role_name(const gsy_scenario *s, int node) {
    size_t index = (size_t)gsy_flip_role(node);
    return node < GSY_SIM_NOBODY && index < s->role_count ? s->roles[index] : NULL;
}

/* ---- Adding steps */

static char *target_mistake(const gsy_scenario *s, gsy_sim_kind kind, int node) {
    uint64_t all = s->config.nodes + s->config.clients;
    if (node < 0 ? !gsy_scenario_role_name(s, node) : (uint64_t)node >= all)
        return gsy_format("names node %d, and the nodes are 0 to %" PRIu64, node, all - 1);
    if (node >= (int)s->config.nodes && gsy_is_fault_step(kind))
        return gsy_format("names node %d, a client, which no fault touches", node);
    return NULL;
}

static char *time_mistake(const gsy_scenario *s, uint64_t at_ms) {
    uint64_t last = s->count ? s->steps[s->count - 1].event.at_ms : 0;
    if (at_ms < last)
        return gsy_format("is at %" PRIu64 " ms, before the previous step at %" PRIu64 " ms", at_ms,
                          last);
    return at_ms > GSY_SIM_TIME_LIMIT ? gsy_copy_string("is past the limit of 10^12 ms") : NULL;
}

static const char *part_mistake(const gsy_scenario *s, const gsy_sim_event *step, unsigned parts) {
    int64_t skew_limit = (int64_t)GSY_SIM_TIME_LIMIT;
    if (s->count == GSY_SIM_STEP_LIMIT) return "passes the limit of a million steps";
    if (parts & GSY_STEP_HAS_PEER && step->node == step->peer) return "needs two different nodes";
    if (parts & GSY_STEP_HAS_WAYS && (uint64_t)step->value > GSY_SIM_ONE_WAY)
        return "needs GSY_SIM_BOTH_WAYS or GSY_SIM_ONE_WAY";
    if (parts & GSY_STEP_HAS_NTH && (uint64_t)step->value > GSY_SIM_NTH_LIMIT)
        return "counts past the limit of 10^9 calls";
    if (parts & GSY_STEP_HAS_NTH && step->value < gsy_lowest_nth(step->kind))
        return "counts from 1";
    if (step->value > skew_limit || step->value < -skew_limit)
        return "has an offset past the limit of 10^12 ms";
    if (parts & GSY_STEP_HAS_NAME &&
        !(step->name && gsy_is_role_name(step->name, strlen(step->name))))
        return "needs a name of ASCII letters, digits and _, with no digit first";
    if (step->size > GSY_SIM_COMMAND_LIMIT) return "passes the limit of 1 MiB";
    if (step->size && !step->bytes) return "has a size but no bytes";
    if (step->kind == GSY_SIM_BREAK && !s->config.ordered) return "needs ordered connections";
    if (step->kind == GSY_SIM_RESTART && !gsy_scenario_in_outage(s, GSY_OUTAGE_CRASH, step->node))
        return "follows no crash of the same node or role";
    if (step->kind == GSY_SIM_RESUME && !gsy_scenario_in_outage(s, GSY_OUTAGE_SUSPEND, step->node))
        return "follows no suspend of the same node or role";
    return NULL;
}

static char *step_mistake(const gsy_scenario *s, const gsy_sim_event *step) {
    unsigned parts = gsy_step_forms[step->kind].parts;
    char *stray = parts & GSY_STEP_HAS_NODE ? target_mistake(s, step->kind, step->node) : NULL;
    if (!stray && parts & GSY_STEP_HAS_PEER) stray = target_mistake(s, step->kind, step->peer);
    if (stray) return stray;
    const char *mistake = part_mistake(s, step, parts);
    return mistake ? gsy_copy_string(mistake) : time_mistake(s, step->at_ms);
}

/* Groups are numbered in the order of their first nodes, so equal partitions have equal bytes. */
static void renumber_groups(uint16_t *groups, size_t count) {
    uint16_t numbers[GSY_SIM_NODE_LIMIT + 1], used = 0;
    memset(numbers, 0, (count + 1) * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        if (!numbers[groups[i]]) numbers[groups[i]] = ++used;
        groups[i] = (uint16_t)(numbers[groups[i]] - 1);
    }
    gsy_mark_initialised(groups, count * sizeof *groups);
}

static bool add_timed_step(gsy_scenario *s, gsy_sim_event step, bool may_be_idle) {
    if (s->error) return false;
    const gsy_step_form *form = &gsy_step_forms[step.kind];
    if (!(form->parts & GSY_STEP_HAS_NODE)) step.node = GSY_SIM_NOBODY;
    if (!(form->parts & GSY_STEP_HAS_PEER)) step.peer = GSY_SIM_NOBODY;
    char *mistake = step_mistake(s, &step);
    if (!mistake && !may_be_idle && gsy_scenario_is_idle(s, &step))
        mistake = gsy_format("has nothing to undo: node %d is %s by then", step.node,
                             step.kind == GSY_SIM_RESTART ? "running" : "not suspended");
    if (mistake) {
        refuse_scenario(s, "step %zu, `%s`, %s", s->count + 1, form->name, mistake);
        free(mistake);
        return false;
    }
    if (form->parts & (GSY_STEP_HAS_BYTES | GSY_STEP_HAS_GROUPS)) {
        void *bytes = gsy_allocate(step.size + 1, 1);
        if (step.size) memcpy(bytes, step.bytes, step.size);
        if (form->parts & GSY_STEP_HAS_GROUPS) renumber_groups(bytes, s->config.nodes);
        step.bytes = bytes;
    }
    step.name = form->parts & GSY_STEP_HAS_NAME ? gsy_copy_string(step.name) : NULL;
    if (step.name) gsy_mark_initialised(step.name, strlen(step.name) + 1);
    GSY_APPEND(s->steps, s->capacity, s->count, (gsy_timed_step){.event = step});
    gsy_mark_initialised(&s->steps[s->count - 1], sizeof *s->steps);
    gsy_outages_follow(s, &s->steps[s->count - 1]);
    return true;
}

bool gsy_scenario_add(gsy_scenario *s, gsy_sim_event step) {
    return add_timed_step(s, step, false);
}

bool gsy_scenario_add_stored(gsy_scenario *s, gsy_sim_event step) {
    return add_timed_step(s, step, true);
}

static void add_fault(gsy_scenario *s, uint64_t at_ms, gsy_sim_kind kind, int node, int peer,
                      int64_t value) {
    gsy_scenario_add(s, (gsy_sim_event){at_ms, kind, .node = node, .peer = peer, .value = value});
}

void gsy_scenario_command(gsy_scenario *s, uint64_t at_ms, int node, const void *bytes,
                          size_t size) {
    gsy_scenario_add(
        s, (gsy_sim_event){at_ms, GSY_SIM_COMMAND, .node = node, .bytes = bytes, .size = size});
}

void gsy_scenario_step(gsy_scenario *s, uint64_t at_ms, int node, const char *name,
                       const void *bytes, size_t size) {
    gsy_scenario_add(s, (gsy_sim_event){at_ms, GSY_SIM_OWN_STEP, .node = node, .name = name,
                                        .bytes = bytes, .size = size});
}

void gsy_scenario_kill(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_KILL, node, 0, 0);
}

void gsy_scenario_wipe(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_WIPE, node, 0, 0);
}

void gsy_scenario_crash(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_CRASH, node, 0, 0);
}

void gsy_scenario_crash_at_write(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_CRASH_AT_WRITE, node, 0, 0);
}

void gsy_scenario_kill_at_write(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_KILL_AT_WRITE, node, 0, 0);
}

static void add_nth_strike(gsy_scenario *s, uint64_t at_ms, gsy_sim_kind kind, int node,
                           uint64_t nth) {
    if (!nth)
        refuse_scenario(s, "step %zu, `%s`, counts from 1", s->count + 1,
                        gsy_step_forms[kind].name);
    add_fault(s, at_ms, kind, node, 0, (int64_t)nth);
}

void gsy_scenario_crash_at_nth_write(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth) {
    add_nth_strike(s, at_ms, GSY_SIM_CRASH_AT_WRITE, node, nth);
}

void gsy_scenario_kill_at_nth_write(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth) {
    add_nth_strike(s, at_ms, GSY_SIM_KILL_AT_WRITE, node, nth);
}

void gsy_scenario_restart(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_RESTART, node, 0, 0);
}

void gsy_scenario_read_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth) {
    add_fault(s, at_ms, GSY_SIM_READ_ERROR, node, 0, (int64_t)nth);
}

void gsy_scenario_write_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth) {
    add_fault(s, at_ms, GSY_SIM_WRITE_ERROR, node, 0, (int64_t)nth);
}

void gsy_scenario_sync_error(gsy_scenario *s, uint64_t at_ms, int node, uint64_t nth) {
    add_fault(s, at_ms, GSY_SIM_SYNC_ERROR, node, 0, (int64_t)nth);
}

void gsy_scenario_fill_disk(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_FILL_DISK, node, 0, 0);
}

void gsy_scenario_make_room(gsy_scenario *s, uint64_t at_ms) {
    add_fault(s, at_ms, GSY_SIM_MAKE_ROOM, 0, 0, 0);
}

void gsy_scenario_relaunch(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_RELAUNCH, node, 0, 0);
}

void gsy_scenario_suspend(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_SUSPEND, node, 0, 0);
}

void gsy_scenario_resume(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_RESUME, node, 0, 0);
}

void gsy_scenario_sever(gsy_scenario *s, uint64_t at_ms, int from, int to, gsy_sim_ways ways) {
    add_fault(s, at_ms, GSY_SIM_SEVER, from, to, ways);
}

void gsy_scenario_reconnect(gsy_scenario *s, uint64_t at_ms, int from, int to, gsy_sim_ways ways) {
    add_fault(s, at_ms, GSY_SIM_RECONNECT, from, to, ways);
}

void gsy_scenario_isolate(gsy_scenario *s, uint64_t at_ms, int node) {
    add_fault(s, at_ms, GSY_SIM_ISOLATE, node, 0, 0);
}

void gsy_scenario_heal(gsy_scenario *s, uint64_t at_ms) {
    add_fault(s, at_ms, GSY_SIM_HEAL, 0, 0, 0);
}

void gsy_scenario_break(gsy_scenario *s, uint64_t at_ms, int node, int peer) {
    add_fault(s, at_ms, GSY_SIM_BREAK, node, peer, 0);
}

void gsy_scenario_skew(gsy_scenario *s, uint64_t at_ms, int node, int64_t offset_ms) {
    add_fault(s, at_ms, GSY_SIM_SKEW, node, 0, offset_ms);
}

/* Returns NULL or the mistake. Group 0 is for the nodes that the text leaves out. */
static const char *parse_groups(const char *text, uint16_t *groups,
                                const gsy_scenario_config *config) {
    uint64_t count = config->nodes;
    uint16_t group = 1;
    bool empty = true;
    for (char *end; *(text += strspn(text, " \t,"));) {
        if (*text == '|' && !empty) {
            text++;
            group++;
            empty = true;
            continue;
        }
        if (*text < '0' || *text > '9') return "needs groups of nodes' numbers, like 0 1 | 2";
        unsigned long node = strtoul(text, &end, 10);
        if (node >= count + config->clients) return "names a node that the scenario does not have";
        if (node >= count) return "names a client, which no fault touches";
        if (groups[node]) return "names a node twice";
        groups[node] = group;
        empty = false;
        text = end;
    }
    return empty ? "has an empty group" : NULL;
}

void gsy_scenario_partition(gsy_scenario *s, uint64_t at_ms, const char *groups) {
    if (s->error) return;
    uint16_t parsed[GSY_SIM_NODE_LIMIT] = {0};
    const char *mistake = parse_groups(groups ? groups : "", parsed, &s->config);
    if (mistake) refuse_scenario(s, "step %zu, `partition`, %s", s->count + 1, mistake);
    gsy_scenario_add(s, (gsy_sim_event){at_ms, GSY_SIM_PARTITION, .bytes = parsed,
                                        .size = s->config.nodes * sizeof *parsed});
}

/* ---- Reading */

const char *gsy_scenario_error(const gsy_scenario *s) { return s->error; }
const gsy_scenario_config *gsy_scenario_config_of(const gsy_scenario *s) { return &s->config; }
size_t gsy_scenario_step_count(const gsy_scenario *s) { return s->count; }

const gsy_sim_event *gsy_scenario_step_at(const gsy_scenario *s, size_t index) {
    return index < s->count ? &s->steps[index].event : NULL;
}

bool gsy_scenario_has_step(const gsy_scenario *s, gsy_sim_kind kind) {
    for (size_t i = 0; i < s->count; i++)
        if (s->steps[i].event.kind == kind) return true;
    return false;
}

uint64_t gsy_scenario_end_ms(const gsy_scenario *s) {
    return GSY_MAX(s->config.horizon_ms, s->count ? s->steps[s->count - 1].event.at_ms : 0);
}

static bool same_target(const gsy_scenario *a, int in_a, const gsy_scenario *b, int in_b) {
    const char *a_role = gsy_scenario_role_name(a, in_a), *b_role = gsy_scenario_role_name(b, in_b);
    return a_role && b_role ? strcmp(a_role, b_role) == 0 : in_a == in_b;
}

bool gsy_scenario_equal(const gsy_scenario *a, const gsy_scenario *b) {
    if (a->count != b->count || a->config.ordered != b->config.ordered) return false;
    if (a->config.harsh_crashes != b->config.harsh_crashes ||
        a->config.jitter != b->config.jitter || !a->error != !b->error)
        return false;
    for (gsy_setting setting = 0; setting < GSY_SETTINGS; setting++)
        if (gsy_setting_get(&a->config, setting) != gsy_setting_get(&b->config, setting))
            return false;
    for (size_t i = 0; i < a->count; i++) {
        const gsy_sim_event *x = &a->steps[i].event, *y = &b->steps[i].event;
        if (x->at_ms != y->at_ms || x->kind != y->kind || x->value != y->value ||
            !same_target(a, x->node, b, y->node) || !same_target(a, x->peer, b, y->peer) ||
            (x->name && strcmp(x->name, y->name) != 0) || x->size != y->size ||
            (x->size && memcmp(x->bytes, y->bytes, x->size) != 0))
            return false;
    }
    return true;
}
