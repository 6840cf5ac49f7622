/* The shrinker: passes edit the best tape so far, and any edit that is simpler and still shows the
 * same bug becomes the new best. To add a pass, write one file and add one line to shrinker.c. */
#ifndef GSY_SHRINK_H
#define GSY_SHRINK_H

#include "core/core.h"

typedef enum {
    GSY_TRIAL_SAME_BUG,
    GSY_TRIAL_PASSED,  /* or failed in some other way */
    GSY_TRIAL_INVALID, /* discarded, so it says nothing about the bug */
    GSY_TRIAL_STOP,    /* the budget is spent; nothing was run */
} gsy_trial;

typedef struct {
    /* Runs `plan`, and leaves what it recorded, tidied, in `recorded`. */
    gsy_trial (*run)(void *data, const gsy_tape *plan, gsy_tape *recorded);
    /* Tells the subject that the last run became the best. */
    void (*improved)(void *data, const gsy_tape *best);
    void *data;
    const gsy_test *test;
    gsy_names *names;
} gsy_shrink_subject;

/* Replaces `tape`, which shows the bug, with the simplest one found. */
void gsy_shrink(gsy_tape *tape, const gsy_shrink_subject *subject);

/* ---- For passes, a front's included */

typedef struct {
    uint64_t hash;
    gsy_trial trial;
} gsy_tried;

struct gsy_shrinker {
    const gsy_shrink_subject *subject;
    gsy_tape best, draft;
    gsy_tape recorded; /* by the last run */
    gsy_trial trial;   /* of the last try, which may have been answered from the cache */
    uint64_t runs, improvements;
    uint64_t run_limit; /* of the current pass */
    bool stopped;
    gsy_tried *tried;
    size_t tried_count, tried_capacity;
};

/* Starts a draft as a copy of the best tape. */
gsy_tape *gsy_draft(gsy_shrinker *s);

/* Runs the draft, unless it has been run before. Returns whether the best tape changed, in which
 * case indexes into it are stale, except those before the first edit. */
bool gsy_try(gsy_shrinker *s);

/* Whether the current pass may go on. Every loop of a pass checks it. */
static inline bool gsy_may_try(const gsy_shrinker *s) {
    return !s->stopped && s->runs < s->run_limit;
}

#endif
