/* Reductions that only a scenario knows. A step is often needed only to make the seed's elections
 * and delays fall out right, so an edit that passes is tried again under other seeds and timings.
 */
#include "shrink/shrink.h"
#include "sim/front.h"

#include <string.h>

enum {
    SEEDS_FOR_AN_EDIT = 12,
    EFFORT_FOR_A_STEP = 600,
    EFFORT_OF_A_FAILURE = 8,
    COST_OF_PROGRAMS = 20, /* a run with them gets so many times less of each effort */
    NEARBY_VALUES = 16,
    SHORT_COUNT = 6
};

typedef struct {
    gsy_shrinker *s;
    gsy_sim_front *front;
    gsy_tape edit;
    uint64_t random;
} reducer;

static uint64_t reducing_effort(const reducer *r, uint64_t usual) {
    return r->front->system.program ? 1 + usual / COST_OF_PROGRAMS : usual;
}

static uint64_t chance_below(reducer *r, uint64_t count) {
    return gsy_scale(gsy_random(&r->random), count);
}

static uint32_t tape_name(const reducer *r, const char *name) {
    return gsy_names_add(r->s->subject->names, name, strlen(name));
}

static bool names_a_fault(const reducer *r, uint32_t name) {
    const char *text = gsy_names_text(r->s->subject->names, name);
    return strcmp(text, "command") != 0 && gsy_sim_is_built_in(text);
}

/* The tape's sections are setup, the steps and finish. A label's first use in one is the front's.
 */
static size_t section_start(const gsy_tape *tape, size_t section) {
    size_t at = 0;
    for (; section && at < tape->length; section--)
        at = gsy_tape_end(tape, at);
    return at;
}

static size_t scenario_length(const gsy_tape *tape) { return gsy_tape_steps(tape, tape->length); }

static gsy_node *part_at(const reducer *r, const gsy_tape *tape, size_t at, const char *label) {
    uint32_t name = tape_name(r, label);
    for (at++; at < tape->length && tape->nodes[at].depth; at++)
        if (tape->nodes[at].label == name) return &tape->nodes[at];
    return NULL;
}

static gsy_node *finish_part(const reducer *r, const gsy_tape *tape, const char *label) {
    return part_at(r, tape, section_start(tape, scenario_length(tape) + 1), label);
}

static uint64_t time_of_section(const gsy_tape *tape, size_t section) {
    return section ? tape->nodes[section_start(tape, section) + 1].value : 0;
}

/* Moves a section and all after it. Each starts with its time; for finish that is the horizon. */
static void shift_sections(gsy_tape *tape, size_t section, int64_t by_ms) {
    for (size_t at = section_start(tape, section); at + 1 < tape->length;
         at = gsy_tape_end(tape, at)) {
        int64_t moved = (int64_t)tape->nodes[at + 1].value + by_ms;
        tape->nodes[at + 1].value = (uint64_t)GSY_MAX(moved, 0);
    }
}

static void set_choice(gsy_node *target, uint64_t index) {
    target->value = index;
    target->min = 0;
}

/* ---- Edits. Each returns whether it applied. */

/* With more of the noise that it needs, a failure needs less luck. */
static bool reseed(reducer *r, gsy_tape *tape) {
    for (gsy_setting setting = GSY_SETTING_LOSS; setting <= GSY_SETTING_REORDER; setting++) {
        gsy_node *rate = finish_part(r, tape, gsy_setting_name(setting));
        if (rate && chance_below(r, 4)) rate->value += chance_below(r, rate->max - rate->value + 1);
    }
    finish_part(r, tape, "seed")->value = chance_below(r, 1 << 16);
    gsy_node *horizon = finish_part(r, tape, "horizon_ms");
    if (chance_below(r, 4)) horizon->value = GSY_MIN(horizon->max, horizon->value * 3 / 2 + 1);
    return true;
}

static bool lower_condition(gsy_tape *tape, size_t at) {
    gsy_node *condition = &tape->nodes[at];
    if (condition->value == condition->min) return false;
    condition->value = condition->min;
    return true;
}

/* Returns false if the step named that node, and so must go with it. */
static bool renumber_step(const reducer *r, gsy_tape *tape, size_t at, uint64_t node) {
    static const char *const labels[] = {"node", "peer"};
    uint64_t gone = r->front->role_count + node;
    const char *kind = gsy_names_text(r->s->subject->names, tape->nodes[at].label);
    if (strcmp(kind, "partition") == 0) {
        gsy_tape_erase(tape, at + 3 + node, at + 4 + node);
        return true;
    }
    for (size_t i = 0; i < GSY_COUNT(labels); i++) {
        gsy_node *target = part_at(r, tape, at, labels[i]);
        if (!target || target->kind != GSY_NODE_CHOICE) continue;
        if (target->value == gone) return false;
        set_choice(target, target->value - (target->value > gone));
    }
    return true;
}

static bool remove_node(reducer *r, gsy_tape *tape, size_t node) {
    gsy_node *nodes = &tape->nodes[1];
    if (nodes->value == nodes->min || node >= nodes->value) return false;
    nodes->value--;
    for (size_t at = section_start(tape, 1); tape->nodes[at].kind == GSY_NODE_STEP;)
        if (renumber_step(r, tape, at, node))
            at = gsy_tape_end(tape, at);
        else
            gsy_tape_erase(tape, at, gsy_tape_end(tape, at));
    return true;
}

static bool delete_section(gsy_tape *tape, size_t section) {
    if (!section || section > scenario_length(tape)) return false;
    gsy_tape_erase(tape, section_start(tape, section), section_start(tape, section + 1));
    return true;
}

/* Takes a step out, with its time first among its parts. The caller frees it. */
static gsy_tape take_section(gsy_tape *tape, size_t section) {
    size_t at = section_start(tape, section);
    gsy_tape step = {0};
    gsy_tape_insert(&step, 0, &tape->nodes[at], gsy_tape_end(tape, at) - at, 0);
    delete_section(tape, section);
    return step;
}

static void put_section(gsy_tape *tape, size_t section, gsy_tape *step, uint64_t at_ms) {
    step->nodes[1].value = at_ms;
    gsy_tape_insert(tape, section_start(tape, section), step->nodes, step->length, 0);
    gsy_tape_free(step);
}

/* ---- Passes that try each edit in turn */

static bool try_under_seeds(reducer *r) {
    gsy_shrinker *s = r->s;
    gsy_tape_copy(&r->edit, &s->draft);
    if (gsy_try(s)) return true;
    for (uint64_t i = 0; i < reducing_effort(r, SEEDS_FOR_AN_EDIT) && gsy_may_try(s); i++) {
        gsy_tape_copy(&s->draft, &r->edit);
        if (reseed(r, &s->draft) && gsy_try(s)) return true;
    }
    return false;
}

static void remove_nodes(reducer *r) {
    for (size_t node = r->s->best.nodes[1].value, misses = 0;
         node-- && misses < 16 && gsy_may_try(r->s);)
        misses += !(remove_node(r, gsy_draft(r->s), node) && try_under_seeds(r));
}

static void calm_conditions(reducer *r) {
    for (size_t at = 2; at < section_start(&r->s->best, 1) && gsy_may_try(r->s); at++)
        if (lower_condition(gsy_draft(r->s), at)) try_under_seeds(r);
}

/* A step that waits for its `nth` call keeps the steps that make the earlier calls, unless they go
 * as it learns to count less far. */
static bool shorten_wait(reducer *r, size_t section) {
    gsy_shrinker *s = r->s;
    size_t at = section_start(&s->best, section);
    const gsy_node *nth = part_at(r, &s->best, at, "nth");
    if (!nth || !names_a_fault(r, s->best.nodes[at].label)) return false;
    size_t place = (size_t)(nth - s->best.nodes);
    size_t most_gone = GSY_MIN(scenario_length(&s->best) - section, SHORT_COUNT);
    uint64_t highest = GSY_MIN(nth->value, SHORT_COUNT + 1);
    for (size_t gone = most_gone; gone; gone--)
        for (uint64_t count = 1; count < highest && gsy_may_try(s); count++) {
            gsy_tape *tape = gsy_draft(s);
            tape->nodes[place].value = count;
            gsy_tape_erase(tape, section_start(tape, section + 1),
                           section_start(tape, section + 1 + gone));
            if (gsy_try(s)) return true;
        }
    return false;
}

static void shorten_waits(reducer *r) {
    for (size_t section = 1; section < scenario_length(&r->s->best);)
        section += !shorten_wait(r, section);
}

/* A plain crash or kill may do as well as one that waits, just before one of the next few steps. */
static void drop_wait(reducer *r, size_t section, gsy_sim_kind arming) {
    gsy_shrinker *s = r->s;
    gsy_sim_kind strike = gsy_strike_of(arming);
    if (!(r->front->kinds & gsy_sim_only(strike)) ||
        s->best.nodes[section_start(&s->best, section)].label !=
            tape_name(r, gsy_step_forms[arming].name))
        return;
    size_t last = GSY_MIN(section + SHORT_COUNT, scenario_length(&s->best));
    for (size_t to = section; to <= last && gsy_may_try(s); to++) {
        gsy_tape *tape = gsy_draft(s), step = take_section(tape, section);
        step.nodes->label = tape_name(r, gsy_step_forms[strike].name);
        step.length--; /* its `nth` */
        put_section(tape, to, &step, time_of_section(tape, to));
        if (gsy_try(s)) return;
    }
}

static void drop_waits(reducer *r) {
    for (size_t section = 1; section <= scenario_length(&r->s->best); section++) {
        drop_wait(r, section, GSY_SIM_CRASH_AT_WRITE);
        drop_wait(r, section, GSY_SIM_KILL_AT_WRITE);
    }
}

static uint64_t gap_before(const gsy_tape *tape, size_t section) {
    return time_of_section(tape, section) - time_of_section(tape, section - 1);
}

static void halve_gap(gsy_shrinker *s, size_t section) {
    for (uint64_t by_ms = UINT64_MAX; gsy_may_try(s) && section <= scenario_length(&s->best);) {
        uint64_t gap = gap_before(&s->best, section);
        by_ms = GSY_MIN(by_ms, gap);
        if (by_ms <= gap / 16) return;
        shift_sections(gsy_draft(s), section, -(int64_t)by_ms);
        if (!gsy_try(s)) by_ms /= 2;
    }
}

static void close_gaps(reducer *r) {
    for (size_t section = 1; section <= scenario_length(&r->s->best); section++) {
        uint64_t gap = gap_before(&r->s->best, section);
        shift_sections(gsy_draft(r->s), section, -(int64_t)gap);
        if (gap && gsy_may_try(r->s) && try_under_seeds(r)) continue;
        halve_gap(r->s, section);
    }
}

/* ---- Wandering among failing scenarios of one length, in search of one that can lose a step */

static size_t any_step(reducer *r, const gsy_tape *tape) {
    return 1 + chance_below(r, scenario_length(tape));
}

static bool stretch_gap(reducer *r, gsy_tape *tape) {
    size_t section = 1 + chance_below(r, scenario_length(tape) + 1);
    uint64_t gap = gap_before(tape, section);
    uint64_t reach = time_of_section(tape, scenario_length(tape) + 1) >> (2 + chance_below(r, 8));
    shift_sections(tape, section, (int64_t)chance_below(r, gap + reach + 2) - (int64_t)gap);
    return true;
}

static bool move_step(reducer *r, gsy_tape *tape) {
    size_t section = any_step(r, tape), to = any_step(r, tape);
    gsy_tape step = take_section(tape, section);
    if (chance_below(r, 2)) to = section;
    uint64_t earliest = time_of_section(tape, to - 1), latest = time_of_section(tape, to);
    uint64_t offset = chance_below(r, latest - earliest + 1) >> 2 * chance_below(r, 4);
    put_section(tape, to, &step, chance_below(r, 2) ? earliest + offset : latest - offset);
    return true;
}

/* One fault can often do the work of two others, as a new partition does that of a heal. */
static bool change_kind(reducer *r, gsy_tape *tape) {
    const gsy_rules *rules = &r->front->walk.rules;
    size_t at = section_start(tape, any_step(r, tape));
    uint32_t other = tape_name(r, rules->items[chance_below(r, rules->count)].name);
    if (!names_a_fault(r, tape->nodes[at].label) || !names_a_fault(r, other)) return false;
    tape->nodes[at].label = other;
    gsy_node target = {.max = r->front->role_count + tape->nodes[1].value - 1,
                       .label = tape_name(r, "node"),
                       .kind = GSY_NODE_CHOICE};
    target.value = chance_below(r, target.max + 1);
    if (!part_at(r, tape, at, "node")) gsy_tape_insert(tape, at + 2, &target, 1, 1);
    return true;
}

/* Any value of the conditions or of a step, but the first: other edits keep what follows true
 * to the number of nodes, or with a time. */
static bool vary_value(reducer *r, gsy_tape *tape) {
    size_t at = section_start(tape, chance_below(r, scenario_length(tape) + 1));
    size_t first = at + 2, end = gsy_tape_end(tape, at);
    if (first >= end) return false;
    gsy_node *draw = &tape->nodes[first + chance_below(r, end - first)];
    uint64_t reach = GSY_MIN(draw->max - draw->min, 2 * (draw->value - draw->min) + NEARBY_VALUES);
    if (draw->kind == GSY_NODE_CHOICE || draw->kind == GSY_NODE_BOOL)
        set_choice(draw, chance_below(r, draw->max + 1));
    else if (chance_below(r, 2))
        draw->value += chance_below(r, 2) ? 1 : UINT64_MAX;
    else
        draw->value = draw->min + chance_below(r, reach + 1);
    return true;
}

static bool remove_any_node(reducer *r, gsy_tape *tape) {
    return remove_node(r, tape, chance_below(r, tape->nodes[1].value));
}

static bool delete_any_step(reducer *r, gsy_tape *tape) {
    size_t section = any_step(r, tape);
    uint64_t gap = gap_before(tape, section);
    if (!chance_below(r, 4)) shift_sections(tape, section, -(int64_t)gap);
    return delete_section(tape, section);
}

static void mutate_scenario(reducer *r, gsy_tape *tape) {
    static bool (*const edits[])(reducer *, gsy_tape *) = {
        reseed,          reseed,     stretch_gap, stretch_gap, move_step,  move_step, change_kind,
        remove_any_node, vary_value, vary_value,  vary_value,  vary_value, vary_value};
    size_t count = 1 + chance_below(r, 2);
    for (size_t tries = 0; count && tries < 16 && scenario_length(tape); tries++)
        count -= edits[chance_below(r, GSY_COUNT(edits))](r, tape);
    if (chance_below(r, 2) && scenario_length(tape)) delete_any_step(r, tape);
}

/* A run that fails may be slow, as a hang is, so it spends more of the effort. */
static void wander(reducer *r) {
    gsy_shrinker *s = r->s;
    size_t length = scenario_length(&s->best);
    gsy_tape_copy(&r->edit, &s->best);
    for (uint64_t spent = 0;
         spent < reducing_effort(r, EFFORT_FOR_A_STEP) * (length - 1) && gsy_may_try(s); spent++) {
        uint64_t runs = s->runs;
        gsy_tape_copy(&s->draft, &r->edit);
        mutate_scenario(r, &s->draft);
        bool improved = gsy_try(s);
        if (s->runs == runs || s->trial != GSY_TRIAL_SAME_BUG) continue;
        gsy_tape_copy(&r->edit, improved ? &s->best : &s->recorded);
        spent += EFFORT_OF_A_FAILURE;
        if (scenario_length(&s->best) == length) continue;
        length = GSY_MAX(scenario_length(&s->best), 1);
        spent = 0;
    }
    if (gsy_may_try(s)) s->front_memo = scenario_length(&s->best);
}

void gsy_sim_reduce(gsy_shrinker *shrinker, void *front) {
    reducer r = {shrinker, front, {0}, shrinker->runs};
    /* A failure while drawing a command leaves no whole scenario. */
    if (!finish_part(&r, &shrinker->best, "seed")) return;
    remove_nodes(&r);
    calm_conditions(&r);
    drop_waits(&r);
    shorten_waits(&r);
    /* The shrinker comes back after each improvement; to wander again at one length is waste. */
    size_t length = scenario_length(&shrinker->best);
    if (length > 1 && length != shrinker->front_memo) wander(&r);
    close_gaps(&r);
    gsy_tape_free(&r.edit);
}
