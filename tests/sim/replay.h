/* Runs scenarios on the replicated store. Also part of the program that rendered.c writes. */
#ifndef TESTS_SIM_REPLAY_H
#define TESTS_SIM_REPLAY_H

#include <gainsay/sim.h>

uint64_t hash_on_store(const gsy_scenario *s);

/* Prints whether it equals the saved one, and its hash; then frees it. */
void compare_and_run(gsy_scenario *s, const char *path);

#endif
