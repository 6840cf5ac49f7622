/* A simulation as a test. On the tape a scenario is a `setup` group with the nodes and conditions,
 * a step for each of its steps, and a `finish` group with the horizon and the seed. Those two come
 * last so that a simpler scenario counts as simpler, whatever seed and horizon it needs.
 *
 * Times on the tape count from the start, so deleting a step moves no other. */
#ifndef GSY_SIM_FRONT_H
#define GSY_SIM_FRONT_H

#include "sim/sim.h"

typedef struct {
    gsy_test *test;
    gsy_sim_system system;
    gsy_scenario *own;         /* of a GSY_SCENARIO */
    const gsy_scenario *given; /* the only one to run, or NULL to generate them */
    gsy_walk walk;
    gsy_sim_kind kinds[GSY_SIM_STEP_KINDS]; /* what the rules' data point to */

    /* What a step may name: the roles, then the nodes. */
    char **targets;
    size_t role_count, target_count;

    gsy_scenario_config ceiling;            /* the harshest conditions */
    uint64_t wandered_steps, wandered_runs; /* see reduce.c */
} gsy_sim_front;

/* ---- generate.c */

void gsy_sim_add_rule(gsy_sim_front *front, gsy_sim_kind kind);
void gsy_sim_run_case(gsy_case *t, void *front);

/* ---- reduce.c */

void gsy_sim_reduce(gsy_shrinker *shrinker, void *front);

#endif
