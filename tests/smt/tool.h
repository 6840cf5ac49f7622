/* Running gainsay-smt in a test. */
#ifndef TESTS_SMT_TOOL_H
#define TESTS_SMT_TOOL_H

#include "support/verdict.h"

/* Z3 leaks, and a leak check after every case would be slow. */
#define NO_LEAK_CHECK "ASAN_OPTIONS=detect_leaks=0 "
#define SMT NO_LEAK_CHECK BUILD_DIR "/bin/gainsay-smt"

/* Writes the program ./solver, a shell script. */
static inline void write_solver(const char *script) {
    write_file("solver", formatted("#!/bin/sh\n%s\n", script));
    assert_int_equal(shell("chmod +x solver").status, 0);
}

/* Z3, with its replies edited. */
static inline void write_liar(const char *edit) {
    write_solver(formatted("z3 -in | sed -u -E '%s'", edit));
}

#endif
