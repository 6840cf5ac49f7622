#ifndef BENCH_SIM_TIMED_H
#define BENCH_SIM_TIMED_H

#include "../monitor/timing.h"

#include <gainsay/sim.h>

/* Runs the scenario once and then `count` times, and returns the CPU seconds of one of those. */
double time_scenario(const gsy_sim_system *system, const gsy_scenario *scenario, int count);

#endif
