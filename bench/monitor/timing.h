#ifndef BENCH_MONITOR_TIMING_H
#define BENCH_MONITOR_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* Keeps the shortest time so far; 0 is none. Noise from other programs only ever adds. */
static inline void keep_best(double *best, double started) {
    double seconds = cpu_seconds() - started;
    if (*best == 0 || seconds < *best) *best = seconds;
}

static inline void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "the benchmark went wrong: %s\n", what);
    exit(1);
}

#endif
