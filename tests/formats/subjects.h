#ifndef TESTS_FORMATS_SUBJECTS_H
#define TESTS_FORMATS_SUBJECTS_H

#include <gainsay/sim.h>

/* It fails when node 0 restarts after it has heard of a command. */
gsy_sim_system sample_system(void);

#endif
