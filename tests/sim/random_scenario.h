#ifndef TESTS_SIM_RANDOM_SCENARIO_H
#define TESTS_SIM_RANDOM_SCENARIO_H

#include <gainsay/scenario.h>

/* A well-formed scenario of up to five nodes and about a second, with any steps and conditions.
 * Commands are the store's, followed by a NUL and arbitrary bytes. The one role is `last`. */
gsy_scenario *random_scenario(uint64_t seed, bool ordered);

#endif
