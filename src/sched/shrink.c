/* A simpler case often has the bug too, but only under another schedule, which no edit of the
 * present one gives. So each simplification is tried under many schedules with few departures. */
#include "sched/attach.h"

#include "shrink/shrink.h"

#include <string.h>

enum {
    SINGLE_DEPARTURE_ATTEMPTS = 200,
    SPARSE_ATTEMPTS = 200,
    FEWER_DEPARTURES_ATTEMPTS = 2000,
};

static size_t find_aside(gsy_shrinker *s, const gsy_tape *tape, const gsy_aside *aside) {
    for (size_t at = 0; at < tape->length; at = gsy_tape_end(tape, at))
        if (tape->nodes[at].flags & GSY_FLAG_ASIDE &&
            !strcmp(gsy_names_text(s->subject->names, tape->nodes[at].label), aside->label))
            return at;
    return GSY_NO_NODE;
}

static size_t count_departures(gsy_shrinker *s) {
    size_t at = find_aside(s, &s->best, &gsy_schedule_aside);
    return at == GSY_NO_NODE ? 0 : gsy_tape_children(&s->best, at);
}

/* Replaces the draft's schedule with a request for another. Returns the node of its attempt. */
static size_t request_search(gsy_shrinker *s, uint64_t bound) {
    const gsy_aside *const asides[] = {&gsy_schedule_aside, &gsy_search_aside};
    for (size_t i = 0; i < GSY_COUNT(asides); i++) {
        size_t at = find_aside(s, &s->draft, asides[i]);
        if (at != GSY_NO_NODE) gsy_tape_erase(&s->draft, at, gsy_tape_end(&s->draft, at));
    }
    const char *label = gsy_search_aside.label;
    const gsy_node request[] = {
        {.max = UINT64_MAX,
         .label = gsy_names_add(s->subject->names, label, strlen(label)),
         .kind = GSY_NODE_LIST,
         .flags = GSY_FLAG_ASIDE},
        {.depth = 1, .kind = GSY_NODE_ITEM},
        {.value = bound, .max = UINT64_MAX, .depth = 2, .kind = GSY_NODE_UINT},
        {.max = UINT64_MAX, .depth = 2, .kind = GSY_NODE_UINT},
    };
    gsy_tape_insert(&s->draft, s->draft.length, request, GSY_COUNT(request), 0);
    return s->draft.length - 1;
}

typedef enum { SEARCH_IMPROVED, SEARCH_FRUITLESS, SEARCH_POINTLESS } search_outcome;

static search_outcome search_draft(gsy_shrinker *s, uint64_t bound, uint64_t attempts) {
    size_t attempt = request_search(s, bound);
    for (uint64_t i = 0; i < attempts && gsy_may_try(s); i++) {
        s->draft.nodes[attempt].value = i;
        uint64_t runs = s->runs;
        if (gsy_try(s)) return SEARCH_IMPROVED;
        /* This search was made before, or the edit spoils the case whatever the schedule. */
        if (s->runs == runs || (i == 0 && s->trial == GSY_TRIAL_INVALID)) return SEARCH_POINTLESS;
        /* A failure ends the worker, and its successor would only find the same one. */
        if (bound && s->trial == GSY_TRIAL_SAME_BUG) break;
        if (find_aside(s, &s->recorded, &gsy_search_aside) != GSY_NO_NODE)
            return i == 0 ? SEARCH_POINTLESS : SEARCH_FRUITLESS; /* one schedule is all it has */
    }
    return SEARCH_FRUITLESS;
}

bool gsy_try_other_schedules(gsy_shrinker *s) {
    search_outcome outcome = search_draft(s, 1, SINGLE_DEPARTURE_ATTEMPTS);
    if (outcome == SEARCH_FRUITLESS) outcome = search_draft(s, 0, SPARSE_ATTEMPTS);
    return outcome == SEARCH_IMPROVED;
}

static void search_fewer_departures(gsy_shrinker *s) {
    for (uint64_t bound = 1; bound <= 2 && bound < count_departures(s); bound++) {
        gsy_draft(s);
        search_draft(s, bound, FEWER_DEPARTURES_ATTEMPTS);
    }
    if (count_departures(s) <= 2) return;
    gsy_draft(s);
    search_draft(s, 0, FEWER_DEPARTURES_ATTEMPTS);
}

static bool may_delete(const gsy_tape *tape, size_t at) {
    if (tape->nodes[at].kind == GSY_NODE_STEP) return true;
    size_t list = gsy_tape_parent(tape, at);
    return list != GSY_NO_NODE && tape->nodes[list].kind == GSY_NODE_LIST &&
           gsy_tape_children(tape, list) > tape->nodes[list].min;
}

static bool is_drawn(const gsy_tape *tape, size_t at) {
    return at < tape->length && !(tape->nodes[at].flags & GSY_FLAG_ASIDE);
}

static void delete_and_search(gsy_shrinker *s) {
    for (size_t at = 0; is_drawn(&s->best, at) && gsy_may_try(s);) {
        bool deleted = may_delete(&s->best, at);
        if (deleted) gsy_tape_erase(gsy_draft(s), at, gsy_tape_end(&s->best, at));
        at += !(deleted && gsy_try_other_schedules(s));
    }
}

/* A drawn number may be a count of threads or of rounds. */
static void lower_and_search(gsy_shrinker *s) {
    for (size_t at = 0; is_drawn(&s->best, at) && gsy_may_try(s);) {
        bool lowered = false;
        if (gsy_is_whole(&s->best.nodes[at])) {
            gsy_number origin = gsy_node_origin(&s->best.nodes[at]);
            gsy_number distance = gsy_node_value(&s->best.nodes[at]) - origin;
            const gsy_number nearer[] = {0, distance / 2, distance - (distance < 0 ? -1 : 1)};
            for (size_t i = 0; distance && !lowered && i < GSY_COUNT(nearer); i++) {
                gsy_node_set(&gsy_draft(s)->nodes[at], origin + nearer[i]);
                lowered = gsy_try_other_schedules(s);
            }
        }
        at += !lowered;
    }
}

void gsy_shrink_schedule(gsy_shrinker *s) {
    search_fewer_departures(s);
    delete_and_search(s);
    lower_and_search(s);
}
