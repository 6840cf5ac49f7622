/* What the files that know the engine share: the scheduler's place in a case. */
#ifndef GSY_ATTACH_H
#define GSY_ATTACH_H

#include "case/decision.h"
#include "case/layer.h"
#include "sched/strategy.h"

/* ---- attach.c */

extern gsy_layer gsy_schedule_layer;
void gsy_attach_to_test(gsy_case *t);                  /* before anything else is done for a case */
extern const gsy_decision_kind gsy_schedule_decisions; /* the outcome is the thread that runs */
extern const gsy_decision_kind gsy_weak_decisions;     /* see gsy_weakness */

/* In a plan, asks for another schedule than the one it has. Its point is a bound and its outcome an
 * attempt: that one of the schedules with up to so many more departures; or with no bound, a random
 * one. A run that has tried the last of them without failing records such a request. */
extern const gsy_decision_kind gsy_schedule_request;

/* ---- races.c */

void gsy_judge_race(void *t, const gsy_race *race); /* returns if it is allowed */

/* ---- allowed_races.c */

void gsy_validate_allowed_races(gsy_test *test);
void gsy_prepare_allowed_races(gsy_case *t); /* before each run */
void gsy_remark_unused_names(gsy_case *t);
bool gsy_is_allowed_race(const gsy_case *t, const gsy_race *race);
bool gsy_is_allowed_site(void *t, const void *site); /* of the running thread's present access */

/* ---- exploring.c */

void gsy_begin_explored_test(gsy_case *t);
void gsy_advance_exploration(gsy_case *t);    /* after one of its schedules */
void gsy_halt_exploration(const gsy_case *t); /* in one that ends the process */
const gsy_order *gsy_order_of_schedules(const gsy_test *test);

/* ---- shrink.c */

void gsy_shrink_schedule(gsy_shrinker *s);
bool gsy_try_other_schedules(gsy_shrinker *s);

/* ---- stacks.c */

gsy_other_threads gsy_visit_idle_stacks(void (*visit)(const void *memory, size_t size));

#endif
